//! Connection pools, migrations, and the cached history of global events.

use std::sync::{Arc, RwLock};
use std::time::Duration;

use deadpool_postgres::{Connect, Hook, HookError, Manager, ManagerConfig, Pool, QueueMode, Runtime};
use futures_util::future::BoxFuture;
use tillbook_ledger::catalog::History;
use tillbook_ledger::event::Content;
use tillbook_ledger::fold::RULES;
use tokio::runtime::Handle;
use tokio::task::JoinHandle;
use tokio_postgres::config::TargetSessionAttrs;
use tokio_postgres::{Client, Config};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::log::Stored;
use crate::rules::NOTE_RESTORE_WITHOUT_PROJECTIONS;
use crate::{Connection, Error, Gate, Result, Tx, tls};

refinery::embed_migrations!("migrations");

const MIGRATION_LOCK: i64 = 0x7469_6c6c_626f_6f6b;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
const POOL_TIMEOUT: Duration = Duration::from_secs(6);
const REPORT_CONNECTIONS: usize = 4;
const ATTEMPTS: u32 = 5;

/// A 200 promises a durable commit, and the locks assume that each statement sees a new snapshot.
/// The server must notice a machine that has gone, or its locks would last for hours.
const SESSION: &str = "SET timezone = 'UTC'; SET jit = off; SET default_transaction_isolation = 'read committed';
    SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";
/// These statements look rows up by key. Planned once, on tables that may still be empty, they must not
/// settle on scans that only suit small tables. Their transactions hold the gate, so a process that hangs in one
/// is cut off before it stops all the others for long.
const KEYED_SESSION: &str = "SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;
    SET enable_bitmapscan = off; SET plan_cache_mode = force_generic_plan; SET max_parallel_workers_per_gather = 0;
    SET idle_in_transaction_session_timeout = '20s'; SET tcp_user_timeout = '25s'";
const REPORT_SESSION: &str = "SET plan_cache_mode = force_custom_plan; SET work_mem = '32MB'";

/// Turns the body of an event, recorded at a time, into what the fold takes.
pub type Decoder = fn(&Stored) -> Result<Content, String>;

#[derive(Clone)]
pub struct Database(Arc<Shared>);

struct Shared {
    keyed: Pool,
    scanning: Pool,
    replica: Option<Pool>,
    decoder: Decoder,
    /// With the hash of its last event, which tells whether it is still the database's.
    history: RwLock<(Vec<u8>, Arc<History>)>,
}

/// Drives every connection on one runtime. On an HTTP worker's, each round trip would queue behind signature checks.
struct OnRuntime {
    tls: MakeRustlsConnect,
    runtime: Handle,
}

impl Connect for OnRuntime {
    fn connect(&self, config: &Config) -> BoxFuture<'_, Result<(Client, JoinHandle<()>), tokio_postgres::Error>> {
        let (config, tls) = (config.clone(), self.tls.clone());
        let connecting = self.runtime.spawn(async move {
            let (client, connection) = config.connect(tls).await?;
            // A connection's failure reaches whoever uses its client.
            Ok((client, tokio::spawn(async { drop(connection.await) })))
        });
        Box::pin(async { connecting.await.expect("the runtime outlives the pool") })
    }
}

fn pool(url: &str, size: usize, session: &'static str, writes: bool) -> Result<Pool> {
    let (mut config, tls) = tls::configure(url)?;
    config.application_name(config.get_application_name().unwrap_or("tillbook").to_owned());
    config.connect_timeout(config.get_connect_timeout().copied().unwrap_or(CONNECT_TIMEOUT));
    // Notice within half a minute that a server has gone without closing its connections.
    config.keepalives_idle(Duration::from_secs(10)).keepalives_interval(Duration::from_secs(5)).keepalives_retries(3);
    config.tcp_user_timeout(Duration::from_secs(25));
    if writes && config.get_hosts().len() > 1 {
        config.target_session_attrs(TargetSessionAttrs::ReadWrite);
    }
    let prepare = Hook::async_fn(move |client, _| {
        Box::pin(
            async move { client.batch_execute(&format!("{SESSION}; {session}")).await.map_err(HookError::Backend) },
        )
    });
    let manager =
        Manager::from_connect(config, OnRuntime { tls, runtime: Handle::current() }, ManagerConfig::default());
    let builder = Pool::builder(manager).max_size(size).post_create(prepare).runtime(Runtime::Tokio1);
    // The connection that was used last has the warmest caches.
    let builder =
        builder.queue_mode(QueueMode::Lifo).wait_timeout(Some(POOL_TIMEOUT)).create_timeout(Some(POOL_TIMEOUT));
    builder.build().map_err(|error| Error::BadUrl(error.to_string()))
}

