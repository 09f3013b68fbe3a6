//! `${name}` interpolation. Values are escaped for their context, so they cannot inject syntax.

use serde_json::Value;
use tabd_protocol::query::literal;
use tabd_protocol::template::{SECRET_PREFIX, Segment, Syntax, escape_template, parse_template};

/// The syntax that interpolated values are escaped for.
#[derive(Clone, Copy, PartialEq)]
pub enum EscapeMode {
    Literal,
    /// Plain text in which the daemon expands secret references.
    Secrets,
    Url,
    Query,
    /// A natural-language instruction. It uses query quoting and may reference secrets.
    Instruction,
    Script,
    Pattern,
}

pub fn parse_segments(text: &str) -> Result<Vec<Segment<'_>>, String> {
    Ok(parse_template(text, Syntax::SecretsAndVariables)?)
}

/// Whether text ends inside a quoted string.
fn is_in_quotes(text: &str, quotes: &str) -> bool {
    let mut open = None;
    let mut is_escaped = false;
    let mut previous = ' ';
    for c in text.chars() {
        match open {
            _ if std::mem::take(&mut is_escaped) => {}
            Some(_) if c == '\\' => is_escaped = true,
            Some(quote) if c == quote => open = None,
            // An apostrophe inside an unquoted word does not open a string.
            None if quotes.contains(c) && (quotes.contains('`') || !previous.is_alphanumeric()) => open = Some(c),
            _ => {}
        }
        previous = c;
    }
    open.is_some()
}

fn escape_value(value: &str, before: &str, escape_mode: EscapeMode) -> String {
    let escape_units = |escape: &dyn Fn(u32) -> String, units: Vec<u32>| -> String {
        units
            .into_iter()
            .map(|unit| {
                char::from_u32(unit).filter(char::is_ascii_alphanumeric).map_or_else(|| escape(unit), String::from)
            })
            .collect()
    };
    let stage = before.rsplit(">>").next().unwrap_or_default().trim_start();
    let is_css = stage.starts_with(['.', '#', '['])
        || stage.rsplit(' ').next().is_some_and(|term| term.starts_with("css=") && !term.starts_with("css='"));
    match escape_mode {
        EscapeMode::Url if before.contains('?') => url::form_urlencoded::byte_serialize(value.as_bytes()).collect(),
        // In a path, a value may still have several segments. It cannot start a query or a fragment.
        EscapeMode::Url if before.split_once("://").map_or(before, |(_, rest)| rest).contains('/') => {
            value.replace('?', "%3F").replace('#', "%23")
        }
        EscapeMode::Query if is_css => {
            escape_units(&|unit| format!("\\{unit:06x}"), value.chars().map(u32::from).collect())
        }
        EscapeMode::Query | EscapeMode::Instruction if is_in_quotes(before, "'\"") => {
            value.replace('\\', "\\\\").replace('\'', "\\'").replace('"', "\\\"")
        }
        EscapeMode::Query | EscapeMode::Instruction => literal(value),
        // Escaping all non-alphanumeric characters is safe even if `is_in_quotes` is wrong.
        EscapeMode::Script => {
            let text = escape_units(&|unit| format!("\\u{unit:04x}"), value.encode_utf16().map(u32::from).collect());
            if is_in_quotes(before, "'\"`") { text } else { format!("\"{text}\"") }
        }
        EscapeMode::Pattern => regex::escape(value),
        EscapeMode::Literal | EscapeMode::Secrets | EscapeMode::Url => value.into(),
    }
}

pub fn to_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// Expands `template`. Secret references are left for the daemon, and are an error in modes that it does not expand.
pub fn expand_template(
    template: &str,
    escape_mode: EscapeMode,
    resolve_variable: &dyn Fn(&str) -> Result<Value, String>,
) -> Result<String, String> {
    let has_secrets = matches!(escape_mode, EscapeMode::Secrets | EscapeMode::Url | EscapeMode::Instruction);
    let mut output = String::new();
    let mut literal = String::new();
    let finish = |literal: &str| if has_secrets { escape_template(literal) } else { literal.into() };
    for segment in parse_segments(template)? {
        match segment {
            Segment::Text(text) => literal.push_str(text),
            Segment::Secret(name) if has_secrets => {
                output += &format!("{}${{{SECRET_PREFIX}{name}}}", finish(&std::mem::take(&mut literal)))
            }
            Segment::Secret(_) => {
                return Err("a secret can go only into typed text, a URL, a header or a cookie".into());
            }
            Segment::Variable(name) => match resolve_variable(name)? {
                // Numbers and booleans keep their type in a script.
                value @ (Value::Number(_) | Value::Bool(_)) if escape_mode == EscapeMode::Script => {
                    literal += &value.to_string()
                }
                value => literal += &escape_value(&to_text(&value), &format!("{output}{literal}"), escape_mode),
            },
        }
    }
    Ok(output + &finish(&literal))
}

#[cfg(test)]
mod tests {
    use tabd_protocol::query::{Operand, parse};

    use super::*;

    proptest::proptest! {
        #[test]
        fn a_value_stays_one_value_in_a_query_a_script_and_typed_text(value in r#"([a'"\\|`é]| >> |\$\{secret\.A\}){1,6}"#) {
            let filled =
                |template, escape_mode| expand_template(template, escape_mode, &|_| Ok(value.as_str().into())).unwrap();
            for template in ["text=${v}", "text='${v}'", "text=\"${v}\""] {
                let stages = parse(&filled(template, EscapeMode::Query)).unwrap();
                assert_eq!((stages.len(), &stages[0].terms[0].operand), (1, &Operand::Words(vec![value.clone()])));
            }
            assert_eq!(serde_json::from_str::<String>(&filled("${v}", EscapeMode::Script)).unwrap(), value);
            let typed = filled("${v}", EscapeMode::Secrets);
            assert!(
                parse_segments(&typed).unwrap().iter().all(|segment| matches!(segment, Segment::Text(_))),
                "{typed}"
            );
        }
    }
}
