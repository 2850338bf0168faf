"""Reading what is typed or pasted into a column, as a field for such values would read it."""

from __future__ import annotations

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from fractions import Fraction
from numbers import Number
from typing import Any

from definitive._model.view import FAULTS, Description, pieces_of, same, shown
from definitive_dashboards._workbench.controls import without_units
from definitive_dashboards._workbench.typed import (
    NOT_READ,
    AmbiguousError,
    read_date,
    read_number,
    read_value,
)

_CELLS_SAMPLED = 50
# Such as a telephone number.
_CODE = re.compile(r"0\d[\d ]*")
_DAY_AND_MONTH = re.compile(r"\s*(\d\d?)[-/.](\d\d?)[-/.]\d{4}")
_WITH_UNIT = re.compile(r"-?([£$€¥]?)-?[\d,]+(?:\.(\d{1,9}))?(%?)")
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

    def typed(self, text: str) -> Any:
        """Among percentages a spreadsheet takes 30 for 30%, and so this asks."""
        value = self.read(text)
        is_bare = pieces_of(self._about.format).spec.endswith("%") and "%" not in text
        if is_bare and type(value) in (int, float) and abs(value) > 1:
            readings = f"{value:.10g}%", f"{value * 100:.10g}%"
            raise AmbiguousError("Is that {} or {}?".format(*readings), [(r, r) for r in readings])
        return value

    def read_all(self, texts: dict[int, str], label: str, day_first: bool | None) -> dict[int, Any]:
        """The cells that are not blank. A refusal says which it is about."""
        cells = {}
        day_first = _is_day_first(texts.values()) if day_first is None else day_first
        for count, (row, text) in enumerate(texts.items(), start=1):
            try:
                if text.strip():
                    cells[row] = self.read(text, day_first=day_first)
            except ValueError as error:
                if isinstance(error, AmbiguousError) and is_about_a_date(error):
                    question = f"{error} The same goes for the rest."
                    raise AmbiguousError(question, error.choices) from None
                place = f"{label}, line {count:,}"
                raise ValueError(f"{place}: {text[:40]!r} was refused. {error}") from None
        return cells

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
        if _CODE.fullmatch(text):
            return text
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


def new_column(texts: list[str], label: str, day_first: bool | None) -> list[Any]:
    """With no other cells to go by: a column of codes, or mostly of words, is all text."""
    reader, numbered = CellReader((), Description(), range(0)), dict(enumerate(texts))
    cells = reader.read_all(numbered, label, day_first)
    words = sum(isinstance(cell, str) for cell in cells.values())
    if 2 * words > len(cells) or any(map(_CODE.fullmatch, texts)):
        cells = {row: texts[row].removeprefix("'") for row in cells}
    blank = CellReader([*cells.values()] * 2, Description(), range(1)).blank(None)
    return [cells.get(row, blank) for row in range(len(texts) or 1)]


def format_of(texts: list[str], cells: list[Any]) -> str | None:
    """The format of numbers that were all written as one currency, or all as percentages."""
    found = [each for text in texts if (each := _WITH_UNIT.fullmatch(text))]
    units = {(each[1], each[3]) for each in found}
    if len(found) < sum(map(bool, texts)) or len(units) != 1 or isinstance(cells[0], str):
        return None
    [(sign, percent)], decimals = units, max(len(each[2] or "") for each in found)
    return f"{sign}{{:,.{decimals}{percent or 'f'}}}" if sign or percent else None


def is_alike(pasted: Any, held: Any) -> bool:
    """A spreadsheet keeps 15 digits of a float."""
    if type(held) is float and type(pasted) in (int, float) and abs(pasted) < 1e300:
        return math.isclose(pasted, held, rel_tol=1e-14)
    return same(pasted, held)


def _is_day_first(texts: Iterable[str]) -> bool | None:
    """One date such as 25/12/2026 says how to read the rest."""
    pairs = [(int(d[1]), int(d[2])) for text in texts if (d := _DAY_AND_MONTH.match(text))]
    orders = {first > 12 for first, second in pairs if max(first, second) > 12}
    return orders.pop() if len(orders) == 1 else None


def is_about_a_date(doubt: AmbiguousError) -> bool:
    """Whether it asks which of a day and a month comes first."""
    return all(text[:4].isdecimal() and text[4:5] == "-" for _, text in doubt.choices)


def _sort_of(value: Any) -> str:
    sorts = ((bool, "truth"), (Number, "number"), (date, "date"), (str, "text"))
    return next((sort for kind, sort in sorts if isinstance(value, kind)), "value")
