//! Draws highlights over the page.

use tabd_protocol::element::Rect;
use tabd_protocol::methods::Highlight;
use tabd_protocol::text::quote_truncated;
use tabd_protocol::{Done, Error, Reply, Result};

use crate::call_context::Response;
use crate::injected::calls::{self, DrawHighlights};
use crate::locator::locate_in_view;
use crate::session::Call;
use crate::tab::Tab;

const DEFAULT_DURATION_MS: u64 = 2000;
const DEFAULT_COLOR: &str = "red";

/// Draws each rectangle, labelled with its element id if it has one.
pub async fn draw_highlights(
    call: &Call,
    tab: &Tab,
    rects: Vec<(Rect, Option<u64>)>,
    color: Option<&str>,
    duration_ms: Option<u64>,
) -> Result<()> {
    let mut highlights = Vec::new();
    for (Rect { x, y, width, height }, id) in rects {
        highlights.push(calls::Highlight { r#box: [x, y, width, height], label: id.map(|id| id.to_string()) });
    }
    let color = color.unwrap_or(DEFAULT_COLOR);
    let duration_ms = duration_ms.unwrap_or(DEFAULT_DURATION_MS);
    if !tab.call_main_page(call, DrawHighlights { highlights, color: color.into(), duration_ms }).await? {
        return Err(Error::invalid(format!("{} is not a CSS colour", quote_truncated(color, 60))));
    }
    Ok(())
}

pub async fn highlight(call: &Call, Highlight { element, rect, color, duration_ms }: Highlight) -> Response<Done> {
    let tab = call.get_tab_for(element.as_ref()).await?;
    let (rect, label) = match (&element, rect) {
        (Some(target), None) => {
            let resolved = locate_in_view(call, &tab, target).await?;
            let suffix = if resolved.info.on_screen { "" } else { ", which is off screen" };
            let label = tab.get_scope()?.get_registry(call).register_checking_row(&resolved).label();
            (resolved.info.rect(), label + suffix)
        }
        (None, Some(rect)) => (rect, "the rectangle".into()),
        _ => return Err(Error::invalid("give either `element` or `rect`")),
    };
    draw_highlights(call, &tab, vec![(rect, None)], color.as_deref(), duration_ms).await?;
    Ok(Reply::done(format!("highlighted {label}")))
}
