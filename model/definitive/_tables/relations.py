"""What reads what, as users see it: through a table's hidden nodes, and cell by cell."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from definitive._engine.node import Node
from definitive._formula.compiler.forms import Translation
from definitive._formula.formula import Formula, spans_of, tree_of
from definitive._tables import places
from definitive._tables.layout import RowsFormula
from definitive._tables.overrides import overrides_of
from definitive._tables.rules import Calculated, Loop, WholeTable
from definitive._workspace import LOOP, ROWS, WHAT_IF, Workspace, owner_of
from definitive.errors import LimitError
from definitive.values._faults import FAULTS


def sources_of(graph: Workspace, node: Node) -> list[Node]:
    """A table reads what its rows do, and its columns; a given column reads what its rows do."""
    rule, found = node.definition, list[Node]()
    if isinstance(rule, Calculated):
        runner = node.sources[0] if rule.loop_node else node
        names = (*rule.content.facts.columns, *rule.content.names)
        found = [graph.nodes[name] for name in names if name != node.name]
        found += runner.sources[len(rule.loop.names) :] if rule.content.tracked else ()
    else:
        found = [*node.sources]
    seen: list[Node] = []
    for source in found:
        if not source.name.endswith(ROWS):
            seen.append(source)
        elif getattr(rule, "table", "") + ROWS == source.name:
            seen += source.sources
        elif table := graph.nodes.get(source.name.removesuffix(ROWS)):
            seen.append(table)
    # A method reads a part only on the way to one of its members.
    parts = [each for each in seen if each.role == "part"]
    ways = {part for part in parts if any(s.name.startswith(part.name + ".") for s in seen)}
    return [source for source in dict.fromkeys(seen) if not (_is_ours(source) or source in ways)]


def dependents_of(graph: Workspace, node: Node) -> list[Node]:
    nearby = [*node.dependents, *_fellows(graph, node)]
    if isinstance(node.definition, WholeTable):
        nearby += node.sources[0].dependents
    for other in [*nearby]:
        if isinstance(other.definition, RowsFormula | Loop):
            nearby += other.dependents
    shown = (other for other in dict.fromkeys(nearby) if not _is_ours(other))
    direct = () if node.role == "part" else node.dependents
    found = (o for o in shown if (o in direct and not o.role) or node in sources_of(graph, o))
    return sorted(found, key=lambda other: other.serial)


def _is_ours(node: Node) -> bool:
    """Whether it is one of the hidden nodes of a table, a description or a what-if."""
    return owner_of(node.name) != node.name or node.name == WHAT_IF


def _fellows(graph: Workspace, node: Node) -> Iterable[Node]:
    is_grouped = isinstance(node.definition, Calculated) and node.sources[0].name.endswith(LOOP)
    return node.sources[0].dependents if is_grouped else ()


# One cell


def cell_named(graph: Workspace, name: str) -> tuple[Node, int] | None:
    """The column and the row of a cell's name, or None for any other name."""
    if (place := places.locate(graph, name)) is None or place.row is None:
        return None
    places.require_column(graph, place)
    cells = (column := graph.nodes[place.column]).value
    return column, places.position(place, 0 if type(cells) in FAULTS else len(cells))


class _Noted:
    """A column that notes which of its cells are read."""

    def __init__(self, name: str, cells: Sequence[Any], notes: dict[str, Any]) -> None:
        self._name, self._cells, self._notes = name, cells, notes

    def __getitem__(self, row: int) -> Any:
        return self._notes.setdefault(f"{self._name}[{row}]", self._cells[row])


def cells_read(graph: Workspace, formula: Formula, row: int) -> dict[str, Any]:
    """The cells that a column's formula reads in one row, with their values."""
    columns = {name: graph.nodes[name].value for name in formula.facts.columns}
    if not FAULTS.isdisjoint(map(type, columns.values())):
        return {}
    read = {
        f"{n}[{row}]": cells[row] for n, cells in columns.items() if n in formula.facts.same_row
    }
    if "prev" in formula.builtins - formula.shadowed:  # Only running it tells which rows it needs.
        noted = {name: _Noted(name, cells, read) for name, cells in columns.items()}
        try:
            formula.value_in_row(graph, noted, row)
        except LimitError:
            raise
        except Exception:
            pass  # The cell holds that fault already.
    return read


def cell_mentions(formula: Formula, row: int) -> tuple[tuple[int, int, str], ...]:
    """As `Definition.mentions`, for the cells that the text names in this row."""
    text, named = formula.text, {}
    found = Translation(text, formula.shadowed, formula.scope, tree_of(text)).cell_mentions
    for tree, column in found.items():
        with suppress(ValueError):
            if (source := row - _rows_up(tree)) >= 0:
                named[tree] = f"{column}[{source}]"
    return spans_of(text, named)


def _rows_up(tree: ast.expr) -> int:
    if not isinstance(tree, ast.Call):
        return 0
    by = [*tree.args[2:], *(option.value for option in tree.keywords if option.arg == "by")]
    return int(ast.literal_eval(by[0])) if by else 1


def cell_readers(graph: Workspace, column: Node, row: int) -> list[str]:
    """The cells that name this one, and then whatever reads its whole column."""
    cells, others, length = [], [], len(column.value)
    for reader in dict.fromkeys([column, *dependents_of(graph, column)]):
        rule = reader.written
        is_by_row = isinstance(rule, Formula) and column.name in rule.facts.columns
        if isinstance(rule, Formula) and is_by_row:
            # From beyond the last row, every `prev` that could matter names a cell.
            named = (name.rpartition("[") for *_, name in cell_mentions(rule, length))
            ups = {length - int(n[:-1]) for name, _, n in named if name == column.name}
            overridden = overrides_of(graph, reader.name)
            rows = (row + up for up in sorted(ups))
            cells += [f"{reader.name}[{n}]" for n in rows if n < length and n not in overridden]
        is_own = reader is column or column.name.startswith(reader.name + ".")
        if not is_own and (not is_by_row or (rule and column.name in rule.names)):
            others.append(reader.name)
    return cells + others
