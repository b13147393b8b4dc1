//! Apple's financial reports, which list groups of equal sales and no transactions.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use rust_decimal::Decimal;
use rust_decimal::prelude::Signed;

use super::{Movement, Period, Rows};
use crate::Market;
use crate::history::catalog::Kind;
use crate::model::apple_proceeds;

const DATE: &str = "%m/%d/%Y";
const VENDOR: &str = "Example Developer";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Region {
    name: &'static str,
    pub code: &'static str,
}

/// What the sales of one row have in common. Amounts are for one unit, and positive.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Line {
    /// When it was bought and when it was settled; only the detailed report has them.
    dates: Option<[NaiveDate; 2]>,
    product: String,
    product_type: &'static str,
    market: Market,
    is_return: bool,
    price: Decimal,
    partner_share: Decimal,
}

impl Line {
    /// The cells that both layouts have: quantity, partner share, extended partner share and its currency.
    fn share_cells(&self, units: Decimal) -> String {
        format!("{units}|{:.2}|{:.2}|{}", self.partner_share, self.partner_share * units, self.market.currency)
    }

    fn price_cells(&self) -> String {
        format!("{}{:.2}|{}", if self.is_return { "-" } else { "" }, self.price, self.market.currency)
    }

    fn direction(&self) -> char {
        if self.is_return { 'R' } else { 'S' }
    }

    fn apple_id(&self) -> u32 {
        1_400_000_000 + crate::ids::uuid_of(&self.product).as_fields().0 % 100_000_000
    }
}

/// Signed units by line. A partial refund, whose real form is not known, is one unit at the refunded amount.
fn lines<'a>(movements: impl IntoIterator<Item = &'a Movement>, with_dates: bool) -> BTreeMap<Line, Decimal> {
    let mut lines = BTreeMap::new();
    for movement in movements {
        let (market, share, quantity) = (movement.market, movement.share.abs(), Decimal::from(movement.quantity));
        let (units, price) = match share == Decimal::ONE {
            true => (quantity, movement.unit_price),
            false => (Decimal::ONE, market.round(movement.unit_price * quantity * share)),
        };
        let line = Line {
            dates: with_dates.then(|| [movement.at, movement.settled_at].map(|time| time.date_naive())),
            product: movement.product_id(),
            product_type: if movement.product.kind == Kind::Subscription { "IAY" } else { "IA1" },
            market,
            is_return: movement.share.is_sign_negative(),
            price,
            partner_share: market.round(apple_proceeds(market, price) - movement.extra_fee(market.without_tax(price))),
        };
        *lines.entry(line).or_default() += units * movement.share.signum();
    }
    lines
}

/// Units and extended partner share.
fn totals<'a>(lines: impl IntoIterator<Item = (&'a Line, &'a Decimal)>) -> (Decimal, Decimal) {
    let add = |(count, earned), (line, units): (&Line, &Decimal)| (count + units, earned + line.partner_share * units);
    lines.into_iter().fold((Decimal::ZERO, Decimal::ZERO), add)
}

fn region(market: Market) -> Region {
    let (name, code) = match market.currency {
        "EUR" => ("Euro-Zone", "EU"),
        "GBP" => ("United Kingdom", "GB"),
        "JPY" => ("Japan", "JP"),
        _ => ("Americas", "US"),
    };
    Region { name, code }
}

pub(super) fn by_region<'a>(movements: impl Iterator<Item = &'a Movement>) -> BTreeMap<Region, Vec<&'a Movement>> {
    let mut regions = BTreeMap::<_, Vec<_>>::new();
    movements.for_each(|movement| regions.entry(region(movement.market)).or_default().push(movement));
    regions
}

