//! Errors as RFC 9457 problem documents.

use actix_web::http::StatusCode;
use actix_web::{HttpResponse, ResponseError};
use serde::Serialize;
use tillbook_service::{Code, Error};
use utoipa::ToSchema;

pub const PROBLEM_JSON: &str = "application/problem+json";

pub type Reply<T = HttpResponse> = Result<T, Problem>;

#[derive(Debug, Serialize, ToSchema)]
pub struct Problem {
    r#type: &'static str,
    pub title: &'static str,
    status: u16,
    pub code: Code,
    pub detail: String,
    /// The field at fault, if it is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<String>,
}

pub fn status(code: Code) -> StatusCode {
    use Code::*;
    match code {
        MalformedRequest | IdempotencyKeyRequired => StatusCode::BAD_REQUEST,
        NotAuthentic | Unauthorized => StatusCode::UNAUTHORIZED,
        Forbidden => StatusCode::FORBIDDEN,
        NotFound => StatusCode::NOT_FOUND,
        MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
        RequestTimeout => StatusCode::REQUEST_TIMEOUT,
        OwnedByAnotherCustomer
        | CreatorDiffers
        | NothingToRetry
        | AliasTaken
        | RequestClosed
        | ConsentRequired
        | OpeningFixed
        | NameTaken => StatusCode::CONFLICT,
        TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        InvalidField | IdempotencyKeyReused | InsufficientBalance | UnknownWallet | MissingRate | InvalidPurchase
        | StoreNotConfigured | MonthNotEnded => StatusCode::UNPROCESSABLE_ENTITY,
        Backlog | StreamSetAside | RebuildNeeded | StoreUnavailable | Overloaded | Unavailable => {
            StatusCode::SERVICE_UNAVAILABLE
        }
        Internal => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let (code, status) = (error.code(), status(error.code()));
        let (detail, field) = match error {
            Error::Refused(refusal) => (refusal.detail, refusal.field),
            Error::Database(cause) if matches!(code, Code::StreamSetAside | Code::RebuildNeeded) => {
                (cause.to_string(), None)
            }
            // What the database said is for the operator, not for whoever called.
            Error::Database(cause) => {
                tracing::warn!(%cause, "a request failed");
                (
                    if code == Code::Internal {
                        "the request failed; see the service's log"
                    } else {
                        "the database is unavailable"
                    }
                    .into(),
                    None,
                )
            }
        };
        Self {
            r#type: "about:blank",
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            code,
            detail,
            field,
        }
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.detail)
    }
}

impl ResponseError for Problem {
    fn status_code(&self) -> StatusCode {
        status(self.code)
    }

    fn error_response(&self) -> HttpResponse {
        let mut response = HttpResponse::build(self.status_code());
        match self.status_code() {
            StatusCode::UNAUTHORIZED => response.insert_header(("www-authenticate", "Bearer")),
            StatusCode::SERVICE_UNAVAILABLE => response.insert_header(("retry-after", "1")),
            _ => &mut response,
        };
        response.content_type(PROBLEM_JSON).json(self)
    }
}
