//! Compares the page with a baseline screenshot.

mod image_diff;

use base64::prelude::{BASE64_STANDARD, Engine};
use tabd_protocol::element::Rect;
use tabd_protocol::methods::{ChangedRegion, CompareScreenshot, Comparison, Image, Screenshot};
use tabd_protocol::text::{escape_truncated, lines_within};
use tabd_protocol::{Error, ErrorKind, FilePath, Reply, Result};

use self::image_diff::{ImageDiff, diff_images};
use super::page_info::describe_page;
use super::screenshot::{MAX_SIDE, create_screenshot_params, screenshot};
use crate::call_context::Response;
use crate::injected::Point;
use crate::injected::calls::{DescribeAtPoint, SetCaretHidden};
use crate::locator::{capture_page, list_frame_views};
use crate::security::{read_file, write_file};
use crate::session::Call;
use crate::snapshot::{Budget, ResolvedElement};
use crate::tab::Tab;

const MAX_BASELINE_BYTES: u64 = 128 << 20;
const DEFAULT_TOLERANCE: u8 = 8;
const MAX_CAPTURED_ELEMENTS: usize = 500;
const MAX_ELEMENTS_PER_REGION: usize = 5;
const REGION_LIST_BYTES: usize = 2000;

struct EncodedDiff {
    baseline_size: (u32, u32),
    diff: ImageDiff,
    /// Empty if no pixel changed.
    png: Vec<u8>,
}

fn diff_encoded_images(expected: &[u8], actual: &[u8], tolerance: u8) -> image::ImageResult<EncodedDiff> {
    let expected = image::load_from_memory(expected)?.into_rgb8();
    let actual = image::load_from_memory(actual)?.into_rgb8();
    let diff = diff_images(&expected, &actual, tolerance);
    let mut png = std::io::Cursor::new(Vec::new());
    if diff.changed_pixels > 0 {
        diff.image.write_to(&mut png, image::ImageFormat::Png)?;
    }
    Ok(EncodedDiff { baseline_size: expected.dimensions(), diff, png: png.into_inner() })
}

async fn capture_without_caret(call: &Call, tab: &Tab, params: Screenshot) -> Response<Image> {
    let document = tab.get_main_document(call).await?;
    document.send(SetCaretHidden { hidden: true });
    let response = screenshot(call, params).await;
    document.send(SetCaretHidden { hidden: false });
    response
}

/// Finds the elements in each of `regions`, which are relative to `image_area`.
async fn describe_regions(
    call: &Call,
    tab: &Tab,
    regions: Vec<Rect>,
    image_area: Rect,
    is_full_page: bool,
) -> Result<Vec<ChangedRegion>> {
    let page = describe_page(call, tab).await?.metrics;
    let budget = if is_full_page {
        Budget::ALL
    } else {
        Budget { screen_only: true, ..Budget::for_limit(MAX_CAPTURED_ELEMENTS) }
    };
    let capture = capture_page(call, tab, None, budget).await?;
    let top = list_frame_views(call, tab).await?.remove(0);
    let scope = tab.get_scope()?;
    let mut described = Vec::new();
    for rect in regions {
        let area = Rect { x: rect.x + image_area.x - page.scroll_x, y: rect.y + image_area.y - page.scroll_y, ..rect };
        let mut overlapping: Vec<ResolvedElement> = capture
            .elements()
            .filter(|resolved| !resolved.info.opens || resolved.info.clickable)
            .filter(|resolved| resolved.info.rect().intersection(&area).is_some())
            .take(MAX_ELEMENTS_PER_REGION)
            .cloned()
            .collect();
        // A snapshot has no elements for plain text and boxes.
        if overlapping.is_empty() {
            let (x, y) = area.centre();
            let info = tab.call_page(call, &top.document, DescribeAtPoint { point: Point { x, y } }).await?;
            overlapping.extend(info.map(|info| top.resolve_element(info)));
        }
        let elements = overlapping.iter().map(|resolved| scope.get_registry(call).register(resolved)).collect();
        described.push(ChangedRegion { rect, elements });
    }
    Ok(described)
}

