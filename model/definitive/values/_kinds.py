"""What a kind of value is, and the questions that can be asked of any value.

Each kind has one entry, most of them in `_standard.py`. To support a new kind, add an entry.
"""

from __future__ import annotations

import datetime as dt
import math
import sys
from collections.abc import Callable, Collection, Container
from dataclasses import dataclass, fields, is_dataclass, replace
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from types import FunctionType
from typing import Any, ClassVar

from definitive.values._columns import WholeColumn
from definitive.values._faults import FAULTS, Flawed

# Python walks nested values and formulas by recursion, so this limit cannot be raised.
MAX_NESTING = 100
# A name is copied into every message, frame and path that mentions it.
MAX_NAME = 1_000
# Python's own code lets no other thread run, so it is given this many items at a time.
BATCH = 10_000
# Values of these types have no parts, never change, and take next to no memory.
SCALARS = frozenset({bool, int, float, type(None)})
ATOMS = SCALARS | FAULTS | {complex, str, bytes, range}
UNCHANGING = ATOMS | {dt.date, dt.datetime, dt.time, dt.timedelta, Decimal, Fraction}
TUPLES = frozenset({tuple, Flawed, WholeColumn})
CONTAINERS = TUPLES | {list, set, frozenset, dict}
_NOT_BY_VALUE: tuple[object, ...] = (None, object.__hash__)
_ITEMS_SAMPLED, _LEVELS_SAMPLED = 32, 6
# The bytes in a number or a word, near enough.
_SLIGHT = 32
_NUMBERS, _LONGEST_NO_COLUMN = frozenset({bool, int, float}), 16


class UnwritableError(ValueError):
    """A value has no saved form, or no literal. The argument names its kind."""


class Foreign:
    """A value that only one notation has, such as an EDEN pointer."""

    __slots__ = ()

    notation: ClassVar[str]
    # For each notation, the function that makes a value again from what `written` gave.
    readers: ClassVar[dict[str, Callable[[str], Any]]] = {}

    def written(self) -> str:
        """The text from which its notation can make it again, or else a ValueError."""
        raise NotImplementedError

    def call(self, graph: Any, arguments: list[Any]) -> Any:
        """Call it from a formula of another notation."""
        raise TypeError(f"{self!r} is no function, so it cannot be called")


def _unwritable(value: Any) -> Any:
    raise UnwritableError(type(value).__name__)


def _attributes(value: Any) -> list[Any]:
    if is_dataclass(value) and not isinstance(value, type):
        return [getattr(value, field.name, None) for field in fields(value)]
    return list(getattr(value, "__dict__", {}).values())


def _look_alike(old: Any, new: Any) -> bool:
    """`==` is not enough: 1.5 equals 1.50 as a Decimal, and a record may compare only its key."""
    if (old == new) is not True or not same(_attributes(old), _attributes(new)):
        return False
    return repr(old) == object.__repr__(old) or repr(old) == repr(new)


@dataclass(frozen=True, kw_only=True, slots=True)
class Kind:
    """How one kind of value is compared, copied, measured, saved and written.

    The defaults suit an object of which nothing is known.
    """

    # For `same`, given two distinct objects of one type.
    same: Callable[[Any, Any], bool] = _look_alike
    # Given a value and a `Copier`: its copy, where the usual ways would not do.
    copy: Callable[[Any, Any], Any] | None = None
    # The values inside it; then its own share of `limits.size`, and its own bytes.
    parts: Callable[[Any], Collection[Any]] = _attributes
    weight: Callable[[Any], int] = lambda _: 0
    memory: Callable[[Any], int] = sys.getsizeof
    # Its saved form is {tag: write(value)}, from which `read` makes it again.
    tag: str = ""
    write: Callable[[Any], Any] = _unwritable
    read: Callable[[Any], Any] = _unwritable
    # A formula that gives exactly this value.
    literal: Callable[[Any], str] = _unwritable
    # What people are shown in place of that, if it would not help them.
    short: Callable[[Any], str] | None = None


class _Kinds(dict[type, Kind]):
    def __missing__(self, cls: type) -> Kind:
        names = _lineage(cls)
        if family := next((kind for name, kind in FAMILIES.items() if name in names), None):
            self[cls] = family
        elif base := next(
            (b for b in (*CONTAINERS - TUPLES, tuple, str, bytes) if issubclass(cls, b)), None
        ):
            # A subclass compares as its base does, but could not be made again from its contents.
            weight = Kind().weight if base in CONTAINERS else len
            self[cls] = replace(self[base], weight=weight, write=_unwritable, literal=_unwritable)
        else:
            self[cls] = Kind()
        return self[cls]


KINDS = _Kinds()
"""The kind of each type."""

FAMILIES: dict[str, Kind] = {}
"""Kinds that cover a class and its subclasses. They go by name, so NumPy need not be loaded."""


def is_a(value: Any, *names: str) -> bool:
    """Whether it is of one of these classes, such as "pandas.Series", which need not be loaded."""
    return not _lineage(type(value)).isdisjoint(names)  # type: ignore[arg-type]


@lru_cache(maxsize=256)
def _lineage(cls: type) -> frozenset[str]:
    return frozenset(f"{base.__module__.partition('.')[0]}.{base.__name__}" for base in cls.__mro__)


