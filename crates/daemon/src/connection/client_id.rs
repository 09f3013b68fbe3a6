//! Identifies the program that owns a connection. A coding agent that starts a shell per command is one client.

use std::sync::Arc;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};
use tabd_protocol::LogError;

/// Shells, and commands that only run another command or send one request.
const INTERMEDIARIES: [&str; 30] = [
    "tabd",
    "sh",
    "bash",
    "zsh",
    "dash",
    "ash",
    "ksh",
    "csh",
    "tcsh",
    "fish",
    "nu",
    "pwsh",
    "busybox",
    "env",
    "timeout",
    "time",
    "nice",
    "nohup",
    "setsid",
    "stdbuf",
    "xargs",
    "sudo",
    "make",
    "just",
    "bwrap",
    "sandbox-exec",
    "script",
    "curl",
    "nc",
    "socat",
];
const MAX_DEPTH: usize = 32;

/// Returns the id of the nearest process, among `pid` and its ancestors, that is not in [`INTERMEDIARIES`].
pub fn find_client_id(pid: u32) -> Option<Arc<str>> {
    let mut system = System::new().ok()?;
    let mut pid = Pid::from_u32(pid);
    let own_executable = std::env::current_exe().log_error();
    for _ in 0..MAX_DEPTH {
        let refresh_kind = ProcessRefreshKind::nothing().without_tasks().with_exe(UpdateKind::Always);
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, refresh_kind);
        let process = system.process(pid)?;
        // A shell script has its own name, and the shell as its executable.
        let names = [Some(process.name()), process.exe().and_then(|path| path.file_name())];
        let is_intermediary = names.iter().flatten().any(|name| INTERMEDIARIES.iter().any(|known| name == known))
            || process.exe().is_some_and(|path| Some(path) == own_executable.as_deref());
        match process.parent().filter(|_| is_intermediary) {
            Some(parent) => pid = parent,
            None => return Some(format!("{pid}@{}", process.start_time()).into()),
        }
    }
    None
}
