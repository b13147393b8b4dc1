//! A client for the App Store Server API, for one app.

use std::num::NonZeroU32;

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use jsonwebtoken::{Algorithm, EncodingKey};
use reqwest::{Method, RequestBuilder, StatusCode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use tillbook_ledger::event::{DeliveryStatus, RefundAnswer, RefundPreference};
use tillbook_ledger::{Environment, Text, Time};
use url::Url;

/// Apple's limit for the endpoints used here; the sandbox allows a tenth of it.
const REQUESTS_PER_SECOND: u32 = 50;
const TOKEN_SECONDS: u64 = 300;
/// "Not found, but try again": the account, the app, the original transaction.
const RETRYABLE_CODES: [i64; 3] = [4_040_002, 4_040_004, 4_040_006];

#[derive(Debug, thiserror::Error)]
pub enum ApiError {
    #[error("the App Store could not be reached: {0}")]
    Transport(reqwest::Error),
    #[error("the App Store's answer could not be understood (at line {}, column {})", .0.line(), .0.column())]
    Nonsense(#[from] serde_json::Error),
    #[error("the App Store answered {status}{}", code.map(|code| format!(", error {code}")).unwrap_or_default())]
    Status { status: StatusCode, code: Option<i64>, retry_at: Option<Time> },
    #[error("the App Store key cannot sign: {0}")]
    Key(#[from] jsonwebtoken::errors::Error),
}

impl ApiError {
    /// Whether asking again cannot help. A refused key can be mended, so that work stays queued.
    pub fn is_permanent(&self) -> bool {
        let Self::Status { status, code, .. } = self else { return false };
        matches!(status.as_u16(), 400 | 404) && code.is_none_or(|code| !RETRYABLE_CODES.contains(&code))
    }

    pub fn retry_at(&self) -> Option<Time> {
        if let Self::Status { retry_at, .. } = self { *retry_at } else { None }
    }
}

impl From<reqwest::Error> for ApiError {
    fn from(error: reqwest::Error) -> Self {
        Self::Transport(error.without_url())
    }
}

pub struct Credentials {
    pub issuer_id: String,
    pub key_id: String,
    /// The contents of the `.p8` file.
    pub private_key: Vec<u8>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct HistoryPage {
    #[serde(default)]
    notification_history: Vec<Signed>,
    #[serde(default)]
    has_more: bool,
    pagination_token: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Signed {
    #[serde(alias = "signedTransactionInfo")]
    signed_payload: String,
}

/// A subscription's latest transaction, and its renewal info.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SignedStatus {
    pub signed_transaction_info: String,
    pub signed_renewal_info: Option<String>,
}

impl HistoryPage {
    pub fn payloads(&self) -> impl Iterator<Item = &str> {
        self.notification_history.iter().map(|item| item.signed_payload.as_str())
    }

    pub fn next(&self) -> Option<String> {
        self.pagination_token.clone().filter(|_| self.has_more)
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TestStatus {
    #[serde(default)]
    pub signed_payload: String,
    #[serde(default)]
    send_attempts: Vec<SendAttempt>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct SendAttempt {
    send_attempt_result: String,
}

impl TestStatus {
    /// `SUCCESS`, or what went wrong; None until Apple has tried.
    pub fn result(&self) -> Option<&str> {
        self.send_attempts.last().map(|attempt| attempt.send_attempt_result.as_str())
    }
}

pub struct Api {
    http: reqwest::Client,
    bundle_id: Text,
    issuer_id: String,
    key_id: String,
    key: EncodingKey,
    /// Production, then the sandbox.
    hosts: [(Url, DefaultDirectRateLimiter); 2],
}

impl Api {
    pub fn new(
        http: reqwest::Client,
        bundle_id: Text,
        credentials: Credentials,
        urls: [Url; 2],
    ) -> Result<Self, ApiError> {
        let limiter =
            |rate| RateLimiter::direct(Quota::per_second(NonZeroU32::new(rate).expect("the rate is positive")));
        let [production, sandbox] = urls;
        let Credentials { issuer_id, key_id, private_key } = credentials;
        let hosts = [(production, limiter(REQUESTS_PER_SECOND)), (sandbox, limiter(REQUESTS_PER_SECOND / 10))];
        let api = Self { http, bundle_id, issuer_id, key_id, key: EncodingKey::from_ec_pem(&private_key)?, hosts };
        api.token()?;
        Ok(api)
    }

    fn token(&self) -> Result<String, ApiError> {
        let now = jsonwebtoken::get_current_timestamp();
        let claims = json!({
            "iss": self.issuer_id, "iat": now, "exp": now + TOKEN_SECONDS, "aud": "appstoreconnect-v1", "bid": self.bundle_id,
        });
        let mut header = jsonwebtoken::Header::new(Algorithm::ES256);
        header.kid = Some(self.key_id.clone());
        Ok(jsonwebtoken::encode(&header, &claims, &self.key)?)
    }

    async fn request(
        &self,
        environment: Environment,
        method: Method,
        path: &[&str],
    ) -> Result<RequestBuilder, ApiError> {
        let (base, limiter) = &self.hosts[environment as usize];
        limiter.until_ready().await;
        let mut url = base.clone();
        url.path_segments_mut().expect("an HTTP URL has a path").pop_if_empty().push("inApps").extend(path);
        Ok(self.http.request(method, url).bearer_auth(self.token()?))
    }

    async fn send(request: RequestBuilder) -> Result<reqwest::Response, ApiError> {
        let response = request.send().await?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        // Not seconds, as elsewhere in HTTP: an absolute time in Unix milliseconds.
        let header = response.headers().get("retry-after").and_then(|value| value.to_str().ok()?.parse().ok());
        let body: serde_json::Value = response.json().await.unwrap_or_default();
        Err(ApiError::Status { status, code: body["errorCode"].as_i64(), retry_at: header.map(Time::from_millis) })
    }

    async fn read<T: DeserializeOwned>(request: RequestBuilder) -> Result<T, ApiError> {
        Ok(serde_json::from_slice(&Self::send(request).await?.bytes().await?)?)
    }

    async fn get<T: DeserializeOwned>(&self, environment: Environment, path: &[&str]) -> Result<T, ApiError> {
        Self::read(self.request(environment, Method::GET, path).await?).await
    }

    /// Every page of one search must be asked for with the same `range`.
    pub async fn notification_history(
        &self,
        environment: Environment,
        (start, end): (Time, Time),
        page: Option<&str>,
    ) -> Result<HistoryPage, ApiError> {
        let request = self.request(environment, Method::POST, &["v1", "notifications", "history"]).await?;
        let query = page.map(|token| ("paginationToken", token));
        let request =
            request.query(query.as_slice()).json(&json!({ "startDate": start.millis(), "endDate": end.millis() }));
        Self::read(request).await
    }

    pub async fn transaction(&self, environment: Environment, transaction_id: &str) -> Result<String, ApiError> {
        Ok(self.get::<Signed>(environment, &["v1", "transactions", transaction_id]).await?.signed_payload)
    }

    /// The latest signed transaction of each of the customer's subscriptions.
    pub async fn subscriptions(
        &self,
        environment: Environment,
        transaction_id: &str,
    ) -> Result<Vec<SignedStatus>, ApiError> {
        #[derive(Deserialize)]
        struct Statuses {
            #[serde(default)]
            data: Vec<Group>,
        }
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Group {
            #[serde(default)]
            last_transactions: Vec<SignedStatus>,
        }
        let statuses: Statuses = self.get(environment, &["v1", "subscriptions", transaction_id]).await?;
        Ok(statuses.data.into_iter().flat_map(|group| group.last_transactions).collect())
    }

    /// Send Consumption Information V2. Call it only with the customer's consent.
    pub async fn answer(
        &self,
        environment: Environment,
        transaction_id: &str,
        answer: &RefundAnswer,
    ) -> Result<(), ApiError> {
        let mut body = json!({
            "customerConsented": true,
            "sampleContentProvided": answer.sample_content_provided,
            "deliveryStatus": match answer.delivery_status {
                DeliveryStatus::Delivered => "DELIVERED",
                DeliveryStatus::QualityIssue => "UNDELIVERED_QUALITY_ISSUE",
                DeliveryStatus::WrongItem => "UNDELIVERED_WRONG_ITEM",
                DeliveryStatus::ServerOutage => "UNDELIVERED_SERVER_OUTAGE",
                DeliveryStatus::Undelivered => "UNDELIVERED_OTHER",
            },
        });
        if let Some(consumption) = answer.consumption {
            body["consumptionPercentage"] = consumption.into();
        }
        if let Some(preference) = answer.preference {
            body["refundPreference"] = match preference {
                RefundPreference::Grant => "GRANT_FULL".into(),
                RefundPreference::Prorate => "GRANT_PRORATED".into(),
                RefundPreference::Decline => "DECLINE".into(),
            };
        }
        let request =
            self.request(environment, Method::PUT, &["v2", "transactions", "consumption", transaction_id]).await?;
        Self::send(request.json(&body)).await.map(drop)
    }

    /// Asks Apple to send a TEST notification, and returns the token for `test_status`.
    pub async fn request_test(&self, environment: Environment) -> Result<String, ApiError> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Requested {
            test_notification_token: String,
        }
        let request = self.request(environment, Method::POST, &["v1", "notifications", "test"]).await?;
        Ok(Self::read::<Requested>(request.body("")).await?.test_notification_token)
    }

    pub async fn test_status(&self, environment: Environment, token: &str) -> Result<TestStatus, ApiError> {
        self.get(environment, &["v1", "notifications", "test", token]).await
    }
}
