"""A table as CSV."""

from __future__ import annotations

import csv
import io
from typing import Any

from definitive.values._faults import FAULTS
from definitive.values._rows import Rows


def as_text(text: str) -> str:
    """A spreadsheet would run text that starts like a formula, even in quotes."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _cell(value: Any) -> Any:
    if value is None or type(value) in FAULTS:
        return ""
    return value if type(value) in (int, float) else as_text(str(value))


def write(rows: Rows) -> bytes:
    """With the mark by which Excel knows that it is UTF-8."""
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(as_text, rows))
    writer.writerows(zip(*(map(_cell, rows[key]) for key in rows), strict=True))
    return file.getvalue().encode("utf-8-sig", errors="backslashreplace")
