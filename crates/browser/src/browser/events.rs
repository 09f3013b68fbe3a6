//! Keeps a browser's targets up to date, and routes each other event to its tab.

use std::sync::{Arc, Weak};

use tabd_cdp::Listener;
use tabd_cdp::domains::runtime::RunIfWaitingForDebuggerParams;
use tabd_cdp::types::{BrowserEvent, Event, TargetAttached};

use super::{Browser, create_attach_command};
use crate::tab::{PageTarget, Tab};

impl Browser {
    /// The tab of a session that opened a new one. One opened by a middle click names no opener, but is expected.
    fn find_opener(&self, page: &PageTarget) -> Option<Arc<Tab>> {
        let expects_page =
            |tab: &Arc<Tab>| tab.context_id == page.context_id && tab.pending_events.expects_popup(&page.url);
        let opener = match &page.opener_id {
            Some(id) => self.targets.get_tab(id),
            None => self.targets.list_tabs().into_iter().find(expects_page),
        };
        opener.filter(|tab| tab.find_scope().is_some())
    }

    fn handle_attachment(&self, parent: Option<Arc<Tab>>, TargetAttached { session_id, target_info }: TargetAttached) {
        let cdp = self.cdp.get_sibling(&session_id);
        if let Some(tab) = parent {
            self.targets.add_session(&session_id, &tab);
            return tab.attach_child(cdp, &target_info);
        }
        // Only the installation of the extension attaches to a worker by itself.
        if target_info.r#type == "service_worker" {
            return;
        }
        let Some(page) = self.targets.update_page(&target_info).filter(|page| self.targets.get_tab(&page.id).is_none())
        else {
            cdp.send(RunIfWaitingForDebuggerParams::default());
            self.detach(&cdp);
            return;
        };
        let opener = self.find_opener(&page);
        let tab = Tab::new(&self.connection, &page, cdp.clone());
        self.targets.add_session(&session_id, &tab);
        match opener.and_then(|opener| Some((opener.find_scope()?, opener))) {
            Some((scope, opener)) => tab.join_as_popup(&scope, &opener),
            None => drop(cdp.send(RunIfWaitingForDebuggerParams::default())),
        }
    }

    fn handle_detachment(&self, session_id: &str) {
        let Some((tab, ended_ids)) = self.targets.remove_session(session_id) else { return };
        if tab.cdp.id() == session_id {
            tab.mark_closed();
        } else {
            tab.detach_child(session_id);
        }
        for id in ended_ids {
            self.cdp.get_sibling(&id).fail_pending();
        }
    }

    fn handle_own_event(&self, event: BrowserEvent) {
        match event {
            BrowserEvent::Attached(attached) => self.handle_attachment(None, attached),
            BrowserEvent::Detached(detached) => self.handle_detachment(&detached.session_id),
            BrowserEvent::TargetCreated(target) => {
                // A launched browser attaches by itself. In the user's, tabd attaches only to popups of its own tabs.
                let page = self.targets.update_page(&target.target_info);
                if let Some(popup) = page.filter(|page| !self.is_launched() && self.find_opener(page).is_some()) {
                    self.cdp.send(create_attach_command(&popup.id));
                }
            }
            BrowserEvent::TargetChanged(target) => {
                self.update_title(&target.target_info);
                self.targets.update_page(&target.target_info);
            }
            BrowserEvent::TargetDestroyed(target) => self.targets.remove_page(&target.target_id),
            BrowserEvent::DownloadWillBegin(start) => self.downloads.handle_start(start, &self.targets.list_tabs()),
            BrowserEvent::DownloadProgress(progress) => self.downloads.handle_progress(progress),
        }
    }
}

impl Listener for Browser {
    fn on_event(self: Arc<Self>, session_id: Option<&str>, event: Event) {
        let tab = session_id.and_then(|id| self.targets.find_tab_by_session(id));
        match (event, tab.zip(session_id)) {
            (Event::Browser(BrowserEvent::Attached(attached)), Some((tab, _))) => {
                self.handle_attachment(Some(tab), attached)
            }
            (Event::Browser(event @ BrowserEvent::Detached(_)), _) | (Event::Browser(event), None) => {
                self.handle_own_event(event)
            }
            (event, Some((tab, session_id))) => tab.handle_event(&self.cdp.get_sibling(session_id), event),
            (_, None) => {}
        }
    }

    fn on_close(self: Arc<Self>) {
        let is_unexpected = self.is_connected();
        let reason = if self.is_launched() { "the browser exited" } else { "the connection to the browser ended" };
        self.mark_disconnected(reason);
        tracing::info!(reason = self.disconnect_reason(), "browser gone");
        self.downloads.fail_running();
        for scope in self.scopes.lock().iter().filter(|_| is_unexpected).filter_map(Weak::upgrade) {
            scope.recorder.page_errors.add_crash(reason);
        }
        for tab in self.targets.clear() {
            tab.wake();
        }
    }
}