impl Database {
    /// Connects when first used.
    pub fn new(url: &str, replica_url: Option<&str>, connections: usize, decoder: Decoder) -> Result<Self> {
        Ok(Self(Arc::new(Shared {
            keyed: pool(url, connections, KEYED_SESSION, true)?,
            scanning: pool(url, REPORT_CONNECTIONS, REPORT_SESSION, true)?,
            replica: replica_url.map(|url| pool(url, REPORT_CONNECTIONS, REPORT_SESSION, false)).transpose()?,
            decoder,
            history: RwLock::default(),
        })))
    }

    /// A connection for look-ups by key.
    pub async fn connect(&self) -> Result<Connection> {
        Ok(Connection::new(self.0.keyed.get().await?, self.clone()))
    }

    /// A connection for look-ups in the projections, which must be whole.
    pub async fn read(&self) -> Result<Connection> {
        self.connect().await?.if_whole().await
    }

    /// A connection to the primary for statements that read whole tables.
    pub async fn scan(&self) -> Result<Connection> {
        Ok(Connection::new(self.0.scanning.get().await?, self.clone()))
    }

    /// A connection for reports, which may be to a replica.
    pub async fn report(&self) -> Result<Connection> {
        let pool = self.0.replica.as_ref().unwrap_or(&self.0.scanning);
        Connection::new(pool.get().await?, self.clone()).if_whole().await
    }

    /// A transaction that may rely on the projections, unless it is a rebuild's.
    pub async fn begin(&self, gate: Gate) -> Result<Tx> {
        let tx = Tx::begin(self.connect().await?, gate).await?;
        if !tx.is_whole && gate != Gate::Rebuild {
            return Err(Error::Emptied);
        }
        Ok(tx)
    }

    /// Runs `work`, which commits its transaction, and runs it again if it loses a race.
    pub async fn transact<T, E, F>(&self, mut gate: Gate, work: impl Fn(Tx) -> F) -> Result<T, E>
    where
        F: Future<Output = Result<T, E>>,
        E: From<Error> + std::error::Error + 'static,
    {
        for _ in 1..ATTEMPTS {
            let error = match work(self.begin(gate).await?).await {
                Ok(done) => return Ok(done),
                Err(error) => error,
            };
            let any: &dyn std::error::Error = &error;
            match any.downcast_ref().or_else(|| any.source()?.downcast_ref()) {
                Some(Error::Conflict) => {}
                Some(Error::TooManyLocks) => gate = Gate::Exclusive,
                _ => return Err(error),
            }
        }
        work(self.begin(gate).await?).await
    }

    pub async fn migrate(&self) -> Result<()> {
        // Out of the pool, so that the lock ends with this connection whatever happens.
        let mut client = deadpool_postgres::Object::take(self.0.scanning.get().await?);
        client.execute("SELECT pg_advisory_lock($1)", &[&MIGRATION_LOCK]).await?;
        // Migrations that this release does not know are a newer one's: this one goes on logging beside it.
        let runner = migrations::runner().set_abort_missing(false).set_grouped(true);
        runner.run_async(&mut *client).await.map_err(|error| Error::Migration(format!("{error:#}")))?;
        client.execute("INSERT INTO rules VALUES ($1, true) ON CONFLICT DO NOTHING", &[&RULES]).await?;
        client.execute(NOTE_RESTORE_WITHOUT_PROJECTIONS, &[]).await?;
        client.execute("SELECT pg_advisory_unlock($1)", &[&MIGRATION_LOCK]).await?;
        Ok(())
    }

    pub(crate) fn decoder(&self) -> Decoder {
        self.0.decoder
    }

    pub(crate) fn cached_history(&self, hash: &[u8]) -> Option<Arc<History>> {
        let cached = self.0.history.read().expect("no panic while held");
        (cached.0 == hash).then(|| cached.1.clone())
    }

    pub(crate) fn cache_history(&self, hash: Vec<u8>, history: Arc<History>) {
        *self.0.history.write().expect("no panic while held") = (hash, history);
    }
}
