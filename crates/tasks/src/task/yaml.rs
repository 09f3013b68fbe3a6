//! A YAML tree that preserves each scalar's source text and location.

use std::collections::HashMap;

use saphyr_parser::{Event, Parser, ScalarStyle};
use serde_json::Value;

const MAX_DEPTH: usize = 32;
/// Alias expansion can grow exponentially, so copied nodes count toward the limit.
const MAX_NODES: usize = 200_000;

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    /// The text, and whether it was unquoted.
    Scalar(String, bool),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Node {
    pub kind: Kind,
    pub line: usize,
    /// In characters, from the start of the file.
    pub start: usize,
}

/// The line number and the message.
#[derive(Debug)]
pub struct ParseError(pub usize, pub String);

pub type ParseResult<T> = Result<T, ParseError>;

impl Node {
    pub fn reject<T>(&self, message: impl Into<String>) -> ParseResult<T> {
        Err(ParseError(self.line, message.into()))
    }

    pub fn with(&self, kind: Kind) -> Self {
        Self { kind, line: self.line, start: self.start }
    }

    pub fn text(&self) -> ParseResult<&str> {
        if let Kind::Scalar(text, _) = &self.kind {
            Ok(text)
        } else {
            self.reject("expected text here; quote it if it has a colon")
        }
    }

    /// Whether the value is omitted, which the parser reports as `~`.
    pub fn is_empty(&self) -> bool {
        matches!(&self.kind, Kind::Scalar(text, true) if text.is_empty() || text == "~")
    }

    pub fn entries(&self) -> ParseResult<&[(Node, Node)]> {
        match &self.kind {
            Kind::Map(entries) => Ok(entries),
            _ if self.is_empty() => Ok(&[]),
            _ => self.reject("expected `name: value` pairs here"),
        }
    }

    pub fn get(&self, name: &str) -> Option<&Node> {
        self.entries().ok()?.iter().find(|(key, _)| key.text().is_ok_and(|key| key == name)).map(|(_, value)| value)
    }

    /// Lists scalar values recursively, excluding map keys.
    pub fn list_scalars(&self) -> Vec<&Node> {
        match &self.kind {
            Kind::Scalar(..) => vec![self],
            Kind::List(items) => items.iter().flat_map(Node::list_scalars).collect(),
            Kind::Map(entries) => entries.iter().flat_map(|(_, value)| value.list_scalars()).collect(),
        }
    }

    /// Converts the node to JSON, with every scalar as a string.
    pub fn to_strings(&self) -> Value {
        match &self.kind {
            Kind::Scalar(text, _) => text.as_str().into(),
            Kind::List(items) => items.iter().map(Node::to_strings).collect(),
            Kind::Map(entries) => {
                entries.iter().map(|(key, value)| (key.text().unwrap_or_default(), value.to_strings())).collect()
            }
        }
    }

    fn measure_size(&self) -> (usize, usize) {
        let children: Vec<&Node> = match &self.kind {
            Kind::Scalar(text, _) => return (1 + text.len() / 100, 0),
            Kind::List(items) => items.iter().collect(),
            Kind::Map(entries) => entries.iter().flat_map(|(key, value)| [key, value]).collect(),
        };
        children
            .into_iter()
            .map(Node::measure_size)
            .fold((1, 1), |(node_count, depth), (more, inner)| (node_count + more, depth.max(inner + 1)))
    }
}

fn build_collection(node: Node, children: Vec<Node>) -> ParseResult<Node> {
    if matches!(node.kind, Kind::List(_)) {
        return Ok(node.with(Kind::List(children)));
    }
    let mut entries = Vec::new();
    let mut names = std::collections::HashSet::new();
    let mut children = children.into_iter();
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        if !names.insert(key.text()?.to_owned()) {
            return key.reject(format!("`{}` is given twice", key.text()?));
        }
        entries.push((key, value));
    }
    Ok(node.with(Kind::Map(entries)))
}

