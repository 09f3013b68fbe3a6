//! Scores a name from an instruction against an element.

use tabd_protocol::element::Element;

/// Omitting one of these words changes a name's meaning.
const SIGNIFICANT_WORDS: [&str; 16] = [
    "delete", "remove", "not", "no", "don", "cancel", "clear", "reset", "discard", "erase", "disable", "out", "all",
    "pay", "buy", "and",
];
const STOP_WORDS: [&str; 8] = ["the", "a", "an", "my", "your", "for", "of", "this"];
const MAX_OMITTED_WORDS: usize = 3;

/// Ordered from best to worst match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchScore {
    Exact,
    /// Equal, ignoring whitespace and punctuation.
    Normalized,
    /// Equal to the element's placeholder, markup or type.
    Alias,
    /// The element's name plus words from its context.
    WithContext,
    /// Covers most of the element's name.
    Partial,
}

/// Splits `text` into lowercase singular terms, without stop words.
pub fn extract_terms(text: &str) -> Vec<String> {
    let singular = |word: &str| match word.strip_suffix('s') {
        Some(stem) if stem.len() > 2 && !stem.ends_with('s') => stem.to_owned(),
        _ => word.to_owned(),
    };
    let lower = text.to_lowercase();
    lower
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty() && !STOP_WORDS.contains(word))
        .map(singular)
        .collect()
}

fn strip_punctuation(text: &str) -> String {
    text.to_lowercase().chars().filter(|c| c.is_alphanumeric() || "+#".contains(*c)).collect()
}

pub fn trim_label(name: &str) -> &str {
    name.trim_end_matches([':', '*', ' '])
}

pub fn has_terms(text: &str, expected: &[String]) -> bool {
    let actual = extract_terms(text);
    !expected.is_empty() && expected.iter().all(|term| actual.contains(term))
}

/// Scores `name` against `label` only.
pub fn match_label(name: &str, label: &str) -> Option<MatchScore> {
    let expected = extract_terms(name);
    let actual = extract_terms(label);
    let omitted: Vec<&String> = actual.iter().filter(|term| !expected.contains(term)).collect();
    // A single term may match a short label; a long label requires consecutive terms.
    let covers_most_terms = omitted.len() <= MAX_OMITTED_WORDS
        || (expected.len() > 1 && actual.windows(expected.len()).any(|run| run == expected));
    if trim_label(label).to_lowercase() == trim_label(name).to_lowercase() {
        Some(MatchScore::Exact)
    } else if expected.is_empty() {
        None
    } else if strip_punctuation(label) == strip_punctuation(name) {
        Some(MatchScore::Normalized)
    } else if actual == expected {
        Some(MatchScore::Alias)
    } else if !has_terms(label, &expected) || !covers_most_terms {
        None
    } else {
        omitted.iter().all(|term| !SIGNIFICANT_WORDS.contains(&term.as_str())).then_some(MatchScore::Partial)
    }
}

/// Lists the element's alternative names.
fn list_aliases(element: &Element) -> Vec<&str> {
    let states = &element.states;
    let is_search = element.role == "searchbox";
    let adjacent_text = element.context.as_deref().filter(|_| element.text.is_empty());
    let markup = states.markup.as_deref().map(|markup| markup.trim_start_matches(['#', '.']));
    let all = [
        states.placeholder.as_deref(),
        markup,
        states.testid.as_deref(),
        states.input_type.as_deref(),
        adjacent_text,
        is_search.then_some("search"),
    ];
    let is_close_button =
        ["close", "×", "✕", "x"].contains(&element.text.to_lowercase().as_str()) && element.role == "button";
    all.into_iter().flatten().chain(["close", "x", "cross"].into_iter().filter(|_| is_close_button)).collect()
}

pub fn match_element(name: &str, element: &Element) -> Option<MatchScore> {
    let by_alias = list_aliases(element)
        .into_iter()
        .filter_map(|alias| match_label(name, alias))
        .min()
        .map(|score| score.max(MatchScore::Alias));
    let with_context = || {
        let actual = extract_terms(&element.text);
        let expected = extract_terms(name);
        let rest: Vec<String> = expected.iter().filter(|term| !actual.contains(term)).cloned().collect();
        (has_terms(name, &actual) && has_terms(element.context.as_deref()?, &rest)).then_some(MatchScore::WithContext)
    };
    // A field's label is often a sentence, and a page has few fields.
    let in_label = (element.states.value.is_some() && has_terms(&element.text, &extract_terms(name)))
        .then_some(MatchScore::Partial);
    [match_label(name, &element.text), in_label, by_alias, with_context()].into_iter().flatten().min()
}

/// Returns the items with the minimum `key`, and that minimum.
pub fn filter_minimum<T, K: Ord + Copy>(items: Vec<T>, key: impl Fn(&T) -> Option<K>) -> (Vec<T>, Option<K>) {
    let keys: Vec<Option<K>> = items.iter().map(key).collect();
    let best = keys.iter().flatten().min().copied();
    (items.into_iter().zip(keys).filter(|(_, key)| key.is_some() && *key == best).map(|(item, _)| item).collect(), best)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn partial_name_matches_unless_omitted_words_are_significant() {
        for (name, label, expected) in [
            ("username", "Username:", Some(MatchScore::Exact)),
            ("login", "Log in", Some(MatchScore::Normalized)),
            ("C", "C++", Some(MatchScore::Alias)),
            ("cart", "Cart (1)", Some(MatchScore::Partial)),
            ("account", "Delete account", None),
            ("save", "Save and publish", None),
            ("row 2", "Row 21", None),
        ] {
            assert_eq!(match_label(name, label), expected, "{name}");
        }
    }
}
