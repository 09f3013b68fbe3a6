//! Parses natural-language key names.

use super::tokens::{Token, TokenSlice};

const NAMED_KEYS: [(&str, &str); 15] = [
    ("enter|return", "Enter"),
    ("tab", "Tab"),
    ("esc|escape", "Escape"),
    ("space|spacebar|space bar", "Space"),
    ("backspace", "Backspace"),
    ("delete|del", "Delete"),
    ("home", "Home"),
    ("end", "End"),
    ("page up|pageup|pgup", "PageUp"),
    ("page down|pagedown|pgdn", "PageDown"),
    ("up|up arrow|arrow up|arrowup", "ArrowUp"),
    ("down|down arrow|arrow down|arrowdown", "ArrowDown"),
    ("left|left arrow|arrow left|arrowleft", "ArrowLeft"),
    ("right|right arrow|arrow right|arrowright", "ArrowRight"),
    ("slash|forward slash", "/"),
];
const MODIFIERS: [(&str, &str); 4] =
    [("ctrl|control", "Control"), ("alt|option", "Alt"), ("shift", "Shift"), ("cmd|command|meta", "Meta")];
const NUMBERS: [&str; 10] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const MAX_REPEAT_COUNT: usize = 50;

#[derive(Debug, Clone, PartialEq)]
pub struct Key {
    /// In the format of `browser_press_key`.
    pub chord: String,
    /// The name cannot refer to a button, unlike "press Delete".
    pub is_unambiguous: bool,
}

fn find_key_name(table: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    table.iter().find(|(names, _)| names.split('|').any(|item| item == name)).map(|(_, key)| *key)
}

/// Strips a suffix such as "twice" or "3 times". Returns the remaining tokens and the count.
pub fn parse_repeat_count(tokens: &[Token]) -> (&[Token], usize) {
    let counted = || {
        let (number, rest) = tokens.strip_suffix_phrase("times")?.split_last()?;
        let spelled = NUMBERS.iter().position(|item| *item == number.key).map(|index| index + 1);
        Some((rest, spelled.or(number.key.parse().ok()).filter(|times| (1..=MAX_REPEAT_COUNT).contains(times))?))
    };
    let named = |phrase: &str, times: usize| tokens.strip_suffix_phrase(phrase).map(|rest| (rest, times));
    named("once", 1).or(named("twice", 2)).or_else(counted).unwrap_or((tokens, 1))
}

pub fn parse_key(tokens: &[Token]) -> Option<Key> {
    let named = tokens
        .trim_start_phrases("the|key|letter|shortcut")
        .trim_end_phrases("key|keys|on the keyboard|on your keyboard|shortcut");
    let spelled = named.iter().map(|token| token.text.to_lowercase()).collect::<Vec<_>>().join(" ");
    let mut parts: Vec<&str> = match spelled.chars().count() {
        1 => vec![&spelled],
        _ => spelled.split(['+', '-', ' ']).filter(|part| !part.is_empty() && *part != "plus").collect(),
    };
    let modifiers: Vec<&str> = parts.iter().map_while(|part| find_key_name(&MODIFIERS, part)).collect();
    let name = parts.split_off(modifiers.len()).join(" ");
    let is_function =
        name.strip_prefix('f').and_then(|number| number.parse::<u8>().ok()).is_some_and(|n| (1..=12).contains(&n));
    let last = match find_key_name(&NAMED_KEYS, &name) {
        Some(key) => key.into(),
        None if is_function => name.to_uppercase(),
        None if name.chars().count() == 1 => name.clone(),
        None => return None,
    };
    let is_unambiguous = tokens.contains_phrase("key|keys|keyboard|arrow|shortcut")
        || !modifiers.is_empty()
        || is_function
        || ["Enter", "Tab", "Escape", "Space", "PageUp", "PageDown"].contains(&last.as_str());
    Some(Key { chord: modifiers.into_iter().chain([last.as_str()]).collect::<Vec<_>>().join("+"), is_unambiguous })
}
