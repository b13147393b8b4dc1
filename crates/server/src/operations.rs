//! Routes for whoever runs the service, and the OpenAPI document.

use actix_web::http::header::{ALLOW, HeaderValue};
use actix_web::{HttpRequest, HttpResponse, ResponseError, get, web};
use tillbook_service::{Code, Service};
use utoipa::OpenApi as _;
use utoipa::openapi::security::{HttpAuthScheme, HttpBuilder, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{Content, OpenApi, Ref, ResponseBuilder};
use utoipa_actix_web::service_config::ServiceConfig;

use crate::extract::{ANSWER_WITHIN, within};
use crate::problem::{PROBLEM_JSON, Problem, Reply};

pub fn routes(config: &mut ServiceConfig) {
    config.service(healthz).service(readyz).service(metrics).service(contract);
}

/// Whether the process is alive
#[utoipa::path(tag = "Operations", responses((status = 200, description = "It is", body = String)))]
#[get("/healthz")]
async fn healthz() -> &'static str {
    "ok\n"
}

/// Whether the database answers
#[utoipa::path(tag = "Operations", responses((status = 200, description = "It does", body = String)))]
#[get("/readyz")]
async fn readyz(service: web::Data<Service>) -> Reply<&'static str> {
    within(ANSWER_WITHIN, service.ping()).await.map(|()| "ok\n")
}

/// Prometheus metrics
#[utoipa::path(tag = "Operations", responses((status = 200, description = "The metrics", body = String, content_type = "application/openmetrics-text")))]
#[get("/metrics")]
async fn metrics(service: web::Data<Service>) -> HttpResponse {
    HttpResponse::Ok()
        .content_type("application/openmetrics-text; version=1.0.0; charset=utf-8")
        .body(service.metrics().await)
}

/// This document
#[utoipa::path(tag = "Operations", responses((status = 200, description = "The document", body = Object)))]
#[get("/openapi.json")]
async fn contract(document: web::Data<OpenApi>) -> HttpResponse {
    HttpResponse::Ok().json(document)
}

/// Answers a request that no route took: its path is unknown, or is for other methods.
pub async fn unmatched(request: HttpRequest, document: web::Data<OpenApi>) -> HttpResponse {
    let Some(pattern) = request.resource_map().match_pattern(request.path()) else {
        return Problem::from(Code::NotFound.because("there is no such route")).error_response();
    };
    let refusal = Code::MethodNotAllowed.because(format!("this route does not take {}", request.method()));
    let mut response = Problem::from(refusal).error_response();
    if let Some(item) = document.paths.paths.get(&pattern) {
        let operations = [("GET", &item.get), ("POST", &item.post), ("PUT", &item.put)];
        let allowed = Vec::from_iter(operations.iter().filter(|it| it.1.is_some()).map(|it| it.0));
        let allowed = HeaderValue::from_str(&allowed.join(", ")).expect("methods are letters");
        response.headers_mut().insert(ALLOW, allowed);
    }
    response
}

pub fn description() -> OpenApi {
    use tillbook_ledger::Environment;
    use tillbook_service::reads::refund_requests::RequestState;
    use tillbook_service::reports::ReportName;

    #[derive(utoipa::OpenApi)]
    #[openapi(
        info(
            title = "Tillbook",
            description = "A ledger for App Store and Google Play purchases. Money is a decimal string, coins are integers, and times are RFC 3339."
        ),
        components(schemas(Problem, Environment, RequestState, ReportName, crate::api::Rendering))
    )]
    struct Described;
    Described::openapi()
}

/// Adds what every route shares: problem documents and, under `/v1`, the API key.
pub fn complete(document: &mut OpenApi) {
    let bearer = SecurityScheme::Http(HttpBuilder::new().scheme(HttpAuthScheme::Bearer).build());
    document.components.get_or_insert_default().add_security_scheme("api_key", bearer);
    let problem = Content::new(Some(Ref::from_schema_name("Problem")));
    let problem =
        ResponseBuilder::new().description("A problem, named by its `code`").content(PROBLEM_JSON, problem).build();
    for (path, item) in &mut document.paths.paths {
        for operation in [&mut item.get, &mut item.post, &mut item.put].into_iter().flatten() {
            operation
                .responses
                .responses
                .extend(["4XX", "5XX"].map(|statuses| (statuses.into(), problem.clone().into())));
            operation.security = path.starts_with("/v1").then(|| vec![SecurityRequirement::new("api_key", [""; 0])]);
        }
    }
}
