"""Pages behind a proxy's prefix, sessions that no page made, and pages of other sites."""

import re
import socket
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from processes import serving
from tabs import Line, Tab

PREFIX = b"/user/ann/proxy/"


def token_in(html):
    return re.search(r'"token":\s*"([^"]+)"', html)[1]


def in_background(function, *arguments):
    threading.Thread(target=function, args=arguments, daemon=True).start()


@contextmanager
def proxy_to(url):
    """Yields the address of a proxy that strips PREFIX. Any other path finds no page."""

    def stripped(line):
        path = b"/" + line[2].removeprefix(PREFIX) if line[2].startswith(PREFIX) else b"/un/known"
        return b"%s %s HTTP" % (line[1], path)

    def pump(source, target):
        with suppress(OSError), source:
            while data := source.recv(65536):
                target.sendall(re.sub(rb"^(GET|POST) (\S+) HTTP", stripped, data))
            target.shutdown(socket.SHUT_RDWR)

    def accept():
        with suppress(OSError):
            while near := listener.accept()[0]:
                far = socket.create_connection(("127.0.0.1", urlsplit(url).port))
                in_background(pump, near, far)
                in_background(pump, far, near)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        in_background(accept)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}{PREFIX.decode()}"


@pytest.fixture(scope="module")
def guarded(browser):
    with serving("--password", "acorn") as url, proxy_to(url) as address:
        yield address


def sign_in(context, url):
    tab = Tab(context.new_page())
    tab.page.goto(url)
    tab.field("Password").press_sequentially("acorn\n")
    expect(tab.field("Input")).to_be_visible()
    return tab


def test_behind_a_prefix_the_password_and_the_links_stay_inside_it(context, guarded):
    tab = sign_in(context, guarded + "workbench/")
    assert tab.page.url == guarded + "workbench"
    targets = tab("header nav a").evaluate_all("links => links.map(link => link.href)")
    assert guarded + "lessons" in targets
    assert all(target.startswith(guarded) for target in targets)
    tab.page.get_by_role("link", name="Pebbles").click()
    expect(tab(".pebble").first).to_be_visible()


def test_a_session_made_by_its_websocket_needs_no_internet(context, server):
    """As when one worker sends the page and another gets the websocket."""
    context.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())
    # A token is good for every page, and each page keeps its own sessions.
    token = token_in(context.request.get(server + "pebbles").text())
    context.add_init_script(
        f"""window.WebSocket = class extends WebSocket {{
          constructor(url) {{ super(url, ["bokeh", "{token}"]); }}
        }}"""
    )
    with proxy_to(server) as url, context.new_page() as page:
        with page.expect_response(f"{url}static/**/loading.css*"):
            Tab(page, url + "workbench")
        expect(page.get_by_role("link", name="Workbench")).to_have_attribute("aria-current", "page")


def test_behind_a_prefix_it_reconnects_to_its_own_session(context, guarded):
    tab = sign_in(context, guarded + "workbench")
    line = Line(tab.page)
    tab.page.reload()
    tab.type("Input", "spare = 7\n")
    tab.shows(spare=7)
    with line.cut():
        tab.type("Input", "more = 8\n")
    tab.steps("spare = 7", "more = 8")


class Blank(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()


def test_another_site_gets_no_websocket_even_with_a_token(browser, server):
    connect = """([url, token]) => new Promise(settle => {
      const line = new WebSocket(url, ["bokeh", token]);
      line.onopen = line.onerror = event => settle(event.type);
    })"""
    with browser.new_context() as profile, ThreadingHTTPServer(("127.0.0.1", 0), Blank) as site:
        in_background(site.serve_forever)
        page = profile.new_page()
        token = token_in(page.request.get(server).text())
        # Chromium takes any name under localhost for this machine, but the server does not.
        page.goto(f"http://other.localhost:{site.server_port}/")
        for url in server, server.replace("127.0.0.1", "other.localhost"):
            assert page.evaluate(connect, [f"ws{url[4:]}ws", token]) == "error"
        page.goto(f"http://localhost:{site.server_port}/")
        assert page.evaluate(connect, [f"ws{server[4:]}ws", token]) == "open"
        site.shutdown()
