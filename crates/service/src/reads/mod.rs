//! Reads. They take no locks and change nothing.

pub mod attention;
pub mod creators;
pub mod customers;
pub mod entries;
pub mod messages;
pub mod purchases;
pub mod refund_requests;

use serde::Serialize;
use tillbook_ledger::Text;
use utoipa::ToSchema;

use crate::{Result, Service};

#[derive(Debug, Serialize, ToSchema)]
pub struct Status {
    /// Store notifications in the log, in both environments.
    pub deliveries: i64,
    pub backlog: Backlog,
    /// Of the backlog's jobs, those that are waiting to retry.
    pub failing_jobs: i64,
    /// Of the backlog's streams, those that cannot be folded.
    pub set_aside_streams: i64,
    /// The projections have been emptied, so reads and commands get 503 until `tillbook rebuild` has run.
    pub rebuild_needed: bool,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Backlog {
    pub streams: i64,
    pub jobs: i64,
}

impl Service {
    pub async fn status(&self) -> Result<Status> {
        let counts = self.database.connect().await?.counts().await?;
        let backlog = Backlog { streams: counts.streams, jobs: counts.jobs };
        Ok(Status {
            deliveries: counts.deliveries,
            backlog,
            failing_jobs: counts.failing_jobs,
            set_aside_streams: counts.set_aside,
            rebuild_needed: !counts.is_whole,
        })
    }

    /// Succeeds if the database answers.
    pub async fn ping(&self) -> Result<()> {
        Ok(self.database.connect().await?.rules().await.map(drop)?)
    }
}

/// None for empty text.
fn some(text: &Text) -> Option<String> {
    (!text.is_empty()).then(|| text.to_string())
}
