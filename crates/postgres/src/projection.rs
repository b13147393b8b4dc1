//! Folds dirty streams into the projections.

use std::collections::{BTreeMap, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};

use futures_util::future::try_join_all;
use tillbook_ledger::catalog::History;
use tillbook_ledger::event::Event;
use tillbook_ledger::fold::{FoldError, RULES, Stream};
use tillbook_ledger::record::{Effect, Output};
use tillbook_ledger::{Text, Time};
use uuid::Uuid;

use crate::columns::{column, strs};
use crate::log::{EVENT, NewEvent, Stored};
use crate::rebuild::Mode;
use crate::rollups::Deltas;
use crate::tables::Projected;
use crate::{Connection, Decoder, Error, Lock, MAX_LOCKS, Result, Tx};

#[derive(Debug, Default)]
pub struct Folded {
    pub events: usize,
    pub effects: Vec<Effect>,
    pub set_aside: Vec<Uuid>,
}

pub(crate) enum Failure {
    NeedsHistory,
    Broken(String),
}

/// Folds `events` into `stream`, and gives out only what those after number `known` add.
pub(crate) fn run(
    id: Uuid,
    stream: &mut Stream,
    events: &[Stored],
    known: i32,
    history: &History,
    decoder: Decoder,
) -> Result<Output, Failure> {
    let is_replay = stream.folded() == 0;
    let fold = || {
        let mut output = Output::default();
        for event in events {
            let broken = |cause: String| Failure::Broken(format!("event {}: {cause}", event.n()));
            if event.n() != stream.folded() + 1 {
                return Err(broken("the event before it is missing".into()));
            }
            let (logged, fold) =
                (event.decode(decoder).map_err(broken)?, if is_replay { Stream::replay } else { Stream::apply });
            fold(stream, id, &logged, history, &mut output).map_err(|error| match error {
                FoldError::NeedsHistory if !is_replay => Failure::NeedsHistory,
                other => broken(other.to_string()),
            })?;
            if event.n() <= known {
                (output.records, output.effects) = (Vec::new(), Vec::new());
            }
        }
        output.entries.retain(|booked| booked.n > known);
        Ok(output)
    };
    // A sum that overflows, or a bug, must stop one stream and not the projector.
    catch_unwind(AssertUnwindSafe(fold)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Failure::Broken(message.unwrap_or("the fold panicked").into()))
    })
}

pub(crate) fn by_stream(events: &[Stored]) -> impl Iterator<Item = (Uuid, &[Stored])> {
    events.chunk_by(|a, b| a.stream() == b.stream()).map(|events| (events[0].stream(), events))
}

