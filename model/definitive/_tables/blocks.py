"""Edits of many cells or rows at once, as a grid makes them. A change is already open."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from definitive._tables import edits
from definitive._tables.edits import Place
from definitive._tables.rules import Stored
from definitive._workspace import Workspace
from definitive.values._faults import UNDEFINED, as_column
from definitive.values._rows import Rows


def put_cells(graph: Workspace, column: Place, cells: Mapping[int, Any]) -> None:
    """As if each of these rows of a column were assigned."""
    if not edits.is_held_data(graph, column):
        return edits.override(graph, column.column, cells)
    column, rows = edits.rows_now(graph, column)
    old = enumerate(rows[column.key or ""])
    edits.set_column(graph, column, as_column(cells.get(row, cell) for row, cell in old))


def clear_cells(graph: Workspace, column: Place, rows: range | set[int]) -> None:
    overrides = edits.overrides_of(graph, column.column)
    kept = {row: cell for row, cell in overrides.items() if row not in rows}
    edits.set_overrides(graph, column.column, kept)


def splice(graph: Workspace, table: Place, gone: range, count: int, row: Mapping[str, Any]) -> None:
    """In a table that holds its data, put `count` copies of `row` in place of the rows `gone`.

    Overrides, and columns with values of their own, move with the rows that they were typed in.
    """
    table, rows = edits.rows_now(graph, table)

    def spliced(key: str, cells: tuple[Any, ...]) -> tuple[Any, ...]:
        padded = (*cells, *[UNDEFINED] * (len(rows) - len(cells)))
        return as_column((*padded[: gone.start], *[row.get(key)] * count, *padded[gone.stop :]))

    shift = count - len(gone)
    data = {key: spliced(key, rows[key]) for key in rows}
    edits.make(graph, table.name, Rows(data, len(rows) + shift))
    for key in table.whole.columns:
        column, _ = edits.rows_now(graph, table._replace(key=key))
        rule = graph.definition_of(column.name)
        if isinstance(rule, Stored) and rule.content is not None:
            edits.set_column(graph, column, spliced(key, rule.content))
        overrides = edits.overrides_of(graph, column.name).items()
        moved = {n + shift * (n >= gone.stop): cell for n, cell in overrides if n not in gone}
        edits.set_overrides(graph, column.name, moved)
