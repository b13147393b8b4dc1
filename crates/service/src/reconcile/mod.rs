//! Holds the stores' money reports against the books, and explains the differences.

mod apple;
mod files;
mod findings;
mod format_1;
mod google;
mod posted;
mod true_ups;

use std::collections::BTreeMap;
use std::path::PathBuf;

use chrono::NaiveDate;
use serde::Serialize;
use tillbook_apple::report::Group;
use tillbook_ledger::entry::{Account, Entry};
use tillbook_ledger::{Store, Text, Time};
use tillbook_postgres::receivables::Expected;

use self::apple::Compared;
use self::findings::{Difference, Findings, MAX_LISTED};
use self::posted::Posted;
use self::true_ups::Posting;
use crate::jobs::Task;
use crate::keys::Caller;
use crate::reports::{Cell, Report};
use crate::{Code, Result, Service};

#[derive(Clone, Copy, Debug, Default)]
pub struct Reconcile {
    /// Books the true-up.
    pub post: bool,
    /// The files are whole, although one of Apple's has no totals or Google's have fewer rows than were posted.
    pub complete: bool,
}

/// Amounts are the report's less the books'.
#[derive(Debug, Serialize)]
pub struct Reconciliation {
    /// Whether any difference is left that no true-up has settled.
    pub has_differences: bool,
    /// What each file says was earned.
    pub files: Report,
    /// The first few hundred of each cause and period.
    pub differences: Report,
    /// All differences, summed.
    pub causes: Report,
    /// What was posted or, without `post`, what would be.
    pub true_ups: Report,
    /// How many Google orders will be looked up.
    pub lookups: usize,
    pub notes: Vec<String>,
}

impl Reconciliation {
    fn add(&mut self, mut findings: Findings, true_up: &[Entry], is_settled: bool) {
        let (store, period) = (findings.store, findings.period());
        let row = |cells: &[Cell]| [&[Cell::text(store), Cell::text(&period)], cells].concat();
        let is_open = |cause: findings::Cause| !(is_settled && cause.is_trued_up(store));
        let state = |cause| Cell::text(if is_open(cause) { "" } else { "trued_up" });
        findings.listed.sort_by_key(|difference| difference.cause);
        for Difference { cause, subject, order, currency, amount } in &findings.listed {
            let texts = [cause.name(), order, &subject.product, &subject.country, currency].map(Cell::text);
            self.differences.rows.push(row(&[&texts[..], &[Cell::amount(*amount, currency), state(*cause)]].concat()));
        }
        let mut differing = 0;
        for ((cause, currency), (count, amount)) in &findings.totals {
            let (counted, amount) = (Cell::Count(*count as i64), Cell::amount(*amount, currency));
            self.causes.rows.push(row(&[Cell::text(cause), counted, Cell::text(currency), amount, state(*cause)]));
            self.has_differences |= cause.is_difference() && is_open(*cause);
            differing += if cause.is_difference() { *count } else { 0 };
        }
        if differing > findings.listed.len() as u64 {
            self.notes.push(format!("For {period}, only the first {MAX_LISTED} differences of each cause are listed."));
        }
        let mut sums = BTreeMap::<&Text, [i128; 2]>::new();
        for Entry { label, amounts } in true_up {
            let sum = sums.entry(&label.unit).or_default();
            sum[0] -= i128::from(amounts.get(Account::TrueUps));
            sum[1] -= i128::from(amounts.get(Account::ExchangeDifferences));
        }
        for (currency, [trued, converted]) in sums {
            let amounts = [trued, converted].map(|amount| Cell::amount(amount, currency));
            self.true_ups.rows.push(row(&[&[Cell::text(currency)][..], &amounts].concat()));
        }
    }
}

/// Whether the files that were given speak for a true-up. Those of other regions are left alone.
fn is_in_regions_of(period: &Compared, Entry { label, .. }: &Entry) -> bool {
    let group = Group { country: label.country.clone(), product: label.product.clone(), currency: label.unit.clone() };
    period.reports.covers(&group)
}

