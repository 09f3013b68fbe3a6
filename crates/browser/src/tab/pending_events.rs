//! What happened in a tab and has not been reported, and what its page has asked for and not got yet. No I/O.
//!
//! An action reports its own events; the rest become notices in the next response.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use tabd_protocol::caller::Caller;
use tabd_protocol::methods::{ConsoleMessage, Download, DownloadState, SourcePlace};
use tabd_protocol::text::{escape_truncated, quote_truncated, size};
use tokio::time::Instant;

use super::Tab;
use crate::console::format_summary_line;
use crate::injected::calls::PageMessage;
use crate::network::RequestLog;

const MAX_EVENTS: usize = 40;
const MAX_MAPPED_STACKS: usize = 8;
const MAX_BACKGROUND_PROBLEMS: usize = 200;
/// A problem that came up this often between calls is not caused by an action.
const RECURRING_COUNT: u32 = 2;
/// How long a tab or a download that the page asked for may take to appear.
const EXPECTATION_TIMEOUT: Duration = Duration::from_millis(1500);

pub type SharedDownload = Arc<Mutex<Download>>;

/// Something that went wrong in a page.
#[derive(Clone)]
pub enum Problem {
    Logged(ConsoleMessage),
    Request { number: u64, key: String },
}

impl Problem {
    /// The same for repeats of the same problem.
    fn to_key(&self) -> String {
        match self {
            Self::Logged(message) => message.text.replace(|c: char| c.is_ascii_digit(), ""),
            Self::Request { key, .. } => key.clone(),
        }
    }

    pub fn format_line(&self, requests: &RequestLog) -> String {
        match self {
            Self::Logged(message) => format_summary_line(message),
            Self::Request { number, key } => requests
                .get(*number)
                .map_or_else(|| escape_truncated(key, 200), |request| requests.format_line(&request)),
        }
    }
}

#[derive(Clone)]
pub enum PendingEvent {
    Problem(Problem),
    Message(PageMessage),
    Popup(Weak<Tab>),
    Download(SharedDownload),
}

#[derive(Default)]
struct State {
    events: Vec<PendingEvent>,
    dropped_count: usize,
    background_problems: HashMap<String, u32>,
    /// Each URL with its deadline.
    expected_popups: Vec<(String, Instant)>,
    download_deadline: Option<Instant>,
}

impl State {
    fn iterate_stacks(&mut self) -> impl Iterator<Item = &mut Vec<SourcePlace>> {
        let stacks = self.events.iter_mut().filter_map(|event| match event {
            PendingEvent::Problem(Problem::Logged(message)) => Some(&mut message.stack),
            _ => None,
        });
        stacks.take(MAX_MAPPED_STACKS)
    }
}

#[derive(Default)]
pub struct PendingEvents(Mutex<State>);

impl PendingEvents {
    pub fn push(&self, event: PendingEvent) {
        let mut state = self.0.lock();
        let is_repeat = |known: &PendingEvent| match (known, &event) {
            (PendingEvent::Download(known), PendingEvent::Download(new)) => Arc::ptr_eq(known, new),
            (PendingEvent::Message(known), PendingEvent::Message(new)) => known.text == new.text,
            _ => false,
        };
        let is_minor = matches!(event, PendingEvent::Problem(_) | PendingEvent::Message(_));
        if state.events.len() >= if is_minor { MAX_EVENTS } else { MAX_EVENTS * 2 } {
            state.dropped_count += usize::from(matches!(event, PendingEvent::Problem(_)));
        } else if !state.events.iter().any(is_repeat) {
            state.events.push(event);
        }
    }

    /// The events, and how many problems there was no room for. What an observer takes stays for the others.
    pub fn take_for(&self, caller: &Caller) -> (Vec<PendingEvent>, usize) {
        if !caller.observer {
            return self.take();
        }
        let state = self.0.lock();
        (state.events.clone(), state.dropped_count)
    }

    pub(super) fn take(&self) -> (Vec<PendingEvent>, usize) {
        let state = &mut *self.0.lock();
        (std::mem::take(&mut state.events), std::mem::take(&mut state.dropped_count))
    }

    pub fn list_popups(&self) -> Vec<Arc<Tab>> {
        let select = |event: &PendingEvent| if let PendingEvent::Popup(popup) = event { popup.upgrade() } else { None };
        self.0.lock().events.iter().filter_map(select).collect()
    }

    pub fn list_download_states(&self) -> Vec<DownloadState> {
        let select = |event: &PendingEvent| {
            if let PendingEvent::Download(download) = event { Some(download.lock().state) } else { None }
        };
        self.0.lock().events.iter().filter_map(select).collect()
    }

