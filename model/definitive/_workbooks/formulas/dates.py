"""Python's dates, in a spreadsheet's terms: a date and a length of time are numbers of days."""

from __future__ import annotations

import datetime as dt
import operator
from typing import Any

from definitive._workbooks.formulas.logic import compare, need, some, unless
from definitive._workbooks.formulas.numbers import add, multiply
from definitive._workbooks.formulas.terms import (
    UNKNOWN,
    Inexact,
    Term,
    call,
    infix,
    spread,
    term_of,
)
from definitive.values._spreadsheet import FIRST_DAY, Sort, in_a_cell

_FIRST, _DAYS_IN_A_YEAR = in_a_cell(FIRST_DAY), 365.2425
_TOO_EARLY = "A spreadsheet's calendar starts in March 1900."
_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_RESULTS: dict[tuple[str, str, str], Sort] = {
    ("date", "+", "days"): "date",
    ("days", "+", "date"): "date",
    ("date", "-", "days"): "date",
    ("date", "-", "date"): "days",
    ("days", "+", "days"): "days",
    ("days", "-", "days"): "days",
    ("days", "*", "whole"): "days",
    ("whole", "*", "days"): "days",
}


def operate(left: Term, mark: str, right: Term) -> Term:
    if (sort := _RESULTS.get((left.sort, mark, right.sort))) is None:
        raise Inexact("A spreadsheet can be relied on only to add and subtract whole days.")
    left, right = (need(term, term.sort) for term in (left, right))
    now = spread(_OPERATORS[mark](a, b) for a in left.now for b in right.now)
    return infix(left, mark, right, sort).but(now=now)


def date(year: Any, month: Any, day: Any) -> Term:
    """DATE would take 31 June for 1 July, and the year 1850 for 3750."""
    parts = [need(part, "whole") for part in (year, month, day)]
    if all(part.known is not UNKNOWN for part in parts):
        return term_of(dt.date(*(part.known for part in parts)))
    year, month, _ = parts
    if year.now[0] <= FIRST_DAY.year:
        raise Inexact(_TOO_EARLY)
    found = call("DATE", "date", *parts)
    moved = [
        compare(call(n, "whole", found), "<>", p) for n, p in (("YEAR", year), ("MONTH", month))
    ]
    start, end = ((each - FIRST_DAY.year) * _DAYS_IN_A_YEAR for each in year.now)
    return unless(some(moved), found).but(now=(start, end + _DAYS_IN_A_YEAR))


def timedelta(days: Any = None, *, weeks: Any = None) -> Term:
    parts = [need(each or term_of(0), "whole") for each in (days, weeks)]
    whole = add(parts[0], multiply(parts[1], 7))
    return whole.but(sort="days", known=UNKNOWN, tail=None, span=None)


def _in_the_calendar(value: Any) -> Term:
    if (term := need(value, "date")).now[0] < _FIRST and term.now != (0, 0):
        raise Inexact(_TOO_EARLY)
    return term


def attribute(value: Any, name: str) -> Term:
    if name == "days":
        return need(value, "days").but(sort="whole", known=UNKNOWN)
    if name not in ("year", "month", "day"):
        raise Inexact(f"A spreadsheet has no exact match for .{name}.")
    term = _in_the_calendar(value)
    years = spread(
        FIRST_DAY.year + max(end, _DAYS_IN_A_YEAR) // _DAYS_IN_A_YEAR for end in term.now
    )
    now = {"year": years, "month": (1, 12), "day": (1, 31)}[name]
    return call(name.upper(), "whole", term, sure=True).but(least=1, now=now)


def weekday(value: Any) -> Term:
    return call("WEEKDAY", "whole", _in_the_calendar(value), 3, sure=True).but(least=0, now=(0, 6))
