//! Writing page text into answers so that it stays text.

use std::borrow::Cow;
use std::fmt::Write;

/// What stands in place of a secret.
pub const MASK: &str = "•••";

/// Characters that could move a terminal's cursor, start a line or reorder one.
fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn push_escaped(out: &mut String, c: char) {
    match c {
        '\n' => out.push_str("\\n"),
        '\t' => out.push_str("\\t"),
        '\r' => out.push_str("\\r"),
        c if is_unsafe(c) => _ = write!(out, "\\u{:04x}", c as u32),
        c => out.push(c),
    }
}

/// `text` in double quotes, on one line; the result is a JSON string.
pub fn quote(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    out.push('"');
    for c in text.chars() {
        if matches!(c, '"' | '\\') {
            out.push('\\');
        }
        push_escaped(&mut out, c);
    }
    out.push('"');
    out
}

/// [`quote`] of at most `max_bytes` of `text`.
pub fn quote_truncated(text: &str, max_bytes: usize) -> String {
    quote(&truncate(text, max_bytes))
}

/// At most `max_bytes` of `text` on one line, unquoted: for URLs and names.
pub fn escape_truncated(text: &str, max_bytes: usize) -> String {
    let mut out = String::new();
    truncate(text, max_bytes).chars().for_each(|c| push_escaped(&mut out, c));
    out
}

/// `text` with its lines and tabs, and nothing else that a terminal would obey.
pub fn escape_controls(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        if matches!(c, '\n' | '\t') { out.push(c) } else { push_escaped(&mut out, c) }
    }
    out
}

/// The first `max_bytes` of `text`, with `…` if that is not all.
pub fn truncate(text: &str, max_bytes: usize) -> Cow<'_, str> {
    if text.len() <= max_bytes {
        return text.into();
    }
    format!("{}…", &text[..text.floor_char_boundary(max_bytes)]).into()
}

/// A block of text within a budget, saying how to get the rest.
pub fn block(text: &str, max_bytes: usize, how: &str) -> String {
    let end = text.floor_char_boundary(max_bytes);
    match text.len() - end {
        0 => escape_controls(text),
        rest => format!("{}…\n({} more: {how})", escape_controls(&text[..end]), size(rest as u64)),
    }
}

/// How many of the first lines fit, and at least one.
pub fn count_lines_within(lines: &[String], max_bytes: usize) -> usize {
    let mut used = 0;
    let fits = |line: &&String| {
        used += line.len() + 1;
        used <= max_bytes
    };
    lines.iter().take_while(fits).count().max(1).min(lines.len())
}

/// As many whole lines as fit, then a count of the others and how to get them.
pub fn lines_within(lines: &[String], max_bytes: usize, how: &str) -> String {
    let kept = count_lines_within(lines, max_bytes);
    let mut text = lines[..kept].join("\n");
    if kept < lines.len() {
        _ = write!(text, "\n({} more: {how})", lines.len() - kept);
    }
    text
}

pub fn normalize_whitespace(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// "1 tab", "2 tabs".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn size(bytes: u64) -> String {
    match bytes {
        0..1000 => format!("{bytes} B"),
        1000..1_000_000 => format!("{:.1} KB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn quoted_text_is_one_safe_line_that_decodes_to_itself(text in "[a \"\\\\\n\r\t\u{1b}\u{85}\u{2028}\u{202e}é👩]{0,11}") {
            let quoted = quote(&text);
            assert!(!quoted.chars().any(is_unsafe), "{quoted:?}");
            assert_eq!(serde_json::from_str::<String>(&quoted).unwrap(), text);
        }
    }

    #[test]
    fn budgets_say_what_they_cut() {
        assert_eq!(truncate("añb", 2), "a…");
        assert_eq!(block("abcdef", 2, "ask"), "ab…\n(4 B more: ask)");
        assert_eq!(lines_within(&["aa".into(), "bb".into(), "cc".into()], 6, "ask"), "aa\nbb\n(1 more: ask)");
    }
}
