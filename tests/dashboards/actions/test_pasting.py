"""Typing and pasting into a grid that is there already."""

from datetime import date, datetime, time
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

from bills import scripted
from definitive_dashboards._actions.locked import LockedSession
from headless_page import Page
from pastes import new_grid, paste, request

STOCK = """
t = table({"item": ["nut", "bolt"], "price": [0.5, 2.0], "due": [date(2026, 1, 5), None]})
t.dear is (price or 0) * 2
"""


@pytest.mark.parametrize("headings", ["Item, Sum, Share", "a", "a, b, c, d"])
@pytest.mark.parametrize(
    "text",
    [
        "Item\tSum\tShare\r\ntea\t£1,200.50\t5%\r\n007\t\t7.5%\r\nbun\t£-\tN/A\r\n",
        'Costs\n\nItem,Sum,Share\ntea,"£1,200.50",5%\n\nbun,(£3),\n',
    ],
)
def test_a_paste_into_a_new_grid_gives_what_a_new_table_would_in_one_step(headings, text):
    page = new_grid(headings)
    before = str(page.model.script)
    paste(page, headings.split(",")[0], text)
    assert str(page.model.script) == str(new_grid(text).model.script)
    page.does("undo")
    assert str(page.model.script) == before


def test_a_new_grid_lends_its_headings_to_a_paste_that_has_none():
    page = new_grid("item, note, price, count")
    table = paste(page, "item", "tea\t\t£2\nbun\t\t£3.50")
    assert [table[key] for key in table] == [("tea", "bun"), (None,) * 2, (2, 3.5), (None,) * 2]
    assert page.display("t")["grid"]["cells"][2][0][-1] == "£2.00"


def test_a_visitor_to_a_dashboard_pastes_only_cells():
    page = Page(scripted("t = table({'item': [None], 'price': [None]})"), LockedSession)
    table = paste(page, "item", "Item,Price\ntea,£2")
    assert ([*table], table.price) == (["item", "price"], (2,))
    assert "describe" not in str(page.model.script)


def test_a_new_grid_asks_whether_a_first_row_of_words_is_data():
    assert paste(new_grid("a, b"), "a", "x\ty\nz\tw", "A row of data").a == ("x", "z")


@pytest.mark.parametrize("text", ["tea\t2\nbun\t3", "ITEM,Price\ntea,2\nbun,3", "2\t4\n3\t6"])
def test_the_formulas_of_a_new_grid_go_on_working(text):
    page = new_grid("item, price")
    page.does("table", action="add_column", name="t", key="twice", formula="price * 2")
    assert paste(page, "price" if text[0] == "2" else "item", text).twice == (4, 6)


@pytest.mark.parametrize(
    ("text", "presses"),
    [
        ("pin\t3\npeg\t4\n", []),
        ("Item\tPrice\npin\t3\npeg\t4\n", []),
        ("Stock\n\nprice,item\n3,pin\n4,peg\n", []),
        ("item\tcost\npin\t3\npeg\t4\n", ["Headings", "Put it in Price"]),
        ("item\tprice\tnote\npin\t3\t7\npeg\t4\t8", ["Headings", "Leave that column out"]),
        ("pin,3\npeg,4\n", ["Split at the commas"]),
        ("pin,3,2026-01-05\npeg,4", ["Split at the commas", "Yes, and leave the rest blank"]),
        ("pin   3\npeg   4", ["Split at the spaces"]),
        ("item price\npin 3\npeg 4", ["Split at the spaces"]),
        ("pin\t3\t\t\t\npeg\t4\t\t\t", []),
        (",item,price\n0,pin,3\n1,peg,4", ["Leave that column out"]),
        ("pin\t3\npeg\t4\nTotal\t7", ["Leave out the totals"]),
    ],
)
def test_rows_are_added_less_their_headings_and_totals(text, presses):
    table = paste(Page(scripted(STOCK)), "item", text, *presses, row=2)
    assert (table.item[2:], table.dear[2:]) == (("pin", "peg"), (6, 8))


