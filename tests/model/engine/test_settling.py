"""Rule 2: settle, then tell."""

import math
import threading

import numpy as np
import pandas as pd
import param
import pytest

from bills import scripted, values, watch
from definitive import Is, Model, definition, load, save


def ran(model):
    return [run.name for run in model.script.trace]


def test_each_affected_definition_runs_once_in_dependency_order(bill):
    bill.define("diamond", "share2 + share3 + price")
    bill.define("unaffected", "count")
    bill.price = 6
    assert sorted(ran(bill)) == ["diamond", "label", "share2", "share3", "share4", "total"]
    assert ran(bill)[0] == "total"
    assert ran(bill).index("diamond") > ran(bill).index("share3")
    first = bill.script.trace[0]
    assert (first.name, first.old, first.new, first.changed) == ("total", 30, 18, True)


def test_no_formula_and_no_watcher_sees_a_half_updated_model(bill):
    seen = []
    bill.define("check", lambda m: seen.append(m.price * m.count == m.total == m.share2 * 2))
    bill.param.watch(lambda _: seen.append(bill.label == f"{bill.price * 3:.2f}"), "price")
    bill.price = 4
    assert seen == [True, True, True]


def test_an_equal_result_stops_there(bill):
    bill.param.update(price=3, count=10)
    assert [(run.name, run.changed) for run in bill.script.trace] == [("total", False)]


def test_an_equal_assignment_recomputes_nothing_and_is_no_step(bill):
    bill.price = 7
    history = bill.script.history
    bill.price = 7
    assert (bill.script.trace, bill.script.history) == ((), history)


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        (1, 1.0, True),
        (1, True, True),
        (0.0, -0.0, True),
        (math.nan, float("nan"), False),
        ([1, [2]], [1, [2]], False),
        ([1, [2]], [1, [2.0]], True),
        ([1], (1,), True),
        ({1}, {True}, True),
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}, True),
        (np.array([1, np.nan]), np.array([1, np.nan]), False),
        (np.array([1, 2]), np.array([1.0, 2.0]), True),
        (np.zeros((2, 1)), np.zeros((1, 2)), True),
        ([np.arange(3)], [np.arange(3)], False),
        (pd.DataFrame({"a": [1, None]}), pd.DataFrame({"a": [1, None]}), False),
        (pd.DataFrame({"a": [1]}), pd.DataFrame({"b": [1]}), True),
        (pd.Series([1], name="a"), pd.Series([1], name="b"), True),
        (object(), object(), True),
    ],
)
def test_what_counts_as_a_change(old, new, changed):
    model = scripted("y is x\nz is y")
    model.x = old
    calls = watch(model, "z")
    model.x = new
    assert (bool(calls), bool(ran(model))) == (changed, changed)


@pytest.mark.parametrize("links", [range(1, 20_001), range(20_000, 0, -1)], ids=str)
def test_a_very_long_chain_can_be_defined_from_either_end(links):
    model = Model()
    model["x0"] = 0
    with model.batch():
        for n in links:
            model.define(f"x{n}", f"x{n - 1} + 1")
    model.x0 = 5
    assert model[f"x{len(links)}"] == len(links) + 5
    model.script.undo()
    assert model[f"x{len(links)}"] == len(links)


def test_a_long_chain_of_functions_needs_no_recursion():
    model = Model()
    with model.batch():
        for n in range(5000, 0, -1):
            model.define(f"x{n}", lambda m, n=n: m[f"x{n - 1}"] + 1)
        model["x0"] = 0
    model.x0 = 1
    assert model.x5000 == 5001


def test_a_method_depends_on_what_it_last_read():
    runs = []

    class Switch(Model):
        on = param.Boolean(False)
        x = param.Integer(1)

        @definition
        def out(self):
            runs.append(result := self.deep if self.on else 0)
            return result

        shallow = Is("x + 1")
        deep = Is("shallow + on")

    switch = Switch()
    switch.x = 2
    assert (runs, switch.script.sources("out")) == ([0], ("on",))
    switch.param.update(on=True, x=3)
    assert (runs, switch.script.sources("out")) == ([0, 5], ("on", "deep"))
    switch.on = False
    switch.x = 4
    assert (runs, switch.script.sources("out")) == ([0, 5, 0], ("on",))


def test_a_method_that_catches_everything_still_gets_settled_sources():
    def stubborn(model):
        try:
            return model.c if model.a else 0
        except BaseException:
            return "caught"

    model = scripted("a = 0\nb is a + 1\nc is b + 1")
    model.define("out", stubborn)
    model.a = 1
    assert model.out == 3


def test_a_list_changed_in_place_propagates_and_can_be_undone():
    model = scripted("xs = [1]\nalias is xs\ntotal is sum(alias)")
    calls = watch(model, ["alias", "total"])
    model.xs += [2]
    model.xs.append(3)
    model.param.trigger("xs")
    assert model.total == 6
    assert [[name for name, _, _ in call] for call in calls] == [["alias", "total"]] * 2
    model.script.undo()
    model.script.undo()
    assert (model.xs, model.alias, model.total) == ([1], [1], 1)
    model.script.redo()
    assert (model.xs, model.alias, model.total) == ([1, 2], [1, 2], 3)


def test_threads_take_turns_and_read_whole_states(bill):
    torn = []

    def work(offset):
        for n in range(200):
            bill.price = n + offset
            with bill.batch():
                torn.append(bill.total != bill.price * 3)

    threads = [threading.Thread(target=work, args=(1000 * n,)) for n in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert torn == [False] * 800


@pytest.mark.parametrize("formula", ["[k]", "xs if k else []"])
def test_a_computed_list_changed_in_place(formula):
    model = scripted(f"k = 1\nxs = [1]\nys is {formula}\nm is sum(xs)\nn is sum(ys)")
    before = repr(values(model))
    model.ys += [9]
    assert (model.m, model.n) == (sum(model.xs), 10)
    model.script.undo()
    assert repr(values(model)) == before


def test_editing_a_value_and_then_assigning_a_copy_of_it():
    model = scripted("xs = [1]\nkept = xs\ngrid = [[1]]\ntotal is sum(xs) + sum(grid[0])")
    model.xs.append(2)
    model.xs = model.xs[:]
    assert (model.total, model.kept) == (4, [1])
    model.script.undo()
    model.grid[0][0] = 5
    model.grid = list(model.grid)
    assert (model.xs, model.total) == ([1], 6)


def test_assigning_an_unchanged_list_again_keeps_the_history(tmp_path):
    model = scripted("k = 1\ngrid = [[1]]\nrows is [grid, k]\ntotal is k + len(grid)")
    with model.batch():
        model.k = 2
        model.grid = model.grid
    model.script.run("k = 3; grid = grid;", notation="eden")
    save(model, tmp_path / "model.json")
    model.k = 4
    load(tmp_path / "model.json", into=model)
    assert len(model.script.history) == 5
