//! What a lookup found out about a purchase token, and the facts in it.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tillbook_ledger::fact::{ChargeKind, Details, Fact, Price, Snapshot, Stamped, Statement, Status, TokenKind};
use tillbook_ledger::id::{self, Purchase};
use tillbook_ledger::money::Ratio;
use tillbook_ledger::{Store, Text, Time};
use uuid::Uuid;

use crate::ONE_TIME_CHARGE;
use crate::resource::{Money, OneTime, Order, Subscription};

const ACKNOWLEDGED: &str = "ACKNOWLEDGEMENT_STATE_ACKNOWLEDGED";

/// Stored as this JSON, with Google's resources as they came, less names, addresses and free text.
#[derive(Debug, Serialize, Deserialize)]
pub struct Answer {
    pub package: Text,
    pub token: Text,
    pub kind: TokenKind,
    pub began_at: Time,
    /// None when the token is gone and only its orders could be read.
    pub purchase: Option<Box<RawValue>>,
    pub orders: Vec<Box<RawValue>>,
}

impl Answer {
    pub fn stream(&self) -> Uuid {
        id::google_stream(&self.package, &self.token)
    }

    /// An answer that cannot be read says only whom it is about, until a release can read it.
    pub fn facts(&self) -> Vec<Fact> {
        self.read().unwrap_or_else(|_| vec![self.subject()])
    }

    fn subject(&self) -> Fact {
        Fact::Purchase(Purchase { store: Store::Google, app: self.package.clone(), id: self.token.clone() })
    }

    /// The same for two answers in which Google said the same.
    pub fn content_key(&self) -> Uuid {
        let resources = self.purchase.iter().chain(&self.orders).map(|resource| resource.get());
        id::derive(&Vec::from_iter(["answer", &self.package, &self.token].into_iter().chain(resources)))
    }

    pub(crate) fn read(&self) -> serde_json::Result<Vec<Fact>> {
        let orders: Vec<Order> =
            self.orders.iter().map(|order| serde_json::from_str(order.get())).collect::<Result<_, _>>()?;
        let mut facts = vec![self.subject()];
        match (self.kind, self.purchase.as_deref().map(RawValue::get)) {
            (TokenKind::Subscription, json) => {
                let subscription = json.map(serde_json::from_str).transpose()?;
                facts.extend(self.periods(subscription.as_ref(), &orders));
                facts.extend(subscription.iter().flat_map(|subscription| self.subscription(subscription, &orders)));
            }
            (TokenKind::OneTime, Some(json)) => facts.extend(self.one_time(&serde_json::from_str(json)?, &orders)),
            (TokenKind::OneTime, None) => {
                let lines = orders.iter().flat_map(|order| order.line_items.iter().map(move |item| (order, item)));
                let charges = lines.map(|(order, item)| {
                    let mut blank =
                        self.snapshot(ONE_TIME_CHARGE, ChargeKind::OneTime, &item.product_id, order.paid_at(), None);
                    blank.details.value.quantity = item.one_time_purchase_details.units();
                    self.priced(blank, order, false)
                });
                facts.extend(charges.map(|charge| Fact::Charge(charge.into())));
            }
        }
        Ok(facts)
    }

    fn stamped<T>(&self, reliable: bool, value: T) -> Stamped<T> {
        Stamped { reliable, at: self.began_at, value }
    }

    /// A charge as far as it is known without its order.
    fn snapshot(&self, id: &str, kind: ChargeKind, product: &str, at: Time, region: Option<&Text>) -> Snapshot {
        let (product, country) = (id::label(product), region.map(|region| id::country(region)).unwrap_or_default());
        let details = Details { product: product.clone(), quantity: 1, country, access_only: false };
        Snapshot {
            line: product,
            is_time_guessed: true,
            ..Snapshot::new(id::label(id), kind, at, self.stamped(false, details))
        }
    }

    fn owner(&self, account_id: Option<&String>) -> Option<(Time, Text)> {
        Some((self.began_at, id::party(account_id?).ok()?))
    }

