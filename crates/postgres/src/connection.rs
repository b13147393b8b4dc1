//! Connections and transactions.
//!
//! Locks are advisory and last one transaction. They are taken in one order, each level sorted: the global
//! gate, a task's turn, customers, fold claims, stream heads.

use std::collections::HashSet;
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, Utc};
use deadpool_postgres::Object;
use futures_util::try_join;
use rust_decimal::Decimal;
use tillbook_ledger::catalog::History;
use tillbook_ledger::id::{self, GLOBAL_STREAM};
use tillbook_ledger::{Text, Time};
use tokio_postgres::Row;
use tokio_postgres::types::ToSql;
use uuid::Uuid;

use crate::{Database, Error, Result};

/// Locks of one kind in one transaction. PostgreSQL's lock table is shared, and small by default.
pub const MAX_LOCKS: usize = 256;

pub(crate) type Params<'a> = &'a [&'a (dyn ToSql + Sync)];

const GLOBAL_HEAD: &str = "SELECT clock_timestamp(), version, (
    SELECT hash FROM events WHERE stream = '00000000-0000-0000-0000-000000000000' ORDER BY n DESC LIMIT 1
) FROM rules";

const LOCK: &str = "SELECT count(pg_advisory_xact_lock(uuid_hash_extended(id, $2))) FROM unnest($1::uuid[]) id";

pub struct Connection {
    client: Option<Object>,
    pub(crate) database: Database,
    in_transaction: bool,
}

impl Connection {
    pub(crate) fn new(client: Object, database: Database) -> Self {
        Self { client: Some(client), database, in_transaction: false }
    }

    pub(crate) fn client(&self) -> &Object {
        self.client.as_ref().expect("the client is taken only on drop")
    }

    pub(crate) async fn query(&self, sql: &str, params: Params<'_>) -> Result<Vec<Row>> {
        Ok(self.client().query(&self.client().prepare_cached(sql).await?, params).await?)
    }

    pub(crate) async fn one(&self, sql: &str, params: Params<'_>) -> Result<Row> {
        Ok(self.client().query_one(&self.client().prepare_cached(sql).await?, params).await?)
    }

    pub(crate) async fn optional(&self, sql: &str, params: Params<'_>) -> Result<Option<Row>> {
        Ok(self.query(sql, params).await?.into_iter().next())
    }

    pub(crate) async fn execute(&self, sql: &str, params: Params<'_>) -> Result<u64> {
        Ok(self.client().execute(&self.client().prepare_cached(sql).await?, params).await?)
    }

    /// Has every later read on this connection see one snapshot.
    pub async fn freeze(&mut self) -> Result<()> {
        self.in_transaction = true;
        Ok(self.client().batch_execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?)
    }

    /// The database's clock, which all processes share, and the global events so far.
    pub async fn present(&self) -> Result<(Time, Arc<History>)> {
        let head = self.one(GLOBAL_HEAD, &[]).await?;
        Ok((head.time(0), self.history_at(&head).await?))
    }

    async fn history_at(&self, head: &Row) -> Result<Arc<History>> {
        if let Some(history) = self.database.cached_history(head.get::<_, Option<_>>(2).unwrap_or_default()) {
            return Ok(history);
        }
        let (mut history, mut hash) = (History::default(), Vec::new());
        for event in self.events_of(&[GLOBAL_STREAM]).await? {
            history.push(serde_json::from_slice(event.body())?, event.recorded_at());
            hash = event.hash().to_vec();
        }
        let history = Arc::new(history);
        self.database.cache_history(hash, history.clone());
        Ok(history)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let Some(client) = self.client.take().filter(|_| self.in_transaction) else { return };
        let Ok(runtime) = tokio::runtime::Handle::try_current() else { return drop(Object::take(client)) };
        runtime.spawn(async move {
            let rolled_back = tokio::time::timeout(Duration::from_secs(2), client.batch_execute("ROLLBACK")).await;
            if !matches!(rolled_back, Ok(Ok(()))) {
                drop(Object::take(client));
            }
        });
    }
}

/// Every write passes the gate. A global event takes it exclusively, so it waits for the writes in flight
/// and each other event is clearly before or after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    Shared,
    Exclusive,
    /// For long work that neither appends nor folds, and must not hold up a global event and all behind it.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lock {
    Turn = 1,
    Customer,
    Claim,
    Head,
}

/// A transaction that has passed the gate. Dropping it rolls it back.
pub struct Tx {
    connection: Connection,
    gate: Gate,
    held: HashSet<(Lock, Uuid)>,
    pub(crate) rules: i32,
    /// The time of every event that it appends.
    pub now: Time,
    pub history: Arc<History>,
}

impl Deref for Tx {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.connection
    }
}

impl Tx {
    pub async fn begin(mut connection: Connection, gate: Gate) -> Result<Self> {
        let pass = match gate {
            Gate::Shared => "SELECT pg_advisory_xact_lock_shared(1953066092, 0)",
            Gate::Exclusive => "SELECT pg_advisory_xact_lock(1953066092, 0)",
            Gate::None => "SELECT",
        };
        connection.in_transaction = true;
        let client = connection.client();
        let (pass, head) = (client.prepare_cached(pass).await?, client.prepare_cached(GLOBAL_HEAD).await?);
        // Sent together, in this order. The gate has a statement of its own: one that waits keeps its old snapshot.
        let (_, _, head) =
            try_join!(client.batch_execute("BEGIN"), client.execute(&pass, &[]), client.query_one(&head, &[]))?;
        let history = connection.history_at(&head).await?;
        Ok(Self { connection, gate, held: HashSet::new(), rules: head.get(1), now: head.time(0), history })
    }

