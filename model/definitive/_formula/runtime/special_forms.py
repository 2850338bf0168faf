"""What `what_if`, `goal_seek`, `chart` and `table` do in a formula, as it runs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from definitive._formula.runtime.cells import sound, whole
from definitive._formula.runtime.functions import Code
from definitive._formula.scope import BOUND
from definitive._limits.meter import Meter
from definitive._workspace import Workspace
from definitive.values import _charts
from definitive.values._data import as_rows, cells_of, is_sequence
from definitive.values._rows import Rows
from definitive.values._text import brief


@dataclass(frozen=True, slots=True, eq=False)
class Question:
    """What a what-if asks for, and the values that it takes from the formula around it."""

    code: Code
    values: tuple[Any, ...]

    @property
    def names(self) -> list[str]:
        return [name for name in self.code.names if not name.startswith(BOUND)]

    def __call__(self, fork: Workspace) -> Any:
        nodes, held = {name: fork.node(name) for name in self.names}, iter(self.values)
        fork.settle()
        values = [nodes[name].value if name in nodes else next(held) for name in self.code.names]
        return self.code.function(values, fork.meter)

    def __str__(self) -> str:
        return self.code.text


def _owner(meter: Meter) -> Any:
    if meter.graph is None:
        raise ValueError("this function has been parted from its model, which it needs")
    return meter.graph.subject


def what_if(meter: Meter, question: Question, supposed: Sequence[tuple[str, Any]]) -> Any:
    return whole(sound(_owner(meter).what_if(question, dict(supposed))))


def goal_seek(meter: Meter, question: Question, goal: Any, by: str, between: Any) -> Any:
    return sound(_owner(meter).goal_seek(question, goal, by, between))


def cell_name(column: str, row: Any) -> str:
    if type(row) is not int:
        raise TypeError(f"a row is a whole number, not {brief(row, 40)}")
    return f"{column}[{row}]"


def chart(meter: Meter, kind: Any, *given: tuple[str, str, bool, Any]) -> Any:
    """Each of `given` is a name, an observable if one was named, whether its label may serve as
    the name, and the values."""
    series = []
    for name, path, takes_label, values in given:
        about = meter.graph.subject.description(path) if path and meter.graph else None
        label = about.label if about and takes_label else None
        series.append((label or name, values, about and about.format))
        meter.spend(len(values) if is_sequence(values) else 0)
    return meter.hold(_charts.chart(kind, series))


def table(meter: Meter, data: Any) -> Rows:
    if isinstance(data, dict):  # Each column may be a range, which is cheap only until it is used.
        meter.spend(sum(len(values) for values in data.values() if is_sequence(values)))
    return meter.hold(as_rows(data))


def table_over(meter: Meter, name: str, values: Any) -> Rows:
    """`table(name in values)`."""
    listed = [*values] if isinstance(values, str | dict) else values
    return table_of_cells(meter, name, cells_of(name, listed))


def table_of_cells(meter: Meter, name: str, cells: tuple[Any, ...]) -> Rows:
    """Those of another table's column are as they stand: a NaN there is no blank."""
    meter.spend(len(cells))
    return meter.hold(Rows({name: cells}, len(cells)))
