//! Refolds streams from their first event, and compares the result with the projections.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use tillbook_ledger::event::Event;
use tillbook_ledger::fold::{RULES, Stream};
use tillbook_ledger::id::GLOBAL_STREAM;
use uuid::Uuid;

use crate::columns::column;
use crate::log::NewEvent;
use crate::projection::{Failure, by_stream, run};
use crate::rows::{Table, stream_of};
use crate::tables::{Projected, TABLES};
use crate::{Connection, Error, Lock, MAX_LOCKS, Result, Tx};

/// Keeps a batch of long streams from filling memory.
const BATCH_EVENTS: i64 = 8_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Check,
    Repair,
}

/// Streams that are next to each other in the log's order, with the range of ids that they cover.
#[derive(Debug)]
pub struct Batch {
    pub streams: Vec<Uuid>,
    pub after: Uuid,
    pub through: Uuid,
}

#[derive(Debug, Default)]
pub struct Refolded {
    pub events: u64,
    /// The tables in which each stream's rows were not what the log gives.
    pub differences: BTreeMap<Uuid, Vec<&'static str>>,
    pub broken: BTreeMap<Uuid, String>,
    /// Streams in the batch's range, but not in the batch, that have rows: new ones, or ones with no events.
    pub strays: BTreeSet<Uuid>,
}

impl Connection {
    /// The batch after stream `after`. The last one reaches to the greatest id, and may be empty.
    pub async fn next_batch(&self, after: Uuid) -> Result<Batch> {
        let sql = "SELECT stream, count(*) FROM events WHERE stream > $1 GROUP BY stream ORDER BY stream LIMIT $2";
        let (rows, mut events) = (self.query(sql, &[&after, &(MAX_LOCKS as i64)]).await?, 0);
        let has_room = |row: &&tokio_postgres::Row| {
            let has_room = events < BATCH_EVENTS;
            events += row.get::<_, i64>(1);
            has_room
        };
        let streams: Vec<Uuid> = rows.iter().take_while(has_room).map(|row| row.get(0)).collect();
        Ok(Batch { through: streams.last().copied().unwrap_or(Uuid::max()), streams, after })
    }

    /// Which of `TABLES` have rows in this range of streams. Asking costs less than a COPY of nothing.
    async fn occupied(&self, (after, through): (Uuid, Uuid)) -> Result<Vec<bool>> {
        let exists = |table: &Table| format!("EXISTS (SELECT FROM {} WHERE stream > $1 AND stream <= $2)", table.name);
        let sql = format!("SELECT ARRAY[{}]", column(&TABLES, exists).join(", "));
        Ok(self.one(&sql, &[&after, &through]).await?.get(0))
    }

    /// Roughly how many events there are, for a progress bar.
    pub async fn estimate_events(&self) -> Result<u64> {
        let sql = "SELECT coalesce(pg_sequence_last_value(pg_get_serial_sequence('events', 'position')::regclass), 0)";
        Ok(self.one(sql, &[]).await?.get::<_, i64>(0) as u64)
    }

    /// The version of the rules that may fold, and whether every stream has been refolded under them.
    pub async fn rules(&self) -> Result<(i32, bool)> {
        let row = self.one("SELECT version, upgraded FROM rules", &[]).await?;
        Ok((row.get(0), row.get(1)))
    }

    /// The next streams after `after` that an earlier release folded.
    pub async fn outdated_streams(&self, after: Uuid) -> Result<Vec<Uuid>> {
        let sql = "SELECT stream FROM streams WHERE stream > $1 AND rules <> $2 ORDER BY stream LIMIT $3";
        Ok(column(&self.query(sql, &[&after, &RULES, &(MAX_LOCKS as i64)]).await?, |row| row.get(0)))
    }

    pub async fn finish_upgrade(&self) -> Result<()> {
        self.execute("UPDATE rules SET upgraded = true WHERE version = $1", &[&RULES]).await.map(drop)
    }

    /// Streams that were folded further than the log now reaches.
    pub async fn streams_beyond_the_log(&self) -> Result<Vec<Uuid>> {
        let sql = "SELECT stream FROM (SELECT stream, folded AS n FROM streams UNION ALL SELECT stream, n FROM dirty) s
            WHERE NOT EXISTS (SELECT FROM events e WHERE (e.stream, e.n) = (s.stream, s.n)) GROUP BY stream";
        Ok(column(&self.query(sql, &[]).await?, |row| row.get(0)))
    }
}

