//! Month-end commands.

use std::io::{BufWriter, Write, stdout};
use std::path::PathBuf;

use anyhow::Result;
use chrono::NaiveDate;
use tillbook_service::Service;
use tillbook_service::commands::deposits::{Deposit, Sum};
use tillbook_service::keys::Caller;
use tillbook_service::reconcile::Reconcile;
use tillbook_service::reports::export::{ExportError, Format};
use tillbook_service::reports::{Report, span};

use super::Verdict;
use crate::arguments::{Days, DepositArguments};
use crate::output::{Output, lines, printable, table};

pub fn report(output: Output, report: &Report, csv: bool) -> Result<()> {
    if csv { Ok(stdout().write_all(&report.to_csv())?) } else { output.print(&report.objects(), table(report)) }
}

pub async fn reconcile(output: Output, service: &Service, files: Vec<PathBuf>, how: Reconcile) -> Result<Verdict> {
    let files = Vec::from_iter(files.into_iter().map(|path| (path.display().to_string(), path)));
    let found = service.reconcile(&Caller::command_line(), &files, how).await?;
    let true_ups = if how.post { "Posted" } else { "What --post would book" };
    let tables = [
        ("Files", &found.files),
        ("Differences", &found.differences),
        ("By cause", &found.causes),
        (true_ups, &found.true_ups),
    ];
    let shown = tables.into_iter().filter(|(_, report)| !report.rows.is_empty());
    let mut text: String = shown.map(|(title, report)| format!("{title}\n{}\n\n", table(report))).collect();
    text.extend(found.notes.iter().map(|note| printable(note) + "\n"));
    text +=
        if found.has_differences { "The reports differ from the books." } else { "The reports agree with the books." };
    output.print(&found, text)?;
    Ok(Verdict::differs_if(found.has_differences))
}

pub async fn deposit(output: Output, service: &Service, arguments: DepositArguments) -> Result<()> {
    let DepositArguments { store, received, date, reference, clears, withheld, adjusted, input_tax } = arguments;
    let sum = |(currency, amount)| Sum { currency, amount };
    let [clears, withheld, adjusted, input_tax] =
        [clears, withheld, adjusted, input_tax].map(|sums| sums.into_iter().map(sum).collect());
    let deposit = Deposit { store, date, reference, received: sum(received), clears, withheld, adjusted, input_tax };
    let recorded = service.record_deposit(&Caller::command_line(), &deposit).await?;
    let state = if recorded.was_recorded { "was already recorded" } else { "is recorded" };
    let owed = recorded.receivable.iter().map(|sum| format!("{} {}", sum.currency, sum.amount));
    let owed = if recorded.receivable.is_empty() { " nothing.".into() } else { lines(owed) };
    output.print(&recorded, format!("The deposit {state}. The store now owes:{owed}"))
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
    if !closed.unattended.is_empty() {
        let details = lines(closed.unattended.iter().map(|concern| &concern.detail));
        text += &format!("\nThese need attention, and what comes of them will be booked in an open month:{details}");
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
