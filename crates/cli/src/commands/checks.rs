//! Commands that compare the database with the log, the stores, or how it should be set up.

use anyhow::Result;
use tillbook_ledger::{Environment, Store, Time};
use tillbook_service::Service;
use tillbook_service::keys::Caller;
use tillbook_service::rebuild::{Rebuild, Rebuilt};
use tillbook_service::verify::Digest;

use super::Verdict;
use crate::output::{Output, follow, lines, printable, progress_bar};

/// What the log has lost.
fn losses(rebuilt: &Rebuilt) -> Vec<String> {
    let mut losses = Vec::new();
    if rebuilt.lacks_global_event {
        losses.push("a catalog version or a close has been removed".into());
    }
    if rebuilt.unexplained_streams > 0 {
        losses.push(format!("{} streams have had events removed or changed", rebuilt.unexplained_streams));
    }
    if rebuilt.broken_streams > 0 {
        losses.push(format!("{} streams have events that cannot be folded", rebuilt.broken_streams));
    }
    for month in &rebuilt.changed_months {
        losses.push(format!("it does not give the closed month {month} as it was closed"));
    }
    losses
}

pub async fn rebuild(output: Output, service: &Service, rebuild: Rebuild) -> Result<Verdict> {
    let bar = progress_bar("events");
    let rebuilt = service.rebuild(&Caller::command_line(), &rebuild, follow(&bar)).await?;
    drop(bar);
    let is_refused = rebuilt.found_loss() && !matches!(rebuild, Rebuild::AcceptLoss { .. });
    let is_left = rebuilt.found_differences() && matches!(rebuild, Rebuild::Check);
    let found = format!("{} streams and {} totals", rebuilt.differing_streams, rebuilt.differing_totals);
    let result = if is_refused {
        format!(
            "the log has lost something, and a rebuild refuses to change the books for that:{}\n\
            Restore the log from a backup. If there is none, `tillbook rebuild --accept-loss REASON` goes on",
            lines(losses(&rebuilt))
        )
    } else if rebuilt.found_loss() {
        format!("the books now follow the log, although{}\nThe reason has been logged", lines(losses(&rebuilt)))
    } else if is_left {
        format!("{found} differ from the log; `tillbook rebuild` rewrites them")
    } else if rebuilt.found_differences() {
        format!("{found} were rewritten")
    } else {
        "the projections match the log".into()
    };
    let text = format!("Folded {} events in {} streams: {result}.", rebuilt.events, rebuilt.streams);
    output.print(&rebuilt, text + &lines(&rebuilt.examples))?;
    Ok(Verdict::differs_if(is_refused || is_left))
}

pub async fn verify(output: Output, service: &Service, digest: Option<Digest>, signatures: bool) -> Result<Verdict> {
    let bar = progress_bar("events");
    let verified = service.verify(digest, signatures, follow(&bar)).await?;
    drop(bar);
    let signed = if signatures { format!(", {} of them signed by Apple,", verified.signatures) } else { String::new() };
    let checked = format!(
        "Checked {} events{signed} in {} streams, and {} entries",
        verified.events, verified.streams, verified.entries
    );
    let text = match verified.fault_count {
        0 => format!("{checked}: the log is intact and the books balance.\nDigest: {}", verified.digest),
        faults => format!("{checked}: {faults} faults.{}", lines(&verified.faults)),
    };
    output.print(&verified, text)?;
    Ok(Verdict::differs_if(verified.fault_count > 0))
}

pub async fn backfill(output: Output, service: &Service, store: Store, since: Option<Time>) -> Result<Verdict> {
    let spinner = indicatif::ProgressBar::new_spinner().with_finish(indicatif::ProgressFinish::AndClear);
    let done = service
        .backfill(store, since, &|done| spinner.set_message(format!("{} fetched, {} new", done.fetched, done.added)))
        .await?;
    drop(spinner);
    let refused =
        if done.refused > 0 { format!(" {} were refused; the log says why.", done.refused) } else { String::new() };
    let rereading = format!("{} lapsed subscriptions will be read again.", done.rereading);
    output.print(&done, format!("Fetched {}, of which {} were new.{refused} {rereading}", done.fetched, done.added))?;
    Ok(Verdict::Clean)
}

pub async fn doctor(output: Output, service: &Service, environment: Environment) -> Result<Verdict> {
    let checks = service.doctor(environment).await;
    let line = |check: &tillbook_service::doctor::Check| {
        let remedy = check.remedy.as_ref().map(|remedy| format!("       {remedy}\n")).unwrap_or_default();
        format!("{:6} {}: {}\n{remedy}", if check.ok { "ok" } else { "FAULT" }, check.name, printable(&check.detail))
    };
    output.print(&checks, checks.iter().map(line).collect::<String>())?;
    Ok(Verdict::differs_if(checks.iter().any(|check| !check.ok)))
}
