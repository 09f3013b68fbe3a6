//! The method table as TypeScript typings for scripts.

use heck::ToLowerCamelCase;
use serde_json::Value;

use crate::methods;
use crate::schema::{SchemaField, choices, list_fields, members, types};

const BINDINGS: &str = include_str!("script_bindings.d.ts");

fn object_type(members: &[SchemaField]) -> String {
    let member = |member: &SchemaField| {
        format!("{}{}: {}", member.name, if member.required { "" } else { "?" }, type_of(&member.schema))
    };
    format!("{{ {} }}", members.iter().map(member).collect::<Vec<_>>().join("; "))
}

fn type_of(schema: &Value) -> String {
    let one = |kind: &str| match kind {
        "integer" => "number".into(),
        "array" => format!("Array<{}>", schema.get("items").map_or("any".into(), type_of)),
        "object" if schema["properties"].is_object() => object_type(&list_fields(schema)),
        "object" => format!("Record<string, {}>", type_of(&schema["additionalProperties"])),
        other => other.into(),
    };
    let all: Vec<String> = match choices(schema) {
        words if words.is_empty() => types(schema).into_iter().map(one).collect(),
        words => words.into_iter().map(|word| format!("'{word}'")).collect(),
    };
    if all.is_empty() { "any".into() } else { all.join(" | ") }
}

pub fn for_scripts() -> String {
    let signature = |method: &crate::MethodInfo| {
        let params = method.param_list();
        let optional = if params.iter().any(|param| param.required) { "" } else { "?" };
        let (name, result) = (method.short_name().to_lower_camel_case(), object_type(&members(method.result)));
        format!(
            "  /** {} */\n  {name}(params{optional}: CommonParams & {}): Promise<{result}>;\n",
            method.summary(),
            object_type(&params)
        )
    };
    let signatures: String = methods::all().filter(|method| !method.usage.plumbing).map(signature).collect();
    let common = object_type(&crate::schema::common_params());
    format!(
        "// Written by `cargo xtask codegen`.\n\n{BINDINGS}\ntype CommonParams = {common};\n\ndeclare const browser: {{\n{signatures}}};\n"
    )
}
