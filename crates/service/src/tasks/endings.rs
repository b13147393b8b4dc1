//! Finds the access that simply runs out, which no event announces.

use std::collections::BTreeSet;

use tillbook_ledger::access::entitlements;
use tillbook_ledger::record::Change;
use tillbook_ledger::{Environment, Text, Time};
use tillbook_postgres::Tx;
use tillbook_postgres::customers::Holder;

use crate::Result;
use crate::reads::customers::periods;

const ENDINGS_A_BATCH: i64 = 1000;
/// Two processes can read the clock in one order and take their turns in the other. A step back that is longer than
/// this is a change of the clock.
const CLOCK_CHANGE_MS: i64 = 10_000;

pub struct Sweep {
    /// The customers who have lost an entitlement.
    pub customers: BTreeSet<(Environment, Text)>,
    /// Where the next sweep begins.
    pub through: Time,
    /// Whether `through` must be saved even if nothing else has happened.
    pub is_news: bool,
    pub has_more: bool,
}

/// Goes through the periods that have ended since `after`.
pub async fn sweep(tx: &Tx, after: Time) -> Result<Sweep> {
    if after.since(tx.now) > CLOCK_CHANGE_MS {
        take_back(tx, after).await?;
        return Ok(Sweep { customers: BTreeSet::new(), through: tx.now, is_news: true, has_more: true });
    }
    let endings = tx.periods_ended(after, tx.now, ENDINGS_A_BATCH).await?;
    let has_more = endings.len() as i64 >= ENDINGS_A_BATCH;
    let through = match endings.last() {
        Some((_, _, last)) if has_more => *last,
        _ => tx.now.max(after),
    };
    Ok(Sweep { customers: ran_out(tx, &endings).await?, through, is_news: !endings.is_empty(), has_more })
}

/// While the clock was ahead, the app was told that periods had ended which have not. It now hears the truth.
async fn take_back(tx: &Tx, swept_through: Time) -> Result<()> {
    let mut after = tx.now;
    loop {
        let endings = tx.periods_ended(after, swept_through, ENDINGS_A_BATCH).await?;
        let Some((_, _, last)) = endings.last() else { return Ok(()) };
        after = *last;
        let changed = |(environment, customer, _)| Change::Access(environment, None, Text::default(), customer);
        tx.announce(&Vec::from_iter(endings.into_iter().map(changed))).await?;
    }
}

/// The customers for whom the end of a period ended an entitlement. A renewal in time ends none.
async fn ran_out(tx: &Tx, endings: &[(Environment, Text, Time)]) -> Result<BTreeSet<(Environment, Text)>> {
    if endings.is_empty() {
        return Ok(BTreeSet::new());
    }
    let customers = tx.customers(&Vec::from_iter(endings.iter().map(|ending| ending.1.clone()))).await?;
    let holders = endings.iter().zip(&customers).map(|(ending, customer)| Holder {
        ids: &customer.ids,
        environment: ending.0,
        at: ending.2,
    });
    let periods = periods(tx, &tx.history, &Vec::from_iter(holders)).await?;
    let ended = endings.iter().zip(periods).filter(|((.., at), periods)| {
        entitlements(periods, &tx.history, at.plus(-1)).values().any(|entitlement| entitlement.expires_at == Some(*at))
    });
    Ok(ended.map(|((environment, customer, _), _)| (*environment, customer.clone())).collect())
}
