//! Creators and their payouts.

use actix_web::http::StatusCode;
use actix_web::{HttpResponse, get, post};
use tillbook_service::commands::payouts::{PayoutFailure, PayoutRequest, PayoutRun, PayoutView};
use tillbook_service::keys::Role::*;
use tillbook_service::page::{Page, Paging};
use tillbook_service::reads::creators::CreatorState;
use tillbook_service::reads::entries::StatementLine;
use utoipa_actix_web::service_config::ServiceConfig;

use super::call::Call;
use super::{ANYONE, At, Format, Once, Rendering, answer, csv, ok};
use crate::extract::Books;
use crate::problem::Reply;

pub fn routes(config: &mut ServiceConfig) {
    config.service(creator).service(statement).service(payout_runs).service(fail_payout);
    config.service(run_payouts).service(payout_run);
}

/// Read a creator's earnings
#[utoipa::path(
    tag = "Creators",
    params(("id" = String, Path, min_length = 1), Books, At),
    responses((status = 200, description = "By currency", body = CreatorState))
)]
#[get("/v1/creators/{id}")]
async fn creator(call: Call) -> Reply {
    let mut input = call.allow(ANYONE)?;
    let id = input.id()?;
    let environment = input.books()?.unwrap_or_default();
    let At { at } = input.query()?;
    ok(input.service().await?.creator(&id, environment, at)).await
}

/// List the changes to what a creator is owed, newest first
#[utoipa::path(
    tag = "Creators",
    params(("id" = String, Path, min_length = 1), Books, Paging),
    responses((status = 200, description = "A page", body = Page<StatementLine>))
)]
#[get("/v1/creators/{id}/statement")]
async fn statement(call: Call) -> Reply {
    let mut input = call.allow(ANYONE)?;
    let id = input.id()?;
    let environment = input.books()?.unwrap_or_default();
    let paging = input.query()?;
    ok(input.service().await?.statement(&id, environment, &paging)).await
}

/// List payout runs, newest first
#[utoipa::path(
    tag = "Creators",
    params(Books, Paging),
    responses((status = 200, description = "A page", body = Page<PayoutRun>))
)]
#[get("/v1/payout-runs")]
async fn payout_runs(call: Call) -> Reply {
    let mut input = call.allow(&[Finance])?;
    input.production_books()?;
    let paging = input.query()?;
    ok(input.service().await?.payout_runs(&paging)).await
}

/// Mark a payout as failed, which makes it payable again
#[utoipa::path(
    tag = "Creators",
    params(("id" = Uuid, Path), Books),
    request_body = PayoutFailure,
    responses((status = 200, description = "The payout", body = PayoutView))
)]
#[post("/v1/payouts/{id}/failure")]
async fn fail_payout(call: Call) -> Reply {
    let mut input = call.allow(&[Finance])?;
    input.production_books()?;
    let id = input.uuid()?;
    let body = input.json().await?;
    let (service, context) = input.command().await?;
    ok(service.fail_payout(context, id, body)).await
}

/// Pay what is payable
#[utoipa::path(
    tag = "Creators",
    params(Books, Once),
    request_body = PayoutRequest,
    responses((status = 201, description = "The run", body = PayoutRun), (status = 200, description = "A dry run", body = PayoutRun))
)]
#[post("/v1/payout-runs")]
async fn run_payouts(call: Call) -> Reply {
    let mut input = call.allow(&[Finance])?;
    input.books()?;
    let body: PayoutRequest = input.json().await?;
    let (service, context) = input.command().await?;
    let status = if body.dry_run { StatusCode::OK } else { StatusCode::CREATED };
    answer(status, service.run_payouts(context, body)).await
}

/// Read a payout run, or its CSV for the payment provider
#[utoipa::path(
    tag = "Creators",
    params(("id" = Uuid, Path), Books, Format),
    responses((status = 200, description = "The run", content((PayoutRun = "application/json"), (String = "text/csv"))))
)]
#[get("/v1/payout-runs/{id}")]
async fn payout_run(call: Call) -> Reply {
    let mut input = call.allow(&[Finance])?;
    input.production_books()?;
    let id = input.uuid()?;
    let Format { format } = input.query()?;
    let run = input.service().await?.payout_run(id).await?;
    match format.unwrap_or_default() {
        Rendering::Csv => Ok(csv(format!("payouts-{id}"), &run.report())),
        Rendering::Json => Ok(HttpResponse::Ok().json(run)),
    }
}
