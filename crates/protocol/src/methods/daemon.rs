use serde_json::Value;

use super::{SessionInfo, TabInfo};
use crate::Done;
use crate::caller::{Caller, ProcessEnvironment};

outputs! {
    // A daemon of another version may omit fields, and the client must still read its `version`.
    #[serde(default)]
    #[schemars(!default)]
    Greeting {
        version: String,
        pid: u32,
        /// The config file that the daemon reads.
        config: String,
        /// With `defaultsFrom`: the session that the CLI uses in that environment.
        default_session: Option<String>,
    }

    BrowserInfo {
        /// Such as `Chrome/156.0.8078.73`.
        product: String,
        /// Absent for a browser that tabd did not launch.
        pid: Option<u32>,
        headless: bool,
        profile: Option<String>,
        endpoint: Option<String>,
    }

    Stopped {
        /// The sessions that lost their tabs or their own cookies and storage.
        sessions: Vec<SessionInfo>,
    }

    DaemonStatus {
        pid: u32,
        version: String,
        /// How many async tasks are alive. At rest it does not grow.
        tasks: usize,
        socket: String,
        /// The browser of the caller's session, if it runs.
        browser: Option<BrowserInfo>,
        browsers: Vec<BrowserInfo>,
        sessions: Vec<SessionInfo>,
        /// The current tab of the caller's session.
        page: Option<TabInfo>,
    }
}

methods! { "The daemon";
    /// Describe the daemon, its browsers and sessions, and the current page. It never waits on a page.
    "browser_status" Status -> DaemonStatus [read_only: true, traced: false] {}

    /// Close the browsers that tabd launched, saving their cookies, and end the daemon.
    ///
    /// It names the sessions that lose tabs or storage. Their options, routes and recordings are kept.
    "browser_stop" Stop -> Stopped [privileged: true, recorded: Some(false), task_step: false] {}

    /// Say who is calling, for the rest of the connection, and learn the daemon's version.
    "browser_hello" Hello -> Greeting [plumbing: true] {
        /// The caller's directory, environment and policy. A policy, once given, stays.
        caller: Option<Caller>,
        /// Supplies the fields that `caller.policy` omits, and `defaultSession` in the result.
        defaults_from: Option<ProcessEnvironment>,
    }

    /// Cancel a call that is in flight on this connection.
    "browser_cancel" Cancel -> Done [plumbing: true] {
        /// The id of its request.
        id: Value,
    }
}
