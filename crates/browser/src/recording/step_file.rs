//! The file in which a recording outlives the daemon: a JSON line for each step, with its index.

use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;

use tabd_protocol::host::RecordedStep;
use tabd_protocol::{Error, LogError};

use crate::security::create_private_directory;

pub struct StepFile {
    directory: PathBuf,
    path: PathBuf,
}

impl StepFile {
    pub fn new(directory: PathBuf) -> Self {
        Self { path: directory.join("recording.jsonl"), directory }
    }

    /// A later line for the same index replaces an earlier one.
    pub fn append(&self, index: usize, step: &RecordedStep) {
        let line = format!("{}\n", serde_json::json!([index, step]));
        let append = || {
            std::fs::File::options().create(true).append(true).mode(0o600).open(&self.path)?.write_all(line.as_bytes())
        };
        create_private_directory(&self.directory)
            .and_then(|()| append().map_err(|error| Error::io("write", &self.path, error)))
            .log_error();
    }

    /// A step whose line is missing or unreadable makes the replay fail there.
    pub fn read(&self) -> Vec<RecordedStep> {
        let text = std::fs::read_to_string(&self.path).unwrap_or_default();
        let mut lost = RecordedStep::default();
        lost.mark_unrecorded("a step that was lost in a restart");
        let mut steps = Vec::new();
        for line in text.lines() {
            let (index, step) = serde_json::from_str::<(u16, RecordedStep)>(line)
                .map_or((steps.len(), lost.clone()), |(index, step)| (index.into(), step));
            steps.resize(steps.len().max(index + 1), lost.clone());
            steps[index] = step;
        }
        steps
    }

    pub fn remove(&self) {
        if self.path.exists() {
            std::fs::remove_file(&self.path).log_error();
        }
    }
}
