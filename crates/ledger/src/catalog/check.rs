//! Reads a catalog file and refuses one that could not be booked from.

use std::collections::HashSet;

use rust_decimal::Decimal;

use super::{Catalog, Product, adds_tax};
use crate::money::{self, MAX_COINS, MICROS, Ratio};
use crate::{Text, id};

/// With `MAX_COINS`, keeps the earning from any one gift within an entry's range.
const MAX_COIN_VALUE: i64 = 1_000 * MICROS;

#[derive(Debug, thiserror::Error)]
pub enum CatalogError {
    #[error(transparent)]
    Syntax(#[from] toml::de::Error),
    #[error("{key}: {cause}")]
    Value { key: String, cause: String },
}

type Checked = Result<(), CatalogError>;

fn require(holds: bool, key: impl Into<String>, cause: impl Into<String>) -> Checked {
    if holds { Ok(()) } else { Err(CatalogError::Value { key: key.into(), cause: cause.into() }) }
}

fn fraction(value: Option<Decimal>, key: String) -> Checked {
    let fits = |value| Ratio::from_decimal(value).is_some_and(|share| share <= Ratio::ONE);
    require(value.is_none_or(fits), key, "must be a fraction from 0 to 1, such as \"0.30\"")
}

fn currency(code: &str, key: String) -> Checked {
    require(money::is_currency(code), key, format!("`{code}` is not an ISO 4217 currency code such as USD"))
}

/// TOML has types of its own for dates, which the log's JSON spells as text.
fn to_json(value: toml::Value) -> serde_json::Value {
    match value {
        toml::Value::Datetime(time) => time.to_string().into(),
        toml::Value::Array(items) => items.into_iter().map(to_json).collect(),
        toml::Value::Table(table) => table.into_iter().map(|(key, value)| (key, to_json(value))).collect(),
        scalar => serde_json::to_value(scalar).unwrap_or_default(),
    }
}

impl Catalog {
    pub fn parse(text: &str) -> Result<Self, CatalogError> {
        let json = to_json(toml::Value::Table(toml::from_str(text)?));
        let mut catalog: Self = serde_path_to_error::deserialize(json).map_err(|error| {
            let key = if error.path().iter().len() == 0 { "top level".into() } else { error.path().to_string() };
            CatalogError::Value { key, cause: error.into_inner().to_string() }
        })?;
        require(!catalog.expires_one_time_coins, "expires_one_time_coins", "is not a setting")?;
        catalog.expires_one_time_coins = catalog.products.iter().any(|product| product.coins_expire_days.is_some());
        catalog.check_rates()?;
        catalog.check_currencies()?;
        catalog.check_wallets()?;
        catalog.check_products()?;
        Ok(catalog)
    }

    /// The text that `parse` reads as this catalog.
    pub fn to_toml(&self) -> String {
        toml::to_string(&Self { expires_one_time_coins: false, ..self.clone() }).expect("a catalog is a table")
    }

    fn check_rates(&self) -> Checked {
        fraction(Some(self.apple.commission), "apple.commission".into())?;
        fraction(Some(self.apple.commission_after_one_year), "apple.commission_after_one_year".into())?;
        fraction(Some(self.google.commission), "google.commission".into())?;
        let mut seen = HashSet::new();
        for (index, rate) in self.apple.rates.iter().enumerate() {
            let key = |field| format!("apple.rates[{index}].{field}");
            let known = rate.storefront.len() == 3 && id::country(&rate.storefront).len() == 2;
            require(known, key("storefront"), "must be a three-letter country code such as DEU")?;
            require(seen.insert((&rate.storefront, rate.from)), key("from"), "the storefront has this date twice")?;
            fraction(rate.tax, key("tax"))?;
            let is_used = !adds_tax(&id::country(&rate.storefront)) || rate.tax.is_none_or(|tax| tax.is_zero());
            require(is_used, key("tax"), "prices there do not include tax, so none can be taken out of them")?;
            fraction(rate.commission, key("commission"))?;
            fraction(rate.commission_after_one_year, key("commission_after_one_year"))?;
        }
        Ok(())
    }

