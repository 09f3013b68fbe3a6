//! The handlers for typing, key presses, focus and whole forms.

use tabd_protocol::element::Target;
use tabd_protocol::methods::{Acted, FieldValue, Fill, FillForm, Focus, FormField, PressKey, Type};
use tabd_protocol::{Error, ErrorKind, Result};
use tokio::time::Instant;

use super::Action;
use super::actionability::ActionableElement;
use super::select::{select_options, set_checked};
use super::typing::{TypedText, TypingMode, TypingOptions};
use crate::call_context::Response;
use crate::injected::calls::{ActionabilityCheck, DescribeFocused, FailureReason, FieldKind, FocusElement};
use crate::injected::{ExecutionContext, HitTargetResult};
use crate::input::{Chord, Press};
use crate::locator::{get_live_document, list_frame_views};
use crate::session::Call;
use crate::snapshot::ResolvedElement;

const MAX_FIELDS: usize = 200;

struct ActiveElement {
    resolved: ResolvedElement,
    kind: FieldKind,
    is_secret: bool,
}

/// The focused element, in the innermost focused frame.
async fn find_active_element(action: &Action<'_>) -> Result<Option<ActiveElement>> {
    let views = list_frame_views(action.call, &action.tab).await?;
    let mut view = &views[0];
    loop {
        let focused = action.tab.call_page(action.call, &view.document, DescribeFocused {}).await?;
        let Some(focused) = focused else { return Ok(None) };
        match views.iter().find(|view| Some(&view.document.id.frame) == focused.info.frame.as_ref()) {
            Some(child) => view = child,
            None => {
                let resolved = view.resolve_element(focused.info);
                return Ok(Some(ActiveElement { resolved, kind: focused.kind, is_secret: focused.is_secret }));
            }
        }
    }
}

fn check_accepts_text(element: &ActionableElement) -> Result<()> {
    let hint = match element.field.kind {
        FieldKind::Text | FieldKind::Editor | FieldKind::Picker => return Ok(()),
        FieldKind::Select | FieldKind::List => "use select",
        FieldKind::Toggle => "use check",
        FieldKind::File => "use upload",
        FieldKind::Slider => "focus it and press the arrow keys, or drag it",
        FieldKind::Other => "name a text field; if this opens one, click it first",
    };
    Err(Error::new(ErrorKind::Unsuitable, format!("{} takes no text; nothing was typed", element.label)).hint(hint))
}

/// Types into a field, and resolves `target` again if the page replaced the field before anything was typed.
async fn type_with_retry(
    action: &mut Action<'_>,
    target: &Target,
    mut element: ActionableElement,
    text: &str,
    mode: TypingMode,
) -> Result<(ActionableElement, TypedText)> {
    let deadline = action.get_element_deadline();
    loop {
        check_accepts_text(&element)?;
        let field = element.to_field_element();
        let options = TypingOptions { field: &field, label: &element.label, kind: element.field.kind, text, mode };
        let result = action.type_into(options).await;
        let is_replaced = |error: &Error| error.kind == ErrorKind::Stale && error.details.contains_key("typed");
        if !result.as_ref().is_err_and(is_replaced) || Instant::now() >= deadline {
            return Ok((element, result?));
        }
        element = action.wait_for_actionable(target, ActionabilityCheck::Field).await?;
    }
}

/// Responds with the field's value: after the page has settled, or before Enter is pressed if `submits`.
async fn finish_typing(
    action: Action<'_>,
    summary: String,
    document: ExecutionContext,
    typed: TypedText,
    submits: bool,
) -> Response<Acted> {
    if !submits {
        let settled = action.settle().await?;
        let value = action.read_value(&typed).await;
        return action.finish_settled(settled, value.map(|value| summary + &value)).await;
    }
    match action.read_value(&typed).await {
        Ok(value) => {
            action.wait_for_idle(&document).await?;
            action.press_named_key("Enter").await?;
            action.finish(format!("{summary}{value}, and pressed Enter")).await
        }
        Err(error) => Err(action.abort(error).await),
    }
}

async fn type_into_target(
    call: &Call,
    target: &Target,
    text: &str,
    mode: TypingMode,
    submits: bool,
) -> Response<Acted> {
    let mut action = Action::begin(call, Some(target)).await?;
    let element = action.wait_for_actionable(target, ActionabilityCheck::Field).await?;
    let (element, typed) = type_with_retry(&mut action, target, element, text, mode).await?;
    let verb = if mode == TypingMode::Replace { "filled" } else { "typed into" };
    let summary = format!("{verb} {}", element.label);
    finish_typing(action, summary, element.document, typed, submits).await
}

pub async fn fill(call: &Call, Fill { element, text, submit }: Fill) -> Response<Acted> {
    type_into_target(call, &element, &text, TypingMode::Replace, submit == Some(true)).await
}

pub async fn r#type(call: &Call, Type { element, text, submit }: Type) -> Response<Acted> {
    let submits = submit == Some(true);
    if let Some(target) = element {
        return type_into_target(call, &target, &text, TypingMode::Append, submits).await;
    }
    let mut action = Action::begin(call, None).await?;
    let Some(ActiveElement { resolved, kind, .. }) = find_active_element(&action).await? else {
        return Err(Error::new(ErrorKind::NotFound, "no element has the focus; nothing was typed")
            .hint("name the element, or click it first; press sends a key to the page"));
    };
    action.start_tracking().await?;
    action.set_subject(&resolved);
    let label = action.register(&resolved).label();
    if matches!(kind, FieldKind::Text | FieldKind::Editor) {
        let document = get_live_document(&action.tab, &resolved)?;
        let options = TypingOptions { field: &resolved, label: &label, kind, text: &text, mode: TypingMode::AtCaret };
        let typed = action.type_into(options).await?;
        return finish_typing(action, format!("typed into {label}"), document, typed, submits).await;
    }
    // A space or a letter would activate a button instead of typing.
    if kind == FieldKind::Toggle || matches!(resolved.info.role.as_str(), "button" | "link") {
        let message = format!("the focus is on {label}, which takes no text; nothing was typed");
        return Err(Error::new(ErrorKind::Unsuitable, message).hint("name the field to type into"));
    }
    let mut keys = call.expand(&text, "").await?.text;
    if submits {
        keys.push('\n');
    }
    action.type_keys(&keys).await?;
    action.finish(format!("sent the keys to {label}")).await
}

