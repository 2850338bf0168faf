"""Functions, and what the formula library has for statistics, dates and data."""

import datetime as dt
import enum
import statistics

import numpy as np
import pandas as pd
import param
import pytest

from bills import scripted, state
from definitive import UNDEFINED, CycleError, Failure, Is, Model, ScriptError, Table, definition
from loans import REMAKES, contents, reloaded

TAX = "rate = 0.5\ntax(amount, extra=0) is amount * rate + extra\ndue is tax(10)\n"


class Shop(Model):
    rate = param.Number(0.5)
    due = Is("tax(10)")
    items = Table("price in [2, 4]", owed="tax(price)")

    @definition
    def tax(self, amount):
        return amount * self.rate

    @definition
    def twice(self):
        return self.tax(10) * 2


def test_what_calls_a_function_follows_all_that_it_reads():
    m = scripted(TAX + "gross(a) is a + tax(a)\nall is map(gross, [2, 4])")
    m.rate = 2
    assert (m.due, m.all, m.tax(1), m.tax(1, extra=1)) == (20, [6, 12], 2, 3)
    assert m.script.formula("gross") == "lambda a: a + tax(a)"
    assert "gross(a) is a + tax(a)\n" in str(m.script)
    m.script.run("tax(amount) is 0")
    assert m.all == [2, 4]


def test_a_method_with_parameters_is_a_function():
    shop = Shop()
    shop.rate = 2
    assert (shop.due, shop.twice, shop.items.owed, shop.tax(3)) == (20, 40, (4, 8), 6)
    shop.define("tax", "lambda amount: 1")
    assert (shop.due, shop.twice) == (1, 2)


def test_a_plain_function_is_followed_too():
    m = Model()
    m["rate"], m["tax"] = 1, lambda amount: amount * m.rate
    m.script.run("t is table(n in [1, 2])\nt.x is tax(n)")
    m.rate = 3
    assert m.t.x == (3, 6)


def test_a_fault_in_a_function_goes_to_the_caller_that_needs_it():
    m = scripted("f(x) is missing if x else 1 / zero\nzero = 0\na is f(1)\nb is f(0)\nc is f()")
    assert (m.a, m.b.origin, m.f(1)) == (UNDEFINED, "b", UNDEFINED)
    assert "missing a required argument: 'x'" in str(m.c.cause)


def test_a_function_cannot_name_itself():
    with pytest.raises(CycleError):
        scripted("f(n) is f(n - 1) if n else 1")


@pytest.mark.parametrize("remake", REMAKES)
def test_functions_can_be_made_again(remake):
    m, shop = scripted(TAX + "frozen = tax\nold is frozen(10)"), Shop()
    for model in m, shop:
        again = remake(model)
        model.rate = again.rate = 2
        assert contents(again) == contents(model)
    assert (m.due, m.old) == (20, 5)


def value_of(formula):
    m = Model()
    m["frame"] = pd.DataFrame({"a": [1, 4], "b": [2.0, 0.5]})
    m["array"], m["book"] = np.array([1.0, 4.0]), {"a": 1}
    m.define("x", formula)
    return m.x


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("sorted([1, 3, 2], key=lambda n: -n)", [3, 2, 1]),
        ("[f(1) for f in [lambda a: a + n for n in range(2)]]", [1, 2]),
        ("mean([1, 2, 6]), mean(1, 2), mean(array)", (3.0, 1.5, 2.5)),
        ("median([3, 1, 2]), median(n for n in range(4))", (2, 1.5)),
        ("stdev([1, 2, 6])", statistics.stdev([1, 2, 6])),
        ("date(2030, 1, 31) + timedelta(days=1)", dt.date(2030, 2, 1)),
        ("[(d.year, d.month, d.day, d.weekday()) for d in [date(2030, 1, 2)]]", [(2030, 1, 2, 2)]),
        ("(date(2030, 3, 1) - date(2030, 2, 1)).days", 28),
        ("book.get('b', 0), book.keys(), book.values()", (0, ["a"], [1])),
        ("[f'{k}{v}' for k, v in book.items()]", ["a1"]),
        ("(frame.a * frame.b).sum(), frame.a.mean(), array.min(), array.max()", (4, 2.5, 1, 4)),
        ("list(sqrt(array)), sqrt(frame.a).sum()", ([1, 2], 3)),
    ],
)
def test_the_library(formula, value):
    assert value_of(formula) == value


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("frame.shape", "@definition"),
        ("array.ctypes", "@definition"),
        ("'a'.upper", "Call it"),
        ("(lambda: 1).code", "@definition"),
        ("[1].sum()", "Write sum(...) around it"),
        ("mean([])", "at least 1 value"),
        ("stdev([1])", "at least 2 values"),
    ],
)
def test_any_other_member_is_a_failure_that_says_what_to_do(formula, message):
    assert isinstance(failure := value_of(formula), Failure)
    assert message in str(failure.cause)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("x is tax._sources", "underscore"),
        ("x is tax.__call__(1)", "underscore"),
        ("x is rate.to_csv('x')", "cannot use .to_csv"),
        ("f(*all) is 1", "plain parameters"),
        ("f(a, a) is 1", "two parameters of one name"),
        ("f(1) is 1", "parameters are names"),
        ("x is IF(rate > 1; 2; 3)", "a if condition else b"),
        ("x is SUM(A1:A9)", "sum(plan.interest)"),
        ("x is if(rate, 2, 3)", "a if condition else b"),
    ],
)
def test_what_cannot_be_a_formula_is_refused(script, message):
    m = scripted(TAX)
    before = state(m)
    with pytest.raises(ScriptError) as refusal:
        m.script.run(script)
    assert message in str(refusal.value)
    assert state(m) == before


@pytest.mark.parametrize(
    ("call", "way"), [("SUM(rate)", "sum("), ("IF(rate, 1, 2)", "a if"), ("Sqrt(rate)", "sqrt(")]
)
def test_a_spreadsheets_function_waits_to_be_defined_and_tells_the_way(call, way, capsys):
    m = scripted(TAX)
    m.define("x", call)
    assert m.x is UNDEFINED
    assert way in capsys.readouterr().err
    assert way in str(m.why("x"))


def test_the_member_of_an_enum_that_a_selector_offers_is_saved():
    class Size(enum.Enum):
        SMALL, LARGE = 1, 2

    class Order(Model):
        size = param.Selector(objects=list(Size))

    assert reloaded(Order(size=Size.LARGE)).size is Size.LARGE
