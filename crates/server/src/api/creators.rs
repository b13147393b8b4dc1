//! Creators and their payouts.

use actix_web::http::StatusCode;
use actix_web::{HttpResponse, get, post};
use tillbook_service::commands::payouts::{PayoutFailure, PayoutRequest, PayoutRun, PayoutView};
use tillbook_service::keys::Role::*;
use tillbook_service::page::{Page, Paging};
use tillbook_service::reads::creators::CreatorState;
use tillbook_service::reads::entries::StatementLine;
use utoipa_actix_web::service_config::ServiceConfig;

use super::{ANYONE, At, Format, Once, Rendering, answer, csv, ok};
use crate::extract::{Books, Call};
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
    let call = call.allow(ANYONE)?;
    ok(call.service.creator(&call.id()?, call.environment(), call.query::<At>()?.at)).await
}

/// List the changes to what a creator is owed, newest first
#[utoipa::path(
    tag = "Creators",
    params(("id" = String, Path, min_length = 1), Books, Paging),
    responses((status = 200, description = "A page", body = Page<StatementLine>))
)]
#[get("/v1/creators/{id}/statement")]
async fn statement(call: Call) -> Reply {
    let call = call.allow(ANYONE)?;
    ok(call.service.statement(&call.id()?, call.environment(), &call.query()?)).await
}

/// List payout runs, newest first
#[utoipa::path(
    tag = "Creators",
    params(Paging),
    responses((status = 200, description = "A page", body = Page<PayoutRun>))
)]
#[get("/v1/payout-runs")]
async fn payout_runs(call: Call) -> Reply {
    let call = call.allow(&[Finance])?;
    ok(call.service.payout_runs(&call.query()?)).await
}

/// Mark a payout as failed, which makes it payable again
#[utoipa::path(
    tag = "Creators",
    params(("id" = Uuid, Path)),
    request_body = PayoutFailure,
    responses((status = 200, description = "The payout", body = PayoutView))
)]
#[post("/v1/payouts/{id}/failure")]
async fn fail_payout(call: Call) -> Reply {
    let mut call = call.allow(&[Finance])?;
    let body = call.json().await?;
    ok(call.service.fail_payout(call.context.clone(), call.uuid()?, body)).await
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
    let mut call = call.allow(&[Finance])?;
    let body: PayoutRequest = call.json().await?;
    answer(
        if body.dry_run { StatusCode::OK } else { StatusCode::CREATED },
        call.service.run_payouts(call.context.clone(), body),
    )
    .await
}

/// Read a payout run, or its CSV for the payment provider
#[utoipa::path(
    tag = "Creators",
    params(("id" = Uuid, Path), Format),
    responses((status = 200, description = "The run", content((PayoutRun = "application/json"), (String = "text/csv"))))
)]
#[get("/v1/payout-runs/{id}")]
async fn payout_run(call: Call) -> Reply {
    let call = call.allow(&[Finance])?;
    let (id, format) = (call.uuid()?, call.query::<Format>()?.format);
    let run = call.service.payout_run(id).await?;
    Ok(if format == Some(Rendering::Csv) {
        csv(format!("payouts-{id}"), &run.report())
    } else {
        HttpResponse::Ok().json(run)
    })
}
