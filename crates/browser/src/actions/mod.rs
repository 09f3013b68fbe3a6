//! One action on a page: acquire the tab's lock, find and check the element, send input, wait, and respond.

mod actionability;
mod click;
mod dialog;
mod drag;
mod fill;
mod highlight;
mod load;
mod overlays;
mod press;
mod report;
mod scroll;
mod select;
mod settle;
mod side_effects;
mod typing;
mod upload;

use std::sync::Arc;
use std::time::Duration;

pub use click::{click, hover, mouse_down, mouse_move, mouse_up};
pub use dialog::handle_dialog;
pub use drag::drag;
pub use fill::{fill, fill_form, focus, press_key, r#type};
use futures_util::future::join_all;
pub use highlight::{draw_highlights, highlight};
pub use load::wait_for_content;
pub use overlays::dismiss_overlays;
pub use scroll::scroll;
pub use select::{check, select};
pub use side_effects::{collect_side_effects, load_error_body};
use tabd_cdp::Pending;
use tabd_protocol::element::{Element, Target};
use tabd_protocol::{Error, ErrorKind, Result};
use tokio::sync::OwnedMutexGuard;
use tokio::time::Instant;
pub use upload::upload;

use crate::injected::calls::StartTracking;
use crate::injected::{ExecutionContext, PageCall};
use crate::locator::get_live_document;
use crate::session::Call;
use crate::snapshot::ResolvedElement;
use crate::tab::{ChangeTracker, SessionScope, Tab};

/// How long an element may take to become actionable, unless the call has its own timeout.
const ACTIONABILITY_TIMEOUT: Duration = Duration::from_secs(3);
/// The fraction of a call's own timeout that may be spent waiting for an element.
const ACTIONABILITY_TIMEOUT_FRACTION: f64 = 0.9;
const START_TRACKING_TIMEOUT: Duration = Duration::from_millis(500);

pub struct Action<'a> {
    call: &'a Call,
    tab: Arc<Tab>,
    scope: Arc<SessionScope>,
    tracker: ChangeTracker,
    /// The element that the response is about.
    subject: Option<ResolvedElement>,
    /// Elements whose new state is in the summary, and so is omitted from the diff.
    summarized_elements: Vec<ResolvedElement>,
    _lock: Option<OwnedMutexGuard<()>>,
}

/// Waits for the tab's action lock, and turns earlier events into notices for the next response.
pub async fn acquire_action_lock(call: &Call, tab: &Tab) -> Result<OwnedMutexGuard<()>> {
    call.set_wait_reason("an earlier action on the tab");
    let lock = tab.action_lock.clone().lock_owned().await;
    call.set_wait_reason("the page");
    let scope = tab.get_scope()?;
    for notice in tab.take_notices(call, "").await {
        scope.add_notice(notice);
    }
    Ok(lock)
}

impl<'a> Action<'a> {
    pub async fn begin(call: &'a Call, element: Option<&Target>) -> Result<Self> {
        let tab = call.get_tab_for(element).await?;
        tab.check_available()?;
        let lock = acquire_action_lock(call, &tab).await?;
        Self::resume(call, tab, None, Some(lock))
    }

    /// Continues the action that a dialog interrupted, or starts one that does not wait for the lock.
    fn resume(
        call: &'a Call,
        tab: Arc<Tab>,
        tracker: Option<ChangeTracker>,
        lock: Option<OwnedMutexGuard<()>>,
    ) -> Result<Self> {
        let tracker = tracker.unwrap_or_else(|| ChangeTracker::start(&tab));
        let scope = tab.get_scope()?;
        Ok(Self { call, tab, scope, tracker, subject: None, summarized_elements: Vec::new(), _lock: lock })
    }

    /// The deadline for an element to become actionable.
    fn get_element_deadline(&self) -> Instant {
        let timeout = if self.call.has_own_timeout {
            self.call.get_timeout().mul_f64(ACTIONABILITY_TIMEOUT_FRACTION).saturating_sub(self.call.elapsed())
        } else {
            ACTIONABILITY_TIMEOUT
        };
        self.call.get_deadline_within(timeout)
    }

    /// Assigns a new id if the row text changed, because an action's label omits the row.
    fn register(&self, resolved: &ResolvedElement) -> Element {
        self.scope.get_registry(self.call).register_checking_row(resolved)
    }

    /// Makes a page call in the document of `resolved`.
    async fn call_document_of<C: PageCall>(&self, resolved: &ResolvedElement, request: C) -> Result<C::Response> {
        let document = get_live_document(&self.tab, resolved)?;
        self.tab.call_page(self.call, &document, request).await
    }

    /// Starts to track changes in every known document.
    async fn start_tracking(&mut self) -> Result<()> {
        self.start_tracking_except(None, false).await
    }

    /// Like [`Self::start_tracking`], without `excluded`. With `blocks_press`, the documents block mouse presses.
    async fn start_tracking_except(&mut self, excluded: Option<&ExecutionContext>, blocks_press: bool) -> Result<()> {
        let mut documents = vec![self.tab.get_main_document(self.call).await?];
        documents.extend(self.tab.frames.list_child_documents());
        documents.retain(|document| {
            excluded.is_none_or(|excluded| excluded.id != document.id) && !self.tab.is_frame_unresponsive(document)
        });
        for document in &documents {
            self.tracker.add_document(document);
        }
        let mut responses = Vec::new();
        for document in &documents {
            let response = document.send(StartTracking { action_id: self.tracker.action_id, blocks_press });
            responses.push(self.tab.run_with_frame_timeout(document, START_TRACKING_TIMEOUT, response));
        }
        // Chrome does not order `Input.*` events after `Runtime.callFunctionOn`, so await the responses first.
        join_all(responses).await;
        self.tab.check_available()
    }

    /// Marks input as dispatched, and waits until the page has received it.
    async fn dispatch_input(&self, events: Vec<Pending>) -> Result<()> {
        self.call.effects.mark_input();
        self.wait_for_input_acks(events).await
    }

    /// Waits for input that the caller has marked as dispatched. A dialog or a closing tab is not a failure.
    async fn wait_for_input_acks(&self, events: Vec<Pending>) -> Result<()> {
        for event in events {
            match self.tab.wait_for_response(self.call, &self.tab.cdp, event).await {
                Err(error) if self.is_interruption(&error) => break,
                Err(error) => return Err(error),
                Ok(_) => {}
            }
        }
        Ok(())
    }

    /// Whether `error` only reports a navigation, a dialog or the tab's closing.
    fn is_interruption(&self, error: &Error) -> bool {
        matches!(error.kind, ErrorKind::DialogOpen | ErrorKind::DocumentGone)
            || (error.kind == ErrorKind::TabGone && self.tab.is_gone())
    }

    /// Maps an interruption to None.
    fn ignore_interruption<T>(&self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if self.is_interruption(&error) => Ok(None),
            other => other.map(Some),
        }
    }

    fn set_subject(&mut self, resolved: &ResolvedElement) {
        self.subject = Some(resolved.clone());
    }

    /// Records that the summary reports this element's new state.
    fn mark_summarized(&mut self, resolved: &ResolvedElement) {
        self.summarized_elements.push(resolved.clone());
    }
}
