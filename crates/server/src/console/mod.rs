//! The console: pages for support and finance, rendered on the server, with no scripts.

mod chart;
mod creators;
mod customers;
mod finance;
mod overview;
mod payouts;
mod purchases;
mod session;
mod view;

use actix_web::middleware::DefaultHeaders;
use actix_web::{HttpResponse, web};

const POLICY: &str =
    "default-src 'none'; style-src 'self'; img-src data:; form-action 'self'; frame-ancestors 'none'; base-uri 'none'";

pub fn routes(config: &mut web::ServiceConfig) {
    let headers = DefaultHeaders::new()
        .add(("content-security-policy", POLICY))
        .add(("x-content-type-options", "nosniff"))
        .add(("referrer-policy", "same-origin"))
        .add(("cache-control", "no-store"));
    let style = || async {
        HttpResponse::Ok().content_type("text/css; charset=utf-8").body(include_str!("../../templates/style.css"))
    };
    let pages = [
        session::routes,
        overview::routes,
        purchases::routes,
        customers::routes,
        creators::routes,
        payouts::routes,
        finance::routes,
    ];
    let console = pages.into_iter().fold(web::scope("/console"), |scope, routes| scope.configure(routes));
    config.service(console.route("/style.css", web::get().to(style)).wrap(headers));
    config.route("/", web::get().to(|| async { session::redirect("/console") }));
}
