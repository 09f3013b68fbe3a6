//! The part of a session that its tabs use: policy, secrets, routes, element ids, recorder and event subscribers.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tabd_protocol::Result;
use tabd_protocol::caller::{Caller, Policy};
use tabd_protocol::events::Event;
use tabd_protocol::host::RecordedStep;
use url::Url;

use super::Emulation;
use super::geolocation::GeolocationGrants;
use super::tab_list::TabList;
use crate::call_context::CallContext;
use crate::injected::calls::ListRemovedKeys;
use crate::network::Router;
use crate::recording::Recorder;
use crate::security::{Redactor, SecretSet, Sites, check_url};
use crate::snapshot::ElementRegistry;
use crate::subscriptions::{EventSource, Subscribers};

const MAX_NOTICES: usize = 50;

/// The caller that created a session, whose confinement holds for all that happens in it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Creator {
    pub policy: Policy,
    identity: Option<String>,
}

impl Creator {
    pub fn from_caller(caller: &Caller) -> Self {
        Self { policy: caller.policy.clone(), identity: caller.identity.clone() }
    }

    /// A confined creator with an identity may return with other directories, as when a client's roots change.
    pub fn matches(&self, caller: &Caller) -> bool {
        let is_returning = self.identity.is_some() && self.policy.confine.is_some() && caller.is_confined();
        self.identity == caller.identity && (is_returning || self.policy == caller.policy)
    }
}

pub struct ScopeOptions {
    pub name: String,
    pub creator: Creator,
    pub sites: Sites,
    pub has_own_context: bool,
    pub proxy: Option<Url>,
    pub emulation: Emulation,
    pub secrets: Arc<SecretSet>,
    pub named_secrets: Arc<SecretSet>,
    pub subscribers: Arc<Subscribers>,
    /// Where a recording outlives the daemon.
    pub directory: PathBuf,
}

pub struct SessionScope {
    pub name: String,
    pub sites: Sites,
    pub has_own_context: bool,
    /// The passwords and cookies of its browser context.
    pub secrets: Arc<SecretSet>,
    pub tabs: TabList,
    pub router: Router,
    pub recorder: Recorder,
    pub geolocation: GeolocationGrants,
    /// Without its password.
    proxy: Option<Url>,
    named_secrets: Arc<SecretSet>,
    subscribers: Arc<Subscribers>,
    creator: Mutex<Creator>,
    emulation: Mutex<Emulation>,
    elements: ElementRegistry,
    /// Observers have ids of their own, and never change what the others' ids mean.
    observer_elements: ElementRegistry,
    notices: Mutex<Vec<String>>,
    /// The origins that its tabs have been at, whose storage a saved login holds.
    origins: Mutex<BTreeSet<String>>,
}

impl EventSource for SessionScope {
    fn get_name(&self) -> &str {
        &self.name
    }

    fn is_open_to(&self, caller: &Caller) -> bool {
        Self::is_open_to(self, caller)
    }

    fn redactor(&self) -> Redactor {
        Self::redactor(self)
    }
}

impl SessionScope {
    pub fn new(options: ScopeOptions) -> Self {
        Self {
            name: options.name,
            sites: options.sites,
            has_own_context: options.has_own_context,
            secrets: options.secrets,
            tabs: TabList::default(),
            router: Router::default(),
            recorder: Recorder::new(options.directory),
            geolocation: GeolocationGrants::default(),
            proxy: options.proxy,
            named_secrets: options.named_secrets,
            subscribers: options.subscribers,
            creator: options.creator.into(),
            emulation: options.emulation.into(),
            elements: ElementRegistry::default(),
            observer_elements: ElementRegistry::default(),
            notices: Mutex::default(),
            origins: Mutex::default(),
        }
    }

    pub fn redactor(&self) -> Redactor {
        Redactor::new([&self.named_secrets, &self.secrets])
    }

    pub fn creator(&self) -> Creator {
        self.creator.lock().clone()
    }

