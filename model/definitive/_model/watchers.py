"""Telling param's watchers what changed, once the model has settled.

A watcher is called once for all of its names that changed. Its events are made at the last moment,
so if an earlier watcher has assigned, it sees only the outcome.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from heapq import heappop, heappush
from itertools import count
from operator import attrgetter
from typing import Any

from param.parameterized import Event, Watcher

from definitive._engine.graph import Graph
from definitive._engine.journal import Journal
from definitive._model import bridge
from definitive.errors import LimitError
from definitive.values import UNDEFINED, _same

MAX_CALLS = 1000
# Weakest first: assigned the same value, changed in place, and named in `param.trigger`.
_MARKS = (None, "set", "changed", "triggered")


class Watchers:
    def __init__(self, model: Any, graph: Graph) -> None:
        self._model = model
        self._graph = graph
        # Names whose watchers may be due although the value is the same, with the event's type.
        self.marks: dict[str, str] = {}
        # For each watcher that is due, by id: the value and the mark that it last knew of a name.
        self._due: dict[int, dict[str, tuple[Any, str | None]]] = {}
        self._turns: list[tuple[float, int, Watcher]] = []
        self._tickets = count()

    def hear(self, journal: Journal) -> None:
        bridge.follow_subobjects(self._model, (entry[0].name for entry in journal))
        touched = self._graph.in_place.touched
        if watched := bridge.watchers_of(self._model):
            for node in touched:
                if self.marks.get(node.name) != "triggered":
                    self.marks[node.name] = "changed"
            nodes = self._graph.nodes
            olds = {nodes[name]: nodes[name].value for name in self.marks if name in nodes}
            olds.update((e[0], e[1]) for e in reversed(journal) if e[0].name in watched)
            for node in sorted(olds, key=attrgetter("height", "serial")):
                # An observable called "name" is not the param of that name.
                if node.name in watched and node.name != "name":
                    self._make_due(watched[node.name].get("value", []), node.name, olds[node])
        touched.clear()
        self.marks.clear()

    def _make_due(self, watchers: list[Watcher], name: str, old: Any) -> None:
        mark = self.marks.get(name)
        for watcher in watchers:
            if id(watcher) not in self._due:
                self._due[id(watcher)] = {}
                heappush(self._turns, (bridge.urgency(watcher), next(self._tickets), watcher))
            known, earlier = self._due[id(watcher)].get(name, (old, None))
            self._due[id(watcher)][name] = known, max(earlier, mark, key=_MARKS.index)

    def calls(self) -> Iterator[Callable[[], None]]:
        made: Counter[int] = Counter()
        while self._turns:
            watcher = heappop(self._turns)[2]
            if events := list(self._events(watcher, self._due.pop(id(watcher)))):
                made[id(watcher)] += 1
                if made[id(watcher)] > MAX_CALLS:
                    raise LimitError(
                        f"A watcher of {events[0].name} was called {MAX_CALLS:,} times in one "
                        "change. It must stop assigning what it watches."
                    )
                yield partial(bridge.deliver, self._model, watcher, events)

    def dismiss(self) -> None:
        self.marks.clear()
        self._due.clear()
        self._turns.clear()

    def _value(self, name: str) -> Any:
        node = self._graph.nodes.get(name)
        return UNDEFINED if node is None else node.value

    def _events(self, watcher: Watcher, due: dict[str, tuple[Any, str | None]]) -> Iterator[Event]:
        for name in filter(due.__contains__, watcher.parameter_names):
            (old, mark), new = due[name], self._value(name)
            if mark == "triggered":
                kind = mark
            elif mark == "changed" or not _same(old, new):
                kind = "changed" if watcher.onlychanged else "set"
            elif mark == "set" and not watcher.onlychanged:
                kind = mark
            else:
                continue
            yield Event("value", name, self._model, type(self._model), old, new, kind)
