//! Which terms a charge gets.

use tillbook_simulator::Market;
use tillbook_simulator::apple::Transaction;
use tillbook_simulator::google::Purchase;

use crate::story::day;
use crate::{APPLE, BOTH, GOOGLE, tell};

#[test]
fn an_unknown_product_gives_money_now_and_the_rest_once_it_is_listed() {
    tell(BOTH, |story| {
        let sack = story.buy("ann", "sack");
        story.claim("ann", &sack, None);
        story.on(2).revise("lists sack", "\"pack\"", "\"sack\"");
        story.claim("ann", &sack, None);
    });
}

#[test]
fn a_charge_keeps_the_terms_of_its_day() {
    tell(BOTH, |story| {
        story.buy("ann", "pack");
        story.on(5).revise("gives 150 coins for pack", "coins = 100", "coins = 150");
        story.on(6).buy("bob", "pack");
    });
}

#[test]
fn entitlements_follow_the_newest_version() {
    tell(BOTH, |story| {
        story.buy("ann", "stickers");
        story.on(5).revise("adds frames to stickers", "[\"stickers\"]", "[\"stickers\", \"frames\"]");
    });
}

#[test]
fn a_retired_product_keeps_its_entitlements() {
    tell(BOTH, |story| {
        story.buy("ann", "stickers");
        story.on(5).revise("drops stickers", "= \"stickers\"", "= \"badges\"");
    });
}

#[test]
fn a_missing_tax_rate_holds_the_share_until_it_is_added() {
    tell(APPLE, |story| {
        let tip = Transaction::consumable("tip", day(0)).owner("ann").priced(Market::FRANCE, 12.into());
        story.apple("ann buys tip for EUR 12.00 in France", "ONE_TIME_CHARGE", &tip);
        story.on(40).say("the hold would be over");
        story.revise(
            "gets France's 20%",
            "\"DEU\", from = 2021-01-01, tax = \"0.19\"",
            "\"FRA\", from = 2021-01-01, tax = \"0.2\"",
        );
    });
}

#[test]
fn a_base_plan_has_its_own_line_or_its_products() {
    tell(GOOGLE, |story| {
        story.google("ann buys basic monthly", &Purchase::subscription("basic", day(0)).owner("ann"));
        let yearly = Purchase::subscription("basic", day(0)).plan("yearly").until(day(365));
        story.google("bob buys basic yearly", &yearly.priced(Market::USA, 100.into()).owner("bob"));
    });
}

#[test]
fn a_rental_needs_a_line_of_its_own() {
    tell(GOOGLE, |story| {
        let film = |customer, option| Purchase::one_time("lifetime", day(0)).owner(customer).rental(option);
        story.google("ann rents lifetime for a week", &film("ann", "week"));
        story.google("bob rents it under an option that is not listed", &film("bob", "weekend"));
    });
}

#[test]
fn advanced_commerce_items_are_named_by_sku_and_refunded_one_by_one() {
    tell(APPLE, |story| {
        let generic = Transaction::subscription("generic", day(0)).owner("ann").item("basic", 7.into(), None);
        story.apple(
            "ann buys basic and stickers together",
            "SUBSCRIBED/INITIAL_BUY",
            &generic.clone().item("stickers", 3.into(), None),
        );
        story.on(4).apple("stickers is refunded", "REFUND", &generic.item("stickers", 3.into(), Some(day(4))));
    });
}

#[test]
fn a_catalog_that_lists_only_the_generic_product_gives_its_terms_once() {
    tell(APPLE, |story| {
        let items =
            Transaction::subscription("basic", day(0)).item("news", 7.into(), None).item("sport", 3.into(), None);
        story.apple("ann buys two items of basic", "SUBSCRIBED/INITIAL_BUY", &items.owner("ann"));
    });
}

#[test]
fn items_whose_prices_do_not_add_up_hold_the_share() {
    tell(APPLE, |story| {
        let items =
            Transaction::consumable("generic", day(0)).item("pack", 12.into(), None).item("tip", 8.into(), None);
        story.apple("ann pays 10.00 for items of 12.00 and 8.00", "ONE_TIME_CHARGE", &items.owner("ann"));
        story.on(40).say("the hold would be over");
    });
}

#[test]
fn a_later_line_for_a_plan_reaches_the_charges_that_lacked_one() {
    tell(GOOGLE, |story| {
        story.google("ann buys basic annual", &Purchase::subscription("basic", day(0)).plan("annual").owner("ann"));
        story.on(5).revise("lists that plan", "basic:yearly", "basic:annual");
    });
}

#[test]
fn an_item_that_is_added_late_in_a_period_gives_its_share_of_the_coins() {
    tell(APPLE, |story| {
        let rest = Transaction::subscription("generic", day(0)).with("expiresDate", day(3).timestamp_millis());
        let items = rest.item("basic", 70.into(), None).item("stickers", 30.into(), None);
        story.apple("ann pays a tenth of both items for the last days", "DID_CHANGE_RENEWAL_PREF", &items.owner("ann"));
    });
}

#[test]
fn a_payload_without_its_items_changes_no_items_price() {
    tell(APPLE, |story| {
        let generic = Transaction::subscription("generic", day(0)).owner("ann");
        let items = generic.clone().item("basic", 7.into(), None).item("stickers", 3.into(), None);
        story.apple("ann buys basic and stickers together", "SUBSCRIBED/INITIAL_BUY", &items);
        story.on(1).apple("it shows again without them", "DID_CHANGE_RENEWAL_STATUS", &generic);
    });
}
