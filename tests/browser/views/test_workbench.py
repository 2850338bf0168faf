"""The graph, replay, inspector, sheet, script, input and history."""

import re

import pytest
from playwright.sync_api import expect

CHAIN = "a = 1\nb is a + 1\nc is b > 0\nd is not c\ne is b * 10"


def boxes(tab):
    return tab(".node[data-observable]").evaluate_all(
        "all => Object.fromEntries(all.map(n => [n.dataset.observable, n.getBoundingClientRect()]))"
    )


def marks(tab, attribute, **expected):
    for name, value in expected.items():
        expect(tab.node(name)).to_have_attribute(f"data-{attribute}", value)


def test_the_graph_runs_left_to_right_with_families_as_grids_and_stays_still(visit):
    tab = visit()
    before = boxes(tab)
    columns = [
        before[name]["x"] for name in ("guess", "match14", "a11", "numsame", "nummatch", "col1")
    ]
    assert columns == sorted(set(columns))
    assert before["a12"]["y"] == before["a11"]["y"] < before["a21"]["y"]
    assert before["a21"]["x"] == before["a11"]["x"] < before["a12"]["x"]
    tab.field("Guess").fill("holy")
    tab.shows(guess="holy")
    assert boxes(tab) == before
    tab.press("a11 … a44")
    expect(tab.node("a11")).to_have_count(0)
    tab.says(".folded", "1 changed")
    tab(".folded button").click()
    tab.shows(a24=0)


def test_nodes_show_what_the_last_change_did_and_what_they_are(visit):
    tab = visit()
    tab.field("Guess").fill("holy")
    marks(tab, "state", guess="changed", a24="changed", col3="same", numsame="untouched")
    tab.says(".caption", "23 of 39 recomputed, 5 changed")
    tab.run("col1 = 'blue'\nx is later + 1\ny is 1 / 0")
    marks(tab, "kind", guess="input", col1="overridden", col2="defined", later="missing")
    marks(tab, "sort", x="undefined", y="failed")
    tab.select("numsame")
    assert tab(".wires.chosen path").get_attribute("d").count("M") == 4 + 4
    expect(tab(".node.near")).to_have_count(8)


def test_a_model_of_2000_can_be_found_in_focused_panned_and_zoomed(visit):
    tab = visit("workbench")
    lines = [f"x{n} is x{n - 1} + 1\nleaf{n} is x0 * {n}" for n in range(1, 1001)]
    tab.run("x0 = 1\n" + "\n".join(lines))
    tab.says(".folded", "leaf1 … leaf1000")
    tab.enter("Find by name", "x700")
    expect(tab.node("x700")).to_be_in_viewport()
    tab.press("Focus")
    expect(tab(".node[data-observable]")).to_have_count(5)
    tab.field("x0").fill("2")
    tab.shows(x702=704)
    before = boxes(tab)["x700"]
    tab.page.mouse.move(500, 150)
    tab.page.mouse.down()
    tab.page.mouse.move(540, 170)
    tab.page.mouse.up()
    assert boxes(tab)["x700"]["x"] == pytest.approx(before["x"] + 40, abs=1)
    tab.press("Zoom out")
    assert boxes(tab)["x700"]["width"] == pytest.approx(before["width"] * 0.8, abs=1)
    tab.press("Focus")
    tab.enter("Find by name", "leaf999")
    expect(tab.node("leaf999")).to_be_in_viewport()
    assert tab(".node").count() < 320
    tab.press("Fit")
    expect(tab.node("leaf998")).to_have_count(0)
    tab.enter("Find by name", "leaf999")
    expect(tab.node("leaf998")).to_be_in_viewport()
    tab.field("Find by name").fill("nothing")
    tab.says(".tools", "No such name")


def test_replay_goes_through_the_change_in_its_real_order(visit):
    tab = visit("workbench")
    tab.run(CHAIN)
    tab.run("a = 5")
    tab.field("Position in the last change").fill("0")
    tab.shows(a=1, b=2, e=20)
    for caption in ("a was given a value", "b changed", "c recomputed, same"):
        tab.press("Step forward")
        tab.says(".caption", caption)
    tab.shows(b=6, e=20)
    tab.press("Step back")
    marks(tab, "state", b="changed", c="untouched")
    tab.press("Replay")
    tab.says(".caption", "3 of 4 recomputed, 2 changed")
    tab.shows(e=60)


