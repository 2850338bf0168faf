"""What has been typed into a table's rows: overrides, and the values of a whole column.

They are given and read by position, and kept by the ids of their rows (`keys.py`).
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from definitive._tables.calculation import overrides_in
from definitive._tables.keys import NO_VALUES, ByRow, RowId, names_in, with_ids
from definitive._tables.rules import Column, Stored, WholeTable
from definitive._workspace import ABOUT, OVERRIDES, ROWS, Workspace, owner_of
from definitive.values._rows import Rows

NO_ROWS = Rows({}, 0)


class Waiting(NamedTuple):
    """A value whose row or column has gone."""

    column: str
    row: RowId
    value: Any


def rows_of(graph: Workspace, table: str) -> Rows:
    """The table's rows, as they were last worked out. If they are a fault, this gives no rows."""
    rows = graph.node(table + ROWS).value
    return rows if isinstance(rows, Rows) else NO_ROWS


def kept_for(graph: Workspace, column: str) -> ByRow:
    """A column's overrides, as they are kept: by the ids of their rows."""
    return overrides_in(graph.nodes.get(column + OVERRIDES))


def own_values(graph: Workspace, column: str) -> ByRow:
    """What was assigned to the whole column."""
    rule = graph.definition_of(column)
    return rule.content if isinstance(rule, Stored) and rule.content is not None else NO_VALUES


def keep(graph: Workspace, column: str, overrides: ByRow) -> None:
    """Store a column's overrides in their hidden node, or remove that node if there are none."""
    node = graph.node(column + OVERRIDES)
    if overrides.is_pending or overrides:
        graph.assign(node, overrides)
    elif node.given:
        graph.forget(node)


def overrides_of(graph: Workspace, column: str) -> dict[int, Any]:
    """A column's overrides by position, without those whose rows have gone."""
    rule, kept = graph.definition_of(column), kept_for(graph, column)
    is_there = kept is not NO_VALUES and isinstance(rule, Column)
    return kept.placed(rows_of(graph, rule.table)) if is_there else {}  # type: ignore[union-attr]


def absent_columns(graph: Workspace, table: str) -> list[str]:
    """The columns that have left the table's data, but still have overrides or a description."""
    records = (n for n in graph.under(table) if n.given and n.name.endswith((OVERRIDES, ABOUT)))
    owners = dict.fromkeys(owner_of(node.name) for node in records)
    return [name for name in owners if not graph.given(name)]


def waiting_in(graph: Workspace, table: str, column: str) -> list[Waiting]:
    rows = rows_of(graph, table) if graph.given(column) else NO_ROWS
    found = own_values(graph, column).waiting(rows) | kept_for(graph, column).waiting(rows)
    return [Waiting(column, row, value) for row, value in found.items()]


def all_waiting(graph: Workspace, whole: WholeTable) -> list[Waiting]:
    columns = (*whole.names[1:], *absent_columns(graph, whole.table))
    return [each for column in columns for each in waiting_in(graph, whole.table, column)]


def keys_in_use(graph: Workspace, whole: WholeTable) -> Iterator[str]:
    """The columns by which the table's rows are known. It is usually one."""
    for column in whole.names[1:]:
        yield from (*own_values(graph, column).columns, *kept_for(graph, column).columns)


def key_names(graph: Workspace, whole: WholeTable) -> list[str]:
    """The names of the key columns. A key that is made of two columns gives both."""
    return [*dict.fromkeys(name for key in keys_in_use(graph, whole) for name in names_in(key))]


def by_id(
    graph: Workspace, whole: WholeTable, column: str, cells: Mapping[int, Any], rows: Rows
) -> dict[RowId, Any]:
    """The same cells, by the ids of their rows."""
    counted_by = whole.formula and whole.formula.facts.table_of
    in_use = [counted_by] if counted_by else kept_for(graph, column).columns
    return with_ids(cells, rows, in_use or keys_in_use(graph, whole)) if cells else {}


def change(
    graph: Workspace,
    whole: WholeTable,
    column: str,
    cells: Mapping[int, Any],
    gone: Iterable[int] = (),
) -> None:
    """Override the cells at some positions, and take back the overrides at others."""
    rows, kept = rows_of(graph, whole.table), kept_for(graph, column)
    keep(
        graph, column, kept.changed(rows, [*gone, *cells], by_id(graph, whole, column, cells, rows))
    )
