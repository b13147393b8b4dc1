//! A closed month never changes, and each refunded coin is recovered once.

use proptest::prelude::*;
use tillbook_ledger::entry::Account::{self, *};
use tillbook_ledger::entry::{Booked, EntryKind};
use tillbook_ledger::event::{Claim, Event, Given, Grant, GrantSource, Purpose};
use tillbook_ledger::fact::{ChargeKind, Snapshot};
use tillbook_ledger::payout::{self, Payable};
use tillbook_ledger::time::{DAY_MS, first_of_month};
use tillbook_ledger::wallet::{Decided, Wallet};
use tillbook_ledger::{Environment, Time};
use uuid::Uuid;

use crate::books::{Books, day, refund, snapshot};

const CUSTOMERS: [&str; 2] = ["ann", "bob"];
const PER_COIN: i64 = 5000;

#[derive(Clone, Debug)]
enum Step {
    Buy { customer: usize, subscription: bool, days_ago: i64 },
    Upgrade(usize),
    Refund(usize, i64),
    ReverseRefund(usize),
    Transfer(usize, usize),
    Promote { customer: usize, days: i64 },
    Spend { customer: usize, coins: i64, gift: bool },
    ReverseSpend(usize),
    Wait(i64),
    PayOut,
    Close,
}

fn step() -> impl Strategy<Value = Step> {
    let (customer, any_one) = (|| 0..2_usize, || 0..100_usize);
    prop_oneof![
        4 => (customer(), any::<bool>(), 0..5_i64).prop_map(|(customer, subscription, days_ago)| Step::Buy { customer, subscription, days_ago }),
        1 => any_one().prop_map(Step::Upgrade),
        3 => (any_one(), prop_oneof![Just(100_i64), 1..100_i64]).prop_map(|(charge, percent)| Step::Refund(charge, percent)),
        2 => any_one().prop_map(Step::ReverseRefund),
        1 => (any_one(), customer()).prop_map(|(charge, to)| Step::Transfer(charge, to)),
        1 => (customer(), 1..20_i64).prop_map(|(customer, days)| Step::Promote { customer, days }),
        7 => (customer(), 1..90_i64, any::<bool>()).prop_map(|(customer, coins, gift)| Step::Spend { customer, coins, gift }),
        1 => any_one().prop_map(Step::ReverseSpend),
        2 => (1..20_i64).prop_map(Step::Wait),
        1 => Just(Step::PayOut),
        1 => Just(Step::Close),
    ]
}

/// A charge as the test knows it, apart from the ledger.
struct Bought {
    stream: Uuid,
    snapshot: Snapshot,
    coins: i64,
    refunded_percent: i64,
    /// The coins that an upgrade took.
    unused: Option<i64>,
}

#[derive(Default)]
struct World {
    books: Books,
    bought: Vec<Bought>,
    promoted: i64,
    /// The spends that have not been reversed, with their coins.
    spends: Vec<(i64, Vec<Decided>)>,
    closed: Vec<(Uuid, Booked)>,
    ids: u128,
}

impl World {
    fn id(&mut self) -> Uuid {
        self.ids += 1;
        Uuid::from_u128(self.ids)
    }

    fn wallet(&self, customer: &str) -> Wallet {
        let lots = self.books.lots.iter().filter(|(_, lot)| lot.customer == customer);
        Wallet::new(lots.map(|(key, lot)| (key.0, lot.clone())).collect(), self.books.now)
    }

    fn carry_out(&mut self, decided: &[Decided]) {
        decided.iter().for_each(|it| self.books.record(it.stream, it.event.clone()));
    }

    fn buy(&mut self, stream: Uuid, snapshot: Snapshot, coins: i64) {
        self.books.hear(stream, snapshot.clone());
        self.bought.push(Bought { stream, snapshot, coins, refunded_percent: 0, unused: None });
    }

