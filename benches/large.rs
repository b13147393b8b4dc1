//! Ten minutes of mixed load, and then everything that users call on the database that it leaves.

use std::cell::Cell;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tillbook_simulator::day;

use crate::figures::{knob, measure, megabytes, millis, percentile, rounded};
use crate::ingest::{self, RATE_AND_P99};
use crate::load::{self, Connection};
use crate::support::Till;
use crate::traffic;

const PROJECTIONS: &str =
    "streams, entries, charges, restores, lots, customers, payout_runs, payouts, refund_requests, totals,
    totals_pending, earnings, earnings_pending, delivery_counts";
const QUEUES: &str = "SELECT sum(pg_total_relation_size(name))::float8 / 1e6
    FROM unnest('{dirty,announcements,jobs,totals_pending,earnings_pending,delivery_counts}'::regclass[]) name";

pub async fn run() -> Result<()> {
    let till = traffic::start().await?;
    let customers = traffic::customers(&till, 1000).await?;
    soak(&till, &customers, 1).await?;
    let small = time_everything(&till, &customers[0]).await?;
    soak(&till, &customers, knob("BENCH_SECONDS", 600)).await?;
    let sql = till.sql().await?;
    let counts = "SELECT (SELECT count(*) FROM events), (SELECT count(*) FROM reporting.postings), pg_database_size(current_database())";
    let counts = sql.query_one(counts, &[]).await?;
    let [events, postings, bytes] = [0, 1, 2].map(|index| counts.get::<_, i64>(index));
    println!("The database now has {events} events and {postings} postings, in {} MB", bytes / 1_000_000);

    measure("Apple, on this log", RATE_AND_P99, async || ingest::deliver(&till, &ingest::signed(&till, 5)).await)
        .await?;
    println!("Milliseconds on the small database, and on this one:");
    for ((what, small), (_, large)) in small.into_iter().zip(time_everything(&till, &customers[0]).await?) {
        println!("{:>8} {:>8}  {what}", rounded(small), rounded(large));
    }

    let events = sql.query_one("SELECT count(*)::float8 FROM events", &[]).await?.get::<_, f64>(0);
    let rebuild =
        async |arguments: &[&str]| timed(&till, arguments).await.map(|[ms, peak]| [events / ms * 1000.0, peak]);
    measure("rebuild --check", ["events a second", "MB"], async || rebuild(&["rebuild", "--check"]).await).await?;
    measure("rebuild into empty tables", ["events a second", "MB"], async || {
        sql.batch_execute(&format!("TRUNCATE {PROJECTIONS}")).await?;
        rebuild(&["rebuild"]).await
    })
    .await
    .map(drop)
}

/// Notifications, gifts and reads at once, as fast as they are answered. The notifications are signed meanwhile.
async fn soak(till: &Till, customers: &[String], seconds: usize) -> Result<()> {
    let (url, sql, is_loaded) = (till.instance.url(), till.sql().await?, Cell::new(true));
    let load = async {
        let notifications =
            std::iter::repeat_with(|| traffic::subscriptions(till.stores.apple.signer(), 5000, 5)).flatten();
        let sent = tokio::try_join!(
            load::send(&url, load::during(seconds, notifications)),
            load::send_paced(
                &url,
                4,
                Duration::from_millis(16),
                load::during(seconds, traffic::gifts(customers, "ada"))
            ),
            load::send_paced(&url, 4, Duration::from_millis(8), load::during(seconds, traffic::reads(customers))),
        );
        is_loaded.set(false);
        sent
    };
    let watch = async {
        let (mut samples, mut due) = (Vec::new(), Instant::now());
        while is_loaded.get() {
            tokio::time::sleep(Duration::from_millis(100)).await;
            if due.elapsed() > Duration::from_secs(seconds as u64) / 10 - Duration::from_millis(100) {
                due = Instant::now();
                let resident =
                    till.instance.pid().and_then(|pid| megabytes(pid, "VmRSS")).context("serve has ended")?;
                samples.push(format!("{resident:.0}/{:.0}", sql.query_one(QUEUES, &[]).await?.get::<_, f64>(0)));
            }
        }
        anyhow::Ok(samples)
    };
    let ((notifications, gifts, reads), samples) = tokio::try_join!(load, watch)?;
    let backlog = till.status().await?.streams;
    till.settle().await?;
    let [notifications, gifts, reads] =
        [notifications, gifts, reads].map(|sent| format!("{} (p99 {:.0} ms)", sent.count(), sent.latency_ms(0.99)));
    println!(
        "In {seconds} s: {notifications} notifications, {gifts} gifts, {reads} reads; {backlog} streams behind at the end"
    );
    println!("MB of serve/queue tables at each tenth: {}", samples.join(" "));
    Ok(())
}

