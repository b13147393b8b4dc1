//! The answers to the stores' refund requests.

use serde_json::{Value, json};
use tillbook_simulator::apple::Failure;
use tillbook_simulator::google::Purchase;
use tillbook_simulator::{Call, Environment, day, new_customer};

use crate::support::{Options, Result, Till, wait_until};

fn bodies(calls: Vec<Call>) -> Vec<Value> {
    calls.iter().map(Call::json).collect()
}

async fn start(settings: &str) -> Result<Till> {
    Till::start_with(Options { settings: settings.into(), ..Options::default() }).await
}

async fn consent(till: &Till, customer: &str) -> Result<()> {
    till.send("PUT", &format!("customers/{customer}/consent"), Some(&json!({ "share_consumption": true })), None)
        .await?
        .ok()?;
    till.settle().await.map(drop)
}

#[tokio::test]
async fn consent_that_comes_in_time_gets_a_request_answered_by_use() -> Result<()> {
    let (till, user) = (start("[refund_requests]\npreference = \"by_use\"").await?, new_customer());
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
    let (till, user) = (start("[refund_requests]\nanswer_apple = false\nanswer_google = true").await?, new_customer());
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

#[tokio::test]
async fn the_list_and_the_report_agree_on_what_became_of_each_request() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let (kept, lost) = (till.buy("coins.100", &user, -9.0).await?, till.buy("coins.100", &user, -8.0).await?);
    let notify = |kind, pack, days: f64| till.stores.apple.notify(kind, pack, day(days));
    let [first, again, late, open] = [(&kept, -7.0), (&kept, -6.0), (&lost, -2.0), (&lost, -0.1)]
        .map(|(pack, days)| notify("CONSUMPTION_REQUEST", pack, days));
    let unknown = till.stores.play.delivery(&Purchase::one_time("coins_100", day(-4)).refund_review(0, day(-3)));
    let tested = Purchase::one_time("coins_100", day(-2)).owner(&user).environment(Environment::Sandbox);
    let (bought, review) = (till.stores.play.buy(&tested), till.stores.play.delivery(&tested.refund_review(0, day(0))));
    till.deliver([&first, &again, &late, &open, &notify("REFUND_DECLINED", &kept, -5.0), &unknown, &bought, &review])
        .await?;

    for (query, expected) in [
        ("limit=2", vec![&open, &late, &unknown, &again, &first]),
        ("state=open", vec![&open]),
        ("state=missed", vec![&late, &unknown]),
        ("state=decided", vec![&again, &first]),
        ("state=answered", vec![]),
        ("state=open&environment=sandbox", vec![&review]),
    ] {
        let listed = till.list(&format!("refund-requests?{query}")).await?;
        let ids = Vec::from_iter(listed.iter().filter_map(|request| request["delivery_id"].as_str()));
        assert_eq!(ids, Vec::from_iter(expected.iter().map(|delivery| &delivery.id)), "{query}");
    }
    let report = async |query: &str| {
        let csv = till.text(&format!("reports/refund-requests?format=csv&{query}")).await?;
        anyhow::Ok(Vec::from_iter(csv.lines().skip(1).map(String::from)))
    };
    assert_eq!(report("").await?, ["apple,USD,4,0,1,1,0,2,20.00,0.00,10.00", "google,,1,0,0,1,0,0,0.00,0.00,0.00"]);
    assert_eq!(report(&format!("to={}", day(-7).date_naive())).await?, ["apple,USD,1,0,0,0,0,1,10.00,0.00,10.00"]);
    assert_eq!(report("environment=sandbox").await?, ["google,USD,1,0,1,0,0,0,10.00,0.00,0.00"]);
    till.finish().await
}

#[tokio::test]
async fn of_the_automatic_answer_and_the_apps_only_one_reaches_apple() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    consent(&till, &user).await?;
    let pack = till.buy("coins.100", &user, -3.0).await?;
    let request = till.stores.apple.notify("CONSUMPTION_REQUEST", &pack, day(-0.1));
    till.stores.apple.fail_next([Failure::Slow(std::time::Duration::from_secs(2))]);
    assert_eq!(till.post(&request).await?, 200);
    wait_until("the automatic answer", async || Ok(till.stores.apple.failures_left() == 0)).await?;

    let answer = json!({ "delivery_status": "server_outage", "sample_content_provided": true });
    let refused = till.command(&format!("refund-requests/{}/answer", request.id), &answer).await?;
    till.settle().await?;
    assert_eq!((refused.code(), till.stores.apple.calls.about("/consumption/").len()), ("request_closed", 1));
    till.finish().await
}
