"""Sessions, and finding, starting and losing the daemon."""

import asyncio
import json
import os
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import tabd
from tabd import AsyncBrowser, Browser
from tabd._daemon import socket_path


def sessions(browser):
    return {each.session for each in browser.session_list().sessions}


def test_an_unnamed_session_closes_with_its_browser_and_a_named_one_stays(browser, monkeypatch):
    with Browser() as own:
        assert own.session in sessions(browser) - {browser.session}
    assert own.session not in sessions(browser)
    with pytest.raises(tabd.InvalidParamsError, match="closed"):
        own.status()

    monkeypatch.setenv("TABD_SESSION", "named")
    with Browser() as named:
        named.execute_js("window.kept = 5")
    assert browser.execute_js("kept", session="named").value == 5


def test_an_unnamed_session_closes_when_its_process_dies(browser):
    program = "import os, tabd; b = tabd.Browser(); b.status(); print(b.session, flush=True); os._exit(0)"
    with browser.subscribe("session", all_sessions=True) as events:
        name = subprocess.check_output([sys.executable, "-c", program], text=True).strip()
        while (event := events.next(timeout=20)).session != name or event.data["change"] != "closed":
            pass
    assert name not in sessions(browser)


def test_an_element_from_before_a_new_start_is_refused():
    with Browser() as browser:
        kept = browser.goto("data:text/html,<button>Keep</button>").elements[0]
        browser.session_close()
        other = browser.goto("data:text/html,<button>Delete</button>").elements[0]
        assert kept.id == other.id
        with pytest.raises(tabd.StaleError):
            browser.click(kept)
        assert browser.click(other).element.text == "Delete"


def test_a_closed_session_comes_back_with_its_options(browser):
    browser.session_close()
    assert [each.isolated for each in browser.session_list().sessions if each.session == browser.session] == [True]


def test_the_environment_gives_policy_and_secrets(shop, monkeypatch):
    monkeypatch.setenv("TABD_SECRET_WORD", "plum-harbour")
    monkeypatch.setenv("TABD_ORIGINS_WORD", shop.rstrip("/"))
    with Browser() as browser:
        browser.goto(shop)
        browser.fill("role=searchbox", "${secret.WORD}")
        assert browser.execute_js("document.querySelector('input').value.length").value == len("plum-harbour")
    monkeypatch.setenv("TABD_DENY", "127.0.0.1")
    with Browser() as browser, pytest.raises(tabd.DeniedError):
        browser.goto(shop)


def test_starts_the_daemon_from_the_path_and_again_after_it_stops(own_socket, monkeypatch):
    (own_socket.parent / "tabd").symlink_to(os.environ["TABD_BIN"])
    monkeypatch.delenv("TABD_BIN")
    monkeypatch.setenv("PATH", f"{own_socket.parent}:{os.environ['PATH']}")

    async def job():
        async with AsyncBrowser() as browser:
            first = await browser.status()
            assert first.socket == str(own_socket)
            # Blocking, so that the event loop has no chance to see the connection end.
            subprocess.run(["tabd", "stop"], check=True)  # noqa: ASYNC221
            second = await browser.status()
            await browser.stop()
            assert len({first.pid, second.pid, (await browser.status()).pid}) == 3

    asyncio.run(job())


def test_a_call_that_loses_the_daemon_is_not_repeated(own_socket, tmp_path):
    script = tmp_path / "once.js"
    script.write_text("onUpdate('started'); await browser.wait({ seconds: 20 })")
    with Browser() as browser:
        pid, events, starts = browser.status().pid, browser.subscribe("tab"), []

        def kill(message):
            starts.append(message)
            os.kill(pid, signal.SIGKILL)

        with pytest.raises(tabd.DaemonGoneError, match="outcome is unknown"):
            browser.run_script(script, on_progress=kill)
        with pytest.raises(tabd.DaemonGoneError, match="subscribe again"):
            list(events)
        assert browser.status().pid != pid
        assert starts == ["started"]


def test_a_missing_binary_is_named(own_socket, monkeypatch):
    monkeypatch.setenv("TABD_BIN", "/no/such/tabd")
    with pytest.raises(tabd.DaemonGoneError, match="cannot run /no/such/tabd"), Browser():
        pass


def test_a_socket_of_another_user_is_refused(own_socket, monkeypatch):
    own_socket.touch()
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    with pytest.raises(tabd.DaemonGoneError, match=r"tabd\.sock belongs to another user"):
        Browser().status()


def test_where_the_socket_is(tmp_path, monkeypatch):
    monkeypatch.setenv("TABD_SOCKET", "/tmp/" + "x" * 100)
    with pytest.raises(tabd.DaemonGoneError, match="too long"):
        socket_path()
    monkeypatch.setenv("TABD_SOCKET", "")
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    assert socket_path() == tmp_path / "tabd/tabd.sock"
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path / "missing"))
    assert socket_path() == Path(f"/tmp/tabd-{os.geteuid()}/tabd.sock")


def test_a_newer_daemon_is_understood(own_socket):
    page = {"text": "", "url": "about:blank", "title": "", "content": "", "length": 0}
    responses = {
        "browser_hello": {"result": {}},
        "browser_read": {"result": {**page, "format": "braille", "wordCount": 0}},
        "browser_reload": {"error": {"message": "try later", "data": {"kind": "busy", "retryIn": 3}}},
    }

    def serve(listener):
        with listener, listener.accept()[0] as stream, stream.makefile("rw") as lines:
            for request in map(json.loads, lines):
                print(json.dumps({"method": "browser_news", "params": {}}), file=lines)
                print(json.dumps({"id": request["id"], **responses[request["method"]]}), file=lines, flush=True)

    server = threading.Thread(target=serve, args=[socket.create_server(str(own_socket), family=socket.AF_UNIX)])
    server.start()
    with Browser("named") as browser:
        result = browser.read()
        assert (result.format, result.model_dump()["wordCount"]) == ("braille", 0)
        with pytest.raises(tabd.TabdError) as caught:
            browser.reload()
        assert (caught.value.kind, caught.value.evidence) == ("busy", {"retry_in": 3})
    server.join()
