//! What the simulated app sells, and on which terms.

use rust_decimal::Decimal;

use crate::time::{Time, rfc3339};
use crate::{Market, Store};

pub const CREATORS: [&str; 4] = ["ada", "grace", "linus", "margaret"];
pub const HOLD_DAYS: i64 = 30;
pub const APPLE_COMMISSION: Decimal = decimal(30, 2);
pub const CREATOR_SHARE: Decimal = decimal(50, 2);
/// In US dollars.
pub const EARNED_PER_COIN: Decimal = decimal(5, 3);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Consumable,
    NonConsumable,
    Subscription,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Creator {
    Nobody,
    Fixed(&'static str),
    NamedInClaim,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Product {
    /// Apple's product id.
    pub name: &'static str,
    pub kind: Kind,
    cents: u32,
    pub coins: i64,
    pub entitlements: &'static [&'static str],
    pub creator: Creator,
}

pub const PACKS: [&Product; 3] =
    [&pack("coins.100", 99, 100), &pack("coins.550", 499, 550), &pack("coins.1200", 999, 1200)];
pub const TIPS: [&Product; 2] = [&tip("tip.ada", 499, "ada"), &tip("tip.grace", 1999, "grace")];
pub const LIFETIME: &Product = &Product { kind: Kind::NonConsumable, ..plan("pro.lifetime", 4999, 50, &["pro"]) };
pub const PRO: &Product = &plan("pro.monthly", 499, 100, &["pro"]);
pub const MAX: &Product = &plan("max.monthly", 999, 300, &["pro", "max"]);
pub const FAN: &Product =
    &Product { creator: Creator::NamedInClaim, ..plan("fan.monthly", 299, 0, &["fan:{creator}"]) };

const fn pack(name: &'static str, cents: u32, coins: i64) -> Product {
    Product { name, kind: Kind::Consumable, cents, coins, entitlements: &[], creator: Creator::Nobody }
}

const fn tip(name: &'static str, cents: u32, creator: &'static str) -> Product {
    Product { creator: Creator::Fixed(creator), ..pack(name, cents, 0) }
}

const fn plan(name: &'static str, cents: u32, coins: i64, entitlements: &'static [&'static str]) -> Product {
    Product { kind: Kind::Subscription, entitlements, ..pack(name, cents, coins) }
}

const fn decimal(digits: u32, scale: u32) -> Decimal {
    Decimal::from_parts(digits, 0, 0, false, scale)
}

impl Product {
    pub fn id(&self, store: Store) -> String {
        match store {
            Store::Apple => self.name.to_owned(),
            Store::Google => self.name.replace('.', "_"),
        }
    }

    pub fn price(&self, market: Market) -> Decimal {
        market.round(decimal(self.cents, 2) * market.per_dollar())
    }

    fn text(&self) -> String {
        let mut text = format!("[[products]]\napple = \"{}\"\ngoogle = \"{}\"\n", self.name, self.id(Store::Google));
        if self.coins > 0 {
            text += &format!("grants = {{ coins = {} }}\n", self.coins);
        }
        if !self.entitlements.is_empty() {
            text += &format!("entitlements = {:?}\n", self.entitlements);
        }
        if let Creator::Fixed(creator) = self.creator {
            text += &format!("creator = \"{creator}\"\n");
        }
        if self.creator != Creator::Nobody {
            text += &format!("creator_share = \"{CREATOR_SHARE}\"\n");
        }
        text
    }
}

pub fn minimum_payout(market: Market) -> Decimal {
    market.round(Decimal::TEN * market.per_dollar())
}

pub fn text(opens_at: Time) -> String {
    let mut sections = vec![
        format!("opens_at = {}\n", rfc3339(opens_at)),
        format!("[apple]\ncommission = \"{APPLE_COMMISSION}\"\ncommission_after_one_year = \"{APPLE_COMMISSION}\"\n"),
    ];
    sections.extend(Market::ALL.iter().filter(|market| market.tax_percent > 0).map(|market| {
        let (storefront, tax) = (market.storefront, market.tax_rate());
        format!("[[apple.rates]]\nstorefront = \"{storefront}\"\nfrom = 2015-01-01\ntax = \"{tax}\"\n")
    }));
    let mut minimums =
        Market::ALL.map(|market| format!("{} = \"{}\"", market.currency, minimum_payout(market))).to_vec();
    minimums.dedup();
    sections.push(format!("[payouts]\nhold_days = {HOLD_DAYS}\nminimum = {{ {} }}\n", minimums.join(", ")));
    sections
        .push(format!("[wallets.coins]\ncreator_earns = {{ amount = \"{EARNED_PER_COIN}\", currency = \"USD\" }}\n"));
    sections.extend(PACKS.into_iter().chain(TIPS).chain([LIFETIME, PRO, MAX, FAN]).map(Product::text));
    sections.join("\n")
}
