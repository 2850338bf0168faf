"""All that may follow a dot in a formula, besides a column or a part's member. It is a closed list.

Every method takes the meter and then its subject, and has no side effect.
"""

from __future__ import annotations

import datetime as dt
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from definitive._formula.runtime.cells import absent, column_of, sound, whole
from definitive._formula.runtime.library import Function, is_array
from definitive._formula.runtime.operators import gather, listed
from definitive._limits.meter import Meter
from definitive.values._kinds import is_a
from definitive.values._rows import Rows
from definitive.values._text import is_heavy, quoted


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


INDEXED_PLAINLY = frozenset({dict, list, range, str, tuple})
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


def _needs(name: str, kind: str, subject: Any, remedy: str = "") -> TypeError:
    return TypeError(f".{name}() needs {kind}, not {type(subject).__name__}{remedy}")


def _of_dict(name: str) -> Function:
    def method(meter: Meter, subject: Any, /, *arguments: Any) -> Any:
        if not isinstance(subject, dict):
            raise _needs(name, "a dict", subject)
        found = getattr(subject, name)(*arguments)
        return found if name == "get" else listed(meter, meter.loop(found))

    return method


def _of_array(name: str) -> Function:
    def method(meter: Meter, subject: Any, /, axis: int | None = None) -> Any:
        if not is_array(subject):
            raise _needs(name, "an array or a Series", subject, f". Write {name}(...) around it")
        meter.tick()
        found = getattr(subject, name)(**({} if axis is None else {"axis": axis}))
        return found.item() if is_a(found, "numpy.number", "numpy.bool") else found

    return method


def _date(meter: Meter, subject: Any) -> dt.date:
    if not isinstance(subject, dt.date):
        raise _needs("date", "a date", subject)
    return dt.date(subject.year, subject.month, subject.day)


def _weekday(meter: Meter, subject: Any) -> int:
    if not isinstance(subject, dt.date):
        raise _needs("weekday", "a date", subject)
    return subject.weekday()


OF_TEXT: dict[str, Function] = {n: _method(n) for n in (*_GROWTH, *_OTHER_METHODS.split())}
METHODS = (
    OF_TEXT
    | {name: _of_dict(name) for name in ("get", "items", "keys", "values")}
    | {name: _of_array(name) for name in ("max", "mean", "min", "sum")}
    | {"date": _date, "weekday": _weekday}
)
_PARTS: dict[type, tuple[str, ...]] = {
    dt.date: ("year", "month", "day"),
    dt.datetime: ("hour", "minute", "second"),
    dt.timedelta: ("days", "seconds"),
}


def column_in(meter: Meter, rows: Rows, key: str) -> Any:
    return column_of(meter, f"table[{quoted(key)}]", rows[key])


def indexable(meter: Meter, subject: Any) -> Any:
    """What to index in place of `subject`. Only its value can say whether it is a table."""
    if type(subject) in INDEXED_PLAINLY:
        return subject
    return (
        _Indexable(meter, subject) if is_a(subject, "definitive.Rows", "pandas.Series") else subject
    )


@dataclass(slots=True)
class _Indexable:
    """A table, whose items are whole columns; or a Series, whose missing items are blanks."""

    meter: Meter
    subject: Any

    def __getitem__(self, key: Any) -> Any:
        found = self.subject[key]
        if isinstance(self.subject, Rows):
            return column_in(self.meter, self.subject, key)
        return None if sys.modules["pandas"].isna(found) is True else found


def member(meter: Meter, subject: Any, name: str) -> Any:
    """`subject.name`, where only its value can say what that is."""
    if isinstance(subject, Rows):
        return column_in(meter, subject, name) if name in subject else absent(subject)
    if any(name in parts and isinstance(subject, kind) for kind, parts in _PARTS.items()):
        return getattr(subject, name)
    if is_a(subject, "pandas.DataFrame") and name in subject.columns:
        return subject[name]
    graph = meter.graph
    for path, part in graph.parts.items() if graph else ():
        if part is subject:
            return whole(sound(graph.read(f"{path}.{name}", copy=False)))
    if name in METHODS:
        remedy = f"Call it, as in .{name}()"
    elif is_a(subject, "pandas.DataFrame"):
        remedy = "It is not a column. For anything else of a DataFrame, write a @definition"
    else:
        remedy = "Write a @definition in Python, which can"
    raise AttributeError(f"a formula cannot read .{name} of {type(subject).__name__}. {remedy}")
