"""A hidden target stays hidden."""

import pytest
from playwright.sync_api import expect

HIDDEN = "•••"


@pytest.fixture
def tab(visit):
    tab = visit()
    tab.run('target = "zyxw"\nprint(target)')
    tab.hide_the_target()
    tab.enter("Guess", "zabx")
    tab.shows(numsame=1, numcomm=1, col2="red", target=HIDDEN)
    return tab


def assert_unspoilt(tab):
    for view, sign in (("Script", "target is hidden"), ("Sheet", "match11"), ("Graph", "match11")):
        tab.view(view)
        tab.says(".view", sign)
        assert "zyxw" not in tab.everything().lower()


def test_neither_the_word_nor_its_grid_is_shown(tab):
    for name in ("target", "match11", "numsame"):
        tab.select(name)
        assert_unspoilt(tab)
    expect(tab(".calculation mark")).to_have_text([HIDDEN] * 4)
    expect(tab(".node.small:not([data-state=hidden])")).to_have_count(0)
    assert "y" not in tab(".heading").all_inner_texts()
    tab.page.reload()
    assert_unspoilt(tab)
    tab.press("show")
    tab.shows(target="zyxw", match11=True)


def test_a_formula_typed_to_read_it_is_masked_or_refused(tab):
    tab.run("copy is target.upper()\nbad is int(target)\nfine is numsame * 2")
    tab.shows(copy=HIDDEN, bad=HIDDEN, fine=2)
    readers = {"target": "print(target)", "copy": "x = copy", "y": "y is target\nprint(y)"}
    for name, script in readers.items():
        tab.field("Input").fill(script)
        tab.press("Run")
        tab.says(".input .problem", f"{name} is hidden")
    tab.run("copy = 0\nz is target\nz = 1")
    tab.select("copy")
    for position in "0123":
        tab.field("Position in the last change").fill(position)
        assert "zyxw" not in tab.everything().lower()
    tab.select("bad")
    assert_unspoilt(tab)


@pytest.mark.parametrize(
    "leak", ["numsame is ord(target[0])", "a11 is ord(target[0])", "guess is target"]
)
def test_feedback_shows_only_by_its_own_rules_or_the_repair(tab, leak):
    tab.press("Count letters once")
    tab.shows(numcomm=1)
    tab.run(leak)
    tab.shows(numsame=HIDDEN, col1=HIDDEN)
    assert_unspoilt(tab)


def test_undo_stops_short_of_showing_it(tab):
    tab(".step").nth(1).click()
    tab.says(".notice", "would show the target")
    tab.shows(target=HIDDEN)
    assert_unspoilt(tab)


def spoils(tab, word):
    return word in tab.everything()


def test_a_game_that_reset_left_can_be_resumed_unspoilt(tab):
    tab.select("target")
    tab.press("Reset")
    tab.shows(target="hall")
    assert not spoils(tab, "zyxw")
    tab.run('target = "tree"')
    tab.says(".history", 'target = "tree"')
    tab.press("Undo")
    tab.press("Undo")
    tab.press("show")
    tab.says(".history", "zyxw")


def test_undoing_a_new_game_does_not_show_its_secret(visit):
    tab = visit("mastermind")
    tab.press("Give up")
    expect(tab(".outcome")).to_be_focused()
    tab.run('secret = "fade"\nresigned = False')
    tab.field("Input").press("ArrowUp")
    tab.select("secret")
    assert not spoils(tab, "fade")
    tab.press("Undo")
    tab.shows(resigned=True)
    assert not spoils(tab, "fade")


def test_the_setters_own_try_is_masked_once_the_word_is_hidden(visit):
    tab = visit()
    tab.field("Target").fill("zyxw")
    tab.enter("Guess", "zyxw")
    tab.says(".caption", "guesses set")
    tab.select("guess")
    tab.press("hide")
    tab.shows(target=HIDDEN)
    assert_unspoilt(tab)
    tab.press("Undo")
    tab.says(".notice", "would show the target")
    assert_unspoilt(tab)
    tab.enter("Guess", "abcd")
    tab.says(".history", "try abcd")


def test_hiding_closes_an_edit_of_the_sheet(visit):
    tab = visit()
    tab.view("Sheet")
    tab("td [data-observable=target]").click()
    tab.field("New value of target").press_sequentially("[zyxw")
    tab.type("Target", "zyxw")
    expect(tab("td [data-observable=numsame]")).to_have_text("0")
    expect(tab.field("New value of target")).to_have_value("[zyxw")
    tab.press("hide")
    expect(tab("td [data-observable=target]")).to_have_text(HIDDEN)
    assert not spoils(tab, "zyxw")


def test_the_board_says_which_redefinition_hides_the_score(tab):
    tab.run("a11 is 1 if match12 else 0")
    tab.says(".withheld", "redefining a11 could")
    tab.press("Undo")
    expect(tab(".withheld")).to_be_hidden()


def test_undoing_a_random_word_does_not_show_it(visit):
    tab = visit()
    tab.press("random")
    tab.select("target")
    tab.press("Undo")
    expect(tab(".title .change")).to_have_text('"hall"')
