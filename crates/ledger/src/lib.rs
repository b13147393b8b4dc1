//! Tillbook's rules. Nothing here does I/O, reads a clock or knows a store's formats.

pub mod access;
pub mod catalog;
pub mod claim;
pub mod entry;
pub mod event;
pub mod fact;
pub mod fold;
pub mod id;
pub mod loose;
pub mod money;
pub mod payout;
pub mod record;
pub mod refund_answer;
pub mod seal;
pub mod time;
pub mod wallet;

pub use id::{Environment, Store, Text};
pub use time::Time;
