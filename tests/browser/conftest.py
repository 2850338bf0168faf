import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from pages import Tab
from processes import in_ci, serving

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def browser():
    names = os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        (pytest.fail if in_ci() else pytest.skip)("no Chromium: install it, or set CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="session")
def server(browser):
    with serving() as url:
        yield url


@pytest.fixture
def context(browser):
    """A fresh profile. A console error or a request to another host fails the test."""
    context = browser.new_context(viewport={"width": 1366, "height": 768})
    context.faults = faults = []
    local = "http://127.0.0.1:", "blob:", "data:"
    context.on(
        "request", lambda request: request.url.startswith(local) or faults.append(request.url)
    )
    context.on("console", lambda message: message.type == "error" and faults.append(message.text))
    context.on("weberror", lambda error: faults.append(error.error.stack))
    yield context
    found = list(faults)
    context.close()
    assert found == []


@pytest.fixture
def visit(context, server):
    """Open a page, of the shared server unless a whole URL is given, in a new tab."""
    return lambda path="": Tab(context.new_page(), path if "://" in path else server + path)
