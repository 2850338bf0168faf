"""Pages behind a proxy's prefix, sessions that no page made, and pages of other sites."""

import re
import socket
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from bokeh.util.token import generate_session_id, get_session_id
from playwright.sync_api import expect

from pages import Tab
from processes import serving

PREFIX = b"/user/ann/proxy/"
LOAD = """source => new Promise(settle => {
  const script = Object.assign(document.createElement("script"), { src: source });
  script.onload = script.onerror = event => settle(event.type);
  document.head.append(script);
})"""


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


@pytest.mark.parametrize(("path", "is_known"), [("", True), ("pebbles", True), ("", False)])
def test_autoload_finds_the_same_session_or_makes_a_new_one(context, guarded, path, is_known):
    # In another profile, so that nothing but the session can bring the model back.
    with context.browser.new_context() as earlier:
        tab = sign_in(earlier, guarded + path)
        tab.field("Input").press_sequentially("spare = 7")
        tab.field("Input").press("Control+Enter")
        tab.shows(spare=7)
        html = tab.page.content()
        context.add_cookies(earlier.cookies())
    name = get_session_id(token_in(html))
    if not is_known:
        name = generate_session_id(b"an earlier server's key", signed=True)

    tab = Tab(context.new_page())
    tab.page.goto(guarded + "login")
    libraries = re.findall(r'<script[^>]*(?:esms-options|src="static/).*?</script>', html)
    tab.page.set_content(f'{"".join(libraries)}<div id="here" style="height: 700px"></div>')
    base = (guarded + path).rstrip("/")
    source = (
        f"{base}/autoload.js?bokeh-autoload-element=here&resources=none"
        f"&bokeh-absolute-url={guarded}{path}&bokeh-session-id={name}"
    )
    with tab.page.expect_websocket() as opened:
        assert tab.page.evaluate(LOAD, source) == "load"
    assert opened.value.url == f"ws{base[4:]}/ws"
    expect(tab.field("Input")).to_be_visible()
    expect(tab.node("spare")).to_have_count(1 if is_known else 0)


class Blank(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()


def test_another_site_gets_neither_a_token_nor_with_one_a_websocket(browser, server):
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
            assert page.evaluate(LOAD, f"{url}autoload.js?bokeh-autoload-element=a") == "error"
            assert page.evaluate(connect, [f"ws{url[4:]}ws", token]) == "error"
        page.goto(f"http://localhost:{site.server_port}/")
        assert page.evaluate(connect, [f"ws{server[4:]}ws", token]) == "open"
        site.shutdown()
