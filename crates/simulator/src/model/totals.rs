//! Money: sales by currency and creators' earnings.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use super::knowledge::Knowledge;
use crate::google::Amounts;
use crate::history::History;
use crate::history::catalog::{APPLE_COMMISSION, CREATOR_SHARE, EARNED_PER_COIN, HOLD_DAYS};
use crate::history::life::{Charge, Life};
use crate::time::days;
use crate::{Earnings, Environment, Market, Sales, Store};

/// Exact amounts, and how many charges they come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Expected<T> {
    pub amounts: T,
    charges: u32,
}

impl<T> Expected<T> {
    /// The ledger rounds each step of each charge to a millionth.
    pub fn tolerance(&self) -> Decimal {
        Decimal::new(3, 6) * Decimal::from(self.charges)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Totals {
    /// By environment and currency.
    pub sales: BTreeMap<(Environment, String), Expected<Sales>>,
    /// By environment, creator and currency, as if nothing had been paid out.
    pub earnings: BTreeMap<(Environment, String, String), Expected<Earnings>>,
}

impl Totals {
    pub(super) fn of(history: &History, knowledge: &Knowledge, gifts: &[(&'static str, i64)]) -> Self {
        let (life, mut totals) = (knowledge.life, Self::default());
        for index in knowledge.paid_charges() {
            let (charge, share) = (life.charges[index], knowledge.refunded_share(index));
            if life.streams[charge.stream].is_family_shared {
                continue;
            }
            let sold = if charge.at < history.start() { Decimal::ZERO } else { Decimal::ONE };
            let sale = sale(life, &charge, sold, share);
            let total = totals.sales.entry((life.environment, life.market.currency.to_owned())).or_default();
            total.amounts += sale;
            total.charges += 1;
            if let Some(creator) = knowledge.creator(index) {
                let total = totals.earnings_of(life, creator, life.market.currency);
                let stream = life.streams[charge.stream];
                let is_in_doubt = stream.is_in_bundle || stream.is_forgotten;
                let is_held = is_in_doubt || charge.at + days(HOLD_DAYS) > history.judged_at();
                let account = if is_held { &mut total.amounts.held } else { &mut total.amounts.payable };
                *account += sale.proceeds * CREATOR_SHARE;
                total.charges += 1;
            }
        }
        // Gifts are made during the run, whatever their virtual time, so they are still held.
        for &(creator, coins) in gifts {
            totals.earnings_of(life, creator, "USD").amounts.held += EARNED_PER_COIN * Decimal::from(coins);
        }
        totals
    }

    pub fn add(&mut self, other: &Self) {
        for (key, sales) in &other.sales {
            let total = self.sales.entry(key.clone()).or_default();
            total.amounts += sales.amounts;
            total.charges += sales.charges;
        }
        for (key, earnings) in &other.earnings {
            let total = self.earnings.entry(key.clone()).or_default();
            total.amounts.held += earnings.amounts.held;
            total.amounts.payable += earnings.amounts.payable;
            total.charges += earnings.charges;
        }
    }

    fn earnings_of(&mut self, life: &Life, creator: &str, currency: &str) -> &mut Expected<Earnings> {
        self.earnings.entry((life.environment, creator.to_owned(), currency.to_owned())).or_default()
    }
}

/// The money of selling the share `sold` of a charge and refunding the share `refunded`.
pub(super) fn sale(life: &Life, charge: &Charge, sold: Decimal, refunded: Decimal) -> Sales {
    let proceeds = match life.store {
        Store::Apple => apple_proceeds(life.market, charge.price()),
        Store::Google => Amounts::of(life.market, charge.unit_price, charge.quantity).revenue,
    };
    Sales { gross: charge.price() * sold, refunds: charge.price() * refunded, proceeds: proceeds * (sold - refunded) }
}

pub(crate) fn apple_proceeds(market: Market, price: Decimal) -> Decimal {
    market.without_tax(price) * (Decimal::ONE - APPLE_COMMISSION)
}
