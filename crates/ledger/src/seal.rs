//! Digests of the closed months' entries, which are logged so that nothing can change those months unnoticed.

use std::collections::{BTreeMap, BTreeSet};

use aws_lc_rs::digest::{Context, SHA256};
use chrono::{Datelike, NaiveDate};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::Environment;
use crate::entry::Booked;
use crate::time::first_of_month;

/// The digest of every month that is closed through a day.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seal {
    pub through: NaiveDate,
    pub months: Digests,
}

/// A digest for each month that has entries in production, by its first day. It is the sum of the entries' hashes,
/// so that they can be added in any order, as a rebuild meets them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digests(BTreeMap<NaiveDate, Uuid>);

/// Logged digests rest on this, so it never changes.
fn hash(stream: Uuid, booked: &Booked) -> u128 {
    let label = &booked.entry.label;
    let mut context = Context::new(&SHA256);
    context.update(stream.as_bytes());
    for number in [booked.n, booked.line, booked.booked_on.num_days_from_ce()] {
        context.update(&number.to_be_bytes());
    }
    // No text in an entry has a zero byte.
    for text in [label.kind.name(), &label.unit, &label.product, &label.country, &label.reference, &label.creator] {
        context.update(text.as_bytes());
        context.update(&[0]);
    }
    for (account, amount) in booked.entry.amounts.postings() {
        context.update(account.name().as_bytes());
        context.update(&amount.to_be_bytes());
    }
    u128::from_be_bytes(*context.finish().as_ref().first_chunk().expect("SHA-256 has 32 bytes"))
}

impl Digests {
    /// Of a stream's entries that are booked by the day `through`.
    pub fn of<'a>(stream: Uuid, entries: impl IntoIterator<Item = &'a Booked>, through: NaiveDate) -> Self {
        let mut digests = Self::default();
        for booked in entries.into_iter().filter(|booked| booked.booked_on <= through) {
            digests.add(stream, booked);
        }
        digests
    }

    pub fn add(&mut self, stream: Uuid, booked: &Booked) {
        if booked.entry.label.environment == Environment::Production {
            self.add_to_month(first_of_month(booked.booked_on), hash(stream, booked));
        }
    }

    pub fn merge(&mut self, other: &Self) {
        for (month, sum) in &other.0 {
            self.add_to_month(*month, sum.as_u128());
        }
    }

    fn add_to_month(&mut self, month: NaiveDate, hash: u128) {
        let sum = self.0.entry(month).or_default();
        *sum = Uuid::from_u128(sum.as_u128().wrapping_add(hash));
    }
}

impl Seal {
    /// The first day of each sealed month whose entries are not as they were.
    pub fn changed_months(&self, found: &Digests) -> Vec<NaiveDate> {
        let months = BTreeSet::from_iter(self.months.0.keys().chain(found.0.keys()).copied());
        let is_changed = |month: &NaiveDate| *month <= self.through && self.months.0.get(month) != found.0.get(month);
        months.into_iter().filter(is_changed).collect()
    }
}
