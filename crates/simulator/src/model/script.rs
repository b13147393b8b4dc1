//! Turns a life's steps into exact requests, and says what the service must hold afterwards.

use std::collections::BTreeSet;

use super::access::Access;
use super::knowledge::Knowledge;
use super::totals::Totals;
use super::wallet::{Lot, Source, Wallet};
use crate::Store;
use crate::history::History;
use crate::history::catalog::Kind;
use crate::history::life::{Change, Life, Step};
use crate::time::{Time, days};

#[derive(Clone, Debug)]
pub(crate) enum Action {
    /// Waits until the service has worked through everything sent so far.
    Settle,
    /// `shown` marks the events that Google's API shows from now on; a repeat changes nothing there.
    Deliver {
        event: usize,
        copy: u8,
        is_repeat: bool,
        shown: Vec<bool>,
    },
    Lose {
        event: usize,
    },
    Claim {
        event: usize,
        shown: Vec<bool>,
    },
    Transfer {
        event: usize,
        shown: Vec<bool>,
    },
    /// `balance` is what must be left; none means that the spend must be refused.
    Spend {
        coins: i64,
        creator: Option<&'static str>,
        balance: Option<i64>,
    },
    ReverseLastSpend,
    Grant {
        coins: i64,
        expires_at: Option<Time>,
    },
    SignIn,
    Consent,
}

/// What a read of the customer must show at one time, as far as the rules settle it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Reading {
    pub at: Time,
    /// It is of the customer who took a purchase over.
    pub is_transferee: bool,
    pub coins: Option<i64>,
    pub access: Option<Access>,
}

pub(crate) struct Script {
    pub life: Life,
    pub actions: Vec<(Time, Action)>,
    pub lost: Vec<usize>,
    /// By event: what the service knows after the backfill.
    pub seen: Vec<bool>,
    pub readings: Vec<Reading>,
    pub totals: Totals,
    /// The coins that purchases gave, less those refunded.
    pub coins_sold: i64,
    /// The streams of Google's one-time purchases that must have been acknowledged.
    pub to_acknowledge: Vec<usize>,
}

struct Writer<'a> {
    history: &'a History,
    knowledge: Knowledge<'a>,
    wallet: Wallet,
    grants: Vec<Lot>,
    spends: usize,
    last_spend: Option<usize>,
    delivered: BTreeSet<(usize, u8)>,
    lost: Vec<usize>,
    /// Whether something was sent that a spend is not promised to see yet.
    is_unsettled: bool,
    actions: Vec<(Time, Action)>,
}

impl Script {
    pub fn new(history: &History, life: Life) -> Self {
        let mut writer = Writer {
            history,
            knowledge: Knowledge::new(&life),
            wallet: Wallet::default(),
            grants: Vec::new(),
            spends: 0,
            last_spend: None,
            delivered: BTreeSet::new(),
            lost: Vec::new(),
            is_unsettled: false,
            actions: Vec::new(),
        };
        for &(at, step) in &life.steps {
            let action = writer.take(at, step);
            writer.actions.extend(action.map(|action| (at, action)));
        }
        writer.knowledge.backfill(&writer.lost, history.end);
        let knowledge = &writer.knowledge;
        Self {
            readings: writer.readings(),
            totals: Totals::of(history, knowledge, &writer.wallet.standing(&writer.lots()).gifts),
            coins_sold: knowledge.lots(history.start()).iter().map(|lot| lot.granted - lot.refunded()).sum(),
            to_acknowledge: writer.to_acknowledge(),
            seen: writer.knowledge.seen,
            actions: writer.actions,
            lost: writer.lost,
            life,
        }
    }
}

