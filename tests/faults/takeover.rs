//! What a process held when it died or hung passes to the others, with no help.

use std::time::Duration;

use anyhow::Context;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tillbook_simulator::google::Failure;
use tillbook_simulator::new_customer;

use crate::support::database::{CLOSE_GATE, count, is_lock_awaited};
use crate::support::shopping::google_sale;
use crate::support::{Result, Till, wait_until};

#[tokio::test(flavor = "multi_thread")]
async fn the_jobs_of_a_dead_process_and_the_locks_of_a_frozen_one_are_taken_over() -> Result<()> {
    let (till, customer) = (Till::start().await?, new_customer());
    till.stores.play.fail_next("productsv2", [Failure::Slow(Duration::from_secs(10))]);
    assert_eq!(till.post(&google_sale(&till, &customer)).await?, 200);
    wait_until("the lookup", async || Ok(till.stores.play.failures_left() == 0)).await?;
    till.instance.stop(Signal::SIGKILL).await?;

    // To PostgreSQL, a frozen process is like a machine that has lost power: its connections stay open.
    let (frozen, sql) = (till.instance.sibling(), till.sql().await?);
    frozen.start().await?;
    sql.batch_execute(CLOSE_GATE).await?;
    wait_until("a transaction", async || is_lock_awaited(&sql, "true").await).await?;
    let pid = Pid::from_raw(frozen.pid().context("it is not running")? as i32);
    kill(pid, Signal::SIGSTOP)?;
    assert_eq!(count(&sql, "jobs WHERE lease IS NOT NULL").await?, 1);
    drop(sql);

    till.instance.start().await?;
    // This waits for every transaction in flight, and all later writes wait for this.
    let verified = tokio::time::timeout(Duration::from_secs(60), till.run(&["verify"])).await;
    verified.context("the frozen process keeps its locks")??.exits(0)?;
    till.settle().await?;
    kill(pid, Signal::SIGCONT)?;
    assert_eq!(till.coins(&customer).await?, 100);
    till.finish().await
}
