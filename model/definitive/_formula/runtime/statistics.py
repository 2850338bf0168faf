"""`sum`, `mean` and their like.

Each skips blanks, as spreadsheets and pandas do. A NaN is no blank but a result, and makes the
statistic NaN wherever it stands.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from typing import Any

from definitive._formula.runtime.operators import gather, single
from definitive._limits.meter import Meter
from definitive.values._kinds import is_a
from definitive.values._standard import in_order

_NOTHING: Any = object()
_NUMBERS = frozenset({int, float})
_is_filled = partial(operator.is_not, None)


def _filled(items: Any) -> Iterable[Any]:
    return items.dropna() if is_a(items, "pandas.Series") else filter(_is_filled, items)


def _values(meter: Meter, given: tuple[Any, ...]) -> Iterable[Any]:
    """From one list, or from several arguments."""
    return _filled(meter.paced(given[0]) if len(given) == 1 else map(single, given))


def _is_nan(value: Any) -> bool:
    return isinstance(value, float) and value != value


def total(meter: Meter, items: Any, /, start: Any = 0) -> Any:
    if isinstance(single(start), list | tuple):
        # Adding each part to an empty one checks its type, without the cost of a running total.
        empty: Any = start[:0]
        parts = (empty + part for part in chain([start], meter.each(items)))
        return meter.check(type(start)(gather(meter, chain.from_iterable(parts))[0]))
    meter.tick()
    if isinstance(items, list | tuple):
        try:
            return meter.check(sum(meter.paced(items), start))
        except TypeError:
            pass  # To look for blanks takes longer than the sum, and most lists have none.
    return meter.check(sum(_filled(meter.paced(items)), start))


def _extreme(
    name: str, beats: Callable[[Any, Any], Any], values: Iterable[Any], key: Any, default: Any
) -> Any:
    best = top = _NOTHING
    for value in values:
        rank = value if key is None else key(value)
        if isinstance(rank, float) and rank != rank:
            return value
        if best is _NOTHING or beats(rank, top):
            best, top = value, rank
    if best is _NOTHING and default is _NOTHING:
        raise ValueError(f"{name} needs at least 1 value")
    return default if best is _NOTHING else best


def _extreme_by(
    builtin: Callable[..., Any], beats: Callable[[Any, Any], Any]
) -> Callable[..., Any]:
    def extreme(meter: Meter, /, *given: Any, key: Any = None, default: Any = _NOTHING) -> Any:
        meter.tick()
        items = given[0] if len(given) == 1 else given
        if key is None and type(items) in (list, tuple) and items and _are_numbers(items):
            return builtin(items)
        return _extreme(builtin.__name__, beats, _values(meter, given), key, default)

    return extreme


def _are_numbers(items: Sequence[Any]) -> bool:
    """Whether all are plain numbers, with no blank and no NaN."""
    return _NUMBERS.issuperset(map(type, items)) and all(map(operator.eq, items, items))


def larger(a: Any, b: Any) -> Any:
    """`max(a, b)`, which is in so many columns that it is worth a quick form."""
    if type(a) in _NUMBERS and type(b) in _NUMBERS:
        return a if a >= b else b if b > a else math.nan
    return _extreme("max", operator.gt, _filled(map(single, (a, b))), None, _NOTHING)


def smaller(a: Any, b: Any) -> Any:
    if type(a) in _NUMBERS and type(b) in _NUMBERS:
        return a if a <= b else b if b < a else math.nan
    return _extreme("min", operator.lt, _filled(map(single, (a, b))), None, _NOTHING)


OF_TWO = {"max": larger, "min": smaller}


def _numbers(meter: Meter, name: str, given: tuple[Any, ...], fewest: int) -> list[Any]:
    if len(given) == 1 and is_a(given[0], "numpy.ndarray") and given[0].ndim > 0:
        numbers = [*_filled(given[0].tolist())]
    else:
        numbers = gather(meter, meter.loop(_values(meter, given)))[0]
    if len(numbers) < fewest:
        raise ValueError(f"{name} needs at least {fewest} value{'s' * (fewest > 1)}")
    meter.spend(len(numbers))
    return numbers


def _average(meter: Meter, numbers: list[Any]) -> Any:
    is_real = _NUMBERS.issuperset(map(type, numbers))
    added = math.fsum(meter.paced(numbers)) if is_real else total(meter, numbers[1:], numbers[0])
    return meter.check(added / len(numbers))


def mean(meter: Meter, *given: Any) -> Any:
    return _average(meter, _numbers(meter, "mean", given, 1))


def median(meter: Meter, *given: Any) -> Any:
    numbers = in_order(_numbers(meter, "median", given, 1), meter.each)
    if any(map(_is_nan, meter.paced(numbers))):
        return math.nan
    half, is_odd = divmod(len(numbers), 2)
    return numbers[half] if is_odd else meter.check((numbers[half - 1] + numbers[half]) / 2)


def stdev(meter: Meter, *given: Any) -> float:
    """Of a sample, as in a spreadsheet and in Python's `statistics`."""
    numbers = _numbers(meter, "stdev", given, 2)
    centre = _average(meter, numbers)
    squares = math.fsum((number - centre) ** 2 for number in meter.loop(numbers))
    return math.sqrt(squares / (len(numbers) - 1))


STATISTICS: dict[str, Any] = {
    "max": _extreme_by(max, operator.gt),
    "mean": mean,
    "median": median,
    "min": _extreme_by(min, operator.lt),
    "stdev": stdev,
    "sum": total,
}
