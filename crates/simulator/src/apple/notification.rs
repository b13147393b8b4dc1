//! Builds server notifications. They stay small until a signer turns them into deliveries.

use serde_json::{Value, json};

use super::{APP_APPLE_ID, Transaction};
use crate::Environment;
use crate::json::{set, without_nulls};
use crate::time::Time;

#[derive(Clone, Debug)]
pub struct Notification {
    pub(super) payload: Value,
    pub(super) transaction: Option<Transaction>,
    pub(super) renewal: Option<Value>,
    pub(super) at: Time,
}

impl Notification {
    /// A notification with a new UUID, signed at `at`. `kind` is `TYPE` or `TYPE/SUBTYPE`.
    pub fn new(kind: &str, transaction: &Transaction, at: Time) -> Self {
        let mut notification = Self::bare(kind, transaction.text("bundleId"), transaction.text("environment"), at);
        notification.transaction = Some(transaction.clone());
        if kind == "CONSUMPTION_REQUEST" {
            notification = notification.data("consumptionRequestReason", "UNINTENDED_PURCHASE");
        }
        if transaction.is_subscription() {
            let renewal = renewal_info(transaction);
            notification = notification.data("status", status(transaction, &renewal, at));
            notification.renewal = Some(renewal);
        }
        notification
    }

    pub fn test(bundle_id: &str, environment: Environment, at: Time) -> Self {
        Self::bare("TEST", bundle_id, environment.apple_name(), at)
    }

    /// Sets a field of the outer payload; null removes it.
    pub fn with(mut self, field: &str, value: impl Into<Value>) -> Self {
        set(&mut self.payload, field, value);
        self
    }

    /// Sets a field of `data`; null removes it. A nested JWS that is set here is sent as it is.
    pub fn data(mut self, field: &str, value: impl Into<Value>) -> Self {
        set(&mut self.payload["data"], field, value);
        self
    }

    /// Sets a field of a subscription's renewal info; null removes it.
    pub fn renewal(mut self, field: &str, value: impl Into<Value>) -> Self {
        let (Some(renewal), Some(transaction)) = (&mut self.renewal, &self.transaction) else { return self };
        set(renewal, field, value);
        let status = status(transaction, renewal, self.at);
        self.data("status", status)
    }

    pub fn grace_until(self, end: Time) -> Self {
        self.renewal("isInBillingRetryPeriod", true).renewal("gracePeriodExpiresDate", end.timestamp_millis())
    }

    /// Its transaction has the same values in other JSON types.
    pub fn oddly_typed(mut self) -> Self {
        self.transaction = self.transaction.as_ref().map(Transaction::oddly_typed);
        self
    }

    pub fn id(&self) -> &str {
        self.payload["notificationUUID"].as_str().unwrap_or_default()
    }

    pub(super) fn is_in(&self, environment: Environment) -> bool {
        let stated = self.payload["data"]["environment"].as_str();
        stated.unwrap_or(Environment::Production.apple_name()) == environment.apple_name()
    }

    fn bare(kind: &str, bundle_id: &str, environment: &str, at: Time) -> Self {
        let mut names = kind.split('/');
        let payload = json!({
            "notificationType": names.next(),
            "subtype": names.next(),
            "notificationUUID": uuid::Uuid::new_v4(),
            "version": "2.0",
            "signedDate": at.timestamp_millis(),
            "data": {"appAppleId": APP_APPLE_ID, "bundleId": bundle_id, "bundleVersion": "412", "environment": environment},
        });
        Self { payload: without_nulls(payload), transaction: None, renewal: None, at }
    }
}

pub(super) fn renewal_info(transaction: &Transaction) -> Value {
    let fields = transaction.json();
    without_nulls(json!({
        "originalTransactionId": fields["originalTransactionId"],
        "productId": fields["productId"],
        "autoRenewProductId": fields["productId"],
        "autoRenewStatus": 1,
        "environment": fields["environment"],
        "recentSubscriptionStartDate": fields["originalPurchaseDate"],
        "renewalDate": fields["expiresDate"],
        "renewalPrice": fields["price"],
        "renewalBillingPlanType": fields["billingPlanType"],
        "currency": fields["currency"],
        "appAccountToken": fields["appAccountToken"],
        "appTransactionId": fields["appTransactionId"],
    }))
}

/// 1 active, 2 expired, 3 billing retry, 4 grace period, 5 revoked.
pub(super) fn status(transaction: &Transaction, renewal: &Value, at: Time) -> u8 {
    let is_ahead = |date: &Value| date.as_i64().is_some_and(|millis| millis > at.timestamp_millis());
    if transaction.json().get("revocationDate").is_some() {
        5
    } else if is_ahead(&transaction.json()["expiresDate"]) {
        1
    } else if is_ahead(&renewal["gracePeriodExpiresDate"]) {
        4
    } else if renewal["isInBillingRetryPeriod"] == true {
        3
    } else {
        2
    }
}
