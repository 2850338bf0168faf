"""Choosing the number format of each cell."""

from __future__ import annotations

import datetime as dt
import re
from typing import Any

from definitive._workbooks.slots import Slot
from definitive.values._formats import pieces_of
from definitive.values._spreadsheet import Sort, length_of, printable, sort_of

_TRUTHS = '"TRUE";"TRUE";"FALSE"'  # Otherwise Calc shows a formula's truth as 1 or 0.
# Excel cannot load more than 206 formats. The last few are kept for plain dates, times and truths.
_MOST = 190
# General would write a larger number with an exponent, and so hide its last digits.
_LARGEST_IN_GENERAL = 1e11
# Excel shows no time that is negative, and takes none of more than 9,999 hours.
_MOST_DAYS = 415
ISO_DATE = "yyyy-mm-dd"
_LONGEST_FORMAT = 255
_NUMBER = re.compile(
    r"(?:.?[<>^=])?(?P<sign>[-+ ]?)z?#?(?P<width>\d*)(?P<group>[,_]?)(?:\.(?P<places>\d+))?"
    r"(?P<kind>[defgnEFG%]?)"
)
ANY_DECIMALS = ".0" + "#" * 14
_DATE_CODES = {
    **{"Y": "yyyy", "y": "yy", "m": "mm", "-m": "m", "b": "mmm", "B": "mmmm", "d": "dd", "-d": "d"},
    **{"a": "ddd", "A": "dddd", "H": "hh", "-H": "h", "M": "mm", "S": "ss"},
}


class Formats:
    """The formats of one workbook. A format of None lets the spreadsheet choose."""

    def __init__(self) -> None:
        self._used: set[str | None] = set()

    def of_slot(self, slot: Slot) -> str | None:
        if slot.sort == "text":
            return "@" if slot.is_typed_into else None  # So that typing 007 gives 007.
        if slot.sort == "any":
            return self.of_value(slot, next((v for v in slot.values if v is not None), None))
        return self._of_sort(slot, slot.sort)

    def of_value(self, slot: Slot, value: Any) -> str | None:
        """For a cell of a mixed column, where one format would make a date of every number."""
        if (sort := sort_of(value)) != "any":
            return self._of_sort(slot, sort)
        if isinstance(value, dt.timedelta):
            return "[h]:mm:ss" if 0 <= value.days <= _MOST_DAYS else None
        form = self._of_sort(slot, "date")
        return f"{form} hh:mm" + ":ss" * bool(value.second) if form == ISO_DATE else form

    def for_fractions(self, slot: Slot) -> str | None:
        """If its own would show 0.4 as 0, the format for when that is typed or worked out."""
        if not slot.facts.may_be_broken:
            return None
        if (form := self._of_sort(slot, "number")) == self.of_slot(slot):
            return None
        return (form or "General").replace("General", "0" + ANY_DECIMALS)

    def _of_sort(self, slot: Slot, sort: Sort | None) -> str | None:
        if sort in ("text", "truth", "days"):
            return _TRUTHS if sort == "truth" else None
        is_dated, is_whole = sort == "date", sort == "whole"
        form = number_format(slot.about.format, is_dated=is_dated, has_fractions=not is_whole)
        if form not in self._used and len(self._used) >= _MOST:
            form = number_format(None, is_dated=is_dated)
        if is_whole and slot.facts.size >= _LARGEST_IN_GENERAL:
            form = (form or "General").replace("General", "0")
        self._used.add(form)
        return form


# From a Python format to a spreadsheet's


def _literally(text: str) -> str:
    pieces = printable(text, _LONGEST_FORMAT).split('"')
    return '\\"'.join(f'"{piece}"' if piece else "" for piece in pieces)


def number_format(form: str | None, *, is_dated: bool, has_fractions: bool = False) -> str | None:
    """The nearest to a format such as "£{:,.2f}" that hides no digit which the model would show.

    None leaves it to the spreadsheet.
    """
    before, spec, after = pieces_of(form)
    if form and (field := _date(spec) if is_dated else _number(spec, has_fractions)):
        whole = _literally(before) + field + _literally(after)
        is_signed = not is_dated and (found := _NUMBER.fullmatch(spec)) and found["sign"] == "+"
        whole = f"+{whole};-{whole}" if is_signed else whole
        if length_of(whole) <= _LONGEST_FORMAT:
            return whole
    return ISO_DATE if is_dated else None


def _date(spec: str) -> str | None:
    pieces = re.split(r"%(-?.)", spec)
    codes = pieces[1::2]
    if not codes or not all(code in _DATE_CODES for code in codes):
        return None
    for before, code, after in zip(["", *codes], codes, [*codes[1:], ""], strict=False):
        # A spreadsheet's mm is minutes after hours or before seconds, and otherwise the month.
        if code in ("M", "m", "-m") and (code == "M") != (before[-1:] == "H" or after == "S"):
            return None
    theirs = [_DATE_CODES[code] for code in codes]
    if any(
        not gap and a[0] == b[0]
        for a, gap, b in zip(theirs, pieces[2::2], theirs[1:], strict=False)
    ):
        return None  # The two would run together into another code.
    pieces[::2], pieces[1::2] = map(_literally, pieces[::2]), theirs
    return "".join(pieces)


def _number(spec: str, has_fractions: bool) -> str | None:
    if (found := _NUMBER.fullmatch(spec)) is None:
        return None
    kind, places = found["kind"].lower(), min(int(found["places"] or 6), 30)
    digits = "#,##0" if found["group"] else "0"
    if kind in ("f", "%", "e"):
        point = "." * (places > 0) + "0" * places
        return "0" + point + "E+00" if kind == "e" else digits + point + "%" * (kind == "%")
    if found["group"]:
        return digits + ANY_DECIMALS * has_fractions
    if kind != "d" or has_fractions:
        return "General"
    return "0" * int(found["width"]) if found["width"][:1] == "0" != found["width"] else digits
