//! The facts in an answer about a one-time purchase.

use tillbook_ledger::fact::{self, ChargeKind, Fact, Rank, Snapshot, Status};
use tillbook_ledger::{Text, Time, id};

use crate::ONE_TIME_CHARGE;
use crate::answer::{ACKNOWLEDGED, Answer, free, listing};
use crate::resource::{Offer, OneTime, Order};

/// What a rental is listed under if Google does not name its purchase option.
const UNNAMED_RENTAL: Text = Text::new_static("rent");

/// `offers` are the purchase's word on it and the order's, either of which may lack the purchase option.
fn add_offer(charge: &mut Snapshot, offers: &[&Offer]) {
    let details = &mut charge.details.value;
    details.quantity = offers[0].units();
    let option = offers.iter().find_map(|offer| offer.purchase_option_id.clone());
    if offers.iter().any(|offer| offer.rent_offer_details.is_some()) {
        charge.kind = ChargeKind::Pass;
        details.listing = listing(&details.product, Some(&option.unwrap_or(UNNAMED_RENTAL)));
        // The product's own terms are those of buying it for good.
        details.listing.fallback = None;
    } else {
        details.listing = listing(&details.product, option.as_ref());
    }
}

impl Answer {
    pub(crate) fn one_time(&self, purchase: &OneTime, orders: &[Order]) -> Vec<Fact> {
        let mut facts: Vec<Fact> = purchase.test_purchase_context.iter().map(|_| Fact::Sandbox).collect();
        let order = orders.iter().find(|order| order.is_paid() && Some(&order.order_id) == purchase.order_id.as_ref());
        let paid_at = purchase.purchase_completion_time.or(order.map(Order::paid_at));
        let is_revoked = match purchase.purchase_state_context.purchase_state.as_str() {
            "PURCHASED" => false,
            "CANCELLED" if paid_at.is_some() => true,
            _ => return facts,
        };
        let paid_at = paid_at.unwrap_or(self.began_at);
        let mut refunded_at: Option<Time> = None;
        for item in &purchase.product_line_item {
            let region = purchase.region_code.as_ref();
            let mut charge = self.snapshot(ONE_TIME_CHARGE, ChargeKind::OneTime, &item.product_id, paid_at, region);
            let lines =
                order.iter().flat_map(|order| &order.line_items).filter(|line| line.product_id == item.product_id);
            let offers =
                [&item.product_offer_details].into_iter().chain(lines.map(|line| &line.one_time_purchase_details));
            add_offer(&mut charge, &Vec::from_iter(offers));
            charge.references.extend(purchase.order_id.as_deref().map(id::label));
            charge.token = self.owner(purchase.obfuscated_external_account_id.as_ref());
            // A purchase made with a promo code has no order.
            charge.price = purchase.order_id.is_none().then(free);
            if let Some(order) = order {
                charge = self.priced(charge, order, None);
                charge.details.rank = Rank::Stated;
            }
            refunded_at = charge.decided_at;
            facts.push(Fact::Charge(charge.into()));
        }
        if is_revoked {
            facts.push(Fact::Void(fact::Void {
                charge: ONE_TIME_CHARGE.into(),
                at: refunded_at.unwrap_or(self.began_at),
                is_chargeback: false,
            }));
        }
        let mut offers = purchase.product_line_item.iter().map(|item| &item.product_offer_details);
        let consumed = offers.all(|offer| offer.consumption_state == "CONSUMPTION_STATE_CONSUMED");
        let acknowledged = consumed || purchase.acknowledgement_state.as_deref() == Some(ACKNOWLEDGED);
        facts.push(Fact::Status(Status { acknowledged, consumed, ..self.status() }));
        facts
    }

    /// For a token that is gone.
    pub(crate) fn one_time_orders(&self, orders: &[Order]) -> Vec<Fact> {
        let mut facts = Vec::new();
        for order in orders {
            for line in &order.line_items {
                let mut charge =
                    self.snapshot(ONE_TIME_CHARGE, ChargeKind::OneTime, &line.product_id, order.paid_at(), None);
                add_offer(&mut charge, &[&line.one_time_purchase_details]);
                facts.push(Fact::Charge(self.priced(charge, order, None).into()));
            }
        }
        facts
    }
}
