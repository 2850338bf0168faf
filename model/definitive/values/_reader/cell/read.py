"""One cell by itself: whether it is a blank, what sort of value it looks like, and typing one."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

from definitive.values._reader.cell.characters import plain, tidied
from definitive.values._reader.cell.context import Held, Sort, fitted
from definitive.values._reader.cell.dates import (
    NoDateError,
    date_in_words,
    read_date,
    read_written_date,
)
from definitive.values._reader.cell.numbers import (
    read_numeral,
    shows_a_decimal_point,
    spelt_out,
    without_units,
)
from definitive.values._reader.cell.questions import Question, which

BLANKS = frozenset({"", "N/A", "n/a", "N/a", "#N/A", "NULL", "null"})
# Among text these are kept, since NA is also Namibia, and None may be an answer to a question.
_BLANKS_AMONG_VALUES = frozenset({"na", "n.a.", "nan", "nat", "<na>", "none", "null", "-", "--"})
TRUTHS = {"true": True, "false": False}
# A postal code or a telephone number would lose its first character as a number, and the address
# of a computer its points.
_BYTE = r"(?:1\d\d|2[0-4]\d|25[0-5])"
CODE = re.compile(rf"0\d[\d ]*|\+\d{{10,}}|(?:[1-9]\d?|{_BYTE})(?:\.{_BYTE}){{3}}")
NO_FORMULA = (
    "A cell takes a value. A formula is for a whole column: in Workings, click its heading."
)


def is_blank_among_values(text: str) -> bool:
    return text in BLANKS or (len(text) <= 4 and plain(text).lower() in _BLANKS_AMONG_VALUES)


def sort_of(text: str) -> Sort:
    """The sort of value that a text looks like. Even 31 February looks like a date."""
    if text.lower() in TRUTHS:
        return "truth"
    if CODE.fullmatch(text):
        return "text"
    with suppress(ValueError):
        read_numeral(text)
        return "number"
    try:
        read_written_date(text)
    except ValueError as error:
        return "text" if isinstance(error, NoDateError) else "date"
    return "date"


def read_truth(text: str) -> bool:
    if text.lower() not in TRUTHS:
        raise ValueError("Type True or False.")
    return TRUTHS[text.lower()]


def read_cell(typed: str, held: Held) -> Any:
    """What is typed into one cell of a column. A quote mark in front makes it text."""
    if typed.startswith("'"):
        return typed[1:]
    text = tidied(typed).strip()
    if text.lower() in held.choices:
        return held.choices[text.lower()]
    if text in BLANKS or (held.sort in ("number", "date", "truth") and is_blank_among_values(text)):
        return None
    if held.sort == "text":
        return text
    if text.startswith("="):
        raise ValueError(NO_FORMULA)
    if held.sort not in (None, "mixed"):
        return _value(text, held.sort, held)
    try:
        return _value(text, sort_of(without_units(text, held.format)), held)
    except Question:
        raise
    except ValueError:
        return text


def _value(text: str, sort: Sort | None, held: Held) -> Any:
    bare = without_units(text, held.format)
    if sort == "number":
        numeral = read_numeral(bare)
        number = numeral.meaning().number
        if numeral.is_doubtful and not (
            shows_a_decimal_point(f"{text}{held.format}", has_commas="," in bare)
            or held.suits_a_decimal_point(bare, is_typed=True)
        ):
            # With a fourth decimal, 2.375 can be read only one way.
            meanings = spelt_out(numeral).values()
            raise which(text, *((m, re.sub(r"(\.\d{3})\b", r"\g<1>0", m)) for m in meanings))
        # Among percentages a spreadsheet takes 30 for 30%.
        if held.is_of_percentages and not numeral.unit and abs(number) > 1:
            readings = f"{number:.10g}%", f"{number * 100:.10g}%"
            raise which(text, *zip(readings, readings, strict=True))
        return fitted(number, held.like)
    if sort == "date":
        date = read_date(bare, takes_months=True)
        if read_written_date(bare).may_lack_its_year:
            month = date_in_words(date, has_day=False)
            raise which(text, (month, month), ("just that text", f"'{text}"))
        return fitted(date, held.like)
    return read_truth(text) if sort == "truth" else text
