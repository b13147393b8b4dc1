//! Stated limits, and overload.

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use nix::sys::signal::Signal;
use serde_json::{Value, json};
use tillbook_simulator::apple::Notification;
use tillbook_simulator::google::Push;
use tillbook_simulator::{APP, Delivery, Environment, day, new_customer};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::support::database::CLOSE_GATE;
use crate::support::shopping::apple_sale;
use crate::support::{API_KEY, Result, Till, http};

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
    let (http, url) = (http(), format!("{}/webhooks/apple", till.instance.url()));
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

/// Opens connections that send these bytes and then nothing.
async fn stall(till: &Till, requests: impl IntoIterator<Item = String>) -> Result<Vec<TcpStream>> {
    let mut sockets = Vec::new();
    for request in requests {
        let mut socket = TcpStream::connect(till.instance.url().replace("http://", "")).await?;
        // The service may close it before everything is sent.
        _ = socket.write_all(request.as_bytes()).await;
        sockets.push(socket);
    }
    Ok(sockets)
}

#[tokio::test(flavor = "multi_thread")]
async fn stalled_uploads_keep_neither_the_stores_nor_spends_out() -> Result<()> {
    let (till, customer) = (Till::start().await?, new_customer());
    let head = format!("POST /webhooks/apple HTTP/1.1\r\nhost: till\r\ncontent-length: {MAX_BODY_BYTES}\r\n\r\n");
    let sizes = [MAX_BODY_BYTES - 1; 70].into_iter().chain((8..20).rev().flat_map(|power| [1 << power; 4]));
    let _stalled = stall(&till, sizes.map(|size| head.clone() + &" ".repeat(size))).await?;
    till.deliver([&apple_sale(&till, &customer)]).await?;
    assert_eq!(till.spend(&customer, 1, None).await?.status, 201);
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn idle_connections_make_way_when_open_files_are_few() -> Result<()> {
    let till = Till::start().await?;
    till.instance.stop(Signal::SIGTERM).await?;
    till.instance.start_with_open_files(200).await?;
    // Each is answered once, and would then be kept alive for longer than the client below waits.
    let _idle = stall(&till, vec!["GET /healthz HTTP/1.1\r\nhost: till\r\n\r\n".to_owned(); 250]).await?;
    assert_eq!(till.send("GET", "/readyz", None, None).await?.status, 200);
    assert_eq!(till.post(&apple_sale(&till, &new_customer())).await?, 200);
    Ok(())
}

#[tokio::test]
async fn json_that_would_swell_when_parsed_is_refused() -> Result<()> {
    let till = Till::start().await?;
    for swelling in [json!(vec![json!({ "": 0 }); 50_000]), json!(vec![0; 400_000])] {
        assert_eq!(till.command("payout-runs", &json!({ "exclude": swelling })).await?.code(), "too_large");
    }
    let creators = Vec::from_iter((0..50_000).map(|number| number.to_string()));
    assert_eq!(till.command("payout-runs", &json!({ "exclude": creators })).await?.status, 201);
    Ok(())
}
