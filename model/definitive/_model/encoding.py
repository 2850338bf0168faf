"""Values as JSON. What JSON lacks is tagged: the tuple (1, 2) is {"tuple": [1, 2]}."""

from __future__ import annotations

import datetime as dt
import math
import sys
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any
from zoneinfo import ZoneInfo

from definitive._engine.node import Foreign
from definitive._notations import notation_named
from definitive.values import UNDEFINED, Failure, _failure_like

# A browser that keeps a saved model reads JSON numbers as floats, which are exact up to here.
_LARGEST_PLAIN_INTEGER = 2**53
# Other values are no larger than their text. A range is, and summing it cannot be interrupted.
_LONGEST_RANGE = 10_000_000
_ARRAY_KINDS = "biufcU"


class UnsavableError(ValueError):
    """The argument names the kind of value that cannot be written."""


def _each(items: Any) -> list[Any]:
    return [encode(item) for item in items]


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

    kind = np.dtype(dtype)
    if kind.kind not in _ARRAY_KINDS:
        raise ValueError(f"arrays of {dtype} cannot be loaded")
    # The width of text is taken from the items, so that a file cannot ask for a vast one.
    return np.array(decode(items), dtype=str if kind.kind == "U" else kind).reshape(shape)


# For each type: how to write it, and how to read that back. Its tag is its name.
_CODECS: dict[type, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    int: (hex, lambda text: int(text, 16)),
    float: (repr, float),
    complex: (lambda z: _each([z.real, z.imag]), lambda parts: complex(*decode(parts))),
    bytes: (bytes.hex, bytes.fromhex),
    tuple: (_each, lambda items: tuple(decode(items))),
    set: (lambda items: sorted(_each(items), key=repr), lambda items: set(decode(items))),
    frozenset: (lambda items: sorted(_each(items), key=repr), lambda s: frozenset(decode(s))),
    dict: (lambda table: _each(map(list, table.items())), lambda pairs: dict(decode(pairs))),
    range: (lambda r: _each(_bounds(r)), lambda parts: range(*_bounds(range(*decode(parts))))),
    Decimal: (str, Decimal),
    Fraction: (lambda f: _each(f.as_integer_ratio()), lambda p: Fraction(*map(int, decode(p)))),
    dt.date: (dt.date.isoformat, dt.date.fromisoformat),
    dt.time: (dt.time.isoformat, dt.time.fromisoformat),
    dt.datetime: (_moment, lambda parts: _from_moment(*parts)),
    dt.timedelta: (lambda t: [t.days, t.seconds, t.microseconds], lambda t: dt.timedelta(*t)),
    Failure: (
        lambda failure: [failure.origin, type(failure.cause).__name__, str(failure.cause)],
        lambda parts: _failure_like(*parts),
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


def decode(data: Any) -> Any:
    if isinstance(data, list):
        return [decode(item) for item in data]
    if not isinstance(data, dict):
        return data
    if len(data) != 1 or not data.keys() <= _READERS.keys():
        raise ValueError(f"{', '.join(data)[:40]!r} is not a known kind of value")
    [(tag, content)] = data.items()
    return _READERS[tag](content)
