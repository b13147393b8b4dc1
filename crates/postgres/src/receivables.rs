//! What the books expect from the stores, at the grain of their reports.

use futures_util::{Stream, StreamExt};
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
const MOVES_MONEY: &str = "environment = 'production' AND kind IN ('sale', 'refund', 'refund_reversal')
    AND (store_receivable IS NOT NULL OR sales IS NOT NULL OR refunds IS NOT NULL)";
/// By when it took effect, since late news is booked on a later day.
const WITHIN: &str = "store = $1 AND effective_at >= $2 AND effective_at < $3 AND booked_on >= $2::timestamptz::date";

impl Connection {
    /// By product, country and currency, from `from` until before `until`.
    pub async fn expected_groups(&self, store: Store, from: Time, until: Time) -> Result<Vec<Expected>> {
        let sql = format!(
            "SELECT NULL::text, kind = 'refund', min(app), product, country, unit, {SUMS}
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

    /// For those of these Google orders that the books know: whether each is from before the opening, the
    /// proceeds of its sale, and those of its refunds from `from` until before `until`.
    pub async fn known_orders(&self, orders: &[&str], from: Time, until: Time) -> Result<Vec<(Text, bool, [i128; 2])>> {
        let sql = "SELECT c.reference, c.early, e.* FROM (
                SELECT reference, stream, bool_and(before_opening) AS early FROM charges
                WHERE reference = ANY ($1) AND store = 'google' AND environment = 'production' GROUP BY 1, 2
            ) c, LATERAL (
                SELECT sum(store_receivable) FILTER (WHERE kind = 'sale'),
                    sum(store_receivable) FILTER (WHERE kind = 'refund' AND effective_at >= $2 AND effective_at < $3)
                FROM entries WHERE stream = c.stream AND reference = c.reference
            ) e";
        let rows = self.query(sql, &[&orders, &from.utc(), &until.utc()]).await?;
        Ok(column(&rows, |row| (row.text(0), row.get(1), [row.total(2), row.total(3)])))
    }
}
