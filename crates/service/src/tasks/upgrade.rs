//! Brings the projections under this release's rules.

use tillbook_ledger::fold::RULES;
use tillbook_postgres::{Gate, Tx};
use uuid::Uuid;

use super::Beat;
use crate::{Result, Service};

pub async fn run(service: Service, mut beat: Beat) {
    let stop = beat.stop.clone();
    while let Some(result) = stop.run_until_cancelled(service.finish_upgrade()).await {
        if beat.check(result).await.is_some() {
            return;
        }
    }
}

impl Service {
    /// Stops processes of earlier releases from folding, if this release's rules are newer.
    pub(crate) async fn adopt_rules(&self) -> Result<()> {
        if self.database.connect().await?.rules().await?.version >= RULES {
            return Ok(());
        }
        let mut tx = Tx::begin(self.database.connect().await?, Gate::Exclusive).await?;
        if tx.adopt_rules().await?.is_some() {
            self.log_reports_of_format_1(&mut tx).await?;
        }
        Ok(tx.commit().await?)
    }

    /// Seals the months that were closed without a seal, and refolds every stream that an earlier release folded.
    pub(crate) async fn finish_upgrade(&self) -> Result<()> {
        let rules = self.database.connect().await?.rules().await?;
        if rules.version != RULES {
            return Ok(());
        }
        self.seal_closed_months().await?;
        if rules.is_upgraded {
            return Ok(());
        }
        let mut cursor = Uuid::nil();
        loop {
            let refold = |mut tx: Tx| async move {
                let streams = tx.outdated_streams(cursor).await?;
                self.fold_what_can_be(&mut tx, &streams).await?;
                if streams.is_empty() {
                    tx.finish_upgrade().await?;
                }
                tx.commit().await?;
                Ok::<_, crate::Error>(streams)
            };
            let streams = self.database.transact(Gate::Shared, refold).await?;
            let Some(last) = streams.last() else { return Ok(()) };
            cursor = *last;
        }
    }
}
