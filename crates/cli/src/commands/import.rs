//! Moving in from a previous system.

use std::io::{Write, stderr};
use std::path::Path;

use anyhow::Result;
use tillbook_service::Service;
use tillbook_service::keys::Caller;

use crate::output::{Output, follow, printable, progress_bar, table};

pub async fn run(output: Output, service: &Service, file: &Path, dry_run: bool) -> Result<()> {
    let bar = progress_bar("rows");
    let bad_row = |fault: &str| _ = writeln!(stderr(), "{}", printable(fault));
    let imported = service.import(&Caller::command_line(), file, dry_run, bad_row, follow(&bar)).await?;
    drop(bar);
    let (verb, earlier) = (if dry_run { "Would import" } else { "Imported" }, imported.rows - imported.new);
    let mut text =
        format!("{}\n\n{verb} {} rows; {earlier} were imported before.", table(&imported.totals), imported.new);
    if imported.retried > 0 {
        let tense = if dry_run { "would be" } else { "are" };
        text += &format!(
            " Of those, {} purchases that their store did not give {tense} asked for again.",
            imported.retried
        );
    }
    output.print(&imported, text)
}
