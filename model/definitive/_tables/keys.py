"""Knowing a row by its key, so that a value typed into it stays with it when rows move.

A row's *id* is the name of a given column and the value that the row has there. If that value is
blank or repeated, a second column helps. Where nothing tells a row from the others, its id is its
position.
"""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from itertools import islice
from typing import Any
from uuid import UUID

from definitive.values._deferred import Deferred
from definitive.values._faults import FAULTS
from definitive.values._kinds import is_a, register_kind, same, weight
from definitive.values._rows import Rows
from definitive.values._text import brief

RowId = tuple[str, Any]

# In a row's id, each of these stands in place of the name of a column. No column can be so named.
POSITION = ""
LABELS = "@index"
# Between the names of two columns that tell a row together.
AND = "`"

_REPEATED = -1
_REMOVED: Any = object()
# A key is saved, so it must be of a kind that can be.
_PLAIN = frozenset({str, int, float, bool, dt.date, dt.time, dt.timedelta, Decimal, Fraction})
_HEAVIEST_KEY = 10_000
# What we and pandas call a column that has no heading. Its numbers only count the rows.
_UNNAMED = re.compile(r"column \d+|Unnamed: \d+")


def key_for(cell: Any) -> Any:
    """What stands for this cell in an id, or None if nothing can."""
    if type(cell) in _PLAIN or cell is None:
        return cell if cell == cell else None
    if type(cell) is dt.datetime:  # One row with a time turns a column of dates into midnights.
        return cell.date() if cell.timetz() == dt.time() else cell
    if type(cell) in FAULTS or weight(cell, _HEAVIEST_KEY) > _HEAVIEST_KEY:
        return None
    if type(cell) is tuple:
        return tuple(map(key_for, cell))
    if isinstance(cell, dict | set | frozenset):  # Their order is no part of them.
        parts = cell.items() if isinstance(cell, dict) else cell
        return repr(sorted(map(key_for, parts), key=repr))
    text = repr(cell)
    return None if " at 0x" in text else text  # An address is another one in a copy.


def _cells(rows: Rows, column: str) -> Sequence[Any]:
    return rows._labels if column == LABELS else rows._columns.get(column, ())


def _key(rows: Rows, column: str, row: int) -> Any:
    if AND in column:
        return tuple(_key(rows, each, row) for each in column.split(AND))
    return key_for(cells[row]) if (cells := _cells(rows, column)) else None


def position_of(rows: Rows, row_id: RowId) -> int | None:
    """None unless exactly one row has this id."""
    column, key = row_id
    if column == POSITION:
        return key if key < len(rows) else None
    if (index := rows._indexes.get(column)) is None:
        parts = [map(key_for, _cells(rows, each)) for each in column.split(AND)]
        index = {}
        for row, each in enumerate(zip(*parts, strict=False) if AND in column else parts[0]):
            index[each] = _REPEATED if each in index else row
        index.pop(None, None)
        rows._indexes[column] = index
    row = index.get(key, _REPEATED)
    return None if row == _REPEATED else row


def key_columns(rows: Rows) -> list[str]:
    """The columns that could serve as a key, best first.

    Those of distinct texts or dates come before those of distinct whole numbers.
    """
    if None not in rows._indexes:
        named = [column for column in rows if not _UNNAMED.fullmatch(column)]
        rows._indexes[None] = [
            *(column for column in (*rows, LABELS) if _are_names(_cells(rows, column))),
            *(column for column in named if _are_serial_numbers(rows[column])),
        ]
    return list(rows._indexes[None])


def _are_names(cells: Sequence[Any]) -> bool:
    samples = {type(cell): cell for cell in cells if cell is not None}.values()
    are_names = all(
        isinstance(cell, str | dt.date | Enum | UUID) or is_a(cell, "pandas.Period")
        for cell in samples
    )
    return are_names and _are_distinct(cells)


def _are_serial_numbers(cells: Sequence[Any]) -> bool:
    kinds = set(map(type, cells))
    if kinds == {float, type(None)}:  # One blank makes pandas read whole numbers as floats.
        return all(cell is None or cell.is_integer() for cell in cells) and _are_distinct(cells)
    return kinds <= {int, type(None)} and _are_distinct(cells)


def _are_distinct(cells: Sequence[Any]) -> bool:
    filled = [cell for cell in cells if cell is not None]
    # A few blanks may be rows that are yet to be typed. Many mean a column of notes.
    return 0 < len(cells) <= 2 * len(filled) and len(set(filled)) == len(filled)


def id_of(rows: Rows, row: int, columns: Iterable[str]) -> RowId:
    """The row's id by the first of these columns that tells it from all others, or its position."""
    for column in columns if row < len(rows) else ():
        if (
            column != POSITION
            and position_of(rows, (column, key := _key(rows, column, row))) == row
        ):
            return column, key
    return POSITION, row


