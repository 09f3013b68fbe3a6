"""Notifications and requests from the daemon. The OpenRPC document does not describe these."""

from typing import Any

from tabd._model import Model, Picture


class Event(Model):
    """Something that happened in a session. `event` is its kind, or `lost` with the `count` of those missed."""

    event: str
    session: str | None = None
    target_id: str | None = None
    data: dict[str, Any]


class Frame(Picture):
    """A JPEG of a tab, whose viewport has this size in CSS pixels."""

    target_id: str
    width: float
    height: float


class Captcha(Model):
    """A CAPTCHA that has stopped a run."""

    session: str
    target_id: str
    url: str
    kind: str
