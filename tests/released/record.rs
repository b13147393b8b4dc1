//! Has the binary write a small database with every kind of event. Run it once for each release.

use std::path::PathBuf;

use anyhow::Context;
use chrono::{Datelike, Days, Months, TimeDelta, Utc};
use nix::sys::signal::Signal;
use serde_json::{Value, json};
use tillbook_simulator::apple::Transaction;
use tillbook_simulator::google::{Purchase, Push};
use tillbook_simulator::{APP, Environment, Market, Time, day};
use tokio::process::Command;

use super::answers::{Gift, IDEMPOTENCY_KEY, Kept, Questions};
use crate::support::database::count;
use crate::support::server::program;
use crate::support::{Ran, Result, Till, catalog, wait_until};

const ANN: &str = "0a000000-0000-4000-8000-000000000001";
const BOB: &str = "0b000000-0000-4000-8000-000000000002";
const CY: &str = "0c000000-0000-4000-8000-000000000003";
const DEE: &str = "0d000000-0000-4000-8000-000000000004";

#[tokio::test(flavor = "multi_thread")]
#[ignore = "writes into the folder that RECORD_INTO names"]
async fn record_this_release() -> Result<()> {
    let folder = PathBuf::from(std::env::var("RECORD_INTO").context("RECORD_INTO must name a folder")?);
    let till = Till::start().await?;
    let long_ago = day(-75).with_day(15).context("every month has a 15th")?;

    let pack = Transaction::consumable("coins.100", long_ago).owner(ANN);
    let sale = till.stores.apple.notify("ONE_TIME_CHARGE", &pack, long_ago);
    till.deliver([&sale]).await?;
    let path = format!("customers/{ANN}/spends");
    let request = json!({ "wallet": "coins", "amount": 80, "creator": "eve" });
    let response = till.send("POST", &path, Some(&request), Some(IDEMPOTENCY_KEY)).await?.ok()?;

    sell_at_apple(&till, long_ago).await?;
    let order = sell_at_google(&till, long_ago).await?;
    use_wallets(&till).await?;
    pay_creators(&till, long_ago).await?;
    let import = move_in(&till).await?;
    let closed_through = close_the_month(&till, long_ago, &order).await?;
    change_the_rules(&till).await?;

    let api_key = create_key(&till, "backend").await?;
    let revoked_key = create_key(&till, "former").await?;
    till.run(&["keys", "revoke", "former"]).await?.exits(0)?;
    let questions = questions(closed_through);
    let verified: Value = serde_json::from_str(&till.run(&["--json", "verify"]).await?.exits(0)?)?;
    let kept = Kept {
        answers: questions.ask(&till).await?,
        questions,
        digest: verified["digest"].as_str().context("no digest")?.into(),
        api_key,
        revoked_key,
        gift: Gift { path, request, response },
        delivery_id: sale.id,
        pack: pack.json().clone(),
        import,
    };
    till.run(&["rebuild", "--check"]).await?.exits(0)?;
    till.instance.stop(Signal::SIGTERM).await?;

    let mut dump = Command::new(program("pg_dump").await?);
    let sql = Ran::from(dump.arg("--no-owner").arg(&till.instance.database)).await?.exits(0)?;
    // Older versions of psql know neither `\restrict` nor `\unrestrict`.
    let is_portable = |line: &&str| !line.starts_with("\\restrict") && !line.starts_with("\\unrestrict");
    std::fs::write(folder.join("database.sql"), String::from_iter(sql.split_inclusive('\n').filter(is_portable)))?;
    std::fs::write(folder.join("kept.json"), serde_json::to_string_pretty(&kept)? + "\n")?;
    Ok(())
}

