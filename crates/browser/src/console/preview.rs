//! Logged values as a console would show them.

use serde_json::Value;
use tabd_cdp::types::{EntryPreview, PropertyPreview, RemoteObject};

fn preview_property(property: &PropertyPreview) -> String {
    let value = property.value.as_deref().unwrap_or_default();
    match property.r#type.as_str() {
        "string" => format!("'{value}'"),
        _ if property.value_preview.is_some() => preview(&RemoteObject {
            description: property.value.clone(),
            subtype: property.subtype.clone(),
            preview: property.value_preview.clone(),
            ..RemoteObject::default()
        }),
        "function" => "ƒ".into(),
        _ if value == "Object" => "{…}".into(),
        _ => value.into(),
    }
}

fn preview_entry(entry: &EntryPreview) -> String {
    entry
        .key
        .iter()
        .chain([&entry.value])
        .filter_map(|part| part.description.as_deref())
        .collect::<Vec<_>>()
        .join(" => ")
}

/// A value as a console would show it, from what came with the event.
pub fn preview(object: &RemoteObject) -> String {
    let inner = object.preview.as_ref();
    let description = object.description.as_deref().unwrap_or_default();
    let join = |mut parts: Vec<String>| {
        parts.extend(inner.filter(|inner| inner.overflow).map(|_| "…".into()));
        parts.join(", ")
    };
    let properties = inner.into_iter().flat_map(|inner| &inner.properties);
    match (&object.value, object.subtype.as_deref()) {
        (Some(Value::String(text)), _) => text.clone(),
        (_, Some("null")) => "null".into(),
        (_, Some("error")) => {
            let strip_stack = |text: &str| text.split("\n    at ").next().unwrap_or_default().to_owned();
            let extras = properties.filter(|property| !["stack", "message", "name"].contains(&property.name.as_str()));
            let extras: Vec<String> = extras
                .map(|property| format!("{}: {}", property.name, strip_stack(&preview_property(property))))
                .collect();
            strip_stack(description)
                + &if extras.is_empty() { String::new() } else { format!(" {{{}}}", extras.join(", ")) }
        }
        (_, Some("array" | "typedarray")) => format!("[{}]", join(properties.map(preview_property).collect())),
        (_, Some("map" | "set")) => {
            format!(
                "{description} {{{}}}",
                join(inner.into_iter().flat_map(|inner| &inner.entries).map(preview_entry).collect())
            )
        }
        (_, None) if inner.is_some() => {
            let class = if description == "Object" { String::new() } else { format!("{description} ") };
            let parts = properties.map(|property| format!("{}: {}", property.name, preview_property(property)));
            format!("{class}{{{}}}", join(parts.collect()))
        }
        (None | Some(Value::Null), _) if description.is_empty() => object.r#type.clone(),
        (None | Some(Value::Null), _) => description.into(),
        (Some(value), _) => value.to_string(),
    }
}

/// Joins a call's arguments, filling `%s` and its kin.
pub fn format_arguments(arguments: &[RemoteObject]) -> String {
    let mut rest = arguments.iter().map(preview);
    let mut text = rest.next().unwrap_or_default();
    if arguments.first().is_some_and(|first| first.r#type == "string") {
        let template = std::mem::take(&mut text);
        let mut tokens = template.split('%');
        text.push_str(tokens.next().unwrap_or_default());
        for token in tokens {
            match token.starts_with(['s', 'd', 'i', 'f', 'o', 'O', 'c']).then(|| rest.next()).flatten() {
                Some(_) if token.starts_with('c') => text.push_str(&token[1..]),
                Some(value) => text.extend([&value, &token[1..]]),
                None => text.extend(["%", token]),
            }
        }
    }
    rest.fold(text, |text, next| text + " " + &next)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn arguments_are_formatted_as_a_console_would() {
        let text = |value: &str| json!({"type": "string", "value": value});
        let object = json!({"type": "object", "description": "Object", "preview": {"overflow": false, "properties": [{"name": "a", "type": "string", "value": "b"}]}});
        let arguments = [text("%c%s is 100% %s"), text("color: red"), text("it"), json!({"type": "undefined"}), object];
        assert_eq!(
            format_arguments(&arguments.map(|argument| serde_json::from_value(argument).unwrap())),
            "it is 100% undefined {a: 'b'}"
        );
    }

    #[test]
    fn only_a_plain_object_is_folded() {
        let member = |name: &str, class: &str| json!({"name": name, "type": "object", "value": class});
        let properties = [member("id", "ObjectId"), member("more", "Object")];
        let object = json!({"type": "object", "description": "Object", "preview": {"overflow": false, "properties": properties}});
        assert_eq!(preview(&serde_json::from_value(object).unwrap()), "{id: ObjectId, more: {…}}");
    }
}
