"""Subscriptions as iterators."""

import asyncio
from typing import Generic, Self

from tabd._blocking import block_on
from tabd._connection import Connection
from tabd._generated import errors
from tabd._model import M


class AsyncStream(Generic[M]):
    """Events or frames, for `async for`. It raises `DaemonGoneError` if the daemon goes."""

    def __init__(self, connection: Connection, subscription: int, model: type[M]) -> None:
        self._connection = connection
        self._subscription = subscription
        self._feed = connection.feed(subscription)
        self._model = model

    @property
    def ended(self) -> str | None:
        """The reason that the stream ended."""
        return self._feed.ended

    async def next(self, timeout: float | None = None) -> M | None:
        """The next item, or None after the last. Raises `tabd.TimeoutError` after `timeout` seconds."""
        try:
            async with asyncio.timeout(timeout):
                item = await self._feed.take()
        except TimeoutError:
            raise errors.TimeoutError(f"no {self._model.__name__.lower()} came within {timeout} s") from None
        return None if item is None else self._model.model_validate(item)

    async def close(self) -> None:
        if self._feed.ended is None:
            await self._connection.unsubscribe(self._subscription)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> M:
        if (item := await self.next()) is None:
            raise StopAsyncIteration
        return item

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


class Stream(Generic[M]):
    """Events or frames, for `for`. It raises `DaemonGoneError` if the daemon goes."""

    def __init__(self, stream: AsyncStream[M]) -> None:
        self._stream = stream

    @property
    def ended(self) -> str | None:
        """The reason that the stream ended."""
        return self._stream.ended

    def next(self, timeout: float | None = None) -> M | None:
        """The next item, or None after the last. Raises `tabd.TimeoutError` after `timeout` seconds."""
        return block_on(lambda _: self._stream.next(timeout))

    def close(self) -> None:
        block_on(lambda _: self._stream.close())

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> M:
        if (item := self.next()) is None:
            raise StopIteration
        return item

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
