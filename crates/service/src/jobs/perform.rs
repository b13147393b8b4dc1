//! Which effect of the fold calls for which job, and what does each.

use std::time::Duration;

use serde::Deserialize;
use tillbook_ledger::event::Event;
use tillbook_ledger::record::Effect;
use tillbook_ledger::time::DAY_MS;
use tillbook_ledger::{Store, Text, Time, id};
use tillbook_postgres::MAX_LOCKS;
use tillbook_postgres::jobs::{Job, NewJob};
use tillbook_postgres::log::NewEvent;
use uuid::Uuid;

use super::{Outcome, Parties, Setback, TRUE_UP_LANE, Task};
use crate::{Result, Service};

const DAY: Duration = Duration::from_millis(DAY_MS as u64);
/// Longer than the announcer could be behind.
const KEEP_ENDINGS_MS: i64 = 30 * DAY_MS;

impl Service {
    /// The lanes that this process works on, with how many jobs of each run at once.
    pub(super) fn lanes(&self) -> impl Iterator<Item = (Text, i64)> {
        let fixed = [("log", 16), ("apple", 8), ("google", 32), ("deadlines", 16), ("schedule", 3), (TRUE_UP_LANE, 1)];
        let endpoints = self.stores.endpoints.iter().map(|endpoint| (endpoint.lane.clone(), 16));
        fixed.into_iter().map(|(lane, slots)| (lane.into(), slots)).chain(endpoints)
    }

    pub(crate) fn job_for(&self, effect: Effect) -> Option<NewJob> {
        match effect {
            Effect::Relay { stream, key, event } => Some(Task::Relay { stream, key, event }.job()),
            Effect::LookUp { purchase, environment, .. } if purchase.store == Store::Apple => {
                let has_key = self.stores.apple.contains_key(&purchase.app);
                has_key.then(|| Task::FetchStatus { app: purchase.app, environment, transaction_id: purchase.id }.job())
            }
            Effect::LookUp { purchase, environment, lookup } => {
                let task = Task::LookUp { package: purchase.app, token: purchase.id, kind: lookup.kind };
                let holds_coins_of = task.purchase().filter(|_| lookup.is_partial_refund);
                Some(NewJob { wants: lookup.order.into_iter().collect(), environment, holds_coins_of, ..task.job() })
            }
            Effect::Acknowledge(due) => self.job_to_acknowledge(due),
            Effect::Announce(_) | Effect::Owed(_) | Effect::Forward(_) | Effect::Sold { .. } => None,
        }
    }

    /// Each is one row in the queue, so one process does it. The first run waits an hour, for set-up to finish.
    pub(crate) async fn schedule_daily_work(&self) -> Result<()> {
        let connection = self.database.connect().await?;
        for task in [Task::Backfill(Store::Apple), Task::Backfill(Store::Google), Task::Tidy] {
            connection.schedule(&task.job(), DAY / 24).await?;
        }
        Ok(())
    }

    pub(super) async fn perform(&self, job: &Job) -> Outcome {
        let task =
            Task::deserialize(&job.task).map_err(|_| Setback::Retry("it is a later release's job".into(), None))?;
        match task {
            Task::Relay { stream, key, event } => {
                Ok(self.append(NewEvent::own(stream, Some(key), &event)).await.map(drop)?)
            }
            Task::Review { epoch, logged_at, everything } => Ok(self.review(epoch, logged_at, everything).await?),
            Task::TrueUp { store, first } => self.true_up_job(store, first).await,
            Task::LookUp { package, token, kind } => self.look_up_job(job, package, token, kind).await,
            Task::FindOrder { package, order } => Ok(self.find_order(package, order).await??),
            Task::Acknowledge { package, token, kind, product, consume } => {
                self.acknowledge(job, &package, &token, kind, &product, consume).await
            }
            Task::FetchTransaction { app, environment, transaction_id, customer } => {
                self.fetch_transaction(&app, environment, &transaction_id, Parties { customer, creator: None }).await
            }
            Task::FetchStatus { app, environment, transaction_id } => {
                self.fetch_status_if_known(&app, environment, &transaction_id).await
            }
            Task::ImportTransaction { app, environment, transaction_id, parties, .. } => {
                self.fetch_transaction(&app, environment, &transaction_id, parties).await
            }
            Task::ImportToken { package, token, kind, .. } => self.import_token(package, token, kind).await,
            Task::LogNotification { signed, .. } => Ok(self.log_notification(&signed).await?),
            Task::AnswerRefundRequest { delivery_id, answer, actor, .. } => {
                self.send_refund_answer(job, &delivery_id, answer, actor).await
            }
            Task::Send { lane, environment, position } => self.send_message(job, &lane, environment, position).await,
            Task::Backfill(store) => {
                self.catch_up_with(store).await?;
                Err(Setback::Later(DAY))
            }
            Task::Tidy => {
                self.tidy_messages(job.started_at).await?;
                self.database.connect().await?.forget_endings(job.started_at.plus(-KEEP_ENDINGS_MS)).await?;
                self.sweep_duplicates().await?;
                Err(Setback::Later(DAY))
            }
        }
    }

    async fn review(&self, epoch: i32, logged_at: Time, everything: bool) -> Result<()> {
        let connection = self.database.scan().await?.if_whole().await?;
        let (_, history) = connection.present().await?;
        let listed = Vec::from_iter(history.newly_listed(epoch).into_iter().map(Text::as_str));
        let streams = connection.streams_to_review(logged_at, &listed, everything).await?;
        drop(connection);
        for streams in streams.chunks(MAX_LOCKS) {
            let key = |stream: &Uuid| id::derive(&["review", &epoch.to_string(), &stream.to_string()]);
            let events: Vec<_> =
                streams.iter().map(|stream| NewEvent::own(*stream, Some(key(stream)), &Event::Reviewed {})).collect();
            self.database.append(&events).await?;
            self.wake.projector.notify_one();
        }
        Ok(())
    }
}
