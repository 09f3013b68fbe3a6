//! A tab, composed of parts that each keep their own state, and what it shares with its session and its browser.

mod browser_connection;
mod change_tracker;
mod client_view;
mod dialogs;
mod emulation;
mod emulator;
mod events;
#[cfg(test)]
pub mod fake_chrome;
mod frame_manager;
mod geolocation;
mod hang_detector;
mod interceptor;
mod manual_steps;
mod navigate;
mod navigation;
mod page_calls;
mod page_signals;
mod pending_events;
mod screencast;
mod screenshot;
mod session_scope;
mod setup;
mod source_catalog;
mod source_loader;
mod tab_list;
mod targets;
mod waiting;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock, Weak};

pub use browser_connection::{BrowserConnection, LaunchMode, create_target_filter};
pub use change_tracker::{Baseline, ChangeTracker};
pub use dialogs::FileChooser;
pub use emulation::Emulation;
pub use navigation::{Navigation, Phase};
pub use page_calls::AnimationFrames;
use parking_lot::Mutex;
pub use pending_events::{PendingEvent, Problem, SharedDownload, describe_download};
pub use screencast::FrameStream;
pub use session_scope::{Creator, ScopeOptions, SessionScope};
use tabd_cdp::CdpSession;
use tabd_protocol::events::{Event, TabChange};
use tabd_protocol::methods::TabInfo;
use tabd_protocol::text::{escape_truncated, quote_truncated};
use tabd_protocol::{Error, ErrorKind, Result};
pub use targets::PageTarget;
use tokio::sync::watch;

use crate::console::{ConsoleLog, SourceMapCache};
use crate::input::{Keyboard, Mouse};
use crate::network::{Request, RequestLog};

const SHORT_ID_BYTES: usize = 8;

/// A flag that any task may set.
#[derive(Default)]
struct Flag(AtomicBool);

impl Flag {
    fn get(&self) -> bool {
        self.0.load(Ordering::Acquire)
    }

    /// Gives the earlier value.
    fn set(&self, value: bool) -> bool {
        self.0.swap(value, Ordering::AcqRel)
    }
}

#[derive(Default)]
struct Lifecycle {
    /// It is the user's own tab.
    is_adopted: Flag,
    is_ready: Flag,
    is_crashed: Flag,
    is_closed: Flag,
    /// It was opened for a URL, which has not committed yet.
    awaits_url: Flag,
    was_awaited: Flag,
}

pub struct Tab {
    /// The target id, which is also the id of the main frame.
    pub id: String,
    pub context_id: String,
    pub browser: Arc<BrowserConnection>,
    pub cdp: CdpSession,
    /// Held by the one action that is running.
    pub action_lock: Arc<tokio::sync::Mutex<()>>,

    pub frames: frame_manager::FrameManager,
    pub dialogs: dialogs::Dialogs,
    pub console: ConsoleLog,
    pub requests: RequestLog,
    pub pending_events: pending_events::PendingEvents,
    pub signals: page_signals::PageSignals,
    pub mouse: Mouse,
    pub keyboard: Keyboard,
    pub sources: source_catalog::SourceCatalog,
    pub client_view: client_view::ClientView,
    navigation: Mutex<Navigation>,
    hang_detector: hang_detector::HangDetector,
    emulator: emulator::Emulator,
    interceptor: interceptor::Interceptor,
    screencast: screencast::Screencast,
    source_maps: SourceMapCache,
    lifecycle: Lifecycle,

    /// In milliseconds since 1970.
    opened_ms: f64,
    opener: OnceLock<Weak<Tab>>,
    scope: OnceLock<Weak<SessionScope>>,
    changes: watch::Sender<()>,
}

impl Tab {
    pub fn new(browser: &Arc<BrowserConnection>, target: &PageTarget, cdp: CdpSession) -> Arc<Self> {
        Arc::new(Self {
            id: target.id.clone(),
            context_id: target.context_id.clone(),
            browser: browser.clone(),
            action_lock: Arc::default(),
            frames: Default::default(),
            dialogs: Default::default(),
            console: Default::default(),
            requests: Default::default(),
            pending_events: Default::default(),
            signals: Default::default(),
            mouse: Mouse::new(cdp.clone()),
            keyboard: Keyboard::new(cdp.clone()),
            sources: Default::default(),
            client_view: Default::default(),
            navigation: Navigation::at(&target.url).into(),
            hang_detector: Default::default(),
            emulator: Default::default(),
            interceptor: Default::default(),
            screencast: Default::default(),
            source_maps: Default::default(),
            lifecycle: Lifecycle::default(),
            opened_ms: jiff::Timestamp::now().as_millisecond() as f64,
            opener: OnceLock::new(),
            scope: OnceLock::new(),
            changes: watch::Sender::new(()),
            cdp,
        })
    }

