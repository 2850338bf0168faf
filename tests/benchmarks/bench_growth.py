"""What ten times the columns, tables, parts or overrides cost, in time and in memory."""

import sys
import tracemalloc
from multiprocessing import get_context
from pathlib import Path
from time import thread_time

sys.path.insert(0, str(Path(__file__).parents[1] / "helpers"))
from large_models import JOBS

SIZES = 100, 1_000


def seconds(name, size):
    JOBS[name](3)  # What is done only once, such as importing, is not counted.
    started = thread_time()
    JOBS[name](size)
    return thread_time() - started


def peak_bytes(name, size):
    JOBS[name](3)
    tracemalloc.start()
    JOBS[name](size)
    return tracemalloc.get_traced_memory()[1]


def alone(measure, name, size):
    """In a new process, so that no formula has been compiled already."""
    with get_context("spawn").Pool(1) as pool:
        return pool.apply(measure, (name, size))


if __name__ == "__main__":
    print(f"\n| Work | n = {SIZES[0]:,}, s | n = {SIZES[1]:,}, s | Ratio | Ratio of memory |")
    print("|---" * 5 + "|")
    for name in JOBS:
        small, large = (min(alone(seconds, name, n) for _ in range(3)) for n in SIZES)
        less, more = (alone(peak_bytes, name, n) for n in SIZES)
        ratios = f"{large / small:.1f} | {more / less:.1f}"
        print(f"| {name.capitalize()} | {small:.2f} | {large:.2f} | {ratios} |", flush=True)
