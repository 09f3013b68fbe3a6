//! Brings back the tabs that a session's last browser had, or reports that they are lost.

use std::collections::VecDeque;
use std::sync::Arc;

use tabd_protocol::text::{count, escape_truncated};
use tabd_protocol::{LogError, Result};

use super::Session;
use super::web_storage::{SavedState, load_with_session_storage};
use crate::browser::{Browser, BrowserContext};
use crate::call_context::CallContext;
use crate::tab::Tab;

const LISTED_TABS: usize = 5;

/// It outlives a call that gives up, so that the next one carries on.
#[derive(Default)]
pub(super) struct Recovery {
    cause: String,
    /// None after a crash.
    saved: Option<SavedState>,
    remaining_tabs: VecDeque<Arc<Tab>>,
    current: Option<Arc<Tab>>,
    restored_count: usize,
    lost_urls: Vec<String>,
}

impl Session {
    /// Takes over what the session held in `previous`, beside any tabs that remain from the browser before it.
    pub(super) fn begin_recovery(&self, previous: &Browser, recovery: &mut Recovery) {
        let (tabs, current) = self.tabs.take_all();
        recovery.remaining_tabs = tabs.into_iter().chain(recovery.remaining_tabs.drain(..)).collect();
        recovery.current = current.or(recovery.current.take());
        recovery.saved = self.saved_state.lock().take();
        recovery.cause = previous.disconnect_reason().unwrap_or_default().into();
        recovery.restored_count = 0;
    }

    pub(super) async fn recover(
        &self,
        call: &CallContext,
        context: &BrowserContext,
        recovery: &mut Recovery,
    ) -> Result<()> {
        if let Some(saved) =
            recovery.saved.as_mut().filter(|saved| !saved.cookies.is_empty() || !saved.local_storage.is_empty())
        {
            context.set_cookies(saved.cookies.clone()).await?;
            self.merge_local_storage(call, context, saved.local_storage.clone()).await?;
            saved.cookies.clear();
            saved.local_storage.clear();
        }
        while let Some(old) = recovery.remaining_tabs.front().cloned() {
            let has_survived = context.browser.targets.get_page(&old.id).is_some();
            let tab = if has_survived {
                self.adopt_tab(call, context, &old.id, old.is_adopted()).await.map(Some)
            } else if recovery.saved.is_some() {
                self.open_tab(call, context).await.map(Some)
            } else {
                Ok(None)
            };
            recovery.remaining_tabs.pop_front();
            let Ok(Some(tab)) = tab else {
                recovery.lost_urls.push(escape_truncated(&old.url(), 120));
                tab?;
                continue;
            };
            recovery.restored_count += 1;
            if recovery.current.as_ref().is_some_and(|current| current.id == old.id) {
                self.tabs.set_current(Some(tab.clone()));
            }
            if !has_survived {
                let storage = recovery.saved.as_ref().and_then(|saved| saved.session_storage.get(&old.id));
                load_with_session_storage(call, &tab, &old.url(), storage).await.log_error();
            }
        }
        self.add_notice(self.describe_recovery(&context.browser, recovery));
        Ok(())
    }

    fn describe_recovery(
        &self,
        browser: &Browser,
        Recovery { cause, saved, restored_count, lost_urls, .. }: &Recovery,
    ) -> String {
        let mut notice =
            format!("{cause}; it was {} again", if browser.is_launched() { "started" } else { "connected" });
        if saved.is_some() {
            notice += &format!(
                ", and its cookies, storage and {} were restored by URL, with new ids",
                count(*restored_count, "tab")
            );
        }
        if !lost_urls.is_empty() {
            notice += &format!(
                "; lost {}: {}",
                count(lost_urls.len(), "tab"),
                lost_urls[..lost_urls.len().min(LISTED_TABS)].join(", ")
            );
        }
        notice += match saved {
            Some(saved) if saved.is_incomplete => {
                "; lost this session's IndexedDB and other storage that cannot be saved"
            }
            None if self.has_own_context => "; this session's cookies and storage are lost",
            None if browser.is_launched() => "; cookies and storage written in its last 30 s may be lost",
            _ => "",
        };
        notice
    }
}
