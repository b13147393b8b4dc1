//! Outgoing messages: what is yet to be announced, the feed, and the attempts to send.

use std::time::Duration;

use tillbook_ledger::record::Change;
use tillbook_ledger::{Environment, Time};

use crate::columns::{Columns, column};
use crate::{Connection, Result, Tx};

/// Whether a job sends a message. Each endpoint has a lane of its own.
pub(crate) const IS_SEND: &str = "starts_with(lane, 'endpoint ')";

#[derive(Clone, Debug)]
pub struct Message {
    pub position: i64,
    pub environment: Environment,
    /// The JSON that is sent.
    pub body: String,
}

#[derive(Clone, Debug)]
pub struct Attempt {
    pub id: i64,
    pub position: i64,
    pub endpoint: String,
    pub attempted_at: Time,
    pub error: Option<String>,
}

impl Tx {
    pub async fn announce(&self, changes: &[Change]) -> Result<()> {
        self.execute("INSERT INTO announcements (changes) VALUES ($1)", &[&serde_json::to_vec(changes)?])
            .await
            .map(drop)
    }

    /// Takes the changes of up to `limit` transactions, oldest first.
    pub async fn take_announcements(&self, limit: i64) -> Result<Vec<Vec<Change>>> {
        let sql = "WITH taken AS (
            DELETE FROM announcements WHERE id = ANY (ARRAY(SELECT id FROM announcements ORDER BY id LIMIT $1)) RETURNING *
        ) SELECT changes FROM taken ORDER BY id";
        Ok(self
            .query(sql, &[&limit])
            .await?
            .iter()
            .map(|row| serde_json::from_slice(row.get(0)))
            .collect::<Result<_, _>>()?)
    }

    pub async fn add_messages(&self, messages: &[Message]) -> Result<()> {
        let sql = "INSERT INTO messages SELECT unnest($1::bigint[]), unnest($2::text[]), $3, unnest($4::text[])";
        let (positions, environments) =
            (column(messages, |it| it.position), column(messages, |it| it.environment.name()));
        self.execute(sql, &[&positions, &environments, &self.now.utc(), &column(messages, |it| &it.body)])
            .await
            .map(drop)
    }
}

impl Connection {
    /// The messages after position `after` that were made from `since` on, oldest first.
    pub async fn messages(
        &self,
        environment: Environment,
        after: i64,
        since: Time,
        limit: i64,
    ) -> Result<Vec<Message>> {
        let sql = "SELECT position, body FROM messages WHERE environment = $1 AND position > $2 AND created_at >= $3
            ORDER BY position LIMIT $4";
        let rows = self.query(sql, &[&environment.name(), &after, &since.utc(), &limit]).await?;
        Ok(column(&rows, |row| Message { position: row.get(0), environment, body: row.get(1) }))
    }

    /// The position of the newest message that is kept, and when it was made.
    pub async fn newest_message(&self) -> Result<Option<(i64, Time)>> {
        let sql = "SELECT newest.* FROM unnest('{production,sandbox}'::text[]) name, LATERAL (
                SELECT position, created_at FROM messages WHERE environment = name ORDER BY position DESC LIMIT 1
            ) newest ORDER BY position DESC LIMIT 1";
        Ok(self.optional(sql, &[]).await?.map(|row| (row.get(0), row.time(1))))
    }

    /// Whether the endpoint has answered that it wants no more messages.
    pub async fn is_endpoint_gone(&self, lane: &str) -> Result<bool> {
        Ok(self.optional("SELECT FROM endpoints WHERE lane = $1 AND is_gone", &[&lane]).await?.is_some())
    }

    /// No job of the endpoint's lane starts for this long.
    pub async fn slow_endpoint(&self, lane: &str, pause: Duration, is_gone: bool) -> Result<()> {
        let sql = "INSERT INTO endpoints AS e VALUES ($1, now() + make_interval(secs => $2), $3)
            ON CONFLICT (lane) DO UPDATE
            SET paused_until = greatest(e.paused_until, excluded.paused_until), is_gone = e.is_gone OR excluded.is_gone";
        self.execute(sql, &[&lane, &pause.as_secs_f64(), &is_gone]).await.map(drop)
    }

    pub async fn resume_endpoint(&self, lane: &str) -> Result<()> {
        self.execute("DELETE FROM endpoints WHERE lane = $1", &[&lane]).await.map(drop)
    }

    /// Gives up the messages that have waited a day for an endpoint whose lane is not one of `served`.
    pub async fn give_up_unserved(&self, served: &[&str], cause: &str) -> Result<()> {
        let sql = format!(
            "UPDATE jobs SET lease = NULL, run_at = 'infinity', failures = 0, given_up_at = now(), last_error = $2
            WHERE {IS_SEND} AND lane <> ALL ($1) AND run_at < now() - interval '1 day'"
        );
        self.execute(&sql, &[&served, &cause]).await.map(drop)
    }

    pub async fn record_attempt(&self, position: i64, endpoint: &str, error: Option<&str>) -> Result<()> {
        let sql = "INSERT INTO message_attempts (position, endpoint, error) VALUES ($1, $2, $3)";
        self.execute(sql, &[&position, &endpoint, &error]).await.map(drop)
    }

    /// Newest first, from before attempt `before`: for one message, or for all.
    pub async fn attempts(&self, position: Option<i64>, before: i64, limit: i64) -> Result<Vec<Attempt>> {
        let sql = "SELECT id, position, endpoint, attempted_at, error FROM message_attempts
            WHERE ($1::bigint IS NULL OR position = $1) AND id < $2 ORDER BY id DESC LIMIT $3";
        Ok(column(&self.query(sql, &[&position, &before, &limit]).await?, |row| Attempt {
            id: row.get(0),
            position: row.get(1),
            endpoint: row.get(2),
            attempted_at: row.time(3),
            error: row.get(4),
        }))
    }

    /// Deletes the attempts from before `time`, and the messages from before then that no job has yet to send.
    pub async fn forget_messages(&self, time: Time) -> Result<()> {
        let sql = format!(
            "WITH attempts AS (DELETE FROM message_attempts WHERE attempted_at < $1)
            DELETE FROM messages WHERE created_at < $1
                AND NOT EXISTS (SELECT FROM jobs WHERE {IS_SEND} AND (task #>> '{{send,position}}')::bigint = position)"
        );
        self.execute(&sql, &[&time.utc()]).await.map(drop)
    }
}
