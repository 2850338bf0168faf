"""What a paste does to the overrides and the formulas of a table."""

from datetime import date, datetime

import pytest

from bills import scripted
from headless_page import Page
from pastes import new_grid, paste, request

DATA = '{"name": ["Bo", "Al"], "pay": [200, 100]}'
BONUS = "\nt.bonus is pay / 10\nt.bonus[0] = 999\n"
STAFF = f"t = table({DATA}){BONUS}"


@pytest.mark.parametrize(
    ("text", "bonuses"),
    [
        ("name\tpay\nAl\t100\nBo\t200", {"Al": 10, "Bo": 999}),
        ("Cy\t50\nAl\t100\nBo\t300", {"Cy": 5, "Al": 10, "Bo": 999}),
        ("Al\nBo", {"Al": 20, "Bo": 999}),
        ("Al\t100\t10\nBo\t200\t999", {"Al": 10, "Bo": 999}),
        ("Al\t100\t999\nBo\t200\t20", {"Al": 999, "Bo": 20}),
        ("Cy\t50\nAl\t100", {"Cy": 5, "Al": 10}),
        ("Cy", {"Cy": 20, "Al": 10}),
    ],
)
def test_an_override_follows_its_key_through_a_paste_that_is_one_step(text, bonuses):
    page = Page(scripted(STAFF))
    before = str(page.model.script)
    table = paste(page, "name", text)
    assert dict(zip(table.name, table.bonus, strict=True)) == bonuses
    page.does("undo")
    assert str(page.model.script) == before


def test_an_override_waits_for_a_row_that_was_pasted_over():
    page = Page(scripted(STAFF))
    paste(page, "name", "Cy\t50")
    assert paste(page, "name", "Bo\t70", row=2).bonus == (5, 10, 999)


def test_typing_over_a_key_keeps_its_row():
    page = Page(scripted(STAFF))
    page.does("set", name="t.name[0]", text="Bob")
    assert page.model.t.bonus == (999, 10)


def test_the_values_of_a_whole_column_follow_their_keys_and_new_rows_are_blank():
    page = Page(scripted(STAFF + "t.desk = [1, 2]"))
    assert paste(page, "name", "Cy\t5\nAl\t6\nBo\t7").desk == (None, 2, 1)


def test_rows_that_follow_a_formula_refuse_a_paste_that_would_move_an_override():
    page = Page(scripted(f"data = {DATA}\nt is table(data){BONUS}"))
    assert "t.bonus[0]" in page.refuses("table", **request(page, "name", "Al\t100\nBo\t200"))
    before = str(page.model.script)
    paste(page, "name", "Bo\t200\t999\nAl\t100\t10")
    assert str(page.model.script) == before


def test_a_pasted_result_that_the_pasted_data_gives_keeps_its_formula():
    page = new_grid("item, qty, price")
    page.does("run", text="t.total is qty * price\nt.vat is total / 5")
    paste(page, "item", "bolt\t10\t£1.50\t£15.00\t3\nnut\t2\t£2.00\t£5.00\t1")
    page.does("run", text="t.qty = [100, 100]\nt.vat is total / 10")
    assert (page.model.t.total, page.model.t.vat) == ((150, 5), (15, 0.5))


def test_pasting_what_the_formula_gives_takes_back_an_override():
    page = Page(scripted(STAFF))
    paste(page, "name", "Bo\t200\t20")
    page.does("set", name="t.pay[0]", text="300")
    assert page.model.t.bonus[0] == 30


def test_a_pasted_result_is_not_mistaken_for_that_of_the_row_that_was_there():
    page = Page(scripted(STAFF))
    assert paste(page, "name", "Cy\t500\t10", row=1).bonus == (999, 10)


def test_times_that_are_pasted_among_dates_leave_them_comparable_and_their_rows_known():
    model = scripted(STAFF)
    model["t"] = {"day": [date(2026, 1, 15)], "pay": [1]}
    model["t.bonus[0]"] = 7
    table = paste(Page(model), "day", "20/01/2026 14:30\t30\n21/01/2026 00:00\t40", row=1)
    assert (max(table.day), table.bonus) == (datetime(2026, 1, 21), (7, 3, 4))


def test_an_override_follows_its_key_when_the_data_is_cleared_before_the_paste():
    page = Page(scripted(STAFF))
    page.does("table", action="clear", name="t", rows=[0, 2], columns=["t.name", "t.pay"])
    assert paste(page, "name", "Al\t100\nBo\t200").bonus == (10, 999)
