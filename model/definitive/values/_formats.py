"""Formats, such as "£{:,.2f}": text around one field."""

from __future__ import annotations

import datetime as dt
import re
from contextlib import suppress
from functools import lru_cache
from numbers import Number
from string import Formatter
from typing import Any, NamedTuple

from definitive.values._faults import FAULTS, Failure
from definitive.values._text import brief

_LONGEST, _WIDEST, _CELLS_GLIMPSED = 200, 100, 3
_SAMPLES = (1.5, 1, "text")
_FORMATTED, _DATES = (float, int, str, Number), (dt.date, dt.time)
_DATE_CODE = re.compile(r"%-?[a-zA-Z]")


def require_format(text: object) -> str:
    """Return the text if it is a valid format. One cannot read a value's attributes."""
    try:
        if not isinstance(text, str) or len(text) > _LONGEST:
            raise ValueError("it is not a short text")
        _check_field(text)
    except ValueError as fault:
        raise ValueError(
            f"{brief(text)} is not a format: {fault}. "
            'Write text around one field, such as "£{:,.2f}" or "{:.1%}".'
        ) from None
    return text


def _check_field(text: str) -> None:
    try:
        fields = [field[1:] for field in Formatter().parse(text) if field[1] is not None]
    except ValueError:
        raise ValueError("its braces do not match") from None
    if len(fields) != 1:
        raise ValueError(f"it has {len(fields) or 'no'} fields")
    [(name, spec, conversion)] = fields
    if name or conversion or "{" in (spec := spec or ""):
        raise ValueError("a field holds only a colon and what follows it")
    if any(int(digits) > _WIDEST for digits in re.findall(r"\d+", spec)):
        raise ValueError(f"it is more than {_WIDEST} characters wide")
    for sample in (*_SAMPLES, *[dt.date(2000, 1, 1)] * bool(_DATE_CODE.search(spec))):
        with suppress(ValueError):
            format(sample, spec)
            return
    raise ValueError(f"Python does not know {spec!r}")


class Pieces(NamedTuple):
    """A format taken apart: "£{:,.2f} a month" is "£", ",.2f" and " a month"."""

    before: str
    spec: str
    after: str


@lru_cache(maxsize=256)
def pieces_of(form: str | None) -> Pieces:
    parsed = list(Formatter().parse(form or "{}"))
    field = next(place for place, piece in enumerate(parsed) if piece[1] is not None)
    texts = [piece[0] for piece in parsed]
    return Pieces("".join(texts[: field + 1]), parsed[field][2] or "", "".join(texts[field + 1 :]))


def shown(value: Any, form: str | None = None, width: int = 60) -> str:
    """A value for people to read. A format that does not suit it is passed over."""
    if type(value) in FAULTS:
        return type(value.cause).__name__ if isinstance(value, Failure) else "UNDEFINED"
    if (text := formatted(value, form)) is not None:
        return text
    if isinstance(value, dt.date | dt.time | str | dt.timedelta):
        text = str(value)
        return text if len(text) <= width else text[: width - 3] + "..."
    return brief(value, width)


def formatted(value: Any, form: str | None) -> str | None:
    """A number, date or text in its format, or a float rounded. None if there is neither."""
    is_date = isinstance(value, _DATES)
    is_suited = is_date or (isinstance(value, _FORMATTED) and type(value) is not bool)
    if form and is_suited and is_date == bool(_DATE_CODE.search(pieces_of(form).spec)):
        try:
            text = form.format(value)
            # What is left of a loan may be -0.0000001, which nobody wants to see as -£0.00.
            is_negative = isinstance(value, float) and value <= 0
            is_nothing = is_negative and _digits(text) == _digits(form.format(0.0))
            return form.format(0.0) if is_nothing else text
        except (TypeError, ValueError, OverflowError):
            pass
    return f"{value:.10g}" if isinstance(value, float) else None


def glimpse(cells: tuple[Any, ...], form: str | None) -> str:
    """The first cells of a column."""
    first = ["blank" if c is None else shown(c, form, 20) for c in cells[:_CELLS_GLIMPSED]]
    return ", ".join(first + ["..."] * (len(cells) > _CELLS_GLIMPSED))


def _digits(text: str) -> list[str]:
    return re.findall(r"\d", text)
