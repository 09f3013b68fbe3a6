//! Forwards a user's mouse and keyboard events from a live view.

use tabd_protocol::methods::{Input, InputEvent, InputKind};
use tabd_protocol::{Done, Error, Reply, Result};

use crate::call_context::Response;
use crate::injected::Point;
use crate::input::{Chord, Press};
use crate::session::Call;
use crate::tab::Tab;

const MAX_EVENTS: usize = 200;

/// An `InputEvent` whose fields have been validated.
enum Gesture {
    MouseMove { point: Point, modifiers: u8 },
    MouseDown { point: Point, press: Press },
    MouseUp { point: Point, press: Press },
    Wheel { point: Point, delta: Point, modifiers: u8 },
    Key(Chord),
    Text(String),
}

fn parse_key(key: &str, modifiers: u8) -> Result<Gesture> {
    // The user's keyboard layout has already applied Shift and AltGr to the character.
    Ok(match key.parse::<char>() {
        Ok(character) if Chord::is_text_modifier(modifiers) => {
            Chord::typing(character).map_or_else(|| Gesture::Text(key.into()), Gesture::Key)
        }
        Ok(character) if !character.is_ascii() => Gesture::Text(key.into()),
        _ => Gesture::Key(Chord::parse(key, modifiers)?),
    })
}

fn parse_gesture(event: InputEvent) -> Result<Gesture> {
    let create_missing_error = |fields: &str| Error::invalid(format!("a {} event needs {fields}", event.r#type));
    let point = event.x.zip(event.y).map(|(x, y)| Point { x, y }).ok_or_else(|| create_missing_error("`x` and `y`"));
    let modifiers = event.modifiers.unwrap_or(0);
    let press =
        Press { button: event.button.unwrap_or_default(), clicks: event.clicks.unwrap_or(1), modifiers, holds: false };
    Ok(match event.r#type {
        InputKind::MouseMove => Gesture::MouseMove { point: point?, modifiers },
        InputKind::MouseDown => Gesture::MouseDown { point: point?, press },
        InputKind::MouseUp => Gesture::MouseUp { point: point?, press },
        InputKind::Wheel => {
            let delta = Point { x: event.delta_x.unwrap_or(0.0), y: event.delta_y.unwrap_or(0.0) };
            Gesture::Wheel { point: point?, delta, modifiers }
        }
        InputKind::Text => Gesture::Text(event.text.clone().ok_or_else(|| create_missing_error("`text`"))?),
        InputKind::Key => parse_key(event.key.as_deref().ok_or_else(|| create_missing_error("`key`"))?, modifiers)?,
    })
}

/// Does not wait for Chrome's responses.
fn dispatch_gesture(tab: &Tab, gesture: Gesture) {
    match gesture {
        Gesture::MouseMove { point, modifiers } => {
            tab.mouse.move_to(point, modifiers);
        }
        Gesture::MouseDown { point, press } => {
            tab.mouse.set_position(point);
            tab.mouse.press_button(press, press.clicks);
        }
        Gesture::MouseUp { point, press } => {
            tab.mouse.set_position(point);
            tab.mouse.release_button(press, press.clicks);
        }
        Gesture::Wheel { point, delta, modifiers } => {
            tab.mouse.turn_wheel(point, delta, modifiers);
        }
        Gesture::Key(chord) => {
            tab.keyboard.tap(chord);
        }
        Gesture::Text(text) => {
            tab.keyboard.insert_text(&text);
        }
    }
}

pub async fn input(call: &Call, Input { events }: Input) -> Response<Done> {
    if events.len() > MAX_EVENTS {
        return Err(Error::invalid(format!("`events` may have at most {MAX_EVENTS} events")));
    }
    let gestures = events.into_iter().map(parse_gesture).collect::<Result<Vec<_>>>()?;
    let tab = call.get_tab().await?;
    tab.check_available()?;
    for gesture in gestures {
        dispatch_gesture(&tab, gesture);
    }
    Ok(Reply::done("sent"))
}
