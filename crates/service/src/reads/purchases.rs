//! For support: purchases with their events and entries, and notifications as they came.

use serde::Serialize;
use serde_json::{Value, json};
use tillbook_apple::{Header, Packed};
use tillbook_google::Push;
use tillbook_ledger::fact::ChargeKind;
use tillbook_ledger::record::Wait;
use tillbook_ledger::{Environment, Store, Text, Time, id, money};
use tillbook_postgres::journal::Line;
use tillbook_postgres::log::{Format, Stored};
use tillbook_postgres::purchases::Charge;
use tillbook_postgres::{self as postgres, Connection};
use utoipa::ToSchema;
use uuid::Uuid;

use super::entries::EntryView;
use super::some;
use crate::error::party;
use crate::page::{Page, Paging};
use crate::{Code, Result, Service, decode};

/// A purchase shows its latest events. Only coins spent a few at a time make more.
const MAX_EVENTS: i64 = 500;

#[derive(Debug, Serialize, ToSchema)]
pub struct ChargeView {
    /// The id of its purchase.
    pub purchase: Uuid,
    /// Null for a grant.
    pub store: Option<Store>,
    pub environment: Environment,
    /// Its transaction or order id.
    pub reference: Option<String>,
    pub product: Option<String>,
    pub kind: ChargeKind,
    pub quantity: i64,
    pub country: Option<String>,
    /// Who has its access.
    pub customer: Option<String>,
    /// Who has its coins.
    pub holder: Option<String>,
    pub creator: Option<String>,
    pub purchased_at: Time,
    pub access_from: Option<Time>,
    /// Null for lasting access, or none.
    pub access_until: Option<Time>,
    pub currency: Option<String>,
    pub gross: Option<String>,
    pub proceeds: Option<String>,
    pub refunded: Option<String>,
    pub refunded_share: String,
    pub before_opening: bool,
    pub waits_for: Vec<Wait>,
}

impl From<Charge> for ChargeView {
    fn from(charge: Charge) -> Self {
        let amount = |micros: Option<i64>| micros.map(|micros| money::format(micros, &charge.currency));
        Self {
            purchase: charge.stream,
            store: charge.store,
            environment: charge.environment,
            reference: some(&charge.reference),
            product: some(&charge.product),
            kind: charge.kind,
            quantity: charge.quantity,
            country: some(&charge.country),
            customer: charge.customer.map(Text::into),
            holder: charge.holder.map(Text::into),
            creator: charge.creator.map(Text::into),
            purchased_at: charge.purchased_at,
            access_from: charge.access.map(|(from, _)| from),
            access_until: charge.access.and_then(|(_, until)| until.unless_never()),
            currency: some(&charge.currency),
            gross: amount(charge.gross),
            proceeds: amount(charge.proceeds),
            refunded: amount(charge.refunded),
            refunded_share: money::Ratio::share(charge.refunded_share, money::MICROS).to_decimal().to_string(),
            before_opening: charge.before_opening,
            waits_for: charge.waits,
        }
    }
}

#[derive(Debug, Serialize, ToSchema)]
pub struct EventView {
    /// The order of arrival.
    pub n: i32,
    pub kind: String,
    pub delivery_id: Option<String>,
    /// The store's time; for a command, when it was given.
    pub happened_at: Time,
    pub recorded_at: Time,
    /// The API key that gave a command.
    pub actor: Option<String>,
    pub content: Value,
    pub entries: Vec<EntryView>,
}

fn event_view(event: &Stored, lines: &[Line]) -> EventView {
    let described = decode::describe(event);
    EventView {
        n: event.n(),
        kind: described.kind,
        delivery_id: described.delivery_id,
        happened_at: described.happened_at.unwrap_or(event.recorded_at()),
        recorded_at: event.recorded_at(),
        actor: event.actor().map(String::from),
        content: described.content,
        entries: lines.iter().filter(|line| line.booked.n == event.n()).map(EntryView::from).collect(),
    }
}

