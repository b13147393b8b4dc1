//! Where the stores deliver.

use actix_web::{HttpRequest, HttpResponse, post, web};
use tillbook_service::{GooglePush, Service};
use utoipa_actix_web::service_config::ServiceConfig;

use crate::body::Body;
use crate::extract::{ANSWER_WITHIN, bearer, header, within};
use crate::problem::Reply;

pub fn routes(config: &mut ServiceConfig) {
    config.service(apple).service(google);
}

/// Receive an App Store Server Notification (version 2)
#[utoipa::path(tag = "Stores", request_body = Object, responses((status = 200, description = "It is in the log")))]
#[post("/webhooks/apple")]
async fn apple(service: web::Data<Service>, request: HttpRequest, payload: web::Payload) -> Reply {
    let body = Body::read(&request, payload.into_inner()).await?;
    within(ANSWER_WITHIN, service.receive_apple(&body)).await?;
    Ok(HttpResponse::Ok().finish())
}

/// Receive a Pub/Sub push of a Google Play notification, wrapped or not
#[utoipa::path(tag = "Stores", request_body = Object, responses((status = 200, description = "It is in the log")))]
#[post("/webhooks/google")]
async fn google(service: web::Data<Service>, request: HttpRequest, payload: web::Payload) -> Reply {
    let body = Body::read(&request, payload.into_inner()).await?;
    let (message_id, publish_time) =
        (header(&request, "x-goog-pubsub-message-id"), header(&request, "x-goog-pubsub-publish-time"));
    let push = GooglePush { token: bearer(&request), body: &body, message_id, publish_time };
    within(ANSWER_WITHIN, service.receive_google(push)).await?;
    Ok(HttpResponse::Ok().finish())
}
