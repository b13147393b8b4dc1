//! Processes under load, and the faults to inject.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tillbook::cluster::Cluster;
use tillbook_simulator::{Client, Driver, History, Outcome, Stage};
use tokio_postgres::config::TargetSessionAttrs;

use crate::support::database::is_lock_awaited;
use crate::support::{API_KEY, Instance, Options, Result, Till, wait_until};

type Sql = tokio_postgres::Client;

/// Lets a test hold notifications inside COMMIT, so that a fault strikes there and not by luck.
const STALLING: &str = "
    CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS
        'BEGIN PERFORM pg_advisory_xact_lock_shared(7, 7); RETURN NULL; END';
    CREATE CONSTRAINT TRIGGER stall AFTER INSERT ON delivery_counts INITIALLY DEFERRED
        FOR EACH ROW EXECUTE FUNCTION stall()";

/// A number is that of a process.
#[derive(Clone, Copy)]
pub enum Fault<'a> {
    Kill(usize),
    Terminate(usize),
    KillPostgres(&'a Cluster),
    /// PostgreSQL ends the service's sessions.
    Disconnect,
    KillRebuild,
}

pub struct Rig {
    others: Vec<Instance>,
    pub till: Till,
    pub history: History,
}

impl Rig {
    pub async fn start(seed: u64, database: String, processes: usize) -> Result<Self> {
        let history = History { api_failures: 0, ..History::new(seed, 80) };
        let options = Options { catalog: Some(history.catalog()), database: Some(database), ..Options::default() };
        let till = Till::start_with(options).await?;
        let rig = Self { others: (1..processes).map(|_| till.instance.sibling()).collect(), till, history };
        for other in &rig.others {
            other.start().await?;
        }
        rig.sql().await?.batch_execute(STALLING).await?;
        Ok(rig)
    }

    fn process(&self, index: usize) -> &Instance {
        index.checked_sub(1).map_or(&self.till.instance, |index| &self.others[index])
    }

    /// A connection to the primary, once there is one.
    pub async fn sql(&self) -> Result<Sql> {
        let mut config: tokio_postgres::Config = self.till.instance.database.parse()?;
        config.target_session_attrs(TargetSessionAttrs::ReadWrite);
        wait_until("PostgreSQL", async || Ok(config.connect(tokio_postgres::NoTls).await.is_ok())).await?;
        let (client, connection) = config.connect(tokio_postgres::NoTls).await?;
        tokio::spawn(connection);
        Ok(client)
    }

    /// Runs the history, and requires it to end as the model says. The hook is told the deliveries so far.
    pub async fn load(&self, hook: impl AsyncFn(u64) -> Result<()>) -> Result<Outcome> {
        let urls = Vec::from_iter((0..=self.others.len()).map(|index| self.process(index).url()));
        let mut driver = Driver::new(&self.till.stores, &Client::across(&urls, API_KEY)?);
        // A story cannot be shortened without its faults.
        driver.shrink_runs = 0;
        // Each round ends with a wait for the service to settle, so a long run needs few and large ones.
        (driver.cohort, driver.concurrency) = (4000, 64);
        let hook = async |stage| match stage {
            Stage::Load { deliveries_sent } => hook(deliveries_sent).await,
            Stage::Backfill { .. } | Stage::ReviseCatalog => unreachable!("the history loses and revises nothing"),
        };
        let outcome = driver.run_with(&self.history, hook).await?;
        ensure!(outcome.differences.is_empty(), "{outcome}");
        Ok(outcome)
    }

