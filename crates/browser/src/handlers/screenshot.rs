//! Screenshots of the viewport, the page, an element or a region.

use std::path::Path;

use tabd_cdp::domains::page::{CaptureScreenshotFormat, CaptureScreenshotParams, Viewport};
use tabd_protocol::element::Rect;
use tabd_protocol::methods::{Image, ImageFormat, PageMetrics, Screenshot};
use tabd_protocol::text::escape_truncated;
use tabd_protocol::{Error, ErrorKind, LogError, Reply, Result};

use super::page_info::describe_page;
use crate::actions::draw_highlights;
use crate::call_context::Response;
use crate::injected::calls::EraseHighlights;
use crate::locator::{capture_page, locate_in_view};
use crate::security::write_atomically;
use crate::session::Call;
use crate::snapshot::Budget;
use crate::tab::Tab;

const DEFAULT_MAX_SIDE: u32 = 2000;
const MIN_SIDE: u32 = 16;
pub(super) const MAX_SIDE: u32 = 16_000;
const DEFAULT_JPEG_QUALITY: u8 = 80;
const MAX_ANNOTATIONS: usize = 200;
const ANNOTATION_COLOR: &str = "#d6006f";
const ANNOTATION_DURATION_MS: u64 = 30_000;

/// The params of a PNG of the viewport.
pub(super) fn create_screenshot_params() -> Screenshot {
    Screenshot {
        path: None,
        format: None,
        quality: None,
        full_page: None,
        element: None,
        region: None,
        annotate: None,
        tile: None,
        max_side: None,
    }
}

/// One tile of the requested rectangle, in page coordinates.
struct Tile {
    area: Rect,
    scale: f64,
    total_count: u32,
}

/// A rectangle that fits the viewport's height is scaled down to `max_side`. A taller one is tiled, to stay legible.
fn select_tile(requested: Rect, viewport_height: f64, max_side: u32, tile_number: u32) -> Result<Tile> {
    let is_tiled = requested.height > viewport_height;
    let limited_side = if is_tiled { requested.width } else { requested.width.max(requested.height) };
    let scale = (f64::from(max_side) / limited_side).min(1.0);
    let height = if is_tiled { (f64::from(max_side) / scale).floor() } else { requested.height };
    let total_count = (requested.height / height).ceil() as u32;
    let y = requested.y + f64::from(tile_number - 1) * height;
    let area = Rect { y, height, ..requested }.intersection(&requested);
    let area = area.ok_or_else(|| Error::invalid(format!("`tile` is past the last one, which is {total_count}")))?;
    Ok(Tile { area, scale, total_count })
}

fn get_page_bounds(page: &PageMetrics) -> Rect {
    Rect { x: 0.0, y: 0.0, width: page.page_width.max(page.width), height: page.page_height.max(page.height) }
}

fn infer_format(path: Option<&Path>) -> ImageFormat {
    let extension = path.and_then(Path::extension).map(|extension| extension.to_ascii_lowercase());
    if extension.is_some_and(|extension| extension == "jpg" || extension == "jpeg") {
        ImageFormat::Jpeg
    } else {
        ImageFormat::Png
    }
}

fn read_dimensions(bytes: &[u8]) -> Option<(u32, u32)> {
    let reader = image::ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format().log_error()?;
    reader.into_dimensions().log_error()
}

/// Labels each control with its id.
async fn draw_annotations(call: &Call, tab: &Tab, is_full_page: bool) -> Result<()> {
    let budget =
        if is_full_page { Budget::ALL } else { Budget { screen_only: true, ..Budget::for_limit(MAX_ANNOTATIONS) } };
    let elements = capture_page(call, tab, None, budget).await?.render(call, tab, None, &[])?.data.elements;
    let highlights = elements
        .iter()
        .filter(|element| element.visual_cues.is_clickable && !element.is_occluded)
        .map(|element| (element.bbox, Some(element.id)))
        .collect();
    draw_highlights(call, tab, highlights, Some(ANNOTATION_COLOR), Some(ANNOTATION_DURATION_MS)).await
}

