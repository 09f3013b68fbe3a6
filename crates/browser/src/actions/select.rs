//! Selects, listboxes and checkboxes.

use tabd_protocol::element::Target;
use tabd_protocol::methods::{Acted, Check, Select};
use tabd_protocol::text::quote_truncated;
use tabd_protocol::{Error, ErrorKind, Result};
use tokio::time::Instant;

use super::Action;
use super::actionability::ActionableElement;
use super::typing::{TypingMode, TypingOptions, UNVERIFIED};
use crate::call_context::Response;
use crate::injected::ElementInfo;
use crate::injected::calls::{
    ActionabilityCheck, DescribeElement, FieldKind, IsBusy, ListOptions, OptionList, SelectOptions,
};
use crate::input::Press;
use crate::locator::{create_ambiguous_error, get_frame_view, get_live_document, resolve_id, wait_for_change};
use crate::session::Call;
use crate::snapshot::ResolvedElement;

const MAX_LISTED_OPTIONS: usize = 15;

fn format_labels(labels: &[String]) -> String {
    let mut parts: Vec<String> =
        labels.iter().take(MAX_LISTED_OPTIONS).map(|label| quote_truncated(label, 60)).collect();
    if labels.len() > MAX_LISTED_OPTIONS {
        parts.push(format!("{} more", labels.len() - MAX_LISTED_OPTIONS));
    }
    parts.join(", ")
}

fn create_missing_option_error(label: &str, requested: &str, mut available: Vec<String>) -> Error {
    if available.len() > MAX_LISTED_OPTIONS {
        let requested = requested.to_lowercase();
        let compute_similarity = |option: &String| {
            let option = option.to_lowercase();
            strsim::jaro_winkler(&option, &requested) + f64::from(option.contains(&requested))
        };
        available.sort_by(|a, b| compute_similarity(b).total_cmp(&compute_similarity(a)));
    }
    let hint = if available.is_empty() {
        "it shows no options".into()
    } else {
        format!("it has {}", format_labels(&available))
    };
    Error::new(ErrorKind::NotFound, format!("{label} has no option {}", quote_truncated(requested, 100))).hint(hint)
}

/// Sets the options of a `<select>` and dispatches its events, because its native popup takes no CDP input.
/// Returns the selected labels, or None if they could not be read.
pub(super) async fn select_native_options(
    action: &Action<'_>,
    select: &ResolvedElement,
    label: &str,
    requested: &[String],
) -> Result<Option<Vec<String>>> {
    let deadline = action.get_element_deadline();
    loop {
        let poll_start = Instant::now();
        let input = action.call.effects.mark_input();
        let request = SelectOptions { key: select.info.key, options: requested.to_vec() };
        let result = action.call_document_of(select, request).await;
        let Some(selection) = action.ignore_interruption(result)? else { return Ok(None) };
        if !selection.is_set {
            input.retract();
        }
        if let Some(failure) = selection.failure {
            let document = get_live_document(&action.tab, select)?;
            return Err(action.create_actionability_error(label, &document, failure).await?);
        }
        if let Some(problem) = selection.validation_error {
            return Err(Error::invalid(format!("{label} {problem}")));
        }
        if let Some(missing) = selection.missing {
            // The options may depend on an earlier field, and still be loading.
            if poll_start < deadline && action.call_document_of(select, IsBusy {}).await? {
                wait_for_change(&action.tab, poll_start, deadline).await?;
                continue;
            }
            return Err(create_missing_option_error(label, &missing, selection.labels));
        }
        if let Some(name) = selection.repeated {
            let error = Error::new(
                ErrorKind::Ambiguous,
                format!("{label} has several options {}", quote_truncated(&name, 100)),
            );
            return Err(error.hint(format!("choose by value: {}", format_labels(&selection.labels))));
        }
        if let Some(name) = selection.disabled {
            let message = format!("the option {} of {label} is disabled", quote_truncated(&name, 100));
            return Err(Error::new(ErrorKind::Disabled, message));
        }
        return Ok(Some(selection.labels));
    }
}

