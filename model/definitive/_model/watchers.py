"""Telling param's watchers what changed, once the model has settled.

A watcher is called once for all of its names that changed. Its events are made at the last moment,
so if an earlier watcher has assigned, it sees only the outcome.
"""

from __future__ import annotations

from bisect import insort
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from operator import attrgetter, itemgetter
from typing import Any

from param.parameterized import Event, Watcher

from definitive._engine.graph import Graph
from definitive._engine.journal import Journal
from definitive._engine.node import Node
from definitive._model import bridge
from definitive.errors import LimitError
from definitive.values import UNDEFINED, _same

MAX_CALLS = 1000
# Weakest first: assigned the same value, changed in place, and named in `param.trigger`.
_MARKS = (None, "set", "changed", "triggered")
_PLACE = attrgetter("height", "serial")
_event = partial(tuple.__new__, Event)

Known = dict[str, tuple[Any, str | None]]


class Watchers:
    def __init__(self, model: Any, graph: Graph) -> None:
        self._model = model
        self._graph = graph
        self._follows_subobjects = bridge.has_subobject_watchers(model)
        # Names whose watchers may be due although the value is the same, with the event's type.
        self.marks: dict[str, str] = {}
        # For each watcher that is due, by id: the value and the mark that it last knew of a name.
        self._due: dict[int, Known] = {}
        self._turns: deque[tuple[float, Watcher]] = deque()

    def is_present(self) -> bool:
        return bool(bridge.watchers_of(self._model)) or self._follows_subobjects

    def hear(self, journal: Journal) -> None:
        if self._follows_subobjects:
            bridge.follow_subobjects(self._model, (entry[0].name for entry in journal))
        touched, marks = self._graph.in_place.touched, self.marks
        if watched := bridge.watchers_of(self._model):
            for node in touched:
                if marks.get(node.name) != "triggered":
                    marks[node.name] = "changed"
            olds = {e[0]: e[1] for e in reversed(journal) if e[0].name in watched}
            for name in marks:
                if name in watched and (marked := self._graph.nodes.get(name)):
                    olds.setdefault(marked, marked.value)
            self._make_due(olds, watched)
        touched.clear()
        marks.clear()

    def _make_due(self, olds: dict[Node, Any], watched: bridge.Watched) -> None:
        due, turns, marks = self._due, self._turns, self.marks
        for node in sorted(olds, key=_PLACE):
            name = node.name
            # An observable called "name" is not the param of that name.
            for watcher in watched[name].get("value", ()) if name != "name" else ():
                if (key := id(watcher)) in due:
                    old, mark = due[key].get(name, (olds[node], None))
                    due[key][name] = old, max(mark, marks.get(name), key=_MARKS.index)
                    continue
                due[key] = {name: (olds[node], marks.get(name))}
                urgency = bridge.urgency(watcher)
                if turns and urgency < turns[-1][0]:
                    insort(turns, (urgency, watcher), key=itemgetter(0))
                else:
                    turns.append((urgency, watcher))

    def calls(self) -> Iterator[Callable[[], None]]:
        model, nodes, deliver = self._model, self._graph.nodes, bridge.courier(self._graph.editor)
        due, turns, cls = self._due, self._turns, type(model)
        uncounted = len(turns)  # So many calls are due even if no watcher assigns.
        made: dict[int, int] = {}
        while turns:
            watcher = turns.popleft()[1]
            known, events = due.pop(id(watcher)), []
            for name in known if len(known) == 1 else filter(known.get, watcher.parameter_names):
                old, mark = known[name]
                new = nodes[name].value if name in nodes else UNDEFINED
                kind = "changed" if watcher.onlychanged else "set"
                if mark == "triggered":
                    kind = mark
                elif _same(old, new) and mark != "changed" and mark != kind:
                    continue
                events.append(_event(("value", name, model, cls, old, new, kind)))
            if events:
                if (uncounted := uncounted - 1) < 0:
                    _count(made, watcher, events[0].name)
                yield partial(deliver, watcher, events)

    def dismiss(self) -> None:
        self.marks.clear()
        if self._turns:
            self._due.clear()
            self._turns.clear()


def _count(made: dict[int, int], watcher: Watcher, name: str) -> None:
    made[id(watcher)] = made.get(id(watcher), 1) + 1
    if made[id(watcher)] > MAX_CALLS:
        raise LimitError(
            f"A watcher of {name} was called {MAX_CALLS:,} times in one change. "
            "It must stop assigning what it watches."
        )