fn format_region(ChangedRegion { rect, elements }: &ChangedRegion) -> String {
    let labels: Vec<String> = elements.iter().map(|element| element.label()).collect();
    format!("{}x{} at {},{}: {}", rect.width, rect.height, rect.x, rect.y, labels.join(", "))
}

fn create_unchanged_reply() -> Reply<Comparison> {
    Reply::new("the page looks the same as the baseline", Comparison::default())
}

pub async fn compare_screenshot(call: &Call, params: CompareScreenshot) -> Response<Comparison> {
    let baseline = call.path(&params.baseline)?;
    let diff_path = call.path(&params.diff_path.unwrap_or_else(|| FilePath(baseline.with_extension("diff.png"))))?;
    if diff_path == baseline {
        return Err(Error::invalid("`diffPath` would overwrite the baseline"));
    }
    let tab = call.get_tab_for(params.element.as_ref()).await?;
    let screenshot_params = Screenshot {
        element: params.element,
        full_page: params.full_page,
        max_side: Some(MAX_SIDE),
        ..create_screenshot_params()
    };
    let threshold = params.threshold.unwrap_or(0.0);
    if !(0.0..=1.0).contains(&threshold) {
        return Err(Error::invalid(format!("`threshold` must be from 0 to 1, got {threshold}")));
    }
    let is_update = params.update == Some(true);
    if !is_update && !baseline.exists() && call.caller.variable("CI").is_some() {
        let message = format!("the baseline {} does not exist", escape_truncated(&baseline.to_string_lossy(), 400));
        return Err(Error::new(ErrorKind::NotFound, message).hint("under CI a baseline is written only with `update`"));
    }
    if is_update || !baseline.exists() {
        let saved =
            capture_without_caret(call, &tab, Screenshot { path: Some(params.baseline), ..screenshot_params }).await?;
        let text = format!("nothing was compared: {} as the baseline", saved.text);
        return Ok(Reply::new(text, Comparison { saved_baseline: true, ..Comparison::default() }));
    }
    let image = capture_without_caret(call, &tab, screenshot_params).await?.data;
    let expected = read_file(&baseline, MAX_BASELINE_BYTES)?;
    let actual = BASE64_STANDARD.decode(image.data.unwrap_or_default()).unwrap_or_default();
    // Chrome encodes the same pixels to the same bytes, so most comparisons need no decoding.
    if expected == actual {
        return Ok(create_unchanged_reply());
    }
    let tolerance = params.tolerance.unwrap_or(DEFAULT_TOLERANCE);
    let result = tokio::task::spawn_blocking(move || diff_encoded_images(&expected, &actual, tolerance))
        .await
        .map_err(Error::internal)?;
    let EncodedDiff { baseline_size, diff, png } = result.map_err(|error| Error::io("read", &baseline, error))?;
    let changed_pixels = diff.changed_pixels;
    if changed_pixels == 0 {
        return Ok(create_unchanged_reply());
    }
    write_file(diff_path.clone(), png, 0o666).await?;

    let changed_ratio = changed_pixels as f64 / (f64::from(diff.image.width()) * f64::from(diff.image.height()));
    let regions = describe_regions(call, &tab, diff.regions, image.area, params.full_page == Some(true)).await?;
    let mut text = format!(
        "{:.2}% changed ({changed_pixels} pixels); the difference is in {}",
        changed_ratio * 100.0,
        escape_truncated(&diff_path.to_string_lossy(), 400)
    );
    if baseline_size != (image.width, image.height) {
        text += &format!(
            "\nthe size went from {}x{} to {}x{}",
            baseline_size.0, baseline_size.1, image.width, image.height
        );
    }
    let lines: Vec<String> = regions.iter().map(format_region).collect();
    text += &format!("\n{}", lines_within(&lines, REGION_LIST_BYTES, "see `regions` in the JSON"));
    let comparison = Comparison {
        changed: changed_ratio,
        changed_pixels,
        regions,
        diff_path: Some(diff_path.display().to_string()),
        saved_baseline: false,
    };
    if changed_ratio > threshold {
        let error = Error::new(ErrorKind::ExpectationFailed, text)
            .hint("if the change is intended, `update` replaces the baseline");
        return Err(error.with("comparison", comparison));
    }
    Ok(Reply::new(text, comparison))
}
