//! One list of what needs a person.

use serde::{Deserialize, Serialize};
use tillbook_ledger::record::Wait;
use tillbook_ledger::time::DAY_MS;
use tillbook_ledger::{Environment, Text, Time, id, money};
use tillbook_postgres::Connection;
use tillbook_postgres::attention::Unreadable;
use tillbook_postgres::jobs_in_trouble::{GivenUp, Selection, Troubled};
use tillbook_postgres::purchases::Charge;
use tillbook_postgres::set_aside::SetAside;
use utoipa::ToSchema;
use uuid::Uuid;

use super::some;
use crate::jobs::{STORE_LANES, Task};
use crate::{Result, Service};

/// The newest of each kind are listed.
const MAX_OF_A_KIND: i64 = 1000;
const UNACKNOWLEDGED: &str = "unacknowledged";
const UNREADABLE: &str = "unreadable";
const GIVEN_UP: &str = "given_up";

#[derive(Debug, Default, Serialize, ToSchema)]
pub struct Concern {
    /// Stays the same for as long as the item is listed.
    pub id: Uuid,
    pub kind: &'static str,
    /// What is wrong, and how to mend it.
    pub detail: String,
    pub since: Option<Time>,
    pub purchase: Option<Uuid>,
    pub reference: Option<String>,
    pub creator: Option<String>,
    pub delivery_id: Option<String>,
    /// Whether there is work that can be tried again.
    pub can_retry: bool,
    /// Dismissing it in production lets money move that it holds up, so that is for finance to decide.
    #[serde(skip)]
    pub(crate) guards_money: bool,
    /// Tells apart the items of one kind and purchase.
    #[serde(skip)]
    pub(crate) subject: Text,
    #[serde(skip)]
    pub(crate) work: Option<Work>,
}

/// What is stuck behind an item.
#[derive(Debug)]
pub(crate) enum Work {
    Jobs(Selection),
    Stream(SetAside),
    /// A charge that waits for someone to vouch for it.
    Doubt {
        stream: Uuid,
        reference: Text,
    },
}

impl Concern {
    fn new(kind: &'static str, purchase: Option<Uuid>, subject: impl ToString, detail: String) -> Self {
        let subject = Text::from(subject.to_string());
        let id = id::derive(&["attention", kind, &purchase.unwrap_or_default().to_string(), &subject]);
        Self { id, kind, detail, purchase, subject, ..Self::default() }
    }

    fn stuck(self, work: Work, since: Time) -> Self {
        Self { can_retry: true, work: Some(work), since: Some(since), ..self }
    }
}

fn about(charge: &Charge, kind: &'static str, detail: String) -> Concern {
    let concern = Concern::new(kind, Some(charge.stream), &charge.key, detail);
    Concern { since: Some(charge.purchased_at), reference: some(&charge.reference), ..concern }
}

fn kind_of(wait: Wait) -> &'static str {
    match wait {
        Wait::Catalog => "no_catalog",
        Wait::Product => "unknown_product",
        Wait::Price => "unknown_price",
        Wait::TaxRate => "missing_tax_rate",
        Wait::ExchangeRate => "missing_exchange_rate",
        Wait::Duration => "missing_duration",
        Wait::Owner => "ownerless_purchase",
        Wait::Creator => "missing_creator",
        Wait::PriceConfirmation => "uncertain_price",
        Wait::SaleConfirmation => "possible_test",
    }
}

