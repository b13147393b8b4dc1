//! Runs jobs: each is leased, done with no transaction open, and retried with backoff.

mod acknowledging;
mod lookups;
mod messages;
mod perform;
mod refund_answers;
mod task;

use std::collections::HashMap;
use std::time::Duration;

use tillbook_ledger::Text;
use tillbook_postgres::jobs::{Job, LEASE};
use tokio::task::JoinSet;

pub use self::messages::Endpoint;
pub(crate) use self::refund_answers::{answer_job, answered_key};
pub use self::task::{Parties, STORE_LANES, TRUE_UP_LANE, Task, import_key};
use crate::tasks::Beat;
use crate::{Code, Error, Service};

const FIRST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(600);
const RETRIES_IF_UNREADABLE: u32 = 2;

/// Why a job is not finished.
#[derive(Debug)]
pub enum Setback {
    /// Try again: after the given wait, or else after the usual backoff.
    Retry(String, Option<Duration>),
    /// Asking again cannot help.
    GiveUp(String),
    /// The store's answer cannot be read. A proxy may have spoilt it, so it is asked for a few times.
    Unreadable(String),
    /// Nothing went wrong, but the job is to run again.
    Later(Duration),
}

pub type Outcome<T = ()> = Result<T, Setback>;

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        match error.code() {
            Code::NotAuthentic => Self::GiveUp(error.to_string()),
            _ => Self::Retry(error.to_string(), None),
        }
    }
}

impl From<tillbook_postgres::Error> for Setback {
    fn from(error: tillbook_postgres::Error) -> Self {
        Error::from(error).into()
    }
}

impl From<tillbook_apple::ApiError> for Setback {
    fn from(error: tillbook_apple::ApiError) -> Self {
        if matches!(error, tillbook_apple::ApiError::Nonsense(_)) {
            return Self::Unreadable(error.to_string());
        }
        let wait = error.retry_at().map(|at| at.since(crate::now())).filter(|wait_ms| *wait_ms > 0);
        // Apple's limits are hourly, so a longer wait is a mistake.
        let wait = wait.map(|wait_ms| Duration::from_millis(wait_ms as u64).min(Duration::from_secs(2 * 3600)));
        if error.is_permanent() { Self::GiveUp(error.to_string()) } else { Self::Retry(error.to_string(), wait) }
    }
}

impl From<tillbook_google::ApiError> for Setback {
    fn from(error: tillbook_google::ApiError) -> Self {
        if matches!(error, tillbook_google::ApiError::Nonsense(_)) {
            Self::Unreadable(error.to_string())
        } else if error.is_permanent() {
            Self::GiveUp(error.to_string())
        } else {
            Self::Retry(error.to_string(), error.retry_after())
        }
    }
}

pub fn backoff(failures: u32) -> Duration {
    (FIRST_WAIT * 2_u32.pow(failures.min(16))).min(LONGEST_WAIT)
}

pub async fn run(service: Service, mut beat: Beat) {
    let mut free: HashMap<Text, i64> = service.lanes().collect();
    let (mut running, mut lanes) = (JoinSet::new(), HashMap::new());
    while beat.goes_on() {
        while let Some(ended) = running.try_join_next_with_id() {
            let lane = lanes.remove(&ended.map_or_else(|panic| panic.id(), |(id, ())| id));
            *free.entry(lane.expect("each task has its lane")).or_default() += 1;
        }
        let open: Vec<(Text, i64)> =
            free.iter().filter(|(_, slots)| **slots > 0).map(|(lane, slots)| (lane.clone(), *slots)).collect();
        let leased = async { Ok(service.database.connect().await?.lease_jobs(&open).await?) }.await;
        for job in beat.check(leased).await.unwrap_or_default() {
            *free.entry(job.lane.clone()).or_default() -= 1;
            let lane = job.lane.clone();
            lanes.insert(running.spawn(attempt(service.clone(), job)).id(), lane);
        }
        beat.idle(&service.wake.jobs).await;
        // Lets other jobs end too, so that one statement leases their successors.
        beat.sleep(Duration::from_millis(2)).await;
    }
    while running.join_next().await.is_some() {}
}

async fn attempt(service: Service, job: Job) {
    let renew = async {
        loop {
            tokio::time::sleep(LEASE / 3).await;
            // If this fails the lease runs out and the job may run twice, which every job must bear anyway.
            drop(async { service.database.connect().await?.renew_lease(&job).await }.await);
        }
    };
    let outcome = tokio::select! {
        outcome = service.perform(&job) => outcome,
        () = renew => unreachable!("the renewals go on"),
    };
    let outcome = match outcome {
        Err(Setback::Unreadable(cause)) if job.failures < RETRIES_IF_UNREADABLE => Err(Setback::Retry(cause, None)),
        other => other,
    };
    let (id, lane) = (job.id, &*job.lane);
    let record = async || {
        let connection = service.database.connect().await?;
        match &outcome {
            Ok(()) => connection.finish_job(&job).await,
            Err(Setback::GiveUp(cause)) => connection.give_up_job(&job, cause, false).await,
            Err(Setback::Unreadable(cause)) => connection.give_up_job(&job, cause, true).await,
            Err(Setback::Later(wait)) => connection.release_job(&job, *wait, None).await,
            Err(Setback::Retry(cause, wait)) => {
                connection.release_job(&job, wait.unwrap_or(backoff(job.failures)), Some(cause)).await
            }
        }
    };
    match &outcome {
        Err(Setback::GiveUp(cause) | Setback::Unreadable(cause)) => {
            tracing::warn!(job = %id, lane, cause, "a job was given up")
        }
        Err(Setback::Retry(cause, _)) => {
            tracing::warn!(job = %id, lane, cause, failures = job.failures + 1, "a job will be retried")
        }
        _ => {}
    }
    // Through a short outage this beats waiting for the lease to run out.
    for _ in 0..10 {
        let Err(cause) = record().await else { break };
        tracing::warn!(job = %id, %cause, "a job's outcome could not be recorded");
        tokio::time::sleep(FIRST_WAIT).await;
    }
    service.wake.jobs.notify_one();
}
