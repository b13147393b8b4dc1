//! What passes from a purchase to the one that takes over from it. Streams tell each other by relayed events.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::charge::Charge;
use super::standing::{self, Standing};
use super::{FoldError, Stream};
use crate::event::{Bequest, Event, ServiceBefore};
use crate::fact::{Lookup, Predecessor, TokenKind};
use crate::record::Effect;
use crate::{Store, Time, id};

/// A purchase that took over from this one, or from one of its charges, and what it was last told.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heir {
    stream: Uuid,
    /// When it took the subscription over, or when the first charge that the two share was bought.
    at: Time,
    /// The store has shown a charge under both, and has named neither as the successor.
    is_twin: bool,
    told: Bequest,
}

/// The stream that books a ceded charge may lack the period that upgraded it.
pub fn tell_of_upgrade(charge: &Charge, standing: &Standing) -> Option<Effect> {
    let stream = standing.ceded_to?;
    let at = standing.upgraded_at?;
    let key = id::derive(&["upgraded", &stream.to_string(), &charge.reference, &at.to_string()]);
    Some(Effect::Relay { stream, key, event: Event::Upgraded { reference: charge.reference.clone(), at }.into() })
}

impl Stream {
    /// Notes that stream `id` took over from `predecessor` by `at`. If that is news, the predecessor must hear it.
    pub(super) fn follow(&mut self, id: Uuid, predecessor: &Predecessor, at: Time, replaces: bool) -> Option<Effect> {
        let key = match &self.predecessor {
            None => id::derive(&["succeeded", &id.to_string()]),
            Some((_, known_at)) if at < *known_at => id::derive(&["succeeded", &id.to_string(), &at.to_string()]),
            Some(_) => return None,
        };
        self.predecessor = Some((predecessor.clone(), at));
        let event = Event::Succeeded { heir: id, at, replaced: replaces };
        Some(Effect::Relay { stream: predecessor.stream, key, event: event.into() })
    }

    /// What an heir is told depends on the periods before `at`, and a twin hears of every upgrade.
    pub(super) fn add_heir(&mut self, stream: Uuid, at: Time, is_twin: bool) -> Result<(), FoldError> {
        match self.heirs.iter_mut().find(|heir| heir.stream == stream) {
            Some(heir) => {
                heir.at = heir.at.min(at);
                heir.is_twin &= is_twin;
            }
            None => self.heirs.push(Heir { stream, at, is_twin, told: Bequest::default() }),
        }
        self.reach(Time::EPOCH)
    }

    /// When other purchases took over from this one.
    pub(super) fn succession_times(&self) -> impl Iterator<Item = Time> {
        self.heirs.iter().filter(|heir| !heir.is_twin).map(|heir| heir.at)
    }

    /// Tells the subscription's other streams of each upgrade in this one, since one of their periods may have run then.
    pub(super) fn tell_of_upgrades(&mut self) -> Vec<Effect> {
        let twins = self.heirs.iter().filter(|heir| heir.is_twin).map(|heir| heir.stream);
        let others = Vec::from_iter(twins.chain(self.predecessor().map(|predecessor| predecessor.stream)));
        let mut effects = Vec::new();
        for charge in self.charges.iter().filter(|charge| charge.snapshot.is_upgrade) {
            let at = charge.snapshot.purchased_at;
            for &stream in &others {
                if !self.told_upgrades.contains(&(stream, at)) {
                    self.told_upgrades.push((stream, at));
                    let key = id::derive(&["upgraded elsewhere", &stream.to_string(), &at.to_string()]);
                    effects.push(Effect::Relay { stream, key, event: Event::UpgradedElsewhere { at }.into() });
                }
            }
        }
        effects
    }

    /// A purchase that names no owner may follow one that the log has never heard of, but the store has.
    pub(super) fn look_for_owner(&self) -> Option<Effect> {
        let purchase = id::Purchase { id: self.predecessor()?.id.clone(), ..self.purchase.clone()? };
        let is_ownerless = self.charges.iter().all(|charge| charge.standing.owner.is_none());
        let lookup = Lookup::of(TokenKind::Subscription);
        is_ownerless.then(|| Effect::LookUp { purchase, environment: self.environment(), lookup })
    }

    fn bequest(&self, heir: &Heir) -> Bequest {
        let last = self.charges.last().map(|charge| &charge.standing);
        let transferee = self.shared.transferee_before(heir.at).filter(|_| !heir.is_twin);
        let owner = transferee.or(last.and_then(|last| last.owner.as_ref()));
        let creator = last.and_then(|last| last.creator.as_ref());
        let counts_service = self.purchase.as_ref().is_some_and(|purchase| purchase.store == Store::Apple);
        let service = if self.reach(heir.at).is_err() {
            // The periods that it depends on have been dropped, and so have not changed.
            heir.told.service
        } else {
            let service = standing::service_before(self, heir.at);
            Some(ServiceBefore { at: heir.at, service }).filter(|_| counts_service && service.served_ms > 0)
        };
        Bequest {
            owner: owner.or(self.shared.default_owner()).cloned(),
            creator: creator.or(self.shared.default_creator()).cloned(),
            transferred: transferee.is_some(),
            service,
        }
    }

    /// Tells each heir what has changed with event `revision` of stream `id`.
    pub(super) fn tell_heirs(&mut self, id: Uuid, revision: i32) -> Vec<Effect> {
        let mut effects = Vec::new();
        for index in 0..self.heirs.len() {
            let news = self.bequest(&self.heirs[index]);
            let heir = &mut self.heirs[index];
            if heir.told != news {
                heir.told = news.clone();
                effects.push(Effect::Relay {
                    stream: heir.stream,
                    key: id::derive(&["inherited", &id.to_string(), &heir.stream.to_string(), &revision.to_string()]),
                    event: Event::Inherited { bequest: news, revision }.into(),
                });
            }
        }
        effects
    }
}
