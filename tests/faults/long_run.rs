//! `cargo test --release --test end_to_end long_run -- --ignored --nocapture`
//!
//! `LONG_RUN_DELIVERIES`, `LONG_RUN_FAULTS` and `LONG_RUN_SEED` change the run.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::Context;
use tillbook::cluster::Cluster;

use super::rig::{Fault, Rig};
use crate::support::{Result, TILLBOOK};

/// Deliveries to a hundred customers, rounded down.
const PER_HUNDRED_CUSTOMERS: u64 = 970;

fn setting(name: &str, default: u64) -> Result<u64> {
    std::env::var(name).map_or(Ok(default), |text| text.parse().with_context(|| format!("{name} is not a number")))
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes many minutes, in a release build"]
async fn long_run() -> Result<()> {
    let (deliveries, faults) = (setting("LONG_RUN_DELIVERIES", 1_000_000)?, setting("LONG_RUN_FAULTS", 100)?);
    let (cluster, began) = (Cluster::throwaway(TILLBOOK.as_ref()).await?, Instant::now());
    let mut rig = Rig::start(setting("LONG_RUN_SEED", 1)?, cluster.url("postgres"), 2).await?;
    rig.history.customers = deliveries * 100 / PER_HUNDRED_CUSTOMERS + 30;
    let kinds = [
        ("kill -9 of a process", [Fault::Kill(0), Fault::Kill(1)]),
        ("dropped connections", [Fault::Disconnect; 2]),
        ("SIGTERM", [Fault::Terminate(1), Fault::Terminate(0)]),
        ("kill -9 of a rebuild", [Fault::KillRebuild; 2]),
        ("kill -9 of PostgreSQL", [Fault::KillPostgres(&cluster); 2]),
    ];

    let (done, in_commits) = (Cell::new(0), Cell::new(0));
    let hook = async |sent| {
        // Spread over the first nine tenths, so that none is left over.
        while done.get() < faults && sent * 10 * faults >= done.get() * deliveries * 9 {
            let index = done.replace(done.get() + 1) as usize;
            let ((name, variants), cycle) = (kinds[index % kinds.len()], index / kinds.len());
            tokio::time::sleep(Duration::from_millis(index as u64 * 37 % 100)).await;
            // Every other cycle strikes wherever the work happens to be.
            let stall = if cycle.is_multiple_of(2) { rig.stall(Duration::from_millis(100)).await? } else { None };
            in_commits.set(in_commits.get() + u64::from(stall.is_some()));
            rig.inject(variants[cycle / 2 % 2], stall).await?;
            rig.expire_leases().await?;
            println!("{:4} s, {sent} deliveries: {name}", began.elapsed().as_secs());
        }
        Ok(())
    };
    let outcome = rig.load(hook).await?;
    println!("{outcome}\n{} faults, {} of them during a held commit", done.get(), in_commits.get());
    for (index, (name, _)) in kinds.iter().enumerate() {
        println!("  {} × {name}", (index..done.get() as usize).step_by(kinds.len()).count());
    }
    rig.till.finish().await?;
    println!("`rebuild --check` and `verify` found nothing; {} s in all", began.elapsed().as_secs());
    assert!(outcome.counts.deliveries >= deliveries && done.get() == faults, "the run was smaller than asked for");
    Ok(())
}
