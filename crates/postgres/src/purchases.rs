//! Reads charges.

use tillbook_ledger::catalog::Listing;
use tillbook_ledger::fact::ChargeKind;
use tillbook_ledger::record::Wait;
use tillbook_ledger::{Environment, Store, Text, Time};
use tokio_postgres::Row;
use uuid::Uuid;

use crate::columns::{Columns, strs};
use crate::connection::Params;
use crate::{Connection, Result};

const CHARGE: &str = "stream, key, reference, environment, store, app, product, kind, country, quantity, customer, holder,
    creator, purchased_at, access_from, access_until, currency, gross, proceeds, refunded_share, refunded, before_opening, waits,
    coalesce(listing, product), fallback";

/// The charges that are paid for, by each transaction id and by a period's own id. The latter is a name only together
/// with the time of purchase, since it is a number like the former.
const PAID_BY_NAME: &str = "(
    SELECT name, NULL AS period_from, store, app, environment, stream, key, reference FROM named_charges WHERE is_paid_for
    UNION ALL
    SELECT key, purchased_at, store, app, environment, stream, key, reference FROM charges WHERE is_paid_for AND kind = 'period'
)";

const IS_UNDISMISSED: &str =
    "NOT EXISTS (SELECT FROM dismissals d WHERE d.purchase = c.stream AND d.kind = $1 AND d.subject = c.key)";

#[derive(Clone, Debug)]
pub struct Charge {
    pub stream: Uuid,
    pub key: Text,
    pub reference: Text,
    pub environment: Environment,
    pub store: Option<Store>,
    pub app: Text,
    pub product: Text,
    pub listing: Listing,
    pub kind: ChargeKind,
    pub country: Text,
    pub quantity: i64,
    pub customer: Option<Text>,
    pub holder: Option<Text>,
    pub creator: Option<Text>,
    pub purchased_at: Time,
    pub access: Option<(Time, Time)>,
    pub currency: Text,
    pub gross: Option<i64>,
    pub proceeds: Option<i64>,
    /// In millionths.
    pub refunded_share: i64,
    pub refunded: Option<i64>,
    pub before_opening: bool,
    pub waits: Vec<Wait>,
}

fn charge(row: &Row) -> Result<Charge> {
    Ok(Charge {
        stream: row.get(0),
        key: row.text(1),
        reference: row.text(2),
        environment: row.named(3)?,
        store: row.maybe_named(4)?,
        app: row.text(5),
        product: row.text(6),
        listing: Listing { id: row.text(23), fallback: row.maybe_text(24) },
        kind: row.named(7)?,
        country: row.text(8),
        quantity: row.get(9),
        customer: row.maybe_text(10),
        holder: row.maybe_text(11),
        creator: row.maybe_text(12),
        purchased_at: row.time(13),
        access: row.maybe_time(14).zip(row.maybe_time(15)),
        currency: row.text(16),
        gross: row.get(17),
        proceeds: row.get(18),
        refunded_share: row.get(19),
        refunded: row.get(20),
        before_opening: row.get(21),
        waits: row.text(22).split(',').filter_map(|wait| wait.parse().ok()).collect(),
    })
}

impl Connection {
    async fn charges(&self, rest: &str, params: Params<'_>) -> Result<Vec<Charge>> {
        self.query(&format!("SELECT {CHARGE} FROM charges {rest}"), params).await?.iter().map(charge).collect()
    }

    /// In order of purchase.
    pub async fn charges_of(&self, stream: Uuid) -> Result<Vec<Charge>> {
        self.charges("WHERE stream = $1 ORDER BY purchased_at, key", &[&stream]).await
    }

    /// The charges with this transaction or order id: one for each product of an order.
    pub async fn charges_named(&self, reference: &str) -> Result<Vec<Charge>> {
        let sql = format!("SELECT {CHARGE} FROM named_charges WHERE name = $1 ORDER BY key");
        self.query(&sql, &[&reference]).await?.iter().map(charge).collect()
    }

    /// The charges whose access these customers have, newest first.
    pub async fn charges_for(
        &self,
        environment: Environment,
        ids: &[Text],
        before: Option<(Time, Uuid, Text)>,
        limit: i64,
    ) -> Result<Vec<Charge>> {
        let (at, stream, key) = before.unwrap_or((Time::NEVER, Uuid::max(), Text::default()));
        let rest = "WHERE customer = ANY ($2) AND environment = $1 AND (purchased_at, stream, key) < ($3, $4, $5)
            ORDER BY purchased_at DESC, stream DESC, key DESC LIMIT $6";
        self.charges(rest, &[&environment.name(), &strs(ids), &at.utc(), &stream, &&*key, &limit]).await
    }

