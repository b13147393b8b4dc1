//! Writes the journal out, in constant memory.

use std::io::{self, Write};
use std::pin::pin;

use chrono::NaiveDate;
use futures_util::TryStreamExt;
use tillbook_ledger::entry::Account;
use tillbook_ledger::money;
use tillbook_postgres::journal::{Dimension, Line, Span};

use super::Cell;
use crate::Service;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Format {
    Csv,
    Hledger,
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Database(#[from] tillbook_postgres::Error),
    #[error(transparent)]
    Output(#[from] io::Error),
}

#[rustfmt::skip]
const COLUMNS: [&str; 18] = [
    "date", "entry", "kind", "account", "unit", "debit", "credit", "effective_at", "recorded_at", "store", "app",
    "product", "country", "reference", "customer", "creator", "cause", "estimated",
];

/// An entry or a day's summary, as either format needs it.
struct Transaction<'a> {
    date: NaiveDate,
    description: String,
    unit: &'a str,
    postings: Vec<(Account, i128)>,
    /// The CSV's cells between the date and the account, and after the amounts.
    cells: (Vec<Cell>, Vec<Cell>),
}

enum Writer<W: Write> {
    Csv(Box<csv::Writer<W>>),
    Hledger(W),
}

/// Keeps outside text from ending a line or starting a comment, where hledger would read tags and dates.
fn plain(text: &str) -> String {
    text.chars().map(|c| if c.is_alphanumeric() || " ._-@".contains(c) { c } else { '_' }).collect()
}

impl<W: Write> Writer<W> {
    fn write(&mut self, transaction: Transaction) -> io::Result<()> {
        let Transaction { date, description, unit, postings, cells: (before, after) } = transaction;
        match self {
            Self::Csv(writer) => {
                let texts = |cells: Vec<Cell>| Vec::from_iter(cells.iter().map(Cell::for_spreadsheet));
                let (date, before, after) = (date.to_string(), texts(before), texts(after));
                for (account, amount) in postings {
                    let side = |amount: i128| if amount > 0 { money::format(amount, unit) } else { String::new() };
                    let middle = [account.to_string(), Cell::text(unit).for_spreadsheet(), side(amount), side(-amount)];
                    writer.write_record([&date].into_iter().chain(&before).chain(&middle).chain(&after))?;
                }
                Ok(())
            }
            Self::Hledger(out) => {
                writeln!(out, "\n{date} {description}")?;
                postings.into_iter().try_for_each(|(account, amount)| {
                    writeln!(
                        out,
                        "    {}:{account}  {} \"{}\"",
                        account.class(),
                        money::format(amount, unit),
                        plain(unit)
                    )
                })
            }
        }
    }
}

fn entry(Line { stream, booked }: &Line) -> Transaction<'_> {
    let (label, id) = (&booked.entry.label, format!("{stream}/{}/{}", booked.n, booked.line));
    let named = [&label.product, &label.reference, &label.customer, &label.creator].map(|text| plain(text));
    let words: Vec<&str> = [label.kind.name()]
        .into_iter()
        .chain(named.iter().map(String::as_str))
        .filter(|word| !word.is_empty())
        .collect();
    let mut after = vec![
        Cell::text(label.effective_at),
        Cell::text(booked.recorded_at),
        label.store.map_or(Cell::Empty, Cell::text),
    ];
    after.extend(
        [&label.app, &label.product, &label.country, &label.reference, &label.customer, &label.creator].map(Cell::text),
    );
    after.extend([label.cause.map_or(Cell::Empty, Cell::text), Cell::text(label.estimated)]);
    Transaction {
        date: booked.booked_on,
        description: format!("({id}) {}  ; effective:{}", words.join(" "), label.effective_at),
        unit: &label.unit,
        postings: booked.entry.amounts.postings().map(|(account, amount)| (account, amount.into())).collect(),
        cells: (vec![Cell::text(id), Cell::text(label.kind)], after),
    }
}

impl Service {
    /// With `summary`, one line for each day, account and unit: what a general ledger takes.
    pub async fn export_journal(
        &self,
        span: Span,
        format: Format,
        summary: bool,
        out: impl Write,
    ) -> Result<(), ExportError> {
        let mut writer = match format {
            Format::Csv => Writer::Csv(csv::Writer::from_writer(out).into()),
            Format::Hledger => Writer::Hledger(out),
        };
        match &mut writer {
            Writer::Csv(writer) if summary => {
                writer.write_record(["date", "account", "unit", "debit", "credit"]).map_err(io::Error::from)?
            }
            Writer::Csv(writer) => writer.write_record(COLUMNS).map_err(io::Error::from)?,
            // Without this, hledger would read 1.005 as a thousand and five.
            Writer::Hledger(out) => writeln!(out, "decimal-mark .")?,
        }
        let mut connection = self.database.report().await?;
        connection.freeze().await?;
        if summary {
            for total in connection.totals(span, &[Dimension::Day], Account::ALL, None).await? {
                let postings =
                    Account::ALL.iter().map(|account| (*account, total.get(*account))).filter(|posting| posting.1 != 0);
                let (date, description) = (super::sales::day_of(&total, 0), "summary".into());
                writer.write(Transaction {
                    date,
                    description,
                    unit: &total.unit,
                    postings: postings.collect(),
                    cells: Default::default(),
                })?;
            }
        } else {
            let mut lines = pin!(connection.journal(span, None, None).await?);
            while let Some(line) = lines.try_next().await? {
                writer.write(entry(&line))?;
            }
        }
        Ok(match &mut writer {
            Writer::Csv(writer) => writer.flush(),
            Writer::Hledger(out) => out.flush(),
        }?)
    }
}