impl Tx {
    /// Under the exclusive gate: makes this release's rules the ones that fold, unless newer ones do.
    pub async fn adopt_rules(&self) -> Result<()> {
        self.execute("UPDATE rules SET version = $1, upgraded = false WHERE version < $1", &[&RULES]).await.map(drop)
    }

    /// Refolds each stream as far as it has been projected, and rewrites the rows that differ. It has no
    /// effects, and leaves marked events to the projector. `range` is also searched for strays.
    pub async fn refold(&mut self, streams: &[Uuid], range: Option<(Uuid, Uuid)>, mode: Mode) -> Result<Refolded> {
        if self.rules != RULES {
            return Err(Error::OtherRules(self.rules));
        }
        self.lock(Lock::Claim, streams.iter().copied()).await?;
        let events = self.events_of(streams).await?;
        // Read after the events: the claim keeps marks from being cleared, so each unfolded event has one here.
        let sql = "SELECT stream, min(n) FROM dirty WHERE stream = ANY ($1) GROUP BY stream
            UNION ALL SELECT stream, NULL FROM streams WHERE stream = ANY ($1) AND rules <> $2";
        let (mut first_marks, mut outdated) = (HashMap::<Uuid, i32>::new(), HashSet::<Uuid>::new());
        for row in self.query(sql, &[&streams, &RULES]).await? {
            match row.get(1) {
                Some(n) => drop(first_marks.insert(row.get(0), n)),
                None => drop(outdated.insert(row.get(0))),
            }
        }

        let (mut refolded, mut rows) =
            (Refolded { events: events.len() as u64, ..Refolded::default() }, Projected::default());
        for (id, events) in by_stream(&events).filter(|(id, _)| *id != GLOBAL_STREAM) {
            let projected =
                &events[..events.partition_point(|event| first_marks.get(&id).is_none_or(|n| event.n() < *n))];
            let mut stream = Stream::default();
            match run(id, &mut stream, projected, 0, &self.history, self.database.decoder()) {
                Ok(_) if projected.is_empty() => {}
                Ok(output) => rows.add(id, &mut stream, &output.entries, &output.records),
                Err(Failure::Broken(reason)) => drop(refolded.broken.insert(id, reason)),
                Err(Failure::NeedsHistory) => unreachable!("a replay has the whole history"),
            }
        }
        drop(events);

        let condition = match range {
            Some((after, through)) => format!("stream > '{after}' AND stream <= '{through}'"),
            None => format!("stream = ANY ('{{{}}}')", column(streams, Uuid::to_string).join(",")),
        };
        let (claimed, mut preserved) = (HashSet::<&Uuid>::from_iter(streams), Vec::new());
        let occupied = self.occupied(range.unwrap_or((Uuid::nil(), Uuid::max()))).await?;
        for (rows, is_occupied) in rows.0.iter_mut().zip(occupied) {
            rows.settle();
            let stored = if is_occupied { rows.table.read(self, &condition).await? } else { Vec::new() };
            let found = BTreeSet::from_iter(stored.iter().map(|row| &row[..]));
            let mut differing: HashSet<Uuid> =
                found.symmetric_difference(&rows.iter().collect()).map(|row| stream_of(row)).collect();
            refolded.strays.extend(differing.extract_if(|id| !claimed.contains(id)));
            differing.retain(|id| !refolded.broken.contains_key(id));
            differing.iter().for_each(|id| refolded.differences.entry(*id).or_default().push(rows.table.name));
            if mode == Mode::Check {
                continue;
            }
            if std::ptr::eq(rows.table, &TABLES[0]) {
                preserved.extend(differing.extract_if(|id| outdated.contains(id)));
            }
            if !stored.is_empty() && !differing.is_empty() {
                let sql = format!("DELETE FROM {} WHERE stream = ANY ($1)", rows.table.name);
                self.execute(&sql, &[&Vec::from_iter(&differing)]).await?;
            }
            rows.retain(|id| differing.contains(&id));
            rows.copy(self).await?;
        }
        // What an earlier release booked stays as it is. The caller folds these events, which books the difference.
        for stream in preserved {
            let entries = self.entries_of(stream, 0).await?.into_iter().map(|line| line.booked).collect();
            self.append(&[NewEvent::own(stream, None, &Event::Preserved { entries })]).await?;
        }
        Ok(refolded)
    }
}
