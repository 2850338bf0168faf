"""Files, and work kept in the browser."""

import json
import re

import pytest
from playwright.sync_api import expect

from definitive import load
from folders import FORMATS
from processes import free_port, serving
from tabs import FILL_STORAGE


def test_save_then_open_is_one_step(visit):
    tab = visit()
    tab.run("guess = 'tree'\nextra is numsame + 1")
    saved = tab.download("Save")
    assert (saved.suggested_filename, load(saved.path()).extra) == ("wordgame.json", 1)
    tab.press("Reset")
    tab.open("mine.json", saved.path().read_bytes())
    tab.shows(guess="tree", extra=1)
    tab.open("more.def", "twice is extra * 2\r\n".encode("utf-16"))
    tab.shows(twice=2)
    tab.press("Undo")
    tab.press("Undo")
    tab.shows(guess="hola")


def test_a_faulty_file_changes_nothing_and_a_game_opens_on_its_own_page(visit):
    tab = visit("workbench")
    game = (FORMATS / "1-wordgame.json").read_bytes()
    tab.open("cut.json", game[:300])
    tab.says(".notice", "cut off")
    tab.open("bad.def", b"a = 1\nb is")
    tab.says(".notice", "bad.def, line 2")
    expect(tab(".empty")).to_be_visible()
    tab.open("game.json", game)
    tab.shows(col1="blue")
    assert tab.page.url.endswith("/wordgame")


def test_work_survives_a_reload_a_closed_tab_and_a_restart(visit):
    port = free_port()
    with serving(port=port) as url:
        tab = visit(url + "workbench")
        tab.run("a = 2\nb is a * 3")
        tab.page.reload()
        tab.shows(b=6)
        tab.page.close()
        tab = visit(url + "workbench")
        tab.field("a").fill("5")
        tab.shows(b=15)
        tab.page.close()
    with serving(port=port):
        tab = visit(url + "workbench")
        tab.shows(b=15)
        tab.page.close()


def plant(context, records):
    """Put these in the browser's storage, before the first page loads."""
    records = json.dumps(records | {"planted": "yes"})
    store = f"Object.assign(localStorage, {records})"
    context.add_init_script(f"if (location.host && !localStorage.planted) {store}")


def keep(context, text):
    plant(context, {"definitive:Wordgame:0": text})


def test_a_whole_storage_in_format_version_1_opens(visit, context):
    plant(context, json.loads((FORMATS / "1-browser-storage.json").read_text()))
    tab = visit("workbench")
    tab.shows(mine=1)
    expect(tab.earlier().locator("b")).to_have_text(["Bill"])
    tab.press("Bring it back")
    tab.shows(people=7)
    tab = visit("lessons")
    tab.says(".lesson h2", "A value stays")
    tab.shows(mine=2)


def test_work_kept_in_format_version_1_is_resumed(visit, context):
    keep(context, (FORMATS / "1-browser.json").read_text())
    tab = visit()
    tab.shows(guess="true", col1="blue")
    tab.steps()


NEWER = '{"format": "definitive", "version": 99}'


@pytest.mark.parametrize(
    ("kept", "offered", "reason"),
    [
        ("{garbled", "{garbled", "cannot be read"),
        (json.dumps({"edition": None, "model": NEWER}), NEWER, "newer Definitive"),
    ],
)
def test_work_that_cannot_be_read_is_offered_until_it_is_discarded(
    visit, context, kept, offered, reason
):
    keep(context, kept)
    tab = visit()
    tab.says(".notice", reason)
    tab.run("x = 1")
    tab.page.reload()
    tab.shows(x=1)
    tab.earlier()
    assert tab.download("Download it").path().read_text() == offered
    tab.press("Discard it")
    tab.page.reload()
    tab.shows(x=1)
    expect(tab(".earlier li, .notice")).to_have_count(0)


def test_a_served_file_that_has_been_edited_wins_over_work_on_its_old_text(visit, tmp_path):
    port, file = free_port(), tmp_path / "sum.def"
    for total in (2, 3):
        file.write_text(f"a = 1\nb is a * {total}")
        with serving(file, port=port) as url:
            tab = visit(url)
            tab.shows(b=total)
            expect(tab(".notice")).to_have_count(total - 2)
            tab.run("a = 7")
            tab.page.close()


def test_work_that_an_example_replaces_can_be_brought_back_after_a_reload(visit):
    tab = visit("workbench")
    tab.run("mine = 1")
    tab.field("Examples").press("ArrowDown")
    tab.page.keyboard.press("Escape")
    tab.run("mine = 2")
    tab.steps("mine = 1", "mine = 2")
    tab.field("Examples").select_option("Bill")
    tab.says(".notice", "still kept")
    tab.press("Undo")
    expect(tab(".notice")).to_have_count(0)
    tab.field("Examples").select_option("Adder")
    tab.says(".notice", "still kept")
    tab.page.reload()
    tab.earlier()
    tab.press("Bring it back")
    tab.shows(mine=2)
    expect(tab(".earlier li, .notice")).to_have_count(0)


