//! What pages are made of. One template renders all of it, and escapes all of it.

use askama::Template;
use rust_decimal::Decimal;
use tillbook_ledger::Time;
use tillbook_service::keys::{Caller, Role};
use tillbook_service::page::Paging;
use tillbook_service::reports::{Cell, Report};
use uuid::Uuid;

use super::chart::Chart;

const ROWS: i64 = 50;

#[derive(Clone, Copy, Debug, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Tone {
    Plain,
    Good,
    Warn,
    Bad,
}

#[derive(Clone)]
pub enum Value {
    Text(String),
    Number(String),
    Id(String),
    Moment(String),
    Link(String, String),
    Badge(String, Tone),
    Action(Form),
}

impl Value {
    fn is_number(&self) -> bool {
        matches!(self, Self::Number(_))
    }
}

/// One table's worth of a list.
pub fn paging(cursor: Option<String>) -> Paging {
    Paging { cursor, limit: Some(ROWS) }
}

pub fn text(text: impl ToString) -> Value {
    Value::Text(text.to_string())
}

pub fn number(number: impl ToString) -> Value {
    Value::Number(number.to_string())
}

/// Money to two decimals, so that a column lines up. The API and the CSV have every digit.
pub fn rounded(amount: &str) -> Value {
    let decimal = amount.parse::<Decimal>().ok().filter(|amount| amount.scale() > 2);
    decimal.map_or(number(amount), |amount| number(amount.round_dp(2)))
}

pub fn moment(time: Time) -> Value {
    Value::Moment(time.utc().format("%Y-%m-%d %H:%M UTC").to_string())
}

/// A name from the API, as words.
pub fn words(name: impl ToString) -> String {
    name.to_string().replace(['_', '-'], " ").to_lowercase()
}

pub fn badge(name: impl ToString, tone: Tone) -> Value {
    Value::Badge(words(name), tone)
}

pub fn maybe<T>(value: Option<T>, show: impl FnOnce(T) -> Value) -> Value {
    value.map_or(text(""), show)
}

/// Ids go in the query, where any text can, rather than in the path.
pub fn href(page: &str, query: &[(&str, &str)]) -> String {
    format!("/console/{page}?{}", form_urlencoded::Serializer::new(String::new()).extend_pairs(query).finish())
}

pub fn link(page: &str, id: impl ToString) -> Value {
    Value::Link(id.to_string(), href(page, &[("id", &id.to_string())]))
}

pub fn purchase_link(purchase: Uuid, reference: Option<&String>) -> Value {
    Value::Link(reference.map_or("details".into(), String::clone), href("purchase", &[("id", &purchase.to_string())]))
}

#[derive(Clone)]
pub struct Field {
    /// An HTML input type, or `select`.
    kind: &'static str,
    name: &'static str,
    label: &'static str,
    value: String,
    options: Vec<String>,
    required: bool,
}

#[derive(Clone)]
pub struct Form {
    method: &'static str,
    action: String,
    button: String,
    fields: Vec<Field>,
    /// The idempotency key, so that a double click or a reload acts once.
    once: Uuid,
}

impl Form {
    pub fn post(page: &str, button: impl ToString) -> Self {
        Self {
            method: "post",
            action: format!("/console/{page}"),
            button: button.to_string(),
            fields: Vec::new(),
            once: Uuid::new_v4(),
        }
    }

    pub fn get(page: &str, button: &str) -> Self {
        Self { method: "get", ..Self::post(page, button) }
    }

    pub fn optional(
        mut self,
        kind: &'static str,
        name: &'static str,
        label: &'static str,
        value: impl ToString,
    ) -> Self {
        self.fields.push(Field { kind, name, label, value: value.to_string(), options: Vec::new(), required: false });
        self
    }

    pub fn required(mut self, kind: &'static str, name: &'static str, label: &'static str) -> Self {
        self.fields.push(Field { kind, name, label, value: String::new(), options: Vec::new(), required: true });
        self
    }

