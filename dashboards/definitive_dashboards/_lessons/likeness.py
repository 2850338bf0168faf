"""Whether two values agree, and where they differ, in words that a learner can follow."""

from __future__ import annotations

import ast
import math
from typing import Any

from definitive import UNDEFINED, Failure
from definitive._model.view import Rows, brief
from definitive_dashboards._lessons.typed import numbers_meant, unquoted

_FAILED = ("failed", "fails", "fail", "failure", "error")


def agree(left: Any, right: Any) -> bool:
    """Equal, but for rounding, which differs between two right formulas. Failures are all alike."""
    if isinstance(left, Failure) or isinstance(right, Failure):
        return type(left) is type(right)
    if isinstance(left, Rows) and isinstance(right, Rows):  # The right may have further columns.
        return all(key in right and agree(left[key], right[key]) for key in left)
    if isinstance(left, list | tuple) and isinstance(right, list | tuple):
        return len(left) == len(right) and all(map(agree, left, right))
    if float in (type(left), type(right)):
        try:
            both_nan = math.isnan(left) and math.isnan(right)
            return both_nan or math.isclose(left, right, abs_tol=1e-12)
        except (TypeError, OverflowError):
            return False
    return bool(left == right)


def foretells(typed: str, value: Any) -> bool:
    """Whether a prediction names this value. A word needs no quotes, and may be in any case."""
    word = typed.strip().lower()
    if isinstance(value, Failure):
        return word in _FAILED
    if value is UNDEFINED:
        return word in ("undefined", "?")
    if isinstance(value, str) and unquoted(word) == value.lower():
        return True
    if isinstance(value, int | float):
        for number, leeway in numbers_meant(word):
            if agree(number, value) or (leeway and number - leeway <= value <= number + leeway):
                return True
    try:
        return word == str(value).lower() or agree(ast.literal_eval(typed.strip()), value)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return False


def in_words(value: Any) -> str:
    if isinstance(value, Failure):
        return f"a failure ({type(value.cause).__name__})"
    if type(value) is float:  # Any further digits are only rounding.
        value = float(f"{value:.11g}")
    return "undefined" if value is UNDEFINED else f"`{brief(value)}`"


def first_difference(wanted: tuple[Any, ...], found: tuple[Any, ...]) -> int | None:
    """The first row in which two columns disagree."""
    pairs = enumerate(zip(wanted, found, strict=False))
    return next((row for row, pair in pairs if not agree(*pair)), None)
