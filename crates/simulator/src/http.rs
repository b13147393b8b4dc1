//! Requests and answers of the fake servers, free of any web framework.

use std::collections::{BTreeMap, VecDeque};

use parking_lot::Mutex;
use serde_json::Value;

/// A request that a fake server received.
#[derive(Clone, Debug)]
pub struct Call {
    pub method: String,
    pub path: String,
    pub query: Vec<(String, String)>,
    /// Names are in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: Vec<u8>,
}

impl Call {
    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.query.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// The body, or null if it is not JSON.
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    pub(crate) fn bearer(&self) -> &str {
        self.headers.get("authorization").and_then(|value| value.strip_prefix("Bearer ")).unwrap_or_default()
    }
}

/// The latest calls. Older ones are dropped, so that a long run stays in bounded memory.
#[derive(Default)]
pub struct Calls(Mutex<VecDeque<Call>>);

impl Calls {
    const KEPT: usize = 10_000;

    pub fn all(&self) -> Vec<Call> {
        self.about("")
    }

    /// The calls whose path or query holds `text`.
    pub fn about(&self, text: &str) -> Vec<Call> {
        let matches = |call: &&Call| call.path.contains(text) || call.query.iter().any(|(_, v)| v.contains(text));
        self.0.lock().iter().filter(matches).cloned().collect()
    }

    pub fn clear(&self) {
        self.0.lock().clear();
    }

    pub(crate) fn record(&self, call: &Call) {
        let mut calls = self.0.lock();
        if calls.len() == Self::KEPT {
            calls.pop_front();
        }
        calls.push_back(call.clone());
    }
}

pub(crate) struct Answer {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: Vec<u8>,
}

impl Answer {
    pub fn empty(status: u16) -> Self {
        Self { status, headers: Vec::new(), body: Vec::new() }
    }

    pub fn bytes(status: u16, content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { status, headers: vec![("content-type", content_type.to_owned())], body: body.into() }
    }

    pub fn json(status: u16, body: &Value) -> Self {
        Self::bytes(status, "application/json", body.to_string())
    }

    /// A 200 that is not the store's, as from a proxy in between.
    pub fn nonsense() -> Self {
        Self::bytes(200, "text/html", "<html>Back soon</html>")
    }

    pub fn header(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }
}
