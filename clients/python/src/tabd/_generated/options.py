# Generated from proto/openrpc.json by codegen.js. Do not edit.
from __future__ import annotations

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, TypedDict

from tabd import _params
from tabd._callbacks import CaptchaHandler, ProgressHandler
from tabd._generated import models


class SessionOptions(TypedDict, total=False):
    """Params of `browser_session_new`."""

    isolated: bool | None
    """Give it cookies and storage of its own, which end with it."""
    profile: str | None
    """Run it in a browser of its own, on a named profile that persists."""
    proxy: str | None
    """A proxy server, such as `http://user:pass@host:3128`. Needs `isolated`."""
    allow: str | Sequence[str] | None
    """The only sites that it may reach: `host`, `*.host` or `host:port`. Implies `isolated`."""
    deny: str | Sequence[str] | None
    """Sites that it may not reach: `host` or `*.host`. Implies `isolated`."""
    emulate: models.Emulate | Mapping[str, Any] | None
    """As the params of `browser_emulate`."""
    permissions: models.Permissions | Mapping[str, Any] | None
    """As the params of `browser_permissions`. Without `isolated`, it needs an `origin`."""


class RunOptions(TypedDict, total=False):
    """Params of `browser_run_agent`."""

    id: str | None
    """A name for the run and its saved task."""
    url: str | None
    """Where to start. Default: the current page."""
    category: models.Category | None
    """Steers the planner."""
    success: Sequence[models.PredicateSpec | Mapping[str, Any]] | None
    """Predicates that must all hold at the end."""
    schema: Mapping[str, Any] | None
    """A JSON Schema for the data to extract."""
    planning: models.Planning | None
    """Default: upfront."""
    fallback: bool | None
    """Go on stepwise when upfront planning fails. Default: true."""
    recovery: bool | None
    """After a failed step, return to the last verified page. Default: true."""
    model: str | None
    """The model for every role, such as `openai:NAME`, `anthropic:NAME` or `NAME@http://localhost:8080/v1`."""
    planner: str | None
    """The model that plans."""
    executor: str | None
    """The model that picks elements."""
    vision: str | None
    """The model that reads screenshots, or `none`."""
    max_steps: int | None
    """Default: 30."""
    max_replans: int | None
    """Default: 2."""
    max_vision_calls: int | None
    """Default: 5."""
    max_tokens: int | None
    """For all model calls together. Default: 200000."""
    snapshot_step: int | None
    """By how many elements a snapshot widens, from 60, when one is missing. Default: 30."""
    snapshot_max: int | None
    """The widest snapshot. Default: 200."""
    verify_timeout_ms: int | None
    """How long one attempt to prove a step waits. Default: 2000."""
    verify_attempts: int | None
    """Default: 2."""
    dismiss_overlays: bool | None
    """Close overlays that block the page after a click. Default: true."""
    dismiss_phrases: str | Sequence[str] | None
    """More names of controls that close an overlay."""
    captcha: models.CaptchaPolicy | None
    """What to do at a CAPTCHA. `callback` sends the client a `browser_captcha` request. Default: abort."""
    captcha_command: str | None
    """The shell command of the `command` policy. Not for a caller under a policy."""
    handoff_ms: int | None
    """How long a person or a handler has for a CAPTCHA. Default: 120000."""
    context: Sequence[models.Turn | Mapping[str, Any]] | None
    """The `context` of an earlier result."""
    save: str | PathLike[str] | None
    """Save a run that succeeds as this task file."""
    quiet: bool | None
    """Send no progress."""
    session: str | None
    """The session, if not this browser's."""
    target_id: str | None
    """The tab to act on, or a unique prefix of its id. Default: the session's current tab."""
    timeout: float | None
    """The deadline of the call, in seconds."""
    on_progress: ProgressHandler | None
    """Gets each progress message."""
    on_captcha: CaptchaHandler | None
    """Is called at a CAPTCHA, to clear it."""


def session_params(
    *,
    isolated: bool | None = None,
    profile: str | None = None,
    proxy: str | None = None,
    allow: str | Sequence[str] | None = None,
    deny: str | Sequence[str] | None = None,
    emulate: models.Emulate | Mapping[str, Any] | None = None,
    permissions: models.Permissions | Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """`SessionOptions` in their wire form."""
    return {
        "isolated": isolated,
        "profile": profile,
        "proxy": proxy,
        "allow": _params.many(allow),
        "deny": _params.many(deny),
        "emulate": _params.model(models.Emulate, emulate),
        "permissions": _params.model(models.Permissions, permissions),
    }
