"""The cost of one change, beside the peers'. Arguments pick shapes by a part of their name."""

import sys
from statistics import median
from time import perf_counter, thread_time

from peers import BUILDERS
from shapes import SHAPES

ROUNDS = 15
SECONDS_A_ROUND = 0.01
WARM_UP = 100


def cycle(change, shape, times=1):
    """Microseconds a change."""
    started = thread_time()
    for name, value in shape.changes * times:
        change(name, value)
    return (thread_time() - started) / len(shape.changes) / times * 1e6


def check(changers, heard, shape):
    for name, value in shape.changes:
        results = {peer: change(name, value) for peer, change in changers.items()}
        for peer in changers:
            got = results[peer] if heard[peer] is None else [heard[peer][n] for n in shape.last]
            assert got == results["Limit"], f"{peer} disagrees after {name} = {value!r}"


def measure(shape, peers, watched):
    heard = {peer: {} if watched and peer != "Limit" else None for peer in peers}
    changers = {peer: BUILDERS[peer](shape, heard[peer]) for peer in peers}
    check(changers, heard, shape)
    costs, times = {}, {}
    for peer, change in changers.items():
        costs[peer] = [cycle(change, shape)]
        if peer != "param.watch" or costs[peer][0] < 50_000:  # One cycle says enough of that.
            cycle(change, shape, WARM_UP // len(shape.changes))
            each = cycle(change, shape) * len(shape.changes) / 1e6
            costs[peer], times[peer] = [], max(1, int(SECONDS_A_ROUND / each))
    for _ in range(ROUNDS):
        for peer in times:
            costs[peer].append(cycle(changers[peer], shape, times[peer]))
    check({peer: changers[peer] for peer in times}, heard, shape)
    return {peer: median(costs[peer]) for peer in peers}


def second_change(shape, peers, watched):
    """Each time on a new model, which has had no chance to warm up."""
    costs, (*_, first, second) = {peer: [] for peer in peers}, shape.changes
    for _ in range(ROUNDS if len(shape.formulas) < 5_000 else 3):
        for peer in peers:
            change = BUILDERS[peer](shape, None)
            change(*first)
            started = perf_counter()
            change(*second)
            costs[peer].append((perf_counter() - started) * 1e6)
    return {peer: median(costs[peer]) for peer in peers}


def report(title, shapes, peers, rival, watched=False, measure=measure):
    print(f"\n{title}, in us a change\n")
    print("| " + " | ".join(["Shape", *peers, f"Ours / {rival}", f"Methods / {rival}"]) + " |")
    print("|---" * (len(peers) + 3) + "|")
    for name, shape in shapes.items():
        # These two do not finish a deep, irregular shape.
        runnable = [p for p in peers if p not in ("reaktiv", "param.watch") or "300" not in name]
        costs = measure(shape, runnable, watched)
        cells = [f"{costs[p]:,.{int(costs[p] < 20)}f}" if p in costs else "" for p in peers]
        ratios = [f"{costs[ours] / costs[rival]:.2f}" for ours in ("Definitive", "Methods")]
        print("| " + " | ".join([name, *cells, *ratios]) + " |", flush=True)


if __name__ == "__main__":
    sys.setrecursionlimit(10_000)  # The peers recurse along a chain.
    wanted = sys.argv[1:] or [""]
    shapes = {name: make() for name, make in SHAPES.items() if any(w in name for w in wanted)}
    fastest = "signified" if "signified" in BUILDERS else "observ"
    if fastest != "signified":
        print("signified needs Python 3.12 or later: make bench PYTHON=python3.13 VENV=.venv13")
    report("The last nodes read", shapes, list(BUILDERS), fastest)
    quickest = ["Definitive", "Methods", fastest]
    report("A model's second change", shapes, quickest, fastest, measure=second_change)
    watchers = [peer for peer in BUILDERS if peer not in ("reaktiv", "param.watch")]
    regular = {name: shape for name, shape in shapes.items() if name in list(SHAPES)[:5]}
    report("The last nodes watched", regular, watchers, "observ", watched=True)
