"""The meter, which holds one change to a model's limits."""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from itertools import chain, islice
from sys import getsizeof
from time import perf_counter
from typing import Any, TypeVar

from definitive._limits.limits import OUT_OF_TIME, PASSED, Allowance, Limits
from definitive._limits.memory import Memory, bytes_only_in
from definitive.errors import LimitError
from definitive.values._kinds import (
    ATOMS,
    BATCH,
    CONTAINERS,
    MAX_NESTING,
    SCALARS,
    footprint,
    weight,
    with_blanks,
)
from definitive.values._standard import BYTES_PER_CHARACTER, require_spread
from definitive.values._text import is_heavy, pieces

T = TypeVar("T")

# How many values of the greatest size one change may build, held or not.
_VALUES_PER_CHANGE = 100
# All the searches in one change may take this many times the limit on seconds.
_TIMES_AS_LONG_FOR_SEARCHES = 2
# Reading the processor's clock is a system call, so it waits for this much time on the wall.
_SECONDS_BETWEEN_LOOKS = 0.01
_BITS_PER_DIGIT = 3.3219280949
# Reading a statement earns this much time, far more than it needs. Little of it can be saved up.
_SECONDS_PER_STATEMENT, _SECONDS_PER_CHARACTER, _MOST_SECONDS_SAVED = 1e-3, 5e-5, 1.0
# Smaller values than these are not worth a record: the limit on observables bounds them.
_FEWEST_ITEMS_HELD, _FEWEST_CHARACTERS_HELD, _FEWEST_BITS_HELD = 16, 256, 2048
_SMALLEST_COPY_HELD, _LONGEST_CODE_NOT_HELD = 512, 100
# So that a column of names or notes may have about as many rows as one of numbers.
_CHARACTERS_PER_ITEM = 64
_HASHED = frozenset({set, frozenset, dict})
# A formula's loop looks at the clock once in so many turns.
FEW = 10
SIZED: frozenset[type] = CONTAINERS | {str, range}
# A browser has no clock of the processor's.
processor_time = perf_counter if sys.platform == "emscripten" else time.thread_time

# Called at every look at the clock. A server sets it, to share the processor between its pages.
give_way: ContextVar[Callable[[], None]] = ContextVar("give_way", default=lambda: None)


