import asyncio
from collections import deque
from typing import Any

from tabd._error import TabdError

MAX_WAITING_EVENTS = 10_000


class Feed:
    """The notifications of one subscription, until they are read. A slow reader loses the oldest."""

    def __init__(self) -> None:
        self.ended: str | None = None
        self._waiting: deque[dict[str, Any]] = deque()
        self._lost = 0
        self._failure: TabdError | None = None
        self._changed = asyncio.Event()

    def add_event(self, event: dict[str, Any]) -> None:
        if len(self._waiting) == MAX_WAITING_EVENTS:
            self._waiting.popleft()
            self._lost += 1
        self._waiting.append(event)
        self._changed.set()

    def add_frame(self, frame: dict[str, Any]) -> None:
        if frame.get("ended"):
            self.end(frame["ended"])
        else:
            self._waiting.clear()
            self.add_event(frame)

    def end(self, reason: str, failure: TabdError | None = None) -> None:
        if self.ended is None:
            self.ended, self._failure = reason, failure
        self._changed.set()

    async def take(self) -> dict[str, Any] | None:
        """The next notification, or None after the last."""
        while not self._waiting and self.ended is None:
            self._changed.clear()
            await self._changed.wait()
        if self._lost:
            count, self._lost = self._lost, 0
            return {"event": "lost", "data": {"count": count}}
        if self._waiting:
            return self._waiting.popleft()
        if self._failure:
            raise self._failure
        return None