async fn sell_at_apple(till: &Till, long_ago: Time) -> Result<()> {
    let apple = &till.stores.apple;
    let later = long_ago + Days::new(10);
    let plan = Transaction::subscription("pro.monthly", long_ago).priced(Market::GERMANY, 12.into()).owner(BOB);
    let tested = Transaction::consumable("coins.100", long_ago).environment(Environment::Sandbox).owner(BOB);
    let unlisted = Transaction::consumable("coins.500", long_ago).owner(BOB);
    till.deliver([
        &apple.notify("SUBSCRIBED/INITIAL_BUY", &plan, long_ago),
        &apple.notify("DID_CHANGE_RENEWAL_PREF/UPGRADE", &plan.upgrade("max.monthly", later), later),
        &apple.notify("ONE_TIME_CHARGE", &tested, long_ago),
        &apple.notify("ONE_TIME_CHARGE", &unlisted, long_ago),
    ])
    .await?;
    let listing = "[[products]]\napple = \"coins.500\"\ngrants = { coins = 500 }\ncoins_expire_days = 1\n";
    till.apply_catalog(&format!("{}\n{listing}", catalog())).await?;

    let fan = Transaction::subscription("fan.monthly", day(-3));
    let claim =
        json!({ "store": "apple", "signed_transaction": apple.signer().transaction(&fan, day(-3)), "creator": "eve" });
    till.command(&format!("customers/{BOB}/claims"), &claim).await?.ok()?;

    let consent = json!({ "share_consumption": true });
    till.send("PUT", &format!("customers/{BOB}/consent"), Some(&consent), None).await?.ok()?;
    till.deliver([&apple.notify("CONSUMPTION_REQUEST", &unlisted, day(-0.1))]).await?;
    till.command(&format!("customers/{BOB}/aliases"), &json!({ "alias": "bob's phone" })).await?.ok()?;
    till.send("PUT", "customers/reviewer/tester", Some(&json!({ "tester": true })), None).await?.ok()?;
    Ok(())
}

/// Returns the id of an order from long ago.
async fn sell_at_google(till: &Till, long_ago: Time) -> Result<String> {
    let play = &till.stores.play;
    let old = Purchase::subscription("pro_monthly", day(-9)).owner(CY);
    let new = Purchase::subscription("max_monthly", day(-3)).replacing(&old.token);
    let early = Purchase::one_time("coins_100", long_ago).owner(CY);
    let mut voided = Purchase::one_time("coins_100", day(-4)).quantity(3).owner(CY);
    for purchase in [&old, &new, &early, &voided] {
        till.deliver([&play.buy(purchase)]).await?;
    }
    play.change(&mut voided, |purchase| purchase.void_units(2, day(-1)));
    till.run(&["backfill", "google"]).await?.exits(0)?;
    till.deliver([&play.delivery(&Push::raw("not a notification", day(-1)))]).await?;
    Ok(early.orders[0].id.clone())
}

/// A reversal, a debt that new coins repay, and coins that expire.
async fn use_wallets(till: &Till) -> Result<()> {
    let pack = till.buy("coins.100", DEE, -5.0).await?;
    let mistake = till.spend(DEE, 10, Some("ada")).await?.ok()?;
    till.command(&format!("spends/{}/reversal", mistake["id"].as_str().context("no id")?), &json!({})).await?.ok()?;
    till.spend(DEE, 30, None).await?.ok()?;
    till.refund(&pack, -2.0).await?;

    let command = async |name: &str, body: Value| till.command(&format!("customers/{DEE}/{name}"), &body).await?.ok();
    command("adjustments", json!({ "wallet": "coins", "amount": 50, "reason": "an outage" })).await?;
    till.spend(DEE, 5, None).await?.ok()?;
    command("entitlements", json!({ "entitlement": "pro", "expires_at": day(30) })).await?;
    let soon = Utc::now() + TimeDelta::seconds(2);
    command("grants", json!({ "wallet": "gems", "amount": 7, "expires_at": soon })).await?;
    let sql = till.sql().await?;
    wait_until("the expiry", async || Ok(count(&sql, "entries WHERE kind = 'expiry'").await? > 0)).await
}

async fn pay_creators(till: &Till, long_ago: Time) -> Result<()> {
    let tip = Transaction::consumable("tip.ada", long_ago).quantity(2).owner(ANN);
    till.deliver([&till.stores.apple.notify("ONE_TIME_CHARGE", &tip, long_ago)]).await?;
    let run = till.command("payout-runs", &json!({})).await?.ok()?;
    let payout = run["payouts"][0]["id"].as_str().context("nothing was paid")?;
    till.command(&format!("payouts/{payout}/failure"), &json!({ "reason": "a closed account" })).await?.ok()?;
    till.command("payout-runs", &json!({})).await?.ok().map(drop)
}

