//! A client for a running Tillbook.

use std::collections::BTreeMap;
use std::ops::AddAssign;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use reqwest::{Method, RequestBuilder};
use rust_decimal::Decimal;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::time::{Time, rfc3339};
use crate::{Delivery, Environment};

#[derive(Clone, Debug)]
pub struct Reply {
    pub status: u16,
    /// A body that is not JSON is held as a string.
    pub body: Value,
}

impl Reply {
    /// The stable code of a problem document, or nothing.
    pub fn code(&self) -> &str {
        self.body["code"].as_str().unwrap_or_default()
    }

    /// The body of a success.
    pub fn ok(self) -> Result<Value> {
        ensure!((200..300).contains(&self.status), "the service answered {}: {}", self.status, self.body);
        Ok(self.body)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status {
    pub deliveries: u64,
    pub streams: u64,
    pub jobs: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Customer {
    pub balances: BTreeMap<String, i64>,
    pub entitlements: BTreeMap<String, Entitlement>,
}

impl Customer {
    pub fn coins(&self) -> i64 {
        self.balances.get("coins").copied().unwrap_or(0)
    }

    pub fn has(&self, entitlement: &str) -> bool {
        self.entitlements.get(entitlement).is_some_and(|entitlement| entitlement.active)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct Entitlement {
    pub active: bool,
    pub expires_at: Option<Time>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Earnings {
    pub held: Decimal,
    pub payable: Decimal,
    pub paid: Decimal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Sales {
    pub gross: Decimal,
    pub refunds: Decimal,
    pub proceeds: Decimal,
}

impl AddAssign for Sales {
    fn add_assign(&mut self, other: Self) {
        self.gross += other.gross;
        self.refunds += other.refunds;
        self.proceeds += other.proceeds;
    }
}

/// Cheap to clone; clones share their connections.
#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    urls: Arc<[String]>,
    turn: Arc<AtomicUsize>,
    api_key: String,
    environment: Option<Environment>,
    patience: Duration,
}

impl Client {
    pub fn new(url: &str, api_key: &str) -> Result<Self> {
        Self::across(&[url], api_key)
    }

    /// Takes turns among several processes of one service.
    pub fn across(urls: &[impl AsRef<str>], api_key: &str) -> Result<Self> {
        ensure!(!urls.is_empty(), "a client needs at least one URL");
        Ok(Self {
            http: http_client()?,
            urls: urls.iter().map(|url| url.as_ref().trim_end_matches('/').to_owned()).collect(),
            turn: Arc::default(),
            api_key: api_key.to_owned(),
            environment: None,
            patience: Duration::ZERO,
        })
    }

    pub fn in_environment(&self, environment: Environment) -> Self {
        Self { environment: Some(environment), ..self.clone() }
    }

    /// Repeats each request for up to `patience` while the service is away or answers that it is busy.
    pub fn patient(&self, patience: Duration) -> Self {
        Self { patience, ..self.clone() }
    }

    /// Sends a delivery and returns the status, whatever it is.
    pub async fn post(&self, delivery: &Delivery) -> Result<u16> {
        let request = |url: &str| {
            let request = self.http.post(format!("{url}/webhooks/{}", delivery.store.name()));
            let request = request.header("content-type", "application/json").body(delivery.body.clone());
            delivery.bearer.iter().fold(request, RequestBuilder::bearer_auth)
        };
        Ok(self.exchange(request).await?.status)
    }

    /// Sends deliveries in order, requires 200 for each, and settles.
    pub async fn deliver<'a>(&self, deliveries: impl IntoIterator<Item = &'a Delivery>) -> Result<Status> {
        for delivery in deliveries {
            let status = self.post(delivery).await?;
            ensure!(status == 200, "delivery {} got {status}", delivery.id);
        }
        self.settle().await
    }

    pub async fn status(&self) -> Result<Status> {
        let body = self.get("status").await?;
        let count = |pointer| body.pointer(pointer).and_then(Value::as_u64).context(format!("status lacks {pointer}"));
        Ok(Status {
            deliveries: count("/deliveries")?,
            streams: count("/backlog/streams")?,
            jobs: count("/backlog/jobs")?,
        })
    }

    /// Waits until the backlog is empty. Gives up when it has not shrunk for a minute, or for the patience.
    pub async fn settle(&self) -> Result<Status> {
        let (mut smallest, mut since, mut pause) = (u64::MAX, Instant::now(), Duration::from_millis(4));
        loop {
            let status = self.status().await?;
            match status.streams + status.jobs {
                0 => return Ok(status),
                backlog if backlog < smallest => (smallest, since) = (backlog, Instant::now()),
                _ if since.elapsed() > self.patience.max(Duration::from_secs(60)) => {
                    bail!("the backlog stays at {} streams and {} jobs", status.streams, status.jobs)
                }
                _ => {}
            }
            tokio::time::sleep(pause).await;
            pause = (pause * 3 / 2).min(Duration::from_millis(50));
        }
    }

    pub async fn customer(&self, id: &str) -> Result<Customer> {
        parse(self.get(&format!("customers/{}", segment(id))).await?)
    }

    pub async fn customer_at(&self, id: &str, at: Time) -> Result<Customer> {
        parse(self.get(&format!("customers/{}?at={}", segment(id), rfc3339(at))).await?)
    }

    /// Earnings by currency.
    pub async fn creator(&self, id: &str) -> Result<BTreeMap<String, Earnings>> {
        parse(self.get(&format!("creators/{}", segment(id))).await?["balances"].take())
    }

    pub async fn creator_at(&self, id: &str, at: Time) -> Result<BTreeMap<String, Earnings>> {
        parse(self.get(&format!("creators/{}?at={}", segment(id), rfc3339(at))).await?["balances"].take())
    }

    /// Sales by currency, from the day of `from` through the day of `to`.
    pub async fn sales(&self, from: Time, to: Time) -> Result<BTreeMap<String, Sales>> {
        let rows = self.list(&format!("reports/sales?from={}&to={}", from.date_naive(), to.date_naive())).await?;
        rows.into_iter().map(|mut row| Ok((parse(row["currency"].take())?, parse(row)?))).collect()
    }

    /// Spends coins, as a gift if there is a creator.
    pub async fn spend(&self, customer: &str, amount: i64, creator: Option<&str>) -> Result<Reply> {
        let body = crate::json::without_nulls(json!({"wallet": "coins", "amount": amount, "creator": creator}));
        self.command(&format!("customers/{}/spends", segment(customer)), &body).await
    }

    /// Posts below `/v1/` under a new idempotency key, which stays the same if the request is repeated.
    pub async fn command(&self, path: &str, body: &Value) -> Result<Reply> {
        self.send("POST", path, Some(body), Some(&uuid::Uuid::new_v4().to_string())).await
    }

    /// Reads below `/v1/`, and requires success.
    pub async fn get(&self, path: &str) -> Result<Value> {
        self.send("GET", path, None, None).await?.ok().with_context(|| format!("GET {path}"))
    }

    /// Every page of a list.
    pub async fn list(&self, path: &str) -> Result<Vec<Value>> {
        let (mut rows, mut page) = (Vec::new(), self.get(path).await?);
        loop {
            let data: Vec<Value> = parse(page["data"].take())?;
            // The feed of messages has a cursor even at its end.
            if data.is_empty() {
                return Ok(rows);
            }
            rows.extend(data);
            let Some(cursor) = page["next_cursor"].as_str() else { return Ok(rows) };
            let joint = if path.contains('?') { '&' } else { '?' };
            page = self.get(&format!("{path}{joint}cursor={}", segment(cursor))).await?;
        }
    }

    /// Any request. `path` is below `/v1/` unless it starts with a slash.
    pub async fn send(&self, method: &str, path: &str, body: Option<&Value>, key: Option<&str>) -> Result<Reply> {
        let method = Method::from_bytes(method.as_bytes())?;
        let prefix = if path.starts_with('/') { "" } else { "/v1/" };
        let request = |url: &str| {
            let mut request = self.http.request(method.clone(), format!("{url}{prefix}{path}"));
            if let Some(environment) = self.environment {
                request = request.query(&[("environment", environment.name())]);
            }
            if let Some(key) = key {
                request = request.header("idempotency-key", key);
            }
            body.into_iter().fold(request.bearer_auth(&self.api_key), RequestBuilder::json)
        };
        self.exchange(request).await
    }

    async fn exchange(&self, request: impl Fn(&str) -> RequestBuilder) -> Result<Reply> {
        let (start, mut pause) = (Instant::now(), Duration::from_millis(10));
        loop {
            let url = &self.urls[self.turn.fetch_add(1, Ordering::Relaxed) % self.urls.len()];
            let outcome = attempt(request(url)).await;
            let is_final = outcome.as_ref().is_ok_and(|reply| !matches!(reply.status, 408 | 429 | 500..));
            if is_final || start.elapsed() >= self.patience {
                return outcome.with_context(|| format!("no answer from {url}"));
            }
            tokio::time::sleep(pause).await;
            pause = (pause * 2).min(Duration::from_millis(500));
        }
    }
}

pub(crate) fn http_client() -> reqwest::Result<reqwest::Client> {
    reqwest::Client::builder().no_proxy().timeout(Duration::from_secs(30)).build()
}

async fn attempt(request: RequestBuilder) -> reqwest::Result<Reply> {
    let response = request.send().await?;
    let status = response.status().as_u16();
    let bytes = response.bytes().await?;
    let body = serde_json::from_slice(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into());
    Ok(Reply { status, body })
}

fn parse<T: DeserializeOwned>(value: Value) -> Result<T> {
    T::deserialize(&value).with_context(|| format!("unexpected answer {value}"))
}

/// Form encoding writes a space as a plus sign, which a path would take literally.
pub(crate) fn segment(text: &str) -> String {
    url::form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>().replace('+', "%20")
}
