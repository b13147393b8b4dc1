//! A fake App Store: signed payloads, the Server API and an OCSP responder.

mod api;
mod chain;
mod notification;
mod ocsp;
mod records;
mod signer;
mod transaction;

pub use api::{AppStore, Failure};
pub use chain::{Chain, ChainOptions};
pub use notification::Notification;
pub use ocsp::{Ocsp, OcspAnswer, OcspSigner};
pub use signer::Signer;
pub use transaction::Transaction;

pub const APP_APPLE_ID: i64 = 1234;
pub const ISSUER_ID: &str = "57246542-96fe-1a63-e053-0824d011072a";
pub const KEY_ID: &str = "SIMULATED1";