impl Service {
    /// `files` are (name, path); the name is only shown. Nothing is stored unless every file can be read.
    pub async fn reconcile(
        &self,
        caller: &Caller,
        files: &[(String, PathBuf)],
        how: Reconcile,
    ) -> Result<Reconciliation> {
        let Reconcile { post, complete } = how;
        let files = files.to_vec();
        let given = tokio::task::spawn_blocking(move || files::read(&files, complete)).await;
        let given = given.map_err(|cause| Code::Internal.because(cause))??;
        self.catch_up().await?;
        let (_, history) = self.database.connect().await?.present().await?;
        let version = history.newest().ok_or_else(|| Code::Backlog.because("no catalog has been applied"))?;
        let opens_at = version.catalog.opens_at;

        let mut periods = Vec::new();
        for (days, reports) in given.apple {
            periods.push(Compared::new(days, reports, self.expected_of_apple(days).await?));
        }
        let is_listed = |product: &Text| version.product(Store::Apple, product).is_some();
        let of_apple = Vec::from_iter(periods.iter().map(|period| period.findings(&periods, opens_at, is_listed)));
        if post {
            // Figures that cannot be booked are refused before any of them is kept.
            of_apple.iter().try_for_each(|findings| findings.outstanding(&[]).map(drop))?;
            self.fetch_missing_orders(&given.google, opens_at).await?;
        }
        let confirmed = self.confirm_sales(caller, |order| given.google.has_sale(order)).await?;
        let (mut months, mut lookups) = (Vec::new(), google::Lookups::default());
        for month in given.google.months.keys() {
            months.push(self.match_orders(&given.google, *month, opens_at, &mut lookups).await?);
        }
        // The missing ones first, so that they never wait behind orders whose fee merely differs.
        let mut lookups =
            Vec::from_iter(lookups.missing.iter().chain(lookups.differing.difference(&lookups.missing)).cloned());
        lookups.truncate(if self.stores.google.is_some() && !post { google::MAX_LOOKUPS } else { 0 });

        let table = |columns: &[&'static str]| Report::new(&[&["store", "period"], columns].concat(), Vec::new());
        let mut result = Reconciliation {
            has_differences: false,
            files: Report::new(&files::SUMMARY, given.summary),
            differences: table(&["cause", "order", "product", "country", "currency", "amount", "state"]),
            causes: table(&["cause", "count", "currency", "amount", "state"]),
            true_ups: table(&["currency", "true_up", "converted"]),
            lookups: lookups.len(),
            notes: given.notes,
        };
        if confirmed > 0 {
            result
                .notes
                .push(format!("{confirmed} orders that may have been tests are in the report, and so are real."));
        }
        let mut true_ups = Vec::new().into_iter();
        if post {
            months.iter().try_for_each(|month| month.findings.outstanding(&[]).map(drop))?;
            let posting =
                Posting { caller, periods: &periods, months: &months, files: &given.files, is_complete: complete };
            true_ups = self.post_true_ups(posting).await?.into_iter();
        }
        let connection = self.database.connect().await?;
        for mut findings in of_apple.into_iter().chain(months.into_iter().map(|month| month.findings)) {
            let Posted { report, true_ups: mut posted } =
                Posted::read(&connection, findings.store, findings.first).await?;
            let period = periods.iter().find(|period| findings.store == Store::Apple && period.first == findings.first);
            if let Some(period) = period {
                posted.retain(|entry| is_in_regions_of(period, entry));
            }
            let outstanding = findings.outstanding(&posted)?;
            findings.note_outdated(&posted, &outstanding);
            // Differences that cancel, such as a sale and its refund, are settled by a report with no true-up.
            let is_settled = outstanding.is_empty() && report.is_some();
            result.add(findings, &true_ups.next().unwrap_or(outstanding), is_settled);
        }
        for (days, payment) in &given.payments {
            let mut expected = BTreeMap::<Text, i128>::new();
            let trued = Posted::read(&connection, Store::Apple, days.0).await?.true_ups.into_iter();
            let trued = trued.map(|entry| (entry.label.unit, entry.amounts.get(Account::StoreReceivable).into()));
            let booked = self.expected_of_apple(*days).await?.into_iter().map(|it| (it.currency, it.proceeds));
            booked.chain(trued).for_each(|(currency, amount)| *expected.entry(currency).or_default() += amount);
            let reported = periods.iter().find(|period| (period.first, period.last) == *days);
            let reported = reported.map(|period| files::earned(&period.reports.groups));
            let findings = apple::payment_findings(*days, payment, expected, reported.unwrap_or_default());
            if !findings.listed.is_empty() {
                result.notes.push(
                    "A payment summary has only totals; give all of its period's financial reports with it.".into(),
                );
            }
            result.add(findings, &[], false);
            result.notes.extend(apple::payment_notes(payment));
        }
        if !lookups.is_empty() {
            result
                .notes
                .push(format!("{} Google orders will be looked up; reconcile again afterwards.", lookups.len()));
            connection
                .enqueue(lookups.into_iter().map(|(package, order)| Task::FindOrder { package, order }.job()).collect())
                .await?;
            self.wake_workers();
        }
        Ok(result)
    }

    /// Apple does not say in which zone its days end. They are taken as UTC.
    async fn expected_of_apple(&self, (first, last): (NaiveDate, NaiveDate)) -> Result<Vec<Expected>> {
        let (from, until) = (Time::start_of(first), Time::end_of(last).plus(1));
        Ok(self.database.scan().await?.expected_groups(Store::Apple, from, until).await?)
    }
}
