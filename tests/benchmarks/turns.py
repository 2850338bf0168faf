"""Pages of one server, used turn about in Chromium, and what each costs the server's processor."""

import os
import shutil
import sys
from pathlib import Path
from statistics import median
from time import process_time

import panel as pn
from playwright.sync_api import sync_playwright
from tornado.web import RequestHandler

sys.path.insert(0, str(Path(__file__).parents[1] / "helpers"))
from processes import free_port, running, wait_for_port

ROUNDS = 9


class Clock(RequestHandler):
    def get(self):
        self.write(str(process_time()))


def costs(apps, use):
    """The median seconds for one action in each app. `use(name, page)` returns how many it made.

    The server is the same script, run again with a port. There this function never returns.
    """
    if sys.argv[1:]:
        _serve(apps, int(sys.argv[1]))
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with running(sys.executable, sys.argv[0], port), sync_playwright() as playwright:
        wait_for_port(port)
        program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
        browser = playwright.chromium.launch(executable_path=program)
        pages = {name: browser.new_page(viewport={"width": 1366, "height": 768}) for name in apps}
        times = {name: [] for name in apps}
        for name, page in pages.items():
            page.goto(f"{url}/{name}")
        for _ in range(ROUNDS):
            for name, page in pages.items():
                before = float(page.request.get(f"{url}/clock").text())
                actions = use(name, page)
                after = float(page.request.get(f"{url}/clock").text())
                times[name].append((after - before) / actions)
    return {name: median(each) for name, each in times.items()}


def _serve(apps, port):
    pn.serve(
        apps,
        port=port,
        address="127.0.0.1",
        websocket_origin=f"127.0.0.1:{port}",
        extra_patterns=[("/clock", Clock)],
        show=False,
        verbose=False,
    )
    sys.exit()
