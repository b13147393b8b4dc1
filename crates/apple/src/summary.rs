//! Apple's payment summary: what each region earned in a fiscal month, and what was paid for it.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use rust_decimal::Decimal;
use tillbook_ledger::Text;
use tillbook_ledger::money::{self, MICROS};
use tillbook_tabular::{Column, DateOrder, Error, Header, Result, Row, Table, date};

use crate::report::currency;

const REGION: &str = "Region (Currency)|Territory (Currency)|Country or Region (Currency)";
/// In Apple's order, in any language. Older summaries lack `Balance`.
const COLUMNS: [&str; 12] = [
    REGION,
    "Units Sold|Units",
    "Balance",
    "Earned",
    "Pre-Tax Subtotal",
    "Input Tax",
    "Adjustments",
    "Withholding Tax",
    "Total Owed",
    "Exchange Rate",
    "Proceeds",
    "Bank Account Currency",
];
const BALANCE: usize = 2;
/// How the first column's name ends in English, French, German, Italian and Spanish.
const CURRENCY_WORDS: [&str; 6] = ["currency", "devise", "hrung", "valuta", "divisa", "moneda"];
/// A rate is stated to five decimals.
const RATE_PRECISION: Decimal = Decimal::from_parts(1, 0, 0, false, 5);

/// What one currency's regions earned in the month, whether or not it was paid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Earned {
    pub units: i128,
    pub earned: i128,
}

/// What a payment settles in one currency.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settled {
    /// The month's earnings, and those brought forward.
    pub receivable: i128,
    pub input_tax: i128,
    pub adjustments: i128,
    pub withheld: i128,
}

/// A payment to the bank accounts of one currency.
#[derive(Debug, Default)]
pub struct Payment {
    pub amount: i128,
    pub settled: BTreeMap<Text, Settled>,
}

#[derive(Debug)]
pub struct Summary {
    /// A day in the fiscal month.
    pub day: NaiveDate,
    pub rows: u64,
    pub currencies: BTreeMap<Text, Earned>,
    /// By the bank account's currency.
    pub payments: BTreeMap<Text, Payment>,
    /// What is under the threshold for payment, and is carried forward.
    pub unpaid: BTreeMap<Text, i128>,
}

pub fn is_summary(header: &Header) -> bool {
    let names = header.names();
    let is_wide = names.iter().filter(|name| !name.is_empty()).count() >= COLUMNS.len() - 1;
    let is_translated = is_wide && CURRENCY_WORDS.iter().any(|word| names[0].ends_with(word) && names[0] != *word);
    header.has(&[REGION, "Earned"]) || is_translated
}

/// What stands between the last pair of brackets.
fn bracketed(text: &str) -> Option<&str> {
    Some(text.rsplit_once('(')?.1.split_once(')')?.0)
}

type Columns = [Column; COLUMNS.len()];

