//! Who the customers are, and their one-time purchases.

use rust_decimal::Decimal;

use super::History;
use super::catalog::{Kind, LIFETIME, PACKS, Product, TIPS};
use super::dice::Dice;
use super::life::{Change, Charge, Event, Life, Stream};
use crate::time::{Time, days};
use crate::{Environment, Market, Store};

/// Writes down what happens to one customer between `start` and `end`.
pub(super) struct Author<'a> {
    pub life: Life,
    pub dice: &'a mut Dice,
    pub start: Time,
    pub end: Time,
}

pub(super) fn live(history: &History, index: u64, dice: &mut Dice) -> Life {
    let environment = if dice.chance(5) { Environment::Sandbox } else { Environment::Production };
    let life = Life {
        index,
        number: history.first_number(index),
        store: if dice.chance(55) { Store::Apple } else { Store::Google },
        environment,
        market: if dice.chance(40) { Market::USA } else { dice.pick(&Market::ALL) },
        streams: Vec::new(),
        charges: Vec::new(),
        events: Vec::new(),
        steps: Vec::new(),
    };
    // The sandbox's history reaches back only 30 days.
    let start = match environment {
        Environment::Production => history.start(),
        Environment::Sandbox => history.start().max(history.end - days(25)),
    };
    let mut author = Author { life, dice, start, end: history.end };
    author.write();
    author.add_field_cases(history.revises_catalog);
    author.life.events.sort_by_key(|event| event.at);
    author.life
}

