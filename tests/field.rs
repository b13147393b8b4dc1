//! What the stores send in the field, where more than the fold is needed to get it right. The rules themselves are the
//! ledger's stories.

use chrono::{Duration, Utc};
use serde_json::{Value, json};
use tillbook_simulator::apple::{Notification, Transaction};
use tillbook_simulator::google::{Failure, Purchase, State};
use tillbook_simulator::{APP, Time, day, new_customer};

use crate::support::database::count;
use crate::support::shopping::apple_claim;
use crate::support::{Result, Till, catalog, money, wait_until};

async fn has_pro(till: &Till, customer: &str, at: Time) -> Result<bool> {
    Ok(till.customer_at(customer, at).await?.has("pro"))
}

async fn messages(till: &Till, kind: &str) -> Result<Vec<Value>> {
    let all = till.list("changes").await?.into_iter();
    Ok(all.filter(|message| message["type"] == kind).map(|mut message| message["data"].take()).collect())
}

async fn is_told_of_the_end(till: &Till) -> Result<bool> {
    Ok(messages(till, "entitlement.changed").await?.iter().any(|it| it["entitlements"]["pro"]["active"] == false))
}

#[tokio::test(flavor = "multi_thread")]
async fn a_claim_and_a_refund_under_a_second_original_id_reach_the_one_charge() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let pack = Transaction::consumable("coins.100", day(-2));
    let moved = pack.clone().with("originalTransactionId", "77");
    till.deliver([&till.stores.apple.notify("ONE_TIME_CHARGE", &pack, day(-2))]).await?;
    let claimed = till.command(&format!("customers/{user}/claims"), &apple_claim(&till, &moved)).await?.ok()?;
    assert_eq!((&claimed["outcome"], &claimed["customer"]["balances"]["coins"]), (&json!("credited"), &json!(100)));
    assert_eq!(till.list(&format!("customers/{user}/charges")).await?.len(), 1);

    let refund = till.stores.apple.notify("REFUND", &moved.refunded(day(-1)).owner(&user), day(-1));
    assert_eq!(till.post(&refund).await?, 200);
    assert_eq!(till.spend(&user, 1, None).await?.code(), "insufficient_balance");
    till.settle().await?;
    assert_eq!(till.usd_sales().await?, money(["10", "10", "0"]));
    assert_eq!(messages(&till, "purchase.refunded").await?.len(), 1);
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn transactions_that_come_under_two_ids_at_once_are_booked_once() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let mut deliveries = Vec::new();
    for number in 0..150 {
        let pack = Transaction::consumable("coins.100", day(-1)).owner(&user);
        let moved = pack.clone().with("originalTransactionId", number.to_string());
        deliveries.extend([pack, moved].map(|it| till.stores.apple.notify("ONE_TIME_CHARGE", &it, day(-1))));
    }
    futures_util::future::try_join_all(deliveries.iter().map(|delivery| till.post(delivery))).await?;
    till.settle().await?;
    assert_eq!((till.coins(&user).await?, till.usd_sales().await?[0]), (15_000, 1500.into()));
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_purchase_under_a_new_original_id_cannot_be_claimed_from_its_owner() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let old = Transaction::subscription("pro.monthly", day(-40)).owner(&user);
    // Only Apple's API knows of it.
    till.stores.apple.remember_transaction(&old, day(-40));
    let new =
        Transaction::subscription("pro.monthly", day(-10)).with("previousOriginalTransactionId", old.original_id());
    till.deliver([&till.stores.apple.notify("SUBSCRIBED/RESUBSCRIBE", &new, day(-10))]).await?;
    assert!(has_pro(&till, &user, day(0)).await?);
    assert_eq!(
        till.command("customers/eve/claims", &apple_claim(&till, &new)).await?.code(),
        "owned_by_another_customer"
    );
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn access_lasts_until_google_has_been_asked_about_the_renewal() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let mut plan =
        Purchase::subscription("pro_monthly", day(-30)).until(Utc::now() + Duration::seconds(3)).owner(&user);
    till.deliver([&till.stores.play.buy(&plan)]).await?;
    till.stores.play.fail_next(&plan.token, [Failure::Error(503, "backendError"); 2]);
    plan.change(State::OnHold, None, Utc::now());
    till.stores.play.publish(&plan);

    wait_until("the first lookup", async || Ok(till.stores.play.failures_left() < 2)).await?;
    assert!(has_pro(&till, &user, Utc::now()).await? && !is_told_of_the_end(&till).await?);
    assert!(!has_pro(&till, &user, day(2.1)).await?);
    wait_until("the answer", async || is_told_of_the_end(&till).await).await?;
    assert!(!has_pro(&till, &user, Utc::now()).await?);
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn the_app_hears_when_two_days_have_passed_without_an_answer() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let expiry = Utc::now() - Duration::days(2) + Duration::seconds(4);
    till.deliver([&till.stores.play.buy(&Purchase::subscription("pro_monthly", day(-32)).until(expiry).owner(&user))])
        .await?;
    wait_until("the end of access", async || is_told_of_the_end(&till).await).await?;
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn the_app_hears_when_the_last_of_several_passes_runs_out() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let pass = "[[products]]\napple = \"pass\"\nentitlements = [\"pro\"]\naccess_days = 1";
    till.apply_catalog(&format!("{}\n{pass}", catalog())).await?;
    let began = Utc::now() - Duration::days(2) + Duration::seconds(5);
    for at in [began, began + Duration::hours(1)] {
        till.post(&till.stores.apple.notify("ONE_TIME_CHARGE", &Transaction::pass("pass", at).owner(&user), at))
            .await?;
    }
    let ends_on_the_second_day = |message: &Value| {
        let pro = &message["entitlements"]["pro"];
        let end = serde_json::from_value::<Time>(pro["expires_at"].clone());
        pro["active"] == false && end.is_ok_and(|end| (end - began).num_hours() >= 47)
    };
    wait_until("the end", async || {
        Ok(messages(&till, "entitlement.changed").await?.iter().any(ends_on_the_second_day))
    })
    .await?;
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn the_end_of_a_grace_period_is_fetched_when_a_notification_or_an_import_lacks_it() -> Result<()> {
    let till = Till::start().await?;
    let [notified, imported] =
        ["ann", "bob"].map(|user| Transaction::subscription("pro.monthly", day(-31)).owner(user));
    let failure = |plan| Notification::new("DID_FAIL_TO_RENEW/GRACE_PERIOD", plan, day(-1));
    for plan in [&notified, &imported] {
        till.stores.apple.remember(&failure(plan).grace_until(day(15)), true);
    }
    till.deliver([&till.stores.apple.signer().delivery(&failure(&notified))]).await?;
    let row = json!({ "id": "1", "type": "purchase", "store": "apple", "app": APP, "transaction_id": imported.id() });
    till.write("rows.jsonl", row.to_string())?;
    till.run(&["import", "rows.jsonl"]).await?.exits(0)?;
    till.settle().await?;
    for user in ["ann", "bob"] {
        assert_eq!([has_pro(&till, user, day(14)).await?, has_pro(&till, user, day(16)).await?], [true, false]);
    }
    till.run(&["verify", "--signatures"]).await?.exits(0)?;
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn an_upgrade_has_its_own_kind_and_cause_and_counts_among_the_refunds() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let plan = Transaction::subscription("pro.monthly", day(-20)).owner(&user);
    let upgrade = plan.upgrade("max.monthly", day(-5));
    till.deliver([&till.stores.apple.notify("SUBSCRIBED/INITIAL_BUY", &plan, day(-20))]).await?;
    till.deliver([&till.stores.apple.notify("DID_CHANGE_RENEWAL_PREF/UPGRADE", &upgrade, day(-5))]).await?;
    till.refund(&upgrade, -1.0).await?;
    let refunds = messages(&till, "purchase.refunded").await?;
    assert_eq!(Vec::from_iter(refunds.iter().map(|message| &message["cause"])), ["upgrade", "refund"]);
    assert_eq!(till.usd_sales().await?, money(["20", "15", "3.5"]));
    let view = "(SELECT FROM reporting.daily_sales HAVING sum(refunds) = 15) whole";
    assert_eq!(count(&till.sql().await?, view).await?, 1);
    till.finish().await
}

