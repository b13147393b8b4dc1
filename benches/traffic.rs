//! What the benchmarks send.

use anyhow::Result;
use rust_decimal::Decimal;
use tillbook_simulator::apple::{Notification, Signer, Transaction};
use tillbook_simulator::{Market, day, new_customer};

use crate::figures::knob;
use crate::load::{self, Request};
use crate::support::shopping::google_sale;
use crate::support::{Options, Till, cluster, connect, new_database};

const CREATORS: usize = 10_000;

/// A new database. Those of earlier runs are dropped first, so that no run pays for their vacuums or dirty pages.
pub async fn only_database() -> Result<String> {
    let sql = connect(&cluster().await.url("postgres")).await?;
    for earlier in sql.query("SELECT datname::text FROM pg_database WHERE datname LIKE 'test%'", &[]).await? {
        sql.batch_execute(&format!("DROP DATABASE {} WITH (FORCE)", earlier.get::<_, &str>(0))).await?;
    }
    new_database().await
}

/// A service whose books opened before any of this traffic.
pub async fn start() -> Result<Till> {
    let rates = ["DEU", "FRA", "GBR", "JPN"]
        .map(|code| format!("{{ storefront = \"{code}\", from = 2021-01-01, tax = \"0.2\" }}"));
    let terms: Vec<&str> = include_str!("../tests/support/catalog.toml").lines().skip(1).collect();
    let opening = "opens_at = 2020-01-01T00:00:00Z\ncurrencies.reporting = \"USD\"";
    let catalog = format!("{opening}\napple.rates = [{}]\n{}", rates.join(", "), terms.join("\n"));
    Till::start_with(Options { catalog: Some(catalog), database: Some(only_database().await?), ..Options::default() })
        .await
}

pub fn size() -> usize {
    knob("BENCH_EVENTS", 36_000)
}

/// The notifications of one monthly subscription that is running now. Of every five, three bring a new paid
/// period, one changes the renewal status, and one refunds the last period or asks to.
fn life(number: usize, events: usize) -> Vec<Notification> {
    let market =
        [Market::USA, Market::GERMANY, Market::USA, Market::FRANCE, Market::BRITAIN, Market::JAPAN][number % 6];
    let mut age = 30.0 * (events * 3).div_ceil(5) as f64 - (number * 7919 % 2900) as f64 / 100.0;
    let first = Transaction::subscription(["pro.monthly", "pro.monthly", "max.monthly"][number / 6 % 3], day(-age));
    let mut period = first.owner(&new_customer()).priced(market, Decimal::new(999, 2));
    let event = |index: usize| match index % 5 {
        _ if index == 0 => Notification::new("SUBSCRIBED/INITIAL_BUY", &period, day(-age)),
        2 => Notification::new("DID_CHANGE_RENEWAL_STATUS/AUTO_RENEW_ENABLED", &period, day(0.2 - age)),
        4 if number.is_multiple_of(2) => Notification::new("REFUND", &period.refunded(day(0.5 - age)), day(0.5 - age)),
        4 => Notification::new("CONSUMPTION_REQUEST", &period, day(0.5 - age)),
        _ => {
            age -= 30.0;
            period = period.next_period(day(-age));
            Notification::new("DID_RENEW", &period, day(-age))
        }
    };
    (0..events).map(event).collect()
}

/// `count` signed notifications. Those of one subscription are far apart, so no batch holds two of them.
pub fn subscriptions(signer: &Signer, count: usize, events_a_stream: usize) -> impl Iterator<Item = Request> {
    let lives: Vec<_> = (0..count / events_a_stream).map(|number| life(number, events_a_stream)).collect();
    let streams = lives.len();
    (0..streams * events_a_stream)
        .map(move |index| load::webhook(&signer.delivery(&lives[index % streams][index / streams])))
}

pub fn pack(till: &Till, customer: &str, units: u32) -> Request {
    let bought = Transaction::consumable("coins.100", day(-1.0)).owner(customer).quantity(units);
    load::webhook(&till.stores.apple.signer().delivery(&Notification::new("ONE_TIME_CHARGE", &bought, day(-1.0))))
}

/// Customers who have each bought a million coins.
pub async fn customers(till: &Till, count: usize) -> Result<Vec<String>> {
    let customers: Vec<String> = std::iter::repeat_with(new_customer).take(count).collect();
    load::send(&till.instance.url(), customers.iter().map(|customer| pack(till, customer, 10_000))).await?;
    till.settle().await?;
    Ok(customers)
}

/// Endless gifts of one coin, from each customer in turn.
pub fn gifts(customers: &[String], creator: &str) -> impl Iterator<Item = Request> {
    let body = format!(r#"{{"wallet":"coins","amount":1,"creator":"{creator}"}}"#);
    customers.iter().cycle().map(move |customer| load::command(&format!("customers/{customer}/spends"), &body))
}

/// Endless gifts of one coin: every other one to `ada`, and the rest to each of `CREATORS` in turn.
pub fn scattered_gifts(customers: &[String]) -> impl Iterator<Item = Request> {
    customers.chunks(1).cycle().enumerate().flat_map(|(index, customer)| {
        let creator = if index.is_multiple_of(2) { "ada".into() } else { format!("creator-{}", index / 2 % CREATORS) };
        gifts(customer, &creator).next()
    })
}

/// Endless pushes, each about a new coin pack.
pub fn pushes(till: &Till) -> impl Iterator<Item = Request> {
    std::iter::repeat_with(|| load::webhook(&google_sale(till, &new_customer())))
}

pub fn reads(customers: &[String]) -> impl Iterator<Item = Request> {
    customers.iter().cycle().map(|customer| load::get(&format!("customers/{customer}")))
}

pub fn subscribed(signer: &Signer, customer: &str) -> Request {
    let period = Transaction::subscription("pro.monthly", day(-1.0)).owner(customer);
    load::webhook(&signer.delivery(&Notification::new("SUBSCRIBED/INITIAL_BUY", &period, day(-1.0))))
}
