"""tests/e2e/clients/python-client.test.js starts the daemon and the shop, and names them in the environment."""

import os
import subprocess
import tempfile
from pathlib import Path

import pytest

from tabd import Browser


@pytest.fixture(scope="session", autouse=True)
def _private_daemon():
    assert os.environ.get("TABD_SOCKET"), "run these through tests/e2e/clients/python-client.test.js"


@pytest.fixture
def shop():
    return os.environ["SHOP_URL"]


@pytest.fixture
def browser():
    with Browser(isolated=True) as browser:
        yield browser


@pytest.fixture
def show(browser, tmp_path):
    """Opens HTML in `browser`."""

    def show(html):
        (tmp_path / "page.html").write_text(f"<!doctype html><meta charset=utf-8>{html}", "utf-8")
        return browser.goto((tmp_path / "page.html").as_uri())

    return show


@pytest.fixture
def own_socket(monkeypatch):
    """A socket path, with a home beside it, on which nothing listens yet."""
    binary = os.environ["TABD_BIN"]
    with tempfile.TemporaryDirectory(prefix="tabd-py-") as home:
        path = Path(home, "tabd.sock")
        monkeypatch.setenv("TABD_HOME", home)
        monkeypatch.setenv("TABD_SOCKET", str(path))
        env = dict(os.environ)
        yield path
        if path.exists():
            subprocess.run([binary, "stop"], env=env, capture_output=True, check=False)
