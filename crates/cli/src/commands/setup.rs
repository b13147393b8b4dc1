//! Setting up: the first files, the catalog and keys.

use std::fs::File;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use tillbook_ledger::Time;
use tillbook_ledger::catalog::Catalog;
use tillbook_service::Service;
use tillbook_service::keys::Caller;
use tillbook_service::reports::{Cell, Report};

use crate::arguments::KeysCommand;
use crate::output::{Output, lines, table};
use crate::settings::DEFAULT_FILE;

const SETTINGS: &str = include_str!("../../templates/tillbook.toml");
const CATALOG: &str = include_str!("../../templates/catalog.toml");

/// Never over an existing file, and for its owner only, since settings hold secrets.
pub fn write_new(path: &Path, text: &str) -> Result<()> {
    let write = || {
        std::fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
        File::options().write(true).create_new(true).mode(0o600).open(path)?.write_all(text.as_bytes())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

pub fn init(output: Output, config: Option<&Path>) -> Result<()> {
    let settings = config.unwrap_or(Path::new(DEFAULT_FILE));
    let catalog = settings.with_file_name("catalog.toml");
    for path in [settings, &catalog] {
        ensure!(!path.exists(), "{} exists already, and was left as it is", path.display());
    }
    write_new(settings, SETTINGS)?;
    write_new(&catalog, &CATALOG.replace("{today}", &Time::start_of(chrono::Utc::now().date_naive()).to_string()))?;
    let (settings, catalog) = (settings.display(), catalog.display());
    let next =
        [&format!("tillbook catalog apply {catalog}"), "tillbook keys create backend --role app", "tillbook serve"];
    let text = format!("Wrote {settings} and {catalog}. Name your apps and products in them, then run:{}", lines(next));
    output.print(&json!({ "settings": settings.to_string(), "catalog": catalog.to_string() }), text)
}

pub async fn apply_catalog(output: Output, service: &Service, file: &Path, dry_run: bool) -> Result<()> {
    let apply = async {
        let catalog = Catalog::parse(&std::fs::read_to_string(file)?)?;
        anyhow::Ok(service.apply_catalog(&Caller::command_line(), catalog, dry_run).await?)
    };
    let applied = apply.await.with_context(|| file.display().to_string())?;
    let mut text = match (applied.changes.is_empty(), dry_run) {
        (true, _) => format!("Catalog version {} is unchanged; nothing was logged.", applied.version),
        (false, true) => format!("This would log catalog version {}:{}", applied.version, lines(&applied.changes)),
        (false, false) => format!("Logged catalog version {}:{}", applied.version, lines(&applied.changes)),
    };
    if !applied.changes.is_empty() {
        let access = applied.access.iter();
        let access = access.map(|(name, it)| format!("{name}: {} customers gain it, and {} lose it", it.gain, it.lose));
        text += &if applied.access.is_empty() {
            "\n0 customers gain access, and 0 lose it.".into()
        } else {
            format!("\nAccess changes at once:{}", lines(access))
        };
    }
    output.print(&applied, text)
}

pub async fn show_catalog(output: Output, service: &Service) -> Result<()> {
    let catalog = service.catalog().await?.context("no catalog has been applied")?;
    output.print(&catalog, catalog.to_toml())
}

pub async fn keys(output: Output, service: &Service, command: KeysCommand) -> Result<()> {
    match command {
        KeysCommand::Create { name, role } => {
            let key = service.create_key(&name, role).await?;
            output.print(&json!({ "name": name, "role": role, "key": key }), &key)
        }
        KeysCommand::List => {
            let keys = service.list_keys().await?;
            let rows = keys.iter().map(|key| {
                vec![
                    Cell::text(&key.name),
                    Cell::text(&key.role),
                    Cell::text(key.created_at),
                    key.revoked_at.map_or(Cell::Empty, Cell::text),
                ]
            });
            output.print(&keys, table(&Report::new(&["name", "role", "created_at", "revoked_at"], rows.collect())))
        }
        KeysCommand::Revoke { name } => {
            service.revoke_key(&name).await?;
            output.print(&json!({ "revoked": name }), format!("Revoked {name}."))
        }
    }
}
