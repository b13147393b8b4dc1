//! Tillbook's storage: the log, projections, jobs and queries. It is handed a decoder, and knows neither store.

pub mod access;
mod append;
mod columns;
mod connection;
pub mod customers;
mod database;
pub mod earnings;
mod error;
pub mod idempotency;
pub mod jobs;
pub mod journal;
pub mod log;
pub mod messages;
pub mod payouts;
mod progress;
pub mod projection;
pub mod purchases;
pub mod rebuild;
pub mod receivables;
pub mod refund_requests;
pub mod repeats;
pub mod rollups;
mod rows;
pub mod staging;
pub mod status;
mod tables;
mod tls;
mod transaction;

pub use self::connection::Connection;
pub use self::database::{Database, Decoder};
pub use self::error::{Error, Result};
pub use self::transaction::{Gate, Lock, MAX_LOCKS, Tx};
