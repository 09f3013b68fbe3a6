//! Compares a page before and after a recorded step, to find a predicate that verifies the step.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::{Map, Value, json};
use tabd_protocol::element::Element;
use tabd_protocol::host::RecordedStep;
use tabd_protocol::{LogError, MethodInfo, PageUse, Result, query};
use tokio::time::Instant;

use super::element_params::resolve_element_param;
use crate::call_context::CallContext;
use crate::injected::calls::{GetVisibleText, ListNames};
use crate::locator::{SearchOptions, call_frame, compute_fingerprint, list_frame_views, search};
use crate::recording::{PageState, PageText, has_volatile_value};
use crate::tab::Tab;

/// The element that a step acts on, before the step.
pub struct StepTarget {
    pub query: String,
    pub was_checked: Option<bool>,
}

/// A step that only types needs none: it reads its field back, and what appears during typing may be transient.
pub fn needs_postcondition(method: &MethodInfo, params: &Map<String, Value>) -> bool {
    let is_typing = (params.contains_key("text") || params.contains_key("fields"))
        && params.get("submit").is_none_or(|submit| submit == false);
    method.usage.page_use == PageUse::Acts && !is_typing
}

/// A line for each block of text. A NUL separates documents, so that no match spans two.
async fn read_visible_text(call: &CallContext, tab: &Tab) -> Result<String> {
    let mut texts: Vec<String> = Vec::new();
    for view in list_frame_views(call, tab).await? {
        texts.extend(call_frame(call, tab, &view, GetVisibleText {}).await?);
    }
    Ok(texts.join("\n\0\n"))
}

pub(super) async fn capture_page_state(call: &CallContext, tab: &Tab) -> Result<PageState> {
    let mut names = HashSet::new();
    for view in list_frame_views(call, tab).await? {
        for (_, role, name) in call_frame(call, tab, &view, ListNames {}).await?.unwrap_or_default() {
            names.insert((role, name));
        }
    }
    Ok(PageState { text: read_visible_text(call, tab).await?, names })
}

fn create_predicate(name: &str, args: Value) -> Value {
    json!({"predicate": name, "args": args})
}

/// Alerts, then messages, then headings. `result` is that of the step's call, and `elements` are those in it.
fn list_prominent_texts<'a>(elements: &'a [Element], result: &'a Value) -> Vec<&'a str> {
    let list_names = |roles: &'static [&str]| {
        elements
            .iter()
            .filter(move |element| roles.contains(&element.role.as_str()))
            .map(|element| element.text.as_str())
    };
    let messages = result["snapshot"]["messages"].as_array().into_iter().flatten().filter_map(Value::as_str);
    list_names(&["alert", "status"]).chain(messages).chain(list_names(&["heading"])).collect()
}

/// The most specific predicate that was false before `step` and is true now.
pub(super) async fn find_postcondition(
    call: &CallContext,
    tab: &Tab,
    step: &RecordedStep,
    before: &PageState,
    target: Option<StepTarget>,
    result: &Value,
) -> Option<Value> {
    let scope = tab.find_scope().filter(|scope| scope.recorder.is_recording())?;
    let typed_values = scope.recorder.list_typed_values();
    let old_text = PageText::new(&before.text);
    let new_text = read_visible_text(call, tab).await.log_error()?;
    let elements = result["snapshot"].get("elements").unwrap_or(&result["elements"]);
    let elements = Vec::<Element>::deserialize(elements).unwrap_or_default();
    let prominent = list_prominent_texts(&elements, result);
    // After a navigation the URL is checked, and ordinary text is mostly data that may change.
    let is_other_page = step.url_before.split(['?', '#']).next() != step.url_after.split(['?', '#']).next();
    if let Some(text) = old_text.find_new_text(&new_text, &prominent, &typed_values, is_other_page) {
        return Some(create_predicate("has_text", json!([text])));
    } else if is_other_page {
        return None;
    }

    let is_new_control = |element: &&Element| {
        element.visual_cues.is_clickable
            && !element.text.is_empty()
            && !before.names.contains(&(element.role.clone(), element.text.clone()))
    };
    if let Some(element) = elements.iter().find(is_new_control)
        && let Some(resolved) = resolve_element_param(call, tab, &element.id.into(), false, Instant::now()).await
        && let Some(query) = compute_fingerprint(call, tab, &resolved).await.log_error()?.query
        && !query.contains(" nth=")
        && !has_volatile_value(&query)
    {
        return Some(create_predicate("exists", json!([query])));
    }

    if let Some(StepTarget { query, was_checked }) = target.filter(|_| step.method != "check") {
        match search(call, tab, &query, SearchOptions::default()).await.log_error()?.as_slice() {
            [] => return Some(create_predicate("not_exists", json!([query]))),
            [current] if was_checked.is_some_and(|was_checked| current.info.states.checked == Some(!was_checked)) => {
                return Some(create_predicate("checked", json!([query, current.info.states.checked])));
            }
            _ => {}
        }
    }

    // A button's label does not indicate the order of the data beside it.
    let is_label = |line: &str| before.names.iter().any(|(role, name)| role == "button" && name == line);
    if let Some(text) = old_text.find_new_order(&new_text, &typed_values, is_label) {
        return Some(create_predicate("has_text", json!([text])));
    }

    let removed_text = PageText::new(&new_text).find_new_text(&before.text, &[], &typed_values, false)?;
    let query = format!("text~{}", query::literal(&removed_text));
    let is_absent = search(call, tab, &query, SearchOptions::default()).await.log_error()?.is_empty();
    is_absent.then(|| create_predicate("not_exists", json!([query])))
}
