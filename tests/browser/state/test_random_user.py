"""A seeded random user on every page. For a long run: ARGS="-k random_user --wander 400"."""

import json
import random
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from definitive import load
from definitive._front import View
from processes import serving
from tabs import Line, Tab

SECRET = "zyxw"
MORTGAGE = files("definitive_dashboards") / "_examples" / "mortgage.def"
SALES = """vat = 0.2
describe(vat, format='{:.0%}', bounds=(0, 1), step=0.05)
sales = table({'item': ['tea', 'bun', 'jam'], 'price': [2.5, 1, 4]})
sales.gross is price * (1 + vat)
total is sum(sales.gross)
bars is chart(sales.item, sales.gross, kind='bar')"""
# Each page, and a script that gives it something to do and, if it can have one, a known secret.
PAGES = {
    "wordgame": f"target = '{SECRET}'",
    "mastermind": f"letters = 26\nsecret = '{SECRET}'",
    "pebbles": "pile = 30",
    "workbench": "a = 1\nb = 'x'\nc is a * 2\nd is c + e",
    "lessons?lesson=1-values-and-definitions": "a = 1",
    "lessons?lesson=5-the-miscount": "a = 1",
    "lessons?lesson=9-your-own-model": "length = 6\nwidth = 3\nheight = 2",
}
TEXTS = ["4", "17", "1,200", "3.5", "-", "5%", "tree", "abcd", "apple", "[1, 2]", "a + 1", "é'"]
GRID_KEYS = ["ArrowDown", "Shift+ArrowRight", "PageDown", "Control+End", "F2", "Delete", "Home"]
SCRIPTS = ["a = 5", "e is a + 1", "e is", "f is 1 / 0", "print(a)", "a is e", "guess = 'help'"]
# These leave the page, open a window of the browser's, or throw work away on purpose.
AVOIDED = "Save|Open|Download it|Discard it|Reload|Copy|Next lesson|On to the workbench|calendar"
# The model goes on changing while an input plays, so that is an action to itself.
PLAY = "button.play-input"
# A board is hidden, and so not kept up, while it cannot show the model.
SHOWN = """root => [
    ...root.querySelectorAll("[data-observable]:not(.board [hidden] *)")
].map((each) => ({
    name: each.dataset.observable,
    value: each.dataset.value,
    isReplayed: Boolean(each.closest(".graph"))
        && root.querySelector(".replay input").value !== root.querySelector(".replay input").max,
    text: each.matches("input[type=text]:not(:focus, .paired:focus-within *, [aria-invalid=true])")
        ? each.value : null,
}))"""
REACHABLE = """(all, avoided) => all.flatMap((each, n) => {
    const { x, y, width, height } = each.getBoundingClientRect();
    const top = each.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
    const isOff = each.disabled || each.readOnly || each.ariaDisabled === "true";
    const isAvoided = new RegExp(avoided).test(each.ariaLabel ?? each.textContent);
    return each.contains(top) && !isOff && !isAvoided ? [n] : [];
})"""


