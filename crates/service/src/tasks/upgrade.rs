//! Brings the projections under this release's rules.

use tillbook_ledger::fold::RULES;
use tillbook_postgres::Gate;
use uuid::Uuid;

use super::Beat;
use crate::{Result, Service};

pub async fn run(service: Service, mut beat: Beat) {
    let stop = beat.stop.clone();
    while let Some(result) = stop.run_until_cancelled(service.refold_outdated()).await {
        if beat.check(result).await.is_some() {
            return;
        }
    }
}

impl Service {
    /// Stops processes of earlier releases from folding, if this release's rules are newer.
    pub(crate) async fn adopt_rules(&self) -> Result<()> {
        if self.database.connect().await?.rules().await?.0 < RULES {
            let tx = self.database.begin(Gate::Exclusive).await?;
            tx.adopt_rules().await?;
            tx.commit().await?;
        }
        Ok(())
    }

    /// Refolds every stream that an earlier release folded.
    pub(crate) async fn refold_outdated(&self) -> Result<()> {
        if self.database.connect().await?.rules().await? != (RULES, false) {
            return Ok(());
        }
        let mut cursor = Uuid::nil();
        loop {
            let mut tx = self.database.begin(Gate::Shared).await?;
            let streams = tx.outdated_streams(cursor).await?;
            self.fold_what_can_be(&mut tx, &streams).await?;
            if streams.is_empty() {
                tx.finish_upgrade().await?;
            }
            tx.commit().await?;
            let Some(last) = streams.last() else { return Ok(()) };
            cursor = *last;
        }
    }
}
