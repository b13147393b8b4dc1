//! Developer notifications, wrapped as Pub/Sub pushes them.

use serde_json::{Value, json};

use crate::ids::fresh_number;
use crate::time::{Time, rfc3339};

/// The `notificationType` of a subscription notification.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SubscriptionEvent {
    Recovered = 1,
    Renewed = 2,
    Canceled = 3,
    Purchased = 4,
    OnHold = 5,
    InGracePeriod = 6,
    Restarted = 7,
    Deferred = 9,
    Paused = 10,
    Revoked = 12,
    Expired = 13,
    PendingPurchaseCanceled = 20,
}

#[derive(Clone, Debug)]
pub struct Push {
    pub message_id: String,
    pub at: Time,
    /// The notification. Anyone who may publish can send what is not JSON.
    pub data: Vec<u8>,
}

impl Push {
    /// A notification whose one object, such as `subscriptionNotification`, is `content`.
    pub fn new(package_name: &str, object: &str, content: Value, at: Time) -> Self {
        let millis = at.timestamp_millis().to_string();
        let data = json!({"version": "1.0", "packageName": package_name, "eventTimeMillis": millis, object: content});
        Self::raw(data.to_string(), at)
    }

    pub fn test(package_name: &str, at: Time) -> Self {
        Self::new(package_name, "testNotification", json!({"version": "1.0"}), at)
    }

    pub fn raw(data: impl Into<Vec<u8>>, at: Time) -> Self {
        Self { message_id: fresh_number().to_string(), at, data: data.into() }
    }

    /// The request body. Pub/Sub sends the id and the time under two spellings at once.
    pub fn body(&self) -> String {
        let time = rfc3339(self.at);
        let message = json!({
            "data": base64_simd::STANDARD.encode_to_string(&self.data),
            "messageId": self.message_id,
            "message_id": self.message_id,
            "publishTime": time,
            "publish_time": time,
        });
        json!({"message": message, "subscription": "projects/example/subscriptions/tillbook"}).to_string()
    }
}
