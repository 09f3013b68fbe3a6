//! Adapts a caller's JSON Schema to providers whose objects are closed and have only required properties. No I/O.

use serde_json::{Value, json};

const SCHEMA_MAPS: [&str; 3] = ["properties", "$defs", "definitions"];
const SCHEMA_LISTS: [&str; 4] = ["anyOf", "oneOf", "allOf", "prefixItems"];

/// Makes optional properties nullable. Returns false if `schema` allows arbitrary properties or values.
pub fn make_optional_nullable(schema: &mut Value) -> bool {
    let Some(keywords) = schema.as_object_mut() else { return false };
    let has_type = |name: &str| {
        keywords
            .get("type")
            .is_some_and(|kind| kind == name || kind.as_array().is_some_and(|kinds| kinds.contains(&name.into())))
    };
    let has_properties =
        keywords.get("properties").and_then(Value::as_object).is_some_and(|properties| !properties.is_empty());
    let allows_additional =
        keywords.get("additionalProperties").map_or(!has_properties, |additional| additional != false)
            || keywords.contains_key("patternProperties");
    let mut is_enforceable = !(keywords.is_empty() || (has_type("object") && allows_additional));
    let required = keywords.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    for (keyword, value) in keywords {
        match value {
            Value::Object(schemas) if SCHEMA_MAPS.contains(&keyword.as_str()) => {
                for (name, schema) in schemas {
                    is_enforceable &= make_optional_nullable(schema);
                    if keyword == "properties" && !required.contains(&name.as_str().into()) {
                        *schema = json!({"anyOf": [schema.take(), {"type": "null"}]});
                    }
                }
            }
            Value::Array(schemas) if SCHEMA_LISTS.contains(&keyword.as_str()) => {
                for schema in schemas {
                    is_enforceable &= make_optional_nullable(schema);
                }
            }
            schema if keyword == "items" => is_enforceable &= make_optional_nullable(schema),
            _ => {}
        }
    }
    is_enforceable
}

fn remove_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(remove_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(remove_nulls),
        _ => {}
    }
}

/// Removes the nulls that `validator` rejects, which represent omitted properties.
pub fn remove_rejected_nulls(data: &mut Value, validator: &jsonschema::Validator) {
    let pointers: Vec<String> = validator.iter_errors(data).map(|error| error.instance_path().to_string()).collect();
    for pointer in pointers {
        match (data.pointer_mut(&pointer), pointer.rsplit_once('/')) {
            (Some(Value::Null), Some((parent, name))) => {
                if let Some(Value::Object(fields)) = data.pointer_mut(parent) {
                    fields.shift_remove(&name.replace("~1", "/").replace("~0", "~"));
                }
            }
            // A union's validation error points at the entire value.
            (Some(value), _) => remove_nulls(value),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_optional_property_may_be_null_and_is_then_left_out() {
        let original = json!({"type": "object", "required": ["note"], "properties": {"note": {"type": ["string", "null"]}, "discount": {"type": "number"}}});
        let mut sent = original.clone();
        assert!(make_optional_nullable(&mut sent));
        let mut data = json!({"note": null, "discount": null});
        assert!(jsonschema::is_valid(&sent, &data));
        remove_rejected_nulls(&mut data, &jsonschema::validator_for(&original).unwrap());
        assert_eq!(data, json!({"note": null}));
    }

    #[test]
    fn an_open_object_cannot_be_enforced() {
        assert!(!make_optional_nullable(&mut json!({"type": "array", "items": {"type": "object"}})));
        assert!(make_optional_nullable(&mut json!({"type": "array", "items": {"type": "string"}})));
    }
}
