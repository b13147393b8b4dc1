//! The Play Developer API.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use chrono::Utc;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::order::Refund;
use super::{Identity, Purchase, Push, State};
use crate::http::{Answer, Call, Calls};
use crate::json::without_nulls;
use crate::time::days;
use crate::{Delivery, Store};

/// What the API does with one call in place of answering it properly.
#[derive(Clone, Copy, Debug)]
pub enum Failure {
    /// A status and Google's `reason`, such as 503 `backendError` or 403 `rateLimitExceeded`.
    Error(u16, &'static str),
    Nonsense,
    /// The proper answer as of the call's arrival, late.
    Slow(Duration),
}

pub struct Play {
    pub calls: Calls,
    pub identity: Identity,
    package_name: String,
    records: Mutex<Records>,
    failures: Mutex<VecDeque<(String, Failure)>>,
    voids_per_page: AtomicUsize,
}

#[derive(Default)]
struct Records {
    purchases: HashMap<String, Purchase>,
    /// The token of each order, by order id.
    tokens: HashMap<String, String>,
}

impl Play {
    pub(crate) fn new(identity: Identity, package_name: &str) -> Self {
        Self {
            calls: Calls::default(),
            identity,
            package_name: package_name.to_owned(),
            records: Mutex::default(),
            failures: Mutex::default(),
            voids_per_page: AtomicUsize::new(1000),
        }
    }

    /// Shows a purchase in the API as it is now. What the service acknowledged or consumed stays so.
    pub fn publish(&self, purchase: &Purchase) {
        let mut records = self.records.lock();
        let mut purchase = purchase.clone();
        if let Some(known) = records.purchases.get(&purchase.token) {
            purchase.acknowledged |= known.acknowledged;
            purchase.consumed |= known.consumed;
        }
        records.tokens.extend(purchase.orders.iter().map(|order| (order.id.clone(), purchase.token.clone())));
        records.purchases.insert(purchase.token.clone(), purchase);
    }

    /// Publishes a purchase and returns the delivery that announces it.
    pub fn buy(&self, purchase: &Purchase) -> Delivery {
        self.publish(purchase);
        self.delivery(&purchase.purchased())
    }

    /// Changes a purchase, publishes it, and returns the delivery that announces the change.
    pub fn change(&self, purchase: &mut Purchase, change: impl FnOnce(&mut Purchase) -> Push) -> Delivery {
        let push = change(purchase);
        self.publish(purchase);
        self.delivery(&push)
    }

    /// Wraps a push, with a valid token.
    pub fn delivery(&self, push: &Push) -> Delivery {
        let bearer = Some(self.identity.push_token());
        Delivery { store: Store::Google, id: push.message_id.clone(), body: push.body(), bearer }
    }

    /// A purchase as the API holds it, which shows whether it was acknowledged or consumed.
    pub fn purchase(&self, token: &str) -> Option<Purchase> {
        self.records.lock().purchases.get(token).cloned()
    }

    pub fn forget(&self) {
        *self.records.lock() = Records::default();
    }

    /// Each of the next calls whose path holds `path_part` meets one of these.
    pub fn fail_next(&self, path_part: &str, failures: impl IntoIterator<Item = Failure>) {
        self.failures.lock().extend(failures.into_iter().map(|failure| (path_part.to_owned(), failure)));
    }

    pub fn failures_left(&self) -> usize {
        self.failures.lock().len()
    }

    /// Lowers the page size of the voided list, so that a few voids take several pages.
    pub fn set_voids_per_page(&self, count: usize) {
        self.voids_per_page.store(count.max(1), Relaxed);
    }

    /// `path` starts with the package name.
    pub(crate) async fn answer(&self, path: &str, call: &Call) -> Answer {
        self.calls.record(call);
        if call.bearer() != self.identity.access_token() {
            return error(401, "authError");
        }
        let failure = {
            let mut failures = self.failures.lock();
            let position = failures.iter().position(|(part, _)| path.contains(part));
            position.and_then(|position| failures.remove(position)).map(|(_, failure)| failure)
        };
        match failure {
            Some(Failure::Error(status, reason)) => error(status, reason),
            Some(Failure::Nonsense) => Answer::nonsense(),
            Some(Failure::Slow(wait)) => {
                let answer = self.route(path, call);
                tokio::time::sleep(wait).await;
                answer
            }
            None => self.route(path, call),
        }
    }

    fn route(&self, path: &str, call: &Call) -> Answer {
        let (resource, action) = path.split_once(':').unwrap_or((path, ""));
        let segments: Vec<&str> = resource.split('/').collect();
        if segments[0] != self.package_name {
            return error(403, "permissionDenied");
        }
        let mut records = self.records.lock();
        let answer = match (call.method.as_str(), &segments[1..], action) {
            ("GET", ["purchases", kind @ ("subscriptionsv2" | "productsv2"), "tokens", token], "") => {
                records.purchase(kind, token).map(|purchase| Answer::json(200, &purchase.json()))
            }
            ("POST", ["purchases", kind @ ("subscriptions" | "products"), product, "tokens", token], "acknowledge")
            | ("POST", ["purchases", kind @ "products", product, "tokens", token], "consume") => {
                records.purchase(kind, token).and_then(|purchase| acknowledge(purchase, product, action == "consume"))
            }
            ("GET", ["purchases", "voidedpurchases"], "") => records.voids(call, self.voids_per_page.load(Relaxed)),
            ("GET", ["orders", id], "") => records.order(id).map(|order| Answer::json(200, &order)),
            ("POST", ["orders", id], "reviewrefund") => records.order(id).and_then(|_| review(&call.json())),
            _ => Err(error(404, "notFound")),
        };
        answer.unwrap_or_else(|refusal| refusal)
    }
}

impl Records {
    fn purchase(&mut self, kind: &str, token: &str) -> Result<&mut Purchase, Answer> {
        let found = self.purchases.get_mut(token);
        let found = found.filter(|purchase| purchase.is_subscription() == kind.starts_with("subscriptions"));
        match found {
            Some(purchase) if purchase.is_forgotten => Err(error(410, "purchaseTokenNoLongerValid")),
            found => found.ok_or_else(|| error(400, "invalid")),
        }
    }

