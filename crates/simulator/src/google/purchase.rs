//! A purchase token and what happens to it. Each change returns the push that announces it.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use serde_json::{Map, Value, json};

use super::order::{Order, Refund, money};
use super::{Push, SubscriptionEvent};
use crate::ids::{fresh_number, order_id, purchase_token, renewal_id};
use crate::json::{overridden, without_nulls};
use crate::time::{PERIOD, Time, rfc3339};
use crate::{APP, Environment, Market};

/// A one-time purchase is only ever pending, abandoned, active or (once voided) expired.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Pending,
    /// Was pending and will never be paid.
    Abandoned,
    Active,
    Canceled,
    InGracePeriod,
    OnHold,
    Paused,
    Expired,
}

/// Starts as one unit, without an owner, paid in production with USD 10.00 of which the developer gets 85%.
#[derive(Clone, Debug)]
pub struct Purchase {
    pub token: String,
    pub package_name: String,
    pub product: String,
    pub state: State,
    /// A subscription's `expiryTime`; a one-time purchase has none.
    pub expiry: Option<Time>,
    /// Oldest first, and never empty.
    pub orders: Vec<Order>,
    pub acknowledged: bool,
    pub consumed: bool,
    /// Google answers 410 about its token, and still shows its orders.
    pub is_forgotten: bool,
    /// Its base plan or purchase option.
    pub(super) plan: String,
    pub(super) is_rental: bool,
    pub(super) add_on: Option<AddOn>,
    /// The product that runs on until the first renewal, after a deferred change.
    deferred_from: Option<String>,
    pub(super) market: Market,
    pub(super) quantity: u32,
    unit_price: Decimal,
    owner: Option<String>,
    environment: Environment,
    linked_token: Option<String>,
    expired_token: Option<String>,
    overrides: Map<String, Value>,
}

/// A second item under the same token, at the same price.
#[derive(Clone, Debug)]
pub(super) struct AddOn {
    pub product: String,
    revoked_at: Option<Time>,
}

impl Purchase {
    pub fn one_time(product: &str, at: Time) -> Self {
        let number = fresh_number();
        Self {
            token: purchase_token(number),
            package_name: APP.to_owned(),
            product: product.to_owned(),
            state: State::Active,
            expiry: None,
            orders: vec![Order::new(order_id(number), at, None, Decimal::TEN)],
            acknowledged: false,
            consumed: false,
            is_forgotten: false,
            plan: "monthly".to_owned(),
            is_rental: false,
            add_on: None,
            deferred_from: None,
            market: Market::USA,
            quantity: 1,
            unit_price: Decimal::TEN,
            owner: None,
            environment: Environment::Production,
            linked_token: None,
            expired_token: None,
            overrides: Map::new(),
        }
    }

    /// The first 30 days of a subscription.
    pub fn subscription(product: &str, at: Time) -> Self {
        Self::one_time(product, at).until(at + PERIOD)
    }

    /// Sets the end of the first period.
    pub fn until(mut self, end: Time) -> Self {
        (self.expiry, self.orders[0].until) = (Some(end), Some(end));
        self
    }

    pub fn owner(self, account_id: &str) -> Self {
        Self { owner: Some(account_id.to_owned()), ..self }
    }

    pub fn priced(mut self, market: Market, unit_price: Decimal) -> Self {
        self.orders[0].unit_price = unit_price;
        Self { market, unit_price, ..self }
    }

    pub fn quantity(self, quantity: u32) -> Self {
        Self { quantity, ..self }
    }

    /// Makes the first period free; renewals cost the price.
    pub fn free_trial(mut self) -> Self {
        self.orders[0].unit_price = Decimal::ZERO;
        self
    }

    pub fn plan(self, plan: &str) -> Self {
        Self { plan: plan.to_owned(), ..self }
    }

    /// Bought under a purchase option that is a rental.
    pub fn rental(self, option: &str) -> Self {
        Self { is_rental: true, ..self.plan(option) }
    }

    /// Makes the first order a proration that costs `price`; renewals cost the whole price.
    pub fn prorated(mut self, price: Decimal) -> Self {
        self.orders[0].unit_price = price;
        self.orders[0].is_proration = true;
        self
    }

