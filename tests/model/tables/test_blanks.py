"""A missing value is None, which statistics skip and arithmetic refuses."""

import math
from itertools import permutations

import pytest

from bills import scripted
from definitive import Failure, ScriptError, what_if

DATA = """
t = table({"kg": [3.0, None, 1.0, None, 8.0], "box": [None, None, 2, 3, 4],
           "name": ["a", None, "c", "d", "e"], "day": [date(2030, 1, 2), None, None, None, None]})
k = 3
twice(x) is x * 2
"""


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("sum(t.kg)", 12),
        ("sum(x for x in t.kg)", 12),
        ("sum(t.kg[1:], 10)", 19),
        ("mean(t.kg)", 4),
        ("mean(t.kg[0], t.kg[1], 5)", 4),
        ("median(t.kg)", 3),
        ("stdev(t.box)", 1),
        ("min(t.kg)", 1),
        ("max(x for x in t.kg)", 8),
        ("max(t.kg[1], -1)", -1),
        ("min(t.kg[1], 5, t.kg[3])", 5),
        ("max(t.name, key=ord)", "e"),
        ("max(t.day).day", 2),
        ("sum(t.day[1:])", 0),
        ("max(t.day[1:], default=7)", 7),
        ("[isnan(x) for x in t.kg[:2]]", [False, True]),
        ("sum(x * 2 for x in t.kg if isfinite(x))", 24),
        ("t.kg[1] is None and (t.kg[1] or 0) + 1", 1),
    ],
)
def test_statistics_skip_blanks_and_a_formula_can_test_for_one(formula, value):
    assert scripted(f"{DATA}x is {formula}").x == value


@pytest.mark.parametrize("name", ["mean", "median", "min", "max", "stdev"])
def test_a_statistic_of_only_blanks_is_a_failure(name):
    assert "needs at least" in str(scripted(f"{DATA}x is {name}(t.day[1:])").x.cause)


@pytest.mark.parametrize("name", ["sum", "mean", "median", "min", "max", "stdev"])
def test_a_computed_nan_makes_a_statistic_nan_wherever_it_stands(name):
    m = scripted(f"t = table({{'a': [1.0]}})\nt.b is a * 0 + a\nx is {name}(t.b)")
    m.script.run(f"u is table({{'b': t.b}})\ny is {name}(u.b)")
    for cells in permutations([1.0, math.inf, None, 3.0]):
        m["t"] = {"a": cells}
        m.define("t.b", "a and a * 0 + a")
        assert math.isnan(m.x)
        assert math.isnan(m.y)


@pytest.mark.parametrize(
    "formula", ["max(b, 0)", "min(0, b)", "max(1, b, 2)", "max(x * b for x in xs)"]
)
def test_a_long_column_gives_nan_for_the_larger_of_nan_and_a_number(formula):
    m = scripted("xs = [1, 2]\nt is table(n in range(100))\nt.b is math.nan if n % 7 == 6 else 1.0")
    m.define("t.c", formula)
    assert [n for n, cell in enumerate(m.t.c) if math.isnan(cell)] == [*range(6, 100, 7)]


@pytest.mark.parametrize(
    ("formula", "blank", "advice"),
    [
        ("kg * 2", "t.kg[3]", "kg or 0"),
        ("kg > 2", "t.kg[3]", "kg or 0"),
        ("-kg", "t.kg[3]", "kg or 0"),
        ("round(kg)", "t.kg[3]", "kg or 0"),
        ("sqrt(kg)", "t.kg[3]", "kg or 0"),
        ('f"{kg:.1f}"', "t.kg[3]", "kg or 0"),
        ("twice(kg)", "t.kg[3]", "kg or 0"),
        ("day.year * (kg or 0)", "t.day[3]", "day is None"),
        ("prev(box, 0, by=2) + 1", "t.box[1]", "or 0"),
        ("t.kg[box] + 1", "t.kg[3]", "t.kg[box] or 0"),
        ("box * t.kg[k]", "t.kg[3]", "t.kg[k] or 0"),
    ],
)
def test_arithmetic_on_a_blank_cell_names_it_and_says_what_to_write(formula, blank, advice):
    failure = scripted(f"{DATA}t.x is {formula}").t.x[3]
    assert failure.origin == "t.x[3]"
    assert str(failure.cause).startswith(f"{blank} is blank.")
    assert advice in str(failure.cause)


@pytest.mark.parametrize(
    ("formula", "blank"),
    [
        ("t.kg[-2] + t.kg[0]", "t.kg[3]"),
        ("sorted(t.kg)", "t.kg[1]"),
        ("sum(t.box) + sum(x * 2 for x in t.kg)", "t.kg[1]"),
        ("one + 1", "one"),
    ],
)
def test_so_does_any_other_formula(formula, blank):
    m = scripted(f"{DATA}one is t.kg[1]\nx is {formula}")
    assert str(m.x.cause).startswith(f"{blank} is blank.")
    with pytest.raises(ScriptError, match="is blank"):
        m.script.run(f"y = {formula}")


def test_an_error_that_no_blank_caused_is_left_as_it_is():
    m = scripted(f"{DATA}t.x is name + 1 + kg\ny is {{}}.get(1) + sum(t.kg)")
    assert "blank" not in f"{m.t.x[3]} {m.y}"
    assert isinstance(m.y, Failure)


def test_nan_that_is_assigned_or_supposed_is_a_blank():
    m = scripted(f"{DATA}t.x is 1\ntotal is sum(t.x)")
    m["t.x[0]"] = m["t.kg[0]"] = math.nan
    m["t.box"] = [math.nan] * 5
    assert (m.t.x[0], m.t.kg[0], m.t.box[4], m.total) == (None, None, None, 4)
    assert what_if(m, **{"t.x[1]": math.nan}).total == 3


def test_the_bounds_and_choices_of_a_column_let_a_blank_through():
    m = scripted(f"{DATA}describe(t.box, bounds=(0, 9), step=1)\ndescribe(t.kg, choices=[1, 3, 8])")
    m["t.box[2]"] = None
    assert m.t.box == (None, None, None, 3, 4)
    with pytest.raises(ValueError, match="whole number"):
        m["t.box[2]"] = 1.5


def test_defined_is_false_for_any_expression_that_fails():
    m = scripted("cost = 6\npeople = 0\neach is cost / people if defined(cost / people) else 0")
    assert m.each == 0
    m.people = 2
    assert m.each == 3


@pytest.mark.parametrize("key", ["", ", key=abs"])
def test_a_nan_has_no_place_in_an_order(key):
    assert "NaN" in str(scripted(f"x is sorted([3, math.nan, 1]{key})").x.cause)


def test_a_computed_nan_is_no_blank_in_a_table_that_follows_its_column():
    m = scripted("t is table(k in [1, 2])\nt.n is math.nan if k > 1 else k\nu is table(n in t.n)")
    m.define("total", "sum(u.n)")
    assert math.isnan(m.total)
