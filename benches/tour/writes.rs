//! The routes and forms that change something.

use anyhow::Result;
use reqwest::RequestBuilder;
use serde_json::{Value, json};
use tillbook_simulator::apple::Transaction;
use tillbook_simulator::google::{Failure, Purchase};
use tillbook_simulator::{day, new_customer};

use super::{Tour, fill, text};
use crate::support::console::Visitor;
use crate::support::shopping::{apple_sale, google_claim, google_sale};
use crate::support::{API_KEY, Till};

async fn new_spend(till: &Till, customer: &str) -> Result<String> {
    text(&till.spend(customer, 1, None).await?.ok()?["id"])
}

/// Makes more than the minimum payable to a creator.
async fn earn(till: &Till) -> Result<()> {
    for _ in 0..2 {
        till.buy("tip.ada", &new_customer(), -40.0).await?;
    }
    Ok(())
}

/// The ids of a new run, and of a payout in it.
async fn new_payout(till: &Till) -> Result<(String, String)> {
    earn(till).await?;
    let run = till.command("payout-runs", &json!({})).await?.ok()?;
    Ok((text(&run["id"])?, text(&run["payouts"][0]["id"])?))
}

/// One of Google's, which by default only the app answers.
async fn new_refund_request(till: &Till) -> Result<String> {
    let pack = Purchase::one_time("coins_100", day(-2)).owner(&new_customer());
    let review = till.stores.play.delivery(&pack.refund_review(0, day(0)));
    till.deliver([&till.stores.play.buy(&pack), &review]).await.map(|_| review.id)
}

async fn new_forgotten_order(till: &Till) -> Result<String> {
    let mut pack = Purchase::one_time("coins_100", day(-70)).forgotten();
    till.deliver([&till.stores.play.change(&mut pack, |pack| pack.void(0, day(0)))]).await?;
    Ok(pack.orders.remove(0).id)
}

/// The id of the item that asks for attention.
async fn new_given_up_lookup(till: &Till) -> Result<String> {
    let pack = Purchase::one_time("coins_100", day(-1)).owner(&new_customer());
    till.stores.play.fail_next(&pack.token, [Failure::Error(400, "invalid")]);
    till.deliver([&till.stores.play.buy(&pack)]).await?;
    text(&till.item("given_up").await?["id"])
}

