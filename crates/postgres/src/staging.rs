//! Holds an import's rows in a temporary table, so that they are checked as a set without filling memory.

use futures_util::{Stream, StreamExt};
use tillbook_ledger::{Text, Time};
use uuid::Uuid;

use crate::columns::column;
use crate::connection::Params;
use crate::{Connection, Result};

#[derive(Debug)]
pub struct Staged {
    /// Rows are read back in this order.
    pub place: i64,
    pub line: i64,
    /// The key and stream of the event that shows the row to have been imported.
    pub key: Uuid,
    pub stream: Uuid,
    /// As (alias, customer).
    pub alias: Option<(Text, Text)>,
    pub expires_at: Option<Time>,
    /// For a purchase: its transaction id or, where that is not known, its stream.
    pub transaction_id: Option<Text>,
    pub purchase: Option<Uuid>,
    pub body: String,
}

#[derive(Clone, Copy, Debug, strum::FromRepr)]
#[repr(i32)]
pub enum Clash {
    RepeatedId,
    ChangedSinceImport,
    AliasInFile,
    AliasInBooks,
    Expired,
}

/// Owns its connection, since the table lives there.
pub struct Staging(Connection);

impl Staging {
    pub async fn new(connection: Connection) -> Result<Self> {
        let sql = r#"DROP TABLE IF EXISTS pg_temp.staged;
            CREATE TEMPORARY TABLE staged (
                place bigint PRIMARY KEY, line bigint, key uuid, stream uuid,
                alias text COLLATE "C", customer text COLLATE "C", expires_at timestamptz, body text,
                transaction_id text COLLATE "C", purchase uuid
            )"#;
        connection.client().batch_execute(sql).await?;
        Ok(Self(connection))
    }

    pub async fn add(&self, rows: &[Staged]) -> Result<()> {
        let sql = "INSERT INTO staged SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::uuid[], $4::uuid[],
            $5::text[], $6::text[], $7::timestamptz[], $8::text[], $9::text[], $10::uuid[])";
        let params: Params = &[
            &column(rows, |row| row.place),
            &column(rows, |row| row.line),
            &column(rows, |row| row.key),
            &column(rows, |row| row.stream),
            &column(rows, |row| row.alias.as_ref().map(|it| it.0.as_str())),
            &column(rows, |row| row.alias.as_ref().map(|it| it.1.as_str())),
            &column(rows, |row| row.expires_at.map(Time::utc)),
            &column(rows, |row| &row.body),
            &column(rows, |row| row.transaction_id.as_deref()),
            &column(rows, |row| row.purchase),
        ];
        self.0.execute(sql, params).await.map(drop)
    }

    /// Each row that clashes, as its line, the clash, and the earlier line that it clashes with, if any.
    pub async fn clashes(&self) -> Result<impl Stream<Item = Result<(i64, Clash, Option<i64>)>> + use<>> {
        self.0.client().batch_execute("ANALYZE staged").await?;
        let sql = "SELECT line, 0, first FROM (SELECT line, min(line) OVER (PARTITION BY key) AS first FROM staged) s
                WHERE line > first
            UNION ALL SELECT s.line, 1, NULL FROM staged s JOIN events e USING (key) WHERE e.stream <> s.stream
            UNION ALL SELECT line, 2, first FROM (
                SELECT line, customer, first_value(line) OVER same AS first, first_value(customer) OVER same AS owner
                FROM staged WHERE alias IS NOT NULL WINDOW same AS (PARTITION BY alias ORDER BY line)
            ) s WHERE customer <> owner
            UNION ALL SELECT s.line, 3, NULL
                FROM staged s JOIN customers a ON a.id = s.alias LEFT JOIN customers c ON c.id = s.customer
                WHERE a.alias_of <> coalesce(c.alias_of, s.customer)
            UNION ALL SELECT line, 4, NULL FROM staged s
                WHERE expires_at <= now() AND NOT EXISTS (SELECT FROM events e WHERE e.key = s.key)
            ORDER BY 1, 2";
        let clash = |number| Clash::from_repr(number).expect("the statement numbers the variants");
        let rows = self.0.client().query_raw(sql, [0_i32; 0]).await?;
        Ok(rows.map(move |row| Ok(row.map(|row| (row.get(0), clash(row.get(1)), row.get(2)))?)))
    }

    /// Drops the rows that an earlier import brought in, and counts them. A purchase stays if the books lack it, or
    /// if its job, which has the row's key as its id, was given up.
    pub async fn drop_imported(&self) -> Result<u64> {
        let sql = "DELETE FROM staged s USING events e WHERE e.key = s.key AND (
            s.transaction_id IS NULL AND s.purchase IS NULL
            OR NOT EXISTS (SELECT FROM jobs WHERE id = s.key AND given_up_at IS NOT NULL) AND (
                EXISTS (SELECT FROM named_charges WHERE name = s.transaction_id)
                OR EXISTS (SELECT FROM charges WHERE stream = s.purchase)
            )
        )";
        self.0.execute(sql, &[]).await
    }

    /// How many of the rows were imported before.
    pub async fn count_imported(&self) -> Result<u64> {
        Ok(self.0.one("SELECT count(*) FROM staged JOIN events USING (key)", &[]).await?.get::<_, i64>(0) as u64)
    }

    /// The next rows, as (place, body).
    pub async fn after(&self, place: i64, limit: i64) -> Result<Vec<(i64, String)>> {
        let sql = "SELECT place, body FROM staged WHERE place > $1 ORDER BY place LIMIT $2";
        Ok(column(&self.0.query(sql, &[&place, &limit]).await?, |row| (row.get(0), row.get(1))))
    }

    pub async fn finish(self) -> Result<()> {
        Ok(self.0.client().batch_execute("DROP TABLE staged").await?)
    }
}
