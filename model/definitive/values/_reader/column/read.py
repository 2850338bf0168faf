"""Deciding what each column of a table holds, from all of its cells.

This takes two passes. The first finds each column's sort, and what each of its texts could mean.
The second chooses between those meanings, since one column may need what another has shown.
A text that comes many times in a column is read once.
"""

from __future__ import annotations

import random
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import filterfalse, islice
from typing import Any, NamedTuple

from definitive.values._reader.cell.context import Sort, fitted
from definitive.values._reader.cell.read import (
    BLANKS,
    CODE,
    NO_FORMULA,
    TRUTHS,
    is_blank_among_values,
    sort_of,
)
from definitive.values._reader.column.dates import DateColumn
from definitive.values._reader.column.day_numbers import dates_written_as_numbers
from definitive.values._reader.column.debits import with_signs
from definitive.values._reader.column.numbers import (
    NumberColumn,
    unit_after_numbers,
)
from definitive.values._reader.column.source import Evidence, KeptAsText, Source

_CELLS_SAMPLED = 300
_NOUNS = {"number": "a number", "date": "a date", "truth": "true or false"}
# How a spreadsheet is told that a cell is text: with a quote mark in front, or as ="007".
_MARKED = re.compile(r"""'(.*)|="([^"]*)\"""", re.DOTALL)
_SECTION = re.compile(r"\d\d?(?:\.\d\d?)?")
_TWO_YEARS = re.compile(r"\d\d(\d\d)[-/](\d\d)")


class Column(NamedTuple):
    cells: list[Any]
    # The format in which they were written, if they share a currency, say.
    format: str | None


def read_columns(sources: Sequence[Source], separator: str) -> list[Column]:
    surveys = [_Survey(source) for source in sources]
    marks = {mark for survey in surveys for mark in survey.shown}
    orders = {order for survey in surveys for order in survey.orders}
    return [survey.read(Evidence(marks, orders, separator)) for survey in surveys]


def usual_sort(texts: Sequence[str]) -> Sort | None:
    """The commonest sort of value, unless most of the texts are words. None if all are blank."""
    sorts = Counter(map(sort_of, filterfalse(is_blank_among_values, texts)))
    words = sorts.pop("text", 0)
    if words > sorts.total():
        return "text"
    return sorts.most_common(1)[0][0] if sorts else None


