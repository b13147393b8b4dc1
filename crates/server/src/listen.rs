//! Accepts connections, and speaks HTTP on each.

use std::io;
use std::net::{TcpListener, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use actix_http::HttpService;
use actix_server::{GracefulShutdownSignal, Server};
use actix_service::{IntoServiceFactory, Service as _, ServiceFactory, ServiceFactoryExt, fn_factory, fn_service};
use actix_web::dev::AppConfig;
use futures_util::FutureExt;
use futures_util::future::{AbortHandle, Abortable};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use tillbook_service::Service;
use tokio::net::{TcpSocket, TcpStream};

use crate::connections::{Connections, Socket};

/// Pub/Sub keeps up to 3,000 pushes outstanding in each region.
const MAX_CONNECTIONS: u64 = 8192;
/// Open files that clients cannot have: for the database, the stores' APIs and the app's endpoints.
const OWN_FILES: u64 = 256;
const HEADERS_WITHIN: Duration = Duration::from_secs(5);
/// Longer than the idle timeouts of common load balancers, so that it is they who close a connection.
const KEEP_ALIVE: Duration = Duration::from_secs(75);
/// Lets a client that is still sending read its refusal before the connection closes.
const DISCONNECT_WITHIN: Duration = Duration::from_secs(1);
const DRAIN_SECONDS: u64 = 15;

/// Listens with a queue deep enough for a burst of new connections. Needs a Tokio runtime.
pub fn bind(address: &str) -> io::Result<TcpListener> {
    let address = address.to_socket_addrs()?.next().ok_or(io::ErrorKind::AddrNotAvailable)?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(MAX_CONNECTIONS as u32)?.into_std()
}

/// Raises the limit on open files as far as is needed and allowed, and returns how many connections fit in it.
fn connection_limit() -> io::Result<usize> {
    let (soft, hard) = getrlimit(Resource::RLIMIT_NOFILE)?;
    let files = soft.max(hard.min(MAX_CONNECTIONS + OWN_FILES));
    setrlimit(Resource::RLIMIT_NOFILE, files, hard)?;
    Ok(MAX_CONNECTIONS.min(files - OWN_FILES.min(files / 2)) as usize)
}

/// Serves until the returned server is stopped through its handle.
pub fn serve(service: Service, listener: TcpListener) -> io::Result<Server> {
    let workers = std::thread::available_parallelism().map_or(1, usize::from);
    let limit = connection_limit()?;
    let connections = Connections::new(limit);
    let server = Server::build()
        .workers(workers)
        .max_concurrent_connections(limit.div_ceil(workers))
        .shutdown_timeout(DRAIN_SECONDS)
        .disable_signals();
    let draining = server.graceful_shutdown_signal();
    let worker = move || {
        let (service, connections, draining) = (service.clone(), connections.clone(), draining.clone());
        fn_factory(move || start_worker(service.clone(), connections.clone(), draining.clone()))
    };
    Ok(server.listen("http", listener, worker)?.run())
}

/// What `HttpServer` would build, but on a socket that is watched and can be closed from outside.
async fn start_worker(
    service: Service,
    connections: Arc<Connections>,
    draining: GracefulShutdownSignal,
) -> Result<impl actix_service::Service<TcpStream, Response = (), Error = (), Future: 'static>, ()> {
    let app = crate::app(service).into_factory().map_err(|error| error.error_response());
    let http = HttpService::build()
        .keep_alive(KEEP_ALIVE)
        .client_request_timeout(HEADERS_WITHIN)
        .client_disconnect_timeout(DISCONNECT_WITHIN)
        .graceful_shutdown_signal(move || {
            let draining = draining.clone();
            async move { draining.notified().await }
        })
        .on_connect_ext(|socket: &Socket, data| _ = data.insert(socket.connection.clone()))
        .h1(actix_service::map_config(app, |()| AppConfig::default()));
    let http = std::rc::Rc::new(http.new_service(()).await?);

    Ok(fn_service(move |stream: TcpStream| {
        // This fails only for a socket that is closed already, which its first read shows.
        _ = stream.set_nodelay(true);
        let peer = stream.peer_addr().ok();
        let (abort, registration) = AbortHandle::new_pair();
        let exchange = http.call((connections.watch(stream, abort), peer));
        // However a connection ends, nobody is left to tell.
        Abortable::new(exchange, registration).map(|_| Ok(()))
    }))
}
