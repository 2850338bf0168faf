"""Following the params of a plain `Parameterized` that an input holds."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any
from weakref import ref

import param
from param.parameterized import Event, discard_events, edit_constant

from definitive._engine.journal import NO_NODE, OtherState
from definitive._engine.node import Node
from definitive._workspace import Workspace
from definitive.errors import DefinitiveError
from definitive.values._copies import copy_of, shared_in
from definitive.values._kinds import same
from definitive.values._text import brief


def follow(graph: Workspace, node: Node, part: Any = None) -> None:
    """From now on, setting a param of an object in this input's value is a change of the model.

    If only a `part` of the value is new, only that is searched.
    """
    at_top = {*map(id, shared_in(node.value))} if part is None else ()
    for held in _objects_in(node.value if part is None else part):
        watchers = {id(w): w for ws in held.param.watchers.values() for w in ws.get("value", ())}
        ours = [watcher for watcher in watchers.values() if isinstance(watcher.fn, _Follower)]
        for watcher in ours:
            if watcher.fn.graph() is None:
                held.param.unwatch(watcher)
        if (follower := next((w.fn for w in ours if w.fn.graph() is graph), None)) is None:
            follower, parameters = _Follower(graph), held.param.objects("existing").items()
            names = [name for name, each in parameters if not isinstance(each, param.Event)]
            follower.copies = _copies_of_data(held)
            held.param.watch(follower, names, onlychanged=False)
        follower.holders[node.name] = node.value if id(held) in at_top else None


def guard(thing: Any) -> Iterator[Callable[[], bool]]:
    """For each param that holds data, a function that puts the old data back if it is edited.

    A method is given the object itself and not a copy, so it could otherwise change an input.
    """
    for held in _objects_in(thing):
        for name, copy in _copies_of_data(held).items():
            yield partial(_repair, held, name, getattr(held, name), copy)


def _copies_of_data(held: param.Parameterized) -> dict[str, Any]:
    values = held.param.values().items()
    return {name: copy for name, value in values if (copy := copy_of(value)) is not value}


def _repair(held: param.Parameterized, name: str, value: Any, copy: Any) -> bool:
    is_edited = getattr(held, name) is value and not same(value, copy)
    if is_edited:
        with suppress(ValueError), discard_events(held), edit_constant(held):
            setattr(held, name, copy)
    return is_edited


def _objects_in(value: Any) -> Iterator[param.Parameterized]:
    """The plain `Parameterized` objects in a value, and those that their params hold in turn.

    Another model is left out. It has a graph of its own, and is followed by a link.
    """
    waiting, seen = [value], set()
    for part in waiting:
        for held in shared_in(part):
            is_plain = isinstance(held, param.Parameterized) and not hasattr(held, "_definitive")
            if is_plain and id(held) not in seen:
                seen.add(id(held))
                waiting.append(held.param.values())
                yield held


class _Follower:
    """The watcher by which one model follows one object.

    The object may outlive the model, or be copied without it. So this holds the graph only weakly,
    and a copy of it does nothing.
    """

    def __init__(self, graph: Workspace | None = None) -> None:
        self.graph = ref(graph) if graph else lambda: None
        # Every input that has held the object, since undo may give it back to any of them. While an
        # input has the value that is noted here, it is known to hold the object without a search.
        self.holders: dict[str, Any] = {}
        # The data in its params, as it was before any edit in place.
        self.copies: dict[str, Any] = {}
        self._is_putting_back = False

    def __reduce__(self) -> tuple[Any, ...]:
        return _Follower, ()

    def __call__(self, *events: Event) -> None:
        if (graph := self.graph()) is None:
            return
        settings = [event for event in map(self._noted, events) if not same(event.old, event.new)]
        held, nodes = events[0].obj, [*map(graph.node, self.holders)]
        graph.altered.ever.update(nodes)
        holders = [node for node in nodes if self._is_in(node, held)]
        if self._is_putting_back or not holders:
            return
        words = (f"{holders[0].name}.{event.name} = {brief(event.new)}" for event in events)
        try:
            with graph.changes.block("\n".join(words)):
                for event in settings:
                    get, put = (
                        partial(getattr, held, event.name),
                        partial(self._put, held, event.name),
                    )
                    graph.journal.add(NO_NODE, OtherState(event.old, get, put))
                for node in holders:
                    follow(graph, node, [event.new for event in events])
                    graph.altered.add(node)
                    graph.touch(node)
        except DefinitiveError:
            if graph.settling or graph.fork:  # A definition has set it, which none may.
                for event in settings:
                    self._put(held, event.name, event.old)
            raise

    def _noted(self, event: Event) -> Event:
        """The event with its true old value. After `held.items += [1]`, param gives the new one."""
        old = self.copies.pop(event.name, event.old)
        if (copy := copy_of(event.new)) is not event.new:
            self.copies[event.name] = copy
        return event._replace(old=old) if event.old is event.new else event

    def _is_in(self, node: Node, held: Any) -> bool:
        is_known = node.value is not None and self.holders[node.name] is node.value
        return is_known or any(each is held for each in _objects_in(node.value))

    def _put(self, held: Any, name: str, value: Any) -> None:
        try:
            self._is_putting_back = True
            with edit_constant(held):
                setattr(held, name, value)
        finally:
            self._is_putting_back = False
