//! Stated limits, overload, and what logs and metrics say.

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use serde_json::{Value, json};
use tillbook_simulator::apple::{Notification, Transaction};
use tillbook_simulator::google::{Failure, Purchase, Push};
use tillbook_simulator::{APP, Delivery, Environment, day, new_customer};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::support::database::{CLOSE_GATE, apple_sale, google_sale};
use crate::support::{API_KEY, Options, Result, Till, wait_until};

const MAX_BODY_BYTES: usize = 1 << 20;

fn padded(delivery: Delivery, bytes: usize) -> Delivery {
    Delivery { body: delivery.body.clone() + &" ".repeat(bytes - delivery.body.len()), ..delivery }
}

/// Sends these bytes and no more, and returns the status line, or nothing if the connection is just closed.
async fn raw(till: &Till, request: &str) -> Result<String> {
    let (mut socket, mut answer) = (TcpStream::connect(till.instance.url().replace("http://", "")).await?, [0; 12]);
    socket.write_all(request.as_bytes()).await?;
    let length = tokio::time::timeout(std::time::Duration::from_secs(60), socket.read(&mut answer)).await??;
    Ok(String::from_utf8_lossy(&answer[..length]).into())
}

#[tokio::test(flavor = "multi_thread")]
async fn bodies_nesting_and_pages_have_limits() -> Result<()> {
    let (till, customer) = (Till::start().await?, new_customer());
    assert_eq!(till.post(&padded(apple_sale(&till, &customer), MAX_BODY_BYTES)).await?, 200);
    let over = MAX_BODY_BYTES + 1;
    for path in ["/webhooks/apple", "/webhooks/google", "/v1/customers/ada/spends"] {
        let head = format!("POST {path} HTTP/1.1\r\nhost: till\r\nauthorization: Bearer {API_KEY}\r\n");
        let chunked = format!("transfer-encoding: chunked\r\n\r\n{over:x}\r\n{}", " ".repeat(over));
        for rest in [format!("content-length: {over}\r\n\r\n"), chunked] {
            assert_eq!(raw(&till, &format!("{head}{rest}")).await?, "HTTP/1.1 413", "{path}");
        }
    }

    let deep = format!(r#"{{"deep":{}{}}}"#, "[".repeat(100_000), "]".repeat(100_000));
    let head = format!("POST /v1/customers/ada/spends HTTP/1.1\r\nhost: till\r\nauthorization: Bearer {API_KEY}");
    assert_eq!(raw(&till, &format!("{head}\r\ncontent-length: {}\r\n\r\n{deep}", deep.len())).await?, "HTTP/1.1 400");
    assert_eq!(till.post(&Delivery { body: deep.clone(), ..apple_sale(&till, &customer) }).await?, 400);
    // What is authentic is stored however deep it is.
    let payload = deep.replacen('{', r#"{"notificationUUID":"deep","#, 1);
    let body = json!({"signedPayload": till.stores.apple.signer().sign_bytes(payload.as_bytes())}).to_string();
    let signed = Delivery { body, ..apple_sale(&till, &customer) };
    assert_eq!(till.deliver([&signed, &till.stores.play.delivery(&Push::raw(deep, day(0)))]).await?.deliveries, 3);

    for (query, status) in [("limit=1000", 200), ("limit=1001", 422), ("limit=0", 422), ("cursor=nonsense", 422)] {
        assert_eq!(till.send("GET", &format!("refund-requests?{query}"), None, None).await?.status, status, "{query}");
    }
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn slow_clients_are_cut_off_and_hold_up_nobody() -> Result<()> {
    let till = Till::start().await?;
    let head = "POST /webhooks/apple HTTP/1.1\r\nhost: till\r\n";
    let (half_a_body, sale) = (format!("{head}content-length: 100\r\n\r\n{{"), apple_sale(&till, &new_customer()));
    let slow = futures_util::future::try_join_all([head, &half_a_body].repeat(20).into_iter().map(|it| raw(&till, it)));
    let (answers, status) = tokio::try_join!(slow, till.post(&sale))?;
    assert!(answers.iter().all(|answer| answer == "HTTP/1.1 408") && status == 200, "{answers:?}");
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn past_capacity_a_request_is_refused_without_waiting() -> Result<()> {
    let till = Till::start().await?;
    let body = json!({"signedPayload": "", "padding": " ".repeat(MAX_BODY_BYTES - 30_000)});
    let requests = Vec::from_iter((0..80).map(|_| {
        let mut body = body.clone();
        let test = Notification::test(APP, Environment::Production, day(0));
        body["signedPayload"] = till.stores.apple.signer().notification(&test).into();
        Delivery { body: body.to_string(), ..till.stores.apple.signer().delivery(&test) }
    }));
    let gate = till.sql().await?;
    gate.batch_execute(CLOSE_GATE).await?;
    let (http, url) =
        (reqwest::Client::builder().no_proxy().build()?, format!("{}/webhooks/apple", till.instance.url()));
    let mut answers =
        FuturesUnordered::from_iter(requests.iter().map(|it| http.post(&url).body(it.body.clone()).send()));

    // A refusal can close the connection before the client has sent everything.
    let first = loop {
        if let Ok(answer) = answers.next().await.expect("a request is answered") {
            break answer;
        }
    };
    assert_eq!((first.status().as_u16(), &first.json::<Value>().await?["code"]), (503, &json!("overloaded")));
    drop(gate);
    answers.count().await;
    assert_eq!(till.deliver(&requests).await?.deliveries, 80);
    till.finish().await
}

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
    let claim = json!({"store": "google", "package_name": APP, "purchase_token": pack.token, "kind": "one_time"});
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
