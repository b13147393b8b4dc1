//! What support looks things up with, and refund requests.

use actix_web::http::StatusCode;
use actix_web::{get, post};
use serde::Deserialize;
use tillbook_ledger::event::RefundAnswer;
use tillbook_service::commands::attention::Reasoned;
use tillbook_service::commands::doubts::Moved;
use tillbook_service::keys::Role::*;
use tillbook_service::page::{Page, Paging};
use tillbook_service::reads::entries::CoinChange;
use tillbook_service::reads::purchases::{ChargeView, DeliveryView, PurchaseView};
use tillbook_service::reads::refund_requests::{RefundRequestView, RequestState};
use utoipa::IntoParams;
use utoipa_actix_web::service_config::ServiceConfig;

use super::call::Call;
use super::{ANYONE, answer, ok};
use crate::extract::Books;
use crate::problem::Reply;

#[derive(Debug, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct InState {
    state: Option<RequestState>,
}

pub fn routes(config: &mut ServiceConfig) {
    config.service(history).service(charges).service(purchase).service(move_to_sandbox).service(delivery);
    config.service(refund_requests).service(answer_refund_request);
}

/// List the changes to a customer's coins, newest first
#[utoipa::path(
    tag = "Support",
    params(("id" = String, Path, min_length = 1), Books, Paging),
    responses((status = 200, description = "A page", body = Page<CoinChange>))
)]
#[get("/v1/customers/{id}/history")]
async fn history(call: Call) -> Reply {
    let mut input = call.allow(ANYONE)?;
    let id = input.id()?;
    let environment = input.books()?;
    let paging = input.query()?;
    ok(input.service().await?.coin_history(&id, environment, &paging)).await
}

/// List a customer's charges and grants, newest first
#[utoipa::path(
    tag = "Support",
    params(("id" = String, Path, min_length = 1), Books, Paging),
    responses((status = 200, description = "A page", body = Page<ChargeView>))
)]
#[get("/v1/customers/{id}/charges")]
async fn charges(call: Call) -> Reply {
    let mut input = call.allow(ANYONE)?;
    let id = input.id()?;
    let environment = input.books()?;
    let paging = input.query()?;
    ok(input.service().await?.charges(&id, environment, &paging)).await
}

/// Find a purchase by transaction id, order id, token or its own id
#[utoipa::path(
    tag = "Support",
    params(("id" = String, Path, min_length = 1), Books),
    responses((status = 200, description = "The purchase, with its events and entries", body = PurchaseView))
)]
#[get("/v1/purchases/{id}")]
async fn purchase(call: Call) -> Reply {
    let mut input = call.allow(&[Support, Finance])?;
    input.either_books()?;
    let id = input.id()?;
    ok(input.service().await?.purchase(&id)).await
}

/// Rebook in the sandbox a Google purchase that may have been a licence tester's
#[utoipa::path(
    tag = "Support",
    params(("id" = String, Path, min_length = 1)),
    request_body = Reasoned,
    responses((status = 200, description = "The purchase is in the sandbox's books", body = Moved))
)]
#[post("/v1/purchases/{id}/sandbox")]
async fn move_to_sandbox(call: Call) -> Reply {
    let mut input = call.allow(&[Finance])?;
    let id = input.id()?;
    let body = input.json().await?;
    let (service, context) = input.command().await?;
    ok(service.move_to_sandbox(context, &id, body)).await
}

/// Read a notification as it came, by its notificationUUID or messageId
#[utoipa::path(
    tag = "Support",
    params(("id" = String, Path, min_length = 1), Books),
    responses((status = 200, description = "The notification", body = DeliveryView))
)]
#[get("/v1/deliveries/{id}")]
async fn delivery(call: Call) -> Reply {
    let mut input = call.allow(&[Support, Finance])?;
    input.either_books()?;
    let id = input.id()?;
    ok(input.service().await?.delivery(&id)).await
}

/// List refund requests, newest first
#[utoipa::path(
    tag = "Refund requests",
    params(Books, InState, Paging),
    responses((status = 200, description = "A page", body = Page<RefundRequestView>))
)]
#[get("/v1/refund-requests")]
async fn refund_requests(call: Call) -> Reply {
    let mut input = call.allow(ANYONE)?;
    let environment = input.books()?.unwrap_or_default();
    let InState { state } = input.query()?;
    let paging = input.query()?;
    ok(input.service().await?.refund_requests(environment, state, &paging)).await
}

/// Give the app's own answer to an open refund request
#[utoipa::path(
    tag = "Refund requests",
    params(("id" = String, Path, min_length = 1), Books),
    request_body = RefundAnswer,
    responses((status = 202, description = "The answer is queued", body = RefundRequestView))
)]
#[post("/v1/refund-requests/{id}/answer")]
async fn answer_refund_request(call: Call) -> Reply {
    let mut input = call.allow(&[App, Support])?;
    let id = input.id()?;
    input.books()?;
    let body = input.json().await?;
    let (service, context) = input.command().await?;
    answer(StatusCode::ACCEPTED, service.answer_refund_request(context, &id, body)).await
}
