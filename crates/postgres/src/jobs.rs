//! The job queue.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::Value;
use tillbook_ledger::{Environment, Text, Time};
use tokio_postgres::types::Json;
use uuid::Uuid;

use crate::columns::{Columns, column};
use crate::connection::Params;
use crate::{Connection, Result};

/// A running job's lease is renewed well within this; a dead process's runs out.
pub const LEASE: Duration = Duration::from_secs(30);

/// No job is ever told to wait longer.
pub const LONGEST_WAIT: Duration = Duration::from_secs(24 * 3600);

/// The purchases with a refund whose size a job has yet to find out.
pub(crate) const HOLDING_COINS: &str =
    "SELECT holds_coins_of FROM jobs WHERE holds_coins_of IS NOT NULL AND NOT (dismissed AND given_up_at IS NOT NULL)";

/// Assignments that start a job afresh.
pub(crate) const AFRESH: &str = "run_at = now(), created_at = now(), failures = 0, last_error = NULL,
    given_up_at = NULL, unreadable = false, dismissed = false";

/// The columns of `NewJob`, each from an array.
const INSERT: &str = "INSERT INTO jobs AS j (id, lane, task, wants, environment, holds_coins_of, run_at)
    SELECT id, lane, task, ARRAY(SELECT jsonb_array_elements_text(wants)), environment, holds_coins_of, now()
    FROM unnest($1::uuid[], $2::text[], $3::jsonb[], $4::jsonb[], $5::text[], $6::uuid[])
        new (id, lane, task, wants, environment, holds_coins_of)";

#[derive(Clone, Debug)]
pub struct NewJob {
    /// A job that is queued while one with its id waits joins that one; while it runs, it has it run again.
    pub id: Uuid,
    pub lane: Text,
    pub task: Value,
    pub wants: Vec<Text>,
    /// Work for the sandbox holds up nothing in production.
    pub environment: Environment,
    /// A purchase whose coins cannot be spent until the job is done.
    pub holds_coins_of: Option<Uuid>,
}

#[derive(Clone, Debug)]
pub struct Job {
    pub id: Uuid,
    pub lane: Text,
    pub task: Value,
    pub wants: Vec<Text>,
    pub environment: Environment,
    pub failures: u32,
    pub created_at: Time,
    /// By the database's clock.
    pub started_at: Time,
    generation: i32,
    lease: Uuid,
}

impl Connection {
    /// Returns how many rows were written.
    async fn insert_jobs(&self, jobs: Vec<NewJob>, on_conflict: &str) -> Result<u64> {
        // Sorted, so that two transactions lock rows in one order; merged, since a statement changes a row once.
        let mut merged: BTreeMap<Uuid, NewJob> = BTreeMap::new();
        for mut job in jobs {
            if let Some(earlier) = merged.remove(&job.id) {
                job.wants.extend(earlier.wants);
                job.holds_coins_of = job.holds_coins_of.or(earlier.holds_coins_of);
            }
            merged.insert(job.id, job);
        }
        if merged.is_empty() {
            return Ok(0);
        }
        let jobs = || merged.values();
        let params: Params = &[
            &column(jobs(), |job| job.id),
            &column(jobs(), |job| job.lane.as_str()),
            &column(jobs(), |job| &job.task),
            &column(jobs(), |job| Json(&job.wants)),
            &column(jobs(), |job| job.environment.name()),
            &column(jobs(), |job| job.holds_coins_of),
        ];
        self.execute(&format!("{INSERT} ON CONFLICT (id) {on_conflict}"), params).await
    }

    /// A job that had been given up starts afresh.
    pub async fn enqueue(&self, jobs: Vec<NewJob>) -> Result<()> {
        let join =
            "DO UPDATE SET generation = j.generation + 1, task = excluded.task, environment = excluded.environment,
            wants = ARRAY(SELECT DISTINCT unnest(j.wants || excluded.wants)),
            holds_coins_of = coalesce(
                excluded.holds_coins_of, CASE WHEN NOT j.dismissed OR j.given_up_at IS NULL THEN j.holds_coins_of END
            ),
            run_at = CASE WHEN j.lease IS NULL AND j.failures = 0 THEN least(j.run_at, now()) ELSE j.run_at END,
            created_at = CASE WHEN j.given_up_at IS NULL THEN j.created_at ELSE now() END,
            given_up_at = NULL, unreadable = false, dismissed = false";
        self.insert_jobs(jobs, join).await.map(drop)
    }

    /// Leaves a job that is there already as it is, even one that was given up.
    pub async fn enqueue_unless_known(&self, jobs: Vec<NewJob>) -> Result<()> {
        self.insert_jobs(jobs, "DO NOTHING").await.map(drop)
    }

    /// Queues a job in the place of one with its id only if that one has been given up, or is `weaker` and has never
    /// been started. Returns whether the job is now queued.
    pub async fn supersede(&self, job: NewJob, weaker: &Value) -> Result<bool> {
        let sql = "DELETE FROM jobs WHERE id = $1
            AND (given_up_at IS NOT NULL OR task = $2 AND lease IS NULL AND failures = 0)";
        self.execute(sql, &[&job.id, weaker]).await?;
        Ok(self.insert_jobs(vec![job], "DO UPDATE SET task = j.task WHERE j.task = excluded.task").await? > 0)
    }

    /// Queues jobs to run now, however long they had been waiting to retry.
    pub async fn restart(&self, jobs: Vec<NewJob>) -> Result<()> {
        self.insert_jobs(jobs, &format!("DO UPDATE SET {AFRESH} WHERE j.lease IS NULL")).await.map(drop)
    }

