//! What needs a person.

use actix_web::http::StatusCode;
use actix_web::{get, post};
use tillbook_service::commands::attention::{Dismissed, Reasoned};
use tillbook_service::keys::Role::*;
use tillbook_service::page::{Page, Paging};
use tillbook_service::reads::attention::Concern;
use utoipa_actix_web::service_config::ServiceConfig;

use super::call::Call;
use super::{answer, ok};
use crate::extract::Books;
use crate::problem::Reply;

pub fn routes(config: &mut ServiceConfig) {
    config.service(attention).service(retry).service(dismiss);
}

/// List what needs attention, the most urgent first
#[utoipa::path(tag = "Support", params(Books, Paging), responses((status = 200, description = "A page", body = Page<Concern>)))]
#[get("/v1/attention")]
async fn attention(call: Call) -> Reply {
    let mut input = call.allow(&[Support, Finance])?;
    let environment = input.books()?.unwrap_or_default();
    let paging: Paging = input.query()?;
    let service = input.service().await?;
    ok(async { paging.slice(service.attention(environment).await?) }).await
}

/// Try an item's work again
#[utoipa::path(
    tag = "Support",
    params(("id" = Uuid, Path), Books),
    responses((status = 202, description = "The work is queued; the item comes back if it fails again", body = Concern))
)]
#[post("/v1/attention/{id}/retry")]
async fn retry(call: Call) -> Reply {
    let mut input = call.allow(&[Support, Finance])?;
    let id = input.uuid()?;
    input.books()?;
    let (service, context) = input.command().await?;
    answer(StatusCode::ACCEPTED, service.retry(context, id)).await
}

/// Take an item off the list, for a reason
#[utoipa::path(
    tag = "Support",
    params(("id" = Uuid, Path), Books),
    request_body = Reasoned,
    responses((status = 200, description = "The dismissal is in the log", body = Dismissed))
)]
#[post("/v1/attention/{id}/dismissal")]
async fn dismiss(call: Call) -> Reply {
    let mut input = call.allow(&[Support, Finance])?;
    let id = input.uuid()?;
    input.books()?;
    let body = input.json().await?;
    let (service, context) = input.command().await?;
    ok(service.dismiss(context, id, body)).await
}
