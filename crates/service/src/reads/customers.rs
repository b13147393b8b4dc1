//! A customer's balances and entitlements.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures_util::TryFutureExt;
use serde::Serialize;
use tillbook_ledger::access::{self, Entitlement, Period};
use tillbook_ledger::catalog::History;
use tillbook_ledger::wallet::Wallet;
use tillbook_ledger::{Environment, Text, Time};
use tillbook_postgres::Connection;
use tillbook_postgres::customers::Holder;
use utoipa::ToSchema;

use crate::error::party;
use crate::{Result, Service};

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct CustomerState {
    /// Coins by wallet. A negative balance is debt.
    #[schema(value_type = BTreeMap<String, i64>)]
    pub balances: BTreeMap<Text, i128>,
    pub entitlements: BTreeMap<String, Entitlement>,
}

pub(crate) type Balances = BTreeMap<Text, i128>;
pub(crate) type Entitlements = BTreeMap<String, Entitlement>;

pub struct Asked {
    id: Text,
    environment: Option<Environment>,
    at: Option<Time>,
}

impl Service {
    pub async fn customer(
        &self,
        id: &str,
        environment: Option<Environment>,
        at: Option<Time>,
    ) -> Result<CustomerState> {
        self.customer_reads.submit(Asked { id: party("id", id)?, environment, at }).await
    }
}

pub(crate) async fn read_batch(service: Service, asked: Arc<[Asked]>) -> Result<Vec<Result<CustomerState>>> {
    let (connection, ids) =
        (service.database.connect().await?, Vec::from_iter(asked.iter().map(|asked| asked.id.clone())));
    let ((now, history), customers) = futures_util::try_join!(connection.present(), connection.customers(&ids))?;
    let holders = asked.iter().zip(&customers).map(|(asked, customer)| Holder {
        ids: &customer.ids,
        environment: customer.environment(asked.environment),
        at: asked.at.unwrap_or(now),
    });
    let holders = Vec::from_iter(holders);
    // The check is sent last, so it also sees tables that were emptied while the others waited for them.
    let (balances, entitled, ()) = futures_util::try_join!(
        balances(&connection, &history, &holders),
        entitled(&connection, &history, &holders, now),
        connection.require_whole().err_into()
    )?;
    Ok(balances
        .into_iter()
        .zip(entitled)
        .map(|(balances, entitlements)| Ok(CustomerState { balances, entitlements }))
        .collect())
}

pub(crate) async fn balances(
    connection: &Connection,
    history: &History,
    holders: &[Holder<'_>],
) -> Result<Vec<Balances>> {
    let lots = connection.shown_lots(holders, &history.wallets()).await?;
    let balances = holders.iter().zip(lots).map(|(holder, lots)| {
        let mut by_wallet: BTreeMap<Text, Vec<_>> = BTreeMap::new();
        lots.into_iter().for_each(|lot| by_wallet.entry(lot.1.wallet.clone()).or_default().push(lot));
        by_wallet.into_iter().map(|(name, lots)| (name, Wallet::new(lots, holder.at).balance())).collect()
    });
    Ok(balances.collect())
}

pub(crate) async fn entitled(
    connection: &Connection,
    history: &History,
    holders: &[Holder<'_>],
    now: Time,
) -> Result<Vec<Entitlements>> {
    let periods = periods(connection, history, holders).await?;
    Ok(holders
        .iter()
        .zip(periods)
        .map(|(holder, periods)| access::entitlements(&periods, history, holder.at, now))
        .collect())
}

pub(crate) async fn periods(
    connection: &Connection,
    history: &History,
    holders: &[Holder<'_>],
) -> Result<Vec<Vec<Period>>> {
    let ids: Vec<&str> = history.entitling_products().map(Text::as_str).collect();
    Ok(connection.periods(holders, &ids).await?)
}