impl Author<'_> {
    fn write(&mut self) {
        if self.is_apple() && self.dice.chance(8) {
            self.join_family();
        } else if self.dice.chance(65) {
            self.subscribe();
        }
        if self.dice.chance(10) {
            self.buy_lifetime();
        }
        for _ in 0..self.dice.roll(1..=6) {
            let product = if self.dice.chance(80) { self.dice.pick(&PACKS) } else { self.dice.pick(&TIPS) };
            self.buy_consumable(product);
        }
        if self.is_apple() && self.life.environment == Environment::Production && self.dice.chance(3) {
            self.refund_pack_from_before_opening();
        }
    }

    pub fn is_apple(&self) -> bool {
        self.life.store == Store::Apple
    }

    pub fn any_time(&mut self) -> Time {
        self.dice.between(self.start, self.end)
    }

    pub fn add_stream(&mut self, stream: Stream) -> usize {
        self.life.streams.push(stream);
        self.life.streams.len() - 1
    }

    pub fn add_charge(&mut self, stream: usize, product: &'static Product, at: Time) -> usize {
        let unit_price = product.price(self.life.market);
        self.life.charges.push(Charge {
            stream,
            product,
            at,
            until: None,
            quantity: 1,
            unit_price,
            prorated_share: None,
            is_add_on: false,
            replaced_by: None,
        });
        self.life.charges.len() - 1
    }

    /// What would happen after the end has not happened yet.
    pub fn add_event(&mut self, charge: usize, at: Time, change: Change) {
        if at <= self.end {
            self.life.events.push(Event { at, charge, change });
        }
    }

    /// Adds an event at most `hours` after `time`, and moves `time` on to it.
    pub fn then(&mut self, charge: usize, time: &mut Time, hours: i64, change: Change) {
        *time = self.dice.after(*time, hours);
        self.add_event(charge, *time, change);
    }

    /// A refund request and its outcome, all within a week of `time`. Returns whether a refund stands.
    pub fn ask_for_refund(&mut self, charge: usize, mut time: Time) -> bool {
        let requests = if self.is_apple() { self.dice.roll(1..=3) } else { self.dice.chance(25).into() };
        for _ in 0..requests {
            self.then(charge, &mut time, 4, Change::RefundRequested);
        }
        if self.is_apple() { self.refund_at_apple(charge, time) } else { self.refund_at_google(charge, time) }
    }

    fn refund_at_apple(&mut self, charge: usize, mut time: Time) -> bool {
        if self.dice.chance(25) {
            self.then(charge, &mut time, 12, Change::RefundDeclined);
            if self.dice.chance(70) {
                return false;
            }
        }
        for _ in 0..2 {
            // A share that ends in 3 never falls halfway between two coins.
            let part = Decimal::new(self.dice.roll(1000..=9000) * 10 + 3, 5);
            let share = if self.dice.chance(25) { part } else { Decimal::ONE };
            for _ in 0..self.dice.pick(&[1, 1, 1, 2]) {
                self.then(charge, &mut time, 10, Change::Refunded { share });
            }
            if !self.dice.chance(25) {
                return true;
            }
            self.then(charge, &mut time, 40, Change::RefundReversed);
            if self.dice.chance(75) {
                break;
            }
        }
        false
    }

    fn refund_at_google(&mut self, charge: usize, mut time: Time) -> bool {
        let Charge { product, quantity, .. } = self.life.charges[charge];
        let is_subscription = product.kind == Kind::Subscription;
        if self.dice.chance(12) {
            // Google does not announce this; the lookup after the next notification finds it.
            self.then(charge, &mut time, 24, Change::RefundedKeepingAccess);
            self.then(charge, &mut time, 24, if is_subscription { Change::Cancelled } else { Change::Reannounced });
        } else if is_subscription && self.dice.chance(30) {
            let share = Decimal::new(self.dice.roll(1..=9), 1);
            self.then(charge, &mut time, 24, Change::Refunded { share });
        } else {
            let mut units = 0;
            while units < quantity && (units == 0 || self.dice.chance(60)) {
                units = self.dice.roll((units + 1).into()..=quantity.into()) as u32;
                let share = Decimal::from(units) / Decimal::from(quantity);
                self.then(charge, &mut time, 24, Change::Refunded { share });
            }
        }
        true
    }

    fn buy_consumable(&mut self, product: &'static Product) {
        let is_anonymous = self.dice.chance(8);
        let has_second_id = self.is_apple() && !is_anonymous && self.dice.chance(20);
        let (stream, mut time) =
            (self.add_stream(Stream { is_anonymous, has_second_id, ..Stream::default() }), self.any_time());
        let charge = self.add_charge(stream, product, time);
        // Any number of these units is a share that a decimal states exactly.
        self.life.charges[charge].quantity = self.dice.pick(&[1, 1, 1, 1, 1, 2, 4, 5]);
        if !self.is_apple() && self.dice.chance(10) {
            self.add_event(charge, time, Change::Pending);
            time = self.dice.after(time, 48);
            if self.dice.chance(30) {
                return self.add_event(charge, time, Change::Abandoned);
            }
            self.life.charges[charge].at = time;
        }
        self.add_event(charge, time, Change::Bought);
        if self.dice.chance(if is_anonymous { 80 } else { 5 }) {
            self.then(charge, &mut time, 1, Change::Claimed);
        }
        if self.dice.chance(14) {
            let hours = self.dice.pick(&[2, 72, 1000]);
            let asked_at = self.dice.after(time, hours);
            self.ask_for_refund(charge, asked_at);
        }
    }

    pub fn buy_lifetime_in(&mut self, stream: Stream, at: Time) -> usize {
        let stream = self.add_stream(stream);
        let charge = self.add_charge(stream, LIFETIME, at);
        self.add_event(charge, at, Change::Bought);
        charge
    }

    fn buy_lifetime(&mut self) {
        let mut time = self.any_time();
        let charge = self.buy_lifetime_in(Stream::default(), time);
        if self.dice.chance(50) {
            self.then(charge, &mut time, 300, Change::Restored);
        }
        if self.dice.chance(30) && self.ask_for_refund(charge, time) && self.dice.chance(50) {
            let again = self.dice.after(time + days(7), 300);
            self.buy_lifetime_in(Stream::default(), again);
        }
    }

    fn refund_pack_from_before_opening(&mut self) {
        let (stream, product) = (self.add_stream(Stream::default()), self.dice.pick(&PACKS));
        let bought_at = self.dice.between(self.start - days(20), self.start - days(1));
        let charge = self.add_charge(stream, product, bought_at);
        self.add_event(charge, bought_at, Change::Bought);
        self.ask_for_refund(charge, self.start);
    }
}
