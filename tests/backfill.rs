//! Catching up on what was missed.

use chrono::{Duration, Utc};
use serde_json::{Value, json};
use tillbook_simulator::apple::{Failure, Notification, Transaction};
use tillbook_simulator::google::Purchase;
use tillbook_simulator::{day, new_customer};

use crate::support::{Result, Till, wait_until};

fn miss_notifications(till: &Till, user: &str, count: usize) {
    for _ in 0..count {
        let pack = Transaction::consumable("coins.100", day(-2.0)).owner(user);
        till.stores.apple.remember(&Notification::new("ONE_TIME_CHARGE", &pack, day(-2.0)), false);
    }
}

#[tokio::test]
async fn a_backfill_waits_as_long_as_apple_says_and_resumes_where_it_was_killed() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    miss_notifications(&till, &user, 50);
    till.stores
        .apple
        .fail_next([Failure::Slow(std::time::Duration::ZERO), Failure::Slow(std::time::Duration::from_secs(60))]);
    let mut killed = till.instance.command(&["backfill", "apple"]).spawn()?;
    wait_until("the second page", async || Ok(till.stores.apple.failures_left() == 0)).await?;
    killed.kill().await?;

    till.stores.apple.calls.clear();
    let retry_at = Utc::now() + Duration::seconds(4);
    till.stores.apple.fail_next([Failure::RateLimited(std::time::Duration::from_secs(4))]);
    let resumed: Value = serde_json::from_str(&till.run(&["--json", "backfill", "apple"]).await?.exits(0)?)?;
    assert!(Utc::now() >= retry_at);
    till.settle().await?;
    assert_eq!((&resumed["fetched"], till.coins(&user).await?), (&json!(30), 5000));
    till.finish().await
}

#[tokio::test]
async fn one_of_two_processes_catches_up_daily() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let second = till.instance.sibling();
    second.start().await?;
    miss_notifications(&till, &user, 3);
    let mut plan = Purchase::subscription("max_monthly", day(-32.0)).owner(&user);
    till.deliver([&till.stores.play.buy(&plan)]).await?;
    till.stores.play.change(&mut plan, |plan| plan.renew(day(-2.0)));

    let sql = till.sql().await?;
    sql.execute("UPDATE jobs SET run_at = now() WHERE lane = 'schedule'", &[]).await?;
    till.settle().await?;
    assert_eq!((till.coins(&user).await?, till.stores.apple.calls.about("/notifications/history").len()), (900, 2));
    assert_eq!(sql.query("SELECT FROM jobs WHERE run_at > now() + interval '23 hours'", &[]).await?.len(), 3);
    till.finish().await
}

#[tokio::test]
async fn missed_voids_are_read_page_by_page_after_the_access_token_is_revoked() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    for _ in 0..3 {
        let mut pack = Purchase::one_time("coins_100", day(-3.0)).owner(&user);
        till.deliver([&till.stores.play.buy(&pack)]).await?;
        till.stores.play.change(&mut pack, |pack| pack.void(0, day(-1.0)));
    }
    till.stores.play.set_voids_per_page(2);
    till.stores.play.identity.revoke_access_tokens();
    till.run(&["backfill", "google"]).await?.exits(0)?;
    assert_eq!(till.settle().await?.deliveries, 3);
    assert_eq!((till.coins(&user).await?, till.stores.play.calls.about("voidedpurchases").len()), (0, 2));
    till.finish().await
}
