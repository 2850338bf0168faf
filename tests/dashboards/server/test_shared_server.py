"""`definitive serve` in front of a class: its warning, its password, its workers and threads."""

import asyncio
import re
import socket
import time
from urllib.parse import urlencode, urljoin

import pytest
from bokeh.util.token import get_token_payload
from tornado.httpclient import AsyncHTTPClient, HTTPClientError

from definitive_dashboards._server import network
from processes import announcing, definitive, free_port, serving
from websocket_client import Visitor, socket_for, token_of

PASSWORD = "sésame ouvre"
# Where a browser might think it is, behind a proxy. Nothing is sent there.
PREFIX = "http://proxy.test/ann/"


async def fetch(url, **options):
    return await AsyncHTTPClient().fetch(url, follow_redirects=False, raise_error=False, **options)


async def log_in(url, password=PASSWORD, query=""):
    return await fetch(f"{url}login{query}", method="POST", body=urlencode({"password": password}))


async def cookie_from(url):
    """The password's cookie. Panel may set another, which would send all to one worker."""
    cookies = (await log_in(url)).headers.get_list("Set-Cookie")
    [ours] = (cookie for cookie in cookies if cookie.startswith("definitive-"))
    return {"Cookie": ours.partition(";")[0]}


@pytest.fixture(scope="module")
def guarded():
    with serving(env={"DEFINITIVE_PASSWORD": PASSWORD}) as url:
        yield url


@pytest.mark.parametrize(
    ("options", "warning"), [([], "add --password"), (["--password", "x"], "who has the password")]
)
def test_on_a_network_it_prints_an_address_to_hand_out_and_a_warning(options, warning):
    with announcing("--host", "0.0.0.0", *options) as printed:
        own, shared, *rest = (printed.readline() for _ in range(4))
    port = re.search(r"localhost:(\d+)", own)[1]
    assert re.fullmatch(rf"Hand out this address: http://(?!0\.|127\.)\S+:{port}/\n", shared)
    assert warning in rest[0]
    assert "encrypted" in rest[1]


def test_only_a_loopback_address_is_private():
    hosts = "127.0.0.1", "127.0.0.2", "localhost", "0.0.0.0", "", "192.0.2.7"
    assert list(map(network.is_private, hosts)) == [True] * 3 + [False] * 3


def test_an_empty_password_is_refused():
    done = definitive("serve", "--password", " ", "--port", 0, "--no-browser")
    assert (done.returncode, done.stdout) == (2, "")
    assert "empty" in done.stderr


@pytest.mark.parametrize("path", ["", "pebbles", "lessons", "pebbles/autoload.js", "metadata"])
def test_no_page_is_sent_without_the_password(guarded, path):
    cookie = f"definitive-{guarded.split(':')[2].strip('/')}=guess"
    answer = asyncio.run(fetch(guarded + path, headers={"Cookie": cookie}))
    assert answer.code == 302
    assert "login?" in answer.headers["Location"]


@pytest.mark.parametrize("path", ["", "pebbles", "lessons"])
def test_a_page_asks_for_the_password_behind_a_proxys_prefix(guarded, path):
    answer = asyncio.run(fetch(guarded + path))
    assert urljoin(PREFIX + path, answer.headers["Location"]).startswith(PREFIX + "login?")


def test_a_wrong_password_earns_no_cookie(guarded):
    answer = asyncio.run(log_in(guarded, "sesame"))
    assert (answer.code, "Set-Cookie" in answer.headers) == (403, False)


@pytest.mark.parametrize(
    ("wanted", "given"),
    [
        ("/lessons?lesson=a-b", "lessons?lesson=a-b"),
        ("/lessons?lesson=Ann's%20(1)[2]*!~", "lessons?lesson=Ann's%20(1)[2]*!~"),
        ("/lessons?lesson=é ☃", "lessons?lesson=%C3%A9%20%E2%98%83"),
        ("/", ""),
        ("//example.org", ""),
        ("/\\example.org", ""),
        ("https://example.org/", ""),
        ("/../other", ""),
    ],
)
def test_the_password_leads_on_to_a_page_of_this_server_only(guarded, wanted, given):
    answer = asyncio.run(log_in(guarded, query="?" + urlencode({"next": wanted})))
    assert urljoin(PREFIX + "login", answer.headers["Location"]) == PREFIX + given


def test_a_cookie_outlives_a_restart_unless_the_password_changes():
    async def status(url, cookie):
        return (await fetch(url, headers=cookie)).code

    port = free_port()
    with serving("--password", PASSWORD, port=port) as url:
        cookie = asyncio.run(cookie_from(url))
    for password, code in (PASSWORD, 200), ("another", 302):
        with serving("--password", password, port=port) as url:
            assert asyncio.run(status(url, cookie)) == code


def test_a_token_does_not_give_away_the_cookie(guarded):
    cookie = asyncio.run(cookie_from(guarded))
    payload = get_token_payload(asyncio.run(token_of(guarded, cookie)))
    assert cookie["Cookie"].partition("=")[2] not in repr(payload)


def test_the_websocket_needs_the_password_even_with_a_good_token(guarded):
    async def visit():
        cookie = await cookie_from(guarded)
        with pytest.raises(HTTPClientError, match="403"):
            await socket_for(guarded, await token_of(guarded, cookie))
        return await (await Visitor().open(guarded, cookie)).guess("ball")

    assert asyncio.run(visit())[:2] == ["hall", "ball"]


def test_workers_share_the_password_keep_sessions_apart_and_end_with_their_parent():
    words = ["".join(word) for word in zip("abcdefgh", "ijklmnop", strict=True)]

    async def visit(url):
        cookie = await cookie_from(url)
        visitors = await asyncio.gather(*(Visitor().open(url, cookie) for _ in words))
        return await asyncio.gather(*map(Visitor.guess, visitors, words))

    with serving("--workers", 2, "--password", PASSWORD) as url:
        assert [values[1] for values in asyncio.run(visit(url))] == words
    for _ in range(600):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", int(url.split(":")[2].strip("/")))):
                return
        time.sleep(0.1)
    pytest.fail("a worker is still listening")


GATE = """
import threading, param
from definitive import Model

gate = threading.Event()

class Gate(Model):
    door = param.String("")

    @param.depends("door", watch=True)
    def use(self):
        if self.door == "open":
            gate.set()
        elif not gate.wait(60):
            raise ValueError("nobody else was served")
"""


def test_one_page_is_served_while_another_is_busy(tmp_path):
    async def visit(url):
        stuck, free = await Visitor().open(url), await Visitor().open(url)
        waiting = asyncio.ensure_future(stuck.ask("run", text="door = 'shut'"))
        await free.ask("run", text="print(1)")
        await free.ask("run", text="door = 'open'")
        return await waiting, await stuck.ask("run", text="print(door)")

    (tmp_path / "gate.py").write_text(GATE)
    with serving(tmp_path / "gate.py") as url:
        first, second = asyncio.run(visit(url))
    assert "error" not in first["reply"]
    assert second["reply"]["output"] == "shut\n"
