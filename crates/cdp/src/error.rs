//! Why a command failed. This is the only code that reads Chrome's error messages.

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("the connection to the browser has ended")]
    Closed,
    #[error("the target went away")]
    Detached,
    /// Chrome responded with an error.
    #[error("{0}")]
    Rejected(String),
    #[error("the browser's response cannot be read: {0}")]
    Unreadable(String),
}

/// The failures that tabd handles in a way of their own.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ErrorCause {
    DocumentGone,
    /// For a moment after a commit, Chrome rejects commands about a tab's history.
    NoActivePage,
    /// A locale or a time zone holds for a whole process, which tabs may share.
    OverrideInEffect,
    UnknownPermission,
}

const CAUSES: [(&str, ErrorCause); 9] = [
    ("Session with given id not found", ErrorCause::DocumentGone),
    ("context with specified id", ErrorCause::DocumentGone),
    ("uniqueContextId not found", ErrorCause::DocumentGone),
    ("context was destroyed", ErrorCause::DocumentGone),
    ("navigated or closed", ErrorCause::DocumentGone),
    ("Promise was collected", ErrorCause::DocumentGone),
    ("Not attached to an active page", ErrorCause::NoActivePage),
    ("already in effect", ErrorCause::OverrideInEffect),
    ("PermissionDescriptor", ErrorCause::UnknownPermission),
];

impl Error {
    pub fn classify(&self) -> Option<ErrorCause> {
        match self {
            Self::Detached => Some(ErrorCause::DocumentGone),
            Self::Rejected(message) => CAUSES.iter().find(|(text, _)| message.contains(text)).map(|(_, cause)| *cause),
            Self::Closed | Self::Unreadable(_) => None,
        }
    }
}
