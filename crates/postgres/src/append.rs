//! Appends to the log: drops repeats, numbers and chains the rest, and marks them dirty.

use std::collections::{BTreeMap, HashMap, HashSet};

use tillbook_ledger::id::GLOBAL_STREAM;
use uuid::Uuid;

use crate::columns::column;
use crate::connection::Params;
use crate::log::{NewEvent, Place, streams_of};
use crate::transaction::AWAIT_STANDBYS;
use crate::{Connection, Database, Error, Gate, Lock, Result, Tx};

/// What the log has of a batch: the number and hash of each stream's last event, and the keys that are taken.
struct Known {
    heads: HashMap<Uuid, (i32, Vec<u8>)>,
    logged: HashSet<Uuid>,
}

impl Database {
    /// Appends at most `MAX_LOCKS` events in a transaction of their own, which takes two round trips.
    pub async fn append(&self, events: &[NewEvent]) -> Result<Vec<bool>> {
        let attempt = || async {
            let (mut connection, streams) = (self.connect().await?, streams_of(events));
            connection.in_transaction = true;
            let (head, known) = connection.enter(Gate::Shared, connection.lock_heads(&streams, events)).await?;
            Tx::new(connection, Gate::Shared, &head).await?.extend(known, events, true).await
        };
        match attempt().await {
            // Another stream took one of the keys, which now shows.
            Err(Error::Conflict) => attempt().await,
            done => done,
        }
    }
}

impl Connection {
    /// A repeat is in the stream of its original, so the locks also keep the two from racing.
    async fn lock_heads(&self, locks: &[Uuid], events: &[NewEvent]) -> Result<Known> {
        let sql = "SELECT s, head.n, head.hash
            FROM unnest($1::uuid[]) s, LATERAL (SELECT n, hash FROM events WHERE stream = s ORDER BY n DESC LIMIT 1) head
            UNION ALL SELECT key, NULL, NULL FROM events WHERE key = ANY ($2)";
        let keys: Vec<Uuid> = events.iter().filter_map(|event| event.key).collect();
        let (mut heads, mut logged) = (HashMap::<Uuid, (i32, Vec<u8>)>::new(), HashSet::<Uuid>::new());
        for row in self.lock_and_query(Lock::Head, locks, sql, &[&streams_of(events), &keys]).await? {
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
        let locks = self.unheld(Lock::Head, streams_of(events))?;
        let known = self.lock_heads(&locks, events).await?;
        self.extend(known, events, false).await
    }

    async fn execute_last(&mut self, sql: &str, params: Params<'_>, commits: bool) -> Result<()> {
        if commits { self.execute_and_commit(sql, params).await } else { self.execute(sql, params).await.map(drop) }
    }

    async fn extend(&mut self, known: Known, events: &[NewEvent], commits: bool) -> Result<Vec<bool>> {
        let Known { mut heads, mut logged } = known;
        let appended: Vec<bool> = events.iter().map(|event| event.key.is_none_or(|key| logged.insert(key))).collect();
        let new: Vec<&NewEvent> =
            events.iter().zip(&appended).filter_map(|(event, new)| new.then_some(event)).collect();
        if new.is_empty() {
            return self.execute_last(AWAIT_STANDBYS, &[], commits).await.map(|()| appended);
        }
        let (epoch, recorded_at) = (self.history.epoch(), self.now);
        let chain = |event: &&NewEvent| {
            let (n, hash) = heads.entry(event.stream).or_default();
            *n += 1;
            let place = Place { stream: event.stream, n: *n, epoch, recorded_at };
            *hash = place.hash(hash, event.format as i16, event.key, event.actor.as_deref(), &event.body);
            (*n, hash.clone())
        };
        let (numbers, hashes): (Vec<i32>, Vec<Vec<u8>>) = new.iter().map(chain).unzip();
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
        self.execute_last(
            sql,
            &[
                &column(&new, |event| event.stream),
                &numbers,
                &column(&new, |event| event.key),
                &column(&new, |event| event.format as i16),
                &column(&new, |event| event.actor.as_deref()),
                &hashes,
                &column(&new, |event| &event.body),
                &epoch,
                &recorded_at.utc(),
                &column(&new, |event| event.customer.as_deref()),
                &deliveries,
                &GLOBAL_STREAM,
                &Vec::from_iter(headers.keys()),
                &Vec::from_iter(headers.values()),
            ],
            commits,
        )
        .await?;
        Ok(appended)
    }
}
