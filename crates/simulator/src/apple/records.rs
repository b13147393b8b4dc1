//! What the fake App Store remembers, and the Server API's answers from it.

use std::collections::BTreeMap;

use chrono::Utc;
use serde_json::{Value, json};

use super::api::error;
use super::notification::{renewal_info, status};
use super::{APP_APPLE_ID, Notification, Signer, Transaction};
use crate::Environment;
use crate::http::{Answer, Call};
use crate::json::without_nulls;
use crate::time::{Time, days};

const PAGE: usize = 20;

#[derive(Default)]
pub(super) struct Records {
    notifications: Vec<(Notification, bool)>,
    /// The newest snapshot of each transaction, by its id.
    transactions: BTreeMap<String, Snapshot>,
}

struct Snapshot {
    at: Time,
    transaction: Transaction,
    renewal: Option<Value>,
}

/// The records of one environment, as one request sees them.
pub(super) struct View<'a> {
    pub records: &'a Records,
    pub signer: &'a Signer,
    pub environment: Environment,
    pub call: &'a Call,
}

impl Records {
    pub fn add_notification(&mut self, notification: &Notification, delivered: bool) {
        if let Some(transaction) = &notification.transaction {
            self.add_transaction(transaction, notification.renewal.clone(), notification.at);
        }
        self.notifications.push((notification.clone(), delivered));
    }

    pub fn add_transaction(&mut self, transaction: &Transaction, renewal: Option<Value>, at: Time) {
        if self.transactions.get(transaction.id()).is_none_or(|known| known.at <= at) {
            let snapshot = Snapshot { at, transaction: transaction.clone(), renewal };
            self.transactions.insert(transaction.id().to_owned(), snapshot);
        }
    }
}