def test_the_inspector_explains_and_edits(visit):
    tab = visit()
    tab.field("Guess").fill("holy")
    tab.says(".title", '"red" → "white"')
    expect(tab(".calculation mark")).to_have_text(["2", "3"])
    expect(tab(".calculation s")).to_have_text(['"black"', '"red"'])
    tab.press("nummatch = 3")
    expect(tab.field("Formula")).to_have_value("numsame + numcomm")
    expect(tab(".chips").last.locator("button")).to_have_count(4)
    tab.enter("Formula", "numsame +")
    tab.says(".inspector .problem", "stops too soon")
    expect(tab.field("Formula")).to_have_value("numsame +")
    tab.field("Formula").fill("numsame / 0")
    tab.press("Redefine")
    tab.select("col4")
    tab.press("Go to nummatch")
    tab.says(".inspector", "starts here, with ZeroDivisionError")
    tab.press("Restore")
    tab.shows(nummatch=3)
    tab.select("col4")
    tab.field("Value").fill("blue")
    tab.press("Set a value")
    tab.shows(col4="blue")


def test_the_sheet_sorts_filters_and_edits_in_place(visit):
    tab = visit("workbench")
    tab.run(CHAIN)
    tab.view("Sheet")
    names = tab("tbody th")
    tab.press("Name")
    tab("thead button").first.click()
    expect(names).to_have_text(list("edcba"))
    tab.field("Filter").fill("b")
    expect(names).to_have_text(list("ecb"))
    tab.field("Filter").fill("")
    tab("td [data-observable=a]").click()
    tab.enter("New value of a", "7")
    tab.press("b * 10")
    tab.enter("New formula of e", "e")
    tab.says(".sheet .problem", "Circular")
    tab.enter("New formula of e", "b * 2")
    expect(tab("td [data-observable=e]")).to_have_attribute("data-value", "16")


def test_the_script_can_be_copied(visit):
    tab = visit("workbench").with_clipboard()
    tab.run(CHAIN)
    tab.view("Script")
    tab.says(".script", "e is b * 10")
    tab.press("Copy")
    tab.says(".tools", "Copied")
    assert tab.page.evaluate("navigator.clipboard.readText()") == CHAIN + "\n"


def test_input_completes_recalls_prints_and_keeps_what_it_refuses(visit):
    tab = visit()
    field = tab.field("Input")
    field.press_sequentially("print(nums")
    field.press("Tab")
    field.press_sequentially(" * 111)\n")
    tab.says(".output", "222")
    expect(field).to_have_value("")
    field.press("ArrowUp")
    expect(field).to_have_value("print(numsame * 111)")
    field.fill("x = 1")
    field.press("Shift+Enter")
    field.press_sequentially("y is x +\n")
    field.press("Control+Enter")
    tab.says(".input .problem", "Line 2, column 9: The formula stops too soon. Finish it.")
    expect(field).to_have_value("x = 1\ny is x +\n")
    expect(tab.node("x")).to_have_count(0)


def test_history_makes_a_typed_word_one_step_and_reset_can_be_undone(visit):
    tab = visit()
    for word in ("tree", "help"):
        tab.field("Guess").select_text()
        tab.field("Guess").press_sequentially(word)
    tab.run("x = 1")
    tab.steps('guess = "tree"', 'guess = "help"', "x = 1")
    tab(".step").nth(1).click()
    expect(tab.field("Guess")).to_have_value("tree")
    tab.press("Undo")
    tab.shows(guess="hola")
    tab(".step").last.click()
    tab.press("Reset")
    tab.shows(guess="hola")
    expect(tab.node("x")).to_have_count(0)
    tab.page.keyboard.press("Control+z")
    tab.shows(guess="help", x=1)
    tab.press("Redo")
    tab.shows(guess="hola")


