//! Logs a digest of each closed month, which `rebuild` and `verify` hold the books to.

use std::pin::pin;

use chrono::NaiveDate;
use futures_util::TryStreamExt;
use tillbook_ledger::event::Event;
use tillbook_ledger::seal::{Digests, Seal};
use tillbook_ledger::{Environment, Time, id};
use tillbook_postgres::journal::Span;
use tillbook_postgres::log::NewEvent;
use tillbook_postgres::{Connection, Gate, Tx};

use crate::keys::Caller;
use crate::{Result, Service};

/// Each seal repeats the digests of the one before, so the last has them all.
pub(crate) async fn last_seal(connection: &Connection) -> Result<Option<Seal>> {
    for event in connection.events_of(&[id::seal_stream()]).await?.iter().rev() {
        if let Event::Sealed(seal) = serde_json::from_slice(event.body())? {
            return Ok(Some(seal));
        }
    }
    Ok(None)
}

/// Of the journal as it is stored, for the days after `after` and through `through`.
pub(crate) async fn stored_digests(
    connection: &Connection,
    after: Option<NaiveDate>,
    through: NaiveDate,
) -> Result<Digests> {
    let from = after.and_then(|day| day.succ_opt()).unwrap_or(Time::EPOCH.date());
    let span = Span { environment: Environment::Production, from, to: through };
    let mut lines = pin!(connection.journal(span, None, None).await?);
    let mut digests = Digests::default();
    while let Some(line) = lines.try_next().await? {
        digests.add(line.stream, &line.booked);
    }
    Ok(digests)
}

impl Service {
    /// Nothing can be booked in a month once it is closed, so this need not keep the gate shut while it reads.
    pub(crate) async fn seal_closed_months(&self) -> Result<()> {
        let connection = self.database.scan().await?.if_whole().await?;
        let (_, history) = connection.present().await?;
        let earlier = last_seal(&connection).await?;
        let sealed_through = earlier.as_ref().map(|seal| seal.through);
        let closed_through = history.closed_through(history.epoch());
        let Some(through) = closed_through.filter(|_| closed_through > sealed_through) else { return Ok(()) };
        let mut months = stored_digests(&connection, sealed_through, through).await?;
        drop(connection);
        if let Some(earlier) = &earlier {
            months.merge(&earlier.months);
        }

        let event = &NewEvent::own(id::seal_stream(), None, &Event::Sealed(Seal { through, months }));
        let log = |mut tx: Tx| async move {
            tx.take_turn("seal").await?;
            if last_seal(&tx).await?.is_none_or(|seal| seal.through < through) {
                self.record(&mut tx, std::slice::from_ref(event)).await?;
            }
            Ok(tx.commit().await?)
        };
        self.database.transact(Gate::Shared, log).await
    }

    /// Logs that a rebuild was allowed to lose something, and seals the closed months as it has left them.
    pub(crate) async fn log_loss(&self, caller: &Caller, reason: &str, seal: Option<Seal>) -> Result<()> {
        let events = [Event::LossAccepted { reason: reason.into() }].into_iter().chain(seal.map(Event::Sealed));
        let events =
            Vec::from_iter(events.map(|event| NewEvent::own(id::seal_stream(), None, &event).by(&caller.name)));
        let mut tx = self.database.begin(Gate::Rebuild).await?;
        tx.take_turn("seal").await?;
        self.record(&mut tx, &events).await?;
        Ok(tx.commit().await?)
    }
}
