//! Converts command-line arguments into a method's params, according to their schemas.

use clap::ArgMatches;
use heck::ToKebabCase;
use serde_json::{Map, Value};
use tabd_protocol::schema::{SchemaField, choices, list_fields, types};
use tabd_protocol::text::quote_truncated;
use tabd_protocol::{Error, MethodInfo, Result};

use crate::method_command::POSITIONALS_ID;

const MAX_EXCERPT_BYTES: usize = 60;
/// Natural-language params. Each consumes all remaining positional arguments, so its text needs no quotes.
const FREE_TEXT_PARAMS: [&str; 2] = ["instruction", "goal"];

/// Returns `arg`, or the content of standard input if `arg` is `-`.
fn read_arg_or_stdin(arg: &str) -> Result<String> {
    if arg != "-" {
        return Ok(arg.into());
    }
    std::io::read_to_string(std::io::stdin())
        .map_err(|error| Error::invalid(format!("cannot read standard input: {error}")))
}

pub fn parse_json(name: &str, arg: &str) -> Result<Value> {
    serde_json::from_str(read_arg_or_stdin(arg)?.trim_start_matches('\u{feff}'))
        .map_err(|error| Error::invalid(format!("{name} must be JSON: {error}")))
}

/// Parses `6` and `[6]` as element ids, and any other text as a query.
pub fn parse_element(text: &str) -> Value {
    let digits = text.strip_circumfix('[', ']').unwrap_or(text);
    digits.parse::<u64>().map_or_else(|_| text.into(), Value::from)
}

fn parse_value(name: &str, schema: &Value, arg: &str) -> Result<Value> {
    let flag = format!("--{}", name.to_kebab_case());
    let type_error = |expected: &str| {
        Error::invalid(format!("{flag} must be {expected}, not {}", quote_truncated(arg, MAX_EXCERPT_BYTES)))
    };
    Ok(match types(schema).as_slice() {
        ["string"] if schema["format"] == "path" => {
            std::path::absolute(arg).map_err(|_| type_error("a path"))?.to_string_lossy().into()
        }
        ["string"] if name == "expression" => read_arg_or_stdin(arg)?.into(),
        ["string"] => arg.into(),
        ["boolean"] => arg.parse::<bool>().map_err(|_| type_error("true or false"))?.into(),
        ["integer" | "number"] => Value::Number(arg.parse().map_err(|_| type_error("a number"))?),
        ["integer", "string"] => parse_element(arg),
        ["object"] if !arg.trim_start().starts_with('{') && arg != "-" => {
            parse_object_shorthand(name, schema, arg).ok_or_else(|| type_error("a JSON object"))??
        }
        [] if !arg.starts_with('{') || name == "body" => arg.into(),
        _ => parse_json(&flag, arg)?,
    })
}

/// Parses `key: value` as a map, `url_contains=/cart` as a predicate, `Name=Ada` as a pair, or `10,20,30,40` as a
/// rectangle. Returns `None` if `arg` does not have the form that `schema` implies.
fn parse_object_shorthand(name: &str, schema: &Value, arg: &str) -> Option<Result<Value>> {
    let fields = list_fields(schema);
    let parts: Vec<&str> = match fields.len() {
        0 => return arg.split_once(':').map(|(key, value)| Ok(serde_json::json!({key.trim(): value.trim()}))),
        2 if fields[0].name == "predicate" => {
            let (predicate, argument) = arg.split_once('=').map_or((arg, None), |(name, rest)| (name, Some(rest)));
            return Some(Ok(serde_json::json!({"predicate": predicate, "args": Vec::from_iter(argument)})));
        }
        2 if fields[1].name == "value" => arg.split_once('=').map(|(key, value)| vec![key, value])?,
        _ => arg.split([',', 'x']).map(str::trim).collect(),
    };
    let parse_field = |(field, part): (&SchemaField, &str)| {
        Ok((
            field.name.clone(),
            if field.name == "value" { part.into() } else { parse_value(name, &field.schema, part)? },
        ))
    };
    (parts.len() == fields.len()).then(|| fields.iter().zip(parts).map(parse_field).collect())
}

fn parse_param(param: &SchemaField, args: &[&String]) -> Result<Value> {
    let item_schema = &param.schema["items"];
    let is_array = types(&param.schema) == ["array"];
    match args {
        // An array of non-strings may be passed as one JSON argument.
        [arg]
            if is_array
                && types(item_schema) != ["string"]
                && (*arg == "-" || serde_json::from_str::<Vec<Value>>(arg).is_ok()) =>
        {
            parse_json(&param.name, arg)
        }
        _ if is_array => args.iter().map(|arg| parse_value(&param.name, item_schema, arg)).collect(),
        _ => parse_value(&param.name, &param.schema, args.last().map_or("", |arg| arg)),
    }
}

fn get_args<'a>(matches: &'a ArgMatches, id: &str) -> Vec<&'a String> {
    matches.try_get_many::<String>(id).ok().flatten().map(Vec::from_iter).unwrap_or_default()
}

