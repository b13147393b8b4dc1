//! Reports on creators, refund requests and repeats.

use std::collections::{BTreeMap, HashSet};

use chrono::NaiveDate;
use tillbook_ledger::{Environment, Store, Text, Time};
use tillbook_postgres::Connection;
use tillbook_postgres::journal::Span;
use tillbook_postgres::refund_requests::{RequestState, Tracked};

use super::{Cell, Report};
use crate::Result;

const REQUESTS_AT_ONCE: i64 = 5000;

/// What is owed to each creator now, or was by the books at the end of a day.
pub async fn creator_liabilities(
    connection: &Connection,
    environment: Environment,
    on: Option<NaiveDate>,
) -> Result<Report> {
    let earnings = match on {
        Some(day) => connection.earnings_booked_by(environment, day).await?,
        None => {
            connection
                .earnings(environment, &connection.creators(environment).await?, connection.present().await?.0)
                .await?
        }
    };
    let rows = earnings.iter().map(|it| {
        let amounts =
            [it.held, it.payable, it.held + it.payable, it.paid].map(|amount| Cell::amount(amount, &it.currency));
        [Cell::text(&it.creator), Cell::text(&it.currency)].into_iter().chain(amounts).collect()
    });
    Ok(Report::new(&["creator", "currency", "held", "payable", "owed", "paid"], rows.collect()))
}

pub async fn refund_requests(connection: &Connection, span: Span) -> Result<Report> {
    let (since, mut before) = (Time::start_of(span.from), (Time::end_of(span.to).plus(1), Text::default()));
    let mut tally = Tally::default();
    loop {
        let page = connection.refund_requests(span.environment, None, since, before, REQUESTS_AT_ONCE).await?;
        let Some(last) = page.last() else { return Ok(tally.report()) };
        before = (last.request.requested_at, last.request.delivery_id.clone());
        page.iter().for_each(|it| tally.add(it));
    }
}

#[derive(Default)]
struct Tally {
    /// Counts and amounts, by store and currency.
    sums: BTreeMap<(Store, Text), ([i64; 6], [i128; 3])>,
    charges: HashSet<(Store, Text)>,
}

impl Tally {
    /// Takes the requests newest first.
    fn add(&mut self, it: &Tracked) {
        let (counts, amounts) = self.sums.entry((it.request.store, it.currency.clone())).or_default();
        let (is_decided, refunded) = (it.state == RequestState::Decided, it.refunded.unwrap_or(0));
        let (is_open, is_missed) = (it.state == RequestState::Open, it.state == RequestState::Missed);
        let applies =
            [true, it.answer.is_some(), is_open, is_missed, is_decided && refunded > 0, is_decided && refunded == 0];
        counts.iter_mut().zip(applies).for_each(|(count, applies)| *count += i64::from(applies));
        // Apple may ask several times about one charge, whose money counts once, by the newest request.
        if self.charges.insert((it.request.store, it.request.reference.clone())) {
            let gross = it.gross.unwrap_or(0);
            let added = [gross, refunded, if is_decided { gross - refunded } else { 0 }];
            amounts.iter_mut().zip(added).for_each(|(sum, amount)| *sum += i128::from(amount));
        }
    }

    fn report(self) -> Report {
        let rows = self.sums.into_iter().map(|((store, currency), (counts, amounts))| {
            let amounts = amounts.map(|amount| Cell::amount(amount, &currency));
            [Cell::text(store), Cell::text(currency)]
                .into_iter()
                .chain(counts.map(Cell::Count))
                .chain(amounts)
                .collect()
        });
        let columns = [
            "store", "currency", "requests", "answered", "open", "missed", "granted", "declined", "at_stake",
            "refunded", "kept",
        ];
        Report::new(&columns, rows.collect())
    }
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
