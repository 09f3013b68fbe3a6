//! Lists a tab's frames, and calls into documents that may be slow or may navigate.

use std::time::Duration;

use futures_util::future::join_all;
use tabd_protocol::{Error, ErrorKind, LogError, Result};

use crate::call_context::CallContext;
use crate::injected::calls::ListFrames;
use crate::injected::{ExecutionContext, PageCall};
use crate::snapshot::{FrameView, ResolvedElement};
use crate::tab::Tab;

/// An unresponsive frame, such as an advertisement, must not block a call on its page.
const FRAME_TIMEOUT: Duration = Duration::from_millis(1500);
const MAX_FRAMES: usize = 64;
const MAX_NAVIGATION_RETRIES: usize = 5;

/// The document of `resolved`. Fails if its frame has navigated since.
pub fn get_live_document(tab: &Tab, resolved: &ResolvedElement) -> Result<ExecutionContext> {
    if let Some(document) = tab.frames.find_document(&resolved.document) {
        return Ok(document);
    }
    tab.check_available()?;
    Err(Error::new(ErrorKind::DocumentGone, "the page navigated during the call"))
}

/// Makes a page call in `view`. A child frame that is slow or detached gives None; the main frame fails the call.
pub async fn call_frame<C: PageCall>(
    call: &CallContext,
    tab: &Tab,
    view: &FrameView,
    request: C,
) -> Result<Option<C::Response>> {
    let pending = tab.call_page(call, &view.document, request);
    if view.is_top() {
        return pending.await.map(Some);
    }
    let response = if tab.is_frame_unresponsive(&view.document) {
        None
    } else {
        tab.run_with_frame_timeout(&view.document, FRAME_TIMEOUT, pending).await.and_then(|result| result.log_error())
    };
    tab.check_available()?;
    Ok(response)
}

/// The main document, then those of its visible frames, parents first.
pub async fn list_frame_views(call: &CallContext, tab: &Tab) -> Result<Vec<FrameView>> {
    let mut views = vec![FrameView::top(tab.get_main_document(call).await?, &tab.url())];
    let mut level = 0..1;
    while !level.is_empty() && views.len() < tab.frames.count().min(MAX_FRAMES) {
        let parents = views[level.clone()].to_vec();
        let responses = join_all(parents.iter().map(|parent| call_frame(call, tab, parent, ListFrames {}))).await;
        for (parent, children) in parents.iter().zip(responses) {
            for frame in children?.unwrap_or_default() {
                if let Some(document) = tab.get_frame_document(call, &frame.id, &parent.document.cdp).await.log_error()
                {
                    views.push(parent.create_child(document, &frame));
                }
            }
        }
        level = level.end..views.len();
    }
    Ok(views)
}

/// The position of `document` in the tab's viewport. That of a hidden frame has no visible area.
pub async fn get_frame_view(call: &CallContext, tab: &Tab, document: &ExecutionContext) -> Result<FrameView> {
    let url = tab.url();
    if document.is_main_frame() {
        return Ok(FrameView::top(document.clone(), &url));
    }
    let view = list_frame_views(call, tab).await?.into_iter().find(|view| view.document.id == document.id);
    Ok(view.unwrap_or_else(|| FrameView::hidden(document.clone(), &url)))
}

/// Repeats `read` when a navigation interrupts it.
pub async fn retry_on_navigation<T, F: Future<Output = Result<T>>>(tab: &Tab, read: impl Fn() -> F) -> Result<T> {
    for _ in 0..MAX_NAVIGATION_RETRIES {
        match read().await {
            Err(Error { kind: ErrorKind::DocumentGone, .. }) => {
                tab.wait_until(|| !tab.navigation().is_pending()).await?
            }
            other => return other,
        }
    }
    read().await
}
