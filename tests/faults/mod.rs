//! Faults under the simulator's load. Afterwards everything acknowledged is there once, and equals the model.

mod infrastructure;
mod long_run;
mod rig;
mod takeover;

use nix::sys::signal::Signal;
use tillbook::cluster::Cluster;

use self::rig::{Fault, Rig, kill_rebuild_halfway};
use crate::support::database::{count, empty_projections, projections};
use crate::support::{Result, TILLBOOK, new_database};

async fn survives(seed: u64, processes: usize, faults: &[Fault<'_>]) -> Result<()> {
    let rig = Rig::start(seed, new_database().await?, processes).await?;
    rig.suffer(faults).await?;
    rig.till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn killing_the_service_loses_nothing() -> Result<()> {
    survives(11, 1, &[Fault::Kill(0); 3]).await
}

#[tokio::test(flavor = "multi_thread")]
async fn sigterm_during_a_commit_drains() -> Result<()> {
    survives(12, 1, &[Fault::Terminate(0); 2]).await
}

#[tokio::test(flavor = "multi_thread")]
async fn two_processes_share_the_work() -> Result<()> {
    survives(13, 2, &[Fault::Kill(1), Fault::Disconnect, Fault::Terminate(0)]).await
}

#[tokio::test(flavor = "multi_thread")]
async fn three_processes_share_the_work() -> Result<()> {
    survives(14, 3, &[Fault::Kill(2), Fault::Kill(0), Fault::Disconnect]).await
}

#[tokio::test(flavor = "multi_thread")]
async fn killing_postgresql_loses_nothing() -> Result<()> {
    let cluster = Cluster::throwaway(TILLBOOK.as_ref()).await?;
    let rig = Rig::start(15, cluster.url("postgres"), 1).await?;
    rig.suffer(&[Fault::KillPostgres(&cluster); 2]).await?;
    rig.till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rebuild_that_is_killed_halfway_does_no_harm() -> Result<()> {
    let mut rig = Rig::start(16, new_database().await?, 1).await?;
    // Enough streams for more than one batch.
    rig.history.customers = 200;
    rig.suffer(&[Fault::KillRebuild; 2]).await?;

    let (till, sql) = (&rig.till, rig.sql().await?);
    till.instance.stop(Signal::SIGTERM).await?;
    let (before, entries) = (projections(&sql).await?, count(&sql, "entries").await?);
    empty_projections(&sql).await?;
    kill_rebuild_halfway(till, &sql, 1.0, async || Ok(count(&sql, "entries").await? > 0)).await?;
    assert!(count(&sql, "entries").await? < entries);
    till.run(&["rebuild", "--check"]).await?.exits(1)?;
    till.run(&["rebuild"]).await?.exits(0)?;
    assert!(projections(&sql).await? == before, "the rebuilt rows differ");
    till.instance.start().await?;
    rig.till.finish().await
}
