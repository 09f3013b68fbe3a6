//! Tracks actions that may have submitted data, so that a retry or a new plan does not repeat them.

use tabd_protocol::methods::{Fingerprint, Network, RequestSummary, Submitter};

use crate::page::{Action, Page};
use crate::plan::Step;

const FIELD_ROLES: [&str; 4] = ["textbox", "searchbox", "combobox", "spinbutton"];
/// Clicking these roles navigates, or sets a value that a later step submits.
const NON_SUBMITTING_ROLES: [&str; 7] = ["link", "tab", "listbox", "option", "checkbox", "radio", "treeitem"];
const NON_SUBMITTING_KEYS: [&str; 8] = ["tab", "esc", "arrow", "page", "home", "end", "backspace", "delete"];
const GO_BACK_KEY: &str = "back";

/// Identifies a page by its document's request id and its URL without query or fragment.
#[derive(Clone)]
struct PageIdentity {
    document: u64,
    base_url: String,
}

/// An action that is about to be dispatched.
pub struct Attempt {
    /// Deduplication keys: one that is stable across reloads, and one by element id, which is stable across renames.
    keys: Vec<String>,
    form: Option<Submitter>,
    may_submit: bool,
    is_declared: bool,
    page_identity: PageIdentity,
    last_request_id: u64,
}

/// The requests sent after an action, or `None` if listing them failed.
pub struct RequestLog(Option<Vec<RequestSummary>>);

struct Submission {
    keys: Vec<String>,
    has_written: bool,
}

#[derive(Default)]
pub struct Submissions {
    /// Submissions of the current plan, which only that plan may repeat.
    recent_submissions: Vec<Submission>,
    blocked_keys: Vec<String>,
    /// The page of an unconfirmed submission, where any other button might resubmit it.
    unconfirmed_submission: Option<PageIdentity>,
    /// No verified submission has followed `unconfirmed_submission`.
    is_last_unconfirmed: bool,
}

fn strip_fragment(url: &str) -> &str {
    url.split('#').next().unwrap_or(url)
}

fn build_navigation_key(url: &str) -> String {
    format!("open {}", strip_fragment(url))
}

impl RequestLog {
    async fn fetch_since(page: &Page, last_request_id: u64) -> Self {
        let response = page.call_typed(Network { all: Some(true), ..Network::default() }).await.ok();
        let all = response.map(|response| response.data.requests);
        Self(all.map(|all| all.into_iter().filter(|request| request.id > last_request_id).collect()))
    }

    fn iter_documents(&self) -> impl DoubleEndedIterator<Item = &RequestSummary> {
        self.0.iter().flatten().filter(|request| request.r#type == "document")
    }

    fn has_written(&self) -> bool {
        let is_safe = |request: &RequestSummary| {
            ["GET", "HEAD", "OPTIONS"].contains(&request.method.as_str()) || request.r#type == "ping"
        };
        self.0.as_ref().is_none_or(|requests| !requests.iter().all(is_safe))
    }

    /// Returns the HTTP status of the document at `url` if it is 400 or higher.
    pub fn find_error_status(&self, url: &str) -> Option<u16> {
        let page = self.iter_documents().rfind(|request| strip_fragment(&request.url) == strip_fragment(url));
        page?.status.filter(|status| *status >= 400)
    }
}

impl Attempt {
    pub async fn begin(page: &Page, step: &Step, action: &Action, subject: Option<&Fingerprint>, url: &str) -> Self {
        let chord = step.value.to_lowercase();
        let unknown = Fingerprint::default();
        let base_url = url.split(['?', '#']).next().unwrap_or(url);
        let element = subject.unwrap_or(&unknown);
        let is_key_press = action.method == "press_key" && !NON_SUBMITTING_KEYS.iter().any(|key| chord.contains(key));
        let is_click = action.method == "click" && !FIELD_ROLES.contains(&element.role.as_str());
        let form = element.submits.clone().filter(|_| is_key_press || is_click);
        let operation = if is_key_press || action.method == "click" {
            "press".into()
        } else {
            format!("{} {}", action.method, step.value)
        };
        let durable_key = match (&form, action.method) {
            (Some(Submitter { form, button, .. }), _) => format!("submit {form} by {button}"),
            (_, "navigate") => build_navigation_key(action.params["url"].as_str().unwrap_or_default()),
            (_, "go_back") => GO_BACK_KEY.into(),
            _ => format!("{operation} {base_url} {} {} {:?}", element.role, element.name, element.row),
        };
        let is_non_submitting = element.expands == Some(true) || NON_SUBMITTING_ROLES.contains(&element.role.as_str());
        let previous_log = RequestLog::fetch_since(page, 0).await;
        Self {
            keys: std::iter::once(durable_key).chain(element.id.map(|id| format!("{operation} [{id}]"))).collect(),
            may_submit: step.submits || is_key_press || (is_click && !is_non_submitting),
            is_declared: step.submits,
            form,
            page_identity: PageIdentity {
                document: previous_log.iter_documents().next_back().map_or(0, |request| request.id),
                base_url: base_url.into(),
            },
            last_request_id: previous_log.0.iter().flatten().map(|request| request.id).max().unwrap_or(0),
        }
    }

