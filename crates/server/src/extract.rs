//! What webhooks, the API and the console all take from a request.

use std::time::Duration;

use actix_web::{HttpRequest, web};
use serde::Deserialize;
use tillbook_ledger::Environment;
use tillbook_service::{Code, Result, Service};
use utoipa::IntoParams;

use crate::problem::Reply;

/// The stores, and whatever probes readiness, must hear within ten seconds that the database is away.
pub const ANSWER_WITHIN: Duration = Duration::from_secs(8);

pub async fn within<T>(limit: Duration, work: impl Future<Output = Result<T>>) -> Reply<T> {
    let late = || Code::Unavailable.because("the request did not finish in time");
    Ok(tokio::time::timeout(limit, work).await.map_err(|_| late())??)
}

pub fn header<'a>(request: &'a HttpRequest, name: &str) -> Option<&'a str> {
    request.headers().get(name)?.to_str().ok()
}

pub fn bearer(request: &HttpRequest) -> Option<&str> {
    let (scheme, token) = header(request, "authorization")?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

pub fn service(request: &HttpRequest) -> Service {
    Service::clone(request.app_data::<web::Data<Service>>().expect("the app has the service"))
}

#[derive(Debug, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Books {
    /// By default `production`, or `sandbox` for a customer who is marked as a tester.
    pub environment: Option<Environment>,
}
