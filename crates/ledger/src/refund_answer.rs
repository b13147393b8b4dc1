//! Decides what a store is told when a customer asks for a refund.

use serde::Deserialize;

use crate::event::{DeliveryStatus, RefundAnswer, RefundPreference};
use crate::money::Ratio;

/// All of a purchase, in the stores' thousandths of a percent.
pub const ALL_CONSUMED: u32 = 100_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Policy {
    /// Leaves the decision to the store.
    #[default]
    None,
    /// Unspent: grant. Partly spent: prorate. All spent: decline.
    ByUse,
}

/// `coins` is how many of the charge's own were spent, and how many it granted.
pub fn decide(
    policy: Policy,
    is_delivered: bool,
    coins: Option<(i64, i64)>,
    sample_content_provided: bool,
) -> RefundAnswer {
    let consumption = coins.filter(|(_, granted)| *granted > 0).map(|(spent, granted)| {
        let rounded = Ratio::share(spent, granted).of(ALL_CONSUMED.into()) as u32;
        // Rounding must not turn "some" into "none" or "all".
        if 0 < spent && spent < granted { rounded.clamp(1, ALL_CONSUMED - 1) } else { rounded }
    });
    let consumption = if is_delivered { consumption } else { Some(0) };
    let preference = consumption.filter(|_| policy == Policy::ByUse).map(|consumption| match consumption {
        0 => RefundPreference::Grant,
        ALL_CONSUMED => RefundPreference::Decline,
        _ => RefundPreference::Prorate,
    });
    let delivery_status = if is_delivered { DeliveryStatus::Delivered } else { DeliveryStatus::Undelivered };
    RefundAnswer { delivery_status, consumption, preference, sample_content_provided }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_preference_follows_the_share_spent() {
        let by_use = |spent| decide(Policy::ByUse, true, Some((spent, 1_000_000)), false);
        let answers =
            [0, 1, 999_999, 1_000_000].map(by_use).map(|it| (it.consumption.unwrap(), it.preference.unwrap()));
        use RefundPreference::*;
        assert_eq!(answers, [(0, Grant), (1, Prorate), (99_999, Prorate), (100_000, Decline)]);
        assert_eq!(decide(Policy::None, true, Some((5, 10)), false).preference, None);
    }
}
