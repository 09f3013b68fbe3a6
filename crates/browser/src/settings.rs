//! What the daemon's config and paths decide for browsers and sessions.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use tabd_protocol::methods::{Emulate, Permissions};

#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub executable: Option<PathBuf>,
    pub flags: Vec<String>,
    pub headless: Option<bool>,
    /// A browser to attach to in place of launching one: an endpoint, or the browser's data directory.
    pub connect: Option<String>,
    /// After this long without a call, a headless browser is closed. Zero is never.
    pub idle_timeout: Duration,
    pub download_directory: Option<PathBuf>,
    pub dismiss_phrases: Vec<String>,
    pub allow: Vec<String>,
    pub deny: Vec<String>,
    pub secrets: BTreeMap<String, SecretSource>,
    pub emulate: Emulate,
    pub permissions: Permissions,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SecretSource {
    /// A shell command that prints the secret.
    pub command: Option<String>,
    /// The only origins that may receive it.
    pub origins: Vec<String>,
}

pub struct DataDirectories {
    pub profiles: PathBuf,
    pub downloads: PathBuf,
    pub traces: PathBuf,
    pub sessions: PathBuf,
}
