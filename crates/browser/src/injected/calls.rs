//! Each call into the page, with its request and response.
//! A test writes them to `page/generated/calls.schema.json`, against which tsc checks `page/src/calls.js`.

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use tabd_protocol::methods::{Barrier, Fingerprint, PageMetrics, StorageArea, StorageItems, Styles};
use tabd_protocol::query::Stage;

use super::{ElementInfo, WalkToken};

/// A function of the page's script, by the type of its request.
pub trait PageCall: Serialize + Send + Sync {
    const NAME: &str;
    type Response: DeserializeOwned + Send;
}

/// Declares what the page responds with.
macro_rules! responses {
    ($($(#[$meta:meta])* $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Debug, Clone, Deserialize, JsonSchema)]
        #[serde(rename_all = "camelCase")]
        $(#[$meta])*
        pub struct $name {
            $($(#[$field_meta])* pub $field: $type,)*
        }
    )*};
}

macro_rules! page_calls {
    ($($(#[$meta:meta])* $function:literal $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty),* $(,)? } -> $response:ty;)*) => {
        $(
            #[derive(Debug, Clone, Serialize, JsonSchema)]
            #[serde(rename_all = "camelCase")]
            $(#[$meta])*
            pub struct $name {
                $($(#[$field_meta])* pub $field: $type,)*
            }

            impl PageCall for $name {
                const NAME: &str = $function;
                type Response = $response;
            }
        )*

        /// A JSON Schema with the `request` and `response` of each call, and with the page's signals.
        #[cfg(test)]
        fn describe_page_calls() -> serde_json::Value {
            use schemars::SchemaGenerator;
            use serde_json::{Map, json};

            let settings = schemars::generate::SchemaSettings::draft07();
            let mut requests = settings.clone().for_serialize().with(|settings| settings.inline_subschemas = true).into_generator();
            let mut responses = SchemaGenerator::new(settings);
            let mut calls = Map::new();
            $(calls.insert($function.into(), json!({"request": requests.subschema_for::<$name>(), "response": responses.subschema_for::<$response>()}));)*
            json!({"calls": calls, "signal": responses.subschema_for::<super::Signal>(), "definitions": responses.take_definitions(true)})
        }
    };
}

/// In CSS pixels of a viewport.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl std::fmt::Display for Point {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{},{}", self.x.round(), self.y.round())
    }
}

/// What an action requires of its element.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ActionabilityCheck {
    Press,
    /// A press that stays down, anywhere inside it.
    Hold,
    Hover,
    /// To take a value.
    Field,
    /// To take the keyboard.
    Focus,
    /// Only to exist.
    Presence,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum FieldKind {
    Text,
    Editor,
    Picker,
    Select,
    File,
    Toggle,
    Slider,
    List,
    #[default]
    Other,
}

/// The actionability check that an element failed.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum FailureReason {
    Hidden,
    Covered,
    Disabled,
    Readonly,
    Moving,
    /// It cannot be scrolled into view.
    Outside,
    FocusLost,
    /// It cannot take the focus.
    Unfocusable,
    Detached,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Highlight {
    pub r#box: [f64; 4],
    pub label: Option<String>,
}

/// What to do to a page's storage before it is read.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum StorageChange {
    Set {
        items: Vec<(String, String)>,
    },
    /// With no key, every item.
    Remove {
        key: Option<String>,
    },
}

responses! {
    ActionabilityFailure {
        reason: FailureReason,
        /// The element that covers it, or that took the focus.
        by: Option<ElementInfo>,
    }
    /// An element as it is now.
    CurrentElement {
        info: ElementInfo,
        has_live_counter: bool,
        /// What its context was before a counter in it was known to change by itself.
        earlier_context: Option<String>,
    }
    #[derive(Default)]
    FieldInfo { key: u64, kind: FieldKind, is_on: bool, is_multiple: bool }
    #[derive(Default)]
    #[serde(default)]
    Actionability {
        point: Option<Point>,
        scrolled: bool,
        failure: Option<ActionabilityFailure>,
        /// Absent if the element has been removed.
        current: Option<CurrentElement>,
        field: FieldInfo,
        /// The element is an option in the popup of this select.
        popup_select: Option<u64>,
    }
    FocusedElement { info: ElementInfo, kind: FieldKind, is_secret: bool }
    TypedValue { value: String, box_count: usize, is_removed: bool, new_active_element: Option<ElementInfo> }
    #[derive(Default)]
    #[serde(default)]
    TypingStart {
        failure: Option<ActionabilityFailure>,
        validation_error: Option<String>,
        /// The field's value so far.
        before: String,
        capacity: Option<usize>,
        is_narrow: bool,
        is_secret: bool,
        has_key_listeners: bool,
        /// The page inserted the text at once, and this is what the field then held.
        inserted: Option<TypedValue>,
    }
    #[derive(Default)]
    #[serde(default)]
    Selection {
        is_set: bool,
        failure: Option<ActionabilityFailure>,
        validation_error: Option<String>,
        missing: Option<String>,
        repeated: Option<String>,
        disabled: Option<String>,
        labels: Vec<String>,
    }
    OptionList {
        /// Each with whether it is a best match for `requested`.
        options: Vec<(ElementInfo, bool)>,
        is_multiple: bool,
    }
    DomWalk {
        tokens: Vec<WalkToken>,
        metrics: PageMetrics,
        url: String,
        title: String,
        loading: bool,
        is_busy: bool,
        has_scripts: bool,
    }
    /// Text that the page shows as an alert or a status.
    #[derive(PartialEq)]
    PageMessage { role: String, text: String }
    /// What an action changed in one document.
    #[derive(Default)]
    #[serde(default)]
    ChangeReport {
        added: Vec<WalkToken>,
        removed: Vec<WalkToken>,
        rewritten: Vec<WalkToken>,
        changed: Vec<ElementInfo>,
        transient: Vec<PageMessage>,
        /// The fields that failed validation, each with its message.
        invalid: Vec<(ElementInfo, String)>,
        focused: Option<ElementInfo>,
        target: Option<ElementInfo>,
        mutations: u64,
        scrolled_to: Option<f64>,
        pending: Vec<String>,
    }
    ChildFrame { id: String, matrix: [f64; 6], clip: [f64; 4], occluded: bool }
    Match {
        key: u64,
        info: Option<ElementInfo>,
        #[serde(default)]
        frames: Vec<String>,
    }
    StageMatches {
        tier: u8,
        matches: Vec<Match>,
        bad_selector: Option<String>,
        /// The search ended early, and may have missed elements of the same name.
        #[serde(default)]
        is_partial: bool,
    }
    OverlayLayer {
        layer: ElementInfo,
        text: String,
        controls: Vec<ElementInfo>,
        frames: Vec<String>,
        /// It is a dialog, or covers much of the page.
        blocks: bool,
    }
    PageContent {
        content: String,
        /// More follows that was not read.
        is_truncated: bool,
    }
    PageDescription { pixel_ratio: f64, metrics: PageMetrics, url: String, title: String }
    OriginStorage { origin: String, items: StorageItems }
    ElementDetails {
        html: String,
        styles: Styles,
        hidden_because: Option<String>,
        covered_by: Option<ElementInfo>,
        cover_label: Option<String>,
        /// Its key and its ancestors', with a name for each.
        path: Vec<(u64, String)>,
    }
}

page_calls! {
    // Snapshots and queries.
    "captureSnapshot" CaptureSnapshot { offscreen_limit: Option<usize>, scope: Option<u64> } -> DomWalk;
    "listFrames" ListFrames {} -> Vec<ChildFrame>;
    "matchStage" MatchStage { stage: Stage, scopes: Option<Vec<u64>>, hidden: bool, fields: bool, is_last: bool, any_one: bool } -> StageMatches;
    /// Searches only what has changed since `wakeOnChange`.
    "matchRecent" MatchRecent { stage: Stage } -> StageMatches;
    /// The key, role and name of each named element.
    "listNames" ListNames {} -> Vec<(u64, String, String)>;
    "listDuplicates" ListDuplicates { role: String, name: String } -> Vec<ElementInfo>;
    "listRemovedKeys" ListRemovedKeys { keys: Vec<u64> } -> HashSet<u64>;
    "describeElement" DescribeElement { key: u64 } -> Option<CurrentElement>;
    "describeFocused" DescribeFocused {} -> Option<FocusedElement>;
    "describeAtPoint" DescribeAtPoint { point: Point } -> Option<ElementInfo>;
    "computeFingerprints" ComputeFingerprints { keys: Vec<u64>, durable: bool } -> Vec<Option<Fingerprint>>;

    // Content.
    "hasText" HasText { key: Option<u64>, text: String } -> bool;
    "getVisibleText" GetVisibleText {} -> String;
    #[derive(Default)]
    "readContent" ReadContent { key: Option<u64>, html: bool, min_bytes: Option<usize> } -> PageContent;
    "readMetrics" ReadMetrics {} -> PageDescription;
    /// By the name of each metric, its value and the element to blame.
    "readVitals" ReadVitals {} -> BTreeMap<String, (f64, Option<ElementInfo>)>;
    "inspectElement" InspectElement { key: u64, properties: Vec<String> } -> Option<ElementDetails>;
    "accessStorage" AccessStorage { area: StorageArea, change: Option<StorageChange> } -> OriginStorage;
    "findBarrier" FindBarrier {} -> Barrier;
    "listOverlays" ListOverlays {} -> Vec<OverlayLayer>;
    /// Those of `outer` that contain one of `inner`.
    "listContainers" ListContainers { outer: Vec<u64>, inner: Vec<u64> } -> Vec<u64>;

    // Actions.
    /// Also starts to track mutations, and arms the hit-target interceptor.
    "checkActionability" CheckActionability { key: u64, action_id: u64, check: ActionabilityCheck, scroll: bool, miss_count: usize } -> Actionability;
    "findPointThroughFrame" FindPointThroughFrame { frame: String, point: Point, scroll: bool } -> Actionability;
    "startTracking" StartTracking { action_id: u64, blocks_press: bool } -> ();
    "stopTracking" StopTracking { action_id: u64 } -> ();
    /// Signals a release that no click followed.
    "flushHitTargetResults" FlushHitTargetResults {} -> ();
    /// Waits until the page is idle first.
    "reportChanges" ReportChanges { timeout_ms: u64, key: Option<u64> } -> Option<ChangeReport>;
    "focusElement" FocusElement { key: u64 } -> Option<ActionabilityFailure>;
    /// With no key, at the caret.
    "beginTyping" BeginTyping { key: Option<u64>, text: String, replace: bool, secret: bool } -> TypingStart;
    "readTypedValue" ReadTypedValue {} -> TypedValue;
    /// The fields that this action set, and that the page has changed since.
    "listChangedFields" ListChangedFields {} -> Vec<ElementInfo>;
    "selectOptions" SelectOptions { key: u64, options: Vec<String> } -> Selection;
    "listOptions" ListOptions { key: u64, requested: Option<String> } -> OptionList;
    "scrollIntoView" ScrollIntoView { key: u64 } -> ();
    "findWheelPoint" FindWheelPoint {} -> Point;
    /// Left, top and the greatest top of each scroller around an element or a point, innermost first.
    #[derive(Default)]
    "readScrollPositions" ReadScrollPositions { key: Option<u64>, point: Option<Point>, is_start: bool } -> Vec<[f64; 3]>;

    // Waiting.
    "isBusy" IsBusy {} -> bool;
    "waitForIdle" WaitForIdle { timeout_ms: u64 } -> ();
    "waitForNextBox" WaitForNextBox {} -> ();
    "waitForTask" WaitForTask {} -> ();
    /// The next frame, and the tasks that it posts.
    "waitForFrame" WaitForFrame {} -> ();
    "waitForTwoFrames" WaitForTwoFrames {} -> ();
    /// Signals the next mutation.
    "wakeOnChange" WakeOnChange {} -> ();

    // Drawing over the page.
    /// False if `color` is no CSS colour.
    "drawHighlights" DrawHighlights { highlights: Vec<Highlight>, color: String, duration_ms: u64 } -> bool;
    "eraseHighlights" EraseHighlights {} -> ();
    "setCaretHidden" SetCaretHidden { hidden: bool } -> ();
    /// Masks the fields that hold secrets, and gives the texts in which to look for others.
    "maskSecrets" MaskSecrets { mask_id: u32, lists_text: bool } -> Vec<String>;
    /// Each range has the index of a text, and its start and end in UTF-16 units.
    "maskText" MaskText { mask_id: u32, ranges: Vec<[usize; 3]>, is_print: bool } -> ();
    "unmaskSecrets" UnmaskSecrets { mask_id: u32 } -> ();

    // A person's input.
    "setRecording" SetRecording { is_recording: bool } -> ();
    /// With no prompt, picking ends.
    "setPicking" SetPicking { prompt: Option<String> } -> ();
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_schema_file_describes_these_calls() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/page/generated/calls.schema.json");
        let expected = format!("{:#}\n", super::describe_page_calls());
        if std::fs::read_to_string(path).ok().as_ref() != Some(&expected) {
            std::fs::write(path, expected).unwrap();
            panic!("{path} was outdated and has been rewritten; run `cargo xtask codegen`, and commit both");
        }
    }
}
