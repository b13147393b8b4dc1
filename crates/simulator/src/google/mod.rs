//! A fake Google Play: purchases and orders, the API that reads them, and Pub/Sub pushes.

mod api;
mod identity;
mod order;
mod purchase;
mod push;

pub use api::{Failure, Play};
pub use identity::Identity;
pub use order::Order;
pub(crate) use order::{Amounts, FEE_PERCENT};
pub use purchase::{Purchase, State};
pub use push::{Push, SubscriptionEvent};

pub const PUSH_AUDIENCE: &str = "https://ledger.example.com/webhooks/google";
pub const PUSH_ACCOUNT: &str = "push@example.iam.gserviceaccount.com";
pub const SERVICE_ACCOUNT: &str = "tillbook@example.iam.gserviceaccount.com";
