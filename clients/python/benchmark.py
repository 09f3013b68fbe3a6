"""What the client adds to a call over a raw socket, against the daemon that the environment names."""

import asyncio
import json
import socket
import statistics
import time
from pathlib import Path

from tabd import AsyncBrowser, Browser

RUNS = 1000
SHOP = Path(__file__).resolve().parents[2] / "examples/shop/index.html"
CALLS = {"execute_js": {"expression": "1"}, "snapshot": {}}


async def compare(browser, async_browser, raw, name, params):
    request = {"jsonrpc": "2.0", "id": 1, "method": f"browser_{name}", "params": {"session": browser.session, **params}}
    times = {"raw": [], "sync": [], "async": []}
    # Interleaved, so that a change in system load affects all three modes equally.
    for _ in range(RUNS):
        for mode, durations in times.items():
            started = time.perf_counter()
            if mode == "raw":
                print(json.dumps(request), file=raw, flush=True)
                assert "result" in json.loads(raw.readline())
            elif mode == "sync":
                getattr(browser, name)(**params)
            else:
                await getattr(async_browser, name)(**params)
            durations.append((time.perf_counter() - started) * 1000)
    base, blocking, awaited = map(statistics.median, times.values())
    print(f"{name}: raw {base:.2f} ms, Browser +{blocking - base:.2f} ms, AsyncBrowser +{awaited - base:.2f} ms")


async def main():
    with Browser() as browser, socket.socket(socket.AF_UNIX) as stream:
        browser.goto(SHOP.as_uri())
        stream.connect(browser.status().socket)
        async with AsyncBrowser(browser.session) as async_browser:
            for name, params in CALLS.items():
                await compare(browser, async_browser, stream.makefile("rw", encoding="utf-8"), name, params)


asyncio.run(main())
