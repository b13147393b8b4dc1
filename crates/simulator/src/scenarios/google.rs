//! Scenarios at Google Play.

use super::{Scenario, Writer};
use crate::Store::Google;
use crate::google::{Purchase, Push, State};
use crate::time::{PERIOD, Time, days};

pub(super) const SCENARIOS: &[Scenario] = &[
    Scenario::new(Google, "purchase", "A one-time product is bought", |w| _ = w.buy_units(1)),
    Scenario::new(Google, "refund", "A purchase is refunded in full", |w| w.buy_and_void()),
    Scenario::new(Google, "refund-six-times", "One refund is delivered six times, as Pub/Sub can", |w| {
        w.buy_and_void();
        w.repeat_last(5);
    }),
    Scenario::new(Google, "refund-first", "A refund arrives before its purchase", |w| {
        w.buy_and_void();
        w.swap_last_two();
    }),
    Scenario::new(Google, "partial-refund", "Five units are bought and two of them refunded", |w| {
        let mut purchase = w.buy_units(5);
        w.change("Google refunds two of the five units", &mut purchase, |purchase, now| purchase.void_units(2, now));
    }),
    Scenario::new(Google, "refund-request", "A chargeback waits for the developer's review", |w| {
        let mut purchase = w.buy_units(1);
        w.change("Google asks for a review", &mut purchase, |purchase, now| purchase.refund_review(0, now));
    }),
    Scenario::new(Google, "pending", "A purchase is pending and is paid later", |w| {
        let pending = Purchase::one_time(&w.cast.product, w.now()).pending();
        let mut purchase = w.announce("The customer orders without paying yet", pending);
        w.change("The payment arrives", &mut purchase, Purchase::pay);
    }),
    Scenario::new(Google, "subscribe", "A subscription starts and runs for 30 days", |w| {
        w.start_plan(w.now() + PERIOD);
    }),
    Scenario::new(Google, "renewals", "A subscription renews twice", |w| {
        let mut plan = w.start_plan(w.after_renewal());
        let end = w.after_renewal();
        w.change("It renews", &mut plan, |plan, now| plan.renew_until(now, end));
        w.change("It renews again", &mut plan, Purchase::renew);
    }),
    Scenario::new(Google, "expiry", "A subscription is cancelled and runs out", |w| {
        let mut plan = w.start_plan(w.soon() + w.cast.beat);
        w.change("The customer cancels", &mut plan, |plan, now| plan.change(State::Canceled, None, now));
        w.change("It runs out", &mut plan, |plan, now| plan.change(State::Expired, None, now));
    }),
    Scenario::new(Google, "grace", "A renewal fails, access goes on in grace, and the payment recovers", |w| {
        let mut plan = w.start_plan(w.soon());
        let fail = |plan: &mut Purchase, now| plan.change(State::InGracePeriod, Some(now + days(7)), now);
        w.change("The payment fails and grace begins", &mut plan, fail);
        w.change("The payment recovers", &mut plan, Purchase::renew);
    }),
    Scenario::new(Google, "hold", "A renewal fails, access stops, and the payment recovers", |w| {
        let mut plan = w.start_plan(w.soon());
        w.change("The payment fails and access stops", &mut plan, |plan, now| plan.change(State::OnHold, None, now));
        w.change("The payment recovers", &mut plan, Purchase::renew);
    }),
    Scenario::new(Google, "upgrade", "A subscriber upgrades, and a new token replaces the old", |w| {
        let old = w.start_plan(w.now() + PERIOD);
        w.announce("The customer upgrades", Purchase::subscription(w.upgrade_product(), w.now()).replacing(&old.token));
    }),
    Scenario::new(Google, "subscription-refund", "A running period is refunded, which ends access", |w| {
        let mut plan = w.start_plan(w.now() + PERIOD);
        w.change("Google refunds it", &mut plan, |plan, now| plan.void(0, now));
    }),
];

impl Writer<'_> {
    fn change(
        &mut self,
        description: &'static str,
        purchase: &mut Purchase,
        change: impl Fn(&mut Purchase, Time) -> Push,
    ) {
        let push = change(purchase, self.now());
        self.add(description, self.stores.play.delivery(&push), Some(purchase.clone()));
    }

    fn announce(&mut self, description: &'static str, purchase: Purchase) -> Purchase {
        let purchase = purchase.owner(&self.cast.customer).environment(self.cast.environment);
        let mut purchase = purchase.app(&self.stores.setup().package_name);
        self.change(description, &mut purchase, |purchase, _| purchase.purchased());
        purchase
    }

    fn buy_units(&mut self, quantity: u32) -> Purchase {
        self.announce("The customer buys", Purchase::one_time(&self.cast.product, self.now()).quantity(quantity))
    }

    fn buy_and_void(&mut self) {
        let mut purchase = self.buy_units(1);
        self.change("Google refunds it", &mut purchase, |purchase, now| purchase.void(0, now));
    }

    fn start_plan(&mut self, end: Time) -> Purchase {
        self.announce("The customer subscribes", Purchase::subscription(&self.cast.product, self.now()).until(end))
    }
}
