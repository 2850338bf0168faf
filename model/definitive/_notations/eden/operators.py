"""What EDEN's operators do. Each takes the meter first, as it may build something large."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from definitive._limits.meter import Meter
from definitive._notations.eden.values import Char, EdenError, a_type, native
from definitive.values import UNDEFINED

Operator: TypeAlias = Callable[[Meter, Any, Any], Any]

_NUMBERS = (int, float, Char)
# Copying a list or a string is quick, so it counts for much less than building one.
_COPYING = 1 / 16


def number(value: Any, use: str) -> Any:
    if type(value) is Char:
        return ord(value)
    if type(value) not in _NUMBERS:
        remedy = (
            " To join strings or lists, use //." if use == "+" else " Convert it with int or float."
        )
        raise EdenError(f"{use} needs a number, not {a_type(value)}.{remedy}")
    return value


def whole(value: Any, use: str) -> int:
    if type(value) not in (int, Char):
        raise EdenError(f"{use} needs an int, not {a_type(value)}. Give it one.")
    return int(number(value, use))


def truth(value: Any) -> bool:
    if type(value) is int:
        return value != 0
    if value is UNDEFINED or type(value) is Char:
        return value is not UNDEFINED and value != "\0"
    raise EdenError(f"A condition must be an int, not {a_type(value)}. Compare it with something.")


def divide(left: float, right: float) -> float:
    """Two ints give an int, rounded towards zero."""
    if isinstance(left, int) and isinstance(right, int):
        # Python's // rounds down, and int(left / right) loses digits above 2**53.
        size = abs(left) // abs(right)
        return size if (left < 0) == (right < 0) else -size
    return left / right


def remainder(left: float, right: float) -> float:
    """It takes the sign of the left side."""
    if right == 0:
        raise ZeroDivisionError
    if isinstance(left, int) and isinstance(right, int):
        return left - right * divide(left, right)
    return math.fmod(left, right)


def _arithmetic(mark: str, operation: Callable[[Any, Any], Any], convert: Any = number) -> Operator:
    def apply(meter: Meter, left: Any, right: Any) -> Any:
        if type(left) is not int or type(right) is not int:
            if left is UNDEFINED or right is UNDEFINED:
                return UNDEFINED
            left, right = convert(left, mark), convert(right, mark)
        try:
            result = operation(left, right)
        except ZeroDivisionError:
            raise EdenError("Division by zero. Test the divisor first.") from None
        except (OverflowError, ValueError):
            raise EdenError(f"The result of {mark} is out of range. Use smaller numbers.") from None
        return result if -1e18 < result < 1e18 else meter.check(result)

    return apply


def equal(left: Any, right: Any) -> bool:
    if type(left) is list and type(right) is list:
        pairs = zip(left, right, strict=True)
        return len(left) == len(right) and all(equal(native(a), native(b)) for a, b in pairs)
    if type(left) is type(right):
        return bool(left == right)
    both_numbers = type(left) in _NUMBERS and type(right) in _NUMBERS
    return both_numbers and number(left, "==") == number(right, "==")


def _equality(wanted: bool) -> Operator:
    def apply(meter: Meter, left: Any, right: Any) -> int:
        if type(left) is not int:
            meter.tick()
        return int(equal(left, right) is wanted)

    return apply


def _ordering(operation: Callable[[Any, Any], Any]) -> Operator:
    def apply(meter: Meter, left: Any, right: Any) -> Any:
        if type(left) is type(right) and type(left) in (int, float, str, Char):
            return int(operation(left, right))
        if type(left) in _NUMBERS and type(right) in _NUMBERS:
            return int(operation(number(left, "<"), number(right, "<")))
        return UNDEFINED

    return apply


def _logic(operation: Callable[[bool, bool], bool]) -> Operator:
    def apply(meter: Meter, left: Any, right: Any) -> Any:
        result = operation(truth(left), truth(right))
        return UNDEFINED if left is UNDEFINED or right is UNDEFINED else int(result)

    return apply


def join(meter: Meter, left: Any, right: Any) -> Any:
    if left is UNDEFINED or right is UNDEFINED:
        return UNDEFINED
    if isinstance(left, str) and isinstance(right, str):
        return grown(meter, f"{left}{right}", 0)
    if type(left) is list and type(right) is list:
        return grown(meter, left + right, right if len(right) <= len(left) else left + right)
    raise EdenError(
        f"// joins two lists or two strings, not {a_type(left)} and {a_type(right)}. "
        "Convert with str(x), or wrap in [x]."
    )


def grown(meter: Meter, value: Any, addition: Any) -> Any:
    """A list or string that has gained `addition`, if it is within the limits.

    Weighing the whole at every small step would make a loop of appends slow, and such steps cannot
    get far in the time allowed.
    """
    meter.require("size", len(value))
    meter.spend(len(value) * _COPYING)
    if meter.weigh(addition) > 64:
        meter.weigh(value)
    return meter.hold_copy(value)


BINARY: dict[str, Operator] = {
    "+": _arithmetic("+", operator.add),
    "-": _arithmetic("-", operator.sub),
    "*": _arithmetic("*", operator.mul),
    "/": _arithmetic("/", divide),
    "%": _arithmetic("%", remainder),
    "bitand": _arithmetic("bitand", operator.and_, whole),
    "bitor": _arithmetic("bitor", operator.or_, whole),
    "//": join,
    "==": _equality(True),
    "!=": _equality(False),
    "<": _ordering(operator.lt),
    "<=": _ordering(operator.le),
    ">": _ordering(operator.gt),
    ">=": _ordering(operator.ge),
    "and": _logic(operator.and_),
    "or": _logic(operator.or_),
}


def _length(value: Any) -> int:
    if type(value) not in (list, str):
        raise EdenError(
            f"# needs a list or a string, not {a_type(value)}. Bracket it, as in -(l#)."
        )
    return len(value)


def _unless_undefined(operation: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda value: UNDEFINED if value is UNDEFINED else operation(value)


UNARY: dict[str, Callable[[Any], Any]] = {
    "!": lambda value: int(not truth(value)),
    "not": _unless_undefined(lambda value: int(not truth(value))),
    "-": _unless_undefined(lambda value: -number(value, "-")),
    "#": _unless_undefined(_length),
}


def position(items: Any, index: Any, spare: int = 0) -> int:
    """Python's index for EDEN's, which counts from 1."""
    if type(items) not in (list, str):
        raise EdenError(
            f"Only a list or a string can be indexed, not {a_type(items)}. Give it one."
        )
    if type(index) is not int:
        raise EdenError(f"An index must be an int, not {a_type(index)}. Convert it with int.")
    if not 1 <= index <= len(items) + spare:
        raise EdenError(
            f"Index {index} is out of range for {a_type(items)} of length {len(items)}. "
            "Count from 1."
        )
    return index - 1


def element(items: Any, index: Any) -> Any:
    at = position(items, index)
    item = items[at]
    return Char(item) if type(items) is str else native(item)


def with_element(meter: Meter, items: Any, indexes: tuple[Any, ...], value: Any) -> Any:
    """A copy of `items` with `value` at the end of a path of indexes."""
    if not indexes:
        return value
    at = position(items, indexes[0])
    item = with_element(meter, element(items, indexes[0]), indexes[1:], value)
    if type(items) is list:
        changed = items.copy()
        changed[at] = item
        return grown(meter, changed, value)
    if type(item) is not Char:
        raise EdenError(f"Only a char can go in a string, not {a_type(item)}. Write it as 'a'.")
    return grown(meter, f"{items[:at]}{item}{items[at + 1 :]}", 0)
