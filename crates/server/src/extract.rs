//! Takes callers and bodies out of requests, within stated limits.

use std::ops::Deref;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use actix_web::dev::Payload;
use actix_web::{FromRequest, HttpRequest, web};
use futures_util::StreamExt;
use futures_util::future::LocalBoxFuture;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tillbook_ledger::Environment;
use tillbook_service::commands::Context;
use tillbook_service::keys::Role;
use tillbook_service::{Code, Result, Service};
use utoipa::IntoParams;

use crate::problem::{Problem, Reply};

/// The stores' largest bodies are about 20 KB.
pub const MAX_BODY_BYTES: usize = 1 << 20;
/// All the bodies in hand may take this much memory together.
const BODY_BUDGET_BYTES: usize = 64 << 20;
const BODY_WITHIN: Duration = Duration::from_secs(8);
/// The stores, and whatever probes readiness, must hear within ten seconds that the database is away.
pub const ANSWER_WITHIN: Duration = Duration::from_secs(8);

static BODY_BYTES_IN_HAND: AtomicUsize = AtomicUsize::new(0);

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

/// A request's body. It counts against the budget until it is dropped.
pub struct Body(Vec<u8>);

impl Body {
    pub async fn read(request: &HttpRequest, mut payload: Payload) -> Reply<Self> {
        let too_large = || Code::TooLarge.because(format!("the body is longer than {MAX_BODY_BYTES} bytes"));
        let declared = header(request, "content-length").and_then(|length| length.parse().ok()).unwrap_or(0);
        if declared > MAX_BODY_BYTES {
            return Err(too_large().into());
        }
        let mut body = Self(Vec::with_capacity(declared.min(32 << 10)));
        let read = async {
            while let Some(chunk) = payload.next().await {
                let chunk = chunk.map_err(|cause| Code::MalformedRequest.because(cause))?;
                body.0.extend_from_slice(&chunk);
                if BODY_BYTES_IN_HAND.fetch_add(chunk.len(), Ordering::Relaxed) > BODY_BUDGET_BYTES {
                    return Err(Code::Overloaded.because("too many requests are in hand"));
                } else if body.len() > MAX_BODY_BYTES {
                    return Err(too_large());
                }
            }
            Ok(())
        };
        tokio::time::timeout(BODY_WITHIN, read)
            .await
            .map_err(|_| Code::RequestTimeout.because("the body came too slowly"))??;
        Ok(body)
    }
}

impl Deref for Body {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl Drop for Body {
    fn drop(&mut self) {
        BODY_BYTES_IN_HAND.fetch_sub(self.0.len(), Ordering::Relaxed);
    }
}

#[derive(Debug, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Books {
    /// By default `production`, or `sandbox` for a customer who is marked as a tester.
    pub environment: Option<Environment>,
}

/// An authenticated API request. Its body is read only once the caller's role has been checked.
pub struct Call {
    pub service: Service,
    pub context: Context,
    request: HttpRequest,
    payload: Payload,
}

impl FromRequest for Call {
    type Error = Problem;
    type Future = LocalBoxFuture<'static, Reply<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let (request, payload) = (request.clone(), Payload::take(payload));
        Box::pin(async move {
            let service = service(&request);
            let caller = within(ANSWER_WITHIN, service.authenticate(bearer(&request))).await?;
            let idempotency_key =
                request.headers().get("idempotency-key").map(|key| String::from_utf8_lossy(key.as_bytes()).into());
            let context = Context {
                caller,
                environment: fields::<Books>(request.query_string().as_bytes())?.environment,
                idempotency_key,
            };
            Ok(Self { service, context, request, payload })
        })
    }
}

/// Reads a query string or a posted form.
pub fn fields<T: DeserializeOwned>(encoded: &[u8]) -> Reply<T> {
    let fields = serde_urlencoded::Deserializer::new(form_urlencoded::parse(encoded));
    Ok(serde_path_to_error::deserialize(fields)
        .map_err(|error| Code::InvalidField.in_field(&error.path().to_string(), error.inner()))?)
}

impl Call {
    pub fn allow(self, roles: &[Role]) -> Reply<Self> {
        self.context.caller.require(roles)?;
        Ok(self)
    }

    /// For what belongs to no customer.
    pub fn environment(&self) -> Environment {
        self.context.environment.unwrap_or_default()
    }

    pub fn query<T: DeserializeOwned>(&self) -> Reply<T> {
        fields(self.request.query_string().as_bytes())
    }

    pub fn id(&self) -> Reply<String> {
        let id = self.request.match_info().load::<(String,)>();
        Ok(id.map_err(|cause| Code::InvalidField.in_field("id", cause))?.0)
    }

    pub fn uuid(&self) -> Reply<uuid::Uuid> {
        Ok(self.id()?.parse().map_err(|_| Code::NotFound.because("nothing has this id"))?)
    }

    /// An empty body counts as `{}`.
    pub async fn json<T: DeserializeOwned>(&mut self) -> Reply<T> {
        let body = Body::read(&self.request, Payload::take(&mut self.payload)).await?;
        let object: serde_json::Map<String, serde_json::Value> = match &*body {
            [] => serde_json::Map::new(),
            json => serde_json::from_slice(json)
                .map_err(|cause| Code::MalformedRequest.because(format!("the body is not a JSON object: {cause}")))?,
        };
        Ok(serde_path_to_error::deserialize(serde_json::Value::Object(object)).map_err(|error| {
            let (path, cause) = (error.path().to_string(), error.inner().to_string());
            let missing = cause.strip_prefix("missing field `").and_then(|rest| rest.strip_suffix('`'));
            missing.map_or_else(
                || Code::InvalidField.in_field(&path, &cause),
                |field| Code::InvalidField.in_field(field, "is required"),
            )
        })?)
    }
}
