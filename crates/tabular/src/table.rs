//! Finds a table's header, and reads its rows one at a time.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{Chain, Cursor, Read, Take};

use csv::ByteRecord;
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use crate::{Error, Result, number, quoted};

/// The header must lie within this many bytes of the start.
const SAMPLE_BYTES: u64 = 1 << 16;
const MAX_ROW_BYTES: u64 = 1 << 20;

/// A name without case, spaces or punctuation.
pub fn normal(name: &str) -> String {
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[derive(Clone, Copy, Debug)]
pub struct Column {
    index: usize,
    name: &'static str,
}

impl Column {
    /// Reads as empty in every row.
    pub fn absent(name: &'static str) -> Self {
        Self { index: usize::MAX, name }
    }
}

#[derive(Clone, Debug)]
pub struct Header(Vec<String>);

impl Header {
    pub fn of(row: &Row) -> Self {
        Self(row.record.iter().map(|name| normal(&String::from_utf8_lossy(name))).collect())
    }

    pub fn names(&self) -> &[String] {
        &self.0
    }

    /// `names` are the column's spellings, with `|` between them.
    pub fn find(&self, names: &'static str) -> Option<Column> {
        let position = |name| Some(Column { index: self.0.iter().position(|it| *it == normal(name))?, name });
        names.split('|').find_map(position)
    }

    pub fn has(&self, columns: &[&'static str]) -> bool {
        columns.iter().all(|names| self.find(names).is_some())
    }

    pub fn require<const N: usize>(&self, columns: [&'static str; N]) -> Result<[Column; N]> {
        let found = columns.map(|names| self.find(names).unwrap_or(Column::absent(names)));
        for Column { index, name } in found {
            match self.0.get(index).map(|own| self.0.iter().filter(|it| *it == own).count()) {
                Some(1) => {}
                Some(_) => return Err(Error(format!("the header has the column `{name}` twice"))),
                None => return Err(Error(format!("the header lacks the column `{}`", name.replace('|', "` or `")))),
            }
        }
        Ok(found)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Row {
    record: ByteRecord,
    decimal_mark: Option<char>,
    pub line: u64,
}

impl Row {
    /// The cells that are not empty.
    pub fn filled(&self) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
        self.record.iter().map(<[u8]>::trim_ascii).filter(|cell| !cell.is_empty()).map(String::from_utf8_lossy)
    }

    /// The column of the last cell that is not empty.
    pub fn last(&self, name: &'static str) -> Column {
        let index = (0..self.record.len()).rfind(|index| !self.record[*index].trim_ascii().is_empty());
        Column { index: index.unwrap_or(usize::MAX), name }
    }

    /// Whether a cell lies where the header has no name, as after a separator that should have been quoted.
    pub fn overflows(&self, header: &Header) -> bool {
        header.0.get(self.last("").index).is_none_or(String::is_empty)
    }

    fn bytes(&self, column: Column) -> &[u8] {
        self.record.iter().nth(column.index).unwrap_or_default()
    }

    pub fn text(&self, column: Column) -> Result<&str> {
        let text = str::from_utf8(self.bytes(column)).ok().filter(|text| !text.contains('\0'));
        text.map(str::trim).ok_or_else(|| self.fault(column, "is not UTF-8 text; save the file as CSV UTF-8"))
    }

    pub fn number(&self, column: Column) -> Result<Decimal> {
        self.number_in(column, self.text(column)?)
    }

    /// For a cell that holds more than the number.
    pub fn number_in(&self, column: Column, text: &str) -> Result<Decimal> {
        number::number(text, self.decimal_mark).map_err(|cause| self.fault(column, cause))
    }

    pub fn whole(&self, column: Column) -> Result<i64> {
        let whole = Some(self.number(column)?).filter(|number| number.is_integer()).and_then(|number| number.to_i64());
        whole.ok_or_else(|| self.fault(column, "is not a whole number"))
    }

    /// Millionths, rounded: a spreadsheet may write 0.30 as 0.30000000000000004.
    pub fn micros(&self, column: Column) -> Result<i64> {
        let micros = self.number(column)?.checked_mul(1_000_000.into()).and_then(|micros| micros.round().to_i64());
        micros.filter(|micros| micros.unsigned_abs() < 1 << 60).ok_or_else(|| self.fault(column, "is too large"))
    }

    pub fn fault(&self, column: Column, cause: impl Display) -> Error {
        let value = quoted(&String::from_utf8_lossy(self.bytes(column)));
        Error(format!("line {}: {} {value} {cause}", self.line, column.name))
    }
}

type Source<'a> = Take<Chain<Cursor<Vec<u8>>, &'a mut dyn Read>>;

pub struct Table<'a> {
    reader: csv::Reader<Source<'a>>,
    separator: u8,
    has_crlf: bool,
    row: Row,
    pub header: Header,
    /// The rows above the header.
    pub preamble: Vec<Row>,
}

fn reader<R: Read>(separator: u8, text: R) -> csv::Reader<R> {
    csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text)
}

impl<'a> Table<'a> {
    /// The separator is the one that makes a row satisfy `is_header`. None if there is no such row.
    pub fn open(text: &'a mut dyn Read, is_header: impl Fn(&Header) -> bool) -> Result<Option<Self>> {
        let mut sample = Vec::new();
        text.take(SAMPLE_BYTES).read_to_end(&mut sample)?;
        let found = b"\t,;|".iter().find_map(|separator| {
            let records = reader(*separator, &sample[..]).into_byte_records().map_while(|record| record.ok());
            let rows: Vec<Row> = records.map(|record| Row { record, ..Row::default() }).collect();
            let at = rows.iter().position(|row| is_header(&Header::of(row)))?;
            let cells = rows[at..].iter().flat_map(Row::filled);
            Some((*separator, BTreeSet::from_iter(cells.filter_map(|cell| number::mark_shown(&cell)))))
        });
        let Some((separator, marks)) = found else { return Ok(None) };
        let row = Row { decimal_mark: marks.first().copied().filter(|_| marks.len() == 1), ..Row::default() };
        let has_crlf = sample.split(|byte| *byte == b'\n').next().is_some_and(|line| line.ends_with(b"\r"));
        let reader = reader(separator, Cursor::new(sample).chain(text).take(0));
        let mut table = Self { reader, separator, has_crlf, row, header: Header(Vec::new()), preamble: Vec::new() };
        while table.advance()? {
            table.header = Header::of(&table.row);
            if is_header(&table.header) {
                return Ok(Some(table));
            }
            table.preamble.push(table.row.clone());
        }
        Ok(None)
    }

    /// For a layout whose maker writes decimal points, unless the file shows signs of another locale.
    pub fn expect_decimal_points(&mut self) {
        self.row.decimal_mark = self.row.decimal_mark.or((self.separator != b';').then_some('.'));
    }

    /// The next row that is not empty.
    pub fn next_row(&mut self) -> Result<Option<&Row>> {
        Ok(self.advance()?.then_some(&self.row))
    }

    fn advance(&mut self) -> Result<bool> {
        loop {
            self.reader.get_mut().set_limit(MAX_ROW_BYTES);
            let found = self.reader.read_byte_record(&mut self.row.record).map_err(|it| Error(it.to_string()))?;
            let line = self.row.record.position().map_or(0, csv::Position::line);
            if self.reader.get_ref().limit() == 0 {
                return Err(Error(format!("line {line}: the row does not end; look for a quote that is not closed")));
            }
            // A record's own position lies before any blank lines above it, and the reader stops before a CRLF's end.
            self.row.line = line.max(self.reader.position().line() - u64::from(!self.has_crlf));
            if !found || self.row.filled().next().is_some() {
                return Ok(found);
            }
        }
    }
}
