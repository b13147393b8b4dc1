//! Apple's money reports: FINANCIAL and FINANCE_DETAIL. Neither names a transaction.

use std::collections::BTreeMap;

use chrono::{Datelike, Days, NaiveDate, Weekday};
use serde::{Deserialize, Serialize};
use tillbook_ledger::{Text, id, money};
use tillbook_tabular::{Column, DateOrder, Error, Header, Result, Row, Table, date, normal, quoted};

/// The sales of one product in one country, by the currency that customers paid in.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Group {
    pub country: Text,
    pub product: Text,
    pub currency: Text,
}

/// Millionths, negative for returns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Figures {
    pub units: i128,
    pub gross: i128,
    pub proceeds: i128,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reported {
    /// Sales, then returns.
    pub sides: [Figures; 2],
    /// The currency of the proceeds.
    pub paid_in: Text,
    /// The first transaction date, which only the detailed report has.
    pub earliest: Option<NaiveDate>,
}

#[derive(Debug)]
pub struct Financial {
    pub is_detailed: bool,
    pub first: NaiveDate,
    pub last: NaiveDate,
    pub rows: u64,
    pub groups: BTreeMap<Group, Reported>,
    /// False when the file ends without totals to check it by.
    pub has_totals: bool,
}

pub fn is_financial(header: &Header) -> bool {
    header.has(&["Extended Partner Share", "Vendor Identifier|SKU"])
}

/// Apple leaves a transaction's date blank when it lies further than this before its settlement.
const LONGEST_SHOWN_DELAY: Days = Days::new(30);

pub(crate) fn currency(row: &Row, column: Column, code: &str) -> Result<Text> {
    let code = code.to_uppercase();
    let is_code = code.len() == 3 && code.bytes().all(|letter| letter.is_ascii_uppercase());
    if is_code { Ok(code.into()) } else { Err(row.fault(column, "does not name a currency")) }
}

/// A fiscal month lasts four to six weeks from a Sunday, which shows whether day or month comes first.
fn period(start: &str, end: &str) -> Result<(NaiveDate, NaiveDate, DateOrder), String> {
    let read = |order| Some((date(start, order)?, date(end, order)?, order));
    let mut readings = Vec::from_iter(DateOrder::BOTH.into_iter().filter_map(read));
    readings.retain(|(first, last, _)| (0..45).contains(&(*last - *first).num_days()));
    readings.dedup_by_key(|(first, last, _)| (*first, *last));
    if readings.len() > 1 {
        readings.retain(|(first, last, _)| (first.weekday(), last.weekday()) == (Weekday::Sun, Weekday::Sat));
    }
    match readings[..] {
        [only] => Ok(only),
        _ => Err(format!("{} to {} is not clearly one month; write dates as YYYY-MM-DD", quoted(start), quoted(end))),
    }
}

fn stated_period(preamble: &[Row]) -> Result<(NaiveDate, NaiveDate, DateOrder)> {
    let stated = |name: &str| {
        let row = preamble.iter().find(|row| row.filled().next().is_some_and(|cell| normal(&cell) == normal(name)));
        row.and_then(|row| row.filled().nth(1))
            .ok_or_else(|| Error(format!("the `{name}` above the header is missing")))
    };
    period(&stated("Start Date")?, &stated("End Date")?).map_err(Error)
}

/// Units and proceeds of the rows so far, by country and the currency of the proceeds.
type Sums = BTreeMap<(Text, Text), (i128, i128)>;

