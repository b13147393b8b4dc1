//! Reaches past the service into its database, and fills it.

use tillbook_simulator::apple::{Notification, Transaction};
use tillbook_simulator::google::Purchase;
use tillbook_simulator::{Delivery, day, new_customer};
use tokio_postgres::Client;

use super::{Result, Till};

const PROJECTIONS: [&str; 9] =
    ["streams", "entries", "charges", "restores", "lots", "customers", "payout_runs", "payouts", "refund_requests"];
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

/// Apple's word that a customer bought 100 coins yesterday.
pub fn apple_sale(till: &Till, customer: &str) -> Delivery {
    let pack = Transaction::consumable("coins.100", day(-1)).owner(customer);
    till.stores.apple.signer().delivery(&Notification::new("ONE_TIME_CHARGE", &pack, day(-1)))
}

/// The same from Google.
pub fn google_sale(till: &Till, customer: &str) -> Delivery {
    till.stores.play.buy(&Purchase::one_time("coins_100", day(-1)).owner(customer))
}

/// Gives a new customer a purchase in each store, a gift and a grant, which leave 220 coins.
pub async fn trade(till: &Till) -> Result<String> {
    let customer = new_customer();
    till.deliver([&apple_sale(till, &customer), &google_sale(till, &customer)]).await?;
    till.spend(&customer, 30, Some("ada")).await?.ok()?;
    let grant = serde_json::json!({"wallet": "coins", "amount": 50});
    till.command(&format!("customers/{customer}/grants"), &grant).await?.ok()?;
    till.settle().await.map(|_| customer)
}
