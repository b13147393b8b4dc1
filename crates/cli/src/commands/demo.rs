//! Runs the whole service on a throwaway database, with simulated stores that deliver through the real webhooks.

use std::io::IsTerminal;

use anyhow::Result;
use tillbook::cluster::Cluster;
use tillbook_ledger::catalog::Catalog;
use tillbook_service::Service;
use tillbook_service::keys::{Caller, Role};
use tillbook_service::reports::{Cell, Report};
use tillbook_simulator::apple::Transaction;
use tillbook_simulator::{Client, Delivery, Driver, History, Outcome, Stores, day, new_customer};

use super::Verdict;
use super::serve::{serve_during, stop_signal};
use crate::output::{start_logging, table};
use crate::settings;

const SEED: u64 = 7;
const CUSTOMERS: u64 = 400;

pub async fn run(port: u16, exit: bool, stay: bool) -> Result<Verdict> {
    start_logging(None, "error");
    let stop = stop_signal()?;
    eprintln!("Starting a throwaway PostgreSQL and simulated stores...");
    let cluster = Cluster::throwaway(&std::env::current_exe()?).await?;
    let (stores, folder) = (Stores::start()?, tempfile::tempdir()?);
    let mut settings = settings::parse(&stores.write_settings(folder.path())?, [])?;
    settings.google.queries_per_minute = 1_000_000.try_into()?;
    let service = Service::new(settings, &cluster.url("postgres"))?;
    service.migrate().await?;
    let history = History { api_failures: 0, ..History::new(SEED, CUSTOMERS) };
    service.apply_catalog(&Caller::command_line(), Catalog::parse(&history.catalog())?, false).await?;

    let listener =
        tillbook_server::bind(&format!("127.0.0.1:{port}")).or_else(|_| tillbook_server::bind("127.0.0.1:0"))?;
    let (url, key) = (format!("http://{}", listener.local_addr()?), service.create_key("demo", Role::Admin).await?);
    let show = async {
        let client = Client::new(&url, &key)?;
        let mut driver = Driver::new(&stores, &client);
        (driver.payouts, driver.shrink_runs) = (false, 0);
        let outcome = driver.run(&history).await?;
        print_months(&client, &outcome).await?;
        let customer = tell_story(&stores, &client).await?;
        if stay || !exit && std::io::stdout().is_terminal() {
            println!("\nThe console:\n  {url}/console/sign-in?ticket={}\n\nThe API:", service.ticket(&key).await?);
            for path in [&format!("customers/{customer}"), "creators/ada", "reports/sales?by=month", "attention"] {
                println!("  curl -H 'Authorization: Bearer {key}' '{url}/v1/{path}'");
            }
            println!("\nCtrl-C stops the demo and deletes its database.");
            std::future::pending::<()>().await;
        }
        Ok(Verdict::differs_if(!outcome.differences.is_empty()))
    };
    let until = async {
        tokio::select! {
            verdict = show => verdict,
            () = stop => Ok(Verdict::Clean),
        }
    };
    serve_during(&service, listener, until).await?
}

async fn print_months(client: &Client, outcome: &Outcome) -> Result<()> {
    let (counts, comparison) = (&outcome.counts, &outcome.comparison);
    println!(
        "Three simulated months of both stores: {} customers, {} deliveries out of order ({} of them repeats), {} commands.\n",
        counts.customers, counts.deliveries, counts.repeats, counts.commands
    );
    let mut rows = Vec::new();
    for (currency, booked) in client.sales(day(-200.0), day(2.0)).await? {
        let [model, naive] =
            [&comparison.model, &comparison.naive].map(|it| it.sales.get(&currency).copied().unwrap_or_default());
        for (name, amounts) in [
            ("gross", [booked.gross, model.gross, naive.gross]),
            ("refunds", [booked.refunds, model.refunds, naive.refunds]),
        ] {
            let amounts = amounts.map(|amount| Cell::Amount(format!("{:.2}", amount.round_dp(2))));
            rows.push([Cell::text(format!("{currency} {name}"))].into_iter().chain(amounts).collect());
        }
    }
    let wrong = outcome
        .differences
        .iter()
        .filter_map(|difference| difference.customer)
        .collect::<std::collections::BTreeSet<_>>();
    let balances = [Cell::Count(wrong.len() as i64), Cell::Empty, Cell::Count(comparison.wrong_balances as i64)];
    rows.push([Cell::text("wrong balances")].into_iter().chain(balances).collect());
    println!("{}", table(&Report::new(&["", "Tillbook", "independent model", "acting on every delivery"], rows)));
    if !outcome.differences.is_empty() {
        println!("\n{outcome}");
    }
    Ok(())
}

/// One customer's story, with the books after each step. Returns the customer.
async fn tell_story(stores: &Stores, client: &Client) -> Result<String> {
    let customer = new_customer();
    let notify = |kind, transaction: &Transaction, days| stores.apple.notify(kind, transaction, day(days));
    let pack = Transaction::consumable("coins.1200", day(-3.0)).owner(&customer);
    let first = Transaction::subscription("pro.monthly", day(-70.0)).owner(&customer);
    let (second, third) = (first.next_period(day(-40.0)), first.next_period(day(-10.0)));
    let shuffled =
        [("DID_RENEW", &third, -10.0), ("SUBSCRIBED/INITIAL_BUY", &first, -70.0), ("DID_RENEW", &second, -40.0)];
    let steps: [(&str, Vec<Delivery>, Option<i64>); 5] = [
        ("before", Vec::new(), None),
        ("buys 1,200 coins", vec![notify("ONE_TIME_CHARGE", &pack, -3.0)], None),
        ("gives 1,000 to ada", Vec::new(), Some(1000)),
        ("the refund arrives six times", vec![notify("REFUND", &pack.refunded(day(0.0)), 0.0); 6], None),
        (
            "three periods arrive shuffled",
            shuffled.map(|(kind, transaction, days)| notify(kind, transaction, days)).into(),
            None,
        ),
    ];
    let mut rows = Vec::new();
    for (step, deliveries, gift) in steps {
        let logged = client.deliver(&deliveries).await?.deliveries;
        if let Some(coins) = gift {
            client.spend(&customer, coins, Some("ada")).await?.ok()?;
        }
        let (state, ada) =
            (client.customer(&customer).await?, client.creator("ada").await?.remove("USD").unwrap_or_default());
        let sales = client.sales(day(-200.0), day(2.0)).await?.remove("USD").unwrap_or_default();
        let amounts =
            [ada.held, sales.gross, sales.refunds].map(|amount| Cell::Amount(format!("{:.2}", amount.round_dp(2))));
        let about = [
            Cell::text(step),
            Cell::Count(logged as i64),
            Cell::Count(state.coins()),
            Cell::text(if state.has("pro") { "yes" } else { "no" }),
        ];
        rows.push(about.into_iter().chain(amounts).collect());
    }
    // Leaves a refund request open, for the console to show.
    client.deliver([&notify("CONSUMPTION_REQUEST", &third, -0.1)]).await?;
    let columns = ["One more customer", "in the log", "coins", "pro", "held for ada", "USD gross", "USD refunds"];
    println!("\n{}", table(&Report::new(&columns, rows)));
    Ok(customer)
}
