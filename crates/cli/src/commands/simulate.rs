//! Plays the simulator's scenarios to a development instance.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use secrecy::ExposeSecret;
use serde_json::json;
use tillbook_ledger::{Environment, Store};
use tillbook_service::keys::new_secret;
use tillbook_service::reports::{Cell, Report};
use tillbook_service::settings::Settings;
use tillbook_simulator::scenarios::{self, Cast};
use tillbook_simulator::{self as simulator, Client, Setup, Stores};

use super::setup::write_new;
use crate::arguments::SimulateCommand;
use crate::output::{Output, lines, table};
use crate::settings;

const DEVELOPMENT_FILE: &str = "tillbook.dev.toml";
/// Beside the settings file. Whoever has these keys can make purchases up for an instance that trusts them.
const KEY_FOLDER: &str = "simulator-keys";

pub async fn run(output: Output, config: Option<&Path>, command: SimulateCommand) -> Result<()> {
    let file = config.unwrap_or(Path::new(DEVELOPMENT_FILE));
    match command {
        SimulateCommand::Init { stores_port } => init(output, file, stores_port),
        SimulateCommand::List => {
            let rows = scenarios::all().map(|it| [it.store.name(), it.name, it.description].map(Cell::text).into());
            let report = Report::new(&["store", "scenario", "what_happens"], rows.collect());
            output.print(&report.objects(), table(&report))
        }
        SimulateCommand::Run { store, scenario, customer, product, upgrade_to, environment, step_ms } => {
            let store = if store == Store::Apple { simulator::Store::Apple } else { simulator::Store::Google };
            let scenario =
                scenarios::find(store, &scenario).context("there is no such scenario; see `tillbook simulate list`")?;
            let environment = simulator::Environment::ALL[usize::from(environment == Environment::Sandbox)];
            let cast = Cast {
                upgrade_product: upgrade_to,
                environment,
                beat: Duration::from_millis(step_ms),
                ..Cast::new(&customer, &product)
            };

            let settings = settings::load(Some(file)).context("run `tillbook simulate init` first")?.settings;
            let stores = Stores::start_with(setup(&settings, file)?)?;
            let key = settings.api_key.as_ref().context("the settings need an api_key")?.expose_secret();
            let client = Client::new(&format!("http://{}", settings.listen.replace("0.0.0.0", "127.0.0.1")), key)?
                .in_environment(environment);
            client
                .status()
                .await
                .with_context(|| format!("is `tillbook --config {} serve` running?", file.display()))?;
            let show = async |step: &str| {
                let state = client.get(&format!("customers/{customer}")).await?;
                output.print(&json!({ "step": step, "customer": state }), format!("{step}\n  {state}"))
            };
            scenario.run(&stores, &client, &cast, show).await
        }
    }
}

/// The fake stores that these settings point at. Settings that point at the real ones are refused.
fn setup(settings: &Settings, file: &Path) -> Result<Setup> {
    let url = Some(&settings.apple.api_url.0)
        .filter(|url| url.scheme() == "http" && settings.apple.root_certificates.is_some());
    let port = url
        .and_then(|url| url.port())
        .with_context(|| format!("{} does not point at the simulated stores", file.display()))?;
    Ok(Setup {
        port,
        bundle_id: settings.apple.apps.first().map_or(simulator::APP, |app| &app.bundle_id).into(),
        package_name: settings.google.apps.first().map_or(simulator::APP, |app| &app.package_name).into(),
        revocation_checks: settings.apple.revocation_checks,
        key_folder: Some(file.with_file_name(KEY_FOLDER)),
    })
}

fn init(output: Output, file: &Path, port: u16) -> Result<()> {
    let keys = file.with_file_name(KEY_FOLDER);
    let stores = Stores::start_with(Setup { port, key_folder: Some(keys.clone()), ..Setup::default() })?;
    let head =
        "# For development only: this instance trusts a made-up root instead of Apple's.\nlisten = \"127.0.0.1:8080\"";
    write_new(
        file,
        &format!(
            "{head}\ndata_dir = \"data-dev\"\napi_key = \"{}\"\n\n{}",
            new_secret("tb_"),
            stores.write_settings(&keys)?
        ),
    )?;
    let file = file.display();
    let next = [
        format!("tillbook --config {file} catalog apply catalog.toml"),
        format!("tillbook --config {file} serve"),
        "tillbook simulate run apple refund --customer UUID --product PRODUCT".into(),
    ];
    output.print(
        &json!({ "settings": file.to_string() }),
        format!("Wrote {file}. Add your [[endpoints]] to it, then run:{}", lines(next)),
    )
}
