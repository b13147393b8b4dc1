//! A life's events in Google Play's words.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::catalog::Kind;
use super::life::{Change, Event, Life};
use crate::Store;
use crate::google::{Purchase, Push, State};
use crate::ids::{order_id, purchase_token, renewal_id};

impl Life {
    pub fn purchase_token(&self, stream: usize) -> String {
        purchase_token(self.number + stream as u64)
    }

    /// A token's purchase after those of its events that `include` picks.
    pub fn google_purchase(&self, stream: usize, package_name: &str, include: impl Fn(usize) -> bool) -> Purchase {
        let mut purchase = self.new_purchase(stream, package_name);
        for event in self.events_in(stream).filter(|&event| include(event)) {
            self.apply(event, &mut purchase);
        }
        purchase
    }

    pub fn google_push(&self, event: usize, copy: u8, package_name: &str) -> Push {
        let mut purchase = self.google_purchase(self.stream_of(event), package_name, |earlier| earlier < event);
        let push = self.apply(event, &mut purchase).expect("only announced events are pushed");
        Push { message_id: format!("{}{event:03}{copy}", self.number / 1000), ..push }
    }

    pub fn order_id(&self, charge: usize) -> String {
        renewal_id(&order_id(self.number + self.charges[charge].stream as u64), self.order_index(charge))
    }

    /// The position of a charge among its token's orders.
    fn order_index(&self, charge: usize) -> usize {
        self.charges_in(self.charges[charge].stream)
            .take_while(|&other| other <= charge)
            .filter(|&other| !self.charges[other].is_add_on)
            .count()
            - 1
    }

    fn new_purchase(&self, stream: usize, package_name: &str) -> Purchase {
        let first = self.first_charge(stream);
        let charge = self.charges[first];
        let deferred_to = self.streams[stream].deferred_to;
        let product = deferred_to.unwrap_or(charge.product);
        let mut purchase = Purchase::one_time(&product.id(Store::Google), charge.at)
            .numbered(self.number + stream as u64)
            .app(package_name)
            .environment(self.environment)
            .priced(self.market, product.price(self.market))
            .quantity(charge.quantity);
        if let Some(until) = charge.until {
            purchase = purchase.until(until);
        }
        if deferred_to.is_some() {
            purchase = purchase.deferred_from(&charge.product.id(Store::Google));
        } else if charge.unit_price.is_zero() {
            purchase = purchase.free_trial();
        } else if charge.prorated_share.is_some() {
            purchase = purchase.prorated(charge.unit_price);
        }
        if let Some((_, plan)) = product.google_plan {
            purchase = if product.kind == Kind::Pass { purchase.rental(plan) } else { purchase.plan(plan) };
        }
        if let Some(add_on) = self.charges_in(stream).find(|&charge| self.charges[charge].is_add_on) {
            purchase = purchase.with_add_on(&self.charges[add_on].product.id(Store::Google));
        }
        purchase.is_forgotten = self.streams[stream].is_forgotten;
        if !self.streams[stream].is_anonymous {
            purchase = purchase.owner(&self.account_token());
        }
        let follows = self.events.iter().any(|event| event.charge == first && event.change == Change::Resubscribed);
        match self.streams[stream].predecessor.map(|predecessor| self.purchase_token(predecessor)) {
            Some(token) if follows => purchase.following(&token),
            Some(token) => purchase.replacing(&token),
            None => purchase,
        }
    }

    /// Returns the push that announces the event, if there is one.
    fn apply(&self, event: usize, purchase: &mut Purchase) -> Option<Push> {
        let Event { at, charge, change } = self.events[event];
        let order = self.order_index(charge);
        Some(match change {
            Change::Pending => {
                (purchase.state, purchase.orders[0].at) = (State::Pending, at);
                purchase.purchased()
            }
            Change::Abandoned => purchase.abandon(at),
            Change::Bought | Change::Resubscribed | Change::Upgraded { .. } => purchase.pay(at),
            Change::Reannounced => purchase.purchased(),
            Change::Renewed | Change::Recovered => purchase.renew_until(at, self.charges[charge].until?),
            Change::Cancelled => purchase.change(State::Canceled, None, at),
            Change::Uncancelled => purchase.change(State::Active, None, at),
            Change::Extended { until } => purchase.change(State::Active, Some(until), at),
            Change::Grace { until } => purchase.change(State::InGracePeriod, Some(until), at),
            Change::Held => purchase.change(State::OnHold, None, at),
            Change::Paused => purchase.change(State::Paused, None, at),
            Change::Expired => purchase.change(State::Expired, purchase.expiry.map(|expiry| expiry.min(at)), at),
            Change::RefundRequested => purchase.refund_review(order, at),
            Change::Refunded { .. } if self.charges[charge].is_add_on => purchase.revoke_add_on(at),
            Change::Refunded { share } if share == Decimal::ONE => purchase.void(order, at),
            Change::Refunded { share } if purchase.is_subscription() => purchase.revoke_prorated(share, at),
            Change::Refunded { share } => {
                let added = share - (Decimal::ONE - purchase.orders[order].unrefunded_share());
                purchase.void_units((added * Decimal::from(self.charges[charge].quantity)).to_u32()?, at)
            }
            Change::RefundedKeepingAccess => {
                purchase.refund_without_revoking(order, at);
                return None;
            }
            _ => return None,
        })
    }
}