async fn move_in(till: &Till) -> Result<String> {
    let lifetime = Transaction::non_consumable("pro.lifetime", day(-400));
    till.stores.apple.remember_transaction(&lifetime, day(-400));
    let rows = [
        json!({ "id": "b", "type": "balance", "customer": "fay", "wallet": "coins", "amount": 60 }),
        json!({ "id": "e", "type": "earning", "creator": "gus", "currency": "USD", "amount": "2.50" }),
        json!({ "id": "a", "type": "alias", "customer": "fay", "alias": "fay's tablet" }),
        json!({ "id": "p", "type": "purchase", "store": "apple", "app": APP, "transaction_id": lifetime.id(), "customer": "fay" }),
        json!({ "id": "c", "type": "charge", "store": "apple", "app": APP, "transaction_id": lifetime.id(),
            "original_transaction_id": lifetime.original_id(), "fulfilled": true }),
    ];
    let rows = String::from_iter(rows.iter().map(|row| format!("{row}\n")));
    till.write("rows.jsonl", &rows)?;
    till.run(&["import", "rows.jsonl"]).await?.exits(0)?;
    till.settle().await?;
    Ok(rows)
}

/// Each store's report has one sale of 100 coins that the books lack. Returns the last day that is closed.
async fn close_the_month(till: &Till, long_ago: Time, order: &str) -> Result<String> {
    let first = long_ago.date_naive().with_day(1).context("every month has a first day")?;
    let last = first + Months::new(1) - Days::new(1);
    let apple = format!(
        "Start Date,End Date,Vendor Identifier,Quantity,Partner Share,Extended Partner Share,Partner Share Currency,\
        Sales or Return,Country Of Sale,Customer Price,Customer Currency\n\
        {first},{last},coins.100,2,7.00,14.00,USD,S,US,10.00,USD\nTotal_Rows,1\n"
    );
    let mut google = "Description,Transaction Date,Transaction Type,Product id,Sku Id,Buyer Country,Buyer Currency,\
        Amount (Buyer Currency),Merchant Currency,Amount (Merchant Currency)\n"
        .to_owned();
    for order in [order, "GPA.0000-0000-0000-00000"] {
        google += &format!("{order},{},Charge,{APP},coins_100,US,USD,8.50,USD,8.50\n", long_ago.date_naive());
    }
    till.write("apple.csv", apple)?;
    till.write("google.csv", google)?;
    till.run(&["reconcile", "apple.csv", "google.csv", "--post"]).await?.exits(0)?;
    till.run(&["deposit", "google", "USD=17.00", "--date", &last.to_string(), "--reference", "GP-1"])
        .await?
        .exits(0)?;
    till.settle().await?;
    till.run(&["close", &first.format("%Y-%m").to_string()]).await?.exits(0)?;
    Ok(last.to_string())
}

/// Pretends that an earlier release took less commission on the tip, so that its entries are preserved.
async fn change_the_rules(till: &Till) -> Result<()> {
    till.instance.stop(Signal::SIGTERM).await?;
    let sql = till.sql().await?;
    let less = "commission = commission - 1000000, store_receivable = store_receivable + 1000000";
    for table in ["entries", "totals", "totals_pending"] {
        sql.batch_execute(&format!("UPDATE {table} SET {less} WHERE product = 'tip.ada' AND commission > 0")).await?;
    }
    sql.batch_execute("UPDATE rules SET version = 0; UPDATE streams SET rules = 0").await?;
    till.instance.start().await?;
    till.settle().await.map(drop)
}

async fn create_key(till: &Till, name: &str) -> Result<String> {
    Ok(till.run(&["keys", "create", name, "--role", "app"]).await?.exits(0)?.trim().into())
}

fn questions(closed_through: String) -> Questions {
    let now = Utc::now().format("%FT%T%.3fZ");
    let mut paths = vec![
        "payout-runs".to_owned(),
        format!("reports/trial-balance?to={closed_through}"),
        "reports/sales?by=month,store".to_owned(),
        format!("customers/{BOB}?environment=sandbox&at={now}"),
    ];
    for customer in [ANN, BOB, CY, DEE, "fay", "reviewer"] {
        paths.push(format!("customers/{customer}?at={now}"));
        paths.push(format!("customers/{customer}/profile"));
    }
    for creator in ["ada", "eve", "gus"] {
        paths.push(format!("creators/{creator}?at={now}"));
    }
    Questions { paths, closed_through }
}