async fn focus_target(action: &mut Action<'_>, target: &Target) -> Result<ActionableElement> {
    let deadline = action.get_element_deadline();
    loop {
        let element = action.wait_for_actionable(target, ActionabilityCheck::Focus).await?;
        let failure = action.call_document_of(&element.resolved, FocusElement { key: element.field.key }).await?;
        let Some(failure) = failure else { return Ok(element) };
        if failure.reason != FailureReason::Detached || Instant::now() >= deadline {
            return Err(action.create_actionability_error(&element.label, &element.document, failure).await?);
        }
    }
}

pub async fn focus(call: &Call, Focus { element: target }: Focus) -> Response<Acted> {
    let mut action = Action::begin(call, Some(&target)).await?;
    let element = focus_target(&mut action, &target).await?;
    action.finish(format!("focused {}", element.label)).await
}

pub async fn press_key(call: &Call, PressKey { key, modifiers, element: target }: PressKey) -> Response<Acted> {
    let chord = Chord::parse(&key, modifiers.unwrap_or(0))?;
    let mut action = Action::begin(call, target.as_ref()).await?;
    let deadline = action.get_element_deadline();
    loop {
        let element = match &target {
            Some(target) => Some(focus_target(&mut action, target).await?),
            None => {
                action.start_tracking().await?;
                None
            }
        };
        let mut summary = format!("pressed {chord}");
        if let Some(active) = find_active_element(&action).await? {
            action.set_subject(&active.resolved);
            let prefix = if active.is_secret && chord.is_character() { "pressed a key" } else { &summary };
            summary = format!("{prefix} in {}", action.register(&active.resolved).label());
        }
        action.tab.signals.clear_hit_results();
        let input = action.press_chord(chord).await?;
        let Some(element) = element else { return action.finish(summary).await };
        // The page's interceptor blocks a key whose element was removed after it took the focus.
        action.flush_hit_results(&element.document).await;
        if !action.has_hit_result(HitTargetResult::Missed) {
            return action.finish(summary).await;
        }
        input.retract();
        if Instant::now() >= deadline {
            let message = format!("{} does not keep the focus; no key reached it", element.label);
            return Err(Error::new(ErrorKind::Unstable, message));
        }
    }
}

/// Sets one field in the way that its kind requires, and returns its line of the summary.
async fn set_field(action: &mut Action<'_>, FormField { element: target, value }: &FormField) -> Result<String> {
    let element = action.wait_for_actionable(target, ActionabilityCheck::Field).await?;
    let text = match value {
        FieldValue::Text(text) => text.clone(),
        FieldValue::Number(number) => number.to_string(),
        FieldValue::Checked(checked) => checked.to_string(),
        FieldValue::Options(options) => return select_options(action, element, options).await,
    };
    match element.field.kind {
        FieldKind::Toggle => match text.parse::<bool>() {
            Ok(checked) => set_checked(action, element, checked).await,
            Err(_) => Err(Error::invalid(format!("{} takes true or false", element.label))),
        },
        FieldKind::Select | FieldKind::List => select_options(action, element, &[text]).await,
        _ => {
            let (element, typed) = type_with_retry(action, target, element, &text, TypingMode::Replace).await?;
            let value = action.read_value_immediately(typed).await?;
            Ok(format!("filled {}{value}", element.label))
        }
    }
}

async fn submit_form(action: &mut Action<'_>, button: &Target, lines: &mut Vec<String>) -> Result<ActionableElement> {
    let document = action.tab.get_main_document(action.call).await?;
    action.wait_for_idle(&document).await?;
    action.recheck_fields(lines).await?;
    action.press_element(button, Press::CLICK).await
}

pub async fn fill_form(call: &Call, FillForm { fields, submit }: FillForm) -> Response<Acted> {
    if fields.is_empty() || fields.len() > MAX_FIELDS {
        return Err(Error::invalid(format!("`fields` must have 1 to {MAX_FIELDS} fields")));
    }
    let mut action = Action::begin(call, Some(&fields[0].element)).await?;
    let mut lines = Vec::new();
    for (index, field) in fields.iter().enumerate() {
        match set_field(&mut action, field).await {
            Ok(line) => lines.push(line),
            Err(mut error) => {
                let completed: String = lines.iter().map(|line| format!("\n{line}")).collect();
                error.message = format!("field {} of {}: {}{completed}", index + 1, fields.len(), error.message);
                return Err(action.abort(error.with("failedIndex", index)).await);
            }
        }
    }
    let Some(submit) = submit else {
        return action.finish_fields(lines).await;
    };
    match submit_form(&mut action, &submit, &mut lines).await {
        Ok(button) => action.finish(format!("{}\nclicked {}", lines.join("\n"), button.label)).await,
        Err(error) => Err(action.abort(error.and(format!("\n{}", lines.join("\n")))).await),
    }
}