impl View<'_> {
    pub fn notification_history(&self) -> Result<Answer, Answer> {
        let body = self.call.json();
        let start = body["startDate"].as_i64().ok_or_else(|| error(4000015))?;
        let end = body["endDate"].as_i64().ok_or_else(|| error(4000016))?;
        let reach = days(if self.environment == Environment::Sandbox { 30 } else { 180 });
        require(start >= (Utc::now() - reach).timestamp_millis(), 4000012)?;
        require(start < end, 4000013)?;
        let matching = self.records.notifications.iter().filter(|(notification, delivered)| {
            notification.is_in(self.environment)
                && (start..end).contains(&notification.at.timestamp_millis())
                && !(*delivered && body["onlyFailures"] == true)
        });
        let (page, next, has_more) = self.page(matching)?;
        let items = page.iter().map(|(notification, delivered)| {
            let result = if *delivered { "SUCCESS" } else { "NO_RESPONSE" };
            let attempt = json!({"attemptDate": notification.at.timestamp_millis(), "sendAttemptResult": result});
            json!({"signedPayload": self.signer.notification(notification), "sendAttempts": [attempt]})
        });
        let history = Value::from_iter(items);
        let token = has_more.then_some(next);
        let answer = json!({"notificationHistory": history, "hasMore": has_more, "paginationToken": token});
        Ok(Answer::json(200, &without_nulls(answer)))
    }

    pub fn transaction_info(&self, id: &str) -> Result<Answer, Answer> {
        Ok(Answer::json(200, &json!({"signedTransactionInfo": self.signed(self.find(id)?)})))
    }

    pub fn subscription_statuses(&self, id: &str) -> Result<Answer, Answer> {
        let known = self.find(id)?;
        let mut snapshots = self.of_customer(known);
        snapshots.retain(|snapshot| snapshot.transaction.is_subscription());
        snapshots.sort_by_key(|snapshot| snapshot.transaction.json()["purchaseDate"].as_i64());
        let latest: BTreeMap<_, _> = snapshots.into_iter().map(|last| (last.transaction.original_id(), last)).collect();
        let now = Utc::now();
        let mut groups = BTreeMap::<&str, Vec<Value>>::new();
        for (original_id, last) in latest {
            let renewal = last.renewal.clone().unwrap_or_else(|| renewal_info(&last.transaction));
            let status = status(&last.transaction, &renewal, now);
            groups.entry(last.transaction.text("subscriptionGroupIdentifier")).or_default().push(json!({
                "status": status,
                "originalTransactionId": original_id,
                "signedTransactionInfo": self.signed(last),
                "signedRenewalInfo": self.signer.sign(&renewal, now),
            }));
        }
        let data =
            groups.iter().map(|(group, last)| json!({"subscriptionGroupIdentifier": group, "lastTransactions": last}));
        Ok(self.about_app(known, json!({"data": Value::from_iter(data)})))
    }

    /// Refuses what Apple refuses; the call itself is the record of the answer.
    pub fn consumption(&self, id: &str) -> Result<Answer, Answer> {
        let (transaction, body) = (&self.find(id)?.transaction, self.call.json());
        require(transaction.text("inAppOwnershipType") != "FAMILY_SHARED", 4000185)?;
        require(body["customerConsented"] == true, 4000035)?;
        require(body["sampleContentProvided"].is_boolean(), 4000041)?;
        let delivery = body["deliveryStatus"].as_str().unwrap_or_default();
        require(delivery == "DELIVERED" || delivery.starts_with("UNDELIVERED_"), 4000036)?;
        let percentage = body.get("consumptionPercentage").map(|value| value.as_i64().unwrap_or(-1));
        if let Some(percentage) = percentage {
            require(!transaction.is_subscription(), 4000209)?;
            require((0..=100_000).contains(&percentage), 4000207)?;
            require(delivery == "DELIVERED" || percentage == 0, 4000208)?;
        }
        let can_prorate = transaction.is_subscription() || percentage.is_some_and(|used| (1..100_000).contains(&used));
        match body.get("refundPreference").map(Value::as_str) {
            None | Some(Some("DECLINE" | "GRANT_FULL")) => Ok(Answer::empty(202)),
            Some(Some("GRANT_PRORATED")) if can_prorate => Ok(Answer::empty(202)),
            _ => Err(error(4000000)),
        }
    }

    fn find(&self, id: &str) -> Result<&Snapshot, Answer> {
        let found = self.records.transactions.get(id).filter(|snapshot| self.holds(snapshot));
        found.ok_or_else(|| error(4040010))
    }

    fn holds(&self, snapshot: &Snapshot) -> bool {
        snapshot.transaction.text("environment") == self.environment.apple_name()
    }

    fn of_customer(&self, known: &Snapshot) -> Vec<&Snapshot> {
        let shares = |other: &Snapshot, field| {
            let value = known.transaction.text(field);
            !value.is_empty() && other.transaction.text(field) == value
        };
        let links = ["originalTransactionId", "appTransactionId", "appAccountToken"];
        let all = self.records.transactions.values();
        all.filter(|other| self.holds(other) && links.into_iter().any(|field| shares(other, field))).collect()
    }

    fn signed(&self, snapshot: &Snapshot) -> String {
        self.signer.transaction(&snapshot.transaction, Utc::now())
    }

    fn about_app(&self, known: &Snapshot, mut body: Value) -> Answer {
        body["environment"] = self.environment.apple_name().into();
        body["bundleId"] = known.transaction.text("bundleId").into();
        body["appAppleId"] = APP_APPLE_ID.into();
        Answer::json(200, &body)
    }

    /// A page, the token that follows it, and whether there is more.
    fn page<T>(&self, items: impl Iterator<Item = T>) -> Result<(Vec<T>, String, bool), Answer> {
        let skipped: usize =
            self.call.parameter("paginationToken").map_or(Ok(0), str::parse).map_err(|_| error(4000014))?;
        let mut rest = items.skip(skipped);
        let page: Vec<T> = rest.by_ref().take(PAGE).collect();
        let next = (skipped + page.len()).to_string();
        Ok((page, next, rest.next().is_some()))
    }
}

fn require(condition: bool, code: u32) -> Result<(), Answer> {
    if condition { Ok(()) } else { Err(error(code)) }
}
