//! What creators have earned.

use std::collections::BTreeMap;

use serde::Serialize;
use tillbook_ledger::{Environment, Text, Time, money};
use tillbook_postgres::Connection;
use utoipa::ToSchema;

use crate::error::party;
use crate::{Result, Service};

#[derive(Debug, Default, Serialize, ToSchema)]
pub struct CreatorState {
    /// By currency.
    pub balances: BTreeMap<String, CreatorBalance>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct CreatorBalance {
    pub held: String,
    /// Negative after a clawback of money that was already paid.
    pub payable: String,
    pub paid: String,
}

pub(crate) async fn creator_states(
    connection: &Connection,
    environment: Environment,
    creators: &[Text],
    at: Time,
) -> Result<BTreeMap<Text, CreatorState>> {
    let mut states: BTreeMap<Text, CreatorState> = BTreeMap::new();
    if creators.is_empty() {
        return Ok(states);
    }
    for earnings in connection.earnings(environment, creators, at).await? {
        let [held, payable, paid] =
            [earnings.held, earnings.payable, earnings.paid].map(|amount| money::format(amount, &earnings.currency));
        states
            .entry(earnings.creator)
            .or_default()
            .balances
            .insert(earnings.currency.into(), CreatorBalance { held, payable, paid });
    }
    Ok(states)
}

impl Service {
    pub async fn creator(&self, id: &str, environment: Environment, at: Option<Time>) -> Result<CreatorState> {
        let (id, connection) = (party("id", id)?, self.database.read().await?);
        let at = match at {
            Some(at) => at,
            None => connection.present().await?.0,
        };
        Ok(creator_states(&connection, environment, std::slice::from_ref(&id), at)
            .await?
            .remove(&id)
            .unwrap_or_default())
    }
}
