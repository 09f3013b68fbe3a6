//! A session: its options, its browser context and its lifetime. What its tabs use is in its [`SessionScope`].

mod call;
mod clients;
mod context;
mod handoff;
mod manager;
mod recovery;
mod restore;
mod store;
mod tabs;
mod web_storage;

use std::sync::Arc;

pub use call::Call;
pub use clients::ClientBaseline;
pub use manager::BrowserManager;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tabd_protocol::events::{Event, SessionChange};
use tabd_protocol::methods::{Emulate, Permissions, SessionInfo};
use tabd_protocol::text::quote_truncated;
use tabd_protocol::{Error, ErrorKind, Result};
pub use web_storage::access_storage;

use crate::browser::{BrowserContext, BrowserKey, DEFAULT_PROFILE};
use crate::call_context::ClientConnection;
use crate::security::Sites;
use crate::tab::{Creator, Emulation, ScopeOptions, SessionScope};

const MAX_NAME_BYTES: usize = 200;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SessionOptions {
    pub isolated: bool,
    pub profile: Option<String>,
    /// Without its password, which is never stored.
    pub proxy: Option<url::Url>,
    pub allow: Vec<String>,
    pub deny: Vec<String>,
    pub emulate: Emulate,
    pub permissions: Permissions,
}

#[derive(Default)]
struct Lifetime {
    /// It is meant to end with a connection or a task.
    is_ephemeral: bool,
    connection: Option<Arc<dyn ClientConnection>>,
}

/// Dereferences to what it shares with its tabs.
pub struct Session {
    pub options: SessionOptions,
    pub storage: store::SessionStorage,
    pub handoff: handoff::Handoff,
    scope: Arc<SessionScope>,
    context: Mutex<Option<BrowserContext>>,
    /// Held while it gets a context or its first tab.
    recovery: tokio::sync::Mutex<Option<recovery::Recovery>>,
    /// Set while its browser is closed on purpose.
    saved_state: Mutex<Option<web_storage::SavedState>>,
    clients: Mutex<clients::ClientViews>,
    lifetime: Mutex<Lifetime>,
}

impl std::ops::Deref for Session {
    type Target = Arc<SessionScope>;

    fn deref(&self) -> &Arc<SessionScope> {
        &self.scope
    }
}

fn create_no_tab_error() -> Error {
    Error::new(ErrorKind::NotFound, "the session has no open tab").hint("open a URL first")
}

impl Session {
    fn new(call: &Call, name: &str, options: SessionOptions, creator: Creator) -> Result<Self> {
        if name.is_empty() || name.len() > MAX_NAME_BYTES || name.chars().any(char::is_control) {
            return Err(Error::invalid(format!(
                "`session` must be a name of 1 to {MAX_NAME_BYTES} bytes, on one line"
            )));
        }
        let sites = Sites::default()
            .and(&call.settings.allow, &call.settings.deny)?
            .and(&creator.policy.allow, &creator.policy.deny)?
            .and(&options.allow, &options.deny)?;
        if sites.restricts() && options.proxy.is_some() {
            let error = Error::new(ErrorKind::Denied, "a site policy cannot be enforced together with a proxy");
            return Err(error.hint("leave out `proxy`, or filter sites in the proxy"));
        }
        let has_own_context = options.isolated || sites.restricts();
        let store = &call.manager.secrets;
        let storage = call.manager.store.get_storage(name);
        let scope = SessionScope::new(ScopeOptions {
            name: name.into(),
            creator,
            sites,
            has_own_context,
            proxy: options.proxy.clone(),
            emulation: Emulation::default().merge(&call.settings.emulate)?.merge(&options.emulate)?,
            secrets: if has_own_context {
                store.create_isolated_set()
            } else {
                store.get_shared_set(options.profile.as_deref().unwrap_or(DEFAULT_PROFILE))
            },
            named_secrets: store.named.clone(),
            subscribers: call.manager.subscribers.clone(),
            directory: storage.directory().into(),
        });
        Ok(Self {
            options,
            storage,
            handoff: Default::default(),
            scope: Arc::new(scope),
            context: Mutex::default(),
            recovery: Default::default(),
            saved_state: Mutex::default(),
            clients: Mutex::default(),
            lifetime: Mutex::default(),
        })
    }

    /// The context that it last had, whose browser may be gone. Unlike [`Self::get_context`], it launches nothing.
    pub fn find_context(&self) -> Option<BrowserContext> {
        self.context.lock().clone()
    }

    pub fn browser_key(&self) -> Option<BrowserKey> {
        self.context.lock().as_ref().map(|context| context.browser.key.clone())
    }

    /// It ends with `connection`, or else when its task closes it.
    pub fn mark_ephemeral(&self, connection: Option<Arc<dyn ClientConnection>>) {
        *self.lifetime.lock() = Lifetime { is_ephemeral: true, connection };
    }

    /// Refuses a caller who could get around their own policy by using this session.
    pub fn admit(&self, call: &Call) -> Result<()> {
        let name = quote_truncated(&self.name, 80);
        if !self.is_open_to(&call.caller) {
            let error = Error::new(ErrorKind::Denied, format!("the session {name} belongs to another caller"));
            return Err(error.hint("use a session name of your own"));
        }
        if !self.sites.includes(&call.sites()?) {
            let error =
                Error::new(ErrorKind::Denied, format!("the session {name} was created without this site policy"));
            return Err(error.hint("use another session, or close this one first"));
        }
        self.update_confinement(&call.caller);
        call.effects.add_secret_set(&self.secrets);
        Ok(())
    }

    pub fn info(&self) -> SessionInfo {
        SessionInfo {
            session: self.name.clone(),
            isolated: self.has_own_context,
            profile: self.options.profile.clone(),
            tabs: self.tabs.count(),
            url: self
                .tabs
                .current()
                .filter(|tab| !tab.is_gone())
                .map(|tab| self.redactor().mask_text(&tab.url()).into()),
            recording: self.recorder.is_recording(),
            handoff: self.handoff.reason(),
        }
    }

    pub fn publish_change(&self, change: SessionChange) {
        self.publish(None, &Event::Session(change));
    }
}
