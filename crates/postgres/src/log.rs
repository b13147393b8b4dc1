//! The events of the append-only log, and reading them.

use std::collections::BTreeSet;
use std::sync::Arc;

use aws_lc_rs::digest::{Context, SHA256};
use futures_util::{Stream, TryStreamExt};
use tillbook_ledger::event::{Event, Logged};
use tillbook_ledger::wallet::Decided;
use tillbook_ledger::{Text, Time};
use tokio_postgres::Row;
use uuid::Uuid;

use crate::columns::{Columns, column};
use crate::{Connection, Error, Result, Tx};

/// How an event's body is written. The numbers are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[repr(i16)]
pub enum Format {
    Own = 0,
    AppleNotification = 1,
    AppleTransaction = 2,
    GoogleNotification = 3,
    GoogleLookup = 4,
    GoogleVoid = 5,
    /// A copy of what a store said, which was logged in another stream.
    Forwarded = 6,
}

impl Format {
    pub fn is_delivery(self) -> bool {
        matches!(self, Self::AppleNotification | Self::GoogleNotification)
    }
}

#[derive(Clone, Debug)]
pub struct NewEvent {
    pub stream: Uuid,
    /// An event whose key is in the log already is not appended.
    pub key: Option<Uuid>,
    pub format: Format,
    pub actor: Option<Text>,
    /// Whom it names; see `dirty.customer`.
    pub customer: Option<Text>,
    pub body: Vec<u8>,
    /// The JWS headers that the body names by id. Each is stored once.
    pub headers: Vec<(Uuid, Arc<str>)>,
}

impl NewEvent {
    pub fn new(stream: Uuid, key: Option<Uuid>, format: Format, body: Vec<u8>) -> Self {
        Self { stream, key, format, actor: None, customer: None, body, headers: Vec::new() }
    }

    pub fn own(stream: Uuid, key: Option<Uuid>, event: &Event) -> Self {
        Self::new(stream, key, Format::Own, serde_json::to_vec(event).expect("an event's maps have text keys"))
    }

    pub fn by(self, actor: &Text) -> Self {
        Self { actor: Some(actor.clone()), ..self }
    }
}

impl From<&Decided> for NewEvent {
    fn from(decided: &Decided) -> Self {
        Self::own(decided.stream, decided.key, &decided.event)
    }
}

/// Sorted, each once.
pub fn streams_of(events: &[NewEvent]) -> Vec<Uuid> {
    Vec::from_iter(BTreeSet::from_iter(events.iter().map(|event| event.stream)))
}

pub(crate) const EVENT: &str =
    "e.stream, e.n, e.epoch, e.recorded_at, e.format, e.body, e.key, e.actor, e.hash, e.position";

/// An event in the log.
#[derive(Debug)]
pub struct Stored(pub(crate) Row);

impl Stored {
    pub fn stream(&self) -> Uuid {
        self.0.get(0)
    }

    pub fn n(&self) -> i32 {
        self.0.get(1)
    }

    pub fn recorded_at(&self) -> Time {
        self.0.time(3)
    }

    /// None for a format of a later release.
    pub fn format(&self) -> Option<Format> {
        Format::from_repr(self.0.get(4))
    }

    pub fn body(&self) -> &[u8] {
        self.0.get(5)
    }

    /// None for what a store said, and for what this release cannot read.
    pub fn own(&self) -> Option<Event> {
        serde_json::from_slice(self.body()).ok().filter(|_| self.format() == Some(Format::Own))
    }

    pub fn key(&self) -> Option<Uuid> {
        self.0.get(6)
    }

    pub fn actor(&self) -> Option<&str> {
        self.0.get(7)
    }

    pub fn hash(&self) -> &[u8] {
        self.0.get(8)
    }

    pub fn position(&self) -> i64 {
        self.0.get(9)
    }

    /// Whether the event is as it was when it was chained to `previous`.
    pub fn follows(&self, previous: &[u8]) -> bool {
        let place = Place { stream: self.stream(), n: self.n(), epoch: self.0.get(2), recorded_at: self.recorded_at() };
        self.hash() == place.hash(previous, self.0.get(4), self.key(), self.actor(), self.body())
    }

