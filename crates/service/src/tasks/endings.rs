//! Finds the access that simply runs out, which no event announces.

use std::collections::BTreeSet;

use tillbook_ledger::access::{Period, entitlements, moved_endings};
use tillbook_ledger::record::Change;
use tillbook_ledger::{Environment, Text, Time};
use tillbook_postgres::Tx;
use tillbook_postgres::customers::Holder;
use tillbook_postgres::endings::Ending;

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
    let endings = tx.endings(after, tx.now, ENDINGS_A_BATCH).await?;
    let has_more = endings.len() as i64 >= ENDINGS_A_BATCH;
    let through = match endings.last() {
        Some(last) if has_more => last.at,
        _ => tx.now.max(after),
    };
    Ok(Sweep { customers: ran_out(tx, &endings).await?, through, is_news: !endings.is_empty(), has_more })
}

/// While the clock was ahead, the app was told that periods had ended which have not. It now hears the truth.
async fn take_back(tx: &Tx, swept_through: Time) -> Result<()> {
    let mut after = tx.now;
    loop {
        let endings = tx.endings(after, swept_through, ENDINGS_A_BATCH).await?;
        let Some(last) = endings.last() else { return Ok(()) };
        after = last.at;
        let changed = |ending: Ending| Change::Access(ending.environment, None, Text::default(), ending.customer);
        tx.announce(&Vec::from_iter(endings.into_iter().map(changed))).await?;
    }
}

/// The customers for whom the end of a period ended an entitlement. A renewal in time ends none.
async fn ran_out(tx: &Tx, endings: &[Ending]) -> Result<BTreeSet<(Environment, Text)>> {
    let mut ran_out = BTreeSet::new();
    if endings.is_empty() {
        return Ok(ran_out);
    }
    let customers = tx.customers(&Vec::from_iter(endings.iter().map(|ending| ending.customer.clone()))).await?;
    let holders = endings.iter().zip(&customers).map(|(ending, customer)| Holder {
        ids: &customer.ids,
        environment: ending.environment,
        at: ending.at,
    });
    let holders = Vec::from_iter(holders);
    for (ending, periods) in endings.iter().zip(periods_noting_endings(tx, &holders).await?) {
        let just_before = entitlements(&periods, &tx.history, ending.at.plus(-1), ending.at);
        if just_before.values().any(|entitlement| entitlement.expires_at == Some(ending.at)) {
            ran_out.insert((ending.environment, ending.customer.clone()));
        }
    }
    Ok(ran_out)
}

/// Each holder's periods. Where their access will run out at a time that no charge has, a later sweep will look then.
pub async fn periods_noting_endings(tx: &Tx, holders: &[Holder<'_>]) -> Result<Vec<Vec<Period>>> {
    let all = periods(tx, &tx.history, holders).await?;
    let mut endings = Vec::new();
    for (holder, periods) in holders.iter().zip(&all) {
        for at in moved_endings(periods, &tx.history, holder.at) {
            endings.push(Ending { environment: holder.environment, customer: holder.ids[0].clone(), at });
        }
    }
    tx.expect_endings(&endings).await?;
    Ok(all)
}
