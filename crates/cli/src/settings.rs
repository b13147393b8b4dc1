//! Reads the settings from their file and the environment, and opens the service that they describe.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use config::{Config, File, FileFormat};
use secrecy::ExposeSecret;
use tillbook::cluster::Cluster;
use tillbook_service::Service;
use tillbook_service::settings::Settings;

pub const DEFAULT_FILE: &str = "tillbook.toml";

/// The setting that a variable names: `TILLBOOK_APPLE__APPS__0__KEY_ID` is `apple.apps[0].key_id`.
fn key_of(variable: &str) -> Option<String> {
    let name = if variable == "DATABASE_URL" { "DATABASE__URL" } else { variable.strip_prefix("TILLBOOK_")? };
    // Kubernetes sets the last two for a service named tillbook.
    if ["CONFIG", "LOG"].contains(&name) || name.starts_with("PORT") || name.starts_with("SERVICE_") {
        return None;
    }
    let part =
        |part: &str| if part.parse::<u8>().is_ok() { format!("[{part}]") } else { format!(".{}", part.to_lowercase()) };
    Some(name.split("__").map(part).collect::<String>().trim_start_matches('.').into())
}

pub fn parse(text: &str, overrides: impl IntoIterator<Item = (String, String)>) -> Result<Settings> {
    let builder = Config::builder().add_source(File::from_str(text, FileFormat::Toml));
    let builder = overrides.into_iter().try_fold(builder, |builder, (key, value)| builder.set_override(key, value))?;
    Ok(serde_path_to_error::deserialize(builder.build()?)?)
}

/// The settings, with the file that they came from.
pub struct Loaded {
    pub settings: Settings,
    file: PathBuf,
}

/// Only the default file may be missing, since every setting can come from the environment.
pub fn load(named: Option<&Path>) -> Result<Loaded> {
    let file = named.unwrap_or(Path::new(DEFAULT_FILE));
    let read = || {
        let text = if named.is_some() || file.exists() { std::fs::read_to_string(file)? } else { String::new() };
        let mut variables = Vec::new();
        for (name, value) in env::vars_os().filter(|(_, value)| !value.is_empty()) {
            if let Some(key) = name.to_str().and_then(key_of) {
                variables.push((key, value.into_string().map_err(|_| anyhow!("{} is not UTF-8", name.display()))?));
            }
        }
        let settings = parse(&text, variables)?;
        anyhow::Ok(Settings { folder: file.parent().unwrap_or(Path::new("")).into(), ..settings })
    };
    Ok(Loaded { settings: read().with_context(|| file.display().to_string())?, file: file.into() })
}

/// A service, with the private cluster that it runs on if it has no other database.
pub struct Opened {
    pub service: Service,
    _cluster: Option<Cluster>,
}

impl Loaded {
    /// Does not connect to the database, or migrate it.
    pub async fn prepare(self) -> Result<Opened> {
        let Self { settings, file } = self;
        let (url, cluster) = match (&settings.database.url, &settings.data_dir) {
            (Some(url), _) => (url.expose_secret().to_owned(), None),
            (None, Some(data_dir)) => {
                let cluster = Cluster::open(&settings.folder.join(data_dir), &env::current_exe()?).await?;
                (cluster.url("postgres"), Some(cluster))
            }
            (None, None) => {
                return Err(anyhow!(
                    "there is no database: set DATABASE_URL, or `data_dir` in {} (`tillbook init` does)",
                    file.display()
                ));
            }
        };
        Ok(Opened {
            service: Service::new(settings, &url).with_context(|| file.display().to_string())?,
            _cluster: cluster,
        })
    }

    pub async fn open(self) -> Result<Opened> {
        let opened = self.prepare().await?;
        opened.service.migrate().await?;
        Ok(opened)
    }
}
