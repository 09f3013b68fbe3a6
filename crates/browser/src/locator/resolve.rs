//! Resolves a query or a target to exactly one element.

use std::time::Duration;

use tabd_protocol::element::{Element, Target};
use tabd_protocol::text::{count, escape_truncated, quote_truncated};
use tabd_protocol::{Error, ErrorKind, Result};
use tokio::time::Instant;

use super::{SearchOptions, create_no_match_error, create_not_found_error, get_live_document, resolve_id, search};
use crate::call_context::CallContext;
use crate::injected::calls::{ScrollIntoView, WakeOnChange};
use crate::snapshot::ResolvedElement;
use crate::tab::{AnimationFrames, Tab};

const MAX_CANDIDATES: usize = 8;
/// Values, styles and scroll positions change with no mutation, so a wait also polls at this interval.
const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// A slow poll is repeated rarely, because it delays the page's change signal while it runs.
const MAX_POLL_INTERVAL: Duration = Duration::from_secs(1);
/// The interval after a slow poll, as a multiple of that poll's duration.
const POLL_BACKOFF_FACTOR: u32 = 20;
/// A poll is the last if this many polls of its duration would reach the deadline.
const RESERVED_POLL_COUNT: u32 = 3;

/// Waits for the page to change, or for an interval that grows with the duration of the poll that began at `started`.
/// Says whether the page changed.
pub async fn wait_for_change(tab: &Tab, started: Instant, deadline: Instant) -> Result<bool> {
    let poll_duration = started.elapsed();
    let read_counters = || {
        let navigation = tab.navigation();
        [tab.signals.change_count(), navigation.commit_count, navigation.same_document_count]
    };
    let baseline = read_counters();
    for document in tab.frames.list_documents() {
        document.send(WakeOnChange {});
    }
    let interval = if poll_duration < POLL_INTERVAL {
        POLL_INTERVAL
    } else {
        (poll_duration * POLL_BACKOFF_FACTOR).min(MAX_POLL_INTERVAL.max(poll_duration * 2))
    };
    tab.wait_until_deadline(deadline.min(Instant::now() + interval), || read_counters() != baseline).await
}

/// The one element that matches `query`. Waits until `deadline` for it to appear.
pub async fn resolve_query(
    call: &CallContext,
    tab: &Tab,
    query: &str,
    options: SearchOptions,
    deadline: Instant,
) -> Result<ResolvedElement> {
    let mut timeout_guard = None;
    loop {
        let started = Instant::now();
        let mut matches = search(call, tab, query, options).await?;
        if matches.is_empty() && timeout_guard.is_none() {
            timeout_guard = call.scope_timeout_error(create_not_found_error(query));
        }
        let is_last_poll = started + started.elapsed() * RESERVED_POLL_COUNT >= deadline;
        // The actionability error of the only match under relaxed options is more useful than `not_found`.
        for relaxed in [SearchOptions::default(), SearchOptions { hidden: true, ..SearchOptions::default() }] {
            if matches.is_empty() && (is_last_poll || (options.fields && !relaxed.hidden && !options.hidden)) {
                matches = search(call, tab, query, relaxed).await?;
                matches.retain(|resolved| is_last_poll || resolved.info.name != query);
                let reports_ambiguity = is_last_poll && !relaxed.hidden;
                if matches.len() > 1 && !reports_ambiguity {
                    matches.clear();
                }
            }
        }
        match matches.len() {
            0 if is_last_poll => return Err(create_no_match_error(call, tab, query).await),
            0 => {
                wait_for_change(tab, started, deadline).await?;
            }
            1 => return Ok(matches.remove(0)),
            _ => {
                return Err(create_ambiguous_error(
                    call,
                    tab,
                    &format!("`{}` matches", escape_truncated(query, 200)),
                    &matches,
                )?);
            }
        }
    }
}

fn format_candidate(element: &Element, resolved: &ResolvedElement) -> String {
    let heading = resolved.info.heading.as_ref().filter(|_| element.context.is_none() || resolved.has_exact_duplicate);
    let heading = heading.map(|heading| format!(" under {}", quote_truncated(heading, 60)));
    let href = element.states.href.as_ref().map(|href| format!(" to {}", escape_truncated(href, 100)));
    let detail = href.or(heading).unwrap_or_default();
    let visibility = match (element.is_occluded, element.in_viewport) {
        (true, _) => " covered",
        (_, false) => " off screen",
        _ => "",
    };
    format!("\n  {}{detail} at {},{}{visibility}", element.line(), element.bbox.x, element.bbox.y)
}

/// The message is `prefix`, the number of `matches`, and a line for each of the first few.
pub fn create_ambiguous_error(
    call: &CallContext,
    tab: &Tab,
    prefix: &str,
    matches: &[ResolvedElement],
) -> Result<Error> {
    let scope = tab.get_scope()?;
    let elements: Vec<Element> =
        matches.iter().take(MAX_CANDIDATES).map(|resolved| scope.get_registry(call).register(resolved)).collect();
    let lines: String =
        elements.iter().zip(matches).map(|(element, resolved)| format_candidate(element, resolved)).collect();
    let error = Error::new(ErrorKind::Ambiguous, format!("{prefix} {}:{lines}", count(matches.len(), "element")));
    Ok(error
        .hint("use an id, or narrow the query: `role=row text~'…' >> role=button`, or `nth=0`")
        .with("candidates", elements))
}

/// Resolves `target` for reading, with no wait and no actionability check.
pub async fn locate(call: &CallContext, tab: &Tab, target: &Target) -> Result<ResolvedElement> {
    match target {
        Target::Id(id) => Ok(resolve_id(call, tab, *id).await?.1),
        Target::Query(query) => resolve_query(call, tab, query, SearchOptions::default(), Instant::now()).await,
    }
}

/// Like [`locate`], followed by [`scroll_into_view`].
pub async fn locate_in_view(call: &CallContext, tab: &Tab, target: &Target) -> Result<ResolvedElement> {
    scroll_into_view(call, tab, locate(call, tab, target).await?).await
}

/// Scrolls `resolved` into view, and measures it again.
pub async fn scroll_into_view(call: &CallContext, tab: &Tab, resolved: ResolvedElement) -> Result<ResolvedElement> {
    let document = get_live_document(tab, &resolved)?;
    // An observer must not change what the session's next snapshot shows.
    if !call.is_passive {
        tab.call_page(call, &document, ScrollIntoView { key: resolved.info.key }).await?;
    }
    if !document.is_main_frame() {
        tab.wait_for_frames(call, AnimationFrames::Two).await?;
    }
    let element = tab.get_scope()?.get_registry(call).register_checking_row(&resolved);
    let (_, resolved, _) = resolve_id(call, tab, element.id).await?;
    let [_, _, width, height] = resolved.info.r#box;
    if resolved.info.hidden || width == 0.0 || height == 0.0 {
        return Err(Error::new(ErrorKind::Hidden, format!("{} is not visible", element.label())));
    }
    Ok(resolved)
}