async fn list_options(action: &Action<'_>, element: &ActionableElement, requested: Option<&str>) -> Result<OptionList> {
    let request = ListOptions { key: element.resolved.info.key, requested: requested.map(String::from) };
    action.call_document_of(&element.resolved, request).await
}

/// Lists the visible options, after opening the popup if there are none.
async fn open_options(action: &mut Action<'_>, element: &ActionableElement, requested: &str) -> Result<OptionList> {
    let mut list = list_options(action, element, Some(requested)).await?;
    if list.options.is_empty() && element.resolved.info.role != "listbox" {
        action.press_element(&Target::Id(element.id), Press::CLICK).await?;
        action.wait_for_idle(&element.document).await?;
        list = list_options(action, element, Some(requested)).await?;
    }
    // A combobox that is a text field lists the options that match its text.
    if element.field.kind == FieldKind::Text && list_matches(&list).is_empty() {
        let field = element.to_field_element();
        let options = TypingOptions {
            field: &field,
            label: &element.label,
            kind: FieldKind::Text,
            text: requested,
            mode: TypingMode::Replace,
        };
        action.type_into(options).await?;
        action.wait_for_idle(&element.document).await?;
        list = list_options(action, element, Some(requested)).await?;
    }
    Ok(list)
}

fn list_matches(list: &OptionList) -> Vec<&ElementInfo> {
    list.options.iter().filter(|(_, is_match)| *is_match).map(|(info, _)| info).collect()
}

fn is_selected(info: &ElementInfo) -> bool {
    info.states.selected == Some(true) || info.states.checked == Some(true)
}

async fn click_option(action: &mut Action<'_>, option: &ResolvedElement) -> Result<()> {
    let target = Target::Id(action.register(option).id);
    action.press_element(&target, Press::CLICK).await?;
    Ok(())
}

async fn select_by_clicking(
    action: &mut Action<'_>,
    element: &ActionableElement,
    requested: &[String],
) -> Result<Vec<String>> {
    let view = get_frame_view(action.call, &action.tab, &element.document).await?;
    let is_listbox = element.resolved.info.role == "listbox";
    let mut selected_names: Vec<String> = Vec::new();
    for name in requested {
        let list = open_options(action, element, name).await?;
        let mut matches: Vec<ResolvedElement> =
            list_matches(&list).into_iter().map(|info| view.resolve_element(info.clone())).collect();
        if matches.len() > 1 {
            let description = format!("{} fits", quote_truncated(name, 100));
            return Err(create_ambiguous_error(action.call, &action.tab, &description, &matches)?);
        }
        let Some(option) = matches.pop() else {
            let available = list.options.into_iter().map(|(info, _)| info.name).collect();
            return Err(create_missing_option_error(&element.label, name, available));
        };
        if requested.len() > 1 && !list.is_multiple && is_listbox {
            return Err(Error::invalid(format!("{} takes exactly one option", element.label)));
        }
        if !(list.is_multiple && is_selected(&option.info)) {
            click_option(action, &option).await?;
            action.wait_for_idle(&element.document).await?;
        }
        selected_names.push(option.info.name);
    }
    let result = list_options(action, element, None).await;
    let Some(OptionList { options, is_multiple }) = action.ignore_interruption(result)? else {
        return Ok(selected_names);
    };
    for (info, _) in &options {
        if is_multiple && is_selected(info) && !selected_names.contains(&info.name) {
            click_option(action, &view.resolve_element(info.clone())).await?;
        }
    }
    // A list that stays open and shows its selection must show the requested options as selected.
    let shows_selection = is_listbox || options.iter().any(|(info, _)| is_selected(info));
    let unselected = options.iter().find(|(info, _)| selected_names.contains(&info.name) && !is_selected(info));
    if shows_selection && let Some((info, _)) = unselected {
        let name = quote_truncated(&info.name, 100);
        let message = format!("{name} was clicked, but {} does not show it as selected", element.label);
        return Err(Error::new(ErrorKind::Rejected, message));
    }
    Ok(selected_names)
}

