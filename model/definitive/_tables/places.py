"""Finding the table, column or cell that a name stands for, and reading it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from keyword import iskeyword
from typing import Any, NamedTuple

from definitive._formula.runtime.cells import rows_in
from definitive._tables.rules import WholeTable, whole_of
from definitive._workspace import DOT_OR_BRACKET, ROWS, Workspace
from definitive.errors import DefinitiveError, _MissingError, _RefusedError
from definitive.values._copies import copy_of
from definitive.values._data import column_name
from definitive.values._faults import FAULTS, UNDEFINED
from definitive.values._text import quoted

_QUOTED = re.compile(r"""\[\s*(["'])(.*?)\1\s*\]""")
_CELL = re.compile(r"(.+?)\s*\[\s*([^\[\]]*?)\s*\]")
_ROW = re.compile(r"[-+]?\d{1,18}")


class Place(NamedTuple):
    """A table, or one of its columns, or one of that column's cells. The last two may not exist."""

    whole: WholeTable
    key: str | None = None
    row: int | None = None

    @property
    def column(self) -> str:
        return f"{self.whole.table}.{self.key}"

    @property
    def name(self) -> str:
        if self.key is None:
            return self.whole.table
        return self.column if self.row is None else f"{self.column}[{self.row}]"

    @property
    def spelling(self) -> str:
        """As a formula or a script writes it."""
        is_word = self.key is None or is_plain_word(self.key)
        head = self.column if is_word else f"{self.whole.table}[{quoted(self.key or '')}]"
        return self.name if is_word else head + self.name.removeprefix(self.column)


def is_plain_word(key: str) -> bool:
    return key.isidentifier() and not iskeyword(key) and not key.startswith("_")


def locate(graph: Workspace, name: str) -> Place | None:
    """The table, column or cell that a name such as `plan.extra[11]` stands for, if any."""
    if whole := whole_of(graph, name):
        return Place(whole)
    if name.isidentifier():
        return None
    for separator in DOT_OR_BRACKET.finditer(name):
        if whole := whole_of(graph, name[: separator.start()]):
            return _within(whole, name[separator.start() :])
    return None


def _within(whole: WholeTable, rest: str) -> Place:
    if bracketed := _QUOTED.match(rest):
        rest = f".{bracketed[2]}{rest[bracketed.end() :]}"
    example = f"{whole.table}.{next(iter(whole.columns), 'column')}[3]"
    if rest[0] != ".":
        raise _MissingError(f"Name the column first, and then the row, as in {example}.")
    cell = None if rest[1:] in whole.columns else _CELL.fullmatch(rest[1:])
    with refusing():
        key = column_name(cell[1] if cell else rest[1:])
        if cell and _ROW.fullmatch(cell[2]):
            return Place(whole, key, int(cell[2]))
        if cell and key in whole.columns:
            raise ValueError(f"A cell is named by its position, from 0, as in {example}.")
        return Place(whole, column_name(rest[1:]))


@contextmanager
def refusing() -> Iterator[None]:
    """Turn a TypeError or a ValueError into a refusal of our own, with the same message."""
    try:
        yield
    except DefinitiveError:
        raise
    except (TypeError, ValueError) as error:
        raise _RefusedError(str(error)) from None


# Reading


def require_column(graph: Workspace, place: Place) -> None:
    if place.key not in place.whole.columns:
        raise _MissingError(graph.subject.unknown(place.column))


def position(place: Place, length: int) -> int:
    """The row of a cell that is there."""
    if place.row is None or not -length <= place.row < length:
        raise _MissingError(f"There is no cell {place.name}: {rows_in(length)}.")
    return place.row % length


def _settled(graph: Workspace, place: Place) -> tuple[Place, Any]:
    """Reading the rows settles them, and so which columns there are."""
    rows = graph.read(place.whole.table + ROWS, copy=False)
    return place._replace(whole=whole_of(graph, place.whole.table) or place.whole), rows


def has(graph: Workspace, place: Place) -> bool:
    place, rows = _settled(graph, place)
    length = 0 if type(rows) in FAULTS else len(rows)
    return place.key in place.whole.columns and (place.row is None or -length <= place.row < length)


def read(graph: Workspace, place: Place) -> Any:
    """The value of a column or a cell. A definition may wait for a column, as for any name."""
    place, rows = _settled(graph, place)
    if place.key not in place.whole.columns and graph.tracker.is_tracking:
        return graph.tracker.passed_on(rows if type(rows) in FAULTS else UNDEFINED)
    require_column(graph, place)
    cells = graph.read(place.column, copy=place.row is None)
    if place.row is None or type(cells) in FAULTS:
        return cells
    return copy_of(cells[position(place, len(cells))])
