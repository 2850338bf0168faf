"""No value is silently stale."""

import copy
import dataclasses
import json
import warnings
from collections import Counter, OrderedDict, deque
from datetime import UTC, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import param
import pytest

from bills import Bill, scripted, watch
from definitive import UNDEFINED, Failure, Is, Model, definition
from invariants import check

NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)


@dataclasses.dataclass
class Box:
    content: object


class Account:
    def __init__(self, balance):
        self.balance = balance

    def __eq__(self, other):
        return isinstance(other, Account)

    def __hash__(self):
        return 0

    def __repr__(self):
        return "an account"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (Decimal("1.5"), Decimal("1.50")),
        (NOON, NOON.astimezone(timezone(timedelta(hours=9)))),
        (pd.Timestamp(NOON), pd.Timestamp(NOON).tz_convert("Asia/Tokyo")),
        (time(1), time(1, fold=1)),
        (complex(-4, 0.0), complex(-4, -0.0)),
        (range(0), range(1, 1)),
        ([Decimal(1)], [Decimal("1.0")]),
        (deque([1]), deque([1.0])),
        (OrderedDict(a=1), OrderedDict(a=True)),
        (Box(1), Box(1.0)),
        (Account(1), Account(2)),
        (pd.Series([0.0]), pd.Series([-0.0])),
        (pd.DataFrame({"a": [1, "x"]}), pd.DataFrame({"a": [1.0, "x"]})),
    ],
    ids=lambda value: type(value).__name__,
)
def test_values_that_are_equal_but_can_be_told_apart_are_a_change(old, new):
    model = scripted("shown is repr(x)")
    model.x = old
    model.x = copy.deepcopy(old)
    assert not any(run.changed for run in model.script.trace)
    model.x = new
    assert (model.x is new, model.shown) == (True, repr(new))


# Through functions


def test_a_formula_follows_what_a_function_reads():
    model = scripted("rate = 2\nother = 5\na = 10\nslow is rate + 0\nxs = [1, 3]")
    model["scale"] = lambda value: value * (model.slow if model.a else model.other)
    model.define("y", "scale(a + 1)")
    model.define("ranked", "sorted(xs, key=scale)")
    model.rate = -3
    assert (model.y, model.ranked) == (-33, [3, 1])
    assert model.script.sources("y") == ("scale", "a", "slow")
    assert "reading slow = -3" in str(model.why("y"))
    model.a = 0
    model.other = 7
    assert model.y == 7
    check(model)


def test_a_formula_follows_an_eden_func_and_what_that_reads():
    model = scripted("%eden\nk = 2; func scale { return sqrt($1) * k; }\n%python\na is scale(16)")
    model.k = 3
    assert model.a == 12
    model.script.run("func scale { return $1 + later; }", notation="eden")
    assert model.a is UNDEFINED
    model.script.run("later is k * 10; own is scale(1); k = 1;", notation="eden")
    assert (model.a, model.script.sources("own"), "sqrt" in model) == (26, ("scale",), False)


def test_a_cycle_through_a_function_is_a_failure_that_heals():
    model = scripted("on = 1\nb is a + 1")
    model["f"] = lambda: model.b if model.on else 0
    model.define("a", "f()")
    assert model.a.cause.path == ("a", "b", "a")
    model.on = 0
    assert model.b == 1


# Changed in place


class Sales(Model):
    data = param.DataFrame()
    price = param.Number(1)
    total = Is("sum(priced['revenue'])")

    @definition
    def priced(self):
        frame = self.data
        frame["revenue"] = frame["units"] * self.price
        return frame


class Packed(Sales):
    priced = Is("pair[0]")

    @definition
    def pair(self):
        self.data["revenue"] = self.data["units"] * self.price
        return self.data, self.price


@pytest.mark.parametrize("cls", [Sales, Packed])
def test_a_frame_that_a_method_edits_and_returns_is_followed_and_undone(cls):
    sales = cls(data=pd.DataFrame({"units": [1, 2, 3]}))
    calls = watch(sales, "priced")
    sales.price = 10
    assert (sales.total, len(calls)) == (60, 1)
    sales.script.undo()
    assert (sales.total, list(sales.priced.revenue)) == (6, [1, 2, 3])
    sales.script.redo()
    with pytest.raises(KeyError), sales.batch():  # noqa: PT012
        sales.price = 2
        raise KeyError(sales.total)
    assert (sales.total, list(sales.priced.revenue)) == (60, [10, 20, 30])
    check(sales)


