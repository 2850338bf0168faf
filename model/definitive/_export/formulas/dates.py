"""Python's dates, in a spreadsheet's terms: a date and a length of time are numbers of days."""

from __future__ import annotations

import datetime as dt
from typing import Any

from definitive._export.formulas.numbers import add, multiply
from definitive._export.formulas.terms import (
    UNKNOWN,
    Inexact,
    Sort,
    Term,
    call,
    compare,
    infix,
    need,
    some,
    term_of,
    unless,
)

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
    return infix(left, mark, right, sort)


def date(year: Any, month: Any, day: Any) -> Term:
    """DATE would take 31 June for 1 July."""
    parts = [need(part, "whole") for part in (year, month, day)]
    if all(part.known is not UNKNOWN for part in parts):
        return term_of(dt.date(*(part.known for part in parts)))
    found = call("DATE", "date", *parts)
    moved = [
        compare(call(n, "whole", found), "<>", p) for n, p in (("YEAR", year), ("MONTH", month))
    ]
    return unless(some(moved), found)


def timedelta(days: Any = None, *, weeks: Any = None) -> Term:
    parts = [need(each or term_of(0), "whole") for each in (days, weeks)]
    whole = add(parts[0], multiply(parts[1], 7))
    return whole.but(sort="days", known=UNKNOWN, tail=None, span=None)


def attribute(term: Any, name: str) -> Term:
    if name == "days":
        return need(term, "days").but(sort="whole", known=UNKNOWN)
    if name not in ("year", "month", "day"):
        raise Inexact(f"A spreadsheet has no exact match for .{name}.")
    return call(name.upper(), "whole", need(term, "date"), sure=True).but(least=1, size=9999)


def weekday(term: Any) -> Term:
    return call("WEEKDAY", "whole", need(term, "date"), 3, sure=True).but(least=0, size=6)
