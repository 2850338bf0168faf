"""A model's tables, for a grid that shows and edits them. Names are given in full."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from definitive._front.observables import Cell, Observable, observable_of
from definitive._tables import blocks, edits, keys, overrides, places
from definitive._tables.rules import Stored
from definitive._workspace import Workspace
from definitive.errors import ScriptError
from definitive.values._rows import Rows


class WaitingOverride(NamedTuple):
    """A value that was typed into a row or a column that has gone."""

    column: str
    row_in_words: str
    value: Any


class Tables:
    def __init__(self, graph: Workspace) -> None:
        self._graph = graph

    def cell(self, name: str) -> Cell | None:
        """The cell that a name such as plan.paid[3] stands for, if there is one now."""
        column, _, row = name.removesuffix("]").rpartition("[")
        node = self._graph.nodes.get(column)
        if node and node.role == "column" and isinstance(node.value, tuple) and row.isdecimal():
            return Cell(observable_of(node), int(row)) if int(row) < len(node.value) else None
        return None

    def columns(self, table: str) -> list[Observable]:
        """The list is empty if it is no table."""
        node = self._graph.node(table)
        return [*map(observable_of, node.sources[1:])] if node.role == "table" else []

    def table_of(self, column: str) -> str:
        return self._place(column).whole.table

    def contents(self, name: str) -> Any:
        """The value of any observable, but of a table only the columns that come with its rows."""
        node = self._graph.node(name)
        return node.sources[0].value if node.role == "table" else node.value

    def holds_data(self, name: str) -> bool:
        """Whether it is a table that holds its own data, or a column of that data."""
        node = self._graph.node(name)
        if node.role == "table":
            return node.written is None
        return node.role == "column" and edits.is_held_data(self._graph, self._place(name))

    def comes_with_the_rows(self, column: str) -> bool:
        rule = self._graph.definition_of(column)
        return isinstance(rule, Stored) and rule.content is None

    def uses_prev(self, column: str) -> bool:
        rule = self._graph.node(column).written
        return rule is not None and "prev" in rule.builtins

    # Overrides, and the keys by which they stay with their rows

    def overrides(self, column: str) -> dict[int, Any]:
        return overrides.overrides_of(self._graph, column)

    def has_overrides(self, column: str) -> bool:
        """Those that are waiting for their rows count too."""
        return bool(overrides.kept_for(self._graph, column))

    def waiting_overrides(self, table: str) -> list[WaitingOverride]:
        found = overrides.all_waiting(self._graph, self._place(table).whole)
        return [WaitingOverride(column, keys.in_words(row), value) for column, row, value in found]

    def key_columns(self, table: str) -> list[str]:
        """The columns by which its overrides know their rows."""
        return overrides.key_names(self._graph, self._place(table).whole)

    def possible_key_columns(self, table: str) -> list[str]:
        """The columns that tell its rows apart, the best first."""
        return keys.key_columns(overrides.rows_of(self._graph, table))

    def find_row(self, table: str, row: int, rows: Rows, others: Rows) -> int | None:
        """Where one of `rows` is among `others`. The table has had both, at different times."""
        if rows is others:
            return row
        [row_id] = overrides.by_id(self._graph, self._place(table).whole, table, {row: None}, rows)
        return keys.position_of(others, row_id)

    # Edits, which must be made inside a change

    def put_cells(self, column: str, cells: Mapping[int, Any]) -> None:
        edits.put_cells(self._graph, self._place(column), cells)

    def put_data(self, table: str, columns: Mapping[str, Mapping[int, Any]], span: range) -> None:
        blocks.put_data(self._graph, self._place(table), columns, span)

    def clear_cells(self, column: str, rows: range | set[int]) -> None:
        blocks.clear_cells(self._graph, self._place(column), rows)

    def clear_waiting_overrides(self, table: str) -> None:
        for column in dict.fromkeys(each.column for each in self.waiting_overrides(table)):
            edits.clear_waiting(self._graph, self._place(column))

    def splice(self, table: str, removed: range, count: int) -> None:
        """Put so many blank rows in place of those that are removed."""
        blocks.splice(self._graph, self._place(table), removed, count, {})

    def _place(self, name: str) -> places.Place:
        if (found := places.locate(self._graph, name)) is None:
            raise ScriptError(f"{name} is no longer a table or a column.")
        return found