@pytest.mark.parametrize("buffer", [[0], {0: 0}, np.zeros(1)], ids=["list", "dict", "array"])
def test_a_method_may_fill_one_buffer_again_and_again(buffer):
    def fill(model):
        buffer[0] = model.x if model.x < 9 else model.other
        return buffer

    model = scripted("x = 1\nother = 7\nfirst is filled[0]")
    model.define("filled", fill)
    model.x = 5
    assert model.first == 5
    model.script.undo()
    assert (model.first, model.filled[0]) == (1, 1)
    model.x = 9
    assert model.first == 7


def test_a_list_that_two_observables_hold_is_followed_however_often_it_grows():
    model = scripted("items = []\nshown is items\nsize is len(shown)")
    for n in range(6):
        model.items += [n]
    model.items = ["new"]
    assert (model.shown, model.size) == (["new"], 1)
    check(model)


def test_undo_runs_again_only_the_method_that_may_have_edited_in_place():
    rolls, model = iter(range(9)), scripted("k = 1\nrows = [[1]]")
    model.define("roll", lambda m: [m.k, next(rolls)])
    model.define("kept", lambda m: m.k and m.rows)
    model.k = 2
    model.script.undo()
    assert model.roll == [1, 0]


def test_a_method_that_returns_an_unchanged_list_changes_nothing():
    model = scripted("k = 1\nxs = [1]\ntotal is sum(same)")
    model.define("same", lambda m: m.xs if m.k else [])
    model.k = 2
    assert [(run.name, run.changed) for run in model.script.trace] == [("same", False)]


@pytest.mark.parametrize("give_back", [lambda table: table, copy.deepcopy], ids=["it", "a copy"])
def test_a_watcher_may_correct_the_table_of_which_it_is_told(give_back):
    class Stock(Model):
        table = param.DataFrame(pd.DataFrame({"units": [1]}))
        total = Is("sum(table['units'])")

        @param.depends("table", watch=True)
        def no_negatives(self):
            table = self.table
            table.loc[table.units < 0, "units"] = 0
            self.table = give_back(table)

    stock = Stock()
    stock.table = pd.DataFrame({"units": [-5, 2]})
    assert (list(stock.table.units), stock.total) == ([0, 2], 2)
    stock.script.undo()
    assert (list(stock.table.units), stock.total) == ([1], 1)


@pytest.mark.parametrize("draw", [Box, lambda _: object()], ids=["a record", "never the same"])
def test_a_two_way_link_on_a_frame_comes_to_rest_and_keeps_definition_and_history(draw):
    sales = Sales(data=pd.DataFrame({"units": [1]}))
    sales.define("picture", lambda m: draw(m.priced))
    sales.param.watch(lambda event: setattr(sales, "priced", event.new), "priced")
    sales.price = 2
    sales.price = 3
    assert (sales.total, len(sales.script.history)) == (3, 3)
    sales.script.undo()
    assert (sales.price, sales.total) == (2, 2)


@pytest.mark.parametrize("origin", ["assigned", "undone", "computed"])
@pytest.mark.parametrize(
    ("make", "edit"),
    [
        (lambda: np.zeros(2), lambda value: value.fill(5)),
        (lambda: pd.DataFrame({"a": [1]}), lambda value: value.insert(0, "b", 2)),
        (lambda: {"a": {"b": 1}}, lambda value: value["a"].update(b=2)),
        (lambda: Counter("a"), lambda value: value.update("a")),
        (lambda: Box([1]), lambda value: value.content.append(2)),
    ],
    ids=["array", "frame", "nested", "counter", "dataclass"],
)
def test_editing_a_value_and_then_assigning_a_deep_copy_of_it(make, edit, origin):
    model = scripted("shown is repr(x)")
    if origin == "computed":
        model.define("x", lambda _: make())
    else:
        model.x = make()
    if origin == "undone":
        model.x = [0]
        model.script.undo()
    edit(model.x)
    model.x = copy.deepcopy(model.x)
    assert model.shown == repr(model.x) != repr(make())


def test_assigning_an_array_to_itself_is_no_step_and_tells_nobody():
    model = scripted("total is sum(xs)")
    model.xs = np.zeros(2)
    calls = watch(model, "xs")
    model.xs = model.xs
    assert (len(model.script.history), calls) == (2, [])


def test_editing_an_ordinary_object_and_assigning_it_again():
    class Settings:
        rate = 1

    model = Model()
    model["settings"] = Settings()
    model.define("doubled", lambda m: 2 * m.settings.rate)
    model.settings.rate = 4
    model.settings = model.settings
    assert (model.doubled, len(model.script.history)) == (8, 3)


