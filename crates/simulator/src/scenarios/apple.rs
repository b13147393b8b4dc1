//! Scenarios at the App Store.

use super::{Scenario, Writer};
use crate::Store::Apple;
use crate::apple::{Notification, Transaction};
use crate::time::{PERIOD, Time, days};

pub(super) const SCENARIOS: &[Scenario] = &[
    Scenario::new(Apple, "purchase", "A consumable is bought", |w| _ = w.buy()),
    Scenario::new(Apple, "refund", "A purchase is refunded in full", |w| _ = w.buy_and_refund()),
    Scenario::new(Apple, "refund-six-times", "One refund is delivered six times, as Apple's retries can", |w| {
        w.buy_and_refund();
        w.repeat_last(5);
    }),
    Scenario::new(Apple, "refund-first", "A refund arrives before its purchase", |w| {
        w.buy_and_refund();
        w.swap_last_two();
    }),
    Scenario::new(Apple, "partial-refund", "40% of a purchase is refunded", |w| {
        let bought = w.buy();
        w.notify("Apple refunds 40%", "REFUND", &bought.partly_refunded(w.now(), 40_000));
    }),
    Scenario::new(Apple, "refund-reversed", "A refund is granted and then taken back", |w| {
        let bought = w.buy_and_refund();
        w.notify("Apple reverses the refund", "REFUND_REVERSED", &bought);
    }),
    Scenario::new(Apple, "refund-request", "The customer asks for a refund, and Apple waits for an answer", |w| {
        let bought = w.buy();
        w.notify("The customer asks for a refund", "CONSUMPTION_REQUEST", &bought);
    }),
    Scenario::new(Apple, "refund-declined", "The customer asks for a refund, and Apple declines", |w| {
        let bought = w.buy();
        w.notify("The customer asks for a refund", "CONSUMPTION_REQUEST", &bought);
        w.notify("Apple declines", "REFUND_DECLINED", &bought);
    }),
    Scenario::new(Apple, "subscribe", "A subscription starts and runs for 30 days", |w| {
        w.subscribe(w.now() + PERIOD);
    }),
    Scenario::new(Apple, "renewals", "A subscription renews twice", |w| {
        let (first_end, second_end) = (w.after_renewal(), w.after_renewal() + w.cast.beat);
        let second = ending(w.subscribe(first_end).next_period(first_end), second_end);
        w.notify("It renews", "DID_RENEW", &second);
        w.notify("It renews again", "DID_RENEW", &second.next_period(second_end));
    }),
    Scenario::new(Apple, "expiry", "A subscription is cancelled and runs out", |w| {
        let period = w.subscribe(w.soon() + w.cast.beat);
        for (description, kind) in [
            ("The customer cancels", "DID_CHANGE_RENEWAL_STATUS/AUTO_RENEW_DISABLED"),
            ("It runs out", "EXPIRED/VOLUNTARY"),
        ] {
            w.send(description, &Notification::new(kind, &period, w.now()).renewal("autoRenewStatus", 0));
        }
    }),
    Scenario::new(Apple, "grace", "A renewal fails, access goes on in grace, and the payment recovers", |w| {
        let period = w.subscribe(w.soon());
        let failure = Notification::new("DID_FAIL_TO_RENEW/GRACE_PERIOD", &period, w.now());
        w.send("The payment fails and grace begins", &failure.grace_until(w.now() + days(16)));
        w.notify("The payment recovers", "DID_RENEW/BILLING_RECOVERY", &period.next_period(w.now()));
    }),
    Scenario::new(Apple, "upgrade", "A subscriber upgrades, and the unused time is credited", |w| {
        let upgraded = w.subscribe(w.now() + PERIOD).upgrade(w.upgrade_product(), w.now());
        w.notify("The customer upgrades", "DID_CHANGE_RENEWAL_PREF/UPGRADE", &upgraded);
    }),
    Scenario::new(Apple, "subscription-refund", "A running period is refunded, which ends access", |w| {
        let period = w.subscribe(w.now() + PERIOD);
        w.notify("Apple refunds it", "REFUND", &period.refunded(w.now()));
    }),
    Scenario::new(Apple, "family-sharing", "A family member gets access and loses it again", |w| {
        let shared = w.cast_in(Transaction::subscription(&w.cast.product, w.now())).family_shared();
        w.notify("A subscription is shared with the customer", "SUBSCRIBED/INITIAL_BUY", &shared);
        w.notify("The sharing stops", "REVOKE", &shared.unshared(w.now()));
    }),
];

fn ending(period: Transaction, end: Time) -> Transaction {
    period.with("expiresDate", end.timestamp_millis())
}

impl Writer<'_> {
    fn cast_in(&self, transaction: Transaction) -> Transaction {
        transaction.owner(&self.cast.customer).app(&self.stores.setup().bundle_id).environment(self.cast.environment)
    }

    fn send(&mut self, description: &'static str, notification: &Notification) {
        self.add(description, self.stores.apple.send(notification), None);
    }

    fn notify(&mut self, description: &'static str, kind: &str, transaction: &Transaction) {
        self.send(description, &Notification::new(kind, transaction, self.now()));
    }

    fn buy(&mut self) -> Transaction {
        let bought = self.cast_in(Transaction::consumable(&self.cast.product, self.now()));
        self.notify("The customer buys", "ONE_TIME_CHARGE", &bought);
        bought
    }

    fn buy_and_refund(&mut self) -> Transaction {
        let bought = self.buy();
        self.notify("Apple refunds it", "REFUND", &bought.refunded(self.now()));
        bought
    }

    fn subscribe(&mut self, end: Time) -> Transaction {
        let period = ending(self.cast_in(Transaction::subscription(&self.cast.product, self.now())), end);
        self.notify("The customer subscribes", "SUBSCRIBED/INITIAL_BUY", &period);
        period
    }
}
