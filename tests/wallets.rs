//! Coins, owners and keys, through the API.

use chrono::{Duration, Utc};
use serde_json::{Value, json};
use tillbook_simulator::apple::Transaction;
use tillbook_simulator::{Client, Environment, day, new_customer};

use crate::support::{Options, Result, Till, catalog, money, wait_until};

#[tokio::test]
async fn a_refund_is_traced_to_the_wallet_the_creator_and_debt() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let pack = till.buy("coins.100", &user, -9.0).await?;
    till.spend(&user, 30, None).await?.ok()?;
    till.spend(&user, 50, Some("ada")).await?.ok()?;
    till.refund(&pack, -1.0).await?;

    let history = till.list(&format!("customers/{user}/history")).await?;
    let told: Vec<String> = history
        .iter()
        .map(|it| format!("{} {} {}", it["kind"].as_str().unwrap(), it["change"], it["balance"]))
        .collect();
    assert_eq!(told, ["refund -50 -30", "gift -50 20", "spend -30 70", "grant 100 100"]);
    let second_page = till.get(&format!("customers/{user}/history?limit=2")).await?["next_cursor"].take();
    assert_eq!(
        till.get(&format!("customers/{user}/history?cursor={}", second_page.as_str().unwrap())).await?["data"],
        json!(history[2..])
    );

    let clawback = till.list("creators/ada/statement").await?.remove(0);
    assert_eq!([&clawback["kind"], &clawback["amount"], &clawback["reference"]], ["clawback", "-0.25", pack.id()]);
    let events = till.get(&format!("purchases/{}", pack.id())).await?["events"].take();
    assert_eq!(events[clawback["event"]["n"].as_u64().unwrap() as usize - 1]["kind"], "REFUND");
    assert_eq!(events[1]["actor"], "(settings)");
    till.finish().await
}

#[tokio::test]
async fn under_the_debt_policy_the_creator_keeps_the_earning() -> Result<()> {
    let catalog = catalog().replace("hold_days = 30", "hold_days = 30, refunded_gifts = \"debt\"");
    let (till, user) =
        (Till::start_with(Options { catalog: Some(catalog), ..Options::default() }).await?, new_customer());
    let pack = till.buy("coins.100", &user, -9.0).await?;
    till.spend(&user, 60, Some("ada")).await?.ok()?;
    till.refund(&pack, -1.0).await?;
    assert_eq!((till.coins(&user).await?, till.usd_earnings("ada").await?), (-60, money(["0.3", "0", "0"])));
    till.finish().await
}

#[tokio::test]
async fn expiring_coins_settle_debt_first_and_stay_promotional_when_it_is_lifted() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let pack = till.buy("coins.100", &user, -9.0).await?;
    till.spend(&user, 30, None).await?.ok()?;
    till.refund(&pack, -2.0).await?;
    let grant = json!({ "wallet": "coins", "amount": 50, "expires_at": Utc::now() + Duration::seconds(2) });
    assert_eq!(till.command(&format!("customers/{user}/grants"), &grant).await?.ok()?["balance"], 20);
    assert_eq!(till.customer_at(&user, day(1.0)).await?.coins(), 0);
    wait_until("the expiry", async || {
        Ok(till.list(&format!("customers/{user}/history")).await?.iter().any(|it| it["kind"] == "expiry"))
    })
    .await?;

    till.deliver([&till.stores.apple.notify("REFUND_REVERSED", &pack, day(-1.0))]).await?;
    assert_eq!(till.spend(&user, 100, Some("ada")).await?.ok()?["balance"], 0);
    assert_eq!(till.usd_earnings("ada").await?[0], money(["0.35"])[0]);
    till.finish().await
}

#[tokio::test]
async fn subscription_coins_expire_with_their_period_in_their_own_wallet() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let period = Transaction::subscription("gems.monthly", day(-10.0)).owner(&user);
    till.deliver([&till.stores.apple.notify("SUBSCRIBED/INITIAL_BUY", &period, day(-10.0))]).await?;
    assert_eq!(till.spend(&user, 1, None).await?.code(), "insufficient_balance");
    let gems = async |at| anyhow::Ok(till.customer_at(&user, day(at)).await?.balances["gems"]);
    assert_eq!((gems(19.0).await?, gems(21.0).await?), (40, 0));
    till.finish().await
}

#[tokio::test]
async fn one_spend_can_draw_on_more_lots_than_a_transaction_can_lock() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let pack = |_| {
        till.stores.apple.notify(
            "ONE_TIME_CHARGE",
            &Transaction::consumable("coins.100", day(-1.0)).owner(&user),
            day(-1.0),
        )
    };
    till.deliver(&Vec::from_iter((0..300).map(pack))).await?;
    let spent = till.spend(&user, 29_950, Some("ada")).await?.ok()?;
    let reversed =
        till.command(&format!("spends/{}/reversal", spent["id"].as_str().unwrap()), &json!({})).await?.ok()?;
    assert_eq!([&spent["balance"], &reversed["balance"]], [50, 30_000]);
    till.finish().await
}

