//! Real keyboard input, from a US key table.

use chromiumoxide::keys::{KeyDefinition, USKEYBOARD_LAYOUT};
use tabd_cdp::domains::input::{DispatchKeyEventParams, DispatchKeyEventType, InsertTextParams};
use tabd_cdp::{CdpSession, Pending};
use tabd_protocol::text::quote_truncated;
use tabd_protocol::{Error, Result};

const ALT: u8 = 1;
const CONTROL: u8 = 2;
const META: u8 = 4;
const SHIFT: u8 = 8;
const MODIFIERS: [(u8, &str); 4] = [(CONTROL, "Control"), (ALT, "Alt"), (META, "Meta"), (SHIFT, "Shift")];
const SHORTCUT: u8 = if cfg!(target_os = "macos") { META } else { CONTROL };
const UNSHIFTED: &str = "`1234567890-=[]\\;',./";
const SHIFTED: &str = "~!@#$%^&*()_+{}|:\"<>?";

#[derive(Debug, Clone, Copy)]
pub struct Chord {
    key: &'static KeyDefinition,
    modifiers: u8,
}

/// The key of the main block, where the keypad has one of the same name.
fn find_key(test: impl Fn(&KeyDefinition) -> bool) -> Option<&'static KeyDefinition> {
    let table: &'static [KeyDefinition] = &USKEYBOARD_LAYOUT;
    table.iter().filter(|key| test(key)).min_by_key(|key| key.code.starts_with("Numpad"))
}

fn find_key_by_name(name: &str) -> Option<&'static KeyDefinition> {
    let lower = name.to_lowercase();
    let alias = match lower.as_str() {
        "ctrl" => "Control",
        "cmd" | "command" | "super" | "win" => "Meta",
        "controlormeta" | "mod" => {
            if SHORTCUT == META {
                "Meta"
            } else {
                "Control"
            }
        }
        "option" => "Alt",
        "esc" => "Escape",
        "return" | "\n" => "Enter",
        "del" => "Delete",
        "up" => "ArrowUp",
        "down" => "ArrowDown",
        "left" => "ArrowLeft",
        "right" => "ArrowRight",
        _ => name,
    };
    find_key(|key| key.key == alias)
        .or_else(|| find_key(|key| key.key.eq_ignore_ascii_case(alias) || key.code.eq_ignore_ascii_case(alias)))
}

impl Chord {
    /// Reads `Enter`, `a`, `Control+Shift+K` or `Control++`.
    pub fn parse(text: &str, mut modifiers: u8) -> Result<Self> {
        let unknown = |name: &str| {
            let error = Error::invalid(format!("{} is not a key", quote_truncated(name, 40)));
            error.hint("keys are like Enter, Tab, Escape, ArrowDown, F5, a or Control+a; `type` types text")
        };
        if modifiers > 15 {
            return Err(Error::invalid("`modifiers` is a sum of Alt 1, Ctrl 2, Meta 4 and Shift 8"));
        }
        let last = text.char_indices().rev().skip(1).find(|(_, c)| *c == '+').map_or(0, |(at, _)| at + 1);
        for name in text[..last].split_terminator('+') {
            let held = find_key_by_name(name.trim())
                .and_then(|key| MODIFIERS.iter().find(|(_, modifier)| *modifier == key.key));
            modifiers |= held.ok_or_else(|| unknown(name))?.0;
        }
        let mut key = find_key_by_name(&text[last..]).ok_or_else(|| unknown(&text[last..]))?;
        if let &[byte] = key.key.as_bytes() {
            let shifted =
                UNSHIFTED.find(char::from(byte)).map_or(byte.to_ascii_uppercase(), |at| SHIFTED.as_bytes()[at]);
            // `Control+A` means the A key, not a capital.
            let byte = match modifiers {
                0 => return Ok(Self::typing(byte.into()).unwrap_or(Self { key, modifiers })),
                _ if modifiers & SHIFT != 0 => shifted,
                _ => byte.to_ascii_lowercase(),
            };
            key = find_key(|key| key.key.as_bytes() == [byte]).unwrap_or(key);
        }
        Ok(Self { key, modifiers })
    }

    /// The chord that types a character, if the keyboard has one.
    pub fn typing(c: char) -> Option<Self> {
        let key = find_key(|key| !c.is_control() && key.key.chars().eq([c]))?;
        Some(Self { key, modifiers: if c.is_ascii_uppercase() || SHIFTED.contains(c) { SHIFT } else { 0 } })
    }

    /// These modifiers change which character a key types, and make no shortcut. AltGr is Control and Alt.
    pub fn is_text_modifier(modifiers: u8) -> bool {
        [0, CONTROL | ALT].contains(&(modifiers & !SHIFT))
    }

