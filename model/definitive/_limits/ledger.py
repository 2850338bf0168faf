"""How much memory a model takes: in the large things that it has built, and in its history."""

from __future__ import annotations

from sys import getrefcount
from typing import Any

from definitive.values._kinds import SCALARS, footprint

# What the ledger's own record of a value takes.
_RECORD = 150
_BYTES_BETWEEN_SWEEPS = 1_000_000


def trim_retired(steps: list[Any], live: list[Any], most: float) -> int:
    """Drop the steps beyond those whose old values take `most` bytes. Returns the bytes left.

    A value counts once however many steps hold it, and not at all while it is `live`.
    """
    seen: set[int] = set()
    for value in live:
        footprint(value, seen)
    total = 0
    for place in reversed(range(len(steps))):
        olds = (old for old in steps[place].journal.olds if type(old) not in SCALARS)
        size = sum(footprint(old, seen) for old in olds)
        if total + size > most and place < len(steps) - 1:
            del steps[: place + 1]
            break
        total += size
    return total


class Ledger:
    """The large things that a model has built, and their bytes, for as long as anything holds them.

    An observable may hold one, or the history, or a call in progress. Python knows, by its count of
    references. A list cannot be held weakly, so the ledger holds it too, and lets go when it finds
    that it is the last.
    """

    def __init__(self) -> None:
        # Too high by whatever has been dropped since the last sweep.
        self.held = 0
        self.added = 0
        # By id, oldest first: the thing, its bytes, and how many were added before it.
        self._entries: dict[int, tuple[Any, int, int]] = {}
        self._next_sweep = _BYTES_BETWEEN_SWEEPS

    def add(self, thing: Any, size: int | None = None) -> None:
        if id(thing) not in self._entries:
            size = _RECORD + (footprint(thing, set(), self._entries) if size is None else size)
            self._entries[id(thing)] = thing, size, self.added
            self.added += 1
            self.held += size
            if self.held > self._next_sweep:
                self.sweep()

    def write_off(self, since: int) -> None:
        """Let go of the newest things, whatever else holds them."""
        for key in reversed(list(self._entries)):
            if self._entries[key][2] < since:
                return
            self.held -= self._entries.pop(key)[1]

    def sweep(self) -> None:
        entries, unheld = self._entries, (object(), 0)
        alone = getrefcount(unheld[0])
        # Newest first, since letting go of a list may free the older values inside it.
        for key in reversed(list(entries)):
            if getrefcount(entries[key][0]) <= alone:
                self.held -= entries.pop(key)[1]
        self._next_sweep = self.held + max(self.held // 4, _BYTES_BETWEEN_SWEEPS)
