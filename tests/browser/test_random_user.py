"""A seeded random user on every page. For a long run: ARGS="-k random_user --wander 400"."""

import json
import random

import pytest
from playwright.sync_api import expect

from definitive import load
from pages import Line, Tab

SECRET = "zyxw"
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
SCRIPTS = ["a = 5", "e is a + 1", "e is", "f is 1 / 0", "print(a)", "a is e", "guess = 'help'"]
# These leave the page, open a window of the browser's, or throw work away on purpose.
AVOIDED = "Save|Open|Download it|Discard it|Reload|Copy|Next lesson|On to the workbench|calendar"
# A board is hidden, and so not kept up, while it cannot show the model.
SHOWN = """root => [
    ...root.querySelectorAll("[data-observable]:not(.board [hidden] *)")
].map((each) => ({
    name: each.dataset.observable,
    value: each.dataset.value,
    isReplayed: Boolean(each.closest(".graph"))
        && root.querySelector(".replay input").value !== root.querySelector(".replay input").max,
    text: each.matches("input[type=text]:not(:focus, [aria-invalid=true])") ? each.value : null,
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
        area = self.chance.choice(["header", ".board", ".board", ".lesson", ".bench", ".bench"])
        if button := self.pick(f"{area} :is(button, [type=checkbox], [type=range], .pebble.free)"):
            self.press(button)

    def undo(self):
        self.tab.keys(*self.chance.choices(["Control+z", "Control+z", "Control+y"], k=2))

    def example(self):
        if (menu := self.tab.field("Examples")).is_visible():
            menu.select_option(index=self.chance.randrange(1, 10))

    def cut(self):
        with self.tab.line.cut():
            self.tab.says(".notices", "connection to the server is lost")
            self.keys()
        expect(self.tab(".notices")).not_to_contain_text("connection to the server is lost")

    def reload(self):
        before = self.saved()
        self.tab.page.reload()
        expect(self.tab.field("Input")).to_be_visible()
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
        model, kept = self.tab.model, self.tab.kept()
        for tab in self.tabs:
            assert json.dumps(tab.saved, ensure_ascii=False) in kept, "a tab's work is not kept"
        is_hiding = ("hidden" in model and model["hidden"] is True) or (
            "over" in model and model["over"] is not True
        )
        for shown in self.tab(".bench").evaluate(SHOWN):
            name, value = shown["name"], shown["value"]
            if value == "•••":
                assert is_hiding or shown["isReplayed"], name
            elif name in model and not shown["isReplayed"] and not value.endswith("…"):
                assert value == str(model[name]), name
                if shown["text"] and type(model[name]) in (int, float) and name != "guess":
                    assert shown["text"] == value, name
        if is_hiding and SECRET in [model[n] for n in ("target", "secret") if n in model]:
            assert SECRET not in self.tab.everything()


@pytest.mark.parametrize("page", PAGES)
def test_a_random_user_is_never_misled_and_loses_nothing(request, context, server, page):
    steps = request.config.getoption("--wander")
    user = User(context, server + page, f"{page} {steps}")
    user.tab.run(PAGES[page])
    if page == "wordgame":
        user.tab.press("hide")
    common = [user.keys] * 8 + [user.click] * 8 + [user.undo] * 2
    actions = [*common, user.example, user.cut, user.reload, user.second_tab]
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
