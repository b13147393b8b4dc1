//! Rebuilds the projections from the log, or checks them against it, while the service runs.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Serialize;
use tillbook_ledger::event::Event;
use tillbook_ledger::seal::{Digests, Seal};
use tillbook_ledger::{Time, id};
use tillbook_postgres::log::NewEvent;
use tillbook_postgres::rebuild::{Mode, Refolded};
use tillbook_postgres::rollups::Rollup;
use tillbook_postgres::{self as postgres, Gate, MAX_LOCKS, Tx};
use tokio::task::JoinSet;
use uuid::Uuid;

use crate::commands::required_reason;
use crate::keys::Caller;
use crate::seals::last_seal;
use crate::{Error, Result, Service};

const MAX_EXAMPLES: usize = 50;

/// How far a rebuild may go.
#[derive(Clone, Debug)]
pub enum Rebuild {
    Check,
    Repair,
    /// Also drops what the log no longer explains, even in a closed month.
    AcceptLoss {
        reason: String,
    },
}

#[derive(Debug, Default, Serialize)]
pub struct Rebuilt {
    pub events: u64,
    pub streams: u64,
    /// Streams whose rows were not what the log gives.
    pub differing_streams: u64,
    pub differing_totals: i64,
    pub broken_streams: u64,
    /// Streams whose rows came from events that have been removed or changed.
    pub unexplained_streams: u64,
    /// The closed months, as YYYY-MM, that the log no longer gives as they were closed.
    pub changed_months: Vec<String>,
    /// A catalog version or a close has been removed, so no stream can be trusted to fold as it did.
    pub lacks_global_event: bool,
    /// The first few streams of each kind.
    pub examples: Vec<String>,
}

impl Rebuilt {
    pub fn found_differences(&self) -> bool {
        self.differing_streams > 0 || self.differing_totals > 0
    }

    /// Whether the log has lost something, which a repair does not follow.
    pub fn found_loss(&self) -> bool {
        let damaged_streams = self.unexplained_streams + self.broken_streams;
        damaged_streams > 0 || !self.changed_months.is_empty() || self.lacks_global_event
    }
}

/// What the refolds so far have found.
#[derive(Default)]
struct Survey {
    rebuilt: Rebuilt,
    strays: BTreeSet<Uuid>,
    withheld: BTreeSet<Uuid>,
    digests: Digests,
    /// The first event that cannot be folded, of each stream that has one.
    unfoldable: BTreeSet<(Uuid, i32)>,
}

impl Survey {
    fn add(&mut self, mut refolded: Refolded) {
        let rebuilt = &mut self.rebuilt;
        rebuilt.events += refolded.events;
        rebuilt.differing_streams += refolded.differences.len() as u64;
        rebuilt.broken_streams += refolded.broken.len() as u64;
        rebuilt.unexplained_streams += refolded.unexplained.len() as u64;
        let broken =
            refolded.broken.iter().map(|(id, broken)| format!("stream {id} cannot be folded: {}", broken.reason));
        let differing = refolded.differences.iter().map(|(id, tables)| {
            let how =
                if refolded.unexplained.contains(id) { "has rows that the log no longer explains" } else { "differs" };
            format!("stream {id} {how} in {}", tables.join(", "))
        });
        rebuilt.examples.extend(broken.chain(differing).take(MAX_EXAMPLES - rebuilt.examples.len()));
        self.unfoldable.extend(refolded.broken.iter().filter_map(|(id, broken)| Some((*id, broken.n?))));
        self.strays.append(&mut refolded.strays);
        self.withheld.append(&mut refolded.withheld);
        self.digests.merge(&refolded.digests);
    }
}

async fn refold(service: Service, streams: Arc<[Uuid]>, range: Option<(Uuid, Uuid)>, mode: Mode) -> Result<Refolded> {
    let streams = &*streams;
    let attempt = |mut tx: Tx| async move {
        let refolded = tx.refold(streams, range, mode).await?;
        tx.commit_lazily().await?;
        Ok::<_, Error>(refolded)
    };
    service.database.transact(Gate::Rebuild, attempt).await
}

impl Service {
    /// `report` is told the events done so far, and about how many there are.
    pub async fn rebuild(&self, caller: &Caller, rebuild: &Rebuild, report: impl Fn(u64, u64)) -> Result<Rebuilt> {
        match rebuild {
            Rebuild::Check => Ok(self.survey(Mode::Check, report).await?.rebuilt),
            Rebuild::Repair => self.repair(None, report).await,
            Rebuild::AcceptLoss { reason } => self.repair(Some((caller, &required_reason(reason)?)), report).await,
        }
    }

    /// `leave` says who allows it to lose what the log has lost, and why.
    async fn repair(&self, leave: Option<(&Caller, &str)>, report: impl Fn(u64, u64)) -> Result<Rebuilt> {
        self.adopt_rules().await?;
        let rules = self.database.connect().await?.rules().await?;
        if rules.emptied == 0 {
            self.finish_upgrade().await?;
        }
        let survey = self.survey(Mode::Repair, &report).await?;
        if survey.rebuilt.found_loss() {
            let Some((caller, reason)) = leave else { return Ok(survey.rebuilt) };
            self.accept_loss(caller, reason, &report).await?;
        }
        if !self.database.connect().await?.mark_whole(rules).await? {
            return Err(postgres::Error::Emptied.into());
        }
        self.finish_upgrade().await?;
        Ok(survey.rebuilt)
    }

