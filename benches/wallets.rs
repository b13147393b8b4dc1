//! Gifts and reads.

use std::time::Duration;

use anyhow::Result;

use crate::baselines::Pgbench;
use crate::figures::{knob, measure, rounded};
use crate::load::{self, Request};
use crate::support::Till;
use crate::traffic;

const SECONDS: usize = 6;

/// Each run follows one of pgbench.
pub async fn throughput() -> Result<()> {
    let till = traffic::start().await?;
    let (url, customers) = (till.instance.url(), traffic::customers(&till, 1000).await?);
    // Each customer also has a subscription, so that a read has entitlements to work out.
    let signer = till.stores.apple.signer();
    load::send(&url, customers.iter().map(|customer| traffic::subscribed(signer, customer))).await?;
    let (pgbench, names) = (Pgbench::fill().await?, |baseline| ["a second", "ms p99", baseline]);
    let [gifts, _, writes] = measure("Gifts from 1,000 customers to one creator", names("TPC-B"), async || {
        let baseline = pgbench.run("tpcb-like", SECONDS).await?;
        let sent = load::send(&url, load::during(SECONDS, traffic::gifts(&customers, "ada"))).await?;
        till.settle().await?;
        Ok([sent.rate(), sent.latency_ms(0.99), baseline])
    })
    .await?;
    let [reads, _, selects] = measure("Customer reads", names("select-only"), async || {
        let baseline = pgbench.run("select-only", SECONDS).await?;
        let sent = load::send(&url, load::during(SECONDS, traffic::reads(&customers))).await?;
        Ok([sent.rate(), sent.latency_ms(0.99), baseline])
    })
    .await?;
    println!("They are {} and {} times as fast as pgbench", rounded(gifts / writes), rounded(reads / selects));
    Ok(())
}

/// The median latency of requests sent one at a time.
async fn latency(till: &Till, requests: impl Iterator<Item = Request>) -> Result<f64> {
    Ok(load::send_paced(&till.instance.url(), 1, Duration::ZERO, requests.take(1000)).await?.latency_ms(0.5))
}

pub async fn long_histories() -> Result<()> {
    let (till, gifts) = (traffic::start().await?, knob("BENCH_GIFTS", 1_000_000));
    let regulars = traffic::customers(&till, 10).await?;
    load::send_paced(&till.instance.url(), 256, Duration::ZERO, traffic::gifts(&regulars, "ada").take(gifts)).await?;
    till.settle().await?;
    measure(
        &format!("A spend, on a wallet with {} earlier spends", gifts / 10),
        ["times that on a new one", "ms", "ms on a new one"],
        async || {
            let newcomer = traffic::customers(&till, 1).await?;
            let (old, new) = (
                latency(&till, traffic::gifts(&regulars[..1], "ada")).await?,
                latency(&till, traffic::gifts(&newcomer, "bob")).await?,
            );
            Ok([old / new, old, new])
        },
    )
    .await?;
    load::send(&till.instance.url(), traffic::gifts(&regulars, "cyd").take(1)).await?;
    tokio::time::sleep(Duration::from_secs(6)).await;
    measure(
        &format!("A read of a creator with {gifts} gifts"),
        ["times that of one with one", "ms", "ms with one"],
        async || {
            let read = async |creator: &str| {
                latency(&till, std::iter::repeat(load::get(&format!("creators/{creator}")))).await
            };
            let (old, new) = (read("ada").await?, read("cyd").await?);
            Ok([old / new, old, new])
        },
    )
    .await
    .map(drop)
}
