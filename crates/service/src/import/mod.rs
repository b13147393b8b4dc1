//! Brings in balances, earnings, aliases and purchases from a previous system.
//!
//! Every row is checked before any is imported. Rows wait in the database, so memory does not grow with the file.

mod apply;
mod row;
mod source;

use std::collections::BTreeMap;
use std::path::Path;
use std::pin::pin;

use futures_util::{StreamExt, TryStreamExt, stream};
use serde::Serialize;
use tillbook_ledger::{Environment, Store, Text, id};
use tillbook_postgres::MAX_LOCKS;
use tillbook_postgres::staging::{Clash, Staged, Staging};
use tillbook_tabular as tabular;
use tokio::sync::mpsc;

use self::row::{Item, Known, Rounding, Row};
use crate::keys::Caller;
use crate::reports::{Cell, Report};
use crate::{Code, Result, Service};

const STAGED_AT_ONCE: usize = 2000;
/// A row locks up to two streams.
const ROWS_PER_TRANSACTION: usize = MAX_LOCKS / 2;
const ROWS_PER_PAGE: i64 = 16 * ROWS_PER_TRANSACTION as i64;
const TRANSACTIONS_AT_ONCE: usize = 4;

#[derive(Debug, Serialize)]
pub struct Imported {
    pub rows: u64,
    /// The rows that no earlier import had brought in.
    pub new: u64,
    /// The purchases that were imported before, and are asked for again because their store did not give them.
    pub retried: u64,
    /// Of the whole file, to compare with the previous system's.
    pub totals: Report,
}

