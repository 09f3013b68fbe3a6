//! Browsers: launching or attaching to them, routing their events to tabs, their contexts and their downloads.

mod auth_canceller;
mod connector;
mod context;
mod downloads;
mod events;
mod launcher;
mod pool;

use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::Duration;

pub use connector::Remote;
pub use context::BrowserContext;
use downloads::Downloads;
use parking_lot::Mutex;
pub use pool::{BrowserKey, BrowserPool, DEFAULT_PROFILE};
use tabd_cdp::domains::browser::{CloseParams, GetVersionParams};
use tabd_cdp::domains::target::{AttachToTargetParams, SetAutoAttachParams, SetDiscoverTargetsParams};
use tabd_cdp::launch::Process;
use tabd_cdp::{Connection, Transport};
use tabd_protocol::methods::BrowserInfo;
use tabd_protocol::{Error, ErrorKind, LogError, Result};
use tokio::time::Instant;

use crate::tab::{BrowserConnection, LaunchMode, SessionScope, Tab, create_target_filter};

pub const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

enum Origin {
    Launched { process: Process, is_headless: bool, profile_directory: PathBuf },
    Attached { endpoint: String },
}

/// Dereferences to what it shares with its tabs.
pub struct Browser {
    pub key: BrowserKey,
    pub downloads: Downloads,
    connection: Arc<BrowserConnection>,
    transport: Arc<Connection>,
    origin: Origin,
    usage: Mutex<Usage>,
    /// The sessions that have a context in it.
    scopes: Mutex<Vec<Weak<SessionScope>>>,
}

struct Usage {
    lease_count: usize,
    last_used: Instant,
}

/// Keeps a browser from counting as idle, and restarts its idle clock when it is dropped.
pub struct BrowserLease(Arc<Browser>);

impl Drop for BrowserLease {
    fn drop(&mut self) {
        let mut usage = self.0.usage.lock();
        usage.lease_count -= 1;
        usage.last_used = Instant::now();
    }
}

impl std::ops::Deref for Browser {
    type Target = BrowserConnection;

    fn deref(&self) -> &BrowserConnection {
        &self.connection
    }
}

/// A browser whose launch was cancelled exits when its pipe closes.
impl Drop for Browser {
    fn drop(&mut self) {
        self.transport.close();
        self.targets.clear();
    }
}

fn create_unavailable_error(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::BrowserGone, message)
}

impl Browser {
    fn new(key: BrowserKey, origin: Origin, transport: Transport, download_directory: PathBuf) -> Arc<Self> {
        let mode = match origin {
            Origin::Launched { is_headless: true, .. } => LaunchMode::Headless,
            Origin::Launched { .. } => LaunchMode::Windowed,
            Origin::Attached { .. } => LaunchMode::Attached,
        };
        Arc::new_cyclic(|this: &Weak<Self>| {
            let transport = Connection::start(transport, this.clone());
            Self {
                key,
                downloads: Downloads::new(download_directory),
                connection: Arc::new(BrowserConnection::new(transport.get_session(None), mode)),
                transport,
                origin,
                usage: Usage { lease_count: 0, last_used: Instant::now() }.into(),
                scopes: Mutex::default(),
            }
        })
    }

    /// The first commands. None of them reaches a tab of an attached browser.
    async fn initialize(&self) -> Result<()> {
        let version = self.cdp.request(GetVersionParams::default());
        let discovery =
            self.cdp.send(SetDiscoverTargetsParams { discover: true, filter: create_target_filter("page") });
        if self.is_launched() {
            self.cdp.send(SetAutoAttachParams {
                flatten: Some(true),
                filter: create_target_filter("page"),
                ..SetAutoAttachParams::new(true, true)
            });
        }
        self.cdp.send(self.downloads.create_behavior_command(self.is_launched()));
        self.set_version(version.await.map_err(|error| self.convert_error(error))?);
        discovery.await.map(drop).map_err(|error| self.convert_error(error))
    }

    pub fn is_connected(&self) -> bool {
        self.disconnect_reason().is_none()
    }

    pub fn info(&self) -> BrowserInfo {
        let info =
            BrowserInfo { product: self.version().product, headless: self.is_headless(), ..BrowserInfo::default() };
        match &self.origin {
            Origin::Launched { process, profile_directory, .. } => {
                BrowserInfo { pid: Some(process.pid), profile: Some(profile_directory.display().to_string()), ..info }
            }
            Origin::Attached { endpoint } => BrowserInfo { endpoint: Some(endpoint.clone()), ..info },
        }
    }

    pub fn acquire_lease(self: &Arc<Self>) -> BrowserLease {
        self.usage.lock().lease_count += 1;
        BrowserLease(self.clone())
    }

    /// Zero while it is leased.
    pub fn get_idle_time(&self) -> Duration {
        let usage = self.usage.lock();
        if usage.lease_count > 0 { Duration::ZERO } else { usage.last_used.elapsed() }
    }

    /// The session's tasks fail if the browser crashes.
    pub fn add_scope(&self, scope: &Arc<SessionScope>) {
        let mut scopes = self.scopes.lock();
        scopes.retain(|known| known.upgrade().is_some_and(|known| !Arc::ptr_eq(&known, scope)));
        scopes.push(Arc::downgrade(scope));
    }

    pub fn remove_scope(&self, scope: &Arc<SessionScope>) {
        self.scopes.lock().retain(|known| known.as_ptr() != Arc::as_ptr(scope));
    }

    /// Attaches to a tab, unless that has happened already.
    pub async fn attach_tab(&self, id: &str) -> Result<Arc<Tab>> {
        if self.targets.get_tab(id).is_none() {
            self.request(create_attach_command(id)).await?;
        }
        self.targets.get_tab(id).ok_or_else(|| Error::new(ErrorKind::TabGone, "the tab closed as it was being opened"))
    }

    /// Closes a launched browser cleanly, or disconnects from an attached one.
    pub async fn close(&self, reason: &str) {
        self.mark_disconnected(reason);
        if let Origin::Launched { process, profile_directory, .. } = &self.origin {
            tokio::time::timeout(CLOSE_TIMEOUT, self.cdp.send(CloseParams::default())).await.log_error();
            process.finish().await;
            launcher::remove_saved_tabs(profile_directory);
        }
        self.transport.close();
    }
}

fn create_attach_command(target_id: &str) -> AttachToTargetParams {
    AttachToTargetParams { target_id: target_id.to_owned().into(), flatten: Some(true) }
}
