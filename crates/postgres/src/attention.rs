//! Reads what could not be read, and what a person has dismissed.

use std::collections::HashSet;

use tillbook_ledger::{Environment, Store, Text, Time};
use tokio_postgres::Row;
use uuid::Uuid;

use crate::columns::Columns;
use crate::{Connection, Result};

const UNDISMISSED: &str = "unreadable u WHERE NOT EXISTS (
    SELECT FROM dismissals d WHERE d.purchase = u.stream AND d.kind = 'unreadable' AND d.subject = u.n::text
)";

/// An event from a store that this release cannot read.
#[derive(Clone, Debug)]
pub struct Unreadable {
    pub stream: Uuid,
    pub n: i32,
    pub store: Store,
    pub kind: Text,
    pub delivery_id: Option<Text>,
    pub recorded_at: Time,
}

impl Connection {
    /// The newest that have not been dismissed.
    pub async fn unreadable(&self, environment: Environment, limit: i64) -> Result<Vec<Unreadable>> {
        let sql = format!(
            "SELECT stream, n, store, kind, delivery_id, recorded_at FROM {UNDISMISSED} AND environment = $1
            ORDER BY recorded_at DESC LIMIT $2"
        );
        let read = |row: &Row| {
            Ok(Unreadable {
                stream: row.get(0),
                n: row.get(1),
                store: row.named(2)?,
                kind: row.text(3),
                delivery_id: row.maybe_text(4),
                recorded_at: row.time(5),
            })
        };
        self.query(&sql, &[&environment.name(), &limit]).await?.iter().map(read).collect()
    }

    /// In production, and not dismissed.
    pub async fn count_unreadable(&self) -> Result<i64> {
        Ok(self.one(&format!("SELECT count(*) FROM {UNDISMISSED} AND environment = 'production'"), &[]).await?.get(0))
    }

    pub async fn dismissed_among(&self, items: &[Uuid]) -> Result<HashSet<Uuid>> {
        let rows = self.query("SELECT stream FROM dismissals WHERE stream = ANY ($1)", &[&items]).await?;
        Ok(rows.iter().map(|row| row.get(0)).collect())
    }
}
