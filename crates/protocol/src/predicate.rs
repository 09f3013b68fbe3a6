//! Conditions on a page, shared by waits and assertions.

use std::fmt;

use serde_json::Value;

use crate::element::Target;
use crate::text::quote_truncated;
use crate::{Error, Result, decode};

choices! {
    PredicateName {
        Exists = "exists", NotExists = "not_exists", Visible = "visible", HasText = "has_text",
        HasValue = "has_value", Count = "count", Checked = "checked", UrlContains = "url_contains",
        UrlMatches = "url_matches", TitleContains = "title_contains", NetworkIdle = "network_idle",
        Js = "js", AllOf = "all_of", AnyOf = "any_of",
    }
}

inputs! {
    /// A predicate as it is written.
    PredicateSpec {
        predicate: PredicateName,
        #[serde(default)]
        args: Vec<Value>,
    }
}

/// A predicate whose arguments have been checked.
#[derive(Debug, Clone, PartialEq)]
pub enum Predicate {
    Exists(Target),
    NotExists(Target),
    Visible(Target),
    /// In the element, or with none anywhere on the page.
    HasText(Option<Target>, String),
    HasValue(Target, String),
    Count(Target, usize),
    Checked(Target, bool),
    UrlContains(String),
    UrlMatches(String),
    TitleContains(String),
    NetworkIdle,
    Js(String),
    AllOf(Vec<Predicate>),
    AnyOf(Vec<Predicate>),
}

impl PredicateName {
    /// The arguments that it takes.
    pub fn signature(self) -> &'static str {
        match self {
            Self::Exists | Self::NotExists | Self::Visible => "[element]",
            Self::HasText => "[element, text] or [text]",
            Self::HasValue => "[element, value]",
            Self::Count => "[query, number]",
            Self::Checked => "[element] or [element, true|false]",
            Self::UrlContains | Self::TitleContains => "[text]",
            Self::UrlMatches => "[regular expression]",
            Self::NetworkIdle => "[]",
            Self::Js => "[expression]",
            Self::AllOf | Self::AnyOf => "[predicate, …]",
        }
    }
}

impl Predicate {
    /// From the params of a wait. `element` is the first argument, and alone means `exists`.
    pub fn from_params(element: Option<Target>, name: Option<PredicateName>, mut args: Vec<Value>) -> Result<Self> {
        match element {
            Some(Target::Id(id)) => args.insert(0, id.into()),
            Some(Target::Query(query)) => args.insert(0, query.into()),
            None if name.is_none() => return Err(Error::invalid("give `element` or `predicate`")),
            None => {}
        }
        Self::check(name.unwrap_or_default(), &args)
    }

    fn check(name: PredicateName, args: &[Value]) -> Result<Self> {
        use PredicateName as Name;
        let wrong = || Error::invalid(format!("`args` of {name} must be {}", name.signature()));
        let text = |value: &Value| match value {
            Value::String(text) => Ok(text.clone()),
            Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
            _ => Err(wrong()),
        };
        let element = |value: &Value| decode::<Target>(value.clone()).map_err(|_| wrong());
        let parts = || -> Result<Vec<Self>> {
            let part = |spec: PredicateSpec| Self::check(spec.predicate, &spec.args);
            args.iter().map(|value| decode(value.clone()).and_then(part)).collect()
        };
        Ok(match (name, args) {
            (Name::Exists, [target]) => Self::Exists(element(target)?),
            (Name::NotExists, [target]) => Self::NotExists(element(target)?),
            (Name::Visible, [target]) => Self::Visible(element(target)?),
            (Name::HasText, [expected]) => Self::HasText(None, text(expected)?),
            (Name::HasText, [target, expected]) => Self::HasText(Some(element(target)?), text(expected)?),
            (Name::HasValue, [target, expected]) => Self::HasValue(element(target)?, text(expected)?),
            (Name::Count, [target, n]) => Self::Count(element(target)?, text(n)?.parse().map_err(|_| wrong())?),
            (Name::Checked, [target]) => Self::Checked(element(target)?, true),
            (Name::Checked, [target, on]) => Self::Checked(element(target)?, text(on)?.parse().map_err(|_| wrong())?),
            (Name::UrlContains, [part]) => Self::UrlContains(text(part)?),
            (Name::UrlMatches, [pattern]) => Self::UrlMatches(text(pattern)?),
            (Name::TitleContains, [part]) => Self::TitleContains(text(part)?),
            (Name::NetworkIdle, []) => Self::NetworkIdle,
            (Name::Js, [expression]) => Self::Js(text(expression)?),
            (Name::AllOf, [_, ..]) => Self::AllOf(parts()?),
            (Name::AnyOf, [_, ..]) => Self::AnyOf(parts()?),
            _ => return Err(wrong()),
        })
    }
}

impl fmt::Display for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |text: &str| quote_truncated(text, 120);
        let join = |parts: &[Self], word| parts.iter().map(Self::to_string).collect::<Vec<_>>().join(word);
        match self {
            Self::Exists(target) => write!(f, "{target} exists"),
            Self::NotExists(target) => write!(f, "{target} is gone"),
            Self::Visible(target) => write!(f, "{target} is visible"),
            Self::HasText(Some(target), text) => write!(f, "{target} has text {}", show(text)),
            Self::HasText(None, text) => write!(f, "the page has text {}", show(text)),
            Self::HasValue(target, value) => write!(f, "{target} has value {}", show(value)),
            Self::Count(target, number) => write!(f, "{target} matches {number}"),
            Self::Checked(target, on) => write!(f, "{target} is {}checked", if *on { "" } else { "un" }),
            Self::UrlContains(part) => write!(f, "the URL contains {}", show(part)),
            Self::UrlMatches(pattern) => write!(f, "the URL matches {}", show(pattern)),
            Self::TitleContains(part) => write!(f, "the title contains {}", show(part)),
            Self::NetworkIdle => write!(f, "the network is idle"),
            Self::Js(expression) => write!(f, "{} is truthy", show(expression)),
            Self::AllOf(parts) => write!(f, "({})", join(parts, " and ")),
            Self::AnyOf(parts) => write!(f, "({})", join(parts, " or ")),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_element_is_the_first_argument() {
        let target = Target::Query("Save".into());
        assert_eq!(Predicate::from_params(Some(target.clone()), None, vec![]), Ok(Predicate::Exists(target.clone())));
        let counted = Predicate::from_params(Some(target.clone()), Some(PredicateName::Count), vec![json!(3)]);
        assert_eq!(counted, Ok(Predicate::Count(target, 3)));
    }

    #[test]
    fn wrong_arguments_show_the_signature() {
        let nested = vec![json!({"predicate": "count", "args": ["a"]})];
        let error = Predicate::from_params(None, Some(PredicateName::AllOf), nested).unwrap_err();
        assert_eq!(error.message, "`args` of count must be [query, number]");
    }
}