    /// A change from `product` that takes effect at the first renewal.
    pub fn deferred_from(self, product: &str) -> Self {
        Self { deferred_from: Some(product.to_owned()), ..self.prorated(Decimal::ZERO) }
    }

    pub fn with_add_on(self, product: &str) -> Self {
        Self { add_on: Some(AddOn { product: product.to_owned(), revoked_at: None }), ..self }
    }

    pub fn forgotten(self) -> Self {
        Self { is_forgotten: true, ..self }
    }

    pub fn pending(self) -> Self {
        Self { state: State::Pending, ..self }
    }

    /// Names the token that this one replaces.
    pub fn replacing(self, token: &str) -> Self {
        Self { linked_token: Some(token.to_owned()), ..self }
    }

    /// Names the expired token that this one follows, which shows only until it is acknowledged.
    pub fn following(self, token: &str) -> Self {
        Self { expired_token: Some(token.to_owned()), ..self }
    }

    pub fn app(self, package_name: &str) -> Self {
        Self { package_name: package_name.to_owned(), ..self }
    }

    /// The sandbox is a licence tester's purchase.
    pub fn environment(self, environment: Environment) -> Self {
        Self { environment, ..self }
    }

    /// Sets any top-level field of the API's answer; null removes it.
    pub fn with(mut self, field: &str, value: impl Into<Value>) -> Self {
        self.overrides.insert(field.to_owned(), value.into());
        self
    }

    /// Takes the token and order id from `number`.
    pub(crate) fn numbered(mut self, number: u64) -> Self {
        self.orders[0].id = order_id(number);
        Self { token: purchase_token(number), ..self }
    }

    pub fn is_subscription(&self) -> bool {
        self.expiry.is_some()
    }

    /// The push that announces the purchase.
    pub fn purchased(&self) -> Push {
        let at = self.orders[0].at;
        if self.is_subscription() { self.push(SubscriptionEvent::Purchased, at) } else { self.one_time_push(1, at) }
    }

    /// A subscription notification that changes nothing.
    pub fn push(&self, event: SubscriptionEvent, at: Time) -> Push {
        let content = json!({"version": "1.0", "notificationType": event as u8, "purchaseToken": self.token});
        Push::new(&self.package_name, "subscriptionNotification", content, at)
    }

    /// Completes a pending purchase.
    pub fn pay(&mut self, at: Time) -> Push {
        (self.state, self.orders[0].at) = (State::Active, at);
        self.purchased()
    }

    /// Gives up a pending purchase.
    pub fn abandon(&mut self, at: Time) -> Push {
        self.state = State::Abandoned;
        let event = SubscriptionEvent::PendingPurchaseCanceled;
        if self.is_subscription() { self.push(event, at) } else { self.one_time_push(2, at) }
    }

    /// Charges for the 30 days from `at`.
    pub fn renew(&mut self, at: Time) -> Push {
        self.renew_until(at, at + PERIOD)
    }

    pub fn renew_until(&mut self, at: Time, end: Time) -> Push {
        let id = renewal_id(&self.orders[0].id, self.orders.len());
        self.orders.push(Order::new(id, at, Some(end), self.unit_price));
        let was_off = matches!(self.state, State::OnHold | State::Paused);
        (self.state, self.expiry) = (State::Active, Some(end));
        self.push(if was_off { SubscriptionEvent::Recovered } else { SubscriptionEvent::Renewed }, at)
    }

    /// Moves a subscription to another state, and to another expiry if one is given.
    pub fn change(&mut self, state: State, expiry: Option<Time>, at: Time) -> Push {
        let event = match state {
            State::Pending => SubscriptionEvent::Purchased,
            State::Abandoned => SubscriptionEvent::PendingPurchaseCanceled,
            State::Active if self.state == State::Canceled => SubscriptionEvent::Restarted,
            State::Active => SubscriptionEvent::Deferred,
            State::Canceled => SubscriptionEvent::Canceled,
            State::InGracePeriod => SubscriptionEvent::InGracePeriod,
            State::OnHold => SubscriptionEvent::OnHold,
            State::Paused => SubscriptionEvent::Paused,
            State::Expired => SubscriptionEvent::Expired,
        };
        (self.state, self.expiry) = (state, expiry.or(self.expiry));
        self.push(event, at)
    }

