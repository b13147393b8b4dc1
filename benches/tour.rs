//! Times each route, page and command once the database is filled.

use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tillbook_simulator::apple::Transaction;
use tillbook_simulator::{day, new_customer};

use crate::figures::{megabytes, millis, percentile};
use crate::support::{API_KEY, Till, http};

const TIMES: usize = 3;

/// `{name}` stands for something that is in the database.
const READS: &str = "metrics openapi.json v1/status v1/customers/{customer} v1/customers/{customer}/history
    v1/customers/{customer}/charges v1/customers/{customer}/profile v1/creators/ada v1/creators/ada/statement
    v1/purchases/{purchase} v1/deliveries/{delivery} v1/attention v1/refund-requests v1/refund-requests?state=open
    v1/refund-requests?state=answered v1/refund-requests?state=decided v1/changes v1/message-attempts v1/payout-runs
    v1/payout-runs/{run} v1/journal?{month} v1/reports/sales?{month} v1/reports/sales?by=day,product,country
    v1/reports/store-payouts v1/reports/trial-balance v1/reports/trial-balance?known_at={now}
    v1/reports/trial-balance?known_at={long_ago} v1/reports/deferred-revenue v1/reports/creator-liabilities
    v1/reports/creator-liabilities?{month} v1/reports/refund-requests?{month} v1/reports/refund-requests
    v1/reports/repeats console console/search?q={customer} console/customer?id={customer} console/creator?id=ada
    console/purchase?id={purchase} console/payouts?preview=true console/reports";
const COMMANDS: [&str; 10] = [
    "report sales --by month",
    "export journal --format csv --summary",
    "export journal --format csv --from {today} --to {today}",
    "export journal --format hledger",
    "reconcile apple.csv",
    "deposit apple USD=1 --date {today} --reference one",
    "close {last_month} --dry-run",
    "catalog apply catalog.toml",
    "keys list",
    "verify",
];

/// A command's milliseconds and peak megabytes.
pub async fn timed(till: &Till, arguments: &[&str]) -> Result<[f64; 2]> {
    let (began, mut peak) = (Instant::now(), 0.0);
    let mut child = till.instance.command(arguments).stdout(Stdio::null()).spawn()?;
    let pid = child.id().context("it has not started")?;
    loop {
        peak = megabytes(pid, "VmHWM").unwrap_or(peak);
        if let Ok(status) = tokio::time::timeout(Duration::from_millis(20), child.wait()).await {
            // 1 is a reconciliation that finds differences.
            let code = status?.code();
            ensure!(code == Some(0) || code == Some(1) && arguments[0] == "reconcile", "{arguments:?} failed");
            return Ok([millis(began.elapsed()), peak]);
        }
    }
}

/// The median milliseconds of `call`.
async fn time(mut call: impl AsyncFnMut() -> Result<()>) -> Result<f64> {
    let mut runs = Vec::new();
    for _ in 0..TIMES {
        let began = Instant::now();
        call().await?;
        runs.push(millis(began.elapsed()));
    }
    Ok(percentile(runs, 0.5))
}

