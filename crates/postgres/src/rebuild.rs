//! Refolds streams from their first event, and compares the result with the projections.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use chrono::NaiveDate;
use tillbook_ledger::Environment;
use tillbook_ledger::entry::Booked;
use tillbook_ledger::event::Event;
use tillbook_ledger::fold::RULES;
use tillbook_ledger::id::GLOBAL_STREAM;
use tillbook_ledger::record::Effect;
use tillbook_ledger::seal::Digests;
use uuid::Uuid;

use crate::columns::column;
use crate::log::{NewEvent, Stored};
pub use crate::replay::Broken;
use crate::replay::{Run, by_stream};
use crate::rows::{Table, stream_of};
use crate::tables::{ENTRIES, Projected, TABLES};
use crate::{Connection, Lock, MAX_LOCKS, Result, Tx};

/// Keeps a batch of long streams from filling memory.
const BATCH_EVENTS: i64 = 8_000;
const MARKS_BEYOND_THE_LOG: &str =
    "dirty d WHERE NOT EXISTS (SELECT FROM events e WHERE (e.stream, e.n) = (d.stream, d.n))";

/// What a refold may rewrite. Each allows more than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    Check,
    Repair,
    /// Entries in closed months too, once the log is known to give those months as they were closed.
    RepairClosedMonths,
    /// Rows that the log no longer explains too.
    AcceptLoss,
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
    pub broken: BTreeMap<Uuid, Broken>,
    /// Streams whose rows came from events that have been removed or changed.
    pub unexplained: BTreeSet<Uuid>,
    /// Streams that were not rewritten, because that would change a closed month.
    pub withheld: BTreeSet<Uuid>,
    /// Streams in the batch's range, but not in the batch, that have rows: new ones, or ones with no events.
    pub strays: BTreeSet<Uuid>,
    /// Of the closed months, as they would be if every stream were rewritten.
    pub digests: Digests,
    /// What today's rules ask for in the events that an earlier release folded, and that can do no harm twice.
    pub(crate) overdue_effects: Vec<Effect>,
}

impl Refolded {
    /// The streams that a repair did not bring in line with the log, each with the reason.
    pub(crate) fn left_alone(mut self) -> BTreeMap<Uuid, Broken> {
        let because = |reason: &str| Broken { n: None, reason: reason.into(), environment: Environment::Production };
        for stream in self.unexplained {
            self.broken.insert(stream, because("events that it was booked from have been removed or changed"));
        }
        for stream in self.withheld {
            self.broken.insert(stream, because("its entries in a closed month are not what the log gives"));
        }
        self.broken
    }
}

/// What the log gives for some streams, as far as each has been projected.
#[derive(Default)]
struct Replayed<'a> {
    rows: Projected,
    events: HashMap<Uuid, &'a [Stored]>,
    /// Of each stream's entries in closed months.
    digests: HashMap<Uuid, Digests>,
    /// The streams that an earlier release folded.
    outdated: HashSet<Uuid>,
    overdue_effects: Vec<Effect>,
    broken: BTreeMap<Uuid, Broken>,
}

/// How one table compares with the log.
#[derive(Default)]
struct Comparison {
    differing: HashSet<Uuid>,
    /// Those of the differing streams that have rows in it.
    stored: HashSet<Uuid>,
}

fn is_chain_intact(events: &[Stored]) -> bool {
    let previous = [&[][..]].into_iter().chain(events.iter().map(Stored::hash));
    events.iter().zip(previous).all(|(event, previous)| event.follows(previous))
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

    /// How many streams wait for an event to be folded that is gone.
    pub async fn count_marks_beyond_the_log(&self) -> Result<u64> {
        let sql = format!("SELECT count(DISTINCT stream) FROM {MARKS_BEYOND_THE_LOG}");
        Ok(self.one(&sql, &[]).await?.get::<_, i64>(0) as u64)
    }

    pub async fn drop_marks_beyond_the_log(&self) -> Result<()> {
        self.execute(&format!("DELETE FROM {MARKS_BEYOND_THE_LOG}"), &[]).await.map(drop)
    }

    /// Streams that were folded further than the log now reaches.
    pub async fn streams_beyond_the_log(&self) -> Result<Vec<Uuid>> {
        let sql = "SELECT stream FROM (SELECT stream, folded AS n FROM streams UNION ALL SELECT stream, n FROM dirty) s
            WHERE NOT EXISTS (SELECT FROM events e WHERE (e.stream, e.n) = (s.stream, s.n)) GROUP BY stream";
        Ok(column(&self.query(sql, &[]).await?, |row| row.get(0)))
    }
}

