//! The notifications that the daemon sends: events, progress and screencast frames.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::methods::{ConsoleMessage, Dialog, Download, EventKind};

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "change", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum TabChange {
    Opened { opener_id: Option<String> },
    Closed,
    Crashed,
    Current,
    Title { title: String },
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum SessionChange {
    Opened,
    Closed,
    /// A recording started or ended.
    Recording,
}

/// Whether a person is being waited for.
#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RequestState {
    Started,
    Ended,
}

/// Serializes as the `data` of a `browser_event`.
#[derive(Debug, Clone, Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum Event {
    Session(SessionChange),
    Tab(TabChange),
    Navigation { url: String, same_document: bool },
    DialogOpened(Dialog),
    DialogClosed { closed: bool },
    Console(ConsoleMessage),
    Download(Download),
    Step { method: &'static str, ok: bool, text: String, duration_ms: u64 },
    Handoff { state: RequestState, reason: Option<String> },
    Pick { state: RequestState, prompt: Option<String> },
}

impl Event {
    pub fn kind(&self) -> EventKind {
        match self {
            Self::Session(_) => EventKind::Session,
            Self::Tab(_) => EventKind::Tab,
            Self::Navigation { .. } => EventKind::Navigation,
            Self::DialogOpened(_) | Self::DialogClosed { .. } => EventKind::Dialog,
            Self::Console(_) => EventKind::Console,
            Self::Download(_) => EventKind::Download,
            Self::Step { .. } => EventKind::Step,
            Self::Handoff { .. } => EventKind::Handoff,
            Self::Pick { .. } => EventKind::Pick,
        }
    }
}

/// A JSON-RPC notification, by the type of its params.
pub trait Notification: Serialize {
    const METHOD: &str;
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct EventNotification<'a> {
    pub subscription: u64,
    pub event: EventKind,
    pub session: &'a str,
    pub target_id: Option<&'a str>,
    /// An [`Event`], after masking.
    pub data: &'a Value,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub masked: bool,
}

#[derive(Serialize)]
pub struct LostCount {
    pub count: u64,
}

/// A subscriber read too slowly.
#[derive(Serialize)]
#[serde(tag = "event", rename = "lost")]
pub struct LossNotification {
    pub subscription: u64,
    pub data: LostCount,
}

#[derive(Serialize, Deserialize)]
pub struct ProgressNotification {
    /// The id of the request.
    pub id: Value,
    pub message: String,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Frame {
    /// A JPEG in base64, and its size in CSS pixels.
    Image {
        width: u32,
        height: u32,
        data: String,
    },
    End {
        ended: &'static str,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FrameNotification<'a> {
    pub subscription: u64,
    pub target_id: &'a str,
    #[serde(flatten)]
    pub frame: &'a Frame,
}

impl Notification for EventNotification<'_> {
    const METHOD: &'static str = "browser_event";
}

impl Notification for LossNotification {
    const METHOD: &str = "browser_event";
}

impl Notification for ProgressNotification {
    const METHOD: &str = "browser_progress";
}

impl Notification for FrameNotification<'_> {
    const METHOD: &'static str = "browser_frame";
}
