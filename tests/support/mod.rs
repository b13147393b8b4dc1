//! A running Tillbook with a database and fake stores of its own.

pub mod console;
pub mod database;
mod process;
pub mod server;
pub mod shopping;

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use anyhow::Result;
use anyhow::ensure;
use rust_decimal::Decimal;
use tempfile::TempDir;
use tillbook::cluster::Cluster;
use tillbook_simulator::{Client, Setup, Stores, day, new_customer};
use tokio::sync::OnceCell;

pub use self::process::{API_KEY, Instance, Ran, TILLBOOK, free_port};

/// Opens 300 days ago. A unit costs USD 10.00 unless a test says otherwise.
pub fn catalog() -> String {
    format!("opens_at = {}\n{}", day(-300).to_rfc3339(), include_str!("catalog.toml"))
}

/// A client for loopback that shows redirects.
pub fn http() -> reqwest::Client {
    let builder = reqwest::Client::builder().no_proxy().tls_certs_only([]);
    builder.redirect(reqwest::redirect::Policy::none()).build().expect("the client needs nothing of the system")
}

/// One for all tests. Its supervisor deletes it when this process ends.
pub async fn cluster() -> &'static Cluster {
    static CLUSTER: OnceCell<Cluster> = OnceCell::const_new();
    CLUSTER.get_or_init(async || Cluster::throwaway(Path::new(TILLBOOK)).await.expect("PostgreSQL starts")).await
}

/// A superuser's connection.
pub async fn connect(url: &str) -> Result<tokio_postgres::Client> {
    let (client, connection) = tokio_postgres::connect(url, tokio_postgres::NoTls).await?;
    tokio::spawn(connection);
    Ok(client)
}

/// The URL of a new, empty database.
pub async fn new_database() -> Result<String> {
    let (cluster, name) = (cluster().await, format!("test_{}", new_customer().replace('-', "")));
    connect(&cluster.url("postgres")).await?.batch_execute(&format!("CREATE DATABASE {name}")).await?;
    Ok(cluster.url(&name))
}

pub async fn wait_until(what: &str, condition: impl AsyncFn() -> Result<bool>) -> Result<()> {
    let began = Instant::now();
    while !condition().await? {
        ensure!(began.elapsed() < Duration::from_secs(90), "still waiting for {what}");
        tokio::time::sleep(Duration::from_millis(25)).await;
    }
    Ok(())
}

pub fn money<const N: usize>(amounts: [&str; N]) -> [Decimal; N] {
    amounts.map(|amount| amount.parse().expect("a decimal"))
}

#[derive(Default)]
pub struct Options {
    pub setup: Setup,
    /// Added to the settings file, which ends inside `[[google.apps]]`.
    pub settings: String,
    /// Whether messages are sent to the fake receiver.
    pub messages: bool,
    /// By default `catalog()`; empty for none.
    pub catalog: Option<String>,
    /// By default a new one.
    pub database: Option<String>,
}

/// Derefs to its HTTP client.
pub struct Till {
    pub instance: Instance,
    pub stores: Stores,
    client: Client,
    folder: TempDir,
}

impl Deref for Till {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Till {
    pub async fn start() -> Result<Self> {
        Self::start_with(Options::default()).await
    }

    pub async fn start_with(options: Options) -> Result<Self> {
        let (stores, folder) = (Stores::start_with(options.setup)?, TempDir::new()?);
        let endpoint = if options.messages { stores.receiver.settings() } else { String::new() };
        let settings = format!("{}{}\n{endpoint}", stores.write_settings(folder.path())?, options.settings);
        std::fs::write(folder.path().join("tillbook.toml"), settings)?;
        let database = match options.database {
            Some(url) => url,
            None => new_database().await?,
        };
        let instance = Instance::new(folder.path(), &database);
        let till = Self { client: Client::new(&instance.url(), API_KEY)?, instance, stores, folder };
        let catalog = options.catalog.unwrap_or_else(catalog);
        if !catalog.is_empty() {
            till.apply_catalog(&catalog).await?;
        }
        till.instance.start().await?;
        till.settle().await?;
        Ok(till)
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Writes a file into the test's folder.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.folder.path().join(name);
        std::fs::write(&path, contents)?;
        Ok(path)
    }

    /// Runs a command in the test's folder.
    pub async fn run(&self, arguments: &[&str]) -> Result<Ran> {
        self.instance.run(arguments).await
    }

    pub async fn apply_catalog(&self, text: &str) -> Result<String> {
        self.write("catalog.toml", text)?;
        self.run(&["catalog", "apply", "catalog.toml"]).await?.exits(0)
    }

    /// Starts the service again, with `old` replaced by `new` in its settings.
    pub async fn restart_with(&self, old: &str, new: &str) -> Result<()> {
        self.instance.stop(nix::sys::signal::Signal::SIGTERM).await?;
        let settings = std::fs::read_to_string(self.folder().join("tillbook.toml"))?;
        ensure!(settings.contains(old), "the settings lack {old}");
        self.write("tillbook.toml", settings.replace(old, new))?;
        self.instance.start().await
    }

    pub async fn sql(&self) -> Result<tokio_postgres::Client> {
        connect(&self.instance.database).await
    }

    pub async fn coins(&self, customer: &str) -> Result<i64> {
        Ok(self.customer(customer).await?.coins())
    }

    /// Gross, refunds and proceeds in USD, over all time.
    pub async fn usd_sales(&self) -> Result<[Decimal; 3]> {
        let sales = self.sales(day(-1000.0), day(100.0)).await?.remove("USD").unwrap_or_default();
        Ok([sales.gross, sales.refunds, sales.proceeds])
    }

    /// Held, payable and paid in USD.
    pub async fn usd_earnings(&self, creator: &str) -> Result<[Decimal; 3]> {
        let earnings = self.creator(creator).await?.remove("USD").unwrap_or_default();
        Ok([earnings.held, earnings.payable, earnings.paid])
    }

    /// Ends a test: the log must be intact, and a rebuild must agree with the live projections row for row.
    pub async fn finish(self) -> Result<()> {
        self.settle().await?;
        self.run(&["rebuild", "--check"]).await?.exits(0)?;
        self.run(&["verify"]).await?.exits(0).map(drop)
    }
}
