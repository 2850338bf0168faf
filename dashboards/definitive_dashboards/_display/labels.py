"""What observables and cells are called, for someone who has not read the model."""

from __future__ import annotations

from definitive._model.view import Node, View, in_words, shown


def own_label(view: View, name: str) -> str:
    """Within its part or table."""
    holders = view.holders(name)
    own = name[len(holders[-1].name) + 1 :] if holders else name
    return view.description(name).label or in_words(own)


def full_label(view: View, name: str) -> str:
    """After those of its parts, as in "Upper: Level". A cell's names its row."""
    if cell := view.cell(name):
        return f"{full_label(view, cell[0].name)}, {row_label(view, *cell)}"
    parts = [holder.name for holder in view.holders(name) if holder.role == "part"]
    return ": ".join(own_label(view, each) for each in (*parts, name))


def row_label(view: View, column: Node, row: int) -> str:
    """By the table's first column, as in "month 3"."""
    first = view.columns(view.holders(column.name)[-1])[0]
    value = first.value[row] if isinstance(first.value, tuple) else None
    if first is column or value is None or value == "":
        return f"row {row + 1:,}"
    text, label = shown(value, view.description(first.name).format, 30), own_label(view, first.name)
    if not isinstance(value, int | float):
        return text
    return f"{label.lower() if label[1:].islower() else label} {text}"
