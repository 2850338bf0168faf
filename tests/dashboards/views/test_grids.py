"""What a grid is sent, and what its requests do to the model."""

from datetime import date
from decimal import Decimal

import pandas as pd
import pytest

from bills import scripted
from definitive import Model
from definitive.games import Wordgame
from headless_page import Page
from loans import SAVINGS

STOCK = """
stock = table({"item": ["nut", "bolt"], "price": [0.5, 2.0], "due": [date(2026, 1, 5), None]})
stock.dear is price * 2
"""


def paste(page, column, text, row=0, **details):
    table = column.partition(".")[0]
    names = [f"{table}.{key}" for key in page.model[table]]
    place = {"name": table, "rows": [row, 1], "columns": names[names.index(column) :], "width": 1}
    return page.ask("table", action="paste", text=text, **place | details)


def test_a_grid_is_sent_only_the_rows_in_sight():
    def size(rows):
        page = Page(scripted(f"k = 2\nt is table(n in range({rows}))\nt.x is n * k"))
        page.does("table", action="look", name="t", rows=[rows - 40, 30])
        page.does("set", name="k", text="3")
        grid = page.display("t")["grid"]
        assert (grid["length"], grid["first"]) == (rows, rows - 40)
        assert [cell[1] for cell in grid["cells"][1]] == [
            str(3 * n) for n in range(rows - 40, rows - 10)
        ]
        return page.size

    assert size(100_000) < 1.5 * size(500)


def test_a_grid_marks_overrides_and_faults():
    page = Page(scripted("t is table(n in range(3))\nt.x is 6 / n"))
    page.does("set", name="t.x[2]", text="3")  # The value that it has already.
    failed, plain, typed = page.display("t")["grid"]["cells"][1]
    assert (failed[0], plain[3:], typed[3]["overridden"]) == ("failed", [], True)


@pytest.mark.parametrize(
    ("column", "text", "value"),
    [
        ("price", "1,200.50", 1200.5),
        ("price", "£1 200", 1200),
        ("price", " 5% ", 0.05),
        ("due", "25/12/2026", date(2026, 12, 25)),
        ("due", "25 Dec 2026", date(2026, 12, 25)),
        ("item", "007", "007"),
        ("item", "=1+1", "=1+1"),
        ("item", "price", "price"),
        ("price", "'n/a", "n/a"),
    ],
)
def test_typing_and_pasting_read_a_cell_alike(column, text, value):
    typed, pasted = Page(scripted(STOCK)), Page(scripted(STOCK))
    typed.does("set", name=f"stock.{column}[1]", text=text)
    paste(pasted, f"stock.{column}", text + "\r\n", row=1)
    assert typed.model.stock[column][1] == pasted.model.stock[column][1] == value


def test_a_typed_number_mixes_with_the_decimals_of_its_column():
    model = scripted("t = table({'cost': [1, 2]})\ntotal is sum(t.cost)")
    model["t"] = {"cost": [Decimal("0.10"), Decimal("0.20")]}
    Page(model).does("set", name="t.cost[0]", text="0.7")
    assert model.total == Decimal("0.9")


def test_a_pasted_block_adds_the_rows_that_it_needs_in_one_step():
    page = Page(scripted(STOCK))
    before = page.model.stock
    paste(page, "stock.item", 'pin\t1,000\r\n"a\tb"\t\r\n', row=1)
    assert page.model.stock.item == ("nut", "pin", "a\tb")
    assert page.model.stock.dear[:2] == (1, 2000)
    assert page.model.stock.price[2] is None
    page.does("undo")
    assert page.model.stock == before


@pytest.mark.parametrize(
    ("column", "text", "message"),
    [
        ("plan.extra", "1\nlots\n3", "Extra, line 2: 'lots' was refused"),
        ("plan.extra", "=A1*2", "A cell takes a value"),
        ("plan.extra", "1\n2\n3\n4", "has 4 rows, and there is room for 3"),
        ("plan.closing", "1\t2", "has 2 columns, and there is room for 1"),
    ],
)
def test_a_paste_that_cannot_all_go_in_changes_nothing(column, text, message):
    page = Page(scripted(SAVINGS))
    assert message in paste(page, column, text)["error"]
    assert page.model.final == 800


