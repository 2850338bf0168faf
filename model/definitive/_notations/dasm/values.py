"""DASM's values. Null is UNDEFINED, and booleans, numbers and strings are Python's own."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import Any

from definitive._limits.limits import require_name
from definitive._notations.eden.values import Char
from definitive._notations.reader import quoted
from definitive._workspace import Container
from definitive.values import UNDEFINED
from definitive.values._kinds import MAX_NAME, Foreign
from definitive.values._text import beginning, integer

_PLAIN_KEY = re.compile(r"[A-Za-z_]\w*|\d+", re.ASCII)


class Symbol(str, Foreign):
    """A bare name, such as `red`. To Python it is a string."""

    __slots__ = ()

    notation = "dasm"

    def written(self) -> str:
        return str(self)


@dataclass(frozen=True, repr=False)
class Object(Container):
    """An object is known by its home: the path under which its keys are observables."""

    notation = "dasm"

    home: str

    def __repr__(self) -> str:
        return f"<object {self.home or 'root'}>"

    def written(self) -> str:
        return f".{self.home}"

    def member(self, key: str) -> str:
        return require_name(super().member(key))


ROOT, EDEN, MATH = Object(""), Object("eden"), Object("@math")
PREDEFINED = {"@root": ROOT, "@math": MATH}


def key_text(key: Any) -> str:
    """A key as a part of a name, in which a dot would be a separator."""
    if isinstance(key, Object):
        key = f"<{key.home}>"
    elif not isinstance(key, Symbol) and not (type(key) is str and _PLAIN_KEY.fullmatch(key)):
        key = literal(key) or beginning(key, MAX_NAME)
    require_name(key)
    return "".join(c if c.isprintable() and c not in ".`@" else f"%{ord(c):x}" for c in key)


def holder_of(name: str) -> Object:
    return Object(name.rpartition(".")[0])


def written_path(name: str) -> str:
    """The path that leads to an observable, or nothing if its name is no such path."""
    first, *keys = name.split(".")
    # No path leads to the object `~1`, so a script holds it by the shorthand `@_1`.
    homeless = first[:1] == "~" and first[1:].isdecimal()
    plain = all(map(_PLAIN_KEY.fullmatch, keys if homeless else [first, *keys]))
    return " ".join([f"@_{first[1:]}" if homeless else f".{first}", *keys]) if plain else ""


def literal(value: Any) -> str | None:
    if isinstance(value, Object):
        return {ROOT: "@root", MATH: "@math"}.get(value) or written_path(value.home) or None
    if type(value) is bool or value is UNDEFINED:
        return "null" if value is UNDEFINED else str(value).lower()
    if type(value) is float and math.isfinite(value):
        return repr(value)
    forms: dict[type, Any] = {int: integer, Symbol: str, Char: "'{}'".format, str: quoted}
    return forms[type(value)](value) if type(value) in forms else None
