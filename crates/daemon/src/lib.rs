//! The daemon: its socket, config, call dispatch and log.

mod batch;
mod config;
mod connection;
mod dispatch;
mod host;
mod listener;
mod logging;
mod rpc;
mod status;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
pub use config::{Config, read_config};
use tabd_browser::BrowserManager;
use tabd_browser::security::SecretStore;
pub use tabd_browser::security::write_atomically;
use tabd_browser::settings::DataDirectories;
pub use tabd_cdp::discovery;
use tabd_client::Paths;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

/// Time to write the response to `browser_stop`, and the errors of the calls that it ended.
const SHUTDOWN_FLUSH_DELAY: Duration = Duration::from_millis(20);
/// Cleaners of temporary directories remove sockets that are in use.
const SOCKET_CHECK_INTERVAL: Duration = Duration::from_secs(3);
const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(100);

struct Daemon {
    manager: Arc<BrowserManager>,
    secret_store: Arc<SecretStore>,
    config_file: config::ConfigFile,
    socket_path: PathBuf,
    /// Cancelled when shutdown starts.
    stopping: CancellationToken,
    /// Cancelled when all browsers are closed.
    stopped: CancellationToken,
}

/// Serves until it is stopped. With `is_detached`, the daemon detaches from its terminal and logs to a file.
pub fn serve(paths: &Paths, is_detached: bool) -> anyhow::Result<()> {
    let socket = listener::acquire_socket(paths)?;
    let secret_store = Arc::new(SecretStore::default());
    logging::init_logging(is_detached.then_some(paths.log.as_path()), secret_store.clone())?;
    if is_detached {
        listener::detach_from_terminal()?;
    }
    let directories = DataDirectories {
        profiles: paths.data.join("profiles"),
        downloads: paths.data.join("downloads"),
        traces: paths.data.join("traces"),
        sessions: paths.data.join("sessions"),
    };
    let daemon = Arc::new(Daemon {
        manager: BrowserManager::new(directories, secret_store.clone()),
        secret_store,
        config_file: config::ConfigFile::new(paths.config.clone()),
        socket_path: paths.socket.clone(),
        stopping: CancellationToken::new(),
        stopped: CancellationToken::new(),
    });
    // One thread: a call runs only briefly between awaits, so waking another thread would cost more than it saves.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(accept_connections(daemon, socket));
    runtime.shutdown_background();
    result
}

async fn accept_connections(daemon: Arc<Daemon>, mut socket: listener::Socket) -> anyhow::Result<()> {
    let create_listener = |socket: &listener::Socket| {
        tokio::net::UnixListener::from_std(socket.listener.try_clone()?).context("cannot listen")
    };
    let mut listener = create_listener(&socket)?;
    let mut socket_check = tokio::time::interval(SOCKET_CHECK_INTERVAL);
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let methods = rpc::register_methods(daemon.clone());
    tracing::info!(version = tabd_protocol::VERSION, pid = std::process::id(), "serving");
    loop {
        tokio::select! {
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) => {
                    tokio::spawn(connection::serve_connection(daemon.clone(), methods.clone(), stream));
                }
                Err(error) => {
                    tracing::warn!(%error, "cannot accept a client");
                    tokio::time::sleep(ACCEPT_RETRY_DELAY).await;
                }
            },
            _ = socket_check.tick() => match socket.rebind_if_removed() {
                Ok(true) => listener = create_listener(&socket)?,
                Ok(false) => {}
                Err(error) => break tracing::warn!(%error, "no client can reach the daemon any more"),
            },
            _ = terminate.recv() => break,
            _ = interrupt.recv() => break,
            () = daemon.stopping.cancelled() => break,
        }
    }
    // A client that connects from here on starts the next daemon, which waits for this lock.
    drop(listener);
    let _lock = socket.unbind();
    daemon.stopping.cancel();
    daemon.manager.shut_down().await;
    daemon.stopped.cancel();
    tokio::time::sleep(SHUTDOWN_FLUSH_DELAY).await;
    tracing::info!("stopped");
    Ok(())
}
