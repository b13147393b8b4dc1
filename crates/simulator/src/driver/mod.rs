//! Runs a history against a service and compares the result with the model.
//!
//! Customers are taken a cohort at a time, which bounds memory. Within a cohort they run concurrently, each
//! one's requests in order. A spend's outcome depends on what the service has worked through, so a cohort goes
//! in rounds: every customer runs up to the next such spend, and then the service settles.

mod actor;
mod books;
mod outcome;
mod payouts;
mod shrink;

use std::time::Duration;

use anyhow::{Context, Result, bail};
use futures_util::future::try_join;
use futures_util::{StreamExt, TryStreamExt, stream};

use self::actor::Actor;
use self::books::Books;
pub use self::outcome::{Counts, Difference, Outcome};
use self::payouts::Payouts;
use crate::history::History;
use crate::history::life::Life;
use crate::model::{Script, Totals};
use crate::time::Time;
use crate::{Client, Stores, apple, google};

/// When a run calls its hook. A hook shares a task with the load, so it must not block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Runs alongside each round of requests, and is the place to inject faults. The service must be back, or
    /// on its way, when the hook returns.
    Load { deliveries_sent: u64 },
    /// Notifications were lost. The hook must have the service read Apple's history in both environments,
    /// Google's voids, and the Google subscriptions that passed their expiry.
    Backfill { since: Time },
    /// The hook must apply the history's revised catalog.
    ReviseCatalog,
}

pub struct Driver<'a> {
    stores: &'a Stores,
    client: Client,
    /// How many customers have a request in flight.
    pub concurrency: usize,
    pub cohort: u64,
    /// Whether to make payout runs.
    pub payouts: bool,
    /// How many smaller runs may be spent on shortening a failure's story. They add to the service's books.
    pub shrink_runs: usize,
}

impl<'a> Driver<'a> {
    /// The service must use these stores and the history's catalog, and nothing else may change its books
    /// meanwhile. It may be away for three minutes at a time.
    pub fn new(stores: &'a Stores, client: &Client) -> Self {
        let client = client.patient(Duration::from_secs(180));
        Self { stores, client, concurrency: 32, cohort: 1000, payouts: true, shrink_runs: 60 }
    }

    /// Runs a history that loses nothing.
    pub async fn run(&self, history: &History) -> Result<Outcome> {
        self.run_with(history, async |stage| match stage {
            Stage::Load { .. } => Ok(()),
            Stage::Backfill { .. } => bail!("a history that loses notifications needs a hook that backfills"),
            Stage::ReviseCatalog => bail!("a history that revises its catalog needs a hook that applies it"),
        })
        .await
    }

    /// Stops after the first cohort that differs from the model. An error means that the run could not go on.
    pub async fn run_with(&self, history: &History, hook: impl AsyncFn(Stage) -> Result<()>) -> Result<Outcome> {
        let (mut outcome, size) = (Outcome::new(history.seed), self.cohort.max(1));
        for first in (0..history.customers).step_by(size as usize) {
            if first > 0 {
                self.forget();
            }
            let lives = Vec::from_iter((first..history.customers.min(first + size)).map(|index| history.life(index)));
            let run = self.run_cohort(history, lives.clone(), &hook, &mut outcome).await;
            run.with_context(|| format!("seed {}, in the cohort from customer {first}", history.seed))?;
            if !outcome.differences.is_empty() {
                outcome.story = self.shrink(history, lives, &outcome.differences, &hook).await;
                break;
            }
        }
        Ok(outcome)
    }

    async fn run_cohort(
        &self,
        history: &History,
        lives: Vec<Life>,
        hook: &impl AsyncFn(Stage) -> Result<()>,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let before = Books::read(&self.client, history).await?;
        let actor = |life| Actor::new(self.stores, &self.client, Script::new(history, life));
        let mut actors = Vec::from_iter(lives.into_iter().map(actor));
        let mut payouts = Payouts::default();

        let failures = [google::Failure::Error(503, "backendError"), google::Failure::Error(403, "rateLimitExceeded")];
        self.stores.play.fail_next("v2/tokens/", failures.into_iter().cycle().take(history.api_failures));
        while actors.iter().any(|actor| !actor.is_done()) {
            let sent: u64 = actors.iter().map(|actor| actor.counts.deliveries).sum();
            let stage = Stage::Load { deliveries_sent: outcome.counts.deliveries + sent };
            try_join(self.each(actors.iter_mut().map(Actor::play_round)), hook(stage)).await?;
            if history.revises_catalog && sent == 0 {
                hook(Stage::ReviseCatalog).await?;
            }
            self.client.settle().await?;
            if self.payouts {
                payouts.run(&self.client).await?;
            }
        }
        if actors.iter().any(|actor| !actor.script.lost.is_empty()) {
            actors.iter().for_each(Actor::reveal);
            let quota = apple::Failure::RateLimited(Duration::from_secs(1));
            self.stores.apple.fail_next((history.api_failures > 0).then_some(quota));
            hook(Stage::Backfill { since: history.start() }).await?;
            self.client.settle().await?;
        }

        self.each(actors.iter_mut().map(Actor::check)).await?;
        let (mut totals, mut counts) = (Totals::default(), Counts::default());
        for actor in actors {
            totals.add(&actor.script.totals);
            counts.add(&actor.counts);
            outcome.comparison.add(&actor.script);
            outcome.differences.extend(actor.differences);
        }
        let after = Books::read(&self.client, history).await?;
        let texts = after.differences(&before, &totals, &counts, &payouts).into_iter().chain(payouts.faults);
        outcome.differences.extend(texts.map(|text| Difference { customer: None, text }));
        outcome.counts.add(&counts);
        Ok(())
    }

    async fn each(&self, tasks: impl Iterator<Item = impl Future<Output = Result<()>>>) -> Result<()> {
        stream::iter(tasks).buffer_unordered(self.concurrency.max(1)).try_collect().await
    }

    fn forget(&self) {
        self.stores.apple.forget();
        self.stores.play.forget();
    }
}
