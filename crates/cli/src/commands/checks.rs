//! Commands that compare the database with the log, the stores, or how it should be set up.

use anyhow::Result;
use tillbook_ledger::{Environment, Store, Time};
use tillbook_service::Service;
use tillbook_service::rebuild::Mode;
use tillbook_service::verify::Digest;

use super::Verdict;
use crate::output::{Output, follow, lines, printable, progress_bar};

pub async fn rebuild(output: Output, service: &Service, check: bool) -> Result<Verdict> {
    let bar = progress_bar("events");
    let rebuilt = service.rebuild(if check { Mode::Check } else { Mode::Repair }, follow(&bar)).await?;
    drop(bar);
    let found = format!("{} streams and {} totals", rebuilt.differing_streams, rebuilt.differing_totals);
    let result = match (rebuilt.found_differences(), check) {
        (false, _) => "the projections match the log".into(),
        (true, true) => format!("{found} differ from the log; `tillbook rebuild` rewrites them"),
        (true, false) => format!("{found} were rewritten"),
    };
    let broken = if rebuilt.broken_streams > 0 {
        format!(" {} streams cannot be folded.", rebuilt.broken_streams)
    } else {
        String::new()
    };
    let text = format!(
        "Folded {} events in {} streams: {result}.{broken}{}",
        rebuilt.events,
        rebuilt.streams,
        lines(&rebuilt.examples)
    );
    output.print(&rebuilt, text)?;
    Ok(Verdict::differs_if(check && rebuilt.found_differences() || rebuilt.broken_streams > 0))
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
