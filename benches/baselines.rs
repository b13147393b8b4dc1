//! What Tillbook is compared with: two Node services, and pgbench.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result};
use tempfile::TempDir;
use tillbook_simulator::Stores;
use tokio::process::Command;

use crate::ingest::WARM_UP;
use crate::load::{self, Connection, Request};
use crate::support::{Ran, connect, free_port, new_database, wait_until};
use crate::traffic;

const PEERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../benches/peers");

/// The two Node services, with notifications that they trust.
pub struct Peers {
    folder: TempDir,
    requests: Vec<Request>,
}

impl Peers {
    pub async fn install() -> Result<Self> {
        if !Path::new(PEERS).join("../../node_modules").exists() {
            let installed = Ran::from(Command::new("npm").arg("install").current_dir(PEERS)).await;
            installed.context("the peers need Node.js 20")?.exits(0)?;
        }
        let (stores, folder) = (Stores::start()?, TempDir::new()?);
        stores.write_settings(folder.path())?;
        Ok(Self { folder, requests: traffic::subscriptions(stores.apple.signer(), traffic::size(), 5).collect() })
    }

    /// The rate and p99 of the `library` or the `tuned` one.
    pub async fn run(&self, kind: &str) -> Result<[f64; 2]> {
        let (database, port) = (traffic::only_database().await?, free_port());
        connect(&database).await?.batch_execute(include_str!("peers/schema.sql")).await?;
        let mut node = Command::new("node");
        node.args(["server.mjs", kind, &port.to_string(), &database]).arg(self.folder.path().join("root.der"));
        let _serving = node.current_dir(PEERS).stdin(Stdio::null()).kill_on_drop(true).spawn()?;
        let url = format!("http://127.0.0.1:{port}");
        wait_until("the peer", async || Ok(Connection::open(&url).await.is_ok())).await?;
        // Gives both of its processes time to start, and its compiler time to warm up.
        tokio::time::sleep(std::time::Duration::from_secs(1)).await;
        let (warm_up, measured) = self.requests.split_at(WARM_UP);
        load::send(&url, warm_up.iter()).await?;
        let sent = load::send(&url, measured.iter()).await?;
        Ok([sent.rate(), sent.latency_ms(0.99)])
    }
}

pub struct Pgbench {
    program: PathBuf,
    database: String,
}

impl Pgbench {
    pub async fn fill() -> Result<Self> {
        let (program, database) =
            (tillbook::cluster::binaries::locate(None).await?.join("pgbench"), new_database().await?);
        Ran::from(Command::new(&program).args(["-i", "-s", "10", &database])).await?.exits(0)?;
        Ok(Self { program, database })
    }

    /// The rate of one of its built-in scripts.
    pub async fn run(&self, script: &str, seconds: usize) -> Result<f64> {
        let arguments =
            ["-M", "prepared", "-c", "64", "-j", "2", "-T", &seconds.to_string(), "-b", script, &self.database];
        let report = Ran::from(Command::new(&self.program).args(arguments)).await?.exits(0)?;
        let rate = report.lines().find_map(|line| line.strip_prefix("tps = ")?.split(' ').next()?.parse().ok());
        rate.context("pgbench gave no rate")
    }
}
