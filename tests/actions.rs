//! What Tillbook does in the outside world: answers, catching up, messages, and the doctor.

use chrono::{Duration, Utc};
use serde_json::{Value, json};
use tillbook_simulator::apple::{Failure, Notification, Transaction};
use tillbook_simulator::google::Purchase;
use tillbook_simulator::{Call, day, new_customer};

use crate::support::{Options, Result, Till, free_port, wait_until};

fn bodies(calls: Vec<Call>) -> Vec<Value> {
    calls.iter().map(|call| serde_json::from_slice(&call.body).unwrap()).collect()
}

async fn start(settings: &str, messages: bool) -> Result<Till> {
    Till::start_with(Options { settings: settings.into(), messages, ..Options::default() }).await
}

async fn consent(till: &Till, customer: &str) -> Result<()> {
    till.send("PUT", &format!("customers/{customer}/consent"), Some(&json!({ "share_consumption": true })), None)
        .await?
        .ok()?;
    till.settle().await.map(drop)
}

#[tokio::test]
async fn consent_that_comes_in_time_gets_a_request_answered_by_use() -> Result<()> {
    let (till, user) = (start("[refund_requests]\npreference = \"by_use\"", false).await?, new_customer());
    let (pack, other) = (till.buy("coins.100", &user, -3.0).await?, till.buy("coins.100", &user, -2.0).await?);
    till.spend(&user, 25, None).await?.ok()?;
    till.deliver(
        &[(&pack, -0.1), (&other, -0.6)]
            .map(|(it, days)| till.stores.apple.notify("CONSUMPTION_REQUEST", it, day(days))),
    )
    .await?;
    assert!(till.stores.apple.calls.about("/consumption/").is_empty());

    consent(&till, &user).await?;
    let answer = json!({
        "customerConsented": true, "sampleContentProvided": false, "deliveryStatus": "DELIVERED",
        "consumptionPercentage": 25_000, "refundPreference": "GRANT_PRORATED",
    });
    assert_eq!(bodies(till.stores.apple.calls.about("/consumption/")), [answer]);
    let states =
        async || anyhow::Ok(Vec::from_iter(till.list("refund-requests").await?.iter().map(|it| it["state"].clone())));
    assert_eq!(states().await?, ["answered", "missed"]);

    till.deliver([&till.stores.apple.notify("REFUND", &pack.partly_refunded(day(0.0), 75_000), day(0.0))]).await?;
    let report = till.list("reports/refund-requests").await?.remove(0);
    assert_eq!(
        [&report["requests"], &report["granted"], &report["refunded"], &report["kept"]],
        [&json!(2), &json!(1), &json!("7.50"), &json!("2.50")]
    );
    till.finish().await
}

#[tokio::test]
async fn the_app_can_answer_for_itself_and_google_is_answered_when_asked_for() -> Result<()> {
    let (till, user) =
        (start("[refund_requests]\nanswer_apple = false\nanswer_google = true", false).await?, new_customer());
    let request =
        till.stores.apple.notify("CONSUMPTION_REQUEST", &till.buy("coins.100", &user, -3.0).await?, day(-0.1));
    till.deliver([&request]).await?;
    let path = format!("refund-requests/{}/answer", request.id);
    let answer = json!({ "delivery_status": "server_outage", "preference": "grant", "sample_content_provided": true });
    assert_eq!(till.command(&path, &answer).await?.code(), "consent_required");
    consent(&till, &user).await?;
    assert_eq!(till.command(&path, &answer).await?.status, 202);
    till.settle().await?;
    assert_eq!(
        bodies(till.stores.apple.calls.about("/consumption/"))[0]["deliveryStatus"],
        "UNDELIVERED_SERVER_OUTAGE"
    );
    assert_eq!(till.command(&path, &answer).await?.code(), "request_closed");

    let pack = Purchase::one_time("coins_100", day(-2.0)).owner(&user);
    let review = till.stores.play.delivery(&pack.refund_review(0, day(0.0)));
    till.deliver([&till.stores.play.buy(&pack)]).await?;
    till.deliver([&review, &review]).await?;
    let reviews = bodies(till.stores.play.calls.about(":reviewrefund"));
    assert_eq!(
        (reviews.len(), &reviews[0]["refundPreference"], &reviews[0]["consumptionPercentageMilliunits"]),
        (1, &json!("NEUTRAL"), &json!(0))
    );
    till.finish().await
}

