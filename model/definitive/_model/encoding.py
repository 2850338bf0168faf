"""Values as JSON. What JSON lacks is tagged: the tuple (1, 2) is {"tuple": [1, 2]}."""

from __future__ import annotations

import datetime as dt
import math
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from definitive._engine.node import Foreign
from definitive._engine.sizes import require_spread
from definitive._formula.literals import brief
from definitive._formula.operators import in_order
from definitive._notations import notation_named
from definitive.values import UNDEFINED, Failure, _failure_like

# A browser that keeps a saved model reads JSON numbers as floats, which are exact up to here.
_LARGEST_PLAIN_INTEGER = 2**53
# Other values are no larger than their text. A range is, and summing it cannot be interrupted.
_LONGEST_RANGE = 10_000_000
_ARRAY_KINDS = "biufcU"
_DTYPE = re.compile(rf"[<>|=]?[{_ARRAY_KINDS}]\d{{0,9}}")
# Bounds on what a short text could otherwise make vast, or very slow to work with.
_MOST_DIGITS, _MOST_PADDING, _MOST_CLASHES, _LONGEST_MESSAGE = 10_000, 10_000_000, 1_000_000, 2_000
# These do their own arithmetic, which no limit watches.
UNMETERED = frozenset({"array", "scalar", "decimal", "fraction"})


class UnsavableError(ValueError):
    """The argument names the kind of value that cannot be written."""


def _each(items: Any) -> list[Any]:
    return [encode(item) for item in items]


def _members(items: Any) -> list[Any]:
    """In a fixed order, so that equal models are saved as equal files."""
    return in_order(_each(items), key=repr)


def _items(data: Any, *kinds: type) -> list[Any]:
    """The values in a list, which are of these kinds if any are given."""
    if not isinstance(data, list):
        raise ValueError(f"a list is needed, not {brief(data, 40)}")
    items = [decode(item) for item in data]
    if kinds and not all(type(item) in kinds for item in items):
        raise ValueError(f"{brief(data, 40)} holds the wrong kind of value")
    return items


def _hashed(kind: type, data: Any) -> Any:
    items = _items(data, list) if kind is dict else _items(data)
    require_spread([pair[0] for pair in items] if kind is dict else items, _MOST_CLASHES)
    return kind(item for item in items)  # A generator lets other threads run.


def _modest(number: Any) -> Any:
    if isinstance(number, Decimal):
        digits = len(number.as_tuple().digits) + abs(number.adjusted())
    else:
        digits = number.bit_length() // 4
    if digits > _MOST_DIGITS:
        raise UnsavableError(f"number of more than {_MOST_DIGITS:,} digits")
    return number


def _failure(data: Any) -> Failure:
    return _failure_like(*(part[:_LONGEST_MESSAGE] for part in _items(data, str)))


def _range(parts: Any) -> range:
    return range(*map(_modest, _items(parts, int)))


def _bounds(numbers: range) -> tuple[int, int, int]:
    if numbers[_LONGEST_RANGE:]:
        raise UnsavableError(f"range of more than {_LONGEST_RANGE:,} numbers")
    return numbers.start, numbers.stop, numbers.step


def _moment(moment: dt.datetime) -> list[str | None]:
    return [moment.isoformat(), getattr(moment.tzinfo, "key", None)]


def _from_moment(text: str, zone: str | None) -> dt.datetime:
    moment = dt.datetime.fromisoformat(text)
    return moment.astimezone(ZoneInfo(zone)) if zone else moment


def _from_array(dtype: str, shape: list[int], items: list[Any]) -> Any:
    import numpy as np  # Only a model that holds an array pays for this import.

    if not _DTYPE.fullmatch(dtype):
        raise ValueError(f"arrays of {dtype:.40} cannot be loaded")
    if "U" not in dtype:
        return np.array(_items(items, bool, int, float, complex), dtype=dtype).reshape(shape)
    # The width of text is taken from the items, so that a file cannot ask for a vast one.
    lengths = [len(text) for text in _items(items, str)]
    if max(lengths, default=0) * len(lengths) > 100 * (sum(lengths) + len(lengths)) + _MOST_PADDING:
        raise ValueError("one text in this array is far longer than the rest")
    return np.array(items, dtype=str).reshape(shape)


