"""The operators that can build something huge in one step, each measuring before it builds."""

from __future__ import annotations

import ast
import math
import operator
import re
from collections.abc import Callable, Iterable, Iterator
from numbers import Integral
from typing import Any, TypeAlias

from definitive._engine.limits import Meter
from definitive._engine.node import FaultRead, Foreign
from definitive.values import _FAULTS

Operator: TypeAlias = Callable[[Meter, Any, Any], Any]

_SEQUENCES = (str, bytes, list, tuple)
_PERCENT_FIELD = re.compile(r"%(?:\([^%]*\))?([-+ #\d.*]*).", re.DOTALL)


def multiply(meter: Meter, left: Any, right: Any) -> Any:
    if isinstance(left, _SEQUENCES) and isinstance(right, Integral):
        meter.require("size", meter.weigh(left) * int(right))
    elif isinstance(right, _SEQUENCES) and isinstance(left, Integral):
        meter.require("size", meter.weigh(right) * int(left))
    return meter.check(left * right)


def power(meter: Meter, base: Any, exponent: Any) -> Any:
    if isinstance(base, int) and isinstance(exponent, int) and abs(base) > 1 and exponent > 0:
        meter.require_bits(math.log2(abs(base)) * min(exponent, 10**100))
    return base**exponent


def shift_left(meter: Meter, number: Any, places: Any) -> Any:
    if isinstance(number, int) and isinstance(places, int) and number:
        meter.require_bits(number.bit_length() + places)
    return number << places


def modulo(meter: Meter, left: Any, right: Any) -> Any:
    if isinstance(left, str | bytes):
        template = left if isinstance(left, str) else left.decode("latin-1")
        specs = _PERCENT_FIELD.findall(template)
        if any("*" in spec for spec in specs):
            raise ValueError("a width of * is not available; use an f-string")
        # Fields may all name one entry of a dict, and so repeat it.
        repeats = len(specs) if isinstance(right, dict) else 1
        meter.require("size", _widths(" ".join(specs)) + repeats * meter.weigh(right))
    return meter.check(left % right)


def formatted(meter: Meter, value: Any, spec: str = "") -> str:
    """One field of an f-string."""
    meter.require("size", _widths(spec))
    return meter.check(format(value, spec))


def _widths(spec: str) -> float:
    return sum(float(digits) for digits in re.findall(r"\d+", spec))


def _checked(operation: Callable[[Any, Any], Any]) -> Operator:
    return lambda meter, left, right: meter.check(operation(left, right))


GUARDED: dict[type[ast.operator], Operator] = {
    ast.Mult: multiply,
    ast.Pow: power,
    ast.LShift: shift_left,
    ast.Mod: modulo,
}
# These at most double their operands, so it is safe to measure afterwards.
OPERATORS: dict[type[ast.operator], Operator] = GUARDED | {
    ast.Add: _checked(operator.add),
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


def gather(meter: Meter, items: Iterable[Any]) -> Iterator[Any]:
    """The items of a container that is being built, stopping as soon as it is too large."""
    size = 0
    for item in items:
        size += 1 if type(item) in (bool, float) else 1 + meter.weigh(item)
        meter.require("size", size)
        meter.spend(1)
        yield item


def defined(meter: Meter, compute: Callable[[], Any]) -> bool:
    try:
        return type(compute()) not in _FAULTS
    except FaultRead:
        return False


def call(meter: Meter, name: str, function: Any, /, *arguments: Any, **options: Any) -> Any:
    """Call an observable: another notation's function, or one that the model's owner put there."""
    if isinstance(function, Foreign) and not options:
        return function.call(meter.graph, list(arguments))
    if not callable(function):
        raise TypeError(f"{name} is an observable that holds no function, so it cannot be called")
    with meter.paused():
        return function(*arguments, **options)