    fn take(&mut self, step: Step) {
        self.books.now = self.books.now.plus(60_000);
        let (now, id, count) = (self.books.now, self.id(), self.bought.len());
        match step {
            Step::Buy { customer, subscription, days_ago } => {
                let (kind, product, coins) =
                    if subscription { (ChargeKind::Period, "basic", 30) } else { (ChargeKind::OneTime, "pack", 100) };
                let bought = snapshot("first", kind, product, now.plus(-days_ago * DAY_MS), now);
                self.buy(id, Snapshot { token: Some((now, CUSTOMERS[customer].into())), ..bought }, coins);
            }
            Step::Upgrade(index) if count > 0 => {
                let old = &mut self.bought[index % count];
                let Some(end) =
                    old.snapshot.paid_until().filter(|end| *end > now && old.coins == 30 && old.unused.is_none())
                else {
                    return;
                };
                old.unused = Some((end.since(now) + DAY_MS / 2) / DAY_MS);
                let stream = old.stream;
                self.buy(
                    stream,
                    Snapshot { is_upgrade: true, ..snapshot("second", ChargeKind::Period, "plus", now, now) },
                    70,
                );
            }
            Step::Refund(index, percent) if count > 0 => {
                let it = &mut self.bought[index % count];
                it.refunded_percent = it.refunded_percent.max(percent);
                self.books.hear(it.stream, Snapshot { refunds: refund(now, percent), ..it.snapshot.clone() });
            }
            Step::ReverseRefund(index) if count > 0 => {
                let it = &mut self.bought[index % count];
                it.refunded_percent = 0;
                self.books.hear(it.stream, Snapshot { reversals: vec![now], ..it.snapshot.clone() });
            }
            Step::Transfer(index, to) if count > 0 => {
                let (it, before) =
                    (&self.bought[index % count], CUSTOMERS.map(|customer| self.wallet(customer).balance()));
                let claim = Claim {
                    customer: CUSTOMERS[to].into(),
                    charges: vec![it.snapshot.id.clone()],
                    creator: None,
                    transfer: true,
                };
                self.books.record(it.stream, Event::Claimed(claim));
                assert_eq!(
                    CUSTOMERS.map(|customer| self.wallet(customer).balance()),
                    before,
                    "a transfer moves no coins"
                );
            }
            Step::Promote { customer, days } => {
                let (given, expires_at) = (
                    Given::Coins { wallet: "coins".into(), coins: 40, promotional: true },
                    Some(now.plus(days * DAY_MS)),
                );
                let (environment, source, customer) =
                    (Environment::Production, GrantSource::Promotion, CUSTOMERS[customer].into());
                self.books.record(
                    id,
                    Event::Granted(Grant { environment, customer, source, given, expires_at, reason: "".into() }),
                );
                self.promoted += 40;
            }
            Step::Spend { customer, coins, gift } => self.spend(id, CUSTOMERS[customer], coins, gift),
            Step::ReverseSpend(index) if !self.spends.is_empty() => {
                for Decided { stream, event, .. } in self.spends.remove(index % self.spends.len()).1 {
                    let Event::Drawn(draws) = event else { continue };
                    self.books.record(stream, Event::Returned(draws));
                }
            }
            Step::Wait(days) => self.books.now = now.plus(days * DAY_MS),
            Step::PayOut => self.pay_out(id),
            Step::Close => {
                let through = first_of_month(now.date()).pred_opt().unwrap();
                self.books.history.push(Event::MonthsClosed { through }, now);
                self.closed = self.books.entries.iter().filter(|(_, it)| it.booked_on <= through).cloned().collect();
            }
            _ => {}
        }
    }

