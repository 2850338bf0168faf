"""Which columns read each other, and so must be worked out together, a row at a time."""

from __future__ import annotations

import graphlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping

from definitive._tables.calculation import Member
from definitive.errors import CycleError

Step = Callable[[str], Iterable[str]]


def _walk(found: dict[str, None], step: Step) -> Iterator[bool]:
    """Add to `found` all that `step` leads to, pausing at each name."""
    waiting = list(found)
    for name in waiting:
        for other in step(name):
            if other not in found:
                found[other] = None
                waiting.append(other)
            yield True


def neighbourhood(seeds: Iterable[str], reads: Step, read_by: Step) -> Iterable[str]:
    """Some columns that include every cycle through these.

    All that they read would do, and so would all that reads them. Either might be the whole table,
    so we look both ways at once, and take the first search that ends.
    """
    before, after = dict.fromkeys(seeds), dict.fromkeys(seeds)
    back, forth = _walk(before, reads), _walk(after, read_by)
    while next(back, False):
        if not next(forth, False):
            return after
    return before


def groups(members: Mapping[str, Member]) -> Iterator[list[str]]:
    """Each group, in the order in which to work out one of its rows."""
    reads = {n: [c for c in m.formula.facts.columns if c in members] for n, m in members.items()}
    same_row = {n: [c for c in reads[n] if c in members[n].formula.facts.same_row] for n in members}
    try:
        order = {n: k for k, n in enumerate(graphlib.TopologicalSorter(same_row).static_order())}
    except graphlib.CycleError as error:
        ring = error.args[1][:0:-1]
        latest = ring.index(max(ring, key=list(members).index))
        raise CycleError((*ring[latest:], *ring[: latest + 1])) from None
    for group in _strongly_connected(reads):
        yield sorted(group, key=order.__getitem__)


def _strongly_connected(reads: Mapping[str, list[str]]) -> Iterator[list[str]]:
    """Kosaraju's algorithm: note when a depth-first search leaves each, and then go backwards."""
    finished, seen = [], set[str]()
    path = [("", iter(reads))]
    while path:
        if (name := next((each for each in path[-1][1] if each not in seen), None)) is None:
            finished.append(path.pop()[0])
        else:
            seen.add(name)
            path.append((name, iter(reads[name])))
    read_by = defaultdict(list)
    for name, columns in reads.items():
        for column in columns:
            read_by[column].append(name)
    for name in reversed(finished):
        if name in seen:
            seen.remove(name)
            group = [name]
            for member in group:
                group += (readers := [each for each in read_by[member] if each in seen])
                seen.difference_update(readers)
            yield group
