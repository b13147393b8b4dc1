//! Tillbook's HTTP side: webhooks, the API and the console. It holds no rules and no SQL.

mod api;
mod body;
mod connections;
mod console;
mod extract;
mod fields;
mod listen;
mod operations;
mod problem;
mod webhooks;

use actix_web::dev::{Service as _, ServiceFactory, ServiceRequest, ServiceResponse};
use actix_web::{App, web};
use futures_util::FutureExt;
use tillbook_service::Service;
use utoipa_actix_web::AppExt;

use self::connections::Connection;
pub use self::listen::{bind, serve};

/// Every route and page.
fn app(
    service: Service,
) -> App<
    impl ServiceFactory<ServiceRequest, Config = (), Response = ServiceResponse, Error = actix_web::Error, InitError = ()>,
> {
    let documented = App::new().into_utoipa_app().openapi(operations::description());
    let (app, mut document) =
        documented.configure(webhooks::routes).configure(operations::routes).configure(api::routes).split_for_parts();
    operations::complete(&mut document);
    app.app_data(web::Data::new(service))
        .app_data(web::Data::new(document))
        .configure(console::routes)
        .default_service(web::to(operations::unmatched))
        .wrap_fn(|request, routes| {
            let connection = Connection::of(request.request());
            connection.serve();
            routes.call(request).inspect(move |_| connection.answered())
        })
}
