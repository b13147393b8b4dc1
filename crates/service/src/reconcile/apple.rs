//! The rules that match Apple's reports with the books, group by group.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use tillbook_apple::report::{Figures, Group};
use tillbook_apple::summary::Summary;
use tillbook_ledger::{Store, Text, Time, money};
use tillbook_postgres::receivables::Expected;

use super::files::ApplePeriod;
use super::findings::{Cause, Findings, Subject, estimate};

/// One period's reports beside its books.
pub struct Compared {
    pub first: NaiveDate,
    pub last: NaiveDate,
    pub reports: ApplePeriod,
    /// Each group's app, sales and returns.
    books: BTreeMap<Group, (Text, [Figures; 2])>,
}

/// The share of `amount` that `part` is of `whole`.
fn prorated(amount: i128, part: i128, whole: i128) -> i128 {
    let decimal = |number| Decimal::try_from_i128_with_scale(number, 0).ok();
    let share = || decimal(part)?.checked_div(decimal(whole)?)?.checked_mul(decimal(amount)?)?.round().to_i128();
    share().unwrap_or(amount)
}

impl Compared {
    pub fn new((first, last): (NaiveDate, NaiveDate), reports: ApplePeriod, expected: Vec<Expected>) -> Self {
        let mut books = BTreeMap::<Group, (Text, [Figures; 2])>::new();
        for Expected { is_refund, app, product, country, currency, gross, proceeds, .. } in expected {
            let booked = books.entry(Group { country, product, currency }).or_insert((app, Default::default()));
            booked.1[usize::from(is_refund)] = Figures { units: 0, gross, proceeds };
        }
        Self { first, last, reports, books }
    }

    fn sides(&self, group: &Group, side: usize) -> (Figures, Figures) {
        let reported = self.reports.groups.get(group).map(|it| it.sides[side]);
        (reported.unwrap_or_default(), self.books.get(group).map(|it| it.1[side]).unwrap_or_default())
    }

    /// By how much the report's gross is further from zero than the books'. Apple rounds each partial refund, and
    /// each reversal of one.
    fn surplus(&self, group: &Group, side: usize) -> i128 {
        let (report, books) = self.sides(group, side);
        let (units, coin) = (report.units.abs().max(1), i128::from(money::minor_unit(&group.currency)));
        let has_parts = side == 1 || books.gross % coin != 0;
        // However many units there are, a whole one is never rounding.
        let tolerance = if has_parts { (units * coin).min(report.gross.abs() / units / 2).max(coin) } else { 0 };
        Some(report.gross.abs() - books.gross.abs()).filter(|surplus| surplus.abs() > tolerance).unwrap_or(0)
    }

