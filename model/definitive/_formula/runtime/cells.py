"""What a formula does with a table's cells as it runs."""

from __future__ import annotations

from collections.abc import Callable
from numbers import Real
from typing import Any

from definitive._engine.node import FaultRead
from definitive._limits.meter import Meter
from definitive.values._columns import WholeColumn, whole_column
from definitive.values._faults import FAULTS, UNDEFINED, Flawed, as_column, faults_among
from definitive.values._kinds import SCALARS
from definitive.values._text import brief

_SHORT_TEXT = 256


def sound(cell: Any) -> Any:
    """Return the cell if it is *sound*, which is to say no fault. Otherwise stop the formula."""
    if type(cell) in FAULTS:
        raise FaultRead(cell)
    return cell


def need(meter: Meter, value: Any) -> Any:
    """As `sound`, but if the value may be large, look at the clock before the formula uses it."""
    if type(value) not in SCALARS and (type(value) is not str or len(value) > _SHORT_TEXT):
        if type(value) in FAULTS:
            raise FaultRead(value)
        meter.tick()
    return value


def whole(column: Any) -> Any:
    """Pass on a column of which a formula needs every cell."""
    if type(column) is Flawed:
        raise FaultRead(next(faults_among(column)))
    return column


def sound_item(item: Any) -> Any:
    """As `sound`, for the variable of a loop over columns, which `zip` may have made a tuple."""
    if type(item) is tuple:
        for part in item:
            sound_item(part)
    return sound(item)


def column_of(meter: Meter, name: str, column: Any) -> WholeColumn:
    """`plan.interest`, where the formula may go on to do anything with it."""
    return meter.hold_copy(whole_column(name, whole(column)))


def cell_of(meter: Meter, name: str, column: Any, index: Any) -> Any:
    """`plan.interest[index]`, which takes on the faults of only the cells that it gives."""
    if isinstance(index, slice):
        return meter.hold_copy(whole_column(name, whole(as_column(column[index])), is_slice=True))
    try:
        return sound(column[index])
    except IndexError:
        raise IndexError(f"there is no row {index}: {rows_in(len(column))}") from None


def rows_in(length: int) -> str:
    return f"the rows are numbered from 0 to {length - 1:,}" if length else "the table has no rows"


def absent(rows: Any) -> Any:
    """A column that a table does not have. Data with no rows may not say what columns it has."""
    if len(rows) or [*rows]:
        raise FaultRead(UNDEFINED)
    return ()


def above(column: Any, row: int, by: Any, first: Callable[[], Any]) -> Any:
    """`prev(column, first, by)`, where `by` has to be worked out."""
    is_number = isinstance(by, Real) and not isinstance(by, bool)
    if not (is_number and by >= 1 and by % 1 == 0):
        raise ValueError(f"prev needs a whole number from 1 for by, not {brief(by, 40)}")
    return sound(column[row - int(by)]) if row >= by else first()


class Memo:
    """A part of a column's formula that is the same in every row, unless it calls Python."""

    __slots__ = ("_error", "_is_found", "is_known", "value")

    def __init__(self) -> None:
        self._error: Exception | None = None
        self._is_found, self.value = False, None
        # Whether code may read `value` directly. For a large one it comes to `find` in every row,
        # since whatever it does with that may take long, and so must look at the clock.
        self.is_known = False

    def find(self, meter: Meter, compute: Callable[[], Any]) -> Any:
        meter.tick()
        if self._error:
            raise self._error.with_traceback(None)
        if self._is_found:
            return self.value
        calls = meter.calls_out
        try:
            value = compute()
        except Exception as error:
            self._error = error if calls == meter.calls_out else None
            raise
        if calls == meter.calls_out:
            self._is_found, self.value = True, value
            self.is_known = type(value) in SCALARS or callable(value)
        return value
