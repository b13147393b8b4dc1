//! Decides what a spend draws on, and how debt is settled.

use std::collections::{BTreeMap, BTreeSet};

use uuid::Uuid;

use crate::event::{Draw, Draws, Event, Purpose};
use crate::record::Lot;
use crate::{Time, id};

/// An event that a decision calls for. One with a key is logged at most once.
#[derive(Clone, Debug, PartialEq)]
pub struct Decided {
    pub stream: Uuid,
    pub key: Option<Uuid>,
    pub event: Event,
}

/// Why a spend cannot be made.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unspendable {
    #[error("the balance is {balance}")]
    InsufficientBalance { balance: i128 },
    #[error("up to {coins} of the coins have been refunded, and the store has not yet said how many")]
    RefundPending { coins: i128 },
}

/// The key of one stream's part of a spend, by which a reversal finds it.
pub fn spend_key(spend: Uuid, index: u32) -> Uuid {
    id::derive(&["spend", &spend.to_string(), &index.to_string()])
}

pub fn reversal_key(spend: Uuid, index: u32) -> Uuid {
    id::derive(&["reversal", &spend.to_string(), &index.to_string()])
}

/// One customer's open lots of one wallet, each with its stream, judged at one time.
#[derive(Clone, Debug)]
pub struct Wallet {
    lots: Vec<(Uuid, Lot)>,
    at: Time,
    /// The streams with a refund whose size is not known yet.
    held: BTreeSet<Uuid>,
    /// What those refunds would take if they were of everything.
    held_coins: i128,
}

impl Wallet {
    pub fn new(mut lots: Vec<(Uuid, Lot)>, at: Time) -> Self {
        let order = |(stream, lot): &(Uuid, Lot)| (lot.expires_at, lot.since, *stream, lot.charge.clone(), lot.part);
        lots.sort_by_key(order);
        Self { lots, at, held: BTreeSet::new(), held_coins: 0 }
    }

    /// Keeps back all that a refund of this lot could take: its own coins, and others to cover what it has spent.
    pub fn hold(&mut self, stream: Uuid, lot: &Lot) {
        self.held.insert(stream);
        let unspent = if self.is_live(lot) { lot.coins.max(0) } else { 0 };
        self.held_coins += i128::from(unspent + lot.drawn);
    }

    fn is_live(&self, lot: &Lot) -> bool {
        self.at < lot.expires_at || lot.expires_at == Time::NEVER
    }

    /// What can be spent or, if negative, is owed. Coins that settle a debt before they expire count as having
    /// done so, whether or not that has been recorded yet.
    pub fn balance(&self) -> i128 {
        let mut wallet = self.clone();
        wallet.pay_debts();
        let counts = |lot: &&Lot| lot.coins < 0 || wallet.is_live(lot);
        wallet.lots.iter().map(|(_, lot)| lot).filter(counts).map(|lot| i128::from(lot.coins)).sum()
    }

    /// Moves coins to debts, and returns each move as (source, debt, coins).
    fn pay_debts(&mut self) -> Vec<(usize, usize, i64)> {
        let mut debts: Vec<usize> = (0..self.lots.len()).filter(|&index| self.lots[index].1.coins < 0).collect();
        debts.sort_by_key(|&index| self.lots[index].1.since);
        let mut moves = Vec::new();
        for debt in debts {
            for source in 0..self.lots.len() {
                let (lot, owing) = (&self.lots[source].1, &self.lots[debt].1);
                let coins = lot.coins.min(-owing.coins);
                if coins > 0 && (self.is_live(lot) || !lot.lapsed && owing.since < lot.expires_at) {
                    self.lots[source].1.coins -= coins;
                    self.lots[debt].1.coins += coins;
                    moves.push((source, debt, coins));
                }
            }
        }
        moves
    }

    fn draws(&self, id: Uuid, purpose: &Purpose, taken: impl Iterator<Item = (usize, i64)>) -> Vec<Decided> {
        let mut by_stream: BTreeMap<Uuid, Draws> = BTreeMap::new();
        for (index, coins) in taken {
            let (stream, Lot { charge, part, customer, environment, wallet, .. }) = self.lots[index].clone();
            let empty = Draws { id, streams: 0, environment, wallet, purpose: purpose.clone(), draws: Vec::new() };
            by_stream.entry(stream).or_insert(empty).draws.push(Draw { charge, part, customer, coins });
        }
        let streams = by_stream.len() as u32;
        let decided = |(index, (stream, draws))| Decided {
            stream,
            key: (*purpose != Purpose::Settlement).then(|| spend_key(id, index)),
            event: Event::Drawn(Draws { streams, ..draws }),
        };
        (0..).zip(by_stream).map(decided).collect()
    }

    fn settle(&mut self, id: Uuid) -> Vec<Decided> {
        let moves = self.pay_debts();
        let mut decided = self.draws(id, &Purpose::Settlement, moves.iter().map(|&(source, _, coins)| (source, coins)));
        decided.extend(moves.into_iter().map(|(source, debt, coins)| {
            let (stream, Lot { charge, wallet, customer, .. }) = self.lots[debt].clone();
            let promotional = self.lots[source].1.promotional;
            let event = Event::Repaid { settlement: id, charge, wallet, customer, coins, promotional };
            Decided { stream, key: None, event }
        }));
        decided
    }

    /// Settles any debt, then draws `amount` on the lots that expire soonest, then the oldest.
    pub fn spend(&mut self, id: Uuid, amount: i64, purpose: &Purpose) -> Result<Vec<Decided>, Unspendable> {
        let balance = self.balance();
        if balance < amount.into() {
            return Err(Unspendable::InsufficientBalance { balance });
        }
        if balance - self.held_coins < amount.into() {
            return Err(Unspendable::RefundPending { coins: self.held_coins });
        }
        let mut decided = self.settle(id);
        let (mut taken, mut wanted) = (Vec::new(), amount);
        for index in 0..self.lots.len() {
            let (stream, lot) = &self.lots[index];
            let coins = lot.coins.min(wanted);
            if coins > 0 && self.is_live(lot) && !self.held.contains(stream) {
                self.lots[index].1.coins -= coins;
                wanted -= coins;
                taken.push((index, coins));
            }
        }
        decided.extend(self.draws(id, purpose, taken.into_iter()));
        Ok(decided)
    }

    /// Settles any debt, then books the expiry of what is left in lots whose time is up.
    pub fn lapse(&mut self, id: Uuid) -> Vec<Decided> {
        let mut decided = self.settle(id);
        let due = self.lots.iter().filter(|(_, lot)| lot.coins > 0 && !lot.lapsed && !self.is_live(lot));
        decided.extend(due.map(|(stream, lot)| {
            let event = Event::Lapsed { charge: lot.charge.clone(), wallet: lot.wallet.clone() };
            Decided { stream: *stream, key: None, event }
        }));
        decided
    }
}
