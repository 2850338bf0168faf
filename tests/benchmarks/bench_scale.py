"""Time and memory for each observable as a model grows, and memory as its changes add up."""

import gc
import sys
import tracemalloc
from multiprocessing import get_context
from time import thread_time

from definitive import Model

SIZES = 10_000, 100_000
# Each formula reads the one before, and has a number of its own.
FORMS = {
    "Arithmetic": "{last} + x * {n}",
    "Calls": "max({last}, x) + round(x / {n}, 2)",
    "Calls, a text and a loop": 'min({last}, 9) + len(f"{{x}} of {n}") + sum(k for k in (x, {n}))',
}


def built(form, size):
    model = Model()
    model["x"] = model["n0"] = 0
    for n in range(1, size):
        model.define(f"n{n}", form.format(last=f"n{n - 1}", n=n))
    model._definitive.graph.changes.restart()  # The history has a bound of its own.
    return model


def changes(model, count):
    for _ in range(count):
        model["x"] += 1


def costs(form, size):
    """For each observable: microseconds to define it and for a first change, and its bytes."""
    started = thread_time()
    model = built(form, size)
    defined = thread_time()
    model.script.limits.seconds = 60
    changes(model, 1)
    changed = thread_time()
    assert len(model.script.trace) == size - 1
    tracemalloc.start()
    model = built(form, size)
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    return (defined - started) / size * 1e6, (changed - defined) / size * 1e6, held / size


def growth():
    model = built(FORMS["Arithmetic"], 10)
    changes(model, 10_000)
    gc.collect()
    before = sys.getallocatedblocks()
    changes(model, 1_000_000)
    return sys.getallocatedblocks() - before


if __name__ == "__main__":
    print(
        "| Formulas | Observables | To define, us | A first change, us | Bytes |\n"
        + "|---" * 5
        + "|"
    )
    with get_context("spawn").Pool(1, maxtasksperchild=1) as fresh:
        for title, form in FORMS.items():
            for size in SIZES:
                defining, changing, held = fresh.apply(costs, (form, size))
                row = f"{title} | {size:,} | {defining:.0f} | {changing:.2f} | {held:,.0f}"
                print(f"| {row} |", flush=True)
    print(f"A million changes add {growth():,} blocks of memory.")
