//! Everything can be made again from the log, and a rebuild does no harm.

use serde_json::json;
use tillbook_simulator::new_customer;

use crate::support::database::{count, empty_projections, projections, rows};
use crate::support::shopping::{apple_sale, old_month, trade};
use crate::support::{Options, Result, Till, money};

#[tokio::test(flavor = "multi_thread")]
async fn a_rebuild_restores_every_row_and_sets_nothing_off() -> Result<()> {
    let till = Till::start_with(Options { messages: true, ..Options::default() }).await?;
    let (customer, sql) = (trade(&till).await?, till.sql().await?);
    let Till { stores, .. } = &till;
    let effects = async || {
        let calls = [stores.play.calls.all().len(), stores.apple.calls.all().len(), stores.receiver.attempts().len()];
        anyhow::Ok((calls, rows(&sql, &["events", "jobs", "messages", "announcements", "idempotency_keys"]).await?))
    };
    let reads =
        async || anyhow::Ok((till.coins(&customer).await?, till.usd_sales().await?, till.usd_earnings("ada").await?));
    let before = (projections(&sql).await?, effects().await?, reads().await?);
    assert!(before.1.0[2] > 0 && before.2.0 == 220, "{before:?}");

    for damage in [
        "UPDATE lots SET coins = coins + 1",
        "DELETE FROM entries WHERE line = 1",
        "UPDATE entries SET sales = sales - 1, store_receivable = store_receivable + 1 WHERE sales < 0",
        "UPDATE streams SET state = ''",
        "INSERT INTO restores SELECT stream, 'stray', 'stray' FROM charges LIMIT 1",
        "INSERT INTO earnings_pending VALUES ('production', 'ada', 'USD', 1, 1000000, 0)",
        "INSERT INTO delivery_counts VALUES (1)",
        "",
    ] {
        match damage {
            "" => empty_projections(&sql).await?,
            damage => sql.batch_execute(damage).await?,
        }
        let damaged = projections(&sql).await?;
        till.run(&["rebuild", "--check"]).await?.exits(1)?;
        assert_eq!(projections(&sql).await?, damaged, "a check changes nothing");
        till.run(&["rebuild"]).await?.exits(0)?;
        assert_eq!(till.settle().await?.deliveries, 2);
        assert_eq!((projections(&sql).await?, effects().await?, reads().await?), before, "after {damage:?}");
    }
    till.finish().await
}

