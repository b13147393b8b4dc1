//! The kinds of job, and which effect of the fold calls for which.

use std::time::Duration;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use tillbook_ledger::event::{Event, RefundAnswer};
use tillbook_ledger::fact::TokenKind;
use tillbook_ledger::record::Effect;
use tillbook_ledger::time::DAY_MS;
use tillbook_ledger::{Environment, Store, Text, Time, id};
use tillbook_postgres::MAX_LOCKS;
use tillbook_postgres::jobs::{Job, NewJob};
use tillbook_postgres::log::NewEvent;
use uuid::Uuid;

use super::{Outcome, Setback};
use crate::{Result, Service};

const DAY: Duration = Duration::from_millis(DAY_MS as u64);
const KEEP_MESSAGES_MS: i64 = 30 * DAY_MS;
/// The lanes whose jobs can add to the books.
pub const STORE_LANES: [&str; 4] = ["log", "apple", "google", TRUE_UP_LANE];
/// Its jobs read the journal, so they run one at a time.
pub const TRUE_UP_LANE: &str = "true-ups";

/// Stored as JSON in the queue.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    Relay {
        stream: Uuid,
        key: Uuid,
        event: Box<Event>,
    },
    /// Tells the streams that a catalog version may concern.
    Review {
        epoch: i32,
        logged_at: Time,
        everything: bool,
    },
    /// Trues up again the period of Apple's that begins on this day.
    TrueUp {
        first: NaiveDate,
    },
    LookUp {
        package: Text,
        token: Text,
        kind: TokenKind,
    },
    /// Finds the token of an order that the books lack, and looks it up.
    FindOrder {
        package: Text,
        order: Text,
    },
    Acknowledge {
        package: Text,
        token: Text,
        kind: TokenKind,
        product: Text,
        consume: bool,
    },
    /// Fetches a transaction and, for a subscription, the latest one. `customer` gets it if nobody else does.
    FetchTransaction {
        app: Text,
        environment: Environment,
        transaction_id: Text,
        customer: Option<Text>,
    },
    /// With no answer, Tillbook works one out.
    AnswerRefundRequest {
        store: Store,
        delivery_id: Text,
        answer: Option<RefundAnswer>,
    },
    Send {
        lane: Text,
        environment: Environment,
        position: i64,
    },
    Backfill(Store),
    Tidy,
}

impl Task {
    pub fn job(self) -> NewJob {
        let (lane, name): (Text, String) = match &self {
            Self::Relay { key, .. } => ("log".into(), format!("relay {key}")),
            Self::Review { epoch, .. } => ("log".into(), format!("review {epoch}")),
            Self::TrueUp { first } => (TRUE_UP_LANE.into(), format!("true up {first}")),
            Self::LookUp { package, token, .. } => ("google".into(), format!("look up {package} {token}")),
            Self::FindOrder { package, order } => ("google".into(), format!("find {package} {order}")),
            // Google refunds what is acknowledged late, so these do not queue behind lookups.
            Self::Acknowledge { package, token, .. } => ("deadlines".into(), format!("acknowledge {package} {token}")),
            Self::FetchTransaction { app, environment, transaction_id, customer } => {
                ("apple".into(), format!("fetch {app} {environment} {transaction_id} {customer:?}"))
            }
            Self::AnswerRefundRequest { store, delivery_id, answer } => {
                ("deadlines".into(), format!("answer {store} {delivery_id} {}", answer.is_some()))
            }
            Self::Send { lane, position, .. } => (lane.clone(), format!("send {position}")),
            Self::Backfill(store) => ("schedule".into(), format!("backfill {store}")),
            Self::Tidy => ("schedule".into(), "tidy".into()),
        };
        let task = serde_json::to_value(self).expect("a task is plain data");
        NewJob { id: id::derive(&["job", &lane, &name]), lane, task, wants: Vec::new() }
    }
}

impl Service {
    /// The lanes that this process works on, with how many jobs of each run at once.
    pub(super) fn lanes(&self) -> impl Iterator<Item = (Text, i64)> {
        let fixed = [("log", 16), ("apple", 8), ("google", 32), ("deadlines", 16), ("schedule", 3), (TRUE_UP_LANE, 1)];
        let endpoints = self.stores.endpoints.iter().map(|endpoint| (endpoint.lane.clone(), 16));
        fixed.into_iter().map(|(lane, slots)| (lane.into(), slots)).chain(endpoints)
    }

    pub(crate) fn job_for(&self, effect: Effect) -> Option<NewJob> {
        let task = match effect {
            Effect::Relay { stream, key, event } => Task::Relay { stream, key, event },
            Effect::LookUp { purchase, lookup } => {
                let task = Task::LookUp { package: purchase.app, token: purchase.id, kind: lookup.kind };
                return Some(NewJob { wants: lookup.order.into_iter().collect(), ..task.job() });
            }
            Effect::Acknowledge { purchase, kind, product, consume } => {
                self.settings.google.app(&purchase.app).filter(|app| app.acknowledge)?;
                Task::Acknowledge { package: purchase.app, token: purchase.id, kind, product, consume }
            }
            Effect::Announce(_) | Effect::Owed(..) => return None,
        };
        Some(task.job())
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
            Task::TrueUp { first } => Ok(self.true_up_apple(None, first).await.map(drop)?),
            Task::LookUp { package, token, kind } => self.look_up_job(job, package, token, kind).await,
            Task::FindOrder { package, order } => Ok(self.find_order(package, order).await??),
            Task::Acknowledge { package, token, kind, product, consume } => {
                self.acknowledge(job, &package, &token, kind, &product, consume).await
            }
            Task::FetchTransaction { app, environment, transaction_id, customer } => {
                self.fetch_transaction(&app, environment, &transaction_id, customer).await
            }
            Task::AnswerRefundRequest { delivery_id, answer, .. } => {
                self.send_refund_answer(&delivery_id, answer).await
            }
            Task::Send { lane, environment, position } => self.send_message(job, &lane, environment, position).await,
            Task::Backfill(store) => {
                self.catch_up_with(store).await?;
                Err(Setback::Later(DAY))
            }
            Task::Tidy => {
                self.database.scan().await?.forget_messages(job.started_at.plus(-KEEP_MESSAGES_MS)).await?;
                Err(Setback::Later(DAY))
            }
        }
    }

    async fn review(&self, epoch: i32, logged_at: Time, everything: bool) -> Result<()> {
        let streams = self.database.scan().await?.streams_to_review(logged_at, everything).await?;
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
