//! Outgoing messages, and their feed.

use chrono::{Duration, Utc};
use nix::sys::signal::Signal;
use serde_json::{Value, json};
use tillbook_simulator::apple::{APP_APPLE_ID, Notification, Transaction};
use tillbook_simulator::google::Push;
use tillbook_simulator::{APP, Environment, day, new_customer};

use crate::support::database::count;
use crate::support::{Options, Result, Till, free_port, wait_until};

#[tokio::test]
async fn a_refused_message_is_sent_again_under_its_id() -> Result<()> {
    let till = Till::start_with(Options { messages: true, ..Options::default() }).await?;
    till.stores.receiver.refuse(1);
    till.buy("coins.100", &new_customer(), -1.0).await?;
    let [refused, accepted] = &till.stores.receiver.attempts()[..] else { panic!("expected two attempts") };
    assert_eq!((refused.accepted, accepted.accepted, refused.id()), (false, true, accepted.id()));
    till.finish().await
}

#[tokio::test]
async fn messages_reach_a_live_endpoint_beside_a_dead_one_and_can_be_replayed() -> Result<()> {
    let old_secret = "whsec_YW4gb2xkIHNlY3JldCBvZiAzMiBieXRlcyBpbiBhbGw=";
    let dead =
        format!("[[endpoints]]\nurl = \"http://127.0.0.1:{}/gone?token=hush\"\nsecret = \"{old_secret}\"", free_port());
    let (till, user) =
        (Till::start_with(Options { settings: dead, messages: true, ..Options::default() }).await?, new_customer());
    till.instance.stop(Signal::SIGTERM).await?;
    let settings = std::fs::read_to_string(till.folder().join("tillbook.toml"))?;
    till.write("tillbook.toml", format!("{settings}\nprevious_secret = \"{old_secret}\"\n"))?;
    till.instance.start().await?;

    let pack = Transaction::consumable("coins.100", day(-2.0)).owner(&user);
    assert_eq!(till.post(&till.stores.apple.notify("ONE_TIME_CHARGE", &pack, day(-2.0))).await?, 200);
    let receiver = &till.stores.receiver;
    wait_until("both attempts", async || Ok(till.list("message-attempts").await?.len() >= 2)).await?;
    let [message] = &receiver.attempts()[..] else { panic!("expected one message") };
    assert!(message.is_signed_with(&receiver.secret()) && message.is_signed_with(old_secret));
    assert_eq!(
        (&message.json()["type"], &message.json()["data"]["balances"]),
        (&json!("balance.changed"), &json!({ "coins": 100 }))
    );
    let version = message.json()["data"]["version"].to_string();
    let attempts = till.list(&format!("message-attempts?version={version}")).await?;
    let attempts = json!([attempts, till.list("attention").await?]).to_string();
    assert!(attempts.contains("could not be reached") && !attempts.contains("hush"), "{attempts}");

    till.run(&["replay", "--message", &version, "--endpoint", receiver.url()]).await?.exits(0)?;
    wait_until("the replay", async || Ok(receiver.attempts().len() == 2)).await?;
    assert_eq!(receiver.attempts()[1].id(), message.id());
    Ok(())
}

#[tokio::test]
async fn the_feed_tells_of_every_kind_of_change_and_of_access_that_simply_runs_out() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let tip = till.buy("tip.ada", &user, -3.0).await?;
    till.deliver([&till.stores.apple.notify("CONSUMPTION_REQUEST", &tip, day(-2.5))]).await?;
    till.refund(&tip, -2.0).await?;
    till.deliver([&till.stores.apple.notify("REFUND_REVERSED", &tip, day(-1.0))]).await?;
    let page = till.get("changes").await?;
    let kinds: Vec<&Value> = page["data"].as_array().unwrap().iter().map(|message| &message["type"]).collect();
    let earnings = "earnings.changed";
    assert_eq!(
        kinds,
        [earnings, "refund.requested", "purchase.refunded", earnings, "purchase.refund_reversed", earnings]
    );

    let ending = Transaction::subscription("pro.monthly", day(-1.0)).owner(&user);
    let ending = ending.with("expiresDate", (Utc::now() + Duration::seconds(3)).timestamp_millis());
    till.deliver([&till.stores.apple.notify("SUBSCRIBED/INITIAL_BUY", &ending, day(-1.0))]).await?;
    let later = async || {
        anyhow::Ok(till.get(&format!("changes?cursor={}", page["next_cursor"].as_str().unwrap())).await?["data"].take())
    };
    wait_until("the end of access", async || Ok(later().await?[1].is_object())).await?;
    let [began, ended] = [0, 1].map(async |index| anyhow::Ok(later().await?[index]["data"].take()));
    let (began, ended) = (began.await?, ended.await?);
    assert!(
        ended["entitlements"]["pro"]["active"] == false && began["version"].as_i64() < ended["version"].as_i64(),
        "{ended}"
    );
    till.finish().await
}

