//! The directory for screenshots that are taken without a `path`.

use std::path::Path;

use serde_json::Value;
use tabd_client::Paths;
use tabd_protocol::Result;

const MAX_SCREENSHOT_COUNT: usize = 200;
const MAX_TOTAL_BYTES: u64 = 256 << 20;

fn remove_old_screenshots(directory: &Path) {
    let mut files: Vec<_> = std::fs::read_dir(directory).into_iter().flatten().flatten().collect();
    // Only files whose name is a timestamp were created by tabd.
    files.retain(|file| {
        file.path().file_stem().is_some_and(|stem| stem.as_encoded_bytes().iter().all(u8::is_ascii_digit))
    });
    files.sort_by_key(|file| std::cmp::Reverse(file.file_name()));
    let mut total_bytes = 0;
    for (index, file) in files.iter().enumerate() {
        total_bytes += file.metadata().map_or(0, |metadata| metadata.len());
        if index + 1 >= MAX_SCREENSHOT_COUNT || total_bytes > MAX_TOTAL_BYTES {
            _ = std::fs::remove_file(file.path());
        }
    }
}

/// Removes old screenshots, and returns the `path` param for a new one with the extension `format`.
pub fn allocate_screenshot_path(paths: &Paths, format: Option<&Value>) -> Result<String> {
    let directory = paths.data.join("screenshots");
    Paths::create_private_directories(&directory)?;
    remove_old_screenshots(&directory);
    let timestamp = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
    let extension = format.and_then(Value::as_str).unwrap_or("png");
    Ok(directory.join(format!("{timestamp}.{extension}")).to_string_lossy().into())
}
