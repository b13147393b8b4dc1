//! Google's keys and tokens: push tokens going out, and OAuth for calls coming in.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use chrono::Utc;
use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::{PUSH_ACCOUNT, PUSH_AUDIENCE, SERVICE_ACCOUNT};
use crate::http::{Answer, Call, Calls};
use crate::json::overridden;
use crate::keys::{Keys, RsaKey};

const SCOPE: &str = "https://www.googleapis.com/auth/androidpublisher";

pub struct Identity {
    /// Requests to `/jwks` and `/token`.
    pub calls: Calls,
    /// The published keys; the last one signs.
    push_keys: Mutex<Vec<RsaKey>>,
    usual_token: Mutex<Option<(Instant, String)>>,
    service_account: DecodingKey,
    token_url: String,
    access_generation: AtomicU64,
    is_down: AtomicBool,
}

impl Identity {
    pub(crate) fn new(keys: &Keys, token_url: String) -> Result<Self> {
        Ok(Self {
            calls: Calls::default(),
            push_keys: Mutex::new(vec![keys.push.clone()]),
            usual_token: Mutex::default(),
            service_account: keys.service_account.verifier()?,
            token_url,
            access_generation: AtomicU64::default(),
            is_down: AtomicBool::default(),
        })
    }

    /// A valid push token. Like Pub/Sub, this uses one for many requests.
    pub fn push_token(&self) -> String {
        let mut usual = self.usual_token.lock();
        usual.take_if(|(made, _)| made.elapsed() > Duration::from_secs(600));
        usual.get_or_insert_with(|| (Instant::now(), self.push_token_with(&json!({})))).1.clone()
    }

    /// A push token with the claims of `overrides`; null removes one.
    pub fn push_token_with(&self, overrides: &Value) -> String {
        self.signing_key().sign(&push_claims(overrides))
    }

    /// A push token with the right claims from a key that is not published. It names `key_id`, or else the
    /// current key.
    pub fn forged_push_token(&self, key_id: Option<&str>) -> Result<String> {
        let mut key = RsaKey::generate()?;
        key.id = key_id.map_or_else(|| self.signing_key().id, str::to_owned);
        Ok(key.sign(&push_claims(&json!({}))))
    }

    /// Signs with a new key from now on. The one before it stays published until the next rotation.
    pub fn rotate_keys(&self) -> Result<()> {
        let keys = vec![self.signing_key(), RsaKey::generate()?];
        *self.push_keys.lock() = keys;
        *self.usual_token.lock() = None;
        Ok(())
    }

    /// Makes the API answer 401 to every access token issued so far.
    pub fn revoke_access_tokens(&self) {
        self.access_generation.fetch_add(1, Relaxed);
    }

    /// While down, `/jwks` and `/token` answer 503.
    pub fn set_down(&self, is_down: bool) {
        self.is_down.store(is_down, Relaxed);
    }

    pub(super) fn access_token(&self) -> String {
        format!("ya29.simulated-{}", self.access_generation.load(Relaxed))
    }

    pub(crate) fn answer_jwks(&self, call: &Call) -> Answer {
        self.unless_down(call, || {
            let keys = Value::from_iter(self.push_keys.lock().iter().map(RsaKey::jwk));
            Answer::json(200, &json!({"keys": keys})).header("cache-control", "public, max-age=23400, must-revalidate")
        })
    }

    pub(crate) fn answer_token(&self, call: &Call) -> Answer {
        self.unless_down(call, || {
            if !self.is_valid_grant(&call.body) {
                return Answer::json(400, &json!({"error": "invalid_grant", "error_description": "Invalid JWT."}));
            }
            Answer::json(200, &json!({"access_token": self.access_token(), "expires_in": 3599, "token_type": "Bearer"}))
        })
    }

    fn unless_down(&self, call: &Call, answer: impl FnOnce() -> Answer) -> Answer {
        self.calls.record(call);
        if self.is_down.load(Relaxed) { Answer::empty(503) } else { answer() }
    }

    fn is_valid_grant(&self, body: &[u8]) -> bool {
        let form: HashMap<_, _> = url::form_urlencoded::parse(body).collect();
        let field = |name: &str| form.get(name).map_or("", |value| value.as_ref());
        let mut validation = Validation::new(Algorithm::RS256);
        validation.set_audience(&[&self.token_url]);
        validation.set_issuer(&[SERVICE_ACCOUNT]);
        validation.set_required_spec_claims(&["exp", "aud", "iss"]);
        field("grant_type") == "urn:ietf:params:oauth:grant-type:jwt-bearer"
            && jsonwebtoken::decode::<Value>(field("assertion"), &self.service_account, &validation)
                .is_ok_and(|token| token.claims["scope"].as_str().is_some_and(|scopes| scopes.contains(SCOPE)))
    }

    fn signing_key(&self) -> RsaKey {
        self.push_keys.lock().last().cloned().expect("a key is always published")
    }
}

fn push_claims(overrides: &Value) -> Value {
    let issued = Utc::now().timestamp() - 60;
    let claims = json!({
        "iss": "https://accounts.google.com",
        "aud": PUSH_AUDIENCE,
        "email": PUSH_ACCOUNT,
        "email_verified": true,
        "sub": "104176025330667568672",
        "azp": "104176025330667568672",
        "iat": issued,
        "exp": issued + 3600,
    });
    overridden(claims, &overrides.as_object().cloned().unwrap_or_default())
}
