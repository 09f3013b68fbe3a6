//! Records what a person does in a page, as the page's signals and the tab's events report it.

use serde_json::{Map, Value, json};
use tabd_protocol::host::RecordedStep;
use tabd_protocol::methods::Fingerprint;
use tabd_protocol::template::escape_template;

use super::Tab;

pub(super) fn record_step(
    tab: &Tab,
    method: String,
    element: Option<Fingerprint>,
    params: Map<String, Value>,
    text_before: String,
) {
    let Some(scope) = tab.find_scope() else { return };
    let mut step = RecordedStep {
        method,
        url_before: tab.url(),
        url_after: tab.url(),
        tab: scope.tabs.get_position(tab),
        ..RecordedStep::default()
    };
    if let Some(element) = element
        && let Some(query) = element.query.clone()
    {
        step.params.insert("element".into(), query.as_str().into());
        step.elements.insert(query, element);
    }
    step.params.extend(params);
    scope.recorder.push_step(&scope.redactor(), step, Some(text_before));
}

/// A dialog that a person closed in the browser's window.
pub(super) fn record_dialog(tab: &Tab, is_accepted: bool, prompt_text: Option<&str>) {
    let Some(scope) = tab.find_scope() else { return };
    let mut params = json!({"action": if is_accepted { "accept" } else { "dismiss" }});
    if let Some(text) = prompt_text {
        params["promptText"] = escape_template(text).into();
    }
    scope.record_step(RecordedStep { tab: scope.tabs.get_position(tab), ..RecordedStep::new("handle_dialog", params) });
}

/// What follows a person's step is its effect. A page that they load by themselves is a step of its own.
pub(super) fn record_effect(tab: &Tab, url: Option<&str>, message: Option<&str>, is_by_page: bool) {
    let Some(scope) = tab.find_scope().filter(|scope| scope.recorder.is_recording() && !tab.is_running_action()) else {
        return;
    };
    let position = scope.tabs.get_position(tab);
    match url.filter(|url| !is_by_page && url.starts_with("http")) {
        Some(url) => scope.record_step(RecordedStep {
            tab: position,
            url_after: url.into(),
            ..RecordedStep::new("navigate", json!({"url": url}))
        }),
        None => scope.recorder.add_manual_effect(&scope.redactor(), position, url, message),
    }
}
