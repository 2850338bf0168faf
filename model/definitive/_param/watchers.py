"""Telling a model's watchers what changed, once the model has settled.

A watcher is called once for all of its names that changed. Its events are made at the last moment,
so if an earlier watcher has assigned, it sees only the outcome.
"""

from __future__ import annotations

import inspect
from bisect import insort
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from operator import itemgetter
from types import CoroutineType
from typing import Any

import param
from param.parameterized import Event, Watcher, batch_call_watchers

from definitive._engine.journal import Journal, OtherState, State
from definitive._engine.node import Node
from definitive._engine.order import by_height
from definitive._param.hooks import move_watchers, wake_expression
from definitive._param.links import is_of_a_link, run_async
from definitive._param.model_params import ModelParams, Watched
from definitive._workspace import Workspace
from definitive.errors import LimitError
from definitive.values import UNDEFINED
from definitive.values._copies import Copier
from definitive.values._kinds import UNCHANGING, same

MAX_CALLS = 1000
# Why a watcher may be due although a value is the same, weakest first: it was assigned again, it
# was changed in place, or it was named in `param.trigger`. These are also param's types of event.
_MARKS = (None, "set", "changed", "triggered")
# The precedence of an `.rx()` expression, which must hear that it is out of date before any other
# watcher reads it.
_FIRST = float("-inf")
_event = partial(tuple.__new__, Event)  # In half the time that `Event(...)` takes.


