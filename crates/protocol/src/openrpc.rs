//! The method table as an OpenRPC document.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use crate::caller::Caller;
use crate::schema::{SchemaField, list_fields};
use crate::{Common, ErrorKind, VERSION, methods};

pub fn document() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.definitions_path = "/components/schemas".into());
    let (mut inputs, mut outputs) = (settings.clone().into_generator(), settings.for_serialize().into_generator());
    let descriptor = |member: &SchemaField| json!({"name": member.name, "description": member.description(), "required": member.required, "schema": member.schema});
    let common = list_fields(Common::json_schema(&mut inputs).as_value());
    let mut described = Vec::new();
    for group in methods::GROUPS {
        for method in group.methods {
            let mut own = list_fields((method.params)(&mut inputs).as_value());
            own.sort_by_key(|member| !member.required);
            let shared = common.iter().filter(|shared| own.iter().all(|member| member.name != shared.name));
            let shared =
                shared.map(|member| json!({"$ref": format!("#/components/contentDescriptors/{}", member.name)}));
            described.push(json!({
                "name": method.name,
                "summary": method.summary(),
                "description": method.paragraphs().collect::<Vec<_>>().join("\n\n"),
                "tags": [{"name": group.title}],
                "paramStructure": "by-name",
                "params": own.iter().map(descriptor).chain(shared).collect::<Vec<_>>(),
                "result": {"name": "result", "schema": (method.result)(&mut outputs)},
                "x-args": method.usage.args,
                "x-read-only": method.usage.read_only,
                "x-plumbing": method.usage.plumbing,
            }));
        }
    }
    let mut schemas = outputs.take_definitions(true);
    schemas.extend(inputs.take_definitions(true));
    let descriptors: Value = common.iter().map(|member| (member.name.clone(), descriptor(member))).collect();
    json!({
        "openrpc": "1.3.2",
        "info": {"title": "tabd", "version": VERSION},
        "methods": described,
        "x-error-kinds": ErrorKind::list_documented().map(|(kind, doc)| json!({"kind": kind, "description": doc.trim()})).collect::<Vec<_>>(),
        "x-shared-variables": {"prefix": "TABD_", "names": Caller::shared_names().collect::<Vec<_>>()},
        "components": {"schemas": schemas, "contentDescriptors": descriptors},
    })
}
