//! Records a client's calls, with durable queries for their elements and a postcondition for each action.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tabd_protocol::element::Target;
use tabd_protocol::host::{FetchRequest, RecordedStep};
use tabd_protocol::template::escape_template;
use tabd_protocol::{LogError, MethodInfo, PageUse, Result, decode};
use tokio::time::Instant;

use super::element_params::{add_implicit_element, resolve_element_param};
use super::postcondition::{StepTarget, capture_page_state, find_postcondition, needs_postcondition};
use super::recording::set_documents_recording;
use crate::locator::compute_fingerprint;
use crate::recording::PageState;
use crate::session::{Call, Session};

const ELEMENT_TIMEOUT: Duration = Duration::from_secs(3);

/// A step whose call has not ended yet.
pub struct PendingStep {
    step: RecordedStep,
    /// None for a step that gets no postcondition.
    before: Option<PageState>,
    target: Option<StepTarget>,
}

fn find_recorded_session(call: &Call) -> Option<Arc<Session>> {
    call.find_session().log_error()?.filter(|session| session.recorder.is_recording() && !call.is_passive)
}

/// Computes durable queries for a call's elements before it changes the page. None if the call is not to be recorded.
pub async fn begin_step(call: &Call, method: &MethodInfo, params: &Value) -> Option<PendingStep> {
    let session = find_recorded_session(call).filter(|_| method.usage.is_recorded())?;
    let name = method.short_name();
    let mut params = params.as_object()?.clone();
    // The page reports raw input as a manual step: by element, and with a password concealed.
    if name == "cdp" && params.get("method")?.as_str()?.starts_with("Input.") {
        return None;
    }
    set_documents_recording(&session, true).await;
    // A step identifies its tab by index, because a `targetId` is meaningless in another run.
    let is_transient = |name: &str| name == "targetId" || method.usage.transient_params.contains(&name);
    params.retain(|name, value| !value.is_null() && !is_transient(name));
    let first_element = method.get_main_element(&params).and_then(|value| decode::<Target>(value.clone()).log_error());
    let has_tab = name != "new_tab" && (method.usage.page_use != PageUse::None || session.tabs.current().is_some());
    let tab = if has_tab { call.get_tab_for(first_element.as_ref()).await.log_error() } else { None };
    let mut pending = PendingStep { step: RecordedStep::new(name, Value::Null), before: None, target: None };
    if let Some(tab) = tab {
        pending.step.tab = session.tabs.get_position(&tab);
        pending.step.url_before = tab.url();
        add_implicit_element(call, &tab, name, &mut params).await;
        for (value, is_field) in method.list_elements_mut(&mut params) {
            // A wait keeps its own query, which may match other elements than the current one.
            if method.usage.read_only && !value.is_number() {
                continue;
            }
            let deadline =
                if pending.target.is_none() { call.get_deadline_within(ELEMENT_TIMEOUT) } else { Instant::now() };
            let Some(resolved) = resolve_element_param(call, &tab, value, is_field, deadline).await else { continue };
            let Some(fingerprint) = compute_fingerprint(call, &tab, &resolved).await.log_error() else { continue };
            let Some(query) = fingerprint.query.clone() else { continue };
            *value = query.as_str().into();
            pending.target = Some(StepTarget { query: query.clone(), was_checked: resolved.info.states.checked });
            pending.step.elements.insert(query, fingerprint);
        }
        if needs_postcondition(method, &params) {
            let state = capture_page_state(call, &tab).await.log_error();
            // While a dialog blocks the page, its state is that from before the step that opened the dialog.
            pending.before = state.or_else(|| session.recorder.replace_state_before_dialog(None));
        }
    }
    pending.step.params = params;
    if method.list_elements_mut(&mut pending.step.params).iter().any(|(value, _)| value.is_number()) {
        pending.step.mark_unrecorded(&format!("a {name} on an element that no durable query names"));
    }
    Some(pending)
}

/// Records a call that succeeded, or that failed after it had dispatched input.
pub async fn finish_step(call: &Call, pending: PendingStep, outcome: &Result<Value>) {
    let PendingStep { mut step, before, target } = pending;
    let Some(session) = find_recorded_session(call).filter(|_| outcome.is_ok() || call.effects.has_dispatched_input())
    else {
        return;
    };
    step.is_optional = outcome.is_err();
    let step_tab = step.tab.checked_sub(1).and_then(|index| session.tabs.list().into_iter().nth(index));
    if let Some(tab) = step_tab.filter(|_| step.method != "close_tab").or_else(|| session.tabs.current()) {
        step.url_after = tab.url();
        if step.tab == 0 {
            step.tab = session.tabs.get_position(&tab);
        }
        if let (Some(before), Ok(result)) = (before, outcome) {
            if tab.dialogs.get_open().is_some() {
                session.recorder.replace_state_before_dialog(Some(before));
            } else {
                let search = async { Ok(find_postcondition(call, &tab, &step, &before, target, result).await) };
                step.postcondition = call.run(search).await.log_error().flatten();
            }
        }
    }
    session.record_step(step);
}

/// Records a script's request. A task can repeat only a GET.
pub fn record_fetch(call: &Call, request: &FetchRequest) {
    let Some(session) = find_recorded_session(call) else { return };
    let mut step = RecordedStep::new("http_get", json!({"url": escape_template(&request.url)}));
    if !request.headers.is_empty() {
        step.params.insert("headers".into(), json!(request.headers));
    }
    if let Some(method) = request.method.as_ref().filter(|method| !method.eq_ignore_ascii_case("GET")) {
        step.mark_unrecorded(&format!("a script's {} request", method.to_uppercase()));
    }
    session.record_step(step);
}