    /// Adds what the order says: its line's part of the money, and the refunds.
    fn priced(&self, mut charge: Snapshot, order: &Order, reliable: bool) -> Snapshot {
        let total = order.total.as_ref().and_then(Money::micros);
        let statement = |at, share| Statement { refunded_at: at, share, stated_at: at, revokes: false };
        let mut refunded = 0_i64;
        for (at, amount) in order.partial_refunds() {
            refunded = refunded.saturating_add(amount);
            charge.refunds.push(statement(at, Ratio::share(refunded, total.unwrap_or(0))));
        }
        let stated = order.order_history.refund_event.as_ref().and_then(|event| event.event_time);
        let in_full = stated.or(order.last_event_time.or(Some(self.began_at)).filter(|_| order.state == "REFUNDED"));
        charge.refunds.extend(in_full.map(|at| statement(at, Ratio::ONE)));
        charge.refunds.sort();
        charge.decided_at = charge.refunds.last().map(|refund| refund.refunded_at);

        if let (Some(total), Some(money)) = (total, &order.total) {
            let tax = order.tax.as_ref().and_then(Money::micros).unwrap_or(0).min(total);
            // Revenue is stated net of partial refunds, and is not dependable after a full one.
            let revenue = order.developer_revenue_in_buyer_currency.as_ref().and_then(Money::micros);
            let proceeds = revenue
                .filter(|revenue| in_full.is_none() && !order.is_pending() && (*revenue > 0 || refunded == 0))
                .and_then(|revenue| {
                    let whole = Ratio::share(total.saturating_sub(refunded), total).inverse()?.of_total(revenue.into());
                    i64::try_from(whole.min((total - tax).into())).ok()
                });
            let part = |amount| line_part(order, &charge.line, amount);
            let currency = Text::from(id::label(&money.currency_code).to_ascii_uppercase());
            let price = Price { currency, gross: part(total), tax: Some(part(tax)), proceeds: proceeds.map(part) };
            // An answer that states the proceeds beats one that does not, and an unrefunded one beats both.
            let at = if price.proceeds.is_some() { self.began_at } else { Time::EPOCH };
            charge.price = Some(Stamped { reliable: charge.refunds.is_empty() && at != Time::EPOCH, at, value: price });
        }
        if let Some(country) = order.buyer_address.as_ref().and_then(|address| address.buyer_country.as_ref()) {
            charge.details.value.country = id::country(country);
        }
        charge.details.reliable = reliable;
        Snapshot {
            references: vec![id::label(&order.order_id)],
            purchased_at: order.paid_at(),
            is_time_guessed: false,
            ..charge
        }
    }

    /// One charge for each line of each of the token's paid orders.
    fn periods(&self, subscription: Option<&Subscription>, orders: &[Order]) -> Vec<Fact> {
        let region = subscription.and_then(|subscription| subscription.region_code.as_ref());
        let mut facts = Vec::new();
        for order in orders.iter().filter(|order| order.is_paid() && order.is_for(&self.token)) {
            for item in &order.line_items {
                let blank =
                    self.snapshot(&order.order_id, ChargeKind::Period, &item.product_id, order.paid_at(), region);
                let period = item.subscription_details.as_ref();
                let charge = Snapshot {
                    token: self.owner(subscription.and_then(account_id)),
                    paid_period: period.and_then(|it| it.service_period_end_time.zip(it.service_period_start_time)),
                    ..self.priced(blank, order, true)
                };
                facts.push(Fact::Charge(charge.into()));
            }
        }
        facts
    }

    fn subscription(&self, subscription: &Subscription, orders: &[Order]) -> Vec<Fact> {
        let mut facts: Vec<Fact> = subscription.test_purchase.iter().map(|_| Fact::Sandbox).collect();
        let state = subscription.subscription_state.trim_start_matches("SUBSCRIPTION_STATE_");
        if matches!(state, "PENDING" | "PENDING_PURCHASE_CANCELED" | "UNSPECIFIED") {
            return facts;
        }
        let started_at = subscription.start_time.unwrap_or(self.began_at);
        let is_off = matches!(state, "PAUSED" | "ON_HOLD" | "EXPIRED");
        let awaits_change = subscription.linked_purchase_token.is_some()
            && subscription.line_items.iter().any(|item| item.expiry_time.is_none());
        let mut ends_at = None;
        for item in &subscription.line_items {
            let Some(expiry) = item.expiry_time else { continue };
            let until = if is_off { expiry.min(self.began_at) } else { expiry };
            ends_at = ends_at.max(Some(until));
            let order_id = item.latest_successful_order_id.as_ref();
            let order = orders.iter().find(|order| Some(&order.order_id) == order_id);
            // After a deferred plan change the old product runs on under the new token, paid for by the old one.
            let is_own = |order: &Order| {
                order.is_for(&self.token) && order.line_items.iter().any(|line| line.product_id == item.product_id)
            };
            let access_only = order_id.is_none() || order.map_or(awaits_change, |order| !is_own(order));
            let is_renewal = !access_only && order_id.is_some_and(|id| id.contains(".."));
            let at = order.filter(|_| !access_only).map(Order::paid_at);
            let at = at.unwrap_or(if is_renewal { self.began_at.min(until) } else { started_at });
            let id = order_id.map_or("access", Text::as_str);
            let mut charge =
                self.snapshot(id, ChargeKind::Period, &item.product_id, at, subscription.region_code.as_ref());
            charge.details.value.access_only = access_only;
            charge.details.reliable = access_only;
            charge.references.extend(order_id.filter(|_| !access_only).map(|id| id::label(id)));
            charge.token = self.owner(account_id(subscription));
            charge.expires_at = Some(self.stamped(true, until));
            if item.offer_phase.as_ref().is_some_and(|phase| phase.free_trial.is_some()) {
                charge.price = Some(free());
            }
            facts.push(Fact::Charge(charge.into()));
        }
        let acknowledged = subscription.acknowledgement_state.as_deref() == Some(ACKNOWLEDGED);
        let ends_at = ends_at.unwrap_or(self.began_at);
        facts.push(Fact::Status(Status {
            observed_at: self.began_at,
            kind: self.kind,
            ends_at,
            acknowledged,
            consumed: false,
        }));

        let lapsed = subscription.out_of_app_purchase_context.as_ref();
        let linked = subscription.linked_purchase_token.clone();
        let predecessor = linked
            .clone()
            .or(lapsed.and_then(|lapsed| lapsed.expired_purchase_token.clone()))
            .filter(|token| *token != self.token);
        let ids = lapsed.and_then(|lapsed| lapsed.expired_external_account_identifiers.as_ref());
        let owner = self.owner(ids.and_then(|ids| ids.obfuscated_external_account_id.as_ref())).map(|(_, id)| id);
        facts.push(Fact::Follows { predecessor, at: started_at, replaces: linked.is_some(), owner });
        facts
    }

