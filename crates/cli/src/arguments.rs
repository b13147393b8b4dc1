//! The command line.

use std::path::PathBuf;
use std::str::FromStr;

use chrono::NaiveDate;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use strum::{VariantArray, VariantNames};
use tillbook_ledger::{Environment, Store, Time};
use tillbook_service::keys::Role;
use tillbook_service::reports::ReportName;
use tillbook_service::reports::export::Format;
use tillbook_service::verify::Digest;

/// A ledger for App Store and Google Play purchases that is right under any retry or order.
#[derive(Debug, Parser)]
#[command(name = "tillbook", version, after_help = AFTER_HELP)]
pub struct Arguments {
    /// The settings file [default: ./tillbook.toml]
    #[arg(long, global = true, value_name = "FILE", env = "TILLBOOK_CONFIG")]
    pub config: Option<PathBuf>,
    /// Print results as JSON
    #[arg(long, global = true)]
    pub json: bool,
    #[command(subcommand)]
    pub command: Command,
}

const AFTER_HELP: &str = "New here? Run `tillbook demo`, then `tillbook init`.
Exit status: 0 on success, 1 when a check finds differences, 2 on bad usage, settings or input.";

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Run everything on a throwaway database with simulated stores
    Demo {
        /// Exit after printing the results, as it does when there is no terminal
        #[arg(long)]
        exit: bool,
        /// Keep serving even when there is no terminal
        #[arg(long, conflicts_with = "exit")]
        stay: bool,
        /// The port on 127.0.0.1; a free one is taken if this is in use
        #[arg(long, default_value_t = 8080)]
        port: u16,
    },
    /// Write a commented tillbook.toml and catalog.toml
    Init,
    /// Migrate, then run HTTP, projector tasks and jobs until SIGTERM
    Serve,
    /// Manage what is sold
    #[command(subcommand)]
    Catalog(CatalogCommand),
    /// Manage API keys
    #[command(subcommand)]
    Keys(KeysCommand),
    /// Bring in balances, earnings, aliases and purchases from a previous system
    Import {
        /// CSV or JSON Lines
        file: PathBuf,
        /// Check every row and print the totals, and import nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Rebuild the projections from the log, while the service runs
    Rebuild {
        /// Only compare them with the log
        #[arg(long)]
        check: bool,
        /// Also drop what the log no longer explains, even in a closed month, and log this reason
        #[arg(long, value_name = "REASON", conflicts_with = "check")]
        accept_loss: Option<String>,
    },
    /// Check the log's integrity and that the books balance, and print a digest to keep
    Verify {
        /// A digest from an earlier run: check that the events it stands for are unchanged
        #[arg(long)]
        digest: Option<Digest>,
        /// Verify Apple's signatures again
        #[arg(long)]
        signatures: bool,
    },
    /// Fetch the notifications (Apple) or voided purchases (Google) that were missed
    Backfill {
        #[arg(value_parser = one_of::<Store>(["apple", "google"]))]
        store: Store,
        /// A date or an RFC 3339 time [default: as far back as the store allows]
        #[arg(long, value_name = "TIME", value_parser = moment)]
        since: Option<Time>,
    },
    /// Send outgoing messages again
    Replay {
        /// Every message made from this date or RFC 3339 time on
        #[arg(long, value_name = "TIME", value_parser = moment, required_unless_present = "message")]
        since: Option<Time>,
        /// The message with this `version`
        #[arg(long, value_name = "VERSION")]
        message: Option<i64>,
        /// Only to this endpoint
        #[arg(long, value_name = "URL")]
        endpoint: Option<String>,
    },
    /// Print a report
    Report {
        #[arg(value_parser = one_of::<ReportName>(ReportName::VARIANTS.iter().map(<&str>::from)))]
        name: ReportName,
        #[command(flatten)]
        days: Days,
        /// Any of day, month, kind, store, app, product and country, separated by commas
        #[arg(long)]
        by: Option<String>,
        /// Show the books as they were known at this time
        #[arg(long, value_name = "TIME", value_parser = moment)]
        known_at: Option<Time>,
        /// Convert sales to the catalog's reporting currency
        #[arg(long)]
        convert: bool,
        /// Print CSV instead of a table
        #[arg(long)]
        csv: bool,
    },
    /// Explain how the stores' money reports differ from the books
    Reconcile {
        /// As downloaded: gzip, zip or plain. Give all of a period's files together
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Book the true-up
        #[arg(long)]
        post: bool,
        /// The files are whole, although one of Apple's has no totals or Google's have fewer rows than were posted
        #[arg(long)]
        complete: bool,
    },
    /// Record a store's payment into the bank
    Deposit(DepositArguments),
    /// Close the books through a month that has ended (UTC)
    Close {
        /// YYYY-MM
        #[arg(value_parser = month)]
        month: NaiveDate,
        /// Make the checks, and close nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Write the books to standard output
    #[command(subcommand)]
    Export(ExportCommand),
    /// Check the database, catalog, keys and stores, and say how to mend each fault
    Doctor {
        /// Where to try Apple's API and test notification
        #[arg(long, default_value = "production", value_parser = environment())]
        environment: Environment,
    },
    /// Send made-up purchases and refunds to a development instance
    #[command(subcommand)]
    Simulate(SimulateCommand),
    /// Print shell completions
    Completions { shell: clap_complete::Shell },
    /// Run the private cluster's server; other commands start this
    #[command(hide = true)]
    Supervise {
        folder: PathBuf,
        binaries: PathBuf,
        #[arg(long)]
        throwaway: bool,
    },
}

#[derive(Debug, Subcommand)]
pub enum CatalogCommand {
    /// Log a catalog version; an unchanged file logs nothing
    Apply {
        file: PathBuf,
        /// Show what would change, and log nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Print the version in force, as a file that can be applied
    Show,
}

#[derive(Debug, Subcommand)]
pub enum KeysCommand {
    /// Create a key and print it; it cannot be shown again
    Create {
        /// Recorded with every command that the key gives
        name: String,
        #[arg(long, value_parser = one_of::<Role>(["app", "support", "finance", "admin"]))]
        role: Role,
    },
    /// List the keys
    List,
    /// Revoke a key, and end its console sessions
    Revoke { name: String },
}

#[derive(Debug, Subcommand)]
pub enum ExportCommand {
    /// The journal, by day
    Journal {
        #[arg(long, value_parser = one_of::<Format>(Format::VARIANTS.iter().copied()))]
        format: Format,
        #[command(flatten)]
        days: Days,
        /// One line for each day and account, for a general ledger
        #[arg(long)]
        summary: bool,
    },
}

#[derive(Debug, Subcommand)]
pub enum SimulateCommand {
    /// Write tillbook.dev.toml: settings for a development instance that trusts the simulated stores
    Init {
        /// The port on 127.0.0.1 where the simulated stores will listen
        #[arg(long, default_value_t = 8089)]
        stores_port: u16,
    },
    /// List the scenarios
    List,
    /// Play a scenario to the instance that runs with tillbook.dev.toml
    Run {
        #[arg(value_parser = one_of::<Store>(["apple", "google"]))]
        store: Store,
        scenario: String,
        /// The buyer's account token; for Apple, a UUID
        #[arg(long)]
        customer: String,
        /// The store's product id
        #[arg(long)]
        product: String,
        /// The product that `upgrade` moves to
        #[arg(long)]
        upgrade_to: Option<String>,
        #[arg(long, default_value = "sandbox", value_parser = environment())]
        environment: Environment,
        /// The time between two steps
        #[arg(long, default_value_t = 2000)]
        step_ms: u64,
    },
}

#[derive(Debug, Args)]
pub struct DepositArguments {
    #[arg(value_parser = one_of::<Store>(["apple", "google"]))]
    pub store: Store,
    /// What the bank received, such as USD=1234.56
    #[arg(value_name = "CURRENCY=AMOUNT", value_parser = sum)]
    pub received: (String, String),
    /// The day it arrived
    #[arg(long)]
    pub date: NaiveDate,
    /// The bank's name for the payment; each is recorded once
    #[arg(long)]
    pub reference: String,
    /// The receivable that it settles, once for each currency [default: what was received and withheld]
    #[arg(long, value_name = "CURRENCY=AMOUNT", value_parser = sum)]
    pub clears: Vec<(String, String)>,
    /// Tax that the store withheld, once for each currency
    #[arg(long, value_name = "CURRENCY=AMOUNT", value_parser = sum)]
    pub withheld: Vec<(String, String)>,
    /// What the store added to the receivable or, if negative, took off, once for each currency
    #[arg(long, value_name = "CURRENCY=AMOUNT", value_parser = sum)]
    pub adjusted: Vec<(String, String)>,
    /// Tax that the store added to the receivable or, if negative, took off, once for each currency
    #[arg(long, value_name = "CURRENCY=AMOUNT", value_parser = sum)]
    pub input_tax: Vec<(String, String)>,
}

#[derive(Debug, Args)]
pub struct Days {
    /// The first day, in UTC
    #[arg(long, value_name = "DATE")]
    pub from: Option<NaiveDate>,
    /// The last day, in UTC
    #[arg(long, value_name = "DATE")]
    pub to: Option<NaiveDate>,
    #[arg(long, default_value = "production", value_parser = environment())]
    pub environment: Environment,
}

fn one_of<T>(names: impl IntoIterator<Item = &'static str>) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

fn environment() -> impl TypedValueParser<Value = Environment> {
    one_of(["production", "sandbox"])
}

fn moment(text: &str) -> Result<Time, String> {
    text.parse()
        .map(Time::start_of)
        .or(text.parse())
        .map_err(|_| "expected a date such as 2026-01-31, or an RFC 3339 time".into())
}

fn sum(text: &str) -> Result<(String, String), &'static str> {
    let (currency, amount) = text.split_once('=').ok_or("expected a currency and an amount, such as USD=1234.56")?;
    Ok((currency.to_uppercase(), amount.into()))
}

fn month(text: &str) -> Result<NaiveDate, String> {
    let first = format!("{text}-01").parse().ok().filter(|first| *first >= Time::EPOCH.date());
    first.ok_or("expected a month such as 2026-01".into())
}
