"""All that a formula may call. Every entry takes the meter first, and has no side effect.

Functions that would give a one-shot iterator give a list, since a value is read many times.
"""

from __future__ import annotations

import builtins
import datetime as dt
import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

from definitive._formula.runtime.operators import (
    defined,
    formatted,
    gather,
    listed,
    multiply,
    power,
)
from definitive._formula.runtime.statistics import STATISTICS
from definitive._limits.meter import FEW, SIZED, Meter, printable
from definitive.values import UNDEFINED
from definitive.values._kinds import SCALARS, is_a, with_blanks
from definitive.values._standard import in_order

Function: TypeAlias = Callable[..., Any]

_BITS_AT_A_TIME = 32


def _plain(function: Function) -> Function:
    def checked(meter: Meter, /, *arguments: Any, **options: Any) -> Any:
        meter.tick()
        return meter.check(function(*arguments, **options))

    return checked


def _listed(function: Function) -> Function:
    return lambda meter, /, *given, **options: listed(
        meter, meter.loop(function(*map(with_blanks, given), **options))
    )


def _collected(kind: Function) -> Function:
    def collect(meter: Meter, items: Any = (), /, **options: Any) -> Any:
        if type(items) in SIZED and len(items) <= FEW and not options:
            return kind(items)  # It is a copy of something small, or of parts that are counted.
        pairs = items.items() if kind is dict and isinstance(items, dict) else items
        # Many keys with equal hashes would make one long step, so the clock is watched here too.
        return meter.check(kind(meter.loop(gather(meter, meter.loop(pairs))[0]), **options))

    return collect


def _range(meter: Meter, *bounds: int) -> range:
    numbers = range(*bounds)
    meter.weigh(numbers)
    return numbers


def _written(write: Callable[[Any], str]) -> Function:
    # One argument only: with an encoding, `str` would import a codec.
    return lambda meter, value="", /: meter.check(write(printable(meter, value)))


def _sorted(meter: Meter, items: Iterable[Any], /, **options: Any) -> list[Any]:
    items, key = [*with_blanks(items)], options.get("key")
    if key:
        options["key"] = lambda item: _rank(key(item))
    elif any(issubclass(kind, float) for kind in set(map(type, items))):
        options["key"] = _rank
    return meter.check(in_order(items, meter.each, **options))


def _rank(value: Any) -> Any:
    if isinstance(value, float) and value != value:  # Python would leave the rest out of order.
        raise ValueError("NaN has no place in an order. Leave it out, with `if not isnan(x)`")
    return value


def _prod(meter: Meter, items: Iterable[Any], /, *, start: Any = 1) -> Any:
    for item in meter.each(items):
        start = multiply(meter, start, item)
    return start


def _pairwise(function: Callable[[int, int], int], start: int) -> Function:
    def fold(meter: Meter, *numbers: int) -> int:
        result = start
        for number in meter.each(numbers):
            result = meter.check(function(result, number))
        return result

    return fold


