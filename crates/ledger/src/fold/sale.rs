//! The money of a charge: the sale, its refunds, the creator's share, and a subscription's deferral.

use super::refund::Step;
use crate::catalog::{Exchange, Terms};
use crate::entry::Account::*;
use crate::entry::{Amounts, Draft, EntryKind, Label};
use crate::fact::Price;
use crate::money::Ratio;
use crate::time::{DAY_MS, last_of_month};
use crate::{Text, Time};

/// A longer period is not a real subscription, and would book thousands of releases.
const LONGEST_SPREAD_MS: i64 = 3660 * DAY_MS;

/// When a charge's entries take effect.
#[derive(Clone, Debug)]
pub struct Timeline {
    /// None for a charge that the previous system dealt with.
    pub sold_at: Option<Time>,
    /// The share that was already refunded when the books opened.
    pub opening_share: Ratio,
    pub steps: Vec<Step>,
}

impl Timeline {
    /// Each change of the refunded share, as its kind of entry, its time, and the shares before and after.
    pub fn changes(&self) -> impl Iterator<Item = (EntryKind, Time, Ratio, Ratio)> + '_ {
        let mut share = self.opening_share;
        self.steps.iter().map(move |step| {
            let before = std::mem::replace(&mut share, step.share);
            let kind = if step.is_upgrade {
                EntryKind::Upgrade
            } else if step.share > before {
                EntryKind::Refund
            } else {
                EntryKind::RefundReversal
            };
            (kind, step.at, before, step.share)
        })
    }
}

#[derive(Clone, Debug)]
pub struct Sale {
    pub gross: i64,
    pub tax: i64,
    pub proceeds: i64,
    pub estimated: bool,
    /// Tax is taken as nothing until the catalog has its rate.
    pub lacks_tax_rate: bool,
    /// Its price, or that it was a sale at all, has yet to be confirmed.
    pub is_in_doubt: bool,
}

impl Sale {
    pub fn new(price: &Price, terms: &Terms, is_in_doubt: bool) -> Self {
        let gross = price.gross;
        let tax = price.tax.or(terms.tax.map(|rate| gross - rate.net_of(gross)));
        let net = gross - tax.unwrap_or(0);
        Self {
            gross,
            tax: gross - net,
            proceeds: price.proceeds.unwrap_or_else(|| terms.commission.complement().of(net)),
            estimated: price.proceeds.is_none(),
            lacks_tax_rate: tax.is_none() && gross > 0,
            is_in_doubt,
        }
    }

    /// The revenue that is recognised over time.
    pub fn net(&self) -> i64 {
        self.gross - self.tax
    }

    fn split(&self, share: Ratio, revenue: crate::entry::Account) -> Amounts {
        let (gross, tax, proceeds) = (share.of(self.gross), share.of(self.tax), share.of(self.proceeds));
        Amounts::transfer(StoreReceivable, revenue, proceeds).and(Tax, revenue, tax).and(
            Commission,
            revenue,
            gross - tax - proceeds,
        )
    }

    pub fn book(&self, timeline: &Timeline, label: &Label, draft: &mut Draft) {
        if let Some(at) = timeline.sold_at {
            draft.post(dated(label, EntryKind::Sale, at), self.split(Ratio::ONE, Sales));
        }
        for (kind, at, before, after) in timeline.changes() {
            draft.post(dated(label, kind, at), self.split(before, Refunds).minus(&self.split(after, Refunds)));
        }
    }

    /// Books a creator's share of the proceeds. It stays held while a rate is missing, or the sale is in doubt.
    pub fn book_earning(&self, creator: &Text, terms: &Terms, timeline: &Timeline, label: &Label, draft: &mut Draft) {
        let Some(share) = terms.creator_share else { return };
        let (unit, rate) = match &terms.exchange {
            Exchange::At(currency, rate) => (currency.clone(), *rate),
            Exchange::NotNeeded | Exchange::Missing => (label.unit.clone(), Ratio::ONE),
        };
        let is_final = !self.lacks_tax_rate && !self.is_in_doubt && terms.exchange != Exchange::Missing;
        let payable_at = if is_final { label.effective_at.plus(terms.hold_ms) } else { Time::NEVER };
        let label = Label { unit, creator: creator.clone(), payable_at: Some(payable_at), ..label.clone() };
        let earning = rate.of(share.of(self.proceeds));
        if let Some(at) = timeline.sold_at {
            draft.post(dated(&label, EntryKind::Earning, at), earned(earning));
        }
        for (_, at, before, after) in timeline.changes() {
            draft.post(dated(&label, EntryKind::Clawback, at), earned(before.of(earning) - after.of(earning)));
        }
    }

    /// Defers a subscription's revenue, and releases it evenly: at each month's end and at the period's.
    pub fn book_spread(&self, (end, start): (Time, Time), timeline: &Timeline, label: &Label, draft: &mut Draft) {
        let (net, length) = (self.net(), end.since(start));
        let Some(sold_at) = timeline.sold_at.filter(|_| (1..=LONGEST_SPREAD_MS).contains(&length)) else { return };
        let unearned =
            |at: Time, refunded: Ratio| (net - refunded.of(net) - Ratio::share(at.since(start), length).of(net)).max(0);
        let month_end = |after: &Time| Some(Time::end_of(last_of_month(after.plus(1).date())));
        let month_ends = std::iter::successors(month_end(&start), month_end).take_while(|at| *at < end);
        let mut points: Vec<_> = month_ends.chain([end]).map(|at| (at, None)).collect();
        points.extend(timeline.changes().map(|(kind, at, _, after)| (at, Some((kind, after)))));
        points.sort_by_key(|(at, _)| *at);

        let (mut held, mut refunded) = (0, Ratio::ZERO);
        let mut hold = |kind, at, amount: i64| {
            draft.post(dated(label, kind, at), deferred(amount - std::mem::replace(&mut held, amount)));
        };
        hold(EntryKind::Sale, sold_at, net);
        for (at, change) in points {
            hold(EntryKind::Release, at, unearned(at, refunded));
            if let Some((kind, share)) = change {
                refunded = share;
                hold(kind, at, unearned(at, refunded));
            }
        }
    }
}

pub fn dated(label: &Label, kind: EntryKind, effective_at: Time) -> Label {
    Label { kind, effective_at, ..label.clone() }
}

pub fn deferred(amount: i64) -> Amounts {
    Amounts::transfer(RevenueDeferrals, DeferredRevenue, amount)
}

pub fn earned(amount: i64) -> Amounts {
    Amounts::transfer(CreatorCosts, CreatorPayables, amount)
}
