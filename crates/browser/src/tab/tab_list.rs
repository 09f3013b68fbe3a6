//! A session's tabs, and which is current. Observers have a current tab of their own. No I/O.

use std::sync::Arc;

use parking_lot::Mutex;
use tabd_protocol::caller::Caller;
use tabd_protocol::events::{Event, TabChange};

use super::Tab;

#[derive(Default)]
struct Tabs {
    all: Vec<Arc<Tab>>,
    /// Stays set when its tab is lost, so that the loss is an error.
    current: Option<Arc<Tab>>,
    /// None follows `current`.
    observed: Option<Arc<Tab>>,
}

#[derive(Default)]
pub struct TabList(Mutex<Tabs>);

impl TabList {
    pub fn list(&self) -> Vec<Arc<Tab>> {
        self.0.lock().all.clone()
    }

    pub fn count(&self) -> usize {
        self.0.lock().all.len()
    }

    pub fn get(&self, id: &str) -> Option<Arc<Tab>> {
        self.0.lock().all.iter().find(|tab| tab.id == id).cloned()
    }

    /// From 1, and 0 for a tab that is not listed.
    pub fn get_position(&self, tab: &Tab) -> usize {
        self.0.lock().all.iter().position(|each| each.id == tab.id).map_or(0, |index| index + 1)
    }

    pub fn current(&self) -> Option<Arc<Tab>> {
        self.0.lock().current.clone()
    }

    pub fn get_current_for(&self, caller: &Caller) -> Option<Arc<Tab>> {
        let tabs = self.0.lock();
        tabs.observed.clone().filter(|tab| caller.observer && !tab.is_gone()).or_else(|| tabs.current.clone())
    }

    /// Publishes no event.
    pub fn set_current(&self, tab: Option<Arc<Tab>>) {
        self.0.lock().current = tab;
    }

    /// Unsets the current tab if `predicate` holds for it, and returns whether it did.
    pub fn clear_current_if(&self, predicate: impl FnOnce(&Tab) -> bool) -> bool {
        self.0.lock().current.take_if(|tab| predicate(tab)).is_some()
    }

    /// An observer chooses only for observers, unless the session has no current tab.
    pub fn switch_to(&self, caller: &Caller, tab: &Arc<Tab>) {
        let mut tabs = self.0.lock();
        if caller.observer && tabs.current.as_ref().is_some_and(|current| !current.is_gone()) {
            tabs.observed = Some(tab.clone());
            return;
        }
        tabs.current = Some(tab.clone());
        drop(tabs);
        tab.publish(&Event::Tab(TabChange::Current));
    }

    pub(super) fn add(&self, tab: &Arc<Tab>) {
        self.0.lock().all.push(tab.clone());
    }

    /// Says whether it was listed. It stays current.
    pub(super) fn remove_closed(&self, id: &str) -> bool {
        self.0.lock().all.extract_if(.., |tab| tab.id == id).count() > 0
    }

    pub fn remove(&self, id: &str) {
        let mut tabs = self.0.lock();
        tabs.all.retain(|tab| tab.id != id);
        tabs.current.take_if(|tab| tab.id == id);
        tabs.observed.take_if(|tab| tab.id == id);
    }

    /// Empties the list, and gives the tabs and the current one.
    pub fn take_all(&self) -> (Vec<Arc<Tab>>, Option<Arc<Tab>>) {
        let tabs = &mut *self.0.lock();
        (std::mem::take(&mut tabs.all), tabs.current.take())
    }
}