    pub(crate) fn decode(&self, decoder: crate::Decoder) -> Result<Logged, String> {
        Ok(Logged { n: self.n(), recorded_at: self.recorded_at(), epoch: self.0.get(2), content: decoder(self)? })
    }
}

pub(crate) struct Place {
    pub stream: Uuid,
    pub n: i32,
    pub epoch: i32,
    pub recorded_at: Time,
}

impl Place {
    pub fn hash(&self, previous: &[u8], format: i16, key: Option<Uuid>, actor: Option<&str>, body: &[u8]) -> Vec<u8> {
        let (actor, key) = (actor.unwrap_or_default().as_bytes(), key.unwrap_or_default());
        let numbers = [self.n.into(), self.epoch.into(), self.recorded_at.millis(), format.into(), actor.len() as i64];
        let mut context = Context::new(&SHA256);
        context.update(previous);
        context.update(self.stream.as_bytes());
        numbers.iter().for_each(|number: &i64| context.update(&number.to_be_bytes()));
        [key.as_bytes(), actor, body].iter().for_each(|bytes| context.update(bytes));
        context.finish().as_ref().to_vec()
    }
}

impl Tx {
    /// Under the exclusive gate: a position that every event so far is at or before, and every later one after.
    pub async fn last_position(&self) -> Result<i64> {
        Ok(self.one("SELECT nextval(pg_get_serial_sequence('events', 'position'))", &[]).await?.get(0))
    }
}

impl Connection {
    /// In order of stream and number.
    pub async fn events_of(&self, streams: &[Uuid]) -> Result<Vec<Stored>> {
        let sql = format!("SELECT {EVENT} FROM events e WHERE stream = ANY ($1) ORDER BY stream, n");
        Ok(self.query(&sql, &[&streams]).await?.into_iter().map(Stored).collect())
    }

    /// The last `limit` events of a stream, oldest first.
    pub async fn last_events(&self, stream: Uuid, limit: i64) -> Result<Vec<Stored>> {
        let sql = format!("SELECT {EVENT} FROM events e WHERE stream = $1 ORDER BY n DESC LIMIT $2");
        Ok(self.query(&sql, &[&stream, &limit]).await?.into_iter().map(Stored).rev().collect())
    }

    pub async fn event(&self, stream: Uuid, n: i32) -> Result<Option<Stored>> {
        let sql = format!("SELECT {EVENT} FROM events e WHERE stream = $1 AND n = $2");
        Ok(self.optional(&sql, &[&stream, &n]).await?.map(Stored))
    }

    pub async fn events_by_key(&self, keys: &[Uuid]) -> Result<Vec<Stored>> {
        let sql = format!("SELECT {EVENT} FROM events e WHERE key = ANY ($1)");
        Ok(self.query(&sql, &[&keys]).await?.into_iter().map(Stored).collect())
    }

    /// The whole log in order of stream and number, without holding it in memory.
    pub async fn all_events(&self) -> Result<impl Stream<Item = Result<Stored>> + '_> {
        self.client().batch_execute("SET LOCAL enable_sort = off").await?;
        let sql = format!("SELECT {EVENT} FROM events e ORDER BY stream, n");
        Ok(self.client().query_raw(&sql, [0_i32; 0]).await?.map_ok(Stored).map_err(Error::from))
    }

    /// The most global events that any event has seen.
    pub async fn newest_epoch_seen(&self) -> Result<i32> {
        Ok(self.one("SELECT coalesce(max(epoch), 0) FROM events", &[]).await?.get(0))
    }

    /// The stored JWS headers with these ids, or all of them.
    pub async fn headers(&self, ids: Option<&[Uuid]>) -> Result<Vec<(Uuid, String)>> {
        let rows = self
            .query("SELECT id, header FROM apple_headers WHERE $1::uuid[] IS NULL OR id = ANY ($1)", &[&ids])
            .await?;
        Ok(column(&rows, |row| (row.get(0), row.get(1))))
    }
}
