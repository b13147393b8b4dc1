//! The app's own answer to a refund request.

use tillbook_ledger::Store;
use tillbook_ledger::event::{DeliveryStatus, RefundAnswer, RefundPreference};
use tillbook_ledger::fact::ChargeKind;
use tillbook_ledger::refund_answer::ALL_CONSUMED;
use tillbook_postgres::refund_requests::RequestState;

use super::Context;
use crate::error::party;
use crate::jobs::Task;
use crate::reads::refund_requests::RefundRequestView;
use crate::{Code, Result, Service};

/// Refuses now what the store would refuse later, when nobody is there to hear it.
fn check(answer: &RefundAnswer, needs_share_to_prorate: bool) -> Result<()> {
    let cause = match answer.consumption {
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
        let connection = self.database.connect().await?;
        let tracked = connection.refund_request(&party("id", delivery_id)?).await?;
        let tracked = tracked.ok_or_else(|| Code::NotFound.because("there is no such refund request"))?;
        context.require_environment("request", tracked.environment)?;
        let request = &tracked.request;
        let is_period =
            connection.charges_named(&request.reference).await?.iter().any(|charge| charge.kind == ChargeKind::Period);
        check(&answer, request.store == Store::Apple && !is_period)?;
        if tracked.state != RequestState::Open {
            return Err(Code::RequestClosed.because(format!("the request is {}", tracked.state)));
        }
        if request.store == Store::Apple {
            self.stores.apple_api(&request.app)?;
        }
        if !self.may_answer(&connection, &tracked).await? {
            return Err(Code::ConsentRequired.because("the customer's consent has not been recorded"));
        }
        let task = Task::AnswerRefundRequest {
            store: request.store,
            delivery_id: request.delivery_id.clone(),
            answer: Some(answer),
        };
        connection.enqueue(vec![task.job()]).await?;
        self.wake.jobs.notify_one();
        Ok(tracked.into())
    }
}
