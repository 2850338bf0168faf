"""Time and memory for each observable as a model grows, and memory as its changes add up."""

import gc
import sys
import tracemalloc
from time import thread_time
from unittest.mock import patch

from definitive import Model
from definitive._engine.fast import plans
from shapes import chain, fan_out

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


def costs(make, size):
    """For each observable: microseconds to define it, and to follow a change; bytes to hold it."""
    shape = make(size)
    model, defining = timed(lambda: built(shape))
    plainly = timed(lambda: changes(model, 10))[1] / 10
    planning = timed(lambda: changes(model, 10))[1]
    planned = timed(lambda: changes(model, 40))[1] / 40
    assert model[shape.last[-1]] == (60 + size if make is chain else 120 + size - 1)
    gc.collect()
    tracemalloc.start()
    with patch.object(plans, "PATIENCE", 0):
        model = built(shape)
    model.script.limits.seconds = 600  # Tracing is slow.
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    changes(model, 1)
    model._definitive.changes.clear()  # The history has a bound of its own.
    gc.collect()
    with_plan = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    seconds = defining, plainly, planning, planned
    return *(each / size * 1e6 for each in seconds), held / size, with_plan / size


def growth():
    model = built(chain(10))
    changes(model, 10_000)
    gc.collect()
    before = sys.getallocatedblocks()
    changes(model, 1_000_000)
    return sys.getallocatedblocks() - before


if __name__ == "__main__":
    heads = "Define, us", "Plain change", "Planning", "Planned change", "Bytes", "With a plan"
    print("| For each observable | " + " | ".join(heads) + " |\n" + "|---" * 7 + "|")
    for make in chain, fan_out:
        small, large = (costs(make, size) for size in SIZES)
        ratios = [b / a for a, b in zip(small, large, strict=True)]
        for title, row in zip((*SIZES, "ratio"), (small, large, ratios), strict=True):
            cells = " | ".join(f"{cell:,.{2 if cell < 10 else 0}f}" for cell in row)
            print(f"| {make.__name__}, {title} | {cells} |", flush=True)
    print(f"A million changes add {growth():,} blocks of memory.")
