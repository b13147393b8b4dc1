//! Input is used or refused.

use anyhow::Context;
use serde_json::json;
use tillbook_simulator::new_customer;

use crate::support::console::Visitor;
use crate::support::{API_KEY, Result, Till, http};

#[tokio::test]
async fn every_route_refuses_a_parameter_or_a_field_that_it_does_not_take() -> Result<()> {
    let till = Till::start().await?;
    let document = till.get("/openapi.json").await?;
    for (route, operations) in document["paths"].as_object().context("no paths")? {
        let path = route.replace("{id}", &new_customer()).replace("{name}", "sales");
        for (method, operation) in operations.as_object().context("no operations")? {
            if !route.starts_with("/v1/") {
                continue;
            }
            let method = method.to_uppercase();
            let reply = till.send(&method, &path, Some(&json!({ "colour": "red" })), Some("key")).await?;
            assert_eq!((reply.status, &reply.body["field"]), (422, &json!("colour")), "{method} {route}");
            // A route with a body names that body's faults first.
            if operation.get("requestBody").is_none() {
                let reply = till.send(&method, &format!("{path}?colour=red"), None, Some("key")).await?;
                assert_eq!((reply.status, &reply.body["field"]), (422, &json!("colour")), "{method} {route}");
            }
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_command_with_input_that_it_cannot_use_changes_nothing() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    till.buy("coins.100", &user, -1.0).await?;
    let spend = till.spend(&user, 100, None).await?.ok()?;
    let reversal = format!("spends/{}/reversal", spend["id"].as_str().context("no id")?);
    let grants = format!("customers/{user}/grants");
    let five = json!({ "wallet": "coins", "amount": 5 });
    for (path, body, field) in [
        (reversal.clone(), json!({ "amount": 40 }), "amount"),
        (format!("{reversal}?environment=sandbox"), json!({}), "environment"),
        (format!("{grants}?enviroment=sandbox"), five.clone(), "enviroment"),
        (format!("payouts/{user}/failure?environment=sandbox"), json!({}), "environment"),
        ("customers/Jos%E9/grants".into(), five, "id"),
    ] {
        let reply = till.command(&path, &body).await?;
        assert_eq!((reply.status, &reply.body["field"]), (422, &json!(field)), "{path}");
    }

    let post = || http().post(format!("{}/v1/{grants}", till.instance.url())).bearer_auth(API_KEY);
    let twice = post().header("idempotency-key", "a").body(r#"{"wallet": "coins", "amount": 1, "amount": 100}"#);
    let latin = post().header("idempotency-key", &b"Jos\xe9"[..]).body(r#"{"wallet": "coins", "amount": 1}"#);
    for request in [twice, latin] {
        assert_eq!(request.send().await?.status(), 422);
    }
    assert_eq!([till.coins(&user).await?, till.coins("Jos\u{fffd}").await?], [0, 0]);
    till.finish().await
}

#[tokio::test]
async fn a_report_refuses_an_option_that_it_does_not_take() -> Result<()> {
    let till = Till::start().await?;
    for (query, field) in [
        ("trial-balance?convert=true", "convert"),
        ("creator-liabilities?from=2026-01-01", "from"),
        ("repeats?known_at=2026-01-01T00:00:00Z", "known_at"),
        ("deferred-revenue?by=product", "by"),
        ("sales?format=csv&limit=5", "limit"),
    ] {
        let reply = till.send("GET", &format!("reports/{query}"), None, None).await?;
        assert_eq!((reply.status, &reply.body["field"]), (422, &json!(field)), "{query}");
    }
    assert!(till.run(&["report", "trial-balance", "--convert"]).await?.exits(2)?.contains("takes only"));
    assert!(till.run(&["--json", "export", "journal", "--format", "csv"]).await?.exits(2)?.contains("--json"));
    Ok(())
}

#[tokio::test]
async fn the_console_is_as_strict_as_the_api() -> Result<()> {
    let till = Till::start().await?;
    let admin = Visitor::sign_in(&till, API_KEY).await?;
    for page in ["?colour=red", "/customer?id=Jos%E9", "/reports?name=trial-balance&convert=true"] {
        assert_eq!(admin.get(page).await?.0, 422, "{page}");
    }
    let form = [("csrf", &*admin.csrf().await?), ("once", "a"), ("only", "ada")];
    assert_eq!(admin.post("/payouts", "same-origin", &form).await?, 422);
    Ok(())
}

#[tokio::test]
async fn a_wrong_method_is_told_which_are_allowed() -> Result<()> {
    let till = Till::start().await?;
    for (path, allowed) in
        [("v1/payout-runs", "GET, POST"), ("v1/customers/7/consent", "PUT"), ("webhooks/apple", "POST")]
    {
        let response = http().delete(format!("{}/{path}", till.instance.url())).send().await?;
        assert_eq!((response.status().as_u16(), response.headers()["allow"].to_str()?), (405, allowed));
    }
    assert_eq!(till.send("DELETE", "/console/payouts", None, None).await?.code(), "method_not_allowed");
    assert_eq!(till.send("DELETE", "nothing", None, None).await?.status, 404);
    Ok(())
}
