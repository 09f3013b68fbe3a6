//! A browser's pages, and the tab that each protocol session belongs to. No I/O.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tabd_cdp::types::TargetInfo;

use super::Tab;

/// A tab as the browser lists it, whether or not tabd is attached to it.
#[derive(Clone, Default)]
pub struct PageTarget {
    pub id: String,
    pub url: String,
    pub title: String,
    pub context_id: String,
    pub opener_id: Option<String>,
    is_closing: bool,
}

#[derive(Default)]
struct Targets {
    pages: Vec<PageTarget>,
    tabs: HashMap<String, Arc<Tab>>,
    /// By the id of a tab's own session, and of those of its frames and workers.
    tabs_by_session: HashMap<String, Arc<Tab>>,
}

#[derive(Default)]
pub struct TargetRegistry(Mutex<Targets>);

impl TargetRegistry {
    pub fn list_pages(&self) -> Vec<PageTarget> {
        self.0.lock().pages.iter().filter(|page| !page.is_closing).cloned().collect()
    }

    pub fn get_page(&self, id: &str) -> Option<PageTarget> {
        self.0.lock().pages.iter().find(|page| page.id == id).cloned()
    }

    /// None for a target that is no tab.
    pub fn update_page(&self, info: &TargetInfo) -> Option<PageTarget> {
        if info.r#type != "page" || info.subtype.is_some() {
            return None;
        }
        let page = PageTarget {
            id: info.target_id.clone(),
            url: info.url.clone(),
            title: info.title.clone(),
            context_id: info.browser_context_id.clone().unwrap_or_default(),
            opener_id: info.opener_id.clone(),
            is_closing: false,
        };
        let pages = &mut self.0.lock().pages;
        match pages.iter_mut().find(|known| known.id == page.id) {
            Some(known) => *known = PageTarget { is_closing: known.is_closing, ..page.clone() },
            None => pages.push(page.clone()),
        }
        Some(page)
    }

    /// Says whether the title changed.
    pub(super) fn set_title(&self, id: &str, title: &str) -> bool {
        let pages = &mut self.0.lock().pages;
        let Some(page) = pages.iter_mut().find(|page| page.id == id && page.title != title) else { return false };
        page.title = title.into();
        true
    }

    /// The browser reports the end of a tab only some time after it has been told to close it.
    pub fn mark_closing(&self, id: &str) {
        if let Some(page) = self.0.lock().pages.iter_mut().find(|page| page.id == id) {
            page.is_closing = true;
        }
    }

    pub fn remove_page(&self, id: &str) {
        self.0.lock().pages.retain(|page| page.id != id);
    }

    pub fn get_tab(&self, id: &str) -> Option<Arc<Tab>> {
        self.0.lock().tabs.get(id).cloned()
    }

    pub fn list_tabs(&self) -> Vec<Arc<Tab>> {
        self.0.lock().tabs.values().cloned().collect()
    }

    pub fn find_tab_by_session(&self, session_id: &str) -> Option<Arc<Tab>> {
        self.0.lock().tabs_by_session.get(session_id).cloned()
    }

    /// Registers a tab's own session, or that of one of its frames or workers.
    pub fn add_session(&self, session_id: &str, tab: &Arc<Tab>) {
        let mut targets = self.0.lock();
        targets.tabs.insert(tab.id.clone(), tab.clone());
        targets.tabs_by_session.insert(session_id.into(), tab.clone());
    }

    /// Gives the session's tab, and the ids of the sessions that ended: with a tab's own, all of the tab's.
    pub fn remove_session(&self, session_id: &str) -> Option<(Arc<Tab>, Vec<String>)> {
        let mut targets = self.0.lock();
        let tab = targets.tabs_by_session.remove(session_id)?;
        let mut ended_ids = vec![session_id.to_owned()];
        if tab.cdp.id() == session_id {
            targets.tabs.remove(&tab.id);
            ended_ids.extend(targets.tabs_by_session.extract_if(|_, owner| Arc::ptr_eq(owner, &tab)).map(|(id, _)| id));
        }
        Some((tab, ended_ids))
    }

    /// Gives the tabs that there were.
    pub fn clear(&self) -> Vec<Arc<Tab>> {
        let targets = std::mem::take(&mut *self.0.lock());
        targets.tabs.into_values().collect()
    }
}