impl Tx {
    /// Claims dirty streams after `cursor` that no other transaction has claimed.
    pub async fn claim_dirty(&mut self, cursor: Uuid) -> Result<Vec<Uuid>> {
        // OFFSET 0 keeps the lock out of the subquery, so that only the streams returned are locked.
        let sql = "SELECT stream FROM (
                SELECT DISTINCT stream FROM dirty
                WHERE stream > $1 AND stream <> ALL (ARRAY(SELECT stream FROM set_aside WHERE retry_at > now()))
                ORDER BY stream OFFSET 0
            ) marked
            WHERE pg_try_advisory_xact_lock(uuid_hash_extended(stream, $2)) LIMIT $3";
        let rows = self.query(sql, &[&cursor, &(Lock::Claim as i64), &(MAX_LOCKS as i64)]).await?;
        let streams = column(&rows, |row| row.get(0));
        self.note_locks(Lock::Claim, &streams);
        Ok(streams)
    }

    async fn marked_events(&self, streams: &[Uuid]) -> Result<Vec<Stored>> {
        let sql = format!(
            "SELECT {EVENT} FROM dirty d JOIN events e USING (stream, n) WHERE d.stream = ANY ($1) ORDER BY d.stream, d.n"
        );
        Ok(self.query(&sql, &[&streams]).await?.into_iter().map(Stored).collect())
    }

    /// Claims these streams and folds all their marked events. One that fails is set aside; the others go on.
    pub async fn fold(&mut self, streams: &[Uuid]) -> Result<Folded> {
        if self.rules != RULES {
            return Err(Error::OtherRules(self.rules));
        }
        let mut folded = Folded::default();
        if streams.is_empty() {
            return Ok(folded);
        }
        self.lock(Lock::Claim, streams.iter().copied()).await?;
        let (mut events, mut states) = futures_util::try_join!(self.marked_events(streams), self.states(streams))?;

        // A saved state is of no use if it is an earlier release's, or if the projections were emptied.
        let is_saved_through =
            |id, n| states.get(&id).map_or(n == 0, |state| state.as_ref().is_some_and(|it| it.folded() == n));
        let mut unusable: Vec<Uuid> = states.iter().filter(|(_, state)| state.is_none()).map(|(id, _)| *id).collect();
        unusable.extend(
            by_stream(&events).filter(|(id, events)| !is_saved_through(*id, events[0].n() - 1)).map(|(id, _)| id),
        );
        let mut broken = BTreeMap::new();
        if !unusable.is_empty() {
            broken = self.refold(&unusable, None, Mode::Repair).await?.broken;
            (events, states) = (self.marked_events(streams).await?, self.states(streams).await?);
        }

        let (history, decoder) = (self.history.clone(), self.database.decoder());
        let (mut rows, mut deltas, mut done) = (Projected::default(), Deltas::default(), Vec::new());
        for (id, events) in by_stream(&events) {
            if broken.contains_key(&id) {
                continue;
            }
            let mut stream = states.remove(&id).flatten().unwrap_or_default();
            let (known, last) = (stream.folded(), events[events.len() - 1].n());
            let mut result = run(id, &mut stream, events, known, &history, decoder);
            if matches!(result, Err(Failure::NeedsHistory)) {
                let mut all = self.events_of(&[id]).await?;
                all.retain(|event| event.n() <= last);
                stream = Stream::default();
                result = run(id, &mut stream, &all, known, &history, decoder);
            }
            match result {
                Ok(output) => {
                    rows.add(id, &mut stream, &output.entries, &output.records);
                    output.entries.iter().for_each(|booked| deltas.add(booked));
                    folded.effects.extend(output.effects);
                    folded.events += events.len();
                    done.push((id, last));
                }
                Err(Failure::Broken(reason)) => drop(broken.insert(id, reason)),
                Err(Failure::NeedsHistory) => unreachable!("a replay has the whole history"),
            }
        }
        self.write(rows, deltas, &done).await?;
        for (stream, reason) in broken {
            tracing::error!(%stream, reason, "a stream cannot be folded and is set aside");
            let sql = "INSERT INTO set_aside VALUES ($1, $2, now(), now() + '1 minute')
                ON CONFLICT (stream) DO UPDATE SET reason = excluded.reason, retry_at = excluded.retry_at";
            self.execute(sql, &[&stream, &reason.replace('\0', "")]).await?;
            // An upgrade folds streams that have no mark, and only a mark has one waited for and tried again.
            if !events.iter().any(|event| event.stream() == stream) {
                self.append(&[NewEvent::own(stream, None, &Event::Reviewed {})]).await?;
            }
            folded.set_aside.push(stream);
        }
        Ok(folded)
    }

    /// Clears marks only up to the numbers in `done`: later events may have been appended meanwhile.
    async fn write(&self, mut rows: Projected, deltas: Deltas, done: &[(Uuid, i32)]) -> Result<()> {
        if done.is_empty() {
            return Ok(());
        }
        let [entries, replaced @ ..] = &mut rows.0;
        replaced.iter_mut().for_each(|rows| rows.settle());
        let sql = "WITH mended AS (DELETE FROM set_aside WHERE stream = ANY ($1))
            DELETE FROM dirty d USING unnest($1::uuid[], $2::int[]) f (stream, n) WHERE d.stream = f.stream AND d.n <= f.n";
        let (streams, numbers): (Vec<Uuid>, Vec<i32>) = done.iter().copied().unzip();
        let clear = async { self.execute(sql, &[&streams, &numbers]).await };
        futures_util::try_join!(
            try_join_all(replaced.iter().map(|rows| rows.upsert(self))),
            clear,
            deltas.write(self)
        )?;
        entries.copy(self).await
    }
}

impl Connection {
    /// The saved states of those streams that have one; None where this release cannot use it.
    pub async fn states(&self, streams: &[Uuid]) -> Result<HashMap<Uuid, Option<Stream>>> {
        let rows = self.query("SELECT stream, rules, state FROM streams WHERE stream = ANY ($1)", &[&streams]).await?;
        let state = |row: &tokio_postgres::Row| {
            Some(row.get(2)).filter(|_| row.get::<_, i32>(1) == RULES).and_then(Stream::load)
        };
        Ok(rows.iter().map(|row| (row.get(0), state(row))).collect())
    }

    /// The dirty streams that bear on these customers' coins. It starts from the marks, of which there are few.
    pub async fn dirty_streams_of(&self, customers: &[Text]) -> Result<Vec<Uuid>> {
        let sql = "SELECT DISTINCT stream FROM dirty d WHERE customer = ANY ($1)
            OR EXISTS (SELECT FROM charges c WHERE c.stream = d.stream AND c.holder = ANY ($1) OFFSET 0)";
        Ok(column(&self.query(sql, &[&strs(customers)]).await?, |row| row.get(0)))
    }

    /// Some streams with events recorded by `time` that have not been folded.
    pub async fn dirty_by(&self, time: Time) -> Result<Vec<Uuid>> {
        let sql = "SELECT DISTINCT stream FROM dirty WHERE since <= $1 ORDER BY stream LIMIT $2";
        Ok(column(&self.query(sql, &[&time.utc(), &(MAX_LOCKS as i64)]).await?, |row| row.get(0)))
    }

    /// The streams that a catalog version logged at `logged_at` may concern: all with charges if `everything`,
    /// else those that wait for it, have a charge dated after it, or had not been folded when it came.
    pub async fn streams_to_review(&self, logged_at: Time, everything: bool) -> Result<Vec<Uuid>> {
        let sql = "SELECT stream FROM dirty WHERE since <= $1
            UNION SELECT stream FROM charges
            WHERE store IS NOT NULL AND ($2 OR purchased_at >= $1 OR waits ~ 'catalog|product|rate|duration')";
        Ok(column(&self.query(sql, &[&logged_at.utc(), &everything]).await?, |row| row.get(0)))
    }
}
