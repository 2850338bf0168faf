"""Values as text for people: short, and at no cost for the part that is left out."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches
from itertools import islice
from typing import Any

from definitive.values._kinds import (
    CONTAINERS,
    KINDS,
    MAX_NESTING,
    TUPLES,
    UnwritableError,
    literal,
    weight,
)

_BRACKETS: dict[type, tuple[str, str]] = {
    list: ("[", "]"),
    **dict.fromkeys(TUPLES, ("(", ")")),
    frozenset: ("frozenset({", "})"),
}
_MOST_NAMES_COMPARED = 5_000
# A value up to this weight is printed whole in no time.
_LIGHT = 64
_MOST_BITS_IN_DECIMAL = 14_000
_LONGEST_COMPLAINT = 1_000


def integer(value: int) -> str:
    """An integer as text. A very long one is hexadecimal, since Python refuses it in decimal."""
    return repr(value) if value.bit_length() < _MOST_BITS_IN_DECIMAL else hex(value)


def quoted(text: str) -> str:
    written = repr(text)
    return f'"{written[1:-1]}"' if written[0] == "'" and '"' not in text else written


def brief(value: Any, width: int = 60) -> str:
    """Any value, on one line of at most `width` characters."""
    text = beginning(value, width, _line) if is_heavy(value) else _line(value)
    return text if len(text) <= width else text[: width - 3] + "..."


def _line(value: Any) -> str:
    try:
        return (KINDS[type(value)].short or literal)(value)
    except (UnwritableError, RecursionError):
        return " ".join(repr(value).split())


def is_heavy(value: Any) -> bool:
    return weight(value, _LIGHT) > _LIGHT


def beginning(value: Any, width: int, write: Callable[[Any], str] = repr) -> str:
    """Just more than `width` characters of a value's text, at no cost for the rest."""
    text = ""
    for piece in pieces(value, lambda part: write(_head(part, width))):
        text += piece
        if len(text) > width:
            break
    return text


def _head(value: Any, width: int) -> Any:
    if type(value) is int and (bits := value.bit_length()) < _MOST_BITS_IN_DECIMAL:
        spare = max(int(bits * math.log10(2)) - width - 2, 0)
        return abs(value) // 10**spare * (-1 if value < 0 else 1)
    return value[:width] if type(value) in (str, bytes) else value


def pieces(value: Any, write: Callable[[Any], str], within: tuple[int, ...] = ()) -> Iterator[str]:
    """`repr(value)` bit by bit, with `write` for whatever is no container."""
    kind = type(value)
    if kind not in CONTAINERS or not value:
        yield write(value)
        return
    opening, closing = _BRACKETS.get(kind, ("{", "}"))
    yield opening
    if id(value) in within or len(within) > MAX_NESTING:
        yield "..." + closing
        return
    within = (*within, id(value))
    for place, item in enumerate(value.items() if kind is dict else value):
        if place:
            yield ", "
        if kind is dict:
            yield from pieces(item[0], write, within)
            yield ": "
        yield from pieces(item[1] if kind is dict else item, write, within)
    yield "," * (opening == "(" and len(value) == 1) + closing


def shortened(cause: Exception) -> Exception:
    """Python's own errors quote the whole of a value, which would be printed again at each look."""
    if type(cause) in (KeyError, ValueError):
        long = weight(cause.args, _LONGEST_COMPLAINT) > _LONGEST_COMPLAINT
        if long and isinstance(text := cause.args[0], str):
            cause.args = (text[: _LONGEST_COMPLAINT // 2] + "...",)
        elif long:
            cause.args = ("a long value",)
    return cause


def in_words(name: str) -> str:
    """A name as a label, as param makes one. A single letter, such as r, keeps its case."""
    words = name.replace("_", " ").strip() or name
    return words[0].upper() + words[1:] if len(words) > 1 else words


def nearest(name: str, known: Iterable[str], cutoff: float = 0.8) -> str | None:
    """The known name of which this is likeliest to be a misspelling, if any is close."""
    others = [other for other in islice(known, _MOST_NAMES_COMPARED) if other != name]
    letters = sorted(name.lower())
    jumbled = [other for other in others if len(other) > 2 and sorted(other.lower()) == letters]
    return next(iter(get_close_matches(name, others, n=1, cutoff=cutoff) or jumbled), None)