impl Writer<'_> {
    fn take(&mut self, at: Time, step: Step) -> Option<Action> {
        let life = self.knowledge.life;
        Some(match step {
            Step::Deliver { event, copy } => {
                let is_repeat = !self.delivered.insert((event, copy));
                if !is_repeat {
                    self.hear(event, at);
                }
                Action::Deliver { event, copy, is_repeat, shown: self.knowledge.seen.clone() }
            }
            Step::Lose { event } => {
                self.lost.push(event);
                Action::Lose { event }
            }
            Step::Claim { event } => {
                self.hear(event, at);
                self.knowledge.claimed.push(life.stream_of(event));
                self.is_unsettled = true;
                Action::Claim { event, shown: self.knowledge.seen.clone() }
            }
            Step::Transfer { event } => {
                self.hear(event, at);
                self.knowledge.transferred = Some(life.stream_of(event));
                Action::Transfer { event, shown: self.knowledge.seen.clone() }
            }
            Step::Spend { percent, creator } => self.spend(at, percent, creator),
            Step::ReverseLastSpend => {
                self.wallet.reverse(self.last_spend.take()?);
                Action::ReverseLastSpend
            }
            Step::Grant { coins, expires_at } => {
                let source = Source::Grant(self.grants.len());
                self.grants.push(Lot { source, granted: coins, refunds: Vec::new(), at: self.history.end, expires_at });
                Action::Grant { coins, expires_at }
            }
            Step::SignIn => Action::SignIn,
            Step::Consent => Action::Consent,
        })
    }

    /// A spend must see Apple's news about a known charge at once, so only other news is waited for.
    fn hear(&mut self, event: usize, at: Time) {
        let life = self.knowledge.life;
        self.is_unsettled |= life.store == Store::Google || !self.knowledge.is_paid(life.events[event].charge);
        self.knowledge.hear(event, at);
    }

    fn spend(&mut self, at: Time, percent: i64, creator: Option<&'static str>) -> Action {
        let lots = self.lots();
        if std::mem::take(&mut self.is_unsettled) {
            self.actions.push((at, Action::Settle));
        }
        let before = self.wallet.balance_at(&lots, self.history.end);
        let coins = (before * percent / 100).max(1);
        let balance = (coins <= before).then_some(before - coins);
        if balance.is_some() {
            self.spends += 1;
            self.last_spend = Some(self.spends);
            self.wallet.spend(&lots, self.spends, coins, creator);
        }
        Action::Spend { coins, creator, balance }
    }

    fn lots(&self) -> Vec<Lot> {
        [self.knowledge.lots(self.history.start()), self.grants.clone()].concat()
    }

    fn readings(&self) -> Vec<Reading> {
        let (knowledge, life, lots) = (&self.knowledge, self.knowledge.life, self.lots());
        let (now, judged_at) = (self.history.end, self.history.judged_at());
        // Whether such a subscription is overdue when it is read depends on how long the run takes.
        let expires_during_run = knowledge.paid_charges().any(|charge| {
            knowledge.is_to_renew(charge)
                && knowledge.access_end(charge).is_some_and(|end| now < end && end <= judged_at)
        });
        let reading = |at, with_coins: bool, with_access: bool| Reading {
            at,
            is_transferee: false,
            coins: with_coins.then(|| self.wallet.balance_at(&lots, at)),
            access: (with_access && !expires_during_run).then(|| knowledge.access_at(at, now, false)),
        };
        let mut readings = vec![reading(judged_at, true, true)];
        if let Some(expiry) = self.grants.iter().find_map(|lot| lot.expires_at) {
            readings.push(reading(expiry + days(1), true, false));
        }
        // A transfer moves access, and leaves the coins that had been granted.
        if knowledge.transferred.is_some() && !expires_during_run {
            let access = Some(knowledge.access_at(judged_at, now, true));
            readings.push(Reading { at: judged_at, is_transferee: true, coins: Some(0), access });
        }
        // Google's past depends on when lookups happened, and the rules leave open the time before a reversal.
        let has_reversal = life.events.iter().any(|event| event.change == Change::RefundReversed);
        if life.store == Store::Apple && !has_reversal && life.charges.iter().any(|charge| charge.until.is_some()) {
            let back = life.index as i64 % i64::from(self.history.days.max(1));
            readings.push(reading(self.history.end - days(back), false, true));
        }
        readings
    }

    fn to_acknowledge(&self) -> Vec<usize> {
        let (knowledge, life) = (&self.knowledge, self.knowledge.life);
        let standing = knowledge.paid_charges().filter(|&charge| knowledge.refund(charge).is_none());
        let one_time =
            standing.map(|charge| life.charges[charge]).filter(|charge| charge.product.kind != Kind::Subscription);
        one_time
            .map(|charge| charge.stream)
            .filter(|&stream| life.store == Store::Google && knowledge.is_owned(stream))
            .collect()
    }
}
