"""Limits and secrets hold through tables, functions and what-ifs."""

import json

import pytest

from bills import scripted, state
from definitive import LimitError
from definitive._limits.meter import Meter
from definitive.games import Mastermind
from definitive_dashboards._actions.session import Session
from folders import MODELS
from invariants import check
from loans import SAVINGS, Plant, contents


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("t is table(n in range(10 ** 9))", "limits.size"),
        ("years = 10 ** 9", "limits.size"),
        ("x is what_if(final, years=10 ** 9)", "limits.size"),
        ("t = table({k: range(10 ** 6) for k in range(1000)})", "limits.s"),
        ("t is table(n in range(10 ** 5))\nt.x is 'a' * 1000 + str(n)", "limits.size"),
        ("t is table(n in range(10 ** 5))\nt.x is prev(x, 'a') + 'a'", "limits.size"),
        ("t is table(n in range(100))\nt.x is prev(x, 3) * prev(x, 3)", "limits.digits"),
        ("t is table(n in range(10 ** 5))\nt.x is sum(k * n for k in t.n)", "limits.seconds"),
        ("x is (lambda f: f(f))(lambda f: f(f))", "nested too deeply"),
        ("f(g) is map(g, [g])\nx is f(f)", "nested too deeply"),
        ("f(g, n) is g(g, n - 1) + g(g, n - 1) if n else 1\nx is f(f, 90)", "limits.seconds"),
        ("x is what_if(x, start=start + 1)", "nested more than 20"),
        ("f(g) is what_if(g(g), start=1)\nx is f(f)", "nested more than 20"),
    ],
    ids=range(13),
)
def test_what_would_not_end_meets_a_limit(script, message):
    model = scripted(SAVINGS)
    model.script.limits.seconds = 0.2 if "seconds" in message else 20
    before = state(model)
    with pytest.raises(LimitError, match=message):
        model.script.run(script)
    assert state(model) == before
    check(model)


def shown(desk):
    desk.carry_out({"do": "watch_script", "wanted": True})
    frames = []
    for name in desk.model:
        desk.carry_out({"do": "select", "name": name})
        frames.append(desk.frame() | {"work": None})
    return json.dumps(frames).lower()


@pytest.mark.parametrize(
    "script",
    [
        "t is table(c in [secret])\nt.x is c.upper()",
        "t is table(n in [1])\nt.x is secret\nt.y is prev(x, 0)\nz is t",
        "t is table(n in [1, 2])\nt.x is prev(y, '')\nt.y is x + secret",
        "t is table({secret: [1]})",
        "t is table(n in [1])\nt.x is int(secret)",
        "t is table(n in [1])\nt.x is 1\nt.x[0] = secret",
        "t = table({'a': [secret]})",
        "f() is secret\nx is f()",
        "f() is secret\nprint(f())",
        "f() is secret\ng = f",
        "k = 0\nx is what_if(secret, k=1)",
        "k = 0\nv is secret if k else ''\nx is what_if(v, k=1)",
        "k = 0\nprint(what_if(secret, k=1))",
        "k = 0\nx = goal_seek(k - int(secret, 16), 0, by=k)",
        "x is chart([secret], [1])",
        "k = 0\ndescribe(k, label=secret)",
        "describe(secret, choices=['abcd'])",
    ],
)
def test_a_secret_stays_masked(script):
    desk = Session(Mastermind(secret="fade"))
    reply = desk.carry_out({"do": "run", "text": script})
    assert "error" not in reply or "is hidden" in reply["error"]
    for spoiler in ("fade", str(0xFADE)):
        assert spoiler not in shown(desk) + json.dumps(reply).lower()


@pytest.mark.parametrize("name", ["mortgage", "invoice", "epidemic", "pebbles", "plant"])
def test_the_workbench_shows_a_model_and_opens_what_it_saved(name):
    desk = Session(Plant() if name == "plant" else scripted((MODELS / f"{name}.def").read_text()))
    page = shown(desk)
    assert all(json.dumps(name) in page for name in contents(desk.model))
    other = Session(type(desk.model)())
    saved = other.view.read_saved(desk.carry_out({"do": "save"})["file"])
    other.view.open(saved, "open")
    assert contents(other.model) == contents(desk.model)


def test_renaming_rewrites_columns_functions_and_what_ifs():
    model = scripted(SAVINGS + "f(a) is a + start\nx is what_if(final, start=1) + f(0)")
    model.script.describe("start", bounds=(0, 200))
    reply = Session(model).carry_out({"do": "rename", "name": "start", "new_name": "first"})
    assert ("error" in reply, "start" in str(model.script), model.x) == (False, False, 108)
    with pytest.raises(ValueError, match="from 0 to 200"):
        model.first = 300


def test_the_inspector_offers_nothing_that_would_freeze_a_formula_unseen_or_be_refused():
    desk = Session(scripted(SAVINGS + "f(a) is a + start"))

    def facts(name):
        desk.carry_out({"do": "select", "name": name})
        return desk.frame()["inspector"]

    names = "plan", "plan.extra", "f", "final"
    assert [facts(name)["literal"] for name in names] == ["", "", "", "800"]
    assert (facts("plan.year")["forgettable"], facts("plan.extra")["forgettable"]) == (False, True)
    assert "error" in desk.carry_out({"do": "set", "name": "plan", "text": ""})
    assert "20000" in desk.carry_out({"do": "run", "text": "plan.extra[1] = 20,000"})["hints"][0]


@pytest.mark.parametrize(
    "form", ["abs({})", "1 if k == 5 else {}", "({} + 0)", "1 if n == 5 else {}"]
)
def test_a_columns_formula_may_be_nested_as_deeply_as_any(form):
    formula = "k"
    for _ in range(98):
        formula = form.format(formula)
    assert scripted(f"k = 7\nt is table(n in range(2))\nt.x is {formula}").t.x == (7, 7)


def test_a_loop_that_would_take_too_long_to_compile_is_refused():
    model, text = scripted("t is table(n in range(2))"), "x" * 90_000
    lines = (f"t.c{n} is prev(c{(n + 1) % 3}, 0) + len('{text}')" for n in range(3))
    with pytest.raises(LimitError, match="200,000 characters in all"):
        model.script.run("\n".join(lines))
    assert [*model.t] == ["n"]


@pytest.mark.parametrize(
    "formula", ["n + 0.5 in range(100000)", "-n in t.n", "str(n) in 'a' * 9999"]
)
def test_each_row_that_searches_a_large_value_looks_at_the_clock(formula, monkeypatch):
    model, ticks = scripted("t is table(n in range(300))"), []
    monkeypatch.setattr(Meter, "tick", lambda meter: ticks.append(meter))
    model.define("t.x", formula)
    assert len(ticks) >= 300
