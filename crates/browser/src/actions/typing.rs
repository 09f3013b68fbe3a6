//! Types into a field in the way that its kind requires, and verifies the resulting value.

use tabd_cdp::Pending;
use tabd_protocol::text::{normalize_whitespace, quote_truncated};
use tabd_protocol::{Error, ErrorKind, Result};

use super::Action;
use crate::injected::ExecutionContext;
use crate::injected::calls::{
    BeginTyping, FieldKind, ListChangedFields, ReadTypedValue, TypedValue, TypingStart, WaitForNextBox, WaitForTask,
};
use crate::input::Chord;
use crate::locator::{get_frame_view, get_live_document};
use crate::security::MASK;
use crate::snapshot::ResolvedElement;

/// Longer text is inserted at once, as a paste would be.
const MAX_KEYED_CHARS: usize = 120;
/// Text this short may be a code that is spread over a row of boxes.
const MAX_BOXED_CHARS: usize = 32;
const MAX_SHOWN_VALUE_LENGTH: usize = 200;
/// A longer number may lose digits as an `f64`.
const MAX_EXACT_NUMBER_LENGTH: usize = 15;

/// Ends the first line of a response whose value could not be read back.
pub(super) const UNVERIFIED: &str = " (unverified: a navigation or a dialog came before the value could be read)";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TypingMode {
    Replace,
    Append,
    /// Inserts at the caret, without moving it first.
    AtCaret,
}

pub(super) struct TypingOptions<'a> {
    pub field: &'a ResolvedElement,
    pub label: &'a str,
    pub kind: FieldKind,
    /// May contain secret placeholders.
    pub text: &'a str,
    pub mode: TypingMode,
}

/// Text that has been sent to a field.
pub(super) struct TypedText {
    document: ExecutionContext,
    label: String,
    text: String,
    /// None if the text was inserted at the caret.
    expected_value: Option<String>,
    previous_value: String,
    is_secret: bool,
    is_editor: bool,
    /// The field's value, if the page inserted the text itself.
    immediate_value: Option<TypedValue>,
}

