//! Reads an import file, CSV or JSON Lines, as rows of named fields.

use std::borrow::Cow;
use std::cell::Cell;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use serde_json::{Map, Value};
use tillbook_ledger::money;
use tillbook_tabular::{Column, Error, Header, Result, Row, Table, each_file, normal, quoted};

const FIELDS: [&str; 19] = [
    "id",
    "type",
    "environment",
    "customer",
    "wallet",
    "amount",
    "promotional",
    "expires_at",
    "creator",
    "currency",
    "payable_at",
    "alias",
    "store",
    "app",
    "transaction_id",
    "original_transaction_id",
    "purchase_token",
    "kind",
    "fulfilled",
];
const MAX_LINE_BYTES: u64 = 1 << 20;

/// One row, which knows the fields that have been read from it.
pub struct Fields<'a> {
    cells: Cells<'a>,
    read: Cell<[bool; FIELDS.len()]>,
}

enum Cells<'a> {
    Csv(&'a Row, &'a [Column; FIELDS.len()]),
    Json(u64, Map<String, Value>),
}

fn index(name: &str) -> usize {
    FIELDS.iter().position(|field| *field == name).expect("only listed fields are read")
}

fn column(columns: &[Column], name: &str) -> Column {
    columns[index(name)]
}

impl<'a> Fields<'a> {
    fn new(cells: Cells<'a>) -> Self {
        Self { cells, read: Cell::default() }
    }

    pub fn is_csv(&self) -> bool {
        matches!(self.cells, Cells::Csv(..))
    }

    fn note_read(&self, name: &str) {
        let mut read = self.read.get();
        read[index(name)] = true;
        self.read.set(read);
    }

    /// A value that nothing has read would be dropped without a word.
    pub fn refuse_unread(&self) -> Result<()> {
        for (name, is_read) in FIELDS.into_iter().zip(self.read.get()) {
            if !is_read && !self.text(name)?.is_empty() {
                return Err(self.fault(name, "is not used by this kind of row; leave it empty"));
            }
        }
        Ok(())
    }

    pub fn line(&self) -> u64 {
        match &self.cells {
            Cells::Csv(row, _) => row.line,
            Cells::Json(line, _) => *line,
        }
    }

    /// Empty when the field is absent.
    pub fn text(&self, name: &str) -> Result<Cow<'_, str>> {
        self.note_read(name);
        match &self.cells {
            Cells::Csv(row, columns) => row.text(column(*columns, name)).map(Cow::from),
            Cells::Json(_, object) => match object.get(name).unwrap_or(&Value::Null) {
                Value::Null => Ok("".into()),
                Value::String(text) => Ok(text.into()),
                Value::Array(_) | Value::Object(_) => Err(self.fault(name, "must be text, a number, true or false")),
                Value::Number(number) if number.is_f64() && name != "amount" => Err(self.fault(name, "must be text")),
                other => Ok(other.to_string().into()),
            },
        }
    }

    /// For JSON, which has one way to write a number.
    fn number(&self, name: &str) -> Result<Decimal> {
        Decimal::from_str_exact(&self.text(name)?).map_err(|_| self.fault(name, "is not a number"))
    }

    pub fn whole(&self, name: &str) -> Result<i64> {
        self.note_read(name);
        match &self.cells {
            Cells::Csv(row, columns) => row.whole(column(*columns, name)),
            Cells::Json(..) => {
                let number = self.number(name)?;
                number.to_i64().filter(|_| number.is_integer()).ok_or_else(|| self.fault(name, "is not a whole number"))
            }
        }
    }

    /// Millionths of the currency.
    pub fn money(&self, name: &str, currency: &str) -> Result<i64> {
        if let Cells::Csv(row, columns) = &self.cells {
            self.note_read(name);
            return row.money(column(*columns, name), || money::minor_unit(currency));
        }
        money::to_micros(self.number(name)?)
            .ok_or_else(|| self.fault(name, "is too large, or has more than six decimals"))
    }

    pub fn fault(&self, name: &str, cause: impl std::fmt::Display) -> Error {
        match &self.cells {
            Cells::Csv(row, columns) => row.fault(column(*columns, name), cause),
            Cells::Json(line, object) => {
                let value = object.get(name).map(|value| value.as_str().map_or_else(|| value.to_string(), Into::into));
                Error(format!("line {line}: {name} {} {cause}", quoted(&value.unwrap_or_default())))
            }
        }
    }
}