    /// It types a character, which must not be echoed for a password field.
    pub fn is_character(&self) -> bool {
        self.key.key.len() == 1 && self.modifiers & !SHIFT == 0
    }

    /// macOS has no editing shortcuts below its menus, so the command is named along with the key.
    fn editing_command(&self) -> Option<&'static str> {
        let is_shortcut = [CONTROL, META].contains(&(self.modifiers & !SHIFT));
        match (self.key.code, self.modifiers & SHIFT != 0) {
            _ if !is_shortcut => None,
            ("KeyA", false) => Some("selectAll"),
            ("KeyC", false) => Some("copy"),
            ("KeyX", false) => Some("cut"),
            ("KeyV", false) => Some("paste"),
            ("KeyZ", is_shifted) => Some(if is_shifted { "redo" } else { "undo" }),
            _ => None,
        }
    }
}

impl std::fmt::Display for Chord {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let held = MODIFIERS.iter().filter(|(bit, _)| self.modifiers & bit != 0 && !self.is_character());
        held.into_iter().try_for_each(|(_, name)| write!(f, "{name}+"))?;
        f.write_str(if self.key.key == " " { "Space" } else { self.key.key })
    }
}

pub struct Keyboard {
    cdp: CdpSession,
}

impl Keyboard {
    pub fn new(cdp: CdpSession) -> Self {
        Self { cdp }
    }

    fn key_event(&self, is_down: bool, chord: Chord) -> Pending {
        let Chord { key, modifiers } = chord;
        let text = key.text.or((key.key.len() == 1).then_some(key.key)).filter(|_| is_down && modifiers & !SHIFT == 0);
        let kind = match (is_down, text) {
            (false, _) => DispatchKeyEventType::KeyUp,
            (true, Some(_)) => DispatchKeyEventType::KeyDown,
            (true, None) => DispatchKeyEventType::RawKeyDown,
        };
        let text = Some(text.unwrap_or_default().to_owned());
        self.cdp.send(DispatchKeyEventParams {
            key: Some(key.key.into()),
            code: Some(key.code.into()),
            windows_virtual_key_code: Some(key.key_code),
            modifiers: Some(modifiers.into()),
            unmodified_text: text.clone(),
            text,
            commands: Some(chord.editing_command().filter(|_| is_down).into_iter().map(String::from).collect()),
            ..DispatchKeyEventParams::new(kind)
        })
    }

    /// The events of one key, with its modifiers as flags only.
    pub fn tap(&self, chord: Chord) -> Vec<Pending> {
        vec![self.key_event(true, chord), self.key_event(false, chord)]
    }

    pub fn insert_text(&self, text: &str) -> Pending {
        self.cdp.send(InsertTextParams::new(text))
    }

    /// Presses the modifiers, then the key, and releases them.
    pub fn press_chord(&self, chord: Chord) -> Vec<Pending> {
        let mut modifiers = 0;
        let held: Vec<(u8, &'static KeyDefinition)> = MODIFIERS
            .iter()
            .filter(|(bit, _)| chord.modifiers & bit != 0)
            .filter_map(|(bit, name)| Some((*bit, find_key_by_name(name)?)))
            .collect();
        let mut events = Vec::new();
        for (bit, key) in &held {
            modifiers |= bit;
            events.push(self.key_event(true, Chord { key, modifiers }));
        }
        events.extend(self.tap(chord));
        for (bit, key) in held.iter().rev() {
            modifiers &= !bit;
            events.push(self.key_event(false, Chord { key, modifiers }));
        }
        events
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chords_name_real_keys() {
        for (text, code, shown) in [
            ("enter", "Enter", "Enter"),
            ("ctrl+A", "KeyA", "Control+a"),
            ("Control++", "NumpadAdd", "Control++"),
            ("Shift+1", "Digit1", "!"),
            ("Space", "Space", "Space"),
            ("PageDown", "PageDown", "PageDown"),
            ("Control+Shift+k", "KeyK", "Control+Shift+K"),
        ] {
            let chord = Chord::parse(text, 0).unwrap();
            assert_eq!((chord.key.code, chord.to_string().as_str()), (code, shown));
        }
        for text in ["", "hello", "a+b", "Control+", "é"] {
            assert!(Chord::parse(text, 0).is_err(), "{text}");
        }
    }

    #[test]
    fn every_printable_ascii_character_has_a_key() {
        assert_eq!((' '..='~').filter(|c| Chord::typing(*c).is_none()).collect::<String>(), "");
    }
}
