//! Rows in PostgreSQL's binary format. One encoding serves COPY, upserts and the comparison in a rebuild.

use std::error::Error as StdError;
use std::ops::Range;
use std::pin::pin;

use bytes::{BufMut, Bytes, BytesMut};
use futures_util::{SinkExt, TryStreamExt};
use tillbook_ledger::{Text, Time};
use tokio_postgres::types::{IsNull, Kind, ToSql, Type, to_sql_checked};
use uuid::Uuid;

use crate::columns::column;
use crate::{Connection, Result};

const COPY_HEADER: &[u8] = b"PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0";
const COPY_TRAILER: &[u8] = &[0xff, 0xff];

#[derive(Debug)]
pub struct Table {
    pub name: &'static str,
    /// The leading columns, which make the primary key.
    pub key: &'static [&'static str],
    /// The rest, for a table whose rows are replaced.
    pub values: &'static [&'static str],
}

#[derive(Debug)]
pub struct Rows {
    pub table: &'static Table,
    bytes: BytesMut,
    rows: Vec<Range<usize>>,
}

/// Adds fields to the last row.
pub struct Fields<'a>(&'a mut Rows);

impl Fields<'_> {
    pub fn value(self, value: impl ToSql) -> Self {
        let Rows { bytes, rows, .. } = &mut *self.0;
        let start = bytes.len();
        bytes.put_i32(-1);
        // The scalars written here encode the same for any type, and cannot fail.
        if matches!(value.to_sql(&Type::TEXT, bytes), Ok(IsNull::No)) {
            let length = (bytes.len() - start - 4) as i32;
            bytes[start..start + 4].copy_from_slice(&length.to_be_bytes());
        }
        let row = rows.last_mut().expect("a row was begun");
        row.end = bytes.len();
        bytes[row.start + 1] += 1;
        self
    }

    pub fn time(self, time: impl Into<Option<Time>>) -> Self {
        self.value(time.into().map(Time::utc))
    }

    /// Empty text is null.
    pub fn text(self, text: &Text) -> Self {
        self.value(Some(text.as_str()).filter(|text| !text.is_empty()))
    }
}

/// The fields of an encoded row, each with its length.
fn fields(row: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = &row[2..];
    std::iter::from_fn(move || {
        let length = i32::from_be_bytes(*rest.first_chunk()?).max(0) as usize;
        rest.split_off(..4 + length)
    })
}

/// Every projection leads with its stream.
pub fn stream_of(row: &[u8]) -> Uuid {
    Uuid::from_slice(&row[6..22]).expect("16 bytes make a UUID")
}

impl Rows {
    pub fn new(table: &'static Table) -> Self {
        Self { table, bytes: BytesMut::new(), rows: Vec::new() }
    }

    pub fn row(&mut self) -> Fields<'_> {
        self.rows.push(self.bytes.len()..self.bytes.len() + 2);
        self.bytes.put_i16(0);
        Fields(self)
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.rows.iter().map(|row| &self.bytes[row.clone()])
    }

    pub fn retain(&mut self, keep: impl Fn(Uuid) -> bool) {
        self.rows.retain(|row| keep(stream_of(&self.bytes[row.clone()])));
    }

    /// Sorts the rows by key, and keeps the last written of each.
    pub fn settle(&mut self) {
        let key = |row: &Range<usize>| {
            let row = &self.bytes[row.clone()];
            &row[..2 + fields(row).take(self.table.key.len()).map(<[u8]>::len).sum::<usize>()]
        };
        self.rows.reverse();
        self.rows.sort_by_cached_key(key);
        self.rows.dedup_by(|a, b| key(a) == key(b));
    }

    pub async fn copy(&self, connection: &Connection) -> Result<()> {
        if self.rows.is_empty() {
            return Ok(());
        }
        let mut data = BytesMut::with_capacity(self.bytes.len() + 32);
        [COPY_HEADER].into_iter().chain(self.iter()).chain([COPY_TRAILER]).for_each(|bytes| data.put_slice(bytes));
        let statement =
            connection.client().prepare_cached(&format!("COPY {} FROM STDIN (FORMAT binary)", self.table.name)).await?;
        let mut sink = pin!(connection.client().copy_in(&statement).await?);
        sink.send(data.freeze()).await?;
        Ok(sink.finish().await.map(drop)?)
    }

    /// Costs more a row than COPY, but shares a round trip with other statements.
    pub async fn insert(&self, connection: &Connection) -> Result<()> {
        if self.rows.is_empty() {
            return Ok(());
        }
        let sql = format!("INSERT INTO {0} SELECT * FROM unnest($1::{0}[])", self.table.name);
        connection.execute(&sql, &[self]).await.map(drop)
    }

    /// The claim on a stream keeps other writers away, so this needs none of the locking of `ON CONFLICT`.
    pub async fn upsert(&self, connection: &Connection) -> Result<()> {
        if self.rows.is_empty() {
            return Ok(());
        }
        let Table { name, key, values } = self.table;
        let same = column(*key, |column| format!("old.{column} = new.{column}")).join(" AND ");
        let updates = column(*values, |column| format!("{column} = new.{column}")).join(", ");
        let sql = format!(
            "MERGE INTO {name} old USING unnest($1::{name}[]) new ON {same}
            WHEN MATCHED THEN UPDATE SET {updates} WHEN NOT MATCHED THEN INSERT VALUES (new.*)"
        );
        connection.execute(&sql, &[self]).await.map(drop)
    }
}

impl Table {
    /// The stored rows that meet `condition`, encoded as `Rows` would.
    pub async fn read(&self, connection: &Connection, condition: &str) -> Result<Vec<Bytes>> {
        let sql = format!("COPY (SELECT * FROM {} WHERE {condition}) TO STDOUT (FORMAT binary)", self.name);
        // The protocol sends one message for each row; the header comes with the first.
        let mut rows: Vec<Bytes> = connection.client().copy_out(&sql).await?.try_collect().await?;
        if let Some(first) = rows.first_mut() {
            *first = first.slice(COPY_HEADER.len()..);
        }
        rows.retain(|row| row.len() > COPY_TRAILER.len());
        Ok(rows)
    }
}

/// As an array of the table's row type, which differs from COPY's format only in naming each field's type.
impl ToSql for Rows {
    fn to_sql(&self, ty: &Type, out: &mut BytesMut) -> Result<IsNull, Box<dyn StdError + Sync + Send>> {
        let Kind::Array(element) = ty.kind() else { return Err("expected an array of rows".into()) };
        let Kind::Composite(columns) = element.kind() else { return Err("expected an array of rows".into()) };
        // One dimension, no nulls, the element's type, the length, and the lower bound.
        [1, 0, element.oid(), self.rows.len() as u32, 1].into_iter().for_each(|word| out.put_u32(word));
        for row in self.iter() {
            out.put_u32((row.len() + 2 + 4 * columns.len()) as u32);
            out.put_u32(columns.len() as u32);
            for (field, column) in fields(row).zip(columns) {
                out.put_u32(column.type_().oid());
                out.put_slice(field);
            }
        }
        Ok(IsNull::No)
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}