    async fn accept_loss(&self, caller: &Caller, reason: &str, report: impl Fn(u64, u64)) -> Result<()> {
        let connection = self.database.connect().await?;
        connection.drop_marks_beyond_the_log().await?;
        let (_, history) = connection.present().await?;
        let sealed_through = last_seal(&connection).await?.map(|seal| seal.through);
        drop(connection);
        let mut survey = self.refold_everything(Mode::AcceptLoss, &report).await?;
        while self.skip_events(caller, &survey.unfoldable).await? {
            survey = self.refold_everything(Mode::AcceptLoss, &report).await?;
        }
        self.audit_totals(Mode::AcceptLoss).await?;
        // If the close itself is what was lost, nothing is closed any more.
        let through = history.closed_through(history.epoch()).or(sealed_through.map(|_| Time::EPOCH.date()));
        self.log_loss(caller, reason, through.map(|through| Seal { through, months: survey.digests })).await
    }

    /// Logs leave to pass over these events. Returns whether any of them lacked it.
    async fn skip_events(&self, caller: &Caller, events: &BTreeSet<(Uuid, i32)>) -> Result<bool> {
        let mut is_any_new = false;
        for &(stream, n) in events {
            let key = id::derive(&["skipped", &stream.to_string(), &n.to_string()]);
            let event = NewEvent::own(stream, Some(key), &Event::Skipped { n }).by(&caller.name);
            is_any_new |= self.database.append(&[event]).await?[0];
        }
        Ok(is_any_new)
    }

    /// Compares every projection with the log, and repairs what `mode` allows. Closed months and totals are rewritten
    /// last, and only if the log has lost nothing.
    async fn survey(&self, mut mode: Mode, report: impl Fn(u64, u64)) -> Result<Survey> {
        let connection = self.database.scan().await?;
        let seal = last_seal(&connection).await?;
        let lacks_global_event = connection.newest_epoch_seen().await? > connection.present().await?.1.epoch();
        let lost_before_folding = connection.count_marks_beyond_the_log().await?;
        drop(connection);
        if lacks_global_event {
            mode = Mode::Check;
        }

        let mut survey = self.refold_everything(mode, report).await?;
        let changed = seal.map(|seal| seal.changed_months(&survey.digests)).unwrap_or_default();
        survey.rebuilt.changed_months = changed.iter().map(|month| month.format("%Y-%m").to_string()).collect();
        survey.rebuilt.unexplained_streams += lost_before_folding;
        survey.rebuilt.lacks_global_event = lacks_global_event;
        if survey.rebuilt.found_loss() {
            mode = Mode::Check;
        }
        if mode == Mode::Repair {
            for streams in Vec::from_iter(survey.withheld.iter().copied()).chunks(MAX_LOCKS) {
                refold(self.clone(), streams.into(), None, Mode::RepairClosedMonths).await?;
            }
        }
        survey.rebuilt.differing_totals = self.audit_totals(mode).await?;
        Ok(survey)
    }

    async fn refold_everything(&self, mode: Mode, report: impl Fn(u64, u64)) -> Result<Survey> {
        let total = self.database.connect().await?.estimate_events().await?;
        let workers = std::thread::available_parallelism().map_or(1, usize::from).min(4) + 2;
        let mut survey = Survey::default();
        let mut running = JoinSet::new();
        let mut after = Uuid::nil();
        while after != Uuid::max() || !running.is_empty() {
            if after != Uuid::max() && running.len() < workers {
                let batch = self.database.connect().await?.next_batch(after).await?;
                survey.rebuilt.streams += batch.streams.len() as u64;
                running.spawn(refold(self.clone(), batch.streams.into(), Some((after, batch.through)), mode));
                after = batch.through;
            } else if let Some(ended) = running.join_next().await {
                survey.add(ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic.into_panic()))?);
                report(survey.rebuilt.events, total.max(survey.rebuilt.events));
            }
        }
        for strays in Vec::from_iter(std::mem::take(&mut survey.strays)).chunks(MAX_LOCKS) {
            survey.add(refold(self.clone(), strays.into(), None, mode).await?);
        }
        Ok(survey)
    }

    /// Returns how many rows of the roll-ups differed from what they sum.
    async fn audit_totals(&self, mode: Mode) -> Result<i64> {
        let audit = async |rollup| {
            let mut tx = Tx::begin(self.database.scan().await?, Gate::None).await?;
            let differing = tx.audit(rollup, mode).await?;
            tx.commit().await.map(|()| differing)
        };
        let (totals, earnings, deliveries) =
            futures_util::try_join!(audit(Rollup::Totals), audit(Rollup::Earnings), audit(Rollup::Deliveries))?;
        Ok(totals + earnings + deliveries)
    }
}