def test_a_paste_asks_once_whether_days_come_before_months():
    page, text = Page(scripted(STOCK)), "03/04/2026\n05/06/2026"
    assert len(paste(page, "stock.due", text)["choices"]) == 2
    paste(page, "stock.due", text, answers={"day_first": False})
    assert page.model.stock.due == (date(2026, 3, 4), date(2026, 5, 6))


def test_overrides_move_with_their_rows():
    page = Page(scripted(STOCK + "stock.dear[1] = 99"))
    page.does("table", action="add_row", name="stock", row=0)
    assert page.model.stock.item == (None, "nut", "bolt")
    assert page.model.stock.dear[1:] == (1, 99)
    page.does("table", action="remove_rows", name="stock", rows=[0, 2])
    assert page.model.stock.dear == (99,)
    page.does("table", action="clear", name="stock", rows=[0, 1], columns=["stock.dear"])
    assert page.model.stock.dear == (4,)


def test_rows_that_follow_a_formula_cannot_be_added():
    refusal = Page(scripted(SAVINGS)).refuses("table", action="add_row", name="plan", row=0)
    assert "follow its formula" in refusal


@pytest.mark.parametrize("mark", ",;\t")
def test_a_table_starts_from_headings_and_rows(mark):
    page, text = Page(Model()), "Item|Unit price\r\nnut|5%\r\n007|0\r\n".replace("|", mark)
    page.does("table", action="from_data", name="my stock", text=text)
    page.does("table", action="add_column", name="my_stock", key="twice", formula="=Unit_price*2")
    assert (page.model.my_stock.Item, page.model.my_stock.twice) == (("nut", "007"), (0.1, 0))


def test_numbered_rows_may_follow_an_input():
    page = Page(scripted("years = 2"))
    page.does("table", action="from_count", name="t", key="year", first="1", last="years")
    page.model.years = 3
    assert page.model.t.year == (1, 2, 3)


@pytest.mark.parametrize(
    ("details", "message"),
    [
        ({"action": "from_data", "name": "start", "text": "a"}, "There is a start already"),
        ({"action": "from_data", "name": "2nd", "text": "a"}, "Name the table with a word"),
        ({"action": "from_data", "name": "t", "text": "a, a"}, "the same heading"),
        ({"action": "from_data", "name": "t", "text": "a, b\n1,200,3"}, "Put quotes round"),
        ({"action": "add_column", "name": "plan", "key": "extra", "formula": "1"}, "already"),
        ({"action": "add_column", "name": "plan", "key": "x", "formula": "1 +"}, "formula"),
    ],
)
def test_a_slip_in_a_form_is_named(details, message):
    assert message in Page(scripted(SAVINGS)).refuses("table", **details)


def test_a_dataframe_shows_its_size_and_its_rows_can_be_read_but_not_edited():
    model = scripted("n = 1")
    model["sales"] = pd.DataFrame({"units": range(1287)}).set_index("units").assign(note="x" * 300)
    page = Page(model)
    assert "DataFrame 1,287 x 1" in page.frame["values"][1]
    page.does("select", name="sales")
    assert [c["label"] for c in page.display("sales")["grid"]["columns"]] == ["units", "note"]
    copied = page.does("table", action="copy", name="sales", rows=[1286, 5], columns=[0, 1])
    assert [column[0][1] for column in copied["cells"]] == ["1286", "x" * 300]
    edit = {"action": "clear", "name": "sales", "rows": [0, 1], "columns": ["note"]}
    assert "is no table" in page.ask("table", **edit)["error"]


@pytest.mark.parametrize("view", ["dashboard", "workings"])
def test_a_secret_is_in_no_grid_chart_or_pin(view):
    page = Page(Wordgame(target="zyxw"))
    script = "t is table(n in [1])\nt.word is target\nc is chart([target], [1])\ncopy is target"
    page.does("run", text=script)
    page.does("pin", pinned=True)
    page.does("board", action="hide", text="zyxw")
    page.does("show", view=view)
    for name in "t", "t.word[0]", "c", "copy":
        page.does("select", name=name)
        assert "zyxw" not in str({**page.frame, "work": None})
    assert "hidden" in page.refuses(
        "table", action="copy", name="t", rows=[0, 1], columns=["t.word"]
    )
    assert "secret" in page.refuses("seek", name="numsame", text="4", by="guess")


