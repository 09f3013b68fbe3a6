//! Values, exceptions and stacks.

use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// Tells `null` from an absent field.
fn deserialize_present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

protocol_structs! {
    #[derive(Default)]
    RemoteObject {
        r#type: String,
        subtype: Option<String>,
        class_name: Option<String>,
        #[serde(default, deserialize_with = "deserialize_present")]
        value: Option<Value>,
        unserializable_value: Option<String>,
        description: Option<String>,
        object_id: Option<String>,
        preview: Option<ObjectPreview>,
    }
    ObjectPreview {
        description: Option<String>,
        overflow: bool,
        #[serde(default)]
        properties: Vec<PropertyPreview>,
        #[serde(default)]
        entries: Vec<EntryPreview>,
    }
    PropertyPreview { name: String, r#type: String, subtype: Option<String>, value: Option<String>, value_preview: Option<ObjectPreview> }
    EntryPreview { key: Option<ObjectPreview>, value: ObjectPreview }
    Property { name: String, value: Option<RemoteObject> }

    /// Lines and columns count from 0.
    CallFrame { url: String, function_name: String, line_number: i64, column_number: i64 }
    StackTrace { call_frames: Vec<CallFrame> }

    /// Where an exception, a log entry or a request came from.
    #[derive(Default)]
    Origin {
        #[serde(alias = "stack")]
        stack_trace: Option<StackTrace>,
        url: Option<String>,
        line_number: Option<f64>,
        column_number: Option<f64>,
    }
    ExceptionDetails {
        exception_id: u64,
        text: String,
        exception: Option<RemoteObject>,
        #[serde(flatten)]
        origin: Origin,
    }
    ScriptLocation { script_id: String, line_number: i64, column_number: i64 }
    EventListener {
        r#type: String,
        use_capture: bool,
        #[serde(flatten)]
        location: ScriptLocation,
    }

    ShadowRoot { mode: String, backend_node_id: i64 }
    SerializedNode { backend_node_id: i64, local_name: Option<String>, shadow_root: Option<Serialized<ShadowRoot>> }
}

/// A value with deep serialization.
#[derive(Debug, Clone, Deserialize)]
pub struct Serialized<T> {
    pub value: T,
}

impl RemoteObject {
    pub fn is_error(&self) -> bool {
        self.subtype.as_deref() == Some("error")
    }
}