#[tokio::test]
async fn bad_commands_name_their_field_and_change_nothing() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    till.buy("coins.100", &user, -1.0).await?;
    let coins = |amount: Value| json!({ "wallet": "coins", "amount": amount });
    let mut cases: Vec<_> = [json!(0), json!(-5), json!(1.5), json!("ten"), json!(1e30), json!(i64::MAX)]
        .map(|it| (coins(it), "amount"))
        .into();
    cases.extend([(json!({ "wallet": "shells", "amount": 1 }), "wallet"), (json!({ "amount": 1 }), "wallet")]);
    for (route, (body, field)) in
        ["spends", "grants"].into_iter().flat_map(|route| cases.iter().map(move |case| (route, case)))
    {
        let reply = till.command(&format!("customers/{user}/{route}"), body).await?;
        assert_eq!((reply.status, &reply.body["field"]), (422, &json!(field)), "{route} {body}");
    }
    assert_eq!(till.spend(&"x".repeat(300), 1, None).await?.body["field"], "id");
    assert_eq!(till.spend(&user, 1, Some("a\0b")).await?.body["field"], "creator");
    assert_eq!(
        till.send("POST", &format!("customers/{user}/spends"), Some(&coins(1.into())), None).await?.code(),
        "idempotency_key_required"
    );

    let adjustment = |reason| json!({ "wallet": "coins", "amount": -130, "reason": reason });
    assert_eq!(till.command(&format!("customers/{user}/adjustments"), &adjustment(" ")).await?.body["field"], "reason");
    for _ in 0..2 {
        let reply = till
            .send("POST", &format!("customers/{user}/adjustments"), Some(&adjustment("fraud")), Some("once"))
            .await?;
        assert_eq!(reply.ok()?["balance"], -30);
    }
    till.finish().await
}

#[tokio::test]
async fn a_tester_is_served_from_the_sandbox_and_can_be_claimed_by_transaction_id() -> Result<()> {
    let till = Till::start().await?;
    let pack = Transaction::consumable("coins.100", day(-1.0)).environment(Environment::Sandbox);
    till.stores.apple.remember_transaction(&pack, day(-1.0));
    till.send("PUT", "customers/review/tester", Some(&json!({ "tester": true })), None).await?.ok()?;
    let claimed = till
        .command("customers/review/claims", &json!({ "store": "apple", "transaction_id": pack.id() }))
        .await?
        .ok()?;
    assert_eq!(
        (&claimed["environment"], &claimed["customer"]["balances"]),
        (&json!("sandbox"), &json!({ "coins": 100 }))
    );
    till.spend("review", 40, Some("ada")).await?.ok()?;
    let production = till.in_environment(Environment::Production).customer("review").await?.coins();
    assert_eq!((till.coins("review").await?, production, till.usd_earnings("ada").await?), (60, 0, money(["0"; 3])));
    assert_eq!(
        till.command("customers/review/claims", &json!({ "store": "apple", "transaction_id": "1" })).await?.code(),
        "invalid_purchase"
    );
    till.finish().await
}

#[tokio::test]
async fn aliases_join_whole_customers_and_complimentary_access_extends_a_run() -> Result<()> {
    let (till, token) = (Till::start().await?, new_customer());
    let period = Transaction::subscription("pro.monthly", day(-10.0)).owner(&token);
    till.deliver([&till.stores.apple.notify("SUBSCRIBED/INITIAL_BUY", &period, day(-10.0))]).await?;
    till.command("customers/anonymous%2F1/aliases", &json!({ "alias": token.to_uppercase() })).await?.ok()?;
    let profile = till.command("customers/ann/aliases", &json!({ "alias": "anonymous/1" })).await?.ok()?;
    assert_eq!(profile["aliases"].as_array().map(Vec::len), Some(2));
    let until = day(50.0);
    till.command("customers/ann/entitlements", &json!({ "entitlement": "pro", "expires_at": until })).await?.ok()?;
    assert_eq!(till.customer_at(&token, day(-5.0)).await?.entitlements["pro"].expires_at, Some(until));
    till.finish().await
}

#[tokio::test]
async fn keys_have_roles_and_stop_working_when_revoked() -> Result<()> {
    let till = Till::start().await?;
    let key = till.run(&["keys", "create", "backend", "--role", "app"]).await?.exits(0)?;
    let app = Client::new(&till.instance.url(), key.trim())?;
    let grant = app.command("customers/1/grants", &json!({ "wallet": "coins", "amount": 5 })).await?.ok()?;
    assert_eq!(
        till.get(&format!("purchases/{}", grant["id"].as_str().unwrap())).await?["events"][0]["actor"],
        "backend"
    );
    assert_eq!(app.command("payout-runs", &json!({})).await?.code(), "forbidden");
    assert_eq!(app.send("GET", "reports/sales", None, None).await?.status, 403);
    assert!(till.run(&["keys", "create", "backend", "--role", "admin"]).await?.exits(2)?.contains("is taken"));
    let stored: String = till.sql().await?.query_one("SELECT api_keys::text FROM api_keys", &[]).await?.get(0);
    assert!(!stored.contains(key.trim()) && till.run(&["keys", "list"]).await?.exits(0)?.contains("backend"));

    till.run(&["keys", "revoke", "backend"]).await?.exits(0)?;
    assert_eq!(app.send("GET", "customers/1", None, None).await?.status, 401);
    till.finish().await
}
