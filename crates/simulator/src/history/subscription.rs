//! The course of a subscription, period by period.

use chrono::TimeDelta;
use rust_decimal::Decimal;

use super::catalog::{CREATORS, FAN, MAX, PRO, Product};
use super::life::{Change, Stream};
use super::population::Author;
use crate::Environment;
use crate::time::{PERIOD, Time, days};

/// A period that is about to be bought.
#[derive(Clone, Copy)]
struct Period {
    stream: usize,
    product: &'static Product,
    at: Time,
    until: Time,
    change: Change,
    is_trial: bool,
    /// What it costs, if not the product's price.
    price: Option<Decimal>,
    /// The period before, if nothing happened to it, so that it can still be refunded.
    quiet_before: Option<usize>,
}

impl Period {
    fn new(stream: usize, product: &'static Product, at: Time, change: Change) -> Self {
        Self { stream, product, at, until: at + PERIOD, change, is_trial: false, price: None, quiet_before: None }
    }
}

impl Author<'_> {
    pub fn subscribe(&mut self) {
        let product = self.dice.pick(&[PRO, PRO, PRO, MAX, MAX, FAN]);
        let is_older = product != FAN && self.life.environment == Environment::Production && self.dice.chance(25);
        let at = if is_older {
            self.dice.between(self.start - days(29), self.start - days(1))
        } else {
            self.any_time().min(self.any_time())
        };
        let is_anonymous = !is_older && self.dice.chance(8);
        let creator_in_claim = (product == FAN).then(|| self.dice.pick(&CREATORS));
        let stream = self.add_stream(Stream { is_anonymous, creator_in_claim, ..Stream::default() });
        let mut first = Period::new(stream, product, at, Change::Bought);
        if !is_older && self.dice.chance(25) {
            (first.is_trial, first.until) = (true, at + days(7));
        }
        let mut next = Some(first);
        while let Some(period) = next.filter(|period| period.at <= self.end) {
            let charge = self.buy_period(period);
            if period.change == Change::Bought && (is_anonymous || product == FAN) {
                self.add_event(charge, at + TimeDelta::seconds(2), Change::Claimed);
            }
            next = self.live_through(charge, period);
        }
    }

    /// The purchases of someone else in the family.
    pub fn join_family(&mut self) {
        let (shared, mut at) = (Stream { is_family_shared: true, ..Stream::default() }, self.any_time());
        if self.dice.chance(25) {
            let charge = self.buy_lifetime_in(shared, at);
            return self.then(charge, &mut at, 2000, Change::Unshared);
        }
        let mut period = Period::new(self.add_stream(shared), MAX, at, Change::Bought);
        while period.at <= self.end {
            let charge = self.buy_period(period);
            if self.dice.chance(25) {
                return self.then(charge, &mut period.at, 600, Change::Unshared);
            }
            period = Period::new(period.stream, MAX, period.until, Change::Renewed);
        }
    }

    fn buy_period(&mut self, period: Period) -> usize {
        let charge = self.add_charge(period.stream, period.product, period.at);
        self.life.charges[charge].until = Some(period.until);
        if period.is_trial {
            self.life.charges[charge].unit_price = Decimal::ZERO;
        }
        if let Some(price) = period.price {
            self.life.charges[charge].unit_price = price;
            self.life.charges[charge].prorated_share = Some(price / period.product.price(self.life.market));
        }
        // Apple collects a renewal some hours before its period begins.
        let early = period.at - TimeDelta::hours(8);
        let is_early = self.is_apple() && period.change == Change::Renewed && early >= self.start;
        self.add_event(charge, if is_early { early } else { period.at }, period.change);
        charge
    }

    /// Writes what happens during a period, and returns the one that follows.
    fn live_through(&mut self, charge: usize, period: Period) -> Option<Period> {
        let Period { stream, product, at, until, .. } = period;
        let renewal = Period::new(stream, product, until, Change::Renewed);
        if period.price.is_some() {
            return Some(Period { product: MAX, ..renewal });
        }
        // The rules do not say what a refund or an upgrade does to a grace period that overlaps it.
        if at < self.start || period.change == Change::Recovered {
            return Some(renewal);
        }
        let mut time = self.dice.between(at + TimeDelta::hours(1), at + (until - at) / 2);
        match self.dice.roll(0..=99) {
            0..12 => {
                self.add_event(charge, time, Change::Cancelled);
                self.lapse(charge, period, until)
            }
            12..17 => {
                self.add_event(charge, time, Change::Cancelled);
                self.then(charge, &mut time, 24, Change::Uncancelled);
                Some(renewal)
            }
            17..31 => self.fail_to_renew(charge, period),
            31..41 if !period.is_trial => {
                if self.ask_for_refund(charge, time) {
                    self.lapse(charge, period, until)
                } else {
                    Some(renewal)
                }
            }
            41..55 if product == PRO => Some(self.upgrade(charge, period)),
            41..49 if product == MAX && self.is_apple() => {
                self.add_event(charge, time, Change::Downgraded);
                Some(Period { product: PRO, ..renewal })
            }
            55..59 => {
                let until = until + days(self.dice.roll(1..=14));
                self.add_event(charge, time, Change::Extended { until });
                Some(Period::new(stream, product, until, Change::Renewed))
            }
            59..63 if !self.is_apple() => {
                self.add_event(charge, until, Change::Paused);
                Some(Period::new(stream, product, until + days(14), Change::Recovered))
            }
            63..80 if let Some(old) = period.quiet_before => {
                self.add_event(old, time, Change::Refunded { share: Decimal::ONE });
                Some(renewal)
            }
            _ => Some(Period { quiet_before: (!period.is_trial).then_some(charge), ..renewal }),
        }
    }

    fn upgrade(&mut self, from: usize, period: Period) -> Period {
        // Whole tenths, so that the unused share does not depend on how finely it is measured.
        let at = period.at + (period.until - period.at) / 10 * self.dice.roll(1..=9) as i32;
        if !self.is_apple() && self.dice.chance(50) {
            self.add_event(from, at, Change::Expired);
        }
        if self.is_apple() && self.dice.chance(40) {
            self.add_event(from, at + TimeDelta::minutes(1), Change::ClaimedAsUpgraded);
        }
        let upgrade = Period::new(self.successor(period.stream, at), MAX, at, Change::Upgraded { from });
        if self.is_apple() || at > self.end {
            return upgrade;
        }
        // Google can also keep the billing date, and either charge for the rest of the period or wait for its end.
        let market = self.life.market;
        match self.dice.roll(0..=2) {
            0 => upgrade,
            1 => Period {
                until: period.until,
                price: Some(market.round(MAX.price(market) * Decimal::new(3, 1))),
                ..upgrade
            },
            _ => {
                self.life.streams[upgrade.stream].deferred_to = Some(MAX);
                Period { product: PRO, until: period.until, price: Some(Decimal::ZERO), ..upgrade }
            }
        }
    }

    fn fail_to_renew(&mut self, charge: usize, period: Period) -> Option<Period> {
        let recovery = |at| Period::new(period.stream, period.product, at, Change::Recovered);
        let mut held_at = period.until;
        if self.dice.chance(75) {
            held_at += days(if self.is_apple() { self.dice.pick(&[3, 16]) } else { 7 });
            self.add_event(charge, period.until, Change::Grace { until: held_at });
            if self.dice.chance(50) {
                // Recovery within grace keeps the billing date.
                return Some(Period { until: period.until + PERIOD, ..recovery(self.dice.after(period.until, 70)) });
            }
        }
        self.add_event(charge, held_at, Change::Held);
        if self.dice.chance(60) {
            return Some(recovery(self.dice.after(held_at, 300)));
        }
        self.lapse(charge, period, period.until + days(60))
    }

    fn lapse(&mut self, charge: usize, period: Period, at: Time) -> Option<Period> {
        self.add_event(charge, at, Change::Expired);
        let back_at = self.dice.after(at, 500);
        let returns = period.product != FAN && self.dice.chance(40);
        if !returns || back_at > self.end {
            return None;
        }
        // A switch into or out of a bundle gives Apple's subscription a new original id.
        let has_new_id = !self.is_apple() || self.dice.chance(50);
        let stream = if has_new_id { self.follow(period.stream) } else { period.stream };
        Some(Period::new(stream, period.product, back_at, Change::Resubscribed))
    }

    /// For an upgrade Apple keeps the stream, and Google starts a new token.
    fn successor(&mut self, stream: usize, at: Time) -> usize {
        if self.is_apple() || at > self.end {
            return stream;
        }
        self.follow(stream)
    }

    /// The new stream need not name its owner again.
    fn follow(&mut self, stream: usize) -> usize {
        let is_anonymous = self.dice.chance(50);
        self.add_stream(Stream { is_anonymous, predecessor: Some(stream), ..Stream::default() })
    }
}
