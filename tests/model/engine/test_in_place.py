"""Rule 3 holds for values that can be edited in place, and for objects that an input holds."""

import copy
import dataclasses
import gc
import pickle
import threading
import weakref
from collections import defaultdict, deque, namedtuple
from types import SimpleNamespace

import numpy as np
import pandas as pd
import param
import pytest

from bills import scripted, watch
from definitive import Failure, Is, Model, Table, definition, what_if
from invariants import check

Pair = namedtuple("Pair", "left right")


@dataclasses.dataclass(frozen=True, slots=True)
class Box:
    content: list


# How to make one, and how to reach the part of it whose first item is 1.
KINDS = {
    "list": (lambda: [1], lambda v: v),
    "array": (lambda: np.array([1]), lambda v: v),
    "series": (lambda: pd.Series([1]), lambda v: v),
    "frame": (lambda: pd.DataFrame({"a": [1]}), lambda v: Cells(v)),
    "list in a frame": (lambda: pd.DataFrame({"n": [0], "a": [[1]]}), lambda v: v.a[0]),
    "list in a series": (lambda: pd.Series([[1]]), lambda v: v[0]),
    "list in an array": (lambda: np.array([[1], None], object), lambda v: v[0]),
    "array in a dict": (lambda: {"a": [np.array([1])]}, lambda v: v["a"][0]),
    "list in a tuple": (lambda: Pair(0, ([1],)), lambda v: v.right[0]),
    "deque": (lambda: deque([[1]], 3), lambda v: v[0]),
    "defaultdict": (lambda: defaultdict(list, a=[1]), lambda v: v["a"]),
    "dataclass": (lambda: Box([1]), lambda v: v.content),
    "namespace": (lambda: SimpleNamespace(a=[1]), lambda v: v.a),
    "bytearray": (lambda: bytearray([1]), lambda v: v),
}


class Cells:
    def __init__(self, frame):
        self._frame = frame

    def __getitem__(self, row):
        return self._frame.loc[row, "a"]

    def __setitem__(self, row, value):
        self._frame.loc[row, "a"] = value


@pytest.fixture(params=KINDS)
def case(request):
    make, inside = KINDS[request.param]
    m = scripted("k = 1\nalias is x")
    m.x = make()
    m.define("total", lambda m: inside(m.alias)[0] * m.k)
    return m, inside


TELLING = {
    "assigned": lambda m: setattr(m, "x", m.x),
    "triggered": lambda m: m.param.trigger("x"),
    "copied": lambda m: setattr(m, "x", copy.deepcopy(m.x)),
}


@pytest.mark.parametrize("tell", TELLING.values(), ids=TELLING)
def test_an_edit_in_place_is_one_step_that_can_be_undone(case, tell):
    m, inside = case
    m.k, calls = 2, watch(m, "x")
    for value in (5, 7):
        inside(m.x)[0] = value
        tell(m)
    assert (m.total, [inside(old)[0] for [(_, old, _)] in calls]) == (14, [1, 5])
    seen = [(m.script.undo(), inside(m.x)[0], m.total) for _ in range(3)]
    assert seen == [(True, 5, 10), (True, 1, 2), (True, 1, 1)]
    while m.script.redo():
        check(m)
    assert (inside(m.x)[0], m.total) == (7, 14)


@pytest.mark.parametrize("tell", [*TELLING.values(), id], ids=[*TELLING, "not told"])
def test_a_refused_change_leaves_no_edit_behind(case, tell):
    m, inside = case
    with pytest.raises(KeyError), m.batch():  # noqa: PT012
        inside(m.x)[0] = 5
        tell(m)
        raise KeyError(m.total)
    m.k = 2
    assert (inside(m.x)[0], m.total) == (1, 2)
    check(m)


def test_nor_does_one_that_a_param_refuses():
    m = type("M", (Model,), {"xs": param.List([1], item_type=int), "n": Is("len(xs)")})()
    with pytest.raises(TypeError):
        m.xs += ["a"]
    assert (m.xs, m.n) == ([1], 1)


