//! Builds the payload of a signed transaction.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use serde_json::{Value, json};

use crate::ids::fresh_number;
use crate::json::without_nulls;
use crate::time::{PERIOD, Time};
use crate::{APP, Environment, Market};

const SUBSCRIPTION: &str = "Auto-Renewable Subscription";

/// Starts as one unit, without an owner, bought in production for USD 10.00 in the United States.
#[derive(Clone, Debug, PartialEq)]
pub struct Transaction(Value);

impl Transaction {
    pub fn consumable(product: &str, at: Time) -> Self {
        let id = fresh_number();
        Self(json!({
            "transactionId": id.to_string(),
            "originalTransactionId": id.to_string(),
            "appTransactionId": format!("70{id}"),
            "bundleId": APP,
            "productId": product,
            "type": "Consumable",
            "purchaseDate": at.timestamp_millis(),
            "originalPurchaseDate": at.timestamp_millis(),
            "quantity": 1,
            "inAppOwnershipType": "PURCHASED",
            "transactionReason": "PURCHASE",
            "environment": "Production",
        }))
        .priced(Market::USA, Decimal::TEN)
    }

    pub fn non_consumable(product: &str, at: Time) -> Self {
        Self::consumable(product, at).with("type", "Non-Consumable")
    }

    /// A subscription that does not renew, and has no end that Apple knows of.
    pub fn pass(product: &str, at: Time) -> Self {
        Self::consumable(product, at).with("type", "Non-Renewing Subscription")
    }

    /// The first 30 days of a subscription.
    pub fn subscription(product: &str, at: Time) -> Self {
        let first = Self::consumable(product, at).with("type", SUBSCRIPTION);
        first.with("subscriptionGroupIdentifier", "21482456").with("billingPlanType", "BILLED_UPFRONT").period(at)
    }

    /// The renewal that covers 30 days from `at`.
    pub fn next_period(&self, at: Time) -> Self {
        let next = self.unrefunded().restored().period(at).with("transactionReason", "RENEWAL");
        next.without(&["offerType", "offerDiscountType", "offerPeriod", "isUpgraded"])
    }

    /// The period of another product that replaces this one at `at`.
    pub fn upgrade(&self, product: &str, at: Time) -> Self {
        self.next_period(at).with("productId", product).with("transactionReason", "PURCHASE")
    }

    /// The same purchase under a new transaction id.
    pub fn restored(&self) -> Self {
        self.clone().with("transactionId", fresh_number().to_string())
    }

    pub fn refunded(&self, at: Time) -> Self {
        self.partly_refunded(at, 100_000)
    }

    /// `share` is in thousandths of a percent, as Apple states it.
    pub fn partly_refunded(&self, at: Time, share: u32) -> Self {
        let kind = if share == 100_000 { "REFUND_FULL" } else { "REFUND_PRORATED" };
        self.revoked(at, kind).with("revocationPercentage", share)
    }

    /// As receipts have shown a period that an upgrade ended: revoked, for the reason that a refund has too.
    pub fn upgraded(&self, at: Time) -> Self {
        self.clone().with("isUpgraded", true).with("revocationDate", at.timestamp_millis()).with("revocationReason", 0)
    }

    /// The same values in other JSON types.
    pub fn oddly_typed(&self) -> Self {
        let mut odd = self.clone();
        for field in ["transactionId", "originalTransactionId", "webOrderLineItemId"] {
            odd = odd.with(field, self.text(field).parse::<u64>().ok());
        }
        for field in ["quantity", "revocationPercentage", "purchaseDate"] {
            odd = odd.with(field, self.0.get(field).map(Value::to_string));
        }
        odd.with("price", self.0["price"].as_f64())
    }

    /// Adds an Advanced Commerce item. One that has been refunded is revoked too.
    pub fn item(self, sku: &str, price: Decimal, refunded_at: Option<Time>) -> Self {
        let price = (price * Decimal::ONE_THOUSAND).to_i64();
        let refunded_at = refunded_at.map(|at| at.timestamp_millis());
        let refunds = refunded_at.map(|at| [json!({"refundAmount": price, "refundDate": at, "refundType": "FULL"})]);
        let mut items = self.0["advancedCommerceInfo"]["items"].as_array().cloned().unwrap_or_default();
        items.push(without_nulls(
            json!({"SKU": sku, "price": price, "revocationDate": refunded_at, "refunds": refunds}),
        ));
        self.with("advancedCommerceInfo", json!({"period": "P1M", "items": items}))
    }

    /// One of the subscriptions in a bundle.
    pub fn in_bundle(self) -> Self {
        let id = format!("9{}", self.id());
        self.with("bundleProductId", "bundle.monthly").with("bundleTransactionId", id)
    }

    /// Withdrawn from a family member.
    pub fn unshared(&self, at: Time) -> Self {
        self.revoked(at, "FAMILY_REVOKE")
    }

    pub fn owner(self, account_token: &str) -> Self {
        self.with("appAccountToken", account_token)
    }

    /// `total` covers the whole quantity.
    pub fn priced(self, market: Market, total: Decimal) -> Self {
        self.with("storefront", market.storefront)
            .with("storefrontId", market.storefront_id)
            .with("currency", market.currency)
            .with("price", (total * Decimal::ONE_THOUSAND).to_i64())
    }

    /// Multiplies the price too.
    pub fn quantity(self, units: u32) -> Self {
        let total = self.0["price"].as_i64().map(|price| price * i64::from(units));
        self.with("quantity", units).with("price", total)
    }

    pub fn free_trial(self) -> Self {
        self.with("price", 0).with("offerType", 1).with("offerDiscountType", "FREE_TRIAL")
    }

    pub fn family_shared(self) -> Self {
        self.with("inAppOwnershipType", "FAMILY_SHARED")
    }

    pub fn app(self, bundle_id: &str) -> Self {
        self.with("bundleId", bundle_id)
    }

    pub fn environment(self, environment: Environment) -> Self {
        self.with("environment", environment.apple_name())
    }

    /// Sets any field; null removes it.
    pub fn with(mut self, field: &str, value: impl Into<Value>) -> Self {
        crate::json::set(&mut self.0, field, value);
        self
    }

    pub fn without(self, fields: &[&str]) -> Self {
        fields.iter().fold(self, |transaction, field| transaction.with(field, Value::Null))
    }

    pub fn id(&self) -> &str {
        self.text("transactionId")
    }

    pub fn original_id(&self) -> &str {
        self.text("originalTransactionId")
    }

    pub fn json(&self) -> &Value {
        &self.0
    }

    pub(super) fn text(&self, field: &str) -> &str {
        self.0[field].as_str().unwrap_or_default()
    }

    pub(super) fn is_subscription(&self) -> bool {
        self.text("type") == SUBSCRIPTION
    }

    fn period(self, at: Time) -> Self {
        self.with("webOrderLineItemId", fresh_number().to_string())
            .with("purchaseDate", at.timestamp_millis())
            .with("expiresDate", (at + PERIOD).timestamp_millis())
    }

    fn revoked(&self, at: Time, kind: &str) -> Self {
        let revoked = self.clone().with("revocationDate", at.timestamp_millis());
        revoked.with("revocationReason", 0).with("revocationType", kind)
    }

    fn unrefunded(&self) -> Self {
        self.clone().without(&["revocationDate", "revocationReason", "revocationType", "revocationPercentage"])
    }
}
