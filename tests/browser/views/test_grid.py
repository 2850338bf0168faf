"""A table in the page, handled as a spreadsheet is."""

import pytest
from playwright.sync_api import expect

from tabs import Line, Tab

SALES = """sales = table({'item': ['tea', 'bun', 'jam'], 'price': [2.5, 1, 4], 'count': [4, 6, 1]})
sales.worth is price * count
describe(sales.worth, format='£{:,.2f}')
total is sum(sales.worth)"""


@pytest.fixture
def tab(visit):
    tab = visit("workbench").with_clipboard()
    tab.run(SALES)
    return tab


def is_at(tab, name):
    expect(tab(".grid .current")).to_have_attribute("data-observable", name)


def paste(tab, text):
    tab.page.evaluate("text => navigator.clipboard.writeText(text)", text)
    tab.keys("Control+v")


def copied(tab, text):
    tab.page.evaluate("navigator.clipboard.writeText('')")
    tab.keys("Control+c")
    tab.idle()
    for _ in range(100):
        if found := tab.page.evaluate("navigator.clipboard.readText()"):
            break
        tab.page.wait_for_timeout(100)
    assert found == text


def test_the_keys_move_as_in_a_spreadsheet(tab):
    tab.cell("sales.item[0]").click()
    for key, name in [
        ("ArrowRight", "price[0]"),
        ("Enter", "price[1]"),
        ("Tab", "count[1]"),
        ("Enter", "price[2]"),
        ("Shift+Enter", "price[1]"),
        ("End", "worth[1]"),
        ("Control+ArrowUp", "worth[0]"),
        ("PageDown", "worth[2]"),
        ("Control+Home", "item[0]"),
    ]:
        tab.keys(key)
        is_at(tab, f"sales.{name}")
    expect(tab(".inspector .name")).to_have_text("sales.item[0]")
    tab.keys("Shift+ArrowDown", "Shift+ArrowRight")
    expect(tab(".grid [role=gridcell][aria-selected=true]")).to_have_count(4)
    tab.keys("End", "Tab")
    expect(tab(".grid")).not_to_be_focused()


def test_a_column_shows_its_formula_and_a_cell_lights_up_what_it_reads(tab):
    expect(tab("[role=columnheader]").last).to_contain_text("price * count")
    tab.cell("sales.worth[1]").click()
    expect(tab(".grid .read")).to_have_text(["1", "6"])
    expect(tab(".graph .node.line")).to_have_count(1 + 4)


def test_typing_overrides_a_cell_until_it_is_restored(tab):
    worth = tab.cell("sales.worth[1]")
    worth.click()
    tab.write("plenty\n")
    tab.says(".refusals", "number")
    tab.keys("ArrowUp")
    tab.write("£1,200\n")
    expect(tab(".refusals")).to_be_hidden()
    expect(worth).to_have_text("£1,200.00")
    expect(worth).to_have_attribute("data-overridden", "true")
    tab.shows(total=1214.0)
    tab.keys("ArrowUp", "F2", "Backspace", "Enter")
    tab.shows(total=134.0)
    tab.keys("7", "Escape", "ArrowUp", "Delete")
    tab.shows(total=20.0)
    tab.keys("Control+z")
    tab.shows(total=134.0)
    tab.press("Restore")
    expect(tab(".grid [data-overridden]")).to_have_count(0)


def test_a_column_is_added_and_redefined_and_its_faults_are_marked(tab):
    tab.press("+ Column")
    tab.write("Per spare\tworth / (count -\n")
    expect(tab(".form:popover-open .problem")).not_to_be_empty()
    tab.write(" 1)\n")
    expect(tab.cell("sales.Per spare[2]")).to_have_attribute("data-sort", "failed")
    tab.holds("sales.Per spare[1]", 1.2)
    tab.cell("sales.Per spare[2]").click()
    tab.says(".inspector", "division by zero")
    tab.type("Formula", "worth / count\n")
    tab.holds("sales.Per spare[2]", 4.0)


def test_rows_are_added_and_removed(tab):
    tab.cell("sales.item[0]").click()
    tab.press("+ Row")
    is_at(tab, "sales.item[1]")
    tab.write("pie\t3\t10\n")
    tab.shows(total=50.0)
    tab.keys("Shift+ArrowDown")
    tab.press("Remove row")
    tab.says(".summary-line", "2 rows")
    tab.shows(total=40.0)
    tab.keys("Control+z")
    tab.holds("sales.item[3]", "jam")


def test_typing_below_the_last_row_adds_rows_however_slow_the_answers(context, server):
    line = Line(page := context.new_page())
    tab = Tab(page, server + "workbench")
    tab.press("+ Table")
    tab.write("sales\t\titem, price")
    tab.press("Make the table")
    is_at(tab, "sales.item[0]")
    with line.held():
        tab.write("tea\t2\nbun\t3\njam\t4\n")
        tab.keys("ArrowUp", "ArrowUp")
        tab.press("+ Row")
        tab.write("pie\t5\n")
    tab.idle()
    cells = ["tea", "2", "bun", "3", "pie", "5", "jam", "4"]
    expect(tab(".grid [role=gridcell]")).to_have_text(cells)


