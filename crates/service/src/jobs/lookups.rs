//! Jobs that ask a store about a purchase. What the store says is logged.

use std::time::Duration;

use tillbook_apple::SignedStatus;
use tillbook_google::{Answer, ApiError};
use tillbook_ledger::access::AWAIT_RENEWAL_MS;
use tillbook_ledger::fact::{ChargeKind, Fact, TokenKind};
use tillbook_ledger::time::{DAY_MS, HOUR_MS};
use tillbook_ledger::{Environment, Store, Text, Time, id};
use tillbook_postgres::jobs::{Job, NewJob};
use tillbook_postgres::log::NewEvent;

use super::{Outcome, Parties, Setback, Task};
use crate::ingest::{apple_event, apple_refusal, lookup_event};
use crate::{Code, Result, Service, now};

/// Google may not know a fresh purchase or order at first, and its orders can lag behind a refund.
const QUICK_TRIES: u32 = 3;
const QUICK_MS: i64 = 60_000;
const WAIT_FOR_TOKEN_MS: i64 = HOUR_MS;
const WAIT_FOR_ORDER_MS: i64 = 3 * DAY_MS;
/// An answer that is dated further ahead than this was no lookup that overtook this one: the clock has been turned back.
const CLOCK_CHANGE_MS: i64 = 10_000;
const SUBSCRIPTIONS_A_SWEEP: i64 = 1000;

/// Asks again a few times at once, then less and less often until the job is `limit_ms` old.
fn wait_for(job: &Job, cause: impl ToString, limit_ms: i64) -> Setback {
    match job.started_at.since(job.created_at) {
        ..QUICK_MS if job.failures < QUICK_TRIES => Setback::Retry(cause.to_string(), None),
        // The time spent on other failures is no sign that Google will never know it.
        age_ms if age_ms >= limit_ms && job.failures == 0 => Setback::GiveUp(cause.to_string()),
        age_ms => Setback::Later(Duration::from_millis(age_ms.clamp(QUICK_MS, limit_ms) as u64)),
    }
}

pub(super) fn setback(error: ApiError, job: &Job) -> Setback {
    if error.status() == Some(404) { wait_for(job, error, WAIT_FOR_TOKEN_MS) } else { error.into() }
}

impl Service {
    /// Looks a token up and logs the answer. The inner result says whether an order lags.
    pub(crate) async fn look_up(
        &self,
        package: Text,
        token: Text,
        kind: TokenKind,
        wanted: &[Text],
    ) -> Result<Result<bool, ApiError>> {
        let api = self.stores.google_api()?;
        let connection = self.database.connect().await?;
        let (began_at, history) = connection.present().await?;
        let stream = [id::google_stream(&package, &token)];
        let (charges, states) = futures_util::try_join!(connection.charges_of(stream[0]), connection.states(&stream))?;
        drop(connection);
        let last_stamp = states.values().flatten().find_map(|state| state.last_stamp());
        let stamp = last_stamp.filter(|last| last.since(began_at) > CLOCK_CHANGE_MS).map(|last| last.plus(1));

        let voids = states.values().flatten().next().map_or(&[][..], |state| state.voids());
        let known: Vec<_> =
            charges.into_iter().filter(|it| it.gross.is_some()).map(|it| (it.reference, it.purchased_at)).collect();
        let opens_at = history.newest().map_or(Time::EPOCH, |version| version.catalog.opens_at);
        let mut answer = Answer { package, token, kind, began_at, stamp, purchase: None, orders: Vec::new() };
        let result = self.metrics.count_call(
            Store::Google,
            "lookup",
            api.look_up(&mut answer, wanted, &known, voids, opens_at).await,
        );
        match &result {
            Ok(_) => self.append(lookup_event(&answer)?).await?,
            // A later release may be able to read it. Asking again logs it again only if it has changed.
            Err(ApiError::Nonsense(_)) if answer.purchase.is_some() || !answer.orders.is_empty() => {
                self.append(NewEvent { key: Some(answer.content_key()), ..lookup_event(&answer)? }).await?
            }
            Err(_) => false,
        };
        Ok(result)
    }

    /// Leaves a token to a job, which waits for Google or tells a person.
    pub(crate) async fn look_up_later(&self, package: Text, token: Text, kind: TokenKind) -> Result<()> {
        self.database.connect().await?.enqueue(vec![Task::LookUp { package, token, kind }.job()]).await?;
        self.wake.jobs.notify_one();
        Ok(())
    }

    /// An imported purchase is not new, so there is no waiting for Google to hear of it.
    pub(super) async fn import_token(&self, package: Text, token: Text, kind: TokenKind) -> Outcome {
        match self.look_up(package.clone(), token.clone(), kind, &[]).await? {
            Ok(false) => Ok(()),
            Ok(true) => Ok(self.look_up_later(package, token, kind).await?),
            Err(error) if error.is_unknown() => Err(Setback::GiveUp(error.to_string())),
            Err(error) => Err(error.into()),
        }
    }