    /// `all` are the periods that were given: a sale that one lacks and the next has is only late.
    pub fn findings(&self, all: &[Self], opens_at: Time, is_listed: impl Fn(&Text) -> bool) -> Findings {
        let mut findings = Findings::new(Store::Apple, self.first, self.last);
        let touches = |it: &&Self| it.last.succ_opt() == Some(self.first) || self.last.succ_opt() == Some(it.first);
        let neighbours = Vec::from_iter(all.iter().filter(touches));
        let sold: BTreeSet<&Text> = self.books.keys().map(|group| &group.product).collect();
        for group in BTreeSet::from_iter(self.reports.groups.keys().chain(self.books.keys())) {
            let (Group { product, country, currency }, reported) = (group, self.reports.groups.get(group));
            let app = self.books.get(group).map(|booked| booked.0.clone()).unwrap_or_default();
            let subject = Subject { product: product.clone(), country: country.clone(), app };
            let paid_in = reported.map_or(currency, |it| &it.paid_in);
            let earliest = reported.and_then(|it| it.earliest).unwrap_or(self.first).min(self.first);
            for side in 0..2 {
                let (report, books) = self.sides(group, side);
                if !self.reports.covers(group) {
                    findings.add(Cause::OtherRegion, &subject, "", currency, -books.proceeds);
                    continue;
                }
                if !sold.contains(product) && !is_listed(product) {
                    findings.add(Cause::OtherApp, &subject, "", paid_in, report.proceeds);
                    continue;
                }
                // What only one of the two has is valued at that one's own rate of proceeds.
                let surplus = self.surplus(group, side);
                let (unit, value, lacking) = match surplus {
                    1.. => (paid_in, prorated(report.proceeds, surplus, report.gross.abs()), Cause::MissingFromBooks),
                    0 => (currency, 0, Cause::Rounding),
                    _ => (currency, prorated(books.proceeds, surplus, books.gross.abs()), Cause::MissingFromReport),
                };
                let opposed = neighbours
                    .iter()
                    .filter(|it| it.reports.covers(group))
                    .map(|it| -it.surplus(group, side) * surplus.signum());
                let late = match opposed.filter(|gross| *gross > 0).sum::<i128>().min(surplus.abs()) {
                    0 if surplus > 0 && earliest < self.first => value,
                    gross => prorated(value, gross, surplus.abs()),
                };
                if surplus > 0 && Time::start_of(earliest) < opens_at {
                    findings.add(Cause::BeforeOpening, &subject, "", unit, value);
                } else {
                    findings.add(Cause::Timing, &subject, "", unit, late);
                    findings.add(lacking, &subject, "", unit, value - late);
                }
                let (theirs, ours) = if surplus > 0 {
                    (report.proceeds - value, books.proceeds)
                } else {
                    (report.proceeds, books.proceeds + value)
                };
                if paid_in == currency {
                    findings.add(
                        estimate(theirs - ours, report.units, currency),
                        &subject,
                        "",
                        currency,
                        theirs - ours,
                    );
                } else {
                    findings.convert(&subject, (currency, ours), (paid_in, theirs));
                }
            }
        }
        findings
    }
}

/// A summary has only totals, so it is held against the period's reports where they were given, else against
/// the books with their true-ups. It books nothing.
pub fn payment_findings(
    (first, last): (NaiveDate, NaiveDate),
    payment: &Summary,
    mut expected: BTreeMap<Text, i128>,
    reported: BTreeMap<Text, i128>,
) -> Findings {
    let mut findings = Findings::new(Store::Apple, first, last);
    if !reported.is_empty() {
        expected.retain(|currency, _| payment.currencies.contains_key(currency));
    }
    expected.extend(reported);
    for currency in BTreeSet::from_iter(payment.currencies.keys().chain(expected.keys())) {
        let stated = payment.currencies.get(currency).copied().unwrap_or_default();
        let amount = stated.earned - expected.get(currency).unwrap_or(&0);
        if estimate(amount, stated.units, currency) != Cause::Rounding {
            findings.add(Cause::Unexplained, &Subject::default(), "", currency, amount);
        }
    }
    findings
}

/// The commands that record a summary's payments once the bank has them, and what it leaves unpaid.
pub fn payment_notes(summary: &Summary) -> Vec<String> {
    let sum = |currency: &Text, amount| format!("{currency}={}", money::format(amount, currency));
    let mut notes = Vec::new();
    for (account, payment) in &summary.payments {
        let mut command =
            format!("tillbook deposit apple {} --date DATE --reference REFERENCE", sum(account, payment.amount));
        for (currency, settled) in &payment.settled {
            command += &format!(" --clears {}", sum(currency, settled.receivable));
            for (option, amount) in
                [("input-tax", settled.input_tax), ("adjusted", settled.adjustments), ("withheld", settled.withheld)]
            {
                if amount != 0 {
                    command += &format!(" --{option} {}", sum(currency, amount));
                }
            }
        }
        notes.push(format!("When the bank has the payment: {command}"));
    }
    for (currency, amount) in &summary.unpaid {
        notes.push(format!(
            "Apple has not paid {} {currency} yet, and carries it forward.",
            money::format(*amount, currency)
        ));
    }
    notes
}