class Watchers:
    """The observer of one graph, for a model and all of its parts."""

    graph: Workspace

    def __init__(self) -> None:
        self.watched: Watched = {}
        # For each full name: the strongest of the `_MARKS` that it has had in this change.
        self.marks: dict[str, str] = {}
        # The watchers that are due, in order of precedence.
        self.calls_due: deque[tuple[float, Watcher, ModelParams]] = deque()
        # The events of which the watchers that are running now are being told.
        self.telling: Sequence[Event] = ()
        # For each watcher that is due, by id, and each of its names: the old value, and the mark.
        self._due: dict[int, dict[str, tuple[Any, str | None]]] = {}
        # Whether param's own batching is open, for each model whose watchers have been called.
        self._is_batched: dict[ModelParams, bool] = {}
        # How often each watcher has been called, by id, since one of them first assigned.
        self._repeats: Counter[int] | None = None

    def note_entries(self, journal: Journal, start: int) -> None:
        if not (watched := self.watched):
            return
        graph, marks = self.graph, self.marks
        for node in graph.altered.now:
            if node.definition and marks.get(node.name) != "triggered":
                marks[node.name] = "changed"
        olds: dict[Node, Any] = {}
        for node in journal.nodes[start:]:
            if node.name in watched and node not in olds:
                olds[node] = journal.olds[start]
            start += 1
        for name in marks:
            if name in watched and (marked := graph.nodes.get(name)):
                olds.setdefault(marked, marked.value)
        if olds:
            if self._is_batched and self._repeats is None:
                self._repeats = Counter()
            self._make_due(olds)
        graph.altered.now.clear()
        marks.clear()

    def _make_due(self, olds: dict[Node, Any]) -> None:
        due, calls_due, moved = self._due, self.calls_due, None
        for node in sorted(olds, key=by_height) if len(olds) > 1 else olds:
            old, mark = olds[node], self.marks.get(node.name)
            old = old.value if type(old) is State or type(old) is OtherState else old
            for params, name in self.watched[node.name]:
                if name in params.paths and params is not moved:
                    move_watchers((moved := params).model)
                for watcher in params.watchers_of(name):
                    if known := due.get(key := id(watcher)):
                        first, earlier = known.get(name, (old, mark))
                        known[name] = first, max(earlier, mark, key=_MARKS.index)
                        continue
                    due[key] = {name: (old, mark)}
                    precedence = watcher.precedence and _precedence(watcher)
                    if calls_due and precedence < calls_due[-1][0]:
                        insort(calls_due, (precedence, watcher, params), key=itemgetter(0))
                    else:
                        calls_due.append((precedence, watcher, params))

    def call_next(self) -> None:
        precedence, watcher, params = self.calls_due[0]
        if (is_batched := self._is_batched.get(params)) is None:
            is_batched = self._is_batched[params] = params.batching.is_open()
        if precedence is _FIRST:
            return self._wake([*self._due_expressions()])
        self.calls_due.popleft()
        if events := self._take_events(watcher, params):
            if is_batched:
                params.batching.hand_over(watcher, events, self._call)
            else:
                self._call(watcher, events)

    def _due_expressions(self) -> Iterator[tuple[ModelParams, Watcher, Event]]:
        while self.calls_due and self.calls_due[0][0] is _FIRST:
            _, watcher, params = self.calls_due.popleft()
            yield from ((params, watcher, event) for event in self._take_events(watcher, params))

    def _wake(self, due: list[tuple[ModelParams, Watcher, Event]]) -> None:
        """Wake these `.rx()` expressions. Whatever follows them runs once they are all awake."""
        outer = self.telling
        try:
            self.telling = [*outer, *(event for _, _, event in due)]
            with ExitStack() as batches:
                for params in {params: None for params, _, _ in due}:
                    batches.enter_context(batch_call_watchers(params.model))
                for params, watcher, event in due:
                    wake_expression(params.model, watcher, event)
                # An expression may also read what is linked to these values.
                while self.calls_due and is_of_a_link(self.calls_due[0][1]):
                    self.call_next()
        finally:
            self.telling = outer

    def _take_events(self, watcher: Watcher, params: ModelParams) -> list[Event]:
        """What a watcher is due to hear of. It is then no longer due."""
        graph, model, events = self.graph, params.model, []
        known = self._due.pop(id(watcher), None) or {}
        for name in known if len(known) == 1 else filter(known.get, watcher.parameter_names):
            old, mark = known[name]
            node = graph.nodes.get(params.home + name)
            new = node.value if node else UNDEFINED
            kind = "changed" if watcher.onlychanged else "set"
            if mark == "triggered":
                kind = mark
            elif mark != "changed" and mark != kind and same(old, new):
                continue
            if type(new) not in UNCHANGING or type(old) not in UNCHANGING:
                node = graph.node(params.home + name)
                old = Copier(graph.subject.options_in(node, old))(old)
                new = graph.copies.for_python(node, new, graph.savepoints)
            events.append(_event(("value", name, model, type(model), old, new, kind)))
        if events and self._repeats is not None:
            _count(self._repeats, watcher, events[0].name)
        return events

    def _call(self, watcher: Watcher, events: list[Event]) -> None:
        function, arguments, outer = watcher.fn, events, self.telling
        if watcher.mode != "args":  # It is from `watch_values`.
            function, arguments = partial(function, **{e.name: e.new for e in events}), []
        try:
            self.telling = [*outer, *events] if outer else events
            result = function(*arguments)
        except param.Skip:
            return
        finally:
            self.telling = outer
        # To ask every watcher beforehand whether it is async would take longer than the call.
        if type(result) is CoroutineType and inspect.iscoroutinefunction(function):
            result.close()
            run_async(partial(function, *arguments))

    def drop_calls(self) -> None:
        self.marks.clear()
        if self._is_batched or self._due or self.calls_due:
            self._is_batched, self._due, self._repeats = {}, {}, None
            self.calls_due.clear()

    def is_telling(self, name: str) -> bool:
        """Whether a watcher that is running now is being told of this name, in full."""
        tellers = self.watched.get(name, ())
        return any(e.obj is p.model and e.name == n for e in self.telling for p, n in tellers)

    def tell_now(self, params: ModelParams, events: dict[str, Event]) -> list[Exception]:
        """Tell of plain params, such as an Event, which cannot wait. Returns the watchers' errors.

        A watcher that has observables too hears of them now, so that it is called only once.
        """
        changes, errors = self.graph.changes, []
        watchers = {id(each): each for name in events for each in params.watchers_of(name)}
        for watcher in sorted(watchers.values(), key=_precedence):
            names = watcher.parameter_names
            own = [each for name in names if (each := _as_heard(events.get(name), watcher))]
            if own and changes.is_editing and any(map(params.is_observable, names)):
                changes.settle()
                changes.update_observer()
                if _precedence(watcher) is not _FIRST:
                    own += self._take_events(watcher, params)
                    own.sort(key=lambda event: names.index(event.name))
            try:
                if _precedence(watcher) is _FIRST:
                    self._wake([(params, watcher, e) for e in own])
                elif own and params.batching.is_open():
                    params.batching.hand_over(watcher, own, self._call)
                elif own:
                    self._call(watcher, own)
            except LimitError:
                raise
            except Exception as error:
                errors.append(error)
        return errors


def _precedence(watcher: Watcher) -> float:
    """Lower goes first. Only `.rx()` has a watcher that is an object of one of param's classes."""
    is_of_rx = watcher.precedence < 0 and type(watcher.fn).__module__.startswith("param.")
    return _FIRST if is_of_rx else watcher.precedence


def _as_heard(event: Event | None, watcher: Watcher) -> Event | None:
    if event is None or event.type == "triggered":
        return event
    if not watcher.onlychanged:
        return event._replace(type="set")
    return None if same(event.old, event.new) else event._replace(type="changed")


def _count(made: Counter[int], watcher: Watcher, name: str) -> None:
    made[id(watcher)] += 1
    if made[id(watcher)] >= MAX_CALLS:
        raise LimitError(
            f"A watcher of {name} was called {MAX_CALLS:,} times in one change. "
            "It must stop assigning what it watches."
        )
