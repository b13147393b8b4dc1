//! Posts true-ups, and keeps them in step with the books.
//!
//! A purchase that reaches the books after its period's true-up would count twice. So each posted report is logged,
//! and such news has the period trued up to it again.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use tillbook_ledger::entry::Entry;
use tillbook_ledger::event::{Event, PostedFile, PostedReport};
use tillbook_ledger::record::Trade;
use tillbook_ledger::{Store, Text};
use tillbook_postgres::jobs::NewJob;
use tillbook_postgres::log::NewEvent;
use tillbook_postgres::{Gate, Tx};

use super::apple::Compared;
use super::findings::Findings;
use super::google::{self, Month};
use super::posted::{AppleFigures, GoogleFigures, Posted, apple_report, figures, google_report, stream};
use crate::jobs::{Outcome, Setback, Task};
use crate::keys::Caller;
use crate::{Code, Result, Service};

const TURN: &str = "true-ups";

/// What one run of `reconcile` posts.
pub(super) struct Posting<'a> {
    pub caller: &'a Caller,
    pub periods: &'a [Compared],
    pub months: &'a [Month],
    pub files: &'a BTreeMap<(Store, NaiveDate), Vec<PostedFile>>,
    /// Whoever gave the files vouches that they are all of their periods'.
    pub is_complete: bool,
}

/// Google sends corrections as extra files. One of them alone would undo the others' true-up.
fn refuse_fewer_rows(month: &Month, posted: &Posted) -> Result<()> {
    let Some(earlier) = &posted.report else { return Ok(()) };
    let rows = figures::<GoogleFigures>(earlier)?.rows;
    if month.rows < rows && !month.findings.outstanding(&posted.true_ups)?.is_empty() {
        return Err(Code::InvalidField.because(format!(
            "{} was trued up from {rows} rows, and these files have {}; give all of its files together or, if they \
            replace those, reconcile with --complete",
            month.findings.period(),
            month.rows
        )));
    }
    Ok(())
}

impl Posting<'_> {
    /// The reports that differ from the last that was logged for their periods.
    async fn new_reports(&self, tx: &Tx) -> Result<Vec<PostedReport>> {
        let files = |store, first| self.files.get(&(store, first)).cloned().unwrap_or_default();
        let mut reports = Vec::new();
        for period in self.periods {
            let earlier = Posted::read(tx, Store::Apple, period.first).await?.report;
            let report = apple_report(period, files(Store::Apple, period.first), earlier.as_ref(), &tx.history)?;
            if earlier.as_ref() != Some(&report) {
                reports.push(report);
            }
        }
        for month in self.months {
            let posted = Posted::read(tx, Store::Google, month.findings.first).await?;
            if !self.is_complete {
                refuse_fewer_rows(month, &posted)?;
            }
            let report = google_report(month, files(Store::Google, month.findings.first))?;
            if posted.report.as_ref() != Some(&report) {
                reports.push(report);
            }
        }
        Ok(reports)
    }
}

impl Service {
    /// Logs the reports, and returns what it took to true up each of Apple's periods and then Google's months.
    pub(super) async fn post_true_ups(&self, posting: Posting<'_>) -> Result<Vec<Vec<Entry>>> {
        let actor = &posting.caller.name;
        let log_reports = async |tx: &mut Tx| {
            tx.take_turn(TURN).await?;
            for report in posting.new_reports(tx).await? {
                let event = NewEvent::own(stream(report.store, report.first), None, &Event::ReportPosted(report));
                self.record(tx, &[event.by(actor)]).await?;
            }
            Ok(())
        };
        self.command(None, log_reports).await?;
        // A fold that began before the reports were logged queues no job.
        self.catch_up().await?;
        let mut true_ups = Vec::new();
        for period in posting.periods {
            true_ups.push(self.true_up(Some(actor), Store::Apple, period.first).await?);
        }
        for month in posting.months {
            true_ups.push(self.true_up(Some(actor), Store::Google, month.findings.first).await?);
        }
        Ok(true_ups)
    }

    pub(crate) async fn true_up_job(&self, store: Store, first: NaiveDate) -> Outcome {
        match self.true_up(None, store, first).await {
            Ok(_) => Ok(()),
            Err(error) if matches!(error.code(), Code::NotFound | Code::TooLarge) => {
                Err(Setback::GiveUp(error.to_string()))
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Brings the period that begins on `first` to its report, and returns what that took.
    async fn true_up(&self, actor: Option<&Text>, store: Store, first: NaiveDate) -> Result<Vec<Entry>> {
        let mut booked = Vec::new();
        // Reading the books takes too long for a transaction, so they are read again until nothing is left.
        loop {
            let posted = Posted::read(&self.database.read().await?, store, first).await?;
            let Some(report) = &posted.report else { return Ok(booked) };
            let findings = match store {
                Store::Apple => self.apple_findings(report).await?,
                Store::Google => self.google_findings(report, actor.is_some()).await?,
            };
            let entries = findings.outstanding(&posted.true_ups)?;
            if entries.is_empty() {
                return Ok(booked);
            }
            let event = Event::Posted { memo: "true-up".into(), entries: entries.clone() };
            let event = NewEvent { actor: actor.cloned(), ..NewEvent::own(stream(store, first), None, &event) };
            if self.post_unless_overtaken(&event, report, &posted).await? {
                booked.extend(entries);
            }
        }
    }

    async fn apple_findings(&self, report: &PostedReport) -> Result<Findings> {
        let figures: AppleFigures = figures(report)?;
        let (_, history) = self.database.connect().await?.present().await?;
        let opens_at = history.newest().map(|version| version.catalog.opens_at).unwrap_or_default();
        let days = (report.first, report.last);
        let compared = Compared::new(days, figures.period(), self.expected_of_apple(days).await?);
        Ok(compared.findings(&[], opens_at, |product| figures.listed.contains(product)))
    }

    /// `is_fresh` while the report is being posted, when the books are still those that it was compared with.
    async fn google_findings(&self, report: &PostedReport, is_fresh: bool) -> Result<Findings> {
        let GoogleFigures { target, missing, has_more_missing, .. } = figures(report)?;
        let cause = "a sale or refund has come that its true-up may hold already; post the month's report again";
        let target = target.filter(|_| is_fresh || !has_more_missing).ok_or_else(|| Code::NotFound.because(cause))?;
        let arrivals = google::arrivals(&self.database.connect().await?, report.first, &missing).await?;
        let mut findings = Findings::new(Store::Google, report.first, report.last);
        target.into_iter().chain(arrivals).for_each(|part| findings.add_to_target(part));
        Ok(findings)
    }

    /// A job runs this, and the compiler cannot prove that `command`'s future may move between threads.
    async fn post_unless_overtaken(&self, event: &NewEvent, report: &PostedReport, before: &Posted) -> Result<bool> {
        let attempt = |mut tx: Tx| async move {
            tx.take_turn(TURN).await?;
            let is_current = Posted::read(&tx, report.store, report.first).await? == *before;
            if is_current {
                self.record(&mut tx, std::slice::from_ref(event)).await?;
            }
            tx.commit().await?;
            Ok(is_current)
        };
        self.database.transact(Gate::Shared, attempt).await
    }

    /// A job for each posted period that these trades may have been a part of.
    pub(crate) async fn jobs_to_true_up(&self, tx: &Tx, trades: &[Trade]) -> Result<Vec<NewJob>> {
        if trades.is_empty() {
            return Ok(Vec::new());
        }
        let periods = tx.periods_awaiting(trades).await?;
        Ok(periods.into_iter().map(|(store, first)| Task::TrueUp { store, first }.job()).collect())
    }
}
