"""What a column holds already, which says how to read what is typed or pasted into it."""

from __future__ import annotations

import datetime as dt
import math
import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from numbers import Number
from typing import Any, Literal

from definitive.values._descriptions import Description
from definitive.values._faults import FAULTS
from definitive.values._formats import pieces_of, shown
from definitive.values._reader.cell.characters import tidied

Sort = Literal["number", "date", "truth", "text", "mixed"]

_CELLS_SAMPLED = 50
_THOUSANDTHS = re.compile(r"\d{1,3}\.\d{3}")
_SMALL = 100
_SORTS: tuple[tuple[type, Sort], ...] = (
    (bool, "truth"),
    (Number, "number"),
    (dt.date, "date"),
    (str, "text"),
)


class Held:
    """The cells of a column, of which the rows `replaced` are about to be written over."""

    def __init__(
        self,
        cells: Sequence[Any] = (),
        about: Description | None = None,
        replaced: range = range(0),
    ) -> None:
        self.cells, self._about = cells, about or Description()
        self.format = self._about.format
        others = _sample(cells[: replaced.start]) + _sample(cells[replaced.stop :])
        # With no others to go by, text does not count: it may be the slip that is being mended.
        others = others or [cell for cell in _sample(cells) if not isinstance(cell, str)]
        sorts = set(map(_sort_of, others))
        # None if there is nothing to go by.
        self.sort: Sort | None = "mixed" if len(sorts) > 1 else next(iter(sorts), None)
        self.like = next(iter(others), None)

    @property
    def is_of_percentages(self) -> bool:
        return pieces_of(self.format).spec.endswith("%")

    def suits_a_decimal_point(self, text: str, *, is_typed: bool = False) -> bool:
        """Whether its numbers suit 1.250 as a little over one, or 1,250 as over a thousand.

        Whoever types a number sees what comes of it, so for them it need only not be out of scale.
        """
        if (scale := self._scale) is None:
            return is_typed or ("," in text and self.sort == "number")
        if "," in text:
            # Nobody writes 2 as 2,000 unless other numbers have three decimals.
            return scale == "large" or (scale == "small" and ",000" in text)
        return scale == "thousandths" or (scale == "small" and is_typed)

    @cached_property
    def _scale(self) -> Literal["thousandths", "small", "large"] | None:
        """Whether some of its numbers have three decimals, or else all are small and not whole."""
        numbers = (cell for cell in self.cells if type(cell) in (int, float, Decimal))
        sizes = [abs(number) for number in numbers if type(number) is int or math.isfinite(number)]
        if any(map(_THOUSANDTHS.fullmatch, map(str, sizes))):
            return "thousandths"
        if not any(sizes):
            return None
        return "small" if max(sizes) < _SMALL and any(size % 1 for size in sizes) else "large"

    @cached_property
    def choices(self) -> dict[str, Any]:
        """The column's choices, each under the text that shows it, in small letters."""
        return {shown(each, self.format).lower(): each for each in self._about.choices or ()}

    @cached_property
    def copies(self) -> dict[str, Any]:
        """The cells that might be misread if they were copied and pasted back, by their text."""
        return {
            tidied(str(cell)).strip(): cell
            for cell in self.cells
            if not (cell is None or type(cell) in (int, dt.date, *FAULTS) or _is_finite(cell))
            and isinstance(cell, str | Number | dt.time | dt.timedelta)
        }


def fitted(value: Any, like: Any) -> Any:
    """The value, as a type that can be added to and compared with `like`."""
    if isinstance(like, Decimal | Fraction) and type(value) is float:
        return type(like)(str(value))
    if not (isinstance(value, dt.date) and isinstance(like, dt.date)):
        return value
    moment, zone = with_time(value), getattr(like, "tzinfo", None)
    if moment.tzinfo is not None:
        if zone is None:
            raise ValueError("Leave out the time zone: give the time as the clock shows it.")
        # A fixed offset says nothing of the offset on another day, so each time keeps its own.
        return moment if isinstance(zone, dt.timezone) else moment.astimezone(zone)
    if isinstance(like, dt.datetime):
        return moment.replace(tzinfo=zone)
    return moment.date() if moment.time() == dt.time() else moment


def with_time(value: Any) -> Any:
    """A date as its midnight, since Python cannot compare a date with a time."""
    return dt.datetime.combine(value, dt.time()) if type(value) is dt.date else value


def _sample(cells: Sequence[Any]) -> list[Any]:
    sample = []
    for cell in cells:
        if not (cell is None or type(cell) in FAULTS or (type(cell) is str and not cell)):
            sample.append(cell)
            if len(sample) == _CELLS_SAMPLED:
                break
    return sample


def _sort_of(value: Any) -> Sort:
    return next((sort for kind, sort in _SORTS if isinstance(value, kind)), "mixed")


def _is_finite(cell: Any) -> bool:
    return type(cell) is float and math.isfinite(cell)
