//! Short ways to tell common stories.

use tillbook_simulator::apple::Transaction;
use tillbook_simulator::day;

use super::{API_KEY, Result, Till};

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

    /// An answer of the API that is not JSON.
    pub async fn text(&self, path: &str) -> Result<String> {
        let request = reqwest::Client::new().get(format!("{}/v1/{path}", self.instance.url())).bearer_auth(API_KEY);
        Ok(request.send().await?.error_for_status()?.text().await?)
    }
}