def test_undo_after_an_eden_loop_gives_the_last_value():
    model = scripted("%eden\nfor (i = 1; i <= 3; i++) L = [i];")
    model.L = [9]
    model.script.undo()
    assert model.L == [3]


# What cannot be followed


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        (lambda m: m.other.price, r"reads price of another model.*other\.param\['price'\]"),
        (lambda m: m.other.total, "reads total of another model"),
        ("other['count']", "reads count of another model"),
        (lambda m: copy.deepcopy(m).x, "copies a model"),
        (lambda m: len(list(m)), "lists the names"),
        ("indirect[0]", "reads x through an object.*@definition"),
    ],
)
def test_what_cannot_be_followed_is_warned_of(formula, words):
    class Indirect:
        def __getitem__(self, _):
            return model.x

    model = scripted("x = 1")
    model["other"], model["indirect"] = Bill(), Indirect()
    with pytest.warns(UserWarning, match=f"The definition of y {words}") as said:
        model.define("y", formula)
    assert (said[0].filename, type(model.y)) == (__file__, int)


def test_a_link_a_watcher_and_a_model_that_a_definition_makes_give_no_warning():
    model, other = scripted("n = 2"), Bill()
    with warnings.catch_warnings(action="error"):
        model["linked"] = other.param.total
        model.define("cost", lambda m: Bill(count=m.n).total + m.linked)
        model.param.watch(lambda _: (other.total, list(model), copy.copy(other)), "cost")
        model.n, other.count = 5, 1
    assert model.cost == 60


# Faults


def refuse(error):
    raise error


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        (lambda m: (0 if m.tip is UNDEFINED else m.tip) / m.people, ZeroDivisionError),
        (lambda m: (0 if isinstance(m.bad, Failure) else 1) + "a", TypeError),
        (lambda m: {}[m.people if m.tip is UNDEFINED else 1], KeyError),
        (lambda m: m.tip is UNDEFINED and sum(), TypeError),
        (lambda m: m.tip is UNDEFINED and refuse(TypeError("a tip is needed")), TypeError),
        (lambda m: m.tip is UNDEFINED and refuse(ValueError("tip is UNDEFINED")), ValueError),
        (lambda m: isinstance(m.bad, Failure) and refuse(TypeError("Failure to mix")), TypeError),
        (lambda m: isinstance(m.bad, Failure) and refuse(TypeError(repr(m.bad))), TypeError),
        (lambda m: isinstance(m.bad, Failure) and int("Failure"), ValueError),
        (lambda m: getattr(m.tip, "real", 0) / m.people, ZeroDivisionError),
    ],
)
def test_a_fault_that_a_method_only_tested_for_does_not_hide_its_own_error(method, cause):
    model = scripted("people = 0\nbad is [][0]")
    model.define("share", method)
    assert (model.share.origin, type(model.share.cause)) == ("share", cause)


@pytest.mark.parametrize("source", ["missing", "[][0]"])
@pytest.mark.parametrize(
    "use",
    [
        abs,
        float,
        range,
        np.sqrt,
        np.isnan,
        np.linalg.inv,
        {"a": 1}.get,
        {"a"}.__contains__,
        np.zeros,
        Decimal,
        lambda x: np.arange(3) * x,
        lambda x: np.arange(3)[x],
        lambda x: pd.Series([1]) + x,
        lambda x: {}[x],
        lambda x: "".join([x]),
        lambda x: "Hello " + x,
        len,
        list,
        round,
        json.dumps,
        Fraction,
        lambda x: x[0],
        lambda x: x(),
        lambda x: x.real,
        lambda x: 1 in x,
        lambda x: f"{x:.2f}",
    ],
)
def test_a_method_takes_on_the_fault_that_it_used_and_not_one_that_it_tested_for(source, use):
    model = scripted(f"x is {source}\ntested is 1 / 0")
    model.define("y", lambda m: isinstance(m.tested, Failure) and use(m.x))
    assert model.y is model.x


@pytest.mark.parametrize(
    "use",
    [
        lambda m: m.bad + m.x,
        lambda m: m.bad * m.worse,
        lambda m: "ab"[: m.bad],
        lambda m: [m.bad, m.worse][0] < 1,
    ],
)
def test_a_method_that_computes_with_faults_takes_on_the_first(use):
    model = scripted("x is missing\nbad is 1 / 0\nworse is [][0]")
    model.define("y", use)
    assert model.y is model.bad
