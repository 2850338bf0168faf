"""Dependency order: heights, the cycles that forbid them, and orders worth remembering."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from operator import attrgetter
from typing import Any

from definitive._engine.node import Node

# How many times the same inputs change before the order of their dependents is remembered.
PATIENCE = 3
STRETCH = 200
# A bound on what is remembered: so many nodes, and one more for each node of the graph.
_ROOM = 200_000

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


class Foreseen:
    """The values on which a stretch will settle, worked out without running its definitions."""

    __slots__ = ()

    olds: list[Any]
    news: list[Any]

    def readers(self) -> Iterable[Node]:
        """The nodes beyond the stretch that read a value which changes."""
        raise NotImplementedError

    def ran(self) -> list[bool]:
        """Which of its nodes would have run."""
        raise NotImplementedError


class Stretch:
    """Some nodes that come one after another in a remembered order."""

    def __init__(self, nodes: list[Node]) -> None:
        self.nodes, inside = nodes, set(nodes)
        # A change can come in only through these.
        self.heads = [node for node in nodes if node.tracked or not inside.issuperset(node.sources)]

    def foresee(self, dues: list[bool]) -> Foreseen | None:
        """`dues` says which heads are due. Only generated code has an answer."""
        return None


def cut(nodes: list[Node]) -> list[Stretch]:
    return [Stretch(nodes[start : start + STRETCH]) for start in range(0, len(nodes), STRETCH)]


# It is asked afresh at each change, since generated code comes and goes.
Order = Callable[[], list[Stretch]]


def _plainly(nodes: list[Node]) -> Order:
    stretches = cut(nodes)
    return lambda: stretches


class Orders:
    """For inputs that change often: all that depends on them, lowest first, in stretches."""

    def __init__(self) -> None:
        # The hook for generated code, which can cut an order into stretches that foresee.
        self.plan: Callable[[list[Node]], Order] = _plainly
        self.clear()

    def clear(self) -> None:
        self._orders: dict[tuple[Node, ...], Order | None] = {}
        self._counts: Counter[tuple[Node, ...]] = Counter()
        # The place of each node in each order, inputs first; and all of those nodes together.
        self._places: list[dict[Node, int]] = []
        self.covered: set[Node] = set()
        self._size = 0

    def find(self, inputs: tuple[Node, ...], spare_room: int) -> Order | None:
        order = self._orders.get(inputs)
        if order or inputs in self._orders:
            return order
        # A node with a definition might depend on another of the inputs, and need a place too.
        if self._size > _ROOM + spare_room or any(node.definition for node in inputs):
            return None
        self._counts[inputs] += 1
        if len(self._counts) > _ROOM // 100 + spare_room:
            self._counts.clear()
        if self._counts[inputs] <= PATIENCE:
            return None
        nodes = sorted(reachable(inputs, dependents_of), key=by_height)
        self.covered.update(inputs, nodes)
        self._places.append({node: place for place, node in enumerate([*inputs, *nodes])})
        self._size += len(inputs) + len(nodes)
        self._orders[inputs] = None if any(node.scheduled for node in nodes) else self.plan(nodes)
        return self._orders[inputs]

    def allow(self, node: Node, source: Node) -> bool:
        """Whether the orders would hold if `node` came to read `source`."""
        if source not in self.covered:
            return True
        if source.definition and not source.tracked:
            return False  # It may be in a stretch that foresees, which has a list of its readers.
        return all(each[source] < each.get(node, -1) for each in self._places if source in each)
