//! The one owner of a session's recording and trace. What goes into them is decided in `instrumentation`.

mod conceal;
mod page_errors;
mod postcondition;
mod step_file;
mod trace_file;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub use conceal::Concealer;
pub(crate) use page_errors::PageErrorLog;
use parking_lot::Mutex;
pub(crate) use postcondition::{PageText, has_volatile_value};
use serde_json::{Value, json};
use step_file::StepFile;
use tabd_protocol::host::RecordedStep;
use tabd_protocol::{Error, ErrorKind, Result};
use trace_file::Trace;
pub use trace_file::{list_traces, now_ms};

use crate::security::Redactor;

const MAX_STEPS: usize = 5000;

/// A page before a step.
pub(crate) struct PageState {
    pub text: String,
    /// The role and name of each element.
    pub names: HashSet<(String, String)>,
}

#[derive(Default)]
struct Recording {
    steps: Vec<RecordedStep>,
    concealer: Concealer,
    /// The page's text before the last step, if a person took it.
    text_before_manual_step: Option<String>,
    /// The page before the step that opened the current dialog.
    state_before_dialog: Option<PageState>,
    /// The last page error that a step accounts for.
    error_sequence: u64,
}

impl Recording {
    fn list_typed_values(&self) -> Vec<String> {
        let fields = self
            .steps
            .iter()
            .filter_map(|step| step.params.get("fields")?.as_array())
            .flatten()
            .map(|field| &field["value"]);
        let texts = self.steps.iter().filter_map(|step| step.params.get("text")).chain(fields);
        texts.filter_map(|text| Some(text.as_str()?.to_owned())).collect()
    }
}

pub(crate) struct Recorder {
    pub page_errors: PageErrorLog,
    recording: Mutex<Option<Recording>>,
    trace: Mutex<Option<Trace>>,
    step_file: StepFile,
}

/// Recording.
impl Recorder {
    /// `directory` is where the steps outlive the daemon.
    pub fn new(directory: PathBuf) -> Self {
        Self {
            page_errors: PageErrorLog::default(),
            recording: Mutex::default(),
            trace: Mutex::default(),
            step_file: StepFile::new(directory),
        }
    }

    pub fn is_recording(&self) -> bool {
        self.recording.lock().is_some()
    }

    pub fn start_recording(&self) -> Result<()> {
        if self.is_recording() {
            return Err(Error::new(ErrorKind::Conflict, "the session is being recorded already")
                .hint("record stop FILE saves it"));
        }
        self.step_file.remove();
        *self.recording.lock() =
            Some(Recording { error_sequence: self.page_errors.last_sequence(), ..Recording::default() });
        Ok(())
    }

    /// Goes on with the recording of an earlier daemon, and gives its number of steps.
    pub fn resume_recording(&self) -> usize {
        let steps = self.step_file.read();
        let step_count = steps.len();
        *self.recording.lock() =
            Some(Recording { concealer: Concealer::for_steps(&steps), steps, ..Recording::default() });
        step_count
    }

    pub fn stop_recording(&self) {
        *self.recording.lock() = None;
        self.step_file.remove();
    }

    pub fn list_steps(&self, redactor: &Redactor) -> Result<Vec<RecordedStep>> {
        self.update_last_step(redactor, |_| {});
        match self.recording.lock().as_ref().map(|recording| &recording.steps) {
            None => {
                Err(Error::new(ErrorKind::NotFound, "the session is not being recorded").hint("record start begins"))
            }
            Some(steps) if steps.len() > MAX_STEPS => {
                Err(Error::new(ErrorKind::TooLarge, format!("a recording may have at most {MAX_STEPS} steps")))
            }
            Some(steps) => Ok(steps.clone()),
        }
    }

    /// The text that was typed so far, which is the same in every replay.
    pub fn list_typed_values(&self) -> Vec<String> {
        self.recording.lock().as_ref().map(Recording::list_typed_values).unwrap_or_default()
    }

    /// Gives the state that was kept before.
    pub fn replace_state_before_dialog(&self, state: Option<PageState>) -> Option<PageState> {
        std::mem::replace(&mut self.recording.lock().as_mut()?.state_before_dialog, state)
    }

    /// `text_before` is given for a step that a person took, whose effects come later.
    pub fn push_step(&self, redactor: &Redactor, step: RecordedStep, text_before: Option<String>) {
        if let Some(recording) = self.recording.lock().as_mut().filter(|recording| recording.steps.len() <= MAX_STEPS) {
            recording.steps.push(step);
            recording.text_before_manual_step = text_before;
        }
        self.update_last_step(redactor, |_| {});
    }

    /// Takes a new URL or a message in the tab at `tab_position` as the effect of the last step, if a person took that.
    pub fn add_manual_effect(
        &self,
        redactor: &Redactor,
        tab_position: usize,
        url: Option<&str>,
        message: Option<&str>,
    ) {
        let text = {
            let recording = self.recording.lock();
            let Some(recording) = recording
                .as_ref()
                .filter(|recording| recording.steps.last().is_some_and(|last| last.tab == tab_position))
            else {
                return;
            };
            let Some(before) = &recording.text_before_manual_step else { return };
            message.and_then(|message| PageText::new(before).find_absent_part(message, &recording.list_typed_values()))
        };
        self.update_last_step(redactor, |step| {
            if let Some(url) = url {
                step.url_after = url.into();
            }
            if let Some(text) = text {
                step.postcondition.get_or_insert_with(|| json!({"predicate": "has_text", "args": [text]}));
            }
        });
    }

    /// Applies a change, adds the page errors since the last one, and stores the step without its secrets.
    fn update_last_step(&self, redactor: &Redactor, change: impl FnOnce(&mut RecordedStep)) {
        let mut recording = self.recording.lock();
        let Some(recording) = &mut *recording else { return };
        let index = recording.steps.len().saturating_sub(1);
        let Some(step) = recording.steps.last_mut() else { return };
        change(step);
        for error in self.page_errors.list_after(recording.error_sequence) {
            recording.error_sequence = error.sequence;
            step.page_errors.extend((!error.is_crash).then(|| postcondition::to_error_pattern(&error.description)));
        }
        recording.concealer.conceal(step, redactor);
        self.step_file.append(index, step);
    }
}

/// Tracing.
impl Recorder {
    pub fn is_tracing(&self) -> bool {
        self.trace.lock().is_some()
    }

    /// Gives the trace's path.
    pub fn start_trace(&self, directory: &Path, session_name: &str) -> Result<PathBuf> {
        let mut trace = self.trace.lock();
        if let Some(trace) = &*trace {
            return Err(Error::new(
                ErrorKind::Conflict,
                format!("the session is being traced already, to {}", trace.path.display()),
            ));
        }
        Ok(trace.insert(Trace::create(directory, session_name)?).path.clone())
    }

    /// Gives the trace's path, and how many calls could not be written.
    pub fn stop_trace(&self) -> Option<(PathBuf, usize)> {
        self.trace.lock().take().map(|trace| (trace.path, trace.lost))
    }

    pub fn append_trace_entry(&self, redactor: &Redactor, mut entry: Value) {
        if let Some(trace) = &mut *self.trace.lock() {
            redactor.mask_value(&mut entry);
            trace.append(entry);
        }
    }
}
