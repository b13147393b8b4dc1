//! The fold: turns the events of one stream into what should be booked.
//!
//! Each charge's entries are a function of the *set* of facts about it. An event books that function after
//! it minus the function before it, so late news becomes a correcting entry and batching changes nothing.

mod charge;
mod difference;
mod heirs;
mod lasting;
mod lot;
mod refund;
mod sale;
mod standing;
mod step;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use self::charge::Charge;
use self::heirs::Heir;
pub use self::refund::is_same_occasion;
use self::standing::{Carry, Shared};
use self::step::Step;
use crate::access::AWAIT_RENEWAL_MS;
use crate::catalog::History;
use crate::entry::{Booked, Draft, Entry};
use crate::event::{Content, Event, Logged};
use crate::fact::{ChargeKind, Predecessor, Snapshot, Status, Void};
use crate::id::Purchase;
use crate::record::{Acknowledgement, Effect, Output, Profile};
use crate::time::DAY_MS;
use crate::{Environment, Text, Time};

/// Raise this with any change to what the fold or a decoder gives out, or to the shape of `Stream`.
pub const RULES: i32 = 2;

/// How many periods a saved stream keeps. News about an older one replays the stream.
const RECENT_PERIODS: usize = 12;
/// Google refunds a purchase that has not been acknowledged by then.
const ACKNOWLEDGE_WITHIN_MS: i64 = 3 * DAY_MS;
/// A prepaid plan that is shorter than this must be acknowledged within half its length.
const SHORT_PLAN_MS: i64 = 7 * DAY_MS;
/// The least time between two readings of a subscription whose renewal is overdue.
const REREAD_AFTER_MS: i64 = 15_000;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum FoldError {
    /// The stream is in an unknown state and must be replayed from its first event.
    #[error("the event reaches further back than the saved state")]
    NeedsHistory,
    #[error("a command names a lot that the stream does not have")]
    UnknownLot,
}

/// The state of a fold. Saved, it is a cache of bounded size: the log can always make it again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stream {
    folded: i32,
    purchase: Option<Purchase>,
    shared: Shared,
    /// In order of purchase.
    charges: Vec<Charge>,
    /// The end of the periods that were dropped on saving, and what they hand on.
    dropped: Option<(Time, Carry)>,
    lasting: Vec<Snapshot>,
    voids: Vec<Void>,
    status: Option<Status>,
    acknowledgement: Option<Acknowledgement>,
    /// With the earliest time at which this purchase is known to have followed it.
    predecessor: Option<(Predecessor, Time)>,
    replaced_at: Option<Time>,
    heirs: Vec<Heir>,
    /// The upgrades that other streams of the subscription have been told of, with those streams.
    told_upgrades: Vec<(Uuid, Time)>,
    profile: Profile,
}

impl Stream {
    pub fn load(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }

    pub fn save(&mut self) -> Vec<u8> {
        let surplus = self.charges.len().saturating_sub(RECENT_PERIODS);
        let old = self.charges[..surplus].iter().take_while(|charge| charge.snapshot.kind == ChargeKind::Period);
        for Charge { snapshot, standing, .. } in self.charges.drain(..old.count()) {
            let (horizon, carry) = self.dropped.get_or_insert_with(|| (Time::default(), Carry::default()));
            *horizon = (*horizon).max(snapshot.purchased_at).max(snapshot.access_until());
            *horizon = (*horizon).max(snapshot.paid_until().unwrap_or_default());
            carry.inherit(&self.shared, &snapshot);
            carry.pass(&snapshot, &standing);
        }
        postcard::to_stdvec(self).expect("a stream has no unsized collections")
    }

    /// The number of the last event folded.
    pub fn folded(&self) -> i32 {
        self.folded
    }

    pub fn purchase(&self) -> Option<&Purchase> {
        self.purchase.as_ref()
    }

    pub fn environment(&self) -> Environment {
        self.shared.environment
    }

    /// Who first claimed the purchase, which may not have been paid for yet.
    pub fn claimant(&self) -> Option<&Text> {
        self.shared.claimant.as_ref()
    }

    pub fn predecessor(&self) -> Option<&Predecessor> {
        self.predecessor.as_ref().map(|(predecessor, _)| predecessor)
    }

    /// The stream that books this transaction or period instead, if another does.
    pub fn ceded_to(&self, name: &Text) -> Option<Uuid> {
        let by_name = self.shared.ceded.iter().find(|(ceded, _)| ceded == name).map(|(_, to)| *to);
        by_name.or_else(|| self.charges.iter().rfind(|charge| charge.snapshot.is_named(name))?.standing.ceded_to)
    }