    /// Holds commits until the returned connection closes. None if no commit came.
    pub async fn stall(&self, patience: Duration) -> Result<Option<Sql>> {
        let (sql, began) = (self.sql().await?, Instant::now());
        sql.batch_execute("SELECT pg_advisory_lock(7, 7)").await?;
        while !is_lock_awaited(&sql, "(classid, objid) = (7, 7)").await? {
            if began.elapsed() > patience {
                return Ok(None);
            }
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        Ok(Some(sql))
    }

    /// Runs the history, and calls `strike` this many times while a commit is held.
    pub async fn strike(&self, times: usize, strike: impl AsyncFn(usize, Sql) -> Result<()>) -> Result<()> {
        let done = Cell::new(0);
        let hook = async |_| {
            while done.get() < times {
                let Some(stall) = self.stall(Duration::from_secs(2)).await? else { break };
                strike(done.replace(done.get() + 1), stall).await?;
                self.expire_leases().await?;
            }
            Ok(())
        };
        self.load(hook).await?;
        ensure!(done.get() == times, "the load ended after {} of {times} faults", done.get());
        Ok(())
    }

    pub async fn suffer(&self, faults: &[Fault<'_>]) -> Result<()> {
        self.strike(faults.len(), async |index, stall| self.inject(faults[index], Some(stall)).await).await
    }

    pub async fn inject(&self, fault: Fault<'_>, stall: Option<Sql>) -> Result<()> {
        match fault {
            Fault::Kill(index) => {
                self.process(index).stop(Signal::SIGKILL).await?;
                drop(stall);
                self.process(index).start().await
            }
            Fault::Terminate(index) => {
                let release = async {
                    tokio::time::sleep(Duration::from_millis(50)).await;
                    drop(stall);
                };
                let status = tokio::join!(self.process(index).stop(Signal::SIGTERM), release).0?;
                ensure!(status.success(), "serve ended with {status}");
                self.process(index).start().await
            }
            Fault::KillPostgres(cluster) => {
                let postmaster = || -> Result<i32> {
                    let text = std::fs::read_to_string(cluster.data_folder().join("postmaster.pid"))?;
                    Ok(text.lines().next().context("the file is being written")?.parse()?)
                };
                let killed = postmaster()?;
                kill(Pid::from_raw(killed), Signal::SIGKILL)?;
                drop(stall);
                wait_until("a new postmaster", async || Ok(postmaster().is_ok_and(|pid| pid != killed))).await
            }
            Fault::Disconnect => {
                let end = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                    WHERE datname = current_database() AND application_name = 'tillbook'";
                ensure!(self.sql().await?.execute(end, &[]).await? > 0, "the service had no session");
                Ok(())
            }
            Fault::KillRebuild => {
                drop(stall);
                kill_rebuild_halfway(&self.till, &self.sql().await?, 0.5, async || Ok(true)).await
            }
        }
    }

    /// Spares the wait for leases and retries. A job that is still running runs twice, which it must bear.
    pub async fn expire_leases(&self) -> Result<()> {
        let sql = self.sql().await?;
        // One at a time, so that this cannot deadlock with the service.
        for job in sql.query("SELECT id::text FROM jobs WHERE lease IS NOT NULL OR failures > 0", &[]).await? {
            sql.execute("UPDATE jobs SET run_at = now() WHERE id = $1::text::uuid", &[&job.get::<_, &str>(0)]).await?;
        }
        Ok(())
    }
}

/// Holds a rebuild up at the stream that is `share` of the way through the first 4,000, and kills it there.
pub async fn kill_rebuild_halfway(
    till: &Till,
    sql: &Sql,
    share: f64,
    has_come_far_enough: impl AsyncFn() -> Result<bool>,
) -> Result<()> {
    let find = "SELECT uuid_hash_extended(percentile_disc($1::float8) WITHIN GROUP (ORDER BY stream), 3) FROM (
        SELECT DISTINCT stream FROM events WHERE stream > '00000000-0000-0000-0000-000000000000' ORDER BY 1 LIMIT 4000
    ) streams";
    let claim = async || Ok::<Option<i64>, anyhow::Error>(sql.query_one(find, &[&share]).await?.get(0));
    wait_until("a stream", async || Ok(claim().await?.is_some())).await?;
    sql.execute("SELECT pg_advisory_lock($1)", &[&claim().await?]).await?;

    let joint = if till.instance.database.contains('?') { '&' } else { '?' };
    let named = format!("{}{joint}application_name=rebuild", till.instance.database);
    let mut rebuild = till.instance.command(&["rebuild"]).env("DATABASE_URL", named).spawn()?;
    let is_held = "pg_backend_pid() = ANY (pg_blocking_pids(pid))
        AND pid IN (SELECT pid FROM pg_stat_activity WHERE application_name = 'rebuild')";
    wait_until("the rebuild", async || Ok(is_lock_awaited(sql, is_held).await? && has_come_far_enough().await?))
        .await?;
    rebuild.kill().await?;
    Ok(sql.batch_execute("SELECT pg_advisory_unlock_all()").await?)
}
