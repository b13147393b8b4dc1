//! Transactions and their locks.
//!
//! Locks are advisory and last one transaction. They are taken in one order, each level sorted: the global
//! gate, a task's turn, customers, fold claims, stream heads.

use std::collections::HashSet;
use std::future::ready;
use std::ops::Deref;
use std::sync::Arc;

use futures_util::{TryFutureExt, try_join};
use tillbook_ledger::catalog::History;
use tillbook_ledger::{Time, id};
use tokio_postgres::Row;
use uuid::Uuid;

use crate::columns::Columns;
use crate::connection::{GLOBAL_HEAD, Params};
use crate::{Connection, Error, Result};

/// Locks of one kind in one transaction. PostgreSQL's lock table is shared, and small by default.
pub const MAX_LOCKS: usize = 256;

pub(crate) const AWAIT_STANDBYS: &str =
    "SELECT FROM rules WHERE current_setting('synchronous_standby_names') <> '' FOR KEY SHARE";
const LOCK: &str = "SELECT count(pg_advisory_xact_lock(uuid_hash_extended(id, $2))) FROM unnest($1::uuid[]) id";

/// Every append and fold passes the gate. A global event takes it exclusively, so it waits for those in flight
/// and each other event is clearly before or after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    Shared,
    Exclusive,
    /// As `Shared`, for the one kind of work that may go on while the projections are not whole.
    Rebuild,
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
    pub is_whole: bool,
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

impl Connection {
    /// Begins, passes the gate and starts `first` in one round trip. Returns the row that `Tx::new` takes.
    /// The caller sets `in_transaction` beforehand.
    pub(crate) async fn enter<T>(&self, gate: Gate, first: impl Future<Output = Result<T>>) -> Result<(Row, T)> {
        let pass = match gate {
            Gate::Shared | Gate::Rebuild => "SELECT pg_advisory_xact_lock_shared(1953066092, 0)",
            Gate::Exclusive => "SELECT pg_advisory_xact_lock(1953066092, 0)",
            Gate::None => "SELECT",
        };
        let client = self.client();
        let (pass, head) = (client.prepare_cached(pass).await?, client.prepare_cached(GLOBAL_HEAD).await?);
        // Sent in this order. The gate has a statement of its own: one that waits keeps its old snapshot.
        let begun = async {
            try_join!(client.batch_execute("BEGIN"), client.execute(&pass, &[]), client.query_one(&head, &[]))
        };
        let ((_, _, head), first) = try_join!(begun.err_into(), first)?;
        Ok((head, first))
    }

    /// Locks `ids`, which are sorted, and then reads, in one round trip. The read is a statement of its own, so
    /// its snapshot is new.
    pub(crate) async fn lock_and_query(
        &self,
        kind: Lock,
        ids: &[Uuid],
        sql: &str,
        params: Params<'_>,
    ) -> Result<Vec<Row>> {
        let client = self.client();
        let (lock, query) = (client.prepare_cached(LOCK).await?, client.prepare_cached(sql).await?);
        let locks: Params = &[&ids, &(kind as i64)];
        Ok(try_join!(client.execute(&lock, locks), client.query(&query, params))?.1)
    }
}

impl Tx {
    pub async fn begin(mut connection: Connection, gate: Gate) -> Result<Self> {
        connection.in_transaction = true;
        let (head, ()) = connection.enter(gate, ready(Ok(()))).await?;
        Self::new(connection, gate, &head).await
    }

    pub(crate) async fn new(connection: Connection, gate: Gate, head: &Row) -> Result<Self> {
        let history = connection.history_at(head).await?;
        let is_whole = head.get::<_, i32>("emptied") == 0;
        Ok(Self { connection, gate, held: HashSet::new(), rules: head.get(1), is_whole, now: head.time(0), history })
    }

    /// Executes a last statement and commits, in one round trip. If the statement fails, the commit rolls back.
    pub(crate) async fn execute_and_commit(mut self, sql: &str, params: Params<'_>) -> Result<()> {
        let client = self.client();
        let statement = client.prepare_cached(sql).await?;
        try_join!(client.execute(&statement, params), client.batch_execute("COMMIT"))?;
        self.connection.in_transaction = false;
        Ok(())
    }

    pub async fn commit(mut self) -> Result<()> {
        self.client().batch_execute("COMMIT").await?;
        self.connection.in_transaction = false;
        Ok(())
    }

    /// Has the commit wait for synchronous standbys although nothing was written. What a repeat finds may be
    /// on this server alone, if the original's own wait was cut short. Locking a row is the least that counts.
    pub async fn await_standbys(&self) -> Result<()> {
        self.execute(AWAIT_STANDBYS, &[]).await.map(drop)
    }

    /// For work that a crash may undo because the log will ask for it again: skips the wait for the disk.
    pub async fn commit_lazily(mut self) -> Result<()> {
        self.client().batch_execute("SET LOCAL synchronous_commit = off; COMMIT").await?;
        self.connection.in_transaction = false;
        Ok(())
    }

    /// Notes those of `ids` that must now be locked, and returns them in order.
    pub(crate) fn unheld(&mut self, kind: Lock, ids: impl IntoIterator<Item = Uuid>) -> Result<Vec<Uuid>> {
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
