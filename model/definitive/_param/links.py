"""Observables that follow a reference, such as a widget's value or an async generator.

Param can follow references itself, but it has no way to say which it follows or to put one back.
A refusal and an undo need both, so a model keeps its own links, and param only resolves them.
"""

from __future__ import annotations

import asyncio
import inspect
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any

from param import Skip, Undefined, edit_constant, parameterized
from param.parameterized import Event, Watcher, resolve_ref, resolve_value

from definitive._engine.journal import NO_NODE, Journal, OtherState
from definitive._param.hooks import watch_first
from definitive.values._kinds import ATOMS

NOTHING: Any = Undefined
"""What a reference gives when it has no value yet."""

# Param 2.5 lacks this. It has no need of it, since its expressions cannot be redefined.
_watch_ref: Any = getattr(parameterized, "watch_ref", None)


def is_reference(value: Any, *, nested: bool = False) -> bool:
    """With `nested`, so is a list or a dict that holds a reference."""
    return type(value) not in ATOMS and (bool(resolve_ref(value, nested)) or _is_feed(value))


def _is_feed(value: Any) -> bool:
    """Whether it is a function whose values arrive later, one by one."""
    kinds = (inspect.iscoroutinefunction, inspect.isasyncgenfunction, inspect.isgeneratorfunction)
    return callable(value) and any(is_kind(value) for is_kind in kinds)


class Link:
    """A reference, with the params on which its value depends."""

    def __init__(self, reference: Any, *, nested: bool) -> None:
        self.reference, self.nested, self.is_feed = reference, nested, _is_feed(reference)
        self.find_sources()

    def find_sources(self) -> None:
        found = resolve_ref(self.reference, self.nested)
        self.sources = [source for source in found if source.owner is not None]

    def reads_any(self, events: Iterable[Event]) -> bool:
        return any(e.obj is s.owner and e.name == s.name for e in events for s in self.sources)

    def value(self) -> Any:
        with suppress(Skip):
            if not self.is_feed and (value := self.resolved()) is not Skip:
                return value
        return NOTHING

    def resolved(self) -> Any:
        return resolve_value(self.reference, self.nested)


class Links:
    """The links of one model or part."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self.by_name: dict[str, Link] = {}
        # The names that are being given their links' values. Any other assignment ends a link.
        self.delivering: frozenset[str] = frozenset()
        self._watchers: list[Watcher] = []
        # For each feed that is wanted: a list that holds its task, once that has started.
        self._feeds: dict[str, list[Any]] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_feeds": {}}  # A task cannot be copied.

    def add(self, journal: Journal, name: str, link: Link) -> None:
        self._record(journal)
        self._put(self.by_name | {name: link}, starts_feeds=False)
        if link.is_feed:
            self._start_feed(name)

    def remove(self, journal: Journal, name: str) -> None:
        if name in self.by_name:
            self._record(journal)
            self._put({other: link for other, link in self.by_name.items() if other != name})

    def _record(self, journal: Journal) -> None:
        """Let a refusal or an undo put back the links that there are now."""
        journal.add(NO_NODE, OtherState(self.by_name, lambda: self.by_name, self._put))

    def _put(self, links: dict[str, Link], *, starts_feeds: bool = True) -> None:
        before, self.by_name = self.by_name, links
        for name in [name for name in self._feeds if links.get(name) is not before.get(name)]:
            self._stop_feed(name)
        self._watch_sources()
        for name, link in links.items() if starts_feeds else ():
            # With no event loop, param would run a feed to its end in the middle of the undo.
            if link.is_feed and link is not before.get(name) and _has_event_loop():
                self._start_feed(name)

    def _watch_sources(self) -> None:
        for watcher in self._watchers:
            watcher.remove()
        # Each object has one watcher, so that what changes together there does so here too.
        names: defaultdict[Any, set[Any]] = defaultdict(set)
        for source in (source for link in self.by_name.values() for source in link.sources):
            names[source.owner].add(source.name)
        self._watchers = [watch_first(owner, self._on_change, [*names[owner]]) for owner in names]
        for name, link in self.by_name.items() if _watch_ref else ():
            on_redefine = partial(self._on_redefine, name)
            self._watchers += _watch_ref(link.reference, on_redefine, recursive=link.nested)

    def _on_change(self, *events: Event) -> None:
        self._follow({name: link for name, link in self.by_name.items() if link.reads_any(events)})

    def _on_redefine(self, name: str, *events: Event) -> None:
        """If the events are not from its sources, an `.rx()` expression has been given others."""
        if (link := self.by_name.get(name)) and not link.reads_any(events):
            link.find_sources()
            self._watch_sources()
            self._follow({name: link})

    def _follow(self, links: dict[str, Link]) -> None:
        values = {}
        for name, link in links.items():
            if link.is_feed:
                self._start_feed(name)
            elif (value := link.value()) is not NOTHING:
                values[name] = value
        if values:
            self._deliver(values)

    def _deliver(self, values: dict[str, Any]) -> None:
        model = self._model
        # A constant may have been linked by the constructor.
        has_constant = any(model.param[name].constant for name in values)
        outer = self.delivering
        try:
            # This lasts while the watchers run, so one that rounds the value does not end the link.
            self.delivering = outer.union(values)
            with model.batch(), edit_constant(model) if has_constant else nullcontext():
                model.param.update(values)
        finally:
            self.delivering = outer

    def _start_feed(self, name: str) -> None:
        self._stop_feed(name)
        tasks = self._feeds[name] = []
        run_async(partial(self._feed, name, tasks))

    def _stop_feed(self, name: str) -> None:
        for task in self._feeds.pop(name, ()):
            task.cancel()

    async def _feed(self, name: str, tasks: list[Any]) -> None:
        if self._feeds.get(name) is not tasks:
            return  # It was stopped before it could start.
        tasks.append(asyncio.current_task())
        with suppress(Skip):
            source = self.by_name[name].resolved()
            async for value in source if inspect.isasyncgen(source) else _once(source):
                if self._feeds.get(name) is not tasks:
                    return
                if value is not Skip and value is not NOTHING:
                    self._deliver({name: value})


def is_of_a_link(watcher: Watcher) -> bool:
    return isinstance(getattr(watcher.fn, "__self__", None), Links)


def run_async(function: Callable[[], Any]) -> None:
    """Run it as param would. Panel replaces param's executor, so that is looked up each time."""
    parameterized.async_executor(function)  # type: ignore[attr-defined, no-untyped-call]


async def _once(awaitable: Any) -> Any:
    yield await awaitable


def _has_event_loop() -> bool:
    try:
        return bool(asyncio.get_running_loop())
    except RuntimeError:
        return False
