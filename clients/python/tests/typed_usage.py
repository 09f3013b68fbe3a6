"""Never run: mypy checks that a user's code gets these types."""

from typing import assert_type

import tabd


def blocking(browser: tabd.Browser) -> None:
    link = assert_type(browser.find("role=link"), tabd.Element)
    assert_type(browser.click(link).outcome, tabd.Outcome)
    assert_type(browser.expect(link).to_exist(), tabd.Verdict)
    assert_type(next(browser.subscribe()), tabd.Event)
    assert_type(tabd.Agent(browser, max_steps=3).conversation().run("buy"), tabd.AgentResult)
    browser.read(format="pdf")  # type: ignore[arg-type]


async def awaited(browser: tabd.AsyncBrowser) -> None:
    assert_type(await browser.goto("localhost"), tabd.Navigation)
    assert_type(await browser.expect("role=link").to_have_count(2), tabd.Verdict)
    assert_type(await tabd.Agent(browser).conversation().run(tabd.Task("buy")), tabd.AgentResult)
