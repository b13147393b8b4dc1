//! Customers: their aliases, lots and access.

use std::collections::BTreeSet;

use tillbook_ledger::access::{Pass, Period};
use tillbook_ledger::catalog::Listing;
use tillbook_ledger::record::Lot;
use tillbook_ledger::{Environment, Text, Time, id};
use tokio_postgres::Row;
use uuid::Uuid;

use crate::columns::{Columns, column, strs};
use crate::jobs::HOLDING_COINS;
use crate::{Connection, Error, Lock, Result, Tx};

/// All the ids that are one customer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Customer {
    /// The id that the others are aliases of.
    pub id: Text,
    /// Every id, that one first.
    pub ids: Vec<Text>,
    consent: Option<(Time, bool)>,
    tester: Option<(Time, bool)>,
}

impl Customer {
    /// None until the customer has been asked.
    pub fn consent(&self) -> Option<bool> {
        self.consent.map(|(_, consent)| consent)
    }

    pub fn has_consented(&self) -> bool {
        self.consent() == Some(true)
    }

    pub fn is_tester(&self) -> bool {
        self.tester.is_some_and(|(_, tester)| tester)
    }

    /// The environment that was asked for, or else the customer's own.
    pub fn environment(&self, asked: Option<Environment>) -> Environment {
        asked.unwrap_or(if self.is_tester() { Environment::Sandbox } else { Environment::Production })
    }
}

/// One customer's ids in one environment, and the time for which their lots are wanted.
pub struct Holder<'a> {
    pub ids: &'a [Text],
    pub environment: Environment,
    pub at: Time,
}

/// One row for each id, with the index of its holder.
struct Asked<'a> {
    indexes: Vec<i32>,
    ids: Vec<&'a str>,
    environments: Vec<&'static str>,
    times: Vec<chrono::DateTime<chrono::Utc>>,
}

fn spread<'a>(holders: &[Holder<'a>]) -> Asked<'a> {
    let rows = holders.iter().zip(0..).flat_map(|(holder, index)| holder.ids.iter().map(move |id| (index, id, holder)));
    let rows: Vec<_> = rows.collect();
    Asked {
        indexes: column(&rows, |row| row.0),
        ids: rows.iter().map(|row| row.1.as_str()).collect(),
        environments: column(&rows, |row| row.2.environment.name()),
        times: column(&rows, |row| row.2.at.min(Time::NEVER.plus(-1)).utc()),
    }
}

fn gather<T>(count: usize, rows: &[Row], read: impl Fn(&Row) -> Result<T>) -> Result<Vec<Vec<T>>> {
    let mut gathered: Vec<Vec<T>> = std::iter::repeat_with(Vec::new).take(count).collect();
    for row in rows {
        gathered[row.get::<_, i32>(0) as usize].push(read(row)?);
    }
    Ok(gathered)
}

const LOT: &str = "stream, charge, wallet, part, environment, customer, promotional, since, expires_at, lapsed, granted, drawn, coins";

const OF_WALLET: &str = "FROM lots WHERE customer = id AND environment = env AND wallet = w";

/// The columns of `LOT`, from the second.
fn lot(row: &Row) -> Result<(Uuid, Lot)> {
    let lot = Lot {
        charge: row.text(2),
        wallet: row.text(3),
        part: row.get(4),
        environment: row.named(5)?,
        customer: row.text(6),
        promotional: row.get(7),
        since: row.time(8),
        expires_at: row.time(9),
        lapsed: row.get(10),
        granted: row.get(11),
        drawn: row.get(12),
        coins: row.get(13),
    };
    Ok((row.get(1), lot))
}

const CUSTOMERS: &str = "SELECT asked.index::int - 1, own.root, c.id, c.consent_at, c.consent, c.tester_at, c.tester
    FROM unnest($1::text[]) WITH ORDINALITY asked (id, index),
    LATERAL (SELECT coalesce((SELECT alias_of FROM customers WHERE id = asked.id), asked.id) AS root OFFSET 0) own,
    LATERAL (SELECT * FROM customers WHERE id = own.root UNION ALL SELECT * FROM customers WHERE alias_of = own.root) c";

/// `rows` are those of `CUSTOMERS` for these ids.
fn customers(ids: &[Text], rows: &[Row]) -> Vec<Customer> {
    let unknown = |id: &Text| Customer { id: id.clone(), ids: vec![id.clone()], consent: None, tester: None };
    let mut customers = column(ids, unknown);
    for row in rows {
        let (customer, root, id) = (&mut customers[row.get::<_, i32>(0) as usize], row.text(1), row.text(2));
        if customer.id != root {
            *customer = unknown(&root);
        }
        customer.ids.extend((id != root).then_some(id));
        customer.consent = customer.consent.max(row.maybe_time(3).zip(row.get(4)));
        customer.tester = customer.tester.max(row.maybe_time(5).zip(row.get(6)));
    }
    customers
}

impl Connection {
    /// The customer behind each id, in the same order. Any id is a customer.
    pub async fn customers(&self, ids: &[Text]) -> Result<Vec<Customer>> {
        Ok(customers(ids, &self.query(CUSTOMERS, &[&strs(ids)]).await?))
    }

