//! Small chores on a timer: roll-ups, coin expiry, acknowledgements, renewals, statistics and vacuuming.

use std::time::Duration;

use tillbook_ledger::Environment;
use tillbook_postgres::Gate;
use tillbook_postgres::rollups::Rollup;

use super::Beat;
use crate::{Result, Service};

const TICK: Duration = Duration::from_secs(1);
/// Daily totals are rolled up less often, since the same rows change again and again.
const TICKS_A_ROUND: u64 = 5;

pub async fn run(service: Service, mut beat: Beat) {
    // None at first, so that what an earlier process left is tidied.
    let mut tidied_at = None;
    for tick in 1.. {
        beat.sleep(TICK).await;
        if !beat.goes_on() {
            return;
        }
        let folded = Some(service.metrics.events_folded.get());
        let (is_round, has_worked) = (tick % TICKS_A_ROUND == 0, folded != tidied_at);
        if beat.check(chores(&service, is_round, has_worked).await).await.is_some() && is_round {
            tidied_at = folded;
        }
    }
}

async fn chores(service: &Service, is_round: bool, has_worked: bool) -> Result<()> {
    service.save_repeats().await?;
    let tx = service.database.begin(Gate::Shared).await?;
    tx.roll_up(Rollup::Earnings).await?;
    if is_round {
        tx.roll_up(Rollup::Totals).await?;
        tx.roll_up(Rollup::Deliveries).await?;
    }
    tx.commit_lazily().await?;
    if is_round {
        service.database.connect().await?.recover_from_clock_change().await?;
        service.sweep_acknowledgements().await?;
        service.sweep_renewals().await?;
    }
    if is_round && has_worked {
        service.database.scan().await?.vacuum_queues().await?;
    }
    service.lapse_lots(Environment::Production, TICK).await?;
    service.lapse_lots(Environment::Sandbox, TICK).await.map(drop)
}
