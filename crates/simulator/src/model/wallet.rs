//! Coins: lots, the draws on them, and where refunded coins are recovered from.

use rust_decimal::Decimal;
use rust_decimal::RoundingStrategy::MidpointAwayFromZero;
use rust_decimal::prelude::ToPrimitive;

use super::knowledge::Knowledge;
use crate::time::Time;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Charge(usize),
    Grant(usize),
}

#[derive(Clone, Debug)]
pub(super) struct Lot {
    pub source: Source,
    /// The coins that the service granted, which are none for a charge from before the opening.
    pub granted: i64,
    /// When coins were refunded, and how many had been by then.
    pub refunds: Vec<(Time, i64)>,
    pub at: Time,
    pub expires_at: Option<Time>,
}

impl Lot {
    pub fn refunded(&self) -> i64 {
        self.refunds.iter().map(|&(_, coins)| coins).max().unwrap_or(0)
    }
}

/// Coins that can be drawn on: a lot's own, or those that settled its debt and are no longer needed for that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Pocket {
    source: Source,
    /// The index of the repayment.
    repayment: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Purpose {
    Spend { number: usize, creator: Option<&'static str> },
    Settlement,
}

#[derive(Clone, Copy, Debug)]
struct Draw {
    pocket: Pocket,
    coins: i64,
    purpose: Purpose,
}

#[derive(Clone, Copy, Debug)]
struct Repayment {
    debt: Source,
    coins: i64,
    is_promotional: bool,
}

/// What commands have recorded. The lots come from elsewhere, because the stores keep changing them.
#[derive(Clone, Default)]
pub(super) struct Wallet {
    /// Both oldest first.
    draws: Vec<Draw>,
    repayments: Vec<Repayment>,
}

#[derive(Clone, Copy)]
struct Available {
    expires_at: Time,
    since: Time,
    pocket: Pocket,
    coins: i64,
}

#[derive(Default)]
pub(super) struct Standing {
    /// In the order in which spends draw on them.
    available: Vec<Available>,
    /// What is owed on each lot and not settled yet, with since when; oldest first.
    debts: Vec<(Time, Source, i64)>,
    /// The paid coins that each gift's creator keeps.
    pub gifts: Vec<(&'static str, i64)>,
}

impl Wallet {
    fn draws_on(&self, pocket: Pocket) -> impl DoubleEndedIterator<Item = &Draw> {
        self.draws.iter().filter(move |draw| draw.pocket == pocket)
    }

    fn drawn(&self, pocket: Pocket) -> i64 {
        self.draws_on(pocket).map(|draw| draw.coins).sum()
    }

    fn is_promotional(&self, pocket: Pocket) -> bool {
        match pocket.repayment {
            Some(index) => self.repayments[index].is_promotional,
            None => matches!(pocket.source, Source::Grant(_)),
        }
    }

    /// A refund takes the lot's unspent coins, and then undoes its draws, newest first. Returns the debt that this makes,
    /// and what is left of each gift.
    fn recover(&self, lot: &Lot, refunded: i64) -> (i64, Vec<(&'static str, i64)>) {
        let own = Pocket { source: lot.source, repayment: None };
        let mut missing = (refunded + self.drawn(own) - lot.granted).max(0);
        let mut debt = 0;
        let mut gifts = Vec::new();
        for draw in self.draws_on(own).rev() {
            let recovered = missing.min(draw.coins);
            missing -= recovered;
            match draw.purpose {
                Purpose::Spend { creator: Some(creator), .. } if !self.is_promotional(own) => {
                    gifts.push((creator, draw.coins - recovered))
                }
                _ => debt += recovered,
            }
        }
        (debt + missing, gifts)
    }

    pub fn standing(&self, lots: &[Lot]) -> Standing {
        let mut standing = Standing::default();
        for lot in lots {
            let own = Pocket { source: lot.source, repayment: None };
            let expires_at = lot.expires_at.unwrap_or(Time::MAX_UTC);
            let coins = (lot.granted - lot.refunded() - self.drawn(own)).max(0);
            standing.available.push(Available { expires_at, since: lot.at, pocket: own, coins });
            let (mut owed, gifts) = self.recover(lot, lot.refunded());
            standing.gifts.extend(gifts);

            for (index, repayment) in self.repayments.iter().enumerate().filter(|(_, it)| it.debt == lot.source) {
                let pocket = Pocket { repayment: Some(index), ..own };
                let left = repayment.coins - self.drawn(pocket);
                let covering = owed.min(left);
                owed -= covering;
                standing.available.push(Available {
                    expires_at: Time::MAX_UTC,
                    since: lot.at,
                    pocket,
                    coins: left - covering,
                });
                for draw in self.draws_on(pocket).filter(|_| !repayment.is_promotional) {
                    if let Purpose::Spend { creator: Some(creator), .. } = draw.purpose {
                        standing.gifts.push((creator, draw.coins));
                    }
                }
            }
            if let Some(&(since, _)) =
                lot.refunds.iter().find(|&&(_, coins)| owed > 0 && self.recover(lot, coins).0 > 0)
            {
                standing.debts.push((since, lot.source, owed));
            }
        }
        standing.available.sort_by_key(|it| (it.expires_at, it.since, it.pocket));
        standing.debts.sort();
        standing
    }

    /// Debt is settled before any coins expire.
    pub fn balance_at(&self, lots: &[Lot], at: Time) -> i64 {
        let mut settled = self.clone();
        settled.settle(lots);
        let standing = settled.standing(lots);
        let unexpired: i64 = standing.available.iter().filter(|it| it.expires_at > at).map(|it| it.coins).sum();
        unexpired - standing.debts.iter().map(|&(.., owed)| owed).sum::<i64>()
    }

    /// Records a spend that the balance covers, after settling what is owed.
    pub fn spend(&mut self, lots: &[Lot], number: usize, coins: i64, creator: Option<&'static str>) {
        self.settle(lots);
        self.draw(lots, coins, Purpose::Spend { number, creator });
    }

    pub fn reverse(&mut self, spend: usize) {
        self.draws.retain(|draw| !matches!(draw.purpose, Purpose::Spend { number, .. } if number == spend));
    }

    fn settle(&mut self, lots: &[Lot]) {
        for (_, debt, owed) in self.standing(lots).debts {
            for Draw { pocket, coins, .. } in self.draw(lots, owed, Purpose::Settlement) {
                self.repayments.push(Repayment { debt, coins, is_promotional: self.is_promotional(pocket) });
            }
        }
    }

    fn draw(&mut self, lots: &[Lot], mut wanted: i64, purpose: Purpose) -> Vec<Draw> {
        let mut draws = Vec::new();
        for Available { pocket, coins, .. } in self.standing(lots).available {
            let coins = wanted.min(coins);
            if coins > 0 {
                draws.push(Draw { pocket, coins, purpose });
                wanted -= coins;
            }
        }
        self.draws.extend(&draws);
        draws
    }
}

impl Knowledge<'_> {
    /// The lots of the customer's own paid charges.
    pub fn lots(&self, opens_at: Time) -> Vec<Lot> {
        let lot = |index: usize| {
            let charge = self.life.charges[index];
            let is_own = self.is_owned(charge.stream) && !self.life.streams[charge.stream].is_family_shared;
            let paid_share = charge.prorated_share.unwrap_or(Decimal::ONE);
            let coins = share_of(charge.product.coins * i64::from(charge.quantity), paid_share);
            (is_own && coins > 0 && !charge.unit_price.is_zero()).then(|| Lot {
                source: Source::Charge(index),
                granted: if charge.at < opens_at { 0 } else { coins },
                refunds: self
                    .refund_history(index)
                    .into_iter()
                    .map(|(at, share)| (at, share_of(coins, share)))
                    .collect(),
                at: charge.at,
                expires_at: None,
            })
        };
        self.paid_charges().filter_map(lot).collect()
    }
}

pub(super) fn share_of(coins: i64, share: Decimal) -> i64 {
    (Decimal::from(coins) * share).round_dp_with_strategy(0, MidpointAwayFromZero).to_i64().expect("a share of an i64")
}
