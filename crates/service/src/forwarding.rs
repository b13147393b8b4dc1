//! Brings what a store said to the stream that books it, when it was logged in another.
//!
//! That happens to an event that an earlier release could not read, and to a transaction that Apple shows under two
//! original ids. The log is never changed, so a copy is appended.

use serde::{Deserialize, Serialize};
use tillbook_ledger::event::{Content, Event};
use tillbook_ledger::fact::Fact;
use tillbook_ledger::record::{Forward, Forwarding};
use tillbook_ledger::{Store, Text, Time, id};
use tillbook_postgres::log::{Format, NewEvent, Stored, streams_of};
use tillbook_postgres::{Gate, Lock, Tx};
use uuid::Uuid;

use crate::decode::{self, Failure};
use crate::ingest::named_customer;
use crate::{Result, Service};

/// Where a copy comes from. A copy is stored as this JSON, a line break, and the original's body.
#[derive(Serialize, Deserialize)]
pub(crate) struct Origin {
    stream: Uuid,
    n: i32,
    format: i16,
    pub recorded_at: Time,
    /// Its own stream has dealt with whatever else it says.
    only_charges: bool,
}

impl Origin {
    /// A copy's origin, and the original's format and body.
    pub fn split(copy: &[u8]) -> Result<(Self, Format, &[u8]), Failure> {
        let end = copy.iter().position(|byte| *byte == b'\n').ok_or("a copy names no origin")?;
        let origin: Self = serde_json::from_slice(&copy[..end])?;
        let format = Format::from_repr(origin.format).ok_or("its format is unknown to this release")?;
        Ok((origin, format, &copy[end + 1..]))
    }

    /// Those of the original's facts that the copy is for.
    pub fn keep(&self, mut facts: Vec<Fact>) -> Vec<Fact> {
        facts.retain(|fact| !self.only_charges || matches!(fact, Fact::Charge(_)));
        facts
    }
}

/// None if the event is not one of those to forward.
fn copy(event: &Stored, forward: &Forward) -> Option<NewEvent> {
    let format = event.format()?;
    let Ok(Content::Facts(facts)) = decode::content(format, event.body(), event.recorded_at()) else { return None };
    let is_wanted = match &forward.what {
        Forwarding::Event(n) => event.n() == *n,
        Forwarding::Charge(reference) => {
            facts.iter().any(|fact| matches!(fact, Fact::Charge(charge) if charge.is_named(reference)))
        }
    };
    if !is_wanted {
        return None;
    }
    let origin = Origin {
        stream: event.stream(),
        n: event.n(),
        format: format as i16,
        recorded_at: event.recorded_at(),
        only_charges: matches!(forward.what, Forwarding::Charge(_)),
    };
    let key = id::derive(&["forwarded", &origin.stream.to_string(), &origin.n.to_string()]);
    let mut body = serde_json::to_vec(&origin).expect("an origin is plain data");
    body.push(b'\n');
    body.extend_from_slice(event.body());
    Some(NewEvent { customer: named_customer(&facts), ..NewEvent::new(forward.to, Some(key), Format::Forwarded, body) })
}

pub(crate) async fn forward(tx: &mut Tx, forwards: &[Forward]) -> Result<()> {
    let mut copies = Vec::new();
    for forward in forwards {
        copies.extend(tx.events_of(&[forward.from]).await?.iter().filter_map(|event| copy(event, forward)));
    }
    Ok(tx.append(&copies).await.map(drop)?)
}

/// Where several streams have booked one of these transactions, has all but one cede it. Returns those, to be folded.
pub(crate) async fn cede_duplicates(tx: &mut Tx, references: &[Text]) -> Result<Vec<Uuid>> {
    if references.is_empty() {
        return Ok(Vec::new());
    }
    let mut events = Vec::new();
    for reference in tx.booked_twice(Store::Apple, Some(references)).await? {
        // Two transactions must not each have the other's stream cede it.
        tx.take_turn("cede").await?;
        for streams in tx.streams_booking(Store::Apple, &reference).await? {
            let ceded = Event::Ceded { reference: reference.clone(), to: streams[0] };
            events.extend(streams[1..].iter().map(|stream| NewEvent::own(*stream, None, &ceded)));
        }
    }
    let streams = streams_of(&events);
    tx.lock(Lock::Claim, streams.iter().copied()).await?;
    tx.append(&events).await?;
    Ok(streams)
}

impl Service {
    /// Finds what two transactions booked at the same moment, when neither could see the other.
    pub(crate) async fn sweep_duplicates(&self) -> Result<()> {
        let references = self.database.scan().await?.if_whole().await?.booked_twice(Store::Apple, None).await?;
        for reference in references.chunks(1) {
            let cede = |mut tx: Tx| async move {
                let streams = cede_duplicates(&mut tx, reference).await?;
                self.fold_what_can_be(&mut tx, &streams).await?;
                Ok::<_, crate::Error>(tx.commit().await?)
            };
            self.database.transact(Gate::Shared, cede).await?;
        }
        Ok(())
    }
}
