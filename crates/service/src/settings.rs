//! The settings, as `tillbook.toml` spells them.

use std::num::NonZeroU32;
use std::path::PathBuf;

use secrecy::SecretString;
use serde::Deserialize;
use tillbook_ledger::refund_answer::Policy;
use tillbook_ledger::{Environment, Text};
use url::{Host, Url};

#[derive(Debug, thiserror::Error)]
#[error("{key}: {cause}")]
pub struct SettingsError {
    key: String,
    cause: String,
}

impl SettingsError {
    pub fn new(key: impl Into<String>, cause: impl ToString) -> Self {
        Self { key: key.into(), cause: cause.to_string() }
    }
}

/// A URL that secrets and purchases may be sent to: HTTPS, or plain HTTP on loopback.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Url")]
pub struct SafeUrl(pub Url);

impl TryFrom<Url> for SafeUrl {
    type Error = &'static str;

    fn try_from(url: Url) -> Result<Self, Self::Error> {
        let is_loopback = match url.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        };
        let is_safe = url.scheme() == "https" || url.scheme() == "http" && is_loopback;
        if is_safe { Ok(Self(url)) } else { Err("must be an https:// URL, or http:// on loopback") }
    }
}

fn known(url: &str) -> SafeUrl {
    SafeUrl(url.parse().expect("the default is a URL"))
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Settings {
    pub listen: String,
    pub data_dir: Option<PathBuf>,
    pub api_key: Option<SecretString>,
    pub log_format: Option<LogFormat>,
    pub database: DatabaseSettings,
    pub apple: AppleSettings,
    pub google: GoogleSettings,
    pub refund_requests: RefundRequestSettings,
    pub endpoints: Vec<EndpointSettings>,
    /// Where relative paths start.
    #[serde(skip)]
    pub folder: PathBuf,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            listen: "127.0.0.1:8080".into(),
            data_dir: None,
            api_key: None,
            log_format: None,
            database: DatabaseSettings::default(),
            apple: AppleSettings::default(),
            google: GoogleSettings::default(),
            refund_requests: RefundRequestSettings::default(),
            endpoints: Vec::new(),
            folder: PathBuf::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LogFormat {
    Json,
    Text,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct DatabaseSettings {
    pub url: Option<SecretString>,
    pub replica_url: Option<SecretString>,
    pub connections: usize,
}

impl Default for DatabaseSettings {
    fn default() -> Self {
        Self { url: None, replica_url: None, connections: 16 }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct AppleSettings {
    pub root_certificates: Option<Vec<PathBuf>>,
    pub revocation_checks: bool,
    pub api_url: SafeUrl,
    pub sandbox_api_url: SafeUrl,
    pub apps: Vec<AppleApp>,
}

impl Default for AppleSettings {
    fn default() -> Self {
        Self {
            root_certificates: None,
            revocation_checks: true,
            api_url: known("https://api.storekit.apple.com"),
            sandbox_api_url: known("https://api.storekit-sandbox.apple.com"),
            apps: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AppleApp {
    pub bundle_id: Text,
    pub app_apple_id: Option<i64>,
    pub issuer_id: Option<String>,
    pub key_id: Option<String>,
    pub private_key_file: Option<PathBuf>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct GoogleSettings {
    pub push_audience: Option<String>,
    pub push_service_account: Option<String>,
    pub service_account_file: Option<PathBuf>,
    pub jwks_url: SafeUrl,
    pub api_url: SafeUrl,
    pub queries_per_minute: NonZeroU32,
    pub apps: Vec<GoogleApp>,
}

impl Default for GoogleSettings {
    fn default() -> Self {
        Self {
            push_audience: None,
            push_service_account: None,
            service_account_file: None,
            jwks_url: known("https://www.googleapis.com/oauth2/v3/certs"),
            api_url: known("https://androidpublisher.googleapis.com"),
            queries_per_minute: NonZeroU32::new(3000).expect("3000 is not 0"),
            apps: Vec::new(),
        }
    }
}

impl GoogleSettings {
    pub fn app(&self, package: &str) -> Option<&GoogleApp> {
        self.apps.iter().find(|app| app.package_name == package)
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GoogleApp {
    pub package_name: Text,
    #[serde(default = "yes")]
    pub acknowledge: bool,
}

fn yes() -> bool {
    true
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct RefundRequestSettings {
    pub answer_apple: bool,
    pub answer_google: bool,
    pub preference: Policy,
    pub sample_content_provided: bool,
}

impl Default for RefundRequestSettings {
    fn default() -> Self {
        Self { answer_apple: true, answer_google: false, preference: Policy::None, sample_content_provided: false }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EndpointSettings {
    pub url: SafeUrl,
    pub secret: SecretString,
    /// Messages are signed with this too while the receiver changes over.
    pub previous_secret: Option<SecretString>,
    #[serde(default = "production")]
    pub environments: Vec<Environment>,
}

fn production() -> Vec<Environment> {
    vec![Environment::Production]
}
