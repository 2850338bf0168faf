"""The server's processor time for each key: the workbench, beside one Panel pane per observable.

One server holds both pages, and Chromium types the same keys into each, turn about.
"""

import os
import shutil
import sys
from pathlib import Path
from statistics import median
from time import process_time

import panel as pn
from playwright.sync_api import expect, sync_playwright
from tornado.web import RequestHandler

from definitive.games import Wordgame

sys.path.insert(0, str(Path(__file__).parent.parent))
from processes import free_port, running, wait_for_port

WORDS = ["tree", "halo", "llah", "moon", "hola"] * 2
ROUNDS = 9


def panes():
    game = Wordgame()
    field = pn.widgets.TextInput(label="Guess", value=game.guess)
    field.param.watch(lambda event: setattr(game, "guess", event.new), "value_input")

    def pane(name):
        markup = '<span data-observable="{0}" data-value="{1}">{0} = {1}</span>'
        return pn.pane.HTML(pn.bind(lambda value: markup.format(name, value), game.param[name]))

    return pn.Column(field, *map(pane, game))


def workbench():
    from definitive_dashboards._workbench.component import Workbench

    page = {"title": "Wordgame", "links": {}, "edition": None, "examples": []}
    return Workbench(Wordgame(), page=page)


class Clock(RequestHandler):
    def get(self):
        self.write(str(process_time()))


def per_key(page, url):
    game, keys = Wordgame(), 0
    before = float(page.request.get(f"{url}/clock").text())
    for word in WORDS:
        page.get_by_label("Guess").select_text()
        for length, key in enumerate(word, start=1):
            page.keyboard.press(key)
            game.guess, keys = word[:length], keys + 1
            for name in ("guess", "numcomm", "col4"):
                shown = page.locator(f"[data-observable={name}]").first
                expect(shown).to_have_attribute("data-value", str(game[name]))
    return (float(page.request.get(f"{url}/clock").text()) - before) / keys


def main():
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with running(sys.executable, __file__, port), sync_playwright() as playwright:
        wait_for_port(port)
        program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
        browser = playwright.chromium.launch(executable_path=program)
        pages = {name: browser.new_page() for name in ("panes", "workbench")}
        times = {name: [] for name in pages}
        for name, page in pages.items():
            page.goto(f"{url}/{name}")
        for _ in range(ROUNDS):
            for name, page in pages.items():
                times[name].append(per_key(page, url))
    peer, ours = median(times["panes"]), median(times["workbench"])
    print(f"One pane per observable: {peer * 1000:.1f} ms a key")
    print(f"The workbench:           {ours * 1000:.1f} ms a key")
    print(f"Ratio: 1/{peer / ours:.1f} (target: at most 1/5)")


if __name__ == "__main__" and len(sys.argv) == 1:
    main()
elif __name__ == "__main__":
    pn.serve(
        {"panes": panes, "workbench": workbench},
        port=int(sys.argv[1]),
        address="127.0.0.1",
        websocket_origin=f"127.0.0.1:{sys.argv[1]}",
        extra_patterns=[("/clock", Clock)],
        show=False,
        verbose=False,
    )
