"""Telling param's watchers what changed, once the model has settled.

A watcher is called once for all of its names that changed. Its events are made at the last moment,
so if an earlier watcher has assigned, it sees only the outcome.
"""

from __future__ import annotations

from bisect import insort
from collections import Counter, deque
from collections.abc import Callable
from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from param.parameterized import Event, Watcher

from definitive._engine.journal import Aside, Journal, State
from definitive._engine.node import Node
from definitive._engine.order import by_height
from definitive._param import bridge
from definitive.errors import LimitError
from definitive.values import UNDEFINED
from definitive.values._kinds import UNCHANGING, same

if TYPE_CHECKING:
    from definitive._observables.core import Core
    from definitive._observables.namespace import Face

MAX_CALLS = 1000
# Weakest first: assigned the same value, changed in place, and named in `param.trigger`.
_MARKS = (None, "set", "changed", "triggered")
_event = partial(tuple.__new__, Event)

Known = dict[str, tuple[Any, str | None]]


class Watchers:
    def __init__(self, core: Core) -> None:
        self._core = core
        # Names whose watchers may be due although the value is the same, with the event's type.
        self.marks: dict[str, str] = {}
        # For each watcher that is due, by id: the value and the mark that it last knew of a name.
        self._due: dict[int, Known] = {}
        self.turns: deque[tuple[float, Watcher]] = deque()
        # How to call the watchers of the model and of each part, by their homes.
        self._deliver: dict[str, Callable[[Watcher, list[Event]], None]] | None = None
        # How often each watcher has been called, by id, since one of them first assigned.
        self._repeats: Counter[int] | None = None

    def hear(self, journal: Journal, start: int) -> None:
        core, graph, marks = self._core, self._core.graph, self.marks
        for node in graph.altered.now:
            if node.definition and marks.get(node.name) != "triggered":
                marks[node.name] = "changed"
        watched = core.private.watchers
        if graph.parts:
            watched = self._among_parts([*(node.name for node in journal.nodes[start:]), *marks])
        elif core.follows_subobjects:
            bridge.follow_subobjects(core.model, (node.name for node in journal.nodes[start:]))
        if not watched:
            return
        nodes, olds = journal.nodes, {}
        for place in reversed(range(start, len(nodes))):
            if nodes[place].name in watched:
                olds[nodes[place]] = journal.olds[place]
        for name in marks:
            if name in watched and (marked := graph.nodes.get(name)):
                olds.setdefault(marked, marked.value)
        if olds:
            if self._deliver and self._repeats is None:
                self._repeats = Counter()
            faces = (
                {f for node in olds for f in core.faces_of(node.name)} if graph.parts else [core]
            )
            self._deliver = (self._deliver or {}) | {f.home: bridge.courier(f) for f in faces}
            self._make_due(olds, watched)
        graph.altered.now.clear()
        marks.clear()

    def _among_parts(self, names: list[str]) -> bridge.Watched:
        """The watchers of these names, be they the model's or those of a part."""
        watched: bridge.Watched = {}
        for name in dict.fromkeys(names):
            for face in self._core.faces_of(name):
                key = name[len(face.home) :]
                if face.follows_subobjects:
                    bridge.follow_subobjects(face.model, iter([key]))
                if key != "name" and (by_slot := face.private.watchers.get(key)):
                    found = watched.setdefault(name, {"value": []})
                    found["value"] += by_slot.get("value", ())
        return watched

    def _face_of(self, watcher: Watcher) -> Face:
        face: Face = watcher.inst._definitive if self._core.graph.parts else self._core
        return face

    def _make_due(self, olds: dict[Node, Any], watched: bridge.Watched) -> None:
        due, turns, marks = self._due, self.turns, self.marks
        for node in sorted(olds, key=by_height) if len(olds) > 1 else olds:
            name, old = node.name, olds[node]
            news = old.value if type(old) is State or type(old) is Aside else old, marks.get(name)
            # An observable called "name" is not the param of that name.
            for watcher in watched[name].get("value", ()) if name != "name" else ():
                if (key := id(watcher)) in due:
                    first, mark = due[key].get(name, news)
                    due[key][name] = first, max(mark, news[1], key=_MARKS.index)
                    continue
                due[key] = {name: news}
                urgency = bridge.urgency(watcher)
                if turns and urgency < turns[-1][0]:
                    insort(turns, (urgency, watcher), key=itemgetter(0))
                else:
                    turns.append((urgency, watcher))

    def call_next(self) -> None:
        watcher = self.turns.popleft()[1]
        if self._deliver and (events := self.take_events(watcher)):
            if self._repeats is not None:
                _count(self._repeats, watcher, events[0].name)
            self._deliver[self._face_of(watcher).home](watcher, events)

    def take_events(self, watcher: Watcher) -> list[Event]:
        """What a watcher is due to hear of. It is then no longer due."""
        face, graph = self._face_of(watcher), self._core.graph
        model, home, nodes = face.model, face.home, graph.nodes
        known, events = self._due.pop(id(watcher), None) or {}, []
        names = known if len(known) == 1 else [home + name for name in watcher.parameter_names]
        for name in filter(known.get, names):
            old, mark = known[name]
            new = nodes[name].value if name in nodes else UNDEFINED
            kind = "changed" if watcher.onlychanged else "set"
            if mark == "triggered":
                kind = mark
            elif mark != "changed" and mark != kind and same(old, new):
                continue
            if type(new) not in UNCHANGING or type(old) not in UNCHANGING:
                old = self._core.copy_for(name, old)
                new = graph.loans.lend(graph.node(name), new, graph.savepoints)
            events.append(_event(("value", name[len(home) :], model, type(model), old, new, kind)))
        return events

    def dismiss(self) -> None:
        self.marks.clear()
        self._repeats = self._deliver = None
        if self.turns or self._due:
            self._due.clear()
            self.turns.clear()


def _count(made: Counter[int], watcher: Watcher, name: str) -> None:
    made[id(watcher)] += 1
    if made[id(watcher)] >= MAX_CALLS:
        raise LimitError(
            f"A watcher of {name} was called {MAX_CALLS:,} times in one change. "
            "It must stop assigning what it watches."
        )
