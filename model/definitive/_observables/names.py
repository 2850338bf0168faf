"""What may be the name of an observable, and how a name is spelled."""

from __future__ import annotations

import unicodedata

from definitive._workspace import owner_of
from definitive.errors import DefinitiveError, _MisuseError


def spelled(name: str) -> str:
    """A name as formulas spell it: Python reads the micro sign, for one, as a Greek mu."""
    if not isinstance(name, str):
        raise _MisuseError(f"The name of an observable is a string, not {name!r}.")
    if name.isidentifier():
        return name if name.isascii() else unicodedata.normalize("NFKC", name)
    if not is_name(name):
        raise _BadNameError(name)
    return name


def is_name(name: str) -> bool:
    is_visible = bool(name) and name.isprintable() and name == name.strip()
    return is_visible and "`" not in name and owner_of(name) == name


class _BadNameError(DefinitiveError, KeyError, ValueError):
    def __str__(self) -> str:
        if owner_of(name := self.args[0]) != name:
            return f"{name!r} cannot be a name: that ending is for a model's own records."
        return f"{name!r} cannot be a name. Use visible characters, and no backtick."
