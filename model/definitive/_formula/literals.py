"""Values as text: exactly, for scripts, and briefly, for people."""

from __future__ import annotations

import math
from typing import Any

from definitive.values import UNDEFINED

_BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}"}


class NoLiteralError(ValueError):
    """No formula gives this value."""


def literal(value: Any) -> str:
    """A formula that gives exactly this value."""
    kind = type(value)
    if kind is str:
        return _quoted(value)
    if kind is int:
        # Python refuses to write very long integers in decimal.
        return repr(value) if value.bit_length() < 14_000 else hex(value)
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


def _quoted(text: str) -> str:
    quoted = repr(text)
    return f'"{quoted[1:-1]}"' if quoted[0] == "'" and '"' not in text else quoted


def brief(value: Any, width: int = 60) -> str:
    """Any value, on one line of at most `width` characters."""
    # Every item takes a character at least, so those beyond `width` would be cut anyway.
    head = value[:width] if type(value) in (str, list, tuple) else value
    try:
        text = repr(value) if type(value) is float else literal(head)
    except (NoLiteralError, RecursionError):
        text = " ".join(repr(head).split())
    return text if len(text) <= width else text[: width - 3] + "..."
