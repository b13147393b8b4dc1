//! Reads the files that were given, and counts what several of them repeat only once.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use aws_lc_rs::digest::{Context, SHA256};
use chrono::NaiveDate;
use tillbook_apple::report::{self as apple, Financial, Group, Reported};
use tillbook_apple::summary::{self, Summary};
use tillbook_google::report::{self as google, Earnings};
use tillbook_ledger::event::PostedFile;
use tillbook_ledger::time::last_of_month;
use tillbook_ledger::{Store, Text};
use tillbook_tabular::{Error, Header, Table, each_file, quoted};

use crate::reports::{Cell, fiscal};
use crate::{Code, Result};

pub const SUMMARY: [&str; 6] = ["file", "report", "period", "rows", "currency", "earned"];
const NO_REPORT: &str = "it has no header of a report that can be reconciled: Apple's financial report, detailed \
    financial report or payment summary, or Google's earnings report";
const CUT_SHORT: &str = "it ends without its totals, so it may have been cut short; download it again or, if it is \
    whole, reconcile with --complete";

/// All that Apple's files say about one period.
#[derive(Clone, Debug, Default)]
pub struct ApplePeriod {
    pub groups: BTreeMap<Group, Reported>,
    /// Whether one of the files is for all regions.
    pub is_whole: bool,
    /// The countries of each file that is for one region.
    pub regions: BTreeSet<BTreeSet<Text>>,
}

impl ApplePeriod {
    /// A regional file does not name its region. Only dollars are the currency of several.
    pub fn covers(&self, group: &Group) -> bool {
        let is_alike =
            |it: &Group| it.country == group.country || it.currency == group.currency && it.currency != "USD";
        self.is_whole || self.groups.contains_key(group) || self.groups.keys().any(is_alike)
    }

    /// These figures, less what `newer` ones replace, and with those. A file that shares a country with an earlier
    /// one is that region's again, so it also replaces the countries that it no longer has.
    pub fn updated_by(mut self, newer: &Self) -> Self {
        let is_replaced =
            |region: &BTreeSet<Text>| newer.is_whole || newer.regions.iter().any(|it| !it.is_disjoint(region));
        let replaced = BTreeSet::from_iter(self.regions.extract_if(.., is_replaced).flatten());
        self.groups.retain(|group, _| !newer.covers(group) && !replaced.contains(&group.country));
        self.groups.extend(newer.groups.clone());
        self.regions.extend(newer.regions.clone());
        self.is_whole |= newer.is_whole;
        self
    }
}

/// The proceeds of these groups, by the currency that they are paid in.
pub fn earned(groups: &BTreeMap<Group, Reported>) -> BTreeMap<Text, i128> {
    let mut earned = BTreeMap::new();
    for Reported { sides, paid_in, .. } in groups.values() {
        *earned.entry(paid_in.clone()).or_default() += sides[0].proceeds + sides[1].proceeds;
    }
    earned
}

#[derive(Debug, Default)]
pub struct Given {
    /// By first and last day.
    pub apple: BTreeMap<(NaiveDate, NaiveDate), ApplePeriod>,
    pub payments: BTreeMap<(NaiveDate, NaiveDate), Summary>,
    pub google: Earnings,
    pub summary: Vec<Vec<Cell>>,
    pub notes: Vec<String>,
    /// The files that speak of each store's period, by its first day.
    pub files: BTreeMap<(Store, NaiveDate), Vec<PostedFile>>,
    /// Whoever gave the files vouches that none has been cut short.
    is_complete: bool,
}

fn is_report(header: &Header) -> bool {
    apple::is_financial(header) || summary::is_summary(header) || google::is_earnings(header)
}

fn sha256(path: &Path) -> std::io::Result<String> {
    let mut file = BufReader::new(File::open(path)?);
    let mut context = Context::new(&SHA256);
    while let bytes @ [_, ..] = file.fill_buf()? {
        context.update(bytes);
        let count = bytes.len();
        file.consume(count);
    }
    Ok(hex::encode(context.finish()))
}

pub fn read(files: &[(String, PathBuf)], is_complete: bool) -> Result<Given> {
    let mut given = Given { is_complete, ..Given::default() };
    for (name, path) in files {
        let mut read = || {
            let own_name = Path::new(name).file_name().unwrap_or_default().to_string_lossy();
            let file = PostedFile { name: own_name.into(), sha256: sha256(path)? };
            let named = |member: Option<&str>| member.map_or(name.clone(), |member| format!("{name}/{member}"));
            each_file(path, is_report, |member, text| given.read(&named(member), &file, text))
        };
        read().map_err(|cause| Code::MalformedRequest.because(format!("{name}: {cause}")))?;
    }
    given.google.settle();
    Ok(given)
}

