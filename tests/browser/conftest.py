"""The browser, the server and the profiles that the browser tests share."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from processes import in_ci, serving
from tabs import Tab

expect.set_options(timeout=30_000)

# The headless shell is Chromium with no window around the page, and opens one in half the time.
PROGRAMS = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
# No page lives long enough to repay the optimising compilers, which take a quarter of its start.
OPTIONS = ["--js-flags=--no-maglev --no-turbofan"]
LAPTOP = {"width": 1366, "height": 768}
LOCAL = "http://127.0.0.1:", "blob:", "data:"


@pytest.fixture(scope="session")
def browser():
    names = os.environ.get("CHROMIUM", ""), *PROGRAMS
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        (pytest.fail if in_ci() else pytest.skip)("no Chromium: install it, or set CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OPTIONS)


@pytest.fixture(scope="session")
def server(browser):
    with serving() as url:
        yield url


def new_profile(browser):
    """Its `faults` are its console's errors and its requests to other hosts."""
    context = browser.new_context(viewport=LAPTOP)
    context.faults = faults = []
    context.on(
        "request", lambda request: request.url.startswith(LOCAL) or faults.append(request.url)
    )
    context.on("console", lambda message: message.type == "error" and faults.append(message.text))
    context.on("weberror", lambda error: faults.append(error.error.stack))
    return context


@pytest.fixture
def context(browser):
    """A fresh profile, for a test that alters it. A fault fails the test."""
    context = new_profile(browser)
    yield context
    found = list(context.faults)
    context.close()
    assert found == []


@pytest.fixture(scope="session")
def _shared_profile(browser):
    return new_profile(browser)


@pytest.fixture
def _used_page(_shared_profile, server):
    """A tab that earlier tests have used on the shared server, with all that they stored wiped.

    It has compiled Bokeh's scripts already, and so opens a page much sooner than a new tab does.
    """
    context = _shared_profile

    def only_page():
        first, *others = context.pages or [context.new_page()]
        for other in others:
            other.close()
        return first

    yield only_page()
    found, page = list(context.faults), only_page()
    # Our pages write to storage as they close, so it is wiped from a file that has no script.
    page.goto(server + "favicon.ico")
    page.evaluate("localStorage.clear(); sessionStorage.clear()")
    page.set_viewport_size(LAPTOP)
    page.mouse.move(0, 0)
    context.clear_cookies()
    context.clear_permissions()
    context.faults.clear()
    assert found == []


@pytest.fixture
def visit(request, server):
    """Open a page in a tab of its own. A fault fails the test.

    The page is the shared server's, unless a whole URL is given. If one is, or if the test asks
    for `context`, the tab is in that fresh profile.
    """
    used = []

    def visit(path=""):
        if "://" in path or "context" in request.fixturenames:
            page = request.getfixturevalue("context").new_page()
        elif used:
            page = used[0].context.new_page()
        else:
            used.append(page := request.getfixturevalue("_used_page"))
        return Tab(page, path if "://" in path else server + path)

    return visit
