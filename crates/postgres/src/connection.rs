//! A connection from one of the pools.

use std::sync::Arc;
use std::time::Duration;

use deadpool_postgres::Object;
use tillbook_ledger::Time;
use tillbook_ledger::catalog::History;
use tillbook_ledger::id::GLOBAL_STREAM;
use tokio_postgres::Row;
use tokio_postgres::types::ToSql;

use crate::columns::Columns;
use crate::{Database, Result};

pub(crate) type Params<'a> = &'a [&'a (dyn ToSql + Sync)];

pub(crate) const GLOBAL_HEAD: &str = "SELECT clock_timestamp(), version, (
    SELECT hash FROM events WHERE stream = '00000000-0000-0000-0000-000000000000' ORDER BY n DESC LIMIT 1
), emptied FROM rules";

pub struct Connection {
    client: Option<Object>,
    pub(crate) database: Database,
    pub(crate) in_transaction: bool,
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

    pub(crate) async fn history_at(&self, head: &Row) -> Result<Arc<History>> {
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
