"""The definitions of a table's nodes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import Any, TypeAlias

from definitive._engine.node import Definition, FaultRead, Node, StandIn
from definitive._formula.formula import Formula
from definitive._formula.loops import CompiledLoop, compile_loop
from definitive._tables.calculation import Member, Results, overridden, placed, work_out
from definitive._tables.keys import ByRow
from definitive._workspace import OVERRIDES, ROWS, OfTable, Workspace
from definitive.values._descriptions import Description
from definitive.values._faults import FAULTS, UNDEFINED, faults_among
from definitive.values._rows import Cells, Headings, Rows

# What a column is made from: a formula, values of its own, or (None) the table's data.
Content: TypeAlias = Formula | ByRow | None


class _Shown(OfTable):
    """A node that users see. They know it by the formula that they wrote, if they wrote one."""

    def as_written(self) -> Formula | None:
        raise NotImplementedError

    @property
    def text(self) -> str | None:  # type: ignore[override]
        return formula.text if (formula := self.as_written()) else None

    @property
    def builtins(self) -> frozenset[str]:  # type: ignore[override]
        return formula.builtins if (formula := self.as_written()) else frozenset()


@dataclass(frozen=True)
class WholeTable(_Shown):
    """The table itself."""

    role = "table"
    is_lazy = True

    table: str
    # The formula of its rows, or None if it holds its own data.
    formula: Formula | None = None
    # The names of the columns that the data has, and of all its columns, those first.
    given: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    headings: Headings = field(default_factory=dict)
    # Those of its rows, and then of its columns, in full.
    names: tuple[str, ...] = ()

    def as_written(self) -> Formula | None:
        return self.formula

    def evaluate(self, graph: Workspace, node: Node) -> Rows:
        rows, *columns = values = [source.value for source in node.sources]
        if not FAULTS.isdisjoint(map(type, values)):
            raise FaultRead(next(faults_among(values)))
        return Rows(dict(zip(self.columns, columns, strict=True)), len(rows), self.headings)

    def stand_in(self, graph: Workspace, node: Node) -> Any:
        rows = graph.read(self.table + ROWS, copy=False)
        whole = graph.definition_of(self.table)  # Settling the rows may have changed the columns.
        if type(rows) in FAULTS or not isinstance(whole, WholeTable):
            return rows
        return _LiveRows(_LiveColumns(graph, whole), len(rows), whole.headings)


class _LiveRows(Rows, StandIn):
    """A table as a method sees it, so that `self.plan.interest` depends on that column alone."""

    __slots__ = ()

    def _in_full(self) -> Rows:
        return Rows(dict(self._columns), len(self), self._headings)


@dataclass(frozen=True, eq=False)
class _LiveColumns(Mapping[str, Cells]):
    graph: Workspace
    whole: WholeTable

    def __getitem__(self, key: str) -> Cells:
        cells: Cells = self.graph.read(f"{self.whole.table}.{key}")
        return cells

    def __contains__(self, key: object) -> bool:
        return key in self.whole.columns

    def __iter__(self) -> Iterator[str]:
        return iter(self.whole.columns)

    def __len__(self) -> int:
        return len(self.whole.columns)


class Column(_Shown):
    role = "column"

    content: Content

    def as_written(self) -> Formula | None:
        return self.content if isinstance(self.content, Formula) else None


@dataclass(frozen=True, eq=False)
class Stored(Column):
    """A column with no formula. It has values of its own, or else those in the table's data."""

    table: str
    key: str
    content: ByRow | None
    checks: Description | None

    @property
    def names(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.table + ROWS, f"{self.table}.{self.key}{OVERRIDES}"

    def __eq__(self, other: object) -> bool:
        is_alike = isinstance(other, Stored) and self.content is other.content
        return is_alike and (self.names, self.checks) == (other.names, other.checks)  # type: ignore[attr-defined]

    def evaluate(self, graph: Workspace, node: Node) -> Cells:
        rows = node.sources[0].need()
        given: Cells = rows._columns.get(self.key, ()) if self.content is None else ()
        typed = placed(node.sources[1], rows)
        if self.content is not None:
            typed = self.content.placed(rows) | typed
        if len(given) == len(rows) and not self.checks and not typed:
            return given
        cells = [*given, *[UNDEFINED] * (len(rows) - len(given))]
        return overridden(graph.meter, node.name, cells, typed, self.checks)


@dataclass(frozen=True)
class Loop(OfTable):
    """Works out some columns together, a row at a time. Each member comes after those whose cells
    it reads in the same row."""

    table: str
    members: tuple[Member, ...]
    text = None

    @cached_property
    def names(self) -> tuple[str, ...]:  # type: ignore[override]
        own, names = {member.name for member in self.members}, [self.table + ROWS]
        for name, formula, _ in self.members:
            names += [name + OVERRIDES, *(c for c in formula.facts.columns if c not in own)]
            names += formula.names
        return tuple(dict.fromkeys(names))

    @cached_property
    def tracked(self) -> bool:  # type: ignore[override]
        return any(member.formula.tracked for member in self.members)

    @cached_property
    def compiled(self) -> Callable[..., CompiledLoop]:
        """Given whether any of its columns `has_overrides`: its code."""
        formulas = {member.name: member.formula for member in self.members}
        checked = {member.name for member in self.members if member.checks}
        return cache(partial(compile_loop, formulas, checked))

    def __reduce__(self) -> tuple[Any, ...]:
        return Loop, (self.table, self.members)

    def evaluate(self, graph: Workspace, node: Node) -> Any:
        known = len(self.names)
        if self.tracked:
            return graph.tracker.evaluate(node, partial(self._run, graph), node.sources, known)
        return self._run(graph, node.sources)

    def _run(self, graph: Workspace, sources: tuple[Node, ...]) -> Results:
        nodes = dict(zip(self.names, sources, strict=False))
        return work_out(graph, sources[0].need(), self.members, self.compiled, nodes)

    def detour(self, entry: str, leaving: str) -> list[str]:
        formulas = {name: formula for name, formula, _ in self.members}
        ways = [[entry]] if entry in formulas else []
        for way in ways:
            formula = formulas[way[-1]]
            outside = [column for column in formula.facts.columns if column not in formulas]
            if leaving in formula.names or leaving in outside:
                return way
            reached = {each[-1] for each in ways}
            ways += [[*way, c] for c in formula.facts.columns if c in formulas.keys() - reached]
        return []


@dataclass(frozen=True)
class Calculated(Column):
    """A column with a formula. Alone, it runs its loop; in a group, it reads the loop's node."""

    table: str
    content: Formula
    loop: Loop
    place: int
    loop_node: str | None

    @property
    def names(self) -> tuple[str, ...]:  # type: ignore[override]
        return (self.loop_node,) if self.loop_node else self.loop.names

    @property
    def tracked(self) -> bool:  # type: ignore[override]
        return not self.loop_node and self.loop.tracked

    def evaluate(self, graph: Workspace, node: Node) -> Any:
        results = node.sources[0].value if self.loop_node else self.loop.evaluate(graph, node)
        return results if type(results) in FAULTS else results.columns[self.place]


def whole_of(graph: Workspace, table: str) -> WholeTable | None:
    definition: Definition | None = graph.definition_of(table)
    return definition if isinstance(definition, WholeTable) else None