/// Deletes from the log the streams of the rows that `rows` names.
async fn lose(till: &Till, rows: &str) -> Result<()> {
    let delete = format!("DELETE FROM events WHERE stream IN (SELECT stream FROM {rows})");
    Ok(till.sql().await?.batch_execute(&format!("SET session_replication_role = replica; {delete}")).await?)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_closed_month_is_not_changed_for_a_lost_stream_even_if_it_left_no_trace() -> Result<()> {
    let (till, (month, days)) = (Till::start().await?, old_month());
    let lost = till.buy("coins.100", &new_customer(), days).await?;
    till.buy("coins.100", &new_customer(), days).await?;
    till.run(&["close", &month]).await?.exits(0)?;
    lose(&till, &format!("charges WHERE reference = '{}'", lost.id())).await?;
    assert!(till.run(&["rebuild"]).await?.exits(1)?.contains("no longer explains"));
    assert_eq!(till.usd_sales().await?, money(["20", "0", "14"]));

    empty_projections(&till.sql().await?).await?;
    assert!(till.run(&["rebuild"]).await?.exits(1)?.contains(&format!("the closed month {month}")));
    assert_eq!(till.send("GET", "reports/sales", None, None).await?.code(), "rebuild_needed");

    till.run(&["rebuild", "--accept-loss", "no backup has it"]).await?.exits(0)?;
    assert_eq!(till.usd_sales().await?, money(["10", "0", "7"]));
    let logged = "events WHERE format = 0 AND convert_from(body, 'UTF8') LIKE '%no backup has it%'";
    assert_eq!(count(&till.sql().await?, logged).await?, 1);
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_creator_is_not_paid_again_for_a_lost_run() -> Result<()> {
    let till = Till::start().await?;
    for _ in 0..2 {
        till.buy("tip.ada", &new_customer(), -40.0).await?;
    }
    till.command("payout-runs", &json!({})).await?.ok()?;
    lose(&till, "payout_runs").await?;
    till.run(&["rebuild"]).await?.exits(1)?;
    assert_eq!(till.usd_earnings("ada").await?, money(["0", "0", "7"]));
    assert_eq!(till.command("payout-runs", &json!({})).await?.ok()?["payouts"], json!([]));
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn verify_holds_the_stored_journal_to_the_digest_of_its_close() -> Result<()> {
    let (till, (month, days)) = (Till::start().await?, old_month());
    till.buy("coins.100", &new_customer(), days).await?;
    till.run(&["close", &month]).await?.exits(0)?;
    till.sql().await?.batch_execute("UPDATE entries SET country = 'FR'").await?;
    assert!(till.run(&["verify"]).await?.exits(1)?.contains(&month));
    till.run(&["rebuild"]).await?.exits(0)?;
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn while_a_projection_is_empty_notifications_are_stored_and_nothing_is_said_of_the_books() -> Result<()> {
    let till = Till::start().await?;
    let (customer, sql) = (trade(&till).await?, till.sql().await?);
    for (damage, coins) in [("TRUNCATE lots", 320), ("DELETE FROM charges", 420), ("TRUNCATE earnings, totals", 520)] {
        let told = count(&sql, "messages").await?;
        sql.batch_execute(damage).await?;
        assert_eq!(till.post(&apple_sale(&till, &customer)).await?, 200);
        for path in [&format!("customers/{customer}"), "creators/ada", "reports/sales", "journal"] {
            assert_eq!(till.send("GET", path, None, None).await?.code(), "rebuild_needed", "{damage}: {path}");
        }
        assert_eq!(till.spend(&customer, 1, None).await?.code(), "rebuild_needed");
        assert_eq!(till.get("status").await?["rebuild_needed"], true);
        assert_eq!(count(&sql, "messages").await?, told);

        till.run(&["rebuild"]).await?.exits(0)?;
        till.settle().await?;
        assert_eq!(till.list("changes").await?.pop().unwrap()["data"]["balances"]["coins"], coins);
    }
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn an_event_that_can_no_longer_be_folded_is_a_loss_that_someone_must_accept() -> Result<()> {
    let till = Till::start().await?;
    let (customer, sql) = (trade(&till).await?, till.sql().await?);
    till.buy("tip.ada", &new_customer(), -40.0).await?;
    till.command("payout-runs", &json!({})).await?.ok()?;
    let damage = "UPDATE events SET body = '{}' WHERE stream IN (SELECT stream FROM payout_runs)";
    sql.batch_execute(&format!("SET session_replication_role = replica; {damage}")).await?;
    empty_projections(&sql).await?;
    till.run(&["rebuild"]).await?.exits(1)?;
    assert_eq!(till.command("payout-runs", &json!({})).await?.code(), "rebuild_needed");

    till.run(&["rebuild", "--accept-loss", "no backup has it"]).await?.exits(0)?;
    till.settle().await?;
    assert_eq!(till.coins(&customer).await?, 220);
    till.run(&["rebuild"]).await?.exits(0).map(drop)
}

#[tokio::test(flavor = "multi_thread")]
async fn an_event_that_was_lost_before_it_was_folded_is_not_waited_for_once_that_is_accepted() -> Result<()> {
    let till = Till::start().await?;
    till.sql().await?.batch_execute("INSERT INTO dirty VALUES (gen_random_uuid(), 1, NULL, now())").await?;
    till.run(&["rebuild"]).await?.exits(1)?;
    till.run(&["rebuild", "--accept-loss", "no backup has it"]).await?.exits(0)?;
    till.finish().await
}
