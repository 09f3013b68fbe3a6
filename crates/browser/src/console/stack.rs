//! Stack frames, and how a response shows them.

use tabd_cdp::types::{CallFrame, Origin, RemoteObject};
use tabd_protocol::methods::{ConsoleMessage, SourcePlace};
use tabd_protocol::text::{escape_truncated, quote_truncated, truncate};

use crate::injected::SOURCE_URL;

const MAX_FRAMES: usize = 8;
const MAX_URL_BYTES: usize = 500;
const MAX_NAME_BYTES: usize = 80;
const SHOWN_PATH_BYTES: usize = 120;

/// A line or column that Chrome counts from 0, as people count it.
pub fn to_ordinal(index: i64) -> u32 {
    u32::try_from(index.saturating_add(1)).unwrap_or_default()
}

pub fn is_library(location: &SourcePlace) -> bool {
    location.url.contains("/node_modules/") || location.url.contains("/@")
}

/// The path, line and column: a page's own origin says nothing.
pub fn format_location(location: &SourcePlace) -> String {
    let file = location.url.split(['?', '#']).next().unwrap_or_default();
    let path = file.split_once("://").and_then(|(_, rest)| rest.find('/').map(|index| &rest[index..])).unwrap_or(file);
    let path = path.rfind("node_modules/").map_or(path, |index| &path[index..]);
    let end = &path[path.ceil_char_boundary(path.len().saturating_sub(SHOWN_PATH_BYTES))..];
    format!("{}:{}:{}", escape_truncated(end, SHOWN_PATH_BYTES), location.line, location.column)
}

/// A message on one line, with the first location in the application's own code.
pub fn format_summary_line(message: &ConsoleMessage) -> String {
    let location = message.stack.iter().find(|location| !is_library(location)).or(message.stack.first());
    let location = location.map(|location| format!(" at {}", format_location(location))).unwrap_or_default();
    let age = if message.earlier_page { " (earlier page)" } else { "" };
    let repeats = if message.count > 1 { format!(" x{}", message.count) } else { String::new() };
    let kind = if message.uncaught { "exception" } else { message.level.as_str() };
    format!("{kind} {}{location}{repeats}{age}", quote_truncated(&message.text, 300))
}

/// The frames of the page's own scripts.
pub fn parse_stack(origin: &Origin) -> Vec<SourcePlace> {
    let own_frame = origin.url.clone().zip(origin.line_number).map(|(url, line)| CallFrame {
        url,
        function_name: String::new(),
        line_number: line as i64,
        column_number: origin.column_number.unwrap_or_default() as i64,
    });
    let frames = origin.stack_trace.as_ref().map_or(own_frame.as_slice(), |trace| &trace.call_frames);
    let to_location = |frame: &CallFrame| SourcePlace {
        url: truncate(&frame.url, MAX_URL_BYTES).into(),
        line: to_ordinal(frame.line_number),
        column: to_ordinal(frame.column_number),
        function: (!frame.function_name.is_empty()).then(|| truncate(&frame.function_name, MAX_NAME_BYTES).into()),
        source: None,
    };
    frames
        .iter()
        .filter(|frame| !["", SOURCE_URL].contains(&frame.url.as_str()))
        .take(MAX_FRAMES)
        .map(to_location)
        .collect()
}

/// Where an error object was created, which is not where a framework logged or rethrew it.
pub(super) fn parse_error_stack(error: &RemoteObject) -> Option<Vec<SourcePlace>> {
    let parse_frame = |line: &str| {
        let line = line.strip_prefix("    at ")?.trim_start_matches("async ");
        let named = line.strip_suffix(')').and_then(|line| line.split_once(" ("));
        let mut parts = named.map_or(line, |(_, location)| location).rsplitn(3, ':');
        let column = parts.next()?.parse().ok()?;
        let line = parts.next()?.parse().ok()?;
        let url = parts.next().filter(|url| url.contains("://") && *url != SOURCE_URL && !url.contains(' '))?;
        let function = named.map(|(name, _)| truncate(name, MAX_NAME_BYTES).into());
        Some(SourcePlace { url: truncate(url, MAX_URL_BYTES).into(), line, column, function, source: None })
    };
    let description = error.description.as_ref().filter(|_| error.is_error())?;
    let stack: Vec<SourcePlace> = description.lines().filter_map(parse_frame).take(MAX_FRAMES).collect();
    (!stack.is_empty()).then_some(stack)
}