/// By their names or, in another language, by their places. The arithmetic of each row then proves the reading.
fn columns(header: &Header, first_row: &Row) -> Columns {
    let is_named = |(index, name): (usize, &&'static str)| index == BALANCE || header.find(name).is_some();
    if COLUMNS.iter().enumerate().all(is_named) {
        return COLUMNS.map(|name| header.find(name).unwrap_or(Column::absent(name)));
    }
    let last_without_balance = first_row.text(Column::at(COLUMNS.len() - 2, ""));
    let has_balance = !last_without_balance.is_ok_and(money::is_currency);
    std::array::from_fn(|index| match index {
        BALANCE if !has_balance => Column::absent(COLUMNS[index]),
        BALANCE.. if !has_balance => Column::at(index - 1, COLUMNS[index]),
        _ => Column::at(index, COLUMNS[index]),
    })
}

/// One region's row.
struct Region {
    currency: Text,
    earned: Earned,
    settled: Settled,
    /// The bank account's currency, and the amount in it. None where no rate has been applied.
    proceeds: Option<(Text, i128)>,
}

fn region(row: &Row, columns: &Columns) -> Result<Region> {
    let [name, units, balance, earned, subtotal, input_tax, adjustments, withheld, owed, rate, proceeds, account] =
        *columns;
    let code = currency(row, name, bracketed(row.text(name)?).unwrap_or_default())?;
    let amount_in = |column, currency: &str| match row.text(column)? {
        "" => Ok::<_, Error>(0),
        _ => Ok(i128::from(row.money(column, || money::minor_unit(currency))?)),
    };
    let amount = |column| amount_in(column, &code);
    let require_sum = |column, sum: i128, parts| {
        if (amount(column)? - sum).abs() > money::minor_unit(&code).into() {
            return Err(row.fault(column, format!("is not {parts}, so the row has a column that is not understood")));
        }
        Ok(())
    };
    let earned = Earned {
        units: if row.text(units)?.is_empty() { 0 } else { row.whole(units)?.into() },
        earned: amount(earned)?,
    };
    let settled = Settled {
        receivable: amount(balance)? + earned.earned,
        input_tax: amount(input_tax)?,
        adjustments: amount(adjustments)?,
        withheld: -amount(withheld)?,
    };
    require_sum(subtotal, settled.receivable, "Balance plus Earned")?;
    let total_owed = settled.receivable + settled.input_tax + settled.adjustments - settled.withheld;
    require_sum(owed, total_owed, "the subtotal with its taxes and adjustments")?;
    if row.text(rate)?.is_empty() {
        return Ok(Region { currency: code, earned, settled, proceeds: None });
    }

    let account = currency(row, account, row.text(account)?)?;
    let paid = amount_in(proceeds, &account)?;
    let units_of = |micros: i128| Decimal::from(micros) / Decimal::from(MICROS);
    let tolerance = units_of(total_owed).abs() * RATE_PRECISION + units_of(money::minor_unit(&account).into());
    let converted = units_of(total_owed).checked_mul(row.number(rate)?);
    if converted.is_none_or(|converted| converted.saturating_sub(units_of(paid)).abs() > tolerance) {
        return Err(row.fault(proceeds, "is not Total Owed at the Exchange Rate"));
    }
    Ok(Region { currency: code, earned, settled, proceeds: Some((account, paid)) })
}

/// Regions that stand together. Under those of a payment come its total, as `234.58 EUR`, and the bank's name.
#[derive(Default)]
struct Section {
    regions: Vec<Region>,
    has_total: bool,
    names_bank: bool,
}

/// The cell that holds a payment's total, and the number in it. It names a currency, before the number or after.
fn stated_total(row: &Row) -> Option<(Column, Decimal)> {
    (0..row.filled().count()).find_map(|count| {
        let cell = row.nth_filled(count, "the total");
        let text = row.text(cell).ok()?;
        let digits = text.trim_matches(|letter: char| letter.is_ascii_uppercase());
        if !money::is_currency(&text.replacen(digits, "", 1)) {
            return None;
        }
        Some((cell, row.number_in(cell, digits).ok()?))
    })
}

impl Section {
    /// Takes a row that is no region's.
    fn add_footer(&mut self, row: &Row) -> Result<()> {
        if row.is_added_total() {
            return Ok(());
        }
        let Some((cell, total)) = stated_total(row) else {
            // The bank's name stands at the right, and a title at the left.
            self.names_bank |= !self.regions.is_empty() && row.text(Column::at(0, ""))?.is_empty();
            return Ok(());
        };
        let paid = Vec::from_iter(self.regions.iter().filter_map(|region| Some(region.proceeds.as_ref()?.1)));
        if !self.has_total && !paid.is_empty() && money::to_micros(total).map(i128::from) != Some(paid.iter().sum()) {
            return Err(row.fault(cell, "is not what the rows add up to; download it again"));
        }
        self.has_total = true;
        Ok(())
    }
}

impl Summary {
    fn add(&mut self, region: Region, is_paid: bool) {
        self.rows += 1;
        let sum = self.currencies.entry(region.currency.clone()).or_default();
        sum.units += region.earned.units;
        sum.earned += region.earned.earned;
        let Some((account, amount)) = region.proceeds.filter(|_| is_paid) else {
            *self.unpaid.entry(region.currency).or_default() += region.settled.receivable;
            return;
        };
        let payment = self.payments.entry(account).or_default();
        payment.amount += amount;
        let sum = payment.settled.entry(region.currency).or_default();
        sum.receivable += region.settled.receivable;
        sum.input_tax += region.settled.input_tax;
        sum.adjustments += region.settled.adjustments;
        sum.withheld += region.settled.withheld;
    }
}

fn sections(table: &mut Table) -> Result<Vec<Section>> {
    let mut header = table.header.clone();
    let mut known_columns = None;
    let mut sections = Vec::new();
    let mut section = Section::default();
    while let Some(row) = table.next_row()? {
        let first = row.filled().next().unwrap_or_default();
        let names_region = bracketed(&first).is_some_and(|code| code.len() == 3);
        if is_summary(&Header::of(row)) && !names_region {
            header = Header::of(row);
            known_columns = None;
        } else if row.filled().count() > 3 && !row.is_added_total() {
            if section.has_total || section.names_bank {
                sections.push(std::mem::take(&mut section));
            }
            section.regions.push(region(row, known_columns.get_or_insert_with(|| columns(&header, row)))?);
        } else if names_region && row.text(Column::at(0, ""))? == first {
            return Err(Error(format!("line {}: the row has been cut short; download it again", row.line)));
        } else if row.filled().count() <= 3 {
            section.add_footer(row)?;
        }
    }
    sections.push(section);
    Ok(sections)
}

pub fn read(table: &mut Table) -> Result<Summary> {
    let titles = table.preamble.iter().map(|row| Vec::from_iter(row.filled()).join(" "));
    let day = titles.filter_map(|title| date(&format!("15 {}", bracketed(&title)?), DateOrder::DayFirst)).next();
    let day =
        day.ok_or_else(|| Error("the title that names the month, as in `(September, 2026)`, is missing".into()))?;
    let mut summary =
        Summary { day, rows: 0, currencies: BTreeMap::new(), payments: BTreeMap::new(), unpaid: BTreeMap::new() };
    for (index, section) in sections(table)?.into_iter().enumerate() {
        // After the payments come the regions that are under the threshold.
        let is_paid = index == 0 || section.names_bank;
        section.regions.into_iter().for_each(|region| summary.add(region, is_paid));
    }
    if summary.rows == 0 { Err(Error("the report has no rows".into())) } else { Ok(summary) }
}
