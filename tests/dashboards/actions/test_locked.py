"""A dashboard's visitors may change inputs and cells, and no definition, whatever they send."""

import base64

import pytest

from bills import scripted
from definitive.games import Wordgame
from definitive_dashboards._actions.locked import LockedSession
from headless_page import Page
from loans import SAVINGS, Mortgage, Savings


def visit(start=lambda: scripted(SAVINGS)):
    return Page(start(), LockedSession, start)


@pytest.mark.parametrize(
    "request_",
    [
        {"do": "run", "text": "final is 1"},
        {"do": "define", "name": "final", "formula": "1"},
        {"do": "rename", "name": "start", "new_name": "first"},
        {"do": "forget", "name": "final"},
        {"do": "example", "title": "Quadratic"},
        {"do": "open", "name": "a.def", "data": base64.b64encode(b"final is 1").decode()},
        {"do": "set", "name": "final", "text": "1"},
        {"do": "set", "name": "plan.extra", "text": "[1, 2, 3]"},
        {"do": "set", "name": "novel", "text": "1"},
        {"do": "board", "action": "type", "name": "final", "text": "1"},
        {"do": "table", "action": "add_column", "name": "plan", "key": "x", "formula": "1"},
        {"do": "table", "action": "from_data", "name": "t", "text": "a"},
    ],
    ids=lambda request: " ".join(map(str, request.values()))[:30],
)
@pytest.mark.parametrize("start", [lambda: scripted(SAVINGS), Savings], ids=["script", "class"])
def test_a_redefinition_is_refused(start, request_):
    assert "cannot be changed" in visit(start).refuses(**request_)


@pytest.mark.parametrize(
    "text", ["1\nfinal is 0", "1; final = 0", "final + 1", "lambda x: x", "table({'a': [1]})"]
)
def test_a_field_takes_no_statement_and_no_formula(text):
    page = visit()
    page.ask("set", name="start", text=text)
    assert page.model.script.formula("final") == "plan.closing[-1]"
    assert page.model.start in (100, text)


def test_inputs_and_cells_can_be_changed_and_put_back():
    page = visit()
    page.does("set", name="start", text="2 * 5")
    page.does("set", name="plan.extra[2]", text="1")
    assert page.model.final == 81
    page.does("restore", name="plan.extra[2]")
    assert page.model.final == 80
    page.does("reset")
    assert page.model.final == 800


def test_a_game_can_be_played():
    page = visit(Wordgame)
    page.does("board", action="type", name="guess", text="tree")
    assert page.model.guess == "tree"


def test_undo_stops_where_the_owner_left_off():
    model = Mortgage()
    model.define("payment", "2000")
    page = Page(model, LockedSession)
    page.does("set", name="years", text="20")
    page.does("go", step=0)
    assert (model.years, model.payment) == (30, 2000)


def test_kept_work_comes_back_only_with_the_same_definitions():
    first, second = visit(), visit()
    first.does("set", name="plan.extra[2]", text="1")
    work = first.does("save")["file"]
    tampered = work.replace("plan.closing[-1]", "plan.closing[0]")
    assert "other definitions" in second.refuses("resume", text=tampered)
    second.does("resume", text=work)
    assert second.model.final == 801
