//! Elements as callers name and see them.

use std::borrow::Cow;
use std::fmt::{self, Write};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use crate::text::{escape_truncated, quote_truncated};

/// An id from a snapshot, or a query.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected an id (a number) or a query (a string)")]
pub enum Target {
    Id(u64),
    Query(String),
}

impl JsonSchema for Target {
    fn schema_name() -> Cow<'static, str> {
        "Target".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["integer", "string"]})
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => write!(f, "[{id}]"),
            Self::Query(query) => write!(f, "`{}`", escape_truncated(query, 200)),
        }
    }
}

inputs! {
    /// A box in CSS pixels, from the top left of the viewport.
    #[derive(Copy, Default, PartialEq)]
    Rect {
        x: f64,
        y: f64,
        #[serde(alias = "w")]
        width: f64,
        #[serde(alias = "h")]
        height: f64,
    }
}

impl Rect {
    pub fn centre(&self) -> (f64, f64) {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let width = (self.x + self.width).min(other.x + other.width) - x;
        let height = (self.y + self.height).min(other.y + other.height) - y;
        (width > 0.0 && height > 0.0).then_some(Self { x, y, width, height })
    }
}

outputs! {
    VisualCues {
        /// It looks like the main action of its form, dialog or page.
        is_primary: bool,
        is_clickable: bool,
        /// A CSS colour. Absent where it is transparent, and off screen.
        background_color: Option<String>,
    }

    /// An element's live value and states. Those that do not apply are absent.
    #[derive(PartialEq)]
    States {
        /// A field's value; `•••` for a password.
        value: Option<String>,
        checked: Option<bool>,
        /// A checkbox is neither on nor off.
        mixed: Option<bool>,
        selected: Option<bool>,
        expanded: Option<bool>,
        pressed: Option<bool>,
        /// It marks the current page or step.
        current: Option<bool>,
        disabled: Option<bool>,
        readonly: Option<bool>,
        required: Option<bool>,
        focused: Option<bool>,
        modal: Option<bool>,
        /// It has more content than it shows, and scrolls.
        scrollable: Option<bool>,
        /// It was marked as invalid: the message, which may be empty.
        invalid: Option<String>,
        /// A heading's level.
        level: Option<u8>,
        /// An input's type, where the role does not tell it.
        input_type: Option<String>,
        placeholder: Option<String>,
        href: Option<String>,
        testid: Option<String>,
        /// What the markup calls an element that has no name: its id, class or image.
        markup: Option<String>,
        /// The first options of a select.
        options: Option<Vec<String>>,
        option_count: Option<usize>,
    }

    Element {
        /// Stays with the element for the life of its document.
        id: u64,
        role: String,
        /// The accessible name; for what has none, such as a row, the visible text.
        text: String,
        /// From 0 to 1000.
        importance: u16,
        bbox: Rect,
        visual_cues: VisualCues,
        in_viewport: bool,
        is_occluded: bool,
        z_index: i32,
        /// The text of the row, card or dialog that holds it.
        context: Option<String>,
        #[serde(flatten)]
        states: States,
    }
}

/// `[id] role "name"`.
pub fn label(id: impl fmt::Display, role: &str, name: &str) -> String {
    let role = escape_truncated(role, 30);
    if name.is_empty() { format!("[{id}] {role}") } else { format!("[{id}] {role} {}", quote_truncated(name, 100)) }
}

impl States {
    /// What follows an element's label, with at most `value_bytes` of its value.
    pub fn format_summary(&self, value_bytes: usize) -> String {
        let mut out = String::new();
        if let Some(markup) = &self.markup {
            _ = write!(out, " markup={}", quote_truncated(markup, 50));
        }
        if let Some(kind) = &self.input_type {
            _ = write!(out, " type={}", escape_truncated(kind, 20));
        }
        if let Some(value) = &self.value {
            _ = write!(out, " = {}", quote_truncated(value, value_bytes));
        }
        let flags = [
            (self.checked, "checked"),
            (self.checked.map(|on| !on && self.mixed.is_none()), "unchecked"),
            (self.mixed, "mixed"),
            (self.selected, "selected"),
            (self.expanded, "expanded"),
            (self.expanded.map(|open| !open), "collapsed"),
            (self.pressed, "pressed"),
            (self.current, "current"),
            (self.disabled, "disabled"),
            (self.readonly, "readonly"),
            (self.required, "required"),
            (self.focused, "focused"),
            (self.modal, "modal"),
            (self.scrollable, "scrolls"),
        ];
        for (_, word) in flags.iter().filter(|(flag, _)| *flag == Some(true)) {
            _ = write!(out, " {word}");
        }
        match self.invalid.as_deref() {
            Some("") => out.push_str(" invalid"),
            Some(message) => _ = write!(out, " invalid: {}", quote_truncated(message, 160)),
            None => {}
        }
        out
    }
}

impl Element {
    pub fn label(&self) -> String {
        label(self.id, &self.role, &self.text)
    }

    /// The label with states, and with what tells it from its like.
    pub fn line(&self) -> String {
        let mut line = self.label() + &self.states.format_summary(120);
        if let Some(context) = self.context.as_ref().filter(|context| **context != self.text) {
            _ = write!(line, " in {}", quote_truncated(context, 80));
        }
        line
    }
}
