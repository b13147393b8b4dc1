//! A service that acknowledges everything and books nothing, and is busy for every seventh request.

use std::net::TcpListener;
use std::sync::Arc;

use actix_web::{App, HttpRequest, HttpResponse, HttpServer, web};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tillbook_simulator::Client;

use crate::support::payload;

#[derive(Default)]
pub struct Log {
    requests: usize,
    /// The id of each acknowledged delivery, repeats included.
    pub deliveries: Vec<String>,
    /// The idempotency key of each request that has one, and whether it was turned away.
    pub keys: Vec<(String, bool)>,
}

pub fn start() -> (Client, Arc<Mutex<Log>>) {
    let (listener, log) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(Mutex::new(Log::default())));
    let client = Client::new(&format!("http://{}", listener.local_addr().unwrap()), "key").unwrap();
    let data = web::Data::from(log.clone());
    let app = move || App::new().app_data(data.clone()).default_service(web::to(answer));
    tokio::spawn(HttpServer::new(app).workers(1).disable_signals().listen(listener).unwrap().run());
    (client.patient(std::time::Duration::from_secs(10)), log)
}

async fn answer(request: HttpRequest, body: web::Bytes, log: web::Data<Mutex<Log>>) -> HttpResponse {
    let mut log = log.lock();
    log.requests += 1;
    let is_busy = log.requests.is_multiple_of(7);
    let key = request.headers().get("idempotency-key");
    log.keys.extend(key.map(|key| (key.to_str().unwrap().to_owned(), is_busy)));
    if is_busy {
        return HttpResponse::ServiceUnavailable().finish();
    }
    let body: Value = serde_json::from_slice(&body).unwrap_or_default();
    match request.path() {
        "/webhooks/apple" => log.deliveries.push(payload(&body["signedPayload"])["notificationUUID"].to_string()),
        "/webhooks/google" => log.deliveries.push(body["message"]["messageId"].to_string()),
        _ => {}
    }
    let is_status = request.path() == "/v1/status";
    HttpResponse::Ok().json(json!({
        "deliveries": is_status.then(|| log.distinct_deliveries()),
        "backlog": {"streams": 0, "jobs": 0},
        "balances": {},
        "entitlements": {},
        "data": [],
        "payouts": [],
    }))
}

impl Log {
    pub fn distinct_deliveries(&self) -> usize {
        std::collections::HashSet::<_>::from_iter(&self.deliveries).len()
    }
}
