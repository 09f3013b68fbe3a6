"""The user's functions, which run where the user made the call: on that thread, or on that event loop."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from tabd._notifications import Captcha

ProgressHandler: TypeAlias = Callable[[str], object]
CaptchaHandler: TypeAlias = Callable[[Captcha], object]
Invoke: TypeAlias = Callable[[Callable[[Any], object], Any], Awaitable[None]]


async def invoke_here(handler: Callable[[Any], object], argument: Any) -> None:
    if inspect.isawaitable(outcome := handler(argument)):
        await outcome


@dataclass(frozen=True)
class Callbacks:
    on_progress: ProgressHandler | None = None
    on_captcha: CaptchaHandler | None = None
    invoke: Invoke = invoke_here
