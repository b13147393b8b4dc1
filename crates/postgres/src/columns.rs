//! Between the ledger's types and columns.

use chrono::{DateTime, Utc};
use rust_decimal::Decimal;
use tillbook_ledger::{Text, Time};
use tokio_postgres::Row;

use crate::{Error, Result};

/// Reads the ledger's types from a row.
pub(crate) trait Columns {
    fn time(&self, index: usize) -> Time;
    fn maybe_time(&self, index: usize) -> Option<Time>;
    /// Null is empty.
    fn text(&self, index: usize) -> Text;
    fn maybe_text(&self, index: usize) -> Option<Text>;
    /// A `numeric` sum; null is zero.
    fn total(&self, index: usize) -> i128;
    /// An enum, by its name.
    fn named<T: std::str::FromStr>(&self, index: usize) -> Result<T> {
        let name = self.text(index);
        name.parse().map_err(|_| Error::Damaged(format!("`{name}` is not a name that this release knows")))
    }
    fn maybe_named<T: std::str::FromStr>(&self, index: usize) -> Result<Option<T>> {
        self.maybe_text(index).map(|_| self.named(index)).transpose()
    }
}

impl Columns for Row {
    fn time(&self, index: usize) -> Time {
        self.get::<_, DateTime<Utc>>(index).into()
    }

    fn maybe_time(&self, index: usize) -> Option<Time> {
        self.get::<_, Option<DateTime<Utc>>>(index).map(Time::from)
    }

    fn text(&self, index: usize) -> Text {
        self.maybe_text(index).unwrap_or_default()
    }

    fn maybe_text(&self, index: usize) -> Option<Text> {
        self.get::<_, Option<&str>>(index).map(Text::from)
    }

    fn total(&self, index: usize) -> i128 {
        self.get::<_, Option<Decimal>>(index).map_or(0, |total| total.trunc().mantissa())
    }
}

/// One field of each item, as an array parameter.
pub(crate) fn column<'a, T: 'a, U>(items: impl IntoIterator<Item = &'a T>, field: impl Fn(&'a T) -> U) -> Vec<U> {
    items.into_iter().map(field).collect()
}

pub(crate) fn strs(texts: &[Text]) -> Vec<&str> {
    column(texts, Text::as_str)
}
