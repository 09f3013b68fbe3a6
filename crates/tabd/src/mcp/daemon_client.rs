//! An MCP process's pool of daemon connections. It is a confined caller, whose sessions end with its connections.

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::Value;
use tabd_client::{Canceller, Client, Paths};
use tabd_protocol::caller::Caller;
use tabd_protocol::{Error, ErrorKind, Result};
use tokio::sync::mpsc::UnboundedSender;

use super::request::Call;
use crate::connection::connect_and_initialize;

/// A connection, and the caller that its handshake declared. It serves one call at a time.
struct PooledConnection {
    client: Client,
    caller: Caller,
}

pub struct DaemonClient {
    paths: Paths,
    caller: Caller,
    session: String,
    /// Holds downloads and traces, to keep them out of the MCP client's root directories.
    output_directory: PathBuf,
    /// These stay open while the daemon runs, because a session ends with the connection that created it.
    idle_connections: Arc<Mutex<Vec<PooledConnection>>>,
}

struct CancelOnDrop(Option<Canceller>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        if let Some(canceller) = self.0.take() {
            canceller.cancel();
        }
    }
}

async fn run_blocking<T: Send + 'static>(task: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(task).await.map_err(Error::internal)?
}

impl DaemonClient {
    pub fn new(paths: &Paths, caller: Caller, joined_session: Option<&String>) -> Self {
        let name = format!("mcp-{}", std::iter::repeat_with(fastrand::lowercase).take(8).collect::<String>());
        Self {
            paths: paths.clone(),
            caller: Caller { identity: Some(name.clone()), joins: joined_session.cloned(), ephemeral: true, ..caller },
            output_directory: paths.data.join("mcp").join(&name),
            session: joined_session.cloned().unwrap_or(name),
            idle_connections: Arc::default(),
        }
    }

    /// Reuses an idle connection that is compatible with `caller`, or opens a new one.
    async fn acquire_connection(&self, caller: Caller) -> Result<PooledConnection> {
        let reusable = {
            let mut idle_connections = self.idle_connections.lock();
            idle_connections.retain(|connection| connection.client.is_open());
            let is_compatible = |connection: &PooledConnection| {
                connection.caller.policy == caller.policy && connection.caller.text_only == caller.text_only
            };
            idle_connections.iter().position(is_compatible).map(|index| idle_connections.swap_remove(index))
        };
        if let Some(connection) = reusable {
            return Ok(connection);
        }
        let paths = self.paths.clone();
        run_blocking(move || Ok(PooledConnection { client: connect_and_initialize(&paths, &caller)?, caller })).await
    }

    /// Dropping the future cancels the call.
    pub async fn call_method(
        &self,
        mut call: Call,
        root_directories: Vec<PathBuf>,
        progress_sender: UnboundedSender<String>,
    ) -> Result<Value> {
        let mut caller = Caller { text_only: !call.needs_full_result(), ..self.caller.clone() };
        caller.cwd = caller.cwd.filter(|cwd| root_directories.iter().any(|directory| cwd.starts_with(directory)));
        caller.cwd.get_or_insert_with(|| root_directories.first().unwrap_or(&self.output_directory).clone());
        caller.policy.confine = Some(root_directories.into_iter().chain([self.output_directory.clone()]).collect());
        call.params.entry("session").or_insert_with(|| self.session.as_str().into());
        let mut connection = self.acquire_connection(caller).await?;
        let idle_connections = self.idle_connections.clone();
        let mut cancel_guard = CancelOnDrop(Some(connection.client.send_request(call.method.name, call.params.into())));
        let result = run_blocking(move || {
            let result = connection.client.read_response(|_, params| {
                if let Some(message) = params["message"].as_str() {
                    _ = progress_sender.send(message.into());
                }
            });
            // An exiting daemon closes its sockets one by one, so other connections may still appear open.
            let mut idle_connections = idle_connections.lock();
            match &result {
                Err(error) if error.kind == ErrorKind::DaemonGone => idle_connections.clear(),
                _ => idle_connections.push(connection),
            }
            result
        })
        .await;
        cancel_guard.0 = None;
        result
    }
}
