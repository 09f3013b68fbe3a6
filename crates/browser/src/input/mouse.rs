//! Mouse, wheel, touch and drag input.

use parking_lot::Mutex;
use tabd_cdp::domains::input::{
    DispatchDragEventParams, DispatchDragEventType, DispatchMouseEventParams, DispatchMouseEventType,
    DispatchTouchEventParams, DispatchTouchEventType, DragData, MouseButton, TouchPoint,
};
use tabd_cdp::{AnyCommand, CdpSession, Pending};
use tabd_protocol::methods::Button;

use crate::injected::Point;

/// The pressure that a mouse reports while a button is down.
const PRESSED_FORCE: f64 = 0.5;

#[derive(Clone, Copy)]
pub struct Press {
    pub button: Button,
    pub clicks: u8,
    pub modifiers: u8,
    /// The button stays down.
    pub holds: bool,
}

impl Press {
    pub const CLICK: Self = Self { button: Button::Left, clicks: 1, modifiers: 0, holds: false };
}

#[derive(Default)]
struct MouseState {
    position: Point,
    /// The bits of the buttons that are down.
    buttons: u8,
    /// What Chrome handed over when it started an HTML5 drag.
    drag_data: Option<DragData>,
}

pub struct Mouse {
    cdp: CdpSession,
    state: Mutex<MouseState>,
}

/// chromiumoxide omits an empty list, even where Chrome requires the field.
fn restore_empty_list(field: &mut serde_json::Value) {
    if field.is_null() {
        *field = serde_json::Value::Array(Vec::new());
    }
}

fn to_bit(button: Button) -> u8 {
    match button {
        Button::Left => 1,
        Button::Right => 2,
        Button::Middle => 4,
    }
}

fn to_cdp_button(button: Button) -> MouseButton {
    match button {
        Button::Left => MouseButton::Left,
        Button::Right => MouseButton::Right,
        Button::Middle => MouseButton::Middle,
    }
}

impl Mouse {
    pub fn new(cdp: CdpSession) -> Self {
        Self { cdp, state: Mutex::default() }
    }

    pub fn position(&self) -> Point {
        self.state.lock().position
    }

    /// Sends no event.
    pub fn set_position(&self, point: Point) {
        self.state.lock().position = point;
    }

    fn create_event(&self, kind: DispatchMouseEventType, modifiers: u8) -> DispatchMouseEventParams {
        let MouseState { position, buttons, .. } = *self.state.lock();
        DispatchMouseEventParams {
            buttons: Some(buttons.into()),
            modifiers: Some(modifiers.into()),
            ..DispatchMouseEventParams::new(kind, position.x, position.y)
        }
    }

    pub fn move_to(&self, point: Point, modifiers: u8) -> Pending {
        self.set_position(point);
        let buttons = self.state.lock().buttons;
        let held =
            [Button::Left, Button::Right, Button::Middle].into_iter().find(|button| buttons & to_bit(*button) != 0);
        let button = Some(held.map_or(MouseButton::None, to_cdp_button));
        self.cdp.send(DispatchMouseEventParams {
            button,
            ..self.create_event(DispatchMouseEventType::MouseMoved, modifiers)
        })
    }

    fn send_button_event(&self, kind: DispatchMouseEventType, press: Press, click_count: u8, force: f64) -> Pending {
        self.cdp.send(DispatchMouseEventParams {
            button: Some(to_cdp_button(press.button)),
            click_count: Some(click_count.into()),
            force: Some(force),
            ..self.create_event(kind, press.modifiers)
        })
    }

    pub fn press_button(&self, press: Press, click_count: u8) -> Pending {
        self.state.lock().buttons |= to_bit(press.button);
        self.send_button_event(DispatchMouseEventType::MousePressed, press, click_count, PRESSED_FORCE)
    }

    pub fn release_button(&self, press: Press, click_count: u8) -> Pending {
        self.state.lock().buttons &= !to_bit(press.button);
        self.send_button_event(DispatchMouseEventType::MouseReleased, press, click_count, 0.0)
    }

    /// The events go out together: in a tab of the user's, a move alone would wait for the next frame.
    pub fn click(&self, point: Point, press: Press) -> Vec<Pending> {
        let mut events = vec![self.move_to(point, press.modifiers)];
        for click_count in 1..=press.clicks {
            events.push(self.press_button(press, click_count));
            events.extend((!press.holds).then(|| self.release_button(press, click_count)));
        }
        events
    }

    pub fn tap(&self, point: Point, press: Press) -> Vec<Pending> {
        let send = |kind, points| {
            let modifiers = Some(press.modifiers.into());
            let event = DispatchTouchEventParams { modifiers, ..DispatchTouchEventParams::new(kind, points) };
            let mut command = AnyCommand::new(event);
            restore_empty_list(&mut command.params["touchPoints"]);
            self.cdp.send(command)
        };
        let tap = |_| {
            [
                send(DispatchTouchEventType::TouchStart, vec![TouchPoint::new(point.x, point.y)]),
                send(DispatchTouchEventType::TouchEnd, Vec::new()),
            ]
        };
        (0..press.clicks).flat_map(tap).collect()
    }

    pub fn turn_wheel(&self, point: Point, delta: Point, modifiers: u8) -> Pending {
        self.cdp.send(DispatchMouseEventParams {
            delta_x: Some(delta.x),
            delta_y: Some(delta.y),
            modifiers: Some(modifiers.into()),
            ..DispatchMouseEventParams::new(DispatchMouseEventType::MouseWheel, point.x, point.y)
        })
    }

    /// Gives the data that was there.
    pub fn replace_drag_data(&self, data: Option<DragData>) -> Option<DragData> {
        std::mem::replace(&mut self.state.lock().drag_data, data)
    }

    /// An event of an HTML5 drag. Its end releases the buttons.
    pub fn send_drag_event(&self, kind: DispatchDragEventType, point: Point, data: &DragData) -> Pending {
        self.set_position(point);
        if matches!(kind, DispatchDragEventType::Drop | DispatchDragEventType::DragCancel) {
            self.state.lock().buttons = 0;
        }
        let event =
            DispatchDragEventParams { r#type: kind, x: point.x, y: point.y, data: data.clone(), modifiers: None };
        let mut command = AnyCommand::new(event);
        restore_empty_list(&mut command.params["data"]["items"]);
        self.cdp.send(command)
    }
}
