//! Lists a tab's console messages.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use tabd_cdp::CdpSession;
use tabd_cdp::domains::runtime::GetPropertiesParams;
use tabd_cdp::types::RemoteObject;
use tabd_protocol::methods::*;
use tabd_protocol::text::{escape_truncated, quote_truncated};
use tabd_protocol::{LogError, Reply};

use crate::call_context::Response;
use crate::console::{format_arguments, format_location, format_summary_line, is_library};
use crate::session::Call;
use crate::tab::Tab;

/// Under 1,000 tokens, even for text that consists of ids and numbers.
pub(super) const LOG_LIST_BYTES: usize = 1400;
const MAX_SHOWN_FRAMES: usize = 3;
const MAX_MAPPED_MESSAGES: usize = 30;
const MAX_EXPANDED_MESSAGES: usize = 30;
const EXPANSION_TIMEOUT: Duration = Duration::from_millis(300);

/// Adds one level to the preview of `object`. It runs none of the page's getters.
async fn expand_preview(cdp: &CdpSession, object: &mut RemoteObject) {
    let Some(preview) = &mut object.preview else { return };
    let Some(object_id) = object.object_id.clone() else { return };
    let command = GetPropertiesParams {
        own_properties: Some(true),
        generate_preview: Some(true),
        ..GetPropertiesParams::new(object_id)
    };
    let own_properties = cdp.request(command).await.log_error().map(|list| list.result).unwrap_or_default();
    for property in &mut preview.properties {
        let expanded = own_properties.iter().find(|own| own.name == property.name);
        property.value_preview = expanded.and_then(|own| own.value.as_ref()?.preview.clone());
    }
}

/// Expands the collapsed objects in the newest messages.
async fn expand_previews(tab: &Tab) {
    for (sequence, (cdp, mut arguments)) in tab.console.take_collapsed(MAX_EXPANDED_MESSAGES) {
        for argument in &mut arguments {
            expand_preview(&cdp, argument).await;
        }
        tab.console.set_text(sequence, &format_arguments(&arguments));
    }
}

fn format_frame(location: &SourcePlace) -> String {
    let function =
        location.function.as_ref().map(|name| format!("{} ", escape_truncated(name, 60))).unwrap_or_default();
    let source =
        location.source.as_ref().map(|source| format!(": {}", quote_truncated(source, 120))).unwrap_or_default();
    format!("\n  at {function}{}{source}", format_location(location))
}

fn format_message(message: &ConsoleMessage) -> String {
    let mut text = format_summary_line(message);
    let frames: Vec<&SourcePlace> =
        message.stack.iter().filter(|location| !is_library(location)).take(MAX_SHOWN_FRAMES).collect();
    let adds_detail = frames.len() > 1 || frames.iter().any(|location| location.source.is_some());
    if message.level == Level::Error && adds_detail {
        text.extend(frames.into_iter().map(format_frame));
    }
    text
}

/// The stack frames to source-map in the messages at `indices`, the most severe message first.
fn select_locations<'a>(messages: &'a mut [ConsoleMessage], indices: &[usize]) -> Vec<&'a mut SourcePlace> {
    let mut selected: Vec<&mut ConsoleMessage> = messages
        .iter_mut()
        .enumerate()
        .filter(|(index, _)| indices.contains(index))
        .map(|(_, message)| message)
        .collect();
    selected.sort_by_key(|message| Reverse(message.level));
    let mut locations = Vec::new();
    for message in selected {
        // The script and its source map may have changed since an earlier page.
        if !message.earlier_page {
            let frame_count = if message.level == Level::Error { usize::MAX } else { 1 };
            locations.extend(message.stack.iter_mut().take(frame_count));
        }
    }
    locations
}

pub async fn console(call: &Call, Console { level, text, all }: Console) -> Response<ConsoleMessages> {
    let tab = call.get_tab().await?;
    let substring = text.unwrap_or_default().to_lowercase();
    let includes_reported = all == Some(true);
    if tab.check_available().is_ok() {
        tokio::time::timeout(EXPANSION_TIMEOUT, expand_previews(&tab)).await.log_error();
    }
    let is_match =
        |message: &ConsoleMessage| Some(message.level) >= level && message.text.to_lowercase().contains(&substring);
    let mut messages: Vec<ConsoleMessage> = if call.caller.observer {
        tab.console.list_after(0).into_iter().filter(is_match).collect()
    } else {
        tab.pending_events.remove_logged(is_match);
        let taken = tab.console.take(includes_reported, is_match);
        tab.wake();
        taken
    };
    let dropped = tab.console.dropped_count();

    // The most severe and newest messages are selected, and printed in chronological order.
    let mut ranking: Vec<usize> = (0..messages.len()).rev().collect();
    ranking.sort_by_key(|index| (messages[*index].earlier_page, Reverse(messages[*index].level)));
    let locations = select_locations(&mut messages, &ranking[..ranking.len().min(MAX_MAPPED_MESSAGES)]);
    tab.map_locations(call, locations).await;
    let mut shown = BTreeMap::new();
    let mut byte_count = 0;
    for index in ranking {
        let formatted = format_message(&messages[index]);
        byte_count += formatted.len() + 1;
        if byte_count > LOG_LIST_BYTES {
            break;
        }
        shown.insert(index, formatted);
    }
    let omitted_count = messages.len() - shown.len();
    let mut lines: Vec<String> = shown.into_values().collect();
    if messages.is_empty() {
        lines.push(if includes_reported { "no messages" } else { "no new messages" }.into());
    }
    if omitted_count > 0 {
        lines.push(format!("({omitted_count} more: use `all` with `level` or `text`, or see the JSON)"));
    }
    if dropped > 0 {
        lines.push(format!("({dropped} older messages were dropped)"));
    }
    Ok(Reply::new(lines.join("\n"), ConsoleMessages { messages, dropped }))
}
