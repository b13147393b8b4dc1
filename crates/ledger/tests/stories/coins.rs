//! Lots, draws and debt.

use crate::{APPLE, BOTH, tell};

#[test]
fn a_refund_takes_unspent_coins_then_gifts_and_spends_newest_first() {
    tell(APPLE, |story| {
        let mut pack = story.buy("ann", "pack");
        story.on(1).spend("ann", 30);
        story.on(2).give("ann", 50, "ada");
        story.on(3).refund(&mut pack, 60);
        story.on(4).refund(&mut pack, 100);
        story.on(5).reverse_refund(&pack);
    });
}

#[test]
fn refunded_gifts_can_be_debt_instead() {
    tell(BOTH, |story| {
        story.revise("makes refunded gifts debt", "hold_days = 30", "hold_days = 30, refunded_gifts = \"debt\"");
        let mut pack = story.on(1).buy("ann", "pack");
        story.on(2).give("ann", 50, "ada");
        story.on(3).refund(&mut pack, 100);
    });
}

#[test]
fn a_spend_draws_on_what_expires_soonest_and_then_on_the_oldest() {
    tell(BOTH, |story| {
        story.buy("ann", "pack");
        story.on(1).buy("ann", "basic");
        story.on(2).promote("ann", 20, Some(9));
        story.on(3).give("ann", 150, "ada");
    });
}

#[test]
fn a_reversed_spend_counts_as_never_made() {
    tell(BOTH, |story| {
        let mut pack = story.buy("ann", "pack");
        story.on(1).give("ann", 80, "ada");
        story.on(2).reverse_last_spend();
        story.on(3).refund(&mut pack, 100);
    });
}

#[test]
fn debt_is_settled_from_new_coins_at_the_next_spend() {
    tell(BOTH, |story| {
        let mut pack = story.buy("ann", "pack");
        story.on(1).spend("ann", 70);
        story.on(2).refund(&mut pack, 100);
        story.spend("ann", 1);
        story.on(3).buy("ann", "pack");
        story.on(4).spend("ann", 31);
        story.spend("ann", 30);
    });
}

#[test]
fn debt_is_settled_before_coins_expire() {
    tell(BOTH, |story| {
        let mut pack = story.buy("ann", "pack");
        story.on(1).spend("ann", 30);
        story.on(2).refund(&mut pack, 100);
        story.on(3).promote("ann", 50, Some(9));
        story.on(9).expire_coins("ann");
    });
}

#[test]
fn coins_that_settled_a_lifted_debt_come_back_as_they_were_and_no_longer_expire() {
    tell(APPLE, |story| {
        let mut pack = story.buy("ann", "pack");
        story.on(1).spend("ann", 100);
        story.on(2).refund(&mut pack, 100);
        story.on(3).promote("ann", 60, Some(9));
        story.on(4).buy("ann", "basic");
        story.spend("ann", 10);
        story.on(20).reverse_refund(&pack);
        story.on(21).give("ann", 100, "ada");
    });
}

#[test]
fn bought_coins_expire_only_if_their_product_says_so() {
    tell(BOTH, |story| {
        story.buy("ann", "pack");
        story.buy("ann", "fleeting");
        story.on(1).spend("ann", 20);
        story.on(5).expire_coins("ann");
    });
}
