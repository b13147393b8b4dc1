//! Reads the bodies of requests, within stated limits of size, time and memory.

use std::ops::Deref;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use actix_web::dev::Payload;
use actix_web::{HttpMessage, HttpRequest};
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use tillbook_service::{Code, Error, Result};

use crate::connections::Connection;
use crate::extract::header;
use crate::fields::not_taken;

/// The stores' largest bodies are about 20 KB.
const MAX_BODY_BYTES: usize = 1 << 20;
const BODY_WITHIN: Duration = Duration::from_secs(8);
/// The longest list that users send names each creator who is left out of a payout run.
const MAX_JSON_VALUES: usize = 100_000;
/// An object costs ten times what another value does while it is parsed, and no request has many.
const MAX_JSON_OBJECTS: usize = 5_000;
/// About what a short text in a list takes once a command has its own copies of it.
const BYTES_A_VALUE: usize = 128;

/// All the bodies in hand may take this much memory together.
const BUDGET_BYTES: usize = 64 << 20;
/// Bodies above this size get only half of the budget, so that they cannot keep ordinary ones out.
const ORDINARY_BYTES: usize = 64 << 10;

static BYTES_IN_HAND: AtomicUsize = AtomicUsize::new(0);

/// A part of the budget, which is given back when this is dropped.
struct Reservation(usize);

impl Reservation {
    fn new(bytes: usize) -> Result<Self> {
        let budget = if bytes > ORDINARY_BYTES { BUDGET_BYTES / 2 } else { BUDGET_BYTES };
        let add = |in_hand: usize| Some(in_hand + bytes).filter(|sum| *sum <= budget);
        match BYTES_IN_HAND.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add) {
            Ok(_) => Ok(Self(bytes)),
            Err(_) => Err(Code::Overloaded.because("too many requests are in hand")),
        }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        BYTES_IN_HAND.fetch_sub(self.0, Ordering::Relaxed);
    }
}

/// A whole body. Until it is whole, its bytes count against its connection instead of the budget.
pub struct Body {
    bytes: Vec<u8>,
    _reservation: Reservation,
}

impl Deref for Body {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Body {
    pub async fn read(request: &HttpRequest, payload: Payload) -> Result<Self> {
        let declared = header(request, "content-length").and_then(|length| length.parse().ok()).unwrap_or(0);
        if declared > MAX_BODY_BYTES {
            return Err(too_long());
        }
        let connection = Connection::of(request);
        connection.wait_for_client();
        let received = tokio::time::timeout(BODY_WITHIN, receive(payload, declared)).await;
        connection.serve();
        let bytes = received.map_err(|_| Code::RequestTimeout.because("the body came too slowly"))??;
        Ok(Self { _reservation: Reservation::new(bytes.len())?, bytes })
    }

    /// Reads a JSON object, and refuses any field that `T` does not have. An empty body counts as `{}`.
    /// What is read counts against the budget until `request` has been answered.
    pub fn json<T: DeserializeOwned>(self, request: &HttpRequest) -> Result<T> {
        let json = if self.is_empty() { b"{}" } else { &*self };
        // Counted before parsing, which is what takes the memory. Those inside strings only add a margin.
        let count = |mark: u8| json.iter().filter(|byte| **byte == mark).count();
        let values = count(b',') + count(b'[');
        if values > MAX_JSON_VALUES || count(b'{') > MAX_JSON_OBJECTS {
            let cause = format!("the body has more than {MAX_JSON_VALUES} values or {MAX_JSON_OBJECTS} objects");
            return Err(Code::TooLarge.because(cause));
        }
        request.extensions_mut().insert(Reservation::new(json.len() + values * BYTES_A_VALUE)?);

        serde_json::from_slice::<Map<String, Value>>(json)
            .map_err(|cause| Code::MalformedRequest.because(format!("the body is not a JSON object: {cause}")))?;
        // Read again from the bytes, because a map keeps only one of two fields with the same name.
        let mut unknown = None;
        let mut note = |path: serde_ignored::Path| _ = unknown.get_or_insert_with(|| path.to_string());
        let mut reader = serde_json::Deserializer::from_slice(json);
        let read = serde_path_to_error::deserialize(serde_ignored::Deserializer::new(&mut reader, &mut note));
        match unknown {
            Some(name) => Err(not_taken(&name)),
            None => read.map_err(field_at_fault),
        }
    }
}

async fn receive(mut payload: Payload, declared: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while let Some(chunk) = payload.next().await {
        let chunk = chunk.map_err(|cause| Code::MalformedRequest.because(cause))?;
        if bytes.len() + chunk.len() > MAX_BODY_BYTES {
            return Err(too_long());
        }
        // A stranger may declare a length and never send it, so the room grows only with what has come.
        if bytes.is_empty() {
            bytes.reserve(declared.min(4 * chunk.len()));
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

fn too_long() -> Error {
    Code::TooLarge.because(format!("the body is longer than {MAX_BODY_BYTES} bytes"))
}

fn field_at_fault(error: serde_path_to_error::Error<serde_json::Error>) -> Error {
    let message = error.inner().to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    let named = |prefix| cause.strip_prefix(prefix).and_then(|rest: &str| rest.strip_suffix('`'));
    if let Some(field) = named("missing field `") {
        Code::InvalidField.in_field(field, "is required")
    } else if let Some(field) = named("duplicate field `") {
        Code::InvalidField.in_field(field, "is given twice")
    } else {
        Code::InvalidField.in_field(&error.path().to_string(), cause)
    }
}
