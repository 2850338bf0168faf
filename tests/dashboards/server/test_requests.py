"""What `definitive serve` answers to single requests: names, slashes, files and sessions."""

import asyncio
import gzip
import re
import socket
import sys
import time
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urljoin, urlsplit

import pytest
from bokeh.util.token import get_session_id, get_token_payload

from definitive_dashboards._server import static
from processes import free_port, running, serving, wait_for_port
from websocket_client import socket_for

HANDSHAKE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
    "Sec-WebSocket-Version": "13",
}
GZIP = {"Accept-Encoding": "gzip, deflate, br"}
SCRIPTS = "/static/js/bokeh.min.js", "/static/extensions/panel/panel.min.js"
AUTOLOAD = "/workbench/autoload.js?bokeh-autoload-element=a&resources=none"


@pytest.fixture(scope="module")
def url():
    with serving() as url:
        yield url


def ask(url, path, headers=None, method="GET"):
    """The request goes to `url`, whatever its headers claim."""
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=120)) as line:
        line.request(method, path, headers=headers or {})
        answer = line.getresponse()
        answer.body = answer.read()
        return answer


def token_in(answer):
    return re.search(r'"token":\s*"([^"]+)"', answer.body.decode())[1]


def shake_hands(url, headers):
    offer = {"Sec-WebSocket-Protocol": f"bokeh, {token_in(ask(url, '/workbench'))}"}
    return ask(url, "/workbench/ws", HANDSHAKE | offer | headers)


@pytest.mark.parametrize(
    "name", ["other.test", "localhost.other.test", "127.0.0.1.other.test", "192.0.2.7", "[::2]"]
)
def test_a_private_server_refuses_a_foreign_name_and_says_what_to_do(url, name):
    host = f"{name}:{urlsplit(url).port}"
    headers = {"Host": host, "Origin": f"http://{host}", "Sec-Fetch-Site": "same-origin"}
    answers = [ask(url, path, {"Host": host}) for path in ("/", AUTOLOAD, SCRIPTS[0])]
    for answer in *answers, shake_hands(url, headers):
        assert answer.status == 403
        assert b"Open it as localhost" in answer.body


@pytest.mark.parametrize("origin", ["http://other.test", "null", "http://[", "http://localhost@a"])
def test_a_private_server_refuses_a_websocket_from_a_foreign_page(url, origin):
    assert shake_hands(url, {"Origin": origin}).status == 403


@pytest.mark.parametrize("host", ["localhost:9", "LOCALHOST", "127.8.0.1:8080", "[::1]:9"])
def test_a_loopback_name_works_on_any_port(url, host):
    assert ask(url, "/", {"Host": host}).status == 200
    assert shake_hands(url, {"Host": host, "Origin": f"http://{host}"}).status == 101
    assert shake_hands(url, {"Origin": f"http://{host}"}).status == 101


def test_a_server_on_ipv6_loopback_is_private_too():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("no IPv6")
    with serving("--host", "::1") as url:
        assert shake_hands(url, {"Origin": url.rstrip("/")}).status == 101
        assert shake_hands(url, {"Origin": "http://other.test"}).status == 403
        assert ask(url, "/", {"Host": "other.test"}).status == 403


def test_a_server_on_a_network_goes_by_any_name():
    with serving("--host", "0.0.0.0") as url:
        assert ask(url, "/", {"Host": "laptop.test"}).status == 200
        assert shake_hands(url, {"Origin": "https://proxy.test"}).status == 101


@pytest.mark.parametrize(("page", "query"), [("pebbles", ""), ("lessons", "?lesson=6-pebbles")])
def test_a_slash_after_a_page_leads_to_the_page_behind_any_prefix(url, page, query):
    target = ask(url, f"/{page}/{query}").headers["Location"]
    assert urljoin(f"{url}ann/{page}/", target) == f"{url}ann/{page}{query}"


@pytest.mark.parametrize("path", SCRIPTS)
def test_a_script_is_compressed_for_those_who_accept_it(url, path):
    plain, packed = ask(url, path), ask(url, path, GZIP)
    assert gzip.decompress(packed.body) == plain.body
    assert [each.headers["Content-Encoding"] for each in (plain, packed)] == [None, "gzip"]
    assert plain.headers["Content-Type"] == packed.headers["Content-Type"]
    assert plain.headers["ETag"] != packed.headers["ETag"]
    assert "max-age" in ask(url, path + "?v=1", GZIP).headers["Cache-Control"]


