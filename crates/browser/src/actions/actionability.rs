//! Waits until an element can take an action, and finds a point that hits it.

use std::time::Duration;

use tabd_protocol::element::{Element, Target};
use tabd_protocol::text::quote_truncated;
use tabd_protocol::{Error, ErrorKind, LogError, Result};
use tokio::time::Instant;

use super::Action;
use super::overlays::find_closing_control;
use crate::injected::calls::{
    Actionability, ActionabilityCheck, ActionabilityFailure, CheckActionability, FailureReason, FieldInfo,
    FindPointThroughFrame,
};
use crate::injected::{ExecutionContext, Point};
use crate::locator::{
    SearchOptions, get_element_ref, get_frame_view, get_live_document, rebind_element, resolve_query, verify_element,
    wait_for_change,
};
use crate::snapshot::{ElementRef, ResolvedElement};
use crate::tab::AnimationFrames;

/// Scrolling at every poll would make a page flicker while the element is covered.
const COVERED_SCROLL_INTERVAL: Duration = Duration::from_millis(500);

/// An element that has passed its actionability checks.
pub(super) struct ActionableElement {
    pub id: u64,
    /// `[id] role "name"`, with its row if its name is not unique.
    pub label: String,
    pub resolved: ResolvedElement,
    pub document: ExecutionContext,
    /// In the tab's viewport.
    pub point: Point,
    /// The field that the element represents.
    pub field: FieldInfo,
    /// The element is an option in the popup of this select.
    pub popup_select: Option<u64>,
}

impl ActionableElement {
    /// The element, with the key of its field.
    pub fn to_field_element(&self) -> ResolvedElement {
        let mut resolved = self.resolved.clone();
        resolved.info.key = self.field.key;
        resolved
    }
}

/// What a target referred to before the check.
enum Candidate {
    Registered(u64, ElementRef),
    Matched(Box<ResolvedElement>),
}

impl Candidate {
    fn key(&self) -> u64 {
        match self {
            Self::Registered(_, element_ref) => element_ref.key,
            Self::Matched(matched) => matched.info.key,
        }
    }
}

fn format_label(element: &Element, has_duplicate_name: bool) -> String {
    match &element.context {
        Some(row) if has_duplicate_name && *row != element.text => {
            format!("{} in {}", element.label(), quote_truncated(row, 60))
        }
        _ => element.label(),
    }
}

