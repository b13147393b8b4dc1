//! The payments and refunds that reports list.

use rust_decimal::Decimal;

use super::Period;
use crate::google::FEE_PERCENT;
use crate::history::catalog::Product;
use crate::history::life::{Change, Event, Life};
use crate::time::Time;
use crate::{Environment, Market, Store};

/// A store, a product and a market.
pub(super) type Group = (Store, &'static str, Market);

#[derive(Clone, Debug)]
pub(super) struct Movement {
    pub store: Store,
    pub at: Time,
    /// Decides which period's report lists it.
    pub settled_at: Time,
    pub market: Market,
    pub product: &'static Product,
    pub unit_price: Decimal,
    pub quantity: u32,
    /// Of the charge; negative for a refund.
    pub share: Decimal,
    /// Google's.
    pub order_id: String,
    pub is_other_app: bool,
    /// The store kept a tenth of the price after tax more than the books can know.
    pub has_extra_fee: bool,
}

impl Movement {
    pub fn all_of(life: &Life) -> Vec<Self> {
        let mut refunded = vec![Decimal::ZERO; life.charges.len()];
        let mut movements = Vec::new();
        for (index, &Event { at, charge, change }) in life.events.iter().enumerate() {
            if change.is_payment() {
                movements.push(Self::new(life, charge, life.charges[charge].at, Decimal::ONE));
            }
            if let (Change::Upgraded { from }, Store::Apple) = (change, life.store) {
                movements.push(Self::new(life, from, at, -life.charges[from].unused_share(at)));
            }
            if let Some(renewal) =
                life.charges.iter().position(|it| change.is_payment() && it.replaced_by == Some(charge))
            {
                movements.push(Self::new(life, renewal, life.charges[renewal].at, -Decimal::ONE));
            }
            let share = life.snapshot(index).refund.map_or(Decimal::ZERO, |refund| refund.share);
            let before = std::mem::replace(&mut refunded[charge], share);
            if share != before {
                movements.push(Self::new(life, charge, at, before - share));
            }
        }
        movements.into_iter().flatten().collect()
    }

    /// None if no real money moved.
    fn new(life: &Life, index: usize, at: Time, share: Decimal) -> Option<Self> {
        let charge = life.charges[index];
        let is_paid = !charge.unit_price.is_zero() && !life.streams[charge.stream].is_family_shared;
        (is_paid && life.environment == Environment::Production).then(|| Self {
            store: life.store,
            at,
            settled_at: at,
            market: life.market,
            product: charge.product,
            unit_price: charge.unit_price,
            quantity: charge.quantity,
            share,
            order_id: if life.store == Store::Google { life.order_id(index) } else { String::new() },
            is_other_app: false,
            has_extra_fee: false,
        })
    }

    pub fn is_in(&self, period: Period) -> bool {
        self.store == period.store && (period.start..period.end).contains(&self.settled_at)
    }

    pub fn group(&self) -> Group {
        (self.store, self.product.name, self.market)
    }

    pub fn product_id(&self) -> String {
        let prefix = if self.is_other_app { "other." } else { "" };
        format!("{prefix}{}", self.product.id(self.store))
    }

    /// For a price after tax.
    pub fn extra_fee(&self, net: Decimal) -> Decimal {
        if self.has_extra_fee { net / Decimal::TEN } else { Decimal::ZERO }
    }

    pub fn google_fee_percent(&self) -> i64 {
        FEE_PERCENT + if self.has_extra_fee { 10 } else { 0 }
    }
}
