//! Reads what creators have earned.

use std::collections::HashMap;

use chrono::NaiveDate;
use tillbook_ledger::{Environment, Text, Time};

use crate::columns::{Columns, column, strs};
use crate::rollups::SHIFTS;
use crate::{Connection, Result};

/// What one creator has in one currency.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Earnings {
    pub creator: Text,
    pub currency: Text,
    pub held: i128,
    pub payable: i128,
    pub paid: i128,
}

fn earnings(row: &tokio_postgres::Row) -> Earnings {
    let (held, owed) = (row.total(2), row.total(3));
    Earnings { creator: row.text(0), currency: row.text(1), held, payable: owed - held, paid: row.total(4) }
}

impl Connection {
    /// In order of creator and currency, with holds judged at `at`.
    pub async fn earnings(&self, environment: Environment, creators: &[Text], at: Time) -> Result<Vec<Earnings>> {
        // Held is what lies in later buckets: the later small ones up to the end of the next size, and so on up.
        // Only the bucket that `at` falls in is read from the journal.
        let sql = "SELECT who, currency, sum(held), sum(owed), sum(paid) FROM unnest($2::text[]) who, LATERAL (
                SELECT currency, 0 AS held, owed, paid FROM earnings WHERE environment = $1 AND shift = ($3::int[])[4] AND creator = who
                UNION ALL SELECT later.* FROM unnest($3, $4::bigint[], $5::bigint[]) r (size, after, through), LATERAL (
                    SELECT currency, owed, 0, 0 FROM earnings
                    WHERE environment = $1 AND shift = size AND creator = who AND bucket > after AND bucket <= through OFFSET 0
                ) later
                UNION ALL SELECT currency, CASE WHEN bucket > ($4)[1] THEN owed ELSE 0 END, owed, paid FROM earnings_pending
                    WHERE creator = who AND environment = $1
                UNION ALL SELECT unit, -creator_payables, 0, 0 FROM entries
                    WHERE creator = who AND payable_at > $6 AND payable_at <= $7 AND environment = $1
                OFFSET 0
            ) parts GROUP BY who, currency ORDER BY who, currency";
        let at = at.min(Time::NEVER.plus(-1));
        let after = SHIFTS.map(|shift| at.millis() >> shift);
        let through = [after[0] | 63, after[1] | 63, after[2] | 63, i64::MAX];
        let bucket_end = Time::from_millis(at.millis() | ((1 << SHIFTS[0]) - 1));
        let params = (environment.name(), strs(creators), at.utc(), bucket_end.utc());
        let rows = self
            .query(sql, &[&params.0, &params.1, &&SHIFTS[..], &&after[..], &&through[..], &params.2, &params.3])
            .await?;
        Ok(column(&rows, earnings))
    }

    /// Every creator's earnings by the entries booked up to `day`, with holds judged at its end. It takes later
    /// entries off the roll-up, so the connection must be frozen.
    pub async fn earnings_booked_by(&self, environment: Environment, day: NaiveDate) -> Result<Vec<Earnings>> {
        let sql = "SELECT creator, unit, -sum(creator_payables) FILTER (WHERE payable_at > $3), -sum(creator_payables), -sum(bank)
            FROM entries WHERE payable_at IS NOT NULL AND environment = $1 AND booked_on > $2 GROUP BY 1, 2";
        let end = Time::end_of(day).min(Time::NEVER.plus(-1));
        let later = column(&self.query(sql, &[&environment.name(), &end.date(), &end.utc()]).await?, earnings);
        let later: HashMap<_, _> = later.iter().map(|it| ((&it.creator, &it.currency), it)).collect();
        let mut all = self.all_earnings(environment, end).await?;
        for it in &mut all {
            if let Some(later) = later.get(&(&it.creator, &it.currency)).map(|it| (it.held, it.payable, it.paid)) {
                (it.held, it.payable, it.paid) = (it.held - later.0, it.payable - later.1, it.paid - later.2);
            }
        }
        all.retain(|it| [it.held, it.payable, it.paid] != [0; 3]);
        Ok(all)
    }

    /// Those of every creator who has ever earned.
    pub async fn all_earnings(&self, environment: Environment, at: Time) -> Result<Vec<Earnings>> {
        let sql = "SELECT creator FROM earnings WHERE environment = $1 AND shift = $2
            UNION SELECT creator FROM earnings_pending WHERE environment = $1 ORDER BY 1";
        let creators = column(&self.query(sql, &[&environment.name(), &SHIFTS[3]]).await?, |row| row.text(0));
        self.earnings(environment, &creators, at).await
    }
}
