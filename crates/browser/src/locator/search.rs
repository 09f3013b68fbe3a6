//! Runs a query over all of a tab's frames.

use futures_util::future::join_all;
use tabd_protocol::query::{self, Field, Operand, Stage, Term};
use tabd_protocol::text::quote_truncated;
use tabd_protocol::{Error, LogError, Result};

use super::{call_frame, list_frame_views, retry_on_navigation};
use crate::call_context::CallContext;
use crate::injected::ElementInfo;
use crate::injected::calls::{Match, MatchRecent, MatchStage, StageMatches};
use crate::snapshot::{FrameView, ResolvedElement, importance, mark_duplicates};
use crate::tab::Tab;

#[derive(Clone, Copy, Default)]
pub struct SearchOptions {
    /// Hidden elements match too.
    pub hidden: bool,
    /// Only elements that take a value match.
    pub fields: bool,
    /// One match is enough, so the others may be omitted.
    pub any_one: bool,
}

struct Hit {
    view_index: usize,
    resolved: ResolvedElement,
    /// The ids of the frames inside the element.
    frames: Vec<String>,
}

/// Evaluates the terms that the page cannot, because they depend on ranking or on a frame's position.
fn matches_term(info: &ElementInfo, Term { field, operator, operand }: &Term) -> bool {
    let [x, y, width, height] = info.r#box;
    let actual = match field {
        Field::Importance => importance(info).into(),
        Field::X => x,
        Field::Y => y,
        Field::Width => width,
        Field::Height => height,
        Field::ZIndex => info.z_index as f64,
        Field::InViewport => f64::from(info.on_screen),
        Field::IsOccluded => f64::from(info.occluded),
        _ => return true,
    };
    match operand {
        Operand::Number(expected) => operator.compares(actual, *expected),
        Operand::Flag(expected) => operator.compares(actual, f64::from(*expected)),
        Operand::Words(_) => true,
    }
}

/// `nth` counts from 0, and from the end when negative.
fn select_nth(hits: Vec<Hit>, stage: &Stage) -> Vec<Hit> {
    let hit_count = hits.len() as f64;
    let is_selected = |index: usize| {
        stage.terms.iter().all(|term| match (term.field, &term.operand) {
            (Field::Nth, Operand::Number(nth)) => {
                term.operator.compares(index as f64, if *nth < 0.0 { hit_count + nth } else { *nth })
            }
            _ => true,
        })
    };
    hits.into_iter().enumerate().filter(|(index, _)| is_selected(*index)).map(|(_, hit)| hit).collect()
}

/// The elements that match `query`, in document order, frame by frame.
pub async fn search(
    call: &CallContext,
    tab: &Tab,
    query: &str,
    options: SearchOptions,
) -> Result<Vec<ResolvedElement>> {
    let stages = query::parse(query)?;
    retry_on_navigation(tab, || search_once(call, tab, &stages, options)).await
}

/// A match among the main document's mutations during the last `wait_for_change`. It avoids a full pass over a large page.
pub async fn find_recent_match(call: &CallContext, tab: &Tab, query: &str) -> Option<ResolvedElement> {
    let [stage] = <[Stage; 1]>::try_from(query::parse(query).log_error()?).ok()?;
    let view = FrameView::top(tab.get_main_document(call).await.log_error()?, &tab.url());
    let response = tab.call_page(call, &view.document, MatchRecent { stage: stage.clone() }).await.log_error()?;
    let is_match =
        |info: &ElementInfo| stage.terms.iter().all(|term| term.field != Field::Nth && matches_term(info, term));
    let info = response.matches.into_iter().filter_map(|each| each.info).find(is_match)?;
    // Other elements with the same name were not searched for.
    Some(ResolvedElement { has_duplicate_name: true, ..view.resolve_element(info) })
}

/// The keys of the previous stage's `hits` in `view`. None if the whole document is in scope.
fn list_scope_keys(tab: &Tab, hits: &[Hit], view_index: usize, view: &FrameView) -> Option<Vec<u64>> {
    let ancestors = tab.frames.list_ancestors(&view.document);
    let contains_view = |hit: &Hit| ancestors.iter().any(|(_, frame_id)| hit.frames.contains(frame_id));
    if hits.iter().any(contains_view) {
        return None;
    }
    Some(hits.iter().filter(|hit| hit.view_index == view_index).map(|hit| hit.resolved.info.key).collect())
}

async fn match_in_frame(
    call: &CallContext,
    tab: &Tab,
    view: &FrameView,
    request: MatchStage,
) -> Result<Option<StageMatches>> {
    if request.scopes.as_ref().is_some_and(Vec::is_empty) {
        return Ok(None);
    }
    call_frame(call, tab, view, request).await
}

/// The matches of the best tier. `responses` has an entry for each of `views`.
fn collect_hits(views: &[FrameView], responses: Vec<Option<StageMatches>>) -> Vec<Hit> {
    let best_tier =
        responses.iter().flatten().filter(|response| !response.matches.is_empty()).map(|response| response.tier).min();
    let mut hits = Vec::new();
    for (view_index, response) in responses.into_iter().enumerate() {
        let Some(response) = response.filter(|response| Some(response.tier) == best_tier) else { continue };
        for Match { key, info, frames } in response.matches {
            let info = info.unwrap_or(ElementInfo { key, ..ElementInfo::default() });
            hits.push(Hit { view_index, resolved: views[view_index].resolve_element(info), frames });
        }
    }
    mark_duplicates(hits.iter_mut().map(|hit| &mut hit.resolved));
    hits
}

async fn search_once(
    call: &CallContext,
    tab: &Tab,
    stages: &[Stage],
    options: SearchOptions,
) -> Result<Vec<ResolvedElement>> {
    let views = list_frame_views(call, tab).await?;
    let mut hits: Vec<Hit> = Vec::new();
    for (stage_index, stage) in stages.iter().enumerate() {
        let is_scoped = stage_index > 0;
        let is_last = stage_index + 1 == stages.len();
        let mut requests = Vec::new();
        for (view_index, view) in views.iter().enumerate() {
            let request = MatchStage {
                stage: stage.clone(),
                scopes: if is_scoped { list_scope_keys(tab, &hits, view_index, view) } else { None },
                hidden: options.hidden,
                fields: options.fields && is_last,
                is_last,
                any_one: options.any_one && is_last,
            };
            requests.push(match_in_frame(call, tab, view, request));
        }
        let responses = join_all(requests).await.into_iter().collect::<Result<Vec<_>>>()?;
        if let Some(selector) = responses.iter().flatten().find_map(|response| response.bad_selector.as_ref()) {
            let error = Error::invalid(format!("{} is not a CSS selector", quote_truncated(selector, 200)));
            return Err(error.hint("an id is a plain number; quote a name that starts with . # or ["));
        }
        let is_partial = responses.iter().flatten().any(|response| response.is_partial);
        hits = collect_hits(&views, responses);
        // A scoped or partial search may have missed other elements with the same name.
        for hit in &mut hits {
            hit.resolved.has_duplicate_name |= is_scoped || is_partial;
        }
        hits.retain(|hit| stage.terms.iter().all(|term| matches_term(&hit.resolved.info, term)));
        hits = select_nth(hits, stage);
    }
    Ok(hits.into_iter().map(|hit| hit.resolved).collect())
}
