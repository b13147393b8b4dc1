//! What logs and metrics say.

use serde_json::Value;
use tillbook_simulator::apple::{Notification, Transaction};
use tillbook_simulator::google::{Failure, Purchase, Push};
use tillbook_simulator::{Delivery, day, new_customer};

use crate::support::shopping::{apple_sale, google_claim, google_sale};
use crate::support::{API_KEY, Options, Result, Till, wait_until};

#[tokio::test(flavor = "multi_thread")]
async fn logs_are_json_with_the_delivery_id_and_without_secrets() -> Result<()> {
    let till = Till::start_with(Options { messages: true, ..Options::default() }).await?;
    let (stores, customer) = (&till.stores, new_customer());
    let [pack, gone] = [(); 2].map(|()| Purchase::one_time("coins_100", day(-1)).owner(&customer));
    stores.play.fail_next(&pack.token, [Failure::Nonsense]);
    stores.play.fail_next(":consume", [Failure::Error(503, "backendError")]);
    stores.play.fail_next(&gone.token, [Failure::Error(410, "purchaseTokenNoLongerValid")]);
    let sales = [apple_sale(&till, &customer), stores.play.buy(&pack), stores.play.buy(&gone)];
    till.deliver(&sales).await?;

    let forged = stores.play.identity.forged_push_token(None)?;
    assert_eq!(till.post(&Delivery { bearer: Some(forged.clone()), ..sales[1].clone() }).await? / 100, 4);
    let stranger = tillbook_simulator::Client::new(&till.instance.url(), "a-wrong-key-0123456789")?;
    assert_eq!(stranger.send("GET", "status", None, None).await?.status, 401);
    stores.play.fail_next(&pack.token, [Failure::Error(503, "backendError")]);
    let claim = google_claim(&pack);
    till.command(&format!("customers/{customer}/claims"), &claim).await?;

    let log = till.instance.log();
    let lines = log.lines().map(serde_json::from_str).collect::<Result<Vec<Value>, _>>()?;
    for sale in &sales {
        assert!(lines.iter().any(|line| line["delivery_id"] == sale.id && line["outcome"] == "stored"), "{log}");
    }
    assert!(["will be retried", "was given up", "was refused"].iter().all(|event| log.contains(event)), "{log}");
    let (push_token, secret) = (stores.play.identity.push_token(), stores.receiver.secret());
    for secret in
        [API_KEY, "a-wrong-key", "ya29.", "PRIVATE KEY", &pack.token, &gone.token, &forged, &push_token, &secret]
    {
        assert!(!log.contains(secret), "{secret} is in\n{log}");
    }
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn metrics_count_what_happened_and_hold_what_the_alerts_use() -> Result<()> {
    let (till, customer) = (Till::start_with(Options { messages: true, ..Options::default() }).await?, new_customer());
    let sale = apple_sale(&till, &customer);
    let unreadable = till.stores.play.delivery(&Push::raw("not JSON", day(0)));
    till.deliver([&sale, &sale, &sale, &google_sale(&till, &customer), &unreadable]).await?;
    till.post(&Delivery { body: "{}".into(), ..sale }).await?;
    let pack = Transaction::consumable("coins.100", day(-1)).owner(&customer);
    let request = Notification::new("CONSUMPTION_REQUEST", &pack, day(-11.0 / 24.0));
    till.deliver([&till.stores.apple.signer().delivery(&request)]).await?;

    let read = async || anyhow::Ok(till.send("GET", "/metrics", None, None).await?.ok()?.as_str().unwrap().to_owned());
    let metrics = read().await?;
    for sample in [
        r#"deliveries_total{store="apple",outcome="stored"} 2"#,
        r#"deliveries_total{store="apple",outcome="repeat"} 2"#,
        r#"deliveries_total{store="apple",outcome="refused"} 1"#,
        r#"deliveries_total{store="google",outcome="not_understood"} 1"#,
        r#"store_calls_total{store="google",call="lookup",outcome="ok"} 1"#,
        "refund_requests_near_deadline 1.0",
        "backlog_streams 0.0",
        "database_up 1.0",
    ] {
        assert!(metrics.lines().any(|line| line == format!("tillbook_{sample}")), "{sample} is not in\n{metrics}");
    }
    let words = include_str!("../docs/alerts.yml").split(|c: char| !c.is_ascii_lowercase() && c != '_');
    for name in words.filter(|word| word.starts_with("tillbook_")) {
        assert!(metrics.lines().any(|line| line.starts_with(name)), "an alert uses {name}");
    }

    till.stores.play.fail_next("productsv2", [Failure::Error(503, "backendError"); 20]);
    till.post(&google_sale(&till, &customer)).await?;
    wait_until("a failing job", async || Ok(read().await?.contains("tillbook_failing_jobs 1.0"))).await?;
    assert!(!read().await?.contains("tillbook_job_age_seconds 0.0\n"));
    Ok(())
}
