//! What is sold, and on which terms.

mod changes;
mod check;
mod history;

use std::collections::BTreeMap;

use chrono::NaiveDate;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

pub use self::changes::changes;
pub use self::check::CatalogError;
pub use self::history::{Exchange, History, Terms, Version};
use crate::{Text, Time};

/// One version, as written in `catalog.toml`. It is logged with its defaults filled in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Catalog {
    pub opens_at: Time,
    #[serde(default)]
    pub apple: AppleTerms,
    #[serde(default)]
    pub google: GoogleTerms,
    #[serde(default)]
    pub payouts: PayoutTerms,
    #[serde(default)]
    pub currencies: Currencies,
    #[serde(default)]
    pub wallets: BTreeMap<Text, Wallet>,
    #[serde(default)]
    pub products: Vec<Product>,
    /// Not a setting. Release 0.1 left `coins_expire_days` unused for one-time purchases, and the versions that it
    /// logged go on meaning that.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub expires_one_time_coins: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct AppleTerms {
    pub commission: Decimal,
    pub commission_after_one_year: Decimal,
    pub rates: Vec<StorefrontRate>,
}

impl Default for AppleTerms {
    fn default() -> Self {
        Self { commission: Decimal::new(30, 2), commission_after_one_year: Decimal::new(15, 2), rates: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StorefrontRate {
    pub storefront: Text,
    pub from: NaiveDate,
    pub tax: Option<Decimal>,
    pub commission: Option<Decimal>,
    pub commission_after_one_year: Option<Decimal>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct GoogleTerms {
    /// Only for an order that does not state its proceeds, such as one first seen after its refund.
    pub commission: Decimal,
}

impl Default for GoogleTerms {
    fn default() -> Self {
        Self { commission: Decimal::new(15, 2) }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct PayoutTerms {
    pub hold_days: u16,
    pub minimum: BTreeMap<Text, Decimal>,
    pub refunded_gifts: RefundedGifts,
}

impl Default for PayoutTerms {
    fn default() -> Self {
        Self { hold_days: 75, minimum: BTreeMap::new(), refunded_gifts: RefundedGifts::ClawBack }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RefundedGifts {
    ClawBack,
    Debt,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Currencies {
    pub reporting: Option<Text>,
    pub payout: Option<Text>,
    pub rates: Vec<ExchangeRate>,
}

/// From this date, one unit of `currency` is worth `rate` units of `to`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExchangeRate {
    pub from: NaiveDate,
    pub currency: Text,
    pub to: Text,
    pub rate: Decimal,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wallet {
    pub creator_earns: Option<CoinValue>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CoinValue {
    pub amount: Decimal,
    pub currency: Text,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Product {
    pub apple: Option<Text>,
    pub google: Option<Text>,
    pub grants: BTreeMap<Text, i64>,
    /// Its coins expire this many days after the period or pass that granted them, or else after the purchase.
    pub coins_expire_days: Option<u16>,
    pub entitlements: Vec<Text>,
    /// How long a one-time purchase or a non-renewing subscription gives access.
    pub access_days: Option<u16>,
    pub creator: Option<Text>,
    pub creator_share: Option<Decimal>,
    /// Overrides whether a Google Play purchase is consumed, so that it can be bought again.
    pub consumable: Option<bool>,
}

impl Product {
    pub fn is_consumable(&self) -> bool {
        let is_used_up = self.entitlements.is_empty() && (!self.grants.is_empty() || self.creator_share.is_some());
        self.consumable.unwrap_or(is_used_up || self.access_days.is_some())
    }

    pub fn needs_creator(&self) -> bool {
        self.creator_share.is_some() || self.entitlements.iter().any(|name| name.contains(CREATOR_PLACEHOLDER))
    }
}

/// The ids under which the catalog may list what a charge is for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Listing {
    pub id: Text,
    /// Applies where the catalog lacks `id`.
    pub fallback: Option<Text>,
}

impl Listing {
    pub fn of(id: Text) -> Self {
        Self { id, fallback: None }
    }

    /// The more exact comes first.
    pub fn ids(&self) -> impl Iterator<Item = &Text> {
        [&self.id].into_iter().chain(&self.fallback)
    }
}

pub const CREATOR_PLACEHOLDER: &str = "{creator}";

/// Whether Apple adds tax to the price in this country, instead of including it.
fn adds_tax(country: &str) -> bool {
    matches!(country, "US" | "CA")
}
