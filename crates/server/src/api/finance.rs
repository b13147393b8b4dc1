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

use super::{Format, Once, Rendering, WORK_WITHIN, created, csv, ok};
use crate::extract::{Books, Call, within};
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
    let call = call.allow(&[Finance])?;
    let Days { from, to } = call.query()?;
    ok(call.service.journal(span(call.environment(), from, to)?, &call.query()?)).await
}

/// Read a report
#[utoipa::path(
    tag = "Finance",
    params(("name" = ReportName, Path), Books, ReportQuery, Format, Paging),
    responses((status = 200, description = "A page of rows", content((Object = "application/json"), (String = "text/csv"))))
)]
#[get("/v1/reports/{name}")]
async fn report(call: Call) -> Reply {
    let call = call.allow(&[Finance])?;
    let name: ReportName = call.id()?.parse().map_err(|_| Code::NotFound.because("there is no such report"))?;
    let (format, paging) = (call.query::<Format>()?.format, call.query::<Paging>()?);
    let report = within(WORK_WITHIN, call.service.report(name, call.environment(), &call.query()?)).await?;
    Ok(if format == Some(Rendering::Csv) {
        csv(name, &report)
    } else {
        HttpResponse::Ok().json(paging.slice(report.objects())?)
    })
}

/// Record a store's payment into the bank
#[utoipa::path(
    tag = "Finance",
    params(Once),
    request_body = Deposit,
    responses((status = 201, description = "Recorded", body = Deposited))
)]
#[post("/v1/deposits")]
async fn deposit(call: Call) -> Reply {
    let mut call = call.allow(&[Finance])?;
    let body: Deposit = call.json().await?;
    created(call.service.deposit(call.context.clone(), body)).await
}