def test_lines_with_too_many_values_are_refused_and_not_put_in_one_column():
    page = Page(scripted(STOCK))
    details = request(page, "item", "pin,3,,,9\npeg,4,,,9")
    assert "has 5 columns" in page.refuses("table", answers={"separator": ","}, **details)


@pytest.mark.parametrize(
    ("text", "presses"),
    [
        ("bolt\tlots\t1\nnut\t2\t1", ["Keep the column as text"]),
        ("bolt\tlots\t\nnut\t2\t", ["A row of data", "Keep the column as text"]),
        ("bolt\t1950\t2000\nnut\t400\t350", ["A row of data"]),
        ("bolt\t2000\t2001\nnut\t400\t350", ["A row of data"]),
    ],
)
def test_a_new_grid_never_takes_a_doubtful_first_row_for_headings(text, presses):
    assert paste(new_grid("item, a, b"), "item", text, *presses).item == ("bolt", "nut")


@pytest.mark.parametrize(
    ("text", "presses"),
    [
        (",0,1,2\n0,0.5,0.25,0.1\n1,0.7,0.3,0.9", ["Headings"]),
        ("item\tqty\tprice", []),
        ("item,qty,price", []),
        ("name,town,note\nAl,,\nBo,Leeds,ok", []),
        ("a,count\nbolt,1", []),
    ],
)
def test_a_new_grid_asks_what_a_new_table_would_and_keeps_no_spare_column(text, presses):
    page, other = new_grid("a, b"), Page(scripted(""))
    other.answers(presses, "table", action="from_data", name="t", text=text)
    assert paste(page, "a", text, *presses) == other.model.t


@pytest.mark.parametrize("data", ["T,t", "T,t\n1,2"])
@pytest.mark.parametrize("text", ["300\t1\n310\t2", "t\tT\n1\t300\n2\t310"])
def test_letter_case_tells_two_columns_apart(data, text):
    table = paste(new_grid(data), "T", text)
    assert (table["T"], table["t"]) == ((300, 310), (1, 2))


@pytest.mark.parametrize(
    ("held", "text", "meanings"),
    [
        ("1.200,50 €", "2.500", [2500, 2.5]),
        ("850", "2.375", [2375, 2.375]),
        ("0,125", "1,250", [1250, 1.25]),
    ],
)
def test_a_typed_number_that_would_be_out_of_scale_in_its_column_is_asked_about(
    held, text, meanings
):
    page = new_grid(f"k\tv\na\t{held}\nb\t{held}")
    choices = page.ask("set", name="t.v[1]", text=text)["choices"]
    for (_, clear), meaning in zip(choices, meanings, strict=True):
        page.does("set", name="t.v[1]", text=clear)
        assert page.model.t.v[1] == meaning


def test_text_with_commas_goes_into_one_column():
    assert paste(Page(scripted(STOCK)), "item", "Lee, Jo\nWu, Al").item == ("Lee, Jo", "Wu, Al")


def test_a_heading_that_has_no_column_is_named():
    page = Page(scripted(STOCK))
    details = request(page, "item", "colour,item,price\nred,pin,3")
    assert "'colour'" in page.refuses("table", answers={"headings": True}, **details)


@pytest.mark.parametrize(
    ("held", "text", "presses", "value"),
    [
        ([0.5, 200.0], "1,250", [], 1250),
        ([3, 4], "1,250", [], 1250),
        ([1.5, 2.25], "1,250", ["1.25"], 1.25),
        ([150.5, 0.125], "1,250\n2", ["1.25"], 1.25),
        ([0.5, 2.0], "1.250", ["1250"], 1250),
        ([1.799, 1.659], "1.250", [], 1.25),
        ([1.799, 1.659], "1,250", ["1.25"], 1.25),
        ([1, 2], "lots", ["Leave it blank"], None),
        ([1, 2], "007", [], 7),
        (["a", "b"], "1,250", [], "1,250"),
        (["a", "b"], "NA", [], "NA"),
        ([date(1950, 1, 1)] * 2, "13/1/65", [], date(1965, 1, 13)),
    ],
)
def test_what_a_column_holds_says_how_to_read_a_paste(held, text, presses, value):
    model = scripted("t = table({'v': [0]})")
    model["t"] = {"v": held}
    assert paste(Page(model), "v", text, *presses).v[0] == value


