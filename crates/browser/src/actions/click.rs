//! The handlers for clicking, hovering and raw mouse input.

use tabd_protocol::element::Rect;
use tabd_protocol::methods::{Acted, Button, Click, Hover, MouseDown, MouseMove, MouseUp, PageMetrics};
use tabd_protocol::{Error, ErrorKind, Result};

use super::select::select_native_options;
use super::{Action, draw_highlights};
use crate::call_context::Response;
use crate::injected::calls::{ActionabilityCheck, DescribeAtPoint, ReadMetrics};
use crate::injected::{HitTargetResult, Point};
use crate::input::Press;
use crate::locator::{list_frame_views, retry_on_navigation};
use crate::session::Call;
use crate::tab::{AnimationFrames, Tab};

const MAX_CLICKS: u8 = 10;
const ALL_MODIFIERS: u8 = 15;
/// The side of the square that highlights a point, in CSS pixels.
const POINT_HIGHLIGHT_SIZE: f64 = 16.0;

pub(super) fn parse_point(x: Option<f64>, y: Option<f64>) -> Result<Option<Point>> {
    match (x, y) {
        (Some(x), Some(y)) => Ok(Some(Point { x, y })),
        (None, None) => Ok(None),
        _ => Err(Error::invalid("give both `x` and `y`")),
    }
}

/// The point at `fraction` of the way from `start` to `end`.
pub(super) fn interpolate(start: Point, end: Point, fraction: f64) -> Point {
    Point { x: start.x + (end.x - start.x) * fraction, y: start.y + (end.y - start.y) * fraction }
}

/// Starts tracking, checks that `point` is in the viewport, and describes it with the element there.
pub(super) async fn prepare_point(action: &mut Action<'_>, point: Point) -> Result<String> {
    let call = action.call;
    let tab = action.tab.clone();
    let top = list_frame_views(call, &tab).await?.remove(0);
    let (page, (), info) = tokio::try_join!(
        retry_on_navigation(&tab, || tab.call_main_page(call, ReadMetrics {})),
        action.start_tracking(),
        tab.call_page(call, &top.document, DescribeAtPoint { point }),
    )?;
    let PageMetrics { width, height, .. } = page.metrics;
    if !(0.0..width).contains(&point.x) || !(0.0..height).contains(&point.y) {
        return Err(Error::invalid(format!("{point} is outside the {width}x{height} viewport"))
            .hint("scroll first, or name the element"));
    }
    let Some(info) = info else { return Ok(point.to_string()) };
    let resolved = top.resolve_element(info);
    action.set_subject(&resolved);
    Ok(format!("{point} on {}", action.register(&resolved).label()))
}

async fn highlight_if_requested(call: &Call, tab: &Tab, params: &Click, rect: Rect) -> Result<()> {
    if !params.highlight.unwrap_or(params.highlight_color.is_some()) {
        return Ok(());
    }
    draw_highlights(call, tab, vec![(rect, None)], params.highlight_color.as_deref(), params.highlight_ms).await
}

fn create_square_around(Point { x, y }: Point) -> Rect {
    let size = POINT_HIGHLIGHT_SIZE;
    Rect { x: x - size / 2.0, y: y - size / 2.0, width: size, height: size }
}

fn describe_press(press: Press) -> String {
    match (press.button, press.clicks) {
        (Button::Left, 1) => "clicked".into(),
        (Button::Left, 2) => "double-clicked".into(),
        (button, 1) => format!("{button}-clicked"),
        (button, clicks) => format!("{button}-clicked {clicks} times"),
    }
}

