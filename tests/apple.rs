//! App Store rules that the simulator's histories do not reach.

use serde_json::json;
use tillbook_simulator::apple::{ChainOptions, Notification, Transaction};
use tillbook_simulator::{Market, day, new_customer};

use crate::support::{Options, Result, Till, catalog, money};

#[tokio::test]
async fn a_notification_is_kept_once_compactly_and_can_be_given_back_exactly() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let period = Transaction::subscription("max.monthly", day(-5.0)).owner(&user);
    let refund = till.stores.apple.notify("REFUND", &period.refunded(day(-1.0)), day(-1.0));
    assert_eq!(till.deliver([&refund; 6]).await?.deliveries, 1);
    assert_eq!((till.coins(&user).await?, till.usd_sales().await?), (0, money(["10", "10", "0"])));

    let original = till.get(&format!("deliveries/{}", refund.id)).await?["original"].clone();
    assert_eq!(original, serde_json::from_str::<serde_json::Value>(&refund.body)?);
    let stored: i32 =
        till.sql().await?.query_one("SELECT length(body) FROM events WHERE format = 1", &[]).await?.get(0);
    assert!(refund.body.len() > 18_000 && stored < 1200, "{} bytes became {stored}", refund.body.len());
    let repeats = till.get("reports/repeats").await?;
    assert_eq!((&repeats["data"][0]["repeats"], &repeats["data"][0]["would_have_moved"]), (&json!(5), &json!("50.00")));
    till.finish().await
}

#[tokio::test]
async fn what_is_not_authentic_is_refused_and_does_not_use_up_its_id() -> Result<()> {
    let (till, stranger) = (Till::start().await?, tillbook_simulator::Stores::start()?);
    let pack = Transaction::consumable("coins.100", day(-1.0));
    let genuine = Notification::new("ONE_TIME_CHARGE", &pack, day(-1.0));
    let (ours, theirs) = (till.stores.apple.signer(), stranger.apple.signer());
    let spoilt = |options| till.stores.signer_with(options).map(|signer| signer.delivery(&genuine));
    let refused = [
        (spoilt(ChainOptions { leaf_marker: false, ..ChainOptions::default() })?, "leaf certificate lacks"),
        (
            spoilt(ChainOptions { intermediate_marker: false, ..ChainOptions::default() })?,
            "intermediate certificate lacks",
        ),
        (spoilt(ChainOptions { leaf_expires_at: day(-2), ..ChainOptions::default() })?, "chain is not trusted"),
        (theirs.delivery(&genuine), "chain is not trusted"),
        (
            ours.delivery(&genuine.clone().data("signedTransactionInfo", theirs.transaction(&pack, day(-1.0)))),
            "chain is not trusted",
        ),
        (ours.delivery(&genuine.clone().data("bundleId", "com.other.app")), "is not configured"),
        (ours.delivery(&genuine.clone().data("appAppleId", 9)), "appAppleId"),
        (ours.delivery(&genuine.clone().data("environment", "Sandbox")), "another app or environment"),
        (ours.delivery(&genuine.clone().data("environment", "Xcode")), "not one that Apple signs for"),
    ];
    for (delivery, check) in refused {
        assert_eq!(till.post(&delivery).await?, 401, "{check}");
        assert!(till.instance.log().lines().last().is_some_and(|line| line.contains(check)), "{}", till.instance.log());
    }
    let unreadable = Notification::new("ONE_TIME_CHARGE", &pack.clone().with("purchaseDate", "soon"), day(-1.0));
    assert_eq!(till.deliver(&[ours.delivery(&genuine), ours.delivery(&unreadable)]).await?.deliveries, 2);
    assert_eq!(till.usd_sales().await?[0], 10.into());
    till.finish().await
}

