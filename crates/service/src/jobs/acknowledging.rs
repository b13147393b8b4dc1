//! Acknowledges and consumes Google's purchases.

use tillbook_ledger::event::Event;
use tillbook_ledger::fact::TokenKind;
use tillbook_ledger::record::Acknowledgement;
use tillbook_ledger::{Store, id};
use tillbook_postgres::jobs::{Job, NewJob};
use tillbook_postgres::log::NewEvent;
use tillbook_postgres::{Gate, Tx};

use super::lookups::setback;
use super::{Outcome, Task};
use crate::{Result, Service};

const PURCHASES_A_SWEEP: i64 = 1000;

impl Service {
    /// None while another system acknowledges for the app.
    pub(super) fn job_to_acknowledge(&self, due: Acknowledgement) -> Option<NewJob> {
        let Acknowledgement { purchase, environment, kind, product, consume } = due;
        self.settings.google.app(&purchase.app).filter(|app| app.acknowledge)?;
        let task = Task::Acknowledge { package: purchase.app, token: purchase.id, kind, product, consume };
        Some(NewJob { environment, ..task.job() })
    }

    /// Queues what is due and has no job: above all, what was bought while `acknowledge` was off.
    pub(crate) async fn sweep_acknowledgements(&self) -> Result<()> {
        let apps = self.settings.google.apps.iter().filter(|app| app.acknowledge);
        let apps = Vec::from_iter(apps.map(|app| app.package_name.as_str()));
        let connection = self.database.connect().await?;
        let streams = connection.streams_to_acknowledge(&apps, PURCHASES_A_SWEEP).await?;
        if streams.is_empty() {
            return Ok(());
        }
        let states = connection.states(&streams).await?;
        let due = states.values().flatten().filter_map(|state| state.acknowledgement().cloned());
        connection.enqueue_unless_known(due.filter_map(|due| self.job_to_acknowledge(due)).collect()).await?;
        self.wake.jobs.notify_one();
        Ok(())
    }

    pub(super) async fn acknowledge(
        &self,
        job: &Job,
        package: &str,
        token: &str,
        kind: TokenKind,
        product: &str,
        consume: bool,
    ) -> Outcome {
        let key = id::derive(&["acknowledged", package, token]);
        if !self.database.connect().await?.events_by_key(&[key]).await?.is_empty() {
            return Ok(());
        }
        let result = self.stores.google_api()?.acknowledge(package, kind, product, token, consume).await;
        match self.metrics.count_call(Store::Google, "acknowledge", result) {
            Ok(()) => {
                let event = NewEvent::own(id::google_stream(package, token), Some(key), &Event::Acknowledged {});
                Ok(self.append(event).await.map(drop)?)
            }
            // Google refuses what another system has consumed meanwhile, and what it has refunded.
            Err(error) if error.is_permanent() && !self.is_still_due(package, token, kind).await? => Ok(()),
            Err(error) => Err(setback(error, job)),
        }
    }

    async fn is_still_due(&self, package: &str, token: &str, kind: TokenKind) -> Result<bool> {
        if self.look_up(package.into(), token.into(), kind, &[]).await?.is_err() {
            return Ok(true);
        }
        let stream = id::google_stream(package, token);
        let read = |mut tx: Tx| async move {
            self.fold(&mut tx, &[stream]).await?;
            let state = tx.states(&[stream]).await?.remove(&stream).flatten();
            tx.commit().await?;
            Ok(state.is_none_or(|state| state.acknowledgement().is_some()))
        };
        self.database.transact(Gate::Shared, read).await
    }
}