pub fn financial(table: &mut Table) -> Result<Financial> {
    let [product, country, quantity, share, proceeds, paid_in, price, paid_with, direction] =
        table.header.require([
            "Vendor Identifier|SKU",
            "Country Of Sale",
            "Quantity",
            "Partner Share",
            "Extended Partner Share",
            "Partner Share Currency",
            "Customer Price",
            "Customer Currency",
            "Sales or Return|Sale or Return",
        ])?;
    let bought = table.header.find("Transaction Date");
    let settled = table.header.find("Settlement Date").unwrap_or(Column::absent("Settlement Date"));
    let (bounds, mut dates) = match bought {
        Some(_) => (None, Some(stated_period(&table.preamble)?)),
        None => (Some(table.header.require(["Start Date", "End Date"])?), None),
    };
    let (mut groups, mut sums, mut rows) = (BTreeMap::<Group, Reported>::new(), Sums::new(), 0);
    // A file for all regions may repeat the header and the footer for each. A section sums its rows, proceeds,
    // units, and units without returns, which is what `Total_Units` counts in Apple's own files.
    let (mut section, mut is_totalled) = ([0_i128; 4], false);
    while let Some(row) = table.next_row()? {
        if row.is_added_total() {
            continue;
        }
        let label = normal(&row.filled().next().unwrap_or_default());
        if let Some(index) = ["totalrows", "totalamount", "totalunits"].iter().position(|name| *name == label) {
            let stated = row.nth_filled(1, "the total");
            if ![&section[..1], &section[1..2], &section[2..]][index].contains(&row.micros(stated)?.into()) {
                let sum = money::format(section[index], "XXX");
                return Err(row.fault(stated, format!("is not what the rows add up to, {sum}; download it again")));
            }
            is_totalled = true;
            continue;
        }
        if row.filled().any(|cell| normal(&cell) == "extendedpartnershare") {
            let header = Header::of(row);
            if is_financial(&header) {
                continue;
            }
            check_totals(table, &header, std::mem::take(&mut sums))?;
            is_totalled = true;
            break;
        }
        if std::mem::take(&mut is_totalled) {
            section = [0; 4];
        }
        let paid_in = currency(row, paid_in, row.text(paid_in)?)?;
        let paid_with = currency(row, paid_with, row.text(paid_with)?)?;
        let amount = |column, currency| row.money(column, || money::minor_unit(currency)).map(i128::from);
        let units = i128::from(row.whole(quantity)?);
        let earned = amount(proceeds, &paid_in)?;
        if let Some([start, end]) = bounds {
            let own =
                period(row.text(start)?, row.text(end)?).map_err(|it| Error(format!("line {}: {it}", row.line)))?;
            if *dates.get_or_insert(own) != own {
                return Err(row.fault(start, "begins another period; give each period a file of its own"));
            }
        }
        let price = amount(price, &paid_with)?;
        let tolerance = units.abs() * i128::from(money::minor_unit(&paid_in));
        if units != 0 && (units * amount(share, &paid_in)?.abs() - earned).abs() > tolerance {
            return Err(row.fault(proceeds, "is not Quantity times Partner Share"));
        }
        let is_return = match normal(row.text(direction)?).as_str() {
            "s" | "sale" => false,
            "r" | "return" => true,
            _ => return Err(row.fault(direction, "is neither S nor R")),
        };
        let group = Group {
            country: id::country(&row.text(country)?.to_uppercase()),
            product: id::label(row.text(product)?),
            currency: paid_with,
        };
        let sum = sums.entry((group.country.clone(), paid_in.clone())).or_default();
        *sum = (sum.0 + units, sum.1 + earned);
        let million = i128::from(money::MICROS);
        let parts = [million, earned, units * million, units.max(0) * million];
        (rows, section) = (rows + 1, std::array::from_fn(|index| section[index] + parts[index]));

        let reported =
            groups.entry(group).or_insert_with(|| Reported { paid_in: paid_in.clone(), ..Reported::default() });
        if reported.paid_in != paid_in {
            return Err(row.fault(proceeds, "is in another currency than earlier rows of its product and country"));
        }
        // A return's price is negative like its quantity, and a partial refund may have no units.
        let gross = price.abs() * units.abs().max(1) * if is_return || units < 0 { -1 } else { 1 };
        if gross.abs() > money::MAX_MICROS.into() {
            return Err(row.fault(quantity, "is too large"));
        }
        let side = &mut reported.sides[usize::from(is_return)];
        *side = Figures { units: side.units + units, gross: side.gross + gross, proceeds: side.proceeds + earned };
        if let (Some(bought), Some((_, last, order))) = (bought, dates) {
            let day_in = |text| {
                [order].into_iter().chain(DateOrder::BOTH).filter_map(|it| date(text, it)).find(|day| *day <= last)
            };
            let day = match row.text(bought)? {
                "" => (day_in(row.text(settled)?).unwrap_or(last) - LONGEST_SHOWN_DELAY).pred_opt(),
                text => day_in(text),
            };
            let day = day.ok_or_else(|| row.fault(bought, "is not a date in or before the period"))?;
            reported.earliest = Some(reported.earliest.map_or(day, |earliest| earliest.min(day)));
        }
    }
    let (first, last, _) = dates.ok_or_else(|| Error("the report has no rows".into()))?;
    Ok(Financial { is_detailed: bought.is_some(), first, last, rows, groups, has_totals: is_totalled })
}

/// Checks the table of totals that ends a detailed report.
fn check_totals(table: &mut Table, header: &Header, mut sums: Sums) -> Result<()> {
    let [country, paid_in, quantity, proceeds] =
        header.require(["Country Of Sale", "Partner Share Currency", "Quantity", "Extended Partner Share"])?;
    while let Some(row) = table.next_row()? {
        if row.is_added_total() {
            continue;
        }
        let key = (id::country(&row.text(country)?.to_uppercase()), currency(row, paid_in, row.text(paid_in)?)?);
        let sum = sums.entry(key).or_default();
        *sum = (sum.0 - i128::from(row.whole(quantity)?), sum.1 - i128::from(row.micros(proceeds)?));
    }
    match sums.into_iter().find(|(_, rest)| *rest != (0, 0)) {
        Some(((country, _), _)) => {
            Err(Error(format!("the total for {} is not what its rows add up to; download it again", quoted(&country))))
        }
        None => Ok(()),
    }
}
