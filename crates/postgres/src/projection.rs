//! Folds dirty streams into the projections.

use std::collections::{BTreeMap, HashMap};

use futures_util::future::try_join_all;
use tillbook_ledger::event::Event;
use tillbook_ledger::fold::{RULES, Stream};
use tillbook_ledger::record::{Effect, Output};
use tillbook_ledger::{Text, Time};
use uuid::Uuid;

use crate::columns::{column, strs};
use crate::jobs::HOLDING_COINS;
use crate::log::{EVENT, NewEvent, Stored};
use crate::rebuild::Mode;
use crate::replay::{Broken, Failure, Run, by_stream};
use crate::rollups::Deltas;
use crate::set_aside::{IN_SANDBOX, RESTING, SetAside};
use crate::tables::Projected;
use crate::{Connection, Lock, MAX_LOCKS, Result, Tx};

#[derive(Debug, Default)]
pub struct Folded {
    pub events: usize,
    pub effects: Vec<Effect>,
    pub set_aside: Vec<SetAside>,
}

impl Tx {
    /// Claims dirty streams after `cursor` that no other transaction has claimed.
    pub async fn claim_dirty(&mut self, cursor: Uuid) -> Result<Vec<Uuid>> {
        // OFFSET 0 keeps the lock out of the subquery, so that only the streams returned are locked.
        let sql = format!(
            "SELECT stream FROM (
                SELECT DISTINCT stream FROM dirty WHERE stream > $1 AND stream <> ALL (ARRAY({RESTING}))
                ORDER BY stream OFFSET 0
            ) marked
            WHERE pg_try_advisory_xact_lock(uuid_hash_extended(stream, $2)) LIMIT $3"
        );
        let rows = self.query(&sql, &[&cursor, &(Lock::Claim as i64), &(MAX_LOCKS as i64)]).await?;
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
        self.require_own_rules()?;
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
            let mut refolded = self.refold(&unusable, None, Mode::Repair).await?;
            folded.effects = std::mem::take(&mut refolded.overdue_effects);
            broken = refolded.left_alone();
            (events, states) = (self.marked_events(streams).await?, self.states(streams).await?);
        }

        let (mut rows, mut deltas, mut done) = (Projected::default(), Deltas::default(), Vec::new());
        for (id, events) in by_stream(&events) {
            if broken.contains_key(&id) {
                continue;
            }
            let saved = states.remove(&id).flatten().unwrap_or_default();
            match self.fold_stream(id, saved, events).await? {
                Ok((mut stream, output)) => {
                    rows.add(id, &mut stream, &output.entries, &output.records);
                    output.entries.iter().for_each(|booked| deltas.add(booked));
                    folded.effects.extend(output.effects);
                    folded.events += events.len();
                    done.push((id, stream.folded()));
                }
                Err(failure) => {
                    broken.insert(id, failure);
                }
            }
        }
        self.write(rows, deltas, &done).await?;
        for (stream, broken) in broken {
            folded.set_aside.push(self.set_aside(stream, &broken).await?);
            // An upgrade folds streams that have no mark, and only a mark has one waited for and tried again.
            if !events.iter().any(|event| event.stream() == stream) {
                self.append(&[NewEvent::own(stream, None, &Event::Reviewed {})]).await?;
            }
        }
        Ok(folded)
    }

    /// Folds `events` into a saved state, or replays the stream if they reach further back than it does.
    async fn fold_stream(
        &self,
        id: Uuid,
        mut stream: Stream,
        events: &[Stored],
    ) -> Result<Result<(Stream, Output), Broken>> {
        let known = stream.folded();
        let decoder = self.database.decoder();
        match Run::new(id, events, &self.history, decoder).fold(&mut stream, events, known) {
            Ok(output) => Ok(Ok((stream, output))),
            Err(Failure::Broken(broken)) => Ok(Err(broken)),
            Err(Failure::NeedsHistory) => {
                let last = events[events.len() - 1].n();
                let mut all = self.events_of(&[id]).await?;
                all.retain(|event| event.n() <= last);
                Ok(Run::new(id, &all, &self.history, decoder).replay(&all, known))
            }
        }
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

    /// The streams with news of these customers' coins: events that are not folded, or a refund that is being looked
    /// up. It starts from the marks and those lookups, of which there are few.
    pub async fn unsettled_streams_of(&self, customers: &[Text]) -> Result<Vec<Uuid>> {
        let sql = format!(
            "SELECT DISTINCT stream FROM (SELECT stream, customer FROM dirty UNION ALL SELECT *, NULL FROM ({HOLDING_COINS}) h) d
            WHERE customer = ANY ($1) OR EXISTS (SELECT FROM charges c WHERE c.stream = d.stream AND c.holder = ANY ($1) OFFSET 0)"
        );
        Ok(column(&self.query(&sql, &[&strs(customers)]).await?, |row| row.get(0)))
    }

    /// Some streams with events recorded by `time` that have not been folded, less those set aside in the sandbox.
    /// An event that seems to be from the future was recorded before the clock was turned back.
    pub async fn dirty_by(&self, time: Time) -> Result<Vec<Uuid>> {
        let sql = format!(
            "SELECT DISTINCT stream FROM dirty WHERE (since <= $1 OR since > clock_timestamp())
                AND stream <> ALL (ARRAY({IN_SANDBOX})) ORDER BY stream LIMIT $2"
        );
        Ok(column(&self.query(&sql, &[&time.utc(), &(MAX_LOCKS as i64)]).await?, |row| row.get(0)))
    }

    /// The purchases in these apps that are waiting to be acknowledged, and that no job and no news is about.
    /// The job that acknowledges a purchase has its stream's id.
    pub async fn streams_to_acknowledge(&self, apps: &[&str], limit: i64) -> Result<Vec<Uuid>> {
        let sql = "SELECT stream FROM streams s WHERE acknowledge_in = ANY ($1)
            AND NOT EXISTS (SELECT FROM jobs WHERE id = s.stream) AND NOT EXISTS (SELECT FROM dirty WHERE stream = s.stream)
            ORDER BY acknowledge_by DESC NULLS LAST LIMIT $2";
        Ok(column(&self.query(sql, &[&apps, &limit]).await?, |row| row.get(0)))
    }

    /// The subscriptions that have become due to be read again since `since`, and that no job and no news is about.
    /// Each comes with the id that its job must have.
    pub async fn streams_to_reread(&self, since: Time, limit: i64) -> Result<HashMap<Uuid, Uuid>> {
        let sql = "SELECT stream, job FROM streams s,
                LATERAL (SELECT substr(encode(sha256(uuid_send(stream) || timestamptz_send(reread_at)), 'hex'), 1, 32)::uuid AS job) named
            WHERE reread_at > $1 AND reread_at <= now()
                AND NOT EXISTS (SELECT FROM jobs WHERE id = job) AND NOT EXISTS (SELECT FROM dirty WHERE stream = s.stream)
            ORDER BY reread_at LIMIT $2";
        Ok(self.query(sql, &[&since.utc(), &limit]).await?.iter().map(|row| (row.get(0), row.get(1))).collect())
    }

    /// The streams that a catalog version logged at `logged_at` may concern: all with charges if `everything`, else
    /// those that wait for it, have a charge dated after it or of a plan in `listed`, or had not been folded.
    pub async fn streams_to_review(&self, logged_at: Time, listed: &[&str], everything: bool) -> Result<Vec<Uuid>> {
        let sql = "SELECT stream FROM dirty WHERE since <= $1
            UNION SELECT stream FROM charges WHERE store IS NOT NULL AND (
                $2 OR purchased_at >= $1 OR waits ~ 'catalog|product|rate|duration'
                OR fallback IS NOT NULL AND coalesce(listing, product) = ANY ($3)
            )";
        Ok(column(&self.query(sql, &[&logged_at.utc(), &everything, &listed]).await?, |row| row.get(0)))
    }
}
