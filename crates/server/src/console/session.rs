//! Signing in and out, and what every page needs of its visitor.

use actix_web::cookie::{Cookie, SameSite};
use actix_web::dev::Payload;
use actix_web::http::StatusCode;
use actix_web::{FromRequest, HttpRequest, HttpResponse, ResponseError, get, post, web};
use askama::Template;
use futures_util::future::LocalBoxFuture;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tillbook_ledger::{Environment, id};
use tillbook_service::commands::Context;
use tillbook_service::keys::{Caller, Role};
use tillbook_service::{Code, Error, Service};

use super::view::{Block, Form, Frame, Page, Tone, Value, menu};
use crate::body::Body;
use crate::extract::{header, service};
use crate::fields::Fields;
use crate::problem::Problem;

const SESSION_COOKIE: &str = "tillbook_session";
const ENVIRONMENT_COOKIE: &str = "tillbook_environment";
/// An app's key is for its backend, not for people.
const CONSOLE_ROLES: &[Role] = &[Role::Support, Role::Finance];

pub fn routes(config: &mut web::ServiceConfig) {
    config.service(sign_in_page).service(sign_in).service(sign_out).service(switch_environment);
}

/// A problem, shown as a page.
#[derive(Debug)]
pub struct Failure(Problem);

pub type Shown<T = HttpResponse> = Result<T, Failure>;

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self(problem)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(error.into())
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl ResponseError for Failure {
    fn error_response(&self) -> HttpResponse {
        if self.0.code == Code::Unauthorized {
            return redirect("/console/sign-in");
        }
        let mut page = Page::new(self.0.title);
        page.note(Tone::Bad, &self.0.detail)
            .add(Block::Links(vec![Value::Link("To the overview".into(), "/console".into())]));
        render(self.0.status_code(), &page, None)
    }
}

fn render(status: StatusCode, page: &Page, visit: Option<&Visit>) -> HttpResponse {
    let (caller, csrf) = (visit.map(|visit| &visit.caller), visit.map(Visit::csrf).unwrap_or_default());
    let is_sandbox = visit.is_some_and(|visit| visit.chosen == Some(Environment::Sandbox));
    let frame = Frame { page, visitor: caller, csrf: &csrf, is_sandbox, menu: caller.map(menu).unwrap_or_default() };
    HttpResponse::build(status)
        .content_type("text/html; charset=utf-8")
        .body(frame.render().expect("every value can be displayed"))
}

pub fn redirect(to: &str) -> HttpResponse {
    HttpResponse::SeeOther().insert_header(("location", to)).finish()
}

/// Goes to the overview with a cookie set. It is `Secure` everywhere but on this machine.
fn with_cookie(request: &HttpRequest, name: &'static str, value: String) -> HttpResponse {
    let host = header(request, "host").unwrap_or_default();
    let is_local = ["localhost", "127.0.0.1", "[::1]"].contains(&host.rsplit_once(':').map_or(host, |(name, _)| name));
    let is_secure = !is_local || request.connection_info().scheme() == "https";
    let cookie = Cookie::build(name, value).path("/console").http_only(true).same_site(SameSite::Lax).secure(is_secure);
    HttpResponse::SeeOther().insert_header(("location", "/console")).cookie(cookie.finish()).finish()
}

/// Browsers say where a request comes from. This also guards the sign-in form, which has no session yet.
fn refuse_other_sites(request: &HttpRequest) -> Shown<()> {
    let is_foreign = header(request, "sec-fetch-site").is_some_and(|site| !matches!(site, "same-origin" | "none"));
    if is_foreign { Err(Code::Forbidden.because("the form was sent from another site").into()) } else { Ok(()) }
}

/// A request from someone who is signed in.
pub struct Visit {
    pub service: Service,
    pub caller: Caller,
    /// None leaves it to the customer, as in the API.
    pub chosen: Option<Environment>,
    pub request: HttpRequest,
    pub payload: Payload,
    query: Fields,
    token: String,
}

impl FromRequest for Visit {
    type Error = Failure;
    type Future = LocalBoxFuture<'static, Shown<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let (request, payload) = (request.clone(), payload.take());
        Box::pin(async move {
            let cookie = |name| request.cookie(name).map(|cookie| cookie.value().to_owned()).unwrap_or_default();
            let (service, token, chosen) =
                (service(&request), cookie(SESSION_COOKIE), cookie(ENVIRONMENT_COOKIE).parse().ok());
            let caller = service.session(&token).await?;
            caller.require(CONSOLE_ROLES)?;
            Ok(Self {
                service,
                caller,
                chosen: chosen.filter(|it| *it == Environment::Sandbox),
                query: Fields::parse_filled(request.query_string().as_bytes())?,
                request,
                payload,
                token,
            })
        })
    }
}

