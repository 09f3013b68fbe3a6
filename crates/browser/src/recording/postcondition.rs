//! Chooses text that shows a step's effect: absent before it, and the same in every run. No I/O.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use tabd_protocol::text::{MASK, normalize_whitespace};

const MAX_TEXT_BYTES: usize = 80;
/// Shorter text is used only where there is no other.
const PREFERRED_TEXT_BYTES: usize = 6;
const MAX_CANDIDATES: usize = 200;
const MAX_WINDOWS: usize = 40;

/// Times, dates, durations and generated identifiers. Counts, prices and quantities are not among them.
static VOLATILE: LazyLock<Regex> = LazyLock::new(|| {
    let month = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?";
    let day = r"\d{1,2}(st|nd|rd|th)?\.?";
    let weekday = r"((mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?";
    let patterns = [
        r"\d{4}-\d\d-\d\d(T[\d:.]+Z?)?|\b\d{1,4}[/.]\d{1,2}[/.]\d{2,4}\b".into(),
        format!(r"\b{weekday}({month} {day}|{day} {month})(,? \d{{4}})?\b"),
        r"\b\d{1,2}:\d\d(:\d\d(\.\d+)?)?( ?[ap]\.?m\b\.?)?".into(),
        r"\b(\d+|an?|a few) ?[a-z]+ ago\b|\bjust now\b".into(),
        r"\b\d+([.,]\d+)? ?(ms|µs|s|secs?|seconds?|milliseconds?)\b".into(),
        r"#\d+\b|\b(id|no\.|number|pk):? ?\d+\b|\(\d+\)”".into(),
        // Amounts of money match first, so that their digits are not taken for an identifier.
        r"(?<amount>[$€£¥] ?\d[\d,.]*|\b\d[\d,]*\.\d\d\b)".into(),
        r"[\w-]*\d{4}[\w-]*|\b(?<token>[a-z\d][\w-]{6,})\b".into(),
    ];
    Regex::new(&format!("(?i){}|{MASK}", patterns.join("|"))).expect("the patterns are constant")
});

static PROGRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)ing\b.{0,20}(…|\.\.\.)$|^loading\b").expect("the pattern is constant"));

/// A hash or a random id has digits among its letters, unlike `iphone15`.
fn is_generated_token(token: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    token
        .trim_end_matches(is_digit)
        .trim_start_matches(is_digit)
        .split('-')
        .any(|part| part.contains(is_digit) && part.len() >= 4)
}

fn find_volatile_ranges(text: &str, typed_values: &[String]) -> Vec<Range<usize>> {
    let select = |found: regex::Captures| {
        let whole = found.get_match();
        let is_steady = found.name("amount").is_some()
            || found.name("token").is_some_and(|token| !is_generated_token(token.as_str()))
            || typed_values.iter().any(|typed| typed.contains(whole.as_str()));
        (!is_steady).then(|| whole.range())
    };
    VOLATILE.captures_iter(text).filter_map(select).collect()
}

pub fn has_volatile_value(text: &str) -> bool {
    !find_volatile_ranges(text, &[]).is_empty()
}

fn split_at_volatile_values<'a>(text: &'a str, typed_values: &[String]) -> Vec<&'a str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for range in find_volatile_ranges(text, typed_values) {
        parts.push(&text[start..range.start]);
        start = range.end;
    }
    parts.push(&text[start..]);
    parts
}

/// A page error with `*` for what differs between runs, the numeric segments of a path included.
pub fn to_error_pattern(description: &str) -> String {
    let pattern = split_at_volatile_values(description, &[]).join("*");
    let is_id = |segment: &str| !segment.is_empty() && segment.chars().all(|c| c.is_ascii_digit());
    pattern.split('/').map(|segment| if is_id(segment) { "*" } else { segment }).collect::<Vec<_>>().join("/")
}

/// The visible text of a page before a step.
pub struct PageText<'a> {
    lines: HashSet<&'a str>,
    /// In lower case, on one line.
    joined: String,
}

