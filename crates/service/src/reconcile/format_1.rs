//! Moves into the log what release 0.1 knew of the reports that it posted.

use chrono::{Datelike, NaiveDate};
use tillbook_ledger::Store;
use tillbook_ledger::event::{Event, PostedReport};
use tillbook_ledger::time::{first_of_month, last_of_month};
use tillbook_postgres::Tx;
use tillbook_postgres::log::{NewEvent, streams_of};

use super::posted::{GoogleFigures, stream};
use crate::{Result, Service};

/// Begins the name of a row in `progress`. The rest is the period's first day; one more row listed the periods.
const APPLE_REPORT: &str = "apple report";
/// Begins the memo of a Google true-up.
const FROM_ROWS: &str = "true-up; rows read: ";

async fn apple_reports(tx: &Tx) -> Result<Vec<PostedReport>> {
    let mut reports = Vec::new();
    for (name, figures) in tx.take_progress(APPLE_REPORT).await? {
        if let Ok(first) = name[APPLE_REPORT.len()..].trim().parse() {
            let last = serde_json::from_value(figures["last"].clone())?;
            reports.push(PostedReport { store: Store::Apple, first, last, files: Vec::new(), awaited: None, figures });
        }
    }
    Ok(reports)
}

/// A month that has a report in the log needs none.
async fn google_report(tx: &Tx, first: NaiveDate) -> Result<Option<PostedReport>> {
    let mut rows = None;
    for event in tx.events_of(&[stream(Store::Google, first)]).await? {
        match event.own() {
            Some(Event::Posted { memo, .. }) => rows = memo.strip_prefix(FROM_ROWS).and_then(|rows| rows.parse().ok()),
            Some(Event::ReportPosted(_)) => return Ok(None),
            _ => {}
        }
    }
    let Some(rows) = rows else { return Ok(None) };
    let figures =
        serde_json::to_value(GoogleFigures { rows, target: None, missing: Vec::new(), has_more_missing: false })?;
    let last = last_of_month(first);
    Ok(Some(PostedReport { store: Store::Google, first, last, files: Vec::new(), awaited: None, figures }))
}

impl Service {
    /// Under the exclusive gate, so that no late sale is folded before the reports are in the log.
    pub(crate) async fn log_reports_of_format_1(&self, tx: &mut Tx) -> Result<()> {
        let mut reports = apple_reports(tx).await?;
        // Nothing lists Google's months, but Google Play has sold nothing before 2009.
        let mut month = first_of_month(tx.now.date());
        while let Some(earlier) = month.pred_opt().filter(|_| month.year() >= 2009) {
            reports.extend(google_report(tx, month).await?);
            month = first_of_month(earlier);
        }
        let event = |report: PostedReport| {
            NewEvent::own(stream(report.store, report.first), None, &Event::ReportPosted(report))
        };
        let events = Vec::from_iter(reports.into_iter().map(event));
        tx.append(&events).await?;
        if tx.is_whole {
            self.fold_what_can_be(tx, &streams_of(&events)).await?;
        }
        Ok(())
    }
}
