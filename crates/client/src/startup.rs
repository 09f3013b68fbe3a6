//! Connects to the socket, and starts the daemon. If several daemons start concurrently, their lock lets one run.

use std::io::ErrorKind::{ConnectionRefused, NotFound};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tabd_protocol::{Error, ErrorKind, Result};

use crate::Paths;

const STARTUP_TIMEOUT: Duration = Duration::from_secs(20);
const MIN_POLL_INTERVAL: Duration = Duration::from_micros(500);
/// Prefixes of per-caller environment variables, which the daemon must not inherit.
const CALLER_ENV_PREFIXES: [&str; 14] = [
    "OLLAMA_HOST",
    "TABD_CLIENT",
    "OPENAI_",
    "ANTHROPIC_",
    "TABD_MODEL",
    "TABD_PLANNER",
    "TABD_EXECUTOR",
    "TABD_VISION",
    "TABD_SECRET_",
    "TABD_ORIGINS_",
    "TABD_SESSION",
    "TABD_ALLOW",
    "TABD_DENY",
    "TABD_CONFINE",
];

fn build_daemon_error(message: String) -> Error {
    Error::new(ErrorKind::DaemonGone, message).hint("`tabd doctor` checks the set-up")
}

pub fn connect_socket(paths: &Paths) -> Result<Option<UnixStream>> {
    paths.check_owner()?;
    match UnixStream::connect(&paths.socket) {
        Ok(stream) => Ok(Some(stream)),
        Err(error) if matches!(error.kind(), NotFound | ConnectionRefused) => Ok(None),
        Err(error) => Err(build_daemon_error(format!("cannot connect to {}: {error}", paths.socket.display()))),
    }
}

pub fn start_daemon(paths: &Paths, executable: &Path) -> Result<UnixStream> {
    let mut command = Command::new(executable);
    command.args(["serve", "--detach"]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    let is_caller_variable = |name: &std::ffi::OsString| {
        CALLER_ENV_PREFIXES.iter().any(|prefix| name.as_encoded_bytes().starts_with(prefix.as_bytes()))
    };
    for name in std::env::vars_os().map(|(name, _)| name).filter(is_caller_variable) {
        command.env_remove(name);
    }
    let mut daemon =
        command.spawn().map_err(|error| build_daemon_error(format!("cannot run {}: {error}", executable.display())))?;
    let start_time = Instant::now();
    while start_time.elapsed() < STARTUP_TIMEOUT {
        let has_failed = daemon.try_wait().is_ok_and(|status| status.is_some_and(|status| !status.success()));
        if let Some(stream) = connect_socket(paths)? {
            return Ok(stream);
        } else if has_failed {
            let error_output =
                daemon.stderr.take().and_then(|stderr| std::io::read_to_string(stderr).ok()).unwrap_or_default();
            return Err(build_daemon_error(format!(
                "the daemon did not start: {}",
                error_output.trim().trim_start_matches("error: ")
            )));
        }
        std::thread::sleep(MIN_POLL_INTERVAL.max(start_time.elapsed() / 20));
    }
    Err(build_daemon_error(format!("no daemon answers on {}", paths.socket.display())))
}