def test_the_latest_work_of_closed_tabs_is_resumed_and_the_rest_offered(visit):
    tabs = [visit("workbench"), visit("workbench")]
    for n, tab in enumerate(tabs):
        tab.run(f"n = {n}")
    for tab in tabs:
        tab.page.close()
    tab = visit("workbench")
    tab.shows(n=1)
    for n in 0, 1:
        expect(tab.earlier()).to_have_count(1)
        tab.press("Bring it back")
        tab.shows(n=n)
        tab.idle()


def test_a_notice_is_in_sight_on_a_scrolled_phone(visit):
    tab = visit()
    tab.page.set_viewport_size({"width": 375, "height": 667})
    tab(".history").scroll_into_view_if_needed()
    tab.open("bad.def", b"b is")
    expect(tab(".notice")).to_be_in_viewport()


def test_a_frozen_tab_and_a_new_one_never_overwrite_each_other(visit, context):
    first = visit("workbench")
    first.type("Input", "apples = 1\n")
    first.shows(apples=1)
    control = context.new_cdp_session(first.page)
    control.send("Debugger.enable")
    control.send("Debugger.pause")  # As a frozen tab does, it runs no script.
    second = visit("workbench")
    second.type("Input", "pears = 2\n")
    second.shows(pears=2)
    control.send("Debugger.disable")
    first.type("Input", "plums = 3\n")
    first.shows(plums=3)
    for tab, own, other in (first, "plums", "pears"), (second, "pears", "plums"):
        tab.page.reload()
        expect(tab.node(own)).to_be_visible()
        expect(tab.node(other)).to_have_count(0)


@pytest.mark.parametrize("name", ["Reset", "the beginning", "Undo"])
def test_what_is_taken_back_outlives_a_reload(visit, name):
    tab = visit("workbench")
    tab.type("Input", "mine = 1\n")
    tab.shows(mine=1)
    tab.press(name)
    expect(tab(".empty")).to_be_visible()
    tab.page.reload()
    expect(tab.earlier()).to_contain_text(["mine"])
    tab.press("Bring it back")
    tab.shows(mine=1)


def test_an_undo_that_is_built_on_leaves_no_earlier_work(visit):
    tab = visit("workbench")
    tab.run("slip = 1")
    tab.press("Undo")
    tab.run("meant = 1")
    assert "slip" not in tab.kept()


def test_reset_restarts_an_example_even_after_a_reload(visit):
    tab = visit("workbench")
    tab.field("Examples").select_option("Bill")
    tab.type("people", "7")
    tab.shows(people=7)
    tab.page.reload()
    tab.press("Reset")
    tab.shows(people=3)


def test_earlier_work_is_one_list_with_names_and_times(visit):
    tab, titles = visit("workbench"), ["Adder", "Bill", "Quadratic", "Magic square"]
    for number, title in enumerate(titles):
        tab.field("Examples").select_option(title)
        tab.type("Input", f"mine = {number}\n")
        tab.shows(mine=number)
    tab.press("Reset")
    expect(tab(".notice")).to_have_count(1)
    items = tab.earlier()
    expect(items.locator("b")).to_have_text(titles[::-1])
    expect(items.locator("time")).to_contain_text([":"] * 4)


def test_work_that_took_many_changes_to_compute_is_resumed(visit, tmp_path):
    """The model's clock takes a millisecond a look, so no machine is too fast or too slow."""
    (tmp_path / "slow.py").write_text(
        "from itertools import count\nfrom definitive import Model\n"
        "from definitive._limits import meter\nmeter._SECONDS_BETWEEN_LOOKS = -1e-6\n"
        "class Slow(Model):\n    def __init__(self):\n        super().__init__()\n"
        "        self._definitive.graph.meter._clock = count(step=0.001).__next__"
    )
    with serving("slow.py", cwd=tmp_path) as url:
        tab = visit(url)
        for n in range(1, 9):
            tab.run(f"x{n} is sum(k % {n} for k in range(4000))")
        saved = tab.download("Save").path().read_bytes()
        tab.page.reload()
        tab.shows(x2=2000)
        tab.open("strangers.json", saved)
        tab.says(".notice", "the limits of this page are fixed")
        tab.page.close()


def test_with_no_room_to_set_work_aside_it_is_not_overwritten(visit):
    tab = visit("workbench")
    tab.run("mine = 1")
    tab.page.evaluate(FILL_STORAGE)
    tab.press("Reset")
    expect(tab(".notice")).to_have_text([re.compile("not being kept")])
    tab.page.reload()
    tab.shows(mine=1)


def test_a_double_click_discards_one_model_and_that_can_be_taken_back(visit):
    tab = visit("workbench")
    for name in "apples", "pears":
        tab.run(f"{name} = 1")
        tab.press("Reset")
        tab.idle()
    items = tab.earlier()
    tab.button("Discard it").first.dblclick()
    expect(items.locator("code")).to_have_text(["apples"])
    tab.says(".notices", "The work with pears has been discarded")
    tab.press("Keep it after all")
    expect(items.locator("code")).to_have_text(["pears", "apples"])


def test_text_that_has_not_been_run_outlives_a_reload(visit):
    tab = visit("workbench")
    tab.type("Input", "half is a /")
    tab.page.reload()
    expect(tab.field("Input")).to_have_value("half is a /")
