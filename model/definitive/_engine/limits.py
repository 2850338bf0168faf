"""A model's limits on time and size, and the meter that holds one change to them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import perf_counter, thread_time
from typing import Any, TypeVar

from definitive.errors import LimitError

T = TypeVar("T")

# Python walks nested values and formulas by recursion, so this limit cannot be raised.
MAX_NESTING = 100
# How many values of the greatest size one change may build, kept or not.
_VALUES_PER_CHANGE = 100
# Reading the processor's clock is a system call, so it waits for this much time on the wall.
_SECONDS_BETWEEN_LOOKS = 0.01
_BITS_PER_DIGIT = 3.3219280949
_CONTAINERS = frozenset({list, tuple, set, frozenset, dict})
_SMALL = frozenset({bool, float, type(None)})


@dataclass(slots=True, kw_only=True)
class Limits:
    """What formulas and scripts may use. Set a field to raise it; `math.inf` lifts it."""

    seconds: float = 2.0
    """Processor time in one change."""
    size: float = 1_000_000
    """Items and characters in one value, nested ones included."""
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
        self.reset()

    def reset(self) -> None:
        self._built = 0.0
        self._seconds = 0.0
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

    def tick(self) -> None:
        """Call this often from any loop whose length a user's text decides."""
        if perf_counter() > self._next_look:
            self._look()

    def _look(self) -> None:
        now = thread_time()
        if self._last_look is not None:
            self._seconds += now - self._last_look
        self._last_look = now
        self._next_look = perf_counter() + _SECONDS_BETWEEN_LOOKS
        self.require("seconds", self._seconds)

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
        elif kind not in _SMALL:
            self.spend(self.weigh(value))
        return value

    def weigh(self, value: Any) -> int:
        """The size of a value. A part that it holds twice counts twice, as it would in print."""
        size = 0
        level = [value]
        for _ in range(MAX_NESTING):
            inside: list[Any] = []
            for item in level:
                kind = type(item)
                if kind is int:
                    size += item.bit_length() >> 6
                elif kind is str or kind is bytes:
                    size += len(item)
                elif kind in _CONTAINERS:
                    size += len(item)
                    self.require("size", size)
                    inside.extend(item)
                    if kind is dict:
                        inside.extend(item.values())
            self.require("size", size)
            if not inside:
                return size
            level = inside
        raise LimitError(f"A value would be nested more than {MAX_NESTING} deep. Flatten it.")