@pytest.mark.parametrize(
    ("form", "text", "press", "value"),
    [("{:.0%}", "30", "30%", 0.3), ("£{:.2f}", "$5", "Read the numbers with no units", 5)],
)
def test_a_paste_in_another_unit_than_its_column_is_asked_about(form, text, press, value):
    page = Page(scripted(STOCK + f"describe(t.price, format='{form}')"))
    assert paste(page, "price", text, press).price[0] == value


@pytest.mark.parametrize(
    "cells",
    [
        [1.125, 2.375, None],
        [1.5, float("inf"), "some"],
        [Decimal("1.200"), Decimal("2.375")],
        ["007", "12", "N/A", "a,1", " x "],
        ["12", "13"],
        ["a,1", "b,2"],
        [time(9, 30), time(10)],
        [datetime(2026, n, 1, tzinfo=ZoneInfo("Europe/London")) for n in (1, 7)],
    ],
)
def test_copying_and_pasting_back_changes_nothing_and_never_asks(cells):
    model = scripted("t = table({'v': [0]})")
    model["t"] = {"v": cells, "w": cells}
    page = Page(model)
    copied = page.does("table", action="copy", name="t", rows=[0, 9], columns=["t.v"])["cells"][0]
    text = "".join(f"{'' if sort == 'blank' else text}\n" for sort, text in copied)
    assert list(map(repr, paste(page, "v", text).v)) == list(map(repr, cells))


def test_every_way_to_empty_a_cell_leaves_a_blank():
    page = Page(scripted(STOCK + "total is sum(t.price)"))
    page.does("table", action="clear", name="t", rows=[0, 1], columns=["t.item", "t.price"])
    page.does("table", action="add_row", name="t", row=2)
    page.does("table", action="type", name="t", column="t.item", row=3, text="pin")
    page.does("table", action="type", name="t", column="t.price", row=4, text="n/a")
    assert page.model.t.item == (None, "bolt", None, "pin", None)
    assert (page.model.t.price, page.model.total) == ((None, 2, None, None, None), 2)


@pytest.mark.parametrize("rows", ["= table({'n': [1, 2, 3]})", "is table(n in range(3))"])
def test_a_column_that_is_added_to_type_into_is_blank_and_can_be_summed(rows):
    page = Page(scripted(f"t {rows}"))
    page.does("table", action="add_column", name="t", key="paid", formula="")
    page.does("run", text="usual is mean(t.paid)")
    page.does("set", name="t.paid[1]", text="£1,200")
    assert (page.model.t.paid, page.model.usual) == ((None, 1200, None), 1200)


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("price", "1.200", 1.2),
        ("price", "(300)", -300),
        ("price", "-", None),
        ("due", "15-Jan-26", date(2026, 1, 15)),
        ("due", "Jan 2026", date(2026, 1, 1)),
        ("item", "-", "-"),
        ("item", "'N/A", "N/A"),
    ],
)
def test_one_typed_cell_is_read_as_its_column_would_be(key, text, value):
    page = Page(scripted(STOCK))
    page.does("set", name=f"t.{key}[1]", text=text)
    assert page.model.t[key][1] == value


def test_a_time_among_dates_leaves_them_comparable():
    page = Page(scripted(STOCK + "latest is max(t.due)"))
    page.does("set", name="t.due[1]", text="5 Jan 2026 9am")
    assert page.model.latest == datetime(2026, 1, 5, 9)


def test_a_heading_that_needs_backticks_is_given_them_in_the_hint():
    page = new_grid("Cost (£), n")
    details = {"action": "add_column", "name": "t", "key": "x", "formula": "Cost (£) * n"}
    assert "write `Cost (£)`" in page.refuses("table", **details)
