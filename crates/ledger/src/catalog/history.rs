//! The global events so far, and the terms that they set for a charge.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use chrono::NaiveDate;
use rust_decimal::Decimal;

use super::{Catalog, Listing, Product, RefundedGifts, StorefrontRate, adds_tax};
use crate::event::{Event, Gift};
use crate::fact::Snapshot;
use crate::money::{self, Ratio};
use crate::time::DAY_MS;
use crate::{Store, Text, Time, id};

/// A logged catalog, indexed for look-up.
#[derive(Debug)]
pub struct Version {
    pub catalog: Catalog,
    pub logged_at: Time,
    epoch: i32,
    products: HashMap<(Store, Text), usize>,
    /// By two-letter country, newest first.
    rates: HashMap<Text, Vec<StorefrontRate>>,
    /// Each rate in both directions, newest first.
    exchange: HashMap<(Text, Text), Vec<(NaiveDate, Ratio)>>,
}

fn ratio(value: Decimal) -> Ratio {
    Ratio::from_decimal(value).expect("the catalog was checked before it was logged")
}

impl Version {
    pub fn new(catalog: Catalog, logged_at: Time, epoch: i32) -> Self {
        let mut products = HashMap::new();
        for (index, product) in catalog.products.iter().enumerate() {
            products.extend(product.apple.iter().map(|id| ((Store::Apple, id.clone()), index)));
            products.extend(product.google.iter().map(|id| ((Store::Google, id.clone()), index)));
        }
        let mut rates: HashMap<_, Vec<_>> = HashMap::new();
        for rate in &catalog.apple.rates {
            rates.entry(id::country(&rate.storefront)).or_default().push(rate.clone());
        }
        rates.values_mut().for_each(|dated| dated.sort_by_key(|rate| std::cmp::Reverse(rate.from)));
        let mut exchange: HashMap<_, Vec<_>> = HashMap::new();
        for rate in &catalog.currencies.rates {
            let (from, to, forward) = (rate.currency.clone(), rate.to.clone(), ratio(rate.rate));
            exchange.entry((to.clone(), from.clone())).or_default().extend(forward.inverse().map(|r| (rate.from, r)));
            exchange.entry((from, to)).or_default().push((rate.from, forward));
        }
        exchange.values_mut().for_each(|dated| dated.sort_by(|a, b| b.cmp(a)));
        Self { catalog, logged_at, epoch, products, rates, exchange }
    }

    pub fn product(&self, store: Store, id: &Text) -> Option<&Product> {
        self.products.get(&(store, id.clone())).map(|&index| &self.catalog.products[index])
    }

    pub fn exchange_rate(&self, from: &Text, to: &Text, on: NaiveDate) -> Option<Ratio> {
        if from == to {
            return Some(Ratio::ONE);
        }
        let dated = self.exchange.get(&(from.clone(), to.clone()))?;
        dated.iter().find(|(since, _)| *since <= on).map(|(_, rate)| *rate)
    }

    /// What a gift made at `at` earns, or the currency whose rate to the payout currency is missing.
    pub fn gift(&self, wallet: &Text, creator: Text, at: Time) -> Result<Gift, Text> {
        let payable_at = at.plus(self.hold_ms());
        let Some(value) = self.catalog.wallets.get(wallet).and_then(|wallet| wallet.creator_earns.as_ref()) else {
            return Ok(Gift { creator, currency: Text::default(), per_coin: 0, exchange: Ratio::ONE, payable_at });
        };
        let currency = self.catalog.currencies.payout.clone().unwrap_or_else(|| value.currency.clone());
        let exchange = self.exchange_rate(&value.currency, &currency, at.date()).ok_or(value.currency.clone())?;
        let per_coin = money::to_micros(value.amount).expect("the catalog was checked before it was logged");
        Ok(Gift { creator, currency, per_coin, exchange, payable_at })
    }

    fn hold_ms(&self) -> i64 {
        i64::from(self.catalog.payouts.hold_days) * DAY_MS
    }

