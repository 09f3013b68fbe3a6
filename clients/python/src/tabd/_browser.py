"""The blocking and asyncio interfaces of the client."""

from collections.abc import Coroutine, Mapping
from typing import Any, Self, Unpack

from tabd._blocking import block_on
from tabd._callbacks import Callbacks, CaptchaHandler, ProgressHandler
from tabd._caller import build_hello_params
from tabd._client import Client
from tabd._expectation import Expectation
from tabd._generated.async_methods import AsyncMethods
from tabd._generated.models import Element, Policy, Verdict
from tabd._generated.options import SessionOptions
from tabd._generated.sync_methods import Methods
from tabd._model import M
from tabd._streams import AsyncStream, Stream


class _BrowserBase:
    def __init__(
        self,
        session: str | None = None,
        *,
        headless: bool | None = None,
        observer: bool = False,
        policy: Policy | Mapping[str, Any] | None = None,
        **options: Unpack[SessionOptions],
    ) -> None:
        """Nothing connects until `with`, or the first call.

        Args:
            session: A session to join and leave open. Default: `TABD_SESSION`, else a new one that closes with this.
            headless: Demands a browser without a window, or with one.
            observer: Changes nothing of what the session's other callers are told.
            policy: The reachable sites and directories. Default: `TABD_ALLOW`, `TABD_DENY` and `TABD_CONFINE`.
            options: For creating the session, such as `isolated=True`.
        """
        hello_params = build_hello_params(headless=headless, observer=observer, policy=policy)
        self._client = Client(session, hello_params, options)

    @property
    def session(self) -> str:
        """The session's name."""
        return self._client.session


class AsyncBrowser(_BrowserBase, AsyncMethods):
    """A session of the daemon, for one event loop. Cancelling a call cancels it in the daemon."""

    async def __aenter__(self) -> Self:
        try:
            await self._client.connect()
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """End the connection, and the session if it is this browser's own. The daemon stays."""
        await self._client.close()

    def expect(
        self, element: Element | int | str, *, timeout: float | None = None
    ) -> Expectation[Coroutine[Any, Any, Verdict]]:
        """Start an assertion, as in `await browser.expect("role=link").to_have_count(10)`."""
        return Expectation(self.expect_that, element, timeout)

    async def call(
        self, method: str, params: Mapping[str, Any] | None = None, *, on_progress: ProgressHandler | None = None
    ) -> Any:
        """Call any method by its wire name, with wire params, and return the result as plain JSON."""
        return await self._client.call(method, params or {}, Callbacks(on_progress))

    async def _call(
        self,
        method: str,
        model: type[M],
        params: dict[str, Any],
        on_progress: ProgressHandler | None,
        on_captcha: CaptchaHandler | None = None,
    ) -> M:
        return model.model_validate(await self._client.call(method, params, Callbacks(on_progress, on_captcha)))

    async def _stream(
        self, method: str, model: type[M], params: dict[str, Any], on_progress: ProgressHandler | None
    ) -> AsyncStream[M]:
        return await self._client.stream(method, model, params, Callbacks(on_progress))


class Browser(_BrowserBase, Methods):
    """A session of the daemon, for any thread. Ctrl-C cancels a call in the daemon."""

    def __enter__(self) -> Self:
        try:
            block_on(lambda _: self._client.connect())
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the connection, and the session if it is this browser's own. The daemon stays."""
        block_on(lambda _: self._client.close())

    def expect(self, element: Element | int | str, *, timeout: float | None = None) -> Expectation[Verdict]:
        """Start an assertion, as in `browser.expect("role=link").to_have_count(10)`."""
        return Expectation(self.expect_that, element, timeout)

    def call(
        self, method: str, params: Mapping[str, Any] | None = None, *, on_progress: ProgressHandler | None = None
    ) -> Any:
        """Call any method by its wire name, with wire params, and return the result as plain JSON."""
        return block_on(lambda invoke: self._client.call(method, params or {}, Callbacks(on_progress, None, invoke)))

    def _call(
        self,
        method: str,
        model: type[M],
        params: dict[str, Any],
        on_progress: ProgressHandler | None,
        on_captcha: CaptchaHandler | None = None,
    ) -> M:
        result = block_on(lambda invoke: self._client.call(method, params, Callbacks(on_progress, on_captcha, invoke)))
        return model.model_validate(result)

    def _stream(
        self, method: str, model: type[M], params: dict[str, Any], on_progress: ProgressHandler | None
    ) -> Stream[M]:
        return Stream(
            block_on(lambda invoke: self._client.stream(method, model, params, Callbacks(on_progress, None, invoke)))
        )
