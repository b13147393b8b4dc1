//! API keys and console sessions. Only hashes of them are stored.

use tillbook_ledger::{Text, Time};
use tokio_postgres::Row;

use crate::columns::{Columns, column};
use crate::{Connection, Result};

#[derive(Clone, Debug)]
pub struct StoredKey {
    pub name: Text,
    pub role: Text,
    pub created_at: Time,
    pub revoked_at: Option<Time>,
}

const KEY: &str = "SELECT name, role, created_at, revoked_at FROM api_keys";

fn key(row: &Row) -> StoredKey {
    StoredKey { name: row.text(0), role: row.text(1), created_at: row.time(2), revoked_at: row.maybe_time(3) }
}

impl Connection {
    /// False if the name is taken. A revoked key keeps its name, since events record it.
    pub async fn add_key(&self, name: &str, role: &str, hash: &[u8]) -> Result<bool> {
        let sql = "INSERT INTO api_keys (name, role, hash) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        Ok(self.execute(sql, &[&name, &role, &hash]).await? > 0)
    }

    pub async fn revoke_key(&self, name: &str) -> Result<bool> {
        Ok(self
            .execute("UPDATE api_keys SET revoked_at = coalesce(revoked_at, now()) WHERE name = $1", &[&name])
            .await?
            > 0)
    }

    pub async fn keys(&self) -> Result<Vec<StoredKey>> {
        Ok(column(&self.query(&format!("{KEY} ORDER BY created_at"), &[]).await?, key))
    }

    pub async fn live_key(&self, hash: &[u8]) -> Result<Option<StoredKey>> {
        Ok(self.optional(&format!("{KEY} WHERE hash = $1 AND revoked_at IS NULL"), &[&hash]).await?.as_ref().map(key))
    }

    pub async fn add_session(&self, hash: &[u8], key_hash: &[u8], hours: i32) -> Result<()> {
        let sql = "WITH ended AS (DELETE FROM sessions WHERE expires_at < now())
            INSERT INTO sessions VALUES ($1, $2, now() + make_interval(hours => $3))";
        self.execute(sql, &[&hash, &key_hash, &hours]).await.map(drop)
    }

    /// The hash of the key that began the session.
    pub async fn session(&self, hash: &[u8]) -> Result<Option<Vec<u8>>> {
        let row =
            self.optional("SELECT key_hash FROM sessions WHERE hash = $1 AND expires_at > now()", &[&hash]).await?;
        Ok(row.map(|row| row.get(0)))
    }

    /// Returns what `session` would have.
    pub async fn end_session(&self, hash: &[u8]) -> Result<Option<Vec<u8>>> {
        let sql = "DELETE FROM sessions WHERE hash = $1 AND expires_at > now() RETURNING key_hash";
        Ok(self.optional(sql, &[&hash]).await?.map(|row| row.get(0)))
    }
}
