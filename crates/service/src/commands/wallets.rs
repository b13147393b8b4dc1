//! Brings customers' wallets up to date for a command, and keeps them so until it ends.

use tillbook_ledger::record::Lot;
use tillbook_ledger::wallet::Wallet;
use tillbook_ledger::{Environment, Text};
use tillbook_postgres::Tx;
use tillbook_postgres::customers::{Customer, Holder};
use uuid::Uuid;

use crate::tasks::refuse_set_aside;
use crate::{Result, Service};

/// Whose wallets a command is about.
pub(super) struct Owner {
    pub id: Text,
    /// None leaves it to the customer.
    pub environment: Option<Environment>,
}

pub(super) struct Locked {
    /// One for each owner.
    pub customers: Vec<Customer>,
    /// Their lots with a refund whose size is not known yet, each with its stream.
    pub on_hold: Vec<(Uuid, Lot)>,
}

impl Service {
    /// Locks customers, and folds whatever has been acknowledged about their coins.
    pub(super) async fn lock_wallets(&self, tx: &mut Tx, owners: &[Owner]) -> Result<Locked> {
        let customers = tx.lock_customers(&Vec::from_iter(owners.iter().map(|owner| owner.id.clone()))).await?;
        let ids = Vec::from_iter(customers.iter().flat_map(|customer| customer.ids.clone()));
        let unsettled = tx.unsettled_streams_of(&ids).await?;
        if unsettled.is_empty() {
            return Ok(Locked { customers, on_hold: Vec::new() });
        }

        self.fold_what_can_be(tx, &unsettled).await?;
        let on_hold = tx.lots_on_hold(&unsettled).await?;
        // A lookup that has ended since the first fold holds nothing any more, and has logged what it found.
        // That fold may also have forwarded news to another of these customers' streams.
        let unsettled = [unsettled, tx.unsettled_streams_of(&ids).await?].concat();
        let set_aside = self.fold_what_can_be(tx, &unsettled).await?;
        let environments =
            owners.iter().zip(&customers).map(|(owner, customer)| customer.environment(owner.environment));
        refuse_set_aside(&set_aside, &Vec::from_iter(environments))?;
        Ok(Locked { customers, on_hold })
    }

    pub(super) async fn lock_wallets_of(
        &self,
        tx: &mut Tx,
        id: &Text,
        environment: Option<Environment>,
    ) -> Result<Customer> {
        Ok(self.lock_wallets(tx, &[Owner { id: id.clone(), environment }]).await?.customers.remove(0))
    }
}

pub(super) async fn balance(tx: &Tx, customer: &Customer, environment: Environment, wallet: &Text) -> Result<i128> {
    let lots = tx.open_lots(&[Holder { ids: &customer.ids, environment, at: tx.now }], &[wallet].into()).await?;
    Ok(Wallet::new(lots.into_iter().flatten().collect(), tx.now).balance())
}
