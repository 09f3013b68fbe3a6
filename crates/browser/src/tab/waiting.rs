//! Waits and commands. Each races the tab's closing, its crash, a dialog and a main thread that does not yield.

use std::time::Duration;

use serde::de::DeserializeOwned;
use tabd_cdp::types::Request;
use tabd_cdp::{CdpSession, Command, ErrorCause, Pending};
use tabd_protocol::text::escape_truncated;
use tabd_protocol::{Error, ErrorKind, LogError, Result};
use tokio::time::{Instant, timeout, timeout_at};

use super::hang_detector::SLOW_RESPONSE;
use super::{Phase, Tab};
use crate::call_context::CallContext;

const ADOPTION_TIMEOUT: Duration = Duration::from_millis(1500);

impl Tab {
    /// Fails with the reason why the page cannot respond now: the tab is gone, has crashed or shows a dialog.
    pub fn check_available(&self) -> Result<()> {
        if self.is_gone() {
            return Err(self.create_gone_error());
        } else if self.lifecycle.is_crashed.get() {
            let message = format!("the tab {} ({}) has crashed", self.short_id(), escape_truncated(&self.url(), 200));
            return Err(Error::new(ErrorKind::TabGone, message).hint("reload it, open a URL, or close-tab"));
        }
        let Some(open) = self.dialogs.get_open() else { return Ok(()) };
        let error = Error::new(ErrorKind::DialogOpen, format!("the tab is blocked by its {}", open.describe()));
        Err(error.hint("answer it: handle-dialog accept, or handle-dialog dismiss").with("dialog", &open.dialog))
    }

    /// Tests a condition after each of the tab's events. Fails once the tab is unavailable.
    pub async fn wait_until(&self, condition: impl Fn() -> bool) -> Result<()> {
        let mut changes = self.changes.subscribe();
        while !condition() {
            self.check_available()?;
            // Some expectations expire by the clock, with no event.
            _ = timeout(SLOW_RESPONSE, changes.changed()).await;
        }
        Ok(())
    }

    /// Like [`Self::wait_until`], and says whether the condition held by `deadline`.
    pub async fn wait_until_deadline(&self, deadline: Instant, condition: impl Fn() -> bool) -> Result<bool> {
        timeout_at(deadline, self.wait_until(condition)).await.map_or(Ok(false), |result| result.map(|()| true))
    }

    /// Like [`Self::wait_until`], for a condition that a hung page would never meet.
    pub async fn wait_detecting_hang(&self, call: &CallContext, condition: impl Fn() -> bool) -> Result<()> {
        tokio::select! {
            result = self.wait_until(condition) => result,
            error = self.detect_hang(call, &self.cdp, Instant::now()) => Err(error),
        }
    }

    pub async fn wait_until_gone(&self) {
        let mut changes = self.changes.subscribe();
        while !self.is_gone() && changes.changed().await.is_ok() {}
    }

    pub async fn wait_until_ready(&self, call: &CallContext) -> Result<()> {
        call.set_wait_reason("the tab to be ready");
        self.wait_until(|| self.lifecycle.is_ready.get()).await
    }

    /// Fails quickly for a tab of the user's that cannot respond.
    pub async fn check_responsive(&self, call: &CallContext) -> Result<()> {
        timeout(ADOPTION_TIMEOUT, self.wait_until_ready(call)).await.unwrap_or_else(|_| {
            let message =
                format!("the tab {} does not answer: it is asleep, busy or showing a dialog", self.describe());
            let hint = "ask the user to click the tab and close any dialog in it, or open its URL in a new tab";
            Err(Error::new(ErrorKind::PageUnresponsive, message).hint(hint))
        })
    }

    /// Whether [`Self::wait_for_first_page`] has been called.
    pub fn was_awaited(&self) -> bool {
        self.lifecycle.was_awaited.get()
    }

    /// Waits, the first time, until a popup has the page that it was opened for.
    pub async fn wait_for_first_page(&self, deadline: Instant) {
        let has_loaded = || {
            let navigation = self.navigation();
            let has_page = navigation.commit_count > 0 || !self.lifecycle.awaits_url.get();
            self.lifecycle.is_ready.get() && has_page && navigation.has_reached(Phase::Loaded)
        };
        if !self.lifecycle.was_awaited.set(true) {
            self.wait_until_deadline(deadline, has_loaded).await.log_error();
        }
    }

    pub fn convert_error(&self, error: tabd_cdp::Error) -> Error {
        match self.check_available() {
            Err(unavailable) if unavailable.kind != ErrorKind::DialogOpen => unavailable,
            _ if error.classify() == Some(ErrorCause::DocumentGone) => {
                Error::new(ErrorKind::DocumentGone, "the page navigated during the call")
            }
            _ => self.browser.convert_error(error),
        }
    }

    /// Sends a command to the tab's own session, and waits for its response.
    pub async fn request<C: Request>(&self, call: &CallContext, command: C) -> Result<C::Response> {
        self.check_available()?;
        self.wait_for_response(call, &self.cdp, self.cdp.request(command)).await
    }

    /// Like [`Self::request`], for a command whose response is not read.
    pub async fn execute(&self, call: &CallContext, command: impl Command) -> Result<()> {
        self.check_available()?;
        self.wait_for_response(call, &self.cdp, self.cdp.send(command)).await.map(drop)
    }

    /// A busy page has until the call's deadline, which then gives `page_unresponsive`.
    pub async fn wait_for_response<T: DeserializeOwned>(
        &self,
        call: &CallContext,
        cdp: &CdpSession,
        pending: Pending<T>,
    ) -> Result<T> {
        self.wait_for_raw_response(call, cdp, pending).await?.map_err(|error| self.convert_error(error))
    }

    /// Like [`Self::wait_for_response`], for a caller that classifies Chrome's error.
    pub async fn wait_for_raw_response<T: DeserializeOwned>(
        &self,
        call: &CallContext,
        cdp: &CdpSession,
        pending: Pending<T>,
    ) -> Result<Result<T, tabd_cdp::Error>> {
        let sent = Instant::now();
        let response = tokio::select! {
            biased;
            response = pending => response,
            Err(error) = self.wait_until(|| false) => return Err(error),
            error = self.detect_hang(call, cdp, sent) => return Err(error),
        };
        if sent.elapsed() >= SLOW_RESPONSE {
            self.hang_detector.mark_responsive();
            call.clear_timeout_error(ErrorKind::PageUnresponsive);
        }
        Ok(response)
    }
}

#[cfg(test)]
mod tests;
