//! API keys and their roles.

use std::time::{Duration, Instant};

use aws_lc_rs::digest::{SHA256, digest};
use base64_simd::URL_SAFE_NO_PAD;
use quick_cache::sync::Cache;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};
use tillbook_ledger::{Text, Time, named_enum};
use utoipa::ToSchema;

use crate::error::party;
use crate::settings::SettingsError;
use crate::{Code, Result, Service};

/// A key is trusted this long before the database is asked again. Revoking one waits this out.
const TRUSTED_FOR: Duration = Duration::from_secs(1);
const SHORTEST_KEY: usize = 16;
/// The names that events record for `TILLBOOK_API_KEY` and for the command line. No key can have them.
const SETTINGS_KEY_NAME: &str = "(settings)";
const COMMAND_LINE_NAME: &str = "(command line)";

named_enum! {
    pub enum Role { App, Support, Finance, Admin }
}

/// Who is asking.
#[derive(Clone, Debug)]
pub struct Caller {
    pub name: Text,
    pub role: Role,
}

impl Caller {
    pub fn command_line() -> Self {
        Self { name: COMMAND_LINE_NAME.into(), role: Role::Admin }
    }

    pub fn is_one_of(&self, roles: &[Role]) -> bool {
        self.role == Role::Admin || roles.contains(&self.role)
    }

    pub fn require(&self, roles: &[Role]) -> Result<()> {
        if self.is_one_of(roles) {
            Ok(())
        } else {
            Err(Code::Forbidden.because(format!("a key with the role {} cannot do this", self.role)))
        }
    }
}

#[derive(Debug, Serialize)]
pub struct KeyView {
    pub name: Text,
    pub role: Text,
    pub created_at: Time,
    pub revoked_at: Option<Time>,
}

pub struct Keys {
    settings_key: Option<Vec<u8>>,
    trusted: Cache<Vec<u8>, (Caller, Instant)>,
}

/// Keys are long and random, so a plain hash protects them, and comparing hashes leaks nothing by its timing.
pub(crate) fn hash(secret: &str) -> Vec<u8> {
    digest(&SHA256, secret.as_bytes()).as_ref().to_vec()
}

pub fn new_secret(prefix: &str) -> String {
    let mut bytes = [0; 32];
    aws_lc_rs::rand::fill(&mut bytes).expect("the system has a source of randomness");
    format!("{prefix}{}", URL_SAFE_NO_PAD.encode_to_string(bytes))
}

impl Keys {
    pub fn new(settings_key: Option<&SecretString>) -> Result<Self, SettingsError> {
        let key = settings_key.map(ExposeSecret::expose_secret);
        if key.is_some_and(|key| key.len() < SHORTEST_KEY) {
            return Err(SettingsError::new(
                "TILLBOOK_API_KEY",
                format!("must be at least {SHORTEST_KEY} characters long"),
            ));
        }
        Ok(Self { settings_key: key.map(hash), trusted: Cache::new(1024) })
    }
}

impl Service {
    pub async fn authenticate(&self, key: Option<&str>) -> Result<Caller> {
        self.caller(key.map(hash)).await
    }

    pub(crate) async fn caller(&self, hash: Option<Vec<u8>>) -> Result<Caller> {
        let unauthorized = || Code::Unauthorized.because("the API key is missing, wrong or revoked");
        let hash = hash.ok_or_else(unauthorized)?;
        if self.keys.settings_key.as_ref() == Some(&hash) {
            return Ok(Caller { name: SETTINGS_KEY_NAME.into(), role: Role::Admin });
        }
        if let Some((caller, _)) = self.keys.trusted.get(&hash).filter(|(_, since)| since.elapsed() < TRUSTED_FOR) {
            return Ok(caller);
        }
        let asked_at = Instant::now();
        let key = self.database.connect().await?.live_key(&hash).await?.ok_or_else(unauthorized)?;
        let caller = Caller { name: key.name, role: key.role.parse().map_err(|_| unauthorized())? };
        self.keys.trusted.insert(hash, (caller.clone(), asked_at));
        Ok(caller)
    }

    /// Returns the key, which cannot be shown again.
    pub async fn create_key(&self, name: &str, role: Role) -> Result<String> {
        let (name, key) = (party("name", name)?, new_secret("tb_"));
        let is_added =
            !name.starts_with('(') && self.database.connect().await?.add_key(&name, role.name(), &hash(&key)).await?;
        if is_added { Ok(key) } else { Err(Code::NameTaken.because(format!("the name {name:?} is taken"))) }
    }

    pub async fn list_keys(&self) -> Result<Vec<KeyView>> {
        let keys = self.database.connect().await?.keys().await?.into_iter();
        Ok(keys
            .map(|key| KeyView {
                name: key.name,
                role: key.role,
                created_at: key.created_at,
                revoked_at: key.revoked_at,
            })
            .collect())
    }

    /// When this returns, no process accepts the key.
    pub async fn revoke_key(&self, name: &str) -> Result<()> {
        if !self.database.connect().await?.revoke_key(&party("name", name)?).await? {
            return Err(Code::NotFound.because(format!("no key is named {name:?}")));
        }
        tokio::time::sleep(TRUSTED_FOR).await;
        Ok(())
    }
}