    pub async fn fetch_requests(&self, page: &Page) -> RequestLog {
        RequestLog::fetch_since(page, self.last_request_id).await
    }

    /// Returns a key that matches every submission of the form, by any button.
    fn build_form_key(&self) -> Option<String> {
        self.form.as_ref().map(|submitter| format!("submit {}", submitter.form))
    }
}

impl Submissions {
    /// Returns the reason if `attempt` could repeat a submission.
    pub fn find_rejection_reason(&self, attempt: &Attempt) -> Option<&'static str> {
        let is_same_page = |unconfirmed_submission: &PageIdentity| {
            unconfirmed_submission.document == attempt.page_identity.document
                || unconfirmed_submission.base_url == attempt.page_identity.base_url
        };
        if attempt.keys.iter().chain(&attempt.build_form_key()).any(|key| self.blocked_keys.contains(key)) {
            Some("it would repeat a step that may have submitted something")
        } else if attempt.may_submit && self.unconfirmed_submission.as_ref().is_some_and(is_same_page) {
            Some("it could repeat a step that may have submitted something; prove that one first, with a wait")
        } else {
            None
        }
    }

    pub fn may_open(&self, url: &str) -> bool {
        !self.blocked_keys.contains(&build_navigation_key(url))
    }

    /// Records a dispatched action. Returns whether it may have submitted data.
    pub fn record_attempt(
        &mut self,
        attempt: Attempt,
        request_log: &RequestLog,
        opened_dialog: bool,
        is_verified: bool,
    ) -> bool {
        let has_written = request_log.has_written();
        let document = request_log.iter_documents().next();
        let failed_validation = attempt.form.as_ref().is_some_and(|form| form.invalid) && document.is_none();
        if !has_written && !opened_dialog && (!attempt.may_submit || failed_validation) {
            return false;
        }
        // Reloading the response of a GET form resubmits the form.
        let loaded = document.filter(|_| !has_written).map(|request| request.url.as_str());
        let reloads = loaded.into_iter().flat_map(|url| [build_navigation_key(url), GO_BACK_KEY.into()]);
        // If the submission is unverified, block every button of the form.
        let form = attempt.build_form_key().filter(|_| !is_verified);
        if !opened_dialog && (has_written || attempt.is_declared) {
            self.is_last_unconfirmed = !is_verified;
            self.unconfirmed_submission =
                if is_verified { self.unconfirmed_submission.take() } else { Some(attempt.page_identity) };
        }
        self.recent_submissions
            .push(Submission { keys: attempt.keys.into_iter().chain(form).chain(reloads).collect(), has_written });
        true
    }

    pub fn confirm_submission(&mut self) {
        self.unconfirmed_submission = None;
        self.is_last_unconfirmed = false;
    }

    pub fn is_last_unconfirmed(&self) -> bool {
        self.is_last_unconfirmed
    }

    pub fn block_recent(&mut self) {
        self.blocked_keys.extend(self.recent_submissions.drain(..).flat_map(|submission| submission.keys));
    }

    pub fn block_recent_writes(&mut self) {
        self.blocked_keys.extend(
            self.recent_submissions
                .extract_if(.., |submission| submission.has_written)
                .flat_map(|submission| submission.keys),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_attempt(key: &str) -> Attempt {
        Attempt {
            keys: vec![key.into()],
            form: None,
            may_submit: true,
            is_declared: false,
            page_identity: PageIdentity { document: 1, base_url: "http://shop.test/cart".into() },
            last_request_id: 0,
        }
    }

    fn create_post_log() -> RequestLog {
        let request = RequestSummary { method: "POST".into(), r#type: "fetch".into(), ..RequestSummary::default() };
        RequestLog(Some(vec![request]))
    }

    #[test]
    fn verified_submission_may_be_repeated_only_by_the_same_plan() {
        let mut submissions = Submissions::default();
        assert!(submissions.record_attempt(create_attempt("buy"), &create_post_log(), false, true));
        assert!(submissions.find_rejection_reason(&create_attempt("buy")).is_none());
        submissions.block_recent();
        assert!(submissions.find_rejection_reason(&create_attempt("buy")).is_some());
        assert!(submissions.find_rejection_reason(&create_attempt("save")).is_none());
    }

    #[test]
    fn unverified_submission_blocks_other_buttons_until_confirmed() {
        let mut submissions = Submissions::default();
        assert!(submissions.record_attempt(create_attempt("buy"), &create_post_log(), false, false));
        assert!(submissions.find_rejection_reason(&create_attempt("retry")).is_some());
        submissions.confirm_submission();
        assert!(submissions.find_rejection_reason(&create_attempt("retry")).is_none());
    }

    #[test]
    fn response_of_a_get_form_may_not_be_reloaded() {
        let request = RequestSummary {
            method: "GET".into(),
            r#type: "document".into(),
            url: "http://shop.test/order?item=1".into(),
            ..RequestSummary::default()
        };
        let mut submissions = Submissions::default();
        assert!(submissions.record_attempt(create_attempt("buy"), &RequestLog(Some(vec![request])), false, true));
        submissions.block_recent();
        assert!(!submissions.may_open("http://shop.test/order?item=1#receipt"));
        assert!(submissions.may_open("http://shop.test/cart"));
    }
}