impl<'a> PageText<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { lines: text.lines().collect(), joined: normalize_whitespace(text).to_lowercase() }
    }

    /// The longest part of `text` that this page lacks and that has no volatile value.
    pub fn find_absent_part(&self, text: &str, typed_values: &[String]) -> Option<String> {
        let text = normalize_whitespace(text);
        let mut parts = split_at_volatile_values(text.trim_end_matches('…'), typed_values);
        parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
        let windows = parts.into_iter().flat_map(|part| {
            // A volatile value leaves its punctuation behind.
            let part = part.trim_start_matches(|c: char| c.is_whitespace() || ",.:;)”’\"".contains(c));
            let part = part.trim_end_matches(|c: char| c.is_whitespace() || ",(“‘\"".contains(c));
            let starts = std::iter::once(0).chain(part.match_indices(' ').map(|(index, _)| index + 1));
            starts.take(MAX_WINDOWS).map(move |start| {
                let rest = &part[start..];
                let window = &rest[..rest.floor_char_boundary(MAX_TEXT_BYTES)];
                window.rsplit_once(' ').filter(|_| window.len() < rest.len()).map_or(window, |(words, _)| words)
            })
        });
        let is_usable =
            |window: &&str| window.contains(char::is_alphanumeric) && !self.joined.contains(&window.to_lowercase());
        windows.into_iter().find(is_usable).map(String::from)
    }

    /// New text: a prominent one, else one that repeats what was typed, else any.
    pub fn find_new_text(
        &self,
        text: &str,
        prominent: &[&str],
        typed_values: &[String],
        is_other_page: bool,
    ) -> Option<String> {
        let repeats_input = |line: &&str| typed_values.iter().any(|typed| typed.len() > 2 && line.contains(typed));
        let new_lines = text.lines().filter(|line| !self.lines.contains(line)).take(MAX_CANDIDATES);
        let (repeated, others): (Vec<&str>, Vec<&str>) = new_lines.partition(repeats_input);
        let candidates = prominent.iter().copied().chain(repeated).chain(others.into_iter().filter(|_| !is_other_page));
        let visible = normalize_whitespace(text);
        let parts = candidates
            .filter(|line| !PROGRESS.is_match(line))
            .filter_map(|line| self.find_absent_part(line, typed_values));
        parts.filter(|part| visible.contains(part)).min_by_key(|part| part.len() < PREFERRED_TEXT_BYTES)
    }

    /// Two lines that have become neighbours, as after a sort or a removal.
    pub fn find_new_order(
        &self,
        text: &str,
        typed_values: &[String],
        is_label: impl Fn(&str) -> bool,
    ) -> Option<String> {
        let lines: Vec<&str> = text.lines().collect();
        let pairs = lines
            .array_windows()
            .filter(|pair: &&[&str; 2]| pair.iter().all(|line| self.lines.contains(line) && *line != "\0"));
        let (with_label, others): (Vec<&[&str; 2]>, Vec<&[&str; 2]>) =
            pairs.take(MAX_CANDIDATES).partition(|pair| pair.iter().any(|line| is_label(line)));
        others
            .into_iter()
            .chain(with_label)
            .find_map(|[first, second]| self.find_absent_part(&format!("{first} {second}"), typed_values))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(before: &str, after: &str) -> Option<String> {
        PageText::new(before).find_new_text(after, &[], &["SKU-20271".into()], false)
    }

    #[test]
    fn counts_and_prices_stay_and_generated_values_go() {
        for (before, after, expected) in [
            ("Total: none", "Total: 3", "Total: 3"),
            ("Total $0.00", "Total $1299.00", "Total $1299.00"),
            ("", "Order #4711 was placed on Jan 2, 2027", "was placed on"),
            ("", "Created commit 3fa9c1e2 in 12 ms", "Created commit"),
            ("", "Added SKU-20271 and iphone15", "Added SKU-20271 and iphone15"),
            ("Draft", "Saving…\nSaved at 10:42 AM", "Saved at"),
        ] {
            assert_eq!(find(before, after).as_deref(), Some(expected));
        }
    }

    #[test]
    fn text_that_was_there_before_is_never_chosen() {
        assert_eq!(find("Saved at 10:41", "Saved at 10:42"), None);
        assert_eq!(find("Nothing was saved yet", "Saved"), None);
        let long = "word ".repeat(30);
        assert!(find(&format!("{long}old"), &format!("{long}new")).unwrap().ends_with("word new"));
    }

    #[test]
    fn a_sort_is_shown_by_its_new_neighbours() {
        assert_eq!(
            PageText::new("Pear\nApple").find_new_order("Apple\nPear", &[], |_| false).as_deref(),
            Some("Apple Pear")
        );
        assert_eq!(PageText::new("Pear\nApple").find_new_order("Pear\nApple", &[], |_| false), None);
    }

    #[test]
    fn an_error_pattern_has_wildcards_for_ids() {
        assert_eq!(to_error_pattern("500 POST /orders/17/items"), "500 POST /orders/*/items");
    }
}