/// Rows and their sum, by environment, kind and unit.
#[derive(Default)]
struct Totals(BTreeMap<(Environment, &'static str, Text), (i64, i128)>);

impl Totals {
    fn add(&mut self, row: &Row) {
        let none = Text::default();
        let (kind, unit, amount) = match &row.item {
            Item::Balance { wallet, coins: coins @ ..0, .. } => ("debt", wallet, *coins),
            Item::Balance { wallet, coins, promotional: true, .. } => ("promotional balance", wallet, *coins),
            Item::Balance { wallet, coins, .. } => ("paid balance", wallet, *coins),
            Item::Earning { currency, micros, .. } => ("earning", currency, *micros),
            Item::Alias { .. } => ("alias", &none, 0),
            Item::Charge { fulfilled: true, .. } => ("fulfilled charge", &none, 0),
            Item::Charge { .. } => ("unfulfilled charge", &none, 0),
            Item::ApplePurchase { .. } | Item::GooglePurchase { .. } => ("purchase", &none, 0),
        };
        let total = self.0.entry((row.environment, kind, unit.clone())).or_default();
        *total = (total.0 + 1, total.1 + i128::from(amount));
    }

    fn report(self) -> Report {
        let rows = self.0.into_iter().map(|((environment, kind, unit), (rows, sum))| {
            let sum = if unit.is_empty() { Cell::Empty } else { Cell::amount(sum, &unit) };
            vec![Cell::text(environment), Cell::text(kind), Cell::Count(rows), Cell::text(unit), sum]
        });
        Report::new(&["environment", "kind", "rows", "unit", "total"], rows.collect())
    }
}

fn staged(row: &Row, line: i64, count: i64) -> Staged {
    let (alias, expires_at) = match &row.item {
        Item::Alias { customer, alias } => (Some((alias.clone(), customer.clone())), None),
        Item::Balance { expires_at, .. } => (None, *expires_at),
        _ => (None, None),
    };
    let (transaction_id, purchase) = match &row.item {
        Item::ApplePurchase { transaction_id, .. } => (Some(transaction_id.clone()), None),
        Item::GooglePurchase { app, token, .. } => (None, Some(id::google_stream(app, token))),
        _ => (None, None),
    };
    let place = (i64::from(row.is_purchase()) << 48) + count;
    Staged {
        place,
        line,
        key: row.key(),
        stream: row.stream(),
        alias,
        expires_at,
        transaction_id,
        purchase,
        body: row.json(),
    }
}

/// Sends each row or its fault. Returns how many rows there were.
fn read(path: &Path, known: &Known, out: &mpsc::Sender<tabular::Result<Staged>>) -> tabular::Result<(u64, Totals)> {
    let send = |row| out.blocking_send(row).map_err(|_| tabular::Error("the import has stopped".into()));
    let (mut count, mut totals, mut rounding) = (0, Totals::default(), Rounding::default());
    source::each_row(path, |fields| {
        count += 1;
        send(fields.and_then(|fields| {
            let row = fields.row(known);
            rounding.see(&fields);
            let row = row?;
            totals.add(&row);
            Ok(staged(&row, fields.line() as i64, count))
        }))
    })?;
    rounding.fault().map(|fault| send(Err(fault))).transpose()?;
    Ok((count as u64, totals))
}

fn explain(clash: Clash, earlier: i64) -> String {
    match clash {
        Clash::RepeatedId => format!("its id is also that of line {earlier}"),
        Clash::ChangedSinceImport => "its id was imported before with other content; give a correction a new id".into(),
        Clash::AliasInFile => format!("line {earlier} gives its alias to another customer"),
        Clash::AliasInBooks => "its alias already belongs to another customer".into(),
        Clash::Expired => "its coins have already expired; leave it out".into(),
    }
}

impl Service {
    /// Tells `bad_row` of every fault, and imports nothing if there is one. An import that was cut short goes on
    /// where it stopped when it is run again.
    pub async fn import(
        &self,
        caller: &Caller,
        path: &Path,
        dry_run: bool,
        bad_row: impl Fn(&str),
        progress: impl Fn(u64, u64),
    ) -> Result<Imported> {
        let (_, history) = self.database.read().await?.present().await?;
        let version = history.newest().ok_or_else(|| Code::Backlog.because("apply a catalog before importing"))?;
        let (known, file) = (self.known(history.wallets().into_iter().cloned()), path.to_owned());
        let staging = Staging::new(self.database.scan().await?).await?;

        let (sender, mut receiver) = mpsc::channel(2 * STAGED_AT_ONCE);
        let reading = tokio::task::spawn_blocking(move || read(&file, &known, &sender));
        let (mut batch, mut faults) = (Vec::new(), 0_u64);
        let mut fault = |message: &str| {
            faults += 1;
            bad_row(message);
        };
        while let Some(row) = receiver.recv().await {
            row.map_or_else(|cause| fault(&cause.0), |row| batch.push(row));
            if batch.len() == STAGED_AT_ONCE {
                staging.add(&std::mem::take(&mut batch)).await?;
            }
        }
        staging.add(&batch).await?;
        let read = reading.await.map_err(|cause| Code::Internal.because(cause))?;
        let (rows, totals) =
            read.map_err(|cause| Code::MalformedRequest.because(format!("{}: {cause}", path.display())))?;
        let mut clashes = pin!(staging.clashes().await?);
        while let Some((line, clash, earlier)) = clashes.try_next().await? {
            fault(&format!("line {line}: {}", explain(clash, earlier.unwrap_or_default())));
        }
        if faults > 0 {
            staging.finish().await?;
            return Err(
                Code::InvalidField.because(format!("nothing was imported; faults in {}: {faults}", path.display()))
            );
        }

        let left = rows - staging.drop_imported().await?;
        let retried = staging.count_imported().await?;
        let mut new = left - retried;
        if !dry_run {
            let (total, mut place) = (std::mem::take(&mut new), 0);
            while let page @ [.., (last, _)] = &staging.after(place, ROWS_PER_PAGE).await?[..] {
                let page: Vec<Row> =
                    page.iter().map(|(_, body)| serde_json::from_str(body)).collect::<Result<_, _>>()?;
                let at_once = if page.iter().all(Row::stands_alone) { TRANSACTIONS_AT_ONCE } else { 1 };
                let batches = page.chunks(ROWS_PER_TRANSACTION);
                let imports = batches.map(|rows| self.import_rows(caller, rows, version.catalog.opens_at));
                let counts: Vec<u64> = stream::iter(imports).buffer_unordered(at_once).try_collect().await?;
                new += counts.iter().sum::<u64>();
                place = *last;
                progress(new, total);
            }
        }
        staging.finish().await?;
        Ok(Imported { rows, new, retried, totals: totals.report() })
    }

    fn known(&self, wallets: impl Iterator<Item = Text>) -> Known {
        let apple = self.settings.apple.apps.iter().map(|app| (Store::Apple, app.bundle_id.clone()));
        let google = self.settings.google.apps.iter().map(|app| (Store::Google, app.package_name.clone()));
        let apps = Vec::from_iter(apple.chain(google));
        let has_key = |(store, app): &&(Store, Text)| match store {
            Store::Apple => self.stores.apple_api(app).is_ok(),
            Store::Google => self.stores.google_api().is_ok(),
        };
        Known { wallets: wallets.collect(), askable: apps.iter().filter(has_key).cloned().collect(), apps }
    }
}
