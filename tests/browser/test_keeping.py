"""Files, and work kept in the browser."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from definitive import load
from processes import free_port, serving

FORMATS = Path(__file__).parent.parent / "formats"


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


def test_work_survives_a_reload_a_closed_tab_and_a_restart(visit, context):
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
        assert context.faults == []
    tab.says(".notice", "connection to the server is lost")
    with serving(port=port):
        tab.press("Reload")
        expect(tab(".notice")).to_have_count(0)
        tab.shows(b=15)
        context.faults.clear()  # The browser reports its attempts to reconnect.
        tab.page.close()


def keep(context, text):
    """Put this in the browser as the Wordgame's kept work, before the first page loads."""
    context.add_init_script(
        f"""if (location.host && !localStorage.planted) {{
            localStorage.planted = 1;
            localStorage.setItem("definitive:Wordgame:0", {json.dumps(text)});
        }}"""
    )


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
    assert tab.download("Download it").path().read_text() == offered
    tab.press("Discard it")
    tab.page.reload()
    tab.shows(x=1)
    expect(tab(".notice")).to_have_count(0)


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
    tab.press("Bring it back")
    tab.shows(mine=2)
    expect(tab(".notice")).to_have_count(0)


def test_the_latest_work_of_closed_tabs_is_resumed_and_the_rest_offered(visit):
    tabs = [visit("workbench"), visit("workbench")]
    for n, tab in enumerate(tabs):
        tab.run(f"n = {n}")
    for tab in tabs:
        tab.page.close()
    tab = visit("workbench")
    tab.shows(n=1)
    tab.says(".notice", "another tab")
    tab.press("Bring it back")
    tab.shows(n=0)
    expect(tab(".notice")).to_have_count(1)
    tab.press("Bring it back")
    tab.shows(n=1)


def test_a_notice_is_in_sight_on_a_scrolled_phone(visit):
    tab = visit()
    tab.page.set_viewport_size({"width": 375, "height": 667})
    tab(".history").scroll_into_view_if_needed()
    tab.open("bad.def", b"b is")
    expect(tab(".notice")).to_be_in_viewport()
