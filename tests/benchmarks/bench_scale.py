"""Time and memory for each observable as a model grows, and memory as its changes add up."""

import gc
import sys
from multiprocessing import get_context
from statistics import median
from time import thread_time

import psutil
from shapes import chain, fan_out

from definitive import Model
from definitive._engine import order

SIZES = 10_000, 100_000


def built(shape):
    model = Model()
    model["x"] = 0
    for name, text in shape.formulas.items():
        model.define(name, text)
    return model


def timed(work):
    started = thread_time()
    return work(), thread_time() - started


def changes(model, count):
    for _ in range(count):
        model["x"] += 1


def resident():
    return psutil.Process().memory_info().rss


def costs(make, size):
    """For each observable: microseconds to define it and to follow a change, and its bytes."""
    shape, empty = make(size), resident()
    model, defining = timed(lambda: built(shape))
    held, plainly = resident(), []
    for _ in range(order.PATIENCE):
        plainly.append(timed(lambda: changes(model, 1))[1])
        model._definitive.changes.restart()  # The history has a bound of its own.
    planning = 0
    for _ in range(40):
        planning += timed(lambda: changes(model, 1))[1]
        model._definitive.changes.restart()
    with_plan = resident()
    planned = timed(lambda: changes(model, 40))[1] / 40
    assert model[shape.last[-1]] == (model.x + size if make is chain else model.x * 2 + size - 1)
    seconds = defining, median(plainly), planning, planned
    return *(s / size * 1e6 for s in seconds), (held - empty) / size, (with_plan - empty) / size


def growth():
    model = built(chain(10))
    changes(model, 10_000)
    gc.collect()
    before = sys.getallocatedblocks()
    changes(model, 1_000_000)
    return sys.getallocatedblocks() - before


if __name__ == "__main__":
    heads = "Define, us", "Plain change", "Next 40 in all", "Planned change", "Bytes", "With a plan"
    print("| For each observable | " + " | ".join(heads) + " |\n" + "|---" * 7 + "|")
    for make in chain, fan_out:
        with get_context("spawn").Pool(1, maxtasksperchild=1) as fresh:
            small, large = (fresh.apply(costs, (make, size)) for size in SIZES)
        ratios = [b / a for a, b in zip(small, large, strict=True)]
        for title, row in zip((*SIZES, "ratio"), (small, large, ratios), strict=True):
            cells = " | ".join(f"{cell:,.{2 if cell < 10 else 0}f}" for cell in row)
            print(f"| {make.__name__}, {title} | {cells} |", flush=True)
    print(f"A million changes add {growth():,} blocks of memory.")
