//! Parses a clause into candidate commands. `resolve` selects one by querying the page.

use serde_json::json;

use super::keys::{Key, parse_key, parse_repeat_count};
use super::tokens::{Token, TokenSlice, join_words, tokenize};
use crate::page::Action;

pub const TYPE_VERBS: &str = "type|type in|type out|enter|input|write|put|put in|insert|key in|paste|fill in|fill";
pub const TARGET_PREPOSITIONS: &str = "into|in|in to|inside|as|for|on|under";
pub const LOCATION_PREPOSITIONS: &str = "in|into|inside|on|from|under|for|within|at";
const CLICK_VERBS: &str = "click|click on|click in|click into|click inside|click through to|left click|left-click|tap|tap on|\
    press|press on|hit|push|follow|activate|toggle|flip|use";
const OPEN_VERBS: &str = "open|open up|go to|goto|go into|go over to|go back to|navigate to|visit|browse to|load|view|show|show me|\
    take me to|take me back to|bring up|pull up|head to|head over to|jump to|switch to|return to|expand|collapse";
const SELECT_VERBS: &str = "select|choose|pick";
const CHECK_VERBS: &str = "check|tick|enable|turn on|switch on|mark|check off";
const UNCHECK_VERBS: &str = "uncheck|un-check|untick|un-tick|disable|turn off|switch off|deselect|unselect|unmark";
const HOVER_VERBS: &str = "hover|hover over|hover on|hover the mouse over|hover your mouse over|mouse over|mouseover|point at|point to|\
    move the mouse over|move the mouse to|move the mouse onto|move your mouse over|move the cursor over|move the pointer over|\
    put the mouse over|rest the mouse on";
const FOCUS_VERBS: &str = "focus|focus on|put the cursor in|put the cursor into|put my cursor in|place the cursor in|\
    put focus on|put the focus on|move focus to|move the focus to|give focus to";
const CLEAR_VERBS: &str = "clear|clear out|empty|empty out|erase|wipe|blank out|delete the text in|delete everything in|\
    remove the text from|clear the text in|clear the text from";
const SEARCH_VERBS: &str = "search|search for|look up|do a search for|run a search for";
const DOUBLE_CLICK_VERBS: &str = "double click|double-click|doubleclick|double click on|double-click on|double tap";
const RIGHT_CLICK_VERBS: &str = "right click|right-click|rightclick|right click on|right-click on";
const ASSERT_VERBS: &str = "expect|verify|verify that|assert|assert that|check that|make sure|wait for|wait until";
const OTHER_VERBS: &str = "set|change|replace|fill out|go|navigate|back|forward|reload|refresh|scroll|page down|page up|drag|\
    submit|close|dismiss|accept|turn|switch|save|log in|sign in|log out|sign out";
/// Text with one of these prefixes describes a value and is not a literal.
const DESCRIPTION_PREFIXES: &str =
    "my|your|our|his|her|their|the|a|an|some|something|anything|any|whatever|today's|today|tomorrow|it|that|this";
const SCROLL_STEP: f64 = 600.0;
const SCROLL_ALL: f64 = 10_000_000.0;

#[derive(Debug, Clone, PartialEq)]
pub enum Command {
    /// An action whose other params do not depend on the target element.
    On(Vec<Token>, Action),
    /// Checks a checkbox, selects an option, or clicks, depending on the element.
    Choose(Vec<Token>),
    /// Sets a field of any type. With `selects_option`, `value` is one of the field's options.
    Set {
        target: Vec<Token>,
        value: String,
        selects_option: bool,
        submits: bool,
    },
    Press {
        key: Key,
        times: usize,
        target: Option<Vec<Token>>,
    },
    Drag(Vec<Token>, Vec<Token>),
    /// Several targets, as in "tick A and B".
    Each(Vec<Command>),
    /// The whole clause is the name of a control.
    Named(Vec<Token>),
    Submit,
    Call(Action),
}