/// Selects the `requested` options, and returns the summary.
pub(super) async fn select_options(
    action: &mut Action<'_>,
    element: ActionableElement,
    requested: &[String],
) -> Result<String> {
    let label = &element.label;
    let labels = if element.field.kind == FieldKind::Select {
        let field = element.to_field_element();
        action.mark_summarized(&field);
        select_native_options(action, &field, label, requested).await?
    } else if element.field.kind == FieldKind::List || element.resolved.info.role == "combobox" {
        Some(select_by_clicking(action, &element, requested).await?)
    } else {
        return Err(Error::new(ErrorKind::Unsuitable, format!("{label} has no options"))
            .hint("click it, and then the option that appears"));
    };
    action.set_subject(&element.resolved);
    for option in requested {
        action.call.effects.add_plain_input(option);
    }
    Ok(match labels {
        None => format!("selected in {label}{UNVERIFIED}"),
        Some(labels) if labels.is_empty() => format!("selected in {label} = nothing"),
        Some(labels) => format!("selected in {label} = {}", format_labels(&labels)),
    })
}

pub async fn select(call: &Call, Select { element: target, options }: Select) -> Response<Acted> {
    let mut action = Action::begin(call, Some(&target)).await?;
    let element = action.wait_for_actionable(&target, ActionabilityCheck::Field).await?;
    match select_options(&mut action, element, &options).await {
        Ok(summary) => action.finish_fields(vec![summary]).await,
        Err(error) => Err(action.abort(error).await),
    }
}

/// Clicks a toggle until its state is `checked`, and returns the summary.
pub(super) async fn set_checked(action: &mut Action<'_>, element: ActionableElement, checked: bool) -> Result<String> {
    let label = &element.label;
    let state = if checked { "checked" } else { "unchecked" };
    if element.field.kind != FieldKind::Toggle {
        return Err(Error::new(ErrorKind::Unsuitable, format!("{label} is not a checkbox, radio button or switch"))
            .hint("click it"));
    }
    action.mark_summarized(&element.to_field_element());
    let is_mixed = element.resolved.info.states.mixed.is_some();
    if element.field.is_on == checked && !is_mixed {
        return Ok(format!("{label} was already {state}"));
    } else if !checked && element.resolved.info.role == "radio" {
        return Err(Error::new(ErrorKind::Unsuitable, format!("{label} cannot be unchecked"))
            .hint("check another radio button of its group"));
    }
    let field = action.call_document_of(&element.resolved, DescribeElement { key: element.field.key }).await?;
    let view = get_frame_view(action.call, &action.tab, &element.document).await?;
    let id = match field {
        Some(field) if element.field.key != element.resolved.info.key => {
            action.register(&view.resolve_element(field.info)).id
        }
        _ => element.id,
    };
    let max_clicks = if is_mixed { 2 } else { 1 };
    for _ in 0..max_clicks {
        action.press_element(&Target::Id(id), Press::CLICK).await?;
        action.wait_for_idle(&element.document).await?;
        if action.tab.check_available().is_err() || action.tab.navigation().is_pending() {
            return Ok(format!("clicked {label}{UNVERIFIED}"));
        }
        match resolve_id(action.call, &action.tab, id).await {
            Ok((_, current, _)) => {
                let states = &current.info.states;
                if states.checked.unwrap_or(states.pressed.is_some()) == checked {
                    return Ok(format!("{state} {label}"));
                }
            }
            Err(error) if error.kind == ErrorKind::Stale || action.is_interruption(&error) => {
                return Ok(format!("clicked {label}, which the page then removed"));
            }
            Err(error) => return Err(error),
        }
    }
    Err(Error::new(ErrorKind::Rejected, format!("{label} was clicked, but did not become {state}")))
}

pub async fn check(call: &Call, Check { element: target, checked }: Check) -> Response<Acted> {
    let mut action = Action::begin(call, Some(&target)).await?;
    let element = action.wait_for_actionable(&target, ActionabilityCheck::Presence).await?;
    match set_checked(&mut action, element, checked.unwrap_or(true)).await {
        Ok(summary) => action.finish(summary).await,
        Err(error) => Err(action.abort(error).await),
    }
}
