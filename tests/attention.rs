//! Work that is given up, and news that cannot be read, reach a person, who can mend them without SQL.

use serde_json::{Value, json};
use tillbook_simulator::apple::{self, Notification, Transaction};
use tillbook_simulator::google::{Failure, Purchase, Push};
use tillbook_simulator::{Client, Environment, day, new_customer};

use crate::support::database::count;
use crate::support::shopping::{old_month, path_of};
use crate::support::{Result, Till, catalog, money, wait_until};

const NOTHING: [&str; 0] = [];

async fn close(till: &Till) -> Result<Value> {
    Ok(serde_json::from_str(&till.run(&["--json", "close", &old_month().0]).await?.exits(0)?)?)
}

#[tokio::test]
async fn a_lookup_that_is_given_up_can_be_tried_again() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let pack = Purchase::one_time("coins_100", day(-1)).owner(&user);
    till.stores.play.fail_next(&pack.token, [Failure::Error(400, "invalid"); 2]);
    till.deliver([&till.stores.play.buy(&pack)]).await?;
    let item = till.item("given_up").await?;
    assert!(!item.to_string().contains(&pack.token), "{item}");

    till.retry(&item).await?;
    assert_eq!((&till.item("given_up").await?["id"], till.coins(&user).await?), (&item["id"], 0));
    till.retry(&item).await?;
    assert_eq!(till.coins(&user).await?, 100);
    assert_eq!(till.attention().await?, NOTHING);
    till.finish().await
}

#[tokio::test]
async fn an_answer_of_googles_that_cannot_be_read_is_logged_and_blocks_no_close() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let pack = Purchase::one_time("coins_100", day(old_month().1)).owner(&user);
    till.deliver([&till.stores.play.buy(&pack.clone().with("productLineItem", "a new shape"))]).await?;
    let item = till.item("unreadable").await?;
    assert!(till.get(&format!("purchases/{}", pack.token)).await?.to_string().contains("a new shape"));
    assert_eq!(close(&till).await?["unattended"][0]["id"], item["id"]);

    till.stores.play.publish(&pack);
    till.retry(&item).await?;
    assert_eq!((till.coins(&user).await?, till.usd_sales().await?), (100, money(["10", "0", "8.5"])));
    assert_eq!(till.attention().await?, NOTHING);
    till.finish().await
}

#[tokio::test]
async fn a_notification_that_cannot_be_read_is_listed_until_it_is_dismissed_with_a_reason() -> Result<()> {
    let till = Till::start().await?;
    let odd = Transaction::consumable("coins.100", day(-1)).owner(&new_customer()).with("purchaseDate", "yesterday");
    let of_apple = till.stores.apple.signer().delivery(&Notification::new("ONE_TIME_CHARGE", &odd, day(-1)));
    let of_google = till.stores.play.delivery(&Push::raw("not JSON", day(-1)));
    till.deliver([&of_apple, &of_google, &of_apple]).await?;
    assert_eq!(till.attention().await?, ["unreadable"; 2]);

    for item in till.list("attention").await? {
        assert!(item["delivery_id"] == of_apple.id || item["delivery_id"] == of_google.id, "{item}");
        let path = path_of(&item);
        assert_eq!(till.send("POST", &format!("{path}/retry"), None, None).await?.code(), "nothing_to_retry");
        assert_eq!(till.command(&format!("{path}/dismissal"), &json!({ "reason": " " })).await?.status, 422);
        let dismissed = till.dismiss(&item).await?.ok()?;
        assert_eq!(till.dismiss(&item).await?.ok()?, dismissed);
    }
    assert_eq!(till.attention().await?, NOTHING);
    assert_eq!(till.dismiss(&json!({ "id": new_customer() })).await?.status, 404);
    till.finish().await
}

#[tokio::test]
async fn a_refund_answer_that_apple_refuses_is_listed() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let consent = json!({ "share_consumption": true });
    till.send("PUT", &format!("customers/{user}/consent"), Some(&consent), None).await?.ok()?;
    let pack = till.buy("coins.100", &user, -1.0).await?;
    till.stores.apple.fail_next([apple::Failure::Status(400)]);
    till.deliver([&till.stores.apple.notify("CONSUMPTION_REQUEST", &pack, day(0))]).await?;
    assert_eq!(till.list("refund-requests").await?[0]["state"], "open");

    till.retry(&till.item("given_up").await?).await?;
    assert_eq!(till.list("refund-requests").await?[0]["state"], "answered");
    till.finish().await
}

