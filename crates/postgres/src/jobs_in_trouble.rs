//! The jobs that keep failing or were given up, and what a person can do about them.

use serde_json::Value;
use tillbook_ledger::{Environment, Text, Time};
use tokio_postgres::Row;
use uuid::Uuid;

use crate::columns::{Columns, column};
use crate::jobs::AFRESH;
use crate::messages::IS_SEND;
use crate::{Connection, Result};

/// The jobs of one lane that are in the same trouble.
#[derive(Clone, Debug)]
pub struct Troubled {
    pub lane: Text,
    pub jobs: i64,
    pub since: Time,
    pub last_error: Text,
}

#[derive(Clone, Debug)]
pub struct GivenUp {
    pub id: Uuid,
    pub task: Value,
    pub at: Time,
    pub cause: Text,
    pub is_unreadable: bool,
    pub holds_coins: bool,
}

/// The jobs that one item on the list of what needs attention stands for.
#[derive(Clone, Debug)]
pub enum Selection {
    GivenUp(Uuid),
    Failing { lane: Text, environment: Environment },
    Unsent { lane: Text, environment: Environment },
}

const IN_LANE: &str = "lane = $1 AND environment = $2";

impl Connection {
    async fn by_lane(&self, environment: Environment, condition: &str, since: &str) -> Result<Vec<Troubled>> {
        let sql = format!(
            "SELECT lane, count(*), min({since}), max(last_error) FROM jobs
            WHERE {condition} AND environment = $1 AND NOT dismissed GROUP BY lane ORDER BY lane"
        );
        let troubled =
            |row: &Row| Troubled { lane: row.text(0), jobs: row.get(1), since: row.time(2), last_error: row.text(3) };
        Ok(column(&self.query(&sql, &[&environment.name()]).await?, troubled))
    }

    /// The jobs that are waiting to retry.
    pub async fn failing_jobs(&self, environment: Environment) -> Result<Vec<Troubled>> {
        self.by_lane(environment, "failures > 0", "created_at").await
    }

    /// The messages that were given up.
    pub async fn unsent_messages(&self, environment: Environment) -> Result<Vec<Troubled>> {
        self.by_lane(environment, &format!("given_up_at IS NOT NULL AND {IS_SEND}"), "given_up_at").await
    }

    /// The other jobs that were given up: from each lane the newest, up to `limit` that were unreadable and as many
    /// that were not.
    pub async fn given_up_jobs(&self, environment: Environment, limit: i64) -> Result<Vec<GivenUp>> {
        let sql = format!(
            "SELECT id, task, given_up_at, last_error, unreadable, holds_coins_of IS NOT NULL FROM (
                SELECT *, row_number() OVER (PARTITION BY lane, unreadable ORDER BY given_up_at DESC) AS place FROM jobs
                WHERE given_up_at IS NOT NULL AND NOT {IS_SEND} AND environment = $1 AND NOT dismissed
            ) ranked WHERE place <= $2 ORDER BY given_up_at DESC"
        );
        Ok(column(&self.query(&sql, &[&environment.name(), &limit]).await?, |row| GivenUp {
            id: row.get(0),
            task: row.get(1),
            at: row.time(2),
            cause: row.text(3),
            is_unreadable: row.get(4),
            holds_coins: row.get(5),
        }))
    }

    /// In production, and not dismissed.
    pub async fn count_given_up(&self) -> Result<i64> {
        let sql =
            "SELECT count(*) FROM jobs WHERE given_up_at IS NOT NULL AND environment = 'production' AND NOT dismissed";
        Ok(self.one(sql, &[]).await?.get(0))
    }

    pub async fn retry_jobs(&self, selection: &Selection) -> Result<()> {
        match selection {
            Selection::GivenUp(id) => {
                let sql = format!("UPDATE jobs SET {AFRESH} WHERE id = $1 AND given_up_at IS NOT NULL");
                self.execute(&sql, &[id]).await?;
            }
            Selection::Failing { lane, environment } => {
                self.resume_endpoint(lane).await?;
                let sql = format!("UPDATE jobs SET run_at = now() WHERE {IN_LANE} AND failures > 0 AND lease IS NULL");
                self.execute(&sql, &[&&**lane, &environment.name()]).await?;
            }
            Selection::Unsent { lane, environment } => {
                self.resume_endpoint(lane).await?;
                let sql = format!("UPDATE jobs SET {AFRESH} WHERE {IN_LANE} AND given_up_at IS NOT NULL");
                self.execute(&sql, &[&&**lane, &environment.name()]).await?;
            }
        }
        Ok(())
    }

    /// A job that was given up stays, so that no sweep queues it again. One that is failing goes on trying.
    pub async fn dismiss_jobs(&self, selection: &Selection) -> Result<()> {
        match selection {
            Selection::GivenUp(id) => {
                self.execute("UPDATE jobs SET dismissed = true WHERE id = $1 AND given_up_at IS NOT NULL", &[id])
                    .await?;
            }
            Selection::Failing { lane, environment } => {
                let sql = format!("UPDATE jobs SET dismissed = true WHERE {IN_LANE} AND failures > 0");
                self.execute(&sql, &[&&**lane, &environment.name()]).await?;
            }
            Selection::Unsent { lane, environment } => {
                let sql = format!("DELETE FROM jobs WHERE {IN_LANE} AND given_up_at IS NOT NULL");
                self.execute(&sql, &[&&**lane, &environment.name()]).await?;
            }
        }
        Ok(())
    }
}
