//! Measures Tillbook beside its baselines, on one PostgreSQL with fsync on. See `docs/performance.md`.
//!
//! `cargo bench --bench speed` runs every part, and `-- ingest wallets` after it runs some.

mod baselines;
mod figures;
mod files;
mod ingest;
mod large;
mod load;
mod stalls;
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../tests/support/mod.rs"]
mod support;
mod tour;
mod traffic;
mod wallets;

use anyhow::{Result, ensure};

const PARTS: [&str; 9] = ["peers", "ingest", "google", "wallets", "history", "large", "files", "stalls", "slow-disk"];

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let asked: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    ensure!(asked.iter().all(|part| PARTS.contains(&part.as_str())), "the parts are {PARTS:?}");
    for part in PARTS.into_iter().filter(|part| asked.is_empty() || asked.iter().any(|asked| asked == part)) {
        println!("\n## {part}");
        match part {
            "peers" => ingest::beside_peers().await?,
            "ingest" => ingest::apple().await?,
            "google" => ingest::google().await?,
            "wallets" => wallets::throughput().await?,
            "history" => wallets::long_histories().await?,
            "large" => large::run().await?,
            "files" => files::run().await?,
            "stalls" => stalls::run().await?,
            _ => slow_disk().await?,
        }
    }
    Ok(())
}

/// Makes each commit take 2 ms, as on a network disk.
async fn slow_disk() -> Result<()> {
    let sql = support::connect(&support::cluster().await.url("postgres")).await?;
    for statement in
        ["ALTER SYSTEM SET commit_delay = 2000", "ALTER SYSTEM SET commit_siblings = 0", "SELECT pg_reload_conf()"]
    {
        sql.batch_execute(statement).await?;
    }
    ingest::beside_peers().await?;
    wallets::throughput().await
}