/// Parses the params in `declared` that were passed as flags.
pub fn parse_flags(declared: &[SchemaField], matches: &ArgMatches) -> Result<Map<String, Value>> {
    let mut params = Map::new();
    for param in declared.iter().filter(|param| param.name != "session") {
        let args = get_args(matches, &param.name);
        if !args.is_empty() {
            params.insert(param.name.clone(), parse_param(param, &args)?);
        }
    }
    Ok(params)
}

/// Parses the flags and positional arguments of `method`'s subcommand.
pub fn parse_params(method: &MethodInfo, matches: &ArgMatches) -> Result<Map<String, Value>> {
    let declared = method.param_list();
    let mut params = parse_flags(&declared, matches)?;
    let positional_args = get_args(matches, POSITIONALS_ID);
    let mut remaining_args = positional_args.as_slice();
    let find_param = |name: &str| declared.iter().find(|param| param.name == name);
    let unfilled_slots: Vec<&str> = method
        .usage
        .args
        .iter()
        .copied()
        .filter(|slot| slot.split('|').all(|name| !params.contains_key(name)))
        .collect();
    for (index, slot) in unfilled_slots.iter().enumerate() {
        let Some(arg) = remaining_args.first() else { break };
        let accepts_arg = |param: &&SchemaField| {
            let is_choice = choices(&param.schema).is_empty() || choices(&param.schema).contains(&arg.as_str());
            !slot.contains('|') || (is_choice && parse_value(&param.name, &param.schema, arg).is_ok())
        };
        let Some(param) = slot.split('|').filter_map(find_param).find(accepts_arg) else { continue };
        if FREE_TEXT_PARAMS.contains(&param.name.as_str()) {
            let text = remaining_args.iter().map(|arg| arg.as_str()).collect::<Vec<_>>().join(" ");
            params.insert(param.name.clone(), text.into());
            remaining_args = &[];
            continue;
        }
        // Skip an optional param if later required params need the remaining arguments: `type hello` has no element.
        let required_count = unfilled_slots[index + 1..]
            .iter()
            .filter_map(|slot| find_param(slot))
            .filter(|later| later.required)
            .count();
        if !param.required && remaining_args.len() <= required_count {
            continue;
        }
        let consumed_count = if types(&param.schema) == ["array"] { remaining_args.len() } else { 1 };
        let (consumed, rest) = remaining_args.split_at(consumed_count);
        params.insert(param.name.clone(), parse_param(param, consumed)?);
        remaining_args = rest;
    }
    let is_missing = |param: &&SchemaField| {
        param.required
            && !params.contains_key(&param.name)
            && matches.try_get_raw(&param.name.to_kebab_case()).ok().flatten().is_none()
    };
    if let Some(param) = declared.iter().find(is_missing) {
        let command = method.command();
        return Err(Error::invalid(format!("`tabd {command}` needs `{}`", param.name))
            .hint(format!("see `tabd {command} --help`")));
    }
    if let Some(extra) = remaining_args.first() {
        let message = format!(
            "{} is one word too many for `tabd {}`",
            quote_truncated(extra, MAX_EXCERPT_BYTES),
            method.command()
        );
        return Err(Error::invalid(message).hint("quote text that has spaces"));
    }
    Ok(params)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::method_command::{build_method_command, find_method};

    /// Parses `args`, of which the first is the subcommand.
    fn parse_command(args: &[&str]) -> Result<Value> {
        let method = find_method(args[0]).unwrap();
        let matches = build_method_command(method).try_get_matches_from(args.iter().copied()).unwrap();
        parse_params(method, &matches).map(Value::Object)
    }

    #[test]
    fn parses_an_element_as_an_id_or_a_query() {
        assert_eq!(parse_element("6"), json!(6));
        assert_eq!(parse_element("[6]"), json!(6));
        assert_eq!(parse_element("[name=q]"), json!("[name=q]"));
    }

    #[test]
    fn skips_an_optional_positional_if_a_required_one_needs_the_argument() {
        assert_eq!(parse_command(&["type", "hello"]), Ok(json!({"text": "hello"})));
        assert_eq!(parse_command(&["type", "6", "hello"]), Ok(json!({"element": 6, "text": "hello"})));
    }

    #[test]
    fn skips_a_positional_that_was_passed_as_a_flag() {
        let expected = json!({"element": 6, "text": "42", "submit": true});
        assert_eq!(parse_command(&["fill", "--element", "6", "--submit", "42"]), Ok(expected));
    }

    #[test]
    fn collects_the_remaining_arguments_into_an_array_or_free_text() {
        assert_eq!(parse_command(&["select", "6", "S", "M"]), Ok(json!({"element": 6, "options": ["S", "M"]})));
        assert_eq!(parse_command(&["act", "click", "Save"]), Ok(json!({"instruction": "click Save"})));
    }

    #[test]
    fn reports_missing_extra_and_mistyped_arguments() {
        let get_message = |args: &[&str]| parse_command(args).unwrap_err().message;
        assert_eq!(get_message(&["fill", "6"]), "`tabd fill` needs `text`");
        assert!(get_message(&["click", "Sign", "in"]).ends_with("is one word too many for `tabd click`"));
        assert!(get_message(&["click", "--clicks", "two"]).starts_with("--clicks must be a number"));
    }
}
