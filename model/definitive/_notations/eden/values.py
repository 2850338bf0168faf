"""EDEN's values, and how they print.

Ints, floats, strings and lists are Python's own, and `@` is UNDEFINED. A list is never changed in
place, so sharing one is as good as copying it.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

from definitive._engine.node import FaultRead
from definitive._limits.meter import Meter
from definitive.errors import ScriptError
from definitive.values import UNDEFINED, Failure
from definitive.values._kinds import Foreign, UnwritableError
from definitive.values._text import integer

_ESCAPES = {"\n": r"\n", "\t": r"\t", "\r": r"\r", "\b": r"\b", "\f": r"\f", "\\": r"\\"}


class EdenError(ScriptError):
    """An error at run time. The innermost statement that it passes through gives it its place."""

    text: str | None = None
    at = 0


class Char(str, Foreign):
    """To Python it is a string of one character. To EDEN it is also a small number."""

    __slots__ = ()

    notation = "eden"

    def written(self) -> str:
        return literal(self)


@dataclass(frozen=True, repr=False)
class Pointer(Foreign):
    """The address of a global, or of a local in `frame`, or of an element of either."""

    notation = "eden"

    name: str
    indexes: tuple[int, ...] = ()
    frame: Any = None

    def __repr__(self) -> str:
        return f"&{self.name}" + "".join(f"[{index}]" for index in self.indexes)

    def written(self) -> str:
        return literal(self)


@dataclass(frozen=True, repr=False)
class Function(Foreign):
    """A func or a proc. A built-in one has no text."""

    notation = "eden"

    kind: str
    name: str
    text: str | None
    # These take the arguments after the machine, and after the graph of another notation's formula.
    run: Callable[[Any, list[Any]], Any] = field(compare=False)
    call_from_outside: Callable[[Any, list[Any]], Any] = field(compare=False)

    def __repr__(self) -> str:
        return f"{self.kind} {self.name}"

    def written(self) -> str:
        return self.text or self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return Foreign.readers["eden"], (self.written(),)

    def call(self, graph: Any, arguments: list[Any]) -> Any:
        return self.call_from_outside(graph, arguments)


NATIVE = frozenset({int, float, str, list, Char, Pointer, Function, type(UNDEFINED)})
_CONVERSIONS: list[Any] = [(Integral, int), (Real, float), (str, str), (list | tuple | range, list)]
_TYPE_NAMES = {int: "int", float: "float", str: "string", list: "list", Char: "char"}


def native(value: Any) -> Any:
    """The EDEN value nearest to one that Python made. A list's items are converted when used."""
    if type(value) in NATIVE:
        return value
    if isinstance(value, Failure):
        raise FaultRead(value)
    if value is None:
        return UNDEFINED
    for python, eden in _CONVERSIONS:
        if isinstance(value, python):
            return eden(value)
    raise EdenError(
        f"EDEN has no value like Python's {type(value).__name__}. Convert it in Python."
    )


def type_name(value: Any) -> str:
    if isinstance(value, Function):
        return value.kind
    return "@" if value is UNDEFINED else _TYPE_NAMES.get(type(value), "pointer")


def a_type(value: Any) -> str:
    """The type of a value, for a message."""
    name = type_name(value)
    return name if name == "@" else f"an {name}" if name == "int" else f"a {name}"


def printed(meter: Meter, value: Any, floats: str = ".15g", *, quoted: bool = False) -> str:
    """As `write` prints it. In a list, text is quoted but not escaped."""
    value = native(value)
    if type(value) is list:
        parts, length = [], 0
        for item in meter.each(value):
            parts.append(printed(meter, item, floats, quoted=True))
            length += len(parts[-1]) + 1
            if length > meter.limits.output:
                meter.require("size", length)
        return f"[{','.join(parts)}]"
    if isinstance(value, str):
        quote = ("'" if type(value) is Char else '"') * quoted
        return f"{quote}{value}{quote}"
    if type(value) is float:
        return format(value, floats)
    return "@" if value is UNDEFINED else integer(value) if type(value) is int else repr(value)


def literal(value: Any) -> str:
    """An expression that gives exactly this value."""
    if type(value) is list:
        return "[" + ", ".join(map(literal, value)) + "]"
    if type(value) in (str, Char):
        quote = "'" if type(value) is Char else '"'
        escapes = _ESCAPES | {quote: "\\" + quote}
        return f"{quote}{value.translate(str.maketrans(escapes))}{quote}"
    if type(value) is float and math.isinf(value):
        return "1e999" if value > 0 else "-1e999"
    if type(value) is Function:
        return value.name
    if type(value) is Pointer and value.frame is None:
        return f"&`{literal(value.name)}`" + repr(value)[1 + len(value.name) :]
    if type(value) is int:
        return integer(value)
    if type(value) is float and not math.isnan(value):
        return repr(value)
    if value is UNDEFINED:
        return "@"
    raise UnwritableError(type(value).__name__)
