"""A class arrives: the server's processor time for 100 visitors whose caches are empty.

The peer is the same pages under Panel's own server, with `compress_response=True`.
"""

import asyncio
import re
import subprocess
import sys
from pathlib import Path
from statistics import median
from urllib.parse import urljoin

import psutil
from tornado.httpclient import AsyncHTTPClient

sys.path.insert(0, str(Path(__file__).parents[1] / "helpers"))
from processes import BIN, free_port, running, wait_for_port
from websocket_client import socket_for

VISITORS = 100
AT_ONCE = 10
ROUNDS = 3
PULL = '{"msgid": "1", "msgtype": "PULL-DOC-REQ"}', "{}", "{}"
PEER = """
import gc, sys
import panel as pn
from definitive_dashboards._lessons.course import read_course
from definitive_dashboards._server.pages import routes

pages, port = routes(None, read_course()), int(sys.argv[1])
gc.freeze()
pn.serve(
    pages, port=port, address="127.0.0.1", show=False, verbose=False, location=False,
    sign_sessions=True, secret_key=b"a benchmark", compress_response=True,
)
"""


async def fetch(url, **options):
    return (await AsyncHTTPClient().fetch(url, request_timeout=120, **options)).body


async def fetch_all(url, paths):
    """The bytes sent for them."""
    packed = {"headers": {"Accept-Encoding": "gzip"}, "decompress_response": False}
    bodies = await asyncio.gather(*(fetch(urljoin(url, path), **packed) for path in set(paths)))
    return sum(map(len, bodies))


async def arrive(url):
    """What a browser asks for: the page, its scripts, the document, and its style sheets."""
    page = (await fetch(url)).decode()
    size = await fetch_all(url, re.findall(r'"(static/[^"]+\.(?:js|css)\b[^"]*)"', page))
    socket = await socket_for(url, re.search(r'"token":\s*"([^"]+)"', page)[1])
    for _ in PULL:  # Every message has three parts, the server's greeting too.
        await socket.read_message()
    for part in PULL:
        await socket.write_message(part)
    *_, document = [await socket.read_message() for _ in PULL]
    sheets = re.findall(r'"url":\s*"(static/[^"]+)"', document)
    assert sheets, "the document names no style sheet of this server"
    return socket, size + await fetch_all(url, sheets) + len(document)


async def arrivals(url):
    visits = []
    for _ in range(VISITORS // AT_ONCE):
        visits += await asyncio.gather(*(arrive(url) for _ in range(AT_ONCE)))
    for socket, _ in visits:
        socket.close()
    return visits[0][1]


def cost(*command, **options):
    """Seconds of processor time in a new server, and bytes for each visitor."""
    port = free_port()
    with running(*command, port, stdout=subprocess.DEVNULL, **options) as process:
        wait_for_port(port)
        url, server = f"http://127.0.0.1:{port}/", psutil.Process(process.pid)
        asyncio.run(fetch(url + "favicon.ico"))  # It has finished starting.
        before = sum(server.cpu_times()[:2])
        size = asyncio.run(arrivals(url))
        return sum(server.cpu_times()[:2]) - before, size


def main():
    commands = {
        "Panel's server": (sys.executable, "-c", PEER),
        "definitive serve": (BIN / "definitive", "serve", "--no-browser", "--port"),
    }
    rounds = [{name: cost(*command) for name, command in commands.items()} for _ in range(ROUNDS)]
    seconds = {name: median(costs[name][0] for costs in rounds) for name in commands}
    for name, (_, size) in rounds[0].items():
        print(f"{name}: {seconds[name]:.2f} s for {VISITORS} visitors, {size / 1e6:.2f} MB each")
    peer, ours = seconds.values()
    print(f"Ratio: 1/{peer / ours:.1f}")


if __name__ == "__main__":
    main()
