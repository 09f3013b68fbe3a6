//! Scripts, task files, recording, healing, export and traces. All access the browser only through [`Host`].
//!
//! [`Host`]: tabd_protocol::host::Host

mod script;
mod task;
pub mod trace;

use std::path::Path;

pub use script::run_script;
use tabd_protocol::methods::SavedFile;
use tabd_protocol::{Error, Reply, Result};
pub use task::{export, record, run_tasks, schema};

/// Reads a regular file of at most `limit` bytes as UTF-8.
fn read_text(path: &Path, limit: u64) -> Result<String> {
    if path.metadata().is_ok_and(|file| !file.is_file() || file.len() > limit) {
        return Err(Error::io("read", path, format_args!("it is not a file of at most {} MB", limit >> 20)));
    }
    std::fs::read_to_string(path).map_err(|error| Error::io("read", path, error))
}

fn save_file(
    host: &dyn tabd_protocol::host::Host,
    path: &Path,
    content: &str,
    description: &str,
) -> Result<Reply<SavedFile>> {
    let replaced = if path.exists() { ", replacing the file" } else { "" };
    host.write(path, content.as_bytes())?;
    let path = path.display().to_string();
    Ok(Reply::new(
        format!("saved {} ({description}{replaced})", tabd_protocol::text::escape_truncated(&path, 400)),
        SavedFile { path, bytes: content.len() as u64 },
    ))
}
