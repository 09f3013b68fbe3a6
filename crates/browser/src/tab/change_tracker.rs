//! The documents that record an action's changes, and where the tab stood when it began.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use tabd_cdp::CdpSession;
use tabd_cdp::domains::page::SetInterceptFileChooserDialogParams;
use tokio::time::Instant;

use super::Tab;
use crate::injected::ExecutionContext;
use crate::injected::calls::StopTracking;

#[derive(Clone)]
pub struct Baseline {
    pub url: Arc<str>,
    pub abort_count: u64,
    pub last_request_number: u64,
    pub started: Instant,
    commit_count: u64,
}

impl Baseline {
    pub fn capture(tab: &Tab) -> Self {
        let navigation = tab.navigation();
        Self {
            url: navigation.url,
            abort_count: navigation.abort_count,
            last_request_number: tab.requests.last_number(),
            started: Instant::now(),
            commit_count: navigation.commit_count,
        }
    }

    pub fn has_new_document(&self, tab: &Tab) -> bool {
        tab.navigation().commit_count != self.commit_count
    }
}

/// Dropping it stops the tracking.
pub struct ChangeTracker {
    pub action_id: u64,
    pub baseline: Baseline,
    documents: Vec<ExecutionContext>,
    /// The tab's session, while file choosers are kept from a person's screen.
    intercepting_cdp: Option<CdpSession>,
}

impl ChangeTracker {
    pub fn start(tab: &Tab) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let intercepting_cdp = (!tab.browser.is_headless()).then(|| tab.cdp.clone());
        if let Some(cdp) = &intercepting_cdp {
            cdp.send(SetInterceptFileChooserDialogParams::new(true));
        }
        Self {
            action_id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            baseline: Baseline::capture(tab),
            documents: Vec::new(),
            intercepting_cdp,
        }
    }

    pub fn documents(&self) -> &[ExecutionContext] {
        &self.documents
    }

    pub fn add_document(&mut self, document: &ExecutionContext) {
        if self.documents.iter().all(|known| known.id != document.id) {
            self.documents.push(document.clone());
        }
    }
}

impl Drop for ChangeTracker {
    fn drop(&mut self) {
        for document in &self.documents {
            document.send(StopTracking { action_id: self.action_id });
        }
        if let Some(cdp) = &self.intercepting_cdp {
            cdp.send(SetInterceptFileChooserDialogParams::new(false));
        }
    }
}