impl Tour<'_> {
    pub async fn time_writes(&mut self) -> Result<()> {
        self.time_webhooks().await?;
        self.time_api().await?;
        self.time_attention().await?;
        self.time_forms().await
    }

    async fn time_webhooks(&mut self) -> Result<()> {
        for (store, sale) in [("apple", apple_sale as fn(&Till, &str) -> _), ("google", google_sale)] {
            let request = async |tour: &Self| {
                let sale = sale(tour.till, &new_customer());
                let request = tour.http.post(format!("{}/webhooks/{store}", tour.till.instance.url()));
                Ok(sale.bearer.iter().fold(request.body(sale.body), RequestBuilder::bearer_auth))
            };
            self.time(&format!("POST /webhooks/{store}"), request).await?;
        }
        Ok(())
    }

    async fn time_api(&mut self) -> Result<()> {
        let (till, coins) = (self.till, || json!({ "wallet": "coins", "amount": 1 }));
        let of_apple = || {
            let bought = Transaction::consumable("coins.100", day(-1));
            json!({ "store": "apple", "signed_transaction": till.stores.apple.signer().transaction(&bought, day(-1)) })
        };
        let of_google = || {
            let bought = Purchase::one_time("coins_100", day(-1));
            till.stores.play.buy(&bought);
            google_claim(&bought)
        };
        let adjustment = || json!({ "wallet": "coins", "amount": 1, "reason": "a test" });
        let access = || json!({ "entitlement": "pro", "expires_at": day(9) });
        let (date, sum) = (day(0).date_naive(), json!({ "currency": "USD", "amount": "1" }));
        let deposit = || json!({ "store": "apple", "date": date, "reference": new_customer(), "received": sum });
        let calls: [(&str, &dyn Fn() -> Value); 8] = [
            ("POST /v1/customers/{customer}/spends", &coins),
            ("POST /v1/customers/{customer}/grants", &coins),
            ("POST /v1/customers/{customer}/adjustments", &adjustment),
            ("POST /v1/customers/{customer}/entitlements", &access),
            ("POST /v1/customers/{customer}/claims#apple", &of_apple),
            ("POST /v1/customers/{customer}/claims#google", &of_google),
            ("POST /v1/customers/{customer}/aliases", &|| json!({ "alias": new_customer() })),
            ("POST /v1/deposits", &deposit),
        ];
        for (call, body) in calls {
            self.time(call, async |tour| Ok(tour.request(call)?.json(&body()))).await?;
        }

        let about = |tour: &Self, call, id| tour.request(&fill(call, &[("id", id)]));
        for (call, body) in [
            ("PUT /v1/customers/{id}/consent", json!({ "share_consumption": true })),
            ("PUT /v1/customers/{id}/tester", json!({ "tester": true })),
        ] {
            self.time(call, async |tour| Ok(about(tour, call, new_customer())?.json(&body))).await?;
        }
        let call = "POST /v1/payout-runs";
        self.time(call, async |tour| earn(till).await.and(tour.request(call))).await?;
        let call = "POST /v1/spends/{id}/reversal";
        self.time(call, async |tour| about(tour, call, new_spend(till, tour.customer).await?)).await?;
        let call = "POST /v1/payouts/{id}/failure";
        self.time(call, async |tour| about(tour, call, new_payout(till).await?.1)).await?;
        let (call, answer) = (
            "POST /v1/refund-requests/{id}/answer",
            json!({ "delivery_status": "delivered", "sample_content_provided": false }),
        );
        self.time(call, async |tour| Ok(about(tour, call, new_refund_request(till).await?)?.json(&answer))).await
    }

    async fn time_attention(&mut self) -> Result<()> {
        let till = self.till;
        let about = |tour: &Self, call, id| tour.request(&fill(call, &[("id", id)]));
        let call = "POST /v1/attention/{id}/retry";
        self.time(call, async |tour| about(tour, call, new_given_up_lookup(till).await?)).await?;
        let (call, reason) = ("POST /v1/attention/{id}/dismissal", json!({ "reason": "a test" }));
        self.time(call, async |tour| Ok(about(tour, call, new_given_up_lookup(till).await?)?.json(&reason))).await?;
        let call = "POST /v1/purchases/{id}/sandbox";
        self.time(call, async |tour| Ok(about(tour, call, new_forgotten_order(till).await?)?.json(&reason))).await
    }

    async fn time_forms(&mut self) -> Result<()> {
        let (till, customer, csrf) = (self.till, self.customer, self.visitor.csrf().await?);
        let form = |tour: &Self, call, fields: String| {
            anyhow::Ok(tour.request(call)?.body(format!("{fields}&csrf={csrf}&once={}", new_customer())))
        };
        let adjust = format!("id={customer}&action=adjust&wallet=coins&amount=1&reason=sorry");
        for (call, fields) in [
            ("POST /console/customer", adjust),
            ("POST /console/environment", "environment=production".into()),
            ("POST /console/sign-in", format!("key={API_KEY}")),
        ] {
            self.time(call, async |tour| form(tour, call, fields.clone())).await?;
        }

        let call = "POST /console/payouts";
        self.time(call, async |tour| earn(till).await.and(form(tour, call, "exclude=nobody".into()))).await?;
        let call = "POST /console/payout-run";
        let fail = async |tour: &Self| {
            let (run, payout) = new_payout(till).await?;
            form(tour, call, format!("run={run}&payout={payout}"))
        };
        self.time(call, fail).await?;
        let call = "POST /console/purchase/owner";
        let assign = async |tour: &Self| {
            let bought = till.buy("pro.lifetime", &new_customer(), -1.0).await?;
            let id = text(&till.get(&format!("purchases/{}", bought.id())).await?["id"])?;
            form(tour, call, format!("id={id}&customer={customer}&transfer=true"))
        };
        self.time(call, assign).await?;

        let (call, report) = ("POST /console/reconcile", Self::apple_report(self.month));
        let part = |name, value| format!("--part\r\ncontent-disposition: form-data; name={name}\r\n\r\n{value}\r\n");
        let upload = format!("{}{}--part--\r\n", part("csrf", &csrf), part("files; filename=apple.csv", &report));
        let kind = "multipart/form-data; boundary=part";
        self.time(call, async |tour| Ok(tour.request(call)?.header("content-type", kind).body(upload.clone()))).await?;

        let sign_out = async |tour: &Self| {
            let visitor = Visitor::sign_in(till, API_KEY).await?;
            let request = tour.http.post(format!("{}/console/sign-out", till.instance.url()));
            Ok(request.header("cookie", &visitor.cookie).form(&[("csrf", visitor.csrf().await?)]))
        };
        self.time("POST /console/sign-out", sign_out).await
    }
}
