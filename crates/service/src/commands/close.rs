//! Closes months.

use std::time::Duration;

use chrono::NaiveDate;
use serde::Serialize;
use tillbook_ledger::event::Event;
use tillbook_ledger::id::GLOBAL_STREAM;
use tillbook_ledger::record::Wait;
use tillbook_ledger::time::last_of_month;
use tillbook_ledger::{Environment, Time};
use tillbook_postgres::Gate;
use tillbook_postgres::log::NewEvent;

use crate::jobs::{STORE_LANES, TRUE_UP_LANE};
use crate::keys::Caller;
use crate::reads::attention::{Concern, lost_work};
use crate::{Code, Result, Service};

/// A live service always has a few jobs in hand; this is how long they get to finish.
const WAIT_FOR_JOBS: Duration = Duration::from_secs(5);
const WAIT_FOR_EXPIRY: Duration = Duration::from_secs(60);

#[derive(Debug, Serialize)]
pub struct Closed {
    pub through: NaiveDate,
    pub was_closed: bool,
    /// Charges whose price, product or rates are unknown. Their corrections will fall in an open month.
    pub unknowns: Vec<Concern>,
    /// What could not be read or was given up, and has not been dismissed. Its news would fall in an open month too.
    pub unattended: Vec<Concern>,
}

impl Service {
    /// Closes the books through the month of `day`.
    pub async fn close(&self, caller: &Caller, day: NaiveDate, dry_run: bool) -> Result<Closed> {
        let through = last_of_month(day);
        let (now, history) = self.database.connect().await?.present().await?;
        if now <= Time::end_of(through) {
            return Err(Code::MonthNotEnded.because(format!("{} has not ended in UTC", through.format("%Y-%m"))));
        }
        if history.newest().is_none() {
            return Err(Code::Backlog.because("no catalog has been applied, so nothing has been booked"));
        }
        self.catch_up().await?;
        // Catching up may itself have queued jobs.
        let (now, _) = self.database.connect().await?.present().await?;
        let began = tokio::time::Instant::now();
        loop {
            match self.database.connect().await?.count_jobs_by(&STORE_LANES, now).await? {
                0 => break,
                jobs if began.elapsed() > WAIT_FOR_JOBS => {
                    return Err(Code::Backlog.because(format!(
                        "there is a backlog of {jobs} jobs that may change the books; /v1/attention lists any that fail"
                    )));
                }
                _ => tokio::time::sleep(Duration::from_millis(100)).await,
            }
        }
        if !self.lapse_lots(Environment::Production, WAIT_FOR_EXPIRY).await? {
            return Err(Code::Backlog.because("there is a backlog of coins whose expiry has not been booked"));
        }

        let mut tx = self.database.begin(Gate::Exclusive).await?;
        self.fold_all(&mut tx).await?;
        if tx.count_jobs_by(&[TRUE_UP_LANE], Time::NEVER).await? > 0 {
            tx.commit().await?;
            return Err(Code::Backlog.because("there is a backlog of periods to true up again"));
        }
        let was_closed = tx.history.closed_through(tx.history.epoch()) >= Some(through);
        if !was_closed && !dry_run {
            tx.append(&[NewEvent::own(GLOBAL_STREAM, None, &Event::MonthsClosed { through }).by(&caller.name)]).await?;
        }
        tx.commit().await?;
        if !dry_run {
            self.seal_closed_months().await?;
        }
        let waits = [
            Wait::Price,
            Wait::TaxRate,
            Wait::ExchangeRate,
            Wait::Product,
            Wait::PriceConfirmation,
            Wait::SaleConfirmation,
        ];
        let unknowns = self.waiting_charges(Environment::Production, &waits, Time::end_of(through)).await?;
        let unattended = lost_work(&self.database.connect().await?, Environment::Production).await?;
        Ok(Closed { through, was_closed, unknowns, unattended })
    }
}