    fn check_currencies(&self) -> Checked {
        for (name, code) in [("reporting", &self.currencies.reporting), ("payout", &self.currencies.payout)] {
            code.iter().try_for_each(|code| currency(code, format!("currencies.{name}")))?;
        }
        let mut seen = HashSet::new();
        for (index, rate) in self.currencies.rates.iter().enumerate() {
            let key = |field| format!("currencies.rates[{index}].{field}");
            currency(&rate.currency, key("currency"))?;
            currency(&rate.to, key("to"))?;
            require(rate.to != rate.currency, key("to"), "must be another currency")?;
            let sensible = (Decimal::new(1, 7)..Decimal::from(10_000_000)).contains(&rate.rate);
            let exact = Ratio::from_decimal(rate.rate).is_some();
            require(sensible && exact, key("rate"), "must be above 0 and below 10000000, in at most 18 digits")?;
            let pair = (rate.currency.clone().min(rate.to.clone()), rate.currency.clone().max(rate.to.clone()));
            require(seen.insert((pair, rate.from)), key("from"), "these two currencies have this date twice")?;
        }
        for (code, amount) in &self.payouts.minimum {
            let key = format!("payouts.minimum.{code}");
            currency(code, key.clone())?;
            require(money::to_micros(*amount).is_some_and(|micros| micros >= 0), key, "must be an amount of money")?;
        }
        Ok(())
    }

    fn check_wallets(&self) -> Checked {
        for (name, wallet) in &self.wallets {
            let plain = name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_' || c == '-');
            let cause = "a name is up to 40 lower-case letters, digits, `_` and `-`, and starts with a letter";
            require(plain && money::is_wallet(name) && name.len() <= 40, format!("wallets.{name}"), cause)?;
            let Some(value) = &wallet.creator_earns else { continue };
            let key = |field| format!("wallets.{name}.creator_earns.{field}");
            currency(&value.currency, key("currency"))?;
            let fits = money::to_micros(value.amount).is_some_and(|micros| (0..=MAX_COIN_VALUE).contains(&micros));
            require(fits, key("amount"), "must be from 0 to 1000, with at most six decimals")?;
        }
        Ok(())
    }

    fn check_products(&mut self) -> Checked {
        let mut seen = HashSet::new();
        for (index, product) in self.products.iter_mut().enumerate() {
            let key = |field: &str| format!("products[{index}].{field}");
            let Product { apple, google, .. } = &*product;
            require(apple.is_some() || google.is_some(), key("apple"), "a product needs an `apple` or `google` id")?;
            for (store, product_id) in [("apple", apple), ("google", google)] {
                let Some(product_id) = product_id else { continue };
                checked_id(product_id, key(store))?;
                require(
                    seen.insert((store, product_id.clone())),
                    key(store),
                    format!("`{product_id}` is listed twice"),
                )?;
            }
            if let Some((product_id, plan)) = google.as_ref().and_then(|id| id.split_once(':')) {
                let is_plan = !product_id.is_empty() && !plan.is_empty() && !plan.contains(':');
                require(is_plan, key("google"), "must be a product id, or `product:plan`")?;
            }
            for (wallet, coins) in &product.grants {
                let key = key(&format!("grants.{wallet}"));
                require(self.wallets.contains_key(wallet), &key, format!("there is no [wallets.{wallet}] section"))?;
                require((1..=MAX_COINS).contains(coins), key, format!("must be from 1 to {MAX_COINS}"))?;
            }
            for name in &product.entitlements {
                checked_id(name, key("entitlements"))?;
            }
            fraction(product.creator_share, key("creator_share"))?;
            for (field, is_idle, lack) in [
                ("coins_expire_days", product.coins_expire_days.is_some() && product.grants.is_empty(), "`grants`"),
                ("consumable", product.consumable.is_some() && product.google.is_none(), "a `google` id"),
                ("creator", product.creator.is_some() && !product.needs_creator(), "a `creator_share`"),
            ] {
                require(!is_idle, key(field), format!("does nothing without {lack}"))?;
            }
            product.creator = product.creator.as_ref().map(|name| checked_id(name, key("creator"))).transpose()?;
        }
        Ok(())
    }
}

fn checked_id(text: &str, key: String) -> Result<Text, CatalogError> {
    id::party(text).map_err(|cause| CatalogError::Value { key, cause: cause.to_string() })
}
