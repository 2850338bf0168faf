"""The operators that need a guard: against building something huge in one step, or against taking
a whole column for one value."""

from __future__ import annotations

import ast
import math
import operator
import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from numbers import Integral
from typing import Any, TypeAlias

from definitive._limits.meter import Meter, printable
from definitive.errors import LimitError
from definitive.values._columns import WholeColumn
from definitive.values._faults import FAULTS
from definitive.values._kinds import SCALARS

Operator: TypeAlias = Callable[[Meter, Any, Any], Any]

_SEQUENCES = (str, bytes, list, tuple)
# What may follow a %, or the key of a field. A key may hold anything, so any ) may be its end.
_FIELD = re.compile(r"%([-+ #\d.*]*+)[^(]?")
_KEYED_FIELD = re.compile(r"\)([-+ #\d.*]*+)")
# A float can be hundreds of characters long, whatever width is asked for.
_SIZE_OF_A_FIELD = 200
_SLICES, _SHORT_SLICE = frozenset(_SEQUENCES), 32


def single(value: Any) -> Any:
    """Pass on an operand, unless it is a whole column."""
    if type(value) is WholeColumn:
        value.refuse()
    return value


def add(meter: Meter, left: Any, right: Any) -> Any:
    if type(left) is WholeColumn and not (left.is_slice and type(right) is tuple):
        left.refuse()
    if type(right) is WholeColumn and not (right.is_slice and type(left) is tuple):
        right.refuse()
    total = left + right
    return total if type(total) is float else meter.check(total)


def equal(left: Any, right: Any) -> Any:
    if type(left) is WholeColumn or type(right) is WholeColumn:
        if isinstance(left, list | tuple) and isinstance(right, list | tuple):
            return [*left] == [*right]
        return single(left) == single(right)
    return left == right


def unequal(left: Any, right: Any) -> Any:
    has_column = type(left) is WholeColumn or type(right) is WholeColumn
    return not equal(left, right) if has_column else left != right


def multiply(meter: Meter, left: Any, right: Any) -> Any:
    if type(left) in SCALARS and type(right) in SCALARS:
        product = left * right
        return product if type(product) is float else meter.check(product)
    left, right = single(left), single(right)
    if isinstance(left, _SEQUENCES) and isinstance(right, Integral):
        meter.require("size", meter.weigh(left) * int(right))
    elif isinstance(right, _SEQUENCES) and isinstance(left, Integral):
        meter.require("size", meter.weigh(right) * int(left))
    return meter.check(left * right)


def power(meter: Meter, base: Any, exponent: Any) -> Any:
    if type(base) is float and type(exponent) in SCALARS:
        return base**exponent
    if isinstance(base, int) and isinstance(exponent, int):
        if abs(base) > 1 and exponent > 0:
            meter.require_bits(math.log2(abs(base)) * min(exponent, 10**100))
    elif Fraction in (type(base), type(exponent)) and isinstance(base, int | Fraction):
        largest = max(abs(base.numerator), base.denominator)
        if isinstance(exponent, int | Fraction) and exponent.denominator == 1:
            meter.require_bits(math.log2(largest) * min(abs(exponent.numerator), 10**100))
    return meter.check(base**exponent)


def shift_left(meter: Meter, number: Any, places: Any) -> Any:
    if isinstance(number, int) and isinstance(places, int) and number:
        meter.require_bits(number.bit_length() + places)
    return meter.check(number << places)


def modulo(meter: Meter, left: Any, right: Any) -> Any:
    if type(left) is int and type(right) is int:
        return left % right
    if isinstance(left, (str, bytes)):
        template = left if isinstance(left, str) else left.decode("latin-1")
        meter.require("size", template.count("%") * _SIZE_OF_A_FIELD)
        specs = _FIELD.findall(template)
        if "%(" in template:
            meter.require("size", template.count(")") * _SIZE_OF_A_FIELD)
            specs += _KEYED_FIELD.findall(template)
        if any("*" in spec for spec in specs):
            raise ValueError("a width of * is not available; use an f-string")
        # Fields may all name one entry of a dict, and so repeat it.
        repeats = template.count("%(") if isinstance(right, dict) else 1
        meter.require("size", _widths(" ".join(specs)) + repeats * meter.weigh(right))
        printable(meter, [right] * repeats)
    return meter.check(left % right)


def formatted(meter: Meter, value: Any, spec: str = "") -> str:
    """One field of an f-string."""
    meter.require("size", _widths(spec))
    return meter.check(format(printable(meter, value), spec))


def _widths(spec: str) -> float:
    return sum(float(digits[0]) for digits in re.finditer(r"\d+", spec))


def _checked(operation: Callable[[Any, Any], Any]) -> Operator:
    def checked(meter: Meter, left: Any, right: Any) -> Any:
        result = operation(left, right)
        return result if type(result) is float else meter.check(result)

    return checked


OPERATORS: dict[type[ast.operator], Operator] = {
    ast.Add: add,
    ast.Mult: multiply,
    ast.Pow: power,
    ast.LShift: shift_left,
    ast.Mod: modulo,
    # These at most double their operands, so it is safe to measure afterwards.
    ast.Sub: _checked(operator.sub),
    ast.Div: _checked(operator.truediv),
    ast.FloorDiv: _checked(operator.floordiv),
    ast.RShift: _checked(operator.rshift),
    ast.BitAnd: _checked(operator.and_),
    ast.BitOr: _checked(operator.or_),
    ast.BitXor: _checked(operator.xor),
    ast.MatMult: _checked(operator.matmul),
}


def fold(meter: Meter, value: Any, *steps: Any) -> Any:
    """`a + b - c` as `fold(a, add, b, subtract, c)`: flat, however long the sum."""
    for operation, operand in zip(steps[::2], steps[1::2], strict=True):
        value = operation(meter, value, operand)
    return value


def timed(meter: Meter, value: Any) -> Any:
    """The result of a comparison or a slice, in a formula that may hold thousands of them."""
    meter.spend(len(value) if isinstance(value, _SEQUENCES) else 0)
    return value


def sliced(meter: Meter, value: Any) -> Any:
    """A slice is no larger than what it was cut from, but takes memory of its own."""
    if type(value) in _SLICES and len(value) > _SHORT_SLICE:
        meter.hold(value)
    return value


def gather(meter: Meter, items: Iterable[Any]) -> tuple[list[Any], int]:
    """The items of a container that is being built, and its size, unless that is too large."""
    found, size, most = [], 0, meter.limits.size
    for item in items:
        is_slight = type(item) in SCALARS and (type(item) is not int or item.bit_length() < 64)
        size += 1 if is_slight else 1 + meter.weigh_item(item)
        if size > most:
            meter.require("size", size)
        found.append(item)
    return found, size


def listed(meter: Meter, items: Iterable[Any]) -> list[Any]:
    """A list of items that come from a loop, which looks at the clock."""
    return meter.check(*gather(meter, items))


def defined(meter: Meter, compute: Callable[[], Any]) -> bool:
    try:
        return type(compute()) not in FAULTS
    except LimitError:
        raise
    except Exception:
        return False
