//! What was sold, and what each store should pay for it.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use tillbook_ledger::entry::Account::{self, *};
use tillbook_ledger::{Store, Text, Time, money};
use tillbook_postgres::Connection;
use tillbook_postgres::journal::{Dimension, Span, Total};

use super::{Cell, Report, ReportQuery, fiscal};
use crate::{Code, Result};

const FIGURES: [&str; 6] = ["gross", "refunds", "tax", "commission", "true_ups", "proceeds"];
const ACCOUNTS: [Account; 5] = [Sales, Refunds, Tax, Commission, TrueUps];

/// Sums of `ACCOUNTS`.
#[derive(Clone, Copy, Default, PartialEq)]
struct Figures([i128; 5]);

impl Figures {
    fn of(total: &Total) -> Option<Self> {
        Some(Self(ACCOUNTS.map(|account| total.get(account)))).filter(|figures| *figures != Self::default())
    }

    fn add(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, amount)| *sum += amount);
    }

    fn cells(self, currency: &str) -> [Cell; 6] {
        let [sales, refunds, tax, commission, true_ups] = self.0;
        [-sales, refunds, tax, commission, -true_ups, -self.0.iter().sum::<i128>()]
            .map(|amount| Cell::amount(amount, currency))
    }
}

pub(super) fn dimensions(by: Option<&str>) -> Result<Vec<Dimension>> {
    let unknown =
        || Code::InvalidField.in_field("by", "must list only day, month, kind, store, app, product and country");
    let mut dimensions = Vec::new();
    for name in by.unwrap_or_default().split(',').map(str::trim).filter(|name| !name.is_empty()) {
        let dimension = name.to_lowercase().parse().map_err(|_| unknown())?;
        dimensions.extend((!dimensions.contains(&dimension)).then_some(dimension));
    }
    Ok(dimensions)
}

pub(super) fn day_of(total: &Total, index: usize) -> NaiveDate {
    total.keys[index].parse().expect("the database writes days as ISO dates")
}

pub async fn sales(connection: &Connection, span: Span, query: &ReportQuery) -> Result<Report> {
    let by = dimensions(query.by.as_deref())?;
    let (_, history) = connection.present().await?;
    let configured = history.newest().and_then(|version| version.catalog.currencies.reporting.clone());
    let lacking = || Code::InvalidField.in_field("convert", "the catalog has no currencies.reporting");
    let reporting = query.convert.then(|| configured.ok_or_else(lacking)).transpose()?;

    // Each day is converted at its own rate. What has none stays in its currency, in a row that says so.
    let asked: Vec<Dimension> = by.iter().copied().chain(reporting.as_ref().map(|_| Dimension::Day)).collect();
    let mut sums: BTreeMap<(Vec<Text>, Text), Figures> = BTreeMap::new();
    for total in connection.totals(span, &asked, &ACCOUNTS, query.known_at).await? {
        let Some(figures) = Figures::of(&total) else { continue };
        let converted = reporting.as_ref().and_then(|to| {
            let rate = history.reporting_rate(&total.unit, to, day_of(&total, by.len()))?;
            Some((to.clone(), Figures(figures.0.map(|amount| rate.of_total(amount)))))
        });
        let (currency, figures) = converted.unwrap_or((total.unit, figures));
        sums.entry((total.keys[..by.len()].to_vec(), currency)).or_default().add(figures);
    }

    let names = by.iter().map(<&str>::from);
    let columns: Vec<&str> =
        names.chain(["currency"]).chain(FIGURES).chain(reporting.as_ref().map(|_| "flag")).collect();
    let row = |((keys, currency), figures): ((Vec<Text>, Text), Figures)| {
        let flag = reporting.as_ref().map(|to| Cell::text(if *to == currency { "" } else { "missing_rate" }));
        keys.iter().chain([&currency]).map(Cell::text).chain(figures.cells(&currency)).chain(flag).collect()
    };
    Ok(Report::new(&columns, sums.into_iter().map(row).collect()))
}

/// Whole periods, for each that `span` touches.
pub async fn store_payouts(connection: &Connection, span: Span, known_at: Option<Time>) -> Result<Report> {
    let stores = [Store::Apple, Store::Google];
    let from = stores.map(|store| fiscal::period(store, span.from).first).into_iter().min().unwrap_or(span.from);
    let to = stores.map(|store| fiscal::period(store, span.to).last).into_iter().max().unwrap_or(span.to);
    let mut sums: BTreeMap<(Store, fiscal::Period, Text), Figures> = BTreeMap::new();
    for total in
        connection.totals(Span { from, to, ..span }, &[Dimension::Store, Dimension::Day], &ACCOUNTS, known_at).await?
    {
        let (Ok(store), Some(figures)) = (total.keys[0].parse(), Figures::of(&total)) else { continue };
        let period = fiscal::period(store, day_of(&total, 1));
        if period.last >= span.from && period.first <= span.to && !money::is_wallet(&total.unit) {
            sums.entry((store, period, total.unit)).or_default().add(figures);
        }
    }
    let row = |((store, period, currency), figures): ((Store, fiscal::Period, Text), Figures)| {
        let dates = [period.first, period.last, period.paid_about].map(Cell::text);
        [Cell::text(store)]
            .into_iter()
            .chain(dates)
            .chain([Cell::text(&currency)])
            .chain(figures.cells(&currency))
            .collect()
    };
    let columns = [&["store", "first_day", "last_day", "paid_about", "currency"][..], &FIGURES].concat();
    Ok(Report::new(&columns, sums.into_iter().map(row).collect()))
}
