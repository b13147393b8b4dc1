//! Google Play rules that the simulator's histories do not reach.

use serde_json::{Value, json};
use tillbook_simulator::google::{Failure, Purchase, State};
use tillbook_simulator::{Delivery, day, new_customer};

use crate::support::shopping::google_claim;
use crate::support::{Options, Result, Till, money, wait_until};

#[tokio::test]
async fn an_unwrapped_push_counts_once_and_the_log_keeps_no_personal_data() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let personal = json!({ "emailAddress": "someone@example.com" });
    let plan = Purchase::subscription("max_monthly", day(-2.0)).owner(&user).with("subscribeWithGoogleInfo", personal);
    let wrapped = till.stores.play.buy(&plan);
    let message = serde_json::from_str::<Value>(&wrapped.body)?["message"].take();
    let data = String::from_utf8(base64_simd::STANDARD.decode_to_vec(message["data"].as_str().unwrap())?)?;
    let unwrapped = Delivery { body: data, ..wrapped };
    assert_eq!((till.deliver([&unwrapped; 3]).await?.deliveries, till.coins(&user).await?), (1, 300));
    assert_eq!(till.stores.play.calls.about(":acknowledge").len(), 1);
    let purchase = till.get(&format!("purchases/{}", plan.token)).await?.to_string();
    assert!(purchase.contains("SUBSCRIPTION_STATE_ACTIVE") && !purchase.contains("someone@"), "{purchase}");
    till.finish().await
}

#[tokio::test]
async fn a_refund_without_revocation_takes_money_and_coins_and_leaves_access() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let mut plan = Purchase::subscription("max_monthly", day(-9.0)).owner(&user);
    till.deliver([&till.stores.play.buy(&plan)]).await?;
    plan.refund_without_revoking(0, day(-2.0));
    till.deliver([&till.stores.play.change(&mut plan, |plan| plan.change(State::Canceled, None, day(-1.0)))]).await?;
    let state = till.customer(&user).await?;
    assert_eq!((state.coins(), state.has("max"), till.usd_sales().await?), (0, true, money(["10", "10", "0"])));
    till.finish().await
}

#[tokio::test]
async fn an_order_that_lags_gives_coins_now_and_money_when_it_shows() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    till.stores.play.fail_next("/orders", [Failure::Error(404, "notFound"), Failure::Nonsense]);
    till.deliver([&till.stores.play.buy(&Purchase::one_time("coins_100", day(-1.0)).owner(&user))]).await?;
    assert_eq!((till.coins(&user).await?, till.usd_sales().await?), (100, money(["10", "0", "8.5"])));
    let entries = till.list("journal").await?;
    let event_of =
        |kind: &str| entries.iter().find(|entry| entry["kind"] == kind).and_then(|entry| entry["event"]["n"].as_i64());
    assert!(event_of("grant") < event_of("sale") && event_of("grant").is_some(), "{entries:?}");
    till.finish().await
}