pub fn parse(text: &str) -> ParseResult<Node> {
    let mut open_collections = Vec::<(Node, usize, Vec<Node>)>::new();
    let mut anchors = HashMap::<usize, Node>::new();
    let mut root = None;
    let mut node_count = 0;
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| ParseError(error.marker().line(), error.info().into()))?;
        let create_node = |kind| Node { kind, line: span.start.line(), start: span.start.index() };
        let (node, anchor) = match event {
            Event::Scalar(text, style, anchor, _) => {
                (create_node(Kind::Scalar(text.into(), style == ScalarStyle::Plain)), anchor)
            }
            Event::Alias(anchor) => {
                (anchors.get(&anchor).cloned().ok_or(ParseError(span.start.line(), "an alias to itself".into()))?, 0)
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) if open_collections.len() < MAX_DEPTH => {
                let kind = if matches!(event, Event::SequenceStart(..)) {
                    Kind::List(Vec::new())
                } else {
                    Kind::Map(Vec::new())
                };
                open_collections.push((create_node(kind), anchor, Vec::new()));
                continue;
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                return Err(ParseError(span.start.line(), format!("nested more than {MAX_DEPTH} deep")));
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some((node, anchor, children)) = open_collections.pop() else { continue };
                (build_collection(node, children)?, anchor)
            }
            _ => continue,
        };
        let (size, depth) = node.measure_size();
        node_count += size;
        if node_count > MAX_NODES * 8 || depth > MAX_DEPTH {
            return node.reject("the file is too large once its aliases are expanded");
        }
        if anchor > 0 {
            anchors.insert(anchor, node.clone());
        }
        match open_collections.last_mut() {
            Some((_, _, children)) => children.push(node),
            None if root.is_some() && !node.is_empty() => return node.reject("a task file holds one document"),
            None => root = root.or(Some(node)),
        }
    }
    root.ok_or(ParseError(1, "the file is empty".into()))
}

/// Formats `value` as single-line YAML with minimal quoting. `is_in_brackets` selects the stricter flow-context rules.
pub fn format_inline(value: &Value, is_in_brackets: bool) -> String {
    match value {
        Value::String(text) => {
            let is_safe =
                |c: char| c.is_alphanumeric() || " _./@()+-".contains(c) || (!is_in_brackets && ":?=&%".contains(c));
            let has_safe_start = text.starts_with(|c: char| c.is_alphabetic() || c == '/');
            let is_keyword =
                ["true", "false", "null", "yes", "no", "on", "off", "y", "n"].contains(&text.to_lowercase().as_str());
            let is_plain = has_safe_start
                && !is_keyword
                && text.chars().all(is_safe)
                && !text.contains(": ")
                && !text.ends_with([' ', ':']);
            if is_plain { text.clone() } else { tabd_protocol::text::quote(text) }
        }
        Value::Array(items) => {
            format!("[{}]", items.iter().map(|item| format_inline(item, true)).collect::<Vec<_>>().join(", "))
        }
        Value::Object(fields) => {
            let format_field = |(name, value): (&String, &Value)| {
                format!("{}: {}", format_inline(&name.as_str().into(), true), format_inline(value, true))
            };
            format!("{{{}}}", fields.iter().map(format_field).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    proptest::proptest! {
        #[test]
        fn text_round_trips_and_parsing_never_panics(text in r#"(no|007|[a :#"'\\\n{\],&*é/?\t-]){0,6}"#) {
            let value = json!({"x": [&text], "z": &text});
            let written =
                format!("one: {}\ntwo: {}\n", format_inline(&json!(text), false), format_inline(&value, false));
            assert_eq!(parse(&written).unwrap().to_strings(), json!({"one": text, "two": value}), "{written}");
            _ = parse(&text);
        }
    }

    #[test]
    fn alias_expansion_is_limited() {
        let levels: String = (1..12)
            .map(|level| format!("k{level}: &a{level} [{}]\n", vec![format!("*a{}", level - 1); 9].join(",")))
            .collect();
        assert!(parse(&format!("k0: &a0 x\n{levels}")).unwrap_err().1.contains("too large"));
    }
}
