//! The routes under `/v1`.

mod attention;
mod call;
mod creators;
mod customers;
mod finance;
mod messages;
mod support;

use std::time::Duration;

use actix_web::http::StatusCode;
use actix_web::{HttpResponse, get};
use serde::{Deserialize, Serialize};
use tillbook_ledger::Time;
use tillbook_service::keys::Role::{self, *};
use tillbook_service::reads::Status;
use tillbook_service::reports::Report;
use utoipa::{IntoParams, ToSchema};
use utoipa_actix_web::service_config::ServiceConfig;

use self::call::Call;
use crate::extract::{Books, within};
use crate::problem::Reply;

/// Long enough for a payout run, or for a claim that waits on a store.
const WORK_WITHIN: Duration = Duration::from_secs(40);
const ANYONE: &[Role] = &[App, Support, Finance];

pub fn routes(config: &mut ServiceConfig) {
    config.service(status);
    for routes in
        [customers::routes, creators::routes, support::routes, attention::routes, messages::routes, finance::routes]
    {
        routes(config);
    }
}

#[derive(Debug, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct At {
    /// When access, coin expiry and holds are judged, from everything known now. By default, now.
    #[param(value_type = Option<String>, format = DateTime)]
    at: Option<Time>,
}

#[derive(Debug, Deserialize, IntoParams)]
#[into_params(parameter_in = Header)]
struct Once {
    /// A repeat with this key returns the first success again.
    #[param(min_length = 1, max_length = 255)]
    #[serde(rename = "Idempotency-Key")]
    _key: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Rendering {
    #[default]
    Json,
    Csv,
}

#[derive(Debug, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Format {
    /// CSV comes whole, not in pages.
    format: Option<Rendering>,
}

async fn answer(code: StatusCode, work: impl Future<Output = tillbook_service::Result<impl Serialize>>) -> Reply {
    Ok(HttpResponse::build(code).json(within(WORK_WITHIN, work).await?))
}

async fn ok(work: impl Future<Output = tillbook_service::Result<impl Serialize>>) -> Reply {
    answer(StatusCode::OK, work).await
}

async fn created(work: impl Future<Output = tillbook_service::Result<impl Serialize>>) -> Reply {
    answer(StatusCode::CREATED, work).await
}

/// `name` must be one of Tillbook's own, since it goes into a header.
pub fn csv(name: impl std::fmt::Display, report: &Report) -> HttpResponse {
    let attachment = ("content-disposition", format!("attachment; filename=\"{name}.csv\""));
    HttpResponse::Ok().content_type("text/csv; charset=utf-8").insert_header(attachment).body(report.to_csv())
}

/// Count the notifications logged and the work waiting
///
/// When both backlog counts are 0, every read shows everything logged.
#[utoipa::path(tag = "Operations", params(Books), responses((status = 200, description = "The counts", body = Status)))]
#[get("/v1/status")]
async fn status(call: Call) -> Reply {
    let mut input = call.allow(ANYONE)?;
    input.either_books()?;
    ok(input.service().await?.status()).await
}
