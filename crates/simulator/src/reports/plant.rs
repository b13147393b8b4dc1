//! Discrepancies put into reports on purpose, for reconciliation to name.

use anyhow::{Context, Result, ensure};
use rust_decimal::Decimal;

use super::{Period, Reports};
use crate::Store;
use crate::ids::order_id;
use crate::time::days;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Discrepancy {
    /// A sale from the end of one period is reported in the next.
    Timing,
    /// The store kept more of one sale than the books expect.
    Estimate,
    MissingFromBooks,
    MissingFromReport,
    OtherApp,
    BeforeOpening,
}

impl Discrepancy {
    pub const ALL: [Self; 6] = [
        Self::Timing,
        Self::Estimate,
        Self::MissingFromBooks,
        Self::MissingFromReport,
        Self::OtherApp,
        Self::BeforeOpening,
    ];
}

/// The sale that a discrepancy is about.
#[derive(Clone, Debug)]
pub struct Planted {
    /// Where it shows. A timing difference shows in the following period too.
    pub period: Period,
    pub product: String,
    pub country: &'static str,
    /// Empty for Apple.
    pub order_id: String,
}

impl Reports {
    /// Changes one store's reports. Each kind of discrepancy takes a sale of its own.
    pub fn plant(&mut self, store: Store, discrepancy: Discrepancy) -> Result<Planted> {
        let periods = self.periods(store);
        let period = match (discrepancy, periods.as_slice()) {
            (Discrepancy::BeforeOpening, [first, ..]) => Some(*first),
            (Discrepancy::Timing, [.., period, _]) => Some(*period),
            (Discrepancy::Timing, _) => None,
            _ => periods.last().copied(),
        };
        let period = period.context("the history is too short for this discrepancy")?;
        let position = self.untouched_sale(period).context("the period has too few sales")?;
        let mut sale = self.movements[position].clone();
        self.touched.push(sale.group());
        match discrepancy {
            Discrepancy::Timing => {
                sale.settled_at = period.end + days(1);
                self.movements[position] = sale.clone();
            }
            Discrepancy::Estimate => self.movements[position].has_extra_fee = true,
            Discrepancy::MissingFromReport => _ = self.movements.remove(position),
            Discrepancy::MissingFromBooks | Discrepancy::OtherApp | Discrepancy::BeforeOpening => {
                if store == Store::Google {
                    sale.order_id =
                        order_id(99_000_000_000_000_000 + self.movements.len() as u64 * 10 + discrepancy as u64);
                }
                sale.is_other_app = discrepancy == Discrepancy::OtherApp;
                if discrepancy == Discrepancy::BeforeOpening {
                    ensure!(period.start < self.history.start(), "the first period starts with the opening");
                    (sale.at, sale.settled_at) = (period.start, period.start);
                }
                self.movements.push(sale.clone());
            }
        }
        Ok(Planted { period, product: sale.product_id(), country: sale.market.country, order_id: sale.order_id })
    }

    /// The period's last sale in a group that has no discrepancy yet: Apple's reports are matched by group, so
    /// two in one group could cancel out.
    fn untouched_sale(&self, period: Period) -> Option<usize> {
        self.movements
            .iter()
            .rposition(|sale| sale.is_in(period) && sale.share == Decimal::ONE && !self.touched.contains(&sale.group()))
    }
}