impl Visit {
    pub fn show(&self, page: &Page) -> Shown {
        self.answer(render(StatusCode::OK, page, Some(self)))
    }

    /// Gives the response, unless the page has left a part of its query unread.
    pub fn answer(&self, response: HttpResponse) -> Shown {
        self.query.refuse_unread()?;
        Ok(response)
    }

    pub fn environment(&self) -> Environment {
        self.chosen.unwrap_or_default()
    }

    pub fn is(&self, role: Role) -> bool {
        self.caller.is_one_of(&[role])
    }

    pub fn query<T: DeserializeOwned>(&mut self) -> Shown<T> {
        Ok(self.query.take()?)
    }

    /// Only a page of this session can know it.
    fn csrf(&self) -> String {
        id::derive(&["csrf", &self.token]).simple().to_string()
    }

    pub fn check_csrf(&self, token: &str) -> Shown<()> {
        refuse_other_sites(&self.request)?;
        // Hashes are compared, so that the time taken says nothing of the token.
        let is_ours = id::derive(&[token]) == id::derive(&[&self.csrf()]);
        if is_ours {
            Ok(())
        } else {
            Err(Code::Forbidden.because("the form has expired: reload the page and try again").into())
        }
    }

    /// Reads a posted form, for a visitor with one of `roles`, and the context of its command.
    pub async fn form<T: DeserializeOwned>(&mut self, roles: &[Role]) -> Shown<(T, Context)> {
        self.caller.require(roles)?;
        self.query.refuse_unread()?;
        let (Guard { csrf, once }, form) = read_form(&self.request, self.payload.take()).await?;
        self.check_csrf(&csrf)?;
        Ok((form, Context { caller: self.caller.clone(), environment: self.chosen, idempotency_key: once }))
    }
}

/// The hidden fields of every form that is posted.
#[derive(Deserialize)]
struct Guard {
    #[serde(default)]
    csrf: String,
    once: Option<String>,
}

async fn read_form<T: DeserializeOwned>(request: &HttpRequest, payload: Payload) -> Shown<(Guard, T)> {
    let mut fields = Fields::parse_filled(&Body::read(request, payload).await?)?;
    let guard = fields.take()?;
    let form = fields.take()?;
    fields.refuse_unread()?;
    Ok((guard, form))
}

fn sign_in_form(status: StatusCode, refusal: Option<&str>) -> HttpResponse {
    let mut page = Page::new("Sign in");
    if let Some(refusal) = refusal {
        page.note(Tone::Bad, refusal);
    }
    page.add(Block::Form(Form::post("sign-in", "Sign in").required("password", "key", "API key")));
    page.note(Tone::Plain, "Use a support, finance or admin key. Away from localhost, the console needs HTTPS.");
    render(status, &page, None)
}

fn signed_in(request: &HttpRequest, token: tillbook_service::Result<String>) -> Shown {
    match token {
        Ok(token) => Ok(with_cookie(request, SESSION_COOKIE, token)),
        Err(Error::Refused(refusal)) => Ok(sign_in_form(crate::problem::status(refusal.code), Some(&refusal.detail))),
        Err(other) => Err(other.into()),
    }
}

#[get("/sign-in")]
async fn sign_in_page(request: HttpRequest) -> Shown {
    #[derive(Deserialize)]
    struct Link {
        ticket: Option<String>,
    }
    let mut query = Fields::parse_filled(request.query_string().as_bytes())?;
    let Link { ticket } = query.take()?;
    query.refuse_unread()?;
    match ticket {
        Some(ticket) => signed_in(&request, service(&request).redeem(&ticket).await),
        None => Ok(sign_in_form(StatusCode::OK, None)),
    }
}

#[post("/sign-in")]
async fn sign_in(request: HttpRequest, payload: web::Payload) -> Shown {
    #[derive(Deserialize)]
    struct Credentials {
        key: String,
    }
    refuse_other_sites(&request)?;
    let (_, Credentials { key }) = read_form(&request, payload.into_inner()).await?;
    signed_in(&request, service(&request).sign_in(key.trim(), CONSOLE_ROLES).await)
}

#[post("/sign-out")]
async fn sign_out(mut visit: Visit) -> Shown {
    #[derive(Deserialize)]
    struct NoFields {}
    visit.form::<NoFields>(CONSOLE_ROLES).await?;
    visit.service.sign_out(&visit.token).await?;
    Ok(with_cookie(&visit.request, SESSION_COOKIE, String::new()))
}

#[post("/environment")]
async fn switch_environment(mut visit: Visit) -> Shown {
    let (crate::extract::Books { environment }, _) = visit.form(CONSOLE_ROLES).await?;
    Ok(with_cookie(&visit.request, ENVIRONMENT_COOKIE, environment.unwrap_or_default().to_string()))
}
