"""Making a table's nodes agree with its formulas and its data.

What a name in a formula means depends on which columns there are, and which columns share a loop
depends on what the names mean. A change lays out again only the columns that it may bear on.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

from definitive._engine.journal import State
from definitive._engine.node import FaultRead, Node
from definitive._formula.formula import Formula
from definitive._tables.plan import Plan
from definitive._tables.rules import Content, Loop, WholeTable, whole_of
from definitive._workspace import ABOUT, OVERRIDES, ROWS, OfTable, Workspace
from definitive.errors import CycleError, LimitError
from definitive.values import UNDEFINED, Failure
from definitive.values._rows import Rows
from definitive.values._text import shortened


@dataclass(frozen=True)
class RowsFormula(OfTable):
    """The definition of the rows of a table that follows a formula."""

    reshapes = True

    table: str
    formula: Formula
    text = None

    @property
    def names(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.formula.names

    @property
    def tracked(self) -> bool:  # type: ignore[override]
        return self.formula.tracked

    def evaluate(self, graph: Workspace, node: Node) -> Any:
        try:
            return self.formula.evaluate(graph, node)
        except (FaultRead, LimitError):
            raise
        except Exception as cause:  # Its origin is the table, since nobody knows of this node.
            return Failure(self.table, shortened(self.formula.explained(cause, graph)))

    def reshape(self, graph: Workspace, node: Node) -> None:
        whole = whole_of(graph, self.table)
        if whole and (given := given_by(node.value, whole)) != whole.given:
            graph.require_visible(node.name)  # The names of columns are on show.
            arrange(graph, replace(whole, given=given))


def given_by(rows: Any, whole: WholeTable) -> tuple[str, ...]:
    """The given columns. A fault does not say what they are, and nor does an empty list."""
    return (tuple(rows) if isinstance(rows, Rows) else ()) or whole.given


def arrange(
    graph: Workspace,
    whole: WholeTable,
    changes: Mapping[str, Content] | None = None,
    stale: Iterable[str] = (),
) -> None:
    """Give a table these rows and given columns, and these contents for some of its columns.

    A column whose content is None goes, unless it is given. Those that are `stale` are read again.
    """
    length, was_settled = len(graph.journal.nodes), graph.is_settled
    try:
        _arrange(graph, whole, changes or {}, stale)
    except CycleError:
        if was_settled or graph.settling:
            raise
        # What a tracked definition reads may be about to change. Only a whole table can settle.
        graph.roll_back(length, was_settled=False)
        graph.settle()
        if whole.formula and (now := whole_of(graph, whole.table)) and now.formula == whole.formula:
            whole = now  # Its data may have brought other columns.
        _arrange(graph, whole, changes or {}, stale)


def _arrange(
    graph: Workspace, whole: WholeTable, changes: Mapping[str, Content], stale: Iterable[str]
) -> None:
    table, plan = whole.table, Plan(graph, whole, changes)
    wanted = plan.definitions(stale)
    if rows := plan.whole.formula:
        wanted = {table + ROWS: RowsFormula(table, rows), **wanted}
    # A cycle is told from the definition that closes it, which should be the one just written.
    for name in (*(f"{table}.{key}" for key in changes), table):
        if name in wanted:
            wanted[name] = wanted.pop(name)

    nodes = {name: plan.nodes.get(name) or graph.node(name) for name in wanted}
    gone = [graph.node(name) for name in plan.spare() if name not in wanted]
    changed = [node for name, node in nodes.items() if node.definition != wanted[name]]
    readers = _readers(graph, table, gone) if plan.is_reshaped else []
    # Old edges go first, or one of them and a new one might seem to make a cycle.
    for node in changed:
        if node.name != table or not plan.only_gains_columns:
            graph.put(node, State(node.value, True, wanted[node.name], ()))
    # The overrides and the description of a column that leaves with the data wait for it.
    removed = [f"{table}.{key}" for key in plan.went if key in changes]
    _forget(
        graph, [*gone, *(graph.node(name + end) for name in removed for end in (OVERRIDES, ABOUT))]
    )
    reread_names(graph, readers)
    for node in changed:
        graph.define(node, wanted[node.name], at_once=True)


def dissolve(graph: Workspace, whole: WholeTable) -> None:
    """Forget all of a table's nodes but its own, which is left as an ordinary observable."""
    table = whole.table
    gone = [node for node in graph.under(table) if node.name != table + ABOUT]
    readers = _readers(graph, table, gone)
    graph.assign(graph.node(table), UNDEFINED)
    _forget(graph, gone)
    reread_names(graph, readers)


def rebind(graph: Workspace, nodes: Iterable[Node]) -> None:
    """Read these nodes' formulas again, since a name in them may have changed its meaning."""
    tables: dict[str, list[str]] = {}
    for node in nodes:
        if isinstance(rule := node.definition, OfTable):
            names = tables.setdefault(rule.table, [])
            names += [m.name for m in rule.members] if isinstance(rule, Loop) else [node.name]
        elif rule is not None and (fresh := rule.within(graph)) is not rule:
            graph.define(node, fresh, at_once=True)
    for table, names in tables.items():
        if whole := whole_of(graph, table):
            _arrange(graph, whole, {}, (name[len(table) + 1 :] for name in names))


def _readers(graph: Workspace, table: str, gone: list[Node]) -> list[Node]:
    """All outside the table whose formulas may mean something else once its columns differ."""
    read = (graph.node(table), graph.node(table + ROWS), *gone)
    readers = set[Node]().union(*(node.dependents for node in read)).difference(read[0].sources)
    others = (node for node in readers if getattr(node.definition, "table", None) != table)
    return sorted(others, key=attrgetter("serial"))


def _forget(graph: Workspace, nodes: list[Node]) -> None:
    for node in nodes:
        if node.given:
            graph.forget(node)


def reread_names(graph: Workspace, readers: list[Node]) -> None:
    """Have these nodes find out afresh what their names mean."""
    for node in readers:
        if node.definition and node.tracked:  # It finds its way to a column only as it runs.
            graph.tracker.relink(node, node.sources[: len(node.definition.names)])
            graph.make_due([node])
    rebind(graph, (node for node in readers if not node.scheduled))