def test_a_refusal_waits_to_be_mended_and_never_moves_the_typist(tab):
    tab.cell("sales.price[0]").click()
    tab.write("2..5\t")
    tab.says(".refusals", "Price, row 1: “2..5” was not entered.")
    tab.write("10\n")
    tab.holds("sales.count[0]", 10)
    expect(tab(".grid .refused")).to_have_text("2.5")
    tab.passes_axe()
    tab.press("Mend")
    tab.keys("Backspace", "Backspace", "7", "Enter")
    tab.holds("sales.price[0]", 2.7)
    expect(tab(".refusals")).to_be_hidden()


def test_a_refusal_follows_its_row_and_the_view_until_undo_leaves_only_its_text(tab):
    tab.cell("sales.price[2]").click()
    tab.write("8x\n")
    tab.says(".refusals", "Price, row 3")
    tab.cell("sales.item[0]").click()
    tab.press("Remove row")
    tab.press("Dashboard")
    tab.says(".results-area .refusals", "Price, row 2: “8x”")
    expect(tab(".grid .refused")).to_have_attribute("data-observable", "sales.price[1]")
    tab.press("Undo")
    tab.says(".refusals", "Price: “8x” was not entered.")
    expect(tab(".grid .refused, .refusals button")).to_have_count(0)


def test_a_block_goes_to_and_from_a_spreadsheet(tab):
    tab.cell("sales.item[2]").click()
    paste(tab, '=cake\t£1,200.50\t2\r\n"a ""big""\none"\t0.5\t1 000\r\n')
    tab.holds("sales.worth[3]", 500.0)
    tab.shows(total=2917.0)
    tab.keys("Shift+ArrowDown", "Shift+ArrowRight")
    copied(tab, '\'=cake\t1200.5\n"a ""big""\none"\t0.5\n')
    tab.keys("Control+z")
    tab.shows(total=20.0)
    tab.cell("sales.price[0]").click()
    paste(tab, "7\nlots\n")
    tab.says(".table > .problem", "line 2: 'lots' was refused")
    tab.holds("sales.price[0]", 2.5)


def test_a_new_user_starts_a_table_with_no_syntax(visit):
    tab = visit("workbench").with_clipboard()
    tab.press("+ Table")
    tab.write("My bills\t\t")
    paste(tab, "Due on\tSum\n03/04/2026\t1,200\n05/12/2026\t80\n")
    tab.press("Make the table")
    tab.page.get_by_role("button", name="3 April 2026").click()
    tab.holds("My_bills.Due on[0]", "2026-04-03")
    tab.holds("My_bills.Sum[0]", 1200)

    tab.run("years = 3")
    tab.press("+ Table")
    tab.write("growth\t")
    tab.keys("ArrowRight")
    tab.write("\tyear\t0\tyears\n")
    tab.holds("growth.year[3]", 3)


DOUBTFUL = "Item;Sum;Count\ntea;2.400;1\nbun;1.250;some\njam;3;4\n"


def test_a_new_table_asks_one_question_after_another_and_forgets_them_if_its_text_changes(tab):
    tab.press("+ Table")
    tab.write("t\t\t")
    paste(tab, DOUBTFUL)
    tab.press("Make the table")
    tab.press("Leave it blank")
    tab.says(".form:popover-open .problem", "Sum, line 2: '2.400' could be 2400 or 2.4.")
    tab.field("Headings, and any rows").press("End")
    tab.write(" ")
    expect(tab.button("2400")).to_have_count(0)
    tab.press("Make the table")
    tab.press("Keep the column as text")
    expect(tab.button("2400")).to_be_focused()
    tab.keys("Enter")
    tab.holds("t.Sum[1]", 1250)
    tab.holds("t.Count[1]", "some")


def test_a_paste_into_a_new_grid_asks_as_a_new_table_does(tab):
    tab.press("+ Table")
    tab.write("t\t\ta, b")
    tab.press("Make the table")
    is_at(tab, "t.a[0]")
    paste(tab, DOUBTFUL)
    expect(tab.button("Leave it blank")).to_be_in_viewport()
    tab.press("Leave it blank")
    tab.press("2.4")
    tab.holds("t.Sum[1]", 1.25)
    tab.holds("t.Count[1]", None)
    tab.keys("Control+z")
    tab.holds("t.b[0]", None)


def test_a_grid_of_100_000_rows_has_only_those_in_sight(visit):
    tab = visit("workbench").with_clipboard()
    tab.run("t is table(n in range(100000))\nt.twice is n * 2")
    tab.cell("t.n[0]").click()
    tab.keys("Control+End")
    tab.holds("t.twice[99999]", 199998)
    expect(tab.cell("t.twice[99999]")).to_be_in_viewport()
    tab.page.mouse.wheel(0, -28 * 50_000)
    tab.holds("t.twice[49998]", 99996)
    assert tab(".grid-row").count() < 40
    # The selected cell is far out of sight.
    tab.write("5\n")
    tab.holds("t.twice[99999]", 5)
    tab.keys("Home", "Control+Shift+ArrowUp")
    copied(tab, "".join(f"{n}\n" for n in range(100_000)))


