"""A node's value is never changed in place, so the journal can always put the old one back.

Python code could change a list or an array, so it is only ever given a copy. A definition has one
for the length of its run (`tracking.py`). Any other code gets the same copy each time that it
reads, and so can edit that and then assign it, as `model.items += [1]` does.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from definitive._engine.node import Node
from definitive.values._copies import Copier, is_flat_container, shared_in
from definitive.values._kinds import same


@dataclass(slots=True)
class _Copy:
    """The copy of a node's value that Python has."""

    value: Any
    copy: Any
    # The graph's count of savepoints when it was last read or assigned.
    used: int = 0
    # Whether no part of the value can be edited, so that nobody needs a copy.
    is_fixed: bool = False
    # The last batch that found it already edited. If that batch is refused, the edit is kept.
    edited_before: int = 0


# Given a shared object: a way to reverse any edit to the data inside it, where we know of one.
Guard = Callable[[Any], Iterable[Callable[[], bool]]]


class RunCopier(Copier):
    """Makes the copies for one run of a definition."""

    def __init__(self, guard: Guard) -> None:
        super().__init__()
        self._guard = guard
        self._repairs: list[Callable[[], bool]] = []

    def share(self, thing: Any) -> Any:
        self._repairs += self._guard(thing)
        return super().share(thing)

    def copy_flat(self, value: Any) -> Any:
        if (made := self._made.get(id(value))) is None:
            made = self._made[id(value)] = value, value.copy()
        return made[1]

    def has_edits(self) -> bool:
        pairs = (pair for pair in self._made.values() if not same(*pair))
        return any(not [*shared_in(original)] for original, _ in pairs)

    def end(self) -> bool:
        """Put back the data inside shared objects. Returns whether any had been edited."""
        return bool(self._repairs) and sum(repair() for repair in self._repairs) > 0


class Copies:
    """The copies that Python has. `now` is always the graph's count of savepoints."""

    def __init__(self) -> None:
        self._copies: dict[Node, _Copy] = {}
        # The values that are known to hold nothing editable, and so need not be looked through.
        self._flat: dict[Node, Any] = {}
        # Given a node: objects that must stay themselves, such as the options of a Selector.
        self.keeping: Callable[[Node], Iterable[Any]] = lambda node: ()
        self.guard: Guard = lambda thing: ()
        # The count of savepoints at which the open batch began, or 0.
        self.batch = 0

    def _copy_of(self, node: Node, value: Any) -> _Copy | None:
        held = self._copies.get(node)
        return held if held and held.value is value else None

    def for_python(self, node: Node, value: Any, now: int) -> Any:
        """The node's `value`, for code that is not a definition."""
        if (held := self._copy_of(node, value)) is None:
            copy = (copier := Copier(self.keeping(node)))(value)
            is_fixed = copy is value and not copier.has_shared
            held = self._copies[node] = _Copy(value, copy, is_fixed=is_fixed)
        elif held.used < self.batch and (held.edited_before == self.batch or self.is_edited(node)):
            # The edit is older than the open batch. To leave `used` as it is keeps that edit if
            # the batch is refused. The note only saves comparing the values at each further read.
            held.edited_before = self.batch
            return held.copy
        held.used = now
        return held.copy

    def for_a_run(self, node: Node, value: Any, copier: RunCopier) -> Any:
        """The node's `value`, for one run of a definition."""
        if self._flat.get(node) is value:
            return copier.copy_flat(value)
        if (held := self._copy_of(node, value)) and held.is_fixed:
            return value
        if (copy := copier(value)) is value and not copier.has_shared:
            self._copies[node] = _Copy(value, value, is_fixed=True)
        elif is_flat_container(value) and copy is not value:
            self._flat[node] = value
        return copy

    def leave_with_python(self, node: Node, original: Any, now: int) -> None:
        """The node's value was copied from this object, so that can serve as Python's copy."""
        self._copies[node] = _Copy(node.value, original, now)

    def as_python_has_it(self, node: Node) -> Any:
        """Its value as Python sees it, with any edits that have not been assigned."""
        held = self._copy_of(node, node.value)
        return held.copy if held else node.value

    def is_edited(self, node: Node) -> bool:
        return not same(self.as_python_has_it(node), node.value)

    def sharing_with(self, node: Node, now: int) -> list[Node]:
        """The nodes for which Python has the very object that it has for this one."""
        if (mine := self._copy_of(node, node.value)) is None or mine.is_fixed:
            return []
        found = {other: held for other, held in [*self._copies.items()] if held.copy is mine.copy}
        for held in found.values():
            held.used = now
        return [*found]

    def use(self, node: Node, now: int) -> None:
        if held := self._copies.get(node):
            held.used = now

    def end(self, node: Node) -> None:
        """Python is to get a new copy when it next reads the node."""
        self._copies.pop(node, None)
        self._flat.pop(node, None)

    def discard_edits(self, since: int) -> None:
        """A change has been refused, and so have the edits that were made for it."""
        for node, held in [*self._copies.items()]:
            if held.used >= since and self.is_edited(node):
                self.end(node)