    /// Refunds what is left of the order at `index`. Access ends if it is the latest.
    pub fn void(&mut self, index: usize, at: Time) -> Push {
        self.refund_rest(index, at, true);
        if index + 1 == self.orders.len() {
            self.end(at);
        }
        self.void_push(index, 1, at)
    }

    /// Refunds some, but not the last, of a one-time purchase's units.
    pub fn void_units(&mut self, units: u32, at: Time) -> Push {
        let share = Decimal::from(units) / Decimal::from(self.quantity);
        self.orders[0].refunds.push(Refund { at, share, is_last: false, is_void: true });
        self.void_push(0, 2, at)
    }

    /// Ends a subscription and refunds a share, less than all, of its latest order. Its void states no amount.
    pub fn revoke_prorated(&mut self, share: Decimal, at: Time) -> Push {
        let latest = self.orders.len() - 1;
        self.orders[latest].refunds.push(Refund { at, share, is_last: false, is_void: true });
        self.end(at);
        self.void_push(latest, 1, at)
    }

    /// Refunds the add-on's line of the latest order, and ends only that item.
    pub fn revoke_add_on(&mut self, at: Time) -> Push {
        let latest = self.orders.len() - 1;
        self.orders[latest].refunds.push(Refund { at, share: Decimal::new(5, 1), is_last: false, is_void: false });
        if let Some(add_on) = &mut self.add_on {
            add_on.revoked_at = Some(at);
        }
        self.push(SubscriptionEvent::Revoked, at)
    }

    /// Ends a subscription for a chargeback that its latest order does not show.
    pub fn charge_back(&mut self, at: Time) -> Push {
        self.end(at);
        self.void_push(self.orders.len() - 1, 1, at)
    }

    /// Refunds the order at `index` and leaves access. Google announces this nowhere.
    pub fn refund_without_revoking(&mut self, index: usize, at: Time) {
        self.refund_rest(index, at, false);
    }

    /// Asks for the developer's view on a chargeback of the order at `index`.
    pub fn refund_review(&self, index: usize, at: Time) -> Push {
        let order_id = &self.orders[index].id;
        let content = json!({
            "version": "1.0",
            "pendingRefundToken": format!("review-{order_id}-{}", at.timestamp()),
            "orderId": order_id,
            "refundReason": 7,
            "obfuscatedAccountId": self.owner,
        });
        Push::new(&self.package_name, "pendingRefundReviewNotification", without_nulls(content), at)
    }

    /// The answer of `subscriptionsv2` or `productsv2`.
    pub fn json(&self) -> Value {
        let mut answer = self.expiry.map_or_else(|| self.product_json(), |expiry| self.subscription_json(expiry));
        let acknowledgement = if self.acknowledged { "ACKNOWLEDGED" } else { "PENDING" };
        answer["acknowledgementState"] = format!("ACKNOWLEDGEMENT_STATE_{acknowledgement}").into();
        answer["regionCode"] = self.market.country.into();
        overridden(answer, &self.overrides)
    }

    /// The answer of `orders.get` for the order at `index`.
    pub fn order_json(&self, index: usize) -> Value {
        self.orders[index].json(self)
    }

    pub(super) fn is_paid(&self) -> bool {
        !matches!(self.state, State::Pending | State::Abandoned)
    }

    pub(super) fn units(&self, share: Decimal) -> Option<u32> {
        (share * Decimal::from(self.quantity)).round().to_u32()
    }

    pub(super) fn purchase_option(&self) -> &str {
        if self.is_rental { &self.plan } else { "buy" }
    }

    fn product_json(&self) -> Value {
        let order = &self.orders[0];
        let state = match self.state {
            State::Pending => "PENDING",
            State::Abandoned | State::Expired => "CANCELLED",
            _ => "PURCHASED",
        };
        let consumption = if self.consumed { "CONSUMED" } else { "YET_TO_BE_CONSUMED" };
        json!({
            "kind": "androidpublisher#productPurchaseV2",
            "orderId": order.id,
            "purchaseStateContext": {"purchaseState": state},
            "purchaseCompletionTime": self.is_paid().then(|| rfc3339(order.at)),
            "obfuscatedExternalAccountId": self.owner,
            "testPurchaseContext": (self.environment == Environment::Sandbox).then(|| json!({"fopType": "TEST"})),
            "productLineItem": [{
                "productId": self.product,
                "productOfferDetails": {
                    "quantity": self.quantity,
                    "purchaseOptionId": self.purchase_option(),
                    "rentOfferDetails": self.is_rental.then(|| json!({})),
                    "refundableQuantity": self.units(order.unrefunded_share()),
                    "consumptionState": format!("CONSUMPTION_STATE_{consumption}"),
                },
            }],
        })
    }

