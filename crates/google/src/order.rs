//! What an order says about each of its lines: its part of the money, and of the refunds.

use tillbook_ledger::fact::{Price, Rank, Snapshot, Stamped, Statement};
use tillbook_ledger::money::{self, Ratio};
use tillbook_ledger::time::DAY_MS;
use tillbook_ledger::{Text, Time, id};

use crate::answer::Answer;
use crate::resource::{Money, Order, OrderItem, Refunded, Subscription};

/// Items that end this close together were ended by one revocation.
const SAME_MOMENT_MS: i64 = 60_000;

impl Answer {
    /// Adds to a charge what its order says.
    pub(crate) fn priced(&self, mut charge: Snapshot, order: &Order, subscription: Option<&Subscription>) -> Snapshot {
        let line = order.line_items.iter().position(|item| item.product_id == charge.line);
        charge.refunds = partial_refunds(order, line, subscription);
        let stated = order.order_history.refund_event.as_ref().and_then(|event| event.event_time);
        let in_full = stated.or(order.last_event_time.or(Some(self.began_at)).filter(|_| order.state == "REFUNDED"));
        if let Some(at) = in_full {
            charge.refunds.push(Statement {
                refunded_at: at,
                share: Ratio::ONE,
                stated_at: at,
                revokes: false,
                is_guess: false,
                may_be_upgrade: false,
            });
        }
        charge.refunds.sort();
        charge.decided_at = charge.refunds.last().map(|refund| refund.refunded_at);

        if let Some(price) = price(order, line, in_full.is_some()) {
            // An answer that states the proceeds beats one that does not, and an unrefunded one beats both.
            let has_proceeds = price.proceeds.is_some();
            let at = if has_proceeds { self.stamp() } else { Time::EPOCH };
            charge.price =
                Some(Stamped { rank: Rank::stated_if(has_proceeds && charge.refunds.is_empty()), at, value: price });
        }
        if let Some(country) = order.buyer_address.as_ref().and_then(|address| address.buyer_country.as_ref()) {
            charge.details.value.country = id::country(country);
        }
        Snapshot {
            references: vec![id::label(&order.order_id)],
            purchased_at: order.paid_at(),
            is_time_guessed: false,
            ..charge
        }
    }
}

/// One line's part of an amount, by the lines' totals.
fn line_part(order: &Order, line: Option<usize>, amount: i64) -> i64 {
    match line {
        Some(line) => money::divide(amount, &Vec::from_iter(order.line_items.iter().map(OrderItem::total)))[line],
        None if order.line_items.is_empty() => amount,
        None => 0,
    }
}

fn price(order: &Order, line: Option<usize>, is_refunded: bool) -> Option<Price> {
    let total = order.total()?;
    let refunded = order.partly_refunded();
    let tax = order.tax.as_ref().and_then(Money::micros).unwrap_or(0).min(total);
    // Revenue is stated net of partial refunds, and is not dependable after a full one.
    let revenue = order.developer_revenue_in_buyer_currency.as_ref().and_then(Money::micros);
    let revenue = revenue.filter(|revenue| !is_refunded && !order.is_pending() && (*revenue > 0 || refunded == 0));
    let proceeds = revenue.and_then(|revenue| {
        let whole = Ratio::share(total.saturating_sub(refunded), total).inverse()?.of_total(revenue.into());
        i64::try_from(whole.min((total - tax).into())).ok()
    });
    let part = |amount| line_part(order, line, amount);
    let currency = Text::from(id::label(&order.total.as_ref()?.currency_code).to_ascii_uppercase());
    Some(Price { currency, gross: part(total), tax: Some(part(tax)), proceeds: proceeds.map(part) })
}

/// How far from this time the line's item was ended early, if that was within a day. One that is removed may be any.
fn revocation_gap(line: &OrderItem, subscription: &Subscription, at: Time) -> Option<i64> {
    let Some(item) = subscription.line_items.iter().find(|item| item.product_id == line.product_id) else {
        return Some(0);
    };
    let expiry = item.expiry_time.filter(|expiry| Some(*expiry) < line.period_end())?;
    Some(expiry.since(at).abs()).filter(|gap| *gap <= DAY_MS)
}

/// A partial refund does not name its line. Revoking an add-on refunds just its total, and ends just that item.
/// `left` is what each line has yet to be refunded.
fn refunded_line(order: &Order, subscription: Option<&Subscription>, refund: Refunded, left: &[i64]) -> Option<usize> {
    let gap = |index: usize| revocation_gap(&order.line_items[index], subscription?, refund.asked_at);
    let nearest = (0..left.len()).filter(|index| left[*index] > 0).filter_map(gap).min();
    let is_revoked =
        |index: &usize| gap(*index).zip(nearest).is_some_and(|(gap, nearest)| gap - nearest <= SAME_MOMENT_MS);
    let matches_amount = |index: &usize| left[*index] == refund.amount;
    let revoked = Vec::from_iter((0..left.len()).filter(|index| is_revoked(index) && left[*index] >= refund.amount));
    let with_amount = Vec::from_iter((0..left.len()).filter(matches_amount));
    // When all of them end, it was the subscription that was revoked.
    let is_of_all = (0..left.len()).all(|index| left[index] == 0 || is_revoked(&index));
    match (&revoked[..], &with_amount[..]) {
        _ if is_of_all && left.iter().filter(|left| **left > 0).count() > 1 => None,
        ([only], _) | ([], [only]) => Some(*only),
        _ => revoked.into_iter().find(matches_amount),
    }
}

/// The line's share after each of the order's partial refunds. One that cannot be placed falls on all lines alike.
fn partial_refunds(order: &Order, line: Option<usize>, subscription: Option<&Subscription>) -> Vec<Statement> {
    let total = order.total().unwrap_or(0);
    let totals = match line {
        Some(_) => money::divide(total, &Vec::from_iter(order.line_items.iter().map(OrderItem::total))),
        None => vec![total],
    };
    let line = line.unwrap_or(0);
    let mut left = totals.clone();
    let mut is_guess = false;
    let mut statements = Vec::new();
    for refund in order.partial_refunds() {
        let placed = if totals.len() == 1 { Some(0) } else { refunded_line(order, subscription, refund, &left) };
        let parts = match placed {
            Some(placed) => {
                Vec::from_iter((0..left.len()).map(|index| if index == placed { refund.amount } else { 0 }))
            }
            None => money::divide(refund.amount, &left),
        };
        left.iter_mut().zip(parts).for_each(|(left, part)| *left = (*left - part).max(0));
        is_guess |= placed.is_none();
        let share = Ratio::share(totals[line] - left[line], totals[line]);
        statements.push(Statement {
            refunded_at: refund.at,
            share,
            stated_at: refund.asked_at,
            revokes: false,
            is_guess,
            may_be_upgrade: false,
        });
    }
    statements
}
