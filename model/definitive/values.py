"""The two values that stand for faults, and the equality that decides whether a value changed."""

from __future__ import annotations

import builtins
import math
import pickle
import sys
from collections.abc import Iterable
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import compress
from operator import is_not
from typing import Any, Final, NoReturn

from definitive.errors import _MisuseError

__all__ = ["UNDEFINED", "Failure"]

# True while a definition written in Python holds a fault. Comparing or formatting the fault then
# raises, so that the definition cannot turn it into a plausible False or "UNDEFINED pounds".
_contagious = ContextVar("contagious", default=False)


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
        return self._refuse() if _contagious.get() else False

    def __hash__(self) -> int:
        return hash(repr(self))

    def __str__(self) -> str:
        return self._refuse() if _contagious.get() else repr(self)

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
        except (
            Exception
        ):  # Many exceptions cannot be copied, and that must not stop a model's copy.
            return _failure_like, (self.origin, type(self.cause).__name__, str(self.cause))
        return Failure, (self.origin, self.cause)


def _failure_like(origin: str, kind: str, message: str) -> Failure:
    """A Failure whose cause has the name and message of one that could not be kept."""
    base = getattr(builtins, kind, None)
    plain = base in (ArithmeticError, IndexError, TypeError, ValueError, ZeroDivisionError)
    return Failure(str(origin), (base if base and plain else type(kind, (Exception,), {}))(message))


_FAULTS: Final = frozenset({_Undefined, Failure})
_NOT_BY_VALUE: Final[tuple[object, ...]] = (None, object.__hash__)
_ATOMS: Final = frozenset({bool, int, float, complex, str, bytes, range, type(None), *_FAULTS})


def _same(old: Any, new: Any, *, wary: bool = False) -> bool:
    """Whether no formula could tell the two apart: 1 is not 1.0 or True, and NaN is NaN.

    After a change in place, an object's being itself proves nothing: `wary` says so.
    """
    kind = type(old)
    if kind is not type(new):
        return False
    if kind in _ATOMS:
        return _same_float(old, new) if kind is float else old == new
    if isinstance(old, float):  # NumPy's is one.
        return bool(_same_float(old, new))
    if old is new and not (wary and kind is tuple):
        # What hashes by its value does not change.
        return not wary or kind.__hash__ not in _NOT_BY_VALUE
    try:
        return _same_contents(old, new, wary)
    except Exception:
        # Objects that cannot be compared count as changed, which costs only a recomputation.
        return False


def _same_float(old: float, new: float) -> bool:
    if old == new:
        return old != 0 or math.copysign(1, old) == math.copysign(1, new)
    return math.isnan(old) and math.isnan(new)


def _same_contents(old: Any, new: Any, wary: bool) -> bool:
    if isinstance(old, list | tuple):
        pairs: Iterable[tuple[Any, Any]] = zip(old, new, strict=True)
        if not wary:  # A list is often an edited copy, which shares most of its items.
            pairs = compress(pairs, map(is_not, old, new))
        return len(old) == len(new) and all(_same(a, b, wary=wary) for a, b in pairs)
    if isinstance(old, dict):
        return _same_contents(list(old.items()), list(new.items()), wary)
    if isinstance(old, set | frozenset):
        members = {member: member for member in new}
        return old == new and all(_same(member, members[member], wary=wary) for member in old)
    # A value can be an array or a table only if its library is loaded, so import neither.
    numpy, pandas = sys.modules.get("numpy"), sys.modules.get("pandas")
    if numpy and isinstance(old, numpy.ndarray | numpy.generic):
        if old.dtype != new.dtype or old.shape != new.shape:
            return False
        if wary and numpy.may_share_memory(old, new):
            return False
        if old.dtype.hasobject or isinstance(old, numpy.ma.MaskedArray):
            return _same(old.tolist(), new.tolist(), wary=wary)
        return bool(old.tobytes() == new.tobytes())
    if pandas and isinstance(old, pandas.DataFrame | pandas.Series):
        return bool(old.equals(new)) and _labels(old) == _labels(new)
    return (old == new) is True


def _labels(table: Any) -> list[Any]:
    """What pandas's `equals` overlooks."""
    return [table.name if table.ndim == 1 else None, *((a.names, a.dtype) for a in table.axes)]
