//! The console in headless Chromium.

use std::process::Stdio;

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use tillbook_simulator::new_customer;
use tokio::process::Command;

use crate::support::{API_KEY, Result, Till, free_port, money, wait_until};

/// A WebDriver session, by its URL.
struct Browser(String);

impl Browser {
    async fn call(&self, path: &str, body: Option<Value>) -> Result<Value> {
        let (http, url) = (crate::support::http(), format!("{}{path}", self.0));
        let response = body.map_or(http.get(&url), |body| http.post(&url).json(&body)).send().await?;
        let (status, mut answer) = (response.status(), response.json::<Value>().await?);
        ensure!(status.is_success(), "{path}: {answer}");
        Ok(answer["value"].take())
    }

    /// Waits for the element, and returns its path.
    async fn find(&self, xpath: &str) -> Result<String> {
        let element = self.call("/element", Some(json!({ "using": "xpath", "value": xpath }))).await?;
        Ok(format!(
            "/element/{}",
            element.as_object().and_then(|it| it.values().next()?.as_str()).context("no element")?
        ))
    }

    async fn click(&self, words: &str) -> Result<()> {
        let element = self.find(&format!("//*[self::a or self::button][contains(., '{words}')]")).await?;
        self.call(&format!("{element}/click"), Some(json!({}))).await.map(drop)
    }

    /// Types into a field and presses Enter.
    async fn submit(&self, name: &str, text: &str) -> Result<()> {
        let element = self.find(&format!("//input[@name='{name}']")).await?;
        self.call(&format!("{element}/value"), Some(json!({ "text": format!("{text}\u{e007}") }))).await.map(drop)
    }

    async fn sees(&self, words: &str) -> Result<()> {
        self.find(&format!("//main[contains(., '{words}')]"))
            .await
            .map(drop)
            .with_context(|| format!("the page lacks {words:?}"))
    }
}

async fn follow_a_refund_and_pay(till: &Till, browser: &Browser) -> Result<()> {
    let user = new_customer();
    let pack = till.buy("coins.100", &user, -9.0).await?;
    till.spend(&user, 30, None).await?.ok()?;
    till.spend(&user, 50, Some("bob")).await?.ok()?;
    till.refund(&pack, -1.0).await?;
    for _ in 0..2 {
        till.buy("tip.ada", &user, -40.0).await?;
    }

    browser.call("/url", Some(json!({ "url": till.instance.url() }))).await?;
    browser.submit("key", API_KEY).await?;
    browser.sees("Sales and refunds").await?;
    browser.submit("q", &user).await?;
    browser.sees("The balance is negative").await?;
    browser.click(pack.id()).await?;
    browser.click("Follow the coins").await?;
    browser.sees("20 coins left the wallet; 30 coins became debt; 50 coins taken back from gifts").await?;
    browser.sees("0.25 USD clawed back").await?;
    browser.click("bob").await?;
    browser.sees("-0.25 USD").await?;

    browser.click("Payouts").await?;
    browser.click("Preview").await?;
    browser.sees("7.00").await?;
    ensure!(till.usd_earnings("ada").await? == money(["0", "7", "0"]), "a preview paid");
    browser.click("Record these 1 payouts").await?;
    browser.sees("Download the CSV").await?;
    ensure!(till.usd_earnings("ada").await? == money(["0", "0", "7"]), "the run did not pay");
    Ok(())
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn someone_signs_in_searches_follows_a_refund_and_previews_a_payout() -> Result<()> {
    let (till, port) = (Till::start().await?, free_port());
    let _driver =
        Command::new("chromedriver").arg(format!("--port={port}")).stdout(Stdio::null()).kill_on_drop(true).spawn()?;
    let driver = Browser(format!("http://127.0.0.1:{port}"));
    wait_until("chromedriver", async || Ok(driver.call("/status", None).await.is_ok())).await?;
    let quiet = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
    let flags =
        Vec::from_iter(quiet.split(' ').chain(nix::unistd::Uid::effective().is_root().then_some("--no-sandbox")));
    let wanted = json!({ "capabilities": { "alwaysMatch": { "goog:chromeOptions": { "args": flags }, "timeouts": { "implicit": 20_000 } } } });
    let session = driver.call("/session", Some(wanted)).await?;
    let browser = Browser(format!("{}/session/{}", driver.0, session["sessionId"].as_str().context("no session")?));

    let outcome = follow_a_refund_and_pay(&till, &browser).await;
    crate::support::http().delete(&browser.0).send().await?;
    outcome
}