/// A command's milliseconds and peak megabytes.
pub async fn timed(till: &Till, arguments: &[&str]) -> Result<[f64; 2]> {
    let (began, mut peak) = (Instant::now(), 0.0);
    let mut child = till.instance.command(arguments).stdout(Stdio::null()).spawn()?;
    let pid = child.id().context("it has not started")?;
    loop {
        peak = megabytes(pid, "VmHWM").unwrap_or(peak);
        if let Ok(status) = tokio::time::timeout(Duration::from_millis(20), child.wait()).await {
            ensure!(status?.success(), "{arguments:?} failed");
            return Ok([millis(began.elapsed()), peak]);
        }
    }
}

async fn time_everything(till: &Till, customer: &str) -> Result<Vec<(String, f64)>> {
    let charges = till.get(&format!("customers/{customer}/charges")).await?;
    let purchase = charges["data"].as_array().into_iter().flatten().find_map(|charge| charge["reference"].as_str());
    let month = format!("from={}&to={}", day(-60.0).date_naive(), day(-30.0).date_naive());
    let known_at = day(1.0).format("%FT%TZ");
    let paths = format!(
        "status customers/ID customers/ID/history customers/ID/charges customers/ID/profile creators/ada creators/ada/statement
        purchases/{} attention refund-requests changes payout-runs journal?{month} reports/sales?{month} reports/sales?by=day,product,country
        reports/store-payouts reports/trial-balance reports/trial-balance?known_at={known_at} reports/deferred-revenue
        reports/creator-liabilities reports/refund-requests?{month} reports/repeats",
        purchase.context("the customer has no purchase")?
    );
    let mut requests: Vec<(String, Vec<load::Request>)> = Vec::new();
    for path in paths.split_whitespace() {
        requests.push((format!("GET {path}"), vec![load::get(&path.replace("ID", customer)); 3]));
    }
    let coins = r#"{"wallet":"coins","amount":1}"#;
    for (path, body) in [("customers/ID/spends", coins), ("customers/ID/grants", coins), ("payout-runs", "{}")] {
        requests.push((
            format!("POST {path}"),
            (0..3).map(|_| load::command(&path.replace("ID", customer), body)).collect(),
        ));
    }

    let (mut connection, mut timings) = (Connection::open(&till.instance.url()).await?, Vec::new());
    for (what, requests) in requests {
        let mut runs = Vec::new();
        for request in requests {
            let began = Instant::now();
            connection.send(&request).await?;
            runs.push(millis(began.elapsed()));
        }
        timings.push((what, percentile(runs, 0.5)));
    }
    let (today, last_month) = (day(0.0).date_naive(), day(-32.0).format("%Y-%m"));
    let exports = ["--format csv --summary", &format!("--format csv --from {today} --to {today}"), "--format hledger"];
    let commands = exports.map(|options| format!("export journal {options}")).into_iter();
    for command in
        commands.chain([format!("close {last_month} --dry-run"), "catalog apply catalog.toml".into(), "verify".into()])
    {
        let [ms, peak] = timed(till, &Vec::from_iter(command.split(' '))).await?;
        ensure!(peak < 300.0, "{command} took {peak} MB");
        timings.push((command, ms));
    }
    Ok(timings)
}
