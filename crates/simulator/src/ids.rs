//! Identifiers in the stores' formats.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

use aws_lc_rs::digest::{SHA256, digest};
use chrono::Utc;
use uuid::{Builder, Uuid};

/// A new account token.
pub fn new_customer() -> String {
    Uuid::new_v4().to_string()
}

/// Counts up from the clock, so that a later process does not repeat what a database already holds.
pub(crate) fn fresh_number() -> u64 {
    static NEXT: LazyLock<AtomicU64> = LazyLock::new(|| Utc::now().timestamp_micros().unsigned_abs().into());
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// Looks random, as real ids do to an index, and is the same for the same `name`.
pub(crate) fn uuid_of(name: &str) -> Uuid {
    let mut bytes = [0; 16];
    bytes.copy_from_slice(&digest(&SHA256, name.as_bytes()).as_ref()[..16]);
    Builder::from_random_bytes(bytes).into_uuid()
}

pub(crate) fn order_id(number: u64) -> String {
    let digits = format!("{number:017}");
    format!("GPA.{}-{}-{}-{}", &digits[..4], &digits[4..8], &digits[8..12], &digits[12..])
}

/// The id of a token's order at `index`: the first renewal adds `..0` to the first order's id.
pub(crate) fn renewal_id(first_order_id: &str, index: usize) -> String {
    index.checked_sub(1).map_or_else(|| first_order_id.to_owned(), |suffix| format!("{first_order_id}..{suffix}"))
}

pub(crate) fn purchase_token(number: u64) -> String {
    let noise = digest(&SHA256, &number.to_be_bytes());
    format!("{number}.AO-J1O{}", base64_simd::URL_SAFE_NO_PAD.encode_to_string(noise).repeat(3))
}