    fn subscription_json(&self, expiry: Time) -> Value {
        let state = match self.state {
            State::Pending => "PENDING",
            State::Abandoned => "PENDING_PURCHASE_CANCELED",
            State::Active => "ACTIVE",
            State::Canceled => "CANCELED",
            State::InGracePeriod => "IN_GRACE_PERIOD",
            State::OnHold => "ON_HOLD",
            State::Paused => "PAUSED",
            State::Expired => "EXPIRED",
        };
        let followed = self.expired_token.as_ref().filter(|_| !self.acknowledged);
        json!({
            "kind": "androidpublisher#subscriptionPurchaseV2",
            "subscriptionState": format!("SUBSCRIPTION_STATE_{state}"),
            "startTime": self.is_paid().then(|| rfc3339(self.orders[0].at)),
            "linkedPurchaseToken": self.linked_token,
            "outOfAppPurchaseContext": followed.map(|token| json!({"expiredPurchaseToken": token})),
            "externalAccountIdentifiers": self.owner.as_ref().map(|owner| json!({"obfuscatedExternalAccountId": owner})),
            "testPurchase": (self.environment == Environment::Sandbox).then(|| json!({})),
            "lineItems": self.line_items(expiry),
        })
    }

    fn line_items(&self, expiry: Time) -> Vec<Value> {
        let latest = &self.orders[self.orders.len() - 1];
        let phase = match latest {
            Order { is_proration: true, .. } => "prorationPeriod",
            _ if latest.unit_price.is_zero() => "freeTrial",
            _ => "basePrice",
        };
        let is_renewing = !matches!(self.state, State::Canceled | State::Expired);
        let item = |product: &str, expiry: Option<Time>, renews: bool| {
            let expiry = expiry.filter(|_| self.is_paid());
            json!({
                "productId": product,
                "expiryTime": expiry.map(rfc3339),
                "latestSuccessfulOrderId": expiry.map(|_| &latest.id),
                "autoRenewingPlan": {
                    "autoRenewEnabled": (is_renewing && renews).then_some(true),
                    "recurringPrice": money(self.market, self.unit_price),
                },
                "offerDetails": {"basePlanId": self.plan},
                "offerPhase": {phase: {}},
            })
        };
        let mut items = vec![item(&self.product, Some(expiry), true)];
        if let Some(old) = &self.deferred_from {
            if self.orders.len() == 1 {
                items = vec![item(&self.product, None, true), item(old, Some(expiry), false)];
                items[1]["deferredItemReplacement"] = json!({"productId": self.product});
            }
            items[0]["itemReplacement"] = json!({"productId": old, "replacementMode": "DEFERRED"});
        }
        if let Some(AddOn { product, revoked_at }) = &self.add_on {
            items.push(item(product, Some(revoked_at.unwrap_or(expiry)), revoked_at.is_none()));
        }
        items
    }

    fn end(&mut self, at: Time) {
        (self.state, self.expiry) = (State::Expired, self.expiry.map(|expiry| expiry.min(at)));
    }

    fn refund_rest(&mut self, index: usize, at: Time, is_void: bool) {
        let order = &mut self.orders[index];
        order.refunds.push(Refund { at, share: order.unrefunded_share(), is_last: true, is_void });
    }

    fn one_time_push(&self, kind: u8, at: Time) -> Push {
        let content =
            json!({"version": "1.0", "notificationType": kind, "purchaseToken": self.token, "sku": self.product});
        Push::new(&self.package_name, "oneTimeProductNotification", content, at)
    }

    fn void_push(&self, index: usize, refund_type: u8, at: Time) -> Push {
        let content = json!({
            "purchaseToken": self.token,
            "orderId": self.orders[index].id,
            "productType": if self.is_subscription() { 1 } else { 2 },
            "refundType": refund_type,
        });
        Push::new(&self.package_name, "voidedPurchaseNotification", content, at)
    }
}
