//! Finds out why a page does not respond, and stops a script that never yields.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tabd_cdp::CdpSession;
use tabd_cdp::domains::page::CrashParams;
use tabd_cdp::domains::runtime::{EvaluateParams, TerminateExecutionParams};
use tabd_protocol::text::escape_truncated;
use tabd_protocol::{Error, ErrorKind, LogError};
use tokio::time::{Instant, timeout};

use super::Tab;
use crate::call_context::CallContext;
use crate::injected::ExecutionContext;

/// After this long without a response, the page is pinged.
pub(super) const SLOW_RESPONSE: Duration = Duration::from_millis(250);
const CRASH_TIMEOUT: Duration = Duration::from_secs(5);
const RECOVERY_TIMEOUT: Duration = Duration::from_millis(700);
/// Time for a timer to start the loop again.
const RESTART_DELAY: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct HangDetector {
    /// Since when a command has had no response.
    stalled_since: Mutex<Option<Instant>>,
    /// When tabd's own script last signalled that it is what keeps the page busy.
    own_work_at: Mutex<Option<Instant>>,
    /// Those of cross-process frames.
    unresponsive_sessions: Arc<Mutex<HashSet<String>>>,
}

impl HangDetector {
    pub fn mark_responsive(&self) {
        *self.stalled_since.lock() = None;
    }

    pub fn mark_own_work(&self) {
        *self.own_work_at.lock() = Some(Instant::now());
    }

    fn stalled_since(&self) -> Option<Instant> {
        *self.stalled_since.lock()
    }
}

fn send_ping(cdp: &CdpSession) -> tabd_cdp::Pending {
    cdp.send(EvaluateParams::new("0"))
}

impl Tab {
    pub fn is_stalled(&self) -> bool {
        self.hang_detector.stalled_since().is_some()
    }

    /// A frame in another process has stopped responding.
    pub fn is_frame_unresponsive(&self, document: &ExecutionContext) -> bool {
        self.hang_detector.unresponsive_sessions.lock().contains(document.cdp.id())
    }

    /// A frame that overruns `duration` counts as unresponsive until it responds again.
    pub async fn run_with_frame_timeout<T>(
        &self,
        document: &ExecutionContext,
        duration: Duration,
        work: impl Future<Output = T>,
    ) -> Option<T> {
        let result = timeout(duration, work).await.ok();
        let sessions = self.hang_detector.unresponsive_sessions.clone();
        let id = document.cdp.id().to_owned();
        if result.is_none() && id != self.cdp.id() && sessions.lock().insert(id.clone()) {
            let ping = send_ping(&document.cdp);
            tokio::spawn(async move {
                ping.await.log_error();
                sessions.lock().remove(&id);
            });
        }
        result
    }

    /// Keeps the call's timeout error up to date. Ends only if another tab's dialog turns out to block this one.
    pub(super) async fn detect_hang(&self, call: &CallContext, cdp: &CdpSession, mut silent_since: Instant) -> Error {
        loop {
            tokio::time::sleep(SLOW_RESPONSE).await;
            let mut ping = send_ping(cdp);
            while timeout(SLOW_RESPONSE, &mut ping).await.is_err() {
                // Chrome holds commands back while it fetches a new document.
                if let Some(url) = self.navigation().destination() {
                    call.set_wait_reason(format_args!("{} to load", escape_truncated(url, 200)));
                    silent_since = Instant::now();
                    continue;
                }
                let own_work_at = *self.hang_detector.own_work_at.lock();
                if let Some(own_work_at) = own_work_at.filter(|moment| *moment > silent_since) {
                    call.set_wait_reason("the page to be read");
                    silent_since = own_work_at;
                    continue;
                }
                self.hang_detector.stalled_since.lock().get_or_insert(silent_since);
                self.browser.refresh_titles().await;
                let error = self.create_hang_error();
                if error.kind == ErrorKind::DialogOpen {
                    return error;
                }
                call.set_timeout_error(error);
            }
            self.hang_detector.mark_responsive();
            silent_since = Instant::now();
        }
    }

    /// Its opener and popups of the same host.
    fn list_renderer_siblings(&self) -> Vec<Arc<Self>> {
        let get_host = |tab: &Self| url::Url::parse(&tab.url()).ok().and_then(|url| url.host_str().map(String::from));
        let is_popup_of = |popup: &Self, opener: &Self| popup.opener().is_some_and(|actual| actual.id == opener.id);
        let shares_renderer = |tab: &Arc<Self>| {
            let is_related = is_popup_of(tab, self) || is_popup_of(self, tab);
            is_related && get_host(tab).zip(get_host(self)).is_none_or(|(other, own)| other == own)
        };
        self.browser.targets.list_tabs().into_iter().filter(shares_renderer).collect()
    }

    /// Names what keeps the renderer from responding: this tab, or one that shares it.
    fn create_hang_error(&self) -> Error {
        let siblings = self.list_renderer_siblings();
        if let Some((tab, open)) = siblings.iter().find_map(|tab| Some((tab, tab.dialogs.get_open()?))) {
            let message = format!("the tab is frozen by the {} of the tab {}", open.describe(), tab.short_id());
            let hint = format!("answer it: handle-dialog accept --target-id {}", tab.short_id());
            return Error::new(ErrorKind::DialogOpen, message).hint(hint).with("culprit", &tab.id);
        }
        let own_stall = self.hang_detector.stalled_since();
        let earlier =
            siblings.iter().find(|tab| tab.hang_detector.stalled_since().is_some_and(|since| Some(since) < own_stall));
        let culprit = earlier.map_or(self, |tab| tab);
        let mut message =
            format!("the page does not respond: a script keeps running in the tab {}", culprit.describe());
        if let (None, Some(other)) = (earlier, siblings.first()) {
            message += &format!(", or in the tab {} that shares its process", other.describe());
        }
        Error::new(ErrorKind::PageUnresponsive, message)
            .hint("reload stops the script; close-tab closes the tab")
            .with("culprit", &culprit.id)
    }

    async fn is_hung(&self) -> bool {
        let should_respond = || self.check_available().is_ok() && !self.navigation().is_pending();
        should_respond() && timeout(RECOVERY_TIMEOUT, send_ping(&self.cdp)).await.is_err() && should_respond()
    }

    async fn terminate_script(&self) {
        timeout(RECOVERY_TIMEOUT, self.cdp.send(TerminateExecutionParams::default())).await.log_error();
        self.hang_detector.mark_responsive();
    }

    /// Stops the running script, if the page does not respond.
    pub async fn stop_hung_script(&self) {
        if self.is_hung().await {
            self.terminate_script().await;
        }
    }

    /// For a page that is being left, whose timers could start the loop again. Says whether it was hung.
    pub(super) async fn stop_hung_page(&self) -> bool {
        if !self.is_hung().await {
            return false;
        }
        self.cdp.send(EvaluateParams::new("for (let id = setTimeout(() => {}); id > 0; id--) clearInterval(id)"));
        self.terminate_script().await;
        tokio::time::sleep(RESTART_DELAY).await;
        if self.is_hung().await && self.browser.is_launched() {
            self.cdp.send(CrashParams::default());
            self.wait_until_deadline(Instant::now() + CRASH_TIMEOUT, || self.lifecycle.is_crashed.get())
                .await
                .log_error();
        }
        true
    }
}