impl Tx {
    /// Refolds each stream as far as it has been projected, and rewrites the rows that differ where `mode` allows.
    /// It has no effects, and leaves marked events to the projector. `range` is also searched for strays.
    pub async fn refold(&mut self, streams: &[Uuid], range: Option<(Uuid, Uuid)>, mode: Mode) -> Result<Refolded> {
        self.require_own_rules()?;
        self.lock(Lock::Claim, streams.iter().copied()).await?;
        let events = self.events_of(streams).await?;
        let mut replayed = self.replay(streams, &events).await?;
        let mut refolded = Refolded { events: events.len() as u64, ..Refolded::default() };
        let mut comparisons = self.compare(&mut replayed, streams, range, &mut refolded).await?;

        if mode < Mode::AcceptLoss {
            refolded.unexplained = self.unexplained(&replayed, &comparisons).await?;
        }
        let preserved = self.guard_entries(&mut replayed, &comparisons[ENTRIES], mode, &mut refolded).await?;
        replayed.digests.values().for_each(|digests| refolded.digests.merge(digests));
        refolded.broken = replayed.broken;
        refolded.overdue_effects = replayed.overdue_effects;
        if mode == Mode::Check {
            return Ok(refolded);
        }

        comparisons[ENTRIES].differing.retain(|id| !preserved.contains_key(id));
        for (rows, Comparison { mut differing, stored }) in replayed.rows.0.iter_mut().zip(comparisons) {
            differing.retain(|id| !refolded.unexplained.contains(id) && !refolded.withheld.contains(id));
            self.delete_rows(rows.table, &Vec::from_iter(stored.intersection(&differing).copied())).await?;
            rows.retain(|id| differing.contains(&id));
            rows.copy(self).await?;
        }
        // Whoever folds these events books the difference from today's rules.
        for (stream, entries) in preserved {
            self.append(&[NewEvent::own(stream, None, &Event::Preserved { entries })]).await?;
        }
        Ok(refolded)
    }

    fn closed_through(&self) -> NaiveDate {
        self.history.closed_through(self.history.epoch()).unwrap_or(NaiveDate::MIN)
    }

