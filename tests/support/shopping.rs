//! Short ways to tell common stories.

use anyhow::Context;
use serde_json::{Value, json};
use tillbook_simulator::apple::{Notification, Transaction};
use tillbook_simulator::google::Purchase;
use tillbook_simulator::{APP, Delivery, Reply, day, new_customer};

use super::{API_KEY, Result, Till, http};

/// Apple's word that a customer bought 100 coins yesterday.
pub fn apple_sale(till: &Till, customer: &str) -> Delivery {
    let pack = Transaction::consumable("coins.100", day(-1)).owner(customer);
    till.stores.apple.signer().delivery(&Notification::new("ONE_TIME_CHARGE", &pack, day(-1)))
}

/// The same from Google.
pub fn google_sale(till: &Till, customer: &str) -> Delivery {
    till.stores.play.buy(&Purchase::one_time("coins_100", day(-1)).owner(customer))
}

/// Gives a new customer a purchase in each store, a gift and a grant, which leave 220 coins.
pub async fn trade(till: &Till) -> Result<String> {
    let customer = new_customer();
    till.deliver([&apple_sale(till, &customer), &google_sale(till, &customer)]).await?;
    till.spend(&customer, 30, Some("ada")).await?.ok()?;
    let grant = json!({"wallet": "coins", "amount": 50});
    till.command(&format!("customers/{customer}/grants"), &grant).await?.ok()?;
    till.settle().await.map(|_| customer)
}

pub fn google_claim(purchase: &Purchase) -> Value {
    let kind = if purchase.is_subscription() { "subscription" } else { "one_time" };
    json!({ "store": "google", "package_name": APP, "purchase_token": purchase.token, "kind": kind })
}

pub fn apple_claim(till: &Till, transaction: &Transaction) -> Value {
    json!({ "store": "apple", "signed_transaction": till.stores.apple.signer().transaction(transaction, day(0)) })
}

/// Of an item that needs attention.
pub fn path_of(item: &Value) -> String {
    format!("attention/{}", item["id"].as_str().unwrap_or_default())
}

/// A month that has ended, with a day in it.
pub fn old_month() -> (String, f64) {
    (day(-70).format("%Y-%m").to_string(), -70.0)
}

impl Till {
    /// Delivers the purchase of a consumable from the App Store, `days` from now.
    pub async fn buy(&self, product: &str, customer: &str, days: f64) -> Result<Transaction> {
        let bought = Transaction::consumable(product, day(days)).owner(customer);
        self.deliver([&self.stores.apple.notify("ONE_TIME_CHARGE", &bought, day(days))]).await?;
        Ok(bought)
    }

    pub async fn refund(&self, bought: &Transaction, days: f64) -> Result<()> {
        self.deliver([&self.stores.apple.notify("REFUND", &bought.refunded(day(days)), day(days))]).await.map(drop)
    }

    /// The kinds of the items that need attention.
    pub async fn attention(&self) -> Result<Vec<String>> {
        let items = self.list("attention").await?;
        Ok(items.iter().filter_map(|item| item["kind"].as_str().map(String::from)).collect())
    }

    /// The first item of this kind that needs attention.
    pub async fn item(&self, kind: &str) -> Result<Value> {
        let items = self.list("attention").await?;
        items.into_iter().find(|item| item["kind"] == kind).with_context(|| format!("no item is {kind}"))
    }

    /// Has an item's work tried again, and waits for it.
    pub async fn retry(&self, item: &Value) -> Result<()> {
        self.send("POST", &format!("{}/retry", path_of(item)), None, None).await?.ok()?;
        self.settle().await.map(drop)
    }

    pub async fn dismiss(&self, item: &Value) -> Result<Reply> {
        self.command(&format!("{}/dismissal", path_of(item)), &json!({ "reason": "it was looked into" })).await
    }

    /// An answer of the API that is not JSON.
    pub async fn text(&self, path: &str) -> Result<String> {
        let request = http().get(format!("{}/v1/{path}", self.instance.url())).bearer_auth(API_KEY);
        Ok(request.send().await?.error_for_status()?.text().await?)
    }
}
