//! Reads payout runs.

use tillbook_ledger::event::Payout;
use tillbook_ledger::{Text, Time};
use tokio_postgres::Row;
use uuid::Uuid;

use crate::columns::{Columns, column};
use crate::{Connection, Result};

#[derive(Clone, Debug)]
pub struct Run {
    pub id: Uuid,
    pub run_at: Time,
    pub through: Time,
}

#[derive(Clone, Debug)]
pub struct Paid {
    pub run: Uuid,
    pub payout: Payout,
    pub failure: Option<(Time, Text)>,
}

const PAID: &str = "SELECT stream, id, creator, currency, amount, failed_at, failure FROM payouts";

fn paid(row: &Row) -> Paid {
    let payout = Payout { id: row.get(1), creator: row.text(2), currency: row.text(3), amount: row.get(4) };
    Paid { run: row.get(0), payout, failure: row.maybe_time(5).map(|at| (at, row.text(6))) }
}

impl Connection {
    /// The runs with ids up to `from`, newest first: their ids rise with time.
    pub async fn payout_runs(&self, from: Uuid, limit: i64) -> Result<Vec<Run>> {
        let sql = "SELECT stream, run_at, through FROM payout_runs WHERE stream <= $1 ORDER BY stream DESC LIMIT $2";
        Ok(column(&self.query(sql, &[&from, &limit]).await?, |row| Run {
            id: row.get(0),
            run_at: row.time(1),
            through: row.time(2),
        }))
    }

    pub async fn payouts_of(&self, runs: &[Uuid]) -> Result<Vec<Paid>> {
        Ok(column(
            &self.query(&format!("{PAID} WHERE stream = ANY ($1) ORDER BY creator, currency"), &[&runs]).await?,
            paid,
        ))
    }

    pub async fn payout(&self, id: Uuid) -> Result<Option<Paid>> {
        Ok(self.optional(&format!("{PAID} WHERE id = $1"), &[&id]).await?.as_ref().map(paid))
    }
}
