"""How large values are, and how much memory those that a model has built still take."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice
from sys import getrefcount, getsizeof
from typing import Any

from definitive._engine.node import Foreign
from definitive.errors import LimitError

# Python walks nested values and formulas by recursion, so this limit cannot be raised.
MAX_NESTING = 100
CONTAINERS = frozenset({list, tuple, set, frozenset, dict})
SMALL = frozenset({bool, float, type(None)})
# Python's own code lets no other thread run, so it is given this many items at a time.
BATCH = 10_000

# What a notation's code takes once it is compiled, near enough.
BYTES_PER_CHARACTER = 200

_SAMPLE = 8
# What the ledger's own record of a value takes.
_RECORD = 150
_BYTES_BETWEEN_SWEEPS = 1_000_000


def weight(value: Any, most: float) -> float:
    """The items and characters in a value. A part that it holds twice counts twice, as in print.

    Counting stops soon after `most`. A value that is nested too deeply weighs infinitely much.
    """
    size = 0
    level = [value]
    for _ in range(MAX_NESTING):
        inside: list[Any] = []
        for item in level:
            kind = type(item)
            if kind is int:
                size += item.bit_length() >> 6
            elif kind is str:
                size += len(item)
            elif kind not in SMALL:
                size += len(item) if kind in CONTAINERS else _rare_weight(item)
                if size > most:
                    return size
                if kind in CONTAINERS:
                    inside.extend(item)
                    if kind is dict:
                        inside.extend(item.values())
        if not inside or size > most:
            return size
        level = inside
    return math.inf


def _rare_weight(item: Any) -> int:
    if isinstance(item, str | bytes):
        return len(item)
    if type(item) is range:  # Whatever uses it works through all of its numbers.
        widest = max(abs(item.start), abs(item.stop), abs(item.step)).bit_length() >> 6
        return max((item.stop - item.start) // item.step, 1) * (1 + widest)
    if type(item) is Fraction:
        return (item.numerator.bit_length() + item.denominator.bit_length()) >> 6
    if isinstance(item, Foreign):
        with suppress(ValueError):
            return len(item.written()) >> 4
    return 0


def require_spread(keys: Collection[Any], most: float) -> None:
    """Refuse keys of which many have equal hashes: Python compares every pair of those."""
    counts: Counter[int] = Counter()
    hashes = map(hash, keys)
    for _ in range(0, len(keys), BATCH):
        counts.update(islice(hashes, BATCH))
    if len(counts) < len(keys):
        pairs = sum(count * (count - 1) // 2 for count in counts.values())
        if pairs * (1 + min(weight(keys, most), most) / len(keys) / 8) > most + len(keys):
            raise LimitError(
                "Too many of these keys have equal hashes, which makes a set or a dict very slow. "
                "Use a list."
            )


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
            size = _RECORD + (self._footprint(thing, set()) if size is None else size)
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

    def _footprint(self, value: Any, seen: set[int]) -> int:
        """The bytes that are not yet on record, judged from a few items of each container."""
        if id(value) in seen or id(value) in self._entries:
            return 0
        seen.add(id(value))
        kind = type(value)
        if isinstance(value, Foreign) and not isinstance(value, str):
            return getsizeof(value) + _rare_weight(value) * 16 * BYTES_PER_CHARACTER
        if kind not in CONTAINERS or not value:
            return getsizeof(value)
        step = len(value) // _SAMPLE | 1
        parts: Any = chain(value, value.values()) if kind is dict else value
        sample = parts[::step] if kind in (list, tuple) else islice(parts, 0, None, step)
        return getsizeof(value) + step * sum([self._footprint(part, seen) for part in sample])
