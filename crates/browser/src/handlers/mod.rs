//! One handler for each method of the table, with the method's name.

mod addresses;
mod cascade;
mod compare_screenshot;
mod connection;
mod console;
mod cookies;
mod emulation;
mod evaluate;
mod handoff;
mod har;
mod http;
mod identify;
mod input;
mod inspect;
mod navigation;
mod page_info;
mod pdf;
mod pick;
mod read;
mod requests;
mod routes;
mod saved_state;
mod screencast;
mod screenshot;
mod sessions;
mod snapshot;
mod sources;
mod storage;
mod subscriptions;
mod tabs;
mod vitals;
mod waits;

use std::path::Path;

pub use compare_screenshot::*;
pub use connection::*;
pub use console::*;
pub use cookies::*;
pub use emulation::*;
pub use evaluate::*;
pub use handoff::*;
pub use har::*;
pub use http::*;
pub use identify::*;
pub use input::*;
pub use inspect::*;
pub use navigation::*;
pub use page_info::*;
pub use pdf::*;
pub use pick::*;
pub use read::*;
pub use requests::*;
pub use routes::*;
pub use saved_state::*;
pub use screencast::*;
pub use screenshot::*;
pub use sessions::*;
pub use snapshot::*;
pub use storage::*;
pub use subscriptions::*;
use tabd_protocol::Reply;
use tabd_protocol::methods::SavedFile;
use tabd_protocol::text::{escape_truncated, size};
pub use tabs::*;
pub use vitals::*;
pub use waits::*;

pub use crate::actions::{
    check, click, dismiss_overlays, drag, fill, fill_form, focus, handle_dialog, highlight, hover, mouse_down,
    mouse_move, mouse_up, press_key, scroll, select, r#type, upload,
};
pub use crate::call_context::Response;
pub use crate::instrumentation::{record_start, trace_start, trace_stop};
use crate::security::write_file;

/// Writes `content` to `path`, and responds with the path, `description` and the size.
async fn save_file(path: &Path, content: Vec<u8>, mode: u32, description: &str) -> Response<SavedFile> {
    let bytes = content.len() as u64;
    write_file(path.into(), content, mode).await?;
    let path = path.display().to_string();
    Ok(Reply::new(
        format!("saved {} ({description}, {})", escape_truncated(&path, 400), size(bytes)),
        SavedFile { path, bytes },
    ))
}
