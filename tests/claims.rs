//! A claim's outcome says what the customer really has.

use chrono::{Duration, Utc};
use serde_json::{Value, json};
use tillbook_simulator::apple::Transaction;
use tillbook_simulator::{Environment, Reply, day, new_customer};

use crate::support::shopping::apple_claim;
use crate::support::{Result, Till};

async fn claim(till: &Till, customer: &str, bought: &Transaction, more: Value) -> Result<Reply> {
    let mut body = apple_claim(till, bought);
    body.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    till.command(&format!("customers/{customer}/claims"), &body).await
}

#[tokio::test]
async fn a_transfer_that_leaves_the_coins_behind_is_not_called_credited() -> Result<()> {
    let (till, plan) = (Till::start().await?, Transaction::subscription("max.monthly", day(-1)));
    assert_eq!(claim(&till, "ann", &plan, Value::Null).await?.ok()?["outcome"], "credited");
    for request in [json!({ "transfer": true }), Value::Null] {
        let moved = claim(&till, "bob", &plan, request).await?.ok()?;
        assert_eq!(moved["outcome"], "transferred");
        assert_eq!(moved["customer"]["entitlements"]["max"]["active"], true);
    }
    assert_eq!([till.coins("ann").await?, till.coins("bob").await?], [300, 0]);
    till.finish().await
}

#[tokio::test]
async fn a_creator_is_asked_for_and_then_cannot_be_changed() -> Result<()> {
    let (till, plan) = (Till::start().await?, Transaction::subscription("fan.monthly", day(-1)));
    assert_eq!(claim(&till, "ann", &plan, Value::Null).await?.ok()?["outcome"], "needs_creator");
    assert_eq!(claim(&till, "ann", &plan, json!({ "creator": "ada" })).await?.ok()?["outcome"], "credited");
    assert_eq!(claim(&till, "ann", &plan, json!({ "creator": "eve" })).await?.code(), "creator_differs");
    assert!(till.customer("ann").await?.has("fan:ada"));

    let tip = Transaction::consumable("tip.ada", day(-1));
    assert_eq!(claim(&till, "ann", &tip, json!({ "creator": "eve" })).await?.code(), "creator_differs");
    till.finish().await
}

#[tokio::test]
async fn a_sandbox_claim_returns_the_customer_in_the_sandbox() -> Result<()> {
    let (till, pack) = (Till::start().await?, Transaction::consumable("coins.100", day(-1)));
    let claimed = claim(&till, "ann", &pack.environment(Environment::Sandbox), Value::Null).await?.ok()?;
    assert_eq!((&claimed["environment"], &claimed["customer"]["balances"]["coins"]), (&json!("sandbox"), &json!(100)));
    assert_eq!(till.coins("ann").await?, 0);
    till.finish().await
}

#[tokio::test]
async fn a_token_that_is_nobodys_alias_gets_the_advice_to_make_it_one() -> Result<()> {
    let (till, token) = (Till::start().await?, new_customer());
    let pack = Transaction::consumable("coins.100", day(-1)).owner(&token);
    let advises_alias = async |customer| {
        let refused = claim(&till, customer, &pack, Value::Null).await?;
        assert_eq!(refused.code(), "owned_by_another_customer");
        anyhow::Ok(refused.body["detail"].to_string().contains("/aliases"))
    };
    assert!(advises_alias("ann").await?);
    till.command("customers/ann/aliases", &json!({ "alias": token })).await?.ok()?;
    assert_eq!(claim(&till, "ann", &pack, Value::Null).await?.ok()?["outcome"], "credited");
    assert!(!advises_alias("bob").await?);
    till.finish().await
}

#[tokio::test]
async fn a_subscription_is_active_at_once_although_the_stores_clock_is_ahead() -> Result<()> {
    let (till, in_the_store) = (Till::start().await?, Utc::now() + Duration::minutes(10));
    let plan = Transaction::subscription("pro.monthly", in_the_store);
    let claimed = claim(&till, "ann", &plan, Value::Null).await?.ok()?;
    assert_eq!(claimed["customer"]["entitlements"]["pro"]["active"], true);
    assert!(till.customer("ann").await?.has("pro"));
    till.finish().await
}