def test_python_code_that_edits_what_it_read_alters_nothing_else(case):
    m, inside = case

    def bumped(value, by):
        inside(value)[0] += by
        return inside(value)[0]

    m["bumped"] = bumped
    m.define("by_method", lambda m: bumped(m.x, m.k))
    m.define("by_formula", "bumped(alias, k)")
    m.k = 3
    assert (m.by_method, m.by_formula, inside(m.x)[0], m.total) == (4, 4, 1, 3)
    assert what_if(m, k=5).by_method == 6
    for lent in (m.why("alias").value, m.why("alias").sources["x"], m.alias):
        inside(lent)[0] = 9
    m.k = 2
    assert m.total == 2


def test_the_cells_of_a_table_are_as_safe():
    class Tagged(Model):
        t = Table(DATA := {"tags": [["a"]]}, count="len(tags) * k")
        k = param.Integer(1)

        @definition
        def last(self):
            return self.t.tags[0].pop()

    m = Tagged()
    for tags in (Tagged.DATA["tags"][0], m.t.tags[0], m["t.tags"][0], m["t.tags[0]"]):
        tags.append("b")
    m.k = 2
    assert (m.t.count, m.last) == ((2,), "a")
    m["t.tags[0]"] += ["c"]
    assert (m.t.count, m.script.undo(), m.t.count) == ((4,), True, (2,))


def test_python_keeps_the_object_that_it_assigned_and_history_what_it_was():
    m, items = scripted("n is len(a) + len(b)"), [1]
    m.a = m.b = items
    assert m.a is m.b is items
    m.a += [2]
    assert (m.n, m.script.history[1].text) == (4, "a = [1]")
    m.script.undo()
    assert (m.a, m.b, m.n) == ([1], [1], 2)


def test_editing_a_default_leaves_the_class_and_its_other_models_alone():
    cls = type("M", (Model,), {"xs": param.Parameter([[1]])})
    m = cls()
    for _ in range(2):
        m.xs[0].append(2)
        m.param.trigger("xs")
        m.script.restore("xs")
    assert m.xs == cls().xs == cls.xs == [[1]]


def test_a_selector_keeps_its_own_objects():
    frames = [pd.DataFrame({"a": [n]}) for n in (1, 2)]

    class Choosing(Model):
        data = param.Selector(objects=dict(zip("ab", frames, strict=True)))

        @definition
        def doubled(self):
            self.data["a"] *= 2
            return self.data.a[0]

    m = Choosing()
    m.param.data.check_on_set = False
    assert (m.data is frames[0], m.doubled, frames[0].a[0]) == (True, 2, 1)


def test_values_that_hold_themselves_or_cannot_be_copied_are_taken_as_they_are():
    m, loop, deep = Model(), [threading.Lock()], []
    loop.append(loop)
    for _ in range(5000):
        deep = [deep]
    m["loop"], m["deep"] = loop, deep
    m.define("seen", lambda m: (m.loop[1] is m.loop, m.loop[0] is loop[0], len(m.deep)))
    assert m.seen == (True, True, 1)


def test_an_edit_of_an_object_that_is_no_data_leaves_no_value_stale_after_undo():
    class Account:
        balance = 1

    m = scripted("k = 1\nalias is [account]")
    m.account = Account()
    m.define("total", lambda m: m.alias[0].balance * m.k)
    m.k = 2
    m.account.balance = 5
    m.param.trigger("account")
    assert [m.total, *(m.script.undo() and m.total for _ in range(2))] == [10, 10, 5]


def test_a_method_may_return_one_object_again_and_again():
    class Figure:
        height = 0

    def drawn(m):
        figure.height = m.k
        return figure

    m, figure = scripted("k = 1"), Figure()
    m.define("drawn", drawn)
    m.define("height", lambda m: m.drawn.height)
    calls = watch(m, "drawn")
    m.k = 2
    assert (m.height, len(calls), m.script.undo(), m.height, figure.height) == (2, 1, True, 1, 1)