async fn start_sending() -> Result<Till> {
    Till::start_with(Options { messages: true, ..Options::default() }).await
}

/// Makes one message.
async fn grant(till: &Till, customer: &str) -> Result<()> {
    let coin = json!({ "wallet": "coins", "amount": 1 });
    till.command(&format!("customers/{customer}/grants"), &coin).await?.ok().map(drop)
}

fn accepted(till: &Till) -> usize {
    till.stores.receiver.attempts().iter().filter(|attempt| attempt.accepted).count()
}

#[tokio::test(flavor = "multi_thread")]
async fn every_queued_message_is_sent_however_long_it_has_waited() -> Result<()> {
    let till = start_sending().await?;
    let sql = till.sql().await?;
    till.stores.receiver.refuse_with(429, Some("3600"));
    grant(&till, "first").await?;
    wait_until("the pause", async || Ok(count(&sql, "endpoints").await? == 1)).await?;
    for customer in 0..99 {
        grant(&till, &customer.to_string()).await?;
    }
    wait_until("the queue", async || Ok(count(&sql, "jobs WHERE lane LIKE 'endpoint %'").await? == 100)).await?;
    assert_eq!(till.stores.receiver.attempts().len(), 1, "Retry-After holds for the whole endpoint");

    // Forty days of downtime, after which the daily tidying is due before any message.
    till.instance.stop(Signal::SIGTERM).await?;
    let downtime = "UPDATE jobs SET run_at = now() - interval '40 days', created_at = now() - interval '40 days';
        UPDATE messages SET created_at = now() - interval '40 days'";
    sql.batch_execute(downtime).await?;
    till.instance.start().await?;
    let tidied = "jobs WHERE task = '\"tidy\"' AND run_at > now() + interval '1 hour'";
    wait_until("the tidying", async || Ok(count(&sql, tidied).await? == 1)).await?;
    till.retry(&till.item("failing_jobs").await?).await?;
    assert_eq!(accepted(&till), 100);
    till.finish().await
}

#[tokio::test]
async fn an_endpoint_that_is_gone_gets_nothing_until_a_person_tries_again() -> Result<()> {
    let till = start_sending().await?;
    till.stores.receiver.refuse_with(410, None);
    for customer in ["ann", "bob"] {
        grant(&till, customer).await?;
        till.settle().await?;
    }
    assert_eq!(till.stores.receiver.attempts().len(), 1);
    let item = till.item("given_up").await?;
    assert!(item["detail"].to_string().contains("2 messages"), "{item}");
    till.retry(&item).await?;
    assert_eq!(accepted(&till), 2);
    till.finish().await
}

