//! What a charge takes from the rest of its stream: its owner, its creator, and what cuts it short.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::Stream;
use super::charge::Charge;
use super::refund;
use crate::event::{Bequest, PaidService, ServiceBefore};
use crate::fact::{ChargeKind, Snapshot, Void};
use crate::money::Ratio;
use crate::time::{DAY_MS, HOUR_MS};
use crate::{Environment, Text, Time};

/// Twelve calendar months, less a margin for changes of daylight-saving time.
const YEAR_OF_SERVICE_MS: i64 = 365 * DAY_MS - 12 * HOUR_MS;
const LONGEST_GAP_MS: i64 = 60 * DAY_MS;
/// How far the database's clock may be behind a store's before a new purchase has to wait for it.
const LONGEST_SKEW_MS: i64 = DAY_MS;
/// Apple collects a renewal up to a day before its period begins. The hour is for a change of daylight-saving time.
const EARLIEST_RENEWAL_MS: i64 = DAY_MS + HOUR_MS;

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
    pub awaits_renewal: bool,
    /// The stream that books it instead.
    pub ceded_to: Option<Uuid>,
    pub is_price_in_doubt: bool,
    pub may_be_a_test: bool,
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
    /// Transaction ids, each with the stream that books it.
    pub ceded: Vec<(Text, Uuid)>,
    /// The transaction and order ids that have been vouched for.
    pub confirmed: Vec<Text>,
    /// When the subscription was upgraded under other original ids.
    pub upgrades_elsewhere: Vec<Time>,
    /// The store has shown an order without saying whether the purchase was a test.
    pub was_seen_without_environment: bool,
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

/// A period that the customer began, rather than the store.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Choice {
    id: Text,
    product: Text,
    at: Time,
    paid_until: Time,
}

impl Choice {
    fn of(charge: &Snapshot) -> Option<Self> {
        let paid_until = charge.paid_until().filter(|_| charge.chosen || charge.is_upgrade)?;
        Some(Self { id: charge.id.clone(), product: charge.product().clone(), at: charge.purchased_at, paid_until })
    }

    /// Whether `later` is a renewal of the old plan, which had been collected when this choice was made.
    fn replaces(&self, later: &Snapshot) -> bool {
        let is_renewal = later.kind == ChargeKind::Period && later.id != self.id && !later.chosen && !later.is_upgrade;
        let was_collected = (0..=EARLIEST_RENEWAL_MS).contains(&later.purchased_at.since(self.at));
        is_renewal && was_collected && later.purchased_at < self.paid_until && *later.product() != self.product
    }
}

/// What earlier charges hand on to the next.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Carry {
    owner: Option<Text>,
    creator: Option<Text>,
    pub service: PaidService,
    last_choice: Option<Choice>,
    last_purchased_at: Time,
}

impl Carry {
    /// Takes up the inherited service at the first charge that follows it, unless more has been counted here.
    pub fn inherit(&mut self, shared: &Shared, charge: &Snapshot) {
        let inherited = shared.inherited.as_ref().and_then(|(_, bequest)| bequest.service);
        let Some(ServiceBefore { at, service }) = inherited else { return };
        if charge.purchased_at >= at && self.last_purchased_at < at && service.served_ms > self.service.served_ms {
            self.service = service;
        }
    }

    /// Whether a charge that begins at `start` comes after a year of paid service.
    fn second_year(&self, start: Time) -> bool {
        self.service.served_ms >= YEAR_OF_SERVICE_MS && start.since(self.service.access_until) <= LONGEST_GAP_MS
    }