    pub fn policy(&self) -> Policy {
        self.creator.lock().policy.clone()
    }

    pub fn is_confined(&self) -> bool {
        self.creator.lock().policy.confine.is_some()
    }

    /// A confined caller has only the sessions that it created, and the one that it was told to join.
    pub fn is_open_to(&self, caller: &Caller) -> bool {
        !caller.is_confined() || caller.joins.as_ref() == Some(&self.name) || self.creator.lock().matches(caller)
    }

    /// Takes the directories of a creator that has returned.
    pub fn update_confinement(&self, caller: &Caller) {
        let creator = &mut *self.creator.lock();
        if creator.identity.is_some() && creator.matches(caller) {
            creator.policy.confine.clone_from(&caller.policy.confine);
        }
    }

    /// A session admits only callers whose rules it has, but one that joined it may have other directories.
    pub fn check_url(&self, caller: &Caller, url: &Url) -> Result<()> {
        check_url(&self.policy(), &self.sites, url)?;
        if caller.is_confined() { check_url(&caller.policy, &self.sites, url) } else { Ok(()) }
    }

    /// The proxy's URL, with its password.
    pub fn get_proxy(&self) -> Option<Url> {
        let mut proxy = self.proxy.clone()?;
        proxy.set_password(self.router.get_proxy_password().as_deref()).ok()?;
        Some(proxy)
    }

    /// What a new tab starts with.
    pub fn emulation(&self) -> Emulation {
        self.emulation.lock().clone()
    }

    pub fn set_emulation(&self, emulation: Emulation) {
        *self.emulation.lock() = emulation;
    }

    pub fn get_registry(&self, call: &CallContext) -> &ElementRegistry {
        self.get_registry_for(call.caller.observer)
    }

    fn get_registry_for(&self, is_observer: bool) -> &ElementRegistry {
        if is_observer { &self.observer_elements } else { &self.elements }
    }

    pub fn last_element_id(&self) -> u64 {
        self.elements.last_id()
    }

    /// The ids up to `last_id` are stale.
    pub fn skip_element_ids(&self, last_id: u64) {
        self.elements.skip_ids(last_id);
    }

    /// Now and then, frees the ids of what is gone. A page that redraws for hours would otherwise accumulate them.
    pub fn sweep_registry(self: &Arc<Self>, call: &CallContext) {
        let tabs = self.tabs.list();
        let is_observer = call.caller.observer;
        let old = self.get_registry(call).sweep(|id| tabs.iter().any(|tab| tab.frames.find_document(id).is_some()));
        for document in tabs.iter().filter(|_| !old.is_empty()).flat_map(|tab| tab.frames.list_documents()) {
            let keys: Vec<u64> = old.iter().filter(|(id, _)| *id == document.id).map(|(_, key)| *key).collect();
            if keys.is_empty() {
                continue;
            }
            let scope = Arc::downgrade(self);
            // No call should wait for a page that it is not about.
            tokio::spawn(async move {
                let removed = document.evaluate_without_deadline(ListRemovedKeys { keys }).await?;
                scope.upgrade()?.get_registry_for(is_observer).remove(&document.id, &removed);
                Some(())
            });
        }
    }

    /// A line for the next response.
    pub fn add_notice(&self, notice: String) {
        let mut notices = self.notices.lock();
        if notices.len() < MAX_NOTICES {
            notices.push(notice);
        }
    }

    pub fn take_notices(&self) -> Vec<String> {
        std::mem::take(&mut *self.notices.lock())
    }

    pub(super) fn add_origin(&self, origin: &str) {
        self.origins.lock().insert(origin.into());
    }

    pub fn list_origins(&self) -> BTreeSet<String> {
        self.origins.lock().clone()
    }

    pub fn publish(&self, target_id: Option<&str>, event: &Event) {
        self.subscribers.publish(self, target_id, event);
    }

    /// Adds a step to the recording, if there is one.
    pub fn record_step(&self, step: RecordedStep) {
        self.recorder.push_step(&self.redactor(), step, None);
    }
}
