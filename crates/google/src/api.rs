//! A client for the Play Developer API.

use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use jsonwebtoken::{Algorithm, EncodingKey};
use reqwest::{Method, RequestBuilder, Response, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use tillbook_ledger::event::{RefundAnswer, RefundPreference};
use tillbook_ledger::fact::TokenKind;
use tillbook_ledger::{Text, Time};
use tokio::sync::Mutex;
use url::Url;

use crate::resource::Int;

const SCOPE: &str = "https://www.googleapis.com/auth/androidpublisher";
/// Fields with names, addresses or free text, which the log could never forget.
#[rustfmt::skip]
const PERSONAL_FIELDS: [&str; 7] = [
    "subscribeWithGoogleInfo", "buyerState", "buyerPostcode", "reasonUserInput", "productTitle", "developerPayload",
    "externalAccountId",
];

#[derive(Debug, thiserror::Error)]
pub enum ApiError {
    #[error("Google Play could not be reached: {0}")]
    Transport(reqwest::Error),
    #[error("Google Play's answer could not be understood (at line {}, column {})", .0.line(), .0.column())]
    Nonsense(#[from] serde_json::Error),
    #[error("Google Play answered {status} {reason}")]
    Status { status: StatusCode, reason: String, retry_after: Option<Duration> },
    #[error("Google gave no access token: it answered {0}")]
    SignIn(StatusCode),
    #[error("the service account's key cannot sign: {0}")]
    Key(#[from] jsonwebtoken::errors::Error),
}

impl ApiError {
    pub fn status(&self) -> Option<u16> {
        if let Self::Status { status, .. } = self { Some(status.as_u16()) } else { None }
    }

    /// The token or order is wrong, or gone for good. A refusal of our account can be mended, so it is not.
    pub fn is_permanent(&self) -> bool {
        matches!(self.status(), Some(400 | 410))
    }

    /// Google does not know the token or order, for now or for good.
    pub fn is_unknown(&self) -> bool {
        self.is_permanent() || self.status() == Some(404)
    }

    pub fn retry_after(&self) -> Option<Duration> {
        if let Self::Status { retry_after, .. } = self { *retry_after } else { None }
    }
}

impl From<reqwest::Error> for ApiError {
    /// The URL holds the purchase token.
    fn from(error: reqwest::Error) -> Self {
        Self::Transport(error.without_url())
    }
}

/// The key file of a service account.
#[derive(Deserialize)]
pub struct ServiceAccount {
    pub client_email: String,
    private_key: SecretString,
    private_key_id: Option<String>,
    pub token_uri: Url,
}

/// Google counts each of these against a quota of its own.
#[derive(Clone, Copy)]
pub(crate) enum Bucket {
    Subscriptions,
    OneTime,
    Orders,
    Voided,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct VoidedPage {
    pub voided_purchases: Vec<VoidedRow>,
    token_pagination: Value,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct VoidedRow {
    pub purchase_token: Text,
    pub order_id: Option<Text>,
    voided_time_millis: Int,
    voided_quantity: Option<Int>,
    voided_reason: Option<Int>,
}

impl VoidedRow {
    pub fn voided_at(&self) -> Time {
        Time::from_millis(self.voided_time_millis.0)
    }

    pub fn is_chargeback(&self) -> bool {
        self.voided_reason == Some(Int(7))
    }

    /// The units of a partial void; 0 for a full one, or for the last units left.
    pub fn quantity(&self) -> i64 {
        self.voided_quantity.unwrap_or_default().0
    }
}

impl VoidedPage {
    pub fn next(&self) -> Option<String> {
        self.token_pagination["nextPageToken"].as_str().filter(|token| !token.is_empty()).map(String::from)
    }
}

pub struct Api {
    http: reqwest::Client,
    base: Url,
    account: ServiceAccount,
    key: EncodingKey,
    access: Mutex<Option<(SecretString, Instant)>>,
    limiters: [DefaultDirectRateLimiter; 4],
}

fn scrub(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(scrub),
        Value::Object(fields) => fields.retain(|name, field| {
            scrub(field);
            // In the JSON of Google's APIs, null means the same as a field that is left out.
            !field.is_null() && !PERSONAL_FIELDS.contains(&name.as_str())
        }),
        _ => {}
    }
}

impl Api {
    pub fn new(
        http: reqwest::Client,
        base: Url,
        account: ServiceAccount,
        per_minute: NonZeroU32,
    ) -> Result<Self, ApiError> {
        // A burst and the steady rate together must stay within the quota in any one minute.
        let limiter = |per_minute: u32, burst: u32| {
            let at_least_one = |count| NonZeroU32::new(count).unwrap_or(NonZeroU32::MIN);
            RateLimiter::direct(Quota::per_minute(at_least_one(per_minute - burst)).allow_burst(at_least_one(burst)))
        };
        let usual = || limiter(per_minute.get(), per_minute.get() / 10);
        let key = EncodingKey::from_rsa_pem(account.private_key.expose_secret().as_bytes())?;
        Ok(Self {
            http,
            base,
            account,
            key,
            access: Mutex::default(),
            limiters: [usual(), usual(), usual(), limiter(45, 15)],
        })
    }

    async fn access_token(&self, renew: bool) -> Result<SecretString, ApiError> {
        #[derive(Deserialize)]
        struct Granted {
            access_token: SecretString,
            expires_in: u32,
        }
        let mut access = self.access.lock().await;
        if let Some((token, _)) = access.as_ref().filter(|(_, until)| !renew && Instant::now() < *until) {
            return Ok(token.clone());
        }
        let (account, now) = (&self.account, jsonwebtoken::get_current_timestamp());
        let claims = json!({ "iss": account.client_email, "scope": SCOPE, "aud": account.token_uri, "iat": now, "exp": now + 3600 });
        let mut header = jsonwebtoken::Header::new(Algorithm::RS256);
        header.kid.clone_from(&account.private_key_id);
        let assertion = jsonwebtoken::encode(&header, &claims, &self.key)?;
        let form = [("grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer"), ("assertion", &assertion)];
        let response = self.http.post(account.token_uri.clone()).form(&form).send().await?;
        if !response.status().is_success() {
            return Err(ApiError::SignIn(response.status()));
        }
        let Granted { access_token, expires_in } = response.json().await?;
        let until = Instant::now() + Duration::from_secs(expires_in.saturating_sub(60).into());
        Ok(access.insert((access_token, until)).0.clone())
    }

    fn request(&self, method: Method, package: &str, path: &[&str]) -> RequestBuilder {
        let mut url = self.base.clone();
        let prefix = ["androidpublisher", "v3", "applications", package];
        url.path_segments_mut().expect("an HTTP URL has a path").pop_if_empty().extend(prefix).extend(path);
        self.http.request(method, url)
    }

    async fn send(&self, bucket: Bucket, request: RequestBuilder) -> Result<Response, ApiError> {
        let attempt = async |renew| {
            self.limiters[bucket as usize].until_ready().await;
            let request = request.try_clone().expect("no request has a streamed body");
            Ok::<_, ApiError>(request.bearer_auth(self.access_token(renew).await?.expose_secret()).send().await?)
        };
        let mut response = attempt(false).await?;
        if response.status() == StatusCode::UNAUTHORIZED {
            response = attempt(true).await?;
        }
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let seconds = response.headers().get("retry-after").and_then(|value| value.to_str().ok()?.parse::<u16>().ok());
        let body: Value = response.json().await.unwrap_or_default();
        let reason = body["error"]["errors"][0]["reason"].as_str().unwrap_or_default();
        let reason = reason.chars().filter(char::is_ascii_alphanumeric).take(60).collect();
        Err(ApiError::Status {
            status,
            reason,
            retry_after: seconds.map(|seconds| Duration::from_secs(seconds.into())),
        })
    }

    pub(crate) async fn resource(
        &self,
        bucket: Bucket,
        package: &str,
        path: &[&str],
    ) -> Result<Box<RawValue>, ApiError> {
        let bytes = self.send(bucket, self.request(Method::GET, package, path)).await?.bytes().await?;
        let mut value: Value = serde_json::from_slice(&bytes)?;
        scrub(&mut value);
        Ok(to_raw_value(&value)?)
    }

    /// Consuming a one-time purchase acknowledges it too, and lets the product be bought again.
    pub async fn acknowledge(
        &self,
        package: &str,
        kind: TokenKind,
        product: &str,
        token: &str,
        consume: bool,
    ) -> Result<(), ApiError> {
        let (bucket, api) = match kind {
            TokenKind::Subscription => (Bucket::Subscriptions, "subscriptions"),
            TokenKind::OneTime => (Bucket::OneTime, "products"),
        };
        let action = format!("{token}:{}", if consume { "consume" } else { "acknowledge" });
        let request = self.request(Method::POST, package, &["purchases", api, product, "tokens", &action]);
        let request = if consume { request.header("content-length", 0) } else { request.json(&json!({})) };
        self.send(bucket, request).await.map(drop)
    }

    /// `since` must lie within the last 30 days.
    pub async fn voided(&self, package: &str, since: Time, page: Option<&str>) -> Result<VoidedPage, ApiError> {
        let request = self.request(Method::GET, package, &["purchases", "voidedpurchases"]);
        // Without these two, subscriptions and partial refunds are left out.
        let request = request.query(&[("type", "1"), ("includeQuantityBasedPartialRefund", "true")]);
        let request =
            request.query(&[page.map_or(("startTime", since.millis().to_string()), |page| ("token", page.into()))]);
        let bytes = self.send(Bucket::Voided, request).await?.bytes().await?;
        Ok(if bytes.is_empty() { VoidedPage::default() } else { serde_json::from_slice(&bytes)? })
    }

    pub async fn review_refund(
        &self,
        package: &str,
        order_id: &str,
        token: &str,
        answer: &RefundAnswer,
    ) -> Result<(), ApiError> {
        let mut body = json!({
            "pendingRefundToken": token,
            "sampleContentProvided": answer.sample_content_provided,
            "refundPreference": match answer.preference {
                Some(RefundPreference::Grant) => "APPROVE",
                Some(RefundPreference::Decline) => "DECLINE",
                Some(RefundPreference::Prorate) | None => "NEUTRAL",
            },
        });
        if let Some(consumption) = answer.consumption {
            body["consumptionPercentageMilliunits"] = consumption.into();
        }
        let request = self.request(Method::POST, package, &["orders", &format!("{order_id}:reviewrefund")]);
        self.send(Bucket::Orders, request.json(&body)).await.map(drop)
    }
}