fn miss_notifications(till: &Till, user: &str, count: usize) {
    for _ in 0..count {
        let pack = Transaction::consumable("coins.100", day(-2.0)).owner(user);
        till.stores.apple.remember(&Notification::new("ONE_TIME_CHARGE", &pack, day(-2.0)), false);
    }
}

#[tokio::test]
async fn a_backfill_waits_as_long_as_apple_says_and_resumes_where_it_was_killed() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    miss_notifications(&till, &user, 50);
    till.stores
        .apple
        .fail_next([Failure::Slow(std::time::Duration::ZERO), Failure::Slow(std::time::Duration::from_secs(60))]);
    let mut killed = till.instance.command(&["backfill", "apple"]).spawn()?;
    wait_until("the second page", async || Ok(till.stores.apple.failures_left() == 0)).await?;
    killed.kill().await?;

    till.stores.apple.calls.clear();
    let retry_at = Utc::now() + Duration::seconds(4);
    till.stores.apple.fail_next([Failure::RateLimited(std::time::Duration::from_secs(4))]);
    let resumed: Value = serde_json::from_str(&till.run(&["--json", "backfill", "apple"]).await?.exits(0)?)?;
    assert!(Utc::now() >= retry_at);
    till.settle().await?;
    assert_eq!((&resumed["fetched"], till.coins(&user).await?), (&json!(30), 5000));
    till.finish().await
}

#[tokio::test]
async fn one_of_two_processes_catches_up_daily() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let second = till.instance.sibling();
    second.start().await?;
    miss_notifications(&till, &user, 3);
    let mut plan = Purchase::subscription("max_monthly", day(-32.0)).owner(&user);
    till.deliver([&till.stores.play.buy(&plan)]).await?;
    till.stores.play.change(&mut plan, |plan| plan.renew(day(-2.0)));

    let sql = till.sql().await?;
    sql.execute("UPDATE jobs SET run_at = now() WHERE lane = 'schedule'", &[]).await?;
    till.settle().await?;
    assert_eq!((till.coins(&user).await?, till.stores.apple.calls.about("/notifications/history").len()), (900, 2));
    assert_eq!(sql.query("SELECT FROM jobs WHERE run_at > now() + interval '23 hours'", &[]).await?.len(), 3);
    till.finish().await
}

#[tokio::test]
async fn messages_reach_a_live_endpoint_beside_a_dead_one_and_can_be_replayed() -> Result<()> {
    let old_secret = "whsec_YW4gb2xkIHNlY3JldCBvZiAzMiBieXRlcyBpbiBhbGw=";
    let dead =
        format!("[[endpoints]]\nurl = \"http://127.0.0.1:{}/gone?token=hush\"\nsecret = \"{old_secret}\"", free_port());
    let (till, user) = (start(&dead, true).await?, new_customer());
    till.instance.stop(nix::sys::signal::Signal::SIGTERM).await?;
    let settings = std::fs::read_to_string(till.write("unused", "")?.with_file_name("tillbook.toml"))?;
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
    let attempts = json!([till.list("message-attempts?version=1").await?, till.list("attention").await?]).to_string();
    assert!(attempts.contains("could not be reached") && !attempts.contains("hush"), "{attempts}");

    till.run(&["replay", "--message", "1", "--endpoint", receiver.url()]).await?.exits(0)?;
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

#[tokio::test]
async fn the_doctor_follows_a_test_notification_and_names_each_fault() -> Result<()> {
    let till = Till::start().await?;
    till.stores.apple.set_webhook_url(&format!("{}/webhooks/apple", till.instance.url()));
    assert!(till.run(&["doctor"]).await?.exits(0)?.contains("Apple sent it, and it is in the log"));

    till.stores.apple.fail_next([Failure::Status(401)]);
    till.stores.play.fail_next("voided", [tillbook_simulator::google::Failure::Error(403, "permissionDenied")]);
    let said = till.run(&["doctor"]).await?.exits(1)?;
    assert!(
        said.matches("FAULT").count() == 2
            && said.contains("In-App Purchase key")
            && said.contains("View financial data"),
        "{said}"
    );
    Ok(())
}
