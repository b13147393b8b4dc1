//! What the simulated app sells, and on which terms.

use rust_decimal::Decimal;

use crate::time::{Time, rfc3339};
use crate::{Market, Store};

pub const CREATORS: [&str; 4] = ["ada", "grace", "linus", "margaret"];
pub const HOLD_DAYS: i64 = 30;
pub const PASS_DAYS: i64 = 20;
pub const APPLE_COMMISSION: Decimal = decimal(30, 2);
pub const CREATOR_SHARE: Decimal = decimal(50, 2);
/// In US dollars.
pub const EARNED_PER_COIN: Decimal = decimal(5, 3);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Consumable,
    NonConsumable,
    Subscription,
    /// Access for `PASS_DAYS`: a subscription that does not renew at Apple, and a rental at Google.
    Pass,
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
    /// Google's product id and plan, where it is one plan of several.
    pub google_plan: Option<(&'static str, &'static str)>,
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

pub const YEARLY: &Product =
    &Product { google_plan: Some(("max_monthly", "yearly")), ..plan("max.yearly", 9999, 3600, &["pro", "max"]) };
pub const PASS: &Product =
    &Product { kind: Kind::Pass, google_plan: Some(("cinema", "rent")), ..plan("cinema.pass", 399, 0, &["cinema"]) };
/// Sold only together with `PRO`, at the same price.
pub const STICKERS: &Product = &plan("stickers.monthly", 499, 0, &["stickers"]);
pub const CLUB: &Product = &Product { creator: Creator::Fixed("linus"), ..plan("club.monthly", 799, 0, &["club"]) };
/// Only the revised catalog has it.
pub const ALBUM: &Product =
    &Product { kind: Kind::NonConsumable, creator: Creator::Fixed("grace"), ..plan("album", 1299, 0, &["album"]) };

const fn pack(name: &'static str, cents: u32, coins: i64) -> Product {
    Product {
        name,
        google_plan: None,
        kind: Kind::Consumable,
        cents,
        coins,
        entitlements: &[],
        creator: Creator::Nobody,
    }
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
            Store::Google => self.google_plan.map_or_else(|| self.name.replace('.', "_"), |(id, _)| id.to_owned()),
        }
    }

    pub fn price(&self, market: Market) -> Decimal {
        market.round(decimal(self.cents, 2) * market.per_dollar())
    }

    fn text(&self) -> String {
        let plan = self.google_plan.map(|(_, plan)| format!(":{plan}")).unwrap_or_default();
        let mut text =
            format!("[[products]]\napple = \"{}\"\ngoogle = \"{}{plan}\"\n", self.name, self.id(Store::Google));
        if self.kind == Kind::Pass {
            text += &format!("access_days = {PASS_DAYS}\n");
        }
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

/// The first version.
pub fn text(opens_at: Time) -> String {
    with_products(opens_at, PACKS.into_iter().chain([LIFETIME]))
}

/// It adds a product that has been sold already, retires one, and gives more coins for packs. Only the first of these
/// may change anything for what was bought before it.
pub fn revised_text(opens_at: Time) -> String {
    let packs = PACKS.map(|pack| Product { coins: 2 * pack.coins, ..*pack });
    with_products(opens_at, packs.iter().chain([ALBUM]))
}

fn with_products<'a>(opens_at: Time, products: impl Iterator<Item = &'a Product>) -> String {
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
    sections.extend(products.chain(TIPS).chain([PRO, MAX, FAN, YEARLY, PASS, STICKERS, CLUB]).map(Product::text));
    sections.join("\n")
}
