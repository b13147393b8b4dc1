//! What the service must answer, worked out from the rules alone.
//!
//! Nothing here is incremental: every answer is computed afresh from the events that the service can have
//! heard of and the commands that it has accepted.

mod access;
mod knowledge;
mod naive;
mod script;
mod story;
#[cfg(test)]
mod tests;
mod totals;
mod wallet;

pub use naive::{Comparison, Figures};
pub(crate) use script::{Action, Script};
pub(crate) use totals::{Totals, apple_proceeds};
