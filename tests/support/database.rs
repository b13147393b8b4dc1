//! Reaches past the service into its database.

use tokio_postgres::Client;

use super::Result;

const PROJECTIONS: [&str; 12] = [
    "streams",
    "entries",
    "charges",
    "restores",
    "lots",
    "customers",
    "payout_runs",
    "payouts",
    "refund_requests",
    "unreadable",
    "dismissals",
    "awaited_sales",
];
const ROLLUPS: &str = "totals, totals_pending, earnings, earnings_pending, delivery_counts";
/// Keeps every write waiting until the connection closes.
pub const CLOSE_GATE: &str = "SELECT pg_advisory_lock(1953066092, 0)";

pub async fn count(sql: &Client, rows: &str) -> Result<i64> {
    Ok(sql.query_one(&format!("SELECT count(*) FROM {rows}"), &[]).await?.get(0))
}

/// Whether a session of this database waits for an advisory lock that fits `condition`.
pub async fn is_lock_awaited(sql: &Client, condition: &str) -> Result<bool> {
    let awaited = "pg_locks l JOIN pg_database d ON d.oid = l.database
        WHERE datname = current_database() AND locktype = 'advisory' AND NOT granted";
    Ok(count(sql, &format!("{awaited} AND {condition}")).await? > 0)
}

/// Every row of these tables, as text.
pub async fn rows(sql: &Client, tables: &[&str]) -> Result<Vec<String>> {
    let selects = Vec::from_iter(tables.iter().map(|table| format!("SELECT '{table}' || t::text FROM {table} t")));
    let rows = sql.query(&format!("{} ORDER BY 1", selects.join(" UNION ALL ")), &[]).await?;
    Ok(rows.iter().map(|row| row.get(0)).collect())
}

pub async fn projections(sql: &Client) -> Result<Vec<String>> {
    rows(sql, &PROJECTIONS).await
}

pub async fn empty_projections(sql: &Client) -> Result<()> {
    Ok(sql.batch_execute(&format!("TRUNCATE {}, {ROLLUPS}", PROJECTIONS.join(", "))).await?)
}