    /// The newest charges that wait for `wait`, of those bought by `through`, unless they were dismissed as `kind`.
    pub async fn charges_waiting(
        &self,
        environment: Environment,
        wait: Wait,
        through: Time,
        kind: &str,
        limit: i64,
    ) -> Result<Vec<Charge>> {
        let rest = format!(
            "c WHERE {IS_UNDISMISSED} AND environment = $2 AND waits IS NOT NULL AND $3 = ANY (string_to_array(waits, ','))
                AND purchased_at <= $4 ORDER BY purchased_at DESC LIMIT $5"
        );
        self.charges(&rest, &[&kind, &environment.name(), &wait.name(), &through.utc(), &limit]).await
    }

    /// The oldest charges of purchases that Google will refund after `from` and by `to` unless they are acknowledged,
    /// unless they were dismissed as `kind`.
    pub async fn charges_unacknowledged(
        &self,
        environment: Environment,
        from: Time,
        to: Time,
        kind: &str,
        limit: i64,
    ) -> Result<Vec<Charge>> {
        let rest = format!(
            "c WHERE {IS_UNDISMISSED} AND environment = $2
                AND stream IN (SELECT stream FROM streams WHERE acknowledge_by > $3 AND acknowledge_by <= $4)
            ORDER BY purchased_at LIMIT $5"
        );
        self.charges(&rest, &[&kind, &environment.name(), &from.utc(), &to.utc(), &limit]).await
    }

    /// Who may have access to any of these products at `at` in production, each id once.
    pub async fn customers_with_access(&self, products: &[&str], at: Time) -> Result<Vec<Text>> {
        let sql =
            "SELECT DISTINCT customer FROM charges WHERE (coalesce(listing, product) = ANY ($1) OR fallback = ANY ($1))
            AND environment = 'production' AND customer IS NOT NULL
            AND access_from <= $2 AND (access_until > $2 OR pass_ms IS NOT NULL OR awaits_renewal)";
        Ok(self.query(sql, &[&products, &at.utc()]).await?.iter().map(|row| row.text(0)).collect())
    }

    /// The transactions that several streams have booked: among `references` or, for None, among all.
    pub async fn booked_twice(&self, store: Store, references: Option<&[Text]>) -> Result<Vec<Text>> {
        let query = |filter| {
            format!(
                "SELECT name FROM {PAID_BY_NAME} c WHERE {filter} AND store = $1
                GROUP BY name, period_from, app, environment HAVING count(DISTINCT stream) > 1"
            )
        };
        let rows = match references {
            Some(references) => self.query(&query("name = ANY ($2)"), &[&store.name(), &strs(references)]).await?,
            None => self.query(&query("name IS NOT NULL"), &[&store.name()]).await?,
        };
        Ok(rows.iter().map(|row| row.text(0)).collect())
    }

    /// For each app and environment, the streams that have booked a transaction: first the one that has had the most of
    /// its coins spent, and then the earliest.
    pub async fn streams_booking(&self, store: Store, reference: &str) -> Result<Vec<Vec<Uuid>>> {
        let sql = format!("SELECT array_agg(stream ORDER BY drawn DESC, since, stream) FROM (
                SELECT period_from, app, environment, stream,
                    sum(coalesce((SELECT sum(drawn) FROM lots WHERE stream = c.stream AND charge = c.key), 0)) AS drawn,
                    min((SELECT min(recorded_at) FROM entries WHERE stream = c.stream AND reference = c.reference)) AS since
                FROM {PAID_BY_NAME} c WHERE name = $2 AND store = $1 GROUP BY 1, 2, 3, 4
            ) booking GROUP BY period_from, app, environment");
        Ok(self.query(&sql, &[&store.name(), &reference]).await?.iter().map(|row| row.get(0)).collect())
    }

    /// Every charge in production that waits for `wait`.
    pub async fn all_charges_waiting(&self, wait: Wait) -> Result<Vec<Charge>> {
        let rest = "WHERE environment = 'production' AND waits IS NOT NULL AND $1 = ANY (string_to_array(waits, ','))";
        self.charges(rest, &[&wait.name()]).await
    }

    /// The periods that ran out after `from` and by `to`, and are the last of their subscriptions.
    pub async fn lapsed_periods(&self, from: Time, to: Time) -> Result<Vec<Charge>> {
        let rest = "c WHERE access_until < '9999-01-01Z' AND access_until > $1 AND access_until <= $2 AND kind = 'period'
            AND NOT EXISTS (SELECT FROM charges later WHERE later.stream = c.stream AND later.access_until > c.access_until)";
        self.charges(rest, &[&from.utc(), &to.utc()]).await
    }
}