    pub(super) async fn look_up_job(&self, job: &Job, package: Text, token: Text, kind: TokenKind) -> Outcome {
        let lacks_order = self.look_up(package, token, kind, &job.wants).await?.map_err(|error| setback(error, job))?;
        if lacks_order { Err(wait_for(job, "Google's order is not up to date yet", WAIT_FOR_ORDER_MS)) } else { Ok(()) }
    }

    /// Finds the token of an order and looks it up. An order that Google does not know is no error.
    pub(crate) async fn find_order(&self, package: Text, order: Text) -> Result<Result<(), ApiError>> {
        let found = self.stores.google_api()?.token_of(&package, &order).await;
        let result = match self.metrics.count_call(Store::Google, "order", found) {
            Ok(Some((token, kind))) => self.look_up(package, token, kind, &[order]).await?.map(drop),
            other => other.map(drop),
        };
        Ok(result.or_else(|error| if error.is_unknown() { Ok(()) } else { Err(error) }))
    }

    pub(super) async fn log_notification(&self, signed: &str) -> Result<()> {
        let verified = self.stores.verifier.notification(signed, now()).await;
        let (event, _) = apple_event(verified.map_err(|rejection| apple_refusal(rejection, Code::NotAuthentic))?);
        self.append(event).await.map(drop)
    }

    /// Verifies a transaction that Apple's API gave, and logs it.
    async fn log_transaction(&self, signed: &str) -> Result<tillbook_apple::Decoded> {
        let verified = self.stores.verifier.transaction(signed, now()).await;
        let (append, decoded) =
            apple_event(verified.map_err(|rejection| apple_refusal(rejection, Code::NotAuthentic))?);
        self.append(append).await?;
        Ok(decoded)
    }

    pub(super) async fn fetch_transaction(
        &self,
        app: &str,
        environment: Environment,
        id: &str,
        parties: Parties,
    ) -> Outcome {
        let api = self.stores.apple_api(app)?;
        let signed = self.metrics.count_call(Store::Apple, "transaction", api.transaction(environment, id).await)?;
        let decoded = self.log_transaction(&signed).await?;
        let stream = decoded.stream.ok_or(Setback::Unreadable("Apple's transaction could not be read".into()))?;
        for event in parties.events() {
            let key = id::derive(&["imported party", &stream.to_string(), &serde_json::json!(event).to_string()]);
            self.append(NewEvent::own(stream, Some(key), &event)).await?;
        }
        if decoded.facts.iter().any(|fact| matches!(fact, Fact::Charge(charge) if charge.kind == ChargeKind::Period)) {
            self.fetch_status_if_known(app, environment, id).await?;
        }
        Ok(())
    }

    /// Apple need not know it: a subscription that another names may be another developer's, in the same bundle.
    pub(super) async fn fetch_status_if_known(&self, app: &str, environment: Environment, id: &str) -> Outcome {
        let statuses = self.stores.apple_api(app)?.subscriptions(environment, id).await;
        match self.metrics.count_call(Store::Apple, "subscriptions", statuses) {
            Err(error) if error.is_permanent() => Ok(()),
            statuses => self.log_statuses(statuses?).await,
        }
    }

    async fn log_statuses(&self, statuses: Vec<SignedStatus>) -> Outcome {
        for status in statuses {
            let verified = self.stores.verifier.status(&status, now()).await;
            let (event, _) = apple_event(verified.map_err(|rejection| apple_refusal(rejection, Code::NotAuthentic))?);
            self.append(event).await?;
        }
        Ok(())
    }

    /// Queues a lookup of each Google subscription that has expired while it was to renew. No push announces that a
    /// first attempt to collect has failed.
    pub(crate) async fn sweep_renewals(&self) -> Result<()> {
        if self.stores.google.is_none() {
            return Ok(());
        }
        let connection = self.database.connect().await?;
        let job_ids = connection.streams_to_reread(now().plus(-AWAIT_RENEWAL_MS), SUBSCRIPTIONS_A_SWEEP).await?;
        if job_ids.is_empty() {
            return Ok(());
        }
        let mut jobs = Vec::new();
        for (stream, state) in connection.states(&Vec::from_iter(job_ids.keys().copied())).await? {
            let Some(state) = state else { continue };
            let Some(purchase) = state.purchase().cloned() else { continue };
            let task = Task::LookUp { package: purchase.app, token: purchase.id, kind: TokenKind::Subscription };
            jobs.push(NewJob { id: job_ids[&stream], environment: state.environment(), ..task.job() });
        }
        connection.enqueue_unless_known(jobs).await?;
        self.wake.jobs.notify_one();
        Ok(())
    }
}
