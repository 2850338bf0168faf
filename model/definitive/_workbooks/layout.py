"""Laying a model out: a first sheet of inputs and results, one for each table, and one of lists."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from definitive._engine.node import Node
from definitive._model.introduction import introduction_of, title_of
from definitive._observables.observables import Observables
from definitive._tables import relations
from definitive._tables.overrides import overrides_of
from definitive._workbooks.formulas.limits import MOST_ROWS
from definitive._workbooks.formulas.operations import kind_of
from definitive._workbooks.names import Namer
from definitive._workbooks.slots import FIRST_ROW, Sheet, Slot
from definitive._workspace import Container
from definitive.errors import DefinitiveError, LimitError
from definitive.values._charts import Chart
from definitive.values._data import as_rows
from definitive.values._descriptions import Description
from definitive.values._kinds import CONTAINERS, is_a
from definitive.values._rows import Rows
from definitive.values._spreadsheet import sort_of
from definitive.values._text import in_words

# Of the first sheet: the column that has the values, and the row of its first heading.
VALUE_COLUMN, _FIRST_HEADING = 1, 3
_MOST_ROWS, _MOST_COLUMNS = MOST_ROWS - FIRST_ROW, 16_384
# A workbook is held to the model's limit on memory, by its size before it is compressed.
BYTES_IN_A_CELL = 50
TOO_LARGE = "Make the model smaller, or raise model.script.limits.memory."


@dataclass
class Layout:
    title: str
    introduction: str
    first: Sheet
    lists: Sheet
    # How many more cells there may be, in lists and columns.
    room: float
    remedy: str
    tables: list[Sheet] = field(default_factory=list)
    # The headings of the first sheet, by their rows.
    headings: dict[int, str] = field(default_factory=dict)
    slots: dict[str, Slot] = field(default_factory=dict)
    # The cells that hold an input's choices, for its menu.
    menus: dict[str, Slot] = field(default_factory=dict)
    # Each chart, with its slot on the first sheet, and the slots of its x values and its series.
    charts: dict[str, list[Slot]] = field(default_factory=dict)
    _names: Namer = field(default_factory=Namer)

    def add(self, sheet: Sheet, name: str, label: str, about: Description, values: Any) -> Slot:
        """Add a column after those that the sheet has."""
        if len(values) > _MOST_ROWS or len(sheet.slots) == _MOST_COLUMNS:
            raise DefinitiveError(
                f"{name} does not fit: a sheet has room for {_MOST_ROWS:,} rows and "
                f"{_MOST_COLUMNS:,} columns. Make it smaller, or export a .def."
            )
        self.room -= len(values)
        if self.room < 0:
            raise LimitError(f"With {name}, the workbook has too many cells. {self.remedy}")
        slot = Slot(name, label, about, values, sheet, len(sheet.slots))
        sheet.slots.append(slot)
        return slot

    def all_slots(self) -> list[Slot]:
        return [slot for sheet in (self.first, self.lists, *self.tables) for slot in sheet.slots]

    def name(self, slot: Slot) -> None:
        slot.defined_name = self._names.name(slot.name)
        self.slots[slot.name] = slot


def label_of(observables: Observables, name: str) -> str:
    """An observable's label, after those of the parts that it is in, as in "Upper: Level"."""
    holder, _, own = name.rpartition(".")
    role = observables.graph.role_of(holder)
    label = observables.description(name).label or in_words(own if role else name)
    return f"{label_of(observables, holder)}: {label}" if role == "part" else label


def _is_a_list(value: Any) -> bool:
    """Whether it is laid out as a column is, with a cell for each item."""
    is_sequence = isinstance(value, list | tuple | range) and not value[_MOST_ROWS : _MOST_ROWS + 1]
    return is_sequence and CONTAINERS.isdisjoint(map(type, value))


def _cells(value: Any) -> Sequence[Any]:
    return value if isinstance(value, tuple) else ()


def _data(value: Any) -> Rows | None:
    try:
        return (
            as_rows(value) if isinstance(value, Rows) or is_a(value, "pandas.DataFrame") else None
        )
    except (TypeError, ValueError):
        return None


def lay_out(
    observables: Observables, hidden: Collection[str], most_cells: float = math.inf
) -> Layout:
    graph, titles = observables.graph, Namer("History")
    first, lists = Sheet(titles.title("Model")), Sheet(titles.title("Lists"))
    room, remedy = graph.meter.limits.memory / BYTES_IN_A_CELL, TOO_LARGE
    if most_cells <= room:
        room, remedy = most_cells, f"A page exports up to {most_cells:,}. Use definitive export."
    title, introduction = title_of(observables), introduction_of(observables)
    layout = Layout(title, introduction, first, lists, room, remedy)
    nodes = [node for node in graph.in_order() if node.name not in hidden]
    sections: dict[str, list[Node]] = {"Inputs": [], "Results": [], "Workings": []}
    for node in nodes:
        name, about = node.name, observables.description(node.name)
        if node.role == "table":
            layout.tables.append(sheet := Sheet(titles.title(label_of(observables, name))))
            for column in (each for each in node.sources[1:] if each.name not in hidden):
                label, said = (
                    label_of(observables, column.name),
                    observables.description(column.name),
                )
                slot = layout.add(sheet, column.name, label, said, _cells(column.value))
                rows = overrides_of(graph, column.name)
                slot.overrides = frozenset(row for row in rows if row < slot.length)
                layout.name(slot)
        elif node.role or isinstance(node.value, Container):
            continue
        elif _is_a_list(node.value):
            slot = layout.add(lists, name, label_of(observables, name), about, node.value)
            slot.kind = kind_of(node.value)
            layout.name(slot)
        else:
            readers = relations.dependents_of(graph, node)
            is_result = about.label or about.format or not readers
            kind = "Results" if is_result and (about.precedence or 0) >= 0 else "Workings"
            sections["Inputs" if node.definition is None else kind].append(node)
            if not any(r.role == "table" for r in readers) and (data := _data(node.value)):
                layout.tables.append(sheet := Sheet(titles.title(label_of(observables, name))))
                for key in data:
                    layout.add(sheet, f"{name}.{key}", key, Description(), data[key])
    _fill_the_first(observables, layout, sections)
    return layout


def _fill_the_first(
    observables: Observables, layout: Layout, sections: dict[str, list[Node]]
) -> None:
    row = _FIRST_HEADING
    for heading, nodes in sections.items():
        if not nodes:
            continue
        layout.headings[row] = heading
        for node in sorted(nodes, key=lambda node: _order(observables, node)):
            name, row = node.name, row + 1
            label, about = label_of(observables, name), observables.description(name)
            slot = Slot(name, label, about, [node.value], layout.first, VALUE_COLUMN, row, True)
            layout.first.slots.append(slot)
            layout.name(slot)
            if isinstance(node.value, Chart):
                layout.charts[name] = []
            if node.definition is None and about.choices and all(map(sort_of, about.choices)):
                said, words = Description(format=about.format), f"{label}: choices"
                layout.menus[name] = layout.add(layout.lists, name, words, said, about.choices)
        row += 2


def _order(observables: Observables, node: Node) -> tuple[Any, ...]:
    """A part's observables come together, after its owner's."""
    precedence = observables.description(node.name).precedence
    part = observables.graph.nodes.get(observables.params_of(node.name)[0].home[:-1])
    return part.serial if part else -1, 1e-8 if precedence is None else precedence