    pub fn pass(&mut self, charge: &Snapshot, standing: &Standing) {
        self.last_purchased_at = charge.purchased_at;
        self.owner = standing.owner.clone();
        self.creator = standing.creator.clone();
        self.last_choice = Choice::of(charge).or(self.last_choice.take());
        let Some((end, start)) = charge.paid_period else { return };
        let service = &mut self.service;
        if start.since(service.access_until) > LONGEST_GAP_MS {
            service.served_ms = 0;
        }
        let end = end.min(standing.upgraded_at.unwrap_or(end));
        if !charge.is_free() {
            service.served_ms += end.since(start.max(service.paid_until)).max(0);
            service.paid_until = service.paid_until.max(end);
        }
        service.access_until = service.access_until.max(standing.upgraded_at.unwrap_or(charge.access_until()));
    }
}

fn upgrades(old: &Snapshot, new: &Snapshot) -> bool {
    // After a refund has ended a period, the next purchase is a new start, whatever its product.
    let has_ended = refund::revoked_at(old, new.purchased_at).is_some_and(|at| at <= new.purchased_at);
    let switched = new.chosen && new.product() != old.product() && !has_ended;
    new.purchased_at > old.purchased_at && (new.is_upgrade || old.was_upgraded || switched)
}

/// The periods after `this`, less any renewal that it has replaced.
fn successors<'a>(this: &'a Snapshot, later: &'a [Charge]) -> impl Iterator<Item = &'a Snapshot> {
    let choice = Choice::of(this);
    let periods = later.iter().map(|charge| &charge.snapshot).take_while(|_| this.kind == ChargeKind::Period);
    periods.filter(move |next| !choice.as_ref().is_some_and(|choice| choice.replaces(next)))
}

/// When an upgrade ended the period. One that was made before the period began ends it at its start.
fn upgraded_at(this: &Snapshot, later: &[Charge], carry: &Carry) -> Option<Time> {
    if carry.last_choice.as_ref().is_some_and(|choice| choice.replaces(this)) {
        return Some(this.purchased_at);
    }
    let mut overlapping = successors(this, later).take_while(|next| next.purchased_at < this.access_until());
    let by_successor = overlapping.find(|next| upgrades(this, next)).map(|next| next.purchased_at);
    by_successor.or(this.upgraded_at.map(|at| at.max(this.purchased_at)))
}

/// What the voids of a charge's order have taken from it.
struct Voided {
    money_at: Option<Time>,
    access_at: Option<Time>,
}

/// A void states no amount. It is of everything, unless the order shows a partial refund of its time. That of an order
/// with several lines may be another line's, so the store's own expiry says whose access it ended.
fn voided(this: &Snapshot, stream: &Stream) -> Voided {
    let voids = stream.voids.iter().filter(|void| void.charge == this.id);
    let lines = || stream.charges.iter().map(|charge| &charge.snapshot).filter(|line| line.id == this.id);
    // Some of several units are refunded by a void of their own, so one without an amount is of the rest.
    let can_be_partial = this.details.value.quantity == 1;
    let is_partial = |void: &Void| {
        can_be_partial && !void.is_chargeback && lines().any(|line| refund::is_partly_refunded_at(line, void.at))
    };
    let money_at = voids.clone().find(|void| !is_partial(void)).map(|void| void.at);
    let first_at = voids.map(|void| void.at).min();
    let access_at = if lines().count() > 1 { money_at } else { first_at };
    Voided { money_at, access_at }
}

/// A period that was cut short and refunded is not renewed, whatever the store still says of its plan.
fn was_revoked(charge: &Snapshot) -> bool {
    let is_refunded = charge.refunds.iter().any(|refund| refund.share > Ratio::ZERO);
    is_refunded && Some(charge.access_until()) < charge.paid_until()
}

/// Only a renewal is really dated ahead. Anything else that is has been bought, and shows that the clocks differ.
fn early_start(charge: &Charge, carry: &Carry) -> Option<Time> {
    let snapshot = &charge.snapshot;
    let is_renewal = carry.service.access_until >= snapshot.access_from() && !snapshot.chosen && !snapshot.is_upgrade;
    let is_ahead = (1..=LONGEST_SKEW_MS).contains(&snapshot.access_from().since(charge.recorded_at));
    (is_ahead && !is_renewal).then_some(charge.recorded_at)
}