/// A misspelt `expires_at` must not make coins last for ever.
fn unknown(name: &str) -> String {
    format!("{} is not a field of an import; remove it, or name it one of {}", quoted(name), FIELDS.join(", "))
}

fn is_header(header: &Header) -> bool {
    header.has(&["id", "type"])
}

/// Whether a column is one that people add for themselves. No misspelling of a field looks like these.
fn is_for_people(name: &str) -> bool {
    name.is_empty() || ["note", "comment", "remark", "memo"].iter().any(|word| name.contains(word))
}

/// Calls `take` with each row, or with why it cannot be read. An error is about the whole file.
pub fn each_row(path: &Path, mut take: impl FnMut(Result<Fields>) -> Result<()>) -> Result<()> {
    let mut is_first = true;
    each_file(path, is_header, |_, text| {
        if !std::mem::take(&mut is_first) {
            return Err(Error("it must hold one table, and has more".into()));
        }
        let mut text = BufReader::new(text);
        if text.fill_buf()?.trim_ascii_start().starts_with(b"{") {
            json_lines(text, &mut take)
        } else {
            csv(&mut text, &mut take)
        }
    })
}

fn csv(text: &mut dyn Read, take: &mut impl FnMut(Result<Fields>) -> Result<()>) -> Result<()> {
    let table = Table::open(text, is_header)?;
    let mut table =
        table.ok_or_else(|| Error("it is neither JSON Lines nor CSV with `id` and `type` columns".into()))?;
    let header = table.header.clone();
    if let Some(name) = header.names().iter().find(|name| !is_for_people(name) && !FIELDS.map(normal).contains(name)) {
        return Err(Error(unknown(name)));
    }
    FIELDS.into_iter().filter(|name| header.has(&[name])).try_for_each(|name| header.require([name]).map(drop))?;
    let columns = FIELDS.map(|name| header.find(name).unwrap_or(Column::absent(name)));
    while let Some(row) = table.next_row()? {
        // A row without a type is no row of an import, so a total may have notes beside its numbers.
        let has_type = row.text(column(&columns, "type")).is_ok_and(|kind| !kind.is_empty());
        if row.is_added_total() || !has_type && row.is_labelled_total() {
            continue;
        }
        let overflow =
            || Error(format!("line {}: a cell has no column; quote cells that hold the separator", row.line));
        take(if row.overflows(&header) { Err(overflow()) } else { Ok(Fields::new(Cells::Csv(row, &columns))) })?;
    }
    Ok(())
}

fn json_lines(mut text: impl BufRead, take: &mut impl FnMut(Result<Fields>) -> Result<()>) -> Result<()> {
    let mut bytes = Vec::new();
    for line in 1.. {
        bytes.clear();
        match text.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)? as u64 {
            0 => break,
            MAX_LINE_BYTES => return Err(Error(format!("line {line} is too long; give each row a line of its own"))),
            _ if bytes.trim_ascii().is_empty() => continue,
            _ => {}
        }
        let object = serde_json::from_slice::<Map<String, Value>>(&bytes).map_err(|_| "it is not a JSON object".into());
        let fields = object.and_then(|object| match object.keys().find(|name| !FIELDS.contains(&name.as_str())) {
            Some(name) => Err(unknown(name)),
            None => Ok(Fields::new(Cells::Json(line, object))),
        });
        take(fields.map_err(|cause| Error(format!("line {line}: {cause}"))))?;
    }
    Ok(())
}
