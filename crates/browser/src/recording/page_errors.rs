//! The uncaught exceptions, 5xx responses and crashes of a session's tabs, which fail a task. No I/O.

use std::collections::VecDeque;

use tabd_protocol::host::PageError;
use tabd_protocol::text::{normalize_whitespace, truncate};

const MAX_ERRORS: usize = 200;
const MAX_DESCRIPTION_BYTES: usize = 300;

#[derive(Default)]
pub struct PageErrorLog(parking_lot::Mutex<Errors>);

#[derive(Default)]
struct Errors {
    /// Each with the id by which Chrome revokes a rejection that the page handles late.
    errors: VecDeque<(PageError, Option<String>)>,
    last_sequence: u64,
}

impl PageErrorLog {
    fn push(&self, description: &str, is_crash: bool, exception_id: Option<String>) {
        let log = &mut *self.0.lock();
        let description = normalize_whitespace(&truncate(description, MAX_DESCRIPTION_BYTES));
        if log.errors.len() == MAX_ERRORS {
            // A flood of one error must not evict another.
            let repeat = log.errors.iter().position(|(error, _)| error.description == description);
            log.errors.remove(repeat.unwrap_or(0));
        }
        log.last_sequence += 1;
        log.errors.push_back((PageError { sequence: log.last_sequence, description, is_crash }, exception_id));
    }

    pub fn add_exception(&self, id: String, message: &str) {
        self.push(message, false, Some(id));
    }

    pub fn revoke_exception(&self, id: &str) {
        self.0.lock().errors.retain(|(_, known)| known.as_deref() != Some(id));
    }

    /// Takes any response, and keeps one with a 5xx status.
    pub fn add_response(&self, status: u16, method: &str, url: &str) {
        if status >= 500
            && let Ok(url) = url::Url::parse(url)
            && url.path() != "/favicon.ico"
        {
            self.push(&format!("{status} {method} {}", url.path()), false, None);
        }
    }

    pub fn add_crash(&self, description: &str) {
        self.push(description, true, None);
    }

    pub fn last_sequence(&self) -> u64 {
        self.0.lock().last_sequence
    }

    pub fn list_after(&self, sequence: u64) -> Vec<PageError> {
        self.0.lock().errors.iter().map(|(error, _)| error).filter(|error| error.sequence > sequence).cloned().collect()
    }
}
