//! The App Store Server API.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use chrono::Utc;
use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::records::{Records, View};
use super::{ISSUER_ID, KEY_ID, Notification, Signer, Transaction};
use crate::http::{Answer, Call, Calls};
use crate::time::Time;
use crate::{Delivery, Environment};

/// What the API does with one call in place of answering it properly.
#[derive(Clone, Copy, Debug)]
pub enum Failure {
    /// A status without a body.
    Status(u16),
    /// 429, with the end of the wait in `Retry-After` as Unix milliseconds.
    RateLimited(Duration),
    /// The proper answer, late.
    Slow(Duration),
}

pub struct AppStore {
    pub calls: Calls,
    signer: Signer,
    api_key: DecodingKey,
    bundle_id: String,
    records: Mutex<Records>,
    failures: Mutex<VecDeque<Failure>>,
    webhook_url: Mutex<Option<String>>,
    test_results: Mutex<HashMap<String, Value>>,
}

impl AppStore {
    pub(crate) fn new(signer: Signer, api_key: DecodingKey, bundle_id: &str) -> Self {
        Self {
            calls: Calls::default(),
            signer,
            api_key,
            bundle_id: bundle_id.to_owned(),
            records: Mutex::default(),
            failures: Mutex::default(),
            webhook_url: Mutex::default(),
            test_results: Mutex::default(),
        }
    }

    /// Signs without the API remembering anything.
    pub fn signer(&self) -> &Signer {
        &self.signer
    }

    /// Builds, remembers and signs a notification. `kind` is `TYPE` or `TYPE/SUBTYPE`.
    pub fn notify(&self, kind: &str, transaction: &Transaction, at: Time) -> Delivery {
        self.send(&Notification::new(kind, transaction, at))
    }

    /// Signs a notification, and shows it and its transaction in the API from now on.
    pub fn send(&self, notification: &Notification) -> Delivery {
        self.remember(notification, true);
        self.signer.delivery(notification)
    }

    /// Shows a notification in the history, as delivered or as failed, without signing it yet.
    pub fn remember(&self, notification: &Notification, delivered: bool) {
        self.records.lock().add_notification(notification, delivered);
    }

    /// Shows a transaction in the API, as of `at`, without a notification.
    pub fn remember_transaction(&self, transaction: &Transaction, at: Time) {
        self.records.lock().add_transaction(transaction, None, at);
    }

    pub fn forget(&self) {
        *self.records.lock() = Records::default();
    }

    /// Each of the next calls meets one of these.
    pub fn fail_next(&self, failures: impl IntoIterator<Item = Failure>) {
        self.failures.lock().extend(failures);
    }

    pub fn failures_left(&self) -> usize {
        self.failures.lock().len()
    }

    /// The whole URL to which test notifications go.
    pub fn set_webhook_url(&self, url: &str) {
        *self.webhook_url.lock() = Some(url.to_owned());
    }

    pub(crate) async fn answer(&self, environment: Environment, path: &str, call: &Call) -> Answer {
        self.calls.record(call);
        if !self.is_authorised(call.bearer()) {
            return Answer::bytes(401, "text/plain", "Unauthenticated");
        }
        let failure = self.failures.lock().pop_front();
        match failure {
            Some(Failure::Status(status)) => return Answer::empty(status),
            Some(Failure::RateLimited(wait)) => {
                return error(4290000).header("retry-after", (Utc::now() + wait).timestamp_millis());
            }
            Some(Failure::Slow(wait)) => tokio::time::sleep(wait).await,
            None => {}
        }
        if (call.method.as_str(), path) == ("POST", "v1/notifications/test") {
            return self.send_test(environment).await;
        }
        let view = View { records: &self.records.lock(), signer: &self.signer, environment, call };
        let answer = match (call.method.as_str(), path.split('/').collect::<Vec<_>>().as_slice()) {
            ("POST", ["v1", "notifications", "history"]) => view.notification_history(),
            ("GET", ["v1", "notifications", "test", token]) => {
                self.test_results.lock().get(*token).map(|result| Answer::json(200, result)).ok_or(error(4040008))
            }
            ("GET", ["v1", "transactions", id]) => view.transaction_info(id),
            ("GET", ["v1", "subscriptions", id]) => view.subscription_statuses(id),
            ("PUT", ["v2", "transactions", "consumption", id]) => view.consumption(id),
            _ => Err(Answer::empty(404)),
        };
        answer.unwrap_or_else(|refusal| refusal)
    }

    fn is_authorised(&self, token: &str) -> bool {
        let mut validation = Validation::new(Algorithm::ES256);
        validation.set_audience(&["appstoreconnect-v1"]);
        validation.set_issuer(&[ISSUER_ID]);
        validation.set_required_spec_claims(&["exp", "aud", "iss"]);
        jsonwebtoken::decode::<Value>(token, &self.api_key, &validation).is_ok_and(|token| {
            let times = token.claims["exp"].as_i64().zip(token.claims["iat"].as_i64());
            token.header.kid.as_deref() == Some(KEY_ID)
                && token.claims["bid"] == self.bundle_id
                && times.is_some_and(|(expiry, issued)| expiry - issued <= 3600)
        })
    }

    async fn send_test(&self, environment: Environment) -> Answer {
        let Some(url) = self.webhook_url.lock().clone() else { return error(4040007) };
        let now = Utc::now();
        let notification = Notification::test(&self.bundle_id, environment, now);
        let signed = self.signer.notification(&notification);
        let post =
            async { crate::client::http_client()?.post(url).json(&json!({"signedPayload": signed})).send().await };
        let result = match post.await.map(|response| response.status().as_u16()) {
            Ok(200..=206) => "SUCCESS",
            Ok(_) => "UNSUCCESSFUL_HTTP_RESPONSE_CODE",
            Err(_) => "NO_RESPONSE",
        };
        self.remember(&notification, result == "SUCCESS");
        let token = format!("{}_{}", notification.id(), now.timestamp_millis());
        let attempts = [json!({"attemptDate": now.timestamp_millis(), "sendAttemptResult": result})];
        self.test_results.lock().insert(token.clone(), json!({"signedPayload": signed, "sendAttempts": attempts}));
        Answer::json(200, &json!({"testNotificationToken": token}))
    }
}

/// The first three digits of Apple's error codes are the HTTP status.
pub(super) fn error(code: u32) -> Answer {
    let status = u16::try_from(code / 10_000).unwrap_or(500);
    Answer::json(status, &json!({"errorCode": code, "errorMessage": format!("Simulated error {code}.")}))
}
