//! Parses and validates the arguments of a tool call.

use serde::Deserialize;
use serde_json::{Map, Value};
use tabd_protocol::schema::{SchemaField, type_name, types};
use tabd_protocol::text::{escape_truncated, normalize_whitespace};
use tabd_protocol::{Error, MethodInfo, Result, decode, methods};

use super::tools::{CALL_TOOL, HELP_TOOL, is_exposed};
use crate::arguments::parse_element;
use crate::method_command::find_method;

const MAX_METHOD_NAME_BYTES: usize = 80;

pub struct Call {
    pub method: &'static MethodInfo,
    pub params: Map<String, Value>,
    pub as_json: bool,
}

pub enum Request {
    Help(String),
    Call(Call),
}

impl Call {
    /// Whether the result's `text` is insufficient: it contains neither images nor the `success` field.
    pub fn needs_full_result(&self) -> bool {
        self.as_json
            || self.params.contains_key("screenshot")
            || ["screenshot", "pick", "batch", "run_agent"].contains(&self.method.short_name())
    }
}

fn find_exposed_method(name: &str) -> Result<&'static MethodInfo> {
    match methods::find_method(name).or_else(|| find_method(name)) {
        Some(method) if is_exposed(method) => Ok(method),
        Some(method) => Err(Error::invalid(format!("{} cannot be called through MCP", method.name))),
        None => Err(Error::invalid(format!("there is no method {}", escape_truncated(name, MAX_METHOD_NAME_BYTES)))
            .hint(format!("did you mean {}? {HELP_TOOL} lists them", methods::nearest(name)))),
    }
}

fn render_help(name: Option<&str>) -> Result<String> {
    let Some(method) = name.filter(|name| !name.is_empty()).map(find_exposed_method).transpose()? else {
        let format_line = |method: &MethodInfo| format!("{}: {}\n", method.short_name(), method.summary());
        return Ok(methods::all().filter(|method| is_exposed(method)).map(format_line).collect());
    };
    let format_line = |param: SchemaField| {
        let optional_marker = if param.required { "" } else { "?" };
        format!("\n  {}{optional_marker}: {}. {}", param.name, type_name(&param.schema), param.description())
    };
    let params: String = method.param_list().into_iter().map(format_line).collect();
    Ok(format!(
        "{}: {}{params}\nEvery method also takes targetId and timeoutMs.",
        method.short_name(),
        normalize_whitespace(method.doc)
    ))
}

/// Models and their clients often send an id as a string. As on the command line, `6` and `[6]` are ids.
fn coerce_ids(value: &mut Value, schema: &Value) {
    match value {
        Value::String(text) if types(schema) == ["integer", "string"] => *value = parse_element(text),
        Value::Array(items) => {
            for item in items {
                coerce_ids(item, &schema["items"]);
            }
        }
        Value::Object(fields) => {
            for (name, field) in fields.iter_mut() {
                coerce_ids(field, &schema["properties"][name]);
            }
        }
        _ => {}
    }
}

fn build_call_request(method: &'static MethodInfo, mut params: Map<String, Value>, as_json: bool) -> Request {
    coerce_param_ids(method, &mut params);
    Request::Call(Call { method, params, as_json })
}

fn coerce_param_ids(method: &MethodInfo, params: &mut Map<String, Value>) {
    for param in method.param_list() {
        if let Some(value) = params.get_mut(&param.name) {
            coerce_ids(value, &param.schema);
        }
    }
    for call in params.get_mut("calls").and_then(Value::as_array_mut).into_iter().flatten() {
        let nested_method = call["method"].as_str().and_then(methods::find_method);
        if let Some(nested_method) = nested_method
            && let Some(nested_params) = call.get_mut("params").and_then(Value::as_object_mut)
        {
            coerce_param_ids(nested_method, nested_params);
        }
    }
}

fn has_script(value: &Value) -> bool {
    match value {
        Value::Object(fields) => value["predicate"] == "js" || fields.values().any(has_script),
        Value::Array(items) => items.iter().any(has_script),
        _ => false,
    }
}

/// Rejects `arguments` that would make a read-only default tool write a file or run a script.
fn check_read_only(method: &MethodInfo, arguments: &Map<String, Value>) -> Result<()> {
    let writes_file =
        method.param_list().iter().any(|param| param.schema["format"] == "path" && arguments.contains_key(&param.name));
    if method.usage.read_only && (writes_file || has_script(&arguments.clone().into())) {
        let error =
            Error::invalid(format!("the tool {} is read-only, so it writes no file and runs no script", method.name));
        return Err(error.hint(format!("use {CALL_TOOL} with the method {}", method.short_name())));
    }
    Ok(())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GenericToolArguments {
    method: Option<String>,
    params: Option<Map<String, Value>>,
    json: Option<bool>,
}

/// Returns `None` if no tool has the name `tool_name`.
pub fn parse_request(tool_name: &str, arguments: Map<String, Value>, lists_all_tools: bool) -> Option<Result<Request>> {
    if ![HELP_TOOL, CALL_TOOL].contains(&tool_name) {
        let method = methods::all().find(|method| method.name == tool_name && is_exposed(method))?;
        let check_result = if lists_all_tools { Ok(()) } else { check_read_only(method, &arguments) };
        return Some(check_result.map(|()| build_call_request(method, arguments, false)));
    }
    Some(decode(arguments.into()).and_then(|GenericToolArguments { method, params, json }| match tool_name {
        HELP_TOOL => render_help(method.as_deref()).map(Request::Help),
        _ => {
            let method = find_exposed_method(&method.ok_or_else(|| Error::invalid("missing field `method`"))?)?;
            Ok(build_call_request(method, params.unwrap_or_default(), json == Some(true)))
        }
    }))
}
