//! Who is calling: what they may do, and what their paths and secrets mean.

use std::collections::BTreeMap;
use std::path::PathBuf;

inputs! {
    /// What a caller may reach. It passes to all that the caller starts, and only ever tightens.
    #[derive(Default, PartialEq)]
    #[serde(default)]
    Policy {
        /// If not empty, the only sites that may be reached: `host`, `*.host` or `host:port`.
        allow: Vec<String>,
        /// Sites that may not be reached: `host` or `*.host`.
        deny: Vec<String>,
        /// Confines the caller: the only directories that it may read and write.
        confine: Option<Vec<PathBuf>>,
    }

    /// What a client says of itself.
    #[derive(Default)]
    #[serde(default)]
    Caller {
        /// The directory that relative paths start from.
        cwd: Option<PathBuf>,
        /// The caller's `TABD_*`, `CI`, display and model variables.
        env: BTreeMap<String, String>,
        /// Demands a browser without a window (true) or with one (false).
        headless: Option<bool>,
        policy: Policy,
        /// Tells a confined caller from others with the same policy; its sessions are its own.
        identity: Option<String>,
        /// One more session that a confined caller may use.
        joins: Option<String>,
        /// The sessions that it creates end with this connection, but for the one that it joins.
        ephemeral: bool,
        /// Leaves out every member of a result but `text`.
        text_only: bool,
        /// Watches sessions without changing what their other callers are told. It has ids of its own.
        observer: bool,
    }

    /// The working directory and environment variables of a client's process.
    #[derive(Default)]
    #[serde(default)]
    ProcessEnvironment {
        /// Selects the git work tree, and is the base of relative paths in `TABD_CONFINE`.
        cwd: Option<PathBuf>,
        /// The daemon reads `TABD_SESSION`, `TABD_ALLOW`, `TABD_DENY` and `TABD_CONFINE`.
        env: BTreeMap<String, String>,
    }
}

/// The variables that a window needs.
pub const DISPLAY_VARIABLES: [&str; 3] = ["DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY"];

/// The variables that the model providers' own tools read.
pub const MODEL_VARIABLES: [&str; 5] =
    ["OLLAMA_HOST", "OPENAI_API_KEY", "OPENAI_BASE_URL", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"];

impl Caller {
    /// Whether the daemon needs this variable of a caller's environment.
    pub fn shares(variable: &str) -> bool {
        variable.starts_with("TABD_") || Self::shared_names().any(|name| name == variable)
    }

    /// The variables that it needs beside `TABD_*`.
    pub fn shared_names() -> impl Iterator<Item = &'static str> {
        ["CI"].into_iter().chain(DISPLAY_VARIABLES).chain(MODEL_VARIABLES)
    }

    /// A variable of the caller, if it is set and not empty.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.env.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub fn is_confined(&self) -> bool {
        self.policy.confine.is_some()
    }
}
