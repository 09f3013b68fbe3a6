//! Matches a recorded fingerprint against candidates, rejecting uncertain matches. No I/O.

use std::collections::BTreeSet;

use tabd_protocol::methods::Fingerprint;

/// Synonym groups. Each phrase is normalized to the first of its group.
const SYNONYMS: &[&[&str]] = &[
    &["login", "log in", "sign in", "signin", "log on"],
    &["logout", "log out", "sign out", "signout"],
    &["register", "sign up", "signup", "create account"],
    &["delete", "remove"],
    &["cart", "basket", "bag"],
    &["checkout", "check out"],
    &["email", "e mail"],
    &["username", "user name"],
    &["phone", "telephone"],
    &["next", "continue"],
    &["search", "find"],
    &["edit", "modify"],
    &["settings", "preferences"],
    &["postcode", "zip code", "postal code", "zip"],
];
/// Words that do not affect a control's meaning.
const STOP_WORDS: &str =
    "a an the my your our this now here please to changes item address number full enter required optional";
/// Words whose addition or removal changes a control's meaning.
const SIGNIFICANT_WORDS: &str = "all every not no dont never and as without draft later cancel delete discard reset undo clear close back \
                        previous next pay buy publish send archive logout login register disable enable block report reject \
                        accept approve add edit copy duplicate account permanently confirm repeat new old current first last \
                        billing shipping from start end min max";

/// Returns the roles that are interchangeable with `role`, separated by `|`.
pub fn get_compatible_roles(role: &str) -> &str {
    match role {
        "button" | "link" => "button|link",
        "textbox" | "searchbox" => "textbox|searchbox",
        "checkbox" | "switch" => "checkbox|switch",
        other => other,
    }
}

fn normalize_words(text: &str) -> String {
    let letters = text.to_lowercase().replace(['\'', '’'], "");
    format!(
        " {} ",
        letters.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    )
}

fn extract_keywords(name: &str) -> BTreeSet<String> {
    let rewrite = |text: String, group: &&[&str]| {
        group[1..].iter().fold(text, |text, phrase| text.replace(&format!(" {phrase} "), &format!(" {} ", group[0])))
    };
    let text = SYNONYMS.iter().fold(normalize_words(name), rewrite);
    text.split_whitespace()
        .filter(|word| STOP_WORDS.split(' ').all(|filler| filler != *word))
        .map(String::from)
        .collect()
}

/// Whether `candidate` is in the recorded row. Compares whole words: "user1" does not match "user10".
pub fn is_in_row(recorded: &Fingerprint, candidate: &Fingerprint) -> bool {
    let Some(row) = &recorded.row else { return true };
    if candidate.row.as_ref() == Some(row) {
        return true;
    }
    let row = normalize_words(row);
    let [recorded_context, current_context] =
        [recorded, candidate].map(|item| normalize_words(item.context.as_deref().unwrap_or_default()));
    // "Sofa" does not match "Sofa bed" or "Corner Sofa", unless the recorded context had the adjacent word.
    let was_recorded = |word: Option<&str>| {
        word.is_none_or(|word| {
            !word.chars().all(char::is_alphabetic) || recorded_context.contains(&format!(" {word} "))
        })
    };
    current_context.split_once(&row).is_some_and(|(head, tail)| {
        was_recorded(head.split_whitespace().last()) && was_recorded(tail.split_whitespace().next())
    })
}