pub async fn click(call: &Call, params: Click) -> Response<Acted> {
    let press = Press {
        button: params.button.unwrap_or_default(),
        clicks: params.clicks.unwrap_or(1),
        modifiers: params.modifiers.unwrap_or(0),
        holds: false,
    };
    if !(1..=MAX_CLICKS).contains(&press.clicks) || press.modifiers > ALL_MODIFIERS {
        return Err(Error::invalid(
            "`clicks` is from 1 to 10, and `modifiers` a sum of Alt 1, Ctrl 2, Meta 4 and Shift 8",
        ));
    }
    let point = parse_point(params.x, params.y)?;
    let targets = [params.element.is_some(), point.is_some(), params.rect.is_some()];
    if targets.iter().filter(|is_set| **is_set).count() != 1 {
        return Err(Error::invalid("give one of `element`, `x` and `y`, or `rect`"));
    }
    let mut action = Action::begin(call, params.element.as_ref()).await?;
    let label = match &params.element {
        Some(target) => {
            if params.highlight == Some(true) || params.highlight_color.is_some() {
                let rect = action.wait_for_actionable(target, ActionabilityCheck::Hover).await?.resolved.info.rect();
                highlight_if_requested(call, &action.tab, &params, rect).await?;
            }
            let element = action.press_element(target, press).await?;
            if let Some(select_key) = element.popup_select {
                let mut select = element.resolved.clone();
                select.info.key = select_key;
                let options = std::slice::from_ref(&element.resolved.info.name);
                select_native_options(&action, &select, &element.label, options).await?;
                return action.finish(format!("selected {}", element.label)).await;
            }
            element.label
        }
        None => {
            let rect = params.rect.or(point.map(create_square_around)).unwrap_or_default();
            let (x, y) = rect.centre();
            let label = prepare_point(&mut action, Point { x, y }).await?;
            highlight_if_requested(call, &action.tab, &params, rect).await?;
            action.tab.signals.clear_hit_results();
            action.press_at(Point { x, y }, press).await?;
            label
        }
    };
    let settled = action.settle().await?;
    // A point has no interceptor of its own, but a frame's new document blocks a press meant for the old one.
    let summary = if params.element.is_none() && action.has_hit_result(HitTargetResult::Missed) {
        Err(Error::new(ErrorKind::Unstable, format!("the frame at {label} was replaced, and took no press")))
    } else if action.has_hit_result(HitTargetResult::NoClick) {
        Ok(format!("pressed {label}, but the page changed it under the press, so no click followed"))
    } else {
        Ok(format!("{} {label}", describe_press(press)))
    };
    action.finish_settled(settled, summary).await
}

pub async fn hover(call: &Call, Hover { element: target }: Hover) -> Response<Acted> {
    let mut action = Action::begin(call, Some(&target)).await?;
    let element = action.wait_for_actionable(&target, ActionabilityCheck::Hover).await?;
    action.dispatch_input(vec![action.tab.mouse.move_to(element.point, 0)]).await?;
    action.finish(format!("hovering over {}", element.label)).await
}

pub async fn mouse_move(call: &Call, MouseMove { x, y, steps }: MouseMove) -> Response<Acted> {
    let mut action = Action::begin(call, None).await?;
    let start = action.tab.mouse.position();
    let end = Point { x, y };
    let step_count = steps.unwrap_or(1).clamp(1, 100);
    let label = prepare_point(&mut action, end).await?;
    for index in 1..=step_count {
        let point = interpolate(start, end, f64::from(index) / f64::from(step_count));
        action.dispatch_input(vec![action.tab.mouse.move_to(point, 0)]).await?;
        if index < step_count {
            action.wait_for_frames(AnimationFrames::One).await?;
        }
    }
    action.finish(format!("moved the mouse to {label}")).await
}

enum ButtonState {
    Down,
    Up,
}

async fn set_button_state(
    call: &Call,
    state: ButtonState,
    point: Option<Point>,
    button: Option<Button>,
) -> Response<Acted> {
    let mut action = Action::begin(call, None).await?;
    let button = button.unwrap_or_default();
    let position = point.unwrap_or(action.tab.mouse.position());
    let label = prepare_point(&mut action, position).await?;
    let mouse = &action.tab.mouse;
    let mut events = Vec::new();
    if let Some(point) = point {
        events.push(mouse.move_to(point, 0));
    }
    let press = Press { button, ..Press::CLICK };
    let (verb, event) = match state {
        ButtonState::Down => ("pressed", mouse.press_button(press, 1)),
        ButtonState::Up => ("released", mouse.release_button(press, 1)),
    };
    events.push(event);
    action.dispatch_input(events).await?;
    action.finish(format!("{verb} the {button} button at {label}")).await
}

pub async fn mouse_down(call: &Call, MouseDown { x, y, button }: MouseDown) -> Response<Acted> {
    set_button_state(call, ButtonState::Down, parse_point(x, y)?, button).await
}

pub async fn mouse_up(call: &Call, MouseUp { x, y, button }: MouseUp) -> Response<Acted> {
    set_button_state(call, ButtonState::Up, parse_point(x, y)?, button).await
}
