import asyncio
import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import tabd
from tabd import AsyncBrowser, Browser


def test_the_main_job(browser, shop, tmp_path):
    assert browser.goto(shop).status == 200
    snap = browser.snapshot()
    logo = snap.elements[0]
    assert (logo.text, logo.visual_cues.is_clickable, logo.in_viewport) == ("Nook", True, True)
    assert logo.bbox.y >= 0
    snap.save(tmp_path / "snap.json")
    assert tabd.Snapshot.model_validate_json((tmp_path / "snap.json").read_text()) == snap
    assert json.loads((tmp_path / "snap.json").read_text())["elements"][0]["inViewport"] is True
    browser.expect("role=listitem").to_have_count(8)

    result = browser.click(browser.find("role=link text~'oak'"))
    assert result.url_changed
    assert result.outcome in {"navigated", "dom_updated"}
    assert str(result).startswith("clicked")
    assert browser.wait_for("role=heading", timeout=5).element.text == "Oak chair"
    assert "# Oak chair" in browser.read(format="markdown").content


def test_the_main_job_with_asyncio(shop):
    async def job():
        async with AsyncBrowser(isolated=True) as browser:
            await browser.goto(shop)
            await browser.click(await browser.find("role=link text~'oak'"))
            await browser.expect("role=heading").to_have_text("Oak chair")
            responses = await asyncio.gather(*(browser.execute_js(f"{n} * 2") for n in range(20)))
            assert [response.value for response in responses] == list(range(0, 40, 2))

    asyncio.run(job())


def test_threads_share_a_browser(browser):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: browser.execute_js(f"{n} + 1").value, range(20))) == list(range(1, 21))


def test_elements_go_wherever_an_id_does(browser, show):
    show("<input title=Name><input type=checkbox title=Gift><select title=Size><option>S<option>L</select>")
    name, gift = browser.find("Name"), browser.find("Gift")
    browser.fill_form([tabd.FormField(element=name, value="Zoë"), {"element": gift, "value": True}])
    browser.type(name, "!")
    browser.select("Size", "L")
    browser.expect(name).to_have_value("Zoë!")
    browser.expect(gift).to_be_checked()
    browser.expect(gift).to_be_visible()
    browser.expect("Size").to_exist()
    browser.expect("role=dialog").not_to_exist()
    assert browser.wait_for("has_value", [name, "Zoë!"]).text
    assert browser.call("browser_inspect", {"element": name})["element"]["id"] == name.id


def test_nested_params_are_snake_case():
    with Browser(isolated=True, emulate={"color_scheme": "dark", "viewport": tabd.Size(width=500, height=400)}) as dark:
        assert dark.execute_js("[innerWidth, matchMedia('(prefers-color-scheme: dark)').matches]").value == [500, True]


def test_paths_resolve_against_the_current_directory(browser, show, tmp_path, monkeypatch):
    show("<input type=file aria-label=File>")
    monkeypatch.chdir(tmp_path)
    screenshot = browser.screenshot("shot.png")
    assert screenshot.path == str(tmp_path / "shot.png")
    browser.upload("File", Path("shot.png"))
    assert browser.execute_js("document.querySelector('input').files[0].name").value == "shot.png"
    browser.screenshot().save("copy.png")
    assert screenshot.to_bytes()[:4] == Path("copy.png").read_bytes()[:4] == b"\x89PNG"


def test_errors_have_a_type_a_hint_and_evidence(browser, show):
    show("<button>Save</button><button>Save</button>")
    with pytest.raises(tabd.AmbiguousError, match="hint: use an id") as caught:
        browser.click("Save")
    assert caught.value.kind == "ambiguous"
    assert browser.click(caught.value.candidates[1]).element.id == caught.value.candidates[1].id
    assert pickle.loads(pickle.dumps(caught.value)).hint == caught.value.hint

    with pytest.raises(tabd.ExpectationFailedError) as caught:
        browser.expect("role=button").to_have_count(3, timeout=0.1)
    assert caught.value.evidence["actual"] == "it matches 2"
    assert caught.value.evidence["duration_ms"] < 4000


@pytest.mark.parametrize(
    ("invalid_call", "cause"),
    [
        (lambda browser: browser.snapshot(timeout=-1), "`timeout` must be"),
        (lambda browser: browser.click(object()), "object has no form in JSON"),
        (lambda browser: browser.click(x=float("nan"), y=1), "Out of range float"),
        (lambda browser: browser.execute_js("'\ud800'"), "surrogates"),
        (lambda browser: browser.emulate(viewport={"width": 1}), "Size: height: Field required"),
        (lambda browser: browser.emulate(viewport={"width": 1, "height": 1, "depth": 1}), "depth"),
        (lambda browser: browser.screenshot(3), "expected a path"),
        (lambda browser: browser.read(format="pdf"), "`format`"),
        (lambda browser: browser.call("browser_clack"), "no method"),
        (lambda browser: browser.run_agent("buy", captcha="callback"), "needs `on_captcha`"),
    ],
)
def test_bad_input_is_named(invalid_call, cause):
    with Browser() as browser:
        with pytest.raises(tabd.InvalidParamsError, match=cause):
            invalid_call(browser)
        assert browser.status().pid


def test_large_messages(browser):
    assert len(browser.execute_js(f"'{'x' * 2_000_000}'").value) == 2_000_000
    with pytest.raises(tabd.TooLargeError):
        browser.execute_js(" " * (17 << 20))
    assert browser.execute_js("1").value == 1
