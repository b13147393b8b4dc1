//! The coins of a charge in one wallet: granted, drawn on, recovered after a refund, and expired.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::FoldError;
use super::sale::{Timeline, dated, deferred, earned};
use crate::catalog::RefundedGifts;
use crate::entry::Account::{self, *};
use crate::entry::{Amounts, Draft, EntryKind, Label};
use crate::event::{Gift, Purpose};
use crate::money::Ratio;
use crate::record::Lot;
use crate::{Text, Time};

/// What commands have done to a lot.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub wallet: Text,
    pub lapsed: bool,
    /// Coins drawn on the grant and not returned.
    drawn: i64,
    /// Coins that settled this lot's debt, oldest first. They are its parts from 1.
    repayments: Vec<Repayment>,
    move_count: usize,
    /// The latest moves. A saved stream has none, so that its size does not grow with its spends.
    #[serde(skip)]
    moves: Vec<Move>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Repayment {
    coins: i64,
    promotional: bool,
    drawn: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Move {
    id: Uuid,
    at: Time,
    part: i32,
    /// Negative when coins come back: a reversal, or a repayment.
    coins: i64,
    drawn_before: i64,
    purpose: Purpose,
}

impl Usage {
    pub fn new(wallet: Text) -> Self {
        Self { wallet, ..Self::default() }
    }

    pub fn move_count(&self) -> usize {
        self.move_count
    }

    pub fn draw(&mut self, id: Uuid, at: Time, part: i32, coins: i64, purpose: &Purpose) -> Result<(), FoldError> {
        let drawn = match part {
            0 => &mut self.drawn,
            _ => &mut self.repayments.get_mut(part as usize - 1).ok_or(FoldError::UnknownLot)?.drawn,
        };
        let drawn_before = std::mem::replace(drawn, *drawn + coins);
        self.push(Move { id, at, part, coins, drawn_before, purpose: purpose.clone() });
        Ok(())
    }

    pub fn repay(&mut self, id: Uuid, at: Time, coins: i64, promotional: bool) {
        self.repayments.push(Repayment { coins, promotional, drawn: 0 });
        let part = self.repayments.len() as i32;
        self.push(Move { id, at, part, coins: -coins, drawn_before: 0, purpose: Purpose::Settlement });
    }

    fn push(&mut self, made: Move) {
        self.moves.push(made);
        self.move_count += 1;
    }

    /// The moves numbered `from` up to `until`, if they are still in memory.
    fn moves(&self, from: usize, until: usize) -> Result<&[Move], FoldError> {
        if from == until {
            return Ok(&[]);
        }
        let forgotten = self.move_count - self.moves.len();
        Ok(&self.moves[from.checked_sub(forgotten).ok_or(FoldError::NeedsHistory)?..until - forgotten])
    }
}

/// Everything that the entries of a lot's moves depend on. While it stays the same, so do they.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Basis {
    /// Labels the coin entries; its customer is empty while the lot has no owner.
    pub coins: Label,
    pub granted: i64,
    pub promotional: bool,
    /// The revenue that is deferred until the coins are spent or expire, and the label of its entries.
    pub value: Option<(i64, Label)>,
}

impl Basis {
    fn value_of(&self, coins: i64) -> i64 {
        self.value.as_ref().map_or(0, |(value, _)| Ratio::share(coins, self.granted).of(*value))
    }

    fn defer(&self, kind: EntryKind, at: Time, amount: i64, draft: &mut Draft) {
        if let Some((_, label)) = &self.value {
            draft.post(dated(label, kind, at), deferred(amount));
        }
    }

    fn gift_label(&self, kind: EntryKind, at: Time, spend: Uuid, gift: &Gift) -> Label {
        let (unit, creator, payable_at) = (gift.currency.clone(), gift.creator.clone(), Some(gift.payable_at));
        Label { unit, creator, payable_at, cause: Some(spend), ..dated(&self.coins, kind, at) }
    }

    pub fn book_moves(&self, usage: &Usage, from: usize, until: usize, draft: &mut Draft) -> Result<(), FoldError> {
        for made in usage.moves(from, until)? {
            let (kind, creator) = match &made.purpose {
                Purpose::Settlement => (EntryKind::Settlement, Text::default()),
                Purpose::Spend => (EntryKind::Spend, Text::default()),
                Purpose::Gift(gift) => (EntryKind::Gift, gift.creator.clone()),
            };
            let kind = if made.coins < 0 && kind != EntryKind::Settlement { EntryKind::SpendReversal } else { kind };
            let (source, promotional) = match made.part {
                0 => (Wallets, self.promotional),
                part => (CustomerDebt, usage.repayments[part as usize - 1].promotional),
            };
            let label = Label { creator, cause: Some(made.id), ..dated(&self.coins, kind, made.at) };
            draft.post(label, Amounts::transfer(source, CoinsSpent, made.coins));
            if made.part == 0 {
                let released = self.value_of(made.drawn_before + made.coins) - self.value_of(made.drawn_before);
                self.defer(EntryKind::Release, made.at, -released, draft);
            }
            if let (Purpose::Gift(gift), false) = (&made.purpose, promotional) {
                draft.post(self.gift_label(kind, made.at, made.id, gift), earned(gift.earning(made.coins)));
            }
        }
        Ok(())
    }
}

/// The terms of a lot that do not bear on its moves.
pub struct Granting<'a> {
    pub kind: EntryKind,
    pub source: Account,
    pub expires_at: Time,
    pub refunded_gifts: RefundedGifts,
    pub timeline: &'a Timeline,
}

