//! Projector tasks: claim dirty streams, fold them, and queue what the fold asks for.

use std::time::Duration;

use tillbook_ledger::record::Effect;
use tillbook_ledger::{Environment, Store, Time};
use tillbook_postgres::set_aside::SetAside;
use tillbook_postgres::{self as postgres, Gate, MAX_LOCKS, Tx};
use uuid::Uuid;

use super::Beat;
use crate::{Code, Result, Service, forwarding};

/// Under load, letting events gather for this long makes each of them much cheaper to project.
const GATHER: Duration = Duration::from_millis(40);
const BUSY_STREAMS: usize = 4;
const CATCH_UP_WITHIN: Duration = Duration::from_secs(20);

pub async fn lead(service: Service, mut beat: Beat) {
    let mut cursor = Uuid::nil();
    while beat.goes_on() {
        let began_midway = !cursor.is_nil();
        match beat.check(service.project_batch(&mut cursor).await).await {
            Some(MAX_LOCKS) => service.wake.spare_projectors.notify_one(),
            Some(_) if began_midway => {}
            Some(BUSY_STREAMS..) => beat.sleep(GATHER).await,
            _ => beat.idle(&service.wake.projector).await,
        }
    }
}

/// Joins in only while the lead cannot keep up: two projectors would halve each other's batches.
pub async fn assist(service: Service, mut beat: Beat) {
    while beat.stop.run_until_cancelled(service.wake.spare_projectors.notified()).await.is_some() {
        let mut cursor = Uuid::nil();
        while beat.goes_on() && beat.check(service.project_batch(&mut cursor).await).await == Some(MAX_LOCKS) {
            service.wake.spare_projectors.notify_one();
        }
    }
}

impl Service {
    /// Projects the dirty streams after `cursor`, which goes round so that none starves. Returns how many.
    async fn project_batch(&self, cursor: &mut Uuid) -> Result<usize> {
        let after = std::mem::take(cursor);
        let project = |mut tx: Tx| async move {
            let streams = tx.claim_dirty(after).await?;
            self.fold_what_can_be(&mut tx, &streams).await?;
            tx.commit_lazily().await?;
            Ok::<_, crate::Error>(streams)
        };
        let streams = self.database.transact(Gate::Shared, project).await?;
        if streams.len() == MAX_LOCKS {
            *cursor = streams[MAX_LOCKS - 1];
        }
        if !streams.is_empty() {
            self.wake_workers();
        }
        Ok(streams.len())
    }

    pub(crate) fn wake_workers(&self) {
        self.wake.jobs.notify_one();
        self.wake.announcer.notify_one();
    }

    /// Folds streams and queues their effects in the same transaction. Returns those that were set aside.
    pub(crate) async fn fold_what_can_be(&self, tx: &mut Tx, streams: &[Uuid]) -> Result<Vec<SetAside>> {
        let mut folded = tx.fold(streams).await?;
        let mut set_aside = Vec::new();
        loop {
            self.metrics.events_folded.inc_by(folded.events as u64);
            set_aside.append(&mut folded.set_aside);
            // In the same transaction, so that a charge that is booked twice is never seen or spent.
            let ceding = self.queue_effects(tx, folded.effects).await?;
            if ceding.is_empty() {
                return Ok(set_aside);
            }
            folded = tx.fold(&ceding).await?;
        }
    }

    /// Returns the streams that have been told to cede a charge.
    pub(crate) async fn queue_effects(&self, tx: &mut Tx, effects: Vec<Effect>) -> Result<Vec<Uuid>> {
        let mut changes = Vec::new();
        let mut jobs = Vec::new();
        let mut trades = Vec::new();
        let mut forwards = Vec::new();
        let mut sold_by_apple = Vec::new();
        for effect in effects {
            match effect {
                Effect::Announce(change) => changes.push(change),
                Effect::Owed(trade) => trades.push(trade),
                Effect::Forward(forward) => forwards.push(forward),
                Effect::Sold { store: Store::Apple, reference } => sold_by_apple.push(reference),
                other => jobs.extend(self.job_for(other)),
            }
        }
        jobs.extend(self.jobs_to_true_up(tx, &trades).await?);
        tx.enqueue(jobs).await?;
        changes.dedup();
        if !changes.is_empty() {
            tx.announce(&changes).await?;
        }
        if !forwards.is_empty() {
            forwards.dedup();
            forwarding::forward(tx, &forwards).await?;
            self.wake.projector.notify_one();
        }
        forwarding::cede_duplicates(tx, &sold_by_apple).await
    }

    /// Folds streams that a command depends on.
    pub(crate) async fn fold(&self, tx: &mut Tx, streams: &[Uuid]) -> Result<()> {
        let set_aside = self.fold_what_can_be(tx, streams).await?;
        refuse_set_aside(&set_aside, &[Environment::Production, Environment::Sandbox])
    }

    /// Under the exclusive gate: folds everything that has been logged for production.
    pub(crate) async fn fold_all(&self, tx: &mut Tx) -> Result<()> {
        loop {
            let streams = tx.dirty_by(Time::NEVER).await?;
            if streams.is_empty() {
                return Ok(());
            }
            refuse_set_aside(&self.fold_what_can_be(tx, &streams).await?, &[Environment::Production])?;
        }
    }

    /// Waits until every event logged so far for production is projected, helping with the work.
    pub(crate) async fn catch_up(&self) -> Result<()> {
        let (now, _) = self.database.connect().await?.present().await?;
        let help = |mut tx: Tx| async move {
            let streams = tx.dirty_by(now).await?;
            let set_aside = self.fold_what_can_be(&mut tx, &streams).await?;
            tx.commit().await?;
            refuse_set_aside(&set_aside, &[Environment::Production])?;
            Ok::<_, crate::Error>(streams.is_empty())
        };
        let began = tokio::time::Instant::now();
        while !self.database.transact(Gate::Shared, help).await? {
            if began.elapsed() > CATCH_UP_WITHIN {
                return Err(Code::Backlog.because("earlier events are still being projected"));
            }
        }
        Ok(())
    }
}

/// A stream that is set aside holds up work only in its own environment.
pub(crate) fn refuse_set_aside(set_aside: &[SetAside], environments: &[Environment]) -> Result<()> {
    match set_aside.iter().find(|stream| environments.contains(&stream.environment)) {
        Some(SetAside { stream, .. }) => Err(postgres::Error::SetAside(*stream).into()),
        None => Ok(()),
    }
}
