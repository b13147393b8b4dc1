//! The verifiers and clients that the settings describe.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use tillbook_apple::{self as apple, Credentials, Roots, Verifier};
use tillbook_google::{self as google, PushAuth, ServiceAccount};
use tillbook_ledger::Text;

use crate::jobs::Endpoint;
use crate::settings::{SafeUrl, Settings, SettingsError};
use crate::{Code, Result};

const CALL_TIMEOUT: Duration = Duration::from_secs(15);

pub struct Stores {
    pub http: reqwest::Client,
    pub roots: Roots,
    pub verifier: Verifier,
    /// By bundle id, for the apps that have a key.
    pub apple: BTreeMap<Text, apple::Api>,
    pub google: Option<(PushAuth, google::Api)>,
    pub endpoints: Vec<Endpoint>,
}

fn read(settings: &Settings, key: &str, file: &Path) -> Result<Vec<u8>, SettingsError> {
    let path = settings.folder.join(file);
    std::fs::read(&path).map_err(|cause| SettingsError::new(key, format!("{}: {cause}", path.display())))
}

impl Stores {
    pub fn new(settings: &Settings) -> Result<Self, SettingsError> {
        let builder = reqwest::Client::builder().timeout(CALL_TIMEOUT).redirect(reqwest::redirect::Policy::none());
        let http = builder.user_agent(concat!("tillbook/", env!("CARGO_PKG_VERSION"))).build();
        let http = http.map_err(|cause| SettingsError::new("the HTTP client", cause))?;

        let mut roots = if settings.apple.root_certificates.is_some() { Roots::none() } else { Roots::apple() };
        for file in settings.apple.root_certificates.iter().flatten() {
            let key = "apple.root_certificates";
            let not_one = |_| SettingsError::new(key, format!("{} is not a certificate", file.display()));
            roots.add(&read(settings, key, file)?).map_err(not_one)?;
        }
        let apps = settings.apple.apps.iter();
        let apps = apps.map(|app| apple::App { bundle_id: app.bundle_id.clone(), app_apple_id: app.app_apple_id });
        let ocsp = settings.apple.revocation_checks.then(|| http.clone());
        let endpoints = settings.endpoints.iter().enumerate().map(|(index, endpoint)| {
            Endpoint::new(endpoint).map_err(|cause| SettingsError::new(format!("endpoints[{index}].secret"), cause))
        });
        Ok(Self {
            verifier: Verifier::new(roots.clone(), Some(apps.collect()), ocsp),
            apple: apple_clients(settings, &http)?,
            google: google_clients(settings, &http)?,
            endpoints: endpoints.collect::<Result<_, _>>()?,
            roots,
            http,
        })
    }

    pub fn apple_api(&self, bundle_id: &str) -> Result<&apple::Api> {
        let lacking = || Code::StoreNotConfigured.because(format!("no App Store key is configured for {bundle_id:?}"));
        self.apple.get(bundle_id).ok_or_else(lacking)
    }

    pub fn google_api(&self) -> Result<&google::Api> {
        Ok(&self.google.as_ref().ok_or_else(|| Code::StoreNotConfigured.because("no Google Play app is configured"))?.1)
    }
}

fn apple_clients(settings: &Settings, http: &reqwest::Client) -> Result<BTreeMap<Text, apple::Api>, SettingsError> {
    let mut clients = BTreeMap::new();
    for (index, app) in settings.apple.apps.iter().enumerate() {
        let key = format!("apple.apps[{index}].private_key_file");
        let credentials = match (app.issuer_id.clone(), app.key_id.clone(), &app.private_key_file) {
            (Some(issuer_id), Some(key_id), Some(file)) => {
                Credentials { issuer_id, key_id, private_key: read(settings, &key, file)? }
            }
            (None, None, None) => continue,
            _ => {
                return Err(SettingsError::new(
                    format!("apple.apps[{index}]"),
                    "set all of issuer_id, key_id and private_key_file, or none",
                ));
            }
        };
        let urls = [&settings.apple.api_url, &settings.apple.sandbox_api_url].map(|url| url.0.clone());
        let api = apple::Api::new(http.clone(), app.bundle_id.clone(), credentials, urls);
        clients.insert(app.bundle_id.clone(), api.map_err(|cause| SettingsError::new(key, cause))?);
    }
    Ok(clients)
}

fn google_clients(
    settings: &Settings,
    http: &reqwest::Client,
) -> Result<Option<(PushAuth, google::Api)>, SettingsError> {
    let google = &settings.google;
    if google.apps.is_empty() {
        return Ok(None);
    }
    let required = |key| SettingsError::new(format!("google.{key}"), "is required when a Google Play app is listed");
    let audience = google.push_audience.as_ref().ok_or_else(|| required("push_audience"))?;
    let sender = google.push_service_account.clone().ok_or_else(|| required("push_service_account"))?;
    let file = google.service_account_file.as_ref().ok_or_else(|| required("service_account_file"))?;

    let key = "google.service_account_file";
    let account: ServiceAccount = serde_json::from_slice(&read(settings, key, file)?)
        .map_err(|cause| SettingsError::new(key, format!("not a service account's JSON key: {cause}")))?;
    SafeUrl::try_from(account.token_uri.clone())
        .map_err(|cause| SettingsError::new(key, format!("token_uri {cause}")))?;
    let api = google::Api::new(http.clone(), google.api_url.0.clone(), account, google.queries_per_minute);
    let auth = PushAuth::new(http.clone(), google.jwks_url.0.clone(), audience, sender);
    Ok(Some((auth, api.map_err(|cause| SettingsError::new(key, cause))?)))
}
