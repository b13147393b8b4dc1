//! Says what a claim has come to.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};
use utoipa::ToSchema;

use crate::catalog::CREATOR_PLACEHOLDER;
use crate::record::Wait;
use crate::{Text, named_enum};

named_enum! {
    pub enum ClaimOutcome { Credited, Transferred, Pending, UnknownProduct, NeedsCreator, BeforeOpening, Refunded }
}

/// A charge that was presented, as the claim has left it.
pub struct ClaimedCharge<'a> {
    /// Who has its coins.
    pub holder: Option<&'a Text>,
    pub has_creator: bool,
    pub entitlements: &'a [Text],
    pub waits: &'a [Wait],
    pub is_refunded_in_full: bool,
    pub is_before_opening: bool,
}

impl ClaimedCharge<'_> {
    /// A charge from before the opening waits for nothing, but its access may still be named after a creator.
    fn lacks_creator(&self) -> bool {
        let is_named_after_one = self.entitlements.iter().any(|name| name.contains(CREATOR_PLACEHOLDER));
        self.waits.contains(&Wait::Creator) || !self.has_creator && is_named_after_one
    }
}

/// `claimant` is every id of the customer who claimed.
pub fn outcome(charges: &[ClaimedCharge], claimant: &[Text]) -> ClaimOutcome {
    let is_unlisted = |charge: &ClaimedCharge| charge.waits.iter().any(Wait::is_unlisted);
    let is_anothers = |charge: &ClaimedCharge| charge.holder.is_some_and(|holder| !claimant.contains(holder));
    match charges {
        [] => ClaimOutcome::Pending,
        _ if charges.iter().all(|charge| charge.is_refunded_in_full) => ClaimOutcome::Refunded,
        _ if charges.iter().any(ClaimedCharge::lacks_creator) => ClaimOutcome::NeedsCreator,
        _ if charges.iter().all(|charge| charge.is_before_opening) => ClaimOutcome::BeforeOpening,
        _ if charges.iter().any(is_unlisted) => ClaimOutcome::UnknownProduct,
        _ if charges.iter().any(is_anothers) => ClaimOutcome::Transferred,
        _ => ClaimOutcome::Credited,
    }
}
