//! Purchases as the stores' guides and public bug reports show them, which a tidy history lacks.

use chrono::TimeDelta;
use rust_decimal::Decimal;

use super::catalog::{ALBUM, CLUB, MAX, PASS, PRO, Product, STICKERS, TIPS, YEARLY};
use super::life::{Change, Stream};
use super::population::Author;
use crate::Environment;
use crate::time::{PERIOD, Time, days};

impl Author<'_> {
    pub fn add_field_cases(&mut self, sells_unlisted: bool) {
        match self.dice.roll(0..=39) {
            0..4 => self.buy_passes(),
            4..6 => self.subscribe_for_a_year(),
            6..9 => self.subscribe_with_add_on(),
            9..11 if self.is_apple() => self.join_bundle(),
            11..14 if self.is_apple() => self.upgrade_after_renewal_is_collected(),
            9..11 => self.refund_forgotten_tip(),
            11..14 => self.wait_for_renewal(),
            14..17 if sells_unlisted => {
                let at = self.any_time();
                self.buy_once(Stream::default(), ALBUM, at);
            }
            _ => {}
        }
    }

    fn buy_once(&mut self, stream: Stream, product: &'static Product, at: Time) -> usize {
        let stream = self.add_stream(stream);
        let charge = self.add_charge(stream, product, at);
        self.add_event(charge, at, Change::Bought);
        charge
    }

    /// One period, which is cancelled at once.
    fn subscribe_once(&mut self, stream: Stream, product: &'static Product, length: TimeDelta) -> usize {
        let at = self.any_time();
        let charge = self.buy_once(stream, product, at);
        self.life.charges[charge].until = Some(at + length);
        self.add_event(charge, at + TimeDelta::minutes(1), Change::Cancelled);
        charge
    }

    fn buy_passes(&mut self) {
        let mut at = self.any_time().max(self.any_time());
        for _ in 0..self.dice.roll(2..=4) {
            if at <= self.end {
                let charge = self.buy_once(Stream::default(), PASS, at);
                if self.dice.chance(25) {
                    self.then(charge, &mut at.clone(), 600, Change::Refunded { share: Decimal::ONE });
                }
            }
            at = self.dice.after(at, 300);
        }
    }

    fn subscribe_for_a_year(&mut self) {
        self.subscribe_once(Stream { has_second_id: self.is_apple(), ..Stream::default() }, YEARLY, days(365));
    }

    fn join_bundle(&mut self) {
        self.subscribe_once(Stream { is_in_bundle: true, ..Stream::default() }, CLUB, PERIOD);
    }

    /// An add-on at Google, and a second Advanced Commerce item at Apple.
    fn subscribe_with_add_on(&mut self) {
        let base = self.subscribe_once(Stream::default(), PRO, PERIOD);
        let base = self.life.charges[base];
        let add_on = self.add_charge(base.stream, STICKERS, base.at);
        self.life.charges[add_on].until = base.until;
        self.life.charges[add_on].is_add_on = true;
        self.add_event(add_on, base.at, Change::AddedOn);
        if self.dice.chance(60) {
            self.then(add_on, &mut (base.at + days(1)), 400, Change::Refunded { share: Decimal::ONE });
        }
    }

    /// Apple collects a renewal hours before its period, and the customer upgrades in between.
    fn upgrade_after_renewal_is_collected(&mut self) {
        if self.end - self.start <= PERIOD {
            return;
        }
        let at = self.dice.between(self.start, self.end - PERIOD);
        let renews_at = at + PERIOD;
        let upgrades_at = renews_at - TimeDelta::hours(3);
        let first = self.buy_once(Stream::default(), PRO, at);
        let stream = self.life.charges[first].stream;
        let renewal = self.add_charge(stream, PRO, renews_at);
        let upgrade = self.add_charge(stream, MAX, upgrades_at);
        for charge in [first, renewal, upgrade] {
            self.life.charges[charge].until = Some(self.life.charges[charge].at + PERIOD);
        }
        self.life.charges[renewal].replaced_by = Some(upgrade);
        self.add_event(renewal, renews_at - TimeDelta::hours(8), Change::Renewed);
        self.add_event(upgrade, upgrades_at, Change::Upgraded { from: first });
        self.add_event(upgrade, renews_at, Change::Cancelled);
    }

    /// Only the void of one of its two units shows that it was ever bought.
    fn refund_forgotten_tip(&mut self) {
        if self.life.environment == Environment::Sandbox {
            return;
        }
        let mut at = self.any_time();
        let charge = self.buy_once(Stream { is_anonymous: true, is_forgotten: true, ..Stream::default() }, TIPS[0], at);
        self.life.charges[charge].quantity = 2;
        self.then(charge, &mut at, 48, Change::Refunded { share: Decimal::new(5, 1) });
    }

    /// Its period has just ended, and Google is still trying to collect the renewal without a word.
    fn wait_for_renewal(&mut self) {
        let until = self.end - TimeDelta::hours(self.dice.roll(1..=20));
        let charge = self.buy_once(Stream::default(), PRO, (until - PERIOD).max(self.start));
        self.life.charges[charge].until = Some(until);
    }
}
