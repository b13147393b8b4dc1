//! Whose a charge is, and whom it is for.

use tillbook_simulator::apple::Transaction;
use tillbook_simulator::google::Purchase;

use crate::stores::Bought;
use crate::story::day;
use crate::{APPLE, BOTH, GOOGLE, tell};

#[test]
fn a_charge_without_an_owner_waits_for_a_claim() {
    tell(BOTH, |story| {
        let pack = story.announce("someone buys pack", story.order("pack"));
        story.on(1).claim("ann", &pack, None);
    });
}

#[test]
fn a_claim_of_a_refunded_charge_says_so() {
    tell(BOTH, |story| {
        let mut pack = story.announce("someone buys pack", story.order("pack"));
        story.on(1).refund(&mut pack, 100);
        story.claim("ann", &pack, None);
    });
}

#[test]
fn the_earliest_account_token_owns_a_charge() {
    tell(APPLE, |story| {
        let pack = Transaction::consumable("pack", day(0));
        story.apple("ann buys pack", "ONE_TIME_CHARGE", &pack.clone().owner("ann"));
        story.on(1).apple("it shows again with the token of bob", "REFUND_DECLINED", &pack.owner("bob"));
    });
}

#[test]
fn a_renewal_keeps_the_owner_and_the_creator_of_a_claim() {
    tell(BOTH, |story| {
        let mut plan = story.announce("someone buys fan", story.order("fan"));
        story.claim("ann", &plan, None);
        story.claim("ann", &plan, Some("ada"));
        story.on(30).renew(&mut plan);
    });
}

#[test]
fn a_token_keeps_the_owner_of_the_one_that_it_replaces() {
    tell(GOOGLE, |story| {
        let old = Purchase::subscription("basic", day(0)).owner("ann");
        story.google("ann buys basic", &old);
        story.on(10).google(
            "a token for plus, with no account id, replaces it",
            &Purchase::subscription("plus", day(10)).replacing(&old.token),
        );
    });
}

#[test]
fn a_new_original_id_keeps_the_owner_the_creator_and_the_years_of_service() {
    tell(APPLE, |story| {
        let year = Transaction::subscription("fan", day(0)).with("expiresDate", day(365).timestamp_millis());
        story.apple("someone buys a year of fan", "SUBSCRIBED/INITIAL_BUY", &year);
        story.claim("ann", &Bought::Apple(year.clone()), Some("ada"));
        let next = Transaction::subscription("fan", day(365)).with("previousOriginalTransactionId", year.original_id());
        story.on(365).apple("it goes on under a new original id", "SUBSCRIBED/RESUBSCRIBE", &next);
    });
}

#[test]
fn a_transfer_moves_access_and_later_charges_and_leaves_coins() {
    tell(BOTH, |story| {
        let mut plan = story.buy("ann", "basic");
        story.on(10).transfer("bob", &plan);
        story.on(30).renew(&mut plan);
    });
}

#[test]
fn two_original_ids_that_share_a_period_share_the_owner_and_the_years_of_service() {
    tell(APPLE, |story| {
        let year = Transaction::subscription("basic", day(0)).with("expiresDate", day(365).timestamp_millis());
        story.apple("ann buys a year of basic", "SUBSCRIBED/INITIAL_BUY", &year.clone().owner("ann"));
        let second = year.next_period(day(365));
        let moved = second.clone().with("originalTransactionId", "77");
        story.on(365).apple("it renews with no account token", "DID_RENEW", &second);
        story.apple("that period shows under a second original id", "DID_RENEW", &moved);
        story.on(395).apple("it renews under that one", "DID_RENEW", &moved.next_period(day(395)));
    });
}

#[test]
fn a_period_that_is_restored_under_two_new_ids_is_booked_once() {
    tell(APPLE, |story| {
        let period = Transaction::subscription("basic", day(0)).owner("ann");
        story.apple("ann buys basic", "SUBSCRIBED/INITIAL_BUY", &period);
        let restored = period.restored().with("originalTransactionId", "77");
        story.on(1).apple(
            "it is refunded under another transaction and original id",
            "REFUND",
            &restored.refunded(day(1)),
        );
    });
}
