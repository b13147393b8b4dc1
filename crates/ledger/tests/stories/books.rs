//! Keeps books in memory as the service does: it folds each event, and carries out what passes between streams.

use std::collections::{BTreeMap, BTreeSet};

use tillbook_ledger::catalog::History;
use tillbook_ledger::entry::Booked;
use tillbook_ledger::event::{Content, Event, Logged};
use tillbook_ledger::fact::Fact;
use tillbook_ledger::fold::Stream;
use tillbook_ledger::id::GLOBAL_STREAM;
use tillbook_ledger::record::{ChargeRecord, Effect, Forward, Forwarding, Lot, Output, Record};
use tillbook_ledger::wallet::Wallet;
use tillbook_ledger::{Store, Text, Time};
use uuid::Uuid;

#[derive(Clone)]
pub struct Happening {
    pub stream: Uuid,
    pub at: Time,
    pub content: Content,
}

#[derive(Default)]
pub struct Books {
    pub history: History,
    pub entries: Vec<Booked>,
    pub charges: BTreeMap<(Uuid, Text), ChargeRecord>,
    pub lots: BTreeMap<(Uuid, Text, i32), Lot>,
    pub streams: BTreeMap<Uuid, Stream>,
    /// How many events had a field that a person must look at.
    pub unreadable: usize,
    facts: BTreeMap<(Uuid, i32), Vec<Fact>>,
    relayed: BTreeSet<Uuid>,
}

impl Books {
    pub fn take(&mut self, Happening { stream, at, content }: Happening) {
        match content {
            Content::Own(event) if stream == GLOBAL_STREAM => {
                self.history.push(*event, at);
                for stream in Vec::from_iter(self.streams.keys().copied()) {
                    self.record(stream, at, Event::Reviewed {});
                }
            }
            content => self.fold(stream, at, content),
        }
    }

    pub fn wallet(&self, customer: &str, at: Time) -> Wallet {
        let lots = self.lots.iter().filter(|(_, lot)| lot.customer == customer);
        Wallet::new(lots.map(|((stream, ..), lot)| (*stream, lot.clone())).collect(), at)
    }

    fn record(&mut self, stream: Uuid, at: Time, event: Event) {
        self.fold(stream, at, Content::Own(event.into()));
    }

    fn fold(&mut self, id: Uuid, at: Time, content: Content) {
        let stream = self.streams.entry(id).or_default();
        let n = stream.folded() + 1;
        if let Content::Facts(facts) = &content {
            self.facts.insert((id, n), facts.clone());
        }
        let mut output = Output::default();
        let event = Logged { n, recorded_at: at, epoch: self.history.epoch(), content };
        stream.apply(id, &event, &self.history, &mut output).unwrap();

        self.entries.extend(output.entries);
        for record in output.records {
            match record {
                Record::Charge(charge) => _ = self.charges.insert((id, charge.key.clone()), *charge),
                Record::Lot(lot) => _ = self.lots.insert((id, lot.charge.clone(), lot.part), lot),
                Record::Unreadable { .. } => self.unreadable += 1,
                _ => {}
            }
        }
        for effect in output.effects {
            match effect {
                Effect::Relay { stream, key, event } if self.relayed.insert(key) => self.record(stream, at, *event),
                Effect::Sold { store: Store::Apple, reference } => self.cede_if_booked(id, at, reference),
                Effect::Forward(forward) => self.forward(&forward, at),
                _ => {}
            }
        }
    }

    fn cede_if_booked(&mut self, id: Uuid, at: Time, reference: Text) {
        let booking = self
            .charges
            .iter()
            .filter(|(_, charge)| charge.is_paid_for && (charge.reference == reference || charge.key == reference));
        let mut streams = BTreeSet::from_iter(booking.map(|((stream, _), _)| *stream));
        if streams.remove(&id)
            && let Some(&to) = streams.first()
        {
            self.record(id, at, Event::Ceded { reference, to });
        }
    }

    fn forward(&mut self, forward: &Forward, at: Time) {
        let Forwarding::Charge(reference) = &forward.what else { panic!("every event is in its own stream") };
        let said = self.facts.iter().filter(|((stream, _), _)| *stream == forward.from).flat_map(|(_, facts)| facts);
        let about_it = said.filter(|fact| matches!(fact, Fact::Charge(charge) if charge.is_named(reference)));
        self.fold(forward.to, at, Content::Facts(about_it.cloned().collect()));
    }
}
