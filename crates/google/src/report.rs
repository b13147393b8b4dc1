//! Google's earnings report, in its three layouts: a row for each charge, fee, tax and refund of these.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use chrono::{NaiveDate, NaiveTime, TimeZone};
use chrono_tz::America::Los_Angeles;
use tillbook_ledger::time::first_of_month;
use tillbook_ledger::{Text, Time, id, money};
use tillbook_tabular::{Column, DateOrder, Error, Header, Result, Row, Table, date, normal, quoted};

/// What many rows have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Group {
    pub package: Text,
    /// Empty for the sale of the app itself.
    pub product: Text,
    pub country: Text,
    pub currency: Text,
    /// The merchant's currency.
    pub paid_in: Text,
}

/// The rows of one order's sale, or of its refunds. It is kept small: there may be a million.
#[derive(Debug)]
pub struct Movement {
    /// Empty for an adjustment of the whole account.
    pub order: Box<str>,
    pub is_refund: bool,
    /// False for fees, taxes and adjustments that come without the payment itself.
    pub has_charge: bool,
    pub group: u32,
    /// In Pacific time.
    pub day: NaiveDate,
    /// The first day of the month that it was reported for.
    pub month: NaiveDate,
    /// Millionths of the buyer's currency, and of the merchant's.
    pub proceeds: i64,
    pub paid: i64,
}

impl Movement {
    /// Adds `other` to this one, if the two are parts of one sale or refund.
    pub fn absorb(&mut self, other: &Self, groups: &[Group]) -> bool {
        let currencies = |it: &Self| (&groups[it.group as usize].currency, &groups[it.group as usize].paid_in);
        let is_same = (&self.order, self.is_refund, self.month) == (&other.order, other.is_refund, other.month)
            && (self.group == other.group || !self.order.is_empty() && currencies(self) == currencies(other));
        let sums = self.proceeds.checked_add(other.proceeds).zip(self.paid.checked_add(other.paid));
        let Some(sums) = sums.filter(|_| is_same) else { return false };
        ((self.proceeds, self.paid), self.has_charge) = (sums, self.has_charge || other.has_charge);
        true
    }
}

/// All the files that were read.
#[derive(Debug, Default)]
pub struct Earnings {
    pub groups: Vec<Group>,
    pub movements: Vec<Movement>,
    /// How many rows each month has.
    pub months: BTreeMap<NaiveDate, u64>,
    indexes: HashMap<Group, u32>,
    fingerprints: BTreeSet<u64>,
}

#[derive(Debug, Default)]
pub struct Summary {
    pub rows: u64,
    pub months: BTreeSet<NaiveDate>,
    /// By the merchant's currency.
    pub earned: BTreeMap<Text, i128>,
    /// The same rows were read before, perhaps in another form, and are not counted again.
    pub is_repeat: bool,
}

pub fn is_earnings(header: &Header) -> bool {
    header.has(&["Transaction Type", "Amount (Merchant Currency)|Amount (Buyer Currency)"])
}

/// When a day of the report begins.
pub fn start_of(day: NaiveDate) -> Time {
    let midnight = Los_Angeles.from_local_datetime(&day.and_time(NaiveTime::MIN));
    midnight.earliest().expect("clocks change at two").to_utc().into()
}

fn currency(row: &Row, column: Column) -> Result<Text> {
    let code = row.text(column)?;
    let is_code = code.len() == 3 && code.bytes().all(|letter| letter.is_ascii_alphabetic());
    if is_code { Ok(code.to_ascii_uppercase().into()) } else { Err(row.fault(column, "does not name a currency")) }
}

/// A currency, and millionths of it.
fn amount(row: &Row, currency_column: Column, column: Column) -> Result<(Text, i64)> {
    let currency = currency(row, currency_column)?;
    let micros = row.money(column, || money::minor_unit(&currency))?;
    Ok((currency, micros))
}

/// One spelling of a date in a file.
struct Spelled {
    text: String,
    line: u64,
    rows: u64,
}

/// A report is about one month, which usually shows whether day or month comes first.
fn days(spelled: &[Spelled]) -> Result<Vec<NaiveDate>> {
    let read = |order| spelled.iter().map(|it| date(&it.text, order)).collect::<Option<Vec<_>>>();
    let mut readings = Vec::from_iter(DateOrder::BOTH.into_iter().filter_map(read));
    readings.dedup();
    if readings.len() > 1 {
        readings.retain(|days| days.iter().all(|day| first_of_month(*day) == first_of_month(days[0])));
    }
    if readings.len() == 1 {
        return Ok(readings.remove(0));
    }
    let is_unclear = |it: &&Spelled| date(&it.text, DateOrder::MonthFirst) != date(&it.text, DateOrder::DayFirst);
    let Spelled { text, line, .. } = spelled.iter().find(is_unclear).unwrap_or(&spelled[0]);
    Err(Error(format!("line {line}: {} could be day or month first; write dates as YYYY-MM-DD", quoted(text))))
}

