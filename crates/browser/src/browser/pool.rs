//! The running browsers: one for each profile, and the attached one.

use std::path::PathBuf;
use std::sync::Arc;

use dashmap::DashMap;
use parking_lot::Mutex;
use tabd_cdp::launch::Process;
use tabd_protocol::Result;
use tokio::sync::OwnedMutexGuard;

use super::connector::Connector;
use super::{Browser, launcher};
use crate::call_context::CallContext;

pub const DEFAULT_PROFILE: &str = "default";

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum BrowserKey {
    /// Launched by tabd on this profile.
    Profile(String),
    Attached,
}

#[derive(Default)]
pub(super) struct Slot {
    /// Held while the browser is launched or closed. It has the last process, also one whose call gave up.
    launch_lock: Arc<tokio::sync::Mutex<Option<Process>>>,
    pub browser: Mutex<Option<Arc<Browser>>>,
}

pub struct BrowserPool {
    profiles_directory: PathBuf,
    download_directory: PathBuf,
    slots: DashMap<BrowserKey, Arc<Slot>>,
    pub(super) connector: Connector,
}

impl BrowserPool {
    pub fn new(profiles_directory: PathBuf, download_directory: PathBuf) -> Self {
        Self { profiles_directory, download_directory, slots: DashMap::new(), connector: Connector::default() }
    }

    pub(super) fn get_slot(&self, key: &BrowserKey) -> Arc<Slot> {
        self.slots.entry(key.clone()).or_default().clone()
    }

    pub fn get_download_directory(&self, call: &CallContext) -> PathBuf {
        call.settings.download_directory.clone().unwrap_or_else(|| self.download_directory.clone())
    }

    pub fn find_running(&self, key: &BrowserKey) -> Option<Arc<Browser>> {
        self.slots.get(key)?.browser.lock().clone().filter(|browser| browser.is_connected())
    }

    pub fn list_running(&self) -> Vec<Arc<Browser>> {
        self.slots
            .iter()
            .filter_map(|slot| slot.browser.lock().clone())
            .filter(|browser| browser.is_connected())
            .collect()
    }

    /// Keeps the browser from being launched.
    pub async fn lock_launch(&self, key: &BrowserKey) -> OwnedMutexGuard<Option<Process>> {
        self.get_slot(key).launch_lock.clone().lock_owned().await
    }

    /// The running browser, launched if need be. An attached one is never reconnected unasked.
    pub async fn get_or_launch(
        self: &Arc<Self>,
        call: &CallContext,
        key: &BrowserKey,
        on_launch: impl FnOnce(&Arc<Browser>),
    ) -> Result<Arc<Browser>> {
        if let Some(browser) = self.find_running(key) {
            return Ok(browser);
        }
        let slot = self.get_slot(key);
        let BrowserKey::Profile(profile) = key else {
            let previous = slot.browser.lock().clone();
            return match previous {
                Some(lost) => Err(lost.create_gone_error()),
                None => self.reattach(call).await,
            };
        };
        call.set_wait_reason("the browser to start");
        let mut last_process = self.lock_launch(key).await;
        if let Some(browser) = self.find_running(key) {
            return Ok(browser);
        }
        // Until it has ended it may hold the profile, or be about to.
        if let Some(process) = &*last_process {
            process.finish().await;
        }
        let directory = self.profiles_directory.join(profile);
        let browser =
            launcher::launch(call, profile, directory, self.get_download_directory(call), &mut last_process).await?;
        *slot.browser.lock() = Some(browser.clone());
        on_launch(&browser);
        Ok(browser)
    }
}
