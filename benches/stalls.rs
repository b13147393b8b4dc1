//! Real traffic beside clients that stall, or that send JSON which swells when it is parsed.

use std::time::Duration;

use anyhow::{Context, Result};
use futures_util::future::join_all;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::Signal;
use serde_json::json;
use tillbook_simulator::new_customer;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

use crate::figures::{measure, megabytes};
use crate::load::{self, Request};
use crate::support::Till;
use crate::traffic;

const SECONDS: usize = 8;
const MEBIBYTE: usize = 1 << 20;
/// With `INTERVAL`, 400 real requests a second.
const REAL_CONNECTIONS: usize = 8;
const INTERVAL: Duration = Duration::from_millis(20);

/// What many clients each send, once a second on a new connection.
#[derive(Clone)]
struct Crowd {
    name: &'static str,
    clients: usize,
    request: Request,
    /// The service's limit on open files.
    open_files: u32,
}

fn crowds() -> [Crowd; 4] {
    let head = "POST /webhooks/apple HTTP/1.1\r\nhost: localhost\r\n";
    let upload = format!("{head}content-length: {MEBIBYTE}\r\n\r\n{}", " ".repeat(MEBIBYTE - 1));
    let headers = format!("{head}padding: {}", "a".repeat(120_000));
    let swelling = json!({ "exclude": vec![json!({ "": 0 }); MEBIBYTE / 8] }).to_string();
    let crowd = |name, clients, request| Crowd { name, clients, request, open_files: 16_384 };
    [
        crowd("stalled uploads", 200, upload.into()),
        crowd("unfinished headers", 6000, headers.into()),
        crowd("swelling requests", 60, load::command("payout-runs", &swelling)),
        Crowd { open_files: 1024, ..crowd("idle connections, with 1,024 open files", 2000, load::get("status")) },
    ]
}

/// Sends the request, and keeps the connection open without reading from it.
async fn stall(address: &str, request: &[u8]) -> Option<TcpStream> {
    let mut socket = TcpStream::connect(address).await.ok()?;
    socket.write_all(request).await.ok()?;
    Some(socket)
}

/// Never ends.
async fn gather(url: &str, crowd: &Crowd) {
    let address = url.trim_start_matches("http://");
    let client = async || loop {
        let pause = tokio::time::sleep(Duration::from_secs(1));
        let (_socket, ()) = tokio::join!(stall(address, &crowd.request), pause);
    };
    join_all((0..crowd.clients).map(|_| client())).await;
}

/// Fails if a real request does.
async fn beside(till: &Till, customers: &[String], crowd: &Crowd) -> Result<[f64; 3]> {
    till.instance.stop(Signal::SIGTERM).await?;
    till.instance.start_with_open_files(crowd.open_files).await?;
    let url = till.instance.url();
    let sales = std::iter::repeat_with(|| traffic::pack(till, &new_customer(), 1));
    let real = sales.zip(traffic::gifts(customers, "ada")).flat_map(|(sale, gift)| [sale, gift]);

    // The crowd has a thread of its own, so that real requests do not queue behind it in this process.
    let (stop, stopped) = tokio::sync::oneshot::channel::<()>();
    let (crowd, crowds_url) = (crowd.clone(), url.clone());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let crowding = tokio::task::spawn_blocking(move || {
        runtime.block_on(futures_util::future::select(Box::pin(gather(&crowds_url, &crowd)), stopped));
    });
    let sent = load::send_paced(&url, REAL_CONNECTIONS, INTERVAL, load::during(SECONDS, real)).await;
    drop(stop);
    crowding.await?;

    let sent = sent?;
    let peak = till.instance.pid().and_then(|pid| megabytes(pid, "VmHWM")).context("the service has ended")?;
    Ok([peak, sent.latency_ms(0.5), sent.latency_ms(0.99)])
}

pub async fn run() -> Result<()> {
    let (_, most_files) = getrlimit(Resource::RLIMIT_NOFILE)?;
    setrlimit(Resource::RLIMIT_NOFILE, most_files, most_files)?;
    let till = traffic::start().await?;
    let customers = traffic::customers(&till, 100).await?;
    for crowd in crowds() {
        let what = format!("Notifications and gifts beside {} {}", crowd.clients, crowd.name);
        measure(&what, ["MB at most", "ms median", "ms p99"], async || beside(&till, &customers, &crowd).await).await?;
    }
    Ok(())
}
