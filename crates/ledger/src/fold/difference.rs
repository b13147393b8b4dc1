//! Compares a charge's booking before and after an event, and gives out what changed.

use super::FoldError;
use super::charge::{Booking, Charge};
use crate::Time;
use crate::catalog::History;
use crate::entry::Draft;
use crate::money::Ratio;
use crate::record::{Change, ChargeRecord, Effect, Lot, Output, Record, RefundChange, Wait};

/// `now` is when the event was logged.
pub fn give_out(
    charge: &Charge,
    before: Option<Booking>,
    after: Booking,
    history: &History,
    now: Time,
    draft: &mut Draft,
    output: &mut Output,
) -> Result<(), FoldError> {
    for (index, (usage, (basis, count))) in charge.usage.iter().zip(&after.bases).enumerate() {
        match before.as_ref().and_then(|before| before.bases.get(index)) {
            Some((old, old_count)) if old == basis => basis.book_moves(usage, *old_count, *count, draft)?,
            changed => {
                if let Some((old, old_count)) = changed {
                    let mut undone = Draft::default();
                    old.book_moves(usage, 0, *old_count, &mut undone)?;
                    draft.subtract(undone);
                }
                basis.book_moves(usage, 0, *count, draft)?;
            }
        }
    }
    draft.add(after.draft);
    let (old_record, old_lots) = match before {
        Some(before) => {
            draft.subtract(before.draft);
            (Some(before.record), before.lots)
        }
        None => (None, Vec::new()),
    };
    give_out_lots(old_lots, after.lots, output);

    let record = after.record;
    let was = old_record.as_ref().map_or(Ratio::ZERO, |old| old.refunded);
    if after.is_booked && charge.is_paid_for() && record.refunded != was {
        let cause = if after.is_upgraded && record.refunded > was { Change::Upgrade } else { Change::Refund };
        output.effects.push(Effect::Announce(cause(Box::new(RefundChange {
            environment: record.environment,
            store: record.store,
            customer: record.holder.clone(),
            product: record.product.clone(),
            reference: record.reference.clone(),
            before: was,
            after: record.refunded,
            currency: record.currency.clone(),
            gross: record.gross,
        }))));
    }
    if old_record.as_ref().and_then(|old| access(old, now)) != access(&record, now) {
        let with_access = old_record.iter().chain([&record]).filter(|record| record.access.is_some());
        output.effects.extend(with_access.filter_map(|record| access_change(record, history)).map(Effect::Announce));
    }
    let restores = charge.snapshot.references.iter().filter(|reference| **reference != charge.reference);
    output.records.extend(restores.map(|id| Record::Restore { reference: id.clone(), charge: charge.key.clone() }));
    if old_record.as_ref() != Some(&record) {
        output.records.push(Record::Charge(Box::new(record)));
    }
    Ok(())
}

/// What the entitlements from a charge depend on.
fn access(record: &ChargeRecord, now: Time) -> Option<impl PartialEq> {
    let (from, until) = record.access?;
    let is_listed = !record.waits.iter().any(Wait::is_unlisted);
    let is_overdue = record.awaits_renewal && until <= now;
    Some((from, until, record.pass, is_overdue, &record.customer, &record.listing, &record.creator, is_listed))
}

fn access_change(record: &ChargeRecord, history: &History) -> Option<Change> {
    let id = record.store.map_or(&record.listing.id, |store| history.listed_id(store, &record.listing));
    Some(Change::Access(record.environment, record.store, id.clone(), record.customer.clone()?))
}

fn give_out_lots(before: Vec<Lot>, mut after: Vec<Lot>, output: &mut Output) {
    let same_part = |a: &Lot, b: &Lot| (&a.wallet, a.part) == (&b.wallet, b.part);
    for old in &before {
        if !after.iter().any(|lot| same_part(lot, old)) {
            after.push(Lot { coins: 0, ..old.clone() });
        }
    }
    for lot in after {
        let old = before.iter().find(|old| same_part(old, &lot));
        if old == Some(&lot) {
            continue;
        }
        let held = |lot: &Lot| (lot.coins != 0 && !lot.lapsed).then(|| (lot.customer.clone(), lot.coins));
        let (was, is) = (old.and_then(held), held(&lot));
        if was != is {
            let changes = was.into_iter().chain(is).map(|(customer, _)| Change::Balance(lot.environment, customer));
            output.effects.extend(changes.map(Effect::Announce));
        }
        output.records.push(Record::Lot(lot));
    }
}
