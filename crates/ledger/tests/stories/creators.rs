//! Holds, payouts and clawbacks.

use tillbook_simulator::apple::Transaction;

use crate::story::day;
use crate::{APPLE, BOTH, tell};

#[test]
fn earnings_are_held_and_then_paid_from_the_minimum_up() {
    tell(BOTH, |story| {
        story.buy("ann", "tip");
        story.buy("ann", "pack");
        story.give("ann", 100, "eve");
        story.on(29).pay_out();
        story.on(30).pay_out();
    });
}

#[test]
fn a_clawback_after_a_payout_is_netted_from_later_runs() {
    tell(BOTH, |story| {
        let mut tip = story.buy("ann", "tip");
        story.on(30).pay_out();
        story.on(31).refund(&mut tip, 100);
        let tips = story.on(32).order("tip").by("bob").but(|it| it.quantity(2), |it| it.quantity(2));
        story.announce("bob buys two tips", tips);
        story.on(62).pay_out();
    });
}

#[test]
fn a_missing_exchange_rate_holds_the_share() {
    tell(BOTH, |story| {
        story.revise("pays creators in euros", "wallets.", "currencies.payout = \"EUR\"\nwallets.");
        story.on(1).buy("ann", "tip");
        story.on(40).say("the hold would be over");
        let rate = r#"currencies = { payout = "EUR", rates = [{ from = 2026-01-01, currency = "USD", to = "EUR", rate = "0.8" }] }"#;
        story.revise("gets the rate", "wallets.", &format!("{rate}\nwallets."));
    });
}

#[test]
fn apple_takes_less_after_a_year_unless_a_long_gap_starts_the_count_again() {
    tell(APPLE, |story| {
        let year =
            Transaction::subscription("stickers", day(0)).owner("ann").with("expiresDate", day(365).timestamp_millis());
        story.apple("ann buys a year of stickers", "SUBSCRIBED/INITIAL_BUY", &year);
        story.on(365).apple("it renews for a month", "DID_RENEW", &year.next_period(day(365)));
        story.on(460).apple("she comes back after 65 days", "SUBSCRIBED/RESUBSCRIBE", &year.next_period(day(460)));
    });
}
