//! A request to the API. A route reaches the service only by naming its roles and reading all of its input.

use actix_web::dev::Payload;
use actix_web::{FromRequest, HttpRequest};
use futures_util::future::LocalBoxFuture;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tillbook_ledger::Environment;
use tillbook_service::commands::Context;
use tillbook_service::keys::{Caller, Role};
use tillbook_service::{Code, Service};

use crate::body::Body;
use crate::extract::{ANSWER_WITHIN, Books, bearer, service, within};
use crate::fields::{Fields, require_utf8};
use crate::problem::{Problem, Reply};

/// A request with a valid key, of which nothing else has been read.
pub struct Call {
    caller: Caller,
    request: HttpRequest,
    payload: Payload,
}

impl FromRequest for Call {
    type Error = Problem;
    type Future = LocalBoxFuture<'static, Reply<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let request = request.clone();
        let payload = payload.take();
        Box::pin(async move {
            let caller = within(ANSWER_WITHIN, service(&request).authenticate(bearer(&request))).await?;
            Ok(Self { caller, request, payload })
        })
    }
}

impl Call {
    pub fn allow(self, roles: &[Role]) -> Reply<Input> {
        let Self { caller, request, payload } = self;
        caller.require(roles)?;
        Ok(Input {
            context: Context { caller, environment: None, idempotency_key: idempotency_key(&request)? },
            query: Fields::parse(request.query_string().as_bytes())?,
            request,
            payload,
        })
    }
}

fn idempotency_key(request: &HttpRequest) -> Reply<Option<String>> {
    let Some(header) = request.headers().get("idempotency-key") else { return Ok(None) };
    match str::from_utf8(header.as_bytes()) {
        Ok(key) => Ok(Some(key.into())),
        Err(_) => Err(Code::InvalidField.in_field("Idempotency-Key", "must be UTF-8").into()),
    }
}

/// The input of a request whose caller may make it.
pub struct Input {
    context: Context,
    query: Fields,
    request: HttpRequest,
    payload: Payload,
}

impl Input {
    pub fn id(&self) -> Reply<String> {
        require_utf8("id", self.request.uri().path().as_bytes())?;
        let id = self.request.match_info().load::<(String,)>();
        Ok(id.map_err(|cause| Code::InvalidField.in_field("id", cause))?.0)
    }

    pub fn uuid(&self) -> Reply<uuid::Uuid> {
        Ok(self.id()?.parse().map_err(|_| Code::NotFound.because("nothing has this id"))?)
    }

    pub fn query<T: DeserializeOwned>(&mut self) -> Reply<T> {
        Ok(self.query.take()?)
    }

    /// The environment that was asked for, which also goes into the command's context.
    pub fn books(&mut self) -> Reply<Option<Environment>> {
        self.context.environment = self.query::<Books>()?.environment;
        Ok(self.context.environment)
    }

    /// For what the environments share, such as an alias. A client may name its environment on every call, and
    /// the answer is true of either.
    pub fn either_books(&mut self) -> Reply<()> {
        self.query::<Books>().map(drop)
    }

    /// For what only production has.
    pub fn production_books(&mut self) -> Reply<()> {
        if self.books()? == Some(Environment::Sandbox) {
            return Err(Code::InvalidField.in_field("environment", "the sandbox pays nothing").into());
        }
        Ok(())
    }

    pub async fn json<T: DeserializeOwned>(&mut self) -> Reply<T> {
        Ok(Body::read(&self.request, self.payload.take()).await?.json(&self.request)?)
    }

    /// Refuses whatever the route has not read. For a command.
    pub async fn command(mut self) -> Reply<(Service, Context)> {
        #[derive(Deserialize)]
        struct NoFields {}

        self.query.refuse_unread()?;
        if !matches!(self.payload, Payload::None) {
            self.json::<NoFields>().await?;
        }
        Ok((service(&self.request), self.context))
    }

    /// Refuses whatever the route has not read. For a read.
    pub async fn service(self) -> Reply<Service> {
        Ok(self.command().await?.0)
    }
}