def is_emptied(row_id: RowId, rows: Rows, row: int) -> bool:
    """Whether this row has a blank where its id has a value."""
    column, key = row_id
    parts = zip(column.split(AND), key if AND in column else [key], strict=False)
    return any(name in rows and rows[name][row] is None for name, was in parts if was is not None)


def with_ids(cells: Mapping[int, Any], rows: Rows, in_use: Iterable[str]) -> dict[RowId, Any]:
    """The same cells, by the ids of their rows. A key that is in use stays the key, if it can."""
    firsts = (column.partition(AND)[0] for column in in_use)
    keys = [*islice((key for key in firsts if _cells(rows, key)), 1)] or key_columns(rows)[:1]

    def identified(row: int) -> RowId:
        if (row_id := id_of(rows, row, keys))[0] != POSITION or not keys:
            return row_id
        # The key is blank or repeated, so pair it with a second column. That is never used alone,
        # since it may hold amounts, and an amount may later be found in another row.
        others = (other for other in key_columns(rows) if other != keys[0])
        return id_of(rows, row, (keys[0] + AND + other for other in others))

    return {identified(row): cell for row, cell in cells.items()}


def in_order_of(rows: Rows, labels: Sequence[Any], cells: tuple[Any, ...]) -> tuple[Any, ...]:
    """If the labels of these cells are the keys of the rows, each cell goes to its own row."""
    for column in key_columns(rows):
        places = (position_of(rows, (column, key_for(label))) for label in labels)
        found = dict(zip(places, cells, strict=True))
        if None not in found and len(found) == len(rows):
            return tuple(found[row] for row in range(len(rows)))
    return cells


def names_in(column: str) -> list[str]:
    """The column of an id, as people know it. It may be two, or none."""
    return [name.removeprefix("@") for name in column.split(AND) if name]


def in_words(row_id: RowId) -> str:
    column, key = row_id
    if column == POSITION:
        return f"row [{key}]"
    cells = (
        "blank" if cell is None else brief(cell, 40) for cell in (key if AND in column else [key])
    )
    pairs = zip(names_in(column), cells, strict=False)
    return "the row " + " and ".join(f"whose {name} is {cell}" for name, cell in pairs)


class ByRow(Deferred[RowId]):
    """Values, by the ids of their rows. One whose row is not there *waits* for it."""

    __slots__ = ("_placed", "columns")

    def __init__(self, base: Mapping[RowId, Any], edit: Mapping[RowId, Any] | None = None) -> None:
        super().__init__(base, edit)
        before = base.columns if isinstance(base, ByRow) else (column for column, _ in base)
        # The columns that its ids have named, in the order in which they were first used.
        self.columns: tuple[str, ...] = (*dict.fromkeys([*before, *(c for c, _ in edit or ())]),)
        self._placed: tuple[Rows | None, dict[int, Any]] = None, {}

    def apply(self, contents: dict[RowId, Any], edits: list[Any]) -> None:
        for edit in edits:
            for row_id, value in edit.items():
                contents.pop(row_id, None)
                if value is not _REMOVED:
                    contents[row_id] = value

    def changed(self, rows: Rows, gone: Iterable[int], new: Mapping[RowId, Any]) -> ByRow:
        """A copy without the values of the rows at the positions `gone`, and with the `new`."""
        edit = {id_of(rows, row, [c]): _REMOVED for row in gone for c in self.columns}
        edit.update(new)
        if not self.is_pending:
            edit = {key: v for key, v in edit.items() if not same(self.get(key, _REMOVED), v)}
        return ByRow(self, edit) if edit else self

    def placed(self, rows: Rows) -> dict[int, Any]:
        """The values whose rows exist, by position. If two are for one row, the later counts."""
        known, placed = self._placed
        if known is not rows:
            found = {position_of(rows, row_id): value for row_id, value in self.contents.items()}
            placed = {row: found[row] for row in sorted(n for n in found if n is not None)}
            self._placed = rows, placed
        return placed

    def waiting(self, rows: Rows) -> dict[RowId, Any]:
        if len(self.placed(rows)) == len(self):
            return {}
        return {key: v for key, v in self.contents.items() if position_of(rows, key) is None}

    def __reduce__(self) -> tuple[Any, ...]:
        return ByRow, (dict(self.contents),)


NO_VALUES = ByRow({})

# An edit that changes nothing gives the very same object, so two objects can be taken to differ.
register_kind(
    ByRow,
    same=lambda *_: False,
    parts=lambda values: () if values.is_pending else (values.contents,),
)
