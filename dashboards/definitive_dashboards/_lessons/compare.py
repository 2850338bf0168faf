"""Whether two values agree, and where they differ, in words that a learner can follow."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator
from numbers import Number, Rational
from typing import Any, NamedTuple, TypeAlias

from definitive import UNDEFINED, Failure
from definitive.values._charts import Chart
from definitive.values._data import as_rows
from definitive.values._kinds import is_a, same
from definitive.values._rows import Rows
from definitive.values._text import brief

# Two numbers are close if they agree to twelve digits. Nine will do unless the difference could
# show in a sum of money, as a fee that is left out of a total of billions would.
_TWELVE_DIGITS, _NINE_DIGITS, _UNSEEN = 1e-12, 1e-9, 1e-3


# The way to a part of a value, as it is written: (".balance", "[3]").
Path: TypeAlias = tuple[str, ...]
# In a path, this is a step into a set, whose items are sorted. No formula could write such a path.
AMONG = "{}"


class Difference(NamedTuple):
    """A place at which two values are not equal, and what each has there."""

    path: Path
    wanted: Any
    found: Any

    @property
    def gap(self) -> float:
        """How far apart they are, if rounding could have parted them. Otherwise it is infinite."""
        both = self.wanted, self.found
        is_exact = all(isinstance(each, Rational) for each in both)
        if is_exact or not all(isinstance(each, Number) for each in both):
            return math.inf
        try:
            wanted, found = map(complex, both)
            if cmath.isnan(wanted) or cmath.isnan(found):
                return 0 if cmath.isnan(wanted) and cmath.isnan(found) else math.inf
            return abs(wanted - found)
        except (OverflowError, ValueError):  # One of them cannot be a float.
            return math.inf

    @property
    def share(self) -> float:
        """The gap, as a fraction of what is wanted."""
        if (gap := self.gap) in (0, math.inf):
            return gap
        size = abs(complex(self.wanted))
        return gap / size if size else math.inf

    @property
    def is_slight(self) -> bool:
        return self.share <= _TWELVE_DIGITS or (self.share <= _NINE_DIGITS and self.gap <= _UNSEEN)


def agree(wanted: Any, found: Any) -> bool:
    """Equal, but for the last digits of each number, which differ between two right formulas."""
    return all(difference.is_slight for difference in differences(wanted, found))


def differences(wanted: Any, found: Any, path: Path = ()) -> Iterator[Difference]:
    """The smallest parts that are not equal. Failures are all alike."""
    if same(wanted, found) or (isinstance(wanted, Failure) and isinstance(found, Failure)):
        return
    wanted, found = _plain(wanted), _plain(found)
    if isinstance(wanted, set | frozenset) and isinstance(found, set | frozenset):
        yield from differences(_in_order(wanted), _in_order(found), (*path, AMONG))
    elif (parts := _paired(wanted, found)) is not None:
        for key, ours, theirs in parts:
            yield from differences(ours, theirs, (*path, key))
    elif wanted != found:
        yield Difference(path, wanted, found)


def _plain(value: Any) -> Any:
    if is_a(value, "pandas.DataFrame"):
        return as_rows(value)
    is_array = is_a(value, "numpy.ndarray", "numpy.generic", "pandas.Series")
    return value.tolist() if is_array else value


def _paired(wanted: Any, found: Any) -> list[tuple[str, Any, Any]] | None:
    """The parts of two values, side by side and each with its key, if they have the same shape."""
    match wanted, found:
        case (list() | tuple(), list() | tuple()) if len(wanted) == len(found):
            return [(f"[{n}]", each, found[n]) for n, each in enumerate(wanted)]
        case (dict(), dict()):
            ours, theirs = ({_rank(key): key for key in each} for each in (wanted, found))
            if ours.keys() == theirs.keys():
                return [(f"[{brief(k)}]", wanted[k], found[theirs[r]]) for r, k in ours.items()]
        case (Rows(), Rows()):  # The learner's may have further columns.
            columns = {key: found[key] for key in found}
            return [(f".{key}", wanted[key], columns.get(key, UNDEFINED)) for key in wanted]
        case (Chart(), Chart()) if len(wanted.series) == len(found.series):
            # A series may be named by the text of its formula, so names are not compared.
            drawn = enumerate(zip(wanted.series, found.series, strict=True))
            series = [(f".series[{n}]", one.values, other.values) for n, (one, other) in drawn]
            x = ".x", wanted.x.values, found.x.values
            return [(".kind", wanted.kind, found.kind), x, *series]
    return None


def _in_order(items: set[Any] | frozenset[Any]) -> list[Any]:
    """Items that only rounding has kept apart count once."""
    ranked = {_rank(item): item for item in items}
    return [ranked[rank] for rank in sorted(ranked)]


def _rank(key: Any) -> tuple[int, Any]:
    """What a dict's key or a set's item is matched and sorted by."""
    if isinstance(key, int | float):
        return 0, float(f"{key:.12g}") if isinstance(key, float) and not key.is_integer() else key
    if isinstance(key, tuple):
        return 1, tuple(map(_rank, key))
    return (2, tuple(sorted(map(_rank, key)))) if isinstance(key, frozenset) else (3, repr(key))


def in_words(value: Any, digits: int = 11) -> str:
    """Any further digits are usually only rounding."""
    if isinstance(value, Failure):
        return f"a failure ({type(value.cause).__name__})"
    if type(value) is float:
        value = float(f"{value:.{digits}g}")
    return "undefined" if value is UNDEFINED else f"`{brief(value)}`"
