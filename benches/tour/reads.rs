//! The routes and pages that only read.

use anyhow::{Context, Result};
use tillbook_simulator::{day, new_customer};

use super::{Tour, fill, text};
use crate::support::shopping::apple_sale;

/// `{name}` stands for something that is in the database.
const PATHS: &str = "/ /healthz /readyz /metrics /openapi.json /v1/status
    /v1/customers/{customer} /v1/customers/{customer}?at={yesterday} /v1/customers/{customer}/history
    /v1/customers/{customer}/charges /v1/customers/{customer}/profile /v1/creators/ada /v1/creators/ada/statement
    /v1/creators/ada/statement?environment=sandbox /v1/purchases/{purchase} /v1/deliveries/{delivery} /v1/attention
    /v1/refund-requests /v1/refund-requests?state=open /v1/refund-requests?state=answered
    /v1/refund-requests?state=decided /v1/refund-requests?state=missed /v1/refund-requests?environment=sandbox
    /v1/changes /v1/message-attempts /v1/payout-runs /v1/payout-runs/{run} /v1/journal?{month}
    /v1/journal?{month}&cursor={page}
    /v1/journal?environment=sandbox /v1/reports/sales?{month} /v1/reports/sales?by=day,product,country
    /v1/reports/sales?{month}&known_at={now} /v1/reports/store-payouts /v1/reports/trial-balance
    /v1/reports/trial-balance?known_at={now} /v1/reports/trial-balance?known_at={yesterday}
    /v1/reports/deferred-revenue /v1/reports/creator-liabilities /v1/reports/creator-liabilities?{month}
    /v1/reports/refund-requests?{month} /v1/reports/refund-requests /v1/reports/repeats
    /console /console/style.css /console/sign-in /console/attention /console/search?q={customer}
    /console/customer?id={customer} /console/creator?id=ada /console/purchase?id={purchase}
    /console/delivery?id={delivery} /console/payouts /console/payouts?preview=true /console/payout-run?id={run}
    /console/payout-run?id={run}&download=true /console/reports /console/reports?download=true /console/reconcile";

impl Tour<'_> {
    pub async fn time_reads(&mut self) -> Result<()> {
        let (till, (first, last)) = (self.till, self.month);
        let (charges, sale) =
            (till.list(&format!("customers/{}/charges", self.customer)).await?, apple_sale(till, &new_customer()));
        till.deliver([&sale]).await?;
        let names = [
            ("delivery", sale.id),
            ("purchase", text(&charges.last().context("the customer has no purchase")?["reference"])?),
            ("run", text(&till.get("payout-runs").await?["data"][0]["id"])?),
            ("month", format!("from={first}&to={last}")),
            ("page", text(&till.get(&format!("journal?from={first}&to={last}&limit=200")).await?["next_cursor"])?),
            ("now", chrono::Utc::now().format("%FT%TZ").to_string()),
            ("yesterday", day(-1).format("%FT%TZ").to_string()),
        ];
        for call in PATHS.split_whitespace().map(|path| format!("GET {path}")) {
            self.time(&call, async |tour| tour.request(&fill(&call, &names))).await?;
        }
        Ok(())
    }
}
