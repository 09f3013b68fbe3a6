"""The scripted model in TABD_MODEL always plans one click on "Greet". python-client.test.js counts its calls."""

import asyncio
import os
import threading

import pytest

import tabd
from tabd import Agent, AsyncBrowser, Task

GREETED = [{"predicate": "has_text", "args": ["Hello"]}]
SOLVE = "document.querySelector('.g-recaptcha').remove()"


@pytest.fixture
def page():
    return os.environ["PAGES_URL"] + "/greet.html"


@pytest.fixture
def captcha_url():
    return os.environ["PAGES_URL"] + "/captcha.html"


def test_act_needs_no_model(browser, shop):
    browser.goto(shop)
    result = browser.act("type 'mug' into the search field")
    assert ([step.method for step in result.steps], result.model_calls) == (["fill"], 0)
    browser.expect("role=listitem").to_have_count(1)


def test_a_task_is_verified_and_saved(browser, page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    progress = []
    agent = Agent(browser, id="of the agent", on_progress=progress.append)
    result = agent.run(Task("Greet", id="greet", url=page, success=GREETED), save="greet.task.yaml")
    assert (result.id, result.success, result.verified, result.tokens_used.total) == ("greet", True, True, 120)
    assert result.saved == str(tmp_path / "greet.task.yaml")
    assert progress


def test_a_conversation_keeps_its_context(browser, page):
    chat = Agent(browser, url=page).conversation()
    chat.run("Greet Ada")
    chat.run("Greet her again")
    assert [turn.goal for turn in chat.context] == ["Greet Ada", "Greet her again"]
    chat.clear()
    assert chat.context == []


def test_a_captcha_handler_runs_on_the_calling_thread(browser, captcha_url):
    seen = []

    def solve(captcha):
        seen.append((captcha.kind, captcha.url, threading.current_thread()))
        browser.execute_js(SOLVE, target_id=captcha.target_id)

    assert Agent(browser, on_captcha=solve).run("Greet", url=captcha_url, success=GREETED).success
    assert seen == [("recaptcha", captcha_url, threading.current_thread())]


def fail_captcha(_):
    raise LookupError("no one is there")


def test_what_a_captcha_handler_raises_comes_out_of_the_run(browser, captcha_url):
    with pytest.raises(LookupError, match="no one is there"):
        Agent(browser).run("Greet", url=captcha_url, on_captcha=fail_captcha)


def test_conversations_and_captchas_with_asyncio(captcha_url):
    async def job():
        async with AsyncBrowser(isolated=True) as browser:
            agent = Agent(browser, url=captcha_url)
            chat = agent.conversation()
            assert (await chat.run("Greet", on_captcha=lambda _: browser.execute_js(SOLVE))).success
            assert [turn.goal for turn in chat.context] == ["Greet"]

            with pytest.raises(LookupError, match="no one is there"):
                await agent.run("Greet", on_captcha=fail_captcha)
            never_solved = await agent.run("Greet", on_captcha=lambda _: asyncio.Event().wait(), handoff_ms=100)
            assert (never_solved.success, never_solved.ending) == (False, "captcha")

    asyncio.run(job())


def test_with_no_model_the_error_says_how_to_set_one(monkeypatch):
    monkeypatch.delenv("TABD_MODEL")
    with tabd.Browser() as browser, pytest.raises(tabd.ModelError, match="TABD_MODEL"):
        Agent(browser).run("Greet")
