//! Parses element descriptions such as "the second Delete button in the Sofa row".

use super::tokens::{Token, TokenSlice, join_words};

pub const FIELDS: &str = "textbox|searchbox|combobox|spinbutton";
pub const TOGGLES: &str = "checkbox|switch|radio|menuitemcheckbox|menuitemradio";
const PRESSABLE: &str = "button|link|generic|menuitem|tab|image|treeitem|option";
const ARTICLES: &str = "the|a|an|that|this|my";
const NAME_PREFIXES: &str = "labeled|labelled|named|called|titled|marked|that says|which says|that reads|saying|reading|with the text|\
    with text|with the label|with label|with the placeholder|with placeholder";
const LOCATION_PREFIXES: &str =
    "in|on|for|of|next to|beside|by|under|below|inside|within|from|at|near|to|up in|over in|down in|over on|down at";
const ORDINALS: [&str; 10] = [
    "first|1st",
    "second|2nd",
    "third|3rd",
    "fourth|4th",
    "fifth|5th",
    "sixth|6th",
    "seventh|7th",
    "eighth|8th",
    "ninth|9th",
    "tenth|10th",
];
/// The sentinel position for "middle".
pub const MIDDLE: i64 = i64::MAX;
/// Appearance adjectives, which are optional if the name alone matches one element.
const APPEARANCE_WORDS: &str =
    "big|large|small|little|main|red|green|blue|orange|grey|gray|yellow|black|white|round|plain|left|right";
/// Words that denote a page region and not a specific row.
const AREA_WORDS: &str = "top|bottom|left|right|corner|side|upper|lower|middle|centre|center|very|hand|left-hand|right-hand|top-right|\
    top-left|of|the|page|screen|window|here|this|main|site|content|area|list|form|table|bar|panel|pane|menu|section|contents|\
    filter|filters|at|on|in";

/// Maps nouns such as "button" to ARIA roles.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Kind {
    nouns: &'static str,
    pub roles: &'static str,
    /// Other roles that the nouns may refer to.
    pub related_roles: &'static str,
}

const fn define_kind(nouns: &'static str, roles: &'static str, related_roles: &'static str) -> Kind {
    Kind { nouns, roles, related_roles }
}

const KINDS: [Kind; 13] = [
    define_kind(
        "checkbox|check box|tickbox|tick box|check-box|toggle|switch|checkboxes",
        "checkbox|switch|menuitemcheckbox",
        "button|radio",
    ),
    define_kind("radio button|radio|radio option", "radio|menuitemradio", "checkbox"),
    define_kind("button|btn", "button", PRESSABLE),
    define_kind("link|hyperlink|anchor|breadcrumb|breadcrumb link", "link", PRESSABLE),
    define_kind(
        "field|input|textbox|text box|text field|text input|input field|input box|textarea|text area|bar|editor|form field",
        FIELDS,
        "listbox|slider",
    ),
    define_kind("box|boxes", "textbox|searchbox|combobox|spinbutton|checkbox|listbox", "switch|radio"),
    define_kind(
        "dropdown|drop-down|drop down|select|select box|select list|combobox|combo box|picker|selector|selection|list|listbox|list box|\
         dropdown menu|dropdown list|drop-down menu|drop-down list",
        "combobox|listbox",
        "button|generic",
    ),
    define_kind("menu", "menuitem|combobox|button", PRESSABLE),
    define_kind("tab", "tab", PRESSABLE),
    define_kind("slider", "slider", "spinbutton"),
    define_kind(
        "heading|header|section|title|section heading|column header|column heading|column",
        "heading|columnheader",
        PRESSABLE,
    ),
    define_kind("icon|image|logo|picture|thumbnail", "button|link|image|generic", PRESSABLE),
    define_kind(
        "option|item|entry|menu item|page|filter|result|card|tile|row|folder|file|chapter|docs|documentation|article|arrow",
        "option|menuitem|radio|checkbox|link|button|tab|treeitem|generic",
        PRESSABLE,
    ),
];

const LANDMARKS: [(&str, &str); 6] = [
    (
        "sidebar|side bar|side panel|side menu|nav|navbar|navigation|nav bar|breadcrumb|breadcrumbs|toc|table of contents",
        "navigation|complementary",
    ),
    ("header|banner|top bar|masthead", "banner"),
    ("footer", "contentinfo"),
    ("dialog|modal|popup|pop-up", "dialog|alertdialog"),
    ("toolbar|tool bar", "toolbar"),
    ("menu bar|menubar", "menubar"),
];

