//! Creators' holds and payout runs.

use chrono::Duration;
use serde_json::json;
use tillbook_simulator::{day, new_customer};

use crate::support::{Result, Till, money, wait_until};

#[tokio::test]
async fn payout_runs_can_be_previewed_narrowed_exported_and_failed() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    for days in [-50.0, -50.0, -35.0] {
        till.buy("tip.ada", &user, days).await?;
    }
    let run = async |body| till.command("payout-runs", &body).await?.ok();
    assert_eq!(run(json!({ "dry_run": true })).await?["payouts"][0]["amount"], "10.50");
    assert_eq!(run(json!({ "exclude": ["ada"] })).await?["payouts"], json!([]));
    assert_eq!(till.command("payout-runs", &json!({ "through": day(9.0) })).await?.body["field"], "through");
    assert_eq!(till.command("payout-runs?environment=sandbox", &json!({})).await?.ok()?["payouts"], json!([]));
    let made = run(json!({ "through": day(-10.0).date_naive() })).await?;
    assert_eq!(till.usd_earnings("ada").await?, money(["0", "3.5", "7"]));

    let (id, payout) = (made["id"].as_str().unwrap(), made["payouts"][0]["id"].as_str().unwrap());
    assert_eq!(
        till.text(&format!("payout-runs/{id}?format=csv")).await?,
        format!("payout_id,creator,currency,amount\n{payout},ada,USD,7.00\n")
    );
    for _ in 0..2 {
        till.command(&format!("payouts/{payout}/failure"), &json!({ "reason": "closed account" })).await?.ok()?;
    }
    assert_eq!(till.usd_earnings("ada").await?, money(["0", "10.5", "0"]));
    assert_eq!(till.list("payout-runs?limit=1").await?[0]["payouts"][0]["failure"], "closed account");
    till.finish().await
}

#[tokio::test]
async fn holds_end_at_their_very_millisecond_before_and_after_the_roll_up() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let mut ends = Vec::new();
    for days in [-0.0001, -0.0004, -0.03, -2.0, -29.0, -250.0] {
        let tip = till.buy("tip.ada", &user, days).await?;
        ends.push(
            chrono::DateTime::from_timestamp_millis(tip.json()["purchaseDate"].as_i64().unwrap()).unwrap()
                + Duration::days(30),
        );
    }
    for _ in 0..2 {
        for at in ends.iter().flat_map(|end| [*end - Duration::milliseconds(1), *end]) {
            let held = rust_decimal::Decimal::from(ends.iter().filter(|end| **end > at).count()) * money(["3.5"])[0];
            assert_eq!(till.creator_at("ada", at).await?["USD"].held, held, "at {at}");
        }
        let sql = till.sql().await?;
        wait_until("the roll-up", async || Ok(sql.query("SELECT FROM earnings_pending", &[]).await?.is_empty()))
            .await?;
    }
    till.finish().await
}
