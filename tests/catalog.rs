//! Changing the catalog.

use serde_json::{Value, json};
use tillbook_simulator::apple::Transaction;
use tillbook_simulator::{Environment, day, new_customer};

use crate::support::{Options, Result, Till, catalog};

const PRO_MONTHLY: &str = "[[products]]\napple = \"pro.monthly\"\ngoogle = \"pro_monthly\"\nentitlements = [\"pro\"]\n";

async fn subscribe(till: &Till, customer: &str) -> Result<()> {
    let plan = Transaction::subscription("pro.monthly", day(-1)).owner(customer);
    till.deliver([&till.stores.apple.notify("SUBSCRIBED/INITIAL_BUY", &plan, day(-1))]).await.map(drop)
}

#[tokio::test]
async fn a_product_that_is_removed_keeps_its_last_entitlements() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    subscribe(&till, &user).await?;
    let applied = till.apply_catalog(&catalog().replace(PRO_MONTHLY, "")).await?;
    assert!(applied.contains("removed products[apple pro.monthly]") && applied.contains("0 lose"), "{applied}");
    till.settle().await?;
    assert!(till.customer(&user).await?.has("pro"));
    till.finish().await
}

#[tokio::test]
async fn applying_counts_the_customers_who_gain_and_lose_access() -> Result<()> {
    let (till, for_life) = (Till::start().await?, new_customer());
    for customer in [&new_customer(), &new_customer(), &for_life] {
        subscribe(&till, customer).await?;
    }
    let lifetime = Transaction::non_consumable("pro.lifetime", day(-1)).owner(&for_life);
    till.deliver([&till.stores.apple.notify("ONE_TIME_CHARGE", &lifetime, day(-1))]).await?;

    till.write("new.toml", catalog().replace(PRO_MONTHLY, &PRO_MONTHLY.replace("[\"pro\"]", "[\"plus\"]")))?;
    let tried = till.run(&["--json", "catalog", "apply", "new.toml", "--dry-run"]).await?.exits(0)?;
    let tried: Value = serde_json::from_str(&tried)?;
    assert_eq!(tried["access"], json!({ "plus": { "gain": 3, "lose": 0 }, "pro": { "gain": 0, "lose": 2 } }));
    assert_eq!(tried["changes"][0], r#"changed products[apple pro.monthly].entitlements from ["pro"] to ["plus"]"#);
    assert!(!till.customer(&for_life).await?.has("plus"));
    Ok(())
}

#[tokio::test]
async fn what_is_shown_can_be_applied_and_changes_nothing() -> Result<()> {
    let till = Till::start().await?;
    let shown = till.run(&["catalog", "show"]).await?.exits(0)?;
    assert!(till.apply_catalog(&shown).await?.contains("unchanged"), "{shown}");
    Ok(())
}

#[tokio::test]
async fn only_a_purchase_in_production_fixes_the_opening() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    let opening_on = |days| catalog().replace(&day(-300).to_rfc3339(), &day(days).to_rfc3339());
    let tried = Transaction::consumable("coins.100", day(-5)).owner(&user).environment(Environment::Sandbox);
    till.deliver([&till.stores.apple.notify("ONE_TIME_CHARGE", &tried, day(-5))]).await?;
    assert!(till.apply_catalog(&opening_on(-3)).await?.contains("changed opens_at"));

    till.buy("coins.100", &user, -1.0).await?;
    till.write("new.toml", opening_on(-2))?;
    assert!(till.run(&["catalog", "apply", "new.toml"]).await?.exits(2)?.contains("purchases have been booked"));
    till.finish().await
}

#[tokio::test]
async fn the_coins_of_a_one_time_product_expire_if_the_catalog_says_so() -> Result<()> {
    let expiring = catalog().replace("grants = { coins = 100 }", "grants = { coins = 100 }\ncoins_expire_days = 10");
    let till = Till::start_with(Options { catalog: Some(expiring), ..Options::default() }).await?;
    let user = new_customer();
    till.buy("coins.100", &user, -11.0).await?;
    till.buy("coins.100", &user, -9.0).await?;
    assert_eq!((till.coins(&user).await?, till.customer_at(&user, day(2)).await?.coins()), (100, 0));
    till.finish().await
}

#[tokio::test]
async fn a_setting_that_would_do_nothing_is_refused() -> Result<()> {
    let till = Till::start().await?;
    for (setting, name) in [
        ("coins_expire_days = 3", "coins_expire_days"),
        ("consumable = true", "consumable"),
        ("creator = \"ada\"", "creator"),
    ] {
        till.write("new.toml", format!("{}\n[[products]]\napple = \"idle\"\n{setting}", catalog()))?;
        let refusal = till.run(&["catalog", "apply", "new.toml"]).await?.exits(2)?;
        assert!(refusal.contains(name), "{refusal}");
    }
    Ok(())
}
