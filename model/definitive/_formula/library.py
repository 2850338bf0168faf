"""All that a formula may call. Every entry takes the meter first, and has no side effect.

Functions that would give a one-shot iterator give a list, since a value is read many times.
"""

from __future__ import annotations

import builtins
import math
from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any, TypeAlias

from definitive._engine.limits import Meter
from definitive._formula.operators import defined, formatted, gather, multiply, power
from definitive.values import UNDEFINED

Function: TypeAlias = Callable[..., Any]


def _plain(function: Function) -> Function:
    def checked(meter: Meter, /, *arguments: Any, **options: Any) -> Any:
        meter.tick()
        return meter.check(function(*arguments, **options))

    return checked


def _listed(function: Function) -> Function:
    return lambda meter, /, *args, **options: list(gather(meter, function(*args, **options)))


def _collected(kind: Function) -> Function:
    def collect(meter: Meter, items: Any = (), /, **options: Any) -> Any:
        pairs = items.items() if kind is dict and isinstance(items, dict) else items
        return kind(gather(meter, pairs), **options)

    return collect


def _range(meter: Meter, *bounds: int) -> range:
    numbers = range(*bounds)
    each = meter.weigh([max(abs(numbers.start), abs(numbers.stop))])
    meter.require("size", (numbers.stop - numbers.start) // numbers.step * each)
    return numbers


def _str(meter: Meter, value: Any = "") -> str:
    # With an encoding, `str` would import a codec.
    return meter.check(str(value))


def _sum(meter: Meter, items: Iterable[Any], /, start: Any = 0) -> Any:
    if isinstance(start, list | tuple):
        # Adding each part to an empty one checks its type, without the cost of a running total.
        empty: Any = start[:0]
        parts = (empty + part for part in chain([start], meter.each(items)))
        return type(start)(gather(meter, chain.from_iterable(parts)))
    meter.tick()
    return meter.check(sum(items, start))


def _prod(meter: Meter, items: Iterable[Any], /, *, start: Any = 1) -> Any:
    for item in meter.each(items):
        start = multiply(meter, start, item)
    return start


def _lcm(meter: Meter, *numbers: int) -> int:
    result = 1
    for number in meter.each(numbers):
        result = meter.check(math.lcm(result, number))
    return result


def _pow(meter: Meter, base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return power(meter, base, exp)
    meter.spend(int(exp).bit_length() * (int(mod).bit_length() // 30) ** 2)
    return pow(base, exp, mod)


def _round(meter: Meter, number: Any, ndigits: int | None = None) -> Any:
    if isinstance(number, int) and ndigits is not None:
        meter.require("digits", -ndigits)
    return round(number, ndigits)


def _perm(meter: Meter, n: int, k: int | None = None) -> int:
    factors = n if k is None else k
    if 0 < factors <= n:
        meter.require_bits(factors * max(n.bit_length() - 3, 1) if type(n) is int else 0)
    return meter.check(math.perm(n, k))


def _comb(meter: Meter, n: int, k: int) -> int:
    if type(n) is int and (fewer := min(k, n - k)) > 0:
        meter.require_bits(fewer * ((n // fewer).bit_length() - 1))
    return meter.check(math.comb(n, k))


_PLAIN_MATH = """acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh degrees dist erf
    erfc exp exp2 expm1 fabs floor fmod frexp fsum gamma gcd hypot isclose isfinite isinf isnan
    isqrt ldexp lgamma log log10 log1p log2 modf nextafter pow radians remainder sin sinh sqrt tan
    tanh trunc ulp"""
_PLAIN_BUILTINS = """abs all any ascii bin bool chr complex divmod float hex int len max min oct ord
    repr sorted"""

MATH: dict[str, Function] = {name: _plain(getattr(math, name)) for name in _PLAIN_MATH.split()} | {
    "comb": _comb,
    "factorial": lambda meter, n: _perm(meter, n),
    "lcm": _lcm,
    "perm": _perm,
    "prod": _prod,
}
MATH_CONSTANTS = {name: getattr(math, name) for name in ("e", "inf", "nan", "pi", "tau")}

_SPECIAL: dict[str, Function] = {
    "defined": defined,
    "format": formatted,
    "pow": _pow,
    "range": _range,
    "round": _round,
    "str": _str,
    "sum": _sum,
}
FUNCTIONS: dict[str, Function] = (
    MATH
    | {name: _plain(getattr(builtins, name)) for name in _PLAIN_BUILTINS.split()}
    | {kind.__name__: _listed(kind) for kind in (enumerate, filter, map, reversed, zip)}
    | {kind.__name__: _collected(kind) for kind in (dict, frozenset, list, set, tuple)}
    | _SPECIAL
)
# These keep none of their items, so a generator can feed them, and `any` can stop early.
STREAMING = frozenset(FUNCTIONS[name] for name in ("all", "any", "max", "min", "sum"))
# Calling one of these is refused outright, not read as calling an observable not yet given.
WITHHELD = frozenset(name for name in dir(builtins) if name not in FUNCTIONS)
# `e` is left to `math.e`: as a bare name it is far more often an observable not yet given.
CONSTANTS: dict[str, Any] = {"pi": math.pi, "UNDEFINED": UNDEFINED}


def _padded(text: str, width: int, *_: Any) -> int:
    return width


def _replaced(text: str, old: str, new: str, count: int = -1) -> int:
    found = text.count(old)
    return len(new) * (found if count < 0 else min(found, count))


# For the methods that can make a string much longer: a lower bound, near enough, of the result.
_GROWTH: dict[str, Callable[..., int]] = {
    "center": _padded,
    "ljust": _padded,
    "rjust": _padded,
    "zfill": _padded,
    "expandtabs": lambda text, tabsize=8: text.count("\t") * tabsize,
    "replace": _replaced,
    "join": lambda text, parts: len(text) * (len(parts) - 1),
}
# Left out: `format` and `format_map` reach attributes, and `encode` imports.
_OTHER_METHODS = """capitalize casefold count endswith find index isalnum isalpha isascii isdecimal
    isdigit isidentifier islower isnumeric isprintable isspace istitle isupper lower lstrip
    partition removeprefix removesuffix rfind rindex rpartition rsplit rstrip split splitlines
    startswith strip swapcase title upper"""
# These may compare every character of their argument with every character of the string.
_QUADRATIC = frozenset({"lstrip", "rfind", "rindex", "rpartition", "rsplit", "rstrip", "strip"})


def _method(name: str) -> Function:
    owners = (str, list, tuple) if name in ("count", "index") else (str,)

    def method(meter: Meter, subject: Any, /, *arguments: Any, **options: Any) -> Any:
        if not isinstance(subject, owners):
            raise TypeError(f".{name}() needs a string, not {type(subject).__name__}")
        if name == "join":
            arguments = tuple(list(gather(meter, parts)) for parts in arguments)
        if name in _GROWTH:
            meter.require("size", _GROWTH[name](subject, *arguments, **options))
        elif name in _QUADRATIC:
            meter.spend(len(subject) * meter.weigh([*arguments, *options.values()]) // 10)
        meter.tick()
        return meter.check(getattr(subject, name)(*arguments, **options))

    return method


METHODS: dict[str, Function] = {n: _method(n) for n in (*_GROWTH, *_OTHER_METHODS.split())}
