//! Starts a navigation of the main frame, and reports how it ended.

use std::time::Duration;

use tabd_cdp::ErrorCause;
use tabd_cdp::domains::page::{NavigateParams, StopLoadingParams};
use tabd_cdp::types::{Navigation as NavigationResponse, Request};
use tabd_protocol::text::escape_truncated;
use tabd_protocol::{Error, ErrorKind, Result};

use super::{Phase, Tab};
use crate::call_context::CallContext;

const RETRY_INTERVAL: Duration = Duration::from_millis(5);
const INTERNAL_LOAD_TIMEOUT: Duration = Duration::from_secs(5);

impl Tab {
    /// Frees a hung or crashed tab for a navigation. A dialog is the caller's to answer.
    pub async fn prepare_navigation(&self) -> Result<()> {
        if let Err(error) = self.check_available()
            && (error.kind == ErrorKind::DialogOpen || self.is_gone())
        {
            return Err(error);
        }
        if self.stop_hung_page().await {
            self.get_scope()?.add_notice("a script that kept running in the page was stopped".into());
        }
        Ok(())
    }

    /// For a moment after a commit, Chrome rejects commands about a tab's history.
    pub async fn request_when_active<C: Request + Clone>(&self, command: C) -> Result<C::Response> {
        loop {
            match self.cdp.request(command.clone()).await {
                Err(error) if error.classify() == Some(ErrorCause::NoActivePage) => {
                    tokio::time::sleep(RETRY_INTERVAL).await
                }
                response => return response.map_err(|error| self.convert_error(error)),
            }
        }
    }

    /// Sends a command that starts a navigation, and waits until that has committed or ended.
    ///
    /// `destination` names it in a timeout. An entry of the history may be a frame's, hence `counts_frames`.
    pub async fn navigate<C>(
        &self,
        call: &CallContext,
        command: C,
        destination: &str,
        counts_frames: bool,
    ) -> Result<NavigationResponse>
    where
        C: Request<Response = NavigationResponse> + Clone,
    {
        self.prepare_navigation().await?;
        self.lifecycle.is_crashed.set(false);
        let before = self.navigation();
        call.set_wait_reason(format_args!("{} to answer", escape_truncated(destination, 200)));
        // A navigation that nobody waits for any more would block every later call.
        let stop_on_cancel = scopeguard::guard((), |()| drop(self.cdp.send(StopLoadingParams::default())));
        let outcome = async {
            let response = tokio::select! {
                response = self.request_when_active(command) => response?,
                Err(error) = self.wait_until(|| false) => return Err(error),
            };
            let has_ended = || {
                let now = self.navigation();
                let is_aborted = now.abort_count != before.abort_count;
                let has_moved = now.same_document_count != before.same_document_count
                    || (counts_frames && now.frame_navigation_count != before.frame_navigation_count);
                now.commit_count != before.commit_count
                    || (response.loader_id.is_none() && (has_moved || is_aborted))
                    || (is_aborted && !now.is_pending())
            };
            if !response.is_aborted() {
                self.wait_until(has_ended).await?;
            }
            Ok(response)
        }
        .await;
        scopeguard::ScopeGuard::into_inner(stop_on_cancel);
        match outcome {
            Err(error)
                if error.kind == ErrorKind::DialogOpen && self.navigation().commit_count != before.commit_count =>
            {
                Ok(NavigationResponse::default())
            }
            other => other,
        }
    }

    /// Loads a URL for tabd's own purposes, with no notice.
    pub async fn load_internally(&self, call: &CallContext, url: &str) -> Result<()> {
        self.navigate(call, NavigateParams::new(url), url, false).await?;
        let deadline = call.get_deadline_within(INTERNAL_LOAD_TIMEOUT);
        self.wait_until_deadline(deadline, || self.navigation().has_reached(Phase::Loaded)).await?;
        self.mark_document_reported(call);
        Ok(())
    }

    /// The HTTP status of the current document, or the error that kept it from loading.
    pub fn get_document_status(&self) -> Result<Option<u16>> {
        let navigation = self.navigation();
        let request = self.find_document_request();
        match request.as_ref().and_then(|request| request.summary.status) {
            status if !navigation.is_error_page => Ok(status.filter(|_| navigation.url.starts_with("http"))),
            status @ Some(400..) => Ok(status),
            _ => {
                let cause = request
                    .as_ref()
                    .and_then(|request| request.summary.failure.as_deref())
                    .unwrap_or("a network error");
                let is_denied = request.as_ref().is_some_and(|request| request.is_denied());
                let kind = if is_denied { ErrorKind::Denied } else { ErrorKind::Network };
                Err(Error::new(kind, format!("cannot load {}: {cause}", escape_truncated(&navigation.url, 200)))
                    .with("cause", cause))
            }
        }
    }
}
