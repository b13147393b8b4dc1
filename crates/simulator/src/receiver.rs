//! An app's endpoint for outgoing messages in the Standard Webhooks format.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use aws_lc_rs::hmac;
use base64_simd::STANDARD;
use parking_lot::Mutex;
use serde_json::Value;

use crate::http::{Answer, Call};

const SECRET: &[u8] = b"a secret for the simulated app..";

/// One attempt to deliver a message.
#[derive(Clone, Debug)]
pub struct Message {
    pub headers: BTreeMap<String, String>,
    pub body: String,
    pub accepted: bool,
}

impl Message {
    pub fn id(&self) -> &str {
        self.header("webhook-id")
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }

    /// Whether one of the signatures was made with `secret` (`whsec_...`).
    pub fn is_signed_with(&self, secret: &str) -> bool {
        let Ok(secret) = STANDARD.decode_to_vec(secret.trim_start_matches("whsec_")) else { return false };
        let key = hmac::Key::new(hmac::HMAC_SHA256, &secret);
        let signed = format!("{}.{}.{}", self.id(), self.header("webhook-timestamp"), self.body);
        self.header("webhook-signature")
            .split(' ')
            .filter_map(|signature| STANDARD.decode_to_vec(signature.strip_prefix("v1,")?).ok())
            .any(|tag| hmac::verify(&key, signed.as_bytes(), &tag).is_ok())
    }

    fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }
}

pub struct Receiver {
    url: String,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    attempts: Vec<Message>,
    to_hang: usize,
    refusals: VecDeque<Answer>,
}

impl Receiver {
    pub(crate) fn new(url: String) -> Self {
        Self { url, state: Mutex::default() }
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn secret(&self) -> String {
        format!("whsec_{}", STANDARD.encode_to_string(SECRET))
    }

    /// The `[[endpoints]]` text of a settings file that points here.
    pub fn settings(&self) -> String {
        format!("[[endpoints]]\nurl = \"{}\"\nsecret = \"{}\"\n", self.url, self.secret())
    }

    /// Answers the next `count` attempts with 500.
    pub fn refuse(&self, count: usize) {
        self.state.lock().refusals = (0..count).map(|_| Answer::empty(500)).collect();
    }

    /// Answers the next attempt with `status`, and perhaps a `Retry-After` header.
    pub fn refuse_with(&self, status: u16, retry_after: Option<&str>) {
        let answer = Answer::empty(status);
        self.state.lock().refusals.push_back(match retry_after {
            Some(wait) => answer.header("retry-after", wait),
            None => answer,
        });
    }

    /// Never answers the next `count` attempts.
    pub fn hang(&self, count: usize) {
        self.state.lock().to_hang = count;
    }

    pub fn attempts(&self) -> Vec<Message> {
        self.state.lock().attempts.clone()
    }

    pub(crate) async fn answer(&self, call: &Call) -> Answer {
        let (hangs, refusal) = {
            let mut state = self.state.lock();
            let hangs = state.to_hang > 0;
            state.to_hang = state.to_hang.saturating_sub(1);
            let refusal = if hangs { Some(Answer::empty(500)) } else { state.refusals.pop_front() };
            let body = String::from_utf8_lossy(&call.body).into_owned();
            state.attempts.push(Message { headers: call.headers.clone(), body, accepted: refusal.is_none() });
            (hangs, refusal)
        };
        if hangs {
            tokio::time::sleep(Duration::from_secs(3600)).await;
        }
        refusal.unwrap_or(Answer::empty(200))
    }
}