def _pow(meter: Meter, base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return power(meter, base, exp)
    if not type(base) is type(exp) is type(mod) is int or exp.bit_length() <= _BITS_AT_A_TIME:
        meter.tick()
        return meter.check(pow(base, exp, mod))
    meter.spend(exp.bit_length() * (mod.bit_length() // 30) ** 2)
    base, result = pow(base, 1 if exp > 0 else -1, mod), 1
    for shift in meter.each(reversed(range(0, exp.bit_length(), _BITS_AT_A_TIME))):
        digit = (abs(exp) >> shift) % 2**_BITS_AT_A_TIME
        result = pow(result, 2**_BITS_AT_A_TIME, mod) * pow(base, digit, mod) % mod
    return meter.check(result)


def _round(meter: Meter, number: Any, ndigits: int | None = None) -> Any:
    if isinstance(number, int | Fraction) and ndigits is not None:
        meter.require("digits", -ndigits if isinstance(number, int) else abs(ndigits))
    return meter.check(round(number, ndigits))


def _perm(meter: Meter, n: int, k: int | None = None) -> int:
    factors = n if k is None else k
    if 0 < factors <= n:
        meter.require_bits(factors * max(n.bit_length() - 3, 1) if type(n) is int else 0)
    return meter.check(math.perm(n, k))


def _comb(meter: Meter, n: int, k: int) -> int:
    if type(n) is int and (fewer := min(k, n - k)) > 0:
        meter.require_bits(fewer * ((n // fewer).bit_length() - 1))
    return meter.check(math.comb(n, k))


def _blank_as_nan(test: Callable[[float], bool]) -> Callable[[Any], bool]:
    return lambda number: test(math.nan if number is None else number)


def is_array(value: Any) -> bool:
    return is_a(value, "numpy.ndarray", "pandas.Series") and value.ndim > 0


def _by_element(function: Function) -> Function:
    """A function of numbers that, given an array or a Series, is applied to each element."""

    def apply(meter: Meter, /, *numbers: Any, **options: Any) -> Any:
        for number in numbers:
            if type(number) not in SCALARS and is_array(number):
                import numpy as np

                each = np.frompyfunc(partial(function, meter, **options), len(numbers), 1)
                with np.errstate(all="ignore"):
                    results = each(*numbers)
                is_series = is_a(results, "pandas.Series")
                return results.infer_objects() if is_series else np.array(results.tolist())
        return function(meter, *numbers, **options)

    return apply


_PLAIN_MATH = """acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh degrees dist erf
    erfc exp exp2 expm1 fabs floor fmod frexp fsum gamma hypot isclose
    isqrt ldexp lgamma log log10 log1p log2 modf nextafter pow radians remainder sin sinh sqrt tan
    tanh trunc ulp"""
_PLAIN_BUILTINS = "abs all any bin bool chr complex divmod float hex int len oct ord"

NUMBER_TESTS = {n: _blank_as_nan(getattr(math, n)) for n in ("isfinite", "isinf", "isnan")}
_MATH: dict[str, Function] = {name: _plain(getattr(math, name)) for name in _PLAIN_MATH.split()} | {
    **{name: _plain(test) for name, test in NUMBER_TESTS.items()},
    "comb": _comb,
    "factorial": lambda meter, n: _perm(meter, n),
    "gcd": _pairwise(math.gcd, 0),
    "lcm": _pairwise(math.lcm, 1),
    "perm": _perm,
    "prod": _prod,
}
MATH = {
    name: function if name in ("dist", "fsum", "prod") else _by_element(function)
    for name, function in _MATH.items()
}
DATES = {kind.__name__: _plain(kind) for kind in (dt.date, dt.datetime, dt.timedelta, dt.timezone)}
MATH_CONSTANTS = {name: getattr(math, name) for name in ("e", "inf", "nan", "pi", "tau")}

_SPECIAL: dict[str, Function] = {
    "date": DATES["date"],
    "defined": defined,
    "format": formatted,
    "pow": _pow,
    "range": _range,
    "round": _round,
    "sorted": _sorted,
    "timedelta": DATES["timedelta"],
}
FUNCTIONS: dict[str, Function] = (
    MATH
    | {name: _plain(getattr(builtins, name)) for name in _PLAIN_BUILTINS.split()}
    | {kind.__name__: _listed(kind) for kind in (enumerate, filter, map, reversed, zip)}
    | {kind.__name__: _collected(kind) for kind in (dict, frozenset, list, set, tuple)}
    | {write.__name__: _written(write) for write in (ascii, repr, str)}
    | STATISTICS
    | _SPECIAL
)
# For the commonest functions: the plain one that does as well, if it is given one plain number.
ROUNDING = {FUNCTIONS[f.__name__]: f for f in (int, round, math.ceil, math.floor, math.trunc)}
OF_ONE_NUMBER: dict[Function, object] = {
    **ROUNDING,
    **{FUNCTIONS[f.__name__]: f for f in (abs, float, math.sqrt, math.exp, math.log, math.log10)},
    **{FUNCTIONS[f.__name__]: f for f in (math.cos, math.sin, math.tan)},
}
# What may follow each of these words and a dot. No observable can shadow them.
MODULES = {"builtins": FUNCTIONS, "math": MATH, "datetime": DATES}
# These look like calls, but the translation of each has rules of its own.
FORMS = frozenset({"chart", "goal_seek", "prev", "table", "what_if"})
CALLABLE = FORMS.union(FUNCTIONS)
# These keep none of their items, so a generator can feed them, and `any` can stop early.
STREAMING = frozenset(FUNCTIONS[name] for name in ("all", "any", "max", "min", "sum"))
# Calling one of these is refused outright, not read as calling an observable not yet given.
WITHHELD = frozenset(name for name in dir(builtins) if name not in FUNCTIONS)
# `e` is left to `math.e`: as a bare name it is far more often an observable not yet given.
CONSTANTS: dict[str, Any] = {"pi": math.pi, "UNDEFINED": UNDEFINED}
