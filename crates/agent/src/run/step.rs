//! Runs one plan step: resolves the element, dispatches the action once and verifies the effect.

use std::time::Instant;

use serde_json::Value;
use tabd_protocol::element::Target;
use tabd_protocol::host::Note;
use tabd_protocol::methods::{ChosenBy, Ending, Expect, Fingerprint};
use tabd_protocol::predicate::{Predicate, PredicateName};
use tabd_protocol::{Error, ErrorKind, Result, decode};

use super::journal::ExecutedAction;
use super::submissions::Attempt;
use super::{Run, StepError, StepResult};
use crate::executor::Executor;
use crate::model::Role;
use crate::page::{Action, get_result_text};
use crate::plan::{Step, parse_predicate};

const DEFAULT_VERIFY_TIMEOUT_MS: u64 = 2000;
const DEFAULT_VERIFY_ATTEMPTS: u32 = 2;
const DEFAULT_MAX_VISION_CALLS: u32 = 5;
const DEFAULT_MAX_STEPS: u32 = 30;

/// A dispatched action whose effect is not yet verified.
pub struct UnverifiedAction {
    pub may_have_submitted: bool,
    /// The page's URL and text before the action.
    before: (String, String),
    /// Postconditions that an open dialog prevented from being evaluated.
    deferred: Vec<Value>,
}

impl UnverifiedAction {
    pub fn awaits_dialog(&self) -> bool {
        !self.deferred.is_empty()
    }
}

pub fn is_absence(spec: &Value) -> bool {
    spec["predicate"] == "not_exists"
}

/// Whether the failed action certainly had no effect. A navigation dispatches no input but may reach the server.
pub fn had_no_effect(error: &Error) -> bool {
    use ErrorKind::{BrowserGone, DocumentGone, Network, PageUnresponsive, TabGone, Timeout};
    !error.input_dispatched
        && !matches!(error.kind, BrowserGone | DocumentGone | Network | PageUnresponsive | TabGone | Timeout)
}

impl Run {
    /// Waits until all the predicates hold.
    pub(super) async fn verify_predicates(&self, label: &str, predicates: &[Value]) -> Result<()> {
        let started = Instant::now();
        let mut outcome: Result<String> = Ok(String::new());
        let params: Expect = match predicates {
            [only] => decode(only.clone())?,
            _ => Expect { element: None, predicate: Some(PredicateName::AllOf), args: Some(predicates.to_vec()) },
        };
        let timeout_ms = self.params.verify_timeout_ms.unwrap_or(DEFAULT_VERIFY_TIMEOUT_MS).max(1);
        for _ in 0..self.params.verify_attempts.unwrap_or(DEFAULT_VERIFY_ATTEMPTS) {
            let response = self.page.call_with_timeout(params.clone(), timeout_ms).await;
            outcome = response.map(|response| response.get_text_without_notices().to_owned());
            if !outcome.as_ref().is_err_and(|error| error.kind == ErrorKind::ExpectationFailed) {
                break;
            }
        }
        let text = outcome.as_ref().map_or_else(|error| error.message.clone(), String::clone);
        let title = format!("{label}: {}", if outcome.is_ok() { "proven" } else { "not proven" });
        self.caller_page.0.note(Note {
            session: None,
            kind: "verdict",
            title,
            text,
            prompt: None,
            is_ok: outcome.is_ok(),
            started,
        });
        outcome.map(drop)
    }

    /// Returns the step's predicates that are currently false. One that is already true cannot verify the step.
    async fn filter_false_predicates(&self, step: &Step) -> Result<Vec<Value>> {
        let holds = match self.page.evaluate_predicates(&step.verify).await {
            Err(error) if error.kind == ErrorKind::DialogOpen => return Ok(step.verify.clone()),
            holds => holds?,
        };
        Ok(step.verify.iter().zip(holds).filter(|(_, holds)| !holds).map(|(predicate, _)| predicate.clone()).collect())
    }

