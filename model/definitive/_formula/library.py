"""All that a formula may call. Every entry takes the meter first, and has no side effect.

Functions that would give a one-shot iterator give a list, since a value is read many times.
"""

from __future__ import annotations

import builtins
import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import chain
from typing import Any, TypeAlias

from definitive._formula.operators import defined, formatted, gather, listed, multiply, power
from definitive._limits.meter import FEW, SIZED, Meter, printable
from definitive.values import UNDEFINED
from definitive.values._standard import in_order
from definitive.values._text import is_heavy

Function: TypeAlias = Callable[..., Any]

_BITS_AT_A_TIME = 32


def _plain(function: Function) -> Function:
    def checked(meter: Meter, /, *arguments: Any, **options: Any) -> Any:
        meter.tick()
        return meter.check(function(*arguments, **options))

    return checked


def _listed(function: Function) -> Function:
    return lambda meter, /, *given, **options: listed(
        meter, meter.loop(function(*given, **options))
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
    return meter.check(in_order(items, meter.each, **options))


def _sum(meter: Meter, items: Iterable[Any], /, start: Any = 0) -> Any:
    if isinstance(start, (list, tuple)):
        # Adding each part to an empty one checks its type, without the cost of a running total.
        empty: Any = start[:0]
        parts = (empty + part for part in chain([start], meter.each(items)))
        return meter.check(type(start)(gather(meter, chain.from_iterable(parts))[0]))
    meter.tick()
    return meter.check(sum(meter.paced(items), start))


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


_PLAIN_MATH = """acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh degrees dist erf
    erfc exp exp2 expm1 fabs floor fmod frexp fsum gamma hypot isclose isfinite isinf isnan
    isqrt ldexp lgamma log log10 log1p log2 modf nextafter pow radians remainder sin sinh sqrt tan
    tanh trunc ulp"""
_PLAIN_BUILTINS = "abs all any bin bool chr complex divmod float hex int len max min oct ord"

MATH: dict[str, Function] = {name: _plain(getattr(math, name)) for name in _PLAIN_MATH.split()} | {
    "comb": _comb,
    "factorial": lambda meter, n: _perm(meter, n),
    "gcd": _pairwise(math.gcd, 0),
    "lcm": _pairwise(math.lcm, 1),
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
    "sorted": _sorted,
    "sum": _sum,
}
FUNCTIONS: dict[str, Function] = (
    MATH
    | {name: _plain(getattr(builtins, name)) for name in _PLAIN_BUILTINS.split()}
    | {kind.__name__: _listed(kind) for kind in (enumerate, filter, map, reversed, zip)}
    | {kind.__name__: _collected(kind) for kind in (dict, frozenset, list, set, tuple)}
    | {write.__name__: _written(write) for write in (ascii, repr, str)}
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
_COMPARISONS_PER_ITEM, _SHORT_TEXT = 50, 256


# These give a number or a truth value, in one pass over their subject.
QUESTIONS = frozenset({"count", "endswith", "find", "isalpha", "isdigit", "startswith"})


def subject_of(meter: Meter, name: str, subject: Any) -> Any:
    """Pass on a value whose method of this name a formula may call."""
    if type(subject) is not str or len(subject) > _SHORT_TEXT:
        if not isinstance(subject, (str, list, tuple) if name in ("count", "index") else str):
            raise TypeError(f".{name}() needs a string, not {type(subject).__name__}")
        meter.tick()
    return subject


def _method(name: str) -> Function:
    def method(meter: Meter, subject: Any, /, *arguments: Any, **options: Any) -> Any:
        subject_of(meter, name, subject)
        if name == "join":
            arguments = tuple(gather(meter, meter.loop(parts))[0] for parts in arguments)
        if name in _GROWTH:
            meter.require("size", _GROWTH[name](subject, *arguments, **options))
        elif name in _QUADRATIC:
            work = len(subject) * meter.weigh([*arguments, *options.values()])
            meter.require("size", work // _COMPARISONS_PER_ITEM)
            meter.spend(work // 10)
        elif name == "index" and type(subject) is list and arguments and is_heavy(arguments[0]):
            subject = tuple(subject)  # A list's error would print all that was looked for.
        meter.tick()
        return meter.check(getattr(subject, name)(*arguments, **options))

    return method


METHODS: dict[str, Function] = {n: _method(n) for n in (*_GROWTH, *_OTHER_METHODS.split())}
