"""Whether a prediction, as a person has typed it, names the right value."""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Callable, Iterator
from typing import Any

from definitive import UNDEFINED, Failure
from definitive.values._reader.cell.characters import plain
from definitive.values._reader.cell.numbers import read_numeral
from definitive_dashboards._lessons.compare import Path, differences

_LONGEST = 100
_FAILED = ("failed", "fails", "fail", "failure", "error")
_TRUTHS = {"on": 1, "yes": 1, "true": 1, "off": 0, "no": 0, "false": 0}
_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve"
_WORDS = _TRUTHS | {word: number for number, word in enumerate(_COUNTING.split())}
_FRACTION = re.compile(r"([-+]?) ?(?:(\d+) )?(\d+) ?/ ?(0*[1-9]\d*)")
_QUOTES = "\"'`“”\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}"


def unquoted(typed: str) -> str:
    is_quoted = len(typed) > 1 and typed[0] in _QUOTES and typed[-1] in _QUOTES
    return typed[1:-1] if is_quoted else typed


def numbers_meant(typed: str) -> Iterator[tuple[float, float]]:
    """Each number that this could be, and how far off a value may be and yet round to it."""
    text = plain(typed).removesuffix(".")
    if text.lower() in _WORDS:
        yield _WORDS[text.lower()], 0
    if len(text) > _LONGEST:
        return
    if fraction := _FRACTION.fullmatch(text):
        size = int(fraction[2] or 0) + int(fraction[3]) / int(fraction[4])
        yield -size if fraction[1] == "-" else size, 0
    try:
        numeral = read_numeral(text)
    except ValueError:
        return
    meanings = [numeral.meaning(".")]
    # 1,125 may have a decimal comma, but nobody writes 1,000 for one.
    if numeral.is_doubtful and re.search(r",\d\d[1-9]", text):
        meanings.append(numeral.meaning(","))
    for number, places in meanings:
        # Nobody can type all of a third, but 3.3 or 0.01 is too rough to show that they knew.
        is_rounded = isinstance(number, float) and re.search(r"[.,]\d\d+(?![\d.,])", text)
        step = float(f"1e{-places}") if is_rounded else 0
        yield number, step / 2 if abs(number) > 9.5 * step else 0


def is_right_prediction(
    typed: str, value: Any, is_rounding: Callable[[Path, float], bool] = lambda *_: False
) -> bool:
    """Whether a prediction names this value. A word needs no quotes, and may be in any case.

    `is_rounding` says whether the number at a place in the value may be out by so much.
    """
    word = typed.strip().lower()
    if isinstance(value, Failure):
        return word in _FAILED
    if value is UNDEFINED:
        return word in ("undefined", "?")
    if word == str(value).lower() or (isinstance(value, str) and unquoted(word) == value.lower()):
        return True
    return any(
        all(
            each.is_slight or each.gap <= leeway < math.inf or is_rounding(each.path, each.gap)
            for each in differences(value, meant)
        )
        for meant, leeway in _values_meant(typed.strip())
    )


def _values_meant(typed: str) -> Iterator[tuple[Any, float]]:
    """Each value that this could be, and how far off a number may be and yet round to it."""
    yield from numbers_meant(typed)
    try:
        yield ast.literal_eval(typed), 0
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return
