"""Values as text: exactly, for scripts, and briefly, for people."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any

from definitive._engine.limits import Meter
from definitive._engine.sizes import CONTAINERS, MAX_NESTING, weight
from definitive.values import UNDEFINED

_BRACKETS: dict[type, tuple[str, str]] = {list: ("[", "]"), tuple: ("(", ")"), set: ("{", "}")}
# A value up to this weight is printed whole in no time.
_LIGHT = 64
_MOST_BITS_IN_DECIMAL = 14_000


class NoLiteralError(ValueError):
    """No formula gives this value."""


def literal(value: Any) -> str:
    """A formula that gives exactly this value."""
    kind = type(value)
    if kind is str:
        return _quoted(value)
    if kind is int:
        return integer(value)
    if kind is float and not math.isfinite(value):
        return f'float("{value}")'
    if kind is complex:
        return f"complex({literal(value.real)}, {literal(value.imag)})"
    if kind in (bool, float, bytes, range) or value is None or value is UNDEFINED:
        return repr(value)
    if kind is dict:
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    if kind is frozenset or (kind is set and not value):
        return f"{kind.__name__}({literal(set(value)) if value else ''})"
    if kind in _BRACKETS:
        items = sorted(map(literal, value)) if kind is set else list(map(literal, value))
        comma = "," if kind is tuple and len(items) == 1 else ""
        return _BRACKETS[kind][0] + ", ".join(items) + comma + _BRACKETS[kind][1]
    raise NoLiteralError(kind.__name__)


def integer(value: int) -> str:
    """Python refuses to write very long integers in decimal."""
    return repr(value) if value.bit_length() < _MOST_BITS_IN_DECIMAL else hex(value)


def _quoted(text: str) -> str:
    quoted = repr(text)
    return f'"{quoted[1:-1]}"' if quoted[0] == "'" and '"' not in text else quoted


def brief(value: Any, width: int = 60) -> str:
    """Any value, on one line of at most `width` characters."""
    text = beginning(value, width, _line) if is_heavy(value) else _line(value)
    return text if len(text) <= width else text[: width - 3] + "..."


def _line(value: Any) -> str:
    try:
        return repr(value) if type(value) is float else literal(value)
    except (NoLiteralError, RecursionError):
        return " ".join(repr(value).split())


def is_heavy(value: Any) -> bool:
    return weight(value, _LIGHT) > _LIGHT


def beginning(value: Any, width: int, write: Callable[[Any], str] = repr) -> str:
    """Just more than `width` characters of a value's text, at no cost for the rest."""
    text = ""
    for piece in _pieces(value, lambda part: write(_head(part, width))):
        text += piece
        if len(text) > width:
            break
    return text


def _head(value: Any, width: int) -> Any:
    if type(value) is int and (bits := value.bit_length()) < _MOST_BITS_IN_DECIMAL:
        spare = max(int(bits * math.log10(2)) - width - 2, 0)
        return abs(value) // 10**spare * (-1 if value < 0 else 1)
    return value[:width] if type(value) in (str, bytes) else value


def printable(meter: Meter, value: Any, limit: str = "size") -> Any:
    """Pass on a value whose text is within a limit. Python would write it all before we saw."""
    if type(value) in CONTAINERS and is_heavy(value):
        length = 0
        for piece in meter.each(_pieces(value, repr)):
            length += len(piece)
            meter.require(limit, length)
    return value


def _pieces(value: Any, write: Callable[[Any], str], within: tuple[int, ...] = ()) -> Iterator[str]:
    """`repr(value)` bit by bit, with `write` for whatever is no container."""
    kind = type(value)
    if kind not in CONTAINERS or not value:
        yield write(value)
        return
    opening, closing = (
        ("frozenset({", "})") if kind is frozenset else _BRACKETS.get(kind, _BRACKETS[set])
    )
    yield opening
    if id(value) in within or len(within) > MAX_NESTING:
        yield "..." + closing
        return
    within = (*within, id(value))
    for place, item in enumerate(value.items() if kind is dict else value):
        if place:
            yield ", "
        if kind is dict:
            yield from _pieces(item[0], write, within)
            yield ": "
        yield from _pieces(item[1] if kind is dict else item, write, within)
    yield "," * (kind is tuple and len(value) == 1) + closing
