//! The attachments of a trace entry: a screenshot, and the console messages and requests during its call.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tabd_cdp::domains::page::{CaptureScreenshotFormat, CaptureScreenshotParams};
use tabd_protocol::element::Target;
use tabd_protocol::methods::NewTab;
use tabd_protocol::{LogError, Method, MethodInfo, decode};
use tokio::time::{Instant, timeout};

use super::element_params::resolve_element_param;
use crate::call_context::CallContext;
use crate::console::format_summary_line;
use crate::injected::calls::ReadMetrics;
use crate::locator::{retry_on_navigation, scroll_into_view};
use crate::session::Call;
use crate::tab::Tab;

const SCREENSHOT_TIMEOUT: Duration = Duration::from_millis(1500);
const JPEG_QUALITY: i64 = 50;
const MAX_LINES: usize = 50;

/// The positions of a tab's logs before a call, and the screenshot of the call's target.
#[derive(Default)]
pub struct AttachmentBaseline {
    tab: Option<Arc<Tab>>,
    console_sequence: u64,
    request_number: u64,
    screenshot: Option<Value>,
}

/// `target` is an element param, with whether it names a form field.
async fn capture_screenshot(call: &CallContext, tab: &Tab, target: Option<(&Value, bool)>) -> Option<Value> {
    let capture = async {
        let mut target_rect = None;
        if let Some((value, is_field)) = target {
            let mut resolved = resolve_element_param(call, tab, value, is_field, Instant::now()).await?;
            if !resolved.info.on_screen {
                resolved = scroll_into_view(call, tab, resolved).await.log_error()?;
            }
            target_rect = Some(resolved.info.rect());
        }
        let metrics = retry_on_navigation(tab, || tab.call_main_page(call, ReadMetrics {})).await.log_error()?.metrics;
        let command = CaptureScreenshotParams {
            format: Some(CaptureScreenshotFormat::Jpeg),
            quality: Some(JPEG_QUALITY),
            optimize_for_speed: Some(true),
            ..CaptureScreenshotParams::default()
        };
        let image = tab.capture_screenshot(call, command).await.log_error()?;
        // In the shape of an image result, which masking skips.
        Some(
            json!({"format": "jpeg", "scale": 1, "width": metrics.width, "height": metrics.height, "target": target_rect, "data": image.data}),
        )
    };
    timeout(SCREENSHOT_TIMEOUT, capture).await.log_error()?
}

pub async fn capture_baseline(call: &Call, method: &MethodInfo, params: &Value) -> AttachmentBaseline {
    let element =
        params.as_object().and_then(|params| method.get_main_element(params)).filter(|_| !method.usage.read_only);
    let target = element.and_then(|value| decode::<Target>(value.clone()).log_error());
    let tab = match &target {
        Some(target) => call.get_tab_for(Some(target)).await.log_error(),
        None => call.find_open_tab(),
    };
    // The entry of a call that opens a tab describes the new tab.
    let Some(tab) = tab.filter(|_| method.name != NewTab::INFO.name) else { return AttachmentBaseline::default() };
    let screenshot = match element {
        Some(value) => capture_screenshot(call, &tab, Some((value, method.usage.sets_field))).await,
        None => None,
    };
    AttachmentBaseline {
        console_sequence: tab.console.last_sequence(),
        request_number: tab.requests.last_number(),
        tab: Some(tab),
        screenshot,
    }
}

/// The fields to add to a trace entry, as an object.
pub async fn collect_attachments(call: &Call, baseline: AttachmentBaseline, needs_screenshot: bool) -> Value {
    let AttachmentBaseline { tab, console_sequence, request_number, mut screenshot } = baseline;
    let Some(tab) = tab.or_else(|| call.find_open_tab()) else { return json!({}) };
    if screenshot.is_none() && needs_screenshot {
        screenshot = capture_screenshot(call, &tab, None).await;
    }
    let console: Vec<String> =
        tab.console.list_after(console_sequence).iter().take(MAX_LINES).map(format_summary_line).collect();
    let requests = tab.requests.list(|request| request.summary.id > request_number);
    let network: Vec<_> = requests.iter().take(MAX_LINES).map(|request| &request.summary).collect();
    json!({"url": tab.url(), "screenshot": screenshot, "console": console, "network": network})
}
