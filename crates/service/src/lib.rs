//! Tillbook's work: ingest, commands, reads, and the tasks that run in the background. It knows neither SQL nor HTTP.

pub mod backfill;
mod batch;
pub mod commands;
pub mod decode;
pub mod doctor;
mod error;
mod forwarding;
pub mod import;
mod ingest;
mod jobs;
pub mod keys;
mod metrics;
pub mod page;
pub mod reads;
pub mod rebuild;
pub mod reconcile;
mod repeats;
pub mod reports;
mod seals;
mod sessions;
pub mod settings;
mod stores;
mod tasks;
pub mod verify;

use std::ops::Deref;
use std::sync::Arc;

use tillbook_ledger::Time;
use tillbook_postgres::Database;
use tillbook_postgres::log::NewEvent;
use tokio::sync::Notify;

pub use self::error::{Code, Error, Refusal, Result};
pub use self::ingest::GooglePush;
use self::settings::{Settings, SettingsError};
pub use self::tasks::Tasks;

/// A handle that is cheap to clone. It holds no state that another process would need.
#[derive(Clone)]
pub struct Service(Arc<Shared>);

pub struct Shared {
    settings: Settings,
    database: Database,
    stores: stores::Stores,
    metrics: metrics::Metrics,
    keys: keys::Keys,
    repeats: repeats::Repeats,
    appends: batch::Batcher<NewEvent, bool>,
    spends: batch::Batcher<commands::spends::Asked, commands::spends::Spent>,
    customer_reads: batch::Batcher<reads::customers::Asked, reads::customers::CustomerState>,
    wake: Wake,
}

/// Tells this process's tasks of new work. They also poll, for work that another process made.
#[derive(Default)]
struct Wake {
    projector: Notify,
    spare_projectors: Notify,
    jobs: Notify,
    announcer: Notify,
}

/// This machine's clock. What is logged takes the database's.
fn now() -> Time {
    chrono::Utc::now().into()
}

impl Deref for Service {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Service {
    /// Reads the key files that the settings name, and connects when first used. Needs a Tokio runtime.
    pub fn new(settings: Settings, database_url: &str) -> Result<Self, SettingsError> {
        let replica = settings.database.replica_url.as_ref().map(secrecy::ExposeSecret::expose_secret);
        let database = Database::new(database_url, replica, settings.database.connections.max(8), decode::stored);
        let service = Self(Arc::new(Shared {
            database: database.map_err(|cause| SettingsError::new("DATABASE_URL", cause))?,
            stores: stores::Stores::new(&settings)?,
            metrics: metrics::Metrics::new(),
            keys: keys::Keys::new(settings.api_key.as_ref())?,
            repeats: repeats::Repeats::default(),
            appends: batch::Batcher::default(),
            spends: batch::Batcher::default(),
            customer_reads: batch::Batcher::default(),
            wake: Wake::default(),
            settings,
        }));
        service.appends.start(&service, batch::APPENDS, ingest::append_batch);
        service.spends.start(&service, batch::SPENDS, commands::spends::spend_batch);
        service.customer_reads.start(&service, batch::READS, reads::customers::read_batch);
        Ok(service)
    }

    pub async fn migrate(&self) -> Result<()> {
        Ok(self.database.migrate().await?)
    }
}
