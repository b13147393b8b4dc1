//! Rebuilds the projections from the log, or checks them against it, while the service runs.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Serialize;
pub use tillbook_postgres::rebuild::Mode;
use tillbook_postgres::rebuild::Refolded;
use tillbook_postgres::rollups::Rollup;
use tillbook_postgres::{Gate, MAX_LOCKS, Tx};
use tokio::task::JoinSet;
use uuid::Uuid;

use crate::{Error, Result, Service};

const MAX_EXAMPLES: usize = 50;

#[derive(Debug, Default, Serialize)]
pub struct Rebuilt {
    pub events: u64,
    pub streams: u64,
    /// Streams whose rows were not what the log gives.
    pub differing_streams: u64,
    pub differing_totals: i64,
    pub broken_streams: u64,
    /// The first few of each.
    pub examples: Vec<String>,
}

impl Rebuilt {
    pub fn found_differences(&self) -> bool {
        self.differing_streams > 0 || self.differing_totals > 0
    }

    fn add(&mut self, refolded: &Refolded) {
        self.events += refolded.events;
        self.differing_streams += refolded.differences.len() as u64;
        self.broken_streams += refolded.broken.len() as u64;
        let broken =
            refolded.broken.iter().map(|(stream, reason)| format!("stream {stream} cannot be folded: {reason}"));
        let differing = refolded
            .differences
            .iter()
            .map(|(stream, tables)| format!("stream {stream} differs in {}", tables.join(", ")));
        self.examples.extend(broken.chain(differing).take(MAX_EXAMPLES - self.examples.len()));
    }
}

async fn refold(service: Service, streams: Arc<[Uuid]>, range: Option<(Uuid, Uuid)>, mode: Mode) -> Result<Refolded> {
    let streams = &*streams;
    let attempt = |mut tx: Tx| async move {
        let refolded = tx.refold(streams, range, mode).await?;
        tx.commit_lazily().await?;
        Ok::<_, Error>(refolded)
    };
    service.database.transact(Gate::Shared, attempt).await
}

impl Service {
    /// `report` is told the events done so far, and about how many there are.
    pub async fn rebuild(&self, mode: Mode, report: impl Fn(u64, u64)) -> Result<Rebuilt> {
        if mode == Mode::Repair {
            self.adopt_rules().await?;
            self.refold_outdated().await?;
        }
        let total = self.database.connect().await?.estimate_events().await?;
        let workers = std::thread::available_parallelism().map_or(1, usize::from).min(4) + 2;
        let (mut rebuilt, mut strays, mut running) = (Rebuilt::default(), BTreeSet::new(), JoinSet::new());
        let mut after = Uuid::nil();
        while after != Uuid::max() || !running.is_empty() {
            if after != Uuid::max() && running.len() < workers {
                let batch = self.database.connect().await?.next_batch(after).await?;
                rebuilt.streams += batch.streams.len() as u64;
                running.spawn(refold(self.clone(), batch.streams.into(), Some((after, batch.through)), mode));
                after = batch.through;
            } else if let Some(ended) = running.join_next().await {
                let mut refolded = ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic.into_panic()))?;
                rebuilt.add(&refolded);
                strays.append(&mut refolded.strays);
                report(rebuilt.events, total.max(rebuilt.events));
            }
        }
        for strays in Vec::from_iter(strays).chunks(MAX_LOCKS) {
            rebuilt.add(&refold(self.clone(), strays.into(), None, mode).await?);
        }

        let audit = async |rollup| {
            let mut tx = Tx::begin(self.database.scan().await?, Gate::None).await?;
            let differing = tx.audit(rollup, mode).await?;
            tx.commit().await.map(|()| differing)
        };
        let differing =
            futures_util::try_join!(audit(Rollup::Totals), audit(Rollup::Earnings), audit(Rollup::Deliveries))?;
        rebuilt.differing_totals = differing.0 + differing.1 + differing.2;
        Ok(rebuilt)
    }
}