# A plain Parameterized


class Settings(param.Parameterized):
    v = param.Number(1)
    inner = param.Parameter()


class Sum(Model):
    settings = param.ClassSelector(class_=Settings, default=Settings(inner=[Settings()]))

    @definition
    def twice(self):
        return self.settings.v * 2 + self.settings.inner[0].v


@pytest.mark.parametrize(
    "remake", [lambda m: m, copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))]
)
def test_setting_a_param_of_an_object_that_an_input_holds_is_a_change(remake):
    first = Sum()
    m = remake(first)
    calls = watch(m, "twice")
    m.settings.v = 5
    m.settings.inner[0].v = 2
    assert (m.twice, len(calls), m.script.history[0].text) == (12, 2, "settings.v = 5")
    assert first.twice == (12 if m is first else 3)
    m.script.undo()
    m.script.undo()
    assert (m.twice, m.settings.v, m.script.redo(), m.twice, m.settings.v) == (3, 1, True, 11, 5)
    with pytest.raises(KeyError), m.batch():  # noqa: PT012
        m.settings.v = 9
        raise KeyError(m.twice)
    assert (m.twice, m.settings.v) == (11, 5)
    check(m)


def test_an_object_is_followed_only_while_it_is_held_and_keeps_no_model_alive():
    m = Sum()
    old, m.settings = m.settings, Settings(inner=[Settings()])
    old.v = 5
    assert (m.twice, len(m.script.history), m.script.undo(), m.twice) == (3, 1, True, 11)
    other, gone = Sum(settings=old), weakref.ref(m)
    del m
    gc.collect()
    old.v = 6
    assert (gone(), other.twice) == (None, 13)


def test_a_definition_may_not_set_it():
    m = Sum()
    m.define("x", lambda m: setattr(m.settings, "v", 7))
    assert (isinstance(m.x, Failure), m.settings.v, m.twice) == (True, 1, 3)


class Dearer(Model):
    settings = param.Parameter()
    by = param.Number(2)

    @definition
    def total(self):
        prices = self.settings.inner
        prices[0] *= self.by
        return sum(prices)


def test_a_method_does_not_alter_the_data_inside_a_held_object():
    m = Dearer(settings=Settings(inner=[1]))
    m.by = 3
    assert (m.total, what_if(m, by=5).total, m.settings.inner) == (3, 5, [1])


def test_an_edit_in_place_of_a_held_objects_list_is_undone_and_redone():
    m = Dearer(settings=Settings(inner=[1]))
    m.settings.inner += [5]
    m.settings.inner += [6]
    seen = []
    for travel in [m.script.undo] * 2 + [m.script.redo] * 2:
        travel()
        seen.append(([*m.settings.inner], m.total))
    assert seen == [([1, 5], 7), ([1], 2), ([1, 5], 7), ([1, 5, 6], 13)]


@pytest.mark.parametrize("rows", [3, 60])
@pytest.mark.parametrize("call", ["after(n)", "given(prices, n)", "held(n)"])
def test_one_call_of_a_function_does_not_see_what_another_has_edited(rows, call):
    class Rises(Model):
        prices = param.List([100])
        settings = param.Parameter(Settings(inner=[100]))
        t = Table(f"n in range({rows})", price=call)

        @definition
        def given(self, prices, n):
            prices[0] += n > 0
            return prices[0]

        @definition
        def after(self, n):
            return self.given(self.prices, n)

        @definition
        def held(self, n):
            return self.given(self.settings.inner, n)

    assert Rises().t.price == (100, *[101] * (rows - 1))


def test_a_refused_batch_keeps_an_edit_that_came_before_it():
    m = Dearer(settings=Settings(inner=[1]))
    m["items"] = [1]
    m.items.append(2)
    with pytest.raises(ValueError, match="by"), m.batch():
        m.by = str(m.items)
    assert m.items == [1, 2]