/// Two tips of 70 days ago, which only the void of one of them reveals. Returns the order's id.
async fn void_a_forgotten_tip(till: &Till) -> Result<String> {
    let mut tips = Purchase::one_time("tip_ada", day(-70)).quantity(2).forgotten();
    till.deliver([&till.stores.play.change(&mut tips, |tips| tips.void_units(1, day(0)))]).await?;
    assert!(till.attention().await?.contains(&"possible_test".into()));
    Ok(tips.orders.remove(0).id)
}

#[tokio::test(flavor = "multi_thread")]
async fn an_order_whose_token_is_gone_is_confirmed_by_a_report_or_a_person() -> Result<()> {
    let till = Till::start().await?;
    let reported = void_a_forgotten_tip(&till).await?;
    void_a_forgotten_tip(&till).await?;
    assert_eq!(till.usd_earnings("ada").await?, money(["8.5", "0", "0"]));

    let header = "Description,Transaction Date,Transaction Type,Product id,Sku Id,Buyer Country,Buyer Currency,\
        Amount (Buyer Currency),Merchant Currency,Amount (Merchant Currency)";
    till.write(
        "earnings.csv",
        format!("{header}\n{reported},{},Charge,{APP},tip_ada,US,USD,17,USD,17", day(-70).date_naive()),
    )?;
    assert!(till.run(&["reconcile", "earnings.csv"]).await?.stdout.contains("so are real"));
    assert_eq!(till.usd_earnings("ada").await?, money(["4.25", "4.25", "0"]));
    till.dismiss(&till.item("possible_test").await?).await?.ok()?;
    assert_eq!(till.usd_earnings("ada").await?, money(["0", "8.5", "0"]));
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn only_a_purchase_that_may_have_been_a_test_can_be_moved_to_the_sandbox() -> Result<()> {
    let till = Till::start().await?;
    let order = void_a_forgotten_tip(&till).await?;
    let real = till.buy("coins.100", &new_customer(), -1.0).await?;
    let reason = json!({ "reason": "our own test" });
    for (id, status) in [(&*order, 200), (&*order, 200), (real.id(), 422), ("nothing", 404)] {
        assert_eq!(till.command(&format!("purchases/{id}/sandbox"), &reason).await?.status, status, "{id}");
    }
    assert_eq!(
        (till.usd_sales().await?, till.usd_earnings("ada").await?),
        (money(["10", "0", "7"]), money(["0", "0", "0"]))
    );
    assert_eq!(till.attention().await?, [""; 0]);
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_bundles_share_is_released_when_finance_accepts_its_price() -> Result<()> {
    let till = Till::start().await?;
    let member = Transaction::subscription("tip.ada", day(-40)).owner(&new_customer()).in_bundle();
    till.deliver([&till.stores.apple.notify("SUBSCRIBED/INITIAL_BUY", &member, day(-40))]).await?;
    assert_eq!(till.usd_earnings("ada").await?, money(["3.5", "0", "0"]));
    till.dismiss(&till.item("uncertain_price").await?).await?.ok()?;
    assert_eq!(till.usd_earnings("ada").await?, money(["0", "3.5", "0"]));
    till.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_period_is_booked_once_under_other_transaction_and_original_ids() -> Result<()> {
    let till = Till::start().await?;
    let user = new_customer();
    let period = Transaction::subscription("max.monthly", day(-2)).owner(&user);
    let restored = period.restored().with("originalTransactionId", "77");
    till.deliver([&till.stores.apple.notify("SUBSCRIBED/INITIAL_BUY", &period, day(-2))]).await?;
    till.deliver([&till.stores.apple.notify("DID_CHANGE_RENEWAL_STATUS", &restored, day(-1))]).await?;
    assert_eq!(till.coins(&user).await?, 300);
    assert_eq!(till.usd_sales().await?, money(["10", "0", "7"]));
    till.finish().await
}
