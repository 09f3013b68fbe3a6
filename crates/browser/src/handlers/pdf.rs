//! Prints the page to a PDF file.

use tabd_cdp::domains::page::PrintToPdfParams;
use tabd_protocol::methods::*;

use super::save_file;
use crate::call_context::Response;
use crate::session::Call;

/// The width and height in inches.
fn get_paper_size(paper: Paper) -> (f64, f64) {
    match paper {
        Paper::Letter => (8.5, 11.0),
        Paper::Legal => (8.5, 14.0),
        Paper::A3 => (11.69, 16.54),
        Paper::A4 => (8.27, 11.69),
        Paper::A5 => (5.83, 8.27),
    }
}

pub async fn pdf(call: &Call, Pdf { path, paper, landscape, background, pages }: Pdf) -> Response<SavedFile> {
    let path = call.path(&path)?;
    let tab = call.get_tab().await?;
    let (width, height) = get_paper_size(paper.unwrap_or_default());
    let command = PrintToPdfParams {
        paper_width: Some(width),
        paper_height: Some(height),
        prefer_css_page_size: Some(paper.is_none()),
        landscape: Some(landscape == Some(true)),
        print_background: Some(background != Some(false)),
        page_ranges: Some(pages.unwrap_or_default()),
        ..Default::default()
    };
    let _mask = tab.mask_secrets(call, true).await?;
    call.set_wait_reason("the page to be printed");
    let printed = tab.request_in(call, &tab.cdp, command).await?;
    save_file(&path, printed.to_bytes(), 0o666, "PDF").await
}