/// Scores `candidate` against `recorded`; higher is better. Returns `None` if it is not a safe match.
fn score_candidate(recorded: &Fingerprint, candidate: &Fingerprint) -> Option<u8> {
    let shares_attribute = |kinds: &[&str]| {
        recorded
            .marks
            .iter()
            .any(|mark| kinds.iter().any(|kind| mark.starts_with(kind)) && candidate.marks.contains(mark))
    };
    let has_same_identifier = shares_attribute(&["testid=", "id=", "name=", "href="]);
    let has_different_href =
        [recorded, candidate].iter().all(|item| item.marks.iter().any(|mark| mark.starts_with("href=")))
            && !shares_attribute(&["href="]);
    let old = extract_keywords(&recorded.name);
    let new = extract_keywords(&candidate.name);
    let differing: Vec<&String> = old.symmetric_difference(&new).collect();
    let is_significant = |word: &&String| {
        word.contains(|c: char| c.is_ascii_digit()) || SIGNIFICANT_WORDS.split(' ').any(|item| item == *word)
    };
    let was_other_element = candidate.name != recorded.name && recorded.others.contains(&candidate.name);
    if !is_in_row(recorded, candidate) || was_other_element || differing.iter().any(is_significant) {
        return None;
    }
    let context_words = extract_keywords(&format!(
        "{} {}",
        recorded.heading.as_deref().unwrap_or_default(),
        recorded.row.as_deref().unwrap_or_default()
    ));
    let overlaps = old.intersection(&new).next().is_some();
    let is_field =
        !["button", "link", "generic", "menuitem", "tab", "option", "radio"].contains(&recorded.role.as_str());
    let is_same_section = recorded.heading == candidate.heading;
    // If the query needed a scope to be unique, an element with the same name in another section does not match.
    let was_scoped = recorded.row.is_none()
        && recorded.query.as_ref().is_some_and(|query| query.contains(">>") || query.contains("nth="));
    if was_scoped && !has_same_identifier && (!is_same_section || recorded.context != candidate.context) {
        return None;
    }
    let name_score =
        if differing.is_empty() && !old.is_empty() && (!has_different_href || recorded.name == candidate.name) {
            4
        } else if (has_same_identifier && (overlaps || is_field || old.is_empty() || new.is_empty()))
            || (overlaps && !has_different_href && differing.iter().all(|word| context_words.contains(*word)))
            || (is_field && shares_attribute(&["placeholder="]))
        {
            2
        } else {
            return None;
        };
    Some(
        name_score
            + 4 * u8::from(has_same_identifier)
            + 2 * u8::from(is_same_section)
            + u8::from(recorded.role == candidate.role),
    )
}

/// Returns the best candidate, if it leads the runner-up by at least 2 points.
pub fn select_candidate<'a>(recorded: &Fingerprint, candidates: &'a [Fingerprint]) -> Option<&'a Fingerprint> {
    let mut ranked: Vec<(u8, &Fingerprint)> =
        candidates.iter().filter_map(|candidate| Some((score_candidate(recorded, candidate)?, candidate))).collect();
    ranked.sort_by_key(|(score, _)| std::cmp::Reverse(*score));
    match ranked.as_slice() {
        [(best, _), (second, _), ..] if best - second < 2 => None,
        ranked => ranked.first().map(|(_, best)| *best),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn button(name: &str) -> Fingerprint {
        Fingerprint { role: "button".into(), name: name.into(), marks: vec!["id=go".into()], ..Fingerprint::default() }
    }

    #[test]
    fn synonyms_match_and_changed_meanings_do_not() {
        for (old, new, heals) in [
            ("Log in", "Sign in", true),
            ("Save", "Save changes", true),
            ("Add to cart", "Add to basket", true),
            ("Save", "Save and publish", false),
            ("Save", "Delete", false),
            ("Delete", "Delete all", false),
            ("Pay $10", "Pay $1000", false),
            ("Subscribe", "Unsubscribe", false),
        ] {
            assert_eq!(select_candidate(&button(old), &[button(new)]).is_some(), heals, "{old} to {new}");
        }
    }

    #[test]
    fn element_in_another_row_is_rejected() {
        let create_row_button = |context: &str| {
            let first_cell = context.rsplit_once(' ').map(|(title, _)| title.into());
            Fingerprint { row: first_cell, context: Some(context.into()), ..button("Delete") }
        };
        assert!(
            select_candidate(
                &create_row_button("Sofa 2"),
                &[create_row_button("Sofa bed 2"), create_row_button("Sofas 2"), create_row_button("Lamp 2")]
            )
            .is_none()
        );
        assert!(
            select_candidate(&create_row_button("Sofa 2"), &[create_row_button("Lamp 2"), create_row_button("Sofa 3")])
                .is_some()
        );
    }

    #[test]
    fn equally_scored_candidates_are_rejected() {
        assert!(select_candidate(&button("Save"), &[button("Save"), button("Save")]).is_none());
    }

    #[test]
    fn candidate_in_the_recorded_section_is_preferred() {
        let in_section = |heading: &str| Fingerprint { heading: Some(heading.into()), ..button("Save") };
        let candidates = [in_section("Billing"), in_section("Profile")];
        let selected = select_candidate(&in_section("Profile"), &candidates).unwrap();
        assert_eq!(selected.heading.as_deref(), Some("Profile"));
    }
}
