//! The answers to commands, by their idempotency keys.

use std::collections::HashMap;

use uuid::Uuid;

use crate::columns::column;
use crate::{Connection, Result, Tx};

#[derive(Clone, Debug)]
pub struct Remembered {
    /// A hash of the request.
    pub request: Uuid,
    pub response: String,
}

impl Connection {
    pub async fn recall(&self, keys: &[Uuid]) -> Result<HashMap<Uuid, Remembered>> {
        let rows =
            self.query("SELECT key, request, response FROM idempotency_keys WHERE key = ANY ($1)", &[&keys]).await?;
        Ok(rows.iter().map(|row| (row.get(0), Remembered { request: row.get(1), response: row.get(2) })).collect())
    }
}

impl Tx {
    /// Two commands that race for one key conflict here, and the loser finds the winner's answer on its retry.
    pub async fn remember_and_commit(self, answers: &[(Uuid, Remembered)]) -> Result<()> {
        let sql = "INSERT INTO idempotency_keys SELECT * FROM unnest($1::uuid[], $2::uuid[], $3::text[]) ORDER BY 1";
        let (keys, requests) = (column(answers, |answer| answer.0), column(answers, |answer| answer.1.request));
        self.execute_and_commit(sql, &[&keys, &requests, &column(answers, |answer| &answer.1.response)]).await
    }
}