#[tokio::test]
async fn jobs_that_keep_failing_hold_up_a_close_until_they_are_dismissed() -> Result<()> {
    let till = Till::start().await?;
    let pack = Purchase::one_time("coins_100", day(-1)).owner(&new_customer());
    till.stores.play.fail_next(&pack.token, [Failure::Error(503, "backendError"); 100]);
    assert_eq!(till.post(&till.stores.play.buy(&pack)).await?, 200);
    wait_until("the failure", async || Ok(till.attention().await? == ["failing_jobs"])).await?;
    assert!(till.run(&["close", &old_month().0]).await?.exits(2)?.contains("/v1/attention"));

    till.dismiss(&till.item("failing_jobs").await?).await?.ok()?;
    assert_eq!(close(&till).await?["was_closed"], false);
    Ok(())
}

#[tokio::test]
async fn a_waiting_purchase_can_be_dismissed_and_still_be_mended() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    till.buy("coins.7", &user, -1.0).await?;
    till.dismiss(&till.item("unknown_product").await?).await?.ok()?;
    assert_eq!(till.attention().await?, NOTHING);
    till.apply_catalog(&format!("{}\n[[products]]\napple = \"coins.7\"\ngrants = {{ coins = 7 }}", catalog())).await?;
    till.settle().await?;
    assert_eq!(till.coins(&user).await?, 7);
    till.finish().await
}

/// Delivers a purchase whose coins overflow, and waits for its stream to be set aside.
async fn overflow(till: &Till, customer: &str, environment: Environment) -> Result<()> {
    let wallets: String = (0..10).map(|number| format!("[wallets.w{number}]\n")).collect();
    let grants: String = (0..10).map(|number| format!("grants.w{number} = 1000000000000\n")).collect();
    till.apply_catalog(&format!("{}\n{wallets}[[products]]\napple = \"hoard\"\n{grants}", catalog())).await?;
    let bought = Transaction::consumable("hoard", day(-1)).owner(customer).environment(environment).quantity(1_000_000);
    assert_eq!(till.post(&till.stores.apple.notify("ONE_TIME_CHARGE", &bought, day(-1))).await?, 200);
    let sql = till.sql().await?;
    wait_until("the stream to be set aside", async || Ok(count(&sql, "set_aside").await? == 1)).await
}

#[tokio::test]
async fn a_stream_that_is_set_aside_in_the_sandbox_blocks_nothing_in_production() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    till.buy("coins.100", &user, -1.0).await?;
    overflow(&till, &user, Environment::Sandbox).await?;
    assert_eq!(till.spend(&user, 1, None).await?.status, 201);
    assert_eq!(till.command("payout-runs", &json!({})).await?.status, 201);
    assert_eq!(close(&till).await?["was_closed"], false);
    assert_eq!(till.attention().await?, NOTHING);
    assert_eq!(till.list("attention?environment=sandbox").await?[0]["kind"], "set_aside");
    Ok(())
}

#[tokio::test]
async fn finance_can_pass_over_the_event_that_blocks_payouts() -> Result<()> {
    let till = Till::start().await?;
    overflow(&till, &new_customer(), Environment::Production).await?;
    assert_eq!(till.command("payout-runs", &json!({})).await?.code(), "stream_set_aside");
    let refusal = till.run(&["close", &old_month().0]).await?.exits(2)?;
    assert!(refusal.contains("cannot be folded") && !refusal.contains("panicked"), "{refusal}");

    let item = till.item("set_aside").await?;
    let key = till.run(&["keys", "create", "desk", "--role", "support"]).await?.exits(0)?;
    let support = Client::new(&till.instance.url(), key.trim())?;
    let path = format!("{}/dismissal", path_of(&item));
    assert_eq!(support.command(&path, &json!({ "reason": "absurd" })).await?.status, 403);
    till.dismiss(&item).await?.ok()?;
    assert_eq!(till.command("payout-runs", &json!({})).await?.status, 201);
    till.finish().await
}

#[tokio::test]
async fn a_dismissal_frees_no_coins_while_their_refund_is_looked_up_and_ends_when_the_job_works() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let mut packs = Purchase::one_time("coins_100", day(-2)).quantity(3).owner(&user);
    till.deliver([&till.stores.play.buy(&packs)]).await?;
    till.stores.play.fail_next(&packs.token, [Failure::Error(503, "backendError"); 100]);
    assert_eq!(till.post(&till.stores.play.change(&mut packs, |packs| packs.void_units(2, day(0)))).await?, 200);
    wait_until("the failure", async || Ok(till.attention().await? == ["failing_jobs"])).await?;
    till.dismiss(&till.item("failing_jobs").await?).await?.ok()?;
    assert_eq!(till.spend(&user, 300, None).await?.code(), "backlog");

    let sql = till.sql().await?;
    sql.batch_execute("UPDATE jobs SET dismissed = true, run_at = now() WHERE lane = 'schedule'").await?;
    let is_forgotten = async || Ok(count(&sql, "jobs WHERE lane = 'schedule' AND dismissed").await? == 0);
    wait_until("the daily work", is_forgotten).await
}
