//! The job queue.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::Value;
use tillbook_ledger::{Text, Time};
use tokio_postgres::types::Json;
use uuid::Uuid;

use crate::columns::{Columns, column};
use crate::{Connection, Result};

/// A running job's lease is renewed well within this; a dead process's runs out.
pub const LEASE: Duration = Duration::from_secs(30);

#[derive(Clone, Debug)]
pub struct NewJob {
    /// A job that is queued while one with its id waits joins that one; while it runs, it has it run again.
    pub id: Uuid,
    pub lane: Text,
    pub task: Value,
    pub wants: Vec<Text>,
}

#[derive(Clone, Debug)]
pub struct Job {
    pub id: Uuid,
    pub lane: Text,
    pub task: Value,
    pub wants: Vec<Text>,
    pub failures: u32,
    pub created_at: Time,
    /// By the database's clock.
    pub started_at: Time,
    generation: i32,
    lease: Uuid,
}

#[derive(Clone, Debug)]
pub struct Failing {
    pub lane: Text,
    pub jobs: i64,
    pub since: Time,
    pub last_error: Text,
}

impl Connection {
    pub async fn enqueue(&self, jobs: Vec<NewJob>) -> Result<()> {
        // Sorted, so that two transactions lock rows in one order; merged, since a statement changes a row once.
        let mut merged: BTreeMap<Uuid, NewJob> = BTreeMap::new();
        for mut job in jobs {
            job.wants.extend(merged.remove(&job.id).into_iter().flat_map(|earlier| earlier.wants));
            merged.insert(job.id, job);
        }
        if merged.is_empty() {
            return Ok(());
        }
        let sql = "INSERT INTO jobs AS j (id, lane, task, wants, run_at)
            SELECT id, lane, task, ARRAY(SELECT jsonb_array_elements_text(wants)), now()
            FROM unnest($1::uuid[], $2::text[], $3::jsonb[], $4::jsonb[]) new (id, lane, task, wants)
            ON CONFLICT (id) DO UPDATE SET generation = j.generation + 1, task = excluded.task,
                wants = ARRAY(SELECT DISTINCT unnest(j.wants || excluded.wants)),
                run_at = CASE WHEN j.lease IS NULL AND j.failures = 0 THEN least(j.run_at, now()) ELSE j.run_at END";
        let jobs = || merged.values();
        let (lanes, wants) = (column(jobs(), |job| job.lane.as_str()), column(jobs(), |job| Json(&job.wants)));
        self.execute(sql, &[&column(jobs(), |job| job.id), &lanes, &column(jobs(), |job| &job.task), &wants])
            .await
            .map(drop)
    }

    /// Queues jobs to run now, however long they had been waiting to retry.
    pub async fn restart(&self, jobs: Vec<NewJob>) -> Result<()> {
        self.execute("DELETE FROM jobs WHERE id = ANY ($1) AND lease IS NULL", &[&column(&jobs, |job| job.id)]).await?;
        self.enqueue(jobs).await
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
            ))
            RETURNING id, lane, task, wants, failures, created_at, clock_timestamp(), generation";
        let (lease, names, slots) =
            (Uuid::new_v4(), column(lanes, |lane| lane.0.as_str()), column(lanes, |lane| lane.1));
        let rows = self.query(sql, &[&names, &slots, &lease, &LEASE.as_secs_f64()]).await?;
        Ok(column(&rows, |row| Job {
            id: row.get(0),
            lane: row.text(1),
            task: row.get(2),
            wants: row.get::<_, Vec<&str>>(3).into_iter().map(Text::from).collect(),
            failures: row.get::<_, i32>(4) as u32,
            created_at: row.time(5),
            started_at: row.time(6),
            generation: row.get(7),
            lease,
        }))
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

    /// Has the job run again after `wait`. With an error it is waiting to retry; without, it is scheduled.
    pub async fn release_job(&self, job: &Job, wait: Duration, error: Option<&str>) -> Result<()> {
        let sql = "UPDATE jobs SET lease = NULL, last_error = $4::text,
                run_at = now() + make_interval(secs => CASE WHEN $4 IS NULL AND generation <> $5 THEN 0 ELSE $3::float8 END),
                failures = CASE WHEN $4::text IS NULL THEN 0 ELSE failures + 1 END
            WHERE id = $1 AND lease = $2";
        let error = error.map(|error| error.replace('\0', ""));
        self.execute(sql, &[&job.id, &job.lease, &wait.as_secs_f64(), &error, &job.generation]).await.map(drop)
    }

    /// The lanes that have jobs waiting to retry.
    pub async fn failing_jobs(&self) -> Result<Vec<Failing>> {
        let sql = "SELECT lane, count(*), min(created_at), max(last_error) FROM jobs WHERE failures > 0 GROUP BY lane ORDER BY lane";
        let rows = self.query(sql, &[]).await?;
        Ok(column(&rows, |row| Failing {
            lane: row.text(0),
            jobs: row.get(1),
            since: row.time(2),
            last_error: row.text(3),
        }))
    }

    /// How many jobs in these lanes, created by `time`, are due, running or waiting to retry.
    pub async fn count_jobs_by(&self, lanes: &[&str], time: Time) -> Result<i64> {
        let sql = format!(
            "SELECT count(*) FROM jobs WHERE lane = ANY ($1) AND created_at <= $2 AND {}",
            crate::status::IS_BACKLOG
        );
        Ok(self.one(&sql, &[&lanes, &time.utc()]).await?.get(0))
    }
}