    pub fn hidden(self, name: &'static str, value: impl ToString) -> Self {
        self.optional("hidden", name, "", value)
    }

    pub fn select(
        mut self,
        name: &'static str,
        label: &'static str,
        options: Vec<String>,
        value: impl ToString,
    ) -> Self {
        self.fields.push(Field { kind: "select", name, label, value: value.to_string(), options, required: false });
        self
    }

    fn has_files(&self) -> bool {
        self.fields.iter().any(|field| field.kind == "file")
    }
}

pub struct Table {
    columns: Vec<String>,
    rows: Vec<Vec<Value>>,
}

impl Table {
    fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row[column].is_number())
    }
}

/// An event in a timeline, with a line for each entry that it caused.
#[derive(Clone)]
pub struct Step {
    pub head: Vec<Value>,
    pub entries: Vec<Vec<Value>>,
}

pub enum Block {
    /// With its anchor.
    Heading(String, String),
    Note(Tone, Vec<Value>),
    Tiles(Vec<(String, Value)>),
    Links(Vec<Value>),
    Table(Table),
    Form(Form),
    Folded(&'static str, Form),
    Source(String),
    Charts(Vec<Chart>),
    Timelines(Vec<(&'static str, Vec<Step>)>),
}

pub struct Page {
    title: String,
    blocks: Vec<Block>,
}

impl Page {
    pub fn new(title: impl ToString) -> Self {
        Self { title: title.to_string(), blocks: Vec::new() }
    }

    pub fn add(&mut self, block: Block) -> &mut Self {
        self.blocks.push(block);
        self
    }

    pub fn heading(&mut self, text: &str) -> &mut Self {
        self.add(Block::Heading(text.into(), text.to_lowercase().replace(' ', "-")))
    }

    pub fn note(&mut self, tone: Tone, words: impl ToString) -> &mut Self {
        self.add(Block::Note(tone, vec![text(words)]))
    }

    /// A table or, without rows, the words for that.
    pub fn table(&mut self, columns: &[&str], rows: impl Iterator<Item = Vec<Value>>, when_empty: &str) -> &mut Self {
        let table = Table { columns: columns.iter().map(words).collect(), rows: rows.collect() };
        if table.rows.is_empty() { self.note(Tone::Plain, when_empty) } else { self.add(Block::Table(table)) }
    }

    /// The first rows of a report.
    pub fn report(&mut self, report: &Report, when_empty: &str) -> &mut Self {
        const MAX_ROWS: usize = 500;
        let value = |cell: &Cell| if cell.is_number() { rounded(&cell.to_string()) } else { text(cell) };
        self.table(
            &report.columns,
            report.rows.iter().take(MAX_ROWS).map(|row| row.iter().map(value).collect()),
            when_empty,
        );
        if report.rows.len() > MAX_ROWS {
            self.note(Tone::Plain, format!("These are the first {MAX_ROWS} of {} rows.", report.rows.len()));
        }
        self
    }

    /// A link to the next page of a list, if there is one.
    pub fn older(&mut self, page: &str, id: &str, parameter: &str, cursor: Option<String>) -> &mut Self {
        let older = cursor.map(|cursor| Value::Link("Older".into(), href(page, &[("id", id), (parameter, &cursor)])));
        self.blocks.extend(older.map(|older| Block::Links(vec![older])));
        self
    }
}

#[derive(Template)]
#[template(path = "page.html")]
pub struct Frame<'a> {
    pub page: &'a Page,
    pub visitor: Option<&'a Caller>,
    pub csrf: &'a str,
    pub is_sandbox: bool,
    pub menu: Vec<(&'static str, &'static str)>,
}

pub fn menu(caller: &Caller) -> Vec<(&'static str, &'static str)> {
    let finance =
        [("Payouts", "/console/payouts"), ("Reports", "/console/reports"), ("Reconcile", "/console/reconcile")];
    [("Overview", "/console")]
        .into_iter()
        .chain(finance.into_iter().filter(|_| caller.is_one_of(&[Role::Finance])))
        .collect()
}