pub fn starts_with_verb(tokens: &[Token]) -> bool {
    let verbs = [
        TYPE_VERBS,
        CLICK_VERBS,
        OPEN_VERBS,
        SELECT_VERBS,
        CHECK_VERBS,
        UNCHECK_VERBS,
        HOVER_VERBS,
        FOCUS_VERBS,
        CLEAR_VERBS,
        SEARCH_VERBS,
        DOUBLE_CLICK_VERBS,
        RIGHT_CLICK_VERBS,
        ASSERT_VERBS,
        OTHER_VERBS,
    ];
    verbs.iter().any(|verbs| tokens.strip_prefix_phrase(verbs).is_some())
}

fn build_element_command(target: &[Token], method: &'static str, params: serde_json::Value) -> Vec<Command> {
    if target.is_empty() { Vec::new() } else { vec![Command::On(target.into(), Action::new(method, params))] }
}

fn build_click(target: &[Token]) -> Vec<Command> {
    build_element_command(target, "click", json!({}))
}

fn build_call(method: &'static str, params: serde_json::Value) -> Vec<Command> {
    vec![Command::Call(Action::new(method, params))]
}

/// Returns the text to type, if `tokens` are a literal.
fn parse_value(tokens: &[Token]) -> Option<String> {
    let value_prefixes = "the word|the words|the text|the value|the number|the phrase|the string|the term|the query|the date|\
        the name|the option|the letter";
    match tokens.strip_prefix_phrase(value_prefixes).filter(|rest| !rest.is_empty()).unwrap_or(tokens) {
        [] => None,
        [only] if only.is_quoted || only.key.len() == 1 => Some(only.text.clone()),
        tokens
            if tokens.iter().any(|token| token.is_quoted)
                || tokens.strip_prefix_phrase(DESCRIPTION_PREFIXES).is_some() =>
        {
            None
        }
        tokens => {
            Some(join_words(tokens) + tokens.last().map_or("", |last| if last.punctuation == "!" { "!" } else { "" }))
        }
    }
}

fn build_set_value(target: &[Token], text: &[Token]) -> Option<Command> {
    Some(Command::Set { target: target.into(), value: parse_value(text)?, selects_option: false, submits: false })
}

fn build_select_option(target: &[Token], option: &[Token]) -> Option<Command> {
    let value = parse_value(option.trim_start_phrases("the").trim_end_phrases("option|entry|item"))?;
    Some(Command::Set { target: target.into(), value, selects_option: true, submits: false })
}

fn parse_type(rest: &[Token], may_name_first: bool) -> Vec<Command> {
    let mut interpretations: Vec<Command> =
        rest.split_at_phrases("with").into_iter().filter_map(|(target, text)| build_set_value(target, text)).collect();
    let into = if rest.contains_phrase("into") { "into" } else { TARGET_PREPOSITIONS };
    interpretations.extend(
        rest.split_at_phrases(into)
            .into_iter()
            .filter(|(text, _)| {
                text.split_at_phrases(TARGET_PREPOSITIONS)
                    .iter()
                    .all(|(_, more)| more.strip_prefix_phrase("the").is_none())
            })
            .filter_map(|(text, target)| build_set_value(target, text)),
    );
    interpretations.extend(
        rest.split_at_phrases("as")
            .into_iter()
            .filter(|_| interpretations.is_empty())
            .filter_map(|(target, text)| build_set_value(target, text))
            .collect::<Vec<_>>(),
    );
    if rest.contains_phrase(TARGET_PREPOSITIONS) || rest.contains_phrase("with") {
        return interpretations;
    }
    // "Enter the username ada".
    if let Some((last, target)) =
        rest.split_last().filter(|(last, target)| !target.is_empty() && (may_name_first || last.is_quoted))
    {
        interpretations.extend(build_set_value(target, std::slice::from_ref(last)));
    }
    interpretations.extend(parse_value(rest).into_iter().flat_map(|text| build_call("type", json!({"text": text}))));
    interpretations
}

