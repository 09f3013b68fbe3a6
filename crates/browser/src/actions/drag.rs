//! Dragging, with the mouse or as an HTML5 drag.

use tabd_cdp::CdpSession;
use tabd_cdp::domains::input::{DispatchDragEventType, DragData, SetInterceptDragsParams};
use tabd_protocol::element::Target;
use tabd_protocol::methods::{Acted, Drag};
use tabd_protocol::{Error, Result};

use super::Action;
use super::click::interpolate;
use crate::call_context::Response;
use crate::injected::Point;
use crate::injected::calls::ActionabilityCheck;
use crate::input::Press;
use crate::session::Call;
use crate::tab::AnimationFrames;

const DRAG_STEPS: u8 = 6;
/// The distance after which Chrome and libraries treat a press as a drag.
const DRAG_START_PIXELS: f64 = 8.0;
/// While the destination is off screen, the drag starts toward a point this far below its source.
const FALLBACK_OFFSET_PIXELS: f64 = 100.0;
const HOLD: Press = Press { holds: true, ..Press::CLICK };

/// A drag in progress. Dropping it stops the interception of HTML5 drags.
struct DragGesture {
    cdp: CdpSession,
    /// Set once Chrome has started an HTML5 drag.
    data: Option<DragData>,
}

impl Drop for DragGesture {
    fn drop(&mut self) {
        self.cdp.send(SetInterceptDragsParams::new(false));
    }
}

impl DragGesture {
    /// Does nothing unless this is an HTML5 drag.
    async fn dispatch_drag_event(&self, action: &Action<'_>, kind: DispatchDragEventType, point: Point) -> Result<()> {
        let Some(data) = &self.data else { return Ok(()) };
        action.dispatch_input(vec![action.tab.mouse.send_drag_event(kind, point, data)]).await
    }

    async fn move_to(&mut self, action: &Action<'_>, point: Point) -> Result<()> {
        if self.data.is_none() {
            action.dispatch_input(vec![action.tab.mouse.move_to(point, 0)]).await?;
            // Many widgets follow the mouse once a frame, or with a timer.
            action.wait_for_frames(AnimationFrames::One).await?;
            self.data = action.tab.mouse.replace_drag_data(None);
            self.dispatch_drag_event(action, DispatchDragEventType::DragEnter, point).await?;
        }
        self.dispatch_drag_event(action, DispatchDragEventType::DragOver, point).await
    }

    /// Moves to `destination`, or without one from `source`, offset by `delta`. Returns the label of the end.
    async fn move_to_destination(
        &mut self,
        action: &mut Action<'_>,
        source: Point,
        destination: Option<&Target>,
        delta: Point,
    ) -> Result<String> {
        let add_delta = |point: Point| Point { x: point.x + delta.x, y: point.y + delta.y };
        let (end, label) = match destination {
            Some(destination) => {
                // The drag must have begun before the page scrolls to its destination.
                let reachable = action.find_reachable(destination).await;
                let fallback = Point { y: source.y + FALLBACK_OFFSET_PIXELS, ..source };
                let toward = reachable.as_ref().map_or(fallback, |element| element.point);
                let distance = (toward.x - source.x).hypot(toward.y - source.y).max(DRAG_START_PIXELS);
                self.move_to(action, interpolate(source, toward, DRAG_START_PIXELS / distance)).await?;
                let element = match reachable {
                    Some(element) => element,
                    None => action.wait_for_actionable(destination, ActionabilityCheck::Hover).await?,
                };
                (add_delta(element.point), element.label)
            }
            None => (add_delta(source), add_delta(source).to_string()),
        };
        action.start_tracking().await?;
        let start = action.tab.mouse.position();
        // The last move is repeated: a page may only then detect the mouse over the destination.
        for index in 1..=DRAG_STEPS + 1 {
            let fraction = f64::from(index.min(DRAG_STEPS)) / f64::from(DRAG_STEPS);
            self.move_to(action, interpolate(start, end, fraction)).await?;
        }
        Ok(label)
    }
}

pub async fn drag(call: &Call, Drag { element, to, delta_x, delta_y }: Drag) -> Response<Acted> {
    if to.is_none() && delta_x.is_none() && delta_y.is_none() {
        return Err(Error::invalid("give `to`, or `deltaX` and `deltaY`"));
    }
    let delta = Point { x: delta_x.unwrap_or(0.0), y: delta_y.unwrap_or(0.0) };
    let mut action = Action::begin(call, Some(&element)).await?;
    // An invalid destination must fail before the button is pressed.
    let mut destination = None;
    if let Some(to) = &to {
        let result = action.wait_for_actionable(to, ActionabilityCheck::Hover).await;
        destination = Some(Target::Id(result.map_err(|error| error.and("; nothing was dragged"))?.id));
    }
    action.tab.mouse.replace_drag_data(None);
    action.tab.execute(call, SetInterceptDragsParams::new(true)).await?;
    let mut gesture = DragGesture { cdp: action.tab.cdp.clone(), data: None };
    let source = action.press_element(&element, HOLD).await?;
    let result = gesture.move_to_destination(&mut action, source.point, destination.as_ref(), delta).await;
    if gesture.data.is_some() {
        let kind = if result.is_ok() { DispatchDragEventType::Drop } else { DispatchDragEventType::DragCancel };
        gesture.dispatch_drag_event(&action, kind, action.tab.mouse.position()).await?;
    } else {
        action.dispatch_input(vec![action.tab.mouse.release_button(HOLD, 1)]).await?;
    }
    action.set_subject(&source.resolved);
    match result {
        Ok(label) => action.finish(format!("dragged {} to {label}", source.label)).await,
        Err(error) => Err(action.abort(error.and("; the drag was given up")).await),
    }
}