/// Where a lot's coins stand, given all its draws, whenever they were made.
#[derive(Default)]
struct Position<'a> {
    amounts: Amounts,
    debt: i64,
    /// The gifts that are clawed back, each with its coins.
    clawed: Vec<(&'a Move, &'a Gift, i64)>,
    deferred: i64,
}

/// Takes the coins that were drawn beyond `entitled` from the draws, newest first. Returns the gifts among them.
fn clawbacks(usage: &Usage, entitled: i64) -> Result<Vec<(&Move, &Gift, i64)>, FoldError> {
    let (mut clawed, mut excess) = (Vec::new(), (usage.drawn - entitled).min(usage.drawn));
    if excess <= 0 {
        return Ok(clawed);
    }
    let mut reversed = HashSet::new();
    for made in usage.moves(0, usage.move_count)?.iter().rev().filter(|made| made.part == 0) {
        if made.coins < 0 {
            reversed.insert(made.id);
        } else if made.purpose == Purpose::Settlement || !reversed.contains(&made.id) {
            let coins = made.coins.min(excess);
            if let Purpose::Gift(gift) = &made.purpose {
                clawed.push((made, gift, coins));
            }
            excess -= coins;
            if excess == 0 {
                break;
            }
        }
    }
    Ok(clawed)
}

impl Granting<'_> {
    fn position<'a>(
        &self,
        basis: &Basis,
        usage: &'a Usage,
        entitled: i64,
        lapsed: bool,
    ) -> Result<Position<'a>, FoldError> {
        let clawed = match self.refunded_gifts {
            RefundedGifts::ClawBack => clawbacks(usage, entitled)?,
            RefundedGifts::Debt => Vec::new(),
        };
        let clawed_coins: i64 = clawed.iter().map(|(.., coins)| coins).sum();
        let unspent = (entitled - usage.drawn).max(0);
        let (debt, expired) = ((usage.drawn - entitled).max(0) - clawed_coins, if lapsed { unspent } else { 0 });
        let amounts = Amounts::transfer(self.source, Wallets, entitled)
            .and(CoinsClawedBack, Wallets, clawed_coins)
            .and(CustomerDebt, Wallets, debt)
            .and(Wallets, CoinsExpired, expired);
        Ok(Position { amounts, debt, clawed, deferred: basis.value_of(usage.drawn + unspent - expired) })
    }

    /// Books everything about a lot except its moves, and returns its parts as they now stand.
    pub fn book(&self, charge: &Text, basis: &Basis, usage: &Usage, draft: &mut Draft) -> Result<Vec<Lot>, FoldError> {
        let (timeline, granted) = (self.timeline, basis.granted);
        let issued = if timeline.sold_at.is_some() { granted } else { timeline.opening_share.of(granted) };
        let mut points = vec![(self.kind, basis.coins.effective_at, Some(timeline.opening_share))];
        points.extend(timeline.changes().map(|(kind, at, _, after)| (kind, at, Some(after))));
        if usage.lapsed {
            let index = points.partition_point(|(_, at, _)| *at < self.expires_at).max(1);
            points.insert(index, (EntryKind::Expiry, self.expires_at, None));
        }

        let has_owner = !basis.coins.customer.is_empty();
        let (mut before, mut entitled, mut lapsed) = (Position::default(), 0, false);
        let mut since = basis.coins.effective_at;
        for (index, (kind, at, share)) in points.into_iter().enumerate() {
            match share {
                Some(share) => entitled = issued - share.of(granted),
                None => lapsed = true,
            }
            let after = self.position(basis, usage, entitled, lapsed)?;
            if has_owner {
                draft.post(dated(&basis.coins, kind, at), after.amounts.minus(&before.amounts));
            }
            basis.defer(if index == 0 { EntryKind::Sale } else { kind }, at, after.deferred - before.deferred, draft);
            for (clawed, sign) in [(&before.clawed, 1), (&after.clawed, -1)] {
                for (made, gift, coins) in clawed.iter().filter(|_| !basis.promotional) {
                    let label = basis.gift_label(EntryKind::Clawback, at.max(made.at), made.id, gift);
                    draft.post(label, earned(sign * gift.earning(*coins)));
                }
            }
            if before.debt == 0 && after.debt > 0 {
                since = at;
            }
            before = after;
        }
        Ok(if has_owner { self.parts(charge, basis, usage, entitled, before.debt, since) } else { Vec::new() })
    }

    /// Repayments cover the debt oldest first. What they do not have to cover can be spent again.
    fn parts(
        &self,
        charge: &Text,
        basis: &Basis,
        usage: &Usage,
        entitled: i64,
        debt: i64,
        owed_since: Time,
    ) -> Vec<Lot> {
        let grant = Lot {
            charge: charge.clone(),
            wallet: usage.wallet.clone(),
            part: 0,
            environment: basis.coins.environment,
            customer: basis.coins.customer.clone(),
            promotional: basis.promotional,
            since: basis.coins.effective_at,
            expires_at: self.expires_at,
            lapsed: usage.lapsed,
            granted: basis.granted,
            drawn: usage.drawn,
            coins: (entitled - usage.drawn).max(0),
        };
        let mut owed = debt;
        let mut parts = Vec::new();
        for (part, &Repayment { coins, promotional, drawn }) in (1..).zip(&usage.repayments) {
            let covering = owed.min(coins - drawn);
            owed -= covering;
            let lasting = Lot { part, promotional, expires_at: Time::NEVER, lapsed: false, ..grant.clone() };
            parts.push(Lot { granted: coins, drawn, coins: coins - drawn - covering, ..lasting });
        }
        parts.push(match owed {
            0 => grant,
            _ => Lot { coins: -owed, since: owed_since, expires_at: Time::NEVER, lapsed: false, ..grant },
        });
        parts
    }
}
