//! What a handler that acts on every delivery would have made of a history.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use super::totals::sale;
use super::wallet::share_of;
use super::{Action, Script};
use crate::history::History;
use crate::history::life::{Change, Event};
use crate::{Environment, Sales};

/// Production only.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Figures {
    /// By currency.
    pub sales: BTreeMap<String, Sales>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Comparison {
    pub model: Figures,
    /// Books a sale for each purchase or renewal that is delivered, takes back the stated share for each
    /// refund, and books the whole again for each reversal.
    pub naive: Figures,
    /// The customers whose coins the naive handler gets wrong.
    pub wrong_balances: u64,
}

impl History {
    /// Needs no service.
    pub fn comparison(&self) -> Comparison {
        let mut comparison = Comparison::default();
        self.lives().for_each(|life| comparison.add(&Script::new(self, life)));
        comparison
    }
}

impl Comparison {
    pub(crate) fn add(&mut self, script: &Script) {
        if script.life.environment == Environment::Sandbox {
            return;
        }
        for ((_, currency), sales) in &script.totals.sales {
            *self.model.sales.entry(currency.clone()).or_default() += sales.amounts;
        }
        let (sales, coins) = act_on_every_delivery(script);
        *self.naive.sales.entry(script.life.market.currency.to_owned()).or_default() += sales;
        self.wrong_balances += u64::from(coins != script.coins_sold);
    }
}

fn act_on_every_delivery(Script { life, actions, .. }: &Script) -> (Sales, i64) {
    let (mut sales, mut coins) = (Sales::default(), 0);
    for (_, action) in actions {
        let &Action::Deliver { event, .. } = action else { continue };
        let Event { charge, change, .. } = life.events[event];
        let charge = life.charges[charge];
        let (sold, refunded) = match change {
            _ if life.streams[charge.stream].is_family_shared || charge.unit_price.is_zero() => continue,
            Change::Refunded { share } => (Decimal::ZERO, share),
            Change::RefundReversed => (Decimal::ZERO, Decimal::NEGATIVE_ONE),
            _ if change.is_payment() => (Decimal::ONE, Decimal::ZERO),
            _ => continue,
        };
        sales += sale(life, &charge, sold, refunded);
        coins += share_of(charge.product.coins * i64::from(charge.quantity), sold - refunded);
    }
    (sales, coins)
}
