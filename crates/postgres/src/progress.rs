//! What a task keeps between its runs.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Connection, Result};

impl Connection {
    pub async fn progress<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let row = self.optional("SELECT state FROM progress WHERE name = $1", &[&name]).await?;
        Ok(row.map(|row| serde_json::from_value(row.get(0))).transpose()?)
    }

    /// Removes and returns the rows whose names begin with `prefix`.
    pub async fn take_progress(&self, prefix: &str) -> Result<Vec<(String, serde_json::Value)>> {
        let rows =
            self.query("DELETE FROM progress WHERE starts_with(name, $1) RETURNING name, state", &[&prefix]).await?;
        Ok(rows.iter().map(|row| (row.get(0), row.get(1))).collect())
    }

    pub async fn save_progress(&self, name: &str, state: &(impl Serialize + Sync)) -> Result<()> {
        let sql = "INSERT INTO progress VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET state = excluded.state";
        self.execute(sql, &[&name, &serde_json::to_value(state)?]).await.map(drop)
    }
}
