"""How much memory a model takes: in the large things that it has built, and in its history."""

from __future__ import annotations

from collections.abc import Iterable
from sys import getrefcount
from typing import Any

from definitive.values._kinds import SCALARS, footprint

_BYTES_IN_AN_ENTRY = 150
_BYTES_BETWEEN_SWEEPS = 1_000_000


class Memory:
    """The large things that a model has built, for as long as anything holds them.

    A walk of the graph would miss what only a call in progress holds, and an endless recursion can
    fill a machine with that. Lists and strings have no weak references either. So each thing is
    held here too, and is let go when Python's count shows that no other reference is left.
    """

    def __init__(self) -> None:
        # This is too high by whatever has been dropped since the last sweep.
        self.used = 0
        self._entries: dict[int, tuple[Any, int]] = {}
        self._next_sweep = _BYTES_BETWEEN_SWEEPS

    def add(self, thing: Any, size: int | None = None) -> bool:
        """Returns whether it is new. A part of it that is counted already is not counted again."""
        if id(thing) in self._entries:
            return False
        size = footprint(thing, set(), self._entries) if size is None else size
        self._entries[id(thing)] = thing, size + _BYTES_IN_AN_ENTRY
        self.used += size + _BYTES_IN_AN_ENTRY
        if self.used > self._next_sweep:
            self.sweep()
        return True

    def forget(self, ids: Iterable[int]) -> None:
        for key in ids:
            self.used -= self._entries.pop(key, (None, 0))[1]

    def sweep(self) -> None:
        """Forget what nothing else holds."""
        entries, unheld = self._entries, (object(), 0)
        alone = getrefcount(unheld[0])
        # The newest go first, since letting go of a list may free the older values inside it.
        self.forget(key for key in [*reversed(entries)] if getrefcount(entries[key][0]) <= alone)
        self._next_sweep = self.used + max(self.used // 4, _BYTES_BETWEEN_SWEEPS)


def bytes_only_in(old: Iterable[Any], live: Iterable[Any]) -> int:
    """The bytes in the old values. A value counts once, and not at all while it is also live."""
    seen: set[int] = set()
    for value in live:
        footprint(value, seen)
    return sum(footprint(value, seen) for value in old if type(value) not in SCALARS)
