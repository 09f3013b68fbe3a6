//! The JSON Schema of task files, for editors.

use serde_json::{Map, Value, json};
use tabd_protocol::methods;
use tabd_protocol::schema::{SchemaField, choices, common_params, types};

use super::load::is_step;
use super::params::find_main_param;

/// Accepts any scalar for a string, and a template for any scalar.
fn build_lenient_schema(param: &SchemaField) -> Value {
    let mut schema = match (types(&param.schema).as_slice(), choices(&param.schema)) {
        (_, variants) if !variants.is_empty() => {
            json!({"anyOf": [{"enum": variants}, {"type": "string", "pattern": "\\$\\{"}]})
        }
        (["string" | "integer" | "number" | "boolean", ..], _) if param.name != "value" => {
            json!({"type": ["string", "number", "boolean"]})
        }
        _ => json!({}),
    };
    schema["description"] = param.description().into();
    schema
}

pub fn schema() -> Value {
    let predicates = methods::find_method("expect")
        .into_iter()
        .flat_map(|expect| expect.param_list())
        .find(|param| param.name == "predicate");
    let predicates: Map<String, Value> =
        predicates.iter().flat_map(|param| choices(&param.schema)).map(|name| (name.into(), json!({}))).collect();
    let mut step = Map::new();
    for method in methods::all().filter(|method| is_step(method)) {
        let method_params = method.param_list();
        let mut properties: Map<String, Value> = common_params()
            .iter()
            .map(|param| (param.name.clone(), json!({})))
            .chain(method_params.iter().map(|param| (param.name.clone(), build_lenient_schema(param))))
            .collect();
        properties.extend(predicates.clone().into_iter().filter(|_| method.fields.contains(&"predicate")));
        let required: Vec<&String> =
            method_params.iter().filter(|param| param.required).map(|param| &param.name).collect();
        let kinds = if find_main_param(method).is_some() {
            json!(["object", "string", "number", "boolean", "array", "null"])
        } else {
            json!(["object", "null"])
        };
        let schema = json!({"description": method.summary(), "type": kinds, "properties": properties, "required": required, "additionalProperties": false});
        step.extend(method.usage.command.map(|command| {
            (command.into(), json!({"$ref": format!("#/definitions/step/properties/{}", method.short_name())}))
        }));
        step.insert(method.short_name().into(), schema);
    }
    let bare_steps: Vec<String> = step.keys().cloned().collect();
    let describe_type = |kind: &str, description: &str| json!({"type": kind, "description": description});
    step.extend([
        ("include".into(), describe_type("string", "Another task file, run in the same session.")),
        ("unrecorded".into(), describe_type("string", "What a recording could not hold. The task fails here.")),
        ("params".into(), describe_type("object", "Values for the included task's params.")),
        ("then".into(), json!({"description": "What must hold afterwards.", "properties": predicates, "additionalProperties": false})),
        ("optional".into(), describe_type("boolean", "A failure of this step does not end the task.")),
        ("save".into(), describe_type("string", "A name for the step's result, for later steps.")),
        ("output".into(), describe_type("string", "A name under which the task gives the step's value.")),
    ]);
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "tabd task",
        "type": "object",
        "required": ["version", "steps"],
        "additionalProperties": false,
        "properties": {
            "version": {"enum": [1, 2]},
            "expected_errors": {
                "type": "array", "items": {"type": ["string", "integer"]},
                "description": "Uncaught exceptions and 5xx responses that do not fail the task. `*` matches any text.",
            },
            "name": {"type": "string"},
            "description": {"type": "string"},
            "session": describe_type("string", "The session to run in, in place of a fresh isolated one."),
            "params": describe_type("object", "Params with their defaults. One with no default must be given."),
            "steps": {"type": "array", "items": {"anyOf": [{"$ref": "#/definitions/step"}, {"enum": bare_steps}]}},
            "elements": describe_type("object", "What was recorded about each query's element, for healing."),
        },
        "definitions": {"step": {"type": "object", "properties": step, "additionalProperties": false}},
    })
}
