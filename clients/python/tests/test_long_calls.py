"""Progress, cancellation, events and frames."""

import asyncio
import signal
import threading

import pytest

import tabd
from tabd import AsyncBrowser, Browser
from tabd._feed import MAX_WAITING_EVENTS, Feed


@pytest.fixture
def script(tmp_path):
    path = tmp_path / "count.js"
    path.write_text("onUpdate('one'); onUpdate('two'); return params.n + 1")
    return path


def test_progress_runs_on_the_calling_thread_and_may_call(browser, script):
    received = []

    def record_progress(message):
        received.append((message, threading.current_thread(), browser.execute_js("7").value))

    assert browser.run_script(script, params={"n": 1}, on_progress=record_progress).value == 2
    assert received == [("one", threading.current_thread(), 7), ("two", threading.current_thread(), 7)]


def test_progress_may_be_a_coroutine(script):
    async def job():
        received = asyncio.Queue()
        async with AsyncBrowser() as browser:
            await browser.run_script(script, params={"n": 1}, on_progress=received.put)
        return [received.get_nowait(), received.get_nowait()]

    assert asyncio.run(job()) == ["one", "two"]


def test_ctrl_c_cancels_the_call_in_the_daemon(browser, show):
    show("<h1>Log in</h1>")
    with browser.subscribe("handoff") as events:

        def press_ctrl_c():
            events.next(timeout=20)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

        threading.Thread(target=press_ctrl_c).start()
        with pytest.raises(KeyboardInterrupt):
            browser.handoff("Log in")
        assert events.next(timeout=20).data["state"] == "ended"
    assert browser.execute_js("1").value == 1


def test_a_cancelled_task_cancels_the_call_in_the_daemon(shop):
    async def job():
        async with AsyncBrowser() as browser, await browser.subscribe("handoff") as events:
            await browser.goto(shop)
            waiting = asyncio.create_task(browser.handoff("Log in"))
            assert (await anext(events)).data["state"] == "started"
            waiting.cancel()
            with pytest.raises(asyncio.CancelledError):
                await waiting
            assert (await events.next(timeout=20)).data["state"] == "ended"

    asyncio.run(job())


def test_closing_ends_a_call_under_way():
    async def job():
        async with AsyncBrowser("kept") as browser:
            waiting = asyncio.create_task(browser.wait(20))
            await asyncio.create_task(browser.status())
        with pytest.raises(tabd.CancelledError, match="closed during the call"):
            await waiting

    asyncio.run(job())


def test_events_iterate_until_closed(browser, shop):
    with browser.subscribe(["navigation"]) as events:
        with pytest.raises(tabd.TimeoutError, match="no event came"):
            events.next(timeout=0)
        page = browser.goto(shop)
        event = next(each for each in events if each.data["url"] == page.url)
        assert (event.event, event.session, event.target_id) == ("navigation", browser.session, page.target_id)
    assert (list(events), events.ended) == ([], "closed")


def test_frames_end_with_their_tab(browser, show):
    page = show("<h1>Live</h1>")
    with Browser(browser.session, observer=True) as watcher, watcher.screencast() as frames:
        assert frames.next(timeout=20).to_bytes()[:2] == b"\xff\xd8"
        browser.close_tab(page.target_id)
        while frames.next(timeout=20):
            pass
        assert frames.ended


def test_a_slow_reader_receives_a_lost_event():
    feed = Feed()
    for n in range(MAX_WAITING_EVENTS + 3):
        feed.add_event({"n": n})
    assert asyncio.run(feed.take()) == {"event": "lost", "data": {"count": 3}}
    assert asyncio.run(feed.take()) == {"n": 3}
