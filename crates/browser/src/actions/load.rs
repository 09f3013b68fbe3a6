//! Waits for a new document's content.

use std::time::Duration;

use tabd_protocol::Result;
use tokio::time::Instant;

use super::settle::{NAVIGATION_TIMEOUT, SETTLE_TIMEOUT};
use crate::locator::{PageCapture, capture_page, wait_for_change};
use crate::session::Call;
use crate::snapshot::Budget;
use crate::tab::{Phase, Tab};

/// How long to wait for the requests of a page that already has content. They may be long polls.
const LOADED_REQUEST_TIMEOUT: Duration = Duration::from_millis(500);

fn list_content_requests(tab: &Tab) -> Vec<String> {
    tab.requests.list_pending_urls(|request| matches!(request.kind(), "fetch" | "xhr" | "script"))
}

/// Waits until a new document has loaded and rendered. Returns its capture, and the URLs that are still pending.
pub async fn wait_for_content(call: &Call, tab: &Tab, budget: Budget) -> Result<(PageCapture, Vec<String>)> {
    let parse_deadline = call.get_deadline_within(NAVIGATION_TIMEOUT);
    tab.wait_until_deadline(parse_deadline, || tab.navigation().has_reached(Phase::Parsed)).await?;
    let deadline = call.get_deadline_within(SETTLE_TIMEOUT);
    tab.wait_until_deadline(deadline, || tab.navigation().has_reached(Phase::Loaded)).await?;
    let mut request_deadline = deadline.min(Instant::now() + LOADED_REQUEST_TIMEOUT);
    let blank_deadline = request_deadline;
    loop {
        let is_idle = || list_content_requests(tab).is_empty() && !tab.navigation().is_pending();
        tab.wait_until_deadline(request_deadline, is_idle).await?;
        let poll_start = Instant::now();
        let last_request_number = tab.requests.last_number();
        let capture = capture_page(call, tab, None, budget).await?;
        let pending = list_content_requests(tab);
        let has_new_request = tab.requests.last_number() != last_request_number && !pending.is_empty();
        let is_stable = !has_new_request && tab.navigation().has_reached(Phase::Loaded);
        let is_incomplete = capture.shows_loading_indicator()
            || (capture.is_blank() && (!pending.is_empty() || Instant::now() < blank_deadline));
        if Instant::now() >= deadline || (!is_incomplete && (is_stable || Instant::now() >= request_deadline)) {
            return Ok((capture, pending));
        }
        if is_incomplete || (!is_stable && pending.is_empty()) {
            request_deadline = deadline;
            wait_for_change(tab, poll_start, deadline).await?;
        }
    }
}
