//! What follows for each charge from the events that the service has seen.

use rust_decimal::Decimal;

use crate::Store;
use crate::history::catalog::Creator;
use crate::history::life::{Change, Event, Life, Refund};
use crate::time::{Time, days};

/// A little less than the reach of Google's list of voids.
const VOIDS_DAYS: i64 = 28;
/// A little less than the time for which Google answers about an expired token.
const EXPIRED_TOKEN_DAYS: i64 = 55;

#[derive(Clone)]
pub(super) struct Knowledge<'a> {
    pub life: &'a Life,
    /// By event.
    pub seen: Vec<bool>,
    /// The streams that the customer has claimed.
    pub claimed: Vec<usize>,
    /// The stream that another customer has taken over.
    pub transferred: Option<usize>,
}

impl<'a> Knowledge<'a> {
    pub fn new(life: &'a Life) -> Self {
        Self { life, seen: vec![false; life.events.len()], claimed: Vec::new(), transferred: None }
    }

    /// Apple's notification tells of itself. Google's leads to a lookup, which tells how the token stands `now`.
    pub fn hear(&mut self, event: usize, now: Time) {
        let life = self.life;
        match life.store {
            Store::Apple => {
                self.seen[event] = true;
                // Each of a transaction's items shows the others.
                let stream = life.stream_of(event);
                if life.charges_in(stream).any(|charge| life.charges[charge].is_add_on) {
                    life.events_in(stream)
                        .filter(|&other| life.events[other].change.is_payment())
                        .for_each(|other| self.seen[other] = true);
                }
            }
            // A refund review names no token.
            Store::Google if life.events[event].change == Change::RefundRequested => {}
            Store::Google => {
                self.look_up(life.stream_of(event), now);
                self.seen[event] = true;
            }
        }
    }

    /// Adds what the stores' APIs still reveal of the `lost` events.
    pub fn backfill(&mut self, lost: &[usize], now: Time) {
        let (life, before) = (self.life, self.clone());
        for &event in lost.iter().filter(|&&event| !before.seen[event]) {
            let is_listed = life.is_void(event) && life.events[event].at > now - days(VOIDS_DAYS);
            if life.store == Store::Apple || is_listed {
                self.hear(event, now);
            } else if before.has_run_out_in_silence(life.stream_of(event), now) {
                self.look_up(life.stream_of(event), now);
            }
        }
    }

    fn look_up(&mut self, stream: usize, now: Time) {
        for event in self.life.events_in(stream) {
            self.seen[event] |= self.life.events[event].at <= now && !self.life.is_void_of_old_order(event);
        }
    }

    /// Whether Google, when it was last asked, meant to renew this charge.
    pub fn is_to_renew(&self, charge: usize) -> bool {
        let stream = self.life.charges[charge].stream;
        let is_latest = self.life.charges_in(stream).filter(|&charge| self.is_paid(charge)).last() == Some(charge);
        let is_stopped = self.life.events_in(stream).filter(|&event| self.seen[event]).any(|index| {
            let Event { charge: its_charge, change, .. } = self.life.events[index];
            let is_last_word = self.events_of(its_charge).last().is_some_and(|(last, _)| last == index);
            let snapshot = self.life.snapshot(index);
            let has_ended = !snapshot.renews || snapshot.refund.is_some_and(|refund| refund.ends_access);
            let is_about_it = its_charge == charge || self.life.charges[charge].is_add_on;
            is_about_it && is_last_word && (has_ended || matches!(change, Change::Held | Change::Paused))
        });
        let is_subscription = self.life.charges[charge].until.is_some();
        self.life.store == Store::Google
            && is_subscription
            && is_latest
            && !is_stopped
            && self.upgraded_at(charge).is_none()
    }

