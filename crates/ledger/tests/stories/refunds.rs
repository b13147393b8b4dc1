//! What share of a charge is refunded.

use tillbook_simulator::apple::Transaction;
use tillbook_simulator::google::Purchase;

use crate::story::day;
use crate::{APPLE, BOTH, GOOGLE, tell};

#[test]
fn a_refund_is_the_largest_share_stated_since_the_last_reversal() {
    tell(APPLE, |story| {
        let mut pack = story.buy("ann", "pack");
        story.on(1).refund(&mut pack, 60);
        story.on(2).refund(&mut pack, 60);
        story.on(3).reverse_refund(&pack);
        story.on(4).refund(&mut pack, 25);
    });
}

#[test]
fn a_declined_refund_changes_nothing() {
    tell(APPLE, |story| {
        let pack = Transaction::consumable("pack", day(0)).owner("ann");
        story.apple("ann buys pack", "ONE_TIME_CHARGE", &pack);
        story.on(1).apple("she asks for a refund", "CONSUMPTION_REQUEST", &pack);
        story.on(2).apple("it is declined", "REFUND_DECLINED", &pack);
    });
}

#[test]
fn a_prorated_revocation_is_no_full_refund() {
    tell(BOTH, |story| {
        let mut plan = story.buy("ann", "basic");
        story.on(15).refund(&mut plan, 50);
    });
}

#[test]
fn a_chargeback_that_the_order_does_not_show_stays_full() {
    tell(GOOGLE, |story| {
        let mut plan = Purchase::subscription("basic", day(0)).owner("ann");
        plan.revoke_prorated("0.2".parse().unwrap(), day(5));
        plan.expiry = Some(day(30));
        story.on(5).google("ann has bought basic, and 20% of it is refunded", &plan);
        story.on(15).void(&plan.charge_back(day(15)));
        story.google("it is voided, and the order shows nothing new", &plan);
    });
}

#[test]
fn googles_units_are_refunded_one_by_one() {
    tell(GOOGLE, |story| {
        let mut packs = Purchase::one_time("pack", day(0)).owner("ann").quantity(5);
        story.google("ann buys five packs", &packs);
        story.on(1).void(&packs.void_units(2, day(1)));
        story.google("two are refunded", &packs);
        story.on(2).void(&packs.void(0, day(2)));
        story.google("so are the rest", &packs);
    });
}

#[test]
fn refunding_an_add_on_leaves_the_base_plan() {
    tell(GOOGLE, |story| {
        let mut plan = Purchase::subscription("basic", day(0)).owner("ann").with_add_on("stickers");
        story.google("ann buys basic, with stickers as an add-on", &plan);
        plan.revoke_add_on(day(4));
        story.on(4).google("stickers is revoked", &plan);
        story.on(95).google("the order is read again when its token is gone", &plan.forgotten());
    });
}

#[test]
fn an_add_on_and_then_its_base_plan_are_revoked_each_for_its_own_amount() {
    tell(GOOGLE, |story| {
        let mut plan = Purchase::subscription("basic", day(0)).owner("ann").with_add_on("stickers");
        story.google("ann buys basic with stickers", &plan);
        plan.revoke_add_on(day(14.5));
        story.on(14.5).google("stickers is revoked", &plan);
        let void = plan.revoke_prorated("0.25".parse().unwrap(), day(15.25));
        story.on(15.25).void(&void);
        story.google("basic is revoked for half of its price", &plan);
    });
}
