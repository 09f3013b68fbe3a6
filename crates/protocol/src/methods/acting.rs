use serde_json::{Map, Value};

use super::{Dialog, PageSnapshot, TabInfo};
use crate::element::{Element, Rect, Target};
use crate::{Done, FilePath};
use crate::{PageUse, SecretKind};

choices! {
    Button { Left = "left", Right = "right", Middle = "middle" }
    Outcome { NoChange = "no_change", DomUpdated = "dom_updated", Navigated = "navigated", Dialog = "dialog" }
    DownloadState { InProgress = "in_progress", Completed = "completed", Failed = "failed" }
}

/// What to put in a field: text, a number, a checkbox's state or a select's options.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(untagged, expecting = "expected text, a number, true, false or a list of options")]
pub enum FieldValue {
    Checked(bool),
    Text(String),
    Number(serde_json::Number),
    Options(Vec<String>),
}

inputs! {
    FormField {
        element: Target,
        #[serde(alias = "text")]
        value: FieldValue,
    }

    BatchCall {
        /// With or without `browser_`.
        method: String,
        #[serde(default)]
        params: Map<String, Value>,
    }
}

outputs! {
    Download {
        url: String,
        filename: String,
        #[serde(deserialize_with = "crate::call::deserialize_or_default")]
        state: DownloadState,
        /// Where the file is, once complete.
        path: Option<String>,
        bytes: u64,
    }

    /// What an action did to the page, a line each, as in `text` but with no budget.
    Changes {
        added: Vec<String>,
        removed: Vec<String>,
        changed: Vec<String>,
        /// Messages that came and went.
        transient: Vec<String>,
    }

    Acted {
        #[serde(deserialize_with = "crate::call::deserialize_or_default")]
        outcome: Outcome,
        url: String,
        url_changed: bool,
        duration_ms: u64,
        /// False if it stopped waiting; `pending` says for what.
        settled: bool,
        pending: Vec<String>,
        /// The element that was acted on, as it is now.
        element: Option<Element>,
        changes: Changes,
        /// The elements that `text` shows as new or changed.
        elements: Vec<Element>,
        /// Exceptions, console errors and failed requests that it caused.
        errors: Vec<String>,
        /// The new page, after a navigation.
        snapshot: Option<PageSnapshot>,
        dialog: Option<Dialog>,
        new_tabs: Vec<TabInfo>,
        downloads: Vec<Download>,
        /// A file chooser opened; `browser_upload` with no element answers it.
        file_chooser: bool,
    }

    Dismissed {
        /// The overlays that were closed, and by which control.
        closed: Vec<String>,
        /// Overlays that have no refusing or closing control.
        remaining: Vec<String>,
    }

    BatchResults {
        results: Vec<Value>,
    }
}

