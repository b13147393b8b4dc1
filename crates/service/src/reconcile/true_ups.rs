//! Posts true-ups, and keeps Apple's in step with the books.
//!
//! Apple's reports name no transaction, so a purchase that reaches the books after its period's true-up would count
//! twice. The posted figures are therefore kept, and such news has the period trued up to them again.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use tillbook_apple::report::{Group, Reported};
use tillbook_ledger::entry::Entry;
use tillbook_ledger::event::Event;
use tillbook_ledger::{Store, Text, id};
use tillbook_postgres::jobs::NewJob;
use tillbook_postgres::log::NewEvent;
use tillbook_postgres::{Connection, Gate, Tx};
use uuid::Uuid;

use super::apple::Compared;
use super::files::ApplePeriod;
use super::findings::Findings;
use crate::jobs::Task;
use crate::keys::Caller;
use crate::{Code, Result, Service};

const TURN: &str = "true-ups";
/// Names the `Periods` whose figures are kept.
const PERIODS: &str = "apple reports";
/// Begins the memo of a Google true-up, which is stored.
const FROM_ROWS: &str = "true-up; rows read: ";

/// Each period's last day, by its first.
type Periods = BTreeMap<NaiveDate, NaiveDate>;

/// All that has been posted of one of Apple's periods. It is stored as this JSON.
#[derive(PartialEq, Serialize, Deserialize)]
struct Kept {
    last: NaiveDate,
    is_whole: bool,
    groups: Vec<(Group, Reported)>,
    /// The groups' products that the catalog listed. A later catalog must not change which were another app's.
    listed: BTreeSet<Text>,
}

fn kept_name(first: NaiveDate) -> String {
    format!("apple report {first}")
}

/// Holds all of a period's true-ups.
fn stream(store: Store, first: NaiveDate) -> Uuid {
    id::derive(&["true-ups", store.name(), &first.to_string()])
}

pub(super) async fn posted(connection: &Connection, store: Store, first: NaiveDate) -> Result<Vec<Entry>> {
    Ok(connection.entries_of(stream(store, first), 1).await?.into_iter().map(|line| line.booked.entry).collect())
}

/// What an Apple true-up rests on, apart from the books.
async fn basis(connection: &Connection, first: NaiveDate) -> Result<(Option<Kept>, Vec<Entry>)> {
    Ok((connection.progress(&kept_name(first)).await?, posted(connection, Store::Apple, first).await?))
}

/// Newer files replace the kept figures of the regions that they cover.
async fn keep(tx: &Tx, Compared { first, last, reports, .. }: &Compared) -> Result<()> {
    let earlier = tx.progress::<Kept>(&kept_name(*first)).await?.filter(|kept| kept.last == *last);
    let (was_whole, mut groups) = earlier.map(|kept| (kept.is_whole, kept.groups)).unwrap_or_default();
    groups.retain(|(group, _)| !reports.covers(group));
    groups.extend(reports.groups.clone());
    let is_listed = |product: &Text| tx.history.newest().is_some_and(|it| it.product(Store::Apple, product).is_some());
    let listed = groups.iter().map(|(group, _)| group.product.clone()).filter(is_listed).collect();
    let kept = Kept { last: *last, is_whole: was_whole || reports.is_whole, groups, listed };
    tx.save_progress(&kept_name(*first), &kept).await?;
    let mut periods: Periods = tx.progress(PERIODS).await?.unwrap_or_default();
    periods.insert(*first, *last);
    Ok(tx.save_progress(PERIODS, &periods).await?)
}

/// Google sends corrections as extra files. One of them alone would undo the others' true-up.
async fn refuse_fewer_rows(tx: &Tx, month: &Findings) -> Result<()> {
    for earlier in tx.last_events(stream(Store::Google, month.first), 1).await? {
        if let Event::Posted { memo, .. } = serde_json::from_slice(earlier.body())?
            && let Some(rows) = memo.strip_prefix(FROM_ROWS).and_then(|rows| rows.parse::<u64>().ok())
            && rows > month.rows
        {
            return Err(Code::InvalidField.because(format!(
                "{} was trued up from {rows} rows, and these files have {}; give all of its files together",
                month.period(),
                month.rows
            )));
        }
    }
    Ok(())
}