    pub async fn customer(&self, id: &Text) -> Result<Customer> {
        Ok(self.customers(std::slice::from_ref(id)).await?.remove(0))
    }

    /// Each holder's lots that bear on a balance.
    pub async fn open_lots(&self, holders: &[Holder<'_>], wallets: &BTreeSet<&Text>) -> Result<Vec<Vec<(Uuid, Lot)>>> {
        self.lots(holders, wallets, "").await
    }

    /// As `open_lots`, with one more lot of each wallet so that an emptied one shows too.
    pub async fn shown_lots(&self, holders: &[Holder<'_>], wallets: &BTreeSet<&Text>) -> Result<Vec<Vec<(Uuid, Lot)>>> {
        self.lots(holders, wallets, &format!("UNION ALL (SELECT {LOT} {OF_WALLET} AND open_until <= at LIMIT 1)")).await
    }

    async fn lots(
        &self,
        holders: &[Holder<'_>],
        wallets: &BTreeSet<&Text>,
        more: &str,
    ) -> Result<Vec<Vec<(Uuid, Lot)>>> {
        let sql = format!(
            "SELECT index, l.* FROM unnest($1::int[], $2::text[], $3::text[], $4::timestamptz[]) h (index, id, env, at),
            unnest($5::text[]) w, LATERAL (SELECT {LOT} {OF_WALLET} AND open_until > at {more} OFFSET 0) l"
        );
        let (asked, wallets) = (spread(holders), column(wallets, |wallet| wallet.as_str()));
        let rows = self.query(&sql, &[&asked.indexes, &asked.ids, &asked.environments, &asked.times, &wallets]).await?;
        gather(holders.len(), &rows, lot)
    }

    /// Each holder's periods of access to these products, and their complimentary ones.
    pub async fn periods(&self, holders: &[Holder<'_>], products: &[&str]) -> Result<Vec<Vec<Period>>> {
        let sql = "SELECT index, c.* FROM unnest($1::int[], $2::text[], $3::text[]) h (index, id, env), LATERAL (
            SELECT store, coalesce(listing, product), fallback, creator, access_from, access_until, pass_ms,
                pass_revoked_at, awaits_renewal
            FROM charges WHERE customer = id AND environment = env AND access_from IS NOT NULL
                AND (store IS NULL OR coalesce(listing, product) = ANY ($4) OR fallback = ANY ($4)) OFFSET 0
        ) c";
        let asked = spread(holders);
        let rows = self.query(sql, &[&asked.indexes, &asked.ids, &asked.environments, &products]).await?;
        gather(holders.len(), &rows, |row| {
            Ok(Period {
                store: row.maybe_named(1)?,
                listing: Listing { id: row.text(2), fallback: row.maybe_text(3) },
                creator: row.maybe_text(4),
                from: row.time(5),
                until: row.time(6),
                pass: row.get::<_, Option<i64>>(7).map(|length_ms| Pass { length_ms, revoked_at: row.time(8) }),
                awaits_renewal: row.get(9),
            })
        })
    }

    pub async fn lots_of(&self, stream: Uuid) -> Result<Vec<Lot>> {
        let rows = self
            .query(&format!("SELECT 0, {LOT} FROM lots WHERE stream = $1 ORDER BY since, part"), &[&stream])
            .await?;
        rows.iter().map(|row| Ok(lot(row)?.1)).collect()
    }

    /// The coins that these purchases granted, for those whose refund is still being looked up.
    pub async fn lots_on_hold(&self, streams: &[Uuid]) -> Result<Vec<(Uuid, Lot)>> {
        let sql =
            format!("SELECT 0, {LOT} FROM lots WHERE stream = ANY ($1) AND part = 0 AND stream IN ({HOLDING_COINS})");
        self.query(&sql, &[&streams]).await?.iter().map(lot).collect()
    }

    /// Some lots whose time was up by `at` and whose expiry has not been booked, from the `skip`th.
    pub async fn lapsing_lots(&self, environment: Environment, at: Time, skip: i64, limit: i64) -> Result<Vec<Lot>> {
        let sql = format!(
            "SELECT 0, {LOT} FROM lots WHERE lapses_at <= $1 AND environment = $4 ORDER BY lapses_at OFFSET $2 LIMIT $3"
        );
        self.query(&sql, &[&at.utc(), &skip, &limit, &environment.name()])
            .await?
            .iter()
            .map(|row| Ok(lot(row)?.1))
            .collect()
    }
}

impl Tx {
    /// Locks the customers behind these ids, and returns them in the same order.
    pub async fn lock_customers(&mut self, ids: &[Text]) -> Result<Vec<Customer>> {
        let unlocked = self.customers(ids).await?;
        let locks = self.unheld(Lock::Customer, unlocked.iter().map(|customer| id::customer_stream(&customer.id)))?;
        if locks.is_empty() {
            return Ok(unlocked);
        }
        // An alias made while this waited means that another lock is the right one.
        let locked = customers(ids, &self.lock_and_query(Lock::Customer, &locks, CUSTOMERS, &[&strs(ids)]).await?);
        if locked.iter().zip(&unlocked).all(|(a, b)| a.id == b.id) { Ok(locked) } else { Err(Error::Conflict) }
    }
}
