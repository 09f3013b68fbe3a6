# Generated from proto/openrpc.json by codegen.js. Do not edit.
from tabd._error import TabdError

__all__ = [
    "AmbiguousError",
    "BadFileError",
    "BrowserGoneError",
    "CancelledError",
    "ConflictError",
    "CoveredError",
    "DaemonGoneError",
    "DeniedError",
    "DialogOpenError",
    "DisabledError",
    "DocumentGoneError",
    "ExpectationFailedError",
    "HiddenError",
    "InternalError",
    "InvalidParamsError",
    "IoError",
    "ModelError",
    "NetworkError",
    "NotFoundError",
    "PageUnresponsiveError",
    "ProtocolError",
    "RejectedError",
    "ScriptError",
    "StaleError",
    "TabGoneError",
    "TimeoutError",
    "TooLargeError",
    "UnstableError",
    "UnsuitableError",
]


class InvalidParamsError(TabdError):
    """The request, a param or a query is malformed."""

    kind = "invalid_params"


class NotFoundError(TabdError):
    """Nothing matches the query, or the named thing does not exist."""

    kind = "not_found"


class AmbiguousError(TabdError):
    """Several things match; `candidates` lists them."""

    kind = "ambiguous"


class StaleError(TabdError):
    """The id no longer means what the caller was shown."""

    kind = "stale"


class CoveredError(TabdError):
    """Another element would receive the action; `coveredBy` names it."""

    kind = "covered"


class HiddenError(TabdError):
    """The element is not visible, or cannot be scrolled into view."""

    kind = "hidden"


class DisabledError(TabdError):
    """The element is disabled or read-only."""

    kind = "disabled"


class UnstableError(TabdError):
    """The element keeps moving."""

    kind = "unstable"


class UnsuitableError(TabdError):
    """The element is of the wrong kind for the action."""

    kind = "unsuitable"


class RejectedError(TabdError):
    """The page did not keep the value, state or focus that it was given."""

    kind = "rejected"


class DialogOpenError(TabdError):
    """A JavaScript dialog blocks the tab."""

    kind = "dialog_open"


class NetworkError(TabdError):
    """A page or a request could not be loaded."""

    kind = "network"


class ScriptError(TabdError):
    """JavaScript threw."""

    kind = "script"


class ExpectationFailedError(TabdError):
    """A condition did not come true in time."""

    kind = "expectation_failed"


class DocumentGoneError(TabdError):
    """The page left its document in the middle of the call."""

    kind = "document_gone"


class TabGoneError(TabdError):
    """The tab was closed or has crashed."""

    kind = "tab_gone"


class BrowserGoneError(TabdError):
    """The browser could not be started or reached, or has died."""

    kind = "browser_gone"


class DaemonGoneError(TabdError):
    """No daemon could be reached or started."""

    kind = "daemon_gone"


class PageUnresponsiveError(TabdError):
    """The page's main thread does not answer."""

    kind = "page_unresponsive"


class TimeoutError(TabdError):
    """The deadline passed."""

    kind = "timeout"


class CancelledError(TabdError):
    """The caller cancelled the call."""

    kind = "cancelled"


class DeniedError(TabdError):
    """The caller's policy forbids it."""

    kind = "denied"


class ConflictError(TabdError):
    """The options contradict those of a running session or browser."""

    kind = "conflict"


class TooLargeError(TabdError):
    """A stated limit was passed."""

    kind = "too_large"


class BadFileError(TabdError):
    """A task file or a trace has a mistake; `line` says where."""

    kind = "bad_file"


class ModelError(TabdError):
    """No model is set, or the model could not be reached or understood."""

    kind = "model"


class IoError(TabdError):
    """A file could not be read or written."""

    kind = "io"


class ProtocolError(TabdError):
    """Chrome refused a protocol command."""

    kind = "protocol"


class InternalError(TabdError):
    """A fault in tabd itself; its log has the details."""

    kind = "internal"
