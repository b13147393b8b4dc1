//! Finds a table's header, and reads its rows one at a time.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{Chain, Cursor, Read, Take};
use std::rc::Rc;

use csv::ByteRecord;
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use crate::{Error, Result, number, quoted};

/// The header must lie within this many bytes of the start.
const SAMPLE_BYTES: u64 = 1 << 16;
const MAX_ROW_BYTES: u64 = 1 << 20;
const MICROS: i64 = 1_000_000;

/// What people call a row in which they have added up the others.
const TOTALS: [&str; 10] =
    ["total", "totals", "grandtotal", "subtotal", "sum", "summe", "gesamt", "somme", "totale", "suma"];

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
    /// For a layout whose header cannot be relied on.
    pub fn at(index: usize, name: &'static str) -> Self {
        Self { index, name }
    }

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

/// How a file writes its numbers, as far as it has been read.
#[derive(Debug, Default)]
struct Style {
    decimal_mark: Cell<Option<char>>,
    /// Its cells show both marks, so it says nothing about one that could have either.
    is_mixed: Cell<bool>,
    /// Spreadsheets separate with semicolons where the decimal mark is a comma.
    has_semicolons: bool,
    /// The first line with a number that was read by `decimal_mark` alone.
    relied_on_at: Cell<Option<u64>>,
}

#[derive(Clone, Debug, Default)]
pub struct Row {
    record: ByteRecord,
    style: Rc<Style>,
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

    /// The column of the cell that is not empty and has `count` such cells before it.
    pub fn nth_filled(&self, count: usize, name: &'static str) -> Column {
        let index = (0..self.record.len()).filter(|index| !self.record[*index].trim_ascii().is_empty()).nth(count);
        Column { index: index.unwrap_or(usize::MAX), name }
    }

    /// Whether someone has added it to sum the others: it has only numbers, after such a label or an empty first cell.
    pub fn is_added_total(&self) -> bool {
        let is_number = |cell: std::borrow::Cow<str>| number::number(&cell, Some('.')).is_ok();
        if self.record.get(0).is_some_and(|first| first.trim_ascii().is_empty()) && self.filled().all(is_number) {
            return true;
        }
        // Nearly every row fails the first of these, which is the cheaper.
        self.filled().skip(1).all(is_number) && self.is_labelled_total()
    }

    /// Whether its first cell is a word for a total.
    pub fn is_labelled_total(&self) -> bool {
        self.filled().next().is_some_and(|label| TOTALS.contains(&&*normal(&label)))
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
        let Style { decimal_mark, is_mixed, relied_on_at, .. } = &*self.style;
        let usual = decimal_mark.get().filter(|_| !is_mixed.get());
        let value = number::number(text, usual).map_err(|cause| self.fault(column, cause))?;
        if number::doubtful_mark(text).is_some() {
            relied_on_at.set(relied_on_at.get().or(Some(self.line)));
        } else if usual.is_some() && number::mark_of_number(text).is_some_and(|shown| Some(shown) != usual) {
            is_mixed.set(true);
            if let Some(line) = relied_on_at.get() {
                let cause =
                    format!("has another decimal mark than the rest, so a number on line {line} {}", number::AMBIGUOUS);
                return Err(self.fault(column, cause));
            }
        }
        Ok(value)
    }

    /// A count such as 1,200 has thousands, since it would not be whole otherwise.
    pub fn whole(&self, column: Column) -> Result<i64> {
        let text = self.text(column)?;
        let Style { decimal_mark, is_mixed, has_semicolons, .. } = &*self.style;
        let is_undecided = decimal_mark.get().is_none() || is_mixed.get();
        let has_thousands = |mark| !text.ends_with("000") || mark == ',' && !has_semicolons && !is_mixed.get();
        let number = match number::doubtful_mark(text) {
            Some(mark) if is_undecided && has_thousands(mark) => self.number_in(column, &text.replace(mark, ""))?,
            Some(mark) if decimal_mark.get() == Some(mark) && text.ends_with("000") => {
                return Err(self.fault(column, "could have decimals or thousands; write it with digits alone"));
            }
            _ => self.number(column)?,
        };
        number.to_i64().filter(|_| number.is_integer()).ok_or_else(|| self.fault(column, "is not a whole number"))
    }

    /// Millionths of a currency whose smallest coin is `minor_unit` of them. Yen have no decimals, so whatever the rest
    /// of a file shows, 1.500 may be thousands.
    pub fn money(&self, column: Column, minor_unit: impl Fn() -> i64) -> Result<i64> {
        let micros = self.micros(column)?;
        let doubtful_mark = number::doubtful_mark(self.text(column)?);
        let was_read_as_decimals = doubtful_mark.is_some() && doubtful_mark == self.style.decimal_mark.get();
        if was_read_as_decimals && minor_unit() == MICROS {
            return Err(self.fault(column, number::AMBIGUOUS));
        }
        Ok(micros)
    }

    /// Millionths, rounded: a spreadsheet may write 0.30 as 0.30000000000000004.
    pub fn micros(&self, column: Column) -> Result<i64> {
        let micros = self.number(column)?.checked_mul(MICROS.into()).and_then(|micros| micros.round().to_i64());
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
        let style = Style {
            decimal_mark: marks.first().copied().into(),
            is_mixed: (marks.len() > 1).into(),
            has_semicolons: separator == b';',
            relied_on_at: None.into(),
        };
        let row = Row { style: style.into(), ..Row::default() };
        let has_crlf = sample.split(|byte| *byte == b'\n').next().is_some_and(|line| line.ends_with(b"\r"));
        let reader = reader(separator, Cursor::new(sample).chain(text).take(0));
        let mut table = Self { reader, has_crlf, row, header: Header(Vec::new()), preamble: Vec::new() };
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
        let Style { decimal_mark, has_semicolons, .. } = &*self.row.style;
        decimal_mark.set(decimal_mark.get().or((!has_semicolons).then_some('.')));
    }

    /// The next row that is not empty.
    pub fn next_row(&mut self) -> Result<Option<&Row>> {
        Ok(self.advance()?.then_some(&self.row))
    }

    fn advance(&mut self) -> Result<bool> {
        loop {
            self.reader.get_mut().set_limit(MAX_ROW_BYTES);
            let found = self.reader.read_byte_record(&mut self.row.record)?;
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Reads the second row's cell, in a file whose first row shows its decimal mark.
    fn second_row<T>(file: &str, read: impl Fn(&Row, Column) -> Result<T>) -> Result<T> {
        let mut text = file.as_bytes();
        let mut table = Table::open(&mut text, |header| header.has(&["amount"]))?.unwrap();
        let column = table.header.find("amount").unwrap();
        table.next_row()?;
        read(table.next_row()?.unwrap(), column)
    }

    #[test]
    fn round_thousands_are_never_read_as_decimals() {
        let yen = |row: &Row, column| row.money(column, || MICROS);
        assert!(second_row("id;amount\n1;12.50\n2;2.000\n", yen).is_err());
        assert_eq!(second_row("id;amount\n1;12.50\n2;2,000\n", yen).unwrap(), 2000 * MICROS);
        assert!(second_row("id;amount\n1;12,50\n2;1,000\n", Row::whole).is_err());
        assert_eq!(second_row("id;amount\n1;12,50\n2;1.000\n", Row::whole).unwrap(), 1000);
    }
}