impl Action<'_> {
    /// Finds the element, verifies its identity, and waits until it passes `check`.
    pub(super) async fn wait_for_actionable(
        &mut self,
        target: &Target,
        check: ActionabilityCheck,
    ) -> Result<ActionableElement> {
        self.wait_for_actionable_until(target, check, self.get_element_deadline()).await
    }

    pub(super) async fn wait_for_actionable_until(
        &mut self,
        target: &Target,
        check: ActionabilityCheck,
        deadline: Instant,
    ) -> Result<ActionableElement> {
        self.poll_actionability(target, check, deadline, Instant::now()).await
    }

    /// The element, if the mouse can reach it now and without scrolling.
    pub(super) async fn find_reachable(&mut self, target: &Target) -> Option<ActionableElement> {
        let next_scroll = self.call.deadline();
        self.poll_actionability(target, ActionabilityCheck::Hover, Instant::now(), next_scroll).await.log_error()
    }

    /// Scrolls the element out from under whatever covers it, without waiting.
    pub(super) async fn scroll_to_uncover(&mut self, target: &Target) {
        self.wait_for_actionable_until(target, ActionabilityCheck::Hover, Instant::now()).await.log_error();
    }

    async fn find_candidate(
        &self,
        target: &Target,
        check: ActionabilityCheck,
        deadline: Instant,
    ) -> Result<(Candidate, ExecutionContext)> {
        match target {
            Target::Id(id) => {
                let (element_ref, document) = get_element_ref(self.call, &self.tab, *id).await?;
                Ok((Candidate::Registered(*id, element_ref), document))
            }
            Target::Query(query) => {
                let fields = matches!(check, ActionabilityCheck::Field | ActionabilityCheck::Presence);
                let options = SearchOptions { fields, ..SearchOptions::default() };
                let matched = resolve_query(self.call, &self.tab, query, options, deadline).await?;
                let document = get_live_document(&self.tab, &matched)?;
                Ok((Candidate::Matched(Box::new(matched)), document))
            }
        }
    }

    /// Maps the point through each ancestor frame. Returns the last document checked, where a failure comes from.
    async fn map_through_frames(
        &self,
        document: &ExecutionContext,
        actionability: &mut Actionability,
        scroll: bool,
        miss_count: &mut usize,
    ) -> Result<ExecutionContext> {
        let mut last_document = document.clone();
        for (ancestor, frame) in self.tab.frames.list_ancestors(document) {
            let Some(point) = actionability.point else { break };
            let outer =
                self.tab.call_page(self.call, &ancestor, FindPointThroughFrame { frame, point, scroll }).await?;
            actionability.point = outer.point;
            actionability.failure = outer.failure;
            actionability.scrolled |= outer.scrolled;
            last_document = ancestor;
            // After a miss, the frame offers a different point.
            *miss_count += usize::from(actionability.failure.is_some());
        }
        Ok(last_document)
    }

    async fn poll_actionability(
        &mut self,
        target: &Target,
        check: ActionabilityCheck,
        deadline: Instant,
        mut next_scroll: Instant,
    ) -> Result<ActionableElement> {
        let call = self.call;
        let tab = self.tab.clone();
        let mut miss_count = 0;
        let mut timeout_error_guard: Option<(FailureReason, _)> = None;
        loop {
            let poll_start = Instant::now();
            let (candidate, document) = self.find_candidate(target, check, deadline).await?;
            let scroll = poll_start >= next_scroll;
            self.tracker.add_document(&document);
            let action_id = self.tracker.action_id;
            let request = CheckActionability { key: candidate.key(), action_id, check, scroll, miss_count };
            let mut actionability = match tab.call_page(call, &document, request).await {
                Err(error) if error.kind == ErrorKind::DocumentGone && poll_start < deadline => continue,
                other => other?,
            };
            let Some(current) = actionability.current.take() else {
                if let Candidate::Registered(id, element_ref) = &candidate {
                    rebind_element(call, &tab, *id, element_ref, &document).await?;
                }
                continue;
            };
            let mut resolved = get_frame_view(call, &tab, &document).await?.resolve_element(current.info);
            match &candidate {
                Candidate::Registered(id, element_ref) => {
                    let mut expected = element_ref.clone();
                    if current.earlier_context.is_some() && current.earlier_context == element_ref.context {
                        expected.context.clone_from(&resolved.info.context);
                    }
                    verify_element(call, &tab, *id, &expected, &resolved, current.has_live_counter).await?;
                    resolved.has_duplicate_name = element_ref.has_duplicate_name;
                }
                Candidate::Matched(matched) => {
                    // If the page changed between the search and the check, the query may no longer match.
                    let has_changed = (matched.info.name != resolved.info.name && !current.has_live_counter)
                        || matched.info.context != resolved.info.context;
                    if has_changed && poll_start < deadline {
                        continue;
                    } else if has_changed {
                        return Err(Error::new(ErrorKind::Unstable, format!("what {target} matches keeps changing")));
                    }
                    resolved.has_duplicate_name = matched.has_duplicate_name;
                    resolved.has_exact_duplicate = matched.has_exact_duplicate;
                }
            }
            let last_document = self.map_through_frames(&document, &mut actionability, scroll, &mut miss_count).await?;
            let element = match &candidate {
                Candidate::Registered(id, _) => {
                    Element { id: *id, ..self.scope.get_registry(call).register(&resolved) }
                }
                Candidate::Matched(_) => self.register(&resolved),
            };
            let label = format_label(&element, resolved.has_duplicate_name);
            let Actionability { point, scrolled, failure, field, popup_select, .. } = actionability;
            match failure {
                Some(failure) if Instant::now() >= deadline => {
                    return Err(self.create_actionability_error(&label, &last_document, failure).await?);
                }
                Some(failure) => {
                    let reason = failure.reason;
                    if scroll && reason == FailureReason::Covered {
                        next_scroll = poll_start + COVERED_SCROLL_INTERVAL;
                    }
                    // On a slow page, a short timeout may expire in the middle of the last poll.
                    timeout_error_guard.take_if(|(previous_reason, _)| *previous_reason != reason);
                    if call.has_own_timeout && timeout_error_guard.is_none() {
                        let error = self.create_actionability_error(&label, &last_document, failure).await?;
                        timeout_error_guard = Some((reason, call.scope_timeout_error(error)));
                    }
                    wait_for_change(&tab, poll_start, deadline).await?;
                }
                // Chrome routes input between processes by the last rendered frame, so check again after the next.
                None if scrolled && tab.frames.has_cross_process_frame() && poll_start < deadline => {
                    tab.wait_for_frames(call, AnimationFrames::Two).await?;
                }
                None => {
                    let blocks_press = matches!(check, ActionabilityCheck::Press | ActionabilityCheck::Hold);
                    self.start_tracking_except(Some(&document), blocks_press).await?;
                    self.set_subject(&resolved);
                    let id = element.id;
                    let point = point.unwrap_or_default();
                    return Ok(ActionableElement { id, label, resolved, document, point, field, popup_select });
                }
            }
        }
    }

    /// The error for an element that failed a check in `document`.
    pub(super) async fn create_actionability_error(
        &self,
        label: &str,
        document: &ExecutionContext,
        failure: ActionabilityFailure,
    ) -> Result<Error> {
        let view = get_frame_view(self.call, &self.tab, document).await?;
        let other = failure.by.map(|info| self.register(&view.resolve_element(info)));
        let other_label = other.as_ref().map(|other| other.label()).unwrap_or_default();
        let create_error = |kind: ErrorKind, problem: &str, hint: &str| {
            Error::new(kind, format!("{label} {problem}")).hint(hint.to_owned())
        };
        let error = match failure.reason {
            FailureReason::Covered => {
                let hint = self.create_covered_hint(other.as_ref().map_or(0, |other| other.id)).await;
                create_error(ErrorKind::Covered, &format!("is covered by {other_label}"), &hint)
            }
            FailureReason::Disabled => create_error(
                ErrorKind::Disabled,
                "is disabled",
                "the page may need something else first; snapshot shows its state",
            ),
            FailureReason::Readonly => {
                create_error(ErrorKind::Disabled, "is read-only", "if it opens a picker, click it")
            }
            FailureReason::Moving => {
                create_error(ErrorKind::Unstable, "keeps moving", "allow more time with timeoutMs")
            }
            FailureReason::Outside => {
                create_error(ErrorKind::Hidden, "cannot be scrolled into view", "open the panel or slide that holds it")
            }
            FailureReason::FocusLost => create_error(
                ErrorKind::Rejected,
                &format!("lost the focus to {other_label}"),
                "the page does not let it keep the focus",
            ),
            FailureReason::Unfocusable => create_error(ErrorKind::Unsuitable, "cannot take the focus", "click it"),
            FailureReason::Detached => {
                create_error(ErrorKind::Stale, "is no longer on the page", "take a new snapshot")
            }
            FailureReason::Hidden => {
                create_error(ErrorKind::Hidden, "is not visible", "open or hover over what holds it")
            }
        };
        let detail_name = if failure.reason == FailureReason::Covered { "coveredBy" } else { "focused" };
        Ok(match other {
            Some(other) => error.with(detail_name, other),
            None => error,
        })
    }

    async fn create_covered_hint(&self, cover_id: u64) -> String {
        match find_closing_control(self).await {
            Some(control) => format!("close it with {}", self.register(&control).label()),
            None => format!("deal with it first; `snapshot {cover_id}` shows it"),
        }
    }
}
