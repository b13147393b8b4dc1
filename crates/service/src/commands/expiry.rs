//! Books the expiry of coins. Balances do not wait for this: they judge expiry when they are read.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use tillbook_ledger::Environment;
use tillbook_ledger::record::Lot;
use tillbook_ledger::wallet::Wallet;
use tillbook_postgres::customers::Holder;
use tillbook_postgres::log::NewEvent;
use tillbook_postgres::{Gate, Lock, Tx};
use uuid::Uuid;

use super::wallets::Owner;
use crate::{Code, Result, Service};

const LOTS_A_BATCH: i64 = 64;

impl Service {
    /// Works for about `budget`, and returns whether every lot whose time is up has been dealt with.
    pub(crate) async fn lapse_lots(&self, environment: Environment, budget: Duration) -> Result<bool> {
        let (began, mut skipped, mut limit) = (Instant::now(), 0, LOTS_A_BATCH);
        while began.elapsed() < budget {
            let connection = self.database.connect().await?;
            let lots = connection.lapsing_lots(environment, connection.present().await?.0, skipped, limit).await?;
            drop(connection);
            if lots.is_empty() {
                return Ok(skipped == 0);
            }
            match self.database.transact(Gate::Shared, |tx| self.lapse(tx, &lots)).await {
                Ok(()) => self.wake.announcer.notify_one(),
                // Find the lot whose stream is set aside, and go past it.
                Err(error) if error.code() == Code::StreamSetAside => {
                    (skipped, limit) = (skipped + i64::from(limit == 1), 1)
                }
                Err(error) => return Err(error),
            }
        }
        Ok(false)
    }

    async fn lapse(&self, mut tx: Tx, due: &[Lot]) -> Result<()> {
        let owners = due.iter().map(|lot| Owner { id: lot.customer.clone(), environment: Some(lot.environment) });
        let customers = self.lock_wallets(&mut tx, &Vec::from_iter(owners)).await?.customers;
        let wallets: BTreeSet<_> =
            due.iter().zip(&customers).map(|(lot, customer)| (lot.environment, &customer.ids, &lot.wallet)).collect();
        let holders: Vec<_> =
            wallets.iter().map(|(environment, ids, _)| Holder { ids, environment: *environment, at: tx.now }).collect();
        let events = loop {
            let lots = tx.open_lots(&holders, &wallets.iter().map(|wallet| wallet.2).collect()).await?;
            let decided = wallets.iter().zip(lots).flat_map(|((.., wallet), mut lots)| {
                lots.retain(|(_, lot)| lot.wallet == **wallet);
                Wallet::new(lots, tx.now).lapse(Uuid::now_v7())
            });
            let events: Vec<NewEvent> = decided.map(|decided| NewEvent::from(&decided)).collect();
            if !tx.lock(Lock::Claim, events.iter().map(|event| event.stream)).await? {
                break events;
            }
        };
        self.record(&mut tx, &events).await?;
        Ok(tx.commit().await?)
    }
}