#[derive(Debug, Clone, PartialEq)]
pub enum Location {
    /// A page region: its landmark roles, if any, and whether it is at the top or the bottom.
    Area { roles: Option<&'static str>, is_top: Option<bool> },
    /// The row at this position, from 0, or from the end when negative.
    Row(i64),
    /// The row, card or section that contains this text.
    Named(String),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Phrase {
    pub name: String,
    /// `name` must match the element's entire name.
    pub requires_full_match: bool,
    pub kind: Option<Kind>,
    pub position: Option<i64>,
    pub location: Option<Location>,
}

fn parse_ordinal(tokens: &[Token]) -> Option<(i64, &[Token])> {
    let from_end = [("middle", MIDDLE), ("second to last|second-to-last|second last", -2), ("last|final", -1)];
    let all = from_end.into_iter().chain(ORDINALS.into_iter().zip(0..));
    all.into_iter().find_map(|(phrases, position)| Some((position, tokens.strip_prefix_phrase(phrases)?)))
}

fn is_possessive(token: &Token) -> bool {
    token.key.ends_with("'s") || token.key.ends_with("’s")
}

fn parse_location(tokens: &[Token]) -> Location {
    let tokens = tokens.trim_start_phrases(ARTICLES);
    let row = parse_ordinal(tokens)
        .filter(|(_, rest)| rest.strip_prefix_phrase("row").is_some())
        .map(|(position, _)| position);
    let numbered = tokens
        .strip_prefix_phrase("row|row number")
        .and_then(|rest| rest.first()?.key.parse::<i64>().ok())
        .filter(|row| *row > 0);
    let roles = LANDMARKS.iter().find(|(nouns, _)| tokens.contains_phrase(nouns));
    if let Some(position) = row.or(numbered.map(|row| row - 1)) {
        Location::Row(position)
    } else if tokens.trim_start_phrases(&format!("{AREA_WORDS}|{}", roles.map_or("the", |(nouns, _)| nouns))).is_empty()
    {
        let is_top =
            [("top|upper", true), ("bottom|lower", false)].into_iter().find(|(side, _)| tokens.contains_phrase(side));
        Location::Area { roles: roles.map(|(_, roles)| *roles), is_top: is_top.map(|(_, is_top)| is_top) }
    } else {
        // "Ada's post", and "the mail from Ada".
        let owner = tokens.iter().position(is_possessive).map(|index| &tokens[..=index]);
        let after_noun = tokens.get(1..).and_then(|rest| rest.strip_prefix_phrase("from|for|named|called"));
        let name = owner
            .or(after_noun)
            .unwrap_or(tokens)
            .trim_start_phrases("row|line|entry|card|for|of|with|the|containing|that says|called|named");
        let name = name.trim_end_phrases(
            "row|line|entry|card|section|item|filter|group|list|table|form|panel|box|heading|menu|tab",
        );
        Location::Named(
            join_words(if name.is_empty() { tokens } else { name })
                .trim_end_matches("'s")
                .trim_end_matches("’s")
                .into(),
        )
    }
}

fn extract_name(tokens: &[Token]) -> String {
    join_words(tokens.trim_start_phrases(ARTICLES))
}

/// Parses the interpretations of a description that has no location.
fn parse_head_phrases(tokens: &[Token]) -> Vec<Phrase> {
    let mut interpretations = vec![Phrase { name: join_words(tokens), requires_full_match: true, ..Phrase::default() }];
    let tokens = Some(tokens.trim_start_phrases(ARTICLES)).filter(|rest| !rest.is_empty()).unwrap_or(tokens);
    // Try "Last name" as a name first, then as a position.
    let positioned = parse_ordinal(tokens).map(|(position, rest)| (Some(position), rest));
    let plain = Some(tokens.trim_start_phrases(APPEARANCE_WORDS))
        .filter(|rest| rest.len() < tokens.len())
        .map(|rest| (None, rest));
    for (position, tokens) in [(None, tokens)].into_iter().chain(positioned).chain(plain) {
        let with_kind = |kind: &Kind| {
            let after = tokens.strip_prefix_phrase(kind.nouns).map(|rest| {
                rest.strip_prefix_phrase(NAME_PREFIXES)
                    .or(rest.strip_prefix_phrase("for|to|next to|beside"))
                    .unwrap_or(rest)
            });
            let name = tokens.strip_suffix_phrase(kind.nouns).or(after)?;
            Some(Phrase { name: extract_name(name), kind: Some(*kind), position, ..Phrase::default() })
        };
        let mut kinds: Vec<Phrase> = KINDS.iter().filter_map(with_kind).collect();
        kinds.sort_by_key(|phrase| phrase.name.len());
        let name = tokens
            .strip_prefix_phrase("one|thing|element")
            .and_then(|rest| rest.strip_prefix_phrase(NAME_PREFIXES))
            .unwrap_or(tokens);
        interpretations.push(Phrase {
            name: join_words(name),
            requires_full_match: !kinds.is_empty(),
            position,
            ..Phrase::default()
        });
        interpretations.extend(kinds.into_iter().take(2));
    }
    interpretations.retain(|phrase| !phrase.name.is_empty() || phrase.kind.is_some());
    interpretations.dedup();
    interpretations
}

/// Parses all interpretations of a description, most literal first.
pub fn parse_phrases(tokens: &[Token]) -> Vec<Phrase> {
    let mut interpretations = parse_head_phrases(tokens);
    let with_location = |head: &[Token], location: Location| {
        parse_head_phrases(head).into_iter().map(move |phrase| Phrase { location: Some(location.clone()), ..phrase })
    };
    for (head, tail) in tokens.split_at_phrases(LOCATION_PREFIXES).into_iter().rev() {
        // In "Click Save to keep it", "to" introduces a purpose and not a location.
        let is_purpose = tokens[head.len()].key == "to" && tail.strip_prefix_phrase(ARTICLES).is_none();
        let location = if is_purpose { Location::Area { roles: None, is_top: None } } else { parse_location(tail) };
        interpretations.extend(
            with_location(head, location)
                .filter(|phrase| !is_purpose || !phrase.name.is_empty())
                .map(|phrase| Phrase { requires_full_match: phrase.requires_full_match || is_purpose, ..phrase }),
        );
    }
    // "Ada's checkbox", and "the sidebar Search link".
    let owner = tokens.iter().position(is_possessive).map(|index| index + 1);
    let inner = tokens.trim_start_phrases(ARTICLES);
    let landmark = LANDMARKS
        .iter()
        .find_map(|(nouns, _)| inner.strip_prefix_phrase(nouns))
        .or(inner.strip_prefix_phrase("top|bottom|upper|lower"))
        .map(|rest| tokens.len() - rest.len());
    for index in owner.into_iter().chain(landmark).filter(|index| *index < tokens.len()) {
        interpretations.extend(with_location(&tokens[index..], parse_location(&tokens[..index])));
    }
    interpretations
}
