//! The feed of messages, the attempts to send them, and sending them again.

use serde::{Deserialize, Serialize};
use tillbook_ledger::{Environment, Time, id};
use tillbook_postgres::messages::Message;
use utoipa::ToSchema;

use crate::page::{Page, Paging, cursor};
use crate::{Code, Result, Service};

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct MessageView {
    /// The `webhook-id` that it is sent under.
    #[serde(default)]
    pub id: String,
    pub r#type: String,
    pub timestamp: Time,
    #[schema(value_type = Object)]
    pub data: Box<serde_json::value::RawValue>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct AttemptView {
    /// The `version` in the message's data.
    pub version: i64,
    pub endpoint: String,
    pub attempted_at: Time,
    /// Null when the endpoint accepted the message.
    #[schema(required)]
    pub error: Option<String>,
}

/// A body holds its own version and time, so this is the same on every attempt and differs between messages.
pub(crate) fn message_id(body: &str) -> String {
    format!("msg_{}", id::derive(&[body]).simple())
}

impl Service {
    /// Oldest first. The cursor is never null: it is where the next poll goes on.
    pub async fn changes(&self, environment: Environment, paging: &Paging) -> Result<Page<MessageView>> {
        let after: i64 = paging.place()?.unwrap_or(0);
        let messages =
            self.database.connect().await?.messages(environment, after, Time::EPOCH, paging.fetch()? - 1).await?;
        let view = |message: &Message| {
            Ok(MessageView { id: message_id(&message.body), ..serde_json::from_str(&message.body)? })
        };
        let next_cursor = Some(cursor(&messages.last().map_or(after, |message| message.position)));
        Ok(Page { data: messages.iter().map(view).collect::<Result<_>>()?, next_cursor })
    }

    /// Newest first, for one message or for all.
    pub async fn attempts(&self, version: Option<i64>, paging: &Paging) -> Result<Page<AttemptView>> {
        let attempts =
            self.database.scan().await?.attempts(version, paging.place()?.unwrap_or(i64::MAX), paging.fetch()?).await?;
        Ok(paging.page(
            attempts,
            |it| it.id,
            |it| AttemptView {
                version: it.position,
                endpoint: it.endpoint,
                attempted_at: it.attempted_at,
                error: it.error,
            },
        ))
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
}