/// `later` are the stream's charges after this one.
fn standing(charge: &Charge, later: &[Charge], carry: &Carry, stream: &Stream) -> Standing {
    let this = &charge.snapshot;
    let shared = &stream.shared;
    let token = this.token.as_ref().map(|(_, token)| token);
    let owner = shared.transferee_before(this.purchased_at).or(token).or(carry.owner.as_ref());
    let owner = owner.or(shared.default_owner()).cloned();

    let upgraded_at = upgraded_at(this, later, carry).into_iter().chain(upgraded_elsewhere_at(this, stream)).min();
    let voided = voided(this, stream);
    // A grace period or an extension lasts only until the next period begins.
    let next_period = successors(this, later).find(|next| next.line == this.line);
    let superseded_at = next_period.map(|next| next.access_from().max(this.paid_until().unwrap_or_default()));
    let cuts = [upgraded_at, voided.access_at, superseded_at, Some(stream.ends_at())];
    let access_cut = cuts.into_iter().flatten().min().filter(|cut| *cut < this.access_until());
    let is_renewing = stream.status.as_ref().is_some_and(|status| status.renewing.contains(&this.line));
    let has_ended =
        next_period.is_some() || voided.access_at.is_some() || stream.replaced_at.is_some() || was_revoked(this);

    Standing {
        environment: shared.environment,
        user: shared.transferee_before(Time::NEVER).cloned().or_else(|| owner.clone()),
        owner,
        creator: charge.named_creator.as_ref().or(carry.creator.as_ref()).or(shared.default_creator()).cloned(),
        second_year: this.kind == ChargeKind::Period && carry.second_year(this.purchased_at),
        upgraded_at,
        voided_at: voided.money_at,
        early_start: early_start(charge, carry),
        access_cut,
        fulfilled: shared.fulfilled.iter().rfind(|(reference, _)| this.is_named(reference)).map(|(_, done)| *done),
        awaits_renewal: is_renewing && !has_ended,
        ceded_to: shared.ceded.iter().find(|(reference, _)| this.is_named(reference)).map(|(_, to)| *to),
        is_price_in_doubt: this.is_price_uncertain && !shared.confirmed.iter().any(|id| this.is_named(id)),
        may_be_a_test: stream.lacks_stated_environment() && shared.confirmed.is_empty(),
    }
}

/// The standing of each of the stream's charges, which are in order of purchase.
pub fn derive(stream: &Stream) -> Vec<Standing> {
    let mut carry = stream.carried();
    let mut standings = Vec::with_capacity(stream.charges.len());
    for (index, charge) in stream.charges.iter().enumerate() {
        carry.inherit(&stream.shared, &charge.snapshot);
        let standing = standing(charge, &stream.charges[index + 1..], &carry, stream);
        carry.pass(&charge.snapshot, &standing);
        standings.push(standing);
    }
    standings
}

/// What the charges that were bought before `at` have paid for.
pub fn service_before(stream: &Stream, at: Time) -> PaidService {
    let mut carry = stream.carried();
    for charge in stream.charges.iter().take_while(|charge| charge.snapshot.purchased_at < at) {
        carry.inherit(&stream.shared, &charge.snapshot);
        carry.pass(&charge.snapshot, &charge.standing);
    }
    carry.service
}

/// When an upgrade under another original id ended the period.
fn upgraded_elsewhere_at(this: &Snapshot, stream: &Stream) -> Option<Time> {
    let stated = stream.shared.upgrades_elsewhere.iter().copied();
    let successions = stream.succession_times().filter(|_| this.was_upgraded);
    let is_running =
        |at: &Time| this.kind == ChargeKind::Period && this.purchased_at < *at && *at < this.access_until();
    stated.chain(successions).filter(is_running).min()
}
