"""Scout screens on the board."""

import pytest
from playwright.sync_api import expect

from folders import ROOT
from processes import serving

ORIGINAL = ROOT.parent / "shared/sources/wordgame.dasm"
BLACK, RED = "rgb(0, 0, 0)", "rgb(255, 0, 0)"


def painted(tab, *colours):
    for k, colour in enumerate(colours, start=1):
        expect(tab(f".glass [data-observable=sign{k}]")).to_have_css("fill", colour)


def outline(tab, name):
    return tab(f".glass [data-observable={name}] > *").first


@pytest.mark.skipif(not ORIGINAL.exists(), reason="the listing is not ours to ship")
def test_the_original_wordgame_shows_its_panels_and_follows_input(visit):
    with serving(ORIGINAL) as url:
        tab = visit(url)
        painted(tab, BLACK, BLACK, RED, RED)
        tab.enter("Input", '@wordgame guess = "halo";')
        painted(tab, BLACK, BLACK, BLACK, RED)
        expect(tab(".node.small[data-observable^='wordgame.match.']")).to_have_count(16)
        expect(tab("[data-observable*='@']")).to_have_count(0)
        tab.press("Scout")
        tab.enter("Input", 'col1 = "blue";')
        painted(tab, "rgb(0, 0, 255)", BLACK)
        tab.page.reload()
        painted(tab, "rgb(0, 0, 255)", BLACK, BLACK, RED)
        tab.enter("Find by name", "wordgame.numsame")
        expect(tab.field("Formula")).to_have_value(".a11 + (.a22) + (.a33) + (.a44)")
        tab.enter("Formula", "@wordgame a11")
        tab.shows(**{"wordgame.numsame": 1})
        tab.page.close()


def test_a_scout_button_moves_the_drawing_in_one_step(visit):
    tab = visit("workbench")
    tab.field("Examples").select_option("Room")
    names = "_door_leaf", "_table_top", "_lamp"
    before = {name: outline(tab, name).get_attribute("points") for name in names}
    tab.press("Move table")
    for name in ("_table_top", "_lamp"):
        expect(outline(tab, name)).not_to_have_attribute("points", before[name])
    expect(outline(tab, "_door_leaf")).to_have_attribute("points", before["_door_leaf"])
    tab.button("Open door").press("Enter")
    expect(tab.button("Shut door")).to_be_focused()
    expect(outline(tab, "_door_leaf")).not_to_have_attribute("points", before["_door_leaf"])
    tab.passes_axe()
    tab.press("Undo")
    tab.press("Undo")
    expect(outline(tab, "_lamp")).to_have_attribute("points", before["_lamp"])


def test_events_come_in_the_windows_own_coordinates_and_a_textbox_takes_text(visit):
    tab = visit("workbench")
    tab.run(
        "%scout\nwindow w = { type: DONALD sensitive: ON + MOTION + ENTER + LEAVE };\n"
        "window t = { type: TEXTBOX frame: [{0, 110}, {12, 1}] };\nscreen = <w / t>;\n"
        "%python\nnear is [round(n / 100) * 100 for n in w_mouse[3:]]"
    )
    pane = tab(".glass [data-observable=w]")
    box = pane.bounding_box()
    pane.click(position={"x": box["width"] * 0.2, "y": box["height"] * 0.1})
    tab.shows(near=[200, 900], w_mouseEnter=1)
    tab.field("t").click()
    tab.page.keyboard.type("<b>")
    tab.shows(t_TEXT_1="<b>", w_mouseLeave=1)
    expect(tab.node("w_mousePos")).to_be_attached()
    tab.run("%eden\nwriteln(t_getText());")
    tab.says(".output", "<b>")


@pytest.mark.parametrize(
    "script", ["%dasm\n.x = (.target);", "%dasm\n.x := {.target};", "%scout\n?target;"]
)
def test_no_notation_spoils_a_hidden_target(visit, script):
    tab = visit()
    tab.run('target = "zyxw"')
    tab.hide_the_target()
    tab.run("%scout\nstring target; window w = { string: target }; screen = <w>;")
    tab.field("Input").fill(script)
    tab.press("Run")
    tab.says(".input .problem", "is hidden")
    assert "zyxw" not in tab.everything()


def test_a_further_display_takes_clicks_and_exit_leaves_the_page_running(visit):
    tab = visit("workbench")
    tab.run(
        "%scout\nstring tint; window quit = { bgcolor: tint sensitive: ON }; display d = <quit>;\n"
        '%eden\nDisplayScreen(&d, "other"); n = 0; proc end : quit_mouse_1 { n++; exit(); n = 9; }'
    )
    tab.says(".undrawn", "The window quit is not drawn, because tint is undefined.")
    tab.run('%eden\ntint = "red";')
    expect(tab(".undrawn")).to_be_hidden()
    tab(".glass [role=button]").click()
    tab.shows(n=2)
