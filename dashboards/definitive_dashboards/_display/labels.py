"""What observables and cells are called, for someone who has not read the model."""

from __future__ import annotations

from definitive._front import Cell, View
from definitive.values._formats import shown
from definitive.values._text import in_words


def own_name(view: View, name: str) -> str:
    """The name within its part or table, as `paid` is of `plan.paid`."""
    holders = view.holders(name)
    return name[len(holders[-1].name) + 1 :] if holders else name


def own_label(view: View, name: str) -> str:
    return view.description(name).label or in_words(own_name(view, name))


def full_label(view: View, name: str) -> str:
    """Its own label after those of its parts, as in "Upper: Level". A cell's also names its row."""
    if cell := view.tables.cell(name):
        return f"{full_label(view, cell.column.name)}, {row_label(view, cell)}"
    parts = [holder.name for holder in view.holders(name) if holder.is_part]
    return ": ".join(own_label(view, each) for each in (*parts, name))


def row_label(view: View, cell: Cell) -> str:
    """A row is called by its cell in the table's first column, as in "month 3"."""
    first = view.tables.columns(view.tables.table_of(cell.column.name))[0]
    value = first.value[cell.row] if isinstance(first.value, tuple) else None
    if first.name == cell.column.name or value is None or value == "":
        return f"row {cell.row + 1:,}"
    text, label = shown(value, view.description(first.name).format, 30), own_label(view, first.name)
    if not isinstance(value, int | float):
        return text
    return f"{label.lower() if label[1:].islower() else label} {text}"