class _Survey:
    """One column, between the two passes."""

    def __init__(self, source: Source) -> None:
        self._source, held = source, source.held
        self.numbers: NumberColumn | None = None
        self.dates: DateColumn | None = None
        # What the texts stand for, or None if the column is text.
        self._values: dict[str, Any] | None = {}
        # The texts whose meaning does not depend on the rest of the column.
        self._known: dict[str, Any] = dict.fromkeys(BLANKS)
        if held.sort is not None or all(text in held.copies for text in filter(None, source.texts)):
            self._known |= {text: held.copies[text] for text in source.texts if text in held.copies}
            self._known[""] = None
        if choices := held.choices:
            self._known |= {t: choices[t.lower()] for t in source.texts if t.lower() in choices}
        try:
            if held.sort in (None, "number"):
                self._source = source = replace(source, texts=with_signs(source))
            self._survey(list(filterfalse(self._known.__contains__, source.texts)))
        except KeptAsText:
            self._values = self.numbers = self.dates = None
        self.shown: set[str] = self.numbers.shown if self.numbers else set()
        self.orders: set[bool] = self.dates.orders if self.dates else set()

    # The first pass

    def _survey(self, filled: list[str]) -> None:
        source = self._source
        sort, form = (source.held.sort, None) if source.held.sort else self._usual_sort(filled)
        if sort == "text":
            raise KeptAsText
        texts = list(dict.fromkeys(filled))
        if sort == "number" and not (source.held.sort or form):
            self._settle_codes(texts)
            if dates := dates_written_as_numbers(source, texts):
                self._values = dict.fromkeys(texts) | dates
                return
        if sort == "mixed":
            sorts = {text: sort_of(text) for text in texts}
            self.numbers = NumberColumn(source, [t for t in texts if sorts[t] == "number"])
            self.dates = DateColumn(source, [t for t in texts if sorts[t] == "date"])
            self._values = {text: TRUTHS.get(text.lower(), _as_text(text)) for text in texts}
            return
        if sort == "number":
            self.numbers = NumberColumn(source, texts, form)
            odd = self.numbers.odd
        elif sort == "date":
            self.dates = DateColumn(source, texts)
            odd = self.dates.odd
        else:
            self._values = {text: TRUTHS.get(text.lower()) for text in texts}
            odd = {text: "Type True or False." for text in texts if text.lower() not in TRUTHS}
        self._settle_odd_cells(odd, sort, len(texts))

    def _usual_sort(self, filled: list[str]) -> tuple[Sort, str | None]:
        """The sort of most cells, and a format if the numbers are each followed by a unit."""
        # A sample says what most cells are. Any cell that is not of that sort is found later.
        is_long = len(filled) > _CELLS_SAMPLED
        sample = random.Random(0).sample(filled, _CELLS_SAMPLED) if is_long else filled
        # In a column of dashes, the sample may have missed the few numbers.
        rest = filterfalse(is_blank_among_values, filled)
        sort = usual_sort(sample) or usual_sort(list(islice(rest, _CELLS_SAMPLED))) or "text"
        if sort == "text" and (unit := unit_after_numbers(self._source, sample)):
            return "number", "{:,}" + unit
        if sort == "date" and all(map(_is_two_years, sample)):
            return "text", None
        return sort, None

    def _settle_codes(self, texts: list[str]) -> None:
        """Keep the column as text, or ask, if its numbers may be postal codes or sections."""
        if code := next(filter(CODE.fullmatch, texts), None):
            filled = list(filterfalse(is_blank_among_values, texts))
            if len(set(map(len, filled))) == 1 or 2 * len(
                list(filter(CODE.fullmatch, filled))
            ) >= len(filled):
                raise KeptAsText
            cause = "has four parts" if "." in code else f"begins with {code[0]}"
            message = f"{self._source.quote(code)} {cause}, as a code may."
        elif section := _tenth_section(texts):
            message = (
                f"{self._source.quote(section)} could be a section, which is not {float(section)}."
            )
        else:
            return
        self._source.ask_or_keep("sorts", message, {"number": "Read numbers"})

    def _settle_odd_cells(self, odd: dict[str, str], sort: Sort, count: int) -> None:
        """`odd` has the reason why each of its texts is not of the column's sort."""
        source, is_new = self._source, self._source.held.sort is None
        marked = {} if is_new else {text: _as_text(text) for text in odd if _MARKED.fullmatch(text)}
        self._values = (self._values or {}) | dict.fromkeys(odd) | marked
        wrong = [text for text in odd if not is_blank_among_values(text) and text not in marked]
        if not wrong:
            return
        first = next(filter(set(wrong).__contains__, source.texts))
        others = sum(map(set(wrong).__contains__, source.texts)) - 1
        if not is_new:
            cause = f"was refused. {NO_FORMULA if first.startswith('=') else odd[first]}"
        else:
            # The advice on how to type a date is left out, since nobody is typing.
            reason = odd[first].partition(" Write it like")[0] if sort_of(first) == sort else ""
            cause = f"is not {_NOUNS[sort]}. {reason}".strip()
        more = f" The same goes for {others:,} more in this column." if others else ""
        choices = {"blank": "Leave those blank" if others else "Leave it blank"}
        is_hopeless = is_new and len(odd) == count
        message = f"{source.quote(first)} {cause}{more}"
        source.ask_or_keep("odd_cells", message, {} if is_hopeless else choices)

    # The second pass

    def read(self, evidence: Evidence) -> Column:
        texts, like = self._source.texts, self._source.held.like
        with suppress(KeptAsText):
            if self._values is not None:
                readings = [part.read(evidence) for part in (self.numbers, self.dates) if part]
                values = self._values
                for read, _ in readings:
                    values |= (
                        read if like is None else {t: fitted(v, like) for t, v in read.items()}
                    )
                values |= self._known
                form = readings[0].format if len(readings) == 1 else None
                return Column(list(map(values.__getitem__, texts)), form)
        whole = "\n" + "\n".join(texts)
        marked = filter(_MARKED.fullmatch, texts) if "\n'" in whole or "\n=" in whole else ()
        values = {text: _as_text(text) for text in marked} | self._known
        return Column(list(map(values.get, texts, texts)), None)


def _as_text(text: str) -> str:
    """The text, less any marks that only say that it is text. The mark in 'tis stays."""
    if not (marked := _MARKED.fullmatch(text)):
        return text
    inner = marked[marked.lastindex or 1]
    is_word = inner[:1].isalpha() and sort_of(inner) == "text" and not is_blank_among_values(inner)
    return text if is_word and marked[1] else inner


def _tenth_section(texts: Sequence[str]) -> str | None:
    """A text such as 2.10, if the column has 2.1 or 2.9 as well."""
    if not all(map(_SECTION.fullmatch, filter(None, texts))):
        return None
    every = dict.fromkeys(texts)
    tenths = (text for text in every if text.endswith(".10"))
    return next((t for t in tenths if t[:-1] in every or f"{t[:-2]}9" in every), None)


def _is_two_years(text: str) -> bool:
    """Whether it is like the tax year 2011-12, which is not December 2011."""
    found = _TWO_YEARS.fullmatch(text)
    return found is not None and (int(found[1]) + 1) % 100 == int(found[2])
