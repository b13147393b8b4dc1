//! Coins and access that nobody bought: promotions, adjustments and complimentary entitlements.

use serde::{Deserialize, Serialize};
use tillbook_ledger::event::{Event, Given, Grant, GrantSource};
use tillbook_ledger::{Text, Time};
use tillbook_postgres::Tx;
use tillbook_postgres::customers::Customer;
use tillbook_postgres::log::NewEvent;
use utoipa::ToSchema;
use uuid::Uuid;

use super::spends::Spent;
use super::wallets::balance;
use super::{Context, Once, known_wallet, positive_coins, reason, required_reason};
use crate::error::party;
use crate::{Code, Result, Service};

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Promotion {
    pub wallet: String,
    #[schema(minimum = 1, maximum = 1000000000000_i64)]
    pub amount: i64,
    pub expires_at: Option<Time>,
    pub reason: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Adjustment {
    pub wallet: String,
    /// Negative to take coins away; the balance may go below zero.
    #[schema(minimum = -1000000000000_i64, maximum = 1000000000000_i64)]
    pub amount: i64,
    pub reason: String,
    /// Whether added coins earn for creators as bought ones do.
    #[serde(default)]
    pub paid: bool,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Complimentary {
    pub entitlement: String,
    pub expires_at: Time,
    pub reason: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Created {
    pub id: Uuid,
}

/// A grant, but for whom and in which environment.
struct Giving {
    source: GrantSource,
    given: Given,
    expires_at: Option<Time>,
    reason: Text,
}

impl Service {
    pub async fn promote(&self, context: Context, customer: &str, promotion: Promotion) -> Result<Spent> {
        let given = Given::Coins {
            wallet: promotion.wallet.as_str().into(),
            coins: positive_coins(promotion.amount)?,
            promotional: true,
        };
        let reason = reason(promotion.reason.as_deref().unwrap_or_default())?;
        let (customer, giving) = (
            party("id", customer)?,
            Giving { source: GrantSource::Promotion, given, expires_at: promotion.expires_at, reason },
        );
        self.grant_coins(&context, context.once("grant", &customer, &promotion)?, customer, &promotion.wallet, giving)
            .await
    }

    pub async fn adjust(&self, context: Context, customer: &str, adjustment: Adjustment) -> Result<Spent> {
        positive_coins(adjustment.amount.saturating_abs())?;
        let given = Given::Coins {
            wallet: adjustment.wallet.as_str().into(),
            coins: adjustment.amount,
            promotional: !adjustment.paid,
        };
        let reason = required_reason(&adjustment.reason)?;
        let (customer, giving) =
            (party("id", customer)?, Giving { source: GrantSource::Adjustment, given, expires_at: None, reason });
        self.grant_coins(
            &context,
            context.once("adjustment", &customer, &adjustment)?,
            customer,
            &adjustment.wallet,
            giving,
        )
        .await
    }

    pub async fn entitle(&self, context: Context, customer: &str, asked: Complimentary) -> Result<Created> {
        let (customer, given) = (party("id", customer)?, Given::Entitlement(party("entitlement", &asked.entitlement)?));
        let reason = reason(asked.reason.as_deref().unwrap_or_default())?;
        let giving = Giving { source: GrantSource::Promotion, given, expires_at: Some(asked.expires_at), reason };
        self.command(Some(context.once("entitlement", &customer, &asked)?), async |tx| {
            let customer = tx.customer(&customer).await?;
            Ok(Created { id: self.grant(tx, &context, &customer, &giving).await? })
        })
        .await
    }

    async fn grant_coins(
        &self,
        context: &Context,
        once: Once,
        customer: Text,
        wallet: &str,
        giving: Giving,
    ) -> Result<Spent> {
        self.command(Some(once), async |tx| {
            let wallet = known_wallet(tx, wallet)?;
            let customer = self.lock_wallets_of(tx, &customer, context.environment).await?;
            let id = self.grant(tx, context, &customer, &giving).await?;
            Ok(Spent { id, balance: balance(tx, &customer, customer.environment(context.environment), &wallet).await? })
        })
        .await
    }

    /// A grant is a stream of its own, and its id is the stream's.
    async fn grant(&self, tx: &mut Tx, context: &Context, customer: &Customer, giving: &Giving) -> Result<Uuid> {
        if giving.expires_at.is_some_and(|expires_at| expires_at <= tx.now) {
            return Err(Code::InvalidField.in_field("expires_at", "must be in the future"));
        }
        let grant = Grant {
            environment: customer.environment(context.environment),
            customer: customer.id.clone(),
            source: giving.source,
            given: giving.given.clone(),
            expires_at: giving.expires_at,
            reason: giving.reason.clone(),
        };
        let id = Uuid::now_v7();
        self.record(tx, &[NewEvent::own(id, None, &Event::Granted(grant)).by(&context.caller.name)]).await?;
        Ok(id)
    }
}