class User:
    def __init__(self, context, url, seed):
        self.context, self.url, self.chance = context, url, random.Random(seed)
        self.tabs, self.log = [], []
        self.second_tab()

    @property
    def tab(self):
        return self.tabs[-1]

    def pick(self, selector):
        places = self.tab(selector).evaluate_all(REACHABLE, AVOIDED)
        if not places:
            return None
        found = self.tab(selector).nth(self.chance.choice(places)).element_handle()
        self.log.append(found.evaluate("each => each.outerHTML.slice(0, 160)"))
        return found

    def press(self, element):
        box = element.bounding_box()
        if box:  # A redrawing may have taken it away, as it may from any user.
            self.tab.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def keys(self):
        if field := self.pick(".cards :is(input[type=text], textarea)"):
            is_input = field.get_attribute("aria-label") == "Input"
            self.press(field)
            self.tab.keys(self.chance.choice(["Control+a", "Control+a", "End"]))
            text = self.chance.choice(SCRIPTS if is_input else TEXTS)
            ending = self.chance.choice(["Enter", "Enter", "Tab", "Escape", "Backspace"])
            self.log.append((text, ending))
            self.tab.page.keyboard.type(text)
            self.tab.keys(ending)

    def click(self):
        area = self.chance.choice(["header", ".board", ".board", ".lesson", ".app", ".app"])
        kinds = "button, [type=checkbox], [type=range], .pebble.free"
        if button := self.pick(f"{area} :is({kinds}):not({PLAY})"):
            self.press(button)

    def grid(self):
        if cell := self.pick(".grid :is([role=gridcell], [role=columnheader])"):
            self.press(cell)
            keys = self.chance.choices(GRID_KEYS, k=2)
            text, ending = self.chance.choice(TEXTS), self.chance.choice(["Enter", "Tab", "Escape"])
            self.log.append((keys, text, ending))
            self.tab.keys(*keys)
            self.tab.write(text)
            self.tab.keys(ending)

    def play(self):
        if button := self.pick(PLAY):
            self.press(button)
            self.chance.choice([self.click, self.grid, self.undo])()
            self.tab(f"{PLAY}[title=Pause]").evaluate_all("all => all.forEach((b) => b.click())")

    def undo(self):
        self.tab.keys(*self.chance.choices(["Control+z", "Control+z", "Control+y"], k=2))

    def example(self):
        if (menu := self.tab.field("Examples")).is_visible():
            menu.select_option(index=self.chance.randrange(1, menu.locator("option").count() - 1))

    def cut(self):
        with self.tab.line.cut():
            self.tab.says(".notices", "connection to the server is lost")
            self.keys()
        expect(self.tab(".notices")).not_to_contain_text("connection to the server is lost")

    def reload(self):
        before = self.saved()
        self.tab.page.reload()
        self.tab.loaded()
        # Another tab of a lesson may have moved on to another step.
        if "lessons" not in self.url or len(self.tabs) == 1:
            assert self.saved() == before

    def second_tab(self):
        if len(self.tabs) == 2:
            self.tabs.reverse()
            return self.tab.page.bring_to_front()
        page = self.context.new_page()
        line = Line(page)
        self.tabs.append(Tab(page, self.url))
        self.tab.line = line

    def saved(self):
        """The desk's own text of its model. A script clicks, so that the focus stays."""
        self.tab.idle()
        with self.tab.page.expect_download() as download:
            self.tab.button("Save").dispatch_event("click")
        self.tab.idle()
        self.tab.page.wait_for_timeout(110)  # Chromium drops the eleventh download in a second.
        file = download.value.path()
        self.tab.model, self.tab.saved = load(file), file.read_text(encoding="utf-8")
        return self.tab.saved

    def check(self):
        self.saved()
        model, kept, view = self.tab.model, self.tab.kept(), View(self.tab.model)
        for tab in self.tabs:
            assert json.dumps(tab.saved, ensure_ascii=False) in kept, "a tab's work is not kept"
        is_hiding = ("hidden" in model and model["hidden"] is True) or (
            "over" in model and model["over"] is not True
        )
        for shown in self.tab(".app").evaluate(SHOWN):
            name, value = shown["name"], shown["value"]
            if value == "•••":
                assert is_hiding or shown["isReplayed"], name
            elif (name in model or view.tables.cell(name)) and not shown["isReplayed"]:
                write = repr if view[name].is_table else str
                assert value == write(model[name]) or value.endswith("…"), name
                is_plain = type(model[name]) in (int, float) and not view.description(name).format
                if shown["text"] and is_plain and name != "guess":
                    assert shown["text"] == value, name
        if is_hiding and SECRET in [model[n] for n in ("target", "secret") if n in model]:
            assert SECRET not in self.tab.everything()


def wander(user, steps, *further):
    common = [user.keys] * 5 + [user.click] * 5 + [user.undo]
    actions = [*common, *further, user.cut, user.reload, user.second_tab]
    try:
        user.check()
        for step in range(steps):
            if step % len(actions) == 0:  # So that even a short run has every kind.
                user.chance.shuffle(actions)
            user.log.append(actions[step % len(actions)].__name__)
            actions[step % len(actions)]()
            user.check()
    finally:
        print(*user.log[-30:], sep="\n")


@pytest.fixture
def steps(request):
    return request.config.getoption("--wander")


@pytest.mark.parametrize("page", PAGES)
def test_a_random_user_is_never_misled_and_loses_nothing(context, server, page, steps):
    user = User(context, server + page, f"{page} {steps}")
    user.tab.run(PAGES[page])
    if page == "wordgame":
        user.tab.hide_the_target()
    wander(user, steps, user.example)


@pytest.mark.parametrize("view", ["Dashboard", "Workings"])
def test_a_random_user_of_a_table_is_never_misled_and_loses_nothing(context, server, view, steps):
    user = User(context, server + "workbench", f"{view} {steps}")
    user.tab.run(SALES)
    user.tab.press(view)
    wander(user, steps + 6, *[user.grid] * 6, user.play)


def test_a_random_user_of_a_locked_dashboard_changes_no_definition(context, steps):
    def formulas(model):
        return {name: model.why(name).formula for name in model}

    with serving(MORTGAGE, "--dashboard") as url:
        user = User(context, url, steps)
        wander(user, steps + 6, *[user.grid] * 6, user.play)
        assert formulas(user.tab.model) == formulas(load(MORTGAGE))
        for tab in user.tabs:
            tab.page.close()
