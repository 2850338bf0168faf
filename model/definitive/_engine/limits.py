"""A model's limits on time, size and memory, and the meter that holds one change to them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, islice
from sys import getsizeof
from time import perf_counter, thread_time
from typing import Any, TypeVar

from definitive._engine.node import Definition
from definitive._engine.sizes import (
    BATCH,
    BYTES_PER_CHARACTER,
    SMALL,
    Ledger,
    require_spread,
    weight,
)
from definitive._engine.sizes import MAX_NESTING as MAX_NESTING
from definitive.errors import LimitError

T = TypeVar("T")

# A name is copied into every message, frame and path that mentions it.
MAX_NAME = 1_000
# How many values of the greatest size one change may build, kept or not.
_VALUES_PER_CHANGE = 100
# Reading the processor's clock is a system call, so it waits for this much time on the wall.
_SECONDS_BETWEEN_LOOKS = 0.01
_BITS_PER_DIGIT = 3.3219280949
# Reading a statement earns this much time, far more than it needs. Little of it can be saved up.
_SECONDS_PER_STATEMENT, _SECONDS_PER_CHARACTER, _MOST_SECONDS_SAVED = 1e-3, 5e-5, 1.0
# Smaller values than these are not worth a record: the limit on observables bounds them.
_FEWEST_ITEMS_KEPT, _FEWEST_CHARACTERS_KEPT, _FEWEST_BITS_KEPT = 16, 256, 2048
_SMALLEST_COPY_KEPT, _LONGEST_CODE_NOT_KEPT = 512, 100
_HASHED = frozenset({set, frozenset, dict})
_LONGEST_COMPLAINT = 1_000

# Called at every look at the clock. A server sets it, to share the processor between its pages.
give_way: ContextVar[Callable[[], None]] = ContextVar("give_way", default=lambda: None)


@dataclass(slots=True, kw_only=True)
class Limits:
    """What formulas and scripts may use. Set a field to raise it; `math.inf` lifts it."""

    seconds: float = 2.0
    """Processor time in one change."""
    reading: float = 120.0
    """Further time for reading the statements of a long script, or a saved model."""
    size: float = 1_000_000
    """Items and characters in one value, nested ones included."""
    memory: float = 500_000_000
    """Bytes in all the large values and definitions that the model has built and still holds."""
    digits: float = 4_000
    """Digits in one integer."""
    script: float = 10_000_000
    """Characters in one script or formula."""
    output: float = 1_000_000
    """Characters printed by one script."""
    observables: float = 1_000_000
    """Observables in the model."""

    def __setattr__(self, name: str, value: float) -> None:
        if name not in self.__dataclass_fields__:
            known = ", ".join(self.__dataclass_fields__)
            raise AttributeError(f"There is no limit called {name!r}. The limits are {known}.")
        if not isinstance(value, int | float) or not value > 0:
            raise ValueError(f"The limit {name!r} must be a positive number, not {value!r}.")
        object.__setattr__(self, name, value)


_PASSED = {
    "seconds": "This change ran for more than {} seconds",
    "reading": "Reading this text took more than {} seconds",
    "memory": "The model would take more than {} bytes of memory",
    "size": "A value would hold more than {} items or characters",
    "digits": "An integer would have more than {} digits",
    "script": "This text is longer than {} characters",
    "output": "This script printed more than {} characters",
    "observables": "The model would have more than {} observables",
}


class Meter:
    """Measures the time and space that a change takes, and raises `LimitError` past a limit."""

    def __init__(self, graph: Any) -> None:
        # A formula is given only its meter, and needs this to call another notation's function.
        self.graph = graph
        self.limits = Limits()
        self.ledger = Ledger()
        self._built = 0.0
        self._earning = True
        # Whether this change has run out of time or memory, and so is sure to be refused.
        self._exhausted = False
        self.reset()

    def reset(self) -> None:
        if self._exhausted:  # What it built may live on in the error's traceback, and only there.
            self.ledger.write_off(self._added_before)
            self._exhausted = False
        elif self._built > self.limits.size:
            self.ledger.sweep()
        self._built = self._seconds = self._reading = self._earned = 0.0
        self._added_before: int = self.ledger.added
        self._last_look: float | None = None
        self._next_look = perf_counter() + _SECONDS_BETWEEN_LOOKS

    def require(self, limit: str, amount: float) -> None:
        most = getattr(self.limits, limit)
        if amount > most:
            raise LimitError(
                f"{_PASSED[limit].format(f'{most:,.10g}')}. "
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
        now = thread_time()
        if self._last_look is not None:
            excused = min(now - self._last_look, self._earned)
            self._earned -= excused
            self._reading += excused
            self._seconds += now - self._last_look - excused
        self._last_look = now
        give_way.get()()
        self._next_look = perf_counter() + _SECONDS_BETWEEN_LOOKS
        self._require_left("seconds", self._seconds)
        self._require_left("reading", self._reading)
        self._require_memory()

    def _require_left(self, limit: str, used: float) -> None:
        if used > getattr(self.limits, limit):
            self._exhausted, self._next_look = True, 0.0
            self.require(limit, used)

    def read(self, characters: int) -> None:
        """Allow for a statement of this length, so that a long script is not taken for a loop."""
        if self._earning:
            earned = _SECONDS_PER_STATEMENT + _SECONDS_PER_CHARACTER * characters
            # Python's collector pauses for longer as the model grows.
            self._earned = min(self._earned + earned, _MOST_SECONDS_SAVED + self._reading / 4)
        self.tick()

    @contextmanager
    def without_allowance(self) -> Iterator[None]:
        """For text that running code has made, of which there need be no end."""
        outer, self._earning = self._earning, False
        try:
            yield
        finally:
            self._earning = outer

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Leave out time that is not the text's doing, such as the owner's own Python."""
        if self._last_look is None:
            yield
            return
        self._look()
        self._last_look = None
        try:
            yield
        finally:
            self._last_look = thread_time()

    def each(self, items: Iterable[T]) -> Iterator[T]:
        for item in items:
            self.tick()
            yield item

    def paced(self, items: Iterable[T]) -> Iterable[T]:
        """As `each`, but many at a time, for one of Python's own loops."""
        if isinstance(items, list | tuple | range) and len(items) > BATCH:
            rest = iter(items)
            starts = self.each(range(0, len(items), BATCH))
            return chain.from_iterable(islice(rest, BATCH) for _ in starts)
        return items

    # Size

    def spend(self, work: float) -> None:
        """Count items built, or about to be worked through in one uninterruptible step."""
        self._built += work
        if self._built > self.limits.size * _VALUES_PER_CHANGE:
            raise LimitError(
                "This change works through too many large values. "
                "Ask for less, or raise model.script.limits.size."
            )
        self.tick()

    def check(self, value: T) -> T:
        """Pass on a value that a formula has just built, if it is within the limits."""
        kind = type(value)
        if kind is int:
            if (bits := value.bit_length()) > 64:  # type: ignore[attr-defined]
                self.require_bits(bits)
                if bits > _FEWEST_BITS_KEPT:
                    self.keep(value)
        elif kind not in SMALL and not isinstance(value, float):
            size = self.weigh(value)
            self.spend(size)
            if size >= (_FEWEST_CHARACTERS_KEPT if kind is str else _FEWEST_ITEMS_KEPT):
                self._admit(value, size)
        return value

    def _admit(self, value: Any, size: int) -> None:
        kind = type(value)
        if kind in _HASHED:
            require_spread(value, self.limits.size)
        if kind is Fraction:
            self.require_bits(size << 6)
        self.keep(value)

    def weigh(self, value: Any) -> int:
        """The size of a value, if it is within the limits."""
        size = len(value) if type(value) is str else weight(value, self.limits.size)
        if size == math.inf:
            raise LimitError(f"A value would be nested more than {MAX_NESTING} deep. Flatten it.")
        if size > self.limits.size:
            self.require("size", size)
        return int(size)

    # Memory

    def keep(self, thing: T, size: int | None = None) -> T:
        """Count something large against the limit on memory, for as long as it lives."""
        self.ledger.add(thing, size)
        self.tick()
        self._require_memory()
        return thing

    def keep_copy(self, value: T) -> T:
        """As `keep`, for a string, or a container whose items have been counted already."""
        size = getsizeof(value)
        return self.keep(value, size) if size > _SMALLEST_COPY_KEPT else value

    def note_copy(self, value: T) -> T:
        """As `keep_copy`, where nothing may be raised. The next look at the clock does that."""
        if (size := getsizeof(value)) > _SMALLEST_COPY_KEPT:
            self.ledger.add(value, size)
        return value

    def keep_code(self, definition: Definition) -> None:
        """As `keep`, for a definition. Python's own compiler makes much the smallest code."""
        length = len(definition.text or "")
        if length > _LONGEST_CODE_NOT_KEPT:
            each = BYTES_PER_CHARACTER // (10 if definition.notation == "python" else 1)
            self.keep(definition, length * each)

    def _require_memory(self) -> None:
        ledger = self.ledger
        if self._exhausted:  # Code that survives errors must not survive this one.
            self._require_left("memory", math.inf)
        # A change that adds nothing is let through, so that a full model can be emptied.
        if ledger.held > self.limits.memory and ledger.added > self._added_before:
            ledger.sweep()
            self._require_left("memory", ledger.held)

    def make_room(self, forget: Callable[[], bool]) -> None:
        """Leave half of the memory for the next change, while `forget` finds something to drop."""
        while self.ledger.held > self.limits.memory / 2:
            self.ledger.sweep()
            if self.ledger.held <= self.limits.memory / 2 or not forget():
                return


def require_name(name: str) -> str:
    if len(name) > MAX_NAME:
        raise LimitError(f"A name may be at most {MAX_NAME:,} characters long. Shorten it.")
    return name


def shortened(cause: Exception) -> Exception:
    """Python's own errors quote the whole of a value, which would be printed again at each look."""
    if type(cause) in (KeyError, ValueError):
        long = weight(cause.args, _LONGEST_COMPLAINT) > _LONGEST_COMPLAINT
        if long and isinstance(text := cause.args[0], str):
            cause.args = (text[: _LONGEST_COMPLAINT // 2] + "...",)
        elif long:
            cause.args = ("a long value",)
    return cause