    /// Drops the messages that a response has shown.
    pub fn remove_logged(&self, was_shown: impl Fn(&ConsoleMessage) -> bool) {
        self.0
            .lock()
            .events
            .retain(|event| !matches!(event, PendingEvent::Problem(Problem::Logged(message)) if was_shown(message)));
    }

    /// Whether the page has this problem with no action.
    pub fn is_recurring(&self, problem: &Problem) -> bool {
        self.0.lock().background_problems.get(&problem.to_key()).is_some_and(|count| *count >= RECURRING_COUNT)
    }

    /// Counts a problem that no action caused, and gives its count.
    pub(super) fn count_background_problem(&self, problem: &Problem) -> u32 {
        let problems = &mut self.0.lock().background_problems;
        if problems.len() > MAX_BACKGROUND_PROBLEMS {
            problems.clear();
        }
        let count = problems.entry(problem.to_key()).or_default();
        *count += 1;
        *count
    }

    pub(super) fn start_document(&self) {
        self.0.lock().background_problems.clear();
    }

    /// The stacks of the first few errors.
    pub(super) fn list_stacks(&self) -> Vec<Vec<SourcePlace>> {
        self.0.lock().iterate_stacks().map(|stack| stack.clone()).collect()
    }

    pub(super) fn replace_stacks(&self, served: &[Vec<SourcePlace>], mapped: &[Vec<SourcePlace>]) {
        for stack in self.0.lock().iterate_stacks() {
            if let Some(index) = served.iter().position(|each| each == stack) {
                stack.clone_from(&mapped[index]);
            }
        }
    }

    pub(super) fn expect_popup(&self, url: &str) {
        let popups = &mut self.0.lock().expected_popups;
        popups.retain(|(expected, deadline)| expected != url && *deadline > Instant::now());
        popups.push((url.into(), Instant::now() + EXPECTATION_TIMEOUT));
    }

    /// An empty `url` matches any.
    pub fn expects_popup(&self, url: &str) -> bool {
        self.0
            .lock()
            .expected_popups
            .iter()
            .any(|(expected, deadline)| *deadline > Instant::now() && (url.is_empty() || expected == url))
    }

    /// Gives the URL that it was expected to have.
    pub(super) fn add_popup(&self, popup: &Arc<Tab>) -> Option<String> {
        self.push(PendingEvent::Popup(Arc::downgrade(popup)));
        self.0.lock().expected_popups.pop().map(|(url, _)| url)
    }

    pub fn set_download_expected(&self, is_expected: bool) {
        self.0.lock().download_deadline = is_expected.then(|| Instant::now() + EXPECTATION_TIMEOUT);
    }

    pub fn expects_download(&self) -> bool {
        self.0.lock().download_deadline > Some(Instant::now())
    }
}

pub fn describe_download(download: &Download) -> String {
    let name = quote_truncated(&download.filename, 100);
    match (download.state, &download.path) {
        (DownloadState::InProgress, _) => format!("downloading {name}; a later answer gives its path"),
        (DownloadState::Failed, _) => format!("the download of {name} failed"),
        (DownloadState::Completed, Some(path)) => {
            format!("downloaded {name} ({}) to {}", size(download.bytes), escape_truncated(path, 400))
        }
        (DownloadState::Completed, None) => format!("downloaded {name} ({})", size(download.bytes)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_problem(text: &str) -> Problem {
        Problem::Logged(ConsoleMessage { text: text.into(), ..ConsoleMessage::default() })
    }

    #[test]
    fn a_flood_of_errors_is_counted_and_leaves_room_for_a_download() {
        let pending = PendingEvents::default();
        for _ in 0..MAX_EVENTS + 5 {
            pending.push(PendingEvent::Problem(create_problem("broken")));
        }
        pending.push(PendingEvent::Download(SharedDownload::default()));
        assert_eq!(pending.list_download_states().len(), 1);
        assert_eq!(pending.take().1, 5);
    }

    #[test]
    fn a_problem_recurs_whatever_its_digits_until_the_next_document() {
        let pending = PendingEvents::default();
        pending.count_background_problem(&create_problem("poll 1 failed"));
        assert!(!pending.is_recurring(&create_problem("poll 3 failed")));
        pending.count_background_problem(&create_problem("poll 2 failed"));
        assert!(pending.is_recurring(&create_problem("poll 3 failed")));
        pending.start_document();
        assert!(!pending.is_recurring(&create_problem("poll 3 failed")));
    }
}
