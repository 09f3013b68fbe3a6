//! A page's title, URL and size.

use tabd_protocol::methods::*;
use tabd_protocol::text::{escape_truncated, quote_truncated};
use tabd_protocol::{Reply, Result};

use crate::call_context::Response;
use crate::injected::calls::{self, ReadMetrics};
use crate::locator::retry_on_navigation;
use crate::session::Call;
use crate::tab::Tab;

/// Reads the main document's metrics, and retries if the page navigates meanwhile.
pub(super) async fn describe_page(call: &Call, tab: &Tab) -> Result<calls::PageDescription> {
    retry_on_navigation(tab, || tab.call_main_page(call, ReadMetrics {})).await
}

fn format_heading(title: &str, url: &str) -> String {
    format!("{} {}", quote_truncated(title, 120), escape_truncated(url, 500))
}

pub async fn page_info(call: &Call, _: PageInfo) -> Response<PageDescription> {
    let tab = call.get_tab().await?;
    let description = describe_page(call, &tab).await;
    if let Some(open) = tab.dialogs.get_open() {
        tab.browser.refresh_titles().await;
        let page =
            PageDescription { url: tab.url(), title: tab.title(), metrics: None, dialog: Some(open.dialog.clone()) };
        let text = format!("{}\n{} is open", format_heading(&page.title, &page.url), open.describe());
        return Ok(Reply::new(text, page));
    }
    let calls::PageDescription { metrics, url, title, .. } = description?;
    let url = if tab.navigation().is_error_page { tab.url() } else { url };
    let PageMetrics { width, height, scroll_x, scroll_y, page_width, page_height } = metrics;
    let heading = format_heading(&title, &url);
    let text = format!("{heading}\nviewport {width}x{height} at {scroll_x},{scroll_y} of {page_width}x{page_height}");
    Ok(Reply::new(text, PageDescription { url, title, metrics: Some(metrics), dialog: None }))
}
