//! The model against worked examples of the rules, and against what the fake stores put on the wire.

use std::collections::{BTreeMap, BTreeSet};

use rust_decimal::Decimal;

use super::{Action, Script};
use crate::history::History;
use crate::history::catalog::{MAX, PACKS, PRO, Product, TIPS};
use crate::history::life::{Change, Charge, Event, Life, Step, Stream};
use crate::time::{PERIOD, days};
use crate::{APP, Environment, Market, Store};

/// A life written by hand, one step a day.
struct Example {
    history: History,
    life: Life,
}

impl Example {
    fn new(store: Store) -> Self {
        let history = History { days: 20, ..History::new(0, 1) };
        let (streams, charges, events, steps) = Default::default();
        let (environment, market) = (Environment::Production, Market::USA);
        Self {
            history,
            life: Life { index: 0, number: 0, store, environment, market, streams, charges, events, steps },
        }
    }

    fn today(&self) -> crate::Time {
        self.history.start() + days(self.life.steps.len() as i64)
    }

    fn step(mut self, step: Step) -> Self {
        self.life.steps.push((self.today(), step));
        self
    }

    fn hear(mut self, charge: usize, change: Change) -> Self {
        self.life.events.push(Event { at: self.today(), charge, change });
        let event = self.life.events.len() - 1;
        self.step(Step::Deliver { event, copy: 0 })
    }

    fn charge(mut self, product: &'static Product, change: Change) -> Self {
        let (at, stream) = (self.today(), self.life.streams.len());
        let until = product.name.ends_with("monthly").then_some(at + PERIOD);
        self.life.streams.push(Stream::default());
        let unit_price = Decimal::TEN;
        self.life.charges.push(Charge {
            stream,
            product,
            at,
            until,
            quantity: 1,
            unit_price,
            prorated_share: None,
            is_add_on: false,
            replaced_by: None,
        });
        self.hear(stream, change)
    }

    fn buy_100_coins(self) -> Self {
        self.charge(PACKS[0], Change::Bought)
    }

    fn refund(self, charge: usize, percent: i64) -> Self {
        self.hear(charge, Change::Refunded { share: Decimal::new(percent, 2) })
    }

    fn spend(self, percent: i64) -> Self {
        self.step(Step::Spend { percent, creator: None })
    }

    fn give(self, percent: i64) -> Self {
        self.step(Step::Spend { percent, creator: Some("ada") })
    }

    fn lose_last(mut self) -> Self {
        self.life.steps.last_mut().unwrap().1 = Step::Lose { event: self.life.events.len() - 1 };
        self
    }

    fn script(&self) -> Script {
        Script::new(&self.history, self.life.clone())
    }

    /// The customer's balance and the creator's earnings.
    fn outcome(&self) -> (i64, String) {
        let script = self.script();
        let earned: Decimal = script.totals.earnings.values().map(|total| total.amounts.held).sum();
        (script.readings[0].coins.unwrap(), earned.normalize().to_string())
    }
}

fn apple() -> Example {
    Example::new(Store::Apple)
}

#[test]
fn a_refunded_coin_is_recovered_from_the_wallet_then_from_the_newest_draw() {
    let spent_30_gave_35 = || apple().buy_100_coins().spend(30).give(50);
    assert_eq!(spent_30_gave_35().refund(0, 20).outcome(), (15, "0.175".into()));
    assert_eq!(spent_30_gave_35().refund(0, 60).outcome(), (0, "0.05".into()));
    assert_eq!(spent_30_gave_35().refund(0, 100).outcome(), (-30, "0".into()));
    assert_eq!(spent_30_gave_35().refund(0, 100).hear(0, Change::RefundReversed).outcome(), (35, "0.175".into()));
    assert_eq!(spent_30_gave_35().refund(0, 100).step(Step::ReverseLastSpend).outcome(), (-30, "0".into()));
}

#[test]
fn settled_debt_that_is_no_longer_owed_can_be_spent_again() {
    let settled = || apple().buy_100_coins().spend(100).refund(0, 100).buy_100_coins().buy_100_coins().spend(10);
    assert_eq!(settled().outcome().0, 90);
    assert_eq!(settled().hear(0, Change::RefundReversed).spend(90).outcome().0, 19);
}

#[test]
fn expiring_promotional_coins_go_first_and_earn_nothing() {
    let example = apple().buy_100_coins();
    let grant = Step::Grant { coins: 100, expires_at: Some(example.history.end + days(7)) };
    assert_eq!(example.step(grant).give(60).outcome(), (80, "0.1".into()));
}

#[test]
fn an_upgrade_at_apple_refunds_the_unused_time() {
    for (store, coins, refunds) in [(Store::Apple, 310, 9), (Store::Google, 400, 0)] {
        let three_days_in = Example::new(store).charge(PRO, Change::Bought).step(Step::Consent).step(Step::Consent);
        let script = three_days_in.charge(MAX, Change::Upgraded { from: 0 }).script();
        assert_eq!(script.readings[0].coins, Some(coins));
        assert_eq!(script.totals.sales.values().next().unwrap().amounts.refunds, refunds.into());
    }
}

