//! The books and their reports.

use actix_web::{HttpResponse, get, post};
use serde::Deserialize;
use tillbook_service::Code;
use tillbook_service::commands::deposits::{Deposit, Deposited};
use tillbook_service::keys::Role::*;
use tillbook_service::page::{Page, Paging};
use tillbook_service::reads::entries::EntryView;
use tillbook_service::reports::{ReportName, ReportQuery, span};
use utoipa::IntoParams;
use utoipa_actix_web::service_config::ServiceConfig;

use super::call::Call;
use super::{Format, Once, Rendering, WORK_WITHIN, created, csv, ok};
use crate::extract::{Books, within};
use crate::problem::Reply;

#[derive(Debug, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Days {
    /// The first day, in UTC.
    from: Option<chrono::NaiveDate>,
    /// The last day, in UTC.
    to: Option<chrono::NaiveDate>,
}

pub fn routes(config: &mut ServiceConfig) {
    config.service(journal).service(report).service(deposit);
}

/// List the journal's entries, by day
#[utoipa::path(tag = "Finance", params(Books, Days, Paging), responses((status = 200, description = "A page", body = Page<EntryView>)))]
#[get("/v1/journal")]
async fn journal(call: Call) -> Reply {
    let mut input = call.allow(&[Finance])?;
    let environment = input.books()?.unwrap_or_default();
    let Days { from, to } = input.query()?;
    let paging = input.query()?;
    ok(input.service().await?.journal(span(environment, from, to)?, &paging)).await
}

/// Read a report
#[utoipa::path(
    tag = "Finance",
    params(("name" = ReportName, Path), Books, ReportQuery, Format, Paging),
    responses((status = 200, description = "A page of rows", content((Object = "application/json"), (String = "text/csv"))))
)]
#[get("/v1/reports/{name}")]
async fn report(call: Call) -> Reply {
    let mut input = call.allow(&[Finance])?;
    let name: ReportName = input.id()?.parse().map_err(|_| Code::NotFound.because("there is no such report"))?;
    let environment = input.books()?.unwrap_or_default();
    let query = input.query()?;
    let paging: Option<Paging> = match input.query::<Format>()?.format.unwrap_or_default() {
        Rendering::Json => Some(input.query()?),
        Rendering::Csv => None,
    };
    let report = within(WORK_WITHIN, input.service().await?.report(name, environment, &query)).await?;
    match paging {
        Some(paging) => Ok(HttpResponse::Ok().json(paging.slice(report.objects())?)),
        None => Ok(csv(name, &report)),
    }
}

/// Record a store's payment into the bank
#[utoipa::path(
    tag = "Finance",
    params(Books, Once),
    request_body = Deposit,
    responses((status = 201, description = "Recorded", body = Deposited))
)]
#[post("/v1/deposits")]
async fn deposit(call: Call) -> Reply {
    let mut input = call.allow(&[Finance])?;
    input.production_books()?;
    let body: Deposit = input.json().await?;
    let (service, context) = input.command().await?;
    created(service.deposit(context, body)).await
}
