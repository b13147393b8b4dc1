//! The service's totals, compared with the model by how much a cohort changed them.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rust_decimal::Decimal;

use super::Counts;
use super::payouts::Payouts;
use crate::history::History;
use crate::history::catalog::CREATORS;
use crate::model::Totals;
use crate::time::days;
use crate::{Client, Earnings, Environment, Sales};

/// An environment, a creator and a currency.
pub(super) type Account = (Environment, String, String);

#[derive(Default)]
pub(super) struct Books {
    deliveries: u64,
    sales: BTreeMap<(Environment, String), Sales>,
    earnings: BTreeMap<Account, Earnings>,
}

impl Books {
    pub async fn read(client: &Client, history: &History) -> Result<Self> {
        let mut books = Self { deliveries: client.settle().await?.deliveries, ..Self::default() };
        for environment in Environment::ALL {
            let client = client.in_environment(environment);
            for (currency, sales) in client.sales(history.start() - days(60), history.end + days(60)).await? {
                books.sales.insert((environment, currency), sales);
            }
            for creator in CREATORS {
                for (currency, earnings) in client.creator_at(creator, history.judged_at()).await? {
                    books.earnings.insert((environment, creator.to_owned(), currency), earnings);
                }
            }
        }
        Ok(books)
    }

    pub fn differences(&self, before: &Self, model: &Totals, counts: &Counts, payouts: &Payouts) -> Vec<String> {
        let mut differences = Vec::new();
        let mut compare = |what: String, actual: Decimal, expected: Decimal, tolerance: Decimal| {
            if (actual - expected).abs() > tolerance {
                let (actual, expected) = (actual.normalize(), expected.round_dp(6).normalize());
                differences.push(format!("{what} rose by {actual}; the model says {expected}"));
            }
        };
        let logged = Decimal::from(self.deliveries) - Decimal::from(before.deliveries);
        let distinct = counts.deliveries - counts.repeats + counts.backfilled;
        compare("deliveries logged".to_owned(), logged, distinct.into(), Decimal::ZERO);

        for key in BTreeSet::from_iter(self.sales.keys().chain(model.sales.keys())) {
            let (new, old, expected) = (entry(&self.sales, key), entry(&before.sales, key), entry(&model.sales, key));
            let (what, tolerance) = (|what| format!("{} {} {what}", key.0.name(), key.1), expected.tolerance());
            compare(what("gross"), new.gross - old.gross, expected.amounts.gross, Decimal::ZERO);
            compare(what("refunds"), new.refunds - old.refunds, expected.amounts.refunds, tolerance);
            compare(what("proceeds"), new.proceeds - old.proceeds, expected.amounts.proceeds, tolerance);
        }
        for key in BTreeSet::from_iter(self.earnings.keys().chain(model.earnings.keys())) {
            let (new, old) = (entry(&self.earnings, key), entry(&before.earnings, key));
            let (expected, paid) = (entry(&model.earnings, key), entry(&payouts.paid, key));
            let (what, tolerance) =
                (|what| format!("{}'s {} {} {what}", key.1, key.0.name(), key.2), expected.tolerance());
            compare(what("held"), new.held - old.held, expected.amounts.held, tolerance);
            compare(what("payable"), new.payable - old.payable, expected.amounts.payable - paid, tolerance);
            compare(what("paid"), new.paid - old.paid, paid, Decimal::ZERO);
        }
        differences
    }
}

pub(super) fn entry<K: Ord, V: Copy + Default>(map: &BTreeMap<K, V>, key: &K) -> V {
    map.get(key).copied().unwrap_or_default()
}
