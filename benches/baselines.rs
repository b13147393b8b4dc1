//! What Tillbook is compared with: two Node services, and pgbench.

use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result};
use tillbook_simulator::Stores;
use tokio::process::Command;

use crate::figures::measure;
use crate::ingest::{RATE_AND_P99, WARM_UP};
use crate::load::{self, Connection};
use crate::support::{Ran, connect, free_port, wait_until};
use crate::traffic;

const PEERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../benches/peers");
const SECONDS: usize = 8;

pub async fn peers(kinds: &[&str]) -> Result<()> {
    if !Path::new(PEERS).join("../../node_modules").exists() {
        Ran::from(Command::new("npm").arg("install").current_dir(PEERS))
            .await
            .context("the peers need Node.js 20")?
            .exits(0)?;
    }
    let (stores, folder) = (Stores::start()?, tempfile::tempdir()?);
    stores.write_settings(folder.path())?;
    let requests: Vec<_> = traffic::subscriptions(stores.apple.signer(), traffic::size(), 5).collect();
    for kind in kinds {
        measure(&format!("The {kind} peer"), RATE_AND_P99, async || {
            let (database, port) = (traffic::only_database().await?, free_port());
            connect(&database).await?.batch_execute(include_str!("peers/schema.sql")).await?;
            let mut node = Command::new("node");
            node.args(["server.mjs", kind, &port.to_string(), &database]).arg(folder.path().join("root.der"));
            let _serving = node.current_dir(PEERS).stdin(Stdio::null()).kill_on_drop(true).spawn()?;
            let url = format!("http://127.0.0.1:{port}");
            wait_until("the peer", async || Ok(Connection::open(&url).await.is_ok())).await?;
            // Gives both of its processes time to start, and its compiler time to warm up.
            tokio::time::sleep(std::time::Duration::from_secs(1)).await;
            let (warm_up, measured) = requests.split_at(WARM_UP);
            load::send(&url, warm_up.iter()).await?;
            let sent = load::send(&url, load::during(SECONDS, measured.iter())).await?;
            Ok([sent.rate(), sent.latency_ms(0.99)])
        })
        .await?;
    }
    Ok(())
}

pub async fn pgbench(scripts: &[&str]) -> Result<()> {
    let (program, database) =
        (tillbook::cluster::binaries::locate(None).await?.join("pgbench"), traffic::only_database().await?);
    Ran::from(Command::new(&program).args(["-i", "-s", "10", &database])).await?.exits(0)?;
    for script in scripts {
        measure(&format!("pgbench {script}"), ["a second"], async || {
            let arguments = ["-M", "prepared", "-c", "64", "-j", "2", "-T", "6", "-b", script, &database];
            let report = Ran::from(Command::new(&program).args(arguments)).await?.exits(0)?;
            let rate = report.lines().find_map(|line| line.strip_prefix("tps = ")?.split(' ').next()?.parse().ok());
            Ok([rate.context("pgbench gave no rate")?])
        })
        .await?;
    }
    Ok(())
}