    fn one_time(&self, purchase: &OneTime, orders: &[Order]) -> Vec<Fact> {
        let mut facts: Vec<Fact> = purchase.test_purchase_context.iter().map(|_| Fact::Sandbox).collect();
        let order = orders.iter().find(|order| order.is_paid() && Some(&order.order_id) == purchase.order_id.as_ref());
        let paid_at = purchase.purchase_completion_time.or(order.map(Order::paid_at));
        let is_revoked = match purchase.purchase_state_context.purchase_state.as_str() {
            "PURCHASED" => false,
            "CANCELLED" if paid_at.is_some() => true,
            _ => return facts,
        };
        let paid_at = paid_at.unwrap_or(self.began_at);
        let mut refunded_at = None;
        for item in &purchase.product_line_item {
            let region = purchase.region_code.as_ref();
            let mut charge = self.snapshot(ONE_TIME_CHARGE, ChargeKind::OneTime, &item.product_id, paid_at, region);
            charge.details.value.quantity = item.product_offer_details.units();
            charge.references.extend(purchase.order_id.as_deref().map(id::label));
            charge.token = self.owner(purchase.obfuscated_external_account_id.as_ref());
            // A purchase made with a promo code has no order.
            charge.price = purchase.order_id.is_none().then(free);
            let charge = order.into_iter().fold(charge, |charge, order| self.priced(charge, order, true));
            refunded_at = charge.decided_at;
            facts.push(Fact::Charge(charge.into()));
        }
        if is_revoked {
            facts.push(Fact::Void { charge: ONE_TIME_CHARGE.into(), at: refunded_at.unwrap_or(self.began_at) });
        }
        let mut offers = purchase.product_line_item.iter().map(|item| &item.product_offer_details);
        let consumed = offers.all(|offer| offer.consumption_state == "CONSUMPTION_STATE_CONSUMED");
        let acknowledged = consumed || purchase.acknowledgement_state.as_deref() == Some(ACKNOWLEDGED);
        let (observed_at, kind, ends_at) = (self.began_at, self.kind, Time::NEVER);
        facts.push(Fact::Status(Status { observed_at, kind, ends_at, acknowledged, consumed }));
        facts
    }
}

fn account_id(subscription: &Subscription) -> Option<&String> {
    subscription.external_account_identifiers.as_ref()?.obfuscated_external_account_id.as_ref()
}

/// A price of nothing, which any order's own figures replace.
fn free() -> Stamped<Price> {
    let price = Price { currency: Text::default(), gross: 0, tax: Some(0), proceeds: Some(0) };
    Stamped { reliable: false, at: Time::EPOCH, value: price }
}

/// One product's part of an order's amount, by the lines' totals. The parts add up to the amount exactly.
fn line_part(order: &Order, product: &str, amount: i64) -> i64 {
    let weight = |item: &crate::resource::OrderItem| item.total.as_ref().and_then(Money::micros).unwrap_or(0);
    let Some(index) = order.line_items.iter().position(|item| item.product_id == product) else {
        return if order.line_items.is_empty() { amount } else { 0 };
    };
    let sum = |count: usize| order.line_items[..count].iter().map(weight).fold(0, i64::saturating_add);
    let up_to = |count| {
        if count == order.line_items.len() {
            amount
        } else {
            Ratio::share(sum(count), sum(order.line_items.len())).of(amount)
        }
    };
    up_to(index + 1) - up_to(index)
}
