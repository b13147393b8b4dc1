//! The countries in which simulated customers buy.

use rust_decimal::{Decimal, RoundingStrategy};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Market {
    /// Three letters, as in Apple's transactions.
    pub storefront: &'static str,
    pub storefront_id: &'static str,
    /// Two letters, as in Google's orders and both stores' reports.
    pub country: &'static str,
    pub currency: &'static str,
    /// Digits of the currency's minor unit.
    pub digits: u32,
    /// The tax that prices include.
    pub tax_percent: u32,
    /// What a dollar buys, in hundredths of the currency.
    pub dollar_hundredths: u32,
}

impl Market {
    pub const USA: Self = Self::new(["USA", "143441", "US", "USD"], 2, 0, 100);
    pub const GERMANY: Self = Self::new(["DEU", "143443", "DE", "EUR"], 2, 19, 100);
    pub const FRANCE: Self = Self::new(["FRA", "143442", "FR", "EUR"], 2, 20, 100);
    pub const BRITAIN: Self = Self::new(["GBR", "143444", "GB", "GBP"], 2, 20, 80);
    pub const JAPAN: Self = Self::new(["JPN", "143462", "JP", "JPY"], 0, 10, 16_000);
    pub const ALL: [Self; 5] = [Self::USA, Self::GERMANY, Self::FRANCE, Self::BRITAIN, Self::JAPAN];

    const fn new(names: [&'static str; 4], digits: u32, tax_percent: u32, dollar_hundredths: u32) -> Self {
        let [storefront, storefront_id, country, currency] = names;
        Self { storefront, storefront_id, country, currency, digits, tax_percent, dollar_hundredths }
    }

    pub fn tax_rate(self) -> Decimal {
        Decimal::new(self.tax_percent.into(), 2)
    }

    pub fn per_dollar(self) -> Decimal {
        Decimal::new(self.dollar_hundredths.into(), 2)
    }

    pub fn without_tax(self, price: Decimal) -> Decimal {
        price / (Decimal::ONE + self.tax_rate())
    }

    /// To the nearest minor unit.
    pub fn round(self, amount: Decimal) -> Decimal {
        amount.round_dp_with_strategy(self.digits, RoundingStrategy::MidpointAwayFromZero)
    }
}
