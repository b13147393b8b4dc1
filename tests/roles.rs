//! Every route and page against every role.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Context;
use serde_json::json;
use tillbook_simulator::{day, new_customer};

use crate::support::console::Visitor;
use crate::support::{Result, Till, http};

const ROLES: [&str; 4] = ["app", "support", "finance", "admin"];

/// Who may call what, besides `admin`. `anyone` needs no key.
const TABLE: &str = "
    POST /webhooks/apple                     anyone
    POST /webhooks/google                    anyone
    GET  /healthz                            anyone
    GET  /readyz                             anyone
    GET  /metrics                            anyone
    GET  /openapi.json                       anyone
    GET  /v1/status                          app support finance
    GET  /v1/customers/{id}                  app support finance
    GET  /v1/customers/{id}/profile          app support finance
    GET  /v1/customers/{id}/history          app support finance
    GET  /v1/customers/{id}/charges          app support finance
    POST /v1/customers/{id}/spends           app
    POST /v1/spends/{id}/reversal            app support
    POST /v1/customers/{id}/grants           app support
    POST /v1/customers/{id}/adjustments      support
    POST /v1/customers/{id}/entitlements     app support
    POST /v1/customers/{id}/claims           app support
    POST /v1/customers/{id}/aliases          app support
    PUT  /v1/customers/{id}/consent          app support
    PUT  /v1/customers/{id}/tester           support
    GET  /v1/creators/{id}                   app support finance
    GET  /v1/creators/{id}/statement         app support finance
    POST /v1/payout-runs                     finance
    GET  /v1/payout-runs                     finance
    GET  /v1/payout-runs/{id}                finance
    POST /v1/payouts/{id}/failure            finance
    GET  /v1/purchases/{id}                  support finance
    GET  /v1/deliveries/{id}                 support finance
    POST /v1/purchases/{id}/sandbox          finance
    GET  /v1/attention                       support finance
    POST /v1/attention/{id}/retry            support finance
    POST /v1/attention/{id}/dismissal        support finance
    GET  /v1/refund-requests                 app support finance
    POST /v1/refund-requests/{id}/answer     app support
    GET  /v1/changes                         app
    GET  /v1/message-attempts                app support
    GET  /v1/journal                         finance
    GET  /v1/reports/{name}                  finance
    POST /v1/deposits                        finance
    GET  /console/sign-in                    anyone
    POST /console/sign-in                    anyone
    GET  /console                            support finance
    GET  /console/attention                  support finance
    GET  /console/search                     support finance
    GET  /console/customer                   support finance
    POST /console/customer                   support
    GET  /console/creator                    support finance
    GET  /console/purchase                   support finance
    POST /console/purchase/owner             support
    GET  /console/delivery                   support finance
    GET  /console/payouts                    finance
    POST /console/payouts                    finance
    GET  /console/payout-run                 finance
    POST /console/payout-run                 finance
    GET  /console/reports                    finance
    GET  /console/reconcile                  finance
    POST /console/reconcile                  finance
    POST /console/environment                support finance
    POST /console/sign-out                   support finance";

struct Rule {
    method: &'static str,
    route: &'static str,
    roles: Vec<&'static str>,
}

fn rules() -> Vec<Rule> {
    let rule = |line: &'static str| {
        let mut words = line.split_whitespace();
        Some(Rule { method: words.next()?, route: words.next()?, roles: words.collect() })
    };
    TABLE.lines().filter_map(rule).collect()
}

async fn create_key(till: &Till, role: &str) -> Result<String> {
    Ok(till.run(&["keys", "create", role, "--role", role]).await?.exits(0)?.trim().into())
}

/// A caller with a key, and with the session that the key gives, if any.
struct Caller {
    key: String,
    cookie: String,
    csrf: String,
}