#[tokio::test]
async fn a_purchase_is_acknowledged_only_once_it_is_owned_and_only_if_the_settings_allow() -> Result<()> {
    for (settings, expected) in [("", 1), ("acknowledge = false", 0)] {
        let till = Till::start_with(Options { settings: settings.into(), ..Options::default() }).await?;
        let pack = Purchase::one_time("coins_100", day(-1.5));
        till.deliver([&till.stores.play.buy(&pack)]).await?;
        let kinds: Vec<Value> = till.list("attention").await?.iter().map(|concern| concern["kind"].clone()).collect();
        assert_eq!(
            (kinds, till.stores.play.calls.about(":consume").len()),
            (vec![json!("unacknowledged"), json!("ownerless_purchase")], 0)
        );

        let claim = google_claim(&pack);
        assert_eq!(till.command("customers/7/claims", &claim).await?.ok()?["outcome"], "credited");
        till.settle().await?;
        assert_eq!(till.stores.play.calls.about(":consume").len(), expected);
        till.finish().await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_successor_belongs_to_the_owner_of_a_token_that_was_never_announced() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let old = Purchase::subscription("pro_monthly", day(-9.0)).owner(&user);
    let new = Purchase::subscription("max_monthly", day(-3.0)).replacing(&old.token);
    [&old, &new].into_iter().for_each(|purchase| till.stores.play.publish(purchase));
    let claim = google_claim(&new);
    assert_eq!(till.command("customers/thief/claims", &claim).await?.code(), "owned_by_another_customer");
    till.settle().await?;
    let state = till.customer(&user).await?;
    assert_eq!((state.has("pro"), state.has("max"), state.coins()), (false, true, 300));
    till.finish().await
}

#[tokio::test]
async fn a_transfer_follows_a_replaced_token() -> Result<()> {
    let (till, seller, buyer) = (Till::start().await?, new_customer(), new_customer());
    let old = Purchase::subscription("pro_monthly", day(-10.0)).owner(&seller);
    till.deliver([&till.stores.play.buy(&old)]).await?;
    let mut claim = google_claim(&old);
    claim["transfer"] = true.into();
    till.command(&format!("customers/{buyer}/claims"), &claim).await?.ok()?;
    let new = Purchase::subscription("max_monthly", day(1.0)).owner(&seller).replacing(&old.token);
    till.deliver([&till.stores.play.buy(&new)]).await?;
    assert_eq!((till.coins(&seller).await?, till.coins(&buyer).await?), (0, 300));
    assert!(till.customer_at(&buyer, day(2.0)).await?.has("max"));
    till.finish().await
}

#[tokio::test]
async fn what_was_bought_while_another_system_acknowledged_is_swept_up_afterwards() -> Result<()> {
    let till = Till::start_with(Options { settings: "acknowledge = false".into(), ..Options::default() }).await?;
    let [left, mut refunded] = [(); 2].map(|()| Purchase::one_time("coins_100", day(-0.5)).owner(&new_customer()));
    let plan = Purchase::subscription("pro_monthly", day(-0.5)).owner(&new_customer());
    till.deliver(&[&left, &refunded, &plan].map(|purchase| till.stores.play.buy(purchase))).await?;
    till.deliver([&till.stores.play.change(&mut refunded, |pack| pack.void(0, day(0)))]).await?;
    let calls = |part| till.stores.play.calls.about(part).len();
    assert_eq!([calls(":consume"), calls(":acknowledge")], [0, 0]);

    till.restart_with("acknowledge = false", "acknowledge = true").await?;
    wait_until("the sweep", async || Ok(calls(":consume") > 0 && calls(":acknowledge") > 0)).await?;
    till.settle().await?;
    assert_eq!([calls(&format!("{}:consume", left.token)), calls(":consume"), calls(":acknowledge")], [1, 1, 1]);
    till.finish().await
}

#[tokio::test]
async fn coins_cannot_be_spent_between_a_partial_void_and_the_lookup_that_sizes_it() -> Result<()> {
    let (till, user, other) = (Till::start().await?, new_customer(), new_customer());
    let mut packs = Purchase::one_time("coins_100", day(-2)).quantity(3).owner(&user);
    till.deliver([&till.stores.play.buy(&packs)]).await?;
    till.buy("coins.100", &other, -1.0).await?;
    till.stores.play.fail_next(&packs.token, [Failure::Slow(std::time::Duration::from_secs(4))]);
    assert_eq!(till.post(&till.stores.play.change(&mut packs, |packs| packs.void_units(2, day(0)))).await?, 200);
    let refused = till.spend(&user, 300, None).await?;
    assert!(["backlog", "insufficient_balance"].contains(&refused.code()), "{refused:?}");
    assert_eq!(till.spend(&other, 100, None).await?.status, 201);

    till.settle().await?;
    assert_eq!(till.spend(&user, 100, None).await?.ok()?["balance"], 0);
    till.finish().await
}
