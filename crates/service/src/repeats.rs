//! Counts repeats in memory, so that a repeat itself writes nothing.

use std::collections::BTreeMap;
use std::sync::Mutex;

use tillbook_apple as apple;
use tillbook_ledger::Text;
use tillbook_ledger::fact::Fact;
use tillbook_postgres::repeats::RepeatKey;

use crate::{Result, Service};

/// Counts and amounts that have not been saved yet.
#[derive(Default)]
pub struct Repeats(Mutex<BTreeMap<RepeatKey, (i64, i128)>>);

impl Repeats {
    pub fn count(&self, counted: impl IntoIterator<Item = (RepeatKey, (i64, i128))>) {
        let mut repeats = self.0.lock().expect("no panic while held");
        for (key, (count, amount)) in counted {
            let sums = repeats.entry(key).or_default();
            *sums = (sums.0 + count, sums.1 + amount);
        }
    }
}

/// The currency and the money that a handler would move on getting this notification.
pub fn worth(decoded: &apple::Decoded) -> Option<(Text, i64)> {
    let charge =
        decoded.facts.iter().find_map(|fact| if let Fact::Charge(charge) = fact { Some(charge) } else { None })?;
    let price = &charge.price.as_ref().filter(|_| !charge.details.value.access_only)?.value;
    let amount = match decoded.kind.as_str() {
        "REFUND" => charge.refunds.iter().map(|refund| refund.share).max()?.of(price.gross),
        "SUBSCRIBED" | "DID_RENEW" | "ONE_TIME_CHARGE" | "REFUND_REVERSED" => price.gross,
        _ => charge.is_upgrade.then_some(price.gross)?,
    };
    Some((price.currency.clone(), amount))
}

impl Service {
    pub(crate) async fn save_repeats(&self) -> Result<()> {
        let repeats = Vec::from_iter(std::mem::take(&mut *self.repeats.0.lock().expect("no panic while held")));
        if repeats.is_empty() {
            return Ok(());
        }
        let saved = async { self.database.connect().await?.add_repeats(&repeats).await }.await;
        Ok(saved.inspect_err(|_| self.repeats.count(repeats))?)
    }
}
