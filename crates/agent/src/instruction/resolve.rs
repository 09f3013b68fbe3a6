//! Resolves a clause's candidate commands to actions.

use serde_json::json;
use tabd_protocol::Result;
use tabd_protocol::element::Element;
use tabd_protocol::query::literal;

use super::grammar::Command;
use super::matching::{MatchScore, extract_terms, filter_minimum, match_label};
use super::phrase::TOGGLES;
use super::target::{ElementFinder, ElementRequirement, SearchResult};
use super::tokens::{Token, TokenSlice, join_words, tokenize};
use crate::page::{Action, Page};

const SUBMIT_BUTTON_QUERY: &str = "css='form button:not([type=button],[type=reset]),input[type=submit]'";

/// A command whose element is ambiguous or not found.
pub struct Unresolved {
    pub description: String,
    /// The action to run once an element is chosen.
    pub action: Option<Action>,
    /// Empty if no element matches.
    pub candidates: Vec<Element>,
}

pub enum Resolution {
    Actions(Vec<Action>),
    Unresolved(Unresolved),
}

fn build_unresolved(target: &[Token], action: Option<Action>, found: SearchResult) -> Resolution {
    let candidates = if let SearchResult::Multiple(candidates) = found { candidates } else { Vec::new() };
    Resolution::Unresolved(Unresolved { description: join_words(target), action, candidates })
}

fn bind_element(element: &Element, mut action: Action) -> Resolution {
    action.params["element"] = element.id.into();
    Resolution::Actions(vec![action])
}

/// Returns the label of the single option that best matches `value`.
fn match_option(select: &Element, value: &str) -> Option<(String, MatchScore)> {
    let (options, score) = filter_minimum(select.states.options.clone()?, |option| match_label(value, option));
    let is_listed =
        select.states.option_count.is_none_or(|count| Some(count) == select.states.options.as_ref().map(Vec::len));
    <[String; 1]>::try_from(options)
        .ok()
        .map(|[only]| only)
        .zip(score)
        .filter(|(_, score)| is_listed || *score == MatchScore::Exact)
}

/// Converts an unambiguous date to ISO 8601: 03/25/2020 is unambiguous, 03/04/2020 is not.
fn parse_unambiguous_date(text: &str) -> Option<String> {
    let text = text.replace(',', "");
    let formats = ["%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y"];
    let dates = formats.into_iter().filter_map(|format| jiff::civil::Date::strptime(format, &text).ok());
    let dates: std::collections::BTreeSet<_> = dates.filter(|date| date.year() >= 1000).collect();
    dates.first().filter(|_| dates.len() == 1).map(ToString::to_string)
}

fn build_set_action(element: &Element, value: &str, selects_option: bool, submits: bool) -> Option<Action> {
    let is_list =
        element.states.options.is_some() || element.role == "listbox" || (selects_option && element.role == "combobox");
    if TOGGLES.split('|').any(|role| role == element.role) {
        let states = [("on|true|yes|checked|enabled", true), ("off|false|no|unchecked|disabled", false)];
        let (_, is_on) = states.into_iter().find(|(names, _)| tokenize(value).equals_phrase(names))?;
        Some(Action::new("check", json!({"checked": is_on})))
    } else if is_list {
        let option = match_option(element, value).map_or_else(|| value.into(), |(option, _)| option);
        Some(Action::new("select", json!({"options": [option]})))
    } else {
        let value = parse_unambiguous_date(value)
            .filter(|_| element.states.input_type.as_deref() == Some("date"))
            .unwrap_or(value.into());
        let params = if submits { json!({"text": value, "submit": true}) } else { json!({"text": value}) };
        (!selects_option).then(|| Action::new("fill", params))
    }
}

