use serde_json::Value;

use crate::FilePath;
use crate::element::{Element, Rect, Target};
use crate::predicate::{PredicateName, PredicateSpec};

choices! {
    ReadFormat { Markdown = "markdown", Text = "text", Raw = "raw" }
    ImageFormat { Png = "png", Jpeg = "jpeg" }
}

outputs! {
    Viewport {
        width: f64,
        height: f64,
    }

    PageSnapshot {
        url: String,
        title: String,
        viewport: Viewport,
        /// In document order.
        elements: Vec<Element>,
        /// The text that is styled as an error or a notice.
        messages: Vec<String>,
        /// About how many elements were left out.
        omitted: usize,
        /// The document has not finished loading.
        loading: bool,
        screenshot: Option<Image>,
    }

    Matches {
        /// In document order.
        elements: Vec<Element>,
        /// How many match, also past `limit`.
        count: usize,
    }

    Found {
        element: Element,
        /// How many match.
        count: usize,
    }

    Waited {
        duration_ms: u64,
        /// The element that met the condition.
        element: Option<Element>,
    }

    Truths {
        /// One for each predicate, in their order.
        holds: Vec<bool>,
    }

    Content {
        url: String,
        title: String,
        #[serde(deserialize_with = "crate::call::deserialize_or_default")]
        format: ReadFormat,
        content: String,
        /// The length of the whole, in bytes. Absent where the page was read only as far as this part.
        length: Option<usize>,
        /// The `offset` that continues; absent at the end.
        next_offset: Option<usize>,
    }

    Image {
        #[serde(deserialize_with = "crate::call::deserialize_or_default")]
        format: ImageFormat,
        width: u32,
        height: u32,
        /// Image pixels for each CSS pixel: 1 unless it was shrunk.
        scale: f64,
        /// The part of the page that it shows, from the top left of the page.
        area: Rect,
        /// The height below `area` that was left out, in CSS pixels.
        cut: Option<f64>,
        path: Option<String>,
        /// Base64, when there is no `path`.
        data: Option<String>,
    }
}

methods! { "Seeing";
    /// Show the page: its most important elements and text, within a budget.
    ///
    /// The answer ends by saying what was left out and how to get it.
    @derive(Default)
    "browser_snapshot" Snapshot -> PageSnapshot [
        args: &["element"], read_only: true, shows_page: true,
        element_params: &["element"]
    ] {
        /// Show only what is inside this element.
        element: Option<Target>,
        /// The most elements to show. The text's budget grows with it. Default: 60.
        limit: Option<usize>,
        /// Show everything, with no budget.
        all: Option<bool>,
        /// Add a screenshot of the viewport.
        screenshot: Option<bool>,
    }

    /// List every element that matches a query, anywhere on the page.
    "browser_query" Query -> Matches [args: &["query"], read_only: true, shows_page: true] {
        /// Such as `role=link text~'more'`.
        query: String,
        /// The most elements to give. Default: all; the text has its own budget.
        limit: Option<usize>,
    }

    /// Give the most important element that matches a query.
    "browser_find" Find -> Found [args: &["query"], read_only: true, shows_page: true] {
        /// Such as `role=button text='Sign in'`.
        query: String,
    }

    /// Wait until a condition holds, by default for up to 30 s. It survives navigation.
    @derive(Default)
    "browser_wait_for" WaitFor -> Waited [
        args: &["predicate|element", "args"], read_only: true, recorded: Some(true),
        element_params: &["element"]
    ] {
        /// The element that the predicate is about. Alone, it means `exists`.
        element: Option<Target>,
        /// The condition.
        predicate: Option<PredicateName>,
        /// Its arguments, such as `["/cart"]` for `url_contains`.
        args: Option<Vec<Value>>,
    }

    /// Assert that a condition holds, or comes to within 5 s. A failure says what was there instead.
    "browser_expect" Expect -> Waited [
        args: &["predicate|element", "args"], read_only: true, timeout_ms: 5000, recorded: Some(true),
        element_params: &["element"]
    ] {
        /// The element that the predicate is about. Alone, it means `exists`.
        element: Option<Target>,
        /// The condition.
        predicate: Option<PredicateName>,
        /// Its arguments, such as `["role=link", 10]` for `count`.
        args: Option<Vec<Value>>,
    }

    /// Say which conditions hold now, without waiting.
    "browser_holds" Holds -> Truths [args: &["predicates"], read_only: true] {
        /// Each with its `predicate` and `args`.
        predicates: Vec<PredicateSpec>,
    }

    /// Read the live page, with its frames and shadow roots, a part at a time.
    @derive(Default)
    "browser_read" Read -> Content [
        args: &["element"], read_only: true, shows_page: true,
        element_params: &["element"]
    ] {
        /// Read only this element.
        element: Option<Target>,
        /// `raw` is cleaned HTML. Default: markdown.
        format: Option<ReadFormat>,
        /// Keep only the main article.
        main: Option<bool>,
        /// Where to start, from an earlier answer's `nextOffset`.
        offset: Option<usize>,
        /// The most bytes to give; 0 for all. Default: 16000.
        limit: Option<usize>,
    }

    /// Take a picture of the viewport, the page, an element or a region, in CSS pixels.
    @derive(Default)
    "browser_screenshot" Screenshot -> Image [
        args: &["path"], read_only: true, shows_page: true,
        element_params: &["element"]
    ] {
        /// The file to write. Without it the result has `data`.
        path: Option<FilePath>,
        /// Default: by the path's extension, else png.
        format: Option<ImageFormat>,
        /// For JPEG, from 0 to 100. Default: 80.
        quality: Option<u8>,
        /// The whole page, in tiles of `maxSide`.
        full_page: Option<bool>,
        /// Only this element.
        element: Option<Target>,
        /// Only this part of the viewport.
        region: Option<Rect>,
        /// Draw the elements' ids on the image.
        annotate: Option<bool>,
        /// Which tile of a tall picture to take, from 1.
        tile: Option<u32>,
        /// The longest side of the image, up to 16000. Default: 2000.
        max_side: Option<u32>,
    }
}