#[tokio::test]
async fn seats_are_priced_by_their_tiers_and_refunded_cheapest_first() -> Result<()> {
    let till = Till::start().await?;
    let tiers = json!([{ "price": 7990, "quantity": 3 }, { "price": 9990, "quantity": 5 }]);
    let seats = |revoked| json!({ "priceTiers": tiers, "revokedSeatQuantity": revoked });
    let user = new_customer();
    let group =
        Transaction::subscription("pro.monthly", day(-9.0)).owner(&user).with("quantity", 8).with("price", 9240);
    let added =
        group.next_period(day(-6.0)).with("quantity", 2).with("price", 3000).with("transactionReason", "PURCHASE");
    let added = added.with("multiSeatInfo", json!({ "priceTiers": [{ "price": 7990, "quantity": 2 }] }));
    let notify = |kind, transaction: Transaction, days| till.stores.apple.notify(kind, &transaction, day(days));
    till.deliver(&[
        notify("REFUND/SEATS", group.clone().with("multiSeatInfo", seats(4)), -2.0),
        notify("DID_CHANGE_RENEWAL_PREF/INCREASE_QUANTITY", added, -6.0),
        notify("SUBSCRIBED/INITIAL_BUY", group.with("multiSeatInfo", seats(0)), -9.0),
    ])
    .await?;
    assert_eq!(till.usd_sales().await?[..2], money(["79.92", "33.96"]));
    assert!(till.customer(&user).await?.has("pro"));
    till.finish().await
}

#[tokio::test]
async fn a_long_subscription_reaches_the_lower_commission_and_takes_late_news() -> Result<()> {
    let catalog = catalog().replacen(catalog().lines().next().unwrap(), "opens_at = 2020-01-01T00:00:00Z", 1);
    let (till, user) =
        (Till::start_with(Options { catalog: Some(catalog), ..Options::default() }).await?, new_customer());
    let first = Transaction::subscription("max.monthly", day(-590.0));
    for month in 1..20 {
        let start = day(-590.0 + 30.0 * f64::from(month));
        till.deliver([&till.stores.apple.notify("DID_RENEW", &first.next_period(start), start)]).await?;
    }
    assert_eq!(till.coins(&user).await?, 0);
    // The first period brings the owner of all the others, and brings the second year a month forward.
    till.deliver([&till.stores.apple.notify("SUBSCRIBED/INITIAL_BUY", &first.owner(&user), day(-590.0))]).await?;
    assert_eq!((till.coins(&user).await?, till.usd_sales().await?), (6000, money(["200", "0", "150.5"])));
    till.finish().await
}

#[tokio::test]
async fn a_non_consumable_bought_again_after_its_refund_is_a_second_sale() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let first = Transaction::non_consumable("pro.lifetime", day(-20.0)).owner(&user);
    let again = first.restored().with("purchaseDate", day(-5.0).timestamp_millis());
    till.deliver([&till.stores.apple.notify("ONE_TIME_CHARGE", &again, day(-5.0))]).await?;
    till.deliver([&till.stores.apple.notify("REFUND", &first.refunded(day(-10.0)), day(-10.0))]).await?;
    assert_eq!((till.coins(&user).await?, till.usd_sales().await?), (50, money(["20", "10", "7"])));
    assert!(till.customer(&user).await?.has("pro") && !till.customer_at(&user, day(-7.0)).await?.has("pro"));
    till.finish().await
}

