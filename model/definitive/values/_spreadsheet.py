"""Python's values in a spreadsheet's cell: which it holds exactly, and how it shows the rest."""

from __future__ import annotations

import datetime as dt
import re
import sys
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any, Literal

from definitive.values._faults import FAULTS, Failure
from definitive.values._kinds import CONTAINERS, is_a
from definitive.values._text import beginning, brief

# A spreadsheet has only numbers, truths and text. "any" is a mixture or a time of day, which can
# only be shown. "blank" is what has been nothing but None so far.
Sort = Literal["whole", "number", "truth", "text", "date", "days", "any", "blank"]
NUMERIC = ("whole", "number", "truth")

LONGEST_TEXT, LARGEST_WHOLE, _LARGEST = 32_767, 10**15, 9.99999999999999e307
# Before this, spreadsheets disagree about the calendar.
FIRST_DAY, _DAY_ZERO, _DAY = dt.date(1900, 3, 1), dt.date(1899, 12, 30), dt.timedelta(days=1)
_LAST_MOMENT = dt.datetime.max.replace(microsecond=0)
NOT_TEXT = re.compile("[\0\ud800-\udfff\ufffe\uffff]")
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f]")


def length_of(text: str) -> int:
    """The length of a text as Excel counts it: an emoji is two characters."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def sort_of(value: Any) -> Sort | None:
    """The sort of cell that holds a value exactly, or None if there is none."""
    # NumPy takes a timedelta64 for an integer, and its shorter floats have their own arithmetic.
    if is_a(value, "numpy.generic") and (value.dtype.kind in "biu" or value.dtype == "float64"):
        value = value.item()
    kind = type(value)
    if kind is int:
        return "whole" if abs(value) < LARGEST_WHOLE else None
    if kind is float:
        return "number" if value == 0 or sys.float_info.min <= abs(value) <= _LARGEST else None
    if isinstance(value, str) and not isinstance(value, Enum):
        return "text" if length_of(value) <= LONGEST_TEXT and not NOT_TEXT.search(value) else None
    if kind is dt.date:
        return "date" if value >= FIRST_DAY else None
    if kind is dt.datetime or is_a(value, "pandas.Timestamp"):
        is_in_range = value.tzinfo is None and value.date() >= FIRST_DAY and value <= _LAST_MOMENT
        return "any" if is_in_range else None
    if isinstance(value, dt.timedelta):
        return "any" if value.seconds or value.microseconds else "days"
    return "truth" if kind is bool else "blank" if value is None else None


def in_a_cell(value: Any) -> Any:
    """A value that has a sort, as the number, truth or text that a cell holds."""
    if isinstance(value, dt.datetime):
        since_midnight = dt.datetime.combine(dt.date.min, value.time()) - dt.datetime.min
        return in_a_cell(value.date()) + since_midnight / _DAY
    if isinstance(value, dt.date):
        return float((value - _DAY_ZERO).days)
    if isinstance(value, dt.timedelta):
        return value / _DAY
    if isinstance(value, str):
        return str.__str__(value)
    return "" if value is None else value.item() if is_a(value, "numpy.generic") else value


def is_short(number: float) -> bool:
    """Whether 15 digits are enough to write it, as they are for whatever is typed."""
    return float(f"{number:.15g}") == number


def joined(*sorts: Sort) -> Sort:
    """The sort of what may have any of these."""
    kinds = set(sorts) - {"blank"}
    if len(kinds) <= 1:
        return kinds.pop() if kinds else "blank"
    return "number" if kinds <= set(NUMERIC) else "any"


# Showing any value, even one that no cell holds exactly


def fitted(text: str, most: int) -> str:
    """The text, cut to a length that Excel allows, and with nothing that a file cannot hold."""
    text = NOT_TEXT.sub("\ufffd", text[:most])
    while (over := length_of(text) - most) > 0:
        text = text[: -(over + 1 >> 1)]
    return text


def printable(text: str, most: int) -> str:
    """As `fitted`, for the places in which XlsxWriter does not escape a control character."""
    return _CONTROLS.sub(" ", fitted(text, most))


def is_missing(value: Any) -> bool:
    is_no_time = is_a(value, "numpy.datetime64", "numpy.timedelta64") and value != value
    return value is None or is_no_time or is_a(value, "pandas.NaTType", "pandas.NAType")


def as_number(value: Any) -> float | None:
    """For a kind of number that a spreadsheet lacks, the nearest that it has."""
    if isinstance(value, Decimal | Fraction) or is_a(value, "numpy.floating"):
        with suppress(ValueError, OverflowError):
            number = float(str(value) if is_a(value, "numpy.floating") else value)
            is_near = (
                sort_of(number) and abs(number) < LARGEST_WHOLE and bool(number) == bool(value)
            )
            return number if is_near else None
    return None


def readable(value: Any, width: int) -> str:
    """Any value as text, for people who do not know Python."""

    def write(part: Any) -> str:
        is_plain = isinstance(part, dt.date | dt.time | dt.timedelta | Decimal | Fraction | complex)
        return str(part) if is_plain or is_a(part, "numpy.generic") else brief(part, width)

    try:
        if type(value) in CONTAINERS:
            text = beginning(value, width, write)
        else:
            text = str(value) if isinstance(value, str) else write(value)
    except Exception:  # An object's own way of writing itself may raise anything.
        text = f"<{type(value).__name__}>"
    return text if len(text) <= width else text[: width - 3] + "..."


def stored(value: Any) -> bool | float | str:
    """What a viewer shows if it does not calculate."""
    if type(value) in FAULTS:
        is_division = isinstance(value, Failure) and isinstance(value.cause, ZeroDivisionError)
        return "#DIV/0!" if is_division else "#N/A"
    if sort_of(value):
        return in_a_cell(value)  # type: ignore[no-any-return]
    if (number := as_number(value)) is not None:
        return number
    return "" if is_missing(value) else fitted(readable(value, LONGEST_TEXT), LONGEST_TEXT)