    fn has_run_out_in_silence(&self, stream: usize, now: Time) -> bool {
        let Some(latest) = self.life.charges_in(stream).filter(|&charge| self.is_paid(charge)).last() else {
            return false;
        };
        let is_stopped = self.events_of(latest).any(|(index, event)| {
            let snapshot = self.life.snapshot(index);
            !snapshot.renews || snapshot.refund.is_some() || matches!(event.change, Change::Held | Change::Paused)
        });
        let is_recent = |end| (now - days(EXPIRED_TOKEN_DAYS)..now).contains(&end);
        !is_stopped && self.upgraded_at(latest).is_none() && self.access_end(latest).is_some_and(is_recent)
    }

    pub fn events_of(&self, charge: usize) -> impl Iterator<Item = (usize, &Event)> {
        self.life.events.iter().enumerate().filter(move |(index, event)| self.seen[*index] && event.charge == charge)
    }

    /// Any sight of a charge shows that it was paid, even its refund.
    pub fn is_paid(&self, charge: usize) -> bool {
        self.events_of(charge).any(|(_, event)| !matches!(event.change, Change::Pending | Change::Abandoned))
    }

    pub fn paid_charges(&self) -> impl Iterator<Item = usize> {
        (0..self.life.charges.len()).filter(|&charge| self.is_paid(charge))
    }

    pub fn is_owned(&self, stream: usize) -> bool {
        let facts = self.life.streams[stream];
        self.life.events_in(stream).any(|event| self.seen[event])
            && (!facts.is_anonymous
                || self.claimed.contains(&stream)
                || facts.predecessor.is_some_and(|predecessor| self.is_owned(predecessor)))
    }

    pub fn creator(&self, charge: usize) -> Option<&'static str> {
        let charge = self.life.charges[charge];
        match charge.product.creator {
            Creator::Nobody => None,
            Creator::Fixed(creator) => Some(creator),
            Creator::NamedInClaim => {
                self.life.streams[charge.stream].creator_in_claim.filter(|_| self.claimed.contains(&charge.stream))
            }
        }
    }

    /// The refunds stated since the last reversal.
    fn refunds(&self, charge: usize) -> impl Iterator<Item = Refund> {
        let reversals = self.events_of(charge).filter(|(_, event)| event.change == Change::RefundReversed);
        let last_reversal = reversals.map(|(index, _)| index).last();
        let is_shown = move |index: usize| self.seen[index] && Some(index) > last_reversal;
        let shown = (0..self.life.events.len())
            .filter(move |&index| self.life.events[index].charge == charge && is_shown(index));
        shown.filter_map(|index| self.life.snapshot(index).refund)
    }

    /// The largest of them, as it was first made.
    pub fn refund(&self, charge: usize) -> Option<Refund> {
        self.refunds(charge).max_by_key(|refund| (refund.share, std::cmp::Reverse(refund.at)))
    }

    /// Each time that some of the charge went back, with the share that had gone back by then; earliest first.
    pub fn refund_history(&self, charge: usize) -> Vec<(Time, Decimal)> {
        let mut history = Vec::from_iter(self.refunds(charge).map(|refund| (refund.at, refund.share)));
        let upgraded_at = self.upgraded_at(charge).filter(|_| self.life.store == Store::Apple);
        history.extend(upgraded_at.map(|at| (at, self.life.charges[charge].unused_share(at))));
        history.sort();
        history
    }

    /// Apple also gives back the unused time of an upgraded period; Google adds it to the new one.
    pub fn refunded_share(&self, charge: usize) -> Decimal {
        self.refund_history(charge).into_iter().map(|(_, share)| share).max().unwrap_or_default()
    }

    /// Any sight of the new plan's period shows the upgrade, and so does the old one's revocation.
    pub fn upgraded_at(&self, charge: usize) -> Option<Time> {
        if let Some(upgrade) = self.life.charges[charge].replaced_by {
            return self.is_paid(upgrade).then_some(self.life.charges[charge].at);
        }
        let upgrade = self.life.events.iter().find(|event| event.change == Change::Upgraded { from: charge })?;
        let is_revoked = self.events_of(charge).any(|(_, event)| event.change == Change::ClaimedAsUpgraded);
        (is_revoked || self.is_paid(upgrade.charge)).then_some(upgrade.at)
    }
}
