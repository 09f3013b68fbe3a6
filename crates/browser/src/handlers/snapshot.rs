//! Snapshots and queries.

use tabd_protocol::element::Element;
use tabd_protocol::methods::*;
use tabd_protocol::text::{count, escape_truncated, lines_within};
use tabd_protocol::{Error, Reply};

use super::screenshot::{create_screenshot_params, screenshot};
use crate::call_context::Response;
use crate::locator::{SearchOptions, capture_page, create_no_match_error, locate, search};
use crate::session::Call;
use crate::snapshot::Budget;

const LIST_BYTES: usize = 3500;

pub async fn snapshot(call: &Call, params: Snapshot) -> Response<PageSnapshot> {
    let budget = match (params.all, params.limit) {
        (Some(true), _) => Budget::ALL,
        (_, Some(0)) => return Err(Error::invalid("`limit` must be at least 1")),
        (_, limit) => Budget::for_limit(limit.unwrap_or(Budget::DEFAULT_LIMIT)),
    };
    let tab = call.get_tab_for(params.element.as_ref()).await?;
    let scope = match &params.element {
        Some(target) => Some(locate(call, &tab, target).await?),
        None => None,
    };
    let mut reply = capture_page(call, &tab, scope.as_ref(), budget).await?.render(call, &tab, None, &[])?;
    if params.screenshot == Some(true) {
        reply.data.screenshot = Some(screenshot(call, create_screenshot_params()).await?.data);
    }
    Ok(reply)
}

fn format_match(element: &Element) -> String {
    let href =
        element.states.href.as_ref().map(|href| format!(" to {}", escape_truncated(href, 120))).unwrap_or_default();
    let visibility = if element.importance == 0 {
        " hidden"
    } else if element.is_occluded {
        " covered"
    } else {
        ""
    };
    format!("{}{href}{visibility}", element.line())
}

pub async fn query(call: &Call, Query { query, limit }: Query) -> Response<Matches> {
    let tab = call.get_tab().await?;
    let matches = search(call, &tab, &query, SearchOptions::default()).await?;
    if matches.is_empty() && !call.is_internal {
        let Error { message, hint, .. } = create_no_match_error(call, &tab, &query).await;
        return Ok(Reply::new(format!("{message}\n{}", hint.unwrap_or_default()), Matches::default()));
    }
    let scope = tab.get_scope()?;
    let registry = scope.get_registry(call);
    let elements: Vec<Element> =
        matches.iter().take(limit.unwrap_or(usize::MAX)).map(|resolved| registry.register(resolved)).collect();
    let lines: Vec<String> = elements.iter().map(format_match).collect();
    let list = lines_within(&lines, LIST_BYTES, "narrow the query, add `nth>=N`, or see `elements` in the JSON");
    let summary = if matches.len() == 1 { "1 match".into() } else { format!("{} matches", matches.len()) };
    Ok(Reply::new(format!("{summary}\n{list}"), Matches { elements, count: matches.len() }))
}

pub async fn find(call: &Call, Find { query }: Find) -> Response<Found> {
    let tab = call.get_tab().await?;
    let matches = search(call, &tab, &query, SearchOptions::default()).await?;
    let Some(best) = matches.iter().min_by_key(|resolved| std::cmp::Reverse(resolved.importance())) else {
        return Err(create_no_match_error(call, &tab, &query).await);
    };
    let element = tab.get_scope()?.get_registry(call).register(best);
    let mut text = format_match(&element);
    if matches.len() > 1 {
        text += &format!("\n(the most important of {}: query lists them)", count(matches.len(), "element"));
    }
    Ok(Reply::new(text, Found { element, count: matches.len() }))
}
