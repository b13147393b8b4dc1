//! Counts of the repeats absorbed.

use chrono::NaiveDate;
use tillbook_ledger::{Environment, Store, Text};

use crate::columns::{Columns, column};
use crate::journal::Span;
use crate::{Connection, Result};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RepeatKey {
    pub environment: Environment,
    pub store: Store,
    pub kind: Text,
    pub currency: Text,
}

impl Connection {
    /// Adds to today's repeats. They come sorted, each with its count and amount.
    pub async fn add_repeats(&self, repeats: &[(RepeatKey, (i64, i128))]) -> Result<()> {
        let sql = "INSERT INTO repeats AS r
            SELECT environment, current_date, store, kind, currency, repeats, amount::numeric
            FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::bigint[], $6::text[])
                new (environment, store, kind, currency, repeats, amount)
            ON CONFLICT (environment, day, store, kind, currency)
            DO UPDATE SET repeats = r.repeats + excluded.repeats, amount = r.amount + excluded.amount";
        let text = |field: fn(&RepeatKey) -> &str| column(repeats, |(key, _)| field(key));
        let (environments, stores) = (text(|key| key.environment.name()), text(|key| key.store.name()));
        let (counts, amounts) = (column(repeats, |(_, sums)| sums.0), column(repeats, |(_, sums)| sums.1.to_string()));
        let (kinds, currencies) = (text(|key| &key.kind), text(|key| &key.currency));
        self.execute(sql, &[&environments, &stores, &kinds, &currencies, &counts, &amounts]).await.map(drop)
    }

    pub async fn repeats(&self, span: Span) -> Result<Vec<(RepeatKey, (i64, i128))>> {
        let sql = "SELECT store, kind, currency, sum(repeats)::bigint, sum(amount) FROM repeats
            WHERE environment = $1 AND day BETWEEN $2 AND $3 GROUP BY 1, 2, 3 ORDER BY 1, 2, 3";
        let (environment, days): (_, [&NaiveDate; 2]) = (span.environment, [&span.from, &span.to]);
        let read = |row: &tokio_postgres::Row| {
            let key = RepeatKey { environment, store: row.named(0)?, kind: row.text(1), currency: row.text(2) };
            Ok((key, (row.get(3), row.total(4))))
        };
        self.query(sql, &[&environment.name(), days[0], days[1]]).await?.iter().map(read).collect()
    }
}
