//! Sends messages to the app, in the Standard Webhooks format.

use std::time::Duration;

use aws_lc_rs::hmac;
use base64_simd::STANDARD;
use secrecy::{ExposeSecret, SecretString};
use tillbook_ledger::{Environment, Text, Time, id};
use tillbook_postgres::jobs::{Job, NewJob};
use tillbook_postgres::messages::Message;
use url::Url;

use super::{Outcome, Setback, Task};
use crate::reads::messages::message_id;
use crate::settings::EndpointSettings;
use crate::{Code, Result, Service};

/// The specification's waits between attempts, in seconds.
const RETRY_SCHEDULE: [u64; 9] = [5, 300, 1800, 2 * 3600, 5 * 3600, 10 * 3600, 14 * 3600, 20 * 3600, 24 * 3600];

pub struct Endpoint {
    /// The URL without its credentials or query, which may be secret.
    pub name: String,
    pub lane: Text,
    url: Url,
    keys: Vec<hmac::Key>,
    environments: Vec<Environment>,
}

fn signing_key(secret: &SecretString) -> Result<hmac::Key, &'static str> {
    let encoded = secret.expose_secret().strip_prefix("whsec_");
    let bytes = encoded
        .and_then(|text| base64_simd::forgiving_decode_to_vec(text.as_bytes()).ok())
        .filter(|bytes| bytes.len() >= 16);
    let cause = "must be whsec_ and the base64 of 16 or more random bytes, as from `openssl rand -base64 32`";
    Ok(hmac::Key::new(hmac::HMAC_SHA256, &bytes.ok_or(cause)?))
}

impl Endpoint {
    pub fn new(settings: &EndpointSettings) -> Result<Self, &'static str> {
        let url = settings.url.0.clone();
        Ok(Self {
            name: format!("{}{}", url.origin().ascii_serialization(), url.path()),
            lane: format!("endpoint {}", &id::derive(&[url.as_str()]).to_string()[..8]).into(),
            keys: [&settings.secret]
                .into_iter()
                .chain(&settings.previous_secret)
                .map(signing_key)
                .collect::<Result<_, _>>()?,
            environments: settings.environments.clone(),
            url,
        })
    }

    async fn post(&self, http: &reqwest::Client, body: String) -> Result<reqwest::StatusCode, reqwest::Error> {
        let (id, timestamp) = (message_id(&body), crate::now().millis() / 1000);
        let signed = format!("{id}.{timestamp}.{body}");
        let sign = |key| format!("v1,{}", STANDARD.encode_to_string(hmac::sign(key, signed.as_bytes())));
        let signatures: Vec<String> = self.keys.iter().map(sign).collect();
        let request = http.post(self.url.clone()).header("content-type", "application/json").header("webhook-id", id);
        let request = request.header("webhook-timestamp", timestamp).header("webhook-signature", signatures.join(" "));
        Ok(request.body(body).send().await.map_err(reqwest::Error::without_url)?.status())
    }
}

impl Service {
    /// A job for each message and each endpoint that takes it, or only the one named.
    pub(crate) fn jobs_to_send(&self, messages: &[Message], only: Option<&str>) -> Vec<NewJob> {
        let endpoints = self
            .stores
            .endpoints
            .iter()
            .filter(|it| only.is_none_or(|name| name == it.name || name == it.url.as_str()));
        let pairs = endpoints.flat_map(|endpoint| messages.iter().map(move |message| (endpoint, message)));
        let wanted = pairs.filter(|(endpoint, message)| endpoint.environments.contains(&message.environment));
        wanted
            .map(|(endpoint, it)| {
                Task::Send { lane: endpoint.lane.clone(), environment: it.environment, position: it.position }.job()
            })
            .collect()
    }

    /// Queues again the messages made from `since` on, or only the one with `version`. Returns how many sends.
    pub async fn replay_messages(&self, since: Time, version: Option<i64>, endpoint: Option<&str>) -> Result<usize> {
        if self.stores.endpoints.is_empty() {
            return Err(Code::NotFound.because("no endpoint is configured"));
        }
        let (connection, mut queued) = (self.database.connect().await?, 0);
        for environment in [Environment::Production, Environment::Sandbox] {
            let mut after = version.map_or(0, |version| version.saturating_sub(1));
            loop {
                let mut messages = connection.messages(environment, after, since, 1000).await?;
                messages.retain(|message| version.is_none_or(|version| version == message.position));
                let Some(last) = messages.last() else { break };
                after = last.position;
                let jobs = self.jobs_to_send(&messages, endpoint);
                queued += jobs.len();
                connection.restart(jobs).await?;
            }
        }
        Ok(queued)
    }

    pub(super) async fn send_message(&self, job: &Job, lane: &str, environment: Environment, position: i64) -> Outcome {
        let endpoint =
            self.stores.endpoints.iter().find(|endpoint| endpoint.lane == lane).expect("only its lanes are leased");
        let message = self.database.connect().await?.messages(environment, position - 1, Time::EPOCH, 1).await?.pop();
        let message =
            message.filter(|it| it.position == position).ok_or(Setback::GiveUp("the message has expired".into()))?;
        let answer = endpoint.post(&self.stores.http, message.body).await;
        let error = match &answer {
            Ok(status) if status.is_success() => None,
            Ok(status) => Some(format!("the endpoint answered {status}")),
            Err(error) if error.is_timeout() => Some("the endpoint did not answer in time".into()),
            Err(error) => Some(format!("the endpoint could not be reached: {error}")),
        };
        self.metrics.count_message(error.is_none());
        self.database.connect().await?.record_attempt(position, &endpoint.name, error.as_deref()).await?;
        let wait =
            RETRY_SCHEDULE.get(job.failures as usize).filter(|_| !matches!(answer, Ok(reqwest::StatusCode::GONE)));
        match (error, wait) {
            (None, _) => Ok(()),
            (Some(error), Some(seconds)) => Err(Setback::Retry(error, Some(Duration::from_secs(*seconds)))),
            (Some(error), None) => Err(Setback::GiveUp(error)),
        }
    }
}
