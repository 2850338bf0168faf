"""Dates that look like numbers: 20260115, 01.2026, or a count of days, such as 46037."""

from __future__ import annotations

import datetime as dt
import re
from itertools import filterfalse

from definitive.values._reader.cell.read import is_blank_among_values
from definitive.values._reader.column.source import Source, speaks_of

_COMPACT = re.compile(r"(?:19|20)[0-9]{2}[01][0-9][0-3][0-9]")
_MONTH = re.compile(r"(0[1-9]|1[0-2])\.((?:19|20)[0-9]{2})|((?:19|20)[0-9]{2})\.(0[1-9]|1[0-2])")
_COUNT = re.compile(r"[1-6][0-9]{4}(?:\.[0-9]+)?")
_DAY_ZERO = dt.datetime(1899, 12, 30)
_YEARS_BACK, _YEARS_AHEAD = 15, 3


def _may_be_a_date(number: str, heading: str) -> bool:
    """A count of days needs a heading that says so, or else must fall near today."""
    if not _COUNT.fullmatch(number):
        return bool(_COMPACT.fullmatch(number) or _MONTH.fullmatch(number))
    years_ahead = _moment(number).year - dt.date.today().year
    is_near = -_YEARS_BACK <= years_ahead <= _YEARS_AHEAD
    return speaks_of(heading, "dates") or (is_near and not speaks_of(heading, "codes", "sums"))


def dates_written_as_numbers(source: Source, texts: list[str]) -> dict[str, dt.date]:
    """The date that each text stands for, if all could be dates and the answer is that they are."""
    numbers = list(filterfalse(is_blank_among_values, texts))
    if not all(_may_be_a_date(number, source.label) for number in numbers):
        return {}
    is_headed = speaks_of(source.label, "dates")
    # A few sums of money may fall in that range by chance, and those are often round.
    rounded = sum(number.endswith("0") for number in numbers)
    if not (is_headed or not _COUNT.fullmatch(numbers[0]) or len(numbers) > max(2, 2 * rounded)):
        return {}
    try:
        moments = {number: _moment(number) for number in numbers}
    except ValueError:  # Such as 20261341.
        return {}
    first = numbers[0]
    message = (
        f"{source.quote(first)} could be a date, {moments[first].date()}, written as a number."
    )
    if source.ask("sorts", message, {"date": "Read dates", "number": "Read numbers"}) != "date":
        return {}
    has_times = any(moment.time() != dt.time() for moment in moments.values())
    return {number: moment if has_times else moment.date() for number, moment in moments.items()}


def _moment(number: str) -> dt.datetime:
    if _COMPACT.fullmatch(number):
        return dt.datetime.fromisoformat(number)
    if month := _MONTH.fullmatch(number):
        return dt.datetime(int(month[2] or month[3]), int(month[1] or month[4]), 1)
    return _DAY_ZERO + dt.timedelta(seconds=round(float(number) * 86_400))
