//! All that the daemon holds: sessions, browsers, subscribers and secrets.

use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::Duration;

use dashmap::DashMap;
use futures_util::future::join_all;
use tabd_protocol::events::SessionChange;
use tabd_protocol::{LogError, Result};

use super::Session;
use super::store::SessionStore;
use crate::browser::{Browser, BrowserKey, BrowserPool, CLOSE_TIMEOUT};
use crate::call_context::{CallContext, CallOptions, ClientConnection};
use crate::security::SecretStore;
use crate::settings::DataDirectories;
use crate::subscriptions::Subscribers;
use crate::tab::PageTarget;

/// For reading one session's storage before its browser closes.
const SAVE_TIMEOUT: Duration = Duration::from_secs(5);

pub struct BrowserManager {
    pub secrets: Arc<SecretStore>,
    pub(crate) trace_directory: PathBuf,
    pub(crate) browsers: Arc<BrowserPool>,
    pub(crate) subscribers: Arc<Subscribers>,
    pub(crate) store: SessionStore,
    pub(super) sessions: DashMap<String, Arc<Session>>,
}

impl BrowserManager {
    pub fn new(directories: DataDirectories, secrets: Arc<SecretStore>) -> Arc<Self> {
        #[expect(deprecated, reason = "the other provider needs cmake on some platforms")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        Arc::new(Self {
            secrets,
            trace_directory: directories.traces,
            browsers: Arc::new(BrowserPool::new(directories.profiles, directories.downloads)),
            subscribers: Arc::default(),
            store: SessionStore::open(directories.sessions),
            sessions: DashMap::new(),
        })
    }

    /// With no check of the caller's rights.
    pub(crate) fn find_session(&self, name: &str) -> Option<Arc<Session>> {
        self.sessions.get(name).map(|entry| entry.clone())
    }

    /// Sorted by name.
    pub(crate) fn list_sessions(&self) -> Vec<Arc<Session>> {
        let mut sessions: Vec<_> = self.sessions.iter().map(|entry| entry.clone()).collect();
        sessions.sort_by(|a, b| a.name.cmp(&b.name));
        sessions
    }

    pub(crate) fn list_sessions_in(&self, key: &BrowserKey) -> Vec<Arc<Session>> {
        self.list_sessions().into_iter().filter(|session| session.browser_key().as_ref() == Some(key)).collect()
    }

    /// Removes a session that never got a browser context.
    pub(crate) fn discard_unused_session(&self, name: &str) {
        self.sessions.remove_if(name, |_, session| session.browser_key().is_none());
    }

    /// Whether a page is a session's or the user's. One with no owner in a session's own context is neither.
    pub(crate) fn is_listable(&self, browser: &Browser, page: &PageTarget) -> bool {
        let owns_context = |session: &Arc<Session>| {
            session.find_context().is_some_and(|context| context.id.as_ref() == Some(&page.context_id))
        };
        browser.targets.get_tab(&page.id).is_some_and(|tab| tab.find_scope().is_some())
            || !self.list_sessions().iter().any(owns_context)
    }

    pub(super) async fn get_browser(self: &Arc<Self>, call: &CallContext, key: &BrowserKey) -> Result<Arc<Browser>> {
        let idle_timeout = call.settings.idle_timeout;
        let watch_idle_time = |browser: &Arc<Browser>| {
            if browser.is_headless() && !idle_timeout.is_zero() {
                tokio::spawn(suspend_when_idle(Arc::downgrade(self), Arc::downgrade(browser), idle_timeout));
            }
        };
        self.browsers.get_or_launch(call, key, watch_idle_time).await
    }

    pub(crate) async fn close_session(&self, session: &Arc<Session>) -> Result<()> {
        self.sessions.remove_if(&session.name, |_, listed| Arc::ptr_eq(listed, session));
        session.storage.remove();
        session.recorder.stop_trace();
        let result = session.close_tabs().await;
        session.publish_change(SessionChange::Closed);
        // A named profile has a browser of its own, which nobody needs any more.
        let unused = session
            .browser_key()
            .filter(|key| session.options.profile.is_some() && self.list_sessions_in(key).is_empty());
        if let Some(browser) = unused.and_then(|key| self.browsers.find_running(&key)) {
            browser.close("its last session was closed").await;
        }
        result
    }

    /// Ends what lasted only as long as a connection.
    pub async fn release_connection(&self, connection: &Arc<dyn ClientConnection>) {
        self.subscribers.remove(connection, None);
        // When the daemon ends the connection, the client may return and expect its session's safeguards.
        for session in self.list_sessions().into_iter().filter(|_| !self.store.is_frozen()) {
            let is_bound = session.lifetime.lock().connection.take_if(|own| Arc::ptr_eq(own, connection)).is_some();
            if is_bound {
                self.close_session(&session).await.log_error();
            }
        }
    }

    /// Closes a browser so that the next call of each of its sessions restores their cookies, storage and tabs.
    ///
    /// Saving those takes time, in which a call may come, so `should_close` decides afterwards. It is told whether
    /// some storage would be lost.
    pub(crate) async fn suspend_browser(
        self: &Arc<Self>,
        browser: &Arc<Browser>,
        reason: &str,
        should_close: impl Fn(bool) -> bool,
    ) {
        let _launch_lock = self.browsers.lock_launch(&browser.key).await;
        let mut saved = Vec::new();
        for session in self.list_sessions() {
            let Some(context) = session.find_context().filter(|context| Arc::ptr_eq(&context.browser, browser)) else {
                continue;
            };
            let options = CallOptions {
                secret_store: self.secrets.clone(),
                session_name: session.name.clone(),
                is_internal: true,
                timeout: SAVE_TIMEOUT,
                has_own_timeout: true,
                ..CallOptions::default()
            };
            saved.push((session.save_volatile_state(&CallContext::new(options), &context).await, session));
        }
        if should_close(saved.iter().any(|(state, _)| state.is_incomplete)) {
            for (state, session) in saved {
                *session.saved_state.lock() = Some(state);
            }
            browser.close(reason).await;
        }
    }

    /// Closes the launched browsers, and what tabd opened in an attached one.
    pub async fn shut_down(&self) {
        for session in self.list_sessions() {
            session.persist();
        }
        self.store.freeze();
        for session in self.list_sessions_in(&BrowserKey::Attached) {
            tokio::time::timeout(CLOSE_TIMEOUT, session.close_tabs()).await.log_error();
        }
        join_all(self.browsers.list_running().iter().map(|browser| browser.close("the daemon is stopping"))).await;
    }
}

async fn suspend_when_idle(manager: Weak<BrowserManager>, browser: Weak<Browser>, idle_timeout: Duration) {
    let mut delay = idle_timeout;
    loop {
        tokio::time::sleep(delay).await;
        let (Some(manager), Some(browser)) =
            (manager.upgrade(), browser.upgrade().filter(|browser| browser.is_connected()))
        else {
            return;
        };
        delay = idle_timeout.saturating_sub(browser.get_idle_time());
        if delay.is_zero() {
            let should_close = |loses_storage: bool| browser.get_idle_time() >= idle_timeout && !loses_storage;
            manager.suspend_browser(&browser, "the browser was closed after being idle", should_close).await;
            delay = idle_timeout;
        }
    }
}