impl Service {
    /// Posts what is outstanding for each of Apple's periods and then Google's months, and returns it.
    pub(super) async fn post_true_ups(
        &self,
        caller: &Caller,
        periods: &[Compared],
        months: &[Findings],
    ) -> Result<Vec<Vec<Entry>>> {
        let post_months = async |tx: &mut Tx| {
            tx.take_turn(TURN).await?;
            let mut true_ups = Vec::new();
            for month in months {
                let entries = month.outstanding(&posted(tx, Store::Google, month.first).await?)?;
                if !entries.is_empty() {
                    refuse_fewer_rows(tx, month).await?;
                    self.post(tx, Some(&caller.name), month, &format!("{FROM_ROWS}{}", month.rows), &entries).await?;
                }
                true_ups.push(entries);
            }
            for period in periods {
                keep(tx, period).await?;
            }
            Ok(true_ups)
        };
        let (of_months, mut true_ups) = (self.command(None, post_months).await?, Vec::new());
        // A fold that began before the figures were kept queues no job.
        self.catch_up().await?;
        for period in periods {
            true_ups.push(self.true_up_apple(Some(&caller.name), period.first).await?);
        }
        Ok([true_ups, of_months].concat())
    }

    /// Brings the period that begins on `first` to its kept figures, and returns what that took.
    pub(crate) async fn true_up_apple(&self, actor: Option<&Text>, first: NaiveDate) -> Result<Vec<Entry>> {
        let mut booked = Vec::new();
        // Reading the books takes too long for a transaction, so they are read again until nothing is left.
        loop {
            let connection = self.database.connect().await?;
            let ((_, history), before) = (connection.present().await?, basis(&connection, first).await?);
            drop(connection);
            let Some((kept, version)) = before.0.as_ref().zip(history.newest()) else { return Ok(booked) };
            let reports = ApplePeriod { groups: kept.groups.iter().cloned().collect(), is_whole: kept.is_whole };
            let days = (first, kept.last);
            let compared = Compared::new(days, reports, self.expected_of_apple(days).await?);
            let findings = compared.findings(&[], version.catalog.opens_at, |product| kept.listed.contains(product));
            let entries = findings.outstanding(&before.1)?;
            if entries.is_empty() {
                return Ok(booked);
            }
            if self.post_unless_overtaken(actor, &findings, &entries, &before).await? {
                booked.extend(entries);
            }
        }
    }

    /// A job runs this, and the compiler cannot prove that `command`'s future may move between threads.
    async fn post_unless_overtaken(
        &self,
        actor: Option<&Text>,
        findings: &Findings,
        entries: &[Entry],
        before: &(Option<Kept>, Vec<Entry>),
    ) -> Result<bool> {
        let attempt = |mut tx: Tx| async move {
            tx.take_turn(TURN).await?;
            let is_current = basis(&tx, findings.first).await? == *before;
            if is_current {
                self.post(&mut tx, actor, findings, "true-up", entries).await?;
            }
            tx.commit().await?;
            Ok(is_current)
        };
        self.database.transact(Gate::Shared, attempt).await
    }

    async fn post(
        &self,
        tx: &mut Tx,
        actor: Option<&Text>,
        findings: &Findings,
        memo: &str,
        entries: &[Entry],
    ) -> Result<()> {
        let event = Event::Posted { memo: memo.into(), entries: entries.to_vec() };
        let event = NewEvent::own(stream(findings.store, findings.first), None, &event);
        self.record(tx, &[NewEvent { actor: actor.cloned(), ..event }]).await.map(drop)
    }

    /// A job for each posted period in which Apple's sales or refunds have changed, on one of `days`.
    pub(crate) async fn jobs_to_true_up(&self, tx: &Tx, days: &BTreeSet<NaiveDate>) -> Result<Vec<NewJob>> {
        let periods: Option<Periods> = if days.is_empty() { None } else { tx.progress(PERIODS).await? };
        let changed = periods.into_iter().flatten().filter(|(first, last)| days.range(first..=last).next().is_some());
        Ok(changed.map(|(first, _)| Task::TrueUp { first }.job()).collect())
    }
}
