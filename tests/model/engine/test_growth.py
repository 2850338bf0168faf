"""History is held to the limit on memory, and building a model takes work in step with its size."""

import cProfile
import pstats

import numpy as np
import pandas as pd
import pytest

from bills import scripted
from definitive import Is, Model, definition
from large_models import JOBS

MEGABYTE = 125_000  # In floats.
KINDS = {
    "array": lambda k: np.full(MEGABYTE, k),
    "frame": lambda k: pd.DataFrame({"a": np.full(MEGABYTE, k)}),
    "dict": lambda k: {"k": k, "data": np.full(MEGABYTE, k)},
    "text": lambda k: f"{k:8}" * MEGABYTE,
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("way", ["assigned", "computed"])
def test_the_history_counts_large_values_against_the_limit_on_memory(kind, way):
    model = scripted("k = 0")
    model.script.limits.memory = 20_000_000
    model.define("x", lambda m: KINDS[kind](m.k if way == "computed" else 0))
    for k in range(1, 41):
        model[{"assigned": "x", "computed": "k"}[way]] = k if way == "computed" else KINDS[kind](k)
    assert 5 <= len(model.script.history) <= 11


def test_so_it_does_for_a_formula_on_an_array():
    model = scripted("k = 0.0\nb is a * k")
    model.script.limits.memory, model.a = 20_000_000, np.ones(MEGABYTE)
    for k in range(1, 41):
        model.k = float(k)
    assert 5 <= len(model.script.history) <= 11


def test_a_value_that_is_shared_or_still_in_use_costs_the_history_nothing():
    model = scripted("k = 0\nchosen is a if k % 2 else b")
    model.a, model.b = np.zeros(9 * MEGABYTE), np.ones(9 * MEGABYTE)
    model.script.limits.memory = 5_000_000
    for k in range(1, 21):
        model.k = k
    assert len(model.script.history) == 23


def eden_total_first(n):
    text = "total is " + " + ".join(f"c{i}" for i in range(n)) + "; twice is total * 2;"
    model = scripted("%eden\n" + text + "".join(f"c{i} = {i};" for i in range(n)))
    assert model.twice == n * (n - 1)


def method_sums_a_chain(n):
    total = definition(lambda self: sum(self[f"c{i}"] for i in range(n)))
    chain = {f"c{i}": Is(f"c{i - 1} + 1") for i in range(1, n)}
    model = type("Ledger", (Model,), {"c0": Is("0"), "total": total} | chain)()
    assert model.total == n * (n - 1) / 2


def methods_that_wait_for_their_neighbours(n):
    body = {}
    for i in range(n):
        body |= {f"c{i}": Is(f"b{i} + 1"), f"d{i}": Is(f"c{i} + 1")}
        body |= {f"b{i}": Is(lambda self, i=i: self[f"a{i}"]), f"a{i}": Is(lambda self: 1)}
    assert type("Pairs", (Model,), body)()[f"d{n - 1}"] == 3


def second_column_bottom_up(n):
    text = "".join(f"open{i} is close{i - 1}\n" for i in range(1, n + 1))
    text += "".join(f"close{i} is open{i} + 1\n" for i in range(n, 0, -1))
    assert scripted(text + "close0 = 0")[f"close{n}"] == n


def second_column_top_down(n):
    text = "".join(f"open{i} is close{i - 1}\n" for i in range(n, 0, -1))
    text += "".join(f"close{i} is open{i} + 1\n" for i in range(1, n + 1))
    assert scripted(text + "close0 = 0")[f"close{n}"] == n


@pytest.mark.parametrize(
    "job",
    [
        *(eden_total_first, method_sums_a_chain, second_column_bottom_up, second_column_top_down),
        methods_that_wait_for_their_neighbours,
        *JOBS.values(),
    ],
)
def test_one_more_item_takes_no_more_calls_in_a_large_model_than_in_a_small_one(job, monkeypatch):
    # Only the smaller model would fit in the cache of formulas.
    monkeypatch.setattr("definitive._formula.formula._LONGEST_CACHED", 0)

    def calls(n):
        with cProfile.Profile() as profile:
            job(n)
        return pstats.Stats(profile).total_calls

    calls(10)
    # Differences leave out the fixed costs, so even in small models any growth stands out.
    few, more, most = calls(5), calls(25), calls(75)
    assert (most - more) / 50 < 1.06 * (more - few) / 20
