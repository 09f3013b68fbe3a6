"""Runs the async core for blocking callers, on an event loop in a thread of its own."""

import asyncio
import functools
import os
import queue
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

from tabd._callbacks import Invoke

T = TypeVar("T")


@functools.cache
def _get_event_loop(process: int) -> asyncio.AbstractEventLoop:
    """One for each process, since a thread does not survive a fork."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name=f"tabd-{process}", daemon=True).start()
    return loop


_loop_start_lock = threading.Lock()


def block_on(work: Callable[[Invoke], Coroutine[Any, Any, T]]) -> T:
    """Wait for `work`, and meanwhile run on this thread the handlers that it invokes. Ctrl-C cancels it."""
    callback_queue: queue.SimpleQueue[tuple[Callable[[], object], Future[None]] | None] = queue.SimpleQueue()

    async def invoke(handler: Callable[[Any], object], argument: Any) -> None:
        done: Future[None] = Future()
        callback_queue.put((functools.partial(handler, argument), done))
        await asyncio.wrap_future(done)

    with _loop_start_lock:
        loop = _get_event_loop(os.getpid())
    outcome = asyncio.run_coroutine_threadsafe(work(invoke), loop)
    try:
        outcome.add_done_callback(lambda _: callback_queue.put(None))
        for callback, done in iter(callback_queue.get, None):
            if done.set_running_or_notify_cancel():
                callback()
                done.set_result(None)
        return outcome.result()
    finally:
        outcome.cancel()
