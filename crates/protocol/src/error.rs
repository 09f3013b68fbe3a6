use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use strum::{EnumMessage, IntoEnumIterator};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. The names are stable.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::EnumIter, strum::EnumMessage)]
#[serde(rename_all = "snake_case")]
pub enum ErrorKind {
    /// The request, a param or a query is malformed.
    InvalidParams,
    /// Nothing matches the query, or the named thing does not exist.
    NotFound,
    /// Several things match; `candidates` lists them.
    Ambiguous,
    /// The id no longer means what the caller was shown.
    Stale,
    /// Another element would receive the action; `coveredBy` names it.
    Covered,
    /// The element is not visible, or cannot be scrolled into view.
    Hidden,
    /// The element is disabled or read-only.
    Disabled,
    /// The element keeps moving.
    Unstable,
    /// The element is of the wrong kind for the action.
    Unsuitable,
    /// The page did not keep the value, state or focus that it was given.
    Rejected,
    /// A JavaScript dialog blocks the tab.
    DialogOpen,
    /// A page or a request could not be loaded.
    Network,
    /// JavaScript threw.
    Script,
    /// A condition did not come true in time.
    ExpectationFailed,
    /// The page left its document in the middle of the call.
    DocumentGone,
    /// The tab was closed or has crashed.
    TabGone,
    /// The browser could not be started or reached, or has died.
    BrowserGone,
    /// No daemon could be reached or started.
    DaemonGone,
    /// The page's main thread does not answer.
    PageUnresponsive,
    /// The deadline passed.
    Timeout,
    /// The caller cancelled the call.
    Cancelled,
    /// The caller's policy forbids it.
    Denied,
    /// The options contradict those of a running session or browser.
    Conflict,
    /// A stated limit was passed.
    TooLarge,
    /// A task file or a trace has a mistake; `line` says where.
    BadFile,
    /// No model is set, or the model could not be reached or understood.
    Model,
    /// A file could not be read or written.
    Io,
    /// Chrome refused a protocol command.
    Protocol,
    /// A fault in tabd itself; its log has the details.
    Internal,
}

impl ErrorKind {
    /// Every kind, with its meaning.
    pub fn list_documented() -> impl Iterator<Item = (Self, &'static str)> {
        Self::iter().map(|kind| (kind, kind.get_documentation().unwrap_or_default()))
    }
}

/// A failed call: what happened, the evidence, and what to do next.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// Input reached the page, or may have, so repeating the call could repeat its effect.
    #[serde(default, rename = "inputDispatched")]
    pub input_dispatched: bool,
    #[serde(flatten)]
    pub details: Box<Map<String, Value>>,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), hint: None, input_dispatched: false, details: Box::default() }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidParams, message)
    }

    pub fn internal(cause: impl std::fmt::Display) -> Self {
        Self::new(ErrorKind::Internal, format!("internal error: {cause}"))
    }

    pub fn io(verb: &str, path: &std::path::Path, cause: impl std::fmt::Display) -> Self {
        Self::new(ErrorKind::Io, format!("cannot {verb} {}: {cause}", path.display()))
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    pub fn with(mut self, name: &str, details: impl Serialize) -> Self {
        self.details.insert(name.into(), serde_json::to_value(details).unwrap_or_default());
        self
    }

    /// Adds to the message, such as what was or was not done.
    pub fn and(mut self, more: impl AsRef<str>) -> Self {
        self.message.push_str(more.as_ref());
        self
    }

    /// The JSON-RPC error code.
    pub fn code(&self) -> i32 {
        if self.kind == ErrorKind::InvalidParams { -32602 } else { -32000 }
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)?;
        self.hint.iter().try_for_each(|hint| write!(f, "\nhint: {hint}"))
    }
}

impl std::error::Error for Error {}

pub trait LogError<T> {
    /// Discards an error that the caller can do without, and logs it with the caller's location.
    fn log_error(self) -> Option<T>;
}

impl<T, E: std::fmt::Display> LogError<T> for Result<T, E> {
    #[track_caller]
    fn log_error(self) -> Option<T> {
        let location = std::panic::Location::caller();
        self.inspect_err(|error| tracing::info!(%error, %location, "ignored an error")).ok()
    }
}
