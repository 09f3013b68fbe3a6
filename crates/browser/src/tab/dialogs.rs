//! A tab's open dialog and file chooser. No I/O.

use parking_lot::Mutex;
use tabd_cdp::CdpSession;
use tabd_protocol::methods::Dialog;
use tabd_protocol::text::{escape_truncated, quote_truncated};

use super::ChangeTracker;

#[derive(Clone)]
pub struct OpenDialog {
    pub dialog: Dialog,
    /// That of the frame that opened it.
    pub url: String,
    is_reported: bool,
    pub(super) is_handled_by_call: bool,
}

impl OpenDialog {
    pub fn describe(&self) -> String {
        format!("{} dialog {}", escape_truncated(&self.dialog.r#type, 20), quote_truncated(&self.dialog.message, 500))
    }
}

/// A file chooser that the page opened, and that waits for files.
#[derive(Clone)]
pub struct FileChooser {
    pub cdp: CdpSession,
    pub backend_node_id: i64,
    pub is_multiple: bool,
}

#[derive(Default)]
struct State {
    dialog: Option<OpenDialog>,
    /// That of the action that the dialog interrupted.
    interrupted: Option<ChangeTracker>,
    chooser: Option<FileChooser>,
    is_chooser_reported: bool,
}

#[derive(Default)]
pub struct Dialogs(Mutex<State>);

impl Dialogs {
    pub fn get_open(&self) -> Option<OpenDialog> {
        self.0.lock().dialog.clone()
    }

    /// Gives the open dialog, unless a response has reported it already.
    pub fn mark_reported(&self) -> Option<OpenDialog> {
        let mut state = self.0.lock();
        let open = state.dialog.as_mut().filter(|open| !open.is_reported)?;
        open.is_reported = true;
        Some(open.clone())
    }

    /// A recording then does not take its closing for a person's step.
    pub fn mark_handled_by_call(&self) {
        if let Some(open) = &mut self.0.lock().dialog {
            open.is_handled_by_call = true;
        }
    }

    /// Keeps tracking changes for as long as the dialog is open.
    pub fn set_interrupted(&self, tracker: ChangeTracker) {
        let mut state = self.0.lock();
        state.interrupted = state.dialog.is_some().then_some(tracker);
    }

    pub fn take_interrupted(&self) -> Option<ChangeTracker> {
        self.0.lock().interrupted.take()
    }

    pub fn has_chooser(&self) -> bool {
        self.0.lock().chooser.is_some()
    }

    pub fn has_unreported_chooser(&self) -> bool {
        let state = self.0.lock();
        state.chooser.is_some() && !state.is_chooser_reported
    }

    pub fn mark_chooser_reported(&self) {
        self.0.lock().is_chooser_reported = true;
    }

    pub fn take_chooser(&self) -> Option<FileChooser> {
        self.0.lock().chooser.take()
    }

    pub(super) fn open_chooser(&self, chooser: FileChooser) {
        let mut state = self.0.lock();
        state.chooser = Some(chooser);
        state.is_chooser_reported = false;
    }

    pub(super) fn open(&self, dialog: Dialog, url: String) {
        self.0.lock().dialog = Some(OpenDialog { dialog, url, is_reported: false, is_handled_by_call: false });
    }

    pub(super) fn close(&self) -> Option<OpenDialog> {
        let mut state = self.0.lock();
        state.interrupted = None;
        state.dialog.take()
    }
}
