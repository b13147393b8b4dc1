//! Reports on the accounts themselves.

use std::collections::BTreeMap;

use chrono::Months;
use tillbook_ledger::entry::{Account, EntryKind};
use tillbook_ledger::time::first_of_month;
use tillbook_ledger::{Text, Time};
use tillbook_postgres::Connection;
use tillbook_postgres::journal::{Dimension, Span};

use super::sales::dimensions;
use super::{Cell, Report, ReportQuery};
use crate::Result;

/// Each account's balance at the end of `span`; with a first day, its movement since then.
pub async fn trial_balance(connection: &Connection, span: Span, query: &ReportQuery) -> Result<Report> {
    let by = dimensions(query.by.as_deref())?;
    let mut rows = Vec::new();
    for total in connection.totals(span, &by, Account::ALL, query.known_at).await? {
        for (account, balance) in
            Account::ALL.iter().map(|account| (account, total.get(*account))).filter(|(_, balance)| *balance != 0)
        {
            let names = [Cell::text(&total.unit), Cell::text(account.class()), Cell::text(account)];
            let amounts = [balance.max(0), (-balance).max(0), balance].map(|amount| Cell::amount(amount, &total.unit));
            rows.push(total.keys.iter().map(Cell::text).chain(names).chain(amounts).collect());
        }
    }
    let columns: Vec<&str> =
        by.iter().map(<&str>::from).chain(["unit", "class", "account", "debit", "credit", "balance"]).collect();
    Ok(Report::new(&columns, rows))
}

/// The monthly roll-forward. Each closing figure is the trial balance's `deferred_revenue` on that month's last day.
pub async fn deferred_revenue(connection: &Connection, span: Span, known_at: Option<Time>) -> Result<Report> {
    let (all, by) = (Span { from: Time::EPOCH.date(), ..span }, [Dimension::Month, Dimension::Kind]);
    // Added, released and refunded, by currency and month.
    let mut moved: BTreeMap<Text, BTreeMap<Text, [i128; 3]>> = BTreeMap::new();
    for total in connection.totals(all, &by, &[Account::DeferredRevenue], known_at).await? {
        let debit = total.get(Account::DeferredRevenue);
        let (index, amount) = match total.keys[1].parse() {
            Ok(EntryKind::Sale) => (0, -debit),
            Ok(EntryKind::Refund | EntryKind::Upgrade | EntryKind::RefundReversal) => (2, debit),
            _ => (1, debit),
        };
        moved.entry(total.unit).or_default().entry(total.keys[0].clone()).or_default()[index] += amount;
    }
    let mut rows = Vec::new();
    for (currency, months) in moved {
        let first = months.keys().next().and_then(|month| format!("{month}-01").parse::<chrono::NaiveDate>().ok());
        let until = span.to.min(crate::now().date() + Months::new(120));
        let mut balance = 0;
        for day in std::iter::successors(first, |day| Some(*day + Months::new(1))).take_while(|day| *day <= until) {
            let month = day.format("%Y-%m").to_string();
            let [added, released, refunded] = months.get(month.as_str()).copied().unwrap_or_default();
            let figures = [balance, added, released, refunded, balance + added - released - refunded];
            balance = figures[4];
            if day >= first_of_month(span.from) && figures != [0; 5] {
                let amounts = figures.map(|amount| Cell::amount(amount, &currency));
                rows.push([Cell::text(month), Cell::text(&currency)].into_iter().chain(amounts).collect());
            }
        }
    }
    Ok(Report::new(&["month", "currency", "opening", "added", "released", "refunded", "closing"], rows))
}
