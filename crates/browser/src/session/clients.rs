//! Tells the clients of one session apart, so that none acts on a page that another has changed under it.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use tabd_protocol::text::escape_truncated;
use tabd_protocol::{Error, ErrorKind, MethodInfo, PageUse, Result};

use super::{Call, Session};
use crate::locator::capture_page;
use crate::snapshot::Budget;
use crate::tab::{Baseline, Tab};

const MAX_CLIENTS: usize = 64;

/// What other clients have changed since this one's last response.
#[derive(Default)]
struct ClientView {
    client_id: Arc<str>,
    changed_tabs: HashSet<String>,
    has_current_tab_changed: bool,
}

/// The most recent client first. No I/O.
#[derive(Default)]
pub struct ClientViews(VecDeque<ClientView>);

impl ClientViews {
    fn list_others(&mut self, client_id: &str) -> impl Iterator<Item = &mut ClientView> {
        self.0.iter_mut().filter(move |view| *view.client_id != *client_id)
    }

    fn mark_tab_changed(&mut self, client_id: &str, tab_id: &str) {
        for view in self.list_others(client_id) {
            view.changed_tabs.insert(tab_id.into());
        }
    }

    fn mark_current_tab_changed(&mut self, client_id: &str) {
        for view in self.list_others(client_id) {
            view.has_current_tab_changed = true;
        }
    }

    fn is_behind(&self, client_id: &str, tab_id: &str, is_current_tab: bool) -> bool {
        let view = self.0.iter().find(|view| *view.client_id == *client_id);
        view.is_some_and(|view| view.changed_tabs.contains(tab_id) || (is_current_tab && view.has_current_tab_changed))
    }

    /// Brings a client up to date with a tab, and says whether it was behind.
    fn catch_up(&mut self, client_id: &Arc<str>, tab_id: &str, is_current_tab: bool) -> bool {
        let known = self.0.iter().position(|view| view.client_id == *client_id).and_then(|index| self.0.remove(index));
        let mut view = known.unwrap_or_else(|| ClientView { client_id: client_id.clone(), ..ClientView::default() });
        let was_behind =
            view.changed_tabs.remove(tab_id) | (is_current_tab && std::mem::take(&mut view.has_current_tab_changed));
        self.0.push_front(view);
        self.0.truncate(MAX_CLIENTS);
        was_behind
    }
}

/// Where a session stood when a call began.
pub struct ClientBaseline {
    session: Arc<Session>,
    client_id: Arc<str>,
    tab: Option<(Arc<Tab>, Baseline)>,
    current_tab_id: Option<String>,
}

impl Session {
    fn get_current_tab_id(&self) -> Option<String> {
        self.tabs.current().map(|tab| tab.id.clone())
    }
}

impl Call {
    /// Refuses, once, a call that depends on a page which another client has changed.
    pub async fn check_client_view(&self, method: &MethodInfo) -> Result<Option<ClientBaseline>> {
        let client_id = self.client_id.clone().filter(|_| !self.caller.observer && !method.usage.plumbing);
        let (Some(client_id), Ok(session)) = (client_id, self.find_session()) else { return Ok(None) };
        let page_use = method.usage.page_use;
        let Some(session) = session.or_else(|| (page_use != PageUse::None).then(|| self.get_session().ok()).flatten())
        else {
            return Ok(None);
        };
        let tab = self.find_open_tab().filter(|tab| !tab.is_gone());
        // A script's own reads show its client nothing.
        if let Some(tab) =
            tab.as_ref().filter(|_| page_use != PageUse::None || (self.masks_output && method.usage.read_only))
        {
            let is_current_tab = self.target_id.is_none();
            let was_behind = if page_use != PageUse::None || method.usage.shows_page {
                session.clients.lock().catch_up(&client_id, &tab.id, is_current_tab)
            } else {
                session.clients.lock().is_behind(&client_id, &tab.id, is_current_tab)
            };
            match page_use {
                PageUse::Replaces => session.clients.lock().mark_tab_changed(&client_id, &tab.id),
                PageUse::None if was_behind => {
                    session.add_notice(format!(
                        "another client changed this session's page, which is at {}",
                        escape_truncated(&tab.url(), 200)
                    ));
                }
                PageUse::Acts | PageUse::Evaluates if was_behind => return Err(self.describe_conflict(tab).await),
                _ => {}
            }
        }
        let tab = tab.map(|tab| (tab.clone(), Baseline::capture(&tab)));
        Ok(Some(ClientBaseline { current_tab_id: session.get_current_tab_id(), session, client_id, tab }))
    }

    async fn describe_conflict(&self, tab: &Tab) -> Error {
        let capture = capture_page(self, tab, None, Budget::for_limit(Budget::DEFAULT_LIMIT)).await;
        let snapshot = capture.and_then(|capture| capture.render(self, tab, None, &[]));
        let page = snapshot.map_or_else(
            |error| format!("{}\n{}", escape_truncated(&tab.url(), 200), error.message),
            |snapshot| snapshot.text,
        );
        let message = format!(
            "another client changed this session's page since your last response, so nothing was done; it is now:\n{page}"
        );
        Error::new(ErrorKind::Conflict, message)
            .hint("repeat the call to act on this page, or work apart with a session name of your own")
    }

    /// Notes for the session's other clients what this call changed.
    pub fn update_client_views(&self, baseline: ClientBaseline, method: &MethodInfo) {
        let ClientBaseline { session, client_id, tab, current_tab_id } = baseline;
        let page_use = method.usage.page_use;
        if let Some((tab, before)) = tab.filter(|_| page_use != PageUse::None) {
            let has_navigated = before.has_new_document(&tab) || tab.navigation().url != before.url;
            if has_navigated || (page_use == PageUse::Acts && self.effects.has_dispatched_input()) {
                session.clients.lock().mark_tab_changed(&client_id, &tab.id);
            }
        }
        let current_now = session.get_current_tab_id();
        if current_now != current_tab_id && !method.usage.read_only {
            let clients = &mut session.clients.lock();
            clients.mark_current_tab_changed(&client_id);
            clients.catch_up(&client_id, &current_now.unwrap_or_default(), true);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_is_behind_once_and_only_on_the_tab_that_another_changed() {
        let mut views = ClientViews::default();
        let [first, second] = ["first", "second"].map(Arc::<str>::from);
        assert!(!views.catch_up(&first, "A", true));
        views.mark_tab_changed(&second, "A");
        assert!(!views.catch_up(&second, "A", true));
        assert!(!views.catch_up(&first, "B", false));
        assert!(views.catch_up(&first, "A", true));
        assert!(!views.catch_up(&first, "A", true));
    }

    #[test]
    fn a_switch_of_tabs_affects_only_calls_that_name_none() {
        let mut views = ClientViews::default();
        let first = Arc::from("first");
        views.catch_up(&first, "A", true);
        views.mark_current_tab_changed("second");
        assert!(!views.catch_up(&first, "A", false));
        assert!(views.catch_up(&first, "B", true));
    }
}