impl ElementFinder<'_> {
    async fn resolve_choice(&mut self, target: &[Token]) -> Result<Resolution> {
        let found = self.find(target, ElementRequirement::Control).await?;
        let name = join_words(target.trim_start_phrases("the").trim_end_phrases("option"));
        if !matches!(found, SearchResult::Unique(_, MatchScore::Exact)) {
            let selects = self.query("role=combobox|listbox").await?.to_vec();
            let (selects, score) =
                filter_minimum(selects, |select| match_option(select, &name).map(|(_, score)| score));
            let is_closer = !matches!(&found, SearchResult::Unique(_, other) if Some(*other) <= score);
            if let ([select], true) = (selects.as_slice(), is_closer && !matches!(found, SearchResult::Multiple(_))) {
                return Ok(build_set_action(select, &name, true, false)
                    .map_or(build_unresolved(target, None, found), |action| bind_element(select, action)));
            }
        }
        Ok(match found {
            SearchResult::Unique(element, _) if ElementRequirement::Toggle.is_met_by(&element) => {
                bind_element(&element, Action::new("check", json!({})))
            }
            SearchResult::Unique(element, _) => bind_element(&element, Action::new("click", json!({}))),
            other => build_unresolved(target, Some(Action::new("click", json!({}))), other),
        })
    }

    async fn resolve_target(&mut self, target: &[Token], action: Action) -> Result<Resolution> {
        Ok(match self.find(target, ElementRequirement::for_method(action.method)).await? {
            SearchResult::Unique(element, _) => bind_element(&element, action),
            other => build_unresolved(target, Some(action), other),
        })
    }

    async fn resolve_command(&mut self, command: &Command) -> Result<Resolution> {
        Ok(match command {
            Command::Call(action) => Resolution::Actions(vec![action.clone()]),
            Command::On(target, action) => self.resolve_target(target, action.clone()).await?,
            Command::Named(name) => match self.find(name, ElementRequirement::Control).await? {
                // The control's name must start with the command's verb.
                SearchResult::Unique(element, _)
                    if extract_terms(&element.text).first() == extract_terms(&name[0].text).first() =>
                {
                    bind_element(&element, Action::new("click", json!({})))
                }
                SearchResult::Unique(..) | SearchResult::NoMatch => build_unresolved(&[], None, SearchResult::NoMatch),
                candidates => build_unresolved(name, None, candidates),
            },
            Command::Choose(target) => self.resolve_choice(target).await?,
            Command::Set { target, value, selects_option, submits } => {
                let found = if target.equals_phrase("it|there|that") {
                    self.query("css=':focus'").await?.last().map_or(SearchResult::NoMatch, |field| {
                        SearchResult::Unique(field.clone().into(), MatchScore::Exact)
                    })
                } else {
                    self.find(target, ElementRequirement::Field).await?
                };
                let default_action = || {
                    build_set_action(
                        &Element {
                            role: if *selects_option { "listbox" } else { "textbox" }.into(),
                            ..Element::default()
                        },
                        value,
                        *selects_option,
                        *submits,
                    )
                };
                match found {
                    SearchResult::Unique(element, _) => build_set_action(&element, value, *selects_option, *submits)
                        .map_or_else(
                            || build_unresolved(target, None, SearchResult::NoMatch),
                            |action| bind_element(&element, action),
                        ),
                    other => build_unresolved(target, default_action(), other),
                }
            }
            Command::Press { key, times, target } => {
                let press = Action::new("press_key", json!({"key": key.chord}));
                let conflicting_controls = if key.is_unambiguous {
                    &[]
                } else {
                    self.query(&format!("role=button|link text={}", literal(&key.chord))).await?
                };
                match target {
                    // "Press Delete" refers to the button if the page has one with that name.
                    _ if !conflicting_controls.is_empty() => build_unresolved(&[], None, SearchResult::NoMatch),
                    None => Resolution::Actions(vec![press; *times]),
                    Some(target) => match self.resolve_target(target, press).await? {
                        Resolution::Actions(once) => {
                            Resolution::Actions(once.into_iter().cycle().take(*times).collect())
                        }
                        other => other,
                    },
                }
            }
            Command::Drag(from, to) => match self.find(to, ElementRequirement::Anything).await? {
                SearchResult::Unique(end, _) => {
                    self.resolve_target(from, Action::new("drag", json!({"to": end.id}))).await?
                }
                other => build_unresolved(to, None, other),
            },
            Command::Submit => {
                let target = tokenize("submit");
                let click = Action::new("click", json!({}));
                match (self.find(&target, ElementRequirement::Control).await?, self.query(SUBMIT_BUTTON_QUERY).await?) {
                    (SearchResult::Unique(named, _), _) => bind_element(&named, click),
                    (SearchResult::NoMatch, [only]) => bind_element(only, click),
                    (_, candidates) => {
                        build_unresolved(&target, Some(click), SearchResult::Multiple(candidates.into()))
                    }
                }
            }
            Command::Each(commands) => {
                let mut all_actions = Vec::new();
                for command in commands {
                    match Box::pin(self.resolve_command(command)).await? {
                        Resolution::Actions(actions) => all_actions.extend(actions),
                        Resolution::Unresolved(unresolved) => {
                            return Ok(Resolution::Unresolved(Unresolved { action: None, ..unresolved }));
                        }
                    }
                }
                Resolution::Actions(all_actions)
            }
        })
    }
}

/// Resolves the first interpretation that matches the page. An ambiguous match ends the search.
pub async fn resolve_commands(page: &Page, interpretations: &[Command]) -> Result<Resolution> {
    let mut finder = ElementFinder::new(page);
    let mut first_unresolved = None::<Unresolved>;
    for (index, command) in interpretations.iter().enumerate() {
        match finder.resolve_command(command).await? {
            Resolution::Actions(actions) => {
                // In "type cats in hats in Search", each "in" could end the text.
                for later in interpretations[index + 1..]
                    .iter()
                    .filter(|later| matches!((command, later), (Command::Set { .. }, Command::Set { .. })))
                {
                    if matches!(finder.resolve_command(later).await?, Resolution::Actions(other) if other != actions && other[0].params["element"] == actions[0].params["element"])
                    {
                        return Ok(Resolution::Unresolved(Unresolved {
                            description: "the text to type; put it in quotes".into(),
                            action: None,
                            candidates: Vec::new(),
                        }));
                    }
                }
                return Ok(Resolution::Actions(actions));
            }
            Resolution::Unresolved(unresolved) if !unresolved.candidates.is_empty() => {
                return Ok(Resolution::Unresolved(unresolved));
            }
            Resolution::Unresolved(unresolved) => {
                first_unresolved = first_unresolved.filter(|first| first.action.is_some()).or(Some(unresolved))
            }
        }
    }
    Ok(Resolution::Unresolved(first_unresolved.unwrap_or(Unresolved {
        description: String::new(),
        action: None,
        candidates: Vec::new(),
    })))
}

/// Returns a click action if exactly one control is named `name`.
pub async fn resolve_exact_name(page: &Page, name: &str) -> Result<Option<Action>> {
    let mut named = page.query(&format!("clickable=true text~{}", literal(name))).await?;
    named.retain(|element| match_label(name, &element.text) == Some(MatchScore::Exact));
    Ok(<[Element; 1]>::try_from(named).ok().map(|[only]| Action::new("click", json!({"element": only.id}))))
}
