"""The server's processor time for each key: the workbench, beside one Panel pane per observable.

One server holds both pages, and Chromium types the same keys into each, turn about.
"""

import panel as pn
from playwright.sync_api import expect
from turns import costs

from definitive.games import Wordgame

WORDS = ["tree", "halo", "llah", "moon", "hola"] * 2


def panes():
    game = Wordgame()
    field = pn.widgets.TextInput(label="Guess", value=game.guess)
    field.param.watch(lambda event: setattr(game, "guess", event.new), "value_input")

    def pane(name):
        markup = '<span data-observable="{0}" data-value="{1}">{0} = {1}</span>'
        return pn.pane.HTML(pn.bind(lambda value: markup.format(name, value), game.param[name]))

    return pn.Column(field, *map(pane, game))


def workbench():
    from definitive_dashboards._actions.session import Session
    from definitive_dashboards._connection.component import Workbench

    page = {"title": "Wordgame", "links": {}, "edition": None, "examples": []}
    return Workbench(Session(Wordgame()), page=page)


def type_words(_, page):
    game = Wordgame()
    for word in WORDS:
        page.get_by_label("Guess").select_text()
        for length, key in enumerate(word, start=1):
            page.keyboard.press(key)
            game.guess = word[:length]
            for name in ("guess", "numcomm", "col4"):
                shown = page.locator(f"[data-observable={name}]").first
                expect(shown).to_have_attribute("data-value", str(game[name]))
    return len("".join(WORDS))


if __name__ == "__main__":
    peer, ours = costs({"panes": panes, "workbench": workbench}, type_words).values()
    print(f"One pane per observable: {peer * 1000:.1f} ms a key")
    print(f"The workbench:           {ours * 1000:.1f} ms a key")
    print(f"Ratio: 1/{peer / ours:.1f} (target: at most 1/5)")