def typed(page, column, row, text):
    table = column.partition(".")[0]
    return page.ask("table", action="type", name=table, column=column, row=row, text=text)


def test_typing_below_the_last_row_adds_one_unless_it_is_refused():
    page = Page(scripted(STOCK))
    assert "error" in typed(page, "stock.price", 2, "dear")
    assert len(page.model.stock) == 2
    typed(page, "stock.price", 2, "3")
    assert page.model.stock.dear == (1, 4, 6)
    page.does("undo")
    assert len(page.model.stock) == 2


def test_a_bare_number_among_percentages_is_asked_about():
    page = Page(scripted(STOCK + "describe(stock.price, format='{:.0%}')"))
    assert [text for _, text in typed(page, "stock.price", 0, "30")["choices"]] == ["30%", "3000%"]
    typed(page, "stock.price", 0, "30%")
    assert page.model.stock.price[0] == 0.3


def test_a_block_that_is_pasted_back_overrides_only_the_results_that_were_altered():
    page = Page(scripted(STOCK))
    paste(page, "stock.price", "7\t2026-01-05\t1\n2\t\t9\n")
    assert page.model.stock.dear == (14, 9)


def test_a_new_table_reads_each_column_as_a_whole():
    page = Page(Model())
    block = "Zip\tCode\tOn\tSum\tShare\n01234\tA7\t03/04/2026\t£1,200.5\t20%\n"
    block += "90210\t12E3\t25/12/2026\t£8\t7.5%\n\tB1\t\t\t"
    page.does("table", action="from_data", name="t", text=block)
    table = page.model.t
    assert (table.Zip, table.Code) == (("01234", "90210", None), ("A7", "12E3", "B1"))
    assert table.On[0] == date(2026, 4, 3)
    first_row = [column[0][-1] for column in page.display("t")["grid"]["cells"]]
    assert first_row[3:] == ["£1,200.5", "20.0%"]


DESKS = """data = {"desk": ["north", "south"], "pay": [10, None]}
t is table(data)
t.bonus is pay / 10
total is sum(t.bonus)
"""


@pytest.mark.parametrize(
    ("data", "awaited"),
    [
        ({"desk": ["south"], "pay": [1]}, 'the row whose desk is "north"'),
        ({"desk": ["south", "north"]}, "that column to come back"),
    ],
)
def test_a_grid_says_what_its_overrides_follow_and_which_are_waiting(data, awaited):
    page = Page(scripted(DESKS + "t.pay[0] = 5\nt.bonus[1] = 7"))
    assert page.display("t")["grid"]["keys"] == ["desk"]
    page.does("set", name="data", text=str(data))
    assert (
        page.display("t")["grid"]["waiting"]["words"]
        == f"The override 5 in pay is waiting for {awaited}."
    )
    page.does("table", action="clear_waiting", name="t")
    assert (page.display("t")["grid"]["waiting"], page.model.t.bonus[0]) == (None, 7)
    page.does("undo")
    assert page.display("t")["grid"]["waiting"]


@pytest.mark.parametrize("name", ["total", "t.bonus", "t.bonus[1]"])
def test_what_a_blank_has_stopped_offers_to_fill_its_column(name):
    page = Page(scripted(DESKS))
    page.does("select", name=name)
    offer = dict(page.frame["inspector"]["blanks"])
    assert offer.pop("words") == "Override the blank in Pay with 0"
    page.does("table", action="fill_blanks", **offer)
    assert (page.model.total, page.frame["inspector"]["blanks"]) == (1, None)


def test_a_pin_compares_each_row_with_itself_wherever_it_has_moved():
    page = Page(scripted(DESKS + "t.pay[1] = 20"))
    page.does("show", view="dashboard")
    page.does("pin", pinned=True)
    page.does("set", name="data", text=str({"desk": ["east", "south", "north"], "pay": [1, 2, 15]}))
    marks = [cell[3]["difference"] for cell in page.display("t")["grid"]["cells"][1]]
    assert marks == ["new since the pin", "", "▲ 5 from 10"]
    page.does("set", name="data", text=str({"desk": ["North", "south"], "pay": [11, 2]}))
    assert page.display("t")["grid"]["cells"][1][0][3]["difference"] == "▲ 1 from 10"
