"""Arithmetic that loses no digits, on any mixture of int, float, Decimal and Fraction."""

from __future__ import annotations

import math
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

# Above this, a float cannot hold every whole number.
LARGEST_EXACT = 2**53


def as_number(value: Any) -> Any:
    """An int, float, Decimal or Fraction with all of the value's digits. None if it has none."""
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Fraction) or (isinstance(value, Decimal) and value.is_finite()):
        return value
    return float(value) if isinstance(value, Real | Decimal) and not math.isnan(value) else None


def as_float(number: Any) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def as_written(number: Any) -> Fraction:
    """A number as an exact fraction, in which the float 0.1 stands for a tenth."""
    return Fraction(str(number) if type(number) is float else number)


def difference(a: Any, b: Any) -> float:
    """`a - b`, rounded only after the subtraction, so that 10**20 + 1 differs from 10**20."""
    if math.inf in (abs(a), abs(b)):
        return 0.0 if a == b else math.inf if a > b else -math.inf
    if all(type(n) is float or (type(n) is int and abs(n) < LARGEST_EXACT) for n in (a, b)):
        return float(a - b)
    return as_float(as_written(a) - as_written(b))


def tidied(number: float) -> float:
    """The number less its last digits, where rounding shows: 0.30000000000000004 is 0.3."""
    return float(f"{number:.13g}")


def may_be_rounded(number: Any) -> bool:
    """Whether it has the long tail of digits that rounding leaves. 1250.75 has not."""
    if type(number) is float:
        return abs(number) >= LARGEST_EXACT or (tidied(number) != number and number % 1 != 0)
    return isinstance(number, Decimal) and len(number.normalize().as_tuple().digits) > 24


def decimals_in(number: float) -> int:
    """How many decimal places it needs. If it is long, that is for its first six digits."""
    digits = 10 if float(f"{number:.10g}") == tidied(number) else 6
    return max(0, -int(Decimal(f"{number:.{digits}g}").as_tuple().exponent))
