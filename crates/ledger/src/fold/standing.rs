//! What a charge takes from the rest of its stream: its owner, its creator, and what cuts it short.

use serde::{Deserialize, Serialize};

use super::charge::Charge;
use super::refund;
use crate::event::Bequest;
use crate::fact::{ChargeKind, Snapshot};
use crate::time::{DAY_MS, HOUR_MS};
use crate::{Environment, Text, Time};

/// Twelve calendar months, less a margin for changes of daylight-saving time.
const YEAR_OF_SERVICE_MS: i64 = 365 * DAY_MS - 12 * HOUR_MS;
const LONGEST_GAP_MS: i64 = 60 * DAY_MS;
/// How far the database's clock may be behind a store's before a new purchase has to wait for it.
const LONGEST_SKEW_MS: i64 = DAY_MS;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    pub environment: Environment,
    pub owner: Option<Text>,
    /// Who has the access: the owner, unless the purchase was transferred.
    pub user: Option<Text>,
    pub creator: Option<Text>,
    pub second_year: bool,
    pub upgraded_at: Option<Time>,
    pub voided_at: Option<Time>,
    /// When its access begins, if the log had it before the time that the store gives.
    pub early_start: Option<Time>,
    pub access_cut: Option<Time>,
    pub fulfilled: Option<bool>,
}

/// What bears on every charge of a stream, however old.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shared {
    pub environment: Environment,
    /// With the revision of the predecessor that said so.
    pub inherited: Option<(i32, Bequest)>,
    pub claimant: Option<Text>,
    pub claimed_creator: Option<Text>,
    pub transfers: Vec<(Time, Text)>,
    pub fulfilled: Vec<(Text, bool)>,
}

impl Shared {
    pub fn transferee_before(&self, time: Time) -> Option<&Text> {
        let inherited = self.inherited.as_ref().filter(|(_, it)| it.transferred).and_then(|(_, it)| it.owner.as_ref());
        self.transfers.iter().rev().find(|(at, _)| *at < time).map(|(_, customer)| customer).or(inherited)
    }

    pub fn default_owner(&self) -> Option<&Text> {
        self.inherited.as_ref().and_then(|(_, it)| it.owner.as_ref()).or(self.claimant.as_ref())
    }

    pub fn default_creator(&self) -> Option<&Text> {
        self.inherited.as_ref().and_then(|(_, it)| it.creator.as_ref()).or(self.claimed_creator.as_ref())
    }
}

/// What earlier charges hand on to the next.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Carry {
    owner: Option<Text>,
    creator: Option<Text>,
    served_ms: i64,
    paid_until: Time,
    access_until: Time,
}

impl Carry {
    /// Whether a charge that begins at `start` comes after a year of paid service.
    fn second_year(&self, start: Time) -> bool {
        self.served_ms >= YEAR_OF_SERVICE_MS && start.since(self.access_until) <= LONGEST_GAP_MS
    }

    pub fn pass(&mut self, charge: &Snapshot, standing: &Standing) {
        (self.owner, self.creator) = (standing.owner.clone(), standing.creator.clone());
        let Some((end, start)) = charge.paid_period else { return };
        if start.since(self.access_until) > LONGEST_GAP_MS {
            self.served_ms = 0;
        }
        let end = end.min(standing.upgraded_at.unwrap_or(end));
        if !charge.is_free() {
            self.served_ms += end.since(start.max(self.paid_until)).max(0);
            self.paid_until = self.paid_until.max(end);
        }
        self.access_until = self.access_until.max(standing.upgraded_at.unwrap_or(charge.access_until()));
    }
}

fn upgrades(old: &Snapshot, new: &Snapshot) -> bool {
    // After a refund has ended a period, the next purchase is a new start, whatever its product.
    let has_ended = refund::revoked_at(old, new.purchased_at).is_some_and(|at| at <= new.purchased_at);
    let switched = new.chosen && new.product() != old.product() && !has_ended;
    new.purchased_at > old.purchased_at && (new.is_upgrade || old.was_upgraded || switched)
}

/// Only a renewal is really dated ahead. Anything else that is has been bought, and shows that the clocks differ.
fn early_start(charge: &Charge, carry: &Carry) -> Option<Time> {
    let snapshot = &charge.snapshot;
    let is_renewal = carry.access_until >= snapshot.access_from() && !snapshot.chosen && !snapshot.is_upgrade;
    let is_ahead = (1..=LONGEST_SKEW_MS).contains(&snapshot.access_from().since(charge.recorded_at));
    (is_ahead && !is_renewal).then_some(charge.recorded_at)
}

/// The standing of each of `charges`, which are in order of purchase. No access outlasts `ends_at`.
pub fn derive(
    charges: &[Charge],
    shared: &Shared,
    mut carry: Carry,
    voids: &[(Text, Time)],
    ends_at: Time,
) -> Vec<Standing> {
    let standing = |(index, charge): (usize, &Charge)| {
        let this = &charge.snapshot;
        let later = || charges[index + 1..].iter().map(|charge| &charge.snapshot);
        let token = this.token.as_ref().map(|(_, token)| token);
        let owner = shared.transferee_before(this.purchased_at).or(token).or(carry.owner.as_ref());
        let owner = owner.or(shared.default_owner()).cloned();

        let until = this.access_until();
        let is_period = this.kind == ChargeKind::Period;
        let overlapping = later().take_while(|next| is_period && next.purchased_at < until);
        let upgraded_at = overlapping.into_iter().find(|next| upgrades(this, next)).map(|next| next.purchased_at);
        let voided_at = voids.iter().find(|(id, _)| *id == this.id).map(|(_, at)| *at);
        // A grace period or an extension lasts only until the next period begins.
        let next_period = later().find(|next| is_period && next.line == this.line);
        let superseded_at = next_period.map(|next| next.access_from().max(this.paid_until().unwrap_or_default()));
        let cuts = [upgraded_at, voided_at, superseded_at, Some(ends_at)];

        let is_named = |reference: &Text| *reference == this.id || this.references.contains(reference);
        let standing = Standing {
            environment: shared.environment,
            user: shared.transferee_before(Time::NEVER).cloned().or_else(|| owner.clone()),
            owner,
            creator: charge.named_creator.as_ref().or(carry.creator.as_ref()).or(shared.default_creator()).cloned(),
            second_year: is_period && carry.second_year(this.purchased_at),
            upgraded_at,
            voided_at,
            early_start: early_start(charge, &carry),
            access_cut: cuts.into_iter().flatten().min().filter(|cut| *cut < until),
            fulfilled: shared.fulfilled.iter().rev().find(|(reference, _)| is_named(reference)).map(|(_, done)| *done),
        };
        carry.pass(this, &standing);
        standing
    };
    charges.iter().enumerate().map(standing).collect()
}
