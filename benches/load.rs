//! A load generator that takes as little as it can of the cores that it shares with what it measures.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use futures_util::future::try_join_all;
use tillbook_simulator::{Delivery, new_customer};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::figures::{millis, percentile};
use crate::support::API_KEY;

pub const CONNECTIONS: usize = 64;

/// An HTTP request, ready to be written.
pub type Request = Vec<u8>;

fn request(line: &str, bearer: &str, more: &str, body: &str) -> Request {
    let head = format!("{line} HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {bearer}\r\ncontent-type: application/json");
    format!("{head}\r\n{more}content-length: {}\r\n\r\n{body}", body.len()).into()
}

pub fn webhook(delivery: &Delivery) -> Request {
    request(&format!("POST /webhooks/{}", delivery.store.name()), delivery.bearer.as_deref().unwrap_or("none"), "", &delivery.body)
}

pub fn get(path: &str) -> Request {
    request(&format!("GET /v1/{path}"), API_KEY, "", "")
}

pub fn command(path: &str, body: &str) -> Request {
    request(&format!("POST /v1/{path}"), API_KEY, &format!("idempotency-key: {}\r\n", new_customer()), body)
}

pub struct Connection(TcpStream, Vec<u8>);

impl Connection {
    pub async fn open(url: &str) -> Result<Self> {
        let stream = TcpStream::connect(url.trim_start_matches("http://")).await?;
        stream.set_nodelay(true)?;
        Ok(Self(stream, Vec::with_capacity(4096)))
    }

    /// Returns the body of a success.
    pub async fn send(&mut self, request: &[u8]) -> Result<&[u8]> {
        self.0.write_all(request).await?;
        self.1.clear();
        loop {
            ensure!(self.0.read_buf(&mut self.1).await? > 0, "the server closed the connection");
            let mut headers = [httparse::EMPTY_HEADER; 16];
            let mut response = httparse::Response::new(&mut headers);
            let httparse::Status::Complete(head) = response.parse(&self.1)? else { continue };
            let length = response.headers.iter().find(|header| header.name.eq_ignore_ascii_case("content-length"));
            let length: usize = length.map_or(Ok(0), |header| String::from_utf8_lossy(header.value).parse())?;
            if self.1.len() >= head + length {
                ensure!(response.code < Some(300), "{}", String::from_utf8_lossy(&self.1));
                return Ok(&self.1[head..]);
            }
        }
    }
}

pub struct Sent {
    began: Instant,
    latencies_ms: Vec<f64>,
}

impl Sent {
    pub fn count(&self) -> usize {
        self.latencies_ms.len()
    }

    /// Requests a second from the start until now, which may be after a wait for the backlog.
    pub fn rate(&self) -> f64 {
        self.count() as f64 / self.began.elapsed().as_secs_f64()
    }

    pub fn latency_ms(&self, share: f64) -> f64 {
        percentile(self.latencies_ms.clone(), share)
    }
}

/// Sends every request. Each connection sends its next when its last is answered, and at most one each `interval`.
pub async fn send_paced(url: &str, connections: usize, interval: Duration, requests: impl Iterator<Item = impl AsRef<[u8]>>) -> Result<Sent> {
    let (requests, began) = (RefCell::new(requests), Instant::now());
    let next = || requests.borrow_mut().next();
    let run = async |index: usize| {
        let (mut connection, mut latencies_ms) = (Connection::open(url).await?, Vec::new());
        let mut due = tokio::time::Instant::from(began) + interval * index as u32 / connections as u32;
        while let Some(request) = next() {
            if !interval.is_zero() {
                tokio::time::sleep_until(due).await;
                due += interval;
            }
            let sent = Instant::now();
            connection.send(request.as_ref()).await?;
            latencies_ms.push(millis(sent.elapsed()));
        }
        anyhow::Ok(latencies_ms)
    };
    Ok(Sent { latencies_ms: try_join_all((0..connections).map(run)).await?.concat(), began })
}

pub async fn send(url: &str, requests: impl Iterator<Item = impl AsRef<[u8]>>) -> Result<Sent> {
    send_paced(url, CONNECTIONS, Duration::ZERO, requests).await
}

/// Ends `requests` after `seconds`.
pub fn during<T>(seconds: usize, requests: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
    let began = Instant::now();
    requests.take_while(move |_| began.elapsed() < Duration::from_secs(seconds as u64))
}
