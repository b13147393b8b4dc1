//! Checks the OIDC token on a Pub/Sub push.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use quick_cache::sync::Cache;
use serde::Deserialize;
use tokio::sync::Mutex;
use url::Url;

const ISSUERS: [&str; 2] = ["https://accounts.google.com", "accounts.google.com"];
const DEFAULT_KEY_AGE: Duration = Duration::from_secs(3600);
/// Anyone can send an unknown key id, so fetches are rationed.
const FETCH_EVERY: Duration = Duration::from_secs(10);
const FETCH_BURST: NonZeroU32 = NonZeroU32::new(3).expect("3 is not 0");
const FETCH_TIMEOUT: Duration = Duration::from_secs(4);
/// Pub/Sub reuses one token for many pushes. It is checked again this often, in case its key was withdrawn.
const TRUST_SECONDS: u64 = 60;

#[derive(Debug, thiserror::Error)]
pub enum Rejection {
    #[error("the push has no bearer token")]
    NoToken,
    #[error("the push token is not valid: {0}")]
    Token(#[from] jsonwebtoken::errors::Error),
    #[error("the push token is signed with an unknown key")]
    UnknownKey,
    #[error("the push token is not the configured service account's, with a verified email")]
    OtherAccount,
    /// The one rejection that is not the sender's fault.
    #[error("Google's signing keys could not be fetched")]
    KeysUnavailable,
}

#[derive(Default)]
struct Keys {
    by_id: HashMap<String, DecodingKey>,
    fresh_until: Option<Instant>,
    last_fetch_failed: bool,
}

pub struct PushAuth {
    http: reqwest::Client,
    jwks_url: Url,
    service_account: String,
    validation: Validation,
    keys: Mutex<Keys>,
    fetches: DefaultDirectRateLimiter,
    /// Tokens that passed, each with the Unix second until which that counts.
    trusted: Cache<String, u64>,
}

impl PushAuth {
    pub fn new(http: reqwest::Client, jwks_url: Url, audience: &str, service_account: String) -> Self {
        let mut validation = Validation::new(Algorithm::RS256);
        validation.set_required_spec_claims(&["exp", "iss", "aud"]);
        validation.set_issuer(&ISSUERS);
        validation.set_audience(&[audience]);
        let quota = Quota::with_period(FETCH_EVERY).expect("the period is positive").allow_burst(FETCH_BURST);
        let (keys, fetches, trusted) = (Mutex::default(), RateLimiter::direct(quota), Cache::new(256));
        Self { http, jwks_url, service_account, validation, keys, fetches, trusted }
    }

    pub async fn check(&self, token: Option<&str>) -> Result<(), Rejection> {
        #[derive(Deserialize)]
        struct Claims {
            exp: u64,
            email: Option<String>,
            email_verified: Option<bool>,
        }
        let (token, now) = (token.ok_or(Rejection::NoToken)?, jsonwebtoken::get_current_timestamp());
        if self.trusted.get(token).is_some_and(|until| now < until) {
            return Ok(());
        }
        let key = self.key(&jsonwebtoken::decode_header(token)?.kid.ok_or(Rejection::UnknownKey)?).await?;
        let claims: Claims = jsonwebtoken::decode(token, &key, &self.validation)?.claims;
        if claims.email.as_ref() != Some(&self.service_account) || claims.email_verified != Some(true) {
            return Err(Rejection::OtherAccount);
        }
        self.trusted.insert(token.into(), claims.exp.min(now + TRUST_SECONDS));
        Ok(())
    }

    async fn key(&self, id: &str) -> Result<DecodingKey, Rejection> {
        let mut keys = self.keys.lock().await;
        let is_fresh = keys.fresh_until.is_some_and(|until| Instant::now() < until);
        if !(is_fresh && keys.by_id.contains_key(id)) && self.fetches.check().is_ok() {
            match self.fetch().await {
                Ok(fetched) => *keys = fetched,
                Err(cause) => {
                    tracing::warn!(%cause, "Google's signing keys could not be fetched");
                    keys.last_fetch_failed = true;
                }
            }
        }
        let missing = if keys.last_fetch_failed { Rejection::KeysUnavailable } else { Rejection::UnknownKey };
        keys.by_id.get(id).cloned().ok_or(missing)
    }

    /// How many signing keys Google publishes.
    pub async fn probe(&self) -> reqwest::Result<usize> {
        Ok(self.fetch().await?.by_id.len())
    }

    async fn fetch(&self) -> reqwest::Result<Keys> {
        #[derive(Deserialize)]
        struct Published {
            keys: Vec<serde_json::Value>,
        }
        let response = self.http.get(self.jwks_url.clone()).timeout(FETCH_TIMEOUT).send().await?.error_for_status()?;
        let directives =
            response.headers().get("cache-control").and_then(|value| value.to_str().ok()).unwrap_or_default();
        let max_age =
            directives.split(',').find_map(|directive| directive.trim().strip_prefix("max-age=")?.parse().ok());
        let fresh_until = Instant::now().checked_add(max_age.map_or(DEFAULT_KEY_AGE, Duration::from_secs));
        let usable = |key| {
            let key: Jwk = serde_json::from_value(key).ok()?;
            Some((key.common.key_id.clone()?, DecodingKey::from_jwk(&key).ok()?))
        };
        let by_id = response.json::<Published>().await?.keys.into_iter().filter_map(usable).collect();
        Ok(Keys { by_id, fresh_until, last_fetch_failed: false })
    }
}
