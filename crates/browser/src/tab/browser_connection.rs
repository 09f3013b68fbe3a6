//! What the tabs of one browser share: its connection, its version and its targets.

use std::sync::OnceLock;
use std::time::Duration;

use tabd_cdp::CdpSession;
use tabd_cdp::domains::target::{DetachFromTargetParams, FilterEntry, GetTargetsParams, TargetFilter};
use tabd_cdp::types::{Request, TargetInfo, Version};
use tabd_cdp::{Command, Pending};
use tabd_protocol::events::{Event, TabChange};
use tabd_protocol::text::escape_truncated;
use tabd_protocol::{Error, ErrorKind, Result};

use super::Flag;
use super::targets::TargetRegistry;

const TITLE_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq)]
pub enum LaunchMode {
    Headless,
    Windowed,
    /// The user started it.
    Attached,
}

pub struct BrowserConnection {
    /// The session of the browser itself.
    pub cdp: CdpSession,
    pub targets: TargetRegistry,
    mode: LaunchMode,
    version: OnceLock<Version>,
    disconnect_reason: OnceLock<String>,
    /// An extension cancels the authentication challenges that no interceptor answers.
    pub(super) cancels_auth: Flag,
}

pub fn create_target_filter(kind: &str) -> Option<TargetFilter> {
    Some(TargetFilter::new(vec![FilterEntry { exclude: None, r#type: Some(kind.into()) }]))
}

impl BrowserConnection {
    pub fn new(cdp: CdpSession, mode: LaunchMode) -> Self {
        Self {
            cdp,
            targets: TargetRegistry::default(),
            mode,
            version: OnceLock::new(),
            disconnect_reason: OnceLock::new(),
            cancels_auth: Flag::default(),
        }
    }

    pub fn is_launched(&self) -> bool {
        self.mode != LaunchMode::Attached
    }

    pub fn is_headless(&self) -> bool {
        self.mode == LaunchMode::Headless
    }

    pub fn version(&self) -> Version {
        self.version.get().cloned().unwrap_or_default()
    }

    pub fn set_version(&self, version: Version) {
        self.version.get_or_init(|| version);
    }

    pub fn major_version(&self) -> u32 {
        self.version().product.split(['/', '.']).nth(1).and_then(|major| major.parse().ok()).unwrap_or(0)
    }

    /// Why the browser is no longer there.
    pub fn disconnect_reason(&self) -> Option<&str> {
        self.disconnect_reason.get().map(String::as_str)
    }

    /// The first reason holds.
    pub fn mark_disconnected(&self, reason: &str) {
        self.disconnect_reason.get_or_init(|| reason.into());
    }

    /// From now on, tabs need not intercept their scripts' requests.
    pub fn mark_auth_cancelled(&self) {
        self.cancels_auth.set(true);
        for tab in self.targets.list_tabs() {
            tab.refresh_interception();
        }
    }

    pub fn create_gone_error(&self) -> Error {
        let error = Error::new(ErrorKind::BrowserGone, self.disconnect_reason().unwrap_or("the browser has gone"));
        error.hint(if self.is_launched() { "the next call starts it again" } else { "run `tabd reconnect`" })
    }

    pub fn convert_error(&self, error: tabd_cdp::Error) -> Error {
        match error {
            tabd_cdp::Error::Closed => self.create_gone_error(),
            other => Error::new(ErrorKind::Protocol, escape_truncated(&other.to_string(), 500)),
        }
    }

    /// Sends a command to the browser itself, and waits for its response.
    pub async fn request<C: Request>(&self, command: C) -> Result<C::Response> {
        self.cdp.request(command).await.map_err(|error| self.convert_error(error))
    }

    /// Like [`Self::request`], for a command whose response is not read.
    pub async fn execute(&self, command: impl Command) -> Result<()> {
        self.cdp.send(command).await.map(drop).map_err(|error| self.convert_error(error))
    }

    pub fn detach(&self, session: &CdpSession) -> Pending {
        self.cdp.send(DetachFromTargetParams { session_id: Some(session.id().to_owned().into()) })
    }

    /// The browser does not announce a change of title. Asking for them reaches no tab.
    pub async fn refresh_titles(&self) {
        let response = self.request(GetTargetsParams { filter: create_target_filter("page") });
        if let Ok(Ok(list)) = tokio::time::timeout(TITLE_TIMEOUT, response).await {
            for info in &list.target_infos {
                self.update_title(info);
            }
        }
    }

    pub fn update_title(&self, info: &TargetInfo) {
        if self.targets.set_title(&info.target_id, &info.title)
            && let Some(tab) = self.targets.get_tab(&info.target_id)
        {
            tab.publish(&Event::Tab(TabChange::Title { title: info.title.clone() }));
        }
    }
}