    pub async fn commit(mut self) -> Result<()> {
        self.client().batch_execute("COMMIT").await?;
        self.connection.in_transaction = false;
        Ok(())
    }

    /// Has the commit wait for synchronous standbys although nothing was written. What a repeat finds may be
    /// on this server alone, if the original's own wait was cut short. Locking a row is the least that counts.
    pub async fn await_standbys(&self) -> Result<()> {
        let sql = "SELECT FROM rules WHERE current_setting('synchronous_standby_names') <> '' FOR KEY SHARE";
        self.execute(sql, &[]).await.map(drop)
    }

    /// For work that a crash may undo because the log will ask for it again: skips the wait for the disk.
    pub async fn commit_lazily(mut self) -> Result<()> {
        self.client().batch_execute("SET LOCAL synchronous_commit = off; COMMIT").await?;
        self.connection.in_transaction = false;
        Ok(())
    }

    /// Notes those of `ids` that must now be locked, and returns them in order.
    fn unheld(&mut self, kind: Lock, ids: impl IntoIterator<Item = Uuid>) -> Result<Vec<Uuid>> {
        let mut ids: Vec<Uuid> =
            ids.into_iter().filter(|id| self.gate != Gate::Exclusive && self.held.insert((kind, *id))).collect();
        ids.sort();
        if self.held.iter().filter(|(held, _)| *held == kind).count() > MAX_LOCKS {
            Err(Error::TooManyLocks)
        } else {
            Ok(ids)
        }
    }

    /// Waits for the locks on `ids`, and returns whether any was not held already.
    pub async fn lock(&mut self, kind: Lock, ids: impl IntoIterator<Item = Uuid>) -> Result<bool> {
        let ids = self.unheld(kind, ids)?;
        Ok(!ids.is_empty() && self.execute(LOCK, &[&ids, &(kind as i64)]).await.map(|_| true)?)
    }

    /// Locks and then reads, in one round trip. The read is a statement of its own, so its snapshot is new.
    pub(crate) async fn lock_and_query(
        &mut self,
        kind: Lock,
        ids: &[Uuid],
        sql: &str,
        params: Params<'_>,
    ) -> Result<Vec<Row>> {
        let (ids, client) = (self.unheld(kind, ids.iter().copied())?, self.client());
        let (lock, query) = (client.prepare_cached(LOCK).await?, client.prepare_cached(sql).await?);
        let locks: Params = &[&ids, &(kind as i64)];
        Ok(try_join!(client.execute(&lock, locks), client.query(&query, params))?.1)
    }

    pub(crate) fn note_locks(&mut self, kind: Lock, ids: &[Uuid]) {
        self.held.extend(ids.iter().map(|id| (kind, *id)));
    }

    /// Waits until no other transaction is doing this task.
    pub async fn take_turn(&mut self, task: &str) -> Result<()> {
        self.lock(Lock::Turn, [id::derive(&[task])]).await.map(drop)
    }

    /// Takes the turn if it is free.
    pub async fn try_turn(&self, task: &str) -> Result<bool> {
        let sql = "SELECT pg_try_advisory_xact_lock(uuid_hash_extended($1, $2))";
        Ok(self.one(sql, &[&id::derive(&[task]), &(Lock::Turn as i64)]).await?.get(0))
    }
}

/// Reads the ledger's types from a row.
pub(crate) trait Columns {
    fn time(&self, index: usize) -> Time;
    fn maybe_time(&self, index: usize) -> Option<Time>;
    /// Null is empty.
    fn text(&self, index: usize) -> Text;
    fn maybe_text(&self, index: usize) -> Option<Text>;
    /// A `numeric` sum; null is zero.
    fn total(&self, index: usize) -> i128;
    /// An enum, by its name.
    fn named<T: std::str::FromStr>(&self, index: usize) -> Result<T> {
        let name = self.text(index);
        name.parse().map_err(|_| Error::Damaged(format!("`{name}` is not a name that this release knows")))
    }
}

impl Columns for Row {
    fn time(&self, index: usize) -> Time {
        self.get::<_, DateTime<Utc>>(index).into()
    }

    fn maybe_time(&self, index: usize) -> Option<Time> {
        self.get::<_, Option<DateTime<Utc>>>(index).map(Time::from)
    }

    fn text(&self, index: usize) -> Text {
        self.maybe_text(index).unwrap_or_default()
    }

    fn maybe_text(&self, index: usize) -> Option<Text> {
        self.get::<_, Option<&str>>(index).map(Text::from)
    }

    fn total(&self, index: usize) -> i128 {
        self.get::<_, Option<Decimal>>(index).map_or(0, |total| total.trunc().mantissa())
    }
}

/// One field of each item, as an array parameter.
pub(crate) fn column<'a, T: 'a, U>(items: impl IntoIterator<Item = &'a T>, field: impl Fn(&'a T) -> U) -> Vec<U> {
    items.into_iter().map(field).collect()
}

pub(crate) fn strs(texts: &[Text]) -> Vec<&str> {
    column(texts, Text::as_str)
}
