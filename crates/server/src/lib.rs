//! Tillbook's HTTP side: webhooks, the API and the console. It holds no rules and no SQL.

mod api;
mod console;
mod extract;
mod operations;
mod problem;
mod webhooks;

use std::net::{TcpListener, ToSocketAddrs};
use std::time::Duration;

use actix_web::dev::Server;
use actix_web::{App, HttpServer, web};
use tillbook_service::{Code, Service};
use tokio::net::TcpSocket;
use utoipa_actix_web::AppExt;

use self::problem::Problem;

/// Pub/Sub keeps up to 3,000 pushes outstanding in each region. Further connections wait to be accepted.
const MAX_CONNECTIONS: usize = 8192;
const HEADERS_WITHIN: Duration = Duration::from_secs(5);
/// Longer than the idle timeouts of common load balancers, so that it is they who close a connection.
const KEEP_ALIVE: Duration = Duration::from_secs(75);
const DRAIN_SECONDS: u64 = 15;

/// Listens with a queue deep enough for a burst of new connections. Needs a Tokio runtime.
pub fn bind(address: &str) -> std::io::Result<TcpListener> {
    let address = address.to_socket_addrs()?.next().ok_or(std::io::ErrorKind::AddrNotAvailable)?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(MAX_CONNECTIONS as u32)?.into_std()
}

/// Serves until the returned server is stopped through its handle.
pub fn serve(service: Service, listener: TcpListener) -> std::io::Result<Server> {
    let workers = std::thread::available_parallelism().map_or(1, usize::from);
    let app = move || {
        let documented = App::new().into_utoipa_app().openapi(operations::description());
        let (app, mut document) = documented
            .configure(webhooks::routes)
            .configure(operations::routes)
            .configure(api::routes)
            .split_for_parts();
        operations::complete(&mut document);
        let unknown = || async { Err::<String, Problem>(Code::NotFound.because("there is no such route").into()) };
        app.app_data(web::Data::new(service.clone()))
            .app_data(web::Data::new(document))
            .configure(console::routes)
            .default_service(web::to(unknown))
    };
    let server =
        HttpServer::new(app).workers(workers).max_connections(MAX_CONNECTIONS / workers).keep_alive(KEEP_ALIVE);
    let server = server.client_request_timeout(HEADERS_WITHIN).shutdown_timeout(DRAIN_SECONDS).disable_signals();
    Ok(server.tcp_nodelay(true).listen(listener)?.run())
}
