//! The fields of the Developer API's resources that Tillbook reads. Google leaves out what is zero or false.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use tillbook_ledger::money::{MAX_MICROS, MICROS, Ratio};
use tillbook_ledger::{Text, Time};

/// A 64-bit integer, which Google writes as a string in some places and as a number in others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub struct Int(pub i64);

impl TryFrom<serde_json::Value> for Int {
    type Error = &'static str;

    fn try_from(value: serde_json::Value) -> Result<Self, Self::Error> {
        value.as_i64().or_else(|| value.as_str()?.parse().ok()).map(Self).ok_or("expected a whole number")
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Money {
    pub currency_code: Text,
    units: Int,
    nanos: Int,
}

impl Money {
    pub fn micros(&self) -> Option<i64> {
        let micros = self.units.0.checked_mul(MICROS)?.checked_add(self.nanos.0 / 1000)?;
        (0..=MAX_MICROS).contains(&micros).then_some(micros)
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Subscription {
    pub subscription_state: String,
    pub start_time: Option<Time>,
    pub region_code: Option<Text>,
    pub acknowledgement_state: Option<String>,
    pub linked_purchase_token: Option<Text>,
    pub external_account_identifiers: Option<AccountIds>,
    pub out_of_app_purchase_context: Option<OutOfApp>,
    pub test_purchase: Option<IgnoredAny>,
    #[serde(default)]
    pub line_items: Vec<SubscriptionItem>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct AccountIds {
    pub obfuscated_external_account_id: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OutOfApp {
    pub expired_purchase_token: Option<Text>,
    pub expired_external_account_identifiers: Option<AccountIds>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SubscriptionItem {
    pub product_id: Text,
    pub expiry_time: Option<Time>,
    pub latest_successful_order_id: Option<Text>,
    pub offer_phase: Option<OfferPhase>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OfferPhase {
    pub free_trial: Option<IgnoredAny>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OneTime {
    pub purchase_state_context: PurchaseState,
    pub purchase_completion_time: Option<Time>,
    pub order_id: Option<Text>,
    pub region_code: Option<Text>,
    pub acknowledgement_state: Option<String>,
    pub obfuscated_external_account_id: Option<String>,
    pub test_purchase_context: Option<IgnoredAny>,
    #[serde(default)]
    pub product_line_item: Vec<OneTimeItem>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PurchaseState {
    pub purchase_state: String,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OneTimeItem {
    pub product_id: Text,
    #[serde(default)]
    pub product_offer_details: Offer,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Offer {
    pub quantity: Int,
    pub refundable_quantity: Option<Int>,
    pub consumption_state: String,
}

impl Offer {
    pub fn units(&self) -> i64 {
        self.quantity.0.clamp(1, 1_000_000)
    }

    /// Whether more of its units have been refunded than `order` shows yet.
    pub fn is_ahead_of(&self, order: &Order) -> bool {
        self.refundable_quantity
            .is_some_and(|left| self.units().saturating_sub(left.0) > order.refunded_share().of(self.units()))
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Order {
    pub order_id: Text,
    pub purchase_token: Option<Text>,
    pub state: String,
    pub create_time: Time,
    pub last_event_time: Option<Time>,
    pub total: Option<Money>,
    pub tax: Option<Money>,
    pub developer_revenue_in_buyer_currency: Option<Money>,
    pub buyer_address: Option<Address>,
    #[serde(default)]
    pub order_history: OrderHistory,
    #[serde(default)]
    pub line_items: Vec<OrderItem>,
}

impl Order {
    pub fn is_paid(&self) -> bool {
        matches!(self.state.as_str(), "PROCESSED" | "PENDING_REFUND" | "PARTIALLY_REFUNDED" | "REFUNDED")
    }

    pub fn paid_at(&self) -> Time {
        self.order_history.processed_event.as_ref().and_then(|event| event.event_time).unwrap_or(self.create_time)
    }

    /// The partial refunds that have gone through, earliest first.
    pub fn partial_refunds(&self) -> Vec<(Time, i64)> {
        let done = self.order_history.partial_refund_events.iter().filter(|refund| !refund.is_pending());
        let read = |it: &PartialRefund| {
            Some((it.process_time.or(it.create_time)?, it.refund_details.as_ref()?.total.as_ref()?.micros()?))
        };
        let mut refunds: Vec<(Time, i64)> = done.filter_map(read).collect();
        refunds.sort();
        refunds
    }

    pub fn refunded_share(&self) -> Ratio {
        let refunded = self.partial_refunds().iter().fold(0, |sum, (_, amount)| amount.saturating_add(sum));
        let is_all = self.state == "REFUNDED" || self.order_history.refund_event.is_some();
        if is_all {
            Ratio::ONE
        } else {
            Ratio::share(refunded, self.total.as_ref().and_then(Money::micros).unwrap_or(0))
        }
    }

    /// Its payment or a refund is under way, so its amounts are about to change.
    pub fn is_pending(&self) -> bool {
        self.state.starts_with("PENDING")
            || self.order_history.partial_refund_events.iter().any(PartialRefund::is_pending)
    }

    pub fn is_for(&self, token: &str) -> bool {
        self.purchase_token.as_ref().is_none_or(|own| own == token)
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Address {
    pub buyer_country: Option<Text>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct OrderHistory {
    pub processed_event: Option<OrderEvent>,
    pub refund_event: Option<OrderEvent>,
    pub partial_refund_events: Vec<PartialRefund>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OrderEvent {
    pub event_time: Option<Time>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PartialRefund {
    pub state: Option<String>,
    pub create_time: Option<Time>,
    pub process_time: Option<Time>,
    pub refund_details: Option<RefundDetails>,
}

impl PartialRefund {
    fn is_pending(&self) -> bool {
        self.state.as_deref() == Some("PENDING")
    }
}

#[derive(Debug, Deserialize)]
pub struct RefundDetails {
    pub total: Option<Money>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OrderItem {
    pub product_id: Text,
    pub total: Option<Money>,
    pub subscription_details: Option<ServicePeriod>,
    #[serde(default)]
    pub one_time_purchase_details: Offer,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ServicePeriod {
    pub service_period_start_time: Option<Time>,
    pub service_period_end_time: Option<Time>,
}
