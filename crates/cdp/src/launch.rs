//! Starts a Chrome that speaks over a pipe: it opens no port, and exits when the pipe closes.

use std::collections::VecDeque;
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use command_fds::{CommandFdExt, FdMapping};
use parking_lot::Mutex;
use rustix::process::{Pid, Signal};
use tokio::io::AsyncReadExt;
use tokio::net::unix::pipe;
use tokio::process::{ChildStderr, Command};
use tokio::sync::watch;

use crate::Transport;

const STDERR_TAIL_BYTES: usize = 1500;
const EXIT_TIMEOUT: Duration = Duration::from_secs(5);

const FLAGS: &[&str] = &[
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-sync",
    "--deny-permission-prompts",
    "--disable-breakpad",
    "--disable-search-engine-choice-screen",
    "--hide-crash-restore-bubble",
    // Keeps `navigator.webdriver` false.
    "--disable-blink-features=AutomationControlled",
    // A tab that an agent drives must run at full speed while nobody looks at it.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-ipc-flooding-protection",
    "--disable-hang-monitor",
    "--disable-back-forward-cache",
    "--disable-prompt-on-repost",
    "--disable-smooth-scrolling",
    // The system keyring would ask for a password that no agent can give.
    "--password-store=basic",
    "--use-mock-keychain",
    // Paint holding drops input until a new page has drawn. The omnibox pages cost two renderers at start.
    "--disable-features=PaintHolding,Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,\
     HttpsUpgrades,DeferRendererTasksAfterInput,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI",
    "--allow-pre-commit-input",
    // A screenshot then takes one frame and not two.
    "--enable-features=CDPScreenshotNewSurface",
];

const HEADLESS_FLAGS: &[&str] = &[
    "--headless",
    "--mute-audio",
    "--hide-scrollbars",
    "--screen-info={1920x1080}",
    // With no mouse attached, pages would otherwise lay themselves out for touch.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];

pub struct Options {
    pub executable: PathBuf,
    pub profile: PathBuf,
    pub headless: bool,
    pub extra_flags: Vec<String>,
    pub env: Vec<(String, String)>,
}

/// A launched Chrome.
#[derive(Clone)]
pub struct Process {
    pub pid: u32,
    stderr_tail: Arc<Mutex<VecDeque<u8>>>,
    exit: watch::Receiver<Option<String>>,
}

/// Chrome heeds only the last list of features, so a user's list must carry ours too.
fn merge_features(flag: &str) -> String {
    let merged = ["--enable-features=", "--disable-features="].into_iter().find_map(|switch| {
        let (theirs, ours) = (flag.strip_prefix(switch)?, FLAGS.iter().find(|ours| ours.starts_with(switch))?);
        Some(format!("{ours},{theirs}"))
    });
    merged.unwrap_or_else(|| flag.into())
}

pub fn launch(options: &Options) -> anyhow::Result<(Process, Transport)> {
    let (chrome_reads, we_write) = std::io::pipe()?;
    let (we_read, chrome_writes) = std::io::pipe()?;
    let mut command = Command::new(&options.executable);
    command.args(FLAGS).arg(format!("--user-data-dir={}", options.profile.display()));
    if options.headless {
        command.args(HEADLESS_FLAGS);
    }
    if rustix::process::geteuid().is_root() {
        command.arg("--no-sandbox");
    }
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"TABD_")) {
        command.env_remove(name);
    }
    command.args(options.extra_flags.iter().map(|flag| merge_features(flag))).envs(options.env.iter().cloned());
    // A group of its own keeps a terminal's Ctrl-C from killing it before its cookies are saved.
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).process_group(0);
    command.fd_mappings(vec![
        FdMapping { parent_fd: chrome_reads.into(), child_fd: 3 },
        FdMapping { parent_fd: chrome_writes.into(), child_fd: 4 },
    ])?;
    let mut child = command.spawn().with_context(|| format!("cannot run {}", options.executable.display()))?;
    let pid = child.id().context("the browser exited at once")?;
    let stderr_tail = Arc::default();
    let draining = tokio::spawn(drain(child.stderr.take().context("no stderr")?, Arc::clone(&stderr_tail)));
    let (exited, exit) = watch::channel(None);
    tokio::spawn(async move {
        let status = child.wait().await.map_or_else(|error| error.to_string(), |status| status.to_string());
        kill_group(pid);
        _ = tokio::time::timeout(Duration::from_millis(100), draining).await;
        exited.send_replace(Some(status));
    });
    let reader = pipe::Receiver::from_owned_fd(OwnedFd::from(we_read))?;
    let writer = pipe::Sender::from_owned_fd(OwnedFd::from(we_write))?;
    Ok((Process { pid, stderr_tail, exit }, Transport::pipe(reader, writer)))
}

/// Chrome blocks once nobody reads its stderr.
async fn drain(mut stderr: ChildStderr, tail: Arc<Mutex<VecDeque<u8>>>) {
    let mut chunk = vec![0; 8192];
    while let Ok(length @ 1..) = stderr.read(&mut chunk).await {
        tracing::debug!(text = ?String::from_utf8_lossy(&chunk[..length]), "browser stderr");
        let mut tail = tail.lock();
        tail.extend(&chunk[..length]);
        let excess = tail.len().saturating_sub(STDERR_TAIL_BYTES);
        tail.drain(..excess);
    }
}

fn kill_group(pid: u32) {
    if let Some(group) = Pid::from_raw(pid.cast_signed()) {
        _ = rustix::process::kill_process_group(group, Signal::KILL);
    }
}

impl Process {
    /// The end of what it wrote to stderr.
    pub fn read_stderr_tail(&self) -> String {
        String::from_utf8_lossy(self.stderr_tail.lock().make_contiguous()).trim().into()
    }

    /// Waits for it to exit, kills it if it does not, and says how it ended.
    pub async fn finish(&self) -> String {
        let mut exit = self.exit.clone();
        if tokio::time::timeout(EXIT_TIMEOUT, exit.wait_for(Option::is_some)).await.is_err() {
            kill_group(self.pid);
        }
        exit.wait_for(Option::is_some).await.ok().and_then(|status| status.clone()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_features_keeps_ours() {
        let merged = merge_features("--disable-features=Theirs");
        assert!(merged.starts_with("--disable-features=PaintHolding,") && merged.ends_with(",Theirs"), "{merged}");
        assert_eq!(merge_features("--lang=de"), "--lang=de");
    }
}
