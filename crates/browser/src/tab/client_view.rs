//! What a session's callers have been shown of a tab, and the notices about the rest.

use parking_lot::Mutex;
use tabd_protocol::text::{escape_truncated, quote_truncated};

use super::{PendingEvent, Tab, describe_download};
use crate::call_context::CallContext;

#[derive(Default)]
pub struct ClientView {
    reported_commit_count: Mutex<u64>,
    /// The lines of the last snapshot, without their ids.
    last_snapshot: Mutex<Vec<String>>,
}

impl ClientView {
    /// Gives the lines of the snapshot before.
    pub fn replace_last_snapshot(&self, lines: Vec<String>) -> Vec<String> {
        std::mem::replace(&mut *self.last_snapshot.lock(), lines)
    }

    pub fn last_snapshot(&self) -> Vec<String> {
        self.last_snapshot.lock().clone()
    }

    /// Says whether that is a new document.
    fn report_commits(&self, commit_count: u64) -> bool {
        std::mem::replace(&mut *self.reported_commit_count.lock(), commit_count) != commit_count
    }
}

impl Tab {
    /// The caller knows which document the tab shows, so no notice has to say so.
    pub fn mark_document_reported(&self, call: &CallContext) {
        if !call.caller.observer {
            self.client_view.report_commits(self.navigation().commit_count);
        }
    }

    /// Describes the pending events, except those that `response` mentions.
    pub async fn take_notices(&self, call: &CallContext, response: &str) -> Vec<String> {
        self.map_pending_errors(call).await;
        let navigation = self.navigation();
        let mut notices = Vec::new();
        if self.client_view.report_commits(navigation.commit_count) {
            let url = escape_truncated(&navigation.url, 200);
            notices.extend((!response.contains(&url)).then(|| format!("the page loaded {url}; earlier ids are stale")));
        }
        let dialog = self.dialogs.mark_reported().map(|open| open.describe());
        notices.extend(dialog.filter(|dialog| !response.contains(dialog)).map(|dialog| format!("{dialog} is open")));
        let (events, dropped_count) = self.pending_events.take();
        let mut problems = Vec::new();
        for event in events {
            match event {
                PendingEvent::Problem(problem) => {
                    if self.pending_events.count_background_problem(&problem) == 1 {
                        problems.push(problem.format_line(&self.requests));
                    }
                }
                PendingEvent::Message(message) => {
                    if !response.contains(quote_truncated(&message.text, 60).trim_matches(['"', '…'])) {
                        notices.push(
                            format!("{} {}", escape_truncated(&message.role, 20), quote_truncated(&message.text, 200))
                                .trim_start()
                                .into(),
                        );
                    }
                }
                PendingEvent::Popup(popup) => {
                    notices.extend(
                        popup.upgrade().filter(|tab| !tab.is_gone()).map(|tab| format!("new tab {}", tab.describe())),
                    );
                }
                PendingEvent::Download(download) => notices.push(describe_download(&download.lock())),
            }
        }
        let is_flood = dropped_count > 0 && problems.len() > 1;
        notices.extend(problems.into_iter().filter(|line| !response.contains(line)));
        notices.extend(is_flood.then(|| format!("{dropped_count} more errors")));
        notices
    }
}
