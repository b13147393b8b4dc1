//! The times at which customers' access may run out.

use tillbook_ledger::{Environment, Text, Time};

use crate::columns::{Columns, column};
use crate::{Connection, Result};

#[derive(Clone, Debug)]
pub struct Ending {
    pub environment: Environment,
    pub customer: Text,
    pub at: Time,
}

impl Connection {
    /// Those after `after` and by `through`, earliest first.
    pub async fn endings(&self, after: Time, through: Time, limit: i64) -> Result<Vec<Ending>> {
        let sql = "SELECT environment, customer, access_until FROM charges
            WHERE access_until < '9999-01-01Z' AND access_until > $1 AND access_until <= $2 AND customer IS NOT NULL
            UNION ALL SELECT environment, customer, ends_at FROM moved_endings WHERE ends_at > $1 AND ends_at <= $2
            ORDER BY access_until FETCH FIRST ($3::bigint) ROWS WITH TIES";
        let rows = self.query(sql, &[&after.utc(), &through.utc(), &limit]).await?;
        rows.iter()
            .map(|row| Ok(Ending { environment: row.named(0)?, customer: row.text(1), at: row.time(2) }))
            .collect()
    }

    /// Notes endings that no charge has of its own.
    pub async fn expect_endings(&self, endings: &[Ending]) -> Result<()> {
        if endings.is_empty() {
            return Ok(());
        }
        let sql = "INSERT INTO moved_endings SELECT * FROM unnest($1::timestamptz[], $2::text[], $3::text[])
            ON CONFLICT DO NOTHING";
        let times = column(endings, |ending| ending.at.utc());
        let environments = column(endings, |ending| ending.environment.name());
        let customers = Vec::from_iter(endings.iter().map(|ending| ending.customer.as_str()));
        self.execute(sql, &[&times, &environments, &customers]).await.map(drop)
    }

    pub async fn forget_endings(&self, before: Time) -> Result<()> {
        self.execute("DELETE FROM moved_endings WHERE ends_at < $1", &[&before.utc()]).await.map(drop)
    }
}
