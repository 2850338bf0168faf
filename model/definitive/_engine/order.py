"""Dependency order: keep every node higher than its sources, and find the cycles that forbid it."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from typing import TypeAlias

from definitive._engine.node import Node

# A heap of (height, serial, node). Each queued node has an entry no higher than itself; the heap
# may also hold entries that are out of date.
Queue: TypeAlias = list[tuple[int, int, Node]]


def find_cycle(node: Node, source: Node) -> list[Node] | None:
    """The shortest cycle that `node` would close by reading `source`, each reading the next."""
    if source is node:
        return [node, node]
    if source.height <= node.height or not source.sources:
        return None
    reached_from = {node: node}
    frontier = deque([node])
    while frontier and source not in reached_from:
        here = frontier.popleft()
        for dependent in here.dependents:
            # Heights rise along every edge, so nothing above the source leads to it.
            if dependent.height <= source.height and dependent not in reached_from:
                reached_from[dependent] = here
                frontier.append(dependent)
    if source not in reached_from:
        return None
    cycle = [node, source]
    while cycle[-1] is not node:
        cycle.append(reached_from[cycle[-1]])
    return cycle


def place_above(node: Node, sources: Iterable[Node], queue: Queue) -> None:
    """Make `node` higher than `sources`, none of which may depend on it."""
    height = node.height
    for source in sources:
        if source.height < node.height:
            continue
        if node.dependents and not source.sources:
            # Sinking it disturbs nothing, where lifting would move all that is downstream and
            # make a long chain, written last line first, take quadratic time.
            source.height = node.height - 1
            if source.queued:
                heappush(queue, (source.height, source.serial, source))
        else:
            height = max(height, source.height + 1)
    if height > node.height:
        _lift(node, height)


def _lift(node: Node, height: int) -> None:
    # The old heights are a dependency order, so visiting by them lifts each node only once.
    waiting = [(node.height, node.serial, node)]
    seen = {node}
    node.height = height
    while waiting:
        lifted = heappop(waiting)[2]
        for dependent in lifted.dependents:
            if dependent.height <= lifted.height:
                if dependent not in seen:
                    seen.add(dependent)
                    heappush(waiting, (dependent.height, dependent.serial, dependent))
                dependent.height = lifted.height + 1


def reachable(node: Node, neighbours: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """Every node that following `neighbours` leads to, nearest first."""
    found = [node]
    seen = {node}
    for here in found:
        for neighbour in neighbours(here):
            if neighbour not in seen:
                seen.add(neighbour)
                found.append(neighbour)
    return found[1:]
