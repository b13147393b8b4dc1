//! Month-end commands.

use std::io::{BufWriter, Write, stdout};

use anyhow::Result;
use chrono::NaiveDate;
use tillbook_service::Service;
use tillbook_service::keys::Caller;
use tillbook_service::reports::export::{ExportError, Format};
use tillbook_service::reports::{Report, span};

use crate::arguments::Days;
use crate::output::{Output, lines, table};

pub fn report(output: Output, report: &Report, csv: bool) -> Result<()> {
    if csv { Ok(stdout().write_all(&report.to_csv())?) } else { output.print(&report.objects(), table(report)) }
}

pub async fn close(output: Output, service: &Service, month: NaiveDate, dry_run: bool) -> Result<()> {
    let closed = service.close(&Caller::command_line(), month, dry_run).await?;
    let state = match (closed.was_closed, dry_run) {
        (true, _) => "were already closed",
        (false, true) => "can be closed",
        (false, false) => "are closed",
    };
    let mut text = format!("The books {state} through {}.", closed.through);
    if !closed.unknowns.is_empty() {
        let unknowns = closed
            .unknowns
            .iter()
            .map(|it| format!("{}: {}", it.reference.as_deref().unwrap_or("a charge"), it.detail));
        text += &format!(
            "\nThese are booked without a price or rate, and will be corrected in an open month:{}",
            lines(unknowns)
        );
    }
    output.print(&closed, text)
}

pub async fn export(service: &Service, format: Format, days: Days, summary: bool) -> Result<()> {
    let span = span(days.environment, days.from, days.to)?;
    service.export_journal(span, format, summary, BufWriter::with_capacity(1 << 16, stdout())).await.map_err(|error| {
        match error {
            ExportError::Output(cause) => cause.into(),
            other => other.into(),
        }
    })
}
