//! Answers the stores' refund requests.

use tillbook_google::Push;
use tillbook_ledger::event::{Event, RefundAnswer};
use tillbook_ledger::fact::{ChargeKind, RefundRequest};
use tillbook_ledger::record::Wait;
use tillbook_ledger::{Store, Text, id, refund_answer};
use tillbook_postgres::jobs::{Job, NewJob};
use tillbook_postgres::log::NewEvent;
use tillbook_postgres::purchases::Charge;
use tillbook_postgres::refund_requests::{RequestState, Tracked};
use tillbook_postgres::{Connection, Tx};
use uuid::Uuid;

use super::{Outcome, Setback, Task};
use crate::{Result, Service};

/// With no answer, the job works one out.
pub(crate) fn answer_job(request: &RefundRequest, answer: Option<RefundAnswer>, actor: Option<Text>) -> NewJob {
    let task =
        Task::AnswerRefundRequest { store: request.store, delivery_id: request.delivery_id.clone(), answer, actor };
    NewJob { environment: request.environment.unwrap_or_default(), ..task.job() }
}

/// The key of the event that logs a request's answer once the store has taken it.
pub(crate) fn answered_key(tracked: &Tracked) -> Uuid {
    id::derive(&["answered", &tracked.stream.to_string(), &tracked.request.delivery_id])
}

impl Service {
    /// The job that answers a request unasked, if the settings want one.
    pub(crate) fn job_to_answer(&self, request: &RefundRequest) -> Option<NewJob> {
        let is_wanted = match request.store {
            Store::Apple => self.settings.refund_requests.answer_apple && self.stores.apple.contains_key(&request.app),
            Store::Google => self.settings.refund_requests.answer_google,
        };
        is_wanted.then(|| answer_job(request, None, None))
    }

    /// The jobs for those new requests that can be answered. The customers' locks order this with a consent that
    /// is being recorded, so that one of the two sees the other.
    pub(crate) async fn jobs_to_answer(&self, tx: &mut Tx, requests: &[Tracked]) -> Result<Vec<NewJob>> {
        let open = requests.iter().filter(|it| it.state == RequestState::Open);
        let (unasked, asked): (Vec<_>, Vec<_>) = open.partition(|it| it.request.store == Store::Google);
        let (asked, ids): (Vec<_>, Vec<_>) =
            asked.into_iter().filter_map(|it| Some((it, it.customer.clone()?))).unzip();
        let customers = if ids.is_empty() { Vec::new() } else { tx.lock_customers(&ids).await? };
        let consented =
            asked.into_iter().zip(customers).filter_map(|(it, customer)| customer.has_consented().then_some(it));
        Ok(consented.chain(unasked).filter_map(|it| self.job_to_answer(&it.request)).collect())
    }

    /// Apple may be told nothing without the customer's consent.
    pub(crate) async fn may_answer(&self, connection: &Connection, tracked: &Tracked) -> Result<bool> {
        Ok(match (tracked.request.store, &tracked.customer) {
            (Store::Google, _) => true,
            (Store::Apple, Some(customer)) => connection.customer(customer).await?.has_consented(),
            (Store::Apple, None) => false,
        })
    }

    async fn work_out_answer(&self, connection: &Connection, charges: &[Charge]) -> Result<RefundAnswer> {
        let (mut spent, mut granted) = (0_i64, 0_i64);
        for charge in charges.iter().filter(|charge| !charge.before_opening) {
            for lot in
                connection.lots_of(charge.stream).await?.iter().filter(|lot| lot.charge == charge.key && lot.part == 0)
            {
                (spent, granted) = (spent.saturating_add(lot.drawn), granted.saturating_add(lot.granted));
            }
        }
        let is_waiting = |charge: &Charge| charge.waits.iter().any(|wait| wait.is_unlisted() || *wait == Wait::Owner);
        let is_delivered = charges.iter().all(|charge| charge.before_opening || !is_waiting(charge));
        let settings = &self.settings.refund_requests;
        Ok(refund_answer::decide(
            settings.preference,
            is_delivered,
            Some((spent, granted)),
            settings.sample_content_provided,
        ))
    }

    pub(super) async fn send_refund_answer(
        &self,
        job: &Job,
        delivery_id: &str,
        given: Option<RefundAnswer>,
        actor: Option<Text>,
    ) -> Outcome {
        let connection = self.database.read().await?;
        let tracked = connection.refund_request(delivery_id).await?;
        let tracked = tracked.ok_or(Setback::GiveUp("the request is not in the books".into()))?;
        let key = answered_key(&tracked);
        // The log is asked, since an answer that was just sent may not be projected yet.
        if !connection.events_by_key(&[key]).await?.is_empty() {
            return Ok(());
        }
        let obstacle = if tracked.state != RequestState::Open {
            Some(format!("the request was {} before its answer could be sent", tracked.state))
        } else if !self.may_answer(&connection, &tracked).await? {
            Some("the customer's consent was withdrawn".into())
        } else {
            None
        };
        if let Some(cause) = obstacle {
            let was_wanted = given.is_some() || job.failures > 0 || tracked.state == RequestState::Missed;
            return if was_wanted { Err(Setback::GiveUp(cause)) } else { Ok(()) };
        }
        let Tracked { stream, request, environment, .. } = tracked;
        let mut charges = connection.charges_named(&request.reference).await?;
        charges.retain(|charge| charge.app == request.app && charge.environment == environment);
        let mut answer = match given {
            Some(answer) => answer,
            None => self.work_out_answer(&connection, &charges).await?,
        };
        let review =
            if request.store == Store::Google { connection.last_events(stream, i64::MAX).await? } else { Vec::new() };
        drop(connection);

        match request.store {
            Store::Apple => {
                // Apple refuses a percentage for an auto-renewable subscription.
                answer.consumption.take_if(|_| charges.iter().any(|charge| charge.kind == ChargeKind::Period));
                let sent = self.stores.apple_api(&request.app)?.answer(environment, &request.reference, &answer).await;
                self.metrics.count_call(Store::Apple, "consumption", sent)?;
            }
            Store::Google => {
                let token = review
                    .first()
                    .and_then(|event| Push::from_bytes(event.body()).ok()?.decode(event.recorded_at()).review_token);
                let token = token.ok_or(Setback::GiveUp("the review has no token".into()))?;
                let sent =
                    self.stores.google_api()?.review_refund(&request.app, &request.reference, &token, &answer).await;
                self.metrics.count_call(Store::Google, "review", sent)?;
            }
        }
        let event = NewEvent::own(stream, Some(key), &Event::RefundRequestAnswered { request, answer });
        Ok(self.append(NewEvent { actor, ..event }).await.map(drop)?)
    }
}