    async fn locate_element(&mut self, step: &Step) -> Result<(Action, Option<ChosenBy>)> {
        let executor = Executor { page: &self.page, models: &self.models, snapshot_limits: self.get_snapshot_limits() };
        let limit = self.params.max_vision_calls.unwrap_or(DEFAULT_MAX_VISION_CALLS);
        let can_use_vision = self.models.has_model(Role::Vision) && self.vision_calls < limit;
        match executor.locate_element(step).await {
            Err(not_found_error) if not_found_error.kind == ErrorKind::NotFound && can_use_vision => {
                let calls = self.models.get_usage().0;
                let vision_result = executor.locate_by_vision(step, limit - self.vision_calls).await;
                self.vision_calls += (self.models.get_usage().0 - calls).max(1);
                // The default model may not accept images, so disable vision after an HTTP error.
                if vision_result.as_ref().is_err_and(|error| error.details.contains_key("status")) {
                    self.vision_calls = limit;
                }
                let to_locate_error = |error: Error| {
                    if error.kind == ErrorKind::Model {
                        not_found_error.and(format!("; {}", error.message))
                    } else {
                        error
                    }
                };
                Ok((vision_result.map_err(to_locate_error)?, Some(ChosenBy::Vision)))
            }
            located => located,
        }
    }

    /// A wait also verifies the previous action if it matches text or a URL that was absent before that action.
    async fn run_wait_step(&mut self, step: &Step) -> StepResult {
        let false_predicates = self.filter_false_predicates(step).await?;
        self.verify_predicates(&step.intent, &step.verify).await?;
        let is_new_since = |(url, text): &(String, String), spec: &Value| match parse_predicate(spec) {
            Ok(Predicate::HasText(None, expected)) => {
                !tabd_protocol::text::normalize_whitespace(text).contains(&expected)
            }
            Ok(Predicate::UrlContains(part)) => !url.contains(&part),
            _ => false,
        };
        let is_verification = !false_predicates.is_empty()
            || self.unverified_action.as_ref().is_some_and(|previous_action| {
                step.verify.iter().any(|spec| is_new_since(&previous_action.before, spec))
            });
        self.is_last_step_verified |= is_verification;
        if is_verification && self.unverified_action.take().is_some() {
            self.submissions.confirm_submission();
            self.checkpoint_url = self.page.get_url().await?;
        }
        let line = self.journal.record_wait(step, is_verification);
        self.report_progress(line);
        Ok(())
    }

    /// Returns the action's target element, or the focused element for `press_key` without a target.
    async fn identify_target(&self, action: &Action, pinned: &[Fingerprint]) -> Option<Fingerprint> {
        if action.method != "press_key" || !pinned.is_empty() {
            return pinned.first().cloned();
        }
        let focused = self.page.query("css=':focus'").await.ok()?.pop()?;
        self.page.identify_element(Target::Id(focused.id)).await.ok()
    }

    /// Retries verification after handling a CAPTCHA or returning to the opener tab.
    async fn verify_effect(&mut self, step: &Step, postconditions: &[Value]) -> StepResult {
        self.leave_closed_popup().await?;
        let Err(error) = self.verify_predicates(&step.intent, postconditions).await else { return Ok(()) };
        if self.leave_closed_popup().await? || self.handle_captcha().await? {
            return Ok(self.verify_predicates(&step.intent, postconditions).await?);
        }
        Err(error.into())
    }

