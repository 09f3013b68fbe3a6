//! A tab's mouse and keyboard. They send trusted input, and wait for nothing.

mod keyboard;
mod mouse;

pub use keyboard::{Chord, Keyboard};
pub use mouse::{Mouse, Press};