#[tokio::test]
async fn what_the_catalog_lacks_waits_visibly_and_is_booked_when_it_comes() -> Result<()> {
    let till = Till::start_with(Options { catalog: Some(String::new()), ..Options::default() }).await?;
    let user = new_customer();
    let tip = Transaction::consumable("tip.ada", day(-40.0)).owner(&user).priced(Market::FRANCE, 12.into());
    let unlisted = Transaction::consumable("coins.500", day(-40.0)).owner(&user);
    till.deliver(&[&tip, &unlisted].map(|it| till.stores.apple.notify("ONE_TIME_CHARGE", it, day(-40.0)))).await?;
    let concerns = async || {
        anyhow::Ok(Vec::from_iter(till.list("attention").await?.iter().map(|it| it["kind"].to_string())).join(" "))
    };
    assert_eq!(concerns().await?, r#""no_catalog" "no_catalog""#);

    till.apply_catalog(&catalog()).await?;
    till.settle().await?;
    assert_eq!(concerns().await?, r#""unknown_product" "missing_tax_rate""#);
    assert_eq!(till.creator("ada").await?["EUR"].payable, 0.into());

    let mended = catalog()
        .replace("apple.rates = [", r#"apple.rates = [{ storefront = "FRA", from = 2021-01-01, tax = "0.2" }, "#);
    till.apply_catalog(&format!("{mended}[[products]]\napple = \"coins.500\"\ngrants = {{ coins = 500 }}\n")).await?;
    till.settle().await?;
    let earned = till.creator("ada").await?["EUR"];
    assert_eq!(
        (concerns().await?, till.coins(&user).await?, [earned.held, earned.payable]),
        (String::new(), 500, money(["0", "3.5"]))
    );
    till.finish().await
}

#[tokio::test]
async fn subscribing_again_after_a_refund_is_no_upgrade() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let first = Transaction::subscription("max.monthly", day(-10.0)).owner(&user);
    let again = first.next_period(day(-6.0)).with("productId", "pro.monthly").with("transactionReason", "PURCHASE");
    till.deliver(&[
        till.stores.apple.notify("REFUND", &first.refunded(day(-7.0)), day(-7.0)),
        till.stores.apple.notify("SUBSCRIBED/RESUBSCRIBE", &again, day(-6.0)),
        till.stores.apple.notify("REFUND_REVERSED", &first, day(-2.0)),
    ])
    .await?;
    let state = till.customer(&user).await?;
    assert_eq!((state.coins(), state.has("max"), till.usd_sales().await?[1]), (300, true, 0.into()));
    till.finish().await
}

#[tokio::test]
async fn neither_a_restore_nor_a_family_member_is_a_sale() -> Result<()> {
    let (till, user, relative) = (Till::start().await?, new_customer(), new_customer());
    let bought = Transaction::non_consumable("pro.lifetime", day(-10.0)).owner(&user);
    let restored = bought.restored().with("purchaseDate", day(-5.0).timestamp_millis());
    let shared = bought.restored().owner(&relative).with("inAppOwnershipType", "FAMILY_SHARED");
    till.deliver(&[
        till.stores.apple.notify("ONE_TIME_CHARGE", &shared, day(-9.0)),
        till.stores.apple.notify("REFUND", &bought.refunded(day(-7.0)), day(-7.0)),
        till.stores.apple.notify("REFUND", &restored.refunded(day(-7.0)), day(-5.0)),
        till.stores.apple.notify("REFUND_REVERSED", &restored, day(-2.0)),
        till.stores.apple.notify("REFUND_REVERSED", &bought, day(-2.0)),
    ])
    .await?;
    let (buyer, relative) = (till.customer(&user).await?, till.customer(&relative).await?);
    assert_eq!((buyer.coins(), buyer.has("pro"), relative.coins(), relative.has("pro")), (50, true, 0, true));
    assert_eq!(till.usd_sales().await?, money(["10", "0", "7"]));
    till.finish().await
}

#[tokio::test]
async fn the_grace_of_the_current_period_does_not_stretch_an_old_one() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let old = Transaction::subscription("pro.monthly", day(-140.0)).owner(&user);
    let current = old.next_period(day(-35.0)).with("transactionReason", "PURCHASE");
    let in_grace =
        |kind, period, days| till.stores.apple.send(&Notification::new(kind, period, day(days)).grace_until(day(10.0)));
    till.deliver(&[
        in_grace("DID_FAIL_TO_RENEW/GRACE_PERIOD", &current, -5.0),
        in_grace("REFUND_DECLINED", &old, -1.0),
    ])
    .await?;
    assert!(till.customer(&user).await?.has("pro") && !till.customer_at(&user, day(-60.0)).await?.has("pro"));
    till.finish().await
}
