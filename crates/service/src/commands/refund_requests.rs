//! The app's own answer to a refund request.

use tillbook_ledger::Store;
use tillbook_ledger::event::{DeliveryStatus, RefundAnswer, RefundPreference};
use tillbook_ledger::fact::ChargeKind;
use tillbook_ledger::refund_answer::ALL_CONSUMED;
use tillbook_postgres::Gate;
use tillbook_postgres::refund_requests::RequestState;

use super::Context;
use crate::error::party;
use crate::jobs::{answer_job, answered_key};
use crate::reads::refund_requests::RefundRequestView;
use crate::{Code, Result, Service};

/// Refuses now what the store would refuse later, or could not be told.
fn check(answer: &RefundAnswer, store: Store, is_period: bool) -> Result<()> {
    if store == Store::Google && answer.preference == Some(RefundPreference::Prorate) {
        return Err(Code::InvalidField.in_field("preference", "must be grant or decline for Google Play"));
    }
    let needs_share_to_prorate = store == Store::Apple && !is_period;
    let cause = match answer.consumption {
        Some(_) if store == Store::Apple && is_period => {
            "must be left out, since Apple works it out for a subscription"
        }
        Some(share) if share > ALL_CONSUMED => "must be from 0 to 100000",
        Some(1..) if answer.delivery_status != DeliveryStatus::Delivered => {
            "must be 0 unless the purchase was delivered"
        }
        None | Some(0 | ALL_CONSUMED)
            if needs_share_to_prorate && answer.preference == Some(RefundPreference::Prorate) =>
        {
            "must be from 1 to 99999 for a prorated refund"
        }
        _ => return Ok(()),
    };
    Err(Code::InvalidField.in_field("consumption", cause))
}

impl Service {
    /// Queues the answer. The request shows as answered once the store has taken it.
    pub async fn answer_refund_request(
        &self,
        context: Context,
        delivery_id: &str,
        answer: RefundAnswer,
    ) -> Result<RefundRequestView> {
        let tx = self.database.begin(Gate::Shared).await?;
        let tracked = tx.refund_request(&party("id", delivery_id)?).await?;
        let tracked = tracked.ok_or_else(|| Code::NotFound.because("there is no such refund request"))?;
        context.require_environment("request", tracked.environment)?;
        let request = &tracked.request;
        let charges = tx.charges_named(&request.reference).await?;
        check(&answer, request.store, charges.iter().any(|charge| charge.kind == ChargeKind::Period))?;
        if tracked.state != RequestState::Open {
            return Err(Code::RequestClosed.because(format!("the request is {}", tracked.state)));
        }
        if request.store == Store::Apple {
            self.stores.apple_api(&request.app)?;
        }
        if !self.may_answer(&tx, &tracked).await? {
            return Err(Code::ConsentRequired.because("the customer's consent has not been recorded"));
        }

        let automatic = answer_job(request, None, None).task;
        if !tx.supersede(answer_job(request, Some(answer), Some(context.caller.name)), &automatic).await? {
            return Err(Code::RequestClosed.because("another answer is being sent"));
        }
        // Asked last: a job that has just ended has logged its answer.
        if !tx.events_by_key(&[answered_key(&tracked)]).await?.is_empty() {
            return Err(Code::RequestClosed.because("the request is answered"));
        }
        tx.commit().await?;
        self.wake.jobs.notify_one();
        Ok(tracked.into())
    }
}