impl Given {
    fn note_file(&mut self, store: Store, first: NaiveDate, file: &PostedFile) {
        let files = self.files.entry((store, first)).or_default();
        if !files.contains(file) {
            files.push(file.clone());
        }
    }

    fn read(&mut self, name: &str, file: &PostedFile, text: &mut dyn Read) -> Result<(), Error> {
        let table = Table::open(text, is_report)?;
        let mut table = table.ok_or_else(|| Error(NO_REPORT.into()))?;
        table.expect_decimal_points();
        if apple::is_financial(&table.header) {
            let report = apple::financial(&mut table)?;
            if !report.has_totals && !self.is_complete {
                return Err(Error(CUT_SHORT.into()));
            }
            self.note_file(Store::Apple, report.first, file);
            return self.add_financial(name, report);
        }
        if summary::is_summary(&table.header) {
            let payment = summary::read(&mut table)?;
            let fiscal::Period { first, last, .. } = fiscal::period(Store::Apple, payment.day);
            let earned = payment.currencies.iter().map(|(currency, it)| (currency.clone(), it.earned)).collect();
            self.summarise(name, "apple_payment", (first, last), payment.rows, earned);
            if self.payments.get(&(first, last)).is_some_and(|other| other.currencies != payment.currencies) {
                return Err(Error("another payment summary for this month has other figures".into()));
            }
            self.payments.insert((first, last), payment);
            return Ok(());
        }
        let summary = self.google.read(&mut table)?;
        summary.months.iter().for_each(|month| self.note_file(Store::Google, *month, file));
        if let Some((first, last)) = summary.months.first().zip(summary.months.last()) {
            self.summarise(name, "google_earnings", (*first, last_of_month(*last)), summary.rows, summary.earned);
        }
        self.notes.extend(summary.is_repeat.then(|| format!("{name} repeats an earlier file, and is counted once.")));
        Ok(())
    }

    /// A country is in one region, so a second file that has it is the same report in another form.
    fn add_financial(&mut self, name: &str, report: Financial) -> Result<(), Error> {
        let earned = earned(&report.groups);
        let period = self.apple.entry((report.first, report.last)).or_default();
        let countries =
            |groups: &BTreeMap<Group, Reported>| BTreeSet::from_iter(groups.keys().map(|it| it.country.clone()));
        if report.is_detailed || earned.len() > 1 {
            period.is_whole = true;
        } else {
            // The United States are a region of their own, even in a file that has only dollars.
            let (states, others) = countries(&report.groups).into_iter().partition(|country| country == "US");
            period.regions.extend([states, others].into_iter().filter(|region: &BTreeSet<Text>| !region.is_empty()));
        }
        let shared = &countries(&period.groups) & &countries(&report.groups);
        let sides = |groups: &BTreeMap<Group, Reported>, group| groups.get(group).map(|it: &Reported| it.sides);
        let mut both = period.groups.keys().chain(report.groups.keys()).filter(|group| shared.contains(&group.country));
        if let Some(group) = both.find(|group| sides(&period.groups, *group) != sides(&report.groups, *group)) {
            let (product, country) = (quoted(&group.product), quoted(&group.country));
            return Err(Error(format!("an earlier file for this period has other figures for {product} in {country}")));
        }
        for (group, reported) in report.groups {
            let earliest = reported.earliest;
            let kept = period.groups.entry(group).or_insert(reported);
            kept.earliest = kept.earliest.or(earliest);
        }
        let kind = if report.is_detailed { "apple_detail" } else { "apple_financial" };
        self.summarise(name, kind, (report.first, report.last), report.rows, earned);
        Ok(())
    }

    fn summarise(
        &mut self,
        name: &str,
        kind: &str,
        days: (NaiveDate, NaiveDate),
        rows: u64,
        earned: BTreeMap<Text, i128>,
    ) {
        self.summary.extend(earned.into_iter().map(|(currency, amount)| {
            let texts = [name, kind, &format!("{}/{}", days.0, days.1)].map(Cell::text);
            [&texts[..], &[Cell::Count(rows as i64), Cell::text(&currency), Cell::amount(amount, &currency)]].concat()
        }));
    }
}
