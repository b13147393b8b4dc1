//! What the books expect from the stores, at the grain of their reports.

use std::collections::BTreeSet;

use chrono::NaiveDate;
use futures_util::{Stream, StreamExt};
use tillbook_ledger::record::Trade;
use tillbook_ledger::{Store, Text, Time};
use tokio_postgres::Row;

use crate::columns::{Columns, column};
use crate::connection::Params;
use crate::{Connection, Result};

/// Sales, or refunds, that share a group or an order. A reversed refund counts as a sale.
#[derive(Clone, Debug)]
pub struct Expected {
    /// Empty for a group.
    pub order: Text,
    pub is_refund: bool,
    pub app: Text,
    pub product: Text,
    pub country: Text,
    pub currency: Text,
    pub gross: i128,
    pub proceeds: i128,
}

/// What the books have of an order, in proceeds.
#[derive(Clone, Debug)]
pub struct KnownOrder {
    pub order: Text,
    pub is_before_opening: bool,
    pub sale: i128,
    /// Those in the month or, if it has none, those near it.
    pub refunds: i128,
}

fn expected(row: &Row) -> Expected {
    let [order, app, product, country, currency] = [0, 2, 3, 4, 5].map(|index| row.text(index));
    Expected {
        order,
        is_refund: row.get(1),
        app,
        product,
        country,
        currency,
        gross: row.total(6),
        proceeds: row.total(7),
    }
}

const SUMS: &str = "-sum(coalesce(sales, 0) + coalesce(refunds, 0)), sum(store_receivable)";
const MOVES_MONEY: &str = "environment = 'production' AND kind IN ('sale', 'refund', 'upgrade', 'refund_reversal')
    AND (store_receivable IS NOT NULL OR sales IS NOT NULL OR refunds IS NOT NULL)";
/// By when it took effect, since late news is booked on a later day.
const WITHIN: &str = "store = $1 AND effective_at >= $2 AND effective_at < $3 AND booked_on >= $2::timestamptz::date";

impl Connection {
    /// By product, country and currency, from `from` until before `until`.
    pub async fn expected_groups(&self, store: Store, from: Time, until: Time) -> Result<Vec<Expected>> {
        let sql = format!(
            "SELECT NULL::text, kind IN ('refund', 'upgrade'), min(app), product, country, unit, {SUMS}
            FROM entries WHERE {WITHIN} AND {MOVES_MONEY} GROUP BY 2, 4, 5, 6"
        );
        Ok(column(&self.query(&sql, &[&store.name(), &from.utc(), &until.utc()]).await?, expected))
    }

    /// Google's orders in byte order, each sale before its refunds, without holding them in memory.
    pub async fn expected_orders(
        &self,
        from: Time,
        until: Time,
    ) -> Result<impl Stream<Item = Result<Expected>> + use<>> {
        let sql = format!(
            r#"SELECT coalesce(reference, '') COLLATE "C", kind = 'refund', min(app COLLATE "C"), min(product COLLATE "C"),
                min(country COLLATE "C"), unit COLLATE "C", {SUMS}
            FROM entries WHERE {WITHIN} AND {MOVES_MONEY} GROUP BY 1, 2, 6 HAVING sum(store_receivable) <> 0 ORDER BY 1, 2, 6"#
        );
        let params: Params = &[&Store::Google.name(), &from.utc(), &until.utc()];
        Ok(self.client().query_raw(&sql, params.iter().copied()).await?.map(|row| Ok(expected(&row?))))
    }

    /// Those of these Google orders that the books know. `lag_ms` is how far outside the month a refund may lie.
    pub async fn known_orders(&self, orders: &[&str], from: Time, until: Time, lag_ms: i64) -> Result<Vec<KnownOrder>> {
        let sql = "SELECT c.reference, c.early, e.* FROM (
                SELECT reference, stream, bool_and(before_opening) AS early FROM charges
                WHERE reference = ANY ($1) AND store = 'google' AND environment = 'production' GROUP BY 1, 2
            ) c, LATERAL (
                SELECT sum(store_receivable) FILTER (WHERE kind = 'sale'), coalesce(
                    sum(store_receivable) FILTER (WHERE kind = 'refund' AND effective_at >= $2 AND effective_at < $3),
                    sum(store_receivable) FILTER (WHERE kind = 'refund' AND effective_at >= $4 AND effective_at < $5)
                ) FROM entries WHERE stream = c.stream AND reference = c.reference
            ) e";
        let params: Params =
            &[&orders, &from.utc(), &until.utc(), &from.plus(-lag_ms).utc(), &until.plus(lag_ms).utc()];
        Ok(column(&self.query(sql, params).await?, |row| KnownOrder {
            order: row.text(0),
            is_before_opening: row.get(1),
            sale: row.total(2),
            refunds: row.total(3),
        }))
    }

    /// The posted periods that these trades bear on, as their stores and first days.
    pub async fn periods_awaiting(&self, trades: &[Trade]) -> Result<Vec<(Store, NaiveDate)>> {
        let sql = "SELECT store, first_day FROM awaited_sales WHERE reference = ANY ($1) AND reference <> ''
            UNION SELECT store, first_day FROM awaited_sales a WHERE reference = '' AND EXISTS (
                SELECT FROM unnest($2::text[], $3::date[]) t (store, day)
                WHERE t.store = a.store AND day BETWEEN first_day AND last_day
            )";
        let references = column(trades, |trade| trade.reference.as_str());
        let days = BTreeSet::from_iter(trades.iter().map(|trade| (trade.store.name(), trade.day)));
        let (stores, days): (Vec<&str>, Vec<NaiveDate>) = days.into_iter().unzip();
        let rows = self.query(sql, &[&references, &stores, &days]).await?;
        rows.iter().map(|row| Ok((row.named(0)?, row.get(1)))).collect()
    }
}
