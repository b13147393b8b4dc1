//! Lays out the overview's bar charts. Floats are only for drawing, and for the rounded captions.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use tillbook_ledger::money;
use tillbook_service::reports::Report;

const MAX_CHARTS: usize = 4;

/// Heights out of 100: sales go up from the axis, and refunds down.
pub struct Bar {
    pub title: String,
    pub up: f32,
    pub down: f32,
}

pub struct Chart {
    pub title: String,
    pub sales: String,
    pub refunds: String,
    pub peak: String,
    pub first_day: NaiveDate,
    pub last_day: NaiveDate,
    pub axis: f32,
    pub bars: Vec<Bar>,
}

/// One chart for each of the currencies with the most days of sales, from a sales report by day.
pub fn charts(report: &Report, first_day: NaiveDate, last_day: NaiveDate) -> Vec<Chart> {
    let mut currencies: BTreeMap<String, BTreeMap<String, [f64; 2]>> = BTreeMap::new();
    for row in &report.rows {
        let cell = |column| report.cell(row, column).to_string();
        let amounts = ["gross", "refunds"].map(|column| cell(column).parse().unwrap_or(0.0));
        currencies.entry(cell("currency")).or_default().insert(cell("day"), amounts);
    }
    let mut currencies = Vec::from_iter(currencies);
    currencies.sort_by_key(|(_, days)| std::cmp::Reverse(days.len()));
    currencies.truncate(MAX_CHARTS);

    let chart = |(currency, days): (String, BTreeMap<String, [f64; 2]>)| {
        let unit = money::minor_unit(&currency);
        let rounded = |amount: f64| {
            money::format((amount * money::MICROS as f64 / unit as f64).round() as i128 * i128::from(unit), &currency)
        };
        let [peak, trough] = [0, 1].map(|index| days.values().map(|amounts| amounts[index]).fold(0.0, f64::max));
        let [sales, refunds] = [0, 1].map(|index| rounded(days.values().map(|amounts| amounts[index]).sum()));
        let height = |amount: f64| (amount.max(0.0) / (peak + trough).max(f64::MIN_POSITIVE) * 100.0) as f32;
        let bar = |day: NaiveDate| {
            let [gross, refunds] = days.get(&day.to_string()).copied().unwrap_or_default();
            Bar {
                title: format!("{day}: {} sold, {} refunded", rounded(gross), rounded(refunds)),
                up: height(gross),
                down: height(refunds),
            }
        };
        let bars = first_day.iter_days().take_while(|day| *day <= last_day).map(bar).collect();
        Chart {
            sales,
            refunds,
            peak: rounded(peak),
            first_day,
            last_day,
            axis: height(peak),
            bars,
            title: currency.clone(),
        }
    };
    currencies.into_iter().map(chart).collect()
}
