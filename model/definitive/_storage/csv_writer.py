"""A table as CSV."""

from __future__ import annotations

import csv
import io
import math
from decimal import Decimal
from typing import Any

from definitive.values._faults import FAULTS
from definitive.values._rows import Rows
from definitive.values._spreadsheet import (
    LONGEST_TEXT,
    as_number,
    in_a_cell,
    is_missing,
    readable,
    sort_of,
)

# Python refuses to write a much longer number.
_MOST_BITS = 14_000


def as_text(text: str) -> str:
    """Put a quote mark before text that starts like a formula, so no spreadsheet runs it."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _cell(value: Any) -> Any:
    """A value as a number if possible, and otherwise as text, which the writer quotes."""
    if type(value) in FAULTS or is_missing(value):
        return ""
    if isinstance(value, Decimal) and value.is_finite():
        return value
    if type(value) is int and value.bit_length() < _MOST_BITS:
        return value
    if (type(value) is float and math.isfinite(value)) or sort_of(value) in ("whole", "number"):
        return in_a_cell(value)
    if (number := as_number(value)) is not None:
        return number
    return as_text(str(value) if isinstance(value, str) else readable(value, LONGEST_TEXT))


def write(rows: Rows) -> bytes:
    """The file's bytes. They start with a byte order mark, so that Excel reads them as UTF-8."""
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(as_text, rows))
    writer.writerows(zip(*(map(_cell, rows[key]) for key in rows), strict=True))
    return file.getvalue().encode("utf-8-sig", errors="backslashreplace")
