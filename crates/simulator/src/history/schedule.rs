//! When, and how often, the service hears of each event, and what the app asks of it in between.

use std::ops::Range;

use chrono::TimeDelta;

use super::History;
use super::catalog::CREATORS;
use super::dice::Dice;
use super::life::{Change, Event, Life, Step};
use crate::time::{Time, days};
use crate::{Environment, Store};

/// Hours from a notification to each of Apple's attempts in production.
const APPLE_ATTEMPTS: [i64; 6] = [0, 1, 13, 37, 85, 157];
/// A little less than the reach of Apple's notification history.
const RECOVERABLE_DAYS: i64 = 175;

struct Schedule<'a> {
    history: &'a History,
    life: &'a Life,
    dice: &'a mut Dice,
    outages: Vec<Range<Time>>,
    steps: Vec<(Time, Step)>,
}

pub(super) fn steps(history: &History, life: &Life, dice: &mut Dice) -> Vec<(Time, Step)> {
    let mut schedule = Schedule { history, life, dice, outages: outages(history), steps: Vec::new() };
    for event in (0..life.events.len()).filter(|&event| life.events[event].at >= history.start()) {
        schedule.announce(event);
    }
    schedule.use_the_app();
    schedule.steps.sort_by_key(|&(at, _)| at);
    schedule.transfer();
    schedule.steps
}

/// About one a month, the same for every customer.
fn outages(history: &History) -> Vec<Range<Time>> {
    let mut dice = Dice::new(history.seed, u64::MAX);
    let outage = |_| {
        let start = dice.between(history.start(), history.end);
        start..dice.after(start, 60)
    };
    (0..history.days.div_ceil(30)).map(outage).collect()
}

impl Schedule<'_> {
    fn announce(&mut self, event: usize) {
        let (at, change) = (self.life.events[event].at, self.life.events[event].change);
        let can_be_lost = self.history.lost_percent > 0 && at > self.history.end - days(RECOVERABLE_DAYS);
        let is_tried_once = (self.life.store, self.life.environment) == (Store::Apple, Environment::Sandbox);
        let is_lost = self.dice.chance(self.history.lost_percent) || (is_tried_once && self.outage_at(at).is_some());
        match change {
            Change::RefundedKeepingAccess | Change::AddedOn => {}
            Change::Bought if self.life.streams[self.life.stream_of(event)].is_forgotten => {}
            Change::Claimed | Change::Restored | Change::ClaimedAsUpgraded => {
                self.steps.push((at, Step::Claim { event }))
            }
            _ if can_be_lost && is_lost => self.steps.push((at, Step::Lose { event })),
            _ if is_tried_once => self.steps.push((at, Step::Deliver { event, copy: 0 })),
            _ if self.life.store == Store::Apple => self.retry_as_apple(event, at),
            _ => self.push_as_pub_sub(event, at),
        }
    }

    fn retry_as_apple(&mut self, event: usize, first_at: Time) {
        for hours in APPLE_ATTEMPTS {
            let at = first_at + TimeDelta::hours(hours);
            let is_last = Some(&hours) == APPLE_ATTEMPTS.last();
            if is_last || !(self.outage_at(at).is_some() || self.dice.chance(if hours == 0 { 15 } else { 45 })) {
                self.steps.push((at, Step::Deliver { event, copy: 0 }));
                // Apple tries again when the answer does not reach it.
                if !self.dice.chance(20) {
                    return;
                }
            }
        }
    }

    fn push_as_pub_sub(&mut self, event: usize, published_at: Time) {
        for copy in 0..=u8::from(self.dice.chance(5)) {
            for _ in 0..self.dice.pick(&[1, 1, 1, 1, 1, 1, 1, 2, 2, 3]) {
                let hours = self.dice.pick(&[1, 1, 1, 1, 24, 160]);
                let mut at = self.dice.after(published_at, hours);
                if let Some(over) = self.outage_at(at) {
                    at = self.dice.after(over, 1);
                }
                self.steps.push((at, Step::Deliver { event, copy }));
            }
        }
    }

    fn outage_at(&self, at: Time) -> Option<Time> {
        self.outages.iter().find(|outage| outage.contains(&at)).map(|outage| outage.end)
    }

    /// A transfer takes effect at the real time of its request, so it comes after everything else.
    fn transfer(&mut self) {
        let life = self.life;
        let can_be_taken_over = |&event: &usize| {
            let Event { at, charge, change } = life.events[event];
            let stream = life.streams[life.charges[charge].stream];
            let is_own = !stream.is_anonymous && !stream.is_family_shared;
            let is_over =
                life.charges_in(life.stream_of(event)).all(|charge| life.charges[charge].at <= self.history.end);
            change == Change::Bought
                && at >= self.history.start()
                && is_own
                && is_over
                && !life.charges[charge].product.entitlements.is_empty()
        };
        if let Some(event) = (0..life.events.len()).find(can_be_taken_over)
            && self.dice.chance(12)
        {
            let last = self.steps.last().map_or(self.history.end, |&(at, _)| at.max(self.history.end));
            self.steps.push((last, Step::Transfer { event }));
        }
    }

    fn use_the_app(&mut self) {
        let (start, end) = (self.history.start(), self.history.end);
        let expires_at = self.dice.chance(60).then_some(end + days(7));
        let grant = Step::Grant { coins: self.dice.pick(&[20, 50, 200]), expires_at };
        for (percent, step) in [(20, grant), (20, Step::SignIn), (40, Step::Consent)] {
            if self.dice.chance(percent) {
                self.steps.push((self.dice.between(start, end), step));
            }
        }
        // Spends follow purchases and refunds closely, because that is where they can collide.
        let occasions = self.life.events.iter().filter(|event| {
            let has_coins = self.life.charges[event.charge].product.coins > 0;
            let moves_coins = event.change.is_payment() || matches!(event.change, Change::Refunded { .. });
            event.at >= start && has_coins && moves_coins
        });
        let occasions = Vec::from_iter(occasions.map(|event| event.at));
        for _ in 0..self.dice.roll(0..=4).min(occasions.len() as i64) {
            let occasion = self.dice.pick(&occasions);
            let mut at = self.dice.after(occasion, 12);
            for _ in 0..self.dice.roll(1..=2) {
                let creator = self.dice.chance(55).then(|| self.dice.pick(&CREATORS));
                self.steps
                    .push((at, Step::Spend { percent: self.dice.pick(&[10, 30, 50, 50, 80, 100, 120]), creator }));
                at += TimeDelta::seconds(1);
            }
            if self.dice.chance(10) {
                self.steps.push((self.dice.after(at, 200), Step::ReverseLastSpend));
            }
        }
    }
}