    /// Whether the store has shown only orders of the purchase, which do not say if it was a test.
    pub fn lacks_stated_environment(&self) -> bool {
        self.shared.was_seen_without_environment
            && self.status.is_none()
            && self.environment() == Environment::Production
    }

    pub fn voids(&self) -> &[Void] {
        &self.voids
    }

    /// What a further answer of the store's must be stamped later than.
    pub fn last_stamp(&self) -> Option<Time> {
        self.status.as_ref().map(|status| status.stamp)
    }

    /// When to ask the store whether the subscription was renewed: as it expires, and then less and less often.
    pub fn reread_at(&self) -> Option<Time> {
        let observed_at = self.status.as_ref()?.observed_at;
        let awaiting = self.charges.iter().filter(|charge| charge.standing.awaits_renewal);
        let expiry = awaiting.map(|charge| charge.snapshot.access_until()).min()?;
        match observed_at.since(expiry) {
            ..0 => Some(expiry),
            overdue @ 0..AWAIT_RENEWAL_MS => Some(observed_at.plus(overdue.max(REREAD_AFTER_MS))),
            _ => None,
        }
    }

    /// The creator that a claim, an import or the purchase before this one has named.
    pub fn named_creator(&self) -> Option<&Text> {
        self.shared.default_creator()
    }

    /// What the store has yet to be told, once the purchase is paid, owned, in the catalog and booked.
    pub fn acknowledgement(&self) -> Option<&Acknowledgement> {
        self.acknowledgement.as_ref()
    }

    /// Goes on to the next event without folding this one.
    pub fn pass_over(&mut self) {
        self.folded += 1;
    }

    /// When the store will refund the purchase unless it is acknowledged.
    pub fn acknowledge_by(&self) -> Option<Time> {
        let status = self.status.as_ref().filter(|status| !status.acknowledged)?;
        let first = &self.charges.first().filter(|charge| charge.standing.voided_at.is_none())?.snapshot;
        let within_ms = match first.paid_period.map(|(end, start)| end.since(start)) {
            Some(length @ ..SHORT_PLAN_MS) if status.renewing.is_empty() => (length / 2).min(ACKNOWLEDGE_WITHIN_MS),
            _ => ACKNOWLEDGE_WITHIN_MS,
        };
        let deadline = first.purchased_at.plus(within_ms);
        (status.observed_at < status.ends_at).then_some(deadline)
    }

    /// Folds the next event of stream `id`.
    pub fn apply(&mut self, id: Uuid, event: &Logged, history: &History, output: &mut Output) -> Result<(), FoldError> {
        let entries = Step::new(id, self, event, history, output).run()?;
        output.entries.extend(book(entries, event, history));
        self.folded = event.n;
        Ok(())
    }

    /// Folds the next event of a stream whose whole journal so far is in `output`.
    ///
    /// An event that preserves an earlier release's entries puts them back, and books the difference from
    /// today's rules as news. That is how a closed month survives a change of rules without old code.
    pub fn replay(
        &mut self,
        id: Uuid,
        event: &Logged,
        history: &History,
        output: &mut Output,
    ) -> Result<(), FoldError> {
        let Content::Own(own) = &event.content else { return self.apply(id, event, history, output) };
        let Event::Preserved { entries } = &**own else { return self.apply(id, event, history, output) };
        let mut draft = Draft::default();
        draft.add(std::mem::replace(&mut output.entries, entries.clone()).into_iter().map(|booked| booked.entry));
        draft.subtract(entries.iter().map(|booked| booked.entry.clone()));
        let news = draft.netted();
        output.effects.extend(news.iter().filter_map(Effect::owed));
        output.entries.extend(book(news, event, history));
        self.folded = event.n;
        Ok(())
    }

    /// What the dropped periods hand on.
    fn carried(&self) -> Carry {
        self.dropped.as_ref().map(|(_, carry)| carry.clone()).unwrap_or_default()
    }

    /// No charge gives access beyond this.
    fn ends_at(&self) -> Time {
        self.status
            .as_ref()
            .map(|status| status.ends_at)
            .into_iter()
            .chain(self.replaced_at)
            .min()
            .unwrap_or(Time::NEVER)
    }

    /// Checks that something that happened at `at` cannot concern a dropped period.
    fn reach(&self, at: Time) -> Result<(), FoldError> {
        if self.dropped.as_ref().is_some_and(|(horizon, _)| at <= *horizon) {
            Err(FoldError::NeedsHistory)
        } else {
            Ok(())
        }
    }
}

fn book(entries: Vec<Entry>, event: &Logged, history: &History) -> impl Iterator<Item = Booked> {
    (1..).zip(entries).map(|(line, entry)| Booked {
        n: event.n,
        line,
        recorded_at: event.recorded_at,
        booked_on: history.booking_day(event.epoch, entry.label.effective_at),
        entry,
    })
}
