//! When there is access.

use tillbook_simulator::apple::{Notification, Transaction};
use tillbook_simulator::google::{Purchase, State};

use crate::story::day;
use crate::{APPLE, BOTH, GOOGLE, tell};

#[test]
fn access_is_the_union_of_periods_and_one_purchase_never_ends_another() {
    tell(BOTH, |story| {
        let mut plan = story.buy("ann", "basic");
        story.on(5).buy("ann", "lifetime");
        story.on(10).say("about basic:");
        story.refund(&mut plan, 100);
    });
}

#[test]
fn a_refund_of_an_old_period_leaves_the_running_one() {
    tell(APPLE, |story| {
        let mut first = story.buy("ann", "basic");
        story.on(30).renew(&mut first.clone());
        story.on(35).say("about the first period:");
        story.refund(&mut first, 100);
    });
}

#[test]
fn a_google_refund_without_revocation_ends_nothing() {
    tell(GOOGLE, |story| {
        let mut plan = Purchase::subscription("basic", day(0)).owner("ann");
        story.google("ann buys basic", &plan);
        plan.refund_without_revoking(0, day(5));
        story.on(5).google("it is refunded, and not revoked", &plan);
    });
}

#[test]
fn apples_grace_gives_access_until_its_end() {
    tell(APPLE, |story| {
        let plan = Transaction::subscription("basic", day(0)).owner("ann");
        let failure = Notification::new("DID_FAIL_TO_RENEW/GRACE_PERIOD", &plan, day(30));
        story.on(30).notify("the renewal of basic fails, with grace to day 46", &failure.grace_until(day(46)));
    });
}

#[test]
fn apples_grace_without_a_date_lasts_three_days_until_the_date_is_known() {
    tell(APPLE, |story| {
        let plan = Transaction::subscription("stickers", day(0)).owner("ann");
        story.on(30).apple("a renewal fails, with grace that has no end", "DID_FAIL_TO_RENEW/GRACE_PERIOD", &plan);
        story.look_at_access();
        let dated = Notification::new("DID_CHANGE_RENEWAL_STATUS", &plan, day(31)).grace_until(day(46));
        story.on(31).notify("Apple says that it ends on day 46", &dated);
    });
}

#[test]
fn googles_grace_gives_access_and_its_hold_none() {
    tell(GOOGLE, |story| {
        let mut plan = Purchase::subscription("stickers", day(0)).owner("ann");
        plan.change(State::InGracePeriod, Some(day(37)), day(30));
        story.on(30).google("a renewal fails, with grace to day 37", &plan);
        plan.change(State::OnHold, None, day(37));
        story.on(37).google("the subscription is on hold", &plan);
        plan.renew(day(40));
        story.on(40).google("the payment is recovered", &plan);
    });
}

#[test]
fn a_renewing_subscription_keeps_access_until_google_answers() {
    tell(GOOGLE, |story| {
        let mut plan = Purchase::subscription("stickers", day(0)).owner("ann");
        story.google("ann buys stickers", &plan);
        story.on(29).look_at_access();
        story.on(30).look_at_access();
        plan.change(State::Active, Some(day(31)), day(30));
        story.google("Google answers that it now expires on day 31", &plan);
        story.look_at_access();
        plan.change(State::OnHold, None, day(31));
        story.on(31).google("Google answers that it is on hold", &plan);
    });
}

#[test]
fn access_waits_for_a_renewal_for_two_days_at_most() {
    tell(GOOGLE, |story| {
        let plan = Purchase::subscription("stickers", day(0)).owner("ann");
        story.google("ann buys stickers", &plan);
        story.on(30.5).google("Google still shows it as active, and not renewed", &plan);
        story.look_at_access();
        story.on(32.5).say("no other answer has come");
    });
}

#[test]
fn a_cancelled_subscription_ends_on_time() {
    tell(GOOGLE, |story| {
        let mut plan = Purchase::subscription("stickers", day(0)).owner("ann");
        plan.change(State::Canceled, None, day(3));
        story.on(3).google("ann has bought stickers, and cancels", &plan);
        story.on(30.5).look_at_access();
    });
}

#[test]
fn passes_bought_while_one_runs_add_their_days() {
    tell(BOTH, |story| {
        story.buy("ann", "pass");
        story.on(5).buy("ann", "pass");
        story.on(100).buy("ann", "pass");
    });
}

#[test]
fn a_pass_that_is_refunded_before_its_turn_adds_nothing() {
    tell(BOTH, |story| {
        story.buy("ann", "pass");
        let mut second = story.on(5).buy("ann", "pass");
        story.on(10).refund(&mut second, 100);
    });
}

#[test]
fn the_next_pass_begins_when_the_running_one_is_refunded() {
    tell(BOTH, |story| {
        let mut first = story.buy("ann", "pass");
        story.on(5).buy("ann", "pass");
        story.on(10).say("about the first:");
        story.refund(&mut first, 100);
    });
}

#[test]
fn a_purchase_that_is_dated_ahead_gives_access_at_once() {
    tell(BOTH, |story| {
        let plan = story.on(0.5).order("stickers").by("ann");
        story.on(0.25).announce("ann buys stickers, which the store dates six hours ahead", plan);
    });
}
