//! Ten minutes of mixed load, and then everything that users call on the database that it leaves.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::figures::{knob, measure, megabytes, rounded};
use crate::ingest::{self, RATE_AND_P99};
use crate::load;
use crate::support::Till;
use crate::support::database::empty_projections;
use crate::tour::{self, timed};
use crate::traffic;

const QUEUES: &str = "SELECT sum(pg_total_relation_size(name))::float8 / 1e6
    FROM unnest('{dirty,announcements,jobs,totals_pending,earnings_pending,delivery_counts}'::regclass[]) name";
const SCANNED: &str = "SELECT string_agg(relname || ' ' || seq_tup_read, ', ' ORDER BY seq_tup_read DESC)
    FROM pg_stat_user_tables WHERE seq_tup_read > 0";

pub async fn run() -> Result<()> {
    let till = traffic::start().await?;
    let customers = traffic::customers(&till, 1000).await?;
    soak(&till, &customers, 1).await?;
    let small = tour::time_everything(&till, &customers[0]).await?;
    let sql = till.sql().await?;
    sql.batch_execute("SELECT pg_stat_reset()").await?;
    soak(&till, &customers, knob("BENCH_SECONDS", 600)).await?;
    let scanned: Option<String> = sql.query_one(SCANNED, &[]).await?.get(0);
    println!("Rows read by sequential scans: {}", scanned.unwrap_or_default());
    let counts = "SELECT (SELECT count(*) FROM events), (SELECT count(*) FROM reporting.postings), pg_database_size(current_database())";
    let counts = sql.query_one(counts, &[]).await?;
    let [events, postings, bytes] = [0, 1, 2].map(|index| counts.get::<_, i64>(index));
    println!("The database now has {events} events and {postings} postings, in {} MB", bytes / 1_000_000);

    measure("Apple, on this log", RATE_AND_P99, async || ingest::deliver(&till, &ingest::signed(&till, 5)).await)
        .await?;
    println!("Milliseconds on the small database, and on this one:");
    for ((what, small), (_, large)) in small.into_iter().zip(tour::time_everything(&till, &customers[0]).await?) {
        println!("{:>8} {:>8}  {what}", rounded(small), rounded(large));
    }

    let events = sql.query_one("SELECT count(*)::float8 FROM events", &[]).await?.get::<_, f64>(0);
    let rebuild =
        async |arguments: &[&str]| timed(&till, arguments).await.map(|[ms, peak]| [events / ms * 1000.0, peak]);
    measure("rebuild --check", ["events a second", "MB"], async || rebuild(&["rebuild", "--check"]).await).await?;
    measure("rebuild into empty tables", ["events a second", "MB"], async || {
        empty_projections(&sql).await?;
        rebuild(&["rebuild"]).await
    })
    .await
    .map(drop)
}

/// Apple's notifications as fast as they are signed and answered, with a steady flow of everything else.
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
                load::during(seconds, traffic::scattered_gifts(customers))
            ),
            load::send_paced(&url, 1, Duration::from_millis(50), load::during(seconds, traffic::pushes(till))),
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
    let ((notifications, gifts, pushes, reads), samples) = tokio::try_join!(load, watch)?;
    let backlog = till.status().await?.streams;
    till.settle().await?;
    let [notifications, gifts, pushes, reads] = [notifications, gifts, pushes, reads]
        .map(|sent| format!("{} (p99 {:.0} ms)", sent.count(), sent.latency_ms(0.99)));
    println!(
        "In {seconds} s: {notifications} from Apple, {pushes} from Google, {gifts} gifts, {reads} reads; {backlog} streams behind at the end"
    );
    println!("MB of serve/queue tables at each tenth: {}", samples.join(" "));
    Ok(())
}
