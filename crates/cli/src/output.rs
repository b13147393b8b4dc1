//! Results go to standard output; logs and progress to standard error.

use std::io::{self, IsTerminal, Write};

use anyhow::Result;
use comfy_table::{CellAlignment, Table, presets};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use tillbook_service::reports::{Cell, Report};
use tillbook_service::settings::LogFormat;
use tracing_subscriber::EnvFilter;

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints `value` as JSON, or else `text`.
    pub fn print(self, value: &impl Serialize, text: impl std::fmt::Display) -> Result<()> {
        let text = if self.json { serde_json::to_string_pretty(value)? } else { text.to_string() };
        Ok(writeln!(io::stdout(), "{}", text.trim_end())?)
    }
}

/// Text from outside, with nothing in it that a terminal would act on.
pub fn printable(text: impl ToString) -> String {
    text.to_string().replace(char::is_control, "\u{fffd}")
}

/// Each item on a line of its own.
pub fn lines(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| format!("\n  {}", printable(item))).collect()
}

pub fn table(report: &Report) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(&report.columns);
    table.add_rows(report.rows.iter().map(|row| row.iter().map(printable)));
    for (index, column) in table.column_iter_mut().enumerate() {
        if report.rows.iter().any(|row| row.get(index).is_some_and(Cell::is_number)) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

/// Hidden when there is no terminal.
pub fn progress_bar(unit: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left"));
    ProgressBar::no_length()
        .with_style(style.expect("the template is valid"))
        .with_finish(indicatif::ProgressFinish::AndClear)
}

pub fn follow(bar: &ProgressBar) -> impl Fn(u64, u64) + Sync {
    |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    }
}

/// Logs at `level` unless `TILLBOOK_LOG` says otherwise: as JSON, or as text to a terminal.
pub fn start_logging(format: Option<LogFormat>, level: &str) {
    let filter =
        EnvFilter::try_from_env("TILLBOOK_LOG").unwrap_or_else(|_| EnvFilter::new(format!("warn,tillbook={level}")));
    let (logger, is_terminal) =
        (tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr), io::stderr().is_terminal());
    match format.unwrap_or(if is_terminal { LogFormat::Text } else { LogFormat::Json }) {
        LogFormat::Json => logger.json().flatten_event(true).with_target(false).init(),
        LogFormat::Text => logger.with_ansi(is_terminal).with_target(false).init(),
    }
}

/// An error and its causes, each said once.
pub fn causes(error: &anyhow::Error) -> String {
    error
        .chain()
        .map(ToString::to_string)
        .reduce(|said, cause| if said.contains(&cause) { said } else { format!("{said}: {cause}") })
        .unwrap_or_default()
}

/// Whether whoever reads the output has stopped, as `head` does.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
