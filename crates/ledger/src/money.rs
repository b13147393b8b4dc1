//! Money is a whole number of millionths of a currency unit ("micros"). Rates and shares are exact fractions.

use std::cmp::Ordering;

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use serde::{Deserialize, Serialize};

pub const MICROS: i64 = 1_000_000;
/// The largest amount in one entry. A correction holds the difference of two, which must fit 64 bits.
pub const MAX_MICROS: i64 = i64::MAX / 2;
pub const MAX_COINS: i64 = 1_000_000_000_000;

/// An exact, non-negative fraction in lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ratio {
    numerator: i64,
    denominator: i64,
}

impl Ratio {
    pub const ZERO: Self = Self { numerator: 0, denominator: 1 };
    pub const ONE: Self = Self { numerator: 1, denominator: 1 };

    fn new(numerator: i64, denominator: i64) -> Self {
        let (mut divisor, mut rest) = (denominator, numerator);
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        Self { numerator: numerator / divisor, denominator: denominator / divisor }
    }

    /// `part` of `whole`, held between none and all.
    pub fn share(part: i64, whole: i64) -> Self {
        if whole <= 0 { Self::ZERO } else { Self::new(part.clamp(0, whole), whole) }
    }

    /// None for a negative number, or one with more than 18 digits.
    pub fn from_decimal(value: Decimal) -> Option<Self> {
        let value = value.normalize();
        let numerator = i64::try_from(value.mantissa()).ok().filter(|number| (0..10_i64.pow(18)).contains(number))?;
        Some(Self::new(numerator, 10_i64.checked_pow(value.scale())?))
    }

    pub fn to_decimal(self) -> Decimal {
        (Decimal::from(self.numerator) / Decimal::from(self.denominator)).normalize()
    }

    pub fn complement(self) -> Self {
        Self::share(self.denominator - self.numerator, self.denominator)
    }

    pub fn inverse(self) -> Option<Self> {
        (self.numerator > 0).then_some(Self { numerator: self.denominator, denominator: self.numerator })
    }

    /// This fraction of `amount`, rounded to the nearest whole number and halves away from zero.
    pub fn of(self, amount: i64) -> i64 {
        i64::try_from(self.of_total(amount.into())).expect("an amount fits 64 bits")
    }

    pub fn of_total(self, amount: i128) -> i128 {
        let (product, denominator) = (amount.strict_mul(self.numerator.into()), i128::from(self.denominator));
        (product + product.signum() * (denominator / 2)) / denominator
    }

    /// What is left of `gross` once a tax at this rate, which it includes, is taken out.
    pub fn net_of(self, gross: i64) -> i64 {
        Self::new(self.denominator, self.denominator + self.numerator).of(gross)
    }
}

impl Ord for Ratio {
    fn cmp(&self, other: &Self) -> Ordering {
        let cross = |a: &Self, b: &Self| i128::from(a.numerator) * i128::from(b.denominator);
        cross(self, other).cmp(&cross(other, self))
    }
}

impl PartialOrd for Ratio {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Divides an amount in proportion to `weights`, into parts that add up to it exactly. With no weight, the last has all.
pub fn divide(amount: i64, weights: &[i64]) -> Vec<i64> {
    let whole = weights.iter().fold(0, |sum, weight| weight.saturating_add(sum));
    let mut weight_so_far = 0_i64;
    let mut given = 0;
    let mut parts = Vec::with_capacity(weights.len());
    for (count, weight) in (1..).zip(weights) {
        weight_so_far = weight_so_far.saturating_add(*weight);
        let due = if count == weights.len() { amount } else { Ratio::share(weight_so_far, whole).of(amount) };
        parts.push(due - given);
        given = due;
    }
    parts
}

pub fn is_currency(code: &str) -> bool {
    iso_currency::Currency::from_code(code).is_some()
}

/// Whether a unit of the journal counts coins. Wallet names are lower case, currency codes upper case.
pub fn is_wallet(unit: &str) -> bool {
    unit.starts_with(|first: char| first.is_ascii_lowercase())
}

fn minor_digits(currency: &str) -> u32 {
    let exponent = iso_currency::Currency::from_code(currency).and_then(|currency| currency.exponent());
    exponent.map_or(2, u32::from).min(6)
}

/// The micros in a currency's smallest coin.
pub fn minor_unit(currency: &str) -> i64 {
    10_i64.pow(6 - minor_digits(currency))
}

/// None when `amount` is finer than a millionth or too large.
pub fn to_micros(amount: Decimal) -> Option<i64> {
    let micros = amount.checked_mul(MICROS.into()).filter(|micros| micros.fract().is_zero())?;
    micros.to_i64().filter(|micros| micros.unsigned_abs() <= MAX_MICROS as u64)
}

/// Coins as a whole number; money with its currency's usual decimals, and more only where they are needed.
pub fn format(amount: impl Into<i128>, unit: &str) -> String {
    let amount = amount.into();
    if is_wallet(unit) {
        return amount.to_string();
    }
    let (sign, micros) = (if amount < 0 { "-" } else { "" }, amount.unsigned_abs());
    let mut text = format!("{sign}{}.{:06}", micros / MICROS as u128, micros % MICROS as u128);
    let shortest = text.len() - 6 + minor_digits(unit) as usize;
    text.truncate(shortest + text[shortest..].trim_end_matches('0').len());
    text.truncate(text.trim_end_matches('.').len());
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_round_to_nearest_and_away_from_zero() {
        let third = Ratio::share(10, 30);
        assert_eq!([third.of(100), third.of(200), third.of(-200), Ratio::share(1, 2).of(5)], [33, 67, -67, 3]);
        assert_eq!(Ratio::share(7, 5), Ratio::ONE);
        assert_eq!(Ratio::share(19, 100).net_of(11_900_000), 10_000_000);
    }

    #[test]
    fn amounts_keep_the_digits_of_their_currency() {
        let texts = [(3_500_000, "USD"), (-5_000, "USD"), (1_100_000_000, "JPY"), (500_000, "JPY"), (70, "coins")];
        assert_eq!(texts.map(|(amount, unit)| format(amount, unit)), ["3.50", "-0.005", "1100", "0.5", "70"]);
    }
}
