"""JSON-RPC over one socket. A closed connection is never reopened."""

import asyncio
import copy
import itertools
import json
import socket
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Self

from tabd import _params
from tabd._callbacks import Callbacks
from tabd._daemon import connect_or_start
from tabd._error import TabdError, error_from_wire
from tabd._feed import Feed
from tabd._generated.errors import CancelledError, DaemonGoneError
from tabd._notifications import Captcha

MAX_RESPONSE_BYTES = 257 << 20
NO_CALLBACKS = Callbacks()

Message = dict[str, Any]
Inbox = asyncio.Queue[Message | Exception]


class Connection:
    def __init__(self, stream: socket.socket, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._stream = stream
        self._writer = writer
        self._ids = itertools.count(1)
        self._inboxes: dict[object, Inbox] = {}
        # A notification may arrive before the response that contains its subscription id.
        self._feeds: defaultdict[int, Feed] = defaultdict(Feed)
        self._reading = asyncio.create_task(self._read(reader))

    @classmethod
    async def open(cls) -> Self:
        stream = await asyncio.to_thread(connect_or_start)
        return cls(stream, *await asyncio.open_unix_connection(sock=stream, limit=MAX_RESPONSE_BYTES))

    def is_alive(self) -> bool:
        if self._writer.is_closing():
            return False
        # An empty write detects a disconnect even if the event loop has not run since.
        try:
            self._stream.send(b"")
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return True

    async def ended(self) -> None:
        await asyncio.shield(self._reading)

    async def close(self) -> None:
        for feed in self._feeds.values():
            feed.end("closed")
        self._fail_calls(CancelledError("the browser was closed during the call, whose outcome is unknown"))
        self._writer.transport.abort()
        await self.ended()

    def feed(self, subscription: int) -> Feed:
        return self._feeds[subscription]

    async def unsubscribe(self, subscription: int) -> None:
        self._feeds[subscription].end("closed")
        # The daemon may already have ended it, or disconnected.
        with suppress(TabdError):
            await self.request("browser_unsubscribe", {"subscription": subscription})
        self._feeds.pop(subscription, None)

    async def request(self, method: str, params: Mapping[str, object], callbacks: Callbacks = NO_CALLBACKS) -> Any:
        """Make one call. Leaving it early, for any reason, cancels it in the daemon."""
        if self._writer.is_closing():
            raise DaemonGoneError(f"the daemon went away before {method} was sent")
        call = next(self._ids)
        self._send({"id": call, "method": method, "params": params})
        inbox = self._inboxes[call] = Inbox()
        handlers: list[asyncio.Task[None]] = []
        try:
            while True:
                match await inbox.get():
                    case Exception() as failure:
                        raise failure
                    case {"method": "browser_progress", "params": {"message": message}}:
                        if callbacks.on_progress:
                            await callbacks.invoke(callbacks.on_progress, message)
                    case {"method": "browser_captcha"} as incoming_request:
                        # A task of its own, so that the run's deadline ends a handler that never returns.
                        handlers.append(asyncio.create_task(self._handle_captcha(incoming_request, callbacks, inbox)))
                    case {"error": error}:
                        raise error_from_wire(error)
                    case {"result": result}:
                        return result
        finally:
            for handler in handlers:
                handler.cancel()
            if self._inboxes.pop(call, None):
                self._send({"id": next(self._ids), "method": "browser_cancel", "params": {"id": call}})

    async def _handle_captcha(self, incoming_request: Message, callbacks: Callbacks, inbox: Inbox) -> None:
        if not callbacks.on_captcha:
            return self._reject_request(incoming_request, "the client has no CAPTCHA handler")
        try:
            await callbacks.invoke(callbacks.on_captcha, Captcha.model_validate(incoming_request["params"]))
        except Exception as failure:
            self._reject_request(incoming_request, f"the CAPTCHA handler raised {type(failure).__name__}")
            inbox.put_nowait(failure)
        else:
            self._send({"id": incoming_request["id"], "result": {}})

    def _reject_request(self, incoming_request: Message, reason: str) -> None:
        self._send({"id": incoming_request["id"], "error": {"code": -32000, "message": reason}})

    def _send(self, message: Message) -> None:
        line = _params.encode(message)
        if not self._writer.is_closing():
            self._writer.write(line)

    def _fail_calls(self, failure: TabdError) -> None:
        """Fail the calls in flight. Each was sent, so its outcome is unknown."""
        failure.input_dispatched = True
        for inbox in self._inboxes.values():
            inbox.put_nowait(copy.copy(failure))

    def _route(self, message: Message) -> None:
        inbox = None
        match message:
            case {"method": "browser_event", "params": event}:
                self._feeds[event["subscription"]].add_event(event)
            case {"method": "browser_frame", "params": frame}:
                self._feeds[frame["subscription"]].add_frame(frame)
            case {"method": "browser_progress", "params": {"id": call}}:
                inbox = self._inboxes.get(call)
            case {"method": "browser_captcha", "params": {"call": call}} if call in self._inboxes:
                inbox = self._inboxes[call]
            case {"method": method, "id": _}:
                self._reject_request(message, f"the client is not waiting for {method}")
            case {"id": None, "error": error}:
                # The daemon could not parse a request, so the error has no id.
                self._fail_calls(error_from_wire(error))
            case {"id": call}:
                inbox = self._inboxes.pop(call, None)
        if inbox:
            inbox.put_nowait(message)

    async def _read(self, reader: asyncio.StreamReader) -> None:
        lost = "the daemon went away"
        try:
            while True:
                self._route(json.loads(await reader.readuntil()))
        except (asyncio.IncompleteReadError, OSError):
            pass
        except (asyncio.LimitOverrunError, ValueError) as error:
            lost = f"the daemon sent what is not a line of JSON ({error})"
        finally:
            self._writer.transport.abort()
            self._fail_calls(DaemonGoneError(f"{lost} during the call, whose outcome is unknown"))
            for feed in self._feeds.values():
                feed.end(lost, DaemonGoneError(lost, "subscribe again"))
            with suppress(OSError):
                await self._writer.wait_closed()
