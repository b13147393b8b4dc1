//! Turns the sheets of an `.xlsx` workbook into text, so that they are read like any other table.

use std::fs::File;
use std::io::{Read, Seek};

use calamine::{DataRef, Reader, SheetType, Xlsx};
use chrono::NaiveTime;

use crate::archive::too_large;
use crate::{Header, Result, Table};

/// A spreadsheet keeps 15 digits of a number.
const LEAST_ROUNDED: f64 = 1e15;

pub struct Sheet {
    pub name: String,
    /// Tab-separated, with each row on the line of its number.
    pub text: File,
}

fn number(value: f64) -> String {
    if value.abs() >= LEAST_ROUNDED {
        return format!("{value:E}").replace('E', "E+");
    }
    let text = value.to_string();
    // Just three decimals could be taken for thousands.
    if text.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3) { text + "0" } else { text }
}

fn text(cell: &DataRef) -> String {
    match cell {
        DataRef::Empty => String::new(),
        DataRef::Int(value) => value.to_string(),
        DataRef::Float(value) => number(*value),
        DataRef::Bool(value) => value.to_string(),
        DataRef::SharedString(text) => text.to_string(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::Error(error) => error.to_string(),
        DataRef::DateTime(value) => match value.as_datetime() {
            Some(time) if time.time() == NaiveTime::MIN => time.date().to_string(),
            Some(time) => time.to_string(),
            None => number(value.as_f64()),
        },
    }
}

/// Cells are read one at a time, since a stray one in a far corner would make a whole grid huge.
fn convert(workbook: &mut Xlsx<impl Read + Seek>, name: &str, left: &mut u64) -> Result<File> {
    let mut writer = csv::WriterBuilder::new().delimiter(b'\t').flexible(true).from_writer(tempfile::tempfile()?);
    let mut cells = workbook.worksheet_cells_reader(name)?;
    let mut row: Vec<String> = Vec::new();
    let mut row_index = 0;
    while let Some(cell) = cells.next_cell()? {
        let (its_row, column) = cell.get_position();
        let text = text(cell.get_value());
        if text.is_empty() {
            continue;
        }
        let skipped = u64::from(its_row.saturating_sub(row_index)) + u64::from(column).saturating_sub(row.len() as u64);
        *left = left.checked_sub(skipped + text.len() as u64).ok_or_else(too_large)?;
        while row_index < its_row {
            writer.write_record(row.drain(..))?;
            row_index += 1;
        }
        row.resize(column as usize, String::new());
        row.push(text);
    }
    writer.write_record(row)?;
    let mut file = writer.into_inner().map_err(|error| error.into_error())?;
    file.rewind()?;
    Ok(file)
}

/// The sheets that have a wanted header or, if none has, the first. Others hold someone's notes or sums.
pub fn sheets(file: impl Read + Seek, is_header: &dyn Fn(&Header) -> bool, mut left: u64) -> Result<Vec<Sheet>> {
    let mut workbook = Xlsx::new(file)?;
    let listed = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let mut wanted = Vec::new();
    let mut first_other = None;
    for name in Vec::from_iter(listed.map(|sheet| sheet.name.clone())) {
        let mut text = convert(&mut workbook, &name, &mut left)?;
        let has_header = Table::open(&mut text, is_header)?.is_some();
        text.rewind()?;
        if has_header {
            wanted.push(Sheet { name, text });
        } else if first_other.is_none() {
            first_other = Some(Sheet { name, text });
        }
    }
    Ok(if wanted.is_empty() { Vec::from_iter(first_other) } else { wanted })
}