fn parse_search(whole: &[Token], rest: &[Token]) -> Vec<Command> {
    let search = |target: &[Token], text: &[Token]| {
        Some(Command::Set { target: target.into(), value: parse_value(text)?, selects_option: false, submits: true })
    };
    let field = tokenize("search field");
    let mut interpretations = Vec::new();
    let locations = rest.split_at_phrases("in|using|with|on|via");
    interpretations.extend(locations.iter().filter_map(|(text, target)| search(target, text)));
    let scoped =
        rest.split_at_phrases("for").into_iter().next().filter(|_| whole.strip_prefix_phrase("search for").is_none());
    match scoped {
        Some((_, text)) => interpretations.extend(search(&field, text)),
        None if locations.is_empty() => interpretations.extend(search(&field, rest)),
        None => {
            let is_site = |location: &[Token]| location.strip_prefix_phrase("the|this").is_some();
            interpretations.extend(
                locations.iter().filter(|(_, location)| is_site(location)).filter_map(|(text, _)| search(&field, text)),
            )
        }
    }
    interpretations
}

fn parse_press(rest: &[Token]) -> Vec<Command> {
    let press = |tokens: &[Token], target: Option<&[Token]>| {
        let (tokens, times) = parse_repeat_count(tokens);
        Some(Command::Press { key: parse_key(tokens)?, times, target: target.map(Into::into) })
    };
    let in_field = rest
        .split_at_phrases("in|on|inside|while in")
        .into_iter()
        .filter_map(|(tokens, target)| press(tokens, Some(target)));
    let with_purpose = rest.split_at_phrases("to").into_iter().filter_map(|(tokens, _)| press(tokens, None));
    press(rest, None).into_iter().chain(in_field).chain(with_purpose).collect()
}

fn parse_scroll(rest: &[Token]) -> Vec<Command> {
    let rest = rest.trim_start_phrases("the page|this page|the window|back|right to");
    let sign = if rest.contains_phrase("up|upwards|top|start|beginning|left") { -1.0 } else { 1.0 };
    let axis = if rest.contains_phrase("left|right") && !rest.contains_phrase("up|down|top|bottom") {
        "deltaX"
    } else {
        "deltaY"
    };
    let filler = "up|down|upwards|downwards|left|right|by|a|an|the|bit|little|some|more|further|page|screen|screenful|one|of|on|\
        this|about|around|slightly|half|pixels|px|to|very|all|way|back|top|bottom|end|start|beginning|tiny|just";
    let number = |token: &Token| {
        token.key.trim_end_matches("px").parse::<f64>().ok().filter(|pixels| (20.0..=SCROLL_ALL).contains(pixels))
    };
    if rest.iter().all(|token| std::slice::from_ref(token).equals_phrase(filler) || number(token).is_some()) {
        let distance = match rest.iter().find_map(number) {
            _ if rest.contains_phrase("top|bottom|end|start|beginning|all the way") => SCROLL_ALL,
            Some(pixels) => pixels,
            None if rest.contains_phrase("bit|little|slightly|half") => SCROLL_STEP / 2.0,
            None => SCROLL_STEP,
        };
        return build_call("scroll", json!({axis: sign * distance}));
    }
    let target = rest
        .trim_start_phrases("up|down")
        .strip_prefix_phrase("to|until|till|until you see|until you reach|until i can see|so i can see");
    let target = target.or(rest.strip_suffix_phrase("into view")).unwrap_or_default();
    build_element_command(
        target.trim_end_phrases("is visible|is in view|is on screen|shows up|appears|comes into view"),
        "scroll",
        json!({}),
    )
}

/// Parses a URL or host. Rejects other dotted names, such as "json.dumps".
fn parse_url(tokens: &[Token]) -> Option<&str> {
    let [token] = tokens.trim_start_phrases("the|url|address|page|site|website|this|link|at") else { return None };
    let host = token.text.split(['/', ':', '?']).next().unwrap_or_default();
    let is_site = ["com", "org", "net", "edu", "gov", "dev", "app", "ai", "io", "co", "uk", "de", "fr", "rs", "test"]
        .contains(&host.rsplit_once('.').map_or("", |(_, top_level_domain)| top_level_domain));
    let is_local = host == "localhost" || host.parse::<std::net::Ipv4Addr>().is_ok();
    (token.text.contains("://") || token.text == "about:blank" || is_site || is_local).then_some(&token.text)
}

