"""A session, over whichever connection is alive. Both browsers are thin wrappers of this."""

import asyncio
import os
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from tabd._callbacks import Callbacks
from tabd._connection import Connection
from tabd._error import TabdError
from tabd._generated.errors import DaemonGoneError, InvalidParamsError, StaleError
from tabd._generated.models import Element
from tabd._generated.options import SessionOptions, session_params
from tabd._model import M
from tabd._params import find_elements
from tabd._streams import AsyncStream


def _omit_none(params: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in params.items() if value is not None}


@contextmanager
def _mark_unsent() -> Iterator[None]:
    """For the requests that precede the user's call: if one fails, that call was never sent."""
    try:
        yield
    except TabdError as error:
        error.input_dispatched = False
        raise


class Client:
    def __init__(self, session: str | None, hello_params: Mapping[str, Any], options: SessionOptions) -> None:
        named = session or os.environ.get("TABD_SESSION")
        self.session = named or f"python-{os.getpid()}-{secrets.token_hex(4)}"
        self._owns_session = not named
        self._session_params = _omit_none({**session_params(**options), "ephemeral": self._owns_session or None})
        self._hello_params = hello_params
        self._connection: Connection | None = None
        self._has_session = False
        self._has_new_ids = False
        self._is_closed = False
        self._connecting = asyncio.Lock()

    async def connect(self) -> Connection:
        async with self._connecting:
            if self._is_closed:
                raise InvalidParamsError("this browser is closed")
            if not (self._connection and self._connection.is_alive()):
                self._has_session = False
                self._has_new_ids |= self._connection is not None
                with _mark_unsent():
                    self._connection = await self._connect_and_initialize()
            if self._session_params and not self._has_session:
                params = {"session": self.session, **self._session_params}
                with _mark_unsent():
                    await self._connection.request("browser_session_new", params)
                self._has_session = True
            return self._connection

    async def _connect_and_initialize(self, *, may_retry: bool = True) -> Connection:
        connection = await Connection.open()
        try:
            await connection.request("browser_hello", self._hello_params)
        except BaseException as failure:
            await connection.close()
            # A daemon that is shutting down may still accept a connection. Only the handshake was sent to it.
            if may_retry and isinstance(failure, DaemonGoneError):
                return await self._connect_and_initialize(may_retry=False)
            raise
        return connection

    async def call(self, method: str, params: Mapping[str, Any], callbacks: Callbacks) -> Any:
        return await self._request(await self.connect(), method, params, callbacks)

    async def stream(
        self, method: str, model: type[M], params: Mapping[str, Any], callbacks: Callbacks
    ) -> AsyncStream[M]:
        connection = await self.connect()
        result = await self._request(connection, method, params, callbacks)
        return AsyncStream(connection, result["subscription"], model)

    async def _request(
        self, connection: Connection, method: str, params: Mapping[str, Any], callbacks: Callbacks
    ) -> Any:
        params = {"session": self.session, **_omit_none(params)}
        if callbacks.on_captcha:
            params.setdefault("captcha", "callback")
        elif params.get("captcha") == "callback":
            raise InvalidParamsError('captcha="callback" needs `on_captcha`')
        for element in find_elements(params) if self._has_new_ids else ():
            with _mark_unsent():
                await self._check_element_not_stale(connection, element)
        result = await connection.request(method, params, callbacks)
        if method == "browser_stop":
            # The connection ends with the daemon's process, and only then can the next call start another.
            await connection.ended()
        elif method == "browser_session_close" and params["session"] == self.session:
            self._has_session, self._has_new_ids = False, True
        return result

    async def _check_element_not_stale(self, connection: Connection, element: Element) -> None:
        """A restarted session numbers its ids from 1, so an earlier id may identify another element."""
        found = await connection.request("browser_identify", {"session": self.session, "element": element.id})
        now = found["elements"][0]
        if (now["role"], now["name"], now.get("context")) != (element.role, element.text, element.context):
            raise StaleError(f"[{element.id}] was found before the session started again", "find it again")

    async def close(self) -> None:
        self._is_closed = True
        async with self._connecting:
            connection, self._connection = self._connection, None
        if not connection:
            return
        try:
            # Closing the socket would do it too, but only some time after this returns.
            if self._owns_session and self._has_session and connection.is_alive():
                with suppress(TabdError):
                    await connection.request("browser_session_close", {"session": self.session})
        finally:
            await connection.close()