def test_blanks_are_filled_and_waiting_overrides_are_cleared_with_a_click(tab):
    tab.run("sales.worth[0] = 9\nsales.worth[2] = 8\nsales.count[1] = None")
    tab.cell("sales.worth[1]").click()
    tab.page.get_by_role("button", name="Fill the blank in Count with 0").click()
    expect(tab.cell("sales.worth[1]")).to_have_text("£0.00")
    tab.run("sales = table({'item': ['ham'], 'price': [1], 'count': [2]})")
    expect(tab(".table .waiting")).to_contain_text('waiting for the row whose item is "tea"')
    tab.press("Clear all 2")
    expect(tab(".table .waiting")).to_be_hidden()


def test_a_new_column_with_no_formula_is_ready_to_be_typed_into(tab):
    tab.press("+ Column")
    tab.write("note\n")
    is_at(tab, "sales.note[0]")
    tab.write("5\n")
    tab.holds("sales.note[0]", 5)


def test_the_keys_go_on_working_when_blanks_have_been_filled(tab):
    tab.run("sales.count[1] = None")
    fill = tab.page.get_by_role("button", name="Fill the blank in")
    tab.cell("sales.worth[1]").click()
    fill.click()
    tab.holds("sales.count[1]", 0)
    expect(tab(".grid")).to_be_focused()
    tab.keys("Control+z")
    tab.holds("sales.count[1]", None)
    tab.select("total")
    fill.click()
    tab.shows(total=14.0)
    expect(tab(".inspector")).to_be_focused()


def test_a_new_tables_question_takes_the_focus_and_escape_gives_it_back(tab):
    tab.press("+ Table")
    tab.write("t\t\t")
    paste(tab, DOUBTFUL)
    tab.write("\t\n")
    expect(tab(".form .answer").first).to_be_focused()
    tab.keys("Control+z")
    expect(tab.button("Make the table")).to_be_focused()
    tab.keys("Enter")
    expect(tab(".form .answer").first).to_be_focused()
    tab.keys("Escape")
    expect(tab.button("+ Table")).to_be_focused()
    tab.idle()
    tab.shows(total=20.0)
    tab.keys("Control+z")
    expect(tab.node("total")).to_have_count(0)


@pytest.mark.parametrize("key", ["Escape", "Control+z"])
def test_a_pastes_question_takes_the_focus_and_can_be_dropped_with_nothing_undone(tab, key):
    tab.cell("sales.price[0]").click()
    paste(tab, "7\nlots\n")
    expect(tab.button("Leave it blank")).to_be_focused()
    tab.keys(key)
    expect(tab(".table > .problem")).to_be_empty()
    expect(tab(".grid")).to_be_focused()
    tab.idle()
    tab.shows(total=20.0)
    paste(tab, "7\nlots\n")
    expect(tab.button("Leave it blank")).to_be_focused()
    tab.keys("Enter")
    tab.holds("sales.price[0]", 7)


def test_on_a_small_laptop_the_graph_and_not_the_grid_makes_room_for_what_is_waiting(tab):
    tab.page.set_viewport_size({"width": 1280, "height": 620})
    tab.run("sales.worth[0] = 9")
    tab.run("sales = table({'item': list('abcdef'), 'price': [1] * 6, 'count': [2] * 6})")
    tab.cell("sales.price[0]").click()
    paste(tab, "7\nlots\n")
    for part in tab.button("Leave it blank"), tab(".table .waiting"), tab.cell("sales.price[3]"):
        expect(part).to_be_in_viewport(ratio=0.9)


def test_a_cell_that_is_blank_or_new_or_changed_since_the_pin_says_so_in_words(tab):
    tab.run("sales.worth[0] = 9")
    tab.press("Dashboard")
    tab.press("Pin")
    tab.cell("sales.item[0]").click()
    tab.write("pie\n")
    expect(tab.cell("sales.item[0]")).to_have_attribute("data-trend", "changed")
    tab.press("+ Row")
    expect(tab.cell("sales.price[2]")).to_have_attribute("data-trend", "new")
    expect(tab(".explanation .figure")).to_have_text("blank")


def test_a_question_is_not_in_the_colour_of_an_error(tab):
    ink = tab(".app").evaluate("el => getComputedStyle(el).color")
    tab.cell("sales.price[0]").click()
    paste(tab, "7\nlots\n")
    expect(tab.button("Leave it blank")).to_be_focused()
    expect(tab(".table > .problem")).to_have_css("color", ink)
    tab.keys("Escape")
    tab.write("8x\n")
    expect(tab(".refusals .problem")).not_to_have_css("color", ink)
