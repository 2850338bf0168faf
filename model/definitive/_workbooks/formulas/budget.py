"""A limit on the work of translating, since functions and loops can make no end of it.

It counts steps, and not seconds, so that a model gives the same workbook on any machine.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# A formula may take so many steps for each of its characters, and for each cell if it gives a list.
# It may then borrow from a reserve that the whole workbook shares.
_FOR_A_CHARACTER, _FOR_A_CELL, _MOST_BORROWED, _RESERVE = 40, 150, 50_000, 300_000
_current: ContextVar[Budget | None] = ContextVar("budget", default=None)


class TooMuchError(Exception):
    pass


class Budget:
    """The steps that are left for translating one workbook."""

    def __init__(self) -> None:
        self.left, self._reserve = 0, _RESERVE

    def cells(self, count: int) -> Iterator[int]:
        """The positions in a list, each of which earns its steps when its turn comes."""
        for place in range(count):
            self.left += _FOR_A_CELL
            yield place

    @contextmanager
    def on_a_formula(self, characters: int) -> Iterator[None]:
        borrowed = min(self._reserve, _MOST_BORROWED)
        self.left = _FOR_A_CHARACTER * characters + _FOR_A_CELL + borrowed
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)
            self._reserve -= max(borrowed - max(self.left, 0), 0)


def step() -> None:
    if (budget := _current.get()) is not None:
        budget.left -= 1
        if budget.left < 0:
            raise TooMuchError