    async fn replay<'a>(&self, streams: &[Uuid], events: &'a [Stored]) -> Result<Replayed<'a>> {
        // Read after the events: the claim keeps marks from being cleared, so each unfolded event has one here.
        let sql = "SELECT stream, min(n) FROM dirty WHERE stream = ANY ($1) GROUP BY stream
            UNION ALL SELECT stream, NULL FROM streams WHERE stream = ANY ($1) AND rules <> $2";
        let mut replayed = Replayed::default();
        let mut first_marks = HashMap::<Uuid, i32>::new();
        for row in self.query(sql, &[&streams, &RULES]).await? {
            if let Some(n) = row.get(1) {
                first_marks.insert(row.get(0), n);
            } else {
                replayed.outdated.insert(row.get(0));
            }
        }

        for (id, events) in by_stream(events).filter(|(id, _)| *id != GLOBAL_STREAM) {
            let first_mark = first_marks.get(&id).copied().unwrap_or(i32::MAX);
            let projected = &events[..events.partition_point(|event| event.n() < first_mark)];
            if projected.is_empty() {
                continue;
            }
            replayed.events.insert(id, projected);
            match Run::new(id, events, &self.history, self.database.decoder()).replay(projected, 0) {
                Ok((mut stream, output)) => {
                    replayed.rows.add(id, &mut stream, &output.entries, &output.records);
                    replayed.digests.insert(id, Digests::of(id, &output.entries, self.closed_through()));
                    if replayed.outdated.contains(&id) {
                        replayed.overdue_effects.extend(output.effects.into_iter().filter(Effect::is_repeatable));
                    }
                }
                Err(broken) => {
                    replayed.broken.insert(id, broken);
                }
            }
        }
        Ok(replayed)
    }

    /// Compares each of `TABLES`, and notes the differences and strays in `refolded`.
    async fn compare(
        &self,
        replayed: &mut Replayed<'_>,
        streams: &[Uuid],
        range: Option<(Uuid, Uuid)>,
        refolded: &mut Refolded,
    ) -> Result<Vec<Comparison>> {
        let condition = match range {
            Some((after, through)) => format!("stream > '{after}' AND stream <= '{through}'"),
            None => format!("stream = ANY ('{{{}}}')", column(streams, Uuid::to_string).join(",")),
        };
        let claimed = HashSet::<&Uuid>::from_iter(streams);
        let occupied = self.occupied(range.unwrap_or((Uuid::nil(), Uuid::max()))).await?;
        let mut comparisons = Vec::new();
        for (rows, is_occupied) in replayed.rows.0.iter_mut().zip(occupied) {
            rows.settle();
            let stored = if is_occupied { rows.table.read(self, &condition).await? } else { Vec::new() };
            let found = BTreeSet::from_iter(stored.iter().map(|row| &row[..]));
            let mut differing: HashSet<Uuid> =
                found.symmetric_difference(&rows.iter().collect()).map(|row| stream_of(row)).collect();
            refolded.strays.extend(differing.extract_if(|id| !claimed.contains(id)));
            differing.retain(|id| !replayed.broken.contains_key(id));
            differing.iter().for_each(|id| refolded.differences.entry(*id).or_default().push(rows.table.name));
            let stored = stored.iter().map(|row| stream_of(row)).filter(|id| differing.contains(id)).collect();
            comparisons.push(Comparison { differing, stored });
        }
        Ok(comparisons)
    }

    /// Of the differing streams that have rows, those whose events are not all there, or not as they were written.
    async fn unexplained(&self, replayed: &Replayed<'_>, comparisons: &[Comparison]) -> Result<BTreeSet<Uuid>> {
        let suspects = BTreeSet::from_iter(comparisons.iter().flat_map(|comparison| &comparison.stored).copied());
        if suspects.is_empty() {
            return Ok(suspects);
        }
        let sql = "SELECT id, greatest(
                (SELECT folded FROM streams WHERE stream = id), (SELECT max(n) FROM entries WHERE stream = id), 0
            ) FROM unnest($1::uuid[]) id";
        let mut unexplained = BTreeSet::new();
        for row in self.query(sql, &[&Vec::from_iter(suspects)]).await? {
            let (id, projected_through): (Uuid, i32) = (row.get(0), row.get(1));
            let events = replayed.events.get(&id).copied().unwrap_or_default();
            let reaches = events.last().is_some_and(|last| last.n() >= projected_through);
            if !reaches || !is_chain_intact(events) {
                unexplained.insert(id);
            }
        }
        Ok(unexplained)
    }

    /// Decides for each stream whose entries differ whether they may be rewritten. Returns those that an earlier
    /// release booked, which stay as they are.
    async fn guard_entries(
        &self,
        replayed: &mut Replayed<'_>,
        entries: &Comparison,
        mode: Mode,
        refolded: &mut Refolded,
    ) -> Result<BTreeMap<Uuid, Vec<Booked>>> {
        let mut preserved = BTreeMap::new();
        // Emptied tables have nothing to guard, and are not read until the rebuild has checked the closed months.
        let guarded = if self.is_whole { &entries.differing } else { &entries.stored };
        for &id in guarded.iter().chain(replayed.broken.keys()) {
            let stored = Vec::from_iter(self.entries_of(id, 0).await?.into_iter().map(|line| line.booked));
            let digests = Digests::of(id, &stored, self.closed_through());
            if replayed.broken.contains_key(&id) {
                replayed.digests.insert(id, digests);
            } else if refolded.unexplained.contains(&id) {
                continue;
            } else if replayed.outdated.contains(&id) && replayed.events.contains_key(&id) {
                replayed.digests.insert(id, digests);
                preserved.insert(id, stored);
            } else if mode == Mode::Repair && replayed.digests.get(&id).cloned().unwrap_or_default() != digests {
                refolded.withheld.insert(id);
            }
        }
        Ok(preserved)
    }

    async fn delete_rows(&self, table: &Table, streams: &[Uuid]) -> Result<()> {
        if !streams.is_empty() {
            // The table may be empty for a moment, which its trigger must not take for a loss.
            self.client().batch_execute("SET LOCAL tillbook.rewriting = on").await?;
            self.execute(&format!("DELETE FROM {} WHERE stream = ANY ($1)", table.name), &[&streams]).await?;
        }
        Ok(())
    }
}
