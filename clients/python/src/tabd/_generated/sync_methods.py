# Generated from proto/openrpc.json by codegen.js. Do not edit.
from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, get_args

from tabd import _params
from tabd._callbacks import CaptchaHandler, ProgressHandler
from tabd._generated import models
from tabd._model import M
from tabd._notifications import Event, Frame
from tabd._streams import Stream


class Methods(ABC):
    @abstractmethod
    def _call(
        self,
        method: str,
        model: type[M],
        params: dict[str, Any],
        on_progress: ProgressHandler | None,
        on_captcha: CaptchaHandler | None = None,
    ) -> M: ...
    @abstractmethod
    def _stream(
        self, method: str, model: type[M], params: dict[str, Any], on_progress: ProgressHandler | None
    ) -> Stream[M]: ...
    def navigate(
        self,
        url: str,
        *,
        wait_until: models.WaitUntil | None = None,
        snapshot: bool | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.Navigation:
        """Go to a URL and answer with the page's snapshot.

        Without `waitUntil`, it waits for the document, then up to 2 s for the page to finish loading and
        drawing. A network failure is an error; an HTTP error status is a result.

        Args:
            url: As in an address bar: `example.com`, `localhost:8000/cart`, `/tmp/page.html`.
            wait_until: The moment to wait for.
            snapshot: False answers without the snapshot.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_navigate",
            models.Navigation,
            {
                "url": url,
                "waitUntil": wait_until,
                "snapshot": snapshot,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    goto = navigate

    def go_back(
        self,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.Navigation:
        """Go back in the tab's history.

        Args:
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_go_back",
            models.Navigation,
            {"session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def go_forward(
        self,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.Navigation:
        """Go forward in the tab's history.

        Args:
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_go_forward",
            models.Navigation,
            {"session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def reload(
        self,
        *,
        hard: bool | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.Navigation:
        """Load the page again.

        Args:
            hard: Bypass the cache.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_reload",
            models.Navigation,
            {"hard": hard, "session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def wait_for_load(
        self,
        timeout: float | None = None,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout_ms: int | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.Done:
        """Wait until the page has fired its load event.

        Read-only.

        Args:
            timeout: In seconds. Default: 15.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout_ms: The deadline of the call, in milliseconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_wait_for_load",
            models.Done,
            {"timeout": timeout, "session": session, "targetId": target_id, "timeoutMs": timeout_ms},
            on_progress=on_progress,
        )

    def wait(
        self,
        seconds: float,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.Done:
        """Wait for a fixed time. `browser_wait_for` is quicker and surer.

        Read-only.

        Args:
            seconds: At most 3600.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_wait",
            models.Done,
            {"seconds": seconds, "session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def snapshot(
        self,
        element: models.Element | int | str | None = None,
        *,
        limit: int | None = None,
        all: bool | None = None,
        screenshot: bool | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.Snapshot:
        """Show the page: its most important elements and text, within a budget.

        The answer ends by saying what was left out and how to get it.

        Read-only.

        Args:
            element: Show only what is inside this element.
            limit: The most elements to show. The text's budget grows with it. Default: 60.
            all: Show everything, with no budget.
            screenshot: Add a screenshot of the viewport.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_snapshot",
            models.Snapshot,
            {
                "element": element,
                "limit": limit,
                "all": all,
                "screenshot": screenshot,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def query(
        self,
        query: str,
        *,
        limit: int | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.QueryResult:
        """List every element that matches a query, anywhere on the page.

        Read-only.

        Args:
            query: Such as `role=link text~'more'`.
            limit: The most elements to give. Default: all; the text has its own budget.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_query",
            models.QueryResult,
            {
                "query": query,
                "limit": limit,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def find(
        self,
        query: str,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.Element:
        """Give the most important element that matches a query.

        Read-only.

        Args:
            query: Such as `role=button text='Sign in'`.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return (
            self._call(
                "browser_find",
                models.FindResult,
                {"query": query, "session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
                on_progress=on_progress,
            )
        ).element

    def wait_for(
        self,
        predicate_or_element: models.PredicateName | models.Element | int | str | None = None,
        args: Any = None,
        *,
        element: models.Element | int | str | None = None,
        predicate: models.PredicateName | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.Verdict:
        """Wait until a condition holds, by default for up to 30 s. It survives navigation.

        Read-only.

        Args:
            predicate_or_element: `predicate` if it is one, else `element`.
            args: Its arguments, such as `["/cart"]` for `url_contains`.
            element: The element that the predicate is about. Alone, it means `exists`.
            predicate: The condition.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_wait_for",
            models.Verdict,
            {
                "element": element,
                "predicate": predicate,
                "args": _params.many(args),
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
                **_params.given(
                    "predicate" if predicate_or_element in get_args(models.PredicateName) else "element",
                    predicate_or_element,
                ),
            },
            on_progress=on_progress,
        )

    def expect_that(
        self,
        predicate_or_element: models.PredicateName | models.Element | int | str | None = None,
        args: Any = None,
        *,
        element: models.Element | int | str | None = None,
        predicate: models.PredicateName | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.Verdict:
        """Assert that a condition holds, or comes to within 5 s. A failure says what was there instead.

        Read-only.

        Args:
            predicate_or_element: `predicate` if it is one, else `element`.
            args: Its arguments, such as `["role=link", 10]` for `count`.
            element: The element that the predicate is about. Alone, it means `exists`.
            predicate: The condition.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_expect",
            models.Verdict,
            {
                "element": element,
                "predicate": predicate,
                "args": _params.many(args),
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
                **_params.given(
                    "predicate" if predicate_or_element in get_args(models.PredicateName) else "element",
                    predicate_or_element,
                ),
            },
            on_progress=on_progress,
        )

    def holds(
        self,
        predicates: Sequence[models.PredicateSpec | Mapping[str, Any]],
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.HoldsResult:
        """Say which conditions hold now, without waiting.

        Read-only.

        Args:
            predicates: Each with its `predicate` and `args`.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_holds",
            models.HoldsResult,
            {
                "predicates": _params.models(models.PredicateSpec, predicates),
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def read(
        self,
        element: models.Element | int | str | None = None,
        *,
        format: models.ReadFormat | None = None,
        main: bool | None = None,
        offset: int | None = None,
        limit: int | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ReadResult:
        """Read the live page, with its frames and shadow roots, a part at a time.

        Read-only.

        Args:
            element: Read only this element.
            format: `raw` is cleaned HTML. Default: markdown.
            main: Keep only the main article.
            offset: Where to start, from an earlier answer's `nextOffset`.
            limit: The most bytes to give; 0 for all. Default: 16000.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_read",
            models.ReadResult,
            {
                "element": element,
                "format": format,
                "main": main,
                "offset": offset,
                "limit": limit,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def screenshot(
        self,
        path: str | PathLike[str] | None = None,
        *,
        format: models.ImageFormat | None = None,
        quality: int | None = None,
        full_page: bool | None = None,
        element: models.Element | int | str | None = None,
        region: models.Rect | Mapping[str, Any] | None = None,
        annotate: bool | None = None,
        tile: int | None = None,
        max_side: int | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ScreenshotResult:
        """Take a picture of the viewport, the page, an element or a region, in CSS pixels.

        Read-only.

        Args:
            path: The file to write. Without it the result has `data`.
            format: Default: by the path's extension, else png.
            quality: For JPEG, from 0 to 100. Default: 80.
            full_page: The whole page, in tiles of `maxSide`.
            element: Only this element.
            region: Only this part of the viewport.
            annotate: Draw the elements' ids on the image.
            tile: Which tile of a tall picture to take, from 1.
            max_side: The longest side of the image, up to 16000. Default: 2000.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_screenshot",
            models.ScreenshotResult,
            {
                "path": _params.path(path),
                "format": format,
                "quality": quality,
                "fullPage": full_page,
                "element": element,
                "region": _params.model(models.Rect, region),
                "annotate": annotate,
                "tile": tile,
                "maxSide": max_side,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def click(
        self,
        element: models.Element | int | str | None = None,
        *,
        x: float | None = None,
        y: float | None = None,
        rect: models.Rect | Mapping[str, Any] | None = None,
        button: models.Button | None = None,
        clicks: int | None = None,
        modifiers: int | None = None,
        highlight: bool | None = None,
        highlight_color: str | None = None,
        highlight_ms: int | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ActionResult:
        """Click an element, a point or the centre of a rectangle, and report what changed.

        An element must become visible, enabled and still within 3 s, or within `timeoutMs`, and must itself
        receive the press.

        Args:
            element: An id or a query.
            x: With `y`, a point of the viewport.
            y: With `x`, a point of the viewport.
            rect: A rectangle of the viewport; `w` and `h` may stand for `width` and `height`.
            button: Default: left.
            clicks: 2 is a double click. Default: 1.
            modifiers: Keys to hold, added up: Alt 1, Ctrl 2, Meta 4, Shift 8.
            highlight: Outline the place that was clicked.
            highlight_color: A CSS colour. Default: red.
            highlight_ms: Default: 2000.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_click",
            models.ActionResult,
            {
                "element": element,
                "x": x,
                "y": y,
                "rect": _params.model(models.Rect, rect),
                "button": button,
                "clicks": clicks,
                "modifiers": modifiers,
                "highlight": highlight,
                "highlightColor": highlight_color,
                "highlightMs": highlight_ms,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def fill(
        self,
        element: models.Element | int | str,
        text: str,
        *,
        submit: bool | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ActionResult:
        """Replace the text of a field, and read it back.

        Dates and times are ISO: `2027-03-09`, `14:30`. A value that the page cut or reformatted is shown; one
        that it rejected is an error.

        Args:
            element: An id or a query.
            text: May name secrets, as `${secret.NAME}`.
            submit: Press Enter afterwards.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_fill",
            models.ActionResult,
            {
                "element": element,
                "text": text,
                "submit": submit,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def type(
        self,
        element: models.Element | int | str | None = None,
        text: str | None = None,
        *,
        submit: bool | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ActionResult:
        """Type at the end of a field, or at the caret of the focused element.

        Args:
            element: An id or a query. Default: the focused element.
            text: May name secrets, as `${secret.NAME}`.
            submit: Press Enter afterwards.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_type",
            models.ActionResult,
            {
                "text": text,
                "element": element,
                "submit": submit,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def fill_form(
        self,
        fields: Sequence[models.FormField | Mapping[str, Any]],
        *,
        submit: models.Element | int | str | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ActionResult:
        """Set several fields of any kind in one call. It stops at the first that fails.

        Args:
            fields: A value is text, true or false for a checkbox or radio button, or the options of a select.
            submit: An element to click afterwards.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_fill_form",
            models.ActionResult,
            {
                "fields": _params.models(models.FormField, fields),
                "submit": submit,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def select(
        self,
        element: models.Element | int | str,
        options: str | Sequence[str],
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ActionResult:
        """Choose options of a select, listbox or combobox, by label or value.

        Args:
            element: An id or a query.
            options: These end up selected, and no others.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_select",
            models.ActionResult,
            {
                "element": element,
                "options": _params.many(options),
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def check(
        self,
        element: models.Element | int | str,
        checked: bool | None = None,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ActionResult:
        """Turn a checkbox, radio button or switch on or off.

        Args:
            element: An id or a query.
            checked: Default: true.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_check",
            models.ActionResult,
            {
                "element": element,
                "checked": checked,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def press_key(
        self,
        key: str,
        *,
        modifiers: int | None = None,
        element: models.Element | int | str | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ActionResult:
        """Press a key or a chord.

        Args:
            key: Such as `Enter`, `ArrowDown`, `a` or `Control+a`.
            modifiers: Keys to hold, added up: Alt 1, Ctrl 2, Meta 4, Shift 8.
            element: Focus this element first.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_press_key",
            models.ActionResult,
            {
                "key": key,
                "modifiers": modifiers,
                "element": element,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def hover(
        self,
        element: models.Element | int | str,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ActionResult:
        """Move the mouse over an element.

        Args:
            element: An id or a query.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_hover",
            models.ActionResult,
            {"element": element, "session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def focus(
        self,
        element: models.Element | int | str,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ActionResult:
        """Give an element the keyboard focus.

        Args:
            element: An id or a query.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_focus",
            models.ActionResult,
            {"element": element, "session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def drag(
        self,
        element: models.Element | int | str,
        to: models.Element | int | str | None = None,
        *,
        delta_x: float | None = None,
        delta_y: float | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ActionResult:
        """Drag an element onto another, or by a distance. Pointer and HTML5 dragging both work.

        Args:
            element: What to drag.
            to: Where to drop it.
            delta_x: Pixels to the right, from `to` or else from the start.
            delta_y: Pixels down, from `to` or else from the start.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_drag",
            models.ActionResult,
            {
                "element": element,
                "to": to,
                "deltaX": delta_x,
                "deltaY": delta_y,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def scroll(
        self,
        element: models.Element | int | str | None = None,
        *,
        delta_y: float | None = None,
        delta_x: float | None = None,
        x: float | None = None,
        y: float | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ActionResult:
        """Scroll the page, or to an element, or inside one, and show what came into view.

        Args:
            element: Alone, it is brought into view; with a delta, its content is scrolled.
            delta_y: Positive is down. Default: 300.
            delta_x: Positive is right.
            x: With `y`, the point to turn the wheel over.
            y: With `x`, the point to turn the wheel over.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_scroll",
            models.ActionResult,
            {
                "element": element,
                "deltaY": delta_y,
                "deltaX": delta_x,
                "x": x,
                "y": y,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def upload(
        self,
        element: models.Element | int | str | None = None,
        paths: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ActionResult:
        """Attach files to a file input, or through a button that opens a file chooser.

        Args:
            element: An id or a query. Default: the file chooser that is open.
            paths: The files.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_upload",
            models.ActionResult,
            {
                "paths": _params.paths(paths),
                "element": element,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def highlight(
        self,
        element: models.Element | int | str | None = None,
        *,
        rect: models.Rect | Mapping[str, Any] | None = None,
        color: str | None = None,
        duration_ms: int | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.Done:
        """Outline an element or a rectangle for a moment.

        Read-only.

        Args:
            element: An id or a query.
            rect: A rectangle of the viewport.
            color: A CSS colour. Default: red.
            duration_ms: Default: 2000.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_highlight",
            models.Done,
            {
                "element": element,
                "rect": _params.model(models.Rect, rect),
                "color": color,
                "durationMs": duration_ms,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def mouse_move(
        self,
        x: float,
        y: float,
        *,
        steps: int | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ActionResult:
        """Move the mouse to a point of the viewport.

        Args:
            x: From the left.
            y: From the top.
            steps: The number of moves on the way, up to 100. Default: 1.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_mouse_move",
            models.ActionResult,
            {
                "x": x,
                "y": y,
                "steps": steps,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def mouse_down(
        self,
        x: float | None = None,
        y: float | None = None,
        *,
        button: models.Button | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ActionResult:
        """Press a mouse button and hold it.

        Args:
            x: Default: where the mouse is.
            y: Default: where the mouse is.
            button: Default: left.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_mouse_down",
            models.ActionResult,
            {
                "x": x,
                "y": y,
                "button": button,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def mouse_up(
        self,
        x: float | None = None,
        y: float | None = None,
        *,
        button: models.Button | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ActionResult:
        """Release a mouse button.

        Args:
            x: Default: where the mouse is.
            y: Default: where the mouse is.
            button: Default: left.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_mouse_up",
            models.ActionResult,
            {
                "x": x,
                "y": y,
                "button": button,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def dismiss_overlays(
        self,
        *,
        phrases: str | Sequence[str] | None = None,
        keep: str | Sequence[str] | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.DismissOverlaysResult:
        """Close cookie banners and popups that block the page, by their refusing or closing control.

        It never accepts, subscribes or buys.

        Args:
            phrases: More names of controls that refuse or close, beside the built-in and configured ones.
            keep: Queries. An overlay that holds a match of one stays.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_dismiss_overlays",
            models.DismissOverlaysResult,
            {
                "phrases": _params.many(phrases),
                "keep": _params.many(keep),
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def batch(
        self,
        calls: Sequence[models.BatchCall | Mapping[str, Any]],
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.BatchResult:
        """Make several calls in one trip, in order. It stops at the first failure.

        Args:
            calls: At most 200.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_batch",
            models.BatchResult,
            {
                "calls": _params.models(models.BatchCall, calls),
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def act(
        self,
        instruction: str,
        *,
        executor: str | None = None,
        durable: bool | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ActResult:
        """Carry out a command in words, such as "type 'lamp' into the search field and press Enter".

        Ordinary commands need no model. What is unclear goes to the executor model, or is refused with the
        candidates.

        Args:
            instruction: One command, or several joined by "and" or "then". Quote the text to type.
            executor: The executor model, or `none`. Default: `TABD_EXECUTOR`, `TABD_MODEL` or the config's.
            durable: Give each step's element as a durable query.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_act",
            models.ActResult,
            {
                "instruction": instruction,
                "executor": executor,
                "durable": durable,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def run_agent(
        self,
        goal: str,
        *,
        id: str | None = None,
        url: str | None = None,
        category: models.Category | None = None,
        success: Sequence[models.PredicateSpec | Mapping[str, Any]] | None = None,
        schema: Mapping[str, Any] | None = None,
        planning: models.Planning | None = None,
        fallback: bool | None = None,
        recovery: bool | None = None,
        model: str | None = None,
        planner: str | None = None,
        executor: str | None = None,
        vision: str | None = None,
        max_steps: int | None = None,
        max_replans: int | None = None,
        max_vision_calls: int | None = None,
        max_tokens: int | None = None,
        snapshot_step: int | None = None,
        snapshot_max: int | None = None,
        verify_timeout_ms: int | None = None,
        verify_attempts: int | None = None,
        dismiss_overlays: bool | None = None,
        dismiss_phrases: str | Sequence[str] | None = None,
        captcha: models.CaptchaPolicy | None = None,
        captcha_command: str | None = None,
        handoff_ms: int | None = None,
        context: Sequence[models.Turn | Mapping[str, Any]] | None = None,
        save: str | PathLike[str] | None = None,
        quiet: bool | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
        on_captcha: CaptchaHandler | None = None,
    ) -> models.AgentResult:
        """Reach a goal with a planner and an executor model, proving each step on the page.

        A run that does not succeed is a result with `success: false`.

        Args:
            goal: What to do, in words. It may name secrets, as `${secret.NAME}`.
            id: A name for the run and its saved task.
            url: Where to start. Default: the current page.
            category: Steers the planner.
            success: Predicates that must all hold at the end.
            schema: A JSON Schema for the data to extract.
            planning: Default: upfront.
            fallback: Go on stepwise when upfront planning fails. Default: true.
            recovery: After a failed step, return to the last verified page. Default: true.
            model: The model for every role, such as `openai:NAME`, `anthropic:NAME` or
                `NAME@http://localhost:8080/v1`.
            planner: The model that plans.
            executor: The model that picks elements.
            vision: The model that reads screenshots, or `none`.
            max_steps: Default: 30.
            max_replans: Default: 2.
            max_vision_calls: Default: 5.
            max_tokens: For all model calls together. Default: 200000.
            snapshot_step: By how many elements a snapshot widens, from 60, when one is missing. Default: 30.
            snapshot_max: The widest snapshot. Default: 200.
            verify_timeout_ms: How long one attempt to prove a step waits. Default: 2000.
            verify_attempts: Default: 2.
            dismiss_overlays: Close overlays that block the page after a click. Default: true.
            dismiss_phrases: More names of controls that close an overlay.
            captcha: What to do at a CAPTCHA. `callback` sends the client a `browser_captcha` request. Default:
                abort.
            captcha_command: The shell command of the `command` policy. Not for a caller under a policy.
            handoff_ms: How long a person or a handler has for a CAPTCHA. Default: 120000.
            context: The `context` of an earlier result.
            save: Save a run that succeeds as this task file.
            quiet: Send no progress.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
            on_captcha: Is called at a CAPTCHA, to clear it.
        """
        return self._call(
            "browser_run_agent",
            models.AgentResult,
            {
                "goal": goal,
                "id": id,
                "url": url,
                "category": category,
                "success": _params.models(models.PredicateSpec, success),
                "schema": schema,
                "planning": planning,
                "fallback": fallback,
                "recovery": recovery,
                "model": model,
                "planner": planner,
                "executor": executor,
                "vision": vision,
                "maxSteps": max_steps,
                "maxReplans": max_replans,
                "maxVisionCalls": max_vision_calls,
                "maxTokens": max_tokens,
                "snapshotStep": snapshot_step,
                "snapshotMax": snapshot_max,
                "verifyTimeoutMs": verify_timeout_ms,
                "verifyAttempts": verify_attempts,
                "dismissOverlays": dismiss_overlays,
                "dismissPhrases": _params.many(dismiss_phrases),
                "captcha": captcha,
                "captchaCommand": captcha_command,
                "handoffMs": handoff_ms,
                "context": _params.models(models.Turn, context),
                "save": _params.path(save),
                "quiet": quiet,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
            on_captcha=on_captcha,
        )

    def new_tab(
        self,
        url: str | None = None,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.Navigation:
        """Open a tab and make it the current one.

        Args:
            url: Default: a blank page.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_new_tab",
            models.Navigation,
            {"url": url, "session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def open_urls(
        self,
        urls: str | Sequence[str],
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.OpenUrlsResult:
        """Open URLs in parallel, each in a new tab. The current tab stays.

        Args:
            urls: At most 100.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_open_urls",
            models.OpenUrlsResult,
            {
                "urls": _params.many(urls),
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def list_tabs(
        self,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ListTabsResult:
        """List the session's tabs, and the user's tabs that it could adopt.

        Read-only.

        Args:
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_list_tabs",
            models.ListTabsResult,
            {"session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def current_tab(
        self,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.CurrentTabResult:
        """Name the session's current tab.

        Read-only.

        Args:
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_current_tab",
            models.CurrentTabResult,
            {"session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def switch_tab(
        self,
        target_id: str,
        *,
        raise_: bool | None = None,
        session: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.CurrentTabResult:
        """Make a tab the current one, adopting it if it is the user's.

        Args:
            target_id: The tab's id, or a unique prefix of it.
            raise_: Also raise the tab in its window.
            session: The session, if not this browser's.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_switch_tab",
            models.CurrentTabResult,
            {"targetId": target_id, "raise": raise_, "session": session, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def close_tab(
        self,
        target_id: str | None = None,
        *,
        session: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.Done:
        """Close a tab, even one that is stuck.

        Args:
            target_id: The tab's id, or a unique prefix of it. Default: the current tab.
            session: The session, if not this browser's.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_close_tab",
            models.Done,
            {"targetId": target_id, "session": session, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def page_info(
        self,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.PageInfoResult:
        """Give the page's URL, title, size and scroll position, or its open dialog.

        Read-only.

        Args:
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_page_info",
            models.PageInfoResult,
            {"session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def handle_dialog(
        self,
        action: models.DialogAction,
        prompt_text: str | None = None,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ActionResult:
        """Answer the open alert, confirm, prompt or beforeunload dialog, and report what followed.

        Args:
            action: `accept` is OK; `dismiss` is Cancel.
            prompt_text: The answer to a prompt. Default: what the prompt suggests.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_handle_dialog",
            models.ActionResult,
            {
                "action": action,
                "promptText": prompt_text,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def execute_js(
        self,
        expression: str,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ExecuteJsResult:
        """Run JavaScript in the page and give its value.

        Promises are awaited, and top-level `await` and `return` work. A script that is still running at the
        deadline is stopped.

        Args:
            expression: An expression, or statements.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_execute_js",
            models.ExecuteJsResult,
            {
                "expression": expression,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def http_get(
        self,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        timeout: float | None = None,
        max_bytes: int | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout_ms: int | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.HttpGetResult:
        """Fetch a URL outside the browser, without its cookies. An HTTP error status is a result.

        Read-only.

        Args:
            url: An http or https URL.
            headers: Request headers. Values may name secrets.
            timeout: In seconds. Default: 20.
            max_bytes: The most of the body to keep. Default: 1 MB; at most 32 MB.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout_ms: The deadline of the call, in milliseconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_http_get",
            models.HttpGetResult,
            {
                "url": url,
                "headers": headers,
                "timeout": timeout,
                "maxBytes": max_bytes,
                "session": session,
                "targetId": target_id,
                "timeoutMs": timeout_ms,
            },
            on_progress=on_progress,
        )

    def cdp(
        self,
        method: str,
        params: Mapping[str, Any] | None = None,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.CdpResult:
        """Send one Chrome DevTools Protocol command to the tab, or for browser-wide domains to the browser.

        Args:
            method: Such as `Page.getFrameTree`.
            params: The command's params.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_cdp",
            models.CdpResult,
            {
                "method": method,
                "params": params,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def console(
        self,
        *,
        level: models.Level | None = None,
        text: str | None = None,
        all: bool | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ConsoleResult:
        """Show the console messages and uncaught errors that are new since the last look, with source-mapped
        stacks.

        Read-only.

        Args:
            level: This level and those above it. Default: all.
            text: Only messages that contain this, in any case.
            all: Also those that were shown before.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_console",
            models.ConsoleResult,
            {
                "level": level,
                "text": text,
                "all": all,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def network(
        self,
        url: str | None = None,
        *,
        method: str | None = None,
        status: Any = None,
        type: str | None = None,
        all: bool | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.NetworkResult:
        """List the requests since the last navigation, failures first.

        Read-only.

        Args:
            url: Only URLs that contain this, or that fit it if it has a `*`.
            method: Such as `POST`.
            status: Such as `404`, `5xx`, `failed` or `pending`.
            type: Such as `fetch`, which includes XHR, `document`, `script`, `image` or `websocket`.
            all: Also those of earlier pages, and static files one by one.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_network",
            models.NetworkResult,
            {
                "url": url,
                "method": method,
                "status": status,
                "type": type,
                "all": all,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def request(
        self,
        id: int,
        *,
        path: str | PathLike[str] | None = None,
        max_bytes: int | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.RequestResult:
        """Show one request: headers, timing, both bodies, and a stream's messages.

        Read-only.

        Args:
            id: As `browser_network` or an action's answer gave it.
            path: Write the whole response body to this file.
            max_bytes: The most of each body to give. Default: 100000; the text shows less.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_request",
            models.RequestResult,
            {
                "id": id,
                "path": _params.path(path),
                "maxBytes": max_bytes,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def har(
        self,
        path: str | PathLike[str],
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.WrittenFile:
        """Export the tab's requests as HAR 1.2, with secrets masked.

        Read-only.

        Args:
            path: The file to write.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_har",
            models.WrittenFile,
            {
                "path": _params.path(path),
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def inspect(
        self,
        element: models.Element | int | str,
        properties: str | Sequence[str] | None = None,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.InspectResult:
        """Say why an element looks as it does: box, styles, the rules that won, listeners and what covers it.

        Read-only.

        Args:
            element: An id or a query. It may be hidden.
            properties: The CSS properties to explain. Default: those that rules set, and the main ones.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_inspect",
            models.InspectResult,
            {
                "element": element,
                "properties": _params.many(properties),
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def vitals(
        self,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.VitalsResult:
        """Give LCP, CLS, INP and TTFB, each with the element to blame.

        Read-only.

        Args:
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_vitals",
            models.VitalsResult,
            {"session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def compare_screenshot(
        self,
        baseline: str | PathLike[str],
        *,
        diff_path: str | PathLike[str] | None = None,
        full_page: bool | None = None,
        element: models.Element | int | str | None = None,
        tolerance: int | None = None,
        threshold: float | None = None,
        update: bool | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.CompareScreenshotResult:
        """Compare the page with a baseline picture, and fail if they differ.

        A baseline that does not exist is written, except under `CI`, where that is a failure.

        Read-only.

        Args:
            baseline: A PNG or JPEG file.
            diff_path: Where to write the difference image. Default: beside the baseline, as `.diff.png`.
            full_page: The whole page, up to 16000 px.
            element: Only this element.
            tolerance: By how much a colour channel may differ, from 0 to 255. Default: 8.
            threshold: The share of pixels that may differ, from 0 to 1. Default: 0.
            update: Replace the baseline.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_compare_screenshot",
            models.CompareScreenshotResult,
            {
                "baseline": _params.path(baseline),
                "diffPath": _params.path(diff_path),
                "fullPage": full_page,
                "element": element,
                "tolerance": tolerance,
                "threshold": threshold,
                "update": update,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def pdf(
        self,
        path: str | PathLike[str],
        *,
        paper: models.Paper | None = None,
        landscape: bool | None = None,
        background: bool | None = None,
        pages: str | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.WrittenFile:
        """Print the page to a PDF file.

        Read-only.

        Args:
            path: The file to write.
            paper: Default: the page's own `@page` size, else letter.
            landscape: Turn the paper.
            background: Print background colours and images. Default: true.
            pages: Such as `1-3, 5`.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_pdf",
            models.WrittenFile,
            {
                "path": _params.path(path),
                "paper": paper,
                "landscape": landscape,
                "background": background,
                "pages": pages,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def route(
        self,
        pattern: str,
        *,
        method: str | None = None,
        status: int | None = None,
        body: Any = None,
        path: str | PathLike[str] | None = None,
        content_type: str | None = None,
        response_headers: Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
        delay_ms: int | None = None,
        fail: models.Failure | None = None,
        times: int | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.RouteResult:
        """Mock, delay, fail or add headers to the session's requests that fit a pattern. The newest route wins.

        Args:
            pattern: A part of the URL; or with `*`, the whole URL, or its path if it starts with `/`.
            method: Only requests of this method.
            status: Answer with this status. Default: 200, if there is a body.
            body: Answer with this text, or with any other value as JSON.
            path: Answer with this file.
            content_type: Default: by the body or the file's name.
            response_headers: Headers of the mocked response.
            headers: Headers to add to the request. Values may name secrets.
            delay_ms: Hold the request back for this long.
            fail: Fail the request in this way.
            times: Remove the route after this many requests.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_route",
            models.RouteResult,
            {
                "pattern": pattern,
                "method": method,
                "status": status,
                "body": body,
                "path": _params.path(path),
                "contentType": content_type,
                "responseHeaders": response_headers,
                "headers": headers,
                "delayMs": delay_ms,
                "fail": fail,
                "times": times,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def list_routes(
        self,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ListRoutesResult:
        """List the session's routes.

        Read-only.

        Args:
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_list_routes",
            models.ListRoutesResult,
            {"session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def unroute(
        self,
        id_or_pattern: int | str | None = None,
        *,
        id: int | None = None,
        pattern: str | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ListRoutesResult:
        """Remove a route, or all of them.

        Args:
            id_or_pattern: `id` if it is one, else `pattern`.
            id: The route with this id.
            pattern: The routes with this pattern.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_unroute",
            models.ListRoutesResult,
            {
                "id": id,
                "pattern": pattern,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
                **_params.given("id" if isinstance(id_or_pattern, int) else "pattern", id_or_pattern),
            },
            on_progress=on_progress,
        )

    def authenticate(
        self,
        origin: str | None = None,
        username: str | None = None,
        password: str | None = None,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.Done:
        """Answer a site's HTTP authentication from now on.

        Args:
            origin: The only origin that gets the answer. Default: that of the current page.
            username: May name secrets.
            password: May name secrets.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_authenticate",
            models.Done,
            {
                "username": username,
                "password": password,
                "origin": origin,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def emulate(
        self,
        device: str | None = None,
        *,
        viewport: models.Size | Mapping[str, Any] | None = None,
        scale: float | None = None,
        touch: bool | None = None,
        color_scheme: models.ColorScheme | None = None,
        reduced_motion: bool | None = None,
        locale: str | None = None,
        timezone: str | None = None,
        offline: bool | None = None,
        network: models.NetworkSpeed | None = None,
        cpu: float | None = None,
        user_agent: str | None = None,
        geolocation: models.Position | Mapping[str, Any] | None = None,
        reset: bool | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.Done:
        """Emulate a device, a locale or a network in the session's tabs, later ones too. What is not named stays.

        Args:
            device: Such as `iphone-15`, `pixel-8`, `ipad` or `desktop`: its viewport, scale, touch and user
                agent.
            viewport: In CSS pixels.
            scale: Device pixels for each CSS pixel.
            touch: Have a touch screen, on which clicks are taps.
            color_scheme: The preferred colour scheme.
            reduced_motion: Prefer reduced motion.
            locale: Such as `de-DE`.
            timezone: Such as `Europe/Berlin`.
            offline: Cut the network.
            network: Slow the network.
            cpu: Slow the processor by this factor.
            user_agent: The `User-Agent`.
            geolocation: The position that pages get.
            reset: Undo all emulation first.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_emulate",
            models.Done,
            {
                "device": device,
                "viewport": _params.model(models.Size, viewport),
                "scale": scale,
                "touch": touch,
                "colorScheme": color_scheme,
                "reducedMotion": reduced_motion,
                "locale": locale,
                "timezone": timezone,
                "offline": offline,
                "network": network,
                "cpu": cpu,
                "userAgent": user_agent,
                "geolocation": _params.model(models.Position, geolocation),
                "reset": reset,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def permissions(
        self,
        grant: str | Sequence[str] | None = None,
        *,
        deny: str | Sequence[str] | None = None,
        origin: str | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.Done:
        """Grant or deny permissions. What is not granted is denied, with no prompt.

        Args:
            grant: Such as `geolocation`, `notifications`, `clipboard-read`, `clipboard-write`, `camera` or
                `microphone`.
            deny: The same names.
            origin: Default: every origin in an isolated session, else that of the current page.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_permissions",
            models.Done,
            {
                "grant": _params.many(grant),
                "deny": _params.many(deny),
                "origin": origin,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def run_script(
        self,
        path: str | PathLike[str],
        *,
        params: Mapping[str, Any] | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.RunScriptResult:
        """Run a JavaScript file inside the daemon, as the body of an async function.

        Args:
            path: The script.
            params: The script's `params`.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_run_script",
            models.RunScriptResult,
            {
                "path": _params.path(path),
                "params": params,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def run_task(
        self,
        paths: str | PathLike[str] | Sequence[str | PathLike[str]],
        *,
        params: Mapping[str, Any] | None = None,
        in_session: str | None = None,
        jobs: int | None = None,
        strict: bool | None = None,
        update: bool | None = None,
        pin: bool | None = None,
        junit: str | PathLike[str] | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.RunTaskResult:
        """Run task files. All are checked before any runs; if one fails, the call does.

        Args:
            paths: Task files, or directories of `*.task.yaml`.
            params: Values for the tasks' params.
            in_session: Run in this session. Default: a fresh isolated one for each task.
            jobs: How many tasks run at once, up to 16. Default: 1.
            strict: Fail where a query would need repair.
            update: Write repairs back to the files.
            pin: Replace the `act` steps of tasks that pass with the steps that they came to.
            junit: Write a JUnit report to this file.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_run_task",
            models.RunTaskResult,
            {
                "paths": _params.paths(paths),
                "params": params,
                "inSession": in_session,
                "jobs": jobs,
                "strict": strict,
                "update": update,
                "pin": pin,
                "junit": _params.path(junit),
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def record_start(
        self,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.Done:
        """Start to record what clients and people do in the session.

        Args:
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_record_start",
            models.Done,
            {"session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def record_stop(
        self,
        path: str | PathLike[str],
        *,
        name: str | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.WrittenFile:
        """Stop recording, and save it as a task file.

        Args:
            path: The file to write, such as `login.task.yaml`.
            name: The task's name. Default: from the file's.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_record_stop",
            models.WrittenFile,
            {
                "path": _params.path(path),
                "name": name,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def identify(
        self,
        element: models.Element | int | str,
        *,
        all: bool | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.IdentifyResult:
        """Give an element's durable query, and what else is known that could find it again.

        Read-only.

        Args:
            element: An id or a query.
            all: Describe every match, without durable queries.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_identify",
            models.IdentifyResult,
            {
                "element": element,
                "all": all,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def export(
        self,
        path: str | PathLike[str],
        to: str | PathLike[str] | None = None,
        *,
        language: models.Language | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.WrittenFile:
        """Write a task as a Playwright test.

        Read-only.

        Args:
            path: The task file.
            to: The file to write. Default: beside the task, as `NAME.spec.ts` or `test_NAME.py`, unless that
                exists.
            language: Default: by the extension of `to`, else typescript.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_export",
            models.WrittenFile,
            {
                "path": _params.path(path),
                "to": _params.path(to),
                "language": language,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def trace_start(
        self,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.TraceStartResult:
        """Start to write a trace of the session's calls.

        Read-only.

        Args:
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_trace_start",
            models.TraceStartResult,
            {"session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def trace_stop(
        self,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.TraceStartResult:
        """End the session's trace.

        Read-only.

        Args:
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_trace_stop",
            models.TraceStartResult,
            {"session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def trace_show(
        self,
        trace: str | PathLike[str] | None = None,
        to: str | PathLike[str] | None = None,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.WrittenFile:
        """Turn a trace into one offline HTML page.

        Read-only.

        Args:
            trace: Default: the newest.
            to: The file to write. Default: beside the trace.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_trace_show",
            models.WrittenFile,
            {
                "trace": _params.path(trace),
                "to": _params.path(to),
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def screencast(
        self,
        *,
        quality: int | None = None,
        max_side: int | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> Stream[Frame]:
        """Receive a tab's frames on this connection, as `browser_frame` notifications, until `browser_unsubscribe`.

        A subscriber that reads too slowly skips frames, and always gets the newest.

        Read-only.

        Args:
            quality: Of the JPEG frames, from 0 to 100. Default: 70.
            max_side: The longest side of a frame, in pixels. Default: 1600.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._stream(
            "browser_screencast",
            Frame,
            {
                "quality": quality,
                "maxSide": max_side,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def pick(
        self,
        prompt: str | None = None,
        *,
        path: str | PathLike[str] | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.PickResult:
        """Ask a person to click an element, in the window or a live view, and describe it. The click does not reach
        the page.

        Read-only.

        Args:
            prompt: What to ask, such as "Which button do you mean?".
            path: The file for the element's picture. Without it the picture has `data`.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_pick",
            models.PickResult,
            {
                "prompt": prompt,
                "path": _params.path(path),
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def find_barrier(
        self,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.FindBarrierResult:
        """Say whether a CAPTCHA or a login stands in the page.

        Read-only.

        Args:
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_find_barrier",
            models.FindBarrierResult,
            {"session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def handoff(
        self,
        reason: str,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.HandoffResult:
        """Ask a person to do something in the page, such as log in, and wait until they have.

        It ends with `browser_resume`, or when the CAPTCHA or password field that the page had is gone.

        Read-only.

        Args:
            reason: What the person should do.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_handoff",
            models.HandoffResult,
            {"reason": reason, "session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def resume(
        self,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.Done:
        """End the session's hand-off, or if it has none, the only one that is waiting.

        Args:
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_resume",
            models.Done,
            {"session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def session_new(
        self,
        session: str,
        *,
        isolated: bool | None = None,
        profile: str | None = None,
        proxy: str | None = None,
        allow: str | Sequence[str] | None = None,
        deny: str | Sequence[str] | None = None,
        emulate: models.Emulate | Mapping[str, Any] | None = None,
        permissions: models.Permissions | Mapping[str, Any] | None = None,
        ephemeral: bool | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.SessionNewResult:
        """Create a session with options. Any other call creates its session with the defaults.

        Repeating the options of a session that exists is harmless; other options are an error.

        Args:
            session: The session, if not this browser's.
            isolated: Give it cookies and storage of its own, which end with it.
            profile: Run it in a browser of its own, on a named profile that persists.
            proxy: A proxy server, such as `http://user:pass@host:3128`. Needs `isolated`.
            allow: The only sites that it may reach: `host`, `*.host` or `host:port`. Implies `isolated`.
            deny: Sites that it may not reach: `host` or `*.host`. Implies `isolated`.
            emulate: As the params of `browser_emulate`.
            permissions: As the params of `browser_permissions`. Without `isolated`, it needs an `origin`.
            ephemeral: Close it when this connection ends.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_session_new",
            models.SessionNewResult,
            {
                "session": session,
                "isolated": isolated,
                "profile": profile,
                "proxy": proxy,
                "allow": _params.many(allow),
                "deny": _params.many(deny),
                "emulate": _params.model(models.Emulate, emulate),
                "permissions": _params.model(models.Permissions, permissions),
                "ephemeral": ephemeral,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def session_list(
        self,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.SessionListResult:
        """List the sessions.

        Read-only.

        Args:
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_session_list",
            models.SessionListResult,
            {"session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def session_close(
        self,
        session: str | None = None,
        *,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.Done:
        """Close a session and the tabs that it opened. Adopted tabs are released, not closed.

        Args:
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_session_close",
            models.Done,
            {"session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def connect(
        self,
        endpoint: int | str | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ConnectResult:
        """Connect to a running browser, which new sessions then use.

        One attempt is made, and it waits while the browser asks its user for approval.

        Args:
            endpoint: A port, or an http, ws or wss URL. Default: the browser that has a `DevToolsActivePort`
                file.
            headers: Headers for the handshake. Values may name secrets.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_connect",
            models.ConnectResult,
            {
                "endpoint": endpoint,
                "headers": headers,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def reconnect(
        self,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.ConnectResult:
        """Restart the connection to the attached browser, or restart the launched one.

        Args:
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_reconnect",
            models.ConnectResult,
            {"session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def disconnect(
        self,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.Done:
        """Let go of the attached browser and leave it as it was.

        Args:
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_disconnect",
            models.Done,
            {"session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def subscribe(
        self,
        events: models.EventKind | Sequence[models.EventKind] | None = None,
        *,
        all_sessions: bool | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> Stream[Event]:
        """Receive the session's events on this connection, as `browser_event` notifications.

        A subscriber that reads too slowly loses events, and is told how many.

        Read-only.

        Args:
            events: Default: all.
            all_sessions: Those of every session. Not for confined callers.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._stream(
            "browser_subscribe",
            Event,
            {
                "events": _params.many(events),
                "allSessions": all_sessions,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def get_cookies(
        self,
        url: str | None = None,
        *,
        all: bool | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.GetCookiesResult:
        """List cookies: those of the current site, or in an isolated session all of them.

        Read-only.

        Args:
            url: Those of this site.
            all: Those of every site.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_get_cookies",
            models.GetCookiesResult,
            {
                "url": url,
                "all": all,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def set_cookie(
        self,
        name: str,
        value: str,
        *,
        url: str | None = None,
        domain: str | None = None,
        path: str | None = None,
        expires: float | None = None,
        http_only: bool | None = None,
        secure: bool | None = None,
        same_site: models.SameSite | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.Done:
        """Set a cookie.

        Args:
            name: The cookie's name.
            value: May name secrets.
            url: The site that it is for. Default: the current page.
            domain: Share it with the subdomains of this domain.
            path: Default: `/`.
            expires: Seconds since 1970. Default: it ends with the browser.
            http_only: Hide it from the page's scripts.
            secure: Send it only over TLS.
            same_site: When it is sent across sites.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_set_cookie",
            models.Done,
            {
                "name": name,
                "value": value,
                "url": url,
                "domain": domain,
                "path": path,
                "expires": expires,
                "httpOnly": http_only,
                "secure": secure,
                "sameSite": same_site,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def clear_cookies(
        self,
        name: str | None = None,
        *,
        url: str | None = None,
        all: bool | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.Done:
        """Delete cookies: those of the current site, or in an isolated session all of them.

        Args:
            name: Only those of this name.
            url: Those of this site.
            all: Those of every site.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_clear_cookies",
            models.Done,
            {
                "name": name,
                "url": url,
                "all": all,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def get_storage(
        self,
        key: str | None = None,
        *,
        area: models.StorageArea | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.GetStorageResult:
        """List the current page's web storage.

        Read-only.

        Args:
            key: Only this key.
            area: Default: local.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_get_storage",
            models.GetStorageResult,
            {
                "key": key,
                "area": area,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def set_storage(
        self,
        key: str,
        value: str,
        *,
        area: models.StorageArea | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.Done:
        """Set a key of the current page's web storage.

        Args:
            key: The key.
            value: May name secrets.
            area: Default: local.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_set_storage",
            models.Done,
            {
                "key": key,
                "value": value,
                "area": area,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def clear_storage(
        self,
        key: str | None = None,
        *,
        area: models.StorageArea | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.Done:
        """Delete a key, or all, of the current page's web storage.

        Args:
            key: Default: every key.
            area: Default: local.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_clear_storage",
            models.Done,
            {
                "key": key,
                "area": area,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def save_state(
        self,
        path: str | PathLike[str],
        *,
        all: bool | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.SaveStateResult:
        """Save a login, as a Playwright `storageState` file that only its owner can read.

        It covers the current site, or in an isolated session every site.

        Read-only.

        Args:
            path: The file to write.
            all: Cover every site.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_save_state",
            models.SaveStateResult,
            {
                "path": _params.path(path),
                "all": all,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def load_state(
        self,
        path: str | PathLike[str],
        *,
        all: bool | None = None,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.SaveStateResult:
        """Load a login from a Playwright `storageState` file.

        In a session that shares its logins and is on a site, it covers only that site.

        Args:
            path: The file to read.
            all: Cover every site in the file.
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_load_state",
            models.SaveStateResult,
            {
                "path": _params.path(path),
                "all": all,
                "session": session,
                "targetId": target_id,
                "timeoutMs": _params.milliseconds(timeout),
            },
            on_progress=on_progress,
        )

    def status(
        self,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.StatusResult:
        """Describe the daemon, its browsers and sessions, and the current page. It never waits on a page.

        Read-only.

        Args:
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_status",
            models.StatusResult,
            {"session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )

    def stop(
        self,
        *,
        session: str | None = None,
        target_id: str | None = None,
        timeout: float | None = None,
        on_progress: ProgressHandler | None = None,
    ) -> models.StopResult:
        """Close the browsers that tabd launched, saving their cookies, and end the daemon.

        It names the sessions that lose tabs or storage. Their options, routes and recordings are kept.

        Args:
            session: The session, if not this browser's.
            target_id: The tab to act on, or a unique prefix of its id. Default: the session's current tab.
            timeout: The deadline of the call, in seconds.
            on_progress: Gets each progress message.
        """
        return self._call(
            "browser_stop",
            models.StopResult,
            {"session": session, "targetId": target_id, "timeoutMs": _params.milliseconds(timeout)},
            on_progress=on_progress,
        )
