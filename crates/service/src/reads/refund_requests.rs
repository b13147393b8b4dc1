//! The stores' refund requests.

use serde::Serialize;
use tillbook_ledger::event::RefundAnswer;
use tillbook_ledger::{Environment, Store, Text, Time};
pub use tillbook_postgres::refund_requests::RequestState;
use tillbook_postgres::refund_requests::Tracked;
use utoipa::ToSchema;

use super::some;
use crate::page::{Page, Paging};
use crate::{Result, Service};

#[derive(Debug, Serialize, ToSchema)]
pub struct RefundRequestView {
    pub delivery_id: String,
    pub store: Store,
    pub state: RequestState,
    pub requested_at: Time,
    pub deadline: Time,
    /// The transaction or order id.
    pub reference: String,
    pub reason: Option<String>,
    pub customer: Option<String>,
    pub product: Option<String>,
    pub answered_at: Option<Time>,
    pub answer: Option<RefundAnswer>,
}

impl From<Tracked> for RefundRequestView {
    fn from(Tracked { request, state, answer, customer, product, .. }: Tracked) -> Self {
        let (answered_at, answer) = answer.unzip();
        Self {
            delivery_id: request.delivery_id.into(),
            store: request.store,
            state,
            requested_at: request.requested_at,
            deadline: request.deadline,
            reference: request.reference.into(),
            reason: some(&request.reason),
            customer: customer.map(Text::into),
            product: some(&product),
            answered_at,
            answer,
        }
    }
}

impl Service {
    /// Newest first.
    pub async fn refund_requests(
        &self,
        environment: Environment,
        state: Option<RequestState>,
        paging: &Paging,
    ) -> Result<Page<RefundRequestView>> {
        let before = paging.place()?.unwrap_or((Time::NEVER, Text::default()));
        let tracked = self.database.read().await?.refund_requests(environment, state, before, paging.fetch()?).await?;
        Ok(paging.page(
            tracked,
            |it| (it.request.requested_at, it.request.delivery_id.clone()),
            RefundRequestView::from,
        ))
    }
}
