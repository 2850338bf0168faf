"""The two values that stand for faults."""

from __future__ import annotations

import builtins
import pickle
import re
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Final, NoReturn

from definitive.errors import _MisuseError

__all__ = ["UNDEFINED", "Failure"]

# Set while a definition written in Python holds a fault, to a list of the faults that it has tried
# to use. Comparing or formatting a fault then raises, so that the definition cannot turn it into a
# plausible False or "UNDEFINED pounds".
contagious: ContextVar[list[Any] | None] = ContextVar("contagious", default=None)


class _Fault:
    __slots__ = ()

    def _refuse(self) -> NoReturn:
        raise _MisuseError(
            f"{self!r} cannot be used as a value. "
            "Test for it with `x is UNDEFINED` or `isinstance(x, Failure)`."
        )

    def _lacks(self, name: str) -> NoReturn:
        # NumPy and its kin ask for attributes, and then fail in words of their own.
        if (used := contagious.get()) is not None:
            used.append(self)
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    if not TYPE_CHECKING:  # A type checker that saw this would accept any attribute.
        __getattr__ = _lacks

    def __bool__(self) -> bool:
        self._refuse()

    def __eq__(self, other: object) -> bool:
        if isinstance(other, _Fault):
            return repr(self) == repr(other)
        return self._refuse() if contagious.get() is not None else False

    def __hash__(self) -> int:
        return hash(repr(self))

    def __str__(self) -> str:
        return self._refuse() if contagious.get() is not None else repr(self)

    def __format__(self, spec: str) -> str:
        return str(self)


class _Undefined(_Fault):
    __slots__ = ()

    def __repr__(self) -> str:
        return "UNDEFINED"

    def __reduce__(self) -> str:
        return "UNDEFINED"


UNDEFINED: Final = _Undefined()
"""The value of a name not yet given, and of whatever is computed from it."""


@dataclass(frozen=True, eq=False, repr=False)
class Failure(_Fault):
    """The value of a definition that raised, and of its dependents.

    `origin` names the observable whose formula raised, and `cause` is the exception.
    """

    origin: str
    cause: Exception

    def __repr__(self) -> str:
        return f"Failure({self.origin}: {type(self.cause).__name__}: {self.cause})"

    def __reduce__(self) -> tuple[Any, ...]:
        try:
            pickle.loads(pickle.dumps(self.cause))
        except Exception:  # Many exceptions cannot be copied. The model must be, all the same.
            return _failure_like, (self.origin, type(self.cause).__name__, str(self.cause))
        return Failure, (self.origin, self.cause)


def _failure_like(origin: str, kind: str, message: str) -> Failure:
    """A Failure whose cause has the name and message of one that could not be kept."""
    base = getattr(builtins, kind, None)
    plain = base in (ArithmeticError, IndexError, TypeError, ValueError, ZeroDivisionError)
    return Failure(str(origin), (base if base and plain else type(kind, (Exception,), {}))(message))


FAULTS: Final = frozenset({_Undefined, Failure})


class Flawed(tuple[Any, ...]):
    """A column in which some cell is a fault. Any other column is a plain tuple, so its readers
    know from its type alone that they need not search it."""

    __slots__ = ()


def faults_among(cells: Iterable[Any]) -> Iterator[Any]:
    return (cell for cell in cells if type(cell) in FAULTS)


def as_column(cells: Iterable[Any]) -> tuple[Any, ...]:
    column = tuple(cells)
    return column if FAULTS.isdisjoint(map(type, column)) else Flawed(column)


def fault_in(value: Any) -> Any:
    """A fault that is somewhere inside a container, or else the value itself."""
    waiting, seen = [value], set()
    for item in waiting:
        if type(item) in FAULTS:
            return item
        if isinstance(item, list | tuple | set | frozenset | dict) and id(item) not in seen:
            seen.add(id(item))
            waiting += [*item, *item.values()] if isinstance(item, dict) else item
    return value


def to_blame(error: BaseException, held: list[Any], used: list[Any]) -> Any:
    """The fault, among those held, whose use led to this error; or None if they were only tested.

    An operator leaves no mark on a fault, but Python's error then names the value or its type.
    """
    words, cause = "", error
    while cause is not None:
        words, cause = f"{words} {cause}", cause.__cause__ or cause.__context__  # type: ignore[assignment]
    if known := [fault for fault in held if repr(fault) in words] or used:
        return known[0]
    named = re.findall(r"\b(?:_Undefined|Failure)\b", words)
    if alike := [fault for fault in held if type(fault).__name__ in named[:1]]:
        # Of several, those that were read last are likeliest to have been the operands.
        return alike[-named.count(named[0]) :][0]
    # A complaint of a wrong type, which does not say what type, is taken to be about a fault.
    return held[0] if isinstance(error, TypeError) and not re.search("['\"]", words) else None