#[derive(Debug, Serialize, ToSchema)]
pub struct PurchaseView {
    pub id: Uuid,
    pub charges: Vec<ChargeView>,
    /// The latest 500.
    pub events: Vec<EventView>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct DeliveryView {
    pub store: Store,
    /// The id of its purchase.
    pub purchase: Uuid,
    /// What the store sent: Apple's body, or the Pub/Sub message.
    pub original: Value,
    #[serde(flatten)]
    pub event: EventView,
}

pub(crate) async fn headers(connection: &Connection, ids: Option<&[Uuid]>) -> Result<Vec<Header>> {
    Ok(connection.headers(ids).await?.into_iter().map(|(id, text)| Header { id, text: text.into() }).collect())
}

/// Payout runs, deposits and true-ups are streams too, and are for finance alone.
fn is_about_a_purchase(event: &Stored) -> bool {
    event.format() != Some(Format::Own) || event.own().is_some_and(|event| event.is_about_a_purchase())
}

impl Service {
    /// Finds a purchase by a transaction id, an order id, a purchase token or its own id.
    pub async fn purchase(&self, name: &str) -> Result<PurchaseView> {
        let (name, connection) = (name.trim(), self.database.read().await?);
        let mut streams: Vec<Uuid> = name.parse().into_iter().collect();
        streams.extend(connection.charges_named(&id::label(name)).await?.iter().map(|charge| charge.stream));
        for environment in [Environment::Production, Environment::Sandbox] {
            streams
                .extend(self.settings.apple.apps.iter().map(|app| id::apple_stream(&app.bundle_id, environment, name)));
        }
        streams.extend(self.settings.google.apps.iter().map(|app| id::google_stream(&app.package_name, name)));
        for stream in streams {
            let events = connection.last_events(stream, MAX_EVENTS).await?;
            if !events.iter().any(is_about_a_purchase) {
                continue;
            }
            let lines = connection.entries_of(stream, events[0].n()).await?;
            let charges = connection.charges_of(stream).await?.into_iter().map(ChargeView::from).collect();
            return Ok(PurchaseView {
                id: stream,
                charges,
                events: events.iter().map(|event| event_view(event, &lines)).collect(),
            });
        }
        Err(Code::NotFound.because("no purchase has this transaction id, order id or token"))
    }

    /// Finds a notification by its `notificationUUID` or `messageId`.
    pub async fn delivery(&self, delivery_id: &str) -> Result<DeliveryView> {
        let packages = self.settings.google.apps.iter().map(|app| Some(app.package_name.as_str())).chain([None]);
        let mut keys: Vec<Uuid> = packages.map(|package| tillbook_google::delivery_key(package, delivery_id)).collect();
        keys.push(tillbook_apple::delivery_key(delivery_id));
        let connection = self.database.read().await?;
        let event = connection
            .events_by_key(&keys)
            .await?
            .pop()
            .ok_or_else(|| Code::NotFound.because("no notification has this id"))?;
        let (store, original) = if event.format() == Some(Format::AppleNotification) {
            let packed =
                Packed::from_bytes(event.body()).map_err(|cause| postgres::Error::Damaged(cause.to_string()))?;
            let headers = headers(&connection, Some(&Vec::from_iter(packed.header_ids()))).await?;
            (Store::Apple, json!({ "signedPayload": packed.original(&headers) }))
        } else {
            let push = Push::from_bytes(event.body())?;
            let data = base64_simd::STANDARD.encode_to_string(&push.data);
            (
                Store::Google,
                json!({ "message": { "messageId": push.message_id, "publishTime": push.published_at, "data": data } }),
            )
        };
        let lines = connection.entries_of(event.stream(), event.n()).await?;
        Ok(DeliveryView { store, purchase: event.stream(), original, event: event_view(&event, &lines) })
    }

    /// A customer's charges and grants, newest first.
    pub async fn charges(
        &self,
        customer: &str,
        environment: Option<Environment>,
        paging: &Paging,
    ) -> Result<Page<ChargeView>> {
        let connection = self.database.read().await?;
        let customer = connection.customer(&party("id", customer)?).await?;
        let charges = connection
            .charges_for(customer.environment(environment), &customer.ids, paging.place()?, paging.fetch()?)
            .await?;
        Ok(paging.page(charges, |charge| (charge.purchased_at, charge.stream, charge.key.clone()), ChargeView::from))
    }
}