    /// Makes due the jobs that were queued or put off while the clock was ahead.
    pub async fn recover_from_clock_change(&self) -> Result<()> {
        let sql =
            "WITH pauses AS (DELETE FROM endpoints WHERE paused_until > now() + make_interval(secs => $1::float8 + 60))
            UPDATE jobs SET run_at = now(), created_at = least(created_at, now()), put_off_at = NULL
            WHERE given_up_at IS NULL
                AND (run_at > now() + make_interval(secs => $1::float8 + 60)
                    OR greatest(created_at, put_off_at) > now() + '1 minute')";
        self.execute(sql, &[&LONGEST_WAIT.as_secs_f64()]).await.map(drop)
    }

    /// Queues a job for later, unless it is queued already.
    pub async fn schedule(&self, job: &NewJob, wait: Duration) -> Result<()> {
        let sql = "INSERT INTO jobs (id, lane, task, wants, run_at)
            VALUES ($1, $2, $3, '{}', now() + make_interval(secs => $4)) ON CONFLICT DO NOTHING";
        self.execute(sql, &[&job.id, &&*job.lane, &job.task, &wait.as_secs_f64()]).await.map(drop)
    }

    /// Leases due jobs: from each lane, up to the number given with it.
    pub async fn lease_jobs(&self, lanes: &[(Text, i64)]) -> Result<Vec<Job>> {
        let sql = "UPDATE jobs SET lease = $3, run_at = now() + make_interval(secs => $4)
            WHERE id = ANY (ARRAY(
                SELECT due.id FROM unnest($1::text[], $2::bigint[]) free (name, slots), LATERAL (
                    SELECT id FROM jobs WHERE lane = name AND run_at <= now() ORDER BY run_at LIMIT slots FOR UPDATE SKIP LOCKED
                ) due
                WHERE NOT EXISTS (SELECT FROM endpoints e WHERE e.lane = name AND paused_until > now())
            ))
            RETURNING id, lane, task, wants, failures, created_at, clock_timestamp(), generation, environment";
        let (lease, names, slots) =
            (Uuid::new_v4(), column(lanes, |lane| lane.0.as_str()), column(lanes, |lane| lane.1));
        let rows = self.query(sql, &[&names, &slots, &lease, &LEASE.as_secs_f64()]).await?;
        let job = |row: &tokio_postgres::Row| {
            Ok(Job {
                id: row.get(0),
                lane: row.text(1),
                task: row.get(2),
                wants: row.get::<_, Vec<&str>>(3).into_iter().map(Text::from).collect(),
                failures: row.get::<_, i32>(4) as u32,
                created_at: row.time(5),
                started_at: row.time(6),
                generation: row.get(7),
                environment: row.named(8)?,
                lease,
            })
        };
        rows.iter().map(job).collect()
    }

    pub async fn renew_lease(&self, job: &Job) -> Result<()> {
        let sql = "UPDATE jobs SET run_at = now() + make_interval(secs => $3) WHERE id = $1 AND lease = $2";
        self.execute(sql, &[&job.id, &job.lease, &LEASE.as_secs_f64()]).await.map(drop)
    }

    pub async fn finish_job(&self, job: &Job) -> Result<()> {
        let sql = "DELETE FROM jobs WHERE id = $1 AND lease = $2 AND generation = $3";
        match self.execute(sql, &[&job.id, &job.lease, &job.generation]).await? {
            0 => self.release_job(job, Duration::ZERO, None).await,
            _ => Ok(()),
        }
    }

    /// Keeps the job for a person to try again or dismiss, unless it was queued again while it ran.
    pub async fn give_up_job(&self, job: &Job, cause: &str, is_unreadable: bool) -> Result<()> {
        let sql =
            "UPDATE jobs SET lease = NULL, run_at = 'infinity', failures = 0, given_up_at = now(), last_error = $4,
                unreadable = $5, dismissed = false
            WHERE id = $1 AND lease = $2 AND generation = $3";
        let cause = cause.replace('\0', "");
        match self.execute(sql, &[&job.id, &job.lease, &job.generation, &cause, &is_unreadable]).await? {
            0 => self.release_job(job, Duration::ZERO, None).await,
            _ => Ok(()),
        }
    }

    /// Has the job run again after `wait`. With an error it is waiting to retry; without, it is scheduled.
    pub async fn release_job(&self, job: &Job, wait: Duration, error: Option<&str>) -> Result<()> {
        let sql = "UPDATE jobs SET lease = NULL, last_error = $4::text, put_off_at = now(),
                dismissed = dismissed AND $4 IS NOT NULL,
                run_at = now() + make_interval(secs => CASE WHEN $4 IS NULL AND generation <> $5 THEN 0 ELSE $3::float8 END),
                failures = CASE WHEN $4::text IS NULL THEN 0 ELSE failures + 1 END
            WHERE id = $1 AND lease = $2";
        let error = error.map(|error| error.replace('\0', ""));
        self.execute(sql, &[&job.id, &job.lease, &wait.min(LONGEST_WAIT).as_secs_f64(), &error, &job.generation])
            .await
            .map(drop)
    }

    /// How many jobs for production in these lanes, created by `time`, are due, running or waiting to retry, and have
    /// not been dismissed.
    pub async fn count_jobs_by(&self, lanes: &[&str], time: Time) -> Result<i64> {
        let sql = format!(
            "SELECT count(*) FROM jobs WHERE lane = ANY ($1) AND created_at <= $2 AND environment = 'production'
                AND NOT dismissed AND {}",
            crate::status::IS_BACKLOG
        );
        Ok(self.one(&sql, &[&lanes, &time.utc()]).await?.get(0))
    }
}
