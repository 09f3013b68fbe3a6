use std::collections::BTreeMap;

use super::Headers;
use crate::FilePath;
use crate::element::{Element, Rect, Target};

choices! {
    Level { Debug = "debug", Info = "info", Warning = "warning", Error = "error" }
    Paper { Letter = "letter", Legal = "legal", A3 = "a3", A4 = "a4", A5 = "a5" }
}

pub type Styles = BTreeMap<String, String>;

outputs! {
    /// A place in a script or a style sheet: in the original file, where there is a source map.
    #[derive(PartialEq)]
    SourcePlace {
        url: String,
        /// From 1.
        line: u32,
        /// From 1.
        column: u32,
        function: Option<String>,
        /// The text of the line, where the source map has it.
        source: Option<String>,
    }

    ConsoleMessage {
        level: Level,
        /// It is an uncaught exception or an unhandled rejection.
        uncaught: bool,
        text: String,
        /// It came before the page was last loaded.
        earlier_page: bool,
        /// How often it came.
        count: u64,
        stack: Vec<SourcePlace>,
    }

    ConsoleMessages {
        /// Oldest first.
        messages: Vec<ConsoleMessage>,
        /// How many were dropped because the buffer was full.
        dropped: u64,
    }

    RequestSummary {
        /// For `browser_request`.
        id: u64,
        method: String,
        url: String,
        /// Such as `document`, `fetch`, `script` or `websocket`.
        r#type: String,
        status: Option<u16>,
        /// The network error, or why it was blocked.
        failure: Option<String>,
        duration_ms: Option<f64>,
        bytes: u64,
        /// A route answered it.
        mocked: bool,
    }

    Requests {
        /// Oldest first.
        requests: Vec<RequestSummary>,
        /// How many were dropped because the buffer was full.
        dropped: u64,
    }

    /// A WebSocket frame or a server-sent event.
    StreamMessage {
        /// The page sent it.
        sent: bool,
        data: String,
    }

    /// In milliseconds; -1 is a phase that did not happen.
    Timing {
        blocked: f64,
        dns: f64,
        connect: f64,
        ssl: f64,
        send: f64,
        wait: f64,
        receive: f64,
    }

    RequestDetail {
        #[serde(flatten)]
        summary: RequestSummary,
        request_headers: Headers,
        response_headers: Headers,
        timing: Timing,
        /// Where in a script it was made.
        initiator: Option<SourcePlace>,
        request_body: Option<String>,
        /// Absent if it is binary, or the browser no longer has it.
        response_body: Option<String>,
        /// A body was longer than `maxBytes`.
        truncated: bool,
        messages: Vec<StreamMessage>,
        path: Option<String>,
    }

    SavedFile {
        path: String,
        bytes: u64,
    }

    StyleRule {
        /// `style attribute` for the element's own.
        selector: String,
        /// Absent for the browser's own rules.
        place: Option<SourcePlace>,
        /// The declarations that won.
        declarations: Styles,
        /// Those that lost to another rule.
        overridden: Vec<String>,
        inherited: bool,
    }

    Listener {
        event: String,
        /// The ancestor that listens, if not the element itself.
        on: Option<String>,
        place: Option<SourcePlace>,
    }

    Inspection {
        element: Element,
        /// Its opening tag.
        html: String,
        /// A query that finds it and nothing else, and that does not depend on ids.
        query: String,
        styles: Styles,
        /// The strongest first.
        rules: Vec<StyleRule>,
        listeners: Vec<Listener>,
        covered_by: Option<Element>,
        /// Why it cannot be seen.
        hidden_because: Option<String>,
    }

    Vital {
        /// In milliseconds; CLS has no unit.
        value: f64,
        /// `good`, `needs improvement` or `poor`.
        rating: String,
        /// The element to blame.
        element: Option<Element>,
    }

    /// What has not happened yet is absent: INP needs an interaction.
    WebVitals {
        lcp: Option<Vital>,
        cls: Option<Vital>,
        inp: Option<Vital>,
        ttfb: Option<Vital>,
    }

    ChangedRegion {
        /// In the picture's pixels.
        rect: Rect,
        elements: Vec<Element>,
    }

    Comparison {
        /// The share of pixels that differ, from 0 to 1.
        changed: f64,
        changed_pixels: u64,
        /// The largest first; at most 20.
        regions: Vec<ChangedRegion>,
        /// The difference image, if anything differs.
        diff_path: Option<String>,
        /// The baseline was written, and nothing was compared.
        saved_baseline: bool,
    }
}