pub(super) fn financial(rows: &mut Rows, period: Period, movements: &[&Movement]) -> csv::Result<()> {
    row(
        rows,
        "Start Date|End Date|UPC|ISRC/ISBN|Vendor Identifier|Quantity|Partner Share|Extended Partner Share|\
         Partner Share Currency|Sales or Return|Apple Identifier|Artist/Show/Developer/Author|Title|\
         Label/Studio/Network/Developer/Publisher|Grid|Product Type Identifier|ISAN/Other Identifier|\
         Country Of Sale|Pre-order Flag|Promo Code|Customer Price|Customer Currency",
    )?;
    let dates = format!("{}|{}", period.start.format(DATE), period.last_moment().format(DATE));
    let lines = lines(movements.iter().copied(), false);
    for (line @ Line { product, product_type, market, .. }, &units) in &lines {
        let sale = format!("{}|{}|{}", line.share_cells(units), line.direction(), line.apple_id());
        let (country, price) = (market.country, line.price_cells());
        row(rows, &format!("{dates}|||{product}|{sale}|{VENDOR}|{product}|||{product_type}||{country}|||{price}"))?;
    }
    let (units, earned) = totals(&lines);
    row(rows, &format!("Total_Rows|{}", lines.len()))?;
    row(rows, &format!("Total_Amount|{earned:.2}"))?;
    row(rows, &format!("Total_Units|{units}"))
}

pub(super) fn finance_detail<'a>(
    rows: &mut Rows,
    period: Period,
    movements: impl Iterator<Item = &'a Movement>,
) -> csv::Result<()> {
    row(rows, &format!("Vendor Name|{VENDOR}"))?;
    row(rows, &format!("Start Date|{}", period.start.format(DATE)))?;
    row(rows, &format!("End Date|{}", period.last_moment().format(DATE)))?;
    row(
        rows,
        "Transaction Date|Settlement Date|Apple Identifier|SKU|Title|Developer Name|Product Type Identifier|\
         Country of Sale|Quantity|Partner Share|Extended Partner Share|Partner Share Currency|Customer Price|\
         Customer Currency|Sale or Return|Promo Code|Order Type|Region",
    )?;
    let lines = lines(movements, true);
    for (line @ Line { dates, product, product_type, market, .. }, &units) in &lines {
        let dates = Vec::from_iter(dates.iter().flatten().map(|date| date.format(DATE).to_string())).join("|");
        let item = format!("{}|{product}|{product}|{VENDOR}|{product_type}|{}", line.apple_id(), market.country);
        let sale = format!("{}|{}|{}", line.share_cells(units), line.price_cells(), line.direction());
        row(rows, &format!("{dates}|{item}|{sale}|||{}", region(*market).name))?;
    }
    row(rows, "Country Of Sale|Partner Share Currency|Quantity|Extended Partner Share")?;
    for market in Market::ALL.into_iter().filter(|&market| lines.keys().any(|line| line.market == market)) {
        let (units, earned) = totals(lines.iter().filter(|(line, _)| line.market == market));
        row(rows, &format!("{}|{}|{units}|{earned:.2}", market.country, market.currency))?;
    }
    Ok(())
}

pub(super) fn payment_summary<'a>(
    rows: &mut Rows,
    period: Period,
    movements: impl Iterator<Item = &'a Movement>,
) -> csv::Result<()> {
    let month = period.middle().format("%B, %Y");
    row(rows, &format!("iTunes Connect - Payments and Financial Reports\t({month})||||||||||||"))?;
    row(rows, "||||||||||||")?;
    row(
        rows,
        "Region (Currency)|Units Sold|Earned|Pre-Tax Subtotal|Input Tax|Adjustments|Withholding Tax|Total Owed|\
         Exchange Rate|Proceeds|Bank Account Currency|",
    )?;
    let mut deposit = Decimal::ZERO;
    for (Region { name, .. }, movements) in by_region(movements) {
        let market = movements[0].market;
        let (units, earned) = totals(&lines(movements, false));
        let withheld = if market == Market::JAPAN { market.round(earned / -Decimal::TEN) } else { Decimal::ZERO };
        let (owed, rate) = (earned + withheld, (Decimal::ONE / market.per_dollar()).round_dp(5));
        let (currency, proceeds) = (market.currency, Market::USA.round(owed * rate));
        let amounts = format!("{earned}|{earned}|0|0|{withheld}|{owed}|{rate:.5}|{proceeds:.2}");
        row(rows, &format!("{name} ({currency})|{units}|{amounts}|USD|"))?;
        deposit += proceeds;
    }
    row(rows, "||||||||||||")?;
    row(rows, &format!("||||||||||{deposit:.2} USD||"))?;
    row(rows, "||||||||||Paid to EXAMPLE BANK -****1234||")
}

/// Writes a row whose cells are given as one text, with `|` between them.
fn row(rows: &mut Rows, cells: &str) -> csv::Result<()> {
    rows.write_record(cells.split('|'))
}
