"""Dependency order: heights, and the cycles that forbid them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from operator import attrgetter

from definitive._engine.node import Node

by_height = attrgetter("height", "serial")
sources_of, dependents_of = attrgetter("sources"), attrgetter("dependents")
Neighbours = Callable[[Node], Iterable[Node]]


def reachable(starts: Iterable[Node], neighbours: Neighbours) -> Iterator[Node]:
    """Every other node that following `neighbours` leads to, nearest first."""
    found = list(starts)
    seen = set(found)
    for here in found:
        for neighbour in neighbours(here):
            if neighbour not in seen:
                seen.add(neighbour)
                found.append(neighbour)
                yield neighbour


def new_heights(node: Node, source: Node) -> dict[Node, int] | None:
    """The moves that would put `node` above `source`, or None if that would close a cycle.

    We can lift the node with its dependents, or sink the source with its sources. Either might
    move a whole long chain, so we work out both a step at a time and take the first to finish.
    """
    if node.height > source.height:
        return {}
    lifted, sunk = {node: source.height + 1}, {source: node.height - 1}
    upwards, downwards = _make_way(lifted, dependents_of, +1), _make_way(sunk, sources_of, -1)
    while source not in lifted and node not in sunk:
        if not next(upwards, False):
            return None if source in lifted else lifted
        if not next(downwards, False):
            return None if node in sunk else sunk
    return None


def lifting(node: Node, height: int) -> dict[Node, int]:
    """The moves that would put `node` at least this high."""
    moves = {node: max(height, node.height)}
    for _ in _make_way(moves, dependents_of, +1):
        pass
    return moves


def _make_way(moves: dict[Node, int], neighbours: Neighbours, way: int) -> Iterator[bool]:
    """Add to `moves` every node that is in the way of those there, pausing at each neighbour."""
    # The old heights are a dependency order, so going by them moves each node only once.
    waiting = [(node.height * way, node.serial, node) for node in moves]
    while waiting:
        here = heappop(waiting)[2]
        for other in neighbours(here):
            if moves.get(other, other.height) * way <= moves[here] * way:
                if other not in moves:
                    heappush(waiting, (other.height * way, other.serial, other))
                moves[other] = moves[here] + way
            yield True


def cycle_through(node: Node, source: Node) -> list[Node]:
    """The shortest cycle that `node` would close by reading `source`, each reading the next."""
    nearness = {node: 0}
    for dependent in reachable([node], dependents_of):
        if source in nearness:
            break
        nearness[dependent] = len(nearness)
    cycle = [node, source]
    while cycle[-1] is not node:
        cycle.append(min(nearness.keys() & cycle[-1].sources, key=nearness.__getitem__))
    return cycle
