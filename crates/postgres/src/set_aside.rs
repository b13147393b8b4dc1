//! The streams that cannot be folded.

use tillbook_ledger::{Environment, Text, Time};
use tokio_postgres::Row;
use uuid::Uuid;

use crate::columns::Columns;
use crate::replay::Broken;
use crate::{Connection, Result, Tx};

/// A wait that seems longer than it was set to be means that the clock has been turned back.
pub(crate) const RESTING: &str = "SELECT stream FROM set_aside WHERE retry_at BETWEEN now() AND now() + '2 minutes'";
pub(crate) const IN_SANDBOX: &str = "SELECT stream FROM set_aside WHERE environment = 'sandbox'";

#[derive(Clone, Debug)]
pub struct SetAside {
    pub stream: Uuid,
    pub environment: Environment,
    /// The event to blame, if there is one.
    pub n: Option<i32>,
    pub reason: Text,
    pub since: Time,
}

const SET_ASIDE: &str = "stream, environment, n, reason, since";

fn read(row: &Row) -> Result<SetAside> {
    Ok(SetAside {
        stream: row.get(0),
        environment: row.named(1)?,
        n: row.get(2),
        reason: row.text(3),
        since: row.time(4),
    })
}

impl Tx {
    /// The stream is tried again in a minute.
    pub(crate) async fn set_aside(&self, stream: Uuid, broken: &Broken) -> Result<SetAside> {
        tracing::error!(%stream, reason = broken.reason, "a stream cannot be folded and is set aside");
        // The fold may have failed before it learnt the environment that an earlier one projected.
        let sql = format!(
            "INSERT INTO set_aside (stream, reason, n, since, retry_at, environment)
            VALUES ($1, $2, $3, now(), now() + '1 minute', coalesce(
                (SELECT environment FROM charges WHERE stream = $1 AND environment = 'sandbox' LIMIT 1), $4
            ))
            ON CONFLICT (stream) DO UPDATE SET reason = excluded.reason, n = excluded.n, retry_at = excluded.retry_at,
                environment = excluded.environment
            RETURNING {SET_ASIDE}"
        );
        let reason = broken.reason.replace('\0', "");
        read(&self.one(&sql, &[&stream, &reason, &broken.n, &broken.environment.name()]).await?)
    }
}

impl Connection {
    /// Oldest first.
    pub async fn streams_set_aside(&self, environment: Environment, limit: i64) -> Result<Vec<SetAside>> {
        let sql = format!("SELECT {SET_ASIDE} FROM set_aside WHERE environment = $1 ORDER BY since LIMIT $2");
        self.query(&sql, &[&environment.name(), &limit]).await?.iter().map(read).collect()
    }

    /// Has a projector try the stream again now.
    pub async fn retry_stream(&self, stream: Uuid) -> Result<()> {
        self.execute("UPDATE set_aside SET retry_at = '-infinity' WHERE stream = $1", &[&stream]).await.map(drop)
    }
}
