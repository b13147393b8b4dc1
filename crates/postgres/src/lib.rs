//! Tillbook's storage: the log, projections, jobs and queries. It is handed a decoder, and knows neither store.

pub mod access;
mod connection;
pub mod customers;
mod database;
mod error;
pub mod idempotency;
pub mod jobs;
pub mod journal;
pub mod log;
pub mod messages;
pub mod payouts;
pub mod projection;
pub mod purchases;
pub mod rebuild;
pub mod receivables;
pub mod refund_requests;
pub mod rollups;
mod rows;
pub mod staging;
pub mod status;
mod tables;
mod tls;

pub use self::connection::{Connection, Gate, Lock, MAX_LOCKS, Tx};
pub use self::database::{Database, Decoder};
pub use self::error::{Error, Result};