fn parse_open(rest: &[Token]) -> Vec<Command> {
    match (parse_url(rest), rest.strip_suffix_phrase("in a new tab|in another tab").map(parse_url)) {
        (Some(url), _) if url.contains([':', '/']) => build_call("navigate", json!({"url": url})),
        // A link's text may be a host name, so try the link first.
        (Some(url), _) => [
            build_click(&tokenize(&format!("link {}", tabd_protocol::query::literal(url)))),
            build_call("navigate", json!({"url": url})),
        ]
        .concat(),
        (None, Some(url)) => url.map(|url| build_call("new_tab", json!({"url": url}))).unwrap_or_default(),
        (None, None)
            if rest.trim_start_phrases("the|very").strip_prefix_phrase("top|bottom|end").is_some()
                && rest.contains_phrase("page") =>
        {
            parse_scroll(rest)
        }
        (None, None) => build_click(rest),
    }
}

/// Parses `rest` as a single target and also as a list of targets.
fn parse_target_list(rest: &[Token], parse_target: impl Fn(&[Token]) -> Vec<Command>) -> Vec<Command> {
    let parts = rest.trim_start_phrases("both").split_inclusive(|token| token.key == "and" || token.punctuation == ",");
    let parts: Vec<Command> = parts.flat_map(|part| parse_target(part.trim_end_phrases("and"))).collect();
    parse_target(rest).into_iter().chain((parts.len() > 1).then_some(Command::Each(parts))).collect()
}

fn parse_toggle(rest: &[Token], is_on: bool) -> Vec<Command> {
    parse_target_list(rest, |target| build_element_command(target, "check", json!({"checked": is_on})))
}

fn parse_select(rest: &[Token]) -> Vec<Command> {
    let from = rest
        .split_at_phrases("from|in|as|for|under|on|out of")
        .into_iter()
        .filter_map(|(option, target)| build_select_option(target, option));
    let whole =
        parse_target_list(
            rest,
            |target| if target.is_empty() { Vec::new() } else { vec![Command::Choose(target.into())] },
        );
    from.chain(whole).collect()
}

fn parse_assertion(rest: &[Token]) -> Vec<Command> {
    let text = rest.trim_start_phrases("the page|the text|shows|says|contains|has|that|to see|you see|the message");
    match text.trim_end_phrases("is shown|is visible|is displayed|appears|to appear|to show up|on the page|is there") {
        [text] if text.is_quoted => build_call("expect", json!({"predicate": "has_text", "args": [text.text]})),
        _ => Vec::new(),
    }
}

/// Parses commands that have no target element.
fn parse_tab_command(tokens: &[Token]) -> Option<Vec<Command>> {
    let strip_navigation = |direction: &str| {
        tokens
            .trim_start_phrases("go|navigate|step|move|take me|head|press|hit|click|use|the|browser|browser's")
            .strip_prefix_phrase(direction)
    };
    let is_plain = |rest: &[Token]| {
        rest.trim_start_phrases(
            "a|one|1|page|step|to|the|in|browser|history|previous|last|next|button|where we were|where i was",
        )
        .is_empty()
            && (tokens.strip_prefix_phrase("press|hit|click|use").is_none()
                || tokens.contains_phrase("browser|browser's"))
    };
    let dialog = |verbs: &str| {
        tokens
            .strip_prefix_phrase(verbs)
            .is_some_and(|rest| rest.trim_start_phrases("the").equals_phrase("alert|confirm|confirm dialog|prompt"))
    };
    let is_banner = |rest: &[Token]| {
        rest.contains_phrase("cookie|cookies|consent|newsletter")
            && rest.strip_suffix_phrase("banner|popup|pop-up|notice|bar").is_some()
    };
    let commands = if strip_navigation("back").is_some_and(is_plain)
        || tokens.equals_phrase("go to the previous page in history|return to the previous page")
    {
        build_call("go_back", json!({}))
    } else if strip_navigation("forward|forwards").is_some_and(is_plain) {
        build_call("go_forward", json!({}))
    } else if tokens
        .strip_prefix_phrase("reload|refresh")
        .is_some_and(|rest| rest.trim_start_phrases("the|this|current|page|tab|it|browser").is_empty())
    {
        build_call("reload", json!({}))
    } else if tokens.equals_phrase("open a new tab|open new tab") {
        build_call("new_tab", json!({}))
    } else if tokens.equals_phrase("close this tab|close the tab|close the current tab") {
        build_call("close_tab", json!({}))
    } else if dialog("accept") {
        build_call("handle_dialog", json!({"action": "accept"}))
    } else if dialog("dismiss") {
        build_call("handle_dialog", json!({"action": "dismiss"}))
    } else if tokens.strip_prefix_phrase("close|dismiss").is_some_and(is_banner) {
        build_call("dismiss_overlays", json!({}))
    } else if tokens.equals_phrase("submit|submit it|submit the form|submit this form|submit form") {
        vec![Command::Submit]
    } else if tokens.equals_phrase("enter|page down|page up") {
        parse_press(tokens)
    } else {
        return None;
    };
    Some(commands)
}

