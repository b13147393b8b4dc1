//! Sends messages to the app, in the Standard Webhooks format.

use std::time::Duration;

use aws_lc_rs::hmac;
use base64_simd::STANDARD;
use reqwest::StatusCode;
use secrecy::{ExposeSecret, SecretString};
use tillbook_ledger::time::DAY_MS;
use tillbook_ledger::{Environment, Text, Time, id};
use tillbook_postgres::jobs::{Job, LONGEST_WAIT, NewJob};
use tillbook_postgres::messages::Message;
use url::Url;

use super::{Outcome, Setback, Task};
use crate::reads::messages::message_id;
use crate::settings::EndpointSettings;
use crate::{Code, Result, Service};

/// The specification's waits between attempts, in seconds.
const RETRY_SCHEDULE: [u64; 9] = [5, 300, 1800, 2 * 3600, 5 * 3600, 10 * 3600, 14 * 3600, 20 * 3600, 24 * 3600];
/// How long an endpoint that is overloaded, and does not say for how long, gets no message.
const PAUSE: Duration = Duration::from_secs(5);
const KEEP_MESSAGES_MS: i64 = 30 * DAY_MS;
const GONE: &str =
    "the endpoint answered 410 Gone, so it gets no more messages; take it out of the settings, or try again";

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

    fn is_named(&self, name: Option<&str>) -> bool {
        name.is_none_or(|name| name == self.name || name == self.url.as_str())
    }

    async fn post(&self, http: &reqwest::Client, body: String) -> Result<Reply, reqwest::Error> {
        let (id, timestamp) = (message_id(&body), crate::now().millis() / 1000);
        let signed = format!("{id}.{timestamp}.{body}");
        let sign = |key| format!("v1,{}", STANDARD.encode_to_string(hmac::sign(key, signed.as_bytes())));
        let signatures: Vec<String> = self.keys.iter().map(sign).collect();
        let request = http.post(self.url.clone()).header("content-type", "application/json").header("webhook-id", id);
        let request = request.header("webhook-timestamp", timestamp).header("webhook-signature", signatures.join(" "));
        let response = request.body(body).send().await.map_err(reqwest::Error::without_url)?;
        let header = response.headers().get("retry-after").and_then(|value| value.to_str().ok());
        Ok(Reply { status: response.status(), retry_after: header.and_then(|text| retry_after(text, crate::now())) })
    }
}

/// What an endpoint answered.
struct Reply {
    status: StatusCode,
    retry_after: Option<Duration>,
}

impl Reply {
    /// How long the endpoint's other messages should wait too.
    fn pause(&self) -> Option<Duration> {
        let is_overloaded = matches!(self.status.as_u16(), 429 | 502 | 504);
        self.retry_after.or(is_overloaded.then_some(PAUSE)).filter(|_| !self.status.is_success())
    }
}

/// The header holds seconds or a date.
fn retry_after(header: &str, now: Time) -> Option<Duration> {
    let wait = match header.trim().parse() {
        Ok(seconds) => Duration::from_secs(seconds),
        Err(_) => (chrono::DateTime::parse_from_rfc2822(header).ok()?.to_utc() - now.utc()).to_std().ok()?,
    };
    Some(wait.min(LONGEST_WAIT))
}

/// Up to a tenth longer than the schedule says, so that messages that failed together are not retried together.
fn wait_after_failure(job: &Job) -> Option<Duration> {
    let wait = Duration::from_secs(*RETRY_SCHEDULE.get(job.failures as usize)?);
    Some(wait + wait * u32::from(job.id.as_bytes()[0]) / 2550)
}

impl Service {
    /// A job for each message and each endpoint that takes it, or only the one named.
    pub(crate) fn jobs_to_send(&self, messages: &[Message], only: Option<&str>) -> Vec<NewJob> {
        let endpoints = self.stores.endpoints.iter().filter(|it| it.is_named(only));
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
        let chosen = Vec::from_iter(self.stores.endpoints.iter().filter(|it| it.is_named(endpoint)));
        if chosen.is_empty() {
            return Err(Code::NotFound.because("no such endpoint is in the settings"));
        }
        let connection = self.database.connect().await?;
        for endpoint in chosen {
            connection.resume_endpoint(&endpoint.lane).await?;
        }
        let mut queued = 0;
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
        if version.is_some() && queued == 0 {
            return Err(Code::NotFound.because("no message for these endpoints has this version"));
        }
        Ok(queued)
    }

    pub(super) async fn tidy_messages(&self, now: Time) -> Result<()> {
        let connection = self.database.scan().await?;
        let served = Vec::from_iter(self.stores.endpoints.iter().map(|endpoint| endpoint.lane.as_str()));
        let cause = "no endpoint in the settings has their URL any more; `tillbook replay` sends them to one that is";
        connection.give_up_unserved(&served, cause).await?;
        Ok(connection.forget_messages(now.plus(-KEEP_MESSAGES_MS)).await?)
    }

    pub(super) async fn send_message(&self, job: &Job, lane: &str, environment: Environment, position: i64) -> Outcome {
        let endpoint =
            self.stores.endpoints.iter().find(|endpoint| endpoint.lane == lane).expect("only its lanes are leased");
        let connection = self.database.connect().await?;
        let (is_gone, mut messages) = futures_util::try_join!(
            connection.is_endpoint_gone(lane),
            connection.messages(environment, position - 1, Time::EPOCH, 1)
        )?;
        drop(connection);
        if is_gone {
            return Err(Setback::GiveUp(GONE.into()));
        }
        let message = messages.pop().filter(|message| message.position == position);
        let message = message.ok_or(Setback::GiveUp("the message has expired".into()))?;

        let reply = endpoint.post(&self.stores.http, message.body).await;
        let error = match &reply {
            Ok(reply) if reply.status.is_success() => None,
            Ok(reply) => Some(format!("the endpoint answered {}", reply.status)),
            Err(error) if error.is_timeout() => Some("the endpoint did not answer in time".into()),
            Err(error) => Some(format!("the endpoint could not be reached: {error}")),
        };
        self.metrics.count_message(error.is_none());
        let connection = self.database.connect().await?;
        connection.record_attempt(position, &endpoint.name, error.as_deref()).await?;
        let Some(error) = error else { return Ok(()) };

        if reply.as_ref().is_ok_and(|reply| reply.status == StatusCode::GONE) {
            connection.slow_endpoint(lane, Duration::ZERO, true).await?;
            return Err(Setback::GiveUp(GONE.into()));
        }
        let pause = reply.ok().and_then(|reply| reply.pause());
        if let Some(pause) = pause {
            connection.slow_endpoint(lane, pause, false).await?;
        }
        match wait_after_failure(job) {
            Some(wait) => Err(Setback::Retry(error, Some(wait.max(pause.unwrap_or_default())))),
            None => Err(Setback::GiveUp(error)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date_and_at_most_a_day() {
        let now = "2026-10-21T07:28:00Z".parse().unwrap();
        let seconds = |header| retry_after(header, now).map(|wait| wait.as_secs());
        assert_eq!(seconds("120"), Some(120));
        assert_eq!(seconds("Wed, 21 Oct 2026 07:29:00 GMT"), Some(60));
        assert_eq!(seconds("99999999"), Some(86_400));
        assert_eq!(seconds("Wed, 21 Oct 2026 07:00:00 GMT"), None);
    }
}
