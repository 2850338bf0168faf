"""Working out columns, row by row."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

from definitive._engine.node import FaultRead, Node
from definitive._formula.formula import Formula
from definitive._formula.loops import CompiledLoop
from definitive._limits.meter import Meter
from definitive._tables.keys import NO_VALUES, ByRow
from definitive._workspace import OVERRIDES, Workspace
from definitive.errors import LimitError
from definitive.values._descriptions import Description
from definitive.values._faults import FAULTS, Failure, Flawed, as_column
from definitive.values._kinds import SCALARS, register_kind
from definitive.values._rows import Cells, Rows
from definitive.values._text import shortened


class Member(NamedTuple):
    name: str
    formula: Formula
    checks: Description | None


@dataclass(slots=True, eq=False)
class Results:
    columns: list[Cells]


# Each column's own node compares its cells, and counts their memory.
register_kind(Results, same=lambda *_: False, parts=lambda _: (), memory=lambda _: 0)


def overrides_in(node: Node | None) -> ByRow:
    """The value of a column's hidden node of overrides, which may not exist."""
    return node.value if node is not None and node.given else NO_VALUES


def placed(overrides: Node, rows: Rows) -> dict[int, Any]:
    return overrides.value.placed(rows) if overrides.given else {}


@dataclass(slots=True)
class Progress:
    """The state of one column while its loop runs.

    The loop calls `accept` for a result that needs checking, and `fail` if a formula raises.
    """

    graph: Workspace
    member: Member
    overrides: dict[int, Any]
    # The cells of every column that the loop reads or works out.
    columns: dict[str, Any]
    # Its rows, and the items and characters inside its cells.
    size: int
    is_flawed: bool = False

    def accept(self, row: int, cell: Any) -> Any:
        name, _, checks = self.member
        if checks:
            cell = checks.admit(f"{name}[{row}]", cell)
        if type(cell) in FAULTS:
            self.is_flawed = True
        elif type(cell) is int or type(cell) not in SCALARS:
            self.size += self.graph.meter.weigh_item(cell)
            self.graph.meter.require("size", self.size)
        return cell

    def fail(self, row: int, error: Exception) -> Any:
        """The fault for a cell whose formula has raised."""
        if isinstance(error, LimitError):
            raise error
        self.is_flawed = True
        if isinstance(error, FaultRead):
            return error.fault
        self.graph.meter.tick()
        name, formula, _ = self.member
        return _failure(name, row, formula.explained(error, self.graph, self.columns, row))


def work_out(
    graph: Workspace,
    rows: Rows,
    members: Sequence[Member],
    compiled: Callable[..., CompiledLoop],
    nodes: dict[str, Node],
) -> Results:
    """Run a loop once. `nodes` has its sources, by name."""
    meter, length = graph.meter, len(rows)
    meter.require("size", length)
    columns: dict[str, Any] = {member.name: [] for member in members}
    progress = [
        Progress(graph, member, placed(nodes[member.name + OVERRIDES], rows), columns, length)
        for member in members
    ]
    loop = compiled(has_overrides=any(each.overrides for each in progress))
    columns |= {name: nodes[name].need() for name in loop.columns[len(members) :]}
    numbers: Iterable[int] = range(length)
    if length > (stride := loop.rows_between_looks):
        starts = meter.each(range(0, length, stride))
        numbers = chain.from_iterable(range(at, min(at + stride, length)) for at in starts)
    sources = [nodes[name].value for name in loop.sources]
    loop.function(meter, numbers, sources, [*columns.values()], progress)
    results = [
        (Flawed if each.is_flawed else tuple)(columns.pop(each.member.name)) for each in progress
    ]
    meter.hold_all(results, sum(each.size for each in progress))
    return Results(results)


def _failure(column: str, row: int, cause: Exception) -> Failure:
    # A traceback holds its frames, and a column may fail in every one of a million rows.
    return Failure(f"{column}[{row}]", shortened(cause.with_traceback(None)))


def overridden(
    meter: Meter, name: str, cells: list[Any], overrides: dict[int, Any], checks: Description | None
) -> Cells:
    """The column of these cells, once it has its overrides and has been checked."""
    for row, cell in overrides.items():
        cells[row] = cell
    for row in meter.loop(range(len(cells))) if checks else ():
        try:
            cells[row] = checks.admit(f"{name}[{row}]", cells[row])  # type: ignore[union-attr]
        except ValueError as cause:
            cells[row] = _failure(name, row, cause)
    meter.spend(len(cells))
    return meter.hold_copy(as_column(cells))
