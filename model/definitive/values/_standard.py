"""The entries for Python's own kinds of value, for faults, and for the notations' values."""

from __future__ import annotations

import datetime as dt
import marshal
import math
import sys
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import partial
from heapq import merge
from itertools import chain, compress, islice
from operator import is_not
from typing import Any
from zoneinfo import ZoneInfo

from definitive.errors import LimitError
from definitive.values._faults import UNDEFINED, Failure, _failure_like
from definitive.values._kinds import (
    BATCH,
    KINDS,
    SCALARS,
    TUPLES,
    Foreign,
    UnwritableError,
    decode,
    encode,
    literal,
    register_kind,
    same,
    weight,
)
from definitive.values._text import brief, integer, quoted

# Bounds on what a short text could otherwise make vast, or very slow to work with.
_LONGEST_RANGE, _MOST_DIGITS, _MOST_CLASHES, _LONGEST_MESSAGE = 10_000_000, 10_000, 1_000_000, 2_000
# What a notation's code takes once it is compiled, near enough.
BYTES_PER_CHARACTER = 200
_SHORT_TUPLE = 16


def each(items: Iterable[Any]) -> list[Any]:
    return [encode(item) for item in items]


def items_of(data: Any, *types: type) -> list[Any]:
    """The values in a saved list, which are of these types if any are given."""
    if not isinstance(data, list):
        raise ValueError(f"a list is needed, not {brief(data, 40)}")
    items = [decode(item) for item in data]
    if types and not all(type(item) in types for item in items):
        raise ValueError(f"{brief(data, 40)} holds the wrong kind of value")
    return items


# Numbers and text


def _modest(number: Any) -> Any:
    if isinstance(number, Decimal):
        digits = len(number.as_tuple().digits) + abs(number.adjusted())
    else:
        digits = number.bit_length() // 4
    if digits > _MOST_DIGITS:
        raise UnwritableError(f"number of more than {_MOST_DIGITS:,} digits")
    return number


def _ends(numbers: range) -> Iterable[int]:
    if numbers[_LONGEST_RANGE:]:
        raise UnwritableError(f"range of more than {_LONGEST_RANGE:,} numbers")
    return map(_modest, (numbers.start, numbers.stop, numbers.step))


