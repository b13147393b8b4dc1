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

#[derive(Clone, Copy, Debug)]
pub(super) struct Lot {
    pub source: Source,
    /// The coins that the service granted, which are none for a charge from before the opening.
    pub granted: i64,
    pub refunded: i64,
    pub at: Time,
    pub expires_at: Option<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Purpose {
    Spend { number: usize, creator: Option<&'static str> },
    Settlement,
}

#[derive(Clone, Copy, Debug)]
struct Draw {
    source: Source,
    coins: i64,
    purpose: Purpose,
}

/// What commands have recorded. The lots come from elsewhere, because the stores keep changing them.
#[derive(Default)]
pub(super) struct Wallet {
    /// Oldest first.
    draws: Vec<Draw>,
    /// Set once a settlement has been given back: the rules do not say to which lots.
    pub is_ambiguous: bool,
}

#[derive(Default)]
pub(super) struct Standing {
    /// What is left of each lot, in the order in which spends draw on them.
    available: Vec<(Lot, i64)>,
    /// Debt that is not settled yet; negative when more was settled than is still owed.
    pub owed: i64,
    /// The paid coins that each gift's creator keeps.
    pub gifts: Vec<(&'static str, i64)>,
}

impl Standing {
    pub fn balance_at(&self, at: Time) -> i64 {
        let unexpired = self.available.iter().filter(|(lot, _)| lot.expires_at.is_none_or(|expiry| expiry > at));
        unexpired.map(|(_, coins)| coins).sum::<i64>() - self.owed
    }
}

impl Wallet {
    pub fn standing(&self, lots: &[Lot]) -> Standing {
        let mut standing = Standing::default();
        for &lot in lots {
            let draws = || self.draws.iter().filter(|draw| draw.source == lot.source);
            let unspent = lot.granted - draws().map(|draw| draw.coins).sum::<i64>();
            standing.available.push((lot, (unspent - lot.refunded).max(0)));
            let mut missing = (lot.refunded - unspent).max(0);
            for draw in draws().rev() {
                let recovered = missing.min(draw.coins);
                missing -= recovered;
                match (draw.purpose, lot.source) {
                    (Purpose::Spend { creator: Some(creator), .. }, Source::Charge(_)) => {
                        standing.gifts.push((creator, draw.coins - recovered));
                    }
                    (Purpose::Spend { .. }, _) => standing.owed += recovered,
                    (Purpose::Settlement, _) => standing.owed += recovered - draw.coins,
                }
            }
            standing.owed += missing;
        }
        standing.available.sort_by_key(|(lot, _)| (lot.expires_at.unwrap_or(Time::MAX_UTC), lot.at, lot.source));
        standing
    }

    /// Records a spend that the balance covers, after settling what is owed.
    pub fn spend(&mut self, lots: &[Lot], number: usize, coins: i64, creator: Option<&'static str>) {
        self.give_back(lots);
        self.draw(lots, self.standing(lots).owed, Purpose::Settlement);
        self.draw(lots, coins, Purpose::Spend { number, creator });
    }

    pub fn reverse(&mut self, spend: usize) {
        self.draws.retain(|draw| !matches!(draw.purpose, Purpose::Spend { number, .. } if number == spend));
    }

    /// Undoes settlements, newest first, until no more is settled than is owed.
    fn give_back(&mut self, lots: &[Lot]) {
        loop {
            let excess = -self.standing(lots).owed;
            let mut settlements = self.draws.iter_mut().filter(|draw| draw.purpose == Purpose::Settlement);
            let Some(draw) = settlements.rfind(|draw| draw.coins > 0 && excess > 0) else { return };
            draw.coins -= excess.min(draw.coins);
            self.is_ambiguous = true;
        }
    }

    fn draw(&mut self, lots: &[Lot], mut wanted: i64, purpose: Purpose) {
        for (lot, available) in self.standing(lots).available {
            let coins = wanted.min(available);
            if coins > 0 {
                self.draws.push(Draw { source: lot.source, coins, purpose });
                wanted -= coins;
            }
        }
    }
}

impl Knowledge<'_> {
    /// The lots of the customer's own paid charges.
    pub fn lots(&self, opens_at: Time) -> Vec<Lot> {
        let lot = |index: usize| {
            let charge = self.life.charges[index];
            let is_own = self.is_owned(charge.stream) && !self.life.streams[charge.stream].is_family_shared;
            let coins = charge.product.coins * i64::from(charge.quantity);
            (is_own && coins > 0 && !charge.unit_price.is_zero()).then(|| Lot {
                source: Source::Charge(index),
                granted: if charge.at < opens_at { 0 } else { coins },
                refunded: share_of(coins, self.refunded_share(index)),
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
