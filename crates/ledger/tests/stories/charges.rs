//! What each kind of charge gives, and that it is booked once.

use serde_json::json;
use tillbook_ledger::event::Event;
use tillbook_simulator::apple::{Notification, Transaction};
use tillbook_simulator::google::Purchase;
use tillbook_simulator::{Environment, Market};

use crate::stores::Bought;
use crate::story::day;
use crate::{APPLE, BOTH, GOOGLE, tell};

#[test]
fn a_paid_charge_gives_money_and_coins_times_its_quantity() {
    tell(BOTH, |story| {
        let packs = story.order("pack").by("ann").but(|it| it.quantity(3), |it| it.quantity(3));
        story.announce("ann buys three packs", packs);
    });
}

#[test]
fn a_refund_books_a_charge_that_nothing_else_has_shown() {
    tell(BOTH, |story| {
        let mut pack = story.order("pack").by("ann");
        story.say("ann buys pack, and no word of it comes");
        story.on(2).refund(&mut pack, 100);
    });
}

#[test]
fn coins_come_before_a_price_is_known_and_money_after() {
    tell(APPLE, |story| {
        let pack = Transaction::consumable("pack", day(0)).owner("ann");
        story.apple("ann buys pack, at no stated price", "ONE_TIME_CHARGE", &pack.clone().without(&["price"]));
        story.on(1).apple("a later notification has the price", "REFUND_DECLINED", &pack);
    });
}

#[test]
fn a_free_period_gives_only_access() {
    tell(BOTH, |story| {
        let trial = story.order("basic").by("ann").but(Transaction::free_trial, Purchase::free_trial);
        story.announce("ann starts a trial of basic", trial);
    });
}

#[test]
fn any_other_free_charge_gives_promotional_coins() {
    tell(BOTH, |story| {
        let pack = story.order("pack").by("ann").but(|it| it.with("price", 0), Purchase::free_trial);
        story.announce("ann gets pack for nothing", pack);
        story.give("ann", 40, "ada");
    });
}

#[test]
fn a_family_member_gets_only_access() {
    tell(APPLE, |story| {
        let shared = Transaction::subscription("basic", day(0)).owner("bob").family_shared();
        story.apple("bob shares a relative's basic", "SUBSCRIBED/INITIAL_BUY", &shared);
        story.on(9).apple("the sharing stops", "REVOKE", &shared.unshared(day(9)));
    });
}

#[test]
fn a_pending_purchase_gives_nothing_until_it_is_paid() {
    tell(GOOGLE, |story| {
        let mut pack = Purchase::one_time("pack", day(0)).owner("ann").pending();
        story.google("ann orders pack, to pay in cash", &pack);
        story.claim("ann", &Bought::Google(pack.clone().into()), None);
        pack.pay(day(2));
        story.on(2).google("she pays", &pack);
    });
}

#[test]
fn a_charge_from_before_the_opening_gives_only_access_and_its_refund_is_debt() {
    tell(BOTH, |story| {
        let plan = story.on(-10).order("basic").by("ann");
        let mut plan = story.on(0).announce("ann has had basic for ten days", plan);
        story.claim("ann", &plan, None);
        story.on(5).refund(&mut plan, 100);
    });
}

#[test]
fn a_test_purchase_has_books_of_its_own() {
    tell(BOTH, |story| {
        let sandbox = Environment::Sandbox;
        let tip = story.order("tip").by("ann").but(|it| it.environment(sandbox), |it| it.environment(sandbox));
        story.announce("a tester buys tip", tip);
    });
}

#[test]
fn a_restore_is_no_second_charge() {
    tell(APPLE, |story| {
        let bought = Transaction::non_consumable("lifetime", day(0)).owner("ann");
        story.apple("ann buys lifetime", "ONE_TIME_CHARGE", &bought);
        let restored = bought.restored().with("purchaseDate", day(9).timestamp_millis());
        story.on(9).apple("she restores it under a new transaction id", "ONE_TIME_CHARGE", &restored);
    });
}

#[test]
fn one_transaction_under_two_original_ids_is_booked_once() {
    tell(APPLE, |story| {
        let pack = Transaction::consumable("pack", day(0)).owner("ann");
        let moved = pack.clone().with("originalTransactionId", "77");
        story.apple("ann buys pack", "ONE_TIME_CHARGE", &pack);
        story.on(1).apple("it shows under another original id", "REFUND_DECLINED", &moved);
        story.on(2).apple("40% of it is refunded under that id", "REFUND", &moved.partly_refunded(day(2), 40_000));
    });
}

