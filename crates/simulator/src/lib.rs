//! Fake stores, generated histories and an independent model for testing Tillbook.
//!
//! This crate depends on no other part of Tillbook and reaches the service only over HTTP, so that the
//! model cannot inherit a mistake from the ledger.

pub mod apple;
mod client;
mod delivery;
mod driver;
pub mod google;
mod history;
mod http;
mod ids;
mod json;
mod keys;
mod market;
mod model;
mod receiver;
pub mod reports;
pub mod scenarios;
mod server;
mod stores;
mod time;

pub use client::{Client, Customer, Earnings, Entitlement, Reply, Sales, Status};
pub use delivery::{APP, Delivery, Environment, Store};
pub use driver::{Counts, Difference, Driver, Outcome, Stage};
pub use history::History;
pub use http::{Call, Calls};
pub use ids::new_customer;
pub use market::Market;
pub use model::{Comparison, Figures};
pub use receiver::{Message, Receiver};
pub use stores::{Fakes, Setup, Stores};
pub use time::{Time, day};
