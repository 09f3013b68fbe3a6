//! Where a tab's main frame is in its navigations. No I/O.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

/// A page may ask for a navigation that never starts, such as one to `mailto:`.
const START_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Phase {
    Committed,
    Parsed,
    #[default]
    Loaded,
}

#[derive(Debug, Clone, Default)]
pub struct Navigation {
    pub url: Arc<str>,
    pub loader_id: Arc<str>,
    /// Counts documents.
    pub commit_count: u64,
    /// Counts changes of URL within a document.
    pub same_document_count: u64,
    /// Counts the navigations of its frames, while the main one stays.
    pub frame_navigation_count: u64,
    /// Counts navigations that ended with no document: downloads, 204s and stops.
    pub abort_count: u64,
    /// The document is the browser's error page for `url`.
    pub is_error_page: bool,
    phase: Phase,
    is_requested_by_page: bool,
    start_deadline: Option<Instant>,
    destination: Option<Arc<str>>,
}

impl Navigation {
    pub(super) fn at(url: &str) -> Self {
        Self { url: if url.is_empty() { "about:blank" } else { url }.into(), ..Self::default() }
    }

    /// A new document is on its way.
    pub fn is_pending(&self) -> bool {
        self.destination.is_some() || self.start_deadline.is_some_and(|deadline| deadline > Instant::now())
    }

    /// The URL that is being fetched.
    pub fn destination(&self) -> Option<&str> {
        self.destination.as_deref()
    }

    pub fn has_reached(&self, phase: Phase) -> bool {
        !self.is_pending() && self.phase >= phase
    }

    /// As opposed to by a person or a command. A popup's first page counts as its opener's.
    pub(super) fn is_started_by_page(&self) -> bool {
        self.is_requested_by_page || self.commit_count == 0
    }

    /// For a document that loaded before tabd attached. Says whether there is one.
    pub(super) fn set_initial_document(&mut self, url: &str, loader_id: &str) -> bool {
        let is_initial = self.commit_count == 0 && url.contains("://");
        if is_initial {
            self.url = url.into();
            self.loader_id = loader_id.into();
        }
        is_initial
    }

    pub(super) fn mark_requested(&mut self, loads_document: bool) {
        self.is_requested_by_page = true;
        if loads_document {
            self.start_deadline = Some(Instant::now() + START_TIMEOUT);
        }
    }

    pub(super) fn mark_started(&mut self, url: &str) {
        self.start_deadline = None;
        self.destination = Some(url.into());
    }

    pub(super) fn mark_committed(&mut self, url: &str, loader_id: &str, is_error_page: bool, is_restored: bool) {
        *self = Self {
            url: url.into(),
            loader_id: loader_id.into(),
            commit_count: self.commit_count + 1,
            same_document_count: self.same_document_count,
            abort_count: self.abort_count,
            is_error_page,
            phase: if is_restored { Phase::Loaded } else { Phase::Committed },
            ..Self::default()
        };
    }

    pub(super) fn mark_same_document(&mut self, url: &str) {
        self.same_document_count += 1;
        self.url = url.into();
        self.start_deadline = None;
        self.destination.take_if(|destination| **destination == *url);
    }

    pub(super) fn count_frame_navigation(&mut self) {
        self.frame_navigation_count += u64::from(!self.is_pending());
    }

    pub(super) fn mark_reached(&mut self, phase: Phase) {
        if phase > self.phase {
            self.phase = phase;
        }
    }

    /// Loading has stopped, for whatever reason.
    pub(super) fn mark_stopped(&mut self) {
        self.abort_count += u64::from(self.destination.take().is_some());
        self.phase = Phase::Loaded;
    }

    /// The user chose to stay.
    pub(super) fn mark_cancelled(&mut self) {
        self.start_deadline = None;
        self.destination = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_is_pending_until_its_document_commits() {
        let mut navigation = Navigation::at("");
        navigation.mark_requested(true);
        assert!(!navigation.has_reached(Phase::Committed));
        navigation.mark_started("http://a/");
        navigation.mark_same_document("about:blank#old-page-still-runs");
        assert!(navigation.is_pending());
        navigation.mark_committed("http://a/", "1", false, false);
        assert!(navigation.has_reached(Phase::Committed) && !navigation.has_reached(Phase::Parsed));
        navigation.mark_reached(Phase::Loaded);
        navigation.mark_reached(Phase::Parsed);
        assert!(navigation.has_reached(Phase::Loaded));
    }

    #[test]
    fn a_download_ends_with_the_old_document() {
        let mut navigation = Navigation::at("http://a/");
        navigation.mark_started("http://a/file.zip");
        navigation.mark_stopped();
        assert_eq!((navigation.is_pending(), navigation.commit_count, navigation.abort_count), (false, 0, 1));
        assert_eq!(&*navigation.url, "http://a/");
    }
}
