//! The MCP tool list, derived from the method table.

use rmcp::model::{Tool, ToolAnnotations};
use serde_json::{Value, json};
use tabd_protocol::schema::{SchemaField, choices, common_params, list_fields, types};
use tabd_protocol::text::normalize_whitespace;
use tabd_protocol::{MethodInfo, methods};

pub const HELP_TOOL: &str = "browser_help";
pub const CALL_TOOL: &str = "browser_call";
/// The default tools, with the params that their schemas list. They also accept their other params.
const DEFAULT_TOOLS: [(&str, &[&str]); 16] = [
    ("navigate", &["url"]),
    ("snapshot", &["element", "limit"]),
    ("query", &["query"]),
    ("click", &["element"]),
    ("fill", &["element", "text", "submit"]),
    ("fill_form", &["fields", "submit"]),
    ("select", &["element", "options"]),
    ("press_key", &["key"]),
    ("scroll", &["element", "deltaY"]),
    ("wait_for", &["element", "predicate", "args"]),
    ("read", &["element", "offset"]),
    ("screenshot", &["fullPage"]),
    ("execute_js", &["expression"]),
    ("console", &[]),
    ("network", &[]),
    ("handle_dialog", &["action", "promptText"]),
];
/// A tool call has a single response, so methods that stream notifications are not exposed.
const STREAMING_METHODS: [&str; 2] = ["subscribe", "screencast"];

pub fn is_exposed(method: &MethodInfo) -> bool {
    !method.usage.plumbing && !method.usage.privileged && !STREAMING_METHODS.contains(&method.short_name())
}

/// Reduces `schema` to the subset that every model provider supports: one type per schema, no nulls, no references.
fn simplify_schema(schema: &Value) -> Value {
    let build_variant = |json_type: &str| match json_type {
        "array" => json!({"type": json_type, "items": simplify_schema(&schema["items"])}),
        "object" if schema["properties"].is_object() => build_object_schema(&list_fields(schema), false),
        "string" if !choices(schema).is_empty() => json!({"type": json_type, "enum": choices(schema)}),
        _ => json!({"type": json_type}),
    };
    let mut variants: Vec<Value> = match schema["anyOf"].as_array() {
        Some(parts) => parts.iter().filter(|part| part["type"] != "null").map(simplify_schema).collect(),
        None => types(schema).into_iter().map(build_variant).collect(),
    };
    match variants.len() {
        0 => json!({"anyOf": [{"type": "string"}, {"type": "number"}, {"type": "boolean"}, {"type": "object"}]}),
        1 => variants.remove(0),
        _ => json!({"anyOf": variants}),
    }
}

fn build_object_schema(fields: &[SchemaField], include_descriptions: bool) -> Value {
    let build_property = |field: &SchemaField| {
        let mut schema = simplify_schema(&field.schema);
        if include_descriptions {
            schema["description"] = field.description().into();
        }
        (field.name.clone(), schema)
    };
    let mut schema = json!({"type": "object", "properties": fields.iter().map(build_property).collect::<Value>()});
    let required: Vec<&str> = fields.iter().filter(|field| field.required).map(|field| field.name.as_str()).collect();
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    schema
}

fn build_tool(name: &'static str, description: String, schema: Value, is_read_only: bool) -> Tool {
    let tool = Tool::new(name, description, schema.as_object().cloned().unwrap_or_default());
    tool.with_annotations(ToolAnnotations::new().read_only(is_read_only))
}

/// A client may run a read-only tool without confirmation, so a tool that can write a file or run a script is not
/// marked read-only.
fn build_full_tool(method: &MethodInfo, params: &[SchemaField]) -> Tool {
    let can_write = params.iter().any(|param| param.schema["format"] == "path" || param.name.starts_with("predicate"));
    build_tool(
        method.name,
        normalize_whitespace(method.doc),
        build_object_schema(params, true),
        method.usage.read_only && !can_write,
    )
}

pub fn list_tools(lists_all_tools: bool) -> Vec<Tool> {
    if lists_all_tools {
        let build_method_tool = |method: &MethodInfo| {
            let mut params = method.param_list();
            params.extend(common_params().into_iter().filter(|common| {
                common.name == "timeoutMs" || (common.name == "targetId" && !method.fields.contains(&"target_id"))
            }));
            build_full_tool(method, &params)
        };
        return methods::all().filter(|method| is_exposed(method)).map(build_method_tool).collect();
    }
    let default_tools = DEFAULT_TOOLS.iter().filter_map(|(name, listed_params)| {
        let method = methods::find_method(name)?;
        let mut params = method.param_list();
        params.retain(|param| listed_params.contains(&param.name.as_str()));
        Some(build_tool(method.name, method.summary(), build_object_schema(&params, true), method.usage.read_only))
    });
    let help_tool = build_tool(
        HELP_TOOL,
        "List all methods (tabs, history, hover, upload, mocks, emulation, cookies, tasks and more), or give one's params.".into(),
        json!({"type": "object", "properties": {"method": {"type": "string"}}}),
        true,
    );
    let properties = json!({
        "method": {"type": "string"},
        "params": {"type": "object"},
        "json": {"type": "boolean", "description": "Give the whole result, with no budget."},
    });
    let schema = json!({"type": "object", "properties": properties, "required": ["method"]});
    default_tools
        .chain([help_tool, build_tool(CALL_TOOL, format!("Call any method that {HELP_TOOL} lists."), schema, false)])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn default_tools_list_only_declared_params_and_all_required_params() {
        for (name, listed_params) in DEFAULT_TOOLS {
            let params = methods::find_method(name).unwrap().param_list();
            assert!(listed_params.iter().all(|name| params.iter().any(|param| param.name == *name)), "{name}");
            assert!(
                params.iter().all(|param| !param.required || listed_params.contains(&param.name.as_str())),
                "{name}"
            );
        }
    }
}
