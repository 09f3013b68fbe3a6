//! A method's params as a flat list, for those who offer them as flags or list them.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::Value;

use crate::text::normalize_whitespace;
use crate::{Common, MethodInfo};

/// A member of an object, with its JSON Schema.
pub struct SchemaField {
    pub name: String,
    pub required: bool,
    pub schema: Value,
}

/// The members of the object that `describe` gives, with no reference to another schema.
pub fn members(describe: fn(&mut SchemaGenerator) -> Schema) -> Vec<SchemaField> {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    list_fields(describe(&mut settings.into_generator()).as_value())
}

pub fn list_fields(object: &Value) -> Vec<SchemaField> {
    let required = |name: &String| object["required"].as_array().is_some_and(|all| all.iter().any(|one| one == name));
    let member = |(name, schema): (&String, &Value)| SchemaField {
        name: name.clone(),
        required: required(name),
        schema: schema.clone(),
    };
    object["properties"].as_object().into_iter().flatten().map(member).collect()
}

pub fn common_params() -> Vec<SchemaField> {
    members(Common::json_schema)
}

impl MethodInfo {
    pub fn param_list(&self) -> Vec<SchemaField> {
        members(self.params)
    }
}

impl SchemaField {
    pub fn description(&self) -> String {
        normalize_whitespace(self.schema["description"].as_str().unwrap_or_default())
    }
}

/// The JSON types that a schema allows, `null` aside. None means any.
pub fn types(schema: &Value) -> Vec<&str> {
    match &schema["type"] {
        Value::String(one) => vec![one],
        Value::Array(several) => several.iter().filter_map(Value::as_str).filter(|name| *name != "null").collect(),
        _ => schema["anyOf"].as_array().into_iter().flatten().flat_map(types).filter(|name| *name != "null").collect(),
    }
}

/// The words that a schema allows, if it is a choice.
pub fn choices(schema: &Value) -> Vec<&str> {
    schema["enum"].as_array().into_iter().flatten().filter_map(Value::as_str).collect()
}

/// The type as a person would write it.
pub fn type_name(schema: &Value) -> String {
    if !choices(schema).is_empty() {
        return choices(schema).join("|");
    }
    let name = |kind: &str| match kind {
        "array" => format!("[{}]", type_name(&schema["items"])),
        "object" if schema["properties"].is_object() => {
            let name = |member: SchemaField| member.name + if member.required { "" } else { "?" };
            format!("{{{}}}", list_fields(schema).into_iter().map(name).collect::<Vec<_>>().join(", "))
        }
        "string" if schema["format"] == "path" => "path".into(),
        kind => kind.into(),
    };
    match types(schema) {
        kinds if kinds.is_empty() => "any".into(),
        kinds => kinds.into_iter().map(name).collect::<Vec<_>>().join("|"),
    }
}
