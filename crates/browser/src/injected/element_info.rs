//! What the page reports of its elements and text.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use tabd_protocol::element::{Rect, States};

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ElementInfo {
    /// Names the element within its document.
    pub key: u64,
    pub role: String,
    pub name: String,
    pub r#box: [f64; 4],
    pub states: States,
    pub clickable: bool,
    pub primary: bool,
    pub on_screen: bool,
    pub occluded: bool,
    pub hidden: bool,
    pub z_index: i64,
    pub background: Option<String>,
    /// The text of its row, card or dialog.
    pub context: Option<String>,
    pub heading: Option<String>,
    /// The id of the frame that it holds.
    pub frame: Option<String>,
    /// The tokens that follow, up to a `Close`, are its content.
    pub opens: bool,
    pub size: usize,
    /// Set by the snapshot's tree, for what is inside an open dialog or menu.
    #[serde(skip)]
    pub in_dialog: bool,
}

impl ElementInfo {
    pub fn rect(&self) -> Rect {
        let [x, y, width, height] = self.r#box;
        Rect { x, y, width, height }
    }

    pub fn is_dialog(&self) -> bool {
        matches!(self.role.as_str(), "dialog" | "alertdialog")
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Text {
    pub text: String,
    pub on_screen: bool,
    pub is_message: bool,
    /// Its white space is part of it.
    pub is_exact: bool,
}

/// One step of a walk through the page. `E` is the element, before or after it is resolved to its tab.
#[derive(Debug, Clone)]
pub enum WalkToken<E = Box<ElementInfo>> {
    Element(E),
    Text(Text),
    Close,
    Break,
    Cell,
    OpenRow,
    /// A part that was not walked, with about this many controls.
    Skipped(usize),
}

impl JsonSchema for WalkToken {
    fn schema_name() -> Cow<'static, str> {
        "WalkToken".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [generator.subschema_for::<ElementInfo>(), generator.subschema_for::<(String, u8)>(), {"type": "integer"}]})
    }
}

/// The encoding is compact, as a walk has many tokens: an element is an object, text is an array of its content and its
/// flags, a number from 0 is a structural token, and a negative number is a skipped part.
impl<'de> Deserialize<'de> for WalkToken {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TokenVisitor;

        impl<'de> Visitor<'de> for TokenVisitor {
            type Value = WalkToken;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a token of a walk")
            }

            fn visit_u64<E>(self, code: u64) -> Result<WalkToken, E> {
                Ok(match code {
                    0 => WalkToken::Close,
                    2 => WalkToken::Cell,
                    3 => WalkToken::OpenRow,
                    _ => WalkToken::Break,
                })
            }

            fn visit_i64<E>(self, skipped: i64) -> Result<WalkToken, E> {
                Ok(WalkToken::Skipped(skipped.unsigned_abs() as usize - 1))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<WalkToken, A::Error> {
                let text = parts.next_element()?.unwrap_or_default();
                let flags = parts.next_element::<u8>()?.unwrap_or_default();
                Ok(WalkToken::Text(Text {
                    text,
                    on_screen: flags & 1 != 0,
                    is_message: flags & 2 != 0,
                    is_exact: flags & 4 != 0,
                }))
            }

            fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<WalkToken, A::Error> {
                Deserialize::deserialize(MapAccessDeserializer::new(fields)).map(WalkToken::Element)
            }
        }

        deserializer.deserialize_any(TokenVisitor)
    }
}