def test_the_workbench_starts_empty_and_every_example_runs(visit):
    tab = visit("workbench")
    expect(tab(".empty")).to_be_visible()
    *titles, of_parts = tab.field("Examples").locator("option").all_inner_texts()[1:]
    for title in titles:
        tab.field("Examples").select_option(title)
        expect(tab(".step[aria-current]")).to_contain_text(title)
        # A button's mouse observable is rightly missing until it is first clicked.
        missing = ".node[data-kind=missing]:not([data-observable*=_mouse])"
        expect(tab(f".node[data-sort=failed], {missing}, .notice")).to_have_count(0)
    assert len(titles) >= 4
    tab.field("Examples").select_option(of_parts)  # A class has a page of its own.
    tab.shows(**{"lower.dry_weeks": 21})


@pytest.mark.parametrize("markup", ["<b>x</b>", '"><img src=x onerror=alert(1)>', "url(x)"])
def test_what_users_type_stays_text(visit, markup):
    tab = visit()
    tab.run(f"col1 = {markup!r}\n`{markup}` = col1\necho is col1 + {markup!r}\nprint(col1)")
    tab.field("Guess").press("Enter")
    tab.select("echo")
    expect(tab(".panel[data-observable=col1]")).to_have_text(markup)
    for view in ("Graph", "Sheet", "Script"):
        tab.view(view)
        tab.says(".view", markup)
        expect(tab(".app img, .app b:text-is('x')")).to_have_count(0)


def test_the_graph_works_by_keyboard(visit):
    tab = visit()
    tab.button("Fit").focus()
    for key in ("Tab", "ArrowUp", "Enter"):
        tab.page.keyboard.press(key)
    expect(tab(".inspector .name")).to_have_text("col3")
    tab.page.keyboard.press("Tab")
    expect(tab(".picture :focus")).to_have_count(0)


@pytest.mark.parametrize("path", ["wordgame", "mastermind", "pebbles", "workbench"])
def test_a_page_fits_a_laptop_and_a_phone_and_passes_axe_in_both_themes(visit, path):
    tab = visit(path)
    tab.run("x = 1\ny is x / 0\nz is w\nv is x > 0")
    tab.run("x = 2")
    tab.select("v")
    overflow = """root => [root, document.documentElement, ...root.querySelectorAll('.card')].map(
        part => [part.scrollWidth - part.clientWidth, part.scrollHeight - part.clientHeight])"""
    assert {tuple(pair) for pair in tab(".app").evaluate(overflow)} == {(0, 0)}
    for view in ("Graph", "Sheet"):
        tab.view(view)
        tab.passes_axe()
    tab.page.set_viewport_size({"width": 375, "height": 667})
    expect(tab(".cards")).to_have_css("grid-template-columns", re.compile(r"^3\d\dpx$"))
    assert {across for across, _ in tab(".app").evaluate(overflow)} == {0}


def test_a_number_too_long_for_its_node_keeps_its_size(visit):
    tab = visit("workbench")
    tab.run("a = 0\nb = 0\nc = 0")
    tab.run("a = 8.641975308e-05\nb = 1000000000\nc = 0.99999999")
    expect(tab(".node .value")).to_have_text(["8.6e-5", "1e9", "1.0000"])
    tab.shows(b=1000000000)


def test_a_draft_waits_while_another_observable_is_looked_at(visit):
    tab = visit()
    tab.field("Formula").fill("numsame +")
    tab.press("nummatch = 4")
    expect(tab.field("Formula")).to_have_value("numsame + numcomm")
    tab.select("col4")
    expect(tab.field("Formula")).to_have_value("numsame +")


def test_a_slow_request_shows_that_the_page_is_busy(visit):
    tab = visit("workbench")
    tab.enter("Input", "%eden while (1) ;")
    tab.says(".busy", "Working")
    tab.says(".input .problem", "Not applied")
    expect(tab(".busy")).to_be_empty()


def test_why_is_in_sight_in_a_small_window_and_nothing_has_ligatures(visit):
    tab = visit()
    tab.page.set_viewport_size({"width": 900, "height": 700})
    expect(tab(".calculation")).to_be_in_viewport(ratio=1)
    tab.view("Sheet")
    expect(tab("td .cell").first).to_have_css("font-variant-ligatures", "none")
