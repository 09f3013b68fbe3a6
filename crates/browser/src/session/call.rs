//! A call, and the session and tab that it is about.

use std::sync::Arc;

use parking_lot::Mutex;
use tabd_protocol::element::Target;
use tabd_protocol::events::SessionChange;
use tabd_protocol::{Error, ErrorKind, Result};

use super::{BrowserManager, Session, SessionOptions, create_no_tab_error};
use crate::browser::{Browser, BrowserLease};
use crate::call_context::{CallContext, CallOptions};
use crate::tab::{Creator, Tab};

const MAX_SESSIONS: usize = 1000;

/// Dereferences to its [`CallContext`].
pub struct Call {
    pub manager: Arc<BrowserManager>,
    context: CallContext,
    lease: Mutex<Option<BrowserLease>>,
    /// A span's field is appended each time that it is recorded.
    tab_logging: std::sync::Once,
}

impl std::ops::Deref for Call {
    type Target = CallContext;

    fn deref(&self) -> &CallContext {
        &self.context
    }
}

impl Call {
    pub fn new(manager: &Arc<BrowserManager>, options: CallOptions) -> Self {
        Self {
            manager: manager.clone(),
            context: CallContext::new(options),
            lease: Mutex::default(),
            tab_logging: std::sync::Once::new(),
        }
    }

    /// The browser is not idle until this call ends.
    pub(super) fn lease_browser(&self, browser: &Arc<Browser>) {
        *self.lease.lock() = Some(browser.acquire_lease());
    }

    /// For work that outlives the call.
    pub(crate) fn take_lease(&self) -> Option<BrowserLease> {
        self.lease.lock().take()
    }

    /// The caller's session, if it exists. Fails for one that is not theirs to use.
    pub(crate) fn find_session(&self) -> Result<Option<Arc<Session>>> {
        self.manager.find_session(&self.session_name).map(|session| session.admit(self).map(|()| session)).transpose()
    }

    /// The caller's session, created on first use.
    pub(crate) fn get_session(&self) -> Result<Arc<Session>> {
        self.find_session()?.map_or_else(|| self.create_session(&self.session_name, SessionOptions::default()), Ok)
    }

    /// Creates the caller's session if need be, and refuses one that is not theirs to use.
    pub fn admit(&self) -> Result<()> {
        self.get_session().map(drop)
    }

    /// Gives the existing session, if there is one of this name.
    pub(crate) fn create_session(&self, name: &str, options: SessionOptions) -> Result<Arc<Session>> {
        if self.manager.sessions.len() >= MAX_SESSIONS {
            let error = Error::new(ErrorKind::TooLarge, format!("there are {MAX_SESSIONS} sessions already"));
            return Err(error.hint("close some with session-close"));
        }
        let created = Arc::new(Session::new(self, name, options, Creator::from_caller(&self.caller))?);
        if self.is_passive {
            return Ok(created);
        }
        let session = self.manager.sessions.entry(name.into()).or_insert(created.clone()).clone();
        session.admit(self)?;
        if Arc::ptr_eq(&session, &created) {
            if self.caller.ephemeral && self.caller.joins.as_deref() != Some(name) {
                session.mark_ephemeral(self.connection.clone());
            }
            session.publish_change(SessionChange::Opened);
        }
        Ok(session)
    }

    /// The tab that the call names, or else the session's current one. Unlike [`Self::get_tab`], it opens nothing.
    pub(crate) fn find_open_tab(&self) -> Option<Arc<Tab>> {
        let session = self.find_session().ok()??;
        let prefix = self.target_id.as_ref().map(|id| id.to_uppercase());
        let named = prefix.and_then(|prefix| session.tabs.list().into_iter().find(|tab| tab.id.starts_with(&prefix)));
        named.or_else(|| session.tabs.get_current_for(&self.caller))
    }

    /// The tab that the call names, or the session's current one, opened if it has none yet.
    pub(crate) async fn get_tab(&self) -> Result<Arc<Tab>> {
        self.get_tab_for(None).await
    }

    /// Like [`Self::get_tab`], but an element's id implies its own tab.
    pub(crate) async fn get_tab_for(&self, element: Option<&Target>) -> Result<Arc<Tab>> {
        let session = self.get_session()?;
        let tab = match (&self.target_id, element) {
            (Some(prefix), _) => session.get_tab_by_prefix(self, prefix).await?,
            (None, Some(Target::Id(id))) => {
                let document = session.get_registry(self).get(*id)?.document;
                session.get_context(self).await?;
                let create_error = || {
                    Error::new(ErrorKind::Stale, format!("[{id}] was in a tab that is gone"))
                        .hint("take a new snapshot")
                };
                session.tabs.get(&document.tab).ok_or_else(create_error)?
            }
            (None, _) => self.get_current_tab(&session).await?,
        };
        self.tab_logging.call_once(|| _ = tracing::Span::current().record("tab", tab.short_id()));
        Ok(tab)
    }

    async fn get_current_tab(&self, session: &Arc<Session>) -> Result<Arc<Tab>> {
        let context = session.get_context(self).await?;
        let _recovery = session.recovery.lock().await;
        match session.tabs.get_current_for(&self.caller) {
            Some(tab) if tab.is_gone() => Err(tab.create_gone_error()),
            Some(tab) => Ok(tab),
            None if self.is_passive => Err(create_no_tab_error()),
            None => {
                let tab = session.open_tab(self, &context).await?;
                session.tabs.switch_to(&self.caller, &tab);
                Ok(tab)
            }
        }
    }
}
