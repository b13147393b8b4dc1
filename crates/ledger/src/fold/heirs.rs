//! What passes from a purchase to the one that takes over from it. Streams tell each other by relayed events.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::Stream;
use super::charge::Charge;
use super::standing::Standing;
use crate::event::{Bequest, Event, PaidService};
use crate::fact::{Lookup, Predecessor, TokenKind};
use crate::record::Effect;
use crate::{Store, Time, id};

/// A purchase that took over from this one, or from one of its charges, and what it was last told.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heir {
    stream: Uuid,
    /// When it took the subscription over. None if it only books one of its charges.
    at: Option<Time>,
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

    pub(super) fn add_heir(&mut self, stream: Uuid, at: Option<Time>) {
        match self.heirs.iter_mut().find(|heir| heir.stream == stream) {
            Some(heir) => heir.at = heir.at.into_iter().chain(at).min(),
            None => self.heirs.push(Heir { stream, at, told: Bequest::default() }),
        }
    }

    /// A purchase that names no owner may follow one that the log has never heard of, but the store has.
    pub(super) fn look_for_owner(&self) -> Option<Effect> {
        let purchase = id::Purchase { id: self.predecessor()?.id.clone(), ..self.purchase.clone()? };
        let is_ownerless = self.charges.iter().all(|charge| charge.standing.owner.is_none());
        let lookup = Lookup::of(TokenKind::Subscription);
        is_ownerless.then(|| Effect::LookUp { purchase, environment: self.environment(), lookup })
    }

    /// Tells each heir what has changed with event `revision` of stream `id`.
    pub(super) fn tell_heirs(&mut self, id: Uuid, revision: i32, service: PaidService) -> Vec<Effect> {
        let Self { heirs, shared, charges, purchase, .. } = self;
        let last = charges.last().map(|charge| &charge.standing);
        let counts_service = purchase.as_ref().is_some_and(|purchase| purchase.store == Store::Apple);
        let mut effects = Vec::new();
        for heir in heirs {
            let transferee = heir.at.and_then(|at| shared.transferee_before(at));
            let owner = transferee.or(last.and_then(|last| last.owner.as_ref()));
            let creator = last.and_then(|last| last.creator.as_ref());
            let news = Bequest {
                owner: owner.or(shared.default_owner()).cloned(),
                creator: creator.or(shared.default_creator()).cloned(),
                transferred: transferee.is_some(),
                service: (counts_service && heir.at.is_some()).then_some(service),
            };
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