@pytest.mark.parametrize(
    ("accepted", "encoding"),
    [("br, GZIP;q=0.5", "gzip"), ("gzip;q=0", None), ("gzip; q=0.0, br", None), ("br", None)],
)
def test_a_client_may_decline_gzip(url, accepted, encoding):
    answer = ask(url, SCRIPTS[0], {"Accept-Encoding": accepted})
    assert answer.headers["Content-Encoding"] == encoding


@pytest.mark.parametrize("headers", [{}, GZIP])
def test_head_and_a_conditional_request_agree_with_get(url, headers):
    whole, head = (ask(url, SCRIPTS[1], headers, method) for method in ("GET", "HEAD"))
    again = ask(url, SCRIPTS[1], headers | {"If-None-Match": whole.headers["ETag"]})
    assert (again.status, int(head.headers["Content-Length"])) == (304, len(whole.body))
    for answer in whole, head, again:
        assert answer.headers["Vary"] == "Accept-Encoding"
        assert answer.headers["ETag"] == whole.headers["ETag"]


def test_a_range_is_of_the_file_itself(url):
    part = ask(url, SCRIPTS[0], GZIP | {"Range": "bytes=10-4999"})
    assert (part.status, part.body) == (206, ask(url, SCRIPTS[0]).body[10:5000])


@pytest.mark.parametrize(
    ("path", "status"), [("/static/js/none.js", 404), ("/static/extensions/panel/../a.js", 403)]
)
def test_only_the_libraries_own_files_are_sent(url, path, status):
    answer = ask(url, path, GZIP)
    assert (answer.status, answer.headers["Content-Encoding"]) == (status, None)


def test_a_file_is_compressed_once_and_only_so_many_are_kept(tmp_path):
    def content(name):
        return static.Compressed.get_content(str(tmp_path / name))

    names = [f"{number}.js" for number in range(100)]
    for name in names:
        (tmp_path / name).write_text(name)
    first = content(names[0])
    assert content(names[0]) is first
    assert [gzip.decompress(content(name)).decode() for name in names] == names
    assert content(names[0]) is not first


@pytest.mark.parametrize("path", ["/workbench", AUTOLOAD])
def test_a_token_lasts_more_than_a_day(url, path):
    assert get_token_payload(token_in(ask(url, path)))["session_expiry"] > time.time() + 25 * 3600


# Bokeh's clock for sessions reads a file, and it looks for unused ones all the time.
CLOCKED = """
import sys
from functools import partial
from pathlib import Path
from bokeh.server import session
from definitive_dashboards import _server

def now():
    Path("looked").touch()
    return 1000 * max(int(path.stem) for path in Path().glob("*.seconds"))

session.current_time = now
_server.get_server = partial(_server.get_server, check_unused_sessions_milliseconds=20)
_server.serve(
    None, host="127.0.0.1", port=int(sys.argv[1]), browser=False, lessons=None, password=None,
    workers=1,
)
"""


def test_a_session_outlives_its_websocket_by_a_minute(tmp_path):
    def wait_until(seconds):
        """Move the clock, and let the server look at it a few times."""
        (tmp_path / f"{seconds}.seconds").touch()
        for _ in range(5):
            (tmp_path / "looked").unlink(missing_ok=True)
            assert any(time.sleep(0.05) or (tmp_path / "looked").exists() for _ in range(600))

    async def connect_and_drop(token):
        line = await socket_for(url + "workbench", token)
        await line.read_message()
        line.close()
        while await line.read_message() is not None:
            pass

    def token_now():
        # A session that is made anew has a new token, since it records this request.
        return token_in(ask(url, "/workbench", {"Bokeh-Session-Id": get_session_id(token)}))

    port = free_port()
    url = f"http://127.0.0.1:{port}/"
    (tmp_path / "0.seconds").touch()
    with running(sys.executable, "-c", CLOCKED, port, cwd=tmp_path):
        wait_for_port(port)
        token = token_in(ask(url, "/workbench"))
        asyncio.run(connect_and_drop(token))
        wait_until(60)
        assert token_now() == token
        (tmp_path / "200.seconds").touch()
        assert any(time.sleep(0.1) or token_now() != token for _ in range(600))
