//! Changes of plan.

use tillbook_simulator::apple::Transaction;
use tillbook_simulator::google::Purchase;

use crate::story::day;
use crate::{APPLE, GOOGLE, tell};

const UPGRADE: &str = "DID_CHANGE_RENEWAL_PREF/UPGRADE";

#[test]
fn an_apple_upgrade_credits_the_unused_time() {
    tell(APPLE, |story| {
        let basic = Transaction::subscription("basic", day(0)).owner("ann");
        story.apple("ann buys basic", "SUBSCRIBED/INITIAL_BUY", &basic);
        story.on(15).apple("she upgrades to plus", UPGRADE, &basic.upgrade("plus", day(15)));
    });
}

#[test]
fn an_upgraded_period_with_a_revocation_reason_is_not_refunded_in_full() {
    tell(APPLE, |story| {
        let basic = Transaction::subscription("basic", day(0)).owner("ann");
        story.on(15).apple("ann has upgraded from basic to plus", UPGRADE, &basic.upgrade("plus", day(15)));
        story.on(16).apple(
            "basic shows as revoked, for reason 0",
            "DID_CHANGE_RENEWAL_STATUS",
            &basic.upgraded(day(15)),
        );
    });
}

#[test]
fn an_upgraded_period_can_still_be_refunded() {
    tell(APPLE, |story| {
        let basic = Transaction::subscription("basic", day(0)).owner("ann");
        story.apple("ann buys basic", "SUBSCRIBED/INITIAL_BUY", &basic);
        story.on(15).apple("she upgrades to plus", UPGRADE, &basic.upgrade("plus", day(15)));
        story.on(20).apple("basic is refunded", "REFUND", &basic.refunded(day(20)).with("isUpgraded", true));
    });
}

#[test]
fn an_upgrade_replaces_a_renewal_that_has_been_collected_and_has_not_begun() {
    tell(APPLE, |story| {
        let basic = Transaction::subscription("basic", day(0)).owner("ann");
        story.apple("ann buys basic", "SUBSCRIBED/INITIAL_BUY", &basic);
        story.on(29.5).apple("its renewal from day 30 is collected", "DID_RENEW", &basic.next_period(day(30)));
        let plus = basic.upgrade("plus", day(29.75));
        story.on(29.75).apple("she upgrades to plus", UPGRADE, &plus);
        story.on(59.75).apple("plus renews", "DID_RENEW", &plus.next_period(day(59.75)));
    });
}

#[test]
fn a_switch_to_a_bundle_credits_the_old_period_and_holds_the_new_share() {
    tell(APPLE, |story| {
        let own = Transaction::subscription("basic", day(0)).owner("ann");
        story.apple("ann buys basic", "SUBSCRIBED/INITIAL_BUY", &own);
        let revoked = own.clone().with("revocationDate", day(15).timestamp_millis()).with("revocationReason", 2);
        story.on(15).apple("it is revoked for a bundle", "DID_CHANGE_RENEWAL_PREF", &revoked);
        let member = Transaction::subscription("tip", day(15)).with("previousOriginalTransactionId", own.original_id());
        story.apple("the bundle has tip in it", "SUBSCRIBED/INITIAL_BUY", &member.in_bundle());
        story.on(60).say("the hold would be over");
    });
}

#[test]
fn a_downgrade_waits_for_the_renewal() {
    tell(APPLE, |story| {
        let plus = Transaction::subscription("plus", day(0)).owner("ann");
        story.on(10).apple("ann has plus, and chooses basic", "DID_CHANGE_RENEWAL_PREF/DOWNGRADE", &plus);
        story.on(30).apple("it renews as basic", "DID_RENEW", &plus.next_period(day(30)).with("productId", "basic"));
    });
}

#[test]
fn a_proration_gives_its_share_of_a_periods_coins() {
    tell(GOOGLE, |story| {
        let basic = Purchase::subscription("basic", day(0)).owner("ann");
        story.google("ann buys basic", &basic);
        let mut plus = Purchase::subscription("plus", day(29))
            .until(day(30))
            .replacing(&basic.token)
            .prorated("0.20".parse().unwrap());
        story.on(29).google("she pays 0.20 for a last day of plus", &plus);
        plus.renew(day(30));
        story.on(30).google("plus renews", &plus);
    });
}

#[test]
fn a_deferred_upgrade_gives_the_higher_tier_only_at_the_renewal() {
    tell(GOOGLE, |story| {
        let basic = Purchase::subscription("basic", day(0)).owner("ann");
        story.google("ann buys basic", &basic);
        let mut plus =
            Purchase::subscription("plus", day(10)).until(day(30)).replacing(&basic.token).deferred_from("basic");
        story.on(10).google("she chooses plus from the next renewal", &plus);
        story.look_at_access();
        plus.renew(day(30));
        story.on(30).google("it renews as plus", &plus);
    });
}

#[test]
fn a_revocation_at_the_time_of_an_upgrade_is_that_upgrade() {
    tell(APPLE, |story| {
        let basic = Transaction::subscription("basic", day(0)).owner("ann");
        story.on(15).apple("ann has upgraded from basic to plus", UPGRADE, &basic.upgrade("plus", day(15)));
        let revoked = basic.upgraded(day(15)).without(&["isUpgraded"]);
        story.on(16).apple("basic shows as revoked, and not as upgraded", "DID_CHANGE_RENEWAL_STATUS", &revoked);
    });
}

#[test]
fn an_upgrade_under_a_new_original_id_credits_the_old_period() {
    tell(APPLE, |story| {
        let basic = Transaction::subscription("basic", day(0)).owner("ann");
        story.apple("ann buys basic", "SUBSCRIBED/INITIAL_BUY", &basic);
        let plus =
            Transaction::subscription("plus", day(15)).with("previousOriginalTransactionId", basic.original_id());
        story.on(15).apple("she upgrades to plus, which has an original id of its own", UPGRADE, &plus);
    });
}

#[test]
fn an_upgrade_under_either_of_two_original_ids_ends_the_running_period() {
    tell(APPLE, |story| {
        let first = Transaction::subscription("basic", day(0)).owner("ann");
        let moved = first.clone().with("originalTransactionId", "77");
        story.apple("ann buys basic", "SUBSCRIBED/INITIAL_BUY", &first);
        story.apple("it shows under a second original id", "DID_CHANGE_RENEWAL_STATUS", &moved);
        story.on(30).apple("it renews under the first", "DID_RENEW", &first.next_period(day(30)));
        story.on(45).apple("she upgrades under the second", UPGRADE, &moved.upgrade("plus", day(45)));
    });
}
