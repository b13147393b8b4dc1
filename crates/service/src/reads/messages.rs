//! The feed of messages, and the attempts to send them.

use serde::{Deserialize, Serialize};
use tillbook_ledger::{Environment, Time, id};
use tillbook_postgres::messages::Message;
use utoipa::ToSchema;

use crate::page::{Page, Paging, cursor};
use crate::{Result, Service};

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
}