impl Action<'_> {
    pub(super) async fn type_into(&mut self, options: TypingOptions<'_>) -> Result<TypedText> {
        let TypingOptions { field, label, kind, text: template, mode } = options;
        let replace = mode == TypingMode::Replace;
        let is_at_caret = mode == TypingMode::AtCaret;
        let document = get_live_document(&self.tab, field)?;
        let origin = self.tab.frames.get_origin(&document.id.frame);
        let expanded = self.call.expand(template, &origin).await?;
        let text = expanded.text.replace("\r\n", "\n");
        let key = (!is_at_caret).then_some(field.info.key);
        let request = BeginTyping { key, text: text.clone(), replace, secret: expanded.has_secret };
        // The page may insert the text itself, before it responds.
        let input = self.call.effects.mark_input();
        let mut start = self.tab.call_page(self.call, &document, request).await?;
        if let Some(failure) = start.failure.take() {
            input.retract();
            let error = self.create_actionability_error(label, &document, failure).await?;
            return Err(error.and("; nothing was typed").with("typed", false));
        } else if let Some(problem) = &start.validation_error {
            input.retract();
            return Err(Error::new(ErrorKind::Rejected, format!("{label} {problem}; nothing was typed")));
        }
        let full_text = if replace { text.clone() } else { format!("{}{text}", start.before) };
        if start.is_secret {
            self.call.effects.mark_masked();
            if !expanded.has_secret {
                self.scope.secrets.add_password(&full_text);
            }
        } else {
            self.call.effects.add_plain_input(template);
        }
        self.mark_summarized(field);
        if kind == FieldKind::Editor && !is_at_caret {
            // Editors keep a selection of their own, which follows only key events.
            let move_to_end = if cfg!(target_os = "macos") { "Meta+ArrowDown" } else { "Control+End" };
            self.press_named_key(if replace { "ControlOrMeta+a" } else { move_to_end }).await?;
            self.tab.call_page(self.call, &document, WaitForTask {}).await?;
        }
        if kind != FieldKind::Picker && start.inserted.is_none() {
            let must_clear = replace
                && !start.before.is_empty()
                && (text.is_empty() || (start.has_key_listeners && kind == FieldKind::Text));
            let events = if must_clear { self.tab.keyboard.tap(Chord::parse("Backspace", 0)?) } else { Vec::new() };
            self.send_text(&document, &text, &start, kind, events).await?;
        }
        let expected_value = (!is_at_caret).then(|| if kind == FieldKind::Picker { text.clone() } else { full_text });
        Ok(TypedText {
            document,
            label: label.into(),
            text,
            expected_value,
            previous_value: start.before,
            is_secret: start.is_secret,
            is_editor: kind == FieldKind::Editor,
            immediate_value: start.inserted,
        })
    }

    /// Sends `text`, and waits for it and for the earlier `events`.
    async fn send_text(
        &self,
        document: &ExecutionContext,
        text: &str,
        start: &TypingStart,
        kind: FieldKind,
        mut events: Vec<Pending>,
    ) -> Result<()> {
        let keyboard = &self.tab.keyboard;
        let length = text.chars().count();
        let may_be_boxes = (2..=MAX_BOXED_CHARS).contains(&length)
            && (start.capacity.is_some_and(|capacity| capacity < length) || start.is_narrow);
        let key_count = if may_be_boxes {
            length
        } else if kind == FieldKind::Editor || !start.has_key_listeners {
            // Key events make an editor close brackets and indent lines, and do nothing more without listeners.
            0
        } else if length > MAX_KEYED_CHARS {
            // The last key is for listeners that use key events only to detect a change.
            1
        } else {
            length
        };
        let mut inserted: String = text.chars().take(length - key_count).collect();
        for character in text.chars().skip(length - key_count) {
            let Some(chord) = Chord::typing(character) else {
                inserted.push(character);
                continue;
            };
            if !inserted.is_empty() {
                events.push(keyboard.insert_text(&inserted));
                inserted.clear();
            }
            events.extend(keyboard.tap(chord));
            if may_be_boxes {
                self.dispatch_input(std::mem::take(&mut events)).await?;
                let result = self.tab.call_page(self.call, document, WaitForNextBox {}).await;
                if self.ignore_interruption(result)?.is_none() {
                    return Ok(());
                }
            }
        }
        if !inserted.is_empty() {
            events.push(keyboard.insert_text(&inserted));
        }
        self.dispatch_input(events).await
    }

    /// Types keys into a focused element that is not a field: a game, a terminal, a list.
    pub(super) async fn type_keys(&self, text: &str) -> Result<()> {
        let keyboard = &self.tab.keyboard;
        let enter = Chord::parse("Enter", 0)?;
        let mut events = Vec::new();
        for character in text.chars() {
            match Chord::typing(character) {
                Some(chord) => events.extend(keyboard.tap(chord)),
                None if character == '\n' => events.extend(keyboard.tap(enter)),
                None => events.push(keyboard.insert_text(&character.to_string())),
            }
        }
        self.dispatch_input(events).await
    }

    /// Checks the fields that were set again, because setting one may have changed or emptied another.
    pub(super) async fn recheck_fields(&self, lines: &mut Vec<String>) -> Result<()> {
        for document in self.tracker.documents() {
            if self.tab.frames.find_document(&document.id).is_none() || self.tab.navigation().is_pending() {
                continue;
            }
            let result = self.tab.call_page(self.call, document, ListChangedFields {}).await;
            let changed_fields = self.ignore_interruption(result)?.unwrap_or_default();
            for info in changed_fields {
                let view = get_frame_view(self.call, &self.tab, document).await?;
                let field = self.register(&view.resolve_element(info));
                let label = field.label();
                let value = field.states.value.as_deref().unwrap_or_default();
                if value.is_empty() {
                    return Err(Error::new(ErrorKind::Rejected, format!("the page emptied {label} after it was set")));
                }
                let value = quote_truncated(value, MAX_SHOWN_VALUE_LENGTH);
                if field.states.option_count.is_some() {
                    let message = format!("the page changed {label} to {value} after it was set");
                    return Err(Error::new(ErrorKind::Rejected, message));
                }
                lines.push(format!("the page then changed {label} to {value}"));
            }
        }
        Ok(())
    }

    /// The field's current value, as the end of a summary. A rejected value is an error.
    pub(super) async fn read_value(&self, typed: &TypedText) -> Result<String> {
        if self.tab.navigation().is_pending() {
            return Ok(UNVERIFIED.into());
        }
        let result = self.tab.call_page(self.call, &typed.document, ReadTypedValue {}).await;
        let Some(actual) = self.ignore_interruption(result)? else { return Ok(UNVERIFIED.into()) };
        self.verify_value(typed, actual).await
    }

    /// Like [`Self::read_value`], before the page has settled.
    pub(super) async fn read_value_immediately(&self, mut typed: TypedText) -> Result<String> {
        match typed.immediate_value.take() {
            Some(actual) => self.verify_value(&typed, actual).await,
            None => self.read_value(&typed).await,
        }
    }

    async fn verify_value(&self, typed: &TypedText, actual: TypedValue) -> Result<String> {
        let TypedValue { value, box_count, is_removed, new_active_element } = actual;
        let shown =
            quote_truncated(if typed.is_secret && !value.is_empty() { MASK } else { &value }, MAX_SHOWN_VALUE_LENGTH);
        let boxes = if box_count > 1 { format!(" over {box_count} boxes") } else { String::new() };
        let reject = |problem: String| Err(Error::new(ErrorKind::Rejected, format!("{} {problem}", typed.label)));
        let has_changed = value != typed.previous_value;
        let is_expected = match &typed.expected_value {
            Some(expected) => {
                *expected == value
                    || (typed.is_editor && normalize_whitespace(expected) == normalize_whitespace(&value))
            }
            None => has_changed && value.contains(&typed.text),
        };
        if is_expected {
            return Ok(format!(" = {shown}{boxes}"));
        }
        if let Some(info) = new_active_element {
            let view = get_frame_view(self.call, &self.tab, &typed.document).await?;
            let focused = self.register(&view.resolve_element(info));
            return reject(format!("lost the focus to {}, so typing stopped; it holds {shown}", focused.label()));
        }
        let is_reformatted = match &typed.expected_value {
            Some(expected) => is_reformatting(expected, &value),
            None => has_changed && fold_content(&value).contains(&fold_content(&typed.text)),
        };
        if is_removed {
            Ok(" (unverified: the page then removed it)".into())
        } else if is_reformatted {
            Ok(format!(" = {shown}{boxes} (the page reformatted it)"))
        } else if value.is_empty() || !has_changed {
            reject(format!("did not keep the text; it holds {shown}"))
        } else if let Some(expected) = typed.expected_value.as_ref().filter(|expected| expected.starts_with(&value)) {
            let kept_count = value.chars().count();
            let sent_count = expected.chars().count();
            reject(format!("kept only {kept_count} of {sent_count} characters; it holds {shown}{boxes}"))
        } else {
            reject(format!("changed the text that was typed; it holds {shown}{boxes}"))
        }
    }
}

