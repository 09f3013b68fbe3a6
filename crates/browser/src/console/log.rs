//! Console messages and uncaught exceptions, kept within fixed bounds.

use std::collections::VecDeque;

use parking_lot::Mutex;
use tabd_cdp::CdpSession;
use tabd_cdp::types::{ConsoleEvent, RemoteObject};
use tabd_protocol::methods::{ConsoleMessage, Level};
use tabd_protocol::text::truncate;

use super::preview::{format_arguments, preview};
use super::stack::{parse_error_stack, parse_stack};

const MAX_ENTRIES: usize = 500;
const MAX_TEXT_BYTES: usize = 2000;

/// Logged values whose previews leave inner objects out, and the session that can expand them.
pub type CollapsedValues = (CdpSession, Vec<RemoteObject>);

struct Entry {
    message: ConsoleMessage,
    /// How many of its repeats have been reported.
    reported_count: u64,
    /// The log's total when it last came.
    sequence: u64,
    /// Chrome revokes a rejection that the page handles late.
    exception_id: Option<u64>,
    collapsed: Option<CollapsedValues>,
}

#[derive(Default)]
struct Entries {
    list: VecDeque<Entry>,
    dropped_count: u64,
    total_count: u64,
}

#[derive(Default)]
pub struct ConsoleLog(Mutex<Entries>);

fn parse_level(name: &str) -> Level {
    match name {
        "error" | "assert" => Level::Error,
        "warning" => Level::Warning,
        "debug" | "verbose" => Level::Debug,
        _ => Level::Info,
    }
}

/// None for an event that is no message of the page's.
pub fn parse_message(event: &ConsoleEvent) -> Option<ConsoleMessage> {
    let (level, text, stack) = match event {
        ConsoleEvent::ApiCalled(call) if !["endGroup", "clear"].contains(&call.r#type.as_str()) => {
            let stack = call.args.iter().find_map(parse_error_stack).unwrap_or_else(|| parse_stack(&call.origin));
            (parse_level(&call.r#type), format_arguments(&call.args), stack)
        }
        ConsoleEvent::ExceptionThrown(thrown) => {
            let details = &thrown.exception_details;
            let text = details.exception.as_ref().map_or_else(|| details.text.clone(), preview);
            let suffix = if details.text.contains("(in promise)") { " (in a promise)" } else { "" };
            let stack =
                details.exception.as_ref().and_then(parse_error_stack).unwrap_or_else(|| parse_stack(&details.origin));
            (Level::Error, text + suffix, stack)
        }
        // A failed request is reported as a request, and a worker's messages by the worker.
        // A blocked search for a source map is not the page's doing.
        ConsoleEvent::EntryAdded(added)
            if !["network", "worker"].contains(&added.entry.source.as_str())
                && !added.entry.text.ends_with("The request has been blocked.\n") =>
        {
            (parse_level(&added.entry.level), added.entry.text.clone(), parse_stack(&added.entry.origin))
        }
        _ => return None,
    };
    let uncaught = matches!(event, ConsoleEvent::ExceptionThrown(_));
    Some(ConsoleMessage {
        level,
        uncaught,
        text: truncate(&text, MAX_TEXT_BYTES).into(),
        earlier_page: false,
        count: 1,
        stack,
    })
}

impl ConsoleLog {
    /// A repeat is counted. When the log is full, errors are the last to go.
    pub fn add(&self, mut message: ConsoleMessage, exception_id: Option<u64>, values: Option<CollapsedValues>) {
        let entries = &mut *self.0.lock();
        let collapsed = values.filter(|_| message.text.contains("{…}") && message.text.len() < MAX_TEXT_BYTES);
        let is_same = |known: &Entry| {
            known.message.text == message.text
                && known.message.level == message.level
                && known.message.stack.first() == message.stack.first()
        };
        let mut reported_count = 0;
        if let Some(known) = entries
            .list
            .iter()
            .rposition(is_same)
            .filter(|_| collapsed.is_none())
            .and_then(|index| entries.list.remove(index))
        {
            if !known.message.earlier_page {
                message.count = known.message.count + 1;
                reported_count = known.reported_count;
            }
        } else if entries.list.len() == MAX_ENTRIES {
            let oldest = entries.list.iter().take(MAX_ENTRIES / 2).position(|known| known.message.level < Level::Error);
            entries.dropped_count += entries.list.remove(oldest.unwrap_or(0)).map_or(0, |known| known.message.count);
        }
        entries.total_count += 1;
        entries.list.push_back(Entry {
            message,
            reported_count,
            sequence: entries.total_count,
            exception_id,
            collapsed,
        });
    }

    pub fn revoke_exception(&self, id: u64) {
        self.0.lock().list.retain(|entry| entry.exception_id != Some(id) || entry.message.count > 1);
    }

    pub fn start_document(&self) {
        for entry in &mut self.0.lock().list {
            entry.message.earlier_page = true;
        }
    }

    pub fn last_sequence(&self) -> u64 {
        self.0.lock().total_count
    }

    pub fn dropped_count(&self) -> u64 {
        self.0.lock().dropped_count
    }

    pub fn list_after(&self, sequence: u64) -> Vec<ConsoleMessage> {
        self.0.lock().list.iter().filter(|entry| entry.sequence > sequence).map(|entry| entry.message.clone()).collect()
    }

    /// The messages that pass a test, which from now on count as reported.
    pub fn take(&self, includes_reported: bool, test: impl Fn(&ConsoleMessage) -> bool) -> Vec<ConsoleMessage> {
        let take_new = |entry: &mut Entry| {
            let reported_count = std::mem::replace(&mut entry.reported_count, entry.message.count);
            let count = entry.message.count - if includes_reported { 0 } else { reported_count };
            (count > 0).then(|| ConsoleMessage { count, ..entry.message.clone() })
        };
        self.0.lock().list.iter_mut().filter(|entry| test(&entry.message)).filter_map(take_new).collect()
    }

    /// The values of the newest messages that could show more, each with its sequence.
    pub fn take_collapsed(&self, limit: usize) -> Vec<(u64, CollapsedValues)> {
        let take =
            |entry: &mut Entry| Some((entry.sequence, entry.collapsed.take().filter(|_| !entry.message.earlier_page)?));
        self.0.lock().list.iter_mut().rev().filter_map(take).take(limit).collect()
    }

    pub fn set_text(&self, sequence: u64, text: &str) {
        if let Some(entry) = self.0.lock().list.iter_mut().find(|entry| entry.sequence == sequence) {
            entry.message.text = truncate(text, MAX_TEXT_BYTES).into();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_is_counted_and_spares_the_error() {
        let log = ConsoleLog::default();
        let add = |level, text: String| {
            log.add(ConsoleMessage { level, text, count: 1, ..ConsoleMessage::default() }, None, None)
        };
        add(Level::Error, "broken".into());
        (0..2000).for_each(|number| add(Level::Info, format!("tick {number}")));
        add(Level::Error, "broken".into());
        let errors = log.take(false, |message| message.level == Level::Error);
        assert_eq!((log.list_after(0).len(), log.dropped_count(), errors[0].count), (MAX_ENTRIES, 1501, 2));
        assert!(log.take(false, |message| message.level == Level::Error).is_empty());
    }
}
