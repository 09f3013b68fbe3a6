//! A trace's file: a JSON line for each call, written as it ends.

use std::fs::File;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use serde_json::{Value, json};
use tabd_protocol::host::{MAX_TRACE_BYTES, TRACE_VERSION};
use tabd_protocol::{Error, Result};

const KEPT_TRACES: usize = 100;
const KEPT_BYTES: u64 = 256 << 20;

pub struct Trace {
    pub path: PathBuf,
    file: File,
    written: u64,
    /// How many calls could not be written.
    pub lost: usize,
}

pub fn now_ms() -> u64 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
}

/// The traces in a directory, newest first.
pub fn list_traces(directory: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut traces: Vec<PathBuf> = entries
        .filter(|path| path.file_name().is_some_and(|name| name.to_string_lossy().ends_with(".trace.jsonl")))
        .collect();
    traces.sort_by(|a, b| b.cmp(a));
    traces
}

fn remove_old_traces(directory: &Path) {
    let mut total = 0;
    for (index, trace) in list_traces(directory).into_iter().enumerate() {
        total += trace.metadata().map_or(0, |file| file.len());
        if index + 1 >= KEPT_TRACES || total > KEPT_BYTES {
            ["jsonl", "png", "html"]
                .into_iter()
                .for_each(|extension| _ = std::fs::remove_file(trace.with_extension(extension)));
        }
    }
}

impl Trace {
    pub fn create(directory: &Path, session: &str) -> Result<Self> {
        crate::security::create_private_directory(directory)?;
        remove_old_traces(directory);
        let name: String = session.chars().take(40).map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect();
        let path =
            directory.join(format!("{}-{name}.trace.jsonl", UNIX_EPOCH.elapsed().unwrap_or_default().as_micros()));
        let file = File::options()
            .create_new(true)
            .append(true)
            .mode(0o600)
            .open(&path)
            .map_err(|error| Error::io("write", &path, error))?;
        let mut trace = Self { path, file, written: 0, lost: 0 };
        trace.append(
            json!({"format": "tabd-trace", "version": TRACE_VERSION, "session": session, "startedMs": now_ms()}),
        );
        Ok(trace)
    }

    /// The entry must have been masked. A trace that cannot be written does not fail the call that it is about.
    pub fn append(&mut self, mut entry: Value) {
        if self.written > MAX_TRACE_BYTES / 2 {
            entry["screenshot"].take();
        }
        let line = format!("{entry}\n");
        if self.written <= MAX_TRACE_BYTES && self.file.write_all(line.as_bytes()).is_ok() {
            self.written += line.len() as u64;
        } else {
            // Half a line, as a full disk leaves it, would spoil the next one too.
            _ = self.file.set_len(self.written);
            self.lost += 1;
        }
    }
}
