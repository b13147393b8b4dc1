//! Runs payouts, and checks what they pay.

use std::collections::BTreeMap;

use anyhow::Result;
use chrono::Utc;
use rust_decimal::Decimal;
use serde::Deserialize;
use serde_json::json;

use super::books::{Account, entry};
use crate::history::catalog::{CREATORS, minimum_payout};
use crate::{Client, Earnings, Environment, Market};

/// What payout runs said they paid.
#[derive(Default)]
pub(super) struct Payouts {
    pub faults: Vec<String>,
    pub paid: BTreeMap<Account, Decimal>,
}

#[derive(Deserialize)]
struct Payout {
    creator: String,
    currency: String,
    amount: Decimal,
}

impl Payouts {
    /// A run must pay what was payable and at least the minimum. Holds end by the real clock, so it may pay
    /// anything between what was payable just before it and just after.
    pub async fn run(&mut self, client: &Client) -> Result<()> {
        let started_at = Utc::now();
        let mut answer = client.command("payout-runs", &json!({})).await?.ok()?;
        let payouts: Vec<Payout> = serde_json::from_value(answer["payouts"].take())?;
        let ended_at = Utc::now();
        for creator in CREATORS {
            let (earlier, later) =
                (client.creator_at(creator, started_at).await?, client.creator_at(creator, ended_at).await?);
            for (currency, Earnings { payable: least, .. }) in earlier {
                let Some(market) = Market::ALL.into_iter().find(|market| market.currency == currency) else { continue };
                let (most, minimum) = (entry(&later, &currency).payable, minimum_payout(market));
                let payout = payouts.iter().find(|payout| payout.creator == creator && payout.currency == currency);
                let is_right = payout.map_or(least < minimum, |&Payout { amount, .. }| {
                    let is_all = least < Decimal::new(1, market.digits) && most >= Decimal::ZERO;
                    is_all && amount >= minimum && amount == market.round(amount)
                });
                if !is_right {
                    let amount = payout.map_or(Decimal::ZERO, |payout| payout.amount);
                    self.faults
                        .push(format!("a payout run paid {creator} {amount} {currency} and left {least} payable"));
                }
            }
        }
        for Payout { creator, currency, amount } in payouts {
            *self.paid.entry((Environment::Production, creator, currency)).or_default() += amount;
        }
        Ok(())
    }
}