fn waiting(charge: &Charge, wait: Wait) -> Concern {
    let Charge { product, country, currency, .. } = charge;
    let detail = match wait {
        Wait::Catalog => format!("{product} cannot be booked until a catalog is applied"),
        Wait::Product => format!("{product} is not in the catalog: add it"),
        Wait::Price => format!("the store has not said what {product} cost"),
        Wait::TaxRate => format!("the catalog has no tax rate for the storefront in {country:?}: add it"),
        Wait::ExchangeRate => format!("the catalog has no rate from {currency} to the payout currency: add it"),
        Wait::Duration => format!("{product} gives access for ever until the catalog sets its access_days"),
        Wait::Owner => format!("{product} was bought without an account token and has not been claimed"),
        Wait::Creator => format!("{product} needs a creator, and no claim has named one"),
        Wait::PriceConfirmation => format!(
            "{product} was sold together with other things, and the store does not say what part of the price is its \
            own. Its creator's share is held; dismissing this accepts the price and releases the share"
        ),
        Wait::SaleConfirmation => format!(
            "Google has forgotten the token of {product}, which may have been a licence tester's. Its creator's share is \
            held until an earnings report has the order, or this is dismissed. If it was a test, move it to the sandbox"
        ),
    };
    let is_in_doubt = matches!(wait, Wait::PriceConfirmation | Wait::SaleConfirmation);
    let work = is_in_doubt.then(|| Work::Doubt { stream: charge.stream, reference: charge.reference.clone() });
    Concern { guards_money: is_in_doubt, work, ..about(charge, kind_of(wait), detail) }
}

fn set_aside(stream: SetAside) -> Concern {
    let remedy = match stream.n {
        Some(_) => "Dismissing this passes that event over, until a release can fold it",
        None => "Run `tillbook rebuild`",
    };
    let detail = format!("the stream cannot be folded: {}. {remedy}", stream.reason);
    let since = stream.since;
    let concern = Concern::new("set_aside", Some(stream.stream), stream.n.unwrap_or(0), detail);
    Concern { guards_money: true, ..concern.stuck(Work::Stream(stream), since) }
}

fn unreadable(event: Unreadable) -> Concern {
    let what =
        if event.delivery_id.is_some() { format!("the notification {}", event.kind) } else { "a transaction".into() };
    let detail = format!("{what} from {} cannot be read in full, so check what was booked for it", event.store);
    let concern = Concern::new(UNREADABLE, Some(event.stream), event.n, detail);
    Concern { since: Some(event.recorded_at), delivery_id: event.delivery_id.map(Text::into), ..concern }
}

fn given_up(job: GivenUp) -> Concern {
    let task = Task::deserialize(&job.task).ok();
    let task = task.as_ref();
    let kind = if task.is_some_and(Task::is_import) {
        "failed_import"
    } else if job.is_unreadable {
        UNREADABLE
    } else {
        GIVEN_UP
    };
    let mut detail = format!("{} was given up: {}", task.map_or("a job".into(), Task::describe), job.cause);
    if job.holds_coins {
        detail += ". Part of the purchase was refunded, and dismissing this lets all of its coins be spent";
    }
    let concern = Concern::new(kind, task.and_then(Task::purchase), job.id, detail);
    let reference = task.and_then(Task::reference).and_then(some);
    Concern {
        reference,
        guards_money: job.holds_coins,
        ..concern.stuck(Work::Jobs(Selection::GivenUp(job.id)), job.at)
    }
}

/// News from the stores that has not reached the books, and other work that was given up, apart from messages.
pub(crate) async fn lost_work(connection: &Connection, environment: Environment) -> Result<Vec<Concern>> {
    let mut concerns =
        Vec::from_iter(connection.unreadable(environment, MAX_OF_A_KIND).await?.into_iter().map(unreadable));
    concerns.extend(connection.given_up_jobs(environment, MAX_OF_A_KIND).await?.into_iter().map(given_up));
    Ok(concerns)
}

