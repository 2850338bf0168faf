"""Reading what is typed or pasted into a column, as a field for such values would read it."""

from __future__ import annotations

import csv
import io
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from fractions import Fraction
from numbers import Number
from typing import Any

from definitive._model.view import FAULTS, Description, shown
from definitive_dashboards._workbench.controls import without_units
from definitive_dashboards._workbench.typed import (
    NOT_READ,
    AmbiguousError,
    read_date,
    read_number,
    read_value,
)

_CELLS_SAMPLED = 50
_BLANKS = {"number": 0, "text": "", "truth": False}


def block_in(text: str, delimiter: str = "\t") -> list[list[str]]:
    """The rows that a spreadsheet has put on the clipboard, all made the same length."""
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True))
    except csv.Error:  # A quote that is never closed is only a character.
        rows = [line.split(delimiter) for line in text.splitlines()]
    width = max(map(len, rows), default=0) or 1
    return [row + [""] * (width - len(row)) for row in rows or [[]]]


class CellReader:
    """The column's other cells say what it holds: numbers, dates, text, or anything."""

    def __init__(self, cells: Sequence[Any], about: Description, replaced: range) -> None:
        def sample(cells: Sequence[Any]) -> list[Any]:
            first = cells[:_CELLS_SAMPLED]
            return [c for c in first if c is not None and c != "" and type(c) not in FAULTS]

        others = sample(cells[: replaced.start]) + sample(cells[replaced.stop :])
        # With no others to go by, only a number's own sort is kept: text may have been a slip.
        others = others or [cell for cell in sample(cells) if not isinstance(cell, str)]
        sorts = set(map(_sort_of, others))
        self.sort = sorts.pop() if len(sorts) == 1 else "value"
        self._like, self._about = next(iter(others), None), about

    def blank(self, otherwise: Any) -> Any:
        """What an empty cell holds, so that sums still work; `otherwise` if that is refused."""
        try:
            return self._about.admit("", _BLANKS.get(self.sort))
        except ValueError:
            return otherwise

    def read(self, text: str, *, day_first: bool | None = None) -> Any:
        """`day_first` settles a date such as 03/04/2026. A quote mark in front makes it text."""
        if text.startswith("'"):
            return text[1:]
        for choice in self._about.choices or ():
            if text.strip().lower() == shown(choice, self._about.format).lower():
                return choice
        if self.sort == "text":
            return text
        try:
            return self._fitted(self._value(without_units(text.strip(), self._about.format)))
        except AmbiguousError as doubt:
            if day_first is None or not is_about_a_date(doubt):
                raise
            return self._fitted(read_date(doubt.choices[0 if day_first else 1][1]))

    def _value(self, text: str) -> Any:
        if text.startswith("="):
            raise ValueError(
                "A cell takes a value. A formula is for a whole column: in Workings, click its "
                "heading."
            )
        if self.sort in ("number", "date"):
            return read_number(text) if self.sort == "number" else read_date(text)
        if self.sort == "truth" and text.lower() not in ("true", "false"):
            raise ValueError("Type True or False.")
        if text[:1] == "0" and text[1:2].isdecimal() and text.replace(" ", "").isdecimal():
            return text  # Such as a telephone number.
        try:
            return text if (value := read_value(text)) is NOT_READ else value
        except AmbiguousError as doubt:
            if is_about_a_date(doubt):
                raise
        except ValueError:
            return text
        with suppress(ValueError):  # No cell is a pair or a sum, so 1,5 is a number and 2^3 text.
            return read_number(text)
        return text

    def _fitted(self, value: Any) -> Any:
        """Of a type that mixes with the other cells."""
        like = self._like
        if isinstance(like, datetime) and isinstance(value, date):
            moment = value if isinstance(value, datetime) else datetime.combine(value, time())
            return moment.replace(tzinfo=like.tzinfo)
        if isinstance(like, Decimal | Fraction) and type(value) is float:
            return type(like)(str(value))
        return value


def is_about_a_date(doubt: AmbiguousError) -> bool:
    """Whether it asks which of a day and a month comes first."""
    return all(text[:4].isdecimal() and text[4:5] == "-" for _, text in doubt.choices)


def _sort_of(value: Any) -> str:
    sorts = ((bool, "truth"), (Number, "number"), (date, "date"), (str, "text"))
    return next((sort for kind, sort in sorts if isinstance(value, kind)), "value")
