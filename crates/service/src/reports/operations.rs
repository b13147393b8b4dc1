//! Reports on creators, refund requests and repeats.

use chrono::NaiveDate;
use tillbook_ledger::{Environment, Store};
use tillbook_postgres::Connection;
use tillbook_postgres::journal::Span;

use super::{Cell, Report};
use crate::Result;

/// What is owed to each creator now, or was by the books at the end of a day.
pub async fn creator_liabilities(
    connection: &Connection,
    environment: Environment,
    on: Option<NaiveDate>,
) -> Result<Report> {
    let earnings = match on {
        Some(day) => connection.earnings_booked_by(environment, day).await?,
        None => connection.all_earnings(environment, connection.present().await?.0).await?,
    };
    let rows = earnings.iter().map(|it| {
        let amounts =
            [it.held, it.payable, it.held + it.payable, it.paid].map(|amount| Cell::amount(amount, &it.currency));
        [Cell::text(&it.creator), Cell::text(&it.currency)].into_iter().chain(amounts).collect()
    });
    Ok(Report::new(&["creator", "currency", "held", "payable", "owed", "paid"], rows.collect()))
}

pub async fn refund_requests(connection: &Connection, span: Span) -> Result<Report> {
    let rows = connection.refund_outcomes(span).await?.into_iter().map(|it| {
        let (names, counts) =
            ([Cell::text(it.store), Cell::text(&it.currency)], it.counts.into_iter().map(Cell::Count));
        names.into_iter().chain(counts).chain(it.amounts.map(|amount| Cell::amount(amount, &it.currency))).collect()
    });
    let columns = [
        "store", "currency", "requests", "answered", "open", "missed", "granted", "declined", "at_stake", "refunded",
        "kept",
    ];
    Ok(Report::new(&columns, rows.collect()))
}

/// `would_have_moved` is what acting on each repeat would have booked again. A Google push has no price: acting
/// on its repeat costs a lookup, which is two API calls.
pub async fn repeats(connection: &Connection, span: Span) -> Result<Report> {
    let rows = connection.repeats(span).await?.into_iter().map(|(key, (repeats, amount))| {
        let moved = if key.currency.is_empty() { Cell::Empty } else { Cell::amount(amount, &key.currency) };
        let needs_lookup =
            key.store == Store::Google && !matches!(key.kind.as_str(), "" | "TEST" | "PENDING_REFUND_REVIEW");
        let calls = Cell::Count(if needs_lookup { 2 * repeats } else { 0 });
        vec![Cell::text(key.store), Cell::text(key.kind), Cell::Count(repeats), Cell::text(key.currency), moved, calls]
    });
    Ok(Report::new(&["store", "kind", "repeats", "currency", "would_have_moved", "api_calls_saved"], rows.collect()))
}