pub fn parse_commands(tokens: &[Token]) -> Vec<Command> {
    type CommandParser = fn(&[Token], &[Token]) -> Vec<Command>;
    // If verb sets overlap, the first matching parser is used.
    let parsers: [(&str, CommandParser); 18] = [
        (ASSERT_VERBS, |_, rest| parse_assertion(rest)),
        (HOVER_VERBS, |_, rest| build_element_command(rest, "hover", json!({}))),
        (FOCUS_VERBS, |_, rest| build_element_command(rest, "focus", json!({}))),
        (DOUBLE_CLICK_VERBS, |_, rest| build_element_command(rest, "click", json!({"clicks": 2}))),
        (RIGHT_CLICK_VERBS, |_, rest| build_element_command(rest, "click", json!({"button": "right"}))),
        ("press|hit|tap|push", |whole, rest| {
            [parse_press(rest), build_click(whole.strip_prefix_phrase(CLICK_VERBS).unwrap_or(rest))].concat()
        }),
        (CLICK_VERBS, |_, rest| build_click(rest)),
        (OPEN_VERBS, |_, rest| parse_open(rest)),
        (SELECT_VERBS, |_, rest| parse_select(rest)),
        (UNCHECK_VERBS, |_, rest| parse_toggle(rest, false)),
        (CHECK_VERBS, |_, rest| parse_toggle(rest, true)),
        (CLEAR_VERBS, |whole, rest| {
            let empty =
                Command::Set { target: rest.into(), value: String::new(), selects_option: false, submits: false };
            [vec![empty], parse_toggle(rest, false), build_click(whole)].concat()
        }),
        (SEARCH_VERBS, parse_search),
        ("fill out|fill in|fill|enter", |_, rest| parse_type(rest, true)),
        (TYPE_VERBS, |_, rest| parse_type(rest, false)),
        ("set|change|replace|switch|turn", |_, rest| {
            let target = rest.trim_start_phrases("the text in|the text of|the value of|the value in|the contents of");
            let settings = target
                .split_at_phrases("to|with|as|to read|to say")
                .into_iter()
                .filter_map(|(target, text)| build_set_value(target, text));
            let toggles = [("on", true), ("off", false)]
                .into_iter()
                .filter_map(|(token, is_on)| Some(parse_toggle(rest.strip_suffix_phrase(token)?, is_on)));
            settings.chain(toggles.flatten()).collect()
        }),
        ("scroll", |_, rest| parse_scroll(rest)),
        ("drag|drag and drop", |_, rest| {
            rest.split_at_phrases("to|onto|into|over to")
                .into_iter()
                .map(|(from, to)| Command::Drag(from.into(), to.into()))
                .collect()
        }),
    ];
    let by_verb =
        || parsers.into_iter().find_map(|(verbs, parse)| Some(parse(tokens, tokens.strip_prefix_phrase(verbs)?)));
    let named = || {
        let name: Vec<Token> = tokens.iter().filter(|token| token.key != "me").cloned().collect();
        Vec::from_iter((!name.is_empty()).then_some(Command::Named(name)))
    };
    // "Log out" and "Save" are both commands and control names.
    parse_tab_command(tokens).or_else(by_verb).unwrap_or_else(named)
}