impl Earnings {
    pub fn read(&mut self, table: &mut Table) -> Result<Summary> {
        let [order, day, kind, package, product, country, paid_with, proceeds, paid_in, paid] =
            table.header.require([
                "Description",
                "Transaction Date",
                "Transaction Type",
                "Package ID|Product id",
                "Sku Id",
                "Buyer Country",
                "Buyer Currency",
                "Amount (Buyer Currency)",
                "Merchant Currency",
                "Amount (Merchant Currency)",
            ])?;
        let (start, mut summary, mut fingerprint) = (self.movements.len(), Summary::default(), 0_u64);
        // Dates are read when all of them are known. Until then each movement has the index of its spelling.
        let (mut spelled, mut known, mut dated) = (Vec::new(), HashMap::<String, u32>::new(), Vec::new());
        let product_type = table.header.find("Product Type").unwrap_or(Column::absent("Product Type"));
        while let Some(row) = table.next_row()? {
            if row.is_added_total() {
                continue;
            }
            let (text, kind) = (row.text(day)?, normal(row.text(kind)?));
            if !known.contains_key(text) {
                let is_date = DateOrder::BOTH.into_iter().any(|order| date(text, order).is_some());
                is_date.then_some(()).ok_or_else(|| row.fault(day, "is not a date"))?;
                known.insert(text.into(), spelled.len() as u32);
                spelled.push(Spelled { text: text.into(), line: row.line, rows: 0 });
            }
            let spelling = known[text];
            let (paid_in, paid) = amount(row, paid_in, paid)?;
            spelled[spelling as usize].rows += 1;
            summary.rows += 1;
            *summary.earned.entry(paid_in.clone()).or_default() += i128::from(paid);
            let (currency, proceeds) = match row.text(paid_with)? {
                "" => (paid_in.clone(), paid),
                _ => amount(row, paid_with, proceeds)?,
            };
            let package = id::label(row.text(package)?);
            let is_paid_app = ["paidapp", "paid app"]
                .iter()
                .any(|name| row.text(product_type).is_ok_and(|it| it.eq_ignore_ascii_case(name)));
            let product = if is_paid_app { Text::default() } else { id::label(row.text(product)?) };
            let country = id::country(&row.text(country)?.to_ascii_uppercase());
            let group =
                *self.indexes.entry(Group { package, product, country, currency, paid_in }).or_insert_with_key(|it| {
                    self.groups.push(it.clone());
                    self.groups.len() as u32 - 1
                });
            let (order, mut hasher) = (row.text(order)?, DefaultHasher::new());
            (order, &kind, group, proceeds, paid).hash(&mut hasher);
            fingerprint = fingerprint.wrapping_add(hasher.finish());

            let (is_refund, has_charge) = (kind.ends_with("refund"), kind == "charge" || kind == "chargerefund");
            let (order, day) = (order[..order.floor_char_boundary(id::MAX_ID_BYTES)].into(), NaiveDate::MIN);
            let movement = Movement { order, is_refund, has_charge, group, day, month: day, proceeds, paid };
            let last = self.movements[start..].last_mut().filter(|_| dated.last() == Some(&spelling));
            if !last.is_some_and(|last| last.absorb(&movement, &self.groups)) {
                self.movements.push(movement);
                dated.push(spelling);
            }
        }

        let (days, mut counts) = (days(&spelled)?, BTreeMap::<NaiveDate, u64>::new());
        days.iter().zip(&spelled).for_each(|(day, it)| *counts.entry(first_of_month(*day)).or_default() += it.rows);
        let (main, most) =
            counts.iter().max_by_key(|(_, rows)| **rows).ok_or(Error("the report has no rows".into()))?;
        // A few rows dated in another month are corrections, paid with this one. Many are a second report.
        let month_of = |day| Some(first_of_month(day)).filter(|own| counts[own] * 5 >= *most).unwrap_or(*main);
        for (movement, spelling) in self.movements[start..].iter_mut().zip(dated) {
            (movement.day, movement.month) = (days[spelling as usize], month_of(days[spelling as usize]));
        }
        summary.months = counts.keys().copied().map(month_of).collect();
        summary.is_repeat = !self.fingerprints.insert(fingerprint.wrapping_add(start_of(*main).millis() as u64));
        if summary.is_repeat {
            self.movements.truncate(start);
        } else {
            counts.iter().for_each(|(month, rows)| *self.months.entry(month_of(*month)).or_default() += rows);
        }
        Ok(summary)
    }

    /// Whether a payment, or its refund, is among the movements. They must have been settled.
    pub fn has_sale(&self, order: &str) -> bool {
        self.months.keys().any(|month| {
            let from = self.movements.partition_point(|it| (it.month, &*it.order) < (*month, order));
            self.movements[from..].iter().take_while(|it| &*it.order == order).any(|it| it.has_charge)
        })
    }

    /// Leaves one movement for each month, order and direction, sorted in that way.
    pub fn settle(&mut self) {
        let key = |it: &Movement| (it.is_refund, &self.groups[it.group as usize].product, it.day);
        self.movements
            .sort_unstable_by(|a, b| (a.month, &a.order).cmp(&(b.month, &b.order)).then_with(|| key(a).cmp(&key(b))));
        self.movements.dedup_by(|next, kept| kept.absorb(next, &self.groups));
    }
}
