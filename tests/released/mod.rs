//! What users stored with a release opens, whole, in this one.

mod answers;
mod golden;
mod misread;
mod record;

use std::process::Stdio;

use serde_json::{Value, json};
use tillbook_simulator::apple::{Notification, Transaction};
use tillbook_simulator::google::Purchase;
use tillbook_simulator::{Client, day};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

use self::answers::{IDEMPOTENCY_KEY, Kept, with_fields_of};
use crate::support::database::empty_projections;
use crate::support::server::program;
use crate::support::{Options, Result, Till, money, new_database};

/// A database that a release wrote, and what that release said about it. Neither is ever changed.
struct Release {
    database: &'static str,
    kept: &'static str,
}

const FORMAT_1: Release =
    Release { database: include_str!("format-1/database.sql"), kept: include_str!("format-1/kept.json") };

/// Starts today's service on a copy of a database.
async fn open(dump: &str) -> Result<Till> {
    let database = new_database().await?;
    let mut psql = Command::new(program("psql").await?);
    psql.args(["--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", &database]);
    let mut restore = psql.stdin(Stdio::piped()).stdout(Stdio::null()).spawn()?;
    restore.stdin.take().expect("it is piped").write_all(dump.as_bytes()).await?;
    assert!(restore.wait().await?.success());

    // The fake stores know nothing of these purchases, so the daily backfill has nothing to read again.
    crate::support::connect(&database).await?.batch_execute("DELETE FROM jobs WHERE lane = 'schedule'").await?;
    Till::start_with(Options { database: Some(database), catalog: Some(String::new()), ..Options::default() }).await
}

impl Release {
    async fn open(&self) -> Result<(Till, Kept)> {
        Ok((open(self.database).await?, serde_json::from_str(self.kept)?))
    }
}

async fn check_answers(till: &Till, kept: &Kept) -> Result<()> {
    let answers = kept.questions.ask(till).await?;
    for (question, released) in &kept.answers {
        assert_eq!(with_fields_of(released, &answers[question]), *released, "{question}");
    }
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn the_answers_and_the_closed_month_are_the_same_after_the_upgrade_and_after_a_rebuild() -> Result<()> {
    let (till, kept) = FORMAT_1.open().await?;
    check_answers(&till, &kept).await?;

    empty_projections(&till.sql().await?).await?;
    till.run(&["rebuild"]).await?.exits(0)?;
    check_answers(&till, &kept).await?;
    till.run(&["verify", "--digest", &kept.digest]).await?.exits(0)?;
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn keys_repeats_and_purchases_go_on() -> Result<()> {
    let (till, kept) = FORMAT_1.open().await?;
    let former = Client::new(&till.instance.url(), &kept.revoked_key)?;
    assert_eq!(former.send("GET", "status", None, None).await?.status, 401);

    let backend = Client::new(&till.instance.url(), &kept.api_key)?;
    let gift = &kept.gift;
    assert_eq!(
        backend.send("POST", &gift.path, Some(&gift.request), Some(IDEMPOTENCY_KEY)).await?.ok()?,
        gift.response
    );

    till.write("rows.jsonl", &kept.import)?;
    let imported: Value = serde_json::from_str(&till.run(&["--json", "import", "rows.jsonl"]).await?.exits(0)?)?;
    assert_eq!(imported["new"], json!(0));

    let mut pack = Transaction::consumable("coins.100", day(0));
    for (field, value) in kept.pack.as_object().expect("a transaction has fields") {
        pack = pack.with(field, value.clone());
    }
    let logged = till.status().await?.deliveries;
    let repeat = Notification::new("ONE_TIME_CHARGE", &pack, day(0)).with("notificationUUID", kept.delivery_id);
    assert_eq!(till.deliver([&till.stores.apple.send(&repeat)]).await?.deliveries, logged);

    till.refund(&pack, 0.0).await?;
    let buyer = kept.pack["appAccountToken"].as_str().expect("the pack has an owner");
    assert_eq!(till.coins(buyer).await?, 0);
    // Of her two earnings, only the subscription's share is left.
    let [held, payable, _] = till.usd_earnings("eve").await?;
    assert_eq!([held + payable], money(["3.50"]));
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn the_reports_that_were_posted_still_keep_a_late_sale_from_counting_twice() -> Result<()> {
    let (till, _) = FORMAT_1.open().await?;
    till.sql().await?.batch_execute("TRUNCATE progress").await?;
    let in_the_reports = "2026-10-15T20:00:00Z".parse()?;
    let [gross, _, proceeds] = till.usd_sales().await?;

    let late = Transaction::consumable("coins.100", in_the_reports).owner("ann");
    till.deliver([&till.stores.apple.notify("ONE_TIME_CHARGE", &late, day(0))]).await?;
    let [gross_now, _, proceeds_now] = till.usd_sales().await?;
    assert_eq!([gross_now - gross, proceeds_now - proceeds], money(["10", "0"]));

    // Format 1 kept none of Google's figures, so only a person can post them again.
    till.deliver([&till.stores.play.buy(&Purchase::one_time("coins_100", in_the_reports).owner("ann"))]).await?;
    assert!(till.item("given_up").await?["detail"].to_string().contains("post the month's report again"));
    till.finish().await
}
