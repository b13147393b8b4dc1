//! Sorts the transactions of a non-consumable into charges: a restore joins the charge it restores, and a
//! purchase made while that charge stood refunded is a new one.

use smol_str::format_smolstr;

use super::refund;
use crate::fact::Snapshot;
use crate::money::Ratio;

/// Adds a snapshot to those seen, which are kept merged by transaction id.
pub fn record(seen: &mut Vec<Snapshot>, snapshot: &Snapshot) {
    match seen.iter_mut().find(|known| known.references == snapshot.references) {
        Some(known) => known.merge(snapshot),
        None => seen.push(snapshot.clone()),
    }
    seen.sort_by(|a, b| (a.purchased_at, &a.references).cmp(&(b.purchased_at, &b.references)));
}

pub fn charges(seen: &[Snapshot]) -> Vec<Snapshot> {
    let mut charges: Vec<Snapshot> = Vec::new();
    for transaction in seen {
        // A restore can show the refund of the purchase that it restores.
        let restores_refunded = transaction.refunds.iter().any(|refund| refund.refunded_at < transaction.purchased_at);
        let stands = |charge: &Snapshot| {
            restores_refunded
                || refund::share_at(&refund::steps(charge, None, None), transaction.purchased_at.plus(-1))
                    == Ratio::ZERO
        };
        let mut transaction = transaction.clone();
        match charges.last().map(stands) {
            Some(true) => {
                let restored = charges.last_mut().expect("there is a last charge");
                // Nothing was paid for a restore, whatever price it shows.
                transaction.price.take_if(|_| restored.price.is_some());
                restored.merge(&transaction);
            }
            Some(false) => {
                transaction.id = format_smolstr!("{}#{}", transaction.id, charges.len() + 1);
                charges.push(transaction);
            }
            None => {
                transaction.purchased_at = transaction.purchased_at.min(transaction.first_purchased_at);
                charges.push(transaction);
            }
        }
    }
    charges
}