impl Caller {
    async fn new(till: &Till, key: String) -> Result<Self> {
        let visitor = Visitor::sign_in(till, &key).await?;
        let csrf = if visitor.cookie.is_empty() { String::new() } else { visitor.csrf().await? };
        Ok(Self { key, cookie: visitor.cookie, csrf })
    }

    /// Whether the request got past the guards, whatever else was wrong with it.
    async fn is_let_in(&self, till: &Till, rule: &Rule) -> Result<bool> {
        let path = rule.route.replace("{id}", &new_customer()).replace("{name}", "sales");
        let mut request = http().request(rule.method.parse()?, format!("{}{path}", till.instance.url()));
        request = request.bearer_auth(&self.key).header("cookie", &self.cookie);
        if rule.method == "POST" && path.starts_with("/console") {
            request = request.form(&[("csrf", &self.csrf)]);
        }
        let response = request.send().await?;
        let status = response.status().as_u16();
        let is_sent_to_sign_in = response.headers().get("location").is_some_and(|to| to == "/console/sign-in");
        let body = response.text().await?;
        assert!(!body.contains("no such route") && status != 405, "{} {path}", rule.method);
        Ok(!is_sent_to_sign_in && status != 403 && !body.contains(r#""code":"unauthorized""#))
    }
}

#[tokio::test]
async fn each_role_reaches_what_the_table_says_and_nothing_else() -> Result<()> {
    let till = Till::start().await?;
    let mut callers = BTreeMap::from([("stranger", Caller::new(&till, "not a key".into()).await?)]);
    for role in ROLES {
        callers.insert(role, Caller::new(&till, create_key(&till, role).await?).await?);
    }
    for rule in rules() {
        for (role, caller) in &callers {
            let is_allowed = *role == "admin" || rule.roles.contains(role) || rule.roles == ["anyone"];
            assert_eq!(caller.is_let_in(&till, &rule).await?, is_allowed, "{role}: {} {}", rule.method, rule.route);
        }
    }
    Ok(())
}

#[tokio::test]
async fn the_table_has_every_route_and_page() -> Result<()> {
    let till = Till::start().await?;
    let mut served = BTreeSet::new();
    for (route, operations) in till.get("/openapi.json").await?["paths"].as_object().context("no paths")? {
        let methods = operations.as_object().context("no operations")?.keys();
        served.extend(methods.map(|method| format!("{} {route}", method.to_uppercase())));
    }
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../server/src/console"))? {
        for line in std::fs::read_to_string(file?.path())?.lines() {
            let attribute = line.strip_prefix("#[").and_then(|rest| rest.strip_suffix("\")]")?.split_once("(\""));
            served.extend(attribute.map(|(method, page)| format!("{} /console{page}", method.to_uppercase())));
        }
    }
    assert_eq!(BTreeSet::from_iter(rules().iter().map(|rule| format!("{} {}", rule.method, rule.route))), served);
    Ok(())
}

#[tokio::test]
async fn finance_s_streams_cannot_be_read_as_purchases() -> Result<()> {
    let (till, user) = (Till::start().await?, new_customer());
    for _ in 0..2 {
        till.buy("tip.ada", &user, -40.0).await?;
    }
    let deposit = json!({
        "store": "apple", "date": day(-1).date_naive(), "reference": "A1",
        "received": { "currency": "USD", "amount": "14.00" },
    });
    let grant = json!({ "wallet": "coins", "amount": 5 });
    let support = Visitor::sign_in(&till, &create_key(&till, "support").await?).await?;
    for (command, body, status) in
        [("payout-runs", json!({}), 404), ("deposits", deposit, 404), ("customers/7/grants", grant, 200)]
    {
        let made = till.command(command, &body).await?.ok()?;
        let id = made["id"].as_str().context("no id")?;
        assert_eq!(till.send("GET", &format!("purchases/{id}"), None, None).await?.status, status, "{command}");
        assert_eq!(support.get(&format!("/purchase?id={id}")).await?.0, status, "{command}");
    }
    Ok(())
}