async fn time_writes(till: &Till, customer: &str) -> Result<Vec<(String, f64)>> {
    let coins = json!({ "wallet": "coins", "amount": 1 });
    let claim = || {
        let bought = Transaction::consumable("coins.100", day(-1.0));
        json!({ "store": "apple", "signed_transaction": till.stores.apple.signer().transaction(&bought, day(-1.0)) })
    };
    let sum = json!({ "currency": "USD", "amount": "1" });
    let writes: [(&str, &dyn Fn() -> Value); 10] = [
        ("POST customers/{customer}/spends", &|| coins.clone()),
        ("POST customers/{customer}/grants", &|| coins.clone()),
        ("POST customers/{customer}/adjustments", &|| json!({ "wallet": "coins", "amount": 1, "reason": "a test" })),
        ("POST customers/{customer}/entitlements", &|| json!({ "entitlement": "pro", "expires_at": day(9.0) })),
        ("POST customers/{customer}/claims", &claim),
        ("POST customers/{customer}/aliases", &|| json!({ "alias": new_customer() })),
        ("PUT customers/{customer}/consent", &|| json!({ "share_consumption": false })),
        ("PUT customers/{customer}/tester", &|| json!({ "tester": false })),
        ("POST payout-runs", &|| json!({})),
        (
            "POST deposits",
            &|| json!({ "store": "apple", "date": day(0.0).date_naive(), "reference": new_customer(), "received": sum }),
        ),
    ];
    let mut timings = Vec::new();
    for (route, body) in writes {
        let (method, path) = route.split_once(' ').context("a route has a method")?;
        let path = path.replace("{customer}", customer);
        let call = async || till.send(method, &path, Some(&body()), Some(&new_customer())).await?.ok().map(drop);
        timings.push((route.into(), time(call).await?));
    }
    let mut spends = Vec::new();
    for _ in 0..TIMES {
        spends.push(text(&till.spend(customer, 1, None).await?.ok()?["id"])?);
    }
    let reverse =
        async || till.command(&format!("spends/{}/reversal", spends.remove(0)), &json!({})).await?.ok().map(drop);
    timings.push(("POST spends/{spend}/reversal".into(), time(reverse).await?));
    Ok(timings)
}

/// Delivers a sale, and returns its delivery id.
async fn apple_sale(till: &Till) -> Result<String> {
    let sale = crate::support::shopping::apple_sale(till, &new_customer());
    till.deliver([&sale]).await.map(|_| sale.id)
}

fn text(value: &Value) -> Result<String> {
    value.as_str().map(String::from).context("the answer lacks an id")
}

/// Each call with its milliseconds.
pub async fn time_everything(till: &Till, customer: &str) -> Result<Vec<(String, f64)>> {
    let mut timings = time_writes(till, customer).await?;
    let charges = till.list(&format!("customers/{customer}/charges")).await?;
    let purchase = text(&charges.last().context("the customer has no purchase")?["reference"])?;
    let (first, last) = (day(-60.0).date_naive(), day(-30.0).date_naive());
    let names = [
        ("{customer}", customer.into()),
        ("{delivery}", apple_sale(till).await?),
        ("{purchase}", purchase),
        ("{run}", text(&till.get("payout-runs").await?["data"][0]["id"])?),
        ("{month}", format!("from={first}&to={last}")),
        ("{now}", chrono::Utc::now().format("%FT%TZ").to_string()),
        ("{long_ago}", day(-1.0).format("%FT%TZ").to_string()),
        ("{today}", day(0.0).date_naive().to_string()),
        ("{last_month}", day(-32.0).format("%Y-%m").to_string()),
    ];
    let fill = |template: &str| names.iter().fold(template.to_owned(), |text, (name, value)| text.replace(name, value));

    let (http, url) = (http(), till.instance.url());
    let signed_in = http.post(format!("{url}/console/sign-in")).form(&[("key", API_KEY)]).send().await?;
    let cookie = signed_in.headers()["set-cookie"].to_str()?.split(';').next().unwrap_or_default();
    for path in READS.split_whitespace() {
        let read = async || {
            let request = http.get(format!("{url}/{}", fill(path))).bearer_auth(API_KEY).header("cookie", cookie);
            Ok(request.send().await?.error_for_status()?.bytes().await.map(drop)?)
        };
        timings.push((format!("GET {path}"), time(read).await?));
    }

    let header = "Start Date,End Date,Vendor Identifier,Quantity,Partner Share,Extended Partner Share,\
        Partner Share Currency,Sales or Return,Country Of Sale,Customer Price,Customer Currency";
    till.write("apple.csv", format!("{header}\n{first},{last},pro.monthly,1,7.00,7.00,USD,S,US,9.99,USD\n"))?;
    for command in COMMANDS {
        let [ms, peak] = timed(till, &Vec::from_iter(fill(command).split(' '))).await?;
        ensure!(peak < 300.0, "{command} took {peak} MB");
        timings.push((command.into(), ms));
    }
    Ok(timings)
}
