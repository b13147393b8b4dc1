//! The App Store: verifying what it signs, storing that compactly, decoding it into facts, and calling its API.

mod api;
mod chain;
mod charges;
mod decode;
mod ocsp;
mod packed;
mod payload;
pub mod report;
pub mod summary;
mod verify;

pub use self::api::{Api, ApiError, Credentials, HistoryPage, SignedStatus, TestStatus};
pub use self::chain::Roots;
pub use self::decode::{Decoded, decode, delivery_key};
pub use self::packed::{Header, Packed, Unreadable};
pub use self::payload::Signed;
pub use self::verify::{App, Rejection, Verified, Verifier};