    fn order(&self, id: &str) -> Result<Value, Answer> {
        let purchase = self.tokens.get(id).and_then(|token| self.purchases.get(token));
        let order =
            purchase.and_then(|purchase| Some(purchase.orders.iter().find(|order| order.id == id)?.json(purchase)));
        order.ok_or_else(|| error(404, "notFound"))
    }

    fn voids(&self, call: &Call, size: usize) -> Result<Answer, Answer> {
        let number = |text: &str| text.parse::<i64>().map_err(|_| error(400, "invalid"));
        let parameter = |name| call.parameter(name).map(number).transpose();
        let (now, earliest) = (Utc::now().timestamp_millis(), (Utc::now() - days(30)).timestamp_millis());
        // A page token carries the window, because Google ignores the times when one is sent.
        let window = match call.parameter("token") {
            Some(token) => token.split('_').map(number).collect::<Result<_, _>>()?,
            None => vec![parameter("startTime")?.unwrap_or(earliest), parameter("endTime")?.unwrap_or(now), 0],
        };
        let [start, end, skipped] = window[..] else { return Err(error(400, "invalid")) };
        if call.parameter("token").is_none() && (start < earliest || end > now) {
            return Err(error(400, "invalid"));
        }
        let with_subscriptions = call.parameter("type") == Some("1");
        let with_partial = call.parameter("includeQuantityBasedPartialRefund") == Some("true");
        let mut voids = Vec::new();
        for purchase in self.purchases.values().filter(|purchase| with_subscriptions || !purchase.is_subscription()) {
            for order in &purchase.orders {
                let listed = order
                    .refunds
                    .iter()
                    .filter(|refund| refund.is_void && (with_partial || !is_of_units(purchase, refund)));
                let listed = listed.filter(|refund| (start..=end).contains(&refund.at.timestamp_millis()));
                voids.extend(listed.map(|refund| (purchase, order, refund)));
            }
        }
        voids.sort_by_key(|&(_, order, refund)| (refund.at, &order.id));
        let rows = Vec::from_iter(voids.iter().skip(skipped as usize).take(size).map(|(purchase, order, refund)| {
            json!({
                "kind": "androidpublisher#voidedPurchase",
                "purchaseToken": purchase.token,
                "orderId": order.id,
                "purchaseTimeMillis": order.at.timestamp_millis().to_string(),
                "voidedTimeMillis": refund.at.timestamp_millis().to_string(),
                "voidedSource": 0,
                "voidedReason": 1,
                "voidedQuantity": purchase.units(refund.share).filter(|_| is_of_units(purchase, refund)),
            })
        }));
        let seen = skipped as usize + rows.len();
        let next = (seen < voids.len()).then(|| json!({"nextPageToken": format!("{start}_{end}_{seen}")}));
        let page = json!({"voidedPurchases": (!rows.is_empty()).then_some(rows), "tokenPagination": next});
        Ok(Answer::json(200, &without_nulls(page)))
    }
}

/// Only the void of some of a one-time purchase's units says how much it is of.
fn is_of_units(purchase: &Purchase, refund: &Refund) -> bool {
    !refund.is_last && !purchase.is_subscription()
}

fn acknowledge(purchase: &mut Purchase, product: &str, consume: bool) -> Result<Answer, Answer> {
    let is_voided = !purchase.is_subscription() && purchase.state == State::Expired;
    if product != purchase.product && !purchase.is_subscription() {
        return Err(error(400, "purchaseTokenMismatch"));
    }
    if !purchase.is_paid() || is_voided {
        return Err(error(400, "productNotOwnedByUser"));
    }
    purchase.acknowledged = true;
    purchase.consumed |= consume;
    Ok(Answer::empty(204))
}

fn review(body: &Value) -> Result<Answer, Answer> {
    let is_complete = body["pendingRefundToken"].is_string()
        && matches!(body["refundPreference"].as_str(), Some("APPROVE" | "DECLINE" | "NEUTRAL"))
        && body["sampleContentProvided"].is_boolean();
    if is_complete { Ok(Answer::json(200, &json!({}))) } else { Err(error(400, "required")) }
}

fn error(status: u16, reason: &str) -> Answer {
    let message = format!("Simulated error: {reason}.");
    let errors = [json!({"domain": "androidpublisher", "reason": reason, "message": message})];
    Answer::json(status, &json!({"error": {"code": status, "message": message, "errors": errors}}))
}