#[tokio::test]
async fn versions_and_cursors_go_on_after_a_restore_or_the_loss_of_progress() -> Result<()> {
    let till = Till::start().await?;
    let sql = till.sql().await?;
    grant(&till, "ann").await?;
    till.settle().await?;
    let dump = "CREATE TEMP TABLE kept_messages AS TABLE messages; CREATE TEMP TABLE kept_progress AS TABLE progress";
    sql.batch_execute(dump).await?;
    let restore = "DELETE FROM messages; INSERT INTO messages TABLE kept_messages;
        DELETE FROM progress; INSERT INTO progress TABLE kept_progress";
    for loss in [restore, "DELETE FROM progress"] {
        for customer in ["bob", "cy", "di"] {
            grant(&till, customer).await?;
        }
        till.settle().await?;
        let seen = till.get("changes").await?;
        let last_version = seen["data"].as_array().unwrap().last().unwrap()["data"]["version"].as_i64();
        till.instance.stop(Signal::SIGTERM).await?;
        sql.batch_execute(loss).await?;
        till.instance.start().await?;

        grant(&till, "ann").await?;
        till.settle().await?;
        let news = till.get(&format!("changes?cursor={}", seen["next_cursor"].as_str().unwrap())).await?;
        let version = news["data"][0]["data"]["version"].as_i64();
        assert!(version > last_version && version < Some(1 << 53), "{news}");
    }
    till.finish().await
}

#[tokio::test]
async fn a_notification_that_the_books_do_not_act_on_is_passed_on_once() -> Result<()> {
    let till = Till::start().await?;
    let app = json!({ "bundleId": APP, "appAppleId": APP_APPLE_ID, "environment": "Production" });
    let mut token = app.clone();
    token["externalPurchaseId"] = "b2158121-7af9-49d4-9561-1f588205523e".into();
    let mut deliveries = Vec::new();
    for (kind, field, content) in
        [("RESCIND_CONSENT", "appData", app), ("EXTERNAL_PURCHASE_TOKEN", "externalPurchaseToken", token)]
    {
        let notification = Notification::test(APP, Environment::Production, day(0)).with("notificationType", kind);
        deliveries.push(till.stores.apple.send(&notification.with("data", Value::Null).with(field, content)));
    }
    deliveries.push(till.stores.play.delivery(&Push::new(APP, "futureNotification", json!({ "seat": 7 }), day(0))));
    for delivery in &deliveries {
        till.deliver([delivery, delivery]).await?;
    }

    let messages = till.list("changes").await?;
    assert!(messages.iter().all(|message| message["type"] == "store.notified"), "{messages:?}");
    let [consent, token, future] = &Vec::from_iter(messages.iter().map(|message| &message["data"]))[..] else {
        panic!("expected three messages: {messages:?}")
    };
    assert_eq!((&consent["kind"], &consent["delivery_id"]), (&json!("RESCIND_CONSENT"), &json!(deliveries[0].id)));
    assert_eq!(token["payload"]["externalPurchaseToken"]["externalPurchaseId"], "b2158121-7af9-49d4-9561-1f588205523e");
    assert_eq!((&future["store"], &future["payload"]["futureNotification"]["seat"]), (&json!("google"), &json!(7)));
    till.finish().await
}

#[tokio::test]
async fn endings_and_daily_work_go_on_after_the_clock_has_jumped_ahead_and_back() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let sql = till.sql().await?;
    grant(&till, "ann").await?;
    till.settle().await?;
    till.instance.stop(Signal::SIGTERM).await?;
    // What an hour in the next year leaves behind.
    let next_year = json!(day(365));
    let jump = format!(
        "UPDATE jobs SET run_at = run_at + interval '1 year';
        UPDATE progress SET state = jsonb_set(state, '{{swept_through}}', '{next_year}') WHERE name = 'announcer'"
    );
    sql.batch_execute(&jump).await?;
    till.instance.start().await?;

    let ending = Transaction::subscription("pro.monthly", day(-1.0)).owner(&user);
    let ending = ending.with("expiresDate", (Utc::now() + Duration::seconds(3)).timestamp_millis());
    till.deliver([&till.stores.apple.notify("SUBSCRIBED/INITIAL_BUY", &ending, day(-1.0))]).await?;
    let has_ended = |message: &Value| message["data"]["entitlements"]["pro"]["active"] == false;
    wait_until("the end of access", async || Ok(till.list("changes").await?.iter().any(has_ended))).await?;
    let backfills = async || Ok(!till.stores.apple.calls.about("/notifications/history").is_empty());
    wait_until("the daily backfill", backfills).await?;
    till.finish().await
}