methods! { "Debugging";
    /// Show the console messages and uncaught errors that are new since the last look, with source-mapped stacks.
    "browser_console" Console -> ConsoleMessages [read_only: true] {
        /// This level and those above it. Default: all.
        level: Option<Level>,
        /// Only messages that contain this, in any case.
        text: Option<String>,
        /// Also those that were shown before.
        all: Option<bool>,
    }

    /// List the requests since the last navigation, failures first.
    @derive(Default)
    "browser_network" Network -> Requests [args: &["url"], read_only: true] {
        /// Only URLs that contain this, or that fit it if it has a `*`.
        url: Option<String>,
        /// Such as `POST`.
        method: Option<String>,
        /// Such as `404`, `5xx`, `failed` or `pending`.
        status: Option<serde_json::Value>,
        /// Such as `fetch`, which includes XHR, `document`, `script`, `image` or `websocket`.
        r#type: Option<String>,
        /// Also those of earlier pages, and static files one by one.
        all: Option<bool>,
    }

    /// Show one request: headers, timing, both bodies, and a stream's messages.
    "browser_request" Request -> RequestDetail [args: &["id"], read_only: true] {
        /// As `browser_network` or an action's answer gave it.
        id: u64,
        /// Write the whole response body to this file.
        path: Option<FilePath>,
        /// The most of each body to give. Default: 100000; the text shows less.
        max_bytes: Option<usize>,
    }

    /// Export the tab's requests as HAR 1.2, with secrets masked.
    "browser_har" Har -> SavedFile [args: &["path"], read_only: true] {
        /// The file to write.
        path: FilePath,
    }

    /// Say why an element looks as it does: box, styles, the rules that won, listeners and what covers it.
    "browser_inspect" Inspect -> Inspection [
        args: &["element", "properties"], read_only: true,
        element_params: &["element"]
    ] {
        /// An id or a query. It may be hidden.
        element: Target,
        /// The CSS properties to explain. Default: those that rules set, and the main ones.
        properties: Option<Vec<String>>,
    }

    /// Give LCP, CLS, INP and TTFB, each with the element to blame.
    "browser_vitals" Vitals -> WebVitals [read_only: true] {}

    /// Compare the page with a baseline picture, and fail if they differ.
    ///
    /// A baseline that does not exist is written, except under `CI`, where that is a failure.
    "browser_compare_screenshot" CompareScreenshot -> Comparison [
        args: &["baseline"], read_only: true, recorded: Some(true),
        element_params: &["element"],
        transient_params: &["update"]
    ] {
        /// A PNG or JPEG file.
        baseline: FilePath,
        /// Where to write the difference image. Default: beside the baseline, as `.diff.png`.
        diff_path: Option<FilePath>,
        /// The whole page, up to 16000 px.
        full_page: Option<bool>,
        /// Only this element.
        element: Option<Target>,
        /// By how much a colour channel may differ, from 0 to 255. Default: 8.
        tolerance: Option<u8>,
        /// The share of pixels that may differ, from 0 to 1. Default: 0.
        threshold: Option<f64>,
        /// Replace the baseline.
        update: Option<bool>,
    }

    /// Print the page to a PDF file.
    "browser_pdf" Pdf -> SavedFile [args: &["path"], read_only: true, timeout_ms: 120_000] {
        /// The file to write.
        path: FilePath,
        /// Default: the page's own `@page` size, else letter.
        paper: Option<Paper>,
        /// Turn the paper.
        landscape: Option<bool>,
        /// Print background colours and images. Default: true.
        background: Option<bool>,
        /// Such as `1-3, 5`.
        pages: Option<String>,
    }
}