    fn storefront_rate(&self, charge: &Snapshot, field: fn(&StorefrontRate) -> Option<Decimal>) -> Option<Decimal> {
        let (dated, on) = (self.rates.get(&charge.details.value.country)?, charge.purchased_at.date());
        dated.iter().filter(|rate| rate.from <= on).find_map(field)
    }
}

/// How a creator's share of a charge becomes the payout currency.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exchange {
    NotNeeded,
    At(Text, Ratio),
    Missing,
}

#[derive(Clone, Debug)]
pub struct Terms<'a> {
    pub opens_at: Time,
    pub product: Option<&'a Product>,
    pub expires_one_time_coins: bool,
    pub access_days: Option<u16>,
    pub creator_share: Option<Ratio>,
    pub hold_ms: i64,
    pub refunded_gifts: RefundedGifts,
    pub commission: Ratio,
    pub tax: Option<Ratio>,
    pub exchange: Exchange,
}

/// Catalog versions and month closes, in the order they were logged.
#[derive(Clone, Debug, Default)]
pub struct History {
    epoch: i32,
    versions: Vec<Arc<Version>>,
    closes: Vec<(i32, NaiveDate)>,
    /// The entitlements of each product that has ever been listed, by the last version that lists it.
    entitlements: BTreeMap<(Store, Text), Vec<Text>>,
}

impl History {
    /// How many global events have been taken in.
    pub fn epoch(&self) -> i32 {
        self.epoch
    }

    pub fn push(&mut self, event: Event, logged_at: Time) {
        self.epoch += 1;
        match event {
            Event::CatalogApplied(catalog) => self.add_version(Version::new(catalog, logged_at, self.epoch)),
            Event::MonthsClosed { through } => self.closes.push((self.epoch, through)),
            _ => {}
        }
    }

    fn add_version(&mut self, version: Version) {
        for (product, index) in &version.products {
            self.entitlements.insert(product.clone(), version.catalog.products[*index].entitlements.clone());
        }
        self.versions.push(version.into());
    }

    /// A product that is no longer sold keeps the entitlements it last had, since its customers have paid for them.
    pub fn entitlements(&self, store: Store, listing: &Listing) -> &[Text] {
        listing.ids().find_map(|id| self.entitlements.get(&(store, id.clone()))).map_or(&[], Vec::as_slice)
    }

