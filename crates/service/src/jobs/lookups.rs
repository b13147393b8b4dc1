//! Jobs that ask a store about a purchase, or acknowledge one. What the store says is logged.

use std::time::Duration;

use tillbook_google::{Answer, ApiError};
use tillbook_ledger::event::{Claim, Event};
use tillbook_ledger::fact::{ChargeKind, Fact, TokenKind};
use tillbook_ledger::time::DAY_MS;
use tillbook_ledger::{Environment, Store, Text, Time, id};
use tillbook_postgres::jobs::{Job, NewJob};
use tillbook_postgres::log::NewEvent;

use super::{Outcome, Setback, Task};
use crate::ingest::{apple_event, apple_refusal, lookup_event, now};
use crate::{Code, Result, Service};

/// Google may not know a fresh purchase or order at first.
const TRIES_WHEN_NOT_FOUND: u32 = 3;
const WAIT_FOR_ORDER_MS: i64 = 3 * DAY_MS;

fn setback(error: ApiError, job: &Job) -> Setback {
    if error.status() == Some(404) && job.failures >= TRIES_WHEN_NOT_FOUND {
        Setback::GiveUp(error.to_string())
    } else {
        error.into()
    }
}

impl Service {
    /// Looks a token up and logs the answer. The inner result says whether its latest order is still lacking.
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
        let charges = connection.charges_of(id::google_stream(&package, &token)).await?;
        drop(connection);

        let known: Vec<_> =
            charges.into_iter().filter(|it| it.gross.is_some()).map(|it| (it.reference, it.purchased_at)).collect();
        let opens_at = history.newest().map_or(Time::EPOCH, |version| version.catalog.opens_at);
        let mut answer = Answer { package, token, kind, began_at, purchase: None, orders: Vec::new() };
        let result =
            self.metrics.count_call(Store::Google, "lookup", api.look_up(&mut answer, wanted, &known, opens_at).await);
        if result.is_ok() {
            self.append(lookup_event(&answer)?).await?;
        }
        Ok(result)
    }

    pub(super) async fn look_up_job(&self, job: &Job, package: Text, token: Text, kind: TokenKind) -> Outcome {
        let lacks_order = self.look_up(package, token, kind, &job.wants).await?.map_err(|error| setback(error, job))?;
        match job.started_at.since(job.created_at) {
            _ if !lacks_order => Ok(()),
            WAIT_FOR_ORDER_MS.. => Err(Setback::GiveUp("Google never showed the order".into())),
            ..60_000 if job.failures < TRIES_WHEN_NOT_FOUND => {
                Err(Setback::Retry("Google does not show the order yet".into(), None))
            }
            age_ms => Err(Setback::Later(Duration::from_millis(age_ms.max(60_000) as u64))),
        }
    }

    pub(super) async fn find_order(&self, package: Text, order: Text) -> Outcome {
        let found = self.metrics.count_call(
            Store::Google,
            "order",
            self.stores.google_api()?.token_of(&package, &order).await,
        )?;
        let (token, kind) = found.ok_or(Setback::GiveUp("Google does not know the order".into()))?;
        let job = NewJob { wants: vec![order], ..Task::LookUp { package, token, kind }.job() };
        Ok(self.database.connect().await?.enqueue(vec![job]).await?)
    }

    pub(super) async fn acknowledge(
        &self,
        job: &Job,
        package: &str,
        token: &str,
        kind: TokenKind,
        product: &str,
        consume: bool,
    ) -> Outcome {
        let result = self.stores.google_api()?.acknowledge(package, kind, product, token, consume).await;
        self.metrics.count_call(Store::Google, "acknowledge", result).map_err(|error| setback(error, job))?;
        let (stream, key) = (id::google_stream(package, token), id::derive(&["acknowledged", package, token]));
        Ok(self.append(NewEvent::own(stream, Some(key), &Event::Acknowledged {})).await.map(drop)?)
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
        customer: Option<Text>,
    ) -> Outcome {
        let api = self.stores.apple_api(app)?;
        let signed = self.metrics.count_call(Store::Apple, "transaction", api.transaction(environment, id).await)?;
        let decoded = self.log_transaction(&signed).await?;
        if let Some((stream, customer)) = decoded.stream.zip(customer) {
            let key = id::derive(&["claimant", &stream.to_string(), &customer]);
            let claim = Claim { customer, charges: Vec::new(), creator: None, transfer: false };
            self.append(NewEvent::own(stream, Some(key), &Event::Claimed(claim))).await?;
        }
        if decoded.facts.iter().any(|fact| matches!(fact, Fact::Charge(charge) if charge.kind == ChargeKind::Period)) {
            for signed in
                self.metrics.count_call(Store::Apple, "subscriptions", api.subscriptions(environment, id).await)?
            {
                self.log_transaction(&signed).await?;
            }
        }
        Ok(())
    }
}
