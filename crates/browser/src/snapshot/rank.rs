//! The importance of an element, from 0 to 1000. `docs/seeing.md` has the same rules as a table.

use crate::injected::{ElementInfo, Text};

/// At and above this: controls on screen, and everything that ranks higher.
pub const CONTROLS: u16 = 700;
/// Text that is styled as an error or a notice.
pub const MESSAGE: u16 = 695;
/// At and above this: all else that is on screen.
pub const ON_SCREEN: u16 = 600;
/// Below this, nodes are selected in document order until the budget is exhausted.
pub const REST: u16 = 400;
pub const FOCUSED: u16 = 900;
pub const OFF_SCREEN: u16 = 300;
pub const COVERED: u16 = 200;

fn get_control_weight(info: &ElementInfo) -> u16 {
    let role_weight = match info.role.as_str() {
        "textbox" | "searchbox" | "combobox" | "spinbutton" => 130,
        "checkbox" | "radio" | "switch" | "listbox" | "slider" => 120,
        "button" => 110,
        "link" => 60,
        "option" => 40,
        _ => 80,
    };
    role_weight + if info.primary { 60 } else { 0 } - if info.states.disabled.is_some() { 30 } else { 0 }
}

pub fn importance(info: &ElementInfo) -> u16 {
    let is_in_view = info.on_screen && !info.occluded;
    let control_bonus = if info.clickable { get_control_weight(info) / 2 } else { 0 };
    match info.role.as_str() {
        _ if info.hidden => 0,
        _ if info.is_dialog() && is_in_view => 1000,
        "alert" => 960,
        "status" if is_in_view => 960,
        _ if info.occluded => COVERED + control_bonus,
        _ if info.in_dialog && info.clickable && is_in_view => 930 + get_control_weight(info) / 10,
        _ if info.states.invalid.is_some() => 920,
        _ if info.states.focused.is_some() && info.clickable => FOCUSED,
        _ if info.clickable && is_in_view => CONTROLS + get_control_weight(info),
        "heading" if is_in_view => 690,
        "image" | "canvas" | "video" if is_in_view => ON_SCREEN + 10,
        _ if is_in_view => 660,
        role if info.primary || info.in_dialog || role == "status" => 580,
        _ if info.clickable && get_control_weight(info) >= 120 => 520,
        "heading" if info.states.level <= Some(2) => 450,
        _ => OFF_SCREEN + control_bonus,
    }
}

pub fn text_importance(text: &Text, in_dialog: bool, is_behind_dialog: bool) -> u16 {
    if in_dialog {
        if text.on_screen { 680 } else { 570 }
    } else if is_behind_dialog {
        COVERED
    } else if text.is_message {
        MESSAGE
    } else if text.on_screen {
        650
    } else {
        OFF_SCREEN
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::snapshot::test_support::resolved;

    #[test]
    fn the_order_is_modal_alert_focus_screen_primary_rest_covered() {
        let rank = |role: &str, change: fn(&mut ElementInfo)| {
            let mut info = resolved(role, "x").info;
            change(&mut info);
            importance(&info)
        };
        let ranks = [
            rank("dialog", |_| {}),
            rank("alert", |info| info.on_screen = false),
            rank("textbox", |info| info.states.focused = Some(true)),
            rank("button", |info| info.primary = true),
            rank("link", |_| {}),
            rank("button", |info| {
                info.primary = true;
                info.on_screen = false;
            }),
            rank("link", |info| info.on_screen = false),
            rank("button", |info| info.occluded = true),
        ];
        assert!(ranks.is_sorted_by(|a, b| a > b), "{ranks:?}");
    }
}
