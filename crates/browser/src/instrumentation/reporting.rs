//! What accompanies a call's response: the step event, notices and page errors.

use tabd_protocol::events::Event;
use tabd_protocol::host::PageError;
use tabd_protocol::text::truncate;

use crate::session::Call;

const MAX_NOTICES: usize = 8;
const MAX_STEP_TEXT_BYTES: usize = 300;

/// Notifies subscribers of an action, with the first line of its `response`.
pub fn publish_step(call: &Call, method: &'static str, is_ok: bool, response: &str) {
    let Ok(Some(session)) = call.find_session() else { return };
    let tab = call.find_open_tab();
    let text = truncate(response.lines().next().unwrap_or_default(), MAX_STEP_TEXT_BYTES).to_string();
    let event = Event::Step { method, ok: is_ok, text, duration_ms: call.elapsed_ms() };
    session.publish(tab.as_ref().map(|tab| tab.id.as_str()), &event);
}

/// Describes the session's unreported events, except those that `response` mentions.
pub async fn take_notices(call: &Call, response: &str) -> Vec<String> {
    let Ok(Some(session)) = call.find_session() else { return Vec::new() };
    session.sweep_registry(call);
    if call.caller.observer {
        return Vec::new();
    }
    let mut notices = session.take_notices();
    let current_id = session.tabs.current().map(|tab| tab.id.clone());
    for tab in session.tabs.list() {
        // A running action reports its tab's events itself.
        if tab.is_running_action() {
            continue;
        }
        let prefix =
            if current_id.as_ref() == Some(&tab.id) { String::new() } else { format!("in tab {}: ", tab.short_id()) };
        for notice in tab.take_notices(call, response).await {
            notices.push(format!("{prefix}{notice}"));
        }
    }
    if notices.len() > MAX_NOTICES {
        let omitted_count = notices.len() - MAX_NOTICES;
        notices.truncate(MAX_NOTICES);
        notices.push(format!("and {omitted_count} more; see console and network"));
    }
    notices
}

/// The page errors after the sequence number `after`. Empty unless the caller may use the session.
pub fn list_page_errors(call: &Call, session_name: &str, after: u64) -> Vec<PageError> {
    let session = call.manager.find_session(session_name).filter(|session| session.is_open_to(&call.caller));
    session.map(|session| session.recorder.page_errors.list_after(after)).unwrap_or_default()
}
