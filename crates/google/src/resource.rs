//! The fields of the Developer API's resources that Tillbook reads. Google leaves out what is zero or false.
//!
//! A field that the books can do without counts as absent if it is odd. Any other makes the answer unreadable.

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};
use tillbook_ledger::fold::is_same_occasion;
use tillbook_ledger::loose::{self, Loose};
use tillbook_ledger::money::{MAX_MICROS, MICROS, Ratio};
use tillbook_ledger::{Text, Time};

/// A 64-bit integer, which Google writes as a string in some places and as a number in others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Int(pub i64);

impl<'de> Deserialize<'de> for Int {
    fn deserialize<D: Deserializer<'de>>(field: D) -> Result<Self, D::Error> {
        Loose::deserialize(field)?.whole().map(Self).ok_or_else(|| serde::de::Error::custom("expected a whole number"))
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
    #[serde(default, deserialize_with = "loose::or_absent")]
    pub start_time: Option<Time>,
    #[serde(default, deserialize_with = "loose::or_absent")]
    pub region_code: Option<Text>,
    #[serde(default, deserialize_with = "loose::or_absent")]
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
    #[serde(default, deserialize_with = "loose::optional_id")]
    pub obfuscated_external_account_id: Option<Text>,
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
    #[serde(deserialize_with = "loose::id")]
    pub product_id: Text,
    pub expiry_time: Option<Time>,
    #[serde(default, deserialize_with = "loose::optional_id")]
    pub latest_successful_order_id: Option<Text>,
    #[serde(default, deserialize_with = "loose::or_absent")]
    pub offer_phase: Option<OfferPhase>,
    #[serde(default, deserialize_with = "loose::or_absent")]
    pub offer_details: Plan,
    #[serde(default, deserialize_with = "loose::or_absent")]
    pub auto_renewing_plan: AutoRenewal,
    #[serde(default, deserialize_with = "loose::or_absent")]
    pub item_replacement: Replacement,
    pub deferred_item_replacement: Option<IgnoredAny>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    #[serde(default, deserialize_with = "loose::optional_id")]
    pub base_plan_id: Option<Text>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct AutoRenewal {
    pub auto_renew_enabled: bool,
    #[serde(default, deserialize_with = "loose::or_absent")]
    pub recurring_price: Option<Money>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Replacement {
    pub replacement_mode: Text,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OfferPhase {
    pub free_trial: Option<IgnoredAny>,
    #[serde(alias = "prorationPeriodDetails")]
    pub proration_period: Option<IgnoredAny>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OneTime {
    pub purchase_state_context: PurchaseState,
    #[serde(default, deserialize_with = "loose::or_absent")]
    pub purchase_completion_time: Option<Time>,
    #[serde(default, deserialize_with = "loose::optional_id")]
    pub order_id: Option<Text>,
    #[serde(default, deserialize_with = "loose::or_absent")]
    pub region_code: Option<Text>,
    #[serde(default, deserialize_with = "loose::or_absent")]
    pub acknowledgement_state: Option<String>,
    #[serde(default, deserialize_with = "loose::optional_id")]
    pub obfuscated_external_account_id: Option<Text>,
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
    #[serde(deserialize_with = "loose::id")]
    pub product_id: Text,
    #[serde(default)]
    pub product_offer_details: Offer,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Offer {
    pub quantity: Int,
    #[serde(default, deserialize_with = "loose::or_absent")]
    pub refundable_quantity: Option<Int>,
    #[serde(default, deserialize_with = "loose::or_absent")]
    pub consumption_state: String,
    #[serde(default, deserialize_with = "loose::optional_id")]
    pub purchase_option_id: Option<Text>,
    #[serde(alias = "rentalDetails")]
    pub rent_offer_details: Option<IgnoredAny>,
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
    #[serde(deserialize_with = "loose::id")]
    pub order_id: Text,
    pub purchase_token: Option<Text>,
    pub state: String,
    #[serde(deserialize_with = "loose::time")]
    pub create_time: Time,
    #[serde(default, deserialize_with = "loose::or_absent")]
    pub last_event_time: Option<Time>,
    pub total: Option<Money>,
    #[serde(default, deserialize_with = "loose::or_absent")]
    pub tax: Option<Money>,
    #[serde(default, deserialize_with = "loose::or_absent")]
    pub developer_revenue_in_buyer_currency: Option<Money>,
    #[serde(default, deserialize_with = "loose::or_absent")]
    pub buyer_address: Option<Address>,
    #[serde(default, deserialize_with = "loose::or_absent")]
    pub order_details: OrderDetails,
    #[serde(default)]
    pub order_history: OrderHistory,
    #[serde(default)]
    pub line_items: Vec<OrderItem>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct OrderDetails {
    /// Whether listed prices include the tax.
    pub tax_inclusive: bool,
}

/// A partial refund that has gone through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Refunded {
    pub at: Time,
    pub asked_at: Time,
    pub amount: i64,
}

impl Order {
    pub fn total(&self) -> Option<i64> {
        self.total.as_ref()?.micros()
    }

    pub fn is_paid(&self) -> bool {
        matches!(self.state.as_str(), "PROCESSED" | "PENDING_REFUND" | "PARTIALLY_REFUNDED" | "REFUNDED")
    }

    pub fn paid_at(&self) -> Time {
        self.order_history.processed_event.as_ref().and_then(|event| event.event_time).unwrap_or(self.create_time)
    }

    /// Earliest first.
    pub fn partial_refunds(&self) -> Vec<Refunded> {
        let done = self.order_history.partial_refund_events.iter().filter(|refund| !refund.is_pending());
        let read = |refund: &PartialRefund| {
            let at = refund.process_time.or(refund.create_time)?;
            let amount = refund.refund_details.as_ref()?.total.as_ref()?.micros()?;
            Some(Refunded { at, asked_at: refund.create_time.unwrap_or(at), amount })
        };
        let mut refunds: Vec<Refunded> = done.filter_map(read).collect();
        refunds.sort();
        refunds
    }

    pub fn partly_refunded(&self) -> i64 {
        self.partial_refunds().iter().fold(0, |sum, refund| refund.amount.saturating_add(sum))
    }

    pub fn refunded_share(&self) -> Ratio {
        let is_all = self.state == "REFUNDED" || self.order_history.refund_event.is_some();
        if is_all { Ratio::ONE } else { Ratio::share(self.partly_refunded(), self.total().unwrap_or(0)) }
    }

    /// Whether it shows the refund that a void of this time, or of any, is about.
    pub fn shows_refund(&self, voided_at: Option<Time>) -> bool {
        let is_near = |refund: &Refunded| {
            voided_at.is_none_or(|at| is_same_occasion(refund.at, at) || is_same_occasion(refund.asked_at, at))
        };
        self.refunded_share() == Ratio::ONE || self.partial_refunds().iter().any(is_near)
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
    #[serde(deserialize_with = "loose::id")]
    pub product_id: Text,
    pub total: Option<Money>,
    #[serde(default, deserialize_with = "loose::or_absent")]
    pub tax: Option<Money>,
    #[serde(default, deserialize_with = "loose::or_absent")]
    pub listing_price: Option<Money>,
    pub paid_app_details: Option<IgnoredAny>,
    pub subscription_details: Option<ServicePeriod>,
    #[serde(default)]
    pub one_time_purchase_details: Offer,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ServicePeriod {
    #[serde(default, deserialize_with = "loose::optional_id")]
    pub base_plan_id: Option<Text>,
    #[serde(default, deserialize_with = "loose::or_absent")]
    pub offer_phase_details: Option<OfferPhase>,
    pub service_period_start_time: Option<Time>,
    pub service_period_end_time: Option<Time>,
}

impl OrderItem {
    pub fn total(&self) -> i64 {
        self.total.as_ref().and_then(Money::micros).unwrap_or(0)
    }

    pub fn period_end(&self) -> Option<Time> {
        self.subscription_details.as_ref()?.service_period_end_time
    }

    pub fn is_proration(&self) -> bool {
        let phase = self.subscription_details.as_ref().and_then(|details| details.offer_phase_details.as_ref());
        phase.is_some_and(|phase| phase.proration_period.is_some())
    }
}
