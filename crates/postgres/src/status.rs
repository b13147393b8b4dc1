//! How far behind the service is, and how the server is set up.

use tillbook_ledger::Text;

use crate::columns::Columns;
use crate::{Connection, Result};

/// Due, running or waiting to retry; not merely scheduled.
pub(crate) const IS_BACKLOG: &str = "(run_at <= now() OR lease IS NOT NULL OR failures > 0)";

#[derive(Clone, Copy, Debug)]
pub struct Counts {
    pub deliveries: i64,
    pub streams: i64,
    pub jobs: i64,
    pub failing_jobs: i64,
    pub set_aside: i64,
    /// How long the oldest unfolded event and the oldest job have waited.
    pub lag_seconds: f64,
    pub job_age_seconds: f64,
    pub is_whole: bool,
}

#[derive(Clone, Debug)]
pub struct Server {
    pub version: i32,
    pub fsync: bool,
    pub encoding: Text,
}

impl Connection {
    /// One statement, so one snapshot: work that passes from one queue to the next is always in one of them.
    pub async fn counts(&self) -> Result<Counts> {
        let sql = format!(
            "SELECT (SELECT coalesce(sum(deliveries), 0)::bigint FROM delivery_counts),
                marks.streams + (SELECT count(*) FROM streams WHERE (SELECT NOT upgraded FROM rules) AND rules <> (SELECT version FROM rules)),
                queued.jobs + (SELECT count(*) FROM announcements), queued.failing, (SELECT count(*) FROM set_aside),
                coalesce(extract(epoch FROM now() - marks.oldest), 0)::float8,
                coalesce(extract(epoch FROM now() - queued.oldest), 0)::float8, (SELECT emptied = 0 FROM rules)
            FROM (SELECT count(DISTINCT stream) AS streams, min(since) AS oldest FROM dirty) marks, (
                SELECT count(*) AS jobs, count(*) FILTER (WHERE failures > 0) AS failing,
                    min(created_at) FILTER (WHERE lane <> 'schedule') AS oldest
                FROM jobs WHERE {IS_BACKLOG}
            ) queued"
        );
        let row = self.one(&sql, &[]).await?;
        Ok(Counts {
            deliveries: row.get(0),
            streams: row.get(1),
            jobs: row.get(2),
            failing_jobs: row.get(3),
            set_aside: row.get(4),
            lag_seconds: row.get::<_, f64>(5).max(0.0),
            job_age_seconds: row.get::<_, f64>(6).max(0.0),
            is_whole: row.get(7),
        })
    }

    pub async fn server(&self) -> Result<Server> {
        let sql = "SELECT current_setting('server_version_num')::int, current_setting('fsync')::bool, current_setting('server_encoding')";
        let row = self.one(sql, &[]).await?;
        Ok(Server { version: row.get(0), fsync: row.get(1), encoding: row.text(2) })
    }
}
