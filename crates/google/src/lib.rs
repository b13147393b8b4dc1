//! Google Play: authenticating Pub/Sub pushes, calling the Developer API, and decoding both into facts.

mod answer;
mod api;
mod auth;
mod lookup;
mod notification;
mod one_time;
mod order;
pub mod report;
mod resource;
mod subscription;

pub use self::answer::Answer;
pub use self::api::{Api, ApiError, ServiceAccount, VoidedPage};
pub use self::auth::{PushAuth, Rejection};
pub use self::notification::{Decoded, Push, Void, delivery_key};

/// The id of a one-time purchase's charge: its stream has no other.
const ONE_TIME_CHARGE: &str = "purchase";