#[test]
fn a_period_under_two_original_ids_keeps_its_owner_and_its_upgrade() {
    tell(APPLE, |story| {
        let first = Transaction::subscription("basic", day(0));
        story.apple("ann buys basic", "SUBSCRIBED/INITIAL_BUY", &first.clone().owner("ann"));
        let renewal = first.next_period(day(30));
        story.on(30).apple("it renews, with no account token", "DID_RENEW", &renewal);
        let moved = renewal.clone().with("originalTransactionId", "77");
        story.on(31).apple("that shows under another original id", "DID_CHANGE_RENEWAL_STATUS", &moved);
        story.on(45).apple(
            "she upgrades to plus",
            "DID_CHANGE_RENEWAL_PREF/UPGRADE",
            &renewal.upgrade("plus", day(45)),
        );
    });
}

#[test]
fn fields_of_another_type_are_read_all_the_same() {
    tell(APPLE, |story| {
        let pack = Transaction::consumable("pack", day(0)).owner("ann").quantity(2);
        story.apple("ann buys two packs", "ONE_TIME_CHARGE", &pack);
        let refund = Notification::new("REFUND", &pack.partly_refunded(day(1), 25_000), day(1));
        story.on(1).notify("25% is refunded, with ids as numbers and numbers as text", &refund.oddly_typed());
    });
}

#[test]
fn a_field_that_cannot_be_read_loses_no_other() {
    tell(APPLE, |story| {
        let plan = Transaction::subscription("basic", day(0)).owner("ann");
        story.apple("ann buys basic", "SUBSCRIBED/INITIAL_BUY", &plan);
        let mut odd = plan.refunded(day(3));
        for field in ["webOrderLineItemId", "productId", "quantity", "price", "storefront", "expiresDate"] {
            odd = odd.with(field, json!({ "new": "shape" }));
        }
        story.on(3).apple("it is refunded, with six fields in a new shape", "REFUND", &odd);
    });
}

#[test]
fn a_type_that_cannot_be_read_loses_no_refund() {
    tell(APPLE, |story| {
        let bought = Transaction::non_consumable("lifetime", day(0)).owner("ann");
        story.apple("ann buys lifetime", "ONE_TIME_CHARGE", &bought);
        story.on(3).apple(
            "it is refunded, with a list for its type",
            "REFUND",
            &bought.refunded(day(3)).with("type", json!([])),
        );
    });
}

#[test]
fn google_fields_that_the_books_can_do_without_lose_nothing() {
    tell(GOOGLE, |story| {
        let plan = Purchase::subscription("basic", day(0)).owner("ann");
        let odd = plan.with("regionCode", 840).with("startTime", json!({})).with("acknowledgementState", 1);
        story.google("ann buys basic, with three fields of another type", &odd);
    });
}

#[test]
fn tax_and_commission_come_off_the_price() {
    tell(BOTH, |story| {
        let price = "11.90".parse().unwrap();
        let pack = story
            .order("pack")
            .by("ann")
            .but(|it| it.priced(Market::GERMANY, price), |it| it.priced(Market::GERMANY, price));
        story.announce("ann buys pack for EUR 11.90 in Germany", pack);
    });
}

#[test]
fn an_order_whose_token_is_gone_is_held_until_it_is_confirmed() {
    tell(GOOGLE, |story| {
        let tip = Purchase::one_time("tip", day(0)).forgotten();
        story.on(70).google("an order of tip turns up, and its token is gone", &tip);
        let confirmed = Event::Confirmed { reference: tip.orders[0].id.as_str().into() };
        story.on(75).command("an earnings report has it", &Bought::Google(tip.into()), confirmed);
    });
}

#[test]
fn an_order_whose_token_is_gone_can_be_moved_to_the_sandbox() {
    tell(GOOGLE, |story| {
        let tip = Purchase::one_time("tip", day(0)).forgotten();
        story.on(70).google("an order of tip turns up, and its token is gone", &tip);
        let moved = Event::MovedToSandbox { reason: "our own test".into() };
        story.on(75).command("finance knows it for a test", &Bought::Google(tip.into()), moved);
    });
}

#[test]
fn late_news_of_a_closed_month_is_booked_in_the_first_open_one() {
    tell(BOTH, |story| {
        let pack = story.on(20).order("pack").by("ann");
        story.on(35).close_january();
        story.on(36).announce("a purchase of day 20 comes late", pack);
    });
}

#[test]
fn revenue_is_deferred_over_a_period_and_until_coins_are_spent() {
    tell(BOTH, |story| {
        story.extras.deferrals = true;
        story.on(16).buy("ann", "stickers");
        story.buy("ann", "pack");
        story.on(20).spend("ann", 25);
    });
}
