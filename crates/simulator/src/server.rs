//! Serves the fakes over HTTP.

use std::net::TcpListener;
use std::sync::{Arc, mpsc};

use actix_web::dev::ServerHandle;
use actix_web::http::StatusCode;
use actix_web::{App, HttpRequest, HttpResponse, HttpServer, web};
use anyhow::{Context, Result};

use crate::http::{Answer, Call};
use crate::{Environment, Fakes};

pub(crate) fn serve(listener: TcpListener, fakes: Arc<Fakes>) -> Result<ServerHandle> {
    let (started, handle) = mpsc::channel();
    let fakes = web::Data::from(fakes);
    std::thread::Builder::new().name("fake-stores".into()).spawn(move || {
        actix_web::rt::System::new().block_on(async move {
            let app = move || App::new().app_data(fakes.clone()).default_service(web::to(respond));
            let server = HttpServer::new(app).workers(2).disable_signals().listen(listener)?.run();
            started.send(server.handle()).ok();
            server.await
        })
    })?;
    handle.recv().context("the fake stores did not start")
}

async fn respond(request: HttpRequest, body: web::Bytes, fakes: web::Data<Fakes>) -> HttpResponse {
    let headers = request.headers().iter();
    let call = Call {
        method: request.method().to_string(),
        path: request.path().replace("%3A", ":"),
        query: url::form_urlencoded::parse(request.query_string().as_bytes()).into_owned().collect(),
        headers: headers.map(|(name, value)| (name.to_string(), value.to_str().unwrap_or("").to_owned())).collect(),
        body: body.to_vec(),
    };
    let answer = fakes.route(&call).await;
    let mut response = HttpResponse::build(StatusCode::from_u16(answer.status).unwrap_or(StatusCode::BAD_GATEWAY));
    for header in answer.headers {
        response.insert_header(header);
    }
    response.body(answer.body)
}

impl Fakes {
    async fn route(&self, call: &Call) -> Answer {
        let below = |prefix| call.path.strip_prefix(prefix);
        if let Some(path) = below("/androidpublisher/v3/applications/") {
            self.play.answer(path, call).await
        } else if let Some(path) = below("/inApps/") {
            self.apple.answer(Environment::Production, path, call).await
        } else if let Some(path) = below("/sandbox/inApps/") {
            self.apple.answer(Environment::Sandbox, path, call).await
        } else if call.path == "/hooks" {
            self.receiver.answer(call).await
        } else {
            match (call.method.as_str(), call.path.as_str()) {
                ("GET", "/jwks") => self.play.identity.answer_jwks(call),
                ("POST", "/token") => self.play.identity.answer_token(call),
                ("POST", "/ocsp") => self.ocsp.answer(call),
                _ => Answer::empty(404),
            }
        }
    }
}
