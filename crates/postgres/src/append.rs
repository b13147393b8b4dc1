//! Appends to the log: drops repeats, numbers and chains the rest, and marks them dirty.

use std::collections::{BTreeMap, HashMap, HashSet};

use tillbook_ledger::Time;
use tillbook_ledger::id::GLOBAL_STREAM;
use tokio_postgres::types::ToSql;
use uuid::Uuid;

use crate::columns::column;
use crate::log::{NewEvent, Place, streams_of};
use crate::transaction::AWAIT_STANDBYS;
use crate::{Connection, Database, Error, Gate, Lock, Result, Tx};

/// What the log has of a batch: the number and hash of each stream's last event, and the keys that are taken.
struct Known {
    heads: HashMap<Uuid, (i32, Vec<u8>)>,
    logged: HashSet<Uuid>,
}

/// The events of a batch that are new, each with its number and hash.
struct Chained<'a> {
    /// For each event of the batch.
    is_new: Vec<bool>,
    new: Vec<&'a NewEvent>,
    numbers: Vec<i32>,
    hashes: Vec<Vec<u8>>,
    epoch: i32,
    recorded_at: Time,
}

impl Database {
    /// Appends at most `MAX_LOCKS` events in a transaction of their own. It takes two round trips, where
    /// `transact` would take four.
    pub async fn append(&self, events: &[NewEvent]) -> Result<Vec<bool>> {
        let streams = streams_of(events);
        let attempt = || async {
            let mut connection = self.connect().await?;
            connection.in_transaction = true;
            let (head, known) =
                connection.enter(Gate::Shared, connection.lock_heads(&streams, &streams, events)).await?;
            let tx = Tx::new(connection, Gate::Shared, &head).await?;
            let chained = known.chain(events, &tx);
            let (sql, params) = chained.statement();
            tx.execute_and_commit(sql, &column(&params, |param| &**param as _)).await?;
            Ok(chained.is_new.clone())
        };
        match attempt().await {
            // Another stream took one of the keys, which now shows.
            Err(Error::Conflict) => attempt().await,
            done => done,
        }
    }
}

impl Connection {
    /// `locks` are those of the events' `streams` that are not locked yet.
    /// A repeat is in the stream of its original, so the locks also keep the two from racing.
    async fn lock_heads(&self, locks: &[Uuid], streams: &[Uuid], events: &[NewEvent]) -> Result<Known> {
        let sql = "SELECT s, head.n, head.hash
            FROM unnest($1::uuid[]) s, LATERAL (SELECT n, hash FROM events WHERE stream = s ORDER BY n DESC LIMIT 1) head
            UNION ALL SELECT key, NULL, NULL FROM events WHERE key = ANY ($2)";
        let keys: Vec<Uuid> = events.iter().filter_map(|event| event.key).collect();
        let (mut heads, mut logged) = (HashMap::<Uuid, (i32, Vec<u8>)>::new(), HashSet::<Uuid>::new());
        for row in self.lock_and_query(Lock::Head, locks, sql, &[&streams, &keys]).await? {
            match row.get::<_, Option<i32>>(1) {
                Some(n) => drop(heads.insert(row.get(0), (n, row.get(2)))),
                None => drop(logged.insert(row.get(0))),
            }
        }
        Ok(Known { heads, logged })
    }
}

impl Tx {
    /// Appends the events whose keys are new, marks them dirty, and says of each whether it was appended.
    pub async fn append(&mut self, events: &[NewEvent]) -> Result<Vec<bool>> {
        if events.is_empty() {
            return Ok(Vec::new());
        }
        let streams = streams_of(events);
        let locks = self.unheld(Lock::Head, streams.iter().copied())?;
        let chained = self.lock_heads(&locks, &streams, events).await?.chain(events, self);
        let (sql, params) = chained.statement();
        self.execute(sql, &column(&params, |param| &**param as _)).await?;
        Ok(chained.is_new.clone())
    }
}

impl Known {
    fn chain<'a>(mut self, events: &'a [NewEvent], tx: &Tx) -> Chained<'a> {
        let is_new = Vec::from_iter(events.iter().map(|event| event.key.is_none_or(|key| self.logged.insert(key))));
        let new = Vec::from_iter(events.iter().zip(&is_new).filter_map(|(event, is_new)| is_new.then_some(event)));
        let (epoch, recorded_at) = (tx.history.epoch(), tx.now);
        let link = |event: &&NewEvent| {
            let (n, hash) = self.heads.entry(event.stream).or_default();
            *n += 1;
            let place = Place { stream: event.stream, n: *n, epoch, recorded_at };
            *hash = place.hash(hash, event.format as i16, event.key, event.actor.as_deref(), &event.body);
            (*n, hash.clone())
        };
        let (numbers, hashes) = new.iter().map(link).unzip();
        Chained { is_new, new, numbers, hashes, epoch, recorded_at }
    }
}

impl Chained<'_> {
    fn statement(&self) -> (&'static str, Vec<Box<dyn ToSql + Send + Sync + '_>>) {
        let new = &self.new;
        if new.is_empty() {
            return (AWAIT_STANDBYS, Vec::new());
        }
        let sql = "WITH logged AS (
                INSERT INTO events (stream, n, key, format, actor, hash, body, epoch, recorded_at)
                SELECT unnest($1::uuid[]), unnest($2::int[]), unnest($3::uuid[]), unnest($4::smallint[]),
                    unnest($5::text[]), unnest($6::bytea[]), unnest($7::bytea[]), $8, $9
            ), named AS (
                INSERT INTO apple_headers SELECT * FROM unnest($13::uuid[], $14::text[]) new (id, header)
                WHERE NOT EXISTS (SELECT FROM apple_headers WHERE id = new.id) ON CONFLICT DO NOTHING
            ), counted AS (
                INSERT INTO delivery_counts SELECT $11::bigint WHERE $11 > 0
            )
            INSERT INTO dirty SELECT *, $9 FROM unnest($1, $2, $10::text[]) m (stream, n, customer) WHERE stream <> $12";
        let headers: BTreeMap<Uuid, &str> =
            new.iter().flat_map(|event| &event.headers).map(|(id, text)| (*id, &**text)).collect();
        let deliveries = new.iter().filter(|event| event.format.is_delivery()).count() as i64;
        let params: Vec<Box<dyn ToSql + Send + Sync>> = vec![
            Box::new(column(new, |event| event.stream)),
            Box::new(&self.numbers),
            Box::new(column(new, |event| event.key)),
            Box::new(column(new, |event| event.format as i16)),
            Box::new(column(new, |event| event.actor.as_deref())),
            Box::new(&self.hashes),
            Box::new(column(new, |event| &event.body)),
            Box::new(self.epoch),
            Box::new(self.recorded_at.utc()),
            Box::new(column(new, |event| event.customer.as_deref())),
            Box::new(deliveries),
            Box::new(GLOBAL_STREAM),
            Box::new(Vec::from_iter(headers.keys().copied())),
            Box::new(Vec::from_iter(headers.into_values())),
        ];
        (sql, params)
    }
}