def is_mutable(value: Any) -> bool:
    """Whether it could be changed in place."""
    if type(value) in ATOMS or isinstance(value, type | FunctionType | Enum | Foreign):
        return False
    return type(value).__hash__ in _NOT_BY_VALUE or bool(_attributes(value))


def same(old: Any, new: Any) -> bool:
    """Whether no formula could tell the two apart: 1 is not 1.0 or True, and NaN is NaN."""
    cls = type(old)
    if cls is not type(new):
        return False
    if cls is int or cls is str or cls is bool:
        return old == new  # type: ignore[no-any-return]
    if cls is float:
        if old == new:
            return old != 0 or math.copysign(1, old) == math.copysign(1, new)
        return math.isnan(old) and math.isnan(new)
    if old is new:
        return True
    try:
        return KINDS[cls].same(old, new)
    except Exception:
        return False  # To call it changed costs only a recomputation.


def weight(value: Any, most: float, per_item: int = 1) -> float:
    """The items and characters in a value. A part that it holds twice counts twice, as in print.

    In a text that is inside it, `per_item` characters count as one item.
    Counting stops soon after `most`. A value that is nested too deeply weighs infinitely much.
    """
    if type(value) is str:
        return len(value)
    if (type(value) is tuple or type(value) is list) and len(value) <= BATCH:
        for item in value:  # Most are flat, and hold only small numbers.
            if type(item) not in SCALARS or (type(item) is int and item.bit_length() >= 64):
                break
        else:
            return len(value)
    size = 0
    level = [value]
    for _ in range(MAX_NESTING):
        inside: list[Any] = []
        for item in level:
            cls = type(item)
            if cls is int:
                size += item.bit_length() >> 6
            elif cls is str:
                size += len(item) // per_item
            elif cls not in SCALARS:
                kind = KINDS[cls]
                size += kind.weight(item)
                if size > most:
                    return size
                if cls in CONTAINERS:
                    inside += kind.parts(item)
        if not inside or size > most:
            return size
        level = inside
    return math.inf


def footprint(value: Any, seen: set[int], known: Container[int] = (), depth: int = 0) -> int:
    """The bytes in a value, judged from a few of its parts, less those whose ids are given."""
    if id(value) in seen or id(value) in known:
        return 0
    seen.add(id(value))
    if type(value) is tuple and (length := len(value)) > _LONGEST_NO_COLUMN:
        # Most columns of a table are of numbers, and they are weighed at every change.
        first, middle, last = value[0], value[length // 2], value[-1]
        if {type(first), type(middle), type(last)} <= _NUMBERS and abs(middle) < 1e18 > abs(last):
            return value.__sizeof__() + (0 if middle is last else length * last.__sizeof__())
    kind = KINDS[type(value)]
    parts: Any = kind.parts(value) if depth < _LEVELS_SAMPLED else ()
    if len(parts) == 0:
        return kind.memory(value)
    step, inside = len(parts) // (_ITEMS_SAMPLED >> depth or 1) | 1, 0
    if step > 1:
        parts = parts[::step] if isinstance(parts, tuple) else list(islice(parts, 0, None, step))
    for part in parts:
        if step == 1 and (type(part) in SCALARS or (type(part) is str and len(part) < _SLIGHT)):
            inside += _SLIGHT
        elif type(part) is float:
            inside += 0 if part is parts[-1] else part.__sizeof__()
        elif id(part) not in seen:
            inside += footprint(part, seen, known, depth + 1)
    return kind.memory(value) + step * inside


def literal(value: Any) -> str:
    """A formula that gives exactly this value, or else an `UnwritableError`."""
    return KINDS[type(value)].literal(value)


def encode(value: Any) -> Any:
    """A value as JSON. What JSON lacks is tagged: the tuple (1, 2) is {"tuple": [1, 2]}."""
    cls = type(value)
    # A browser that keeps a saved model reads JSON numbers as floats, exact up to 2**53.
    is_plain = (cls is int and abs(value) <= 2**53) or (cls is float and math.isfinite(value))
    if is_plain or value is None or cls is bool or cls is str:
        return value
    content = KINDS[cls].write(value)
    return content if cls is list else {KINDS[cls].tag: content}


READERS: dict[str, Callable[[Any], Any]] = {}


def decode(data: Any) -> Any:
    if isinstance(data, list):
        return [decode(item) for item in data]
    if not isinstance(data, dict):
        return data
    if len(data) != 1 or not data.keys() <= READERS.keys():
        raise ValueError(f"{', '.join(data)[:40]!r} is not a known kind of value")
    [(tag, content)] = data.items()
    return READERS[tag](content)


def register_kind(of: type | str, **entry: Any) -> None:
    """Add the entry for one type, or for the family of the class with this name."""
    kind = Kind(**entry)
    (FAMILIES if isinstance(of, str) else KINDS)[of] = kind  # type: ignore[index]
    if kind.tag:
        READERS[kind.tag] = kind.read


def with_blanks(items: Any) -> Any:
    """The same items. Those of a pandas Series have None for each that is missing."""
    if type(items) in CONTAINERS or not is_a(items, "pandas.Series") or not items.hasnans:
        return items
    return items.astype(object).where(items.notna(), None)