def _range_weight(numbers: range) -> int:
    """Whatever uses a range works through all of its numbers."""
    widest = max(abs(numbers.start), abs(numbers.stop), abs(numbers.step)).bit_length() >> 6
    return max((numbers.stop - numbers.start) // numbers.step, 1) * (1 + widest)


register_kind(type(None), literal=repr)
register_kind(bool, literal=repr)
register_kind(int, tag="int", write=hex, read=lambda text: int(text, 16), literal=integer)
register_kind(
    float,
    tag="float",
    write=repr,
    read=float,
    literal=lambda number: repr(number) if math.isfinite(number) else f'float("{number}")',
    short=repr,
)
register_kind(
    complex,
    same=lambda old, new: same(old.real, new.real) and same(old.imag, new.imag),
    tag="complex",
    write=lambda number: each([number.real, number.imag]),
    read=lambda parts: complex(*items_of(parts, int, float)),
    literal=lambda number: f"complex({literal(number.real)}, {literal(number.imag)})",
)
register_kind(
    Decimal,
    tag="decimal",
    write=lambda number: str(_modest(number)),
    read=lambda text: _modest(Decimal(text)),
)
register_kind(
    Fraction,
    same=lambda old, new: old == new,
    weight=lambda number: sum(part.bit_length() for part in number.as_integer_ratio()) >> 6,
    tag="fraction",
    write=lambda number: each(map(_modest, number.as_integer_ratio())),
    read=lambda parts: Fraction(*map(_modest, items_of(parts, int))),
)
register_kind(
    range,
    weight=_range_weight,
    tag="range",
    write=lambda numbers: each(_ends(numbers)),
    read=lambda parts: range(*_ends(range(*map(_modest, items_of(parts, int))))),
    literal=repr,
)
register_kind(str, weight=len, literal=quoted)
register_kind(
    bytes,
    same=lambda old, new: old == new,
    weight=len,
    tag="bytes",
    write=bytes.hex,
    read=bytes.fromhex,
    literal=repr,
)

# Dates and times


def _moment(text: str, zone: str | None) -> dt.datetime:
    moment = dt.datetime.fromisoformat(text)
    return moment.astimezone(ZoneInfo(zone)) if zone else moment


def _moment_literal(moment: dt.datetime) -> str:
    if moment.fold or not isinstance(moment.tzinfo, dt.timezone | None):
        raise UnwritableError("time with a zone")
    plain = repr(moment.replace(tzinfo=None))
    if (offset := moment.utcoffset()) is None:
        return plain
    return f"{plain[:-1]}, tzinfo=datetime.timezone({offset!r}))"


register_kind(
    dt.date, tag="date", write=dt.date.isoformat, read=dt.date.fromisoformat, literal=repr
)
register_kind(dt.time, tag="time", write=dt.time.isoformat, read=dt.time.fromisoformat)
register_kind(
    dt.datetime,
    tag="datetime",
    write=lambda moment: [moment.isoformat(), getattr(moment.tzinfo, "key", None)],
    read=lambda parts: _moment(*parts),
    literal=_moment_literal,
)
register_kind(
    dt.timedelta,
    tag="timedelta",
    write=lambda span: [span.days, span.seconds, span.microseconds],
    read=lambda parts: dt.timedelta(*parts),
    literal=repr,
)

# Containers


def in_order(items: Iterable[Any], pace: Callable[[Any], Any] = iter, **options: Any) -> list[Any]:
    """`sorted`, in steps that are short enough for other threads to wait for."""
    items = list(items)
    if len(items) <= 2 * BATCH:
        return sorted(items, **options)
    starts = pace(range(0, len(items), 2 * BATCH))
    runs = [sorted(items[start : start + 2 * BATCH], **options) for start in starts]
    return list(pace(merge(*runs, **options)))


def require_spread(keys: Collection[Any], most: float = _MOST_CLASHES) -> Collection[Any]:
    """Refuse keys of which many have equal hashes: Python compares every pair of those."""
    counts: Counter[int] = Counter()
    hashes = map(hash, keys)
    for _ in range(0, len(keys), BATCH):
        counts.update(islice(hashes, BATCH))
    if len(counts) < len(keys):
        pairs = sum(count * (count - 1) // 2 for count in counts.values())
        if pairs * (1 + min(weight(keys, most), most) / len(keys) / 8) > most + len(keys):
            raise LimitError(
                "Too many of these keys have equal hashes, which makes a set or a dict very slow. "
                "Use a list."
            )
    return keys


def _same_items(old: Any, new: Any) -> bool:
    if len(old) != len(new):
        return False
    # A list is often an edited copy, which shares most of its items.
    pairs = compress(zip(old, new, strict=True), map(is_not, old, new))
    return all(same(before, after) for before, after in pairs)


def _same_tuples(old: Any, new: Any) -> bool:
    """A long one is often a table's column, which has either changed by its end or not at all."""
    if len(old) == len(new) > _SHORT_TUPLE:
        if not same(old[-1], new[-1]):
            return False
        # Unlike ==, marshal tells 1 from 1.0, and 0.0 from -0.0.
        is_flat = same(old[1], new[1]) and SCALARS.issuperset(map(type, chain(old, new)))
        if is_flat and marshal.dumps(old, 2) == marshal.dumps(new, 2):
            return True
    return _same_items(old, new)


def _same_members(old: Any, new: Any) -> bool:
    members = {member: member for member in new}
    return bool(old == new) and all(same(member, members[member]) for member in old)


def _hashed(cls: type, data: Any) -> Any:
    items = items_of(data, list) if cls is dict else items_of(data)
    require_spread([pair[0] for pair in items] if cls is dict else items)
    return cls(item for item in items)  # A generator lets other threads run.


def _listed(items: Iterable[Any]) -> str:
    return ", ".join(map(literal, items))


def _members(items: Iterable[Any]) -> str:
    return "{" + ", ".join(sorted(map(literal, items))) + "}"


def _keys_and_values(table: dict[Any, Any]) -> list[Any]:
    return [*table, *table.values()]


_container = partial(register_kind, parts=lambda items: items, weight=len)
# Members are written in a fixed order, so that equal models are saved as equal files.
_set = partial(
    _container, same=_same_members, write=lambda s: in_order(each(require_spread(s)), key=repr)
)

register_kind(
    deque,
    same=lambda a, b: a.maxlen == b.maxlen and _same_items(a, b),
    parts=lambda items: items,
)
_container(list, same=_same_items, write=each, literal=lambda items: f"[{_listed(items)}]")
_container(
    tuple,
    same=_same_tuples,
    tag="tuple",
    write=each,
    read=lambda items: tuple(items_of(items)),
    literal=lambda items: f"({_listed(items)}{',' * (len(items) == 1)})",
)
KINDS.update(dict.fromkeys(TUPLES, KINDS[tuple]))
_set(set, tag="set", read=partial(_hashed, set), literal=lambda s: _members(s) if s else "set()")
_set(
    frozenset,
    tag="frozenset",
    read=partial(_hashed, frozenset),
    literal=lambda items: f"frozenset({_members(items) if items else ''})",
)
_container(
    dict,
    same=lambda old, new: _same_items(_keys_and_values(old), _keys_and_values(new)),
    parts=_keys_and_values,
    tag="dict",
    write=lambda table: each([key, table[key]] for key in require_spread(table)),
    read=partial(_hashed, dict),
    literal=lambda t: "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in t.items()) + "}",
)

# Faults, and the notations' values


def _written(value: Foreign) -> list[str]:
    try:
        return [value.notation, value.written()]
    except ValueError:
        raise UnwritableError(type(value).__name__) from None


def _code_length(value: Foreign) -> int:
    with suppress(ValueError):
        return 0 if isinstance(value, str) else len(value.written())
    return 0


def _from_written(notation: str, text: str) -> Any:
    if notation not in Foreign.readers:
        raise ValueError(f"there is no notation called {notation!r:.40}")
    return Foreign.readers[notation](text)


register_kind(
    type(UNDEFINED), tag="undefined", write=lambda _: None, read=lambda _: UNDEFINED, literal=repr
)
register_kind(
    Failure,
    same=lambda old, new: old == new,
    parts=lambda _: (),
    memory=lambda _: 500,  # With its cause, whose message has been cut short.
    tag="failure",
    write=lambda failure: [failure.origin, type(failure.cause).__name__, str(failure.cause)],
    read=lambda parts: _failure_like(*(part[:_LONGEST_MESSAGE] for part in items_of(parts, str))),
)
register_kind(
    "definitive.Foreign",
    same=lambda old, new: old == new,
    parts=lambda _: (),
    weight=lambda value: len(value) if isinstance(value, str) else _code_length(value) >> 4,
    memory=lambda value: sys.getsizeof(value) + _code_length(value) * BYTES_PER_CHARACTER,
    tag="written",
    write=_written,
    read=lambda parts: _from_written(*parts),
)
