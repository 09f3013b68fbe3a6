//! Scrolling with the wheel, or to an element.

use tabd_protocol::Result;
use tabd_protocol::methods::{Acted, Scroll};

use super::Action;
use super::click::{parse_point, prepare_point};
use crate::call_context::Response;
use crate::injected::calls::{ActionabilityCheck, FindWheelPoint, ReadScrollPositions};
use crate::injected::{ExecutionContext, Point};
use crate::locator::{list_frame_views, locate_in_view};
use crate::session::Call;
use crate::tab::AnimationFrames;

const DEFAULT_DELTA: f64 = 300.0;
/// Smooth scrolling ends well within this many frames.
const MAX_FRAMES: usize = 60;
/// A wheel event takes up to this many frames to show, so scrolling has ended after this many with no movement.
const IDLE_FRAMES: usize = 2;

/// The left, top and maximum top of a scroll container.
type ScrollPosition = [f64; 3];
/// A document, with the request that selects its scroll containers.
type PositionQuery = (ExecutionContext, ReadScrollPositions);

async fn read_positions(action: &Action<'_>, queries: &[PositionQuery], is_start: bool) -> Result<Vec<ScrollPosition>> {
    let mut positions = Vec::new();
    for (document, request) in queries {
        let request = ReadScrollPositions { is_start, ..request.clone() };
        positions.extend(action.tab.call_page(action.call, document, request).await?);
    }
    Ok(positions)
}

/// Returns the positions once a container has moved by `delta`, or all have stopped.
async fn wait_for_scroll_end(
    action: &Action<'_>,
    queries: &[PositionQuery],
    initial: &[ScrollPosition],
    delta: Point,
) -> Result<Vec<ScrollPosition>> {
    let mut positions = initial.to_vec();
    let mut idle_frame_count = 0;
    for _ in 0..MAX_FRAMES {
        action.tab.wait_for_frames(action.call, AnimationFrames::One).await?;
        let current = read_positions(action, queries, false).await?;
        idle_frame_count = if current == positions { idle_frame_count + 1 } else { 0 };
        positions = current;
        let has_moved_by_delta = initial
            .iter()
            .zip(&positions)
            .any(|(before, after)| after[0] - before[0] == delta.x.round() && after[1] - before[1] == delta.y.round());
        if idle_frame_count >= IDLE_FRAMES || has_moved_by_delta {
            break;
        }
    }
    Ok(positions)
}

fn describe_movement(before: &[ScrollPosition], after: &[ScrollPosition]) -> String {
    match before.iter().zip(after).find(|(before, after)| before[..2] != after[..2]) {
        None => "did not scroll: nothing there can move that way".into(),
        Some((before, [left, top, max_top])) => {
            let suffix = if top >= max_top && *max_top > 0.0 { " (the end)" } else { "" };
            format!("scrolled by {},{} to {left},{top}{suffix}", left - before[0], top - before[1])
        }
    }
}

pub async fn scroll(call: &Call, Scroll { element, delta_y, delta_x, x, y }: Scroll) -> Response<Acted> {
    let requested_point = parse_point(x, y)?;
    let mut action = Action::begin(call, element.as_ref()).await?;
    let tab = action.tab.clone();
    let main_document = tab.get_main_document(call).await?;
    let (point, queries) = match &element {
        Some(target) if delta_x.is_none() && delta_y.is_none() => {
            action.start_tracking().await?;
            let resolved = locate_in_view(call, &tab, target).await?;
            let label = action.register(&resolved).label();
            // A sticky bar may cover an element that is in the viewport.
            action.scroll_to_uncover(target).await;
            return action.finish_with_snapshot(format!("scrolled to {label}")).await;
        }
        Some(target) => {
            let element = action.wait_for_actionable(target, ActionabilityCheck::Hover).await?;
            let request = ReadScrollPositions { key: Some(element.resolved.info.key), ..Default::default() };
            (element.point, vec![(element.document, request)])
        }
        None => {
            let point = match requested_point {
                Some(point) => point,
                None => tab.call_page(call, &main_document, FindWheelPoint {}).await?,
            };
            prepare_point(&mut action, point).await?;
            let views = list_frame_views(call, &tab).await?;
            let mut queries = vec![(main_document, ReadScrollPositions { point: Some(point), ..Default::default() })];
            queries.extend(views.into_iter().skip(1).map(|view| (view.document, ReadScrollPositions::default())));
            (point, queries)
        }
    };
    let before = read_positions(&action, &queries, true).await?;
    let default_delta_y = if delta_x.is_some() { 0.0 } else { DEFAULT_DELTA };
    let delta = Point { x: delta_x.unwrap_or(0.0), y: delta_y.unwrap_or(default_delta_y) };
    action.dispatch_input(vec![tab.mouse.move_to(point, 0), tab.mouse.turn_wheel(point, delta, 0)]).await?;
    let after = wait_for_scroll_end(&action, &queries, &before, delta).await?;
    let summary = describe_movement(&before, &after);
    if before == after { action.finish(summary).await } else { action.finish_with_snapshot(summary).await }
}
