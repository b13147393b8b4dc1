//! Reads refund requests, with what became of them.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};
use tillbook_ledger::event::RefundAnswer;
use tillbook_ledger::fact::RefundRequest;
use tillbook_ledger::{Environment, Store, Text, Time, named_enum};
use tokio_postgres::Row;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::columns::{Columns, strs};
use crate::connection::Params;
use crate::journal::Span;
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

/// What became of the requests in one store and currency.
#[derive(Clone, Debug)]
pub struct Outcomes {
    pub store: Store,
    pub currency: Text,
    /// All of them, and those that are answered, open, missed, granted and declined.
    pub counts: Vec<i64>,
    /// At stake, refunded and kept.
    pub amounts: [i128; 3],
}

/// A Google review names only an order, so its charges, once known, give its environment and outcome.
const IS_ITS_CHARGE: &str =
    "c.name = r.reference AND c.app = r.app AND c.store = r.store AND (r.store <> 'apple' OR c.stream = r.stream)";
const OF_CHARGES: &str = "min(c.environment) AS charged_in, max(decided_at) AS decided_at, min(holder) AS holder,
    min(product) AS product, min(currency) AS currency, sum(gross)::bigint AS gross, sum(refunded)::bigint AS refunded";

/// No deadline is longer than a day, so older requests need not be searched.
const IS_OPEN: &str = "requested_at > now() - interval '1 day' AND undecided = 'open' AND state = 'open'";

/// `joined` has the columns of `refund_requests` and `OF_CHARGES`.
fn with_state(joined: &str) -> String {
    format!(
        "(SELECT stream, delivery_id, store, app, environment AS stated, reference, reason, requested_at, deadline,
            answered_at, answer, CASE WHEN decided_at >= requested_at THEN 'decided' ELSE undecided END AS state,
            coalesce(environment, charged_in, 'production') AS environment, holder, product, currency, gross, refunded,
            undecided
        FROM ({joined}) joined, LATERAL (
            SELECT CASE WHEN answered_at IS NOT NULL THEN 'answered' WHEN deadline <= now() THEN 'missed' ELSE 'open' END
        ) own (undecided)) tracked"
    )
}

/// Looks up the charges of one request at a time, so that a page stops as soon as it is full.
static TRACKED: LazyLock<String> = LazyLock::new(|| {
    with_state(&format!(
        "SELECT * FROM refund_requests r, LATERAL (SELECT {OF_CHARGES} FROM named_charges c WHERE {IS_ITS_CHARGE}) c"
    ))
});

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
        self.query(&format!("SELECT * FROM {} {rest}", *TRACKED), params).await?.iter().map(tracked).collect()
    }

    /// Those made before `before`, newest first.
    pub async fn refund_requests(
        &self,
        environment: Environment,
        state: Option<RequestState>,
        before: (Time, Text),
        limit: i64,
    ) -> Result<Vec<Tracked>> {
        // The second line needs no charge, so it rules most rows out before theirs are looked up.
        let rest = format!(
            "WHERE environment = $1 AND state = coalesce($2, state) AND {}
                AND coalesce(stated, $1) = $1 AND coalesce($2, undecided) IN ('decided', undecided)
                AND (requested_at, delivery_id) < ($3, $4) ORDER BY requested_at DESC, delivery_id DESC LIMIT $5",
            if state == Some(RequestState::Open) { IS_OPEN } else { "true" }
        );
        let state = state.map(RequestState::name);
        self.tracked(&rest, &[&environment.name(), &state, &before.0.utc(), &&*before.1, &limit]).await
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
        self.tracked(&format!("WHERE {IS_OPEN} AND holder = ANY ($1)"), &[&strs(customers)]).await
    }

    /// How many open requests have a deadline within two hours.
    pub async fn count_urgent_refund_requests(&self) -> Result<i64> {
        let sql = format!("SELECT count(*) FROM {} WHERE {IS_OPEN} AND deadline < now() + '2 hours'", *TRACKED);
        Ok(self.one(&sql, &[]).await?.get(0))
    }

    /// Of the requests made in `span`, in order of store and currency.
    pub async fn refund_outcomes(&self, span: Span) -> Result<Vec<Outcomes>> {
        let tracked = with_state(&format!(
            "SELECT r.*, {OF_CHARGES} FROM refund_requests r LEFT JOIN named_charges c ON {IS_ITS_CHARGE}
            WHERE requested_at BETWEEN $2 AND $3 GROUP BY r.stream, r.delivery_id"
        ));
        // Apple may ask several times about one charge, whose money counts once, by the newest request.
        let sql = format!(
            "SELECT store, currency, ARRAY[
                    count(*), count(answered_at), count(*) FILTER (WHERE state = 'open'), count(*) FILTER (WHERE state = 'missed'),
                    count(*) FILTER (WHERE state = 'decided' AND refunded > 0),
                    count(*) FILTER (WHERE state = 'decided' AND coalesce(refunded, 0) = 0)
                ], sum(gross) FILTER (WHERE is_newest), sum(refunded) FILTER (WHERE is_newest),
                sum(gross - refunded) FILTER (WHERE is_newest AND state = 'decided')
            FROM (
                SELECT *, row_number() OVER (PARTITION BY reference, store ORDER BY requested_at DESC, delivery_id DESC) = 1 AS is_newest
                FROM {tracked} WHERE environment = $1
            ) ranked GROUP BY store, currency ORDER BY store, currency NULLS FIRST"
        );
        let (from, to) = (Time::start_of(span.from).utc(), Time::end_of(span.to).utc());
        let outcomes = |row: &Row| {
            let amounts = [3, 4, 5].map(|index| row.total(index));
            Ok(Outcomes { store: row.named(0)?, currency: row.text(1), counts: row.get(2), amounts })
        };
        self.query(&sql, &[&span.environment.name(), &from, &to]).await?.iter().map(outcomes).collect()
    }
}
