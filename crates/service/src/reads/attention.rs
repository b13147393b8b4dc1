//! One list of what needs a person.

use serde::Serialize;
use tillbook_ledger::record::Wait;
use tillbook_ledger::time::DAY_MS;
use tillbook_ledger::{Environment, Time, money};
use tillbook_postgres::purchases::Charge;
use utoipa::ToSchema;
use uuid::Uuid;

use super::some;
use crate::{Result, Service};

/// The newest of each kind are listed.
const MAX_OF_A_KIND: i64 = 1000;

#[derive(Debug, Default, Serialize, ToSchema)]
pub struct Concern {
    pub kind: &'static str,
    /// What is wrong, and how to mend it.
    pub detail: String,
    pub since: Option<Time>,
    pub purchase: Option<Uuid>,
    pub reference: Option<String>,
    pub creator: Option<String>,
}

fn about(charge: &Charge, kind: &'static str, detail: String) -> Concern {
    Concern {
        kind,
        detail,
        since: Some(charge.purchased_at),
        purchase: Some(charge.stream),
        reference: some(&charge.reference),
        creator: None,
    }
}

fn waiting(charge: &Charge, wait: Wait) -> Concern {
    let Charge { product, country, currency, .. } = charge;
    let (kind, detail) = match wait {
        Wait::Catalog => ("no_catalog", format!("{product} cannot be booked until a catalog is applied")),
        Wait::Product => ("unknown_product", format!("{product} is not in the catalog: add it")),
        Wait::Price => ("unknown_price", format!("the store has not said what {product} cost")),
        Wait::TaxRate => {
            ("missing_tax_rate", format!("the catalog has no tax rate for the storefront in {country:?}: add it"))
        }
        Wait::ExchangeRate => {
            ("missing_exchange_rate", format!("the catalog has no rate from {currency} to the payout currency: add it"))
        }
        Wait::Duration => {
            ("missing_duration", format!("{product} gives access for ever until the catalog sets its access_days"))
        }
        Wait::Owner => {
            ("ownerless_purchase", format!("{product} was bought without an account token and has not been claimed"))
        }
        Wait::Creator => ("missing_creator", format!("{product} needs a creator, and no claim has named one")),
    };
    about(charge, kind, detail)
}

impl Service {
    pub(crate) async fn waiting_charges(
        &self,
        environment: Environment,
        waits: &[Wait],
        through: Time,
    ) -> Result<Vec<Concern>> {
        let (connection, mut concerns) = (self.database.scan().await?, Vec::new());
        for wait in waits {
            let charges = connection.charges_waiting(environment, *wait, through, MAX_OF_A_KIND).await?;
            concerns.extend(charges.iter().map(|charge| waiting(charge, *wait)));
        }
        Ok(concerns)
    }

    /// The most urgent kinds come first.
    pub async fn attention(&self, environment: Environment) -> Result<Vec<Concern>> {
        let connection = self.database.connect().await?;
        let (now, _) = connection.present().await?;
        let mut concerns = Vec::new();
        for (stream, reason, since) in connection.set_aside().await? {
            let detail = format!("the stream cannot be folded: {reason}");
            concerns.push(Concern {
                kind: "set_aside",
                detail,
                since: Some(since),
                purchase: Some(stream),
                ..Concern::default()
            });
        }
        for charge in connection.charges_unacknowledged(environment, now, now.plus(2 * DAY_MS), MAX_OF_A_KIND).await? {
            let detail =
                format!("Google refunds {} three days after its purchase unless it is acknowledged", charge.product);
            concerns.push(about(&charge, "unacknowledged", detail));
        }
        for failing in connection.failing_jobs().await? {
            let endpoint = self.stores.endpoints.iter().find(|endpoint| endpoint.lane == failing.lane);
            let lane = endpoint.map_or(failing.lane.as_str(), |endpoint| &endpoint.name);
            let detail = format!("{} jobs for {lane} are waiting to retry: {}", failing.jobs, failing.last_error);
            concerns.push(Concern { kind: "failing_jobs", detail, since: Some(failing.since), ..Concern::default() });
        }
        let earnings = connection.all_earnings(environment, now).await?;
        drop(connection);

        use Wait::*;
        concerns.extend(
            self.waiting_charges(
                environment,
                &[Catalog, Owner, Product, Creator, TaxRate, ExchangeRate, Duration, Price],
                Time::NEVER,
            )
            .await?,
        );
        for owing in earnings.into_iter().filter(|earnings| earnings.payable < 0).take(MAX_OF_A_KIND as usize) {
            let amount = money::format(-owing.payable, &owing.currency);
            let detail = format!(
                "{amount} {} was clawed back after a payout, and will be netted from later runs",
                owing.currency
            );
            concerns.push(Concern {
                kind: "negative_payable",
                detail,
                creator: some(&owing.creator),
                ..Concern::default()
            });
        }
        Ok(concerns)
    }
}