    fn spend(&mut self, id: Uuid, customer: &str, coins: i64, gift: bool) {
        let priced =
            || self.books.history.newest().unwrap().gift(&"coins".into(), "cyd".into(), self.books.now).unwrap();
        let (purpose, before) =
            (if gift { Purpose::Gift(priced()) } else { Purpose::Spend }, self.wallet(customer).balance());
        let Ok(mut decided) = self.wallet(customer).spend(id, coins, &purpose) else {
            return assert!(before < coins.into());
        };
        self.carry_out(&decided);
        assert_eq!(self.wallet(customer).balance(), before - i128::from(coins));
        decided.retain(|decided| decided.key.is_some());
        self.spends.push((coins, decided));
    }

    fn pay_out(&mut self, run: Uuid) {
        let now = self.books.now;
        let payable = |books: &Books, creator: &str| {
            -books.total("USD", &[CreatorPayables], |it| {
                it.entry.label.creator == creator && it.entry.label.payable_at <= Some(now)
            })
        };
        let payables = ["ada", "cyd"].map(|it| Payable {
            creator: it.into(),
            currency: "USD".into(),
            amount: payable(&self.books, it).into(),
        });
        let payouts = payout::decide(run, payables.to_vec(), &Default::default(), &[]);
        self.books.record(run, Event::PayoutsRun { run, through: now, payouts });
        for before in payables {
            let amount = before.amount as i64;
            assert_eq!(payable(&self.books, &before.creator), if amount > 0 { amount % 10_000 } else { amount });
        }
    }

    fn check(&mut self) {
        for customer in CUSTOMERS {
            let (id, balance) = (self.id(), self.wallet(customer).balance());
            self.carry_out(&self.wallet(customer).lapse(id));
            let booked = -self.books.total("coins", &[Wallets, CustomerDebt], |it| it.entry.label.customer == customer);
            assert_eq!(
                [self.wallet(customer).balance(), booked.into()],
                [balance; 2],
                "the wallet and the journal agree"
            );
        }
        let books = &self.books;
        let through = books.history.closed_through(books.history.epoch());
        assert_eq!(
            Vec::from_iter(books.entries.iter().filter(|(_, it)| Some(it.booked_on) <= through).cloned()),
            self.closed
        );

        let all = |unit, account: Account| books.total(unit, &[account], |_| true);
        let kept = |it: &Bought| it.coins - ((it.coins * it.refunded_percent + 50) / 100).max(it.unused.unwrap_or(0));
        let (paid_for, spent): (i64, i64) =
            (self.bought.iter().map(kept).sum(), self.spends.iter().map(|spend| spend.0).sum());
        let held: i128 = CUSTOMERS.iter().map(|customer| self.wallet(customer).balance()).sum();
        let (clawed, expired) = (all("coins", CoinsClawedBack), -all("coins", CoinsExpired));
        assert_eq!(held as i64 + spent - clawed + expired, paid_for + self.promoted, "each coin is in one place");

        // A creator earns only from coins that were paid for, or that a customer has come to owe.
        let earned = books.total("USD", &[CreatorCosts], |it| it.entry.label.creator == "cyd");
        let owed = books.total("coins", &[CustomerDebt], |it| {
            matches!(it.entry.label.kind, EntryKind::Refund | EntryKind::Upgrade | EntryKind::RefundReversal)
        });
        assert!(
            (0..=(paid_for + owed) * PER_COIN).contains(&earned),
            "{earned} was earned from {paid_for} coins and {owed} owed"
        );

        // Once every period is over, all that stays deferred is the price of the bought coins that are left.
        let unspent = books.lots.values().filter(|lot| lot.part == 0 && lot.granted == 100).map(|lot| lot.coins.max(0));
        assert_eq!(-all("USD", DeferredRevenue), unspent.sum::<i64>() * 99_900);
        assert!(books.entries.iter().all(|(_, it)| it.entry.label.effective_at < Time::NEVER));
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_sequence_makes_coins_or_earnings_out_of_nothing(steps in prop::collection::vec(step(), 1..60)) {
        let mut world = World { books: Books::new(), ..World::default() };
        world.books.now = day(20);
        for step in steps {
            world.take(step);
            world.check();
        }
    }
}
