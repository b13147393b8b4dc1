//! Outgoing messages.

use actix_web::get;
use serde::Deserialize;
use tillbook_service::keys::Role::*;
use tillbook_service::page::{Page, Paging};
use tillbook_service::reads::messages::{AttemptView, MessageView};
use utoipa::IntoParams;
use utoipa_actix_web::service_config::ServiceConfig;

use super::call::Call;
use super::ok;
use crate::extract::Books;
use crate::problem::Reply;

#[derive(Debug, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct OfMessage {
    /// Only the attempts to send the message with this `version`.
    version: Option<i64>,
}

pub fn routes(config: &mut ServiceConfig) {
    config.service(changes).service(attempts);
}

/// Poll for the messages that webhooks would bring, oldest first
///
/// `next_cursor` is never null: keep it for the next poll.
#[utoipa::path(
    tag = "Messages",
    params(Books, Paging),
    responses((status = 200, description = "A page", body = Page<MessageView>))
)]
#[get("/v1/changes")]
async fn changes(call: Call) -> Reply {
    let mut input = call.allow(&[App])?;
    let environment = input.books()?.unwrap_or_default();
    let paging = input.query()?;
    ok(input.service().await?.changes(environment, &paging)).await
}

/// List the attempts to send messages, newest first
#[utoipa::path(
    tag = "Messages",
    params(Books, OfMessage, Paging),
    responses((status = 200, description = "A page", body = Page<AttemptView>))
)]
#[get("/v1/message-attempts")]
async fn attempts(call: Call) -> Reply {
    let mut input = call.allow(&[App, Support])?;
    input.either_books()?;
    let OfMessage { version } = input.query()?;
    let paging = input.query()?;
    ok(input.service().await?.attempts(version, &paging)).await
}
