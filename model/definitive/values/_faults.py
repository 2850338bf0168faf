"""The two values that stand for faults."""

from __future__ import annotations

import builtins
import pickle
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Final, NoReturn

from definitive.errors import _MisuseError

__all__ = ["UNDEFINED", "Failure"]

# True while a definition written in Python holds a fault. Comparing or formatting the fault then
# raises, so that the definition cannot turn it into a plausible False or "UNDEFINED pounds".
contagious = ContextVar("contagious", default=False)


class _Fault:
    __slots__ = ()

    def _refuse(self) -> NoReturn:
        raise _MisuseError(
            f"{self!r} cannot be used as a value. "
            "Test for it with `x is UNDEFINED` or `isinstance(x, Failure)`."
        )

    def __bool__(self) -> bool:
        self._refuse()

    def __eq__(self, other: object) -> bool:
        if isinstance(other, _Fault):
            return repr(self) == repr(other)
        return self._refuse() if contagious.get() else False

    def __hash__(self) -> int:
        return hash(repr(self))

    def __str__(self) -> str:
        return self._refuse() if contagious.get() else repr(self)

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


def blamed_for(fault: Any, error: BaseException | None) -> bool:
    """Whether an error came of using this fault: Python's errors name the value or its type."""
    signs = repr(fault), f"'{type(fault).__name__}'", f" {type(fault).__name__}"
    while error is not None:
        if any(sign in str(error) for sign in signs):
            return True
        error = error.__cause__ or error.__context__
    return False
