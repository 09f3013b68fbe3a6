//! Downloads, tracked for the whole browser. Each ends under a safe name that overwrites nothing.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tabd_cdp::domains::browser::{SetDownloadBehaviorBehavior, SetDownloadBehaviorParams};
use tabd_cdp::types::{DownloadProgress, DownloadWillBegin};
use tabd_protocol::LogError;
use tabd_protocol::events::Event;
use tabd_protocol::methods::{Download, DownloadState};
use tabd_protocol::text::truncate;

use crate::tab::{PendingEvent, SharedDownload, Tab, describe_download};

pub struct Downloads {
    directory: PathBuf,
    /// By Chrome's id.
    running: Mutex<HashMap<String, (SharedDownload, Weak<Tab>)>>,
}

fn report_download(tab: &Tab, download: &SharedDownload) {
    tab.pending_events.push(PendingEvent::Download(download.clone()));
    tab.wake();
    let state = download.lock().clone();
    tab.publish(&Event::Download(state));
}

impl Downloads {
    pub(super) fn new(directory: PathBuf) -> Self {
        Self { directory, running: Mutex::default() }
    }

    /// Chrome writes under an id of its own, and tabd names the file. A context that is the user's is only observed.
    pub(super) fn create_behavior_command(&self, is_owned: bool) -> SetDownloadBehaviorParams {
        SetDownloadBehaviorParams {
            behavior: if is_owned {
                SetDownloadBehaviorBehavior::AllowAndName
            } else {
                SetDownloadBehaviorBehavior::Default
            },
            browser_context_id: None,
            download_path: is_owned.then(|| self.directory.display().to_string()),
            events_enabled: Some(true),
        }
    }

    pub(super) fn handle_start(&self, start: DownloadWillBegin, tabs: &[Arc<Tab>]) {
        let download = Download {
            url: truncate(&start.url, 500).into(),
            filename: sanitize_name(&start.suggested_filename),
            ..Download::default()
        };
        let download = Arc::new(Mutex::new(download));
        let tab = tabs.iter().find(|tab| tab.id == start.frame_id || tab.frames.contains(&start.frame_id));
        // A link that opens a tab only to download is reported where it was clicked.
        let tab = tab.map(|tab| tab.opener().filter(|_| tab.navigation().commit_count == 0).unwrap_or(tab.clone()));
        if let Some(tab) = &tab {
            report_download(tab, &download);
            tab.pending_events.set_download_expected(false);
        }
        self.running.lock().insert(start.guid, (download, tab.as_ref().map(Arc::downgrade).unwrap_or_default()));
    }

    pub(super) fn handle_progress(&self, progress: DownloadProgress) {
        let Some((download, tab)) = self.running.lock().get(&progress.guid).cloned() else { return };
        download.lock().bytes = progress.received_bytes as u64;
        if progress.state == "inProgress" {
            return;
        }
        self.running.lock().remove(&progress.guid);
        let staged = self.directory.join(sanitize_name(&progress.guid));
        // A confined caller could not use a file outside its own directories.
        let own =
            tab.upgrade().and_then(|tab| Some(tab.find_scope()?.policy().confine.as_ref()?.last()?.join("downloads")));
        let directory = own.filter(|own| !own.is_symlink()).unwrap_or_else(|| self.directory.clone());
        tokio::spawn(async move {
            let is_completed = progress.state == "completed";
            if is_completed {
                let name = download.lock().filename.clone();
                // Across file systems the move is a copy.
                let path = tokio::task::spawn_blocking(move || move_to_free_name(&staged, &directory, &name))
                    .await
                    .log_error()
                    .flatten();
                download.lock().path = path.map(|path| path.display().to_string()).or(progress.file_path);
            }
            download.lock().state = if is_completed { DownloadState::Completed } else { DownloadState::Failed };
            if let Some(tab) = tab.upgrade() {
                report_download(&tab, &download);
            }
        });
    }

    fn get_partial_path(&self, guid: &str) -> PathBuf {
        self.directory.join(format!("{}.crdownload", sanitize_name(guid)))
    }

    /// A session's unfinished downloads, each with its partial file.
    pub fn list_running(&self, session_name: &str) -> Vec<(String, PathBuf)> {
        let is_own = |tab: &Weak<Tab>| {
            tab.upgrade().and_then(|tab| tab.find_scope()).is_some_and(|scope| scope.name == session_name)
        };
        let running = self.running.lock();
        let own = running.iter().filter(|(_, (_, tab))| is_own(tab));
        own.map(|(guid, (download, _))| (download.lock().filename.clone(), self.get_partial_path(guid))).collect()
    }

    /// The browser has gone, and with it the downloads in progress.
    pub(super) fn fail_running(&self) {
        for (guid, (download, tab)) in std::mem::take(&mut *self.running.lock()) {
            std::fs::remove_file(self.get_partial_path(&guid)).log_error();
            download.lock().state = DownloadState::Failed;
            if let Some(scope) = tab.upgrade().and_then(|tab| tab.find_scope()) {
                scope.add_notice(describe_download(&download.lock()));
            }
        }
    }
}

fn sanitize_name(suggested: &str) -> String {
    let name: String = suggested.chars().map(|c| if c.is_control() || "/\\".contains(c) { '_' } else { c }).collect();
    let name = name[name.ceil_char_boundary(name.len().saturating_sub(200))..].trim_start_matches(['.', '-', ' ']);
    if name.is_empty() { "download".into() } else { name.into() }
}

/// Moves a file to the first free one of `name`, `name (1)` and so on.
fn move_to_free_name(staged: &Path, directory: &Path, name: &str) -> Option<PathBuf> {
    let (stem, extension) = name.split_at(name.find('.').unwrap_or(name.len()));
    let numbered = (1..100_000).map(|number| format!("{stem} ({number}){extension}"));
    let mut paths = std::iter::once(name.into()).chain(numbered).map(|name: String| directory.join(name));
    staged.exists().then(|| std::fs::create_dir_all(directory).ok())??;
    let path = paths.find(|path| std::fs::File::create_new(path).is_ok())?;
    let copy = |_| std::fs::copy(staged, &path).and_then(|_| std::fs::remove_file(staged));
    std::fs::rename(staged, &path).or_else(copy).ok().map(|()| path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_leave_the_directory_or_hide() {
        assert_eq!(sanitize_name("../../.ssh/keys\n"), "_.._.ssh_keys_");
        assert_eq!(sanitize_name(".."), "download");
    }
}