#[test]
fn a_creator_shares_in_proceeds_after_tax_commission_and_refunds() {
    let mut example = apple().charge(TIPS[0], Change::Bought).refund(0, 40);
    (example.life.market, example.life.charges[0].unit_price) = (Market::GERMANY, Decimal::new(1190, 2));
    assert_eq!(example.outcome().1, "2.1");
}

#[test]
fn access_is_the_unbroken_run_and_a_refund_ends_only_its_own_part() {
    let both = || apple().charge(PRO, Change::Bought).charge(MAX, Change::Bought);
    let access = |example: Example| {
        let access = example.script().readings[0].access.clone().unwrap();
        Vec::from_iter(
            access.into_iter().map(|(name, end)| (name, (end.unwrap() - example.history.start()).num_days())),
        )
    };
    assert_eq!(access(both()), [("max".into(), 31), ("pro".into(), 31)]);
    assert_eq!(access(both().refund(1, 100)), [("pro".into(), 30)]);
    assert_eq!(access(both().hear(1, Change::RefundedKeepingAccess)), access(both()));
}

#[test]
fn a_backfill_finds_all_of_apple_but_only_googles_recent_voids() {
    assert_eq!(apple().buy_100_coins().lose_last().outcome().0, 100);
    assert_eq!(Example::new(Store::Google).buy_100_coins().lose_last().outcome().0, 0);
    let mut lost_void = Example::new(Store::Google).buy_100_coins().refund(0, 100).lose_last();
    assert_eq!(lost_void.outcome().0, 0);
    (lost_void.history.days, lost_void.history.end) = (40, lost_void.history.end + days(20));
    assert_eq!(lost_void.outcome().0, 100);
}

#[test]
fn the_population_meets_every_kind_of_event_and_command() {
    let history = History { lost_percent: 10, ..History::new(7, 1500) };
    let name = |value: &dyn std::fmt::Debug| format!("{value:?}").split(' ').next().unwrap().to_owned();
    let (mut changes, mut actions, mut debtors) = (BTreeSet::new(), BTreeSet::new(), 0);
    for script in history.lives().map(|life| Script::new(&history, life)) {
        changes.extend(script.life.events.iter().map(|event| name(&event.change)));
        actions.extend(script.actions.iter().map(|(_, action)| name(action)));
        debtors += usize::from(script.readings[0].coins < Some(0));
    }
    assert_eq!((changes.len(), actions.len()), (26, 10), "{changes:?} {actions:?}");
    assert!(debtors > 10, "{debtors} customers are in debt");
}

#[test]
fn without_commands_the_order_of_arrival_does_not_matter() {
    let history = History::new(11, 400);
    for mut life in history.lives() {
        life.steps.retain(|(_, step)| matches!(step, Step::Deliver { .. } | Step::Claim { .. }));
        let forwards = Script::new(&history, life.clone());
        life.steps.reverse();
        let backwards = Script::new(&history, life);
        assert_eq!((&forwards.totals, &forwards.readings), (&backwards.totals, &backwards.readings));
    }
}

/// Reads only the JSON that a service would get.
#[test]
fn the_wire_states_the_gross_that_the_model_expects() {
    let history = History::new(13, 300);
    for script in history.lives().map(|life| Script::new(&history, life)) {
        let (life, mut prices) = (&script.life, BTreeMap::new());
        for (_, action) in &script.actions {
            let &(Action::Deliver { event, .. } | Action::Claim { event, .. }) = action else { continue };
            if life.store == Store::Apple {
                let transaction = life.apple_transaction(event, APP);
                let fields = transaction.json();
                let is_new = fields["purchaseDate"].as_i64() >= Some(history.start().timestamp_millis());
                if is_new && fields["inAppOwnershipType"] == "PURCHASED" {
                    let key = fields.get("webOrderLineItemId").unwrap_or(&fields["purchaseDate"]);
                    prices.insert(key.to_string(), Decimal::new(fields["price"].as_i64().unwrap(), 3));
                }
                continue;
            }
            let purchase = life.google_purchase(life.stream_of(event), APP, |event| script.seen[event]);
            for index in (0..purchase.orders.len()).filter(|&index| purchase.orders[index].at >= history.start()) {
                let order = purchase.order_json(index);
                let units: Decimal = order["total"]["units"].as_str().unwrap_or("0").parse().unwrap();
                let total = units + Decimal::new(order["total"]["nanos"].as_i64().unwrap_or(0), 9);
                if order["orderHistory"]["processedEvent"].is_object() {
                    prices.insert(order["orderId"].to_string(), total);
                }
            }
        }
        let gross: Decimal = script.totals.sales.values().map(|total| total.amounts.gross).sum();
        assert_eq!(prices.values().sum::<Decimal>(), gross, "{}", script.story(&history));
    }
}