    async fn run_action_step(&mut self, step: &Step, next: Option<&Step>) -> StepResult {
        let mut postconditions = self.filter_false_predicates(step).await?;
        if postconditions.is_empty() && !step.is_self_verifying() {
            return Err(StepError::recoverable(
                Ending::StepFailed,
                "not tried: its predicates are true already, and would prove nothing",
            ));
        }
        let (action, chosen_by) = self.locate_element(step).await?;
        let (params, elements) = self.page.pin_action(&action).await?;
        let subject = self.identify_target(&action, &elements).await;
        let url = self.page.get_url().await?;
        self.check_credentials(step, subject.as_ref())?;
        let attempt = Attempt::begin(&self.page, step, &action, subject.as_ref(), &url).await;
        if let Some(rejection_reason) = self.submissions.find_rejection_reason(&attempt) {
            return Err(StepError::recoverable(Ending::StepFailed, format!("not tried: {rejection_reason}")));
        }
        let text =
            if step.is_self_verifying() { String::new() } else { self.page.read_text().await.unwrap_or_default() };
        let outcome = match self.dispatch_action(&action).await {
            Err(error) if had_no_effect(&error) => return Err(error.into()),
            outcome => outcome,
        };
        let opens_dialog = outcome.as_ref().is_ok_and(|result| result["dialog"].is_object());
        let previous_action = self.unverified_action.take();
        let resumed_action = previous_action.as_ref().filter(|_| action.method == "handle_dialog");
        postconditions.extend(
            resumed_action
                .into_iter()
                .filter(|_| step.action == "accept_dialog")
                .flat_map(|previous_action| previous_action.deferred.clone()),
        );
        let before = resumed_action.map_or((url.clone(), text), |previous_action| previous_action.before.clone());
        let result_text =
            outcome.as_ref().map_or_else(|error| error.message.clone(), |result| get_result_text(result).into());
        self.journal.record_action(ExecutedAction {
            step,
            method: action.method,
            params,
            elements,
            chosen_by,
            url_before: &url,
            result_text,
        });
        let verification = match outcome {
            Ok(result) => match self.handle_side_effects(&result, &postconditions).await {
                Ok(false) if postconditions.is_empty() => Ok(true),
                Ok(false) => self.verify_effect(step, &postconditions).await.map(|()| true),
                is_blocked => is_blocked.map(|_| false).map_err(StepError::from),
            },
            Err(error) => Err(error.into()),
        };
        let request_log = attempt.fetch_requests(&self.page).await;
        let url_after = self.page.get_url().await.unwrap_or_default();
        // An HTTP error page would satisfy URL and `not_exists` postconditions.
        let expects_text = postconditions.iter().any(|spec| spec["predicate"] == "has_text");
        let verification = match request_log.find_error_status(&url_after).filter(|_| !expects_text) {
            Some(status) => Err(StepError::recoverable(
                Ending::StepFailed,
                format!("the page that it led to has the status {status}"),
            )),
            None => verification,
        };
        let verification = self.check_file_access(&url_after).and(verification);
        let is_verified = matches!(verification, Ok(true));
        let may_have_submitted = self.submissions.record_attempt(attempt, &request_log, opens_dialog, is_verified);
        let was_unconfirmed =
            previous_action.as_ref().is_some_and(|previous_action| previous_action.may_have_submitted);
        self.is_last_step_verified = is_verified;
        self.is_verified_by_absence = !postconditions.is_empty() && postconditions.iter().all(is_absence);
        if !is_verified {
            let deferred = if verification.is_ok() { postconditions } else { Vec::new() };
            self.unverified_action =
                Some(UnverifiedAction { may_have_submitted: may_have_submitted || was_unconfirmed, before, deferred });
            return verification.map(|_| self.report_progress(self.journal.get_history(1).concat()));
        }
        // A self-verifying step does not confirm an earlier submission.
        self.unverified_action = previous_action
            .filter(|_| was_unconfirmed && postconditions.is_empty() && action.method != "handle_dialog");
        self.checkpoint_url = url_after;
        if self.checkpoint_url != url {
            self.expected_dialog_queries.clear();
        }
        let line = self.journal.record_verification(&postconditions, &self.checkpoint_url);
        self.report_progress(line);
        if action.method == "click" {
            // The step has succeeded, so ignore errors from dismissal.
            _ = self.dismiss_unexpected_overlays(&postconditions, next).await;
        }
        Ok(())
    }

    pub(super) async fn run_step(&mut self, step: &Step, next: Option<&Step>) -> StepResult {
        let limit = self.params.max_steps.unwrap_or(DEFAULT_MAX_STEPS);
        if self.journal.attempts >= limit {
            return Err(StepError::fatal(Ending::StepLimit, format!("the limit of {limit} steps is reached")));
        }
        self.journal.attempts += 1;
        self.leave_closed_popup().await?;
        self.handle_captcha().await?;
        self.collect_secrets().await;
        let previous_step_count = self.journal.steps.len();
        let outcome =
            if step.action == "wait" { self.run_wait_step(step).await } else { self.run_action_step(step, next).await };
        if let Err(step_error) = &outcome {
            self.is_last_step_verified = false;
            let line = self.journal.record_failure(step, previous_step_count, &step_error.reason);
            self.report_progress(line);
        }
        outcome
    }
}
