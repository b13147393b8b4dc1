//! What a lookup found out about a purchase token, and the facts in it.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tillbook_ledger::catalog::Listing;
use tillbook_ledger::fact::{ChargeKind, Details, Fact, Price, Rank, Snapshot, Stamped, Status, TokenKind};
use tillbook_ledger::id::{self, Purchase};
use tillbook_ledger::{Store, Text, Time};
use uuid::Uuid;

use crate::resource::Order;

pub(crate) const ACKNOWLEDGED: &str = "ACKNOWLEDGEMENT_STATE_ACKNOWLEDGED";

/// Stored as this JSON, with Google's resources as they came, less names, addresses and free text.
#[derive(Debug, Serialize, Deserialize)]
pub struct Answer {
    pub package: Text,
    pub token: Text,
    pub kind: TokenKind,
    pub began_at: Time,
    /// Ranks it after an earlier answer that is dated later, because the clock has been turned back since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stamp: Option<Time>,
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
        let purchase = self.purchase.as_deref().map(RawValue::get);
        if purchase.is_none() {
            facts.push(Fact::EnvironmentUnknown);
        }
        facts.extend(match (self.kind, purchase) {
            (TokenKind::Subscription, Some(json)) => self.subscription(&serde_json::from_str(json)?, &orders),
            (TokenKind::Subscription, None) => self.paid_periods(None, &orders),
            (TokenKind::OneTime, Some(json)) => self.one_time(&serde_json::from_str(json)?, &orders),
            (TokenKind::OneTime, None) => self.one_time_orders(&orders),
        });
        Ok(facts)
    }

    pub(crate) fn stamp(&self) -> Time {
        self.stamp.unwrap_or(self.began_at)
    }

    pub(crate) fn stamped<T>(&self, is_stated: bool, value: T) -> Stamped<T> {
        Stamped { rank: Rank::stated_if(is_stated), at: self.stamp(), value }
    }

    /// A charge as far as it is known without its order.
    pub(crate) fn snapshot(
        &self,
        id: &str,
        kind: ChargeKind,
        product: &str,
        at: Time,
        region: Option<&Text>,
    ) -> Snapshot {
        let product = id::label(product);
        let country = region.map(|region| id::country(region)).unwrap_or_default();
        let details = Details { country, ..Details::of(product.clone()) };
        Snapshot {
            line: product,
            is_time_guessed: true,
            ..Snapshot::new(id::label(id), kind, at, self.stamped(false, details))
        }
    }

    pub(crate) fn owner(&self, account_id: Option<&Text>) -> Option<(Time, Text)> {
        Some((self.stamp(), id::party(account_id?).ok()?))
    }

    /// Of a purchase that has no end, is not acknowledged and does not renew.
    pub(crate) fn status(&self) -> Status {
        Status {
            stamp: self.stamp(),
            observed_at: self.began_at,
            kind: self.kind,
            ends_at: Time::NEVER,
            acknowledged: false,
            consumed: false,
            renewing: Vec::new(),
        }
    }
}

/// The catalog names a base plan or purchase option as `product:plan`. Without such a line the product's own applies.
pub(crate) fn listing(product: &Text, plan: Option<&Text>) -> Listing {
    match plan {
        Some(plan) => Listing { id: id::label(&format!("{product}:{plan}")), fallback: Some(product.clone()) },
        None => Listing::of(product.clone()),
    }
}

/// A price of nothing, which any order's own figures replace.
pub(crate) fn free() -> Stamped<Price> {
    let price = Price { currency: Text::default(), gross: 0, tax: Some(0), proceeds: Some(0) };
    Stamped { rank: Rank::Guessed, at: Time::EPOCH, value: price }
}
