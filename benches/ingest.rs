//! Notifications: verified, stored and projected.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use nix::sys::signal::Signal;
use tillbook_simulator::new_customer;

use crate::baselines::Peers;
use crate::figures::{self, measure, millis, percentile, rounded};
use crate::load::{self, CONNECTIONS, Connection, Request};
use crate::support::Till;
use crate::traffic;

/// Requests that are not timed, while Tillbook or a peer opens its connections.
pub const WARM_UP: usize = 1000;
pub const RATE_AND_P99: [&str; 2] = ["a second", "ms p99"];

pub fn signed(till: &Till, events_a_stream: usize) -> Vec<Request> {
    traffic::subscriptions(till.stores.apple.signer(), traffic::size(), events_a_stream).collect()
}

/// Timed until the backlog is empty.
pub async fn deliver(till: &Till, requests: &[Request]) -> Result<[f64; 2]> {
    let sent = load::send(&till.instance.url(), requests.iter()).await?;
    till.settle().await?;
    Ok([sent.rate(), sent.latency_ms(0.99)])
}

/// The rate and p99 on a new database, and the bytes of a request, of its log, and of all its rows.
async fn new_notifications(events_a_stream: usize) -> Result<[f64; 5]> {
    let till = traffic::start().await?;
    let requests = signed(&till, events_a_stream);
    let (warm_up, measured) = requests.split_at(WARM_UP);
    deliver(&till, warm_up).await?;
    let [rate, p99] = deliver(&till, measured).await?;
    ensure!(till.status().await?.deliveries == requests.len() as u64, "not every notification was logged");
    let sizes = "SELECT pg_total_relation_size('events')::float8, (SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables)::float8";
    let (sizes, count) = (till.sql().await?.query_one(sizes, &[]).await?, requests.len() as f64);
    let body = requests.iter().map(Vec::len).sum::<usize>() as f64;
    Ok([rate, p99, body / count, sizes.get::<_, f64>(0) / count, sizes.get::<_, f64>(1) / count])
}

/// The three take turns, so that a machine whose speed drifts favours none.
pub async fn beside_peers() -> Result<()> {
    let (peers, mut runs) = (Peers::install().await?, [const { Vec::new() }; 3]);
    for _ in 0..figures::runs() {
        runs[0].push(peers.run("library").await?);
        runs[1].push(peers.run("tuned").await?);
        let [rate, p99, ..] = new_notifications(5).await?;
        runs[2].push([rate, p99]);
    }
    let [library, tuned, own] = [("The library peer", 0), ("The tuned peer", 1), ("Tillbook", 2)]
        .map(|(what, index)| figures::medians(what, RATE_AND_P99, &runs[index])[0]);
    println!("Tillbook is {} and {} times as fast", rounded(own / library), rounded(own / tuned));
    Ok(())
}

/// On a log that has ten times as many events as a run sends.
async fn on_a_longer_log() -> Result<()> {
    let till = traffic::start().await?;
    for _ in 0..10 {
        deliver(&till, &signed(&till, 5)).await?;
    }
    let run = async || deliver(&till, &signed(&till, 5)).await;
    measure("Apple, on a log ten times larger", RATE_AND_P99, run).await.map(drop)
}

pub async fn apple() -> Result<()> {
    let names = ["a second", "ms p99", "bytes a request", "bytes of log each", "bytes in all tables each"];
    let [rate, ..] = measure("Apple, 5 events a stream", names, async || new_notifications(5).await).await?;
    measure("Apple, 36 events a stream", names, async || new_notifications(36).await).await?;
    on_a_longer_log().await?;

    let till = traffic::start().await?;
    let (requests, sql) = (signed(&till, 5), till.sql().await?);
    deliver(&till, &requests).await?;
    let rows =
        "SELECT ((SELECT count(*) FROM events) + (SELECT count(*) FROM entries) + (SELECT count(*) FROM jobs))::float8";
    measure("Apple repeats", ["a second", "ms p99", "rows added"], async || {
        let before: f64 = sql.query_one(rows, &[]).await?.get(0);
        let [rate, p99] = deliver(&till, &requests).await?;
        Ok([rate, p99, sql.query_one(rows, &[]).await?.get::<_, f64>(0) - before])
    })
    .await?;
    let freshness = async || freshness(&till, rate / 2.0).await;
    measure("From 200 to visible, at half load", ["ms p99", "ms median"], freshness).await.map(drop)
}

async fn freshness(till: &Till, rate: f64) -> Result<[f64; 2]> {
    let (url, requests, is_loaded) = (till.instance.url(), signed(till, 5), Cell::new(true));
    let load = async {
        let interval = Duration::from_secs_f64(CONNECTIONS as f64 / rate);
        load::send_paced(&url, CONNECTIONS, interval, load::during(10, requests.iter()))
            .await
            .map(|_| is_loaded.set(false))
    };
    let probe = async {
        let (mut connection, mut delays) = (Connection::open(&url).await?, Vec::new());
        while is_loaded.get() {
            let customer = new_customer();
            connection.send(&traffic::pack(till, &customer, 1)).await?;
            let (acknowledged, read) = (Instant::now(), load::get(&format!("customers/{customer}")));
            while !String::from_utf8_lossy(connection.send(&read).await?).contains("coins") {
                tokio::time::sleep(Duration::from_millis(2)).await;
            }
            delays.push(millis(acknowledged.elapsed()));
        }
        anyhow::Ok(delays)
    };
    let ((), delays) = tokio::try_join!(load, probe)?;
    Ok([percentile(delays.clone(), 0.99), percentile(delays, 0.5)])
}

fn pushes(till: &Till, count: usize) -> Vec<Request> {
    traffic::pushes(till).take(count).collect()
}

pub async fn google() -> Result<()> {
    measure("Google pushes acknowledged, with lookups at Google's quota", RATE_AND_P99, async || {
        let till = traffic::start().await?;
        till.instance.stop(Signal::SIGTERM).await?;
        let mut serve = till.instance.command(&["serve"]);
        let log = std::fs::File::create(till.write("quota.log", "")?)?;
        let _serving = serve.env_remove("TILLBOOK_GOOGLE__QUERIES_PER_MINUTE").stderr(log).spawn()?;
        let requests = pushes(&till, traffic::size());
        till.patient(Duration::from_secs(10)).settle().await?;
        let sent = load::send(&till.instance.url(), requests.iter()).await?;
        Ok([sent.rate(), sent.latency_ms(0.99)])
    })
    .await?;
    measure("Google purchases looked up, booked and consumed, with no quota", RATE_AND_P99, async || {
        let till = traffic::start().await?;
        deliver(&till, &pushes(&till, traffic::size() / 10)).await
    })
    .await
    .map(drop)
}
