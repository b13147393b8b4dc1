//! Reads refund requests, with what became of them.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};
use tillbook_ledger::event::RefundAnswer;
use tillbook_ledger::fact::RefundRequest;
use tillbook_ledger::{Environment, Text, Time, named_enum};
use tokio_postgres::Row;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::columns::{Columns, strs};
use crate::connection::Params;
use crate::{Connection, Result};

named_enum! {
    pub enum RequestState { Open, Answered, Decided, Missed }
}

#[derive(Clone, Debug)]
pub struct Tracked {
    pub stream: Uuid,
    pub request: RefundRequest,
    pub state: RequestState,
    pub environment: Environment,
    pub answer: Option<(Time, RefundAnswer)>,
    pub customer: Option<Text>,
    pub product: Text,
    pub currency: Text,
    pub gross: Option<i64>,
    pub refunded: Option<i64>,
}

/// A Google review names only an order, so its charge, once known, gives its environment and outcome.
const TRACKED: &str = "SELECT * FROM (
    SELECT r.stream, delivery_id, r.store, r.app, r.environment AS stated, r.reference, reason, requested_at, deadline,
        answered_at, answer, CASE
            WHEN decided_at >= requested_at THEN 'decided' WHEN answered_at IS NOT NULL THEN 'answered'
            WHEN deadline <= now() THEN 'missed' ELSE 'open'
        END AS state,
        coalesce(r.environment, c.environment, 'production') AS environment, holder, product, currency, gross, refunded
    FROM refund_requests r, LATERAL (
        SELECT min(environment) AS environment, max(decided_at) AS decided_at, min(holder) AS holder, min(product) AS product,
            min(currency) AS currency, sum(gross)::bigint AS gross, sum(refunded)::bigint AS refunded
        FROM named_charges c
        WHERE c.name = r.reference AND c.app = r.app AND c.store = r.store AND (r.store <> 'apple' OR c.stream = r.stream)
    ) c
) tracked";

fn tracked(row: &Row) -> Result<Tracked> {
    let answer = row.get::<_, Option<&str>>(10).map(serde_json::from_str).transpose()?;
    let request = RefundRequest {
        delivery_id: row.text(1),
        store: row.named(2)?,
        app: row.text(3),
        environment: row.maybe_named(4)?,
        reference: row.text(5),
        reason: row.text(6),
        requested_at: row.time(7),
        deadline: row.time(8),
    };
    Ok(Tracked {
        stream: row.get(0),
        request,
        answer: row.maybe_time(9).zip(answer),
        state: row.named(11)?,
        environment: row.named(12)?,
        customer: row.maybe_text(13),
        product: row.text(14),
        currency: row.text(15),
        gross: row.get(16),
        refunded: row.get(17),
    })
}

impl Connection {
    async fn tracked(&self, rest: &str, params: Params<'_>) -> Result<Vec<Tracked>> {
        self.query(&format!("{TRACKED} {rest}"), params).await?.iter().map(tracked).collect()
    }

    /// Those made from `since` and before `before`, newest first.
    pub async fn refund_requests(
        &self,
        environment: Environment,
        state: Option<RequestState>,
        since: Time,
        before: (Time, Text),
        limit: i64,
    ) -> Result<Vec<Tracked>> {
        // The second line says nothing new, but rules most rows out before their charges are looked up.
        let rest = "WHERE environment = $1 AND state = coalesce($2, state) AND requested_at >= $3
            AND coalesce(stated, $1) = $1 AND coalesce($2 = 'decided' OR ($2 = 'answered') = (answered_at IS NOT NULL), true)
            AND (requested_at, delivery_id) < ($4, $5) ORDER BY requested_at DESC, delivery_id DESC LIMIT $6";
        let state = state.map(RequestState::name);
        self.tracked(rest, &[&environment.name(), &state, &since.utc(), &before.0.utc(), &&*before.1, &limit]).await
    }

    pub async fn refund_request(&self, delivery_id: &str) -> Result<Option<Tracked>> {
        Ok(self.tracked("WHERE delivery_id IN ($1, lower($1))", &[&delivery_id]).await?.pop())
    }

    pub async fn refund_requests_named(&self, delivery_ids: &[Text]) -> Result<Vec<Tracked>> {
        if delivery_ids.is_empty() {
            return Ok(Vec::new());
        }
        self.tracked("WHERE delivery_id = ANY ($1)", &[&strs(delivery_ids)]).await
    }

    pub async fn open_refund_requests_of(&self, customers: &[Text]) -> Result<Vec<Tracked>> {
        let rest = "WHERE requested_at > now() - interval '1 day' AND state = 'open' AND holder = ANY ($1)";
        self.tracked(rest, &[&strs(customers)]).await
    }

    /// How many open requests have a deadline within two hours.
    pub async fn count_urgent_refund_requests(&self) -> Result<i64> {
        let rest = "WHERE requested_at > now() - interval '1 day' AND state = 'open' AND deadline < now() + interval '2 hours'";
        Ok(self.one(&format!("SELECT count(*) FROM ({TRACKED} {rest}) urgent"), &[]).await?.get(0))
    }
}