/// The letters and digits of `text`, in lower case.
fn fold_content(text: &str) -> String {
    text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

/// Whether `actual` differs from `expected` only by separators, letter case or the notation of a number.
fn is_reformatting(expected: &str, actual: &str) -> bool {
    let parse_number = |text: &str| {
        let digits: String = text.chars().filter(|c| c.is_alphanumeric() || ".-".contains(*c)).collect();
        // A leading zero marks an identifier, such as a postal code, and is content.
        let is_identifier = digits.starts_with('0') && digits[1..].starts_with(|c: char| c.is_ascii_digit());
        digits.parse::<f64>().ok().filter(|_| !is_identifier)
    };
    if let (Some(expected_number), Some(actual_number)) = (parse_number(expected), parse_number(actual)) {
        // Digits alone may be regrouped, unless a decimal point changes their value: 1234 is not 12.34.
        let has_fraction = actual.rsplit_once('.').is_some_and(|(_, fraction)| fraction.len() < 3);
        let is_regrouped =
            expected.chars().all(|c| c.is_ascii_digit()) && fold_content(actual) == expected && !has_fraction;
        return is_regrouped || (expected_number == actual_number && expected.len() <= MAX_EXACT_NUMBER_LENGTH);
    }
    let is_truncated = expected.trim_end().len() > actual.len() && expected.starts_with(actual);
    !actual.is_empty() && !is_truncated && fold_content(expected) == fold_content(actual)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn separators_and_case_are_formatting_and_lost_content_is_not() {
        for (expected, actual, is_formatting) in [
            ("4155550123", "(415) 555-0123", true),
            ("de89 3704", "DE893704", true),
            ("1234", "12.34", false),
            ("1234.5", "$1,234.50", true),
            ("4155550123", "(155) 012-3554", false),
            ("12.5", "125", false),
            ("-5", "5", false),
            ("01234", "1234", false),
            ("Hello!", "Hello", false),
        ] {
            assert_eq!(is_reformatting(expected, actual), is_formatting, "{expected} to {actual}");
        }
    }
}
