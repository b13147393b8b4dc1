//! Migrations, and releases that change the rules.

use nix::sys::signal::Signal;
use tempfile::TempDir;
use tillbook_simulator::apple::{Notification, Transaction};
use tillbook_simulator::{day, new_customer};

use crate::support::database::{count, empty_projections, projections};
use crate::support::shopping::apple_sale;
use crate::support::{Instance, Result, Till, connect, money, new_database, wait_until};

#[tokio::test(flavor = "multi_thread")]
async fn processes_that_start_together_migrate_once() -> Result<()> {
    let (folder, database) = (TempDir::new()?, new_database().await?);
    let processes = [(); 3].map(|()| Instance::new(folder.path(), &database));
    futures_util::future::try_join_all(processes.iter().map(Instance::start)).await?;
    let sql = connect(&database).await?;
    let migrations = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../migrations"))?.count() as i64;
    assert_eq!([count(&sql, "refinery_schema_history").await?, count(&sql, "rules").await?], [migrations, 1]);
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn new_rules_leave_a_closed_month_alone_and_book_the_difference_in_the_open_one() -> Result<()> {
    let (till, at) = (Till::start().await?, day(-70));
    let pack = Transaction::consumable("coins.100", at).owner(&new_customer());
    let signer = till.stores.apple.signer();
    till.deliver([&signer.delivery(&Notification::new("ONE_TIME_CHARGE", &pack, at))]).await?;
    till.instance.stop(Signal::SIGTERM).await?;

    // The earlier release took a commission of 2.00, where this one takes 3.00.
    let sql = till.sql().await?;
    let less =
        "SET commission = commission - 1000000, store_receivable = store_receivable + 1000000 WHERE commission > 0";
    let earlier = ["entries", "totals", "totals_pending"].map(|table| format!("UPDATE {table} {less};")).concat();
    sql.batch_execute(&earlier).await?;
    till.run(&["close", &at.format("%Y-%m").to_string()]).await?.exits(0)?;
    let until = at.date_naive().to_string();
    let export = async || till.run(&["export", "journal", "--format", "csv", "--to", &until]).await?.exits(0);
    let closed = export().await?;
    sql.batch_execute("UPDATE rules SET version = 0; UPDATE streams SET rules = 0").await?;

    till.instance.start().await?;
    till.settle().await?;
    let proceeds = async |from, to| anyhow::Ok(till.sales(from, to).await?["USD"].proceeds);
    assert_eq!(export().await?, closed);
    assert_eq!([proceeds(at, at).await?, proceeds(at + chrono::Days::new(1), day(1)).await?], money(["8", "-1"]));

    let upgraded = projections(&sql).await?;
    empty_projections(&sql).await?;
    till.run(&["rebuild"]).await?.exits(0)?;
    assert_eq!((projections(&sql).await?, export().await?), (upgraded, closed.clone()));

    // Later news undoes what the new rules booked, not what the old ones did.
    till.deliver([&signer.delivery(&Notification::new("REFUND", &pack.refunded(day(-1)), day(-1)))]).await?;
    assert_eq!((till.usd_sales().await?, export().await?), (money(["10", "10", "0"]), closed));
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stream_that_new_rules_cannot_fold_holds_up_payouts_and_is_tried_again() -> Result<()> {
    let till = Till::start().await?;
    till.deliver([&apple_sale(&till, &new_customer())]).await?;
    till.instance.stop(Signal::SIGTERM).await?;
    let sql = till.sql().await?;
    let unreadable = "SET session_replication_role = replica; UPDATE events SET format = 99 WHERE format = 1;
        UPDATE rules SET version = 0; UPDATE streams SET rules = 0";
    sql.batch_execute(unreadable).await?;
    till.instance.start().await?;
    wait_until("the stream to be set aside", async || Ok(count(&sql, "set_aside").await? == 1)).await?;
    assert_eq!(till.command("payout-runs", &serde_json::json!({})).await?.code(), "stream_set_aside");

    sql.batch_execute("UPDATE events SET format = 1 WHERE format = 99; UPDATE set_aside SET retry_at = now()").await?;
    till.settle().await?;
    assert_eq!(count(&sql, "set_aside").await?, 0);
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_process_with_older_rules_logs_but_does_not_fold() -> Result<()> {
    let (till, customer) = (Till::start().await?, new_customer());
    let sql = till.sql().await?;
    sql.batch_execute("UPDATE rules SET version = version + 1").await?;
    wait_until("the projector", async || Ok(till.instance.log().contains("follows rules version"))).await?;

    assert_eq!(till.post(&apple_sale(&till, &customer)).await?, 200);
    assert_eq!(till.spend(&customer, 1, None).await?.status, 503);
    assert!(till.run(&["rebuild"]).await?.exits(2)?.contains("follows rules version"));
    assert_eq!([count(&sql, "dirty").await?, count(&sql, "entries").await?], [1, 0]);

    sql.batch_execute("UPDATE rules SET version = version - 1").await?;
    till.settle().await?;
    assert_eq!(till.coins(&customer).await?, 100);
    till.finish().await
}
