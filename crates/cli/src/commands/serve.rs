use std::net::TcpListener;

use anyhow::{Context, Result};
use tillbook_service::Service;
use tokio::signal::unix::{SignalKind, signal};

use crate::settings::Loaded;

/// Resolves at the first SIGTERM or SIGINT from now on.
pub fn stop_signal() -> Result<impl Future<Output = ()>> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

/// Runs HTTP and the tasks while `until` does, then drains: requests first, so that their work gets done.
pub async fn serve_during<T>(service: &Service, listener: TcpListener, until: impl Future<Output = T>) -> Result<T> {
    let tasks = service.start_tasks().await?;
    let server = tillbook_server::serve(service.clone(), listener)?;
    let (handle, running) = (server.handle(), tokio::spawn(server));
    let result = until.await;
    tracing::info!("draining");
    handle.stop(true).await;
    running.await??;
    tasks.stop().await;
    Ok(result)
}

pub async fn run(loaded: Loaded) -> Result<()> {
    let listen = &loaded.settings.listen;
    let listener = tillbook_server::bind(listen).with_context(|| format!("listen: cannot listen on {listen}"))?;
    let opened = loaded.open().await?;
    tracing::info!(address = %listener.local_addr()?, version = env!("CARGO_PKG_VERSION"), "serving");
    serve_during(&opened.service, listener, stop_signal()?).await
}
