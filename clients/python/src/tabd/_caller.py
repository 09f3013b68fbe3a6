"""The params of `browser_hello` for this process."""

import os
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from tabd import _params
from tabd._generated.constants import SHARED_PREFIX, SHARED_VARIABLES
from tabd._generated.models import Caller, Policy


def _is_unicode(text: str) -> bool:
    return text.encode(errors="replace").decode() == text


def _replace_surrogates(text: str) -> str:
    return text if _is_unicode(text) else os.fsencode(text).decode(errors="replace")


def _normalize_policy(policy: Policy) -> Policy:
    """Omits empty site lists, so that the daemon reads them from `defaultsFrom`."""
    fields = {"allow": policy.allow or None, "deny": policy.deny or None, "confine": _params.paths(policy.confine)}
    return policy.model_copy(update=fields)


def build_hello_params(
    *, headless: bool | None, observer: bool, policy: Policy | Mapping[str, Any] | None
) -> dict[str, Any]:
    shared_env = {
        name: value
        for name, value in os.environ.items()
        if (name.startswith(SHARED_PREFIX) or name in SHARED_VARIABLES) and _is_unicode(name)
    }
    env = {name: value for name, value in shared_env.items() if _is_unicode(value)}
    caller = Caller(env=env, headless=headless, observer=observer)
    caller.policy = _normalize_policy(_params.model(Policy, policy) or Policy())
    with suppress(FileNotFoundError):
        caller.cwd = cwd if _is_unicode(cwd := os.getcwd()) else None
    # Dropping a policy variable that is not valid Unicode would remove its restriction.
    defaults_env = {name: _replace_surrogates(value) for name, value in shared_env.items()}
    return {"caller": caller, "defaultsFrom": {**_params.given("cwd", caller.cwd), "env": defaults_env}}
