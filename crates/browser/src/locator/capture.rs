//! Merges the DOM walks of a tab's frames into one tree.

use futures_util::future::{BoxFuture, join_all};
use tabd_protocol::{Error, ErrorKind, Result};

use super::{PageCapture, call_frame, list_frame_views, retry_on_navigation};
use crate::call_context::CallContext;
use crate::injected::Text;
use crate::injected::calls::CaptureSnapshot;
use crate::snapshot::{Budget, FrameView, ResolvedElement, ResolvedToken, SnapshotTree};
use crate::tab::Tab;

/// The tokens of `view` and of the frames inside it.
pub async fn capture_frame(
    call: &CallContext,
    tab: &Tab,
    views: &[FrameView],
    view: &FrameView,
    offscreen_limit: Option<usize>,
) -> Result<Vec<ResolvedToken>> {
    let Some(walk) = call_frame(call, tab, view, CaptureSnapshot { offscreen_limit, scope: None }).await? else {
        let placeholder =
            Text { text: "(the frame does not answer)".into(), on_screen: true, is_message: false, is_exact: false };
        return Ok(vec![ResolvedToken::Text(placeholder)]);
    };
    merge_frames(call, tab, views, view.resolve_tokens(walk.tokens), offscreen_limit).await
}

/// The view of the frame whose element `token` is.
fn find_child_view<'a>(views: &'a [FrameView], token: &ResolvedToken) -> Option<&'a FrameView> {
    let ResolvedToken::Element(resolved) = token else { return None };
    let frame_id = resolved.info.frame.as_ref()?;
    views.iter().find(|view| view.document.id.frame == *frame_id)
}

/// Inserts the content of each frame after its element.
pub fn merge_frames<'a>(
    call: &'a CallContext,
    tab: &'a Tab,
    views: &'a [FrameView],
    tokens: Vec<ResolvedToken>,
    offscreen_limit: Option<usize>,
) -> BoxFuture<'a, Result<Vec<ResolvedToken>>> {
    Box::pin(async move {
        let captures: Vec<_> = tokens
            .iter()
            .filter_map(|token| find_child_view(views, token))
            .map(|view| capture_frame(call, tab, views, view, offscreen_limit))
            .collect();
        let mut contents = join_all(captures).await.into_iter();
        let mut merged = Vec::with_capacity(tokens.len());
        for mut token in tokens {
            let Some(content) = find_child_view(views, &token).and_then(|_| contents.next()).transpose()? else {
                merged.push(token);
                continue;
            };
            if let ResolvedToken::Element(frame) = &mut token {
                frame.info.opens = true;
            }
            merged.push(token);
            merged.extend(content);
            merged.push(ResolvedToken::Close);
        }
        Ok(merged)
    })
}

/// Captures the subtree of `scope`, or else the whole page.
pub async fn capture_page(
    call: &CallContext,
    tab: &Tab,
    scope: Option<&ResolvedElement>,
    budget: Budget,
) -> Result<PageCapture> {
    retry_on_navigation(tab, || capture_page_once(call, tab, scope, budget)).await
}

async fn capture_page_once(
    call: &CallContext,
    tab: &Tab,
    scope: Option<&ResolvedElement>,
    budget: Budget,
) -> Result<PageCapture> {
    let offscreen_limit = (!budget.is_unlimited()).then_some(if budget.screen_only { 0 } else { budget.elements });
    let views = list_frame_views(call, tab).await?;
    let view = match scope {
        Some(scope) => views.iter().find(|view| view.document.id == scope.document),
        None => views.first(),
    };
    let view = view.ok_or_else(|| Error::new(ErrorKind::Hidden, "the element's frame is hidden or gone"))?;
    let request = CaptureSnapshot { offscreen_limit, scope: scope.map(|scope| scope.info.key) };
    let mut page = tab.call_page(call, &view.document, request).await?;
    let tokens = view.resolve_tokens(std::mem::take(&mut page.tokens));
    let tokens = merge_frames(call, tab, &views, tokens, offscreen_limit).await?;
    Ok(PageCapture { tree: SnapshotTree::new(tokens), budget, is_scoped: scope.is_some(), folds_repeats: false, page })
}