    /// The one of its ids that decides a listing's entitlements.
    pub fn listed_id<'a>(&self, store: Store, listing: &'a Listing) -> &'a Text {
        listing.ids().find(|id| self.entitlements.contains_key(&(store, (*id).clone()))).unwrap_or(&listing.id)
    }

    /// The entitlements of every product that has ever been listed.
    pub fn all_entitlements(&self) -> &BTreeMap<(Store, Text), Vec<Text>> {
        &self.entitlements
    }

    /// The ids of the products that give access.
    pub fn entitling_products(&self) -> impl Iterator<Item = &Text> {
        self.entitlements.iter().filter(|(_, names)| !names.is_empty()).map(|((_, id), _)| id)
    }

    /// The product ids that the version logged at `epoch` lists, and the one before it does not.
    pub fn newly_listed(&self, epoch: i32) -> Vec<&Text> {
        let [.., earlier, version] = self.known_at(epoch) else { return Vec::new() };
        version.products.keys().filter(|key| !earlier.products.contains_key(key)).map(|(_, id)| id).collect()
    }

    pub fn newest(&self) -> Option<&Version> {
        self.versions.last().map(|version| &**version)
    }

    pub fn version_count(&self) -> usize {
        self.versions.len()
    }

    /// Every wallet that any version has named: coins outlive their wallet's listing.
    pub fn wallets(&self) -> BTreeSet<&Text> {
        self.versions.iter().flat_map(|version| version.catalog.wallets.keys()).collect()
    }

    pub fn closed_through(&self, epoch: i32) -> Option<NaiveDate> {
        self.closes.iter().rev().find(|(logged, _)| *logged <= epoch).map(|(_, through)| *through)
    }

    /// The day on which an event of this epoch books something that took effect at `effective_at`.
    pub fn booking_day(&self, epoch: i32, effective_at: Time) -> NaiveDate {
        let first_open = self.closed_through(epoch).and_then(|through| through.succ_opt());
        effective_at.date().max(first_open.unwrap_or(NaiveDate::MIN))
    }

    /// The rate for reporting a day's figures: the newest, except that a closed month keeps its own.
    pub fn reporting_rate(&self, from: &Text, to: &Text, on: NaiveDate) -> Option<Ratio> {
        let close = self.closes.iter().find(|(_, through)| on <= *through);
        let known = self.known_at(close.map_or(self.epoch, |(epoch, _)| *epoch)).len();
        self.versions[known.saturating_sub(1)..].iter().find_map(|version| version.exchange_rate(from, to, on))
    }

    fn known_at(&self, epoch: i32) -> &[Arc<Version>] {
        &self.versions[..self.versions.partition_point(|version| version.epoch <= epoch)]
    }

    /// A charge's terms as far as they were known at `epoch`; None before the first catalog.
    pub fn terms(&self, epoch: i32, store: Store, charge: &Snapshot, second_year: bool) -> Option<Terms<'_>> {
        let known = self.known_at(epoch);
        let opens_at = known.last()?.catalog.opens_at;
        let in_force = known.iter().rposition(|version| version.logged_at <= charge.purchased_at).unwrap_or(0);
        let (version, from_then_on) = (&known[in_force], || known[in_force..].iter());
        let listing = &charge.details.value.listing;
        // A later line for the plan itself beats the product's own, so that the order of arrival cannot matter.
        let is_listed = |id: &&Text| from_then_on().any(|version| version.product(store, id).is_some());
        let listed_id = listing.ids().find(is_listed).unwrap_or(&listing.id);
        let listings = || from_then_on().filter_map(|version| version.product(store, listed_id));
        let product = listings().next();
        let listed_in = from_then_on().find(|version| version.product(store, listed_id).is_some());
        let taxed = from_then_on().find_map(|it| Some((it, it.storefront_rate(charge, |rate| rate.tax)?)));
        let adds_tax = adds_tax(&charge.details.value.country);
        // A storefront that the version in force lacks takes its commission from where it takes its tax.
        let local = |field: fn(&StorefrontRate) -> Option<Decimal>| {
            version
                .storefront_rate(charge, field)
                .or_else(|| taxed.filter(|_| !adds_tax)?.0.storefront_rate(charge, field))
        };
        let apple = &version.catalog.apple;
        let standard = local(|rate| rate.commission).unwrap_or(apple.commission);
        let reduced = || local(|rate| rate.commission_after_one_year);
        let commission = match store {
            Store::Google => version.catalog.google.commission,
            Store::Apple if second_year => standard.min(reduced().unwrap_or(apple.commission_after_one_year)),
            Store::Apple => standard,
        };
        let tax = if adds_tax { Some(Ratio::ZERO) } else { taxed.map(|(_, tax)| ratio(tax)) };
        let exchange = match (&version.catalog.currencies.payout, &charge.price) {
            (Some(payout), Some(price)) if *payout != price.value.currency => from_then_on()
                .find_map(|version| version.exchange_rate(&price.value.currency, payout, charge.purchased_at.date()))
                .map_or(Exchange::Missing, |rate| Exchange::At(payout.clone(), rate)),
            _ => Exchange::NotNeeded,
        };
        Some(Terms {
            opens_at,
            product,
            expires_one_time_coins: listed_in.is_some_and(|version| version.catalog.expires_one_time_coins),
            access_days: match charge.kind {
                crate::fact::ChargeKind::Pass => listings().find_map(|product| product.access_days),
                _ => product.and_then(|product| product.access_days),
            },
            creator_share: product.and_then(|product| product.creator_share).map(ratio),
            hold_ms: version.hold_ms(),
            refunded_gifts: version.catalog.payouts.refunded_gifts,
            commission: ratio(commission),
            tax,
            exchange,
        })
    }
}