pub async fn screenshot(call: &Call, params: Screenshot) -> Response<Image> {
    let path = params.path.as_ref().map(|path| call.path(path)).transpose()?;
    let format = params.format.unwrap_or_else(|| infer_format(path.as_deref()));
    let max_side = params.max_side.unwrap_or(DEFAULT_MAX_SIDE);
    let tile_number = params.tile.unwrap_or(1);
    let is_full_page = params.full_page == Some(true);
    let is_annotated = params.annotate == Some(true);
    if params.quality > Some(100) || !(MIN_SIDE..=MAX_SIDE).contains(&max_side) || tile_number == 0 {
        return Err(Error::invalid(format!(
            "`quality` is from 0 to 100, `maxSide` from {MIN_SIDE} to {MAX_SIDE}, and `tile` from 1"
        )));
    }
    let tab = call.get_tab_for(params.element.as_ref()).await?;
    let region = match (&params.element, params.region, is_full_page) {
        (Some(target), None, false) => Some(locate_in_view(call, &tab, target).await?.info.rect()),
        (None, region, false) => region,
        (None, None, true) => None,
        _ => return Err(Error::invalid("give only one of `element`, `region` and `fullPage`")),
    };
    let description = describe_page(call, &tab).await?;
    let page = &description.metrics;
    let viewport = Rect { x: page.scroll_x, y: page.scroll_y, width: page.width, height: page.height };
    let requested = match region {
        Some(rect) => {
            Rect { x: rect.x + page.scroll_x, y: rect.y + page.scroll_y, ..rect }.intersection(&get_page_bounds(page))
        }
        None if is_full_page => Some(get_page_bounds(page)),
        None => Some(viewport),
    };
    let requested = requested.ok_or_else(|| Error::invalid("the region is empty, or outside the page"))?;
    let Tile { area, scale, total_count } = select_tile(requested, page.height, max_side, tile_number)?;

    if is_annotated {
        draw_annotations(call, &tab, is_full_page).await?;
    }
    let is_jpeg = format == ImageFormat::Jpeg;
    let needs_clip = area != viewport || scale != 1.0 || description.pixel_ratio != 1.0;
    let clip = Viewport {
        x: area.x,
        y: area.y,
        width: area.width,
        height: area.height,
        scale: scale / description.pixel_ratio,
    };
    let command = CaptureScreenshotParams {
        format: Some(if is_jpeg { CaptureScreenshotFormat::Jpeg } else { CaptureScreenshotFormat::Png }),
        quality: is_jpeg.then_some(i64::from(params.quality.unwrap_or(DEFAULT_JPEG_QUALITY))),
        clip: needs_clip.then_some(clip),
        from_surface: None,
        capture_beyond_viewport: Some(area.intersection(&viewport) != Some(area)),
        optimize_for_speed: Some(true),
    };
    call.set_wait_reason("the tab to draw; a window that is minimised draws nothing");
    let captured = tab.capture_screenshot(call, command).await;
    if is_annotated {
        tab.get_main_document(call).await?.send(EraseHighlights {});
    }
    let captured = captured?;
    let bytes = captured.to_bytes();
    let (width, height) =
        read_dimensions(&bytes).ok_or_else(|| Error::new(ErrorKind::Protocol, "the browser gave no picture"))?;

    let remaining_height = requested.y + requested.height - area.y - area.height;
    let cut = (remaining_height > 0.0).then_some(remaining_height);
    let mut image = Image { format, width, height, scale, area, cut, path: None, data: None };
    let mut text = format!("{width}x{height} {format}");
    match path {
        Some(path) => {
            write_atomically(&path, &bytes, 0o666)?;
            text = format!("saved {} ({text})", escape_truncated(&path.to_string_lossy(), 400));
            image.path = Some(path.display().to_string());
        }
        None => image.data = Some(captured.data),
    }
    if scale < 1.0 {
        text += &format!("\n(shrunk: divide image pixels by {scale:.3} for CSS pixels)");
    }
    if total_count > 1 {
        text += &format!(
            "\n(tile {tile_number} of {total_count}: {} to {} of {} px; ask for another tile, or raise maxSide)",
            area.y,
            area.y + area.height,
            requested.height
        );
    }
    Ok(Reply::new(text, image))
}
