//! Waits for the work that an action started. The page's own part of that is in `page/src`.

use std::time::Duration;

use futures_util::future::join_all;
use tabd_cdp::domains::runtime::EvaluateParams;
use tabd_protocol::methods::DownloadState;
use tabd_protocol::text::escape_truncated;
use tabd_protocol::{LogError, Result};
use tokio::time::{Instant, timeout, timeout_at};

use super::Action;
use crate::injected::ExecutionContext;
use crate::injected::calls::{ChangeReport, ReportChanges, WaitForIdle};
use crate::tab::{Baseline, Tab};

pub(super) const SETTLE_TIMEOUT: Duration = Duration::from_secs(2);
pub(super) const NAVIGATION_TIMEOUT: Duration = Duration::from_secs(15);
/// A navigation that ends with no document is followed by its download within this time.
const DOWNLOAD_GRACE_PERIOD: Duration = Duration::from_millis(150);
/// How long a new popup may take to finish its current task.
const POPUP_GRACE_PERIOD: Duration = Duration::from_millis(150);
/// A frame that has not responded this long after its own timeout is unresponsive.
const FRAME_GRACE_PERIOD: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Settled {
    pub reports: Vec<(ExecutionContext, ChangeReport)>,
    pub pending: Vec<String>,
}

/// Describes what the browser, as opposed to the page's scripts, is still doing for the action.
fn list_browser_work(tab: &Tab, baseline: &Baseline) -> Vec<String> {
    let urls = tab.requests.list_pending_urls(|request| {
        request.summary.id > baseline.last_request_number && matches!(request.kind(), "script" | "stylesheet")
    });
    let mut work: Vec<String> = urls.iter().map(|url| format!("a request to {url}")).collect();
    if tab.frames.has_load_since(baseline.started) {
        work.push("a frame".into());
    }
    let events = &tab.pending_events;
    if events.expects_popup("") {
        work.push("a new tab".into());
    }
    if events.expects_download() || events.list_download_states().contains(&DownloadState::InProgress) {
        work.push("a download".into());
    }
    work
}

fn get_remaining_ms(deadline: Instant) -> u64 {
    deadline.saturating_duration_since(Instant::now()).as_millis() as u64
}

impl Action<'_> {
    /// Waits, in the middle of an action, until `document` has finished reacting to the input so far.
    pub(super) async fn wait_for_idle(&self, document: &ExecutionContext) -> Result<()> {
        let request = WaitForIdle { timeout_ms: get_remaining_ms(self.call.get_deadline_within(SETTLE_TIMEOUT)) };
        tokio::select! {
            result = self.tab.call_page(self.call, document, request) => self.ignore_interruption(result).map(drop),
            _ = self.tab.wait_until(|| self.tab.navigation().is_pending()) => Ok(()),
        }
    }

    async fn request_report(
        &self,
        document: ExecutionContext,
        deadline: Instant,
    ) -> Result<Option<(ExecutionContext, ChangeReport)>> {
        let subject = self.subject.as_ref().filter(|subject| subject.document == document.id);
        let key = subject.map(|subject| subject.info.key);
        let request = ReportChanges { timeout_ms: get_remaining_ms(deadline), key };
        let report = if document.is_main_frame() || key.is_some() {
            self.ignore_interruption(self.tab.call_page(self.call, &document, request).await)?
        } else {
            let response = self.tab.call_page(self.call, &document, request);
            timeout_at(deadline + FRAME_GRACE_PERIOD, response).await.log_error().and_then(|result| result.log_error())
        };
        Ok(report.flatten().map(|report| (document, report)))
    }

    async fn collect_reports(&self, deadline: Instant) -> Result<Vec<(ExecutionContext, ChangeReport)>> {
        let frames = &self.tab.frames;
        let mut documents = self.tracker.documents().to_vec();
        documents.retain(|document| {
            frames.find_document(&document.id).is_some() && !self.tab.is_frame_unresponsive(document)
        });
        // A frame may react by posting a message to its parent, which then reacts too.
        if documents.len() > 1
            && let Some(subject) = &self.subject
            && let Some(document) = frames.find_document(&subject.document)
        {
            self.wait_for_idle(&document).await?;
        }
        let results = join_all(documents.into_iter().map(|document| self.request_report(document, deadline))).await;
        results.into_iter().filter_map(Result::transpose).collect()
    }

    pub(super) async fn settle(&self) -> Result<Settled> {
        let settled = self.settle_until_interrupted().await;
        Ok(self.ignore_interruption(settled)?.unwrap_or_default())
    }

    async fn settle_until_interrupted(&self) -> Result<Settled> {
        let call = self.call;
        let tab: &Tab = &self.tab;
        let baseline = &self.tracker.baseline;
        let is_navigating = || tab.navigation().is_pending() || baseline.has_new_document(tab);
        let mut deadline = call.get_deadline_within(SETTLE_TIMEOUT);
        let mut abort_count = baseline.abort_count;
        call.set_wait_reason("the page to settle");
        loop {
            if tab.navigation().is_pending() {
                let commit_deadline = call.get_deadline_within(NAVIGATION_TIMEOUT);
                if !tab.wait_until_deadline(commit_deadline, || !tab.navigation().is_pending()).await? {
                    let url = escape_truncated(tab.navigation().destination().unwrap_or_default(), 200);
                    return Ok(Settled { reports: Vec::new(), pending: vec![format!("a navigation to {url}")] });
                }
                deadline = call.get_deadline_within(SETTLE_TIMEOUT);
            }
            if baseline.has_new_document(tab) {
                return Ok(Settled::default());
            }
            let current_abort_count = tab.navigation().abort_count;
            if current_abort_count != abort_count {
                abort_count = current_abort_count;
                let has_download = || !tab.pending_events.list_download_states().is_empty();
                tab.wait_until_deadline(call.get_deadline_within(DOWNLOAD_GRACE_PERIOD), has_download).await?;
            }
            let reports = tokio::select! {
                biased;
                result = tab.wait_until(is_navigating) => { result?; continue }
                reports = self.collect_reports(deadline) => reports?,
            };
            if is_navigating() {
                continue;
            }
            // A popup may write to its opener, and close.
            let new_popup = tab.pending_events.list_popups().into_iter().find(|popup| !popup.was_awaited());
            if let Some(popup) = new_popup {
                popup.wait_for_first_page(call.get_deadline_within(SETTLE_TIMEOUT)).await;
                let round_trip = popup.execute(call, EvaluateParams::new("0"));
                if let Some(result) = timeout(POPUP_GRACE_PERIOD, round_trip).await.log_error() {
                    result.log_error();
                }
                continue;
            }
            let mut pending = list_browser_work(tab, baseline);
            if pending.is_empty() || Instant::now() >= deadline {
                pending.extend(
                    reports.iter().flat_map(|(_, report)| &report.pending).map(|work| escape_truncated(work, 160)),
                );
                return Ok(Settled { reports, pending });
            }
            tab.wait_until_deadline(deadline, || list_browser_work(tab, baseline).is_empty()).await?;
        }
    }
}

#[cfg(test)]
mod tests;