# For each type: how to write it, and how to read that back. Its tag is its name.
_CODECS: dict[type, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    int: (hex, lambda text: int(text, 16)),
    float: (repr, float),
    complex: (lambda z: _each([z.real, z.imag]), lambda parts: complex(*_items(parts, int, float))),
    bytes: (bytes.hex, bytes.fromhex),
    tuple: (_each, lambda items: tuple(_items(items))),
    set: (_members, partial(_hashed, set)),
    frozenset: (_members, partial(_hashed, frozenset)),
    dict: (lambda table: _each(map(list, table.items())), partial(_hashed, dict)),
    range: (
        lambda r: _each(_bounds(r)),
        lambda parts: range(*_bounds(_range(parts))),
    ),
    Decimal: (lambda d: str(_modest(d)), lambda text: _modest(Decimal(text))),
    Fraction: (
        lambda f: _each(map(_modest, f.as_integer_ratio())),
        lambda parts: Fraction(*map(_modest, _items(parts, int))),
    ),
    dt.date: (dt.date.isoformat, dt.date.fromisoformat),
    dt.time: (dt.time.isoformat, dt.time.fromisoformat),
    dt.datetime: (_moment, lambda parts: _from_moment(*parts)),
    dt.timedelta: (lambda t: [t.days, t.seconds, t.microseconds], lambda t: dt.timedelta(*t)),
    Failure: (
        lambda failure: [failure.origin, type(failure.cause).__name__, str(failure.cause)],
        _failure,
    ),
}
_READERS: dict[str, Callable[[Any], Any]] = {
    **{kind.__name__.lower(): read for kind, (_, read) in _CODECS.items()},
    "written": lambda parts: notation_named(parts[0]).value(parts[1]),
    "undefined": lambda _: UNDEFINED,
    "array": lambda parts: _from_array(*parts),
    "scalar": lambda parts: _from_array(*parts)[()],
}


def encode(value: Any) -> Any:
    kind = type(value)
    if value is None or kind is bool or kind is str:
        return value
    if kind is int and abs(value) <= _LARGEST_PLAIN_INTEGER:
        return value
    if kind is float and math.isfinite(value):
        return value
    if kind is list:
        return _each(value)
    if value is UNDEFINED:
        return {"undefined": None}
    if kind in _CODECS:
        return {kind.__name__.lower(): _CODECS[kind][0](value)}
    if isinstance(value, Foreign):
        with suppress(ValueError):
            return {"written": [value.notation, value.written()]}
    np = sys.modules.get("numpy")
    from_numpy = np and (kind is np.ndarray or isinstance(value, np.generic))
    if from_numpy and value.dtype.kind in _ARRAY_KINDS and value.dtype.char not in "gG":
        parts = [value.dtype.str, list(value.shape), _each(value.ravel().tolist())]
        return {"scalar" if np and isinstance(value, np.generic) else "array": parts}
    raise UnsavableError(kind.__name__)


def tags_in(data: Any) -> set[str]:
    """The kinds of tagged value in some JSON."""
    tags: set[str] = set()
    waiting = [data]
    while waiting:
        if isinstance(part := waiting.pop(), dict):
            tags.update(part)
            waiting += part.values()
        elif isinstance(part, list):
            waiting += part
    return tags


def decode(data: Any) -> Any:
    if isinstance(data, list):
        return [decode(item) for item in data]
    if not isinstance(data, dict):
        return data
    if len(data) != 1 or not data.keys() <= _READERS.keys():
        raise ValueError(f"{', '.join(data)[:40]!r} is not a known kind of value")
    [(tag, content)] = data.items()
    return _READERS[tag](content)
