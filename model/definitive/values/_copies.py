"""Copying a value, so that an edit in place of one of the two cannot reach the other.

*Data* is copied, however deeply it is nested: lists, dicts, sets, arrays, DataFrames, dataclasses,
and whatever else compares by its contents. Any other object, such as a connection or a figure, has
an identity that a copy would lack, so it is *shared*.
"""

from __future__ import annotations

import copy
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import fields, is_dataclass
from itertools import chain
from operator import is_
from typing import Any

from definitive.values._kinds import CONTAINERS, KINDS, UNCHANGING, is_a, is_mutable


class Copier:
    """Copies values. Asked for the same object again, it gives the same copy."""

    def __init__(self, keeping: Iterable[Any] = ()) -> None:
        # By id: an original, which is held so that its id is not used again, and its copy.
        self._made: dict[int, tuple[Any, Any]] = {}
        self.has_shared = False
        if keeping:
            self.keep(keeping)

    def keep(self, things: Iterable[Any]) -> None:
        """Share these, although they may be data."""
        for thing in things:
            if type(thing) not in UNCHANGING:
                self._made[id(thing)], self.has_shared = (thing, thing), True

    def __call__(self, value: Any) -> Any:
        """A copy, or the value itself if no part of it can be edited."""
        try:
            return self.copy(value)
        except RecursionError:
            return self.share(value)

    def copy(self, value: Any) -> Any:
        if type(value) in UNCHANGING:
            return value
        if id(value) not in self._made:
            special = KINDS[type(value)].copy
            self._made[id(value)] = value, special(value, self) if special else self._copy(value)
        return self._made[id(value)][1]

    def share(self, thing: Any) -> Any:
        self.has_shared = True
        return thing

    def _copy(self, value: Any) -> Any:
        if isinstance(value, tuple):
            items = value if _is_flat(value) else [*map(self.copy, value)]
            if items is value or all(map(is_, items, value)):
                return value
            return tuple.__new__(type(value), items)
        if isinstance(value, list | dict | set | deque):
            return self._container(value)
        if is_shared(value):
            return self.share(value)
        if is_dataclass(value) and not isinstance(value, type):
            return self._record(value)
        try:
            return copy.deepcopy(value) if type(value).__hash__ is None else value
        except Exception:  # It may hold a lock, or a connection.
            return self.share(value)

    def _container(self, value: Any) -> Any:
        new = copy.copy(value)
        self._made[id(value)] = value, new  # It may hold itself.
        if isinstance(value, dict):
            for key, item in () if _is_flat(value.values()) else value.items():
                new[key] = self.copy(item)
        elif not isinstance(value, set) and not _is_flat(value):
            new.clear()
            new.extend(map(_quick_way(value) or self.copy, value))
        return new

    def _record(self, value: Any) -> Any:
        new = copy.copy(value)
        self._made[id(value)] = value, new
        names = {*getattr(value, "__dict__", ()), *(f.name for f in fields(value))}
        parts = {name: getattr(value, name) for name in names if hasattr(value, name)}
        for name, part in parts.items():
            object.__setattr__(new, name, self.copy(part))
        is_as_it_was = all(getattr(new, name) is part for name, part in parts.items())
        return value if is_as_it_was and value.__dataclass_params__.frozen else new


def _is_flat(items: Iterable[Any]) -> bool:
    return UNCHANGING.issuperset(map(type, items))


def is_flat_container(value: Any) -> bool:
    """Whether its own `copy` method makes a whole copy."""
    return type(value) in (list, dict) and _is_flat(
        value.values() if type(value) is dict else value
    )


def _quick_way(items: Collection[Any]) -> Callable[[Any], Any] | None:
    """A quick way to copy each item, if all are records or rows of plain values."""
    kinds = set(map(type, items))
    if kinds == {dict} and _is_flat(chain.from_iterable(map(dict.values, items))):
        return dict.copy
    if kinds in ({list}, {tuple}) and _is_flat(chain.from_iterable(items)):
        return kinds.pop()
    return None


def copy_of(value: Any) -> Any:
    return value if type(value) in UNCHANGING else Copier()(value)


def is_shared(value: Any) -> bool:
    """Whether it could be edited in place, and yet is no data."""
    if type(value) in CONTAINERS or KINDS[type(value)].copy or not is_mutable(value):
        return False
    if is_dataclass(value):
        return type(value).__eq__ is object.__eq__
    is_data = type(value).__hash__ is None or isinstance(value, tuple)
    return not is_data or is_a(value, "param.Parameterized")


def shared_in(value: Any) -> Iterator[Any]:
    """The shared objects that a value is, or holds."""
    waiting, seen = [value], set()
    for part in waiting:
        if type(part) not in UNCHANGING and id(part) not in seen:
            seen.add(id(part))
            if is_shared(part):
                yield part
            else:
                waiting += KINDS[type(part)].parts(part)