class Meter:
    """Measures the time and space that a change takes, and raises `LimitError` past a limit."""

    def __init__(self, graph: Any = None, clock: Callable[[], float] = processor_time) -> None:
        # A formula is given only its meter, and needs this to call another notation's function.
        # During a what-if it is the fork, while `own_graph` is still the model's own graph.
        self.graph = self.own_graph = graph
        # How many calls have gone out to Python or EDEN, and how many of formulas' own are open.
        self.calls_out = self.depth = 0
        self.limits = Limits()
        self.memory = Memory()
        # While a saved model is opened, each definition has an allowance of its own, until they
        # have used this many seconds between them.
        self.seconds_to_open = 0.0
        self._running: object = None
        self._clock = clock
        # The time on the wall at the last look, and how much of it since then is free of charge.
        self._wall_at_look = self._free = 0.0
        # At least as many bytes as are in the old values that only the history holds.
        self._in_history = 0
        # Most changes are small and quick, so this is made only when there is something to count.
        self._allowance: Allowance | None = None
        self.start()

    def start(self) -> None:
        """Give what follows a fresh allowance. This runs at every change."""
        if (ended := self._allowance) is not None:
            if ended.is_apart:  # Each trial of a search is a question, but gets no more time.
                return
            if ended.built > self.limits.size:
                self.memory.sweep()
            self._allowance = None
        # The processor's clock at the last look. It is first read after a while on the wall.
        self.last_look: float | None = None
        self._next_look = perf_counter() + _SECONDS_BETWEEN_LOOKS

    @property
    def allowance(self) -> Allowance:
        """The allowance of the work that is running now."""
        if self._allowance is None:
            self._allowance = Allowance()
        return self._allowance

    def count(self, observables: int) -> None:
        self.require("observables", observables)

    def require(self, limit: str, amount: float) -> None:
        most = getattr(self.limits, limit)
        if amount > most:
            raise LimitError(
                f"{PASSED[limit].format(f'{most:,.10g}')}. "
                f"Ask for less, or raise model.script.limits.{limit}."
            )

    def require_bits(self, bits: float) -> None:
        self.require("digits", bits // _BITS_PER_DIGIT if bits < 1e300 else float("inf"))

    # Time

    def tick(self) -> None:
        """Call this often from any loop whose length a user's text decides."""
        if perf_counter() > self._next_look:
            self._look()

    def _look(self) -> None:
        self._renew_for_next_definition()
        self._charge(allowance := self.allowance)
        give_way.get()()
        self._next_look = perf_counter() + _SECONDS_BETWEEN_LOOKS
        if allowance.passed:
            self._stop_past(allowance.passed, math.inf)
        elif not allowance.is_apart:
            self._stop_past("seconds", allowance.used)
            self._stop_past("reading", allowance.reading)
        elif allowance.left <= 0:
            self._next_look = 0.0
            raise LimitError(OUT_OF_TIME)

    def _stop_past(self, limit: str, used: float) -> None:
        """Once it is past the limit, every tick raises, so code that catches errors stops too."""
        if used > getattr(self.limits, limit):
            self.allowance.passed, self._next_look = limit, 0.0
            # What the work has built may live on in the error's traceback, but is not the model's.
            self.memory.forget(self.allowance.held)
            self.require(limit, used)

    def _charge(self, allowance: Allowance) -> float:
        """Charge it for the time since the last look. Returns the clock."""
        last, self.last_look = self.last_look, (now := self._clock())
        # A call that is `untimed` reads only the quick clock, so it is let off in proportion.
        wall = perf_counter()
        share = min(self._free / (wall - self._wall_at_look), 1.0) if self._free else 0.0
        self._free, self._wall_at_look = 0.0, wall
        passed = 0.0 if last is None else (now - last) * (1 - share)
        excused = min(passed, allowance.earned)
        allowance.earned -= excused
        allowance.reading += excused
        allowance.used += passed - excused
        return now

    def _renew_for_next_definition(self) -> None:
        if self.seconds_to_open <= 0 or (ended := self.allowance).is_apart:
            return
        if self._running is None or self._running is not self.own_graph.running:
            searching = ended.for_searches.used if ended.for_searches else 0.0
            self.seconds_to_open -= ended.used + searching + _SECONDS_BETWEEN_LOOKS
            self._running = self.own_graph.running
            self.start()

    def apart(self, work: Callable[[Allowance], T]) -> T:
        """Do work that may pass a limit at no cost to the change, such as a search or its trial.

        All such work in one change shares a second allowance of time, and work inside it shares
        its share. What it builds is not the model's, and counts only until it ends.
        """
        self._renew_for_next_definition()
        outer = pool = self.allowance
        if not outer.is_apart:
            seconds = self.limits.seconds * _TIMES_AS_LONG_FOR_SEARCHES
            pool = outer.for_searches = outer.for_searches or Allowance(seconds)
        share, next_look, was_timing = pool.share(), self._next_look, self.last_look is not None
        began = self._charge(outer)
        try:
            self._allowance, self._next_look = share, perf_counter() + _SECONDS_BETWEEN_LOOKS
            return work(share)
        finally:
            # This line has no call, so no interrupt can leave the change with the wrong allowance.
            self._allowance, self._next_look = outer, next_look
            share.elapsed = self._charge(share) - began
            self.last_look = self.last_look if was_timing else None
            pool.charge(share)
            self.memory.forget(share.held)

    def read(self, characters: int) -> None:
        """Allow for a statement of this length, so that a long script is not taken for a loop."""
        if (allowance := self.allowance).earns:
            earned = allowance.earned + _SECONDS_PER_STATEMENT + _SECONDS_PER_CHARACTER * characters
            # Python's collector pauses for longer as the model grows, so more may be saved up.
            allowance.earned = min(earned, _MOST_SECONDS_SAVED + allowance.reading / 4)
        self.tick()

    @contextmanager
    def without_earning(self) -> Iterator[None]:
        """Reading earns no time here, since running code can make text without end."""
        earned_before = (allowance := self.allowance).earns
        try:
            allowance.earns = False
            yield
        finally:
            allowance.earns = earned_before

    def untimed(self, work: Callable[..., T], *arguments: Any) -> T:
        """Do work that is not the text's doing, such as the owner's own Python, free of charge."""
        if (looked := self.last_look) is None:
            return work(*arguments)
        self.last_look, began = None, perf_counter()
        try:
            return work(*arguments)
        finally:
            if self.last_look is None:
                self.last_look = looked
                self._free += perf_counter() - began
            else:  # It has called a formula, which has looked at the clock.
                self.last_look = self._clock()

    def each(self, items: Iterable[T]) -> Iterator[T]:
        for item in items:
            self.tick()
            yield item

    def loop(self, items: Iterable[T]) -> Iterable[T]:
        """The items, with a tick after every few. In a formula, this is quicker than `each`."""
        if perf_counter() > self._next_look:
            self._look()
        if type(items) in SIZED and len(items) <= FEW:  # type: ignore[arg-type]
            return items
        return chain.from_iterable(self._handfuls(iter(with_blanks(items))))

    def _handfuls(self, items: Iterator[T]) -> Iterator[list[T]]:
        while handful := list(islice(items, FEW)):
            if perf_counter() > self._next_look:
                self._look()
            yield handful

    def paced(self, items: Iterable[T]) -> Iterable[T]:
        """The items, with a tick after every batch, for a loop of Python's own, such as `sum`."""
        if isinstance(items, list | tuple | range) and len(items) > BATCH:
            rest = iter(items)
            starts = self.each(range(0, len(items), BATCH))
            return chain.from_iterable(islice(rest, BATCH) for _ in starts)
        return items

    # Size

    def spend(self, work: float) -> None:
        """Count items built, or about to be worked through in one uninterruptible step."""
        allowance = self.allowance
        allowance.built += work
        if allowance.built > self.limits.size * _VALUES_PER_CHANGE:
            raise LimitError(
                "This change works through too many large values. "
                "Ask for less, or raise model.script.limits.size."
            )
        self.tick()

    def check(self, value: T, size: int | None = None) -> T:
        """Pass on a value that a formula has just built, if it is within the limits."""
        kind: type = type(value)
        if kind is int:
            if (bits := value.bit_length()) > 64:  # type: ignore[attr-defined]
                self.require_bits(bits)
                if bits > _FEWEST_BITS_HELD:
                    self.hold(value)
        elif kind not in SCALARS:
            size = self.weigh(value) if size is None else size
            if size >= (_FEWEST_CHARACTERS_HELD if kind is str else _FEWEST_ITEMS_HELD):
                self.spend(size)
                if kind in _HASHED:
                    require_spread(value, self.limits.size)  # type: ignore[arg-type]
                elif kind is Fraction:
                    self.require_bits(size << 6)
                self.hold(value)
        return value

    def weigh(self, value: Any) -> int:
        """The size of a value, if it is within the limits."""
        size = weight(value, self.limits.size, _CHARACTERS_PER_ITEM)
        if size == math.inf:
            raise LimitError(f"A value would be nested more than {MAX_NESTING} deep. Flatten it.")
        if size > self.limits.size:
            self.require("size", size)
        return int(size)

    def weigh_item(self, item: Any) -> int:
        """What an item adds to the size of a list or a column, besides taking a place there."""
        return len(item) // _CHARACTERS_PER_ITEM if type(item) is str else self.weigh(item)

    # Memory

    def hold(self, thing: T, size: int | None = None) -> T:
        """Count something large against the limit on memory, for as long as it lives."""
        self.tick()
        if self.memory.add(thing, size):
            self.allowance.held.add(id(thing))
            if self.memory.used > self.limits.memory:
                self.memory.sweep()
                self._stop_past("memory", self.memory.used)
        return thing

    def hold_all(self, columns: list[Any], items: int) -> None:
        """Count these new columns, which have been weighed and have so many items in all."""
        if items >= _FEWEST_ITEMS_HELD:
            for column in columns:
                self.hold(column)
            self.spend(items)

    def hold_copy(self, value: T) -> T:
        """Count a string or a container, but not its items, which have been counted already."""
        size = getsizeof(value)
        return self.hold(value, size) if size > _SMALLEST_COPY_HELD else value

    def hold_code(self, definition: Any) -> None:
        """Count a definition's code. Python's own compiler makes much the smallest."""
        length = len(definition.text or "")
        if length > _LONGEST_CODE_NOT_HELD:
            each = BYTES_PER_CHARACTER // (10 if definition.notation == "python" else 1)
            self.hold(definition, length * each)

    def replaced(self, old: Any) -> None:
        """A node's old value has passed to the history."""
        if type(old) not in ATOMS:
            self._in_history += footprint(old, set())
        elif type(old) is str or type(old) is bytes:
            self._in_history += len(old)

    def trim(self, steps: list[Any], nodes: dict[str, Any]) -> None:
        """Drop old steps, to leave half of the memory for the next change. The latest stays."""
        half = self.limits.memory / 2
        while (self.memory.used > half or self._in_history > half) and len(steps) > 1:
            # Both figures may be too high, so they are counted again before a step is dropped.
            self.memory.sweep()
            if self._in_history > half:
                old = (value for step in steps for value in step.journal.olds)
                self._in_history = bytes_only_in(old, (node.value for node in nodes.values()))
            if max(self.memory.used, self._in_history) > half:
                del steps[: len(steps) // 2]


def printable(meter: Meter, value: Any, limit: str = "size") -> Any:
    """Pass on a value if its text is within a limit. That is measured before it is written."""
    if type(value) in CONTAINERS and is_heavy(value):
        length = 0
        for piece in meter.each(pieces(value, repr)):
            length += len(piece)
            meter.require(limit, length)
    return value
