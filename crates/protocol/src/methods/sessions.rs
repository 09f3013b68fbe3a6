use super::{BrowserInfo, Emulate, Headers, Permissions};
use crate::{Done, SecretKind};

choices! {
    EventKind { Tab = "tab", Navigation = "navigation", Dialog = "dialog", Console = "console", Download = "download", Session = "session", Step = "step", Handoff = "handoff", Pick = "pick" }
}

#[derive(Debug, Clone, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(untagged, expecting = "expected a port or a URL")]
#[schemars(inline)]
pub enum Endpoint {
    Port(u16),
    Address(String),
}

outputs! {
    SessionInfo {
        session: String,
        isolated: bool,
        profile: Option<String>,
        tabs: usize,
        /// The URL of its current tab.
        url: Option<String>,
        recording: bool,
        /// What a person is being asked to do, during a hand-off.
        handoff: Option<String>,
    }

    Sessions {
        sessions: Vec<SessionInfo>,
    }

    Subscription {
        subscription: u64,
    }
}

methods! { "Sessions and browsers";
    /// Create a session with options. Any other call creates its session with the defaults.
    ///
    /// Repeating the options of a session that exists is harmless; other options are an error.
    @derive(Default)
    "browser_session_new" SessionNew -> SessionInfo [args: &["session"], recorded: Some(false)] {
        /// The session's name.
        session: String,
        /// Give it cookies and storage of its own, which end with it.
        isolated: Option<bool>,
        /// Run it in a browser of its own, on a named profile that persists.
        profile: Option<String>,
        /// A proxy server, such as `http://user:pass@host:3128`. Needs `isolated`.
        proxy: Option<String>,
        /// The only sites that it may reach: `host`, `*.host` or `host:port`. Implies `isolated`.
        allow: Option<Vec<String>>,
        /// Sites that it may not reach: `host` or `*.host`. Implies `isolated`.
        deny: Option<Vec<String>>,
        /// As the params of `browser_emulate`.
        emulate: Option<Emulate>,
        /// As the params of `browser_permissions`. Without `isolated`, it needs an `origin`.
        permissions: Option<Permissions>,
        /// Close it when this connection ends.
        ephemeral: Option<bool>,
    }

    /// List the sessions.
    "browser_session_list" SessionList -> Sessions [read_only: true] {}

    /// Close a session and the tabs that it opened. Adopted tabs are released, not closed.
    "browser_session_close" SessionClose -> Done [args: &["session"], recorded: Some(false)] {
        /// Default: the caller's session.
        session: Option<String>,
    }

    /// Connect to a running browser, which new sessions then use.
    ///
    /// One attempt is made, and it waits while the browser asks its user for approval.
    "browser_connect" Connect -> BrowserInfo [
        args: &["endpoint"], privileged: true, timeout_ms: 180_000, recorded: Some(false),
        secret_params: &[("headers", SecretKind::Headers)]
    ] {
        /// A port, or an http, ws or wss URL. Default: the browser that has a `DevToolsActivePort` file.
        endpoint: Option<Endpoint>,
        /// Headers for the handshake. Values may name secrets.
        headers: Option<Headers>,
    }

    /// Restart the connection to the attached browser, or restart the launched one.
    "browser_reconnect" Reconnect -> BrowserInfo [privileged: true, timeout_ms: 180_000, recorded: Some(false)] {}

    /// Let go of the attached browser and leave it as it was.
    "browser_disconnect" Disconnect -> Done [privileged: true, recorded: Some(false)] {}

    /// Receive the session's events on this connection, as `browser_event` notifications.
    ///
    /// A subscriber that reads too slowly loses events, and is told how many.
    "browser_subscribe" Subscribe -> Subscription [args: &["events"], read_only: true, task_step: false] {
        /// Default: all.
        events: Option<Vec<EventKind>>,
        /// Those of every session. Not for confined callers.
        all_sessions: Option<bool>,
    }

    /// End a subscription.
    "browser_unsubscribe" Unsubscribe -> Done [plumbing: true] {
        /// As `browser_subscribe` gave it.
        subscription: u64,
    }
}