/// A further clawback makes a new item, even if the last was dismissed.
async fn negative_payables(connection: &Connection, environment: Environment, now: Time) -> Result<Vec<Concern>> {
    let mut concerns = Vec::new();
    for owing in connection.all_earnings(environment, now).await?.into_iter().filter(|earnings| earnings.payable < 0) {
        let amount = format!("{} {}", money::format(-owing.payable, &owing.currency), owing.currency);
        let detail = format!("{amount} was clawed back after a payout, and will be netted from later runs");
        let concern =
            Concern::new("negative_payable", None, format!("{environment} {amount} {}", owing.creator), detail);
        concerns.push(Concern { creator: some(&owing.creator), ..concern });
    }
    let dismissed = connection.dismissed_among(&Vec::from_iter(concerns.iter().map(|concern| concern.id))).await?;
    concerns.retain(|concern| !dismissed.contains(&concern.id));
    concerns.truncate(MAX_OF_A_KIND as usize);
    Ok(concerns)
}

impl Service {
    pub(crate) async fn waiting_charges(
        &self,
        environment: Environment,
        waits: &[Wait],
        through: Time,
    ) -> Result<Vec<Concern>> {
        let (connection, mut concerns) = (self.database.scan().await?, Vec::new());
        for &wait in waits {
            let charges = connection.charges_waiting(environment, wait, through, kind_of(wait), MAX_OF_A_KIND).await?;
            concerns.extend(charges.iter().map(|charge| waiting(charge, wait)));
        }
        Ok(concerns)
    }

    fn lane_name<'a>(&'a self, lane: &'a str) -> &'a str {
        let endpoint = self.stores.endpoints.iter().find(|endpoint| endpoint.lane == lane);
        endpoint.map_or(lane, |endpoint| &endpoint.name)
    }

    /// One item for each lane with jobs that keep failing, and for each endpoint with messages that were given up.
    async fn troubled_lanes(&self, connection: &Connection, environment: Environment) -> Result<Vec<Concern>> {
        let mut concerns = Vec::new();
        for Troubled { lane, jobs, since, last_error } in connection.failing_jobs(environment).await? {
            let detail = format!("{jobs} jobs for {} are waiting to retry: {last_error}", self.lane_name(&lane));
            let concern = Concern::new("failing_jobs", None, format!("{environment} {lane}"), detail);
            let concern = Concern { guards_money: STORE_LANES.contains(&lane.as_str()), ..concern };
            concerns.push(concern.stuck(Work::Jobs(Selection::Failing { lane, environment }), since));
        }
        for Troubled { lane, jobs, since, last_error } in connection.unsent_messages(environment).await? {
            let detail = format!("{jobs} messages for {} were given up: {last_error}", self.lane_name(&lane));
            let concern = Concern::new(GIVEN_UP, None, format!("{environment} {lane}"), detail);
            concerns.push(concern.stuck(Work::Jobs(Selection::Unsent { lane, environment }), since));
        }
        Ok(concerns)
    }

    /// The most urgent kinds come first.
    pub async fn attention(&self, environment: Environment) -> Result<Vec<Concern>> {
        let connection = self.database.read().await?;
        let (now, _) = connection.present().await?;
        let streams = connection.streams_set_aside(environment, MAX_OF_A_KIND).await?;
        let mut concerns = Vec::from_iter(streams.into_iter().map(set_aside));
        let soon = now.plus(2 * DAY_MS);
        for charge in connection.charges_unacknowledged(environment, now, soon, UNACKNOWLEDGED, MAX_OF_A_KIND).await? {
            let detail =
                format!("Google refunds {} three days after its purchase unless it is acknowledged", charge.product);
            concerns.push(about(&charge, UNACKNOWLEDGED, detail));
        }
        concerns.extend(self.troubled_lanes(&connection, environment).await?);
        concerns.extend(lost_work(&connection, environment).await?);
        let owing = negative_payables(&connection, environment, now).await?;
        drop(connection);

        use Wait::*;
        let waits = [
            Catalog,
            Owner,
            Product,
            Creator,
            TaxRate,
            ExchangeRate,
            Duration,
            Price,
            PriceConfirmation,
            SaleConfirmation,
        ];
        concerns.extend(self.waiting_charges(environment, &waits, Time::NEVER).await?);
        concerns.extend(owing);
        Ok(concerns)
    }
}
