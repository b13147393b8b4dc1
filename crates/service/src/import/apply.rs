//! Turns checked rows into events.

use std::collections::HashSet;

use tillbook_ledger::entry::{Account, Amounts, Draft, EntryKind, Label};
use tillbook_ledger::event::{Event, Given, Grant, GrantSource};
use tillbook_ledger::record::Effect;
use tillbook_ledger::{Text, Time, id};
use tillbook_postgres::jobs::NewJob;
use tillbook_postgres::log::{NewEvent, streams_of};
use tillbook_postgres::{Lock, Tx};

use super::row::{Item, Row};
use crate::commands::customers::join;
use crate::jobs::{Parties, Task};
use crate::keys::Caller;
use crate::{Result, Service};

/// The event in the row's own stream. It holds a balance or an earning; for other rows it is only a receipt.
fn own_event(row: &Row, opens_at: Time) -> Event {
    let (memo, mut draft) = (Text::from(format!("import {}", row.id)), Draft::default());
    match &row.item {
        Item::Balance { customer, wallet, coins, promotional, expires_at } if *coins != 0 => {
            return Event::Granted(Grant {
                environment: row.environment,
                customer: customer.clone(),
                source: GrantSource::Import,
                given: Given::Coins { wallet: wallet.clone(), coins: *coins, promotional: *promotional },
                expires_at: *expires_at,
                reason: memo,
            });
        }
        Item::Earning { creator, currency, micros, payable_at } => {
            let label = Label {
                reference: row.id.clone(),
                creator: creator.clone(),
                payable_at: Some(payable_at.unwrap_or(opens_at)),
                ..Label::new(EntryKind::Opening, opens_at, row.environment, currency.clone())
            };
            draft.post(label, Amounts::transfer(Account::OpeningBalances, Account::CreatorPayables, *micros));
        }
        _ => {}
    }
    Event::Posted { memo, entries: draft.netted() }
}

/// The job that asks a purchase's store about it.
fn job(row: &Row) -> Option<NewJob> {
    let task = match &row.item {
        Item::ApplePurchase { app, transaction_id, customer, creator } => Task::ImportTransaction {
            row: row.id.clone(),
            app: app.clone(),
            environment: row.environment,
            transaction_id: transaction_id.clone(),
            parties: Parties { customer: customer.clone(), creator: creator.clone() },
        },
        Item::GooglePurchase { app, token, kind, .. } => {
            Task::ImportToken { row: row.id.clone(), package: app.clone(), token: token.clone(), kind: *kind }
        }
        _ => return None,
    };
    Some(NewJob { environment: row.environment, ..task.job() })
}

/// What a row says to the stream of the purchase that it names.
fn purchase_events(row: &Row) -> Vec<NewEvent> {
    match &row.item {
        Item::Charge { stream, reference, fulfilled } => {
            let event = Event::Fulfilled { reference: reference.clone(), fulfilled: *fulfilled };
            vec![NewEvent::own(*stream, None, &event)]
        }
        Item::GooglePurchase { app, token, customer, creator, .. } => {
            let events = Parties { customer: customer.clone(), creator: creator.clone() }.events();
            events.iter().map(|event| NewEvent::own(id::google_stream(app, token), None, event)).collect()
        }
        // Only Apple's answer says which stream its transaction is in.
        Item::ApplePurchase { .. } | Item::Alias { .. } | Item::Balance { .. } | Item::Earning { .. } => Vec::new(),
    }
}

async fn alias_events(tx: &mut Tx, rows: &[&Row]) -> Result<Vec<NewEvent>> {
    let pairs = rows.iter().filter_map(|row| match &row.item {
        Item::Alias { customer, alias } => Some([customer.clone(), alias.clone()]),
        _ => None,
    });
    let (ids, mut events) = (Vec::from_iter(pairs.flatten()), Vec::new());
    if ids.is_empty() {
        return Ok(events);
    }
    let mut customers = tx.lock_customers(&ids).await?;
    for index in (0..ids.len()).step_by(2) {
        let (mut customer, joining) = (customers[index].clone(), customers[index + 1].clone());
        events.extend(join(&customer, &ids[index + 1], &joining)?);
        // Later rows of the batch must see the two as one.
        if joining.id != customer.id {
            customer.ids.extend(joining.ids);
            let both = customers.iter_mut().filter(|it| it.id == customer.id || it.id == joining.id);
            both.for_each(|it| it.clone_from(&customer));
        }
    }
    Ok(events)
}

impl Service {
    /// Imports, in one transaction, those of the rows that are new, and counts them.
    pub(super) async fn import_rows(&self, caller: &Caller, rows: &[Row], opens_at: Time) -> Result<u64> {
        self.command(None, async |tx| {
            // A row's key guards only the event in its own stream.
            let mut logged = HashSet::new();
            if !rows.iter().all(Row::stands_alone) {
                tx.take_turn("import").await?;
                let keys = Vec::from_iter(rows.iter().map(Row::key));
                logged.extend(tx.events_by_key(&keys).await?.iter().map(|event| event.stream()));
            }
            // A purchase that was imported before is here only if it must be asked for again.
            let jobs = Vec::from_iter(rows.iter().filter_map(job));
            let rows = Vec::from_iter(rows.iter().filter(|row| logged.is_empty() || !logged.contains(&row.stream())));
            let mut events = alias_events(tx, &rows).await?;
            for row in &rows {
                events.push(NewEvent::own(row.stream(), Some(row.key()), &own_event(row, opens_at)));
                events.extend(purchase_events(row));
            }
            let events = Vec::from_iter(events.into_iter().map(|event| event.by(&caller.name)));
            let streams = streams_of(&events);
            // What the stores said before is news to the app, and is announced. What the app itself exported is not.
            tx.lock(Lock::Claim, streams.iter().copied()).await?;
            if rows.iter().any(|row| matches!(row.item, Item::Charge { .. } | Item::GooglePurchase { .. })) {
                self.fold(tx, &streams).await?;
            }
            let appended = tx.append(&events).await?;
            let mut folded = tx.fold(&streams).await?;
            if let Some(set_aside) = folded.set_aside.first() {
                return Err(tillbook_postgres::Error::SetAside(set_aside.stream).into());
            }
            folded.effects.retain(|effect| !matches!(effect, Effect::Announce(_)));
            self.queue_effects(tx, folded.effects).await?;
            tx.enqueue(jobs).await?;
            Ok(events.iter().zip(appended).filter(|(event, is_new)| *is_new && event.key.is_some()).count() as u64)
        })
        .await
    }
}
