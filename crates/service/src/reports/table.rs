//! A table of text and numbers, and its CSV form.

use serde::ser::{Serialize, SerializeMap, Serializer};
use tillbook_ledger::money;

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(untagged)]
pub enum Cell {
    Text(String),
    /// A decimal that Tillbook wrote, so it is safe in a spreadsheet even with a minus sign.
    Amount(String),
    Count(i64),
    Empty,
}

impl Cell {
    pub fn text(text: impl ToString) -> Self {
        Some(text.to_string()).filter(|text| !text.is_empty()).map_or(Self::Empty, Self::Text)
    }

    pub fn amount(amount: impl Into<i128>, unit: &str) -> Self {
        Self::Amount(money::format(amount, unit))
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Amount(_) | Self::Count(_))
    }

    /// Text that a spreadsheet would run as a formula gets a leading apostrophe.
    pub fn for_spreadsheet(&self) -> String {
        match self {
            Self::Text(text)
                if text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']) =>
            {
                format!("'{text}")
            }
            other => other.to_string(),
        }
    }
}

impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Text(text) | Self::Amount(text) => f.write_str(text),
            Self::Count(count) => count.fmt(f),
            Self::Empty => Ok(()),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub columns: Vec<&'static str>,
    pub rows: Vec<Vec<Cell>>,
}

/// One row as a JSON object, with its columns in order.
pub struct Object<'a>(&'a [&'static str], &'a [Cell]);

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.0.len()))?;
        self.0.iter().zip(self.1).try_for_each(|(column, cell)| map.serialize_entry(column, cell))?;
        map.end()
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.objects().serialize(serializer)
    }
}

impl Report {
    pub fn new(columns: &[&'static str], rows: Vec<Vec<Cell>>) -> Self {
        Self { columns: columns.to_vec(), rows }
    }

    pub fn objects(&self) -> Vec<Object<'_>> {
        self.rows.iter().map(|row| Object(&self.columns, row)).collect()
    }

    /// The cell of `row` in the column with this name.
    pub fn cell<'a>(&self, row: &'a [Cell], column: &str) -> &'a Cell {
        self.columns.iter().position(|name| *name == column).map_or(&Cell::Empty, |index| &row[index])
    }

    pub fn to_csv(&self) -> Vec<u8> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let written = writer.write_record(&self.columns).and_then(|()| {
            self.rows.iter().try_for_each(|row| writer.write_record(row.iter().map(Cell::for_spreadsheet)))
        });
        written.expect("every row has a cell for each column");
        writer.into_inner().expect("memory takes any bytes")
    }
}