    /// Makes each wait on this tab test its condition again.
    pub fn wake(&self) {
        self.changes.send_replace(());
    }

    /// None for a tab that belongs to no session.
    pub fn find_scope(&self) -> Option<Arc<SessionScope>> {
        self.scope.get()?.upgrade()
    }

    pub fn get_scope(&self) -> Result<Arc<SessionScope>> {
        self.find_scope().ok_or_else(|| Error::new(ErrorKind::TabGone, "the tab's session was closed"))
    }

    pub fn opener(&self) -> Option<Arc<Self>> {
        self.opener.get()?.upgrade()
    }

    /// A copy of the main frame's state.
    pub fn navigation(&self) -> Navigation {
        self.navigation.lock().clone()
    }

    pub fn short_id(&self) -> &str {
        shorten_id(&self.id)
    }

    pub fn url(&self) -> String {
        self.navigation.lock().url.to_string()
    }

    pub fn title(&self) -> String {
        self.browser.targets.get_page(&self.id).map(|page| page.title).unwrap_or_default()
    }

    /// The tab as one line of a response.
    pub fn describe(&self) -> String {
        format!("{} {} {}", self.short_id(), quote_truncated(&self.title(), 80), escape_truncated(&self.url(), 200))
    }

    pub fn is_adopted(&self) -> bool {
        self.lifecycle.is_adopted.get()
    }

    pub fn is_closed(&self) -> bool {
        self.lifecycle.is_closed.get()
    }

    /// It is closed, or its browser is.
    pub fn is_gone(&self) -> bool {
        self.browser.disconnect_reason().is_some() || self.is_closed()
    }

    pub fn is_running_action(&self) -> bool {
        self.action_lock.try_lock().is_err()
    }

    /// The request for the current document.
    pub fn find_document_request(&self) -> Option<Request> {
        let loader_id = self.navigation().loader_id;
        self.requests.find(|request| *request.id == *loader_id)
    }

    pub fn info(&self) -> TabInfo {
        let scope = self.find_scope();
        TabInfo {
            target_id: self.id.clone(),
            url: self.url(),
            title: self.title(),
            current: scope.as_ref().and_then(|scope| scope.tabs.current()).is_some_and(|tab| tab.id == self.id),
            session: scope.map(|scope| scope.name.clone()),
            opener_id: self.opener().map(|opener| opener.id.clone()),
        }
    }

    pub fn create_gone_error(&self) -> Error {
        if self.browser.disconnect_reason().is_some() {
            return self.browser.create_gone_error();
        }
        let message = format!("the tab {} ({}) was closed", self.short_id(), escape_truncated(&self.url(), 200));
        Error::new(ErrorKind::TabGone, message).hint("switch-tab to another, or open a URL")
    }

    pub fn publish(&self, event: &Event) {
        if let Some(scope) = self.find_scope() {
            scope.publish(Some(&self.id), event);
        }
    }

    pub fn mark_closed(&self) {
        self.lifecycle.is_closed.set(true);
        self.wake();
        self.publish(&Event::Tab(TabChange::Closed));
        // A browser that is closing drops its tabs first; they stay listed until the loss has been reported.
        let Some(scope) = self.find_scope().filter(|_| self.browser.disconnect_reason().is_none()) else { return };
        let was_listed = scope.tabs.remove_closed(&self.id);
        for other in scope.tabs.list() {
            other.reapply_locale();
        }
        if was_listed && self.navigation().commit_count > 0 {
            scope.add_notice(format!("the tab {} ({}) closed", self.short_id(), escape_truncated(&self.url(), 120)));
        }
    }
}

/// Enough of a target id to name it.
pub fn shorten_id(id: &str) -> &str {
    id.get(..SHORT_ID_BYTES).unwrap_or(id)
}
