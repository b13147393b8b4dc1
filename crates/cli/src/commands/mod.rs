//! What each command does.

mod checks;
mod demo;
mod finance;
mod import;
mod serve;
mod setup;
mod simulate;

use anyhow::{Result, ensure};
use clap::CommandFactory;
use tillbook_service::rebuild::Rebuild;
use tillbook_service::reconcile::Reconcile;
use tillbook_service::reports::ReportQuery;

use crate::arguments::{Arguments, CatalogCommand, Command, ExportCommand};
use crate::output::{Output, start_logging};
use crate::settings;

/// What a command that ran to its end found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Clean,
    Differences,
}

impl Verdict {
    fn differs_if(differs: bool) -> Self {
        if differs { Self::Differences } else { Self::Clean }
    }
}

pub async fn run(Arguments { config, json, command }: Arguments) -> Result<Verdict> {
    let has_own_output = matches!(
        command,
        Command::Demo { .. }
            | Command::Serve
            | Command::Export(_)
            | Command::Completions { .. }
            | Command::Report { csv: true, .. }
    );
    ensure!(!(json && has_own_output), "--json: this command does not print JSON");
    let (output, config, clean) = (Output { json }, config.as_deref(), |()| Verdict::Clean);
    let loaded = match command {
        Command::Demo { exit, stay, port } => return demo::run(port, exit, stay).await,
        Command::Init => return setup::init(output, config).map(clean),
        Command::Simulate(command) => return simulate::run(output, config, command).await.map(clean),
        Command::Completions { shell } => {
            clap_complete::generate(shell, &mut Arguments::command(), "tillbook", &mut std::io::stdout());
            return Ok(Verdict::Clean);
        }
        _ => settings::load(config)?,
    };
    start_logging(loaded.settings.log_format, if matches!(command, Command::Serve) { "info" } else { "warn" });
    let opened = match command {
        Command::Serve => return serve::run(loaded).await.map(clean),
        Command::Doctor { environment } => {
            return checks::doctor(output, &loaded.prepare().await?.service, environment).await;
        }
        _ => loaded.open().await?,
    };
    let service = &opened.service;
    match command {
        Command::Catalog(CatalogCommand::Apply { file, dry_run }) => {
            setup::apply_catalog(output, service, &file, dry_run).await.map(clean)
        }
        Command::Catalog(CatalogCommand::Show) => setup::show_catalog(output, service).await.map(clean),
        Command::Keys(command) => setup::keys(output, service, command).await.map(clean),
        Command::Import { file, dry_run } => import::run(output, service, &file, dry_run).await.map(clean),
        Command::Rebuild { check: true, .. } => checks::rebuild(output, service, Rebuild::Check).await,
        Command::Rebuild { accept_loss, .. } => {
            checks::rebuild(
                output,
                service,
                accept_loss.map_or(Rebuild::Repair, |reason| Rebuild::AcceptLoss { reason }),
            )
            .await
        }
        Command::Verify { digest, signatures } => checks::verify(output, service, digest, signatures).await,
        Command::Backfill { store, since } => checks::backfill(output, service, store, since).await,
        Command::Replay { since, message, endpoint } => {
            let queued = service.replay_messages(since.unwrap_or_default(), message, endpoint.as_deref()).await?;
            output
                .print(&serde_json::json!({ "queued": queued }), format!("Queued {queued} messages to be sent again."))
                .map(clean)
        }
        Command::Report { name, days, by, known_at, convert, csv } => {
            let query = ReportQuery { from: days.from, to: days.to, by, known_at, convert };
            finance::report(output, &service.report(name, days.environment, &query).await?, csv).map(clean)
        }
        Command::Reconcile { files, post, complete } => {
            finance::reconcile(output, service, files, Reconcile { post, complete }).await
        }
        Command::Deposit(arguments) => finance::deposit(output, service, arguments).await.map(clean),
        Command::Close { month, dry_run } => finance::close(output, service, month, dry_run).await.map(clean),
        Command::Export(ExportCommand::Journal { format, days, summary }) => {
            finance::export(service, format, days, summary).await.map(clean)
        }
        other => unreachable!("{other:?} needs no open service"),
    }
}
