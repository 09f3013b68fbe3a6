//! What an action caused besides changes to its page: errors, new tabs and downloads.

use std::time::Duration;

use tabd_protocol::LogError;
use tabd_protocol::methods::{Download, TabInfo};
use tabd_protocol::text::{escape_truncated, lines_within, normalize_whitespace, truncate};
use tokio::time::timeout_at;

use super::settle::SETTLE_TIMEOUT;
use crate::session::Call;
use crate::tab::{PendingEvent, Problem, Tab, describe_download};

const MAX_ERROR_BYTES: usize = 900;
const MAX_BODY_BYTES: usize = 1000;
/// Only the first errors of a response get their response bodies.
const MAX_ERRORS_WITH_BODY: usize = 3;
const BODY_TIMEOUT: Duration = Duration::from_millis(150);

#[derive(Default)]
pub struct SideEffects {
    pub lines: Vec<String>,
    pub errors: Vec<String>,
    pub new_tabs: Vec<TabInfo>,
    pub downloads: Vec<Download>,
}

/// Stores the start of the response body of request `number`, which usually explains its error.
pub async fn load_error_body(call: &Call, tab: &Tab, number: u64) {
    if let Some(body) = read_text_body(call, tab, number).await {
        tab.requests.set_body_start(number, normalize_whitespace(&truncate(&body, MAX_BODY_BYTES)));
    }
}

async fn read_text_body(call: &Call, tab: &Tab, number: u64) -> Option<String> {
    let request = tab.requests.get(number)?;
    let is_text = request.mime.contains("json") || request.mime == "text/plain";
    if !is_text || request.kind() == "document" {
        return None;
    }
    let deadline = call.get_deadline_within(BODY_TIMEOUT);
    let is_done = || tab.requests.get(number).is_none_or(|request| request.is_done);
    tab.wait_until_deadline(deadline, is_done).await.log_error()?;
    let bytes = timeout_at(deadline, request.read_response_body()).await.log_error()??;
    String::from_utf8(bytes).log_error()
}

impl SideEffects {
    async fn add_problem(&mut self, call: &Call, tab: &Tab, problem: &Problem) {
        if tab.pending_events.is_recurring(problem) {
            return;
        }
        if let Problem::Request { number, .. } = problem
            && self.errors.len() < MAX_ERRORS_WITH_BODY
        {
            load_error_body(call, tab, *number).await;
        }
        let line = problem.format_line(&tab.requests);
        if !self.errors.contains(&line) {
            self.errors.push(line);
        }
    }

    async fn add_popup(&mut self, call: &Call, popup: &Tab) {
        popup.wait_for_first_page(call.get_deadline_within(SETTLE_TIMEOUT)).await;
        popup.mark_document_reported(call);
        popup.browser.refresh_titles().await;
        if !popup.is_gone() {
            self.lines.push(format!("new tab {} (switch-tab {} goes there)", popup.describe(), popup.short_id()));
            self.new_tabs.push(popup.info());
        } else if popup.navigation().commit_count > 0 {
            self.lines.push(format!("a tab opened at {} and closed itself", escape_truncated(&popup.url(), 200)));
        }
    }
}

/// Takes the tab's pending events, and attributes them to the call that holds its action lock.
pub async fn collect_side_effects(call: &Call, tab: &Tab) -> SideEffects {
    let mut side_effects = SideEffects::default();
    tab.map_pending_errors(call).await;
    let (events, dropped_count) = tab.pending_events.take_for(&call.caller);
    for event in events {
        match event {
            PendingEvent::Problem(problem) => side_effects.add_problem(call, tab, &problem).await,
            PendingEvent::Popup(popup) => {
                if let Some(popup) = popup.upgrade() {
                    side_effects.add_popup(call, &popup).await;
                }
            }
            PendingEvent::Download(download) => {
                let download = download.lock().clone();
                side_effects.lines.push(describe_download(&download));
                side_effects.downloads.push(download);
            }
            PendingEvent::Message(_) => {}
        }
    }
    let mut error_lines: Vec<String> = side_effects.errors.iter().map(|error| format!("! {error}")).collect();
    if dropped_count > 0 {
        error_lines.push(format!("! and {dropped_count} more"));
    }
    if !error_lines.is_empty() {
        side_effects.lines.insert(0, lines_within(&error_lines, MAX_ERROR_BYTES, "see console and network"));
    }
    side_effects
}
