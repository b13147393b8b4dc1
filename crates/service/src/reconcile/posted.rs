//! What the log keeps of each report that was posted, and of the true-ups that it led to.

use std::collections::BTreeSet;

use chrono::NaiveDate;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tillbook_apple::report::{Group, Reported};
use tillbook_ledger::catalog::History;
use tillbook_ledger::entry::Entry;
use tillbook_ledger::event::{Event, PostedFile, PostedReport};
use tillbook_ledger::{Store, Text, id};
use tillbook_postgres::Connection;
use uuid::Uuid;

use super::apple::Compared;
use super::files::ApplePeriod;
use super::findings::TrueUp;
use super::google::{Missing, Month};
use crate::Result;

/// Holds a period's reports and true-ups.
pub(super) fn stream(store: Store, first: NaiveDate) -> Uuid {
    id::derive(&["true-ups", store.name(), &first.to_string()])
}

/// All that has been posted for one period.
#[derive(Default, PartialEq)]
pub(super) struct Posted {
    /// The last, which replaces those before it.
    pub report: Option<PostedReport>,
    pub true_ups: Vec<Entry>,
}

impl Posted {
    pub async fn read(connection: &Connection, store: Store, first: NaiveDate) -> Result<Self> {
        let mut posted = Self::default();
        for event in connection.events_of(&[stream(store, first)]).await? {
            match serde_json::from_slice(event.body())? {
                Event::ReportPosted(report) => posted.report = Some(report),
                Event::Posted { entries, .. } => posted.true_ups.extend(entries),
                _ => {}
            }
        }
        Ok(posted)
    }
}

pub(super) fn figures<T: DeserializeOwned>(report: &PostedReport) -> Result<T> {
    Ok(T::deserialize(&report.figures)?)
}

/// The figures of all of a period's regions that have been posted. This shape is a stored format.
#[derive(Serialize, Deserialize)]
pub(super) struct AppleFigures {
    is_whole: bool,
    groups: Vec<(Group, Reported)>,
    #[serde(default)]
    regions: BTreeSet<BTreeSet<Text>>,
    /// The groups' products that the catalog listed. A later catalog must not change which were another app's.
    pub listed: BTreeSet<Text>,
}

impl AppleFigures {
    pub fn period(&self) -> ApplePeriod {
        let groups = self.groups.iter().cloned().collect();
        ApplePeriod { groups, is_whole: self.is_whole, regions: self.regions.clone() }
    }
}

/// What is kept of a month's report, which may have had a million rows. This shape is a stored format.
#[derive(Serialize, Deserialize)]
pub(super) struct GoogleFigures {
    pub rows: u64,
    /// The true-up that it called for. None for a report that release 0.1 posted, which kept only its rows.
    pub target: Option<Vec<TrueUp>>,
    pub missing: Vec<Missing>,
    /// More orders differed than `missing` holds, so only posting it again can allow for news of them.
    pub has_more_missing: bool,
}

/// Newer files replace the figures of the regions that they cover, and the others' stay.
pub(super) fn apple_report(
    period: &Compared,
    files: Vec<PostedFile>,
    earlier: Option<&PostedReport>,
    history: &History,
) -> Result<PostedReport> {
    let earlier = earlier.filter(|earlier| earlier.last == period.last).map(figures::<AppleFigures>).transpose()?;
    let ApplePeriod { groups, is_whole, regions } =
        earlier.map(|earlier| earlier.period()).unwrap_or_default().updated_by(&period.reports);
    let is_listed = |product: &Text| history.newest().is_some_and(|it| it.product(Store::Apple, product).is_some());
    let listed = groups.keys().map(|group| group.product.clone()).filter(is_listed).collect();
    let figures = serde_json::to_value(AppleFigures { is_whole, groups: Vec::from_iter(groups), regions, listed })?;
    Ok(PostedReport { store: Store::Apple, first: period.first, last: period.last, files, awaited: None, figures })
}

pub(super) fn google_report(month: &Month, files: Vec<PostedFile>) -> Result<PostedReport> {
    let Month { findings, rows, missing, has_more_missing } = month;
    let figures = GoogleFigures {
        rows: *rows,
        target: Some(findings.target()),
        missing: missing.clone(),
        has_more_missing: *has_more_missing,
    };
    Ok(PostedReport {
        store: Store::Google,
        first: findings.first,
        last: findings.last,
        files,
        awaited: (!has_more_missing).then(|| missing.iter().map(|missing| missing.order.clone()).collect()),
        figures: serde_json::to_value(figures)?,
    })
}