methods! { "Acting";
    /// Click an element, a point or the centre of a rectangle, and report what changed.
    ///
    /// An element must become visible, enabled and still within 3 s, or within `timeoutMs`, and
    /// must itself receive the press.
    "browser_click" Click -> Acted [
        args: &["element"], page_use: PageUse::Acts,
        element_params: &["element"],
        transient_params: &["highlight", "highlightColor", "highlightMs"]
    ] {
        /// An id or a query.
        element: Option<Target>,
        /// With `y`, a point of the viewport.
        x: Option<f64>,
        /// With `x`, a point of the viewport.
        y: Option<f64>,
        /// A rectangle of the viewport; `w` and `h` may stand for `width` and `height`.
        rect: Option<Rect>,
        /// Default: left.
        button: Option<Button>,
        /// 2 is a double click. Default: 1.
        clicks: Option<u8>,
        /// Keys to hold, added up: Alt 1, Ctrl 2, Meta 4, Shift 8.
        modifiers: Option<u8>,
        /// Outline the place that was clicked.
        highlight: Option<bool>,
        /// A CSS colour. Default: red.
        highlight_color: Option<String>,
        /// Default: 2000.
        highlight_ms: Option<u64>,
    }

    /// Replace the text of a field, and read it back.
    ///
    /// Dates and times are ISO: `2027-03-09`, `14:30`. A value that the page cut or reformatted is
    /// shown; one that it rejected is an error.
    "browser_fill" Fill -> Acted [
        args: &["element", "text"], page_use: PageUse::Acts, sets_field: true,
        element_params: &["element"],
        secret_params: &[("text", SecretKind::Input)]
    ] {
        /// An id or a query.
        element: Target,
        /// May name secrets, as `${secret.NAME}`.
        text: String,
        /// Press Enter afterwards.
        submit: Option<bool>,
    }

    /// Type at the end of a field, or at the caret of the focused element.
    "browser_type" Type -> Acted [
        args: &["element", "text"], page_use: PageUse::Acts, sets_field: true,
        element_params: &["element"],
        secret_params: &[("text", SecretKind::Input)]
    ] {
        /// An id or a query. Default: the focused element.
        element: Option<Target>,
        /// May name secrets, as `${secret.NAME}`.
        text: String,
        /// Press Enter afterwards.
        submit: Option<bool>,
    }

    /// Set several fields of any kind in one call. It stops at the first that fails.
    "browser_fill_form" FillForm -> Acted [
        args: &["fields"], page_use: PageUse::Acts, sets_field: true,
        element_params: &["fields[].element", "submit"],
        secret_params: &[("fields[].value", SecretKind::Input)]
    ] {
        /// A value is text, true or false for a checkbox or radio button, or the options of a select.
        fields: Vec<FormField>,
        /// An element to click afterwards.
        submit: Option<Target>,
    }

    /// Choose options of a select, listbox or combobox, by label or value.
    "browser_select" Select -> Acted [
        args: &["element", "options"], page_use: PageUse::Acts, sets_field: true,
        element_params: &["element"]
    ] {
        /// An id or a query.
        element: Target,
        /// These end up selected, and no others.
        options: Vec<String>,
    }

    /// Turn a checkbox, radio button or switch on or off.
    "browser_check" Check -> Acted [
        args: &["element", "checked"], page_use: PageUse::Acts, sets_field: true,
        element_params: &["element"]
    ] {
        /// An id or a query.
        element: Target,
        /// Default: true.
        checked: Option<bool>,
    }

    /// Press a key or a chord.
    "browser_press_key" PressKey -> Acted [
        command: Some("press"), args: &["key"], page_use: PageUse::Acts,
        element_params: &["element"]
    ] {
        /// Such as `Enter`, `ArrowDown`, `a` or `Control+a`.
        key: String,
        /// Keys to hold, added up: Alt 1, Ctrl 2, Meta 4, Shift 8.
        modifiers: Option<u8>,
        /// Focus this element first.
        element: Option<Target>,
    }

    /// Move the mouse over an element.
    "browser_hover" Hover -> Acted [args: &["element"], page_use: PageUse::Acts, element_params: &["element"]] {
        /// An id or a query.
        element: Target,
    }

    /// Give an element the keyboard focus.
    "browser_focus" Focus -> Acted [args: &["element"], page_use: PageUse::Acts, element_params: &["element"]] {
        /// An id or a query.
        element: Target,
    }

    /// Drag an element onto another, or by a distance. Pointer and HTML5 dragging both work.
    "browser_drag" Drag -> Acted [
        args: &["element", "to"], page_use: PageUse::Acts,
        element_params: &["element", "to"]
    ] {
        /// What to drag.
        element: Target,
        /// Where to drop it.
        to: Option<Target>,
        /// Pixels to the right, from `to` or else from the start.
        delta_x: Option<f64>,
        /// Pixels down, from `to` or else from the start.
        delta_y: Option<f64>,
    }

    /// Scroll the page, or to an element, or inside one, and show what came into view.
    "browser_scroll" Scroll -> Acted [args: &["element"], page_use: PageUse::Acts, element_params: &["element"]] {
        /// Alone, it is brought into view; with a delta, its content is scrolled.
        element: Option<Target>,
        /// Positive is down. Default: 300.
        delta_y: Option<f64>,
        /// Positive is right.
        delta_x: Option<f64>,
        /// With `y`, the point to turn the wheel over.
        x: Option<f64>,
        /// With `x`, the point to turn the wheel over.
        y: Option<f64>,
    }

    /// Attach files to a file input, or through a button that opens a file chooser.
    "browser_upload" Upload -> Acted [
        args: &["element", "paths"], page_use: PageUse::Acts, sets_field: true,
        element_params: &["element"]
    ] {
        /// An id or a query. Default: the file chooser that is open.
        element: Option<Target>,
        /// The files.
        paths: Vec<FilePath>,
    }

    /// Outline an element or a rectangle for a moment.
    "browser_highlight" Highlight -> Done [args: &["element"], read_only: true, element_params: &["element"]] {
        /// An id or a query.
        element: Option<Target>,
        /// A rectangle of the viewport.
        rect: Option<Rect>,
        /// A CSS colour. Default: red.
        color: Option<String>,
        /// Default: 2000.
        duration_ms: Option<u64>,
    }

    /// Move the mouse to a point of the viewport.
    "browser_mouse_move" MouseMove -> Acted [args: &["x", "y"], page_use: PageUse::Acts] {
        /// From the left.
        x: f64,
        /// From the top.
        y: f64,
        /// The number of moves on the way, up to 100. Default: 1.
        steps: Option<u8>,
    }

    /// Press a mouse button and hold it.
    "browser_mouse_down" MouseDown -> Acted [args: &["x", "y"], page_use: PageUse::Acts] {
        /// Default: where the mouse is.
        x: Option<f64>,
        /// Default: where the mouse is.
        y: Option<f64>,
        /// Default: left.
        button: Option<Button>,
    }

    /// Release a mouse button.
    "browser_mouse_up" MouseUp -> Acted [args: &["x", "y"], page_use: PageUse::Acts] {
        /// Default: where the mouse is.
        x: Option<f64>,
        /// Default: where the mouse is.
        y: Option<f64>,
        /// Default: left.
        button: Option<Button>,
    }

    /// Close cookie banners and popups that block the page, by their refusing or closing control.
    ///
    /// It never accepts, subscribes or buys.
    "browser_dismiss_overlays" DismissOverlays -> Dismissed [page_use: PageUse::Acts] {
        /// More names of controls that refuse or close, beside the built-in and configured ones.
        phrases: Option<Vec<String>>,
        /// Queries. An overlay that holds a match of one stays.
        keep: Option<Vec<String>>,
    }

    /// Make several calls in one trip, in order. It stops at the first failure.
    "browser_batch" Batch -> BatchResults [args: &["calls"], timeout_ms: 300_000, recorded: Some(false), traced: false, task_step: false] {
        /// At most 200.
        calls: Vec<BatchCall>,
    }
}
