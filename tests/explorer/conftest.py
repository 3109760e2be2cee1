import os
import shutil
import threading
from contextlib import contextmanager

import httpx
import pytest

from ontostore.explorer.server import Server

# Without these, Chromium tries to reach its maker's servers.
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def serving(store, **options):
    server = Server(store, **options)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield server.url.rstrip("/")
    finally:
        server.stop()
        thread.join()


@pytest.fixture
def server_options():
    return {}


@pytest.fixture
def url(store, server_options):
    with serving(store, **server_options) as address:
        yield address


@pytest.fixture
def client(url):
    with httpx.Client(base_url=url, timeout=60, trust_env=False) as opened:
        yield opened


def program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This browser test needs {names[0]} on the PATH")
    return path


@pytest.fixture(scope="module")
def browser():
    path = program("chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=QUIET) as launched:
        yield launched


@pytest.fixture
def page(browser, url):
    """A page on which a script error, a breach of the content security policy or a request elsewhere fails the test."""
    faults = []
    with browser.new_context(base_url=url, viewport={"width": 1280, "height": 800}) as context:
        context.add_init_script("try { localStorage['ontostore author'] ??= 'tester' } catch {}")
        opened = context.new_page()
        opened.on("pageerror", faults.append)
        opened.on("console", lambda message: "Failed to load resource" in message.text or faults.append(message.text))
        opened.on(
            "request", lambda sent: sent.url.removeprefix("blob:").startswith(f"{url}/") or faults.append(sent.url)
        )
        yield opened
    assert faults == []
