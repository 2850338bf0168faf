"""What the page says of the observable or the cell that is selected."""

from __future__ import annotations

from numbers import Number
from types import NoneType
from typing import Any

from definitive import Failure
from definitive._front import Cell, Observable, View, failure_in
from definitive.errors import _BlankError
from definitive_dashboards._display.labels import full_label, own_label, row_label
from definitive_dashboards._display.mask import HIDDEN, Mask
from definitive_dashboards._display.messages import Json
from definitive_dashboards._display.values import (
    MASKED,
    ShownValue,
    ValueFormatter,
    editable,
    show_value,
)

_MOST_LINKS = 60


def inspect(view: View, observable: Observable, mask: Mask) -> Json:
    name, tables = observable.name, view.tables
    is_masked, is_origin = name in mask.values, name in mask.origins
    is_declared = view.is_declared(name)
    is_changed = is_declared and not view.is_as_declared(name)
    # To set one of these to what it holds now would change nothing in sight, and yet freeze it.
    is_live = observable.rule and (not observable.is_single or callable(observable.value))
    calculation, remarks, code, _, _ = view.explain(name, None, mask.values)
    return _basics(view, observable, name, None if is_masked else observable.value, mask) | {
        "restorable": (is_changed or tables.has_overrides(name)) and not is_origin,
        "renamable": observable.is_single and not (is_declared or is_masked),
        "forgettable": observable.is_given
        and not (is_declared or tables.comes_with_the_rows(name)),
        "literal": "" if is_masked or is_live else editable(tables.contents(name)),
        "calculation": [] if is_origin else [_piece(view, *each, mask) for each in calculation],
        "source": None if is_origin else code,
        "remarks": ["This is hidden while the game is being played."] if is_masked else remarks,
    }


def inspect_cell(view: View, cell: Cell, mask: Mask, formatter: ValueFormatter) -> Json:
    """Its column must not be masked.

    The page knows from the graph what an observable reads, but has to be told that of a cell.
    """
    (column, row), value = cell, cell.value
    calculation, remarks, _, reads, readers = view.explain(column.name, row, mask.values)

    def link(name: str) -> Json:
        other = view.tables.cell(name)
        if other and other.column.name in mask.values:
            return {"name": name, "label": name, "value": MASKED}
        shown = _show_cell(view, other) if other else formatter.show(view[name], mask)
        return {"name": name, "label": full_label(view, name), "value": shown}

    return _basics(view, column, f"{column.name}[{row}]", value, mask) | {
        "cell": {"column": column.name, "row": row, "place": row_label(view, cell)},
        "value": _show_cell(view, cell),
        "restorable": row in view.tables.overrides(column.name),
        "literal": value if isinstance(value, str) else editable(value),
        "calculation": [_piece(view, *each, mask) for each in calculation],
        "remarks": remarks,
        "reads": [*map(link, reads[:_MOST_LINKS])],
        "readers": [*map(link, readers[:_MOST_LINKS])],
    }


def _basics(view: View, observable: Observable, name: str, value: Any, mask: Mask) -> Json:
    origin = value.origin if isinstance(value, Failure) else None
    return {
        "name": name,
        "label": full_label(view, name),
        "notation": observable.rule and observable.rule.notation,
        "doc": view.description(observable.name).doc,
        "origin": None if origin == name else origin,
        "blanks": _offer_to_fill_blanks(view, value, mask),
    }


def _piece(view: View, text: str, name: str | None, is_untaken: bool, mask: Mask) -> Json:
    if name is None:
        return {"text": text, "untaken": is_untaken}
    is_masked = (cell.column.name if (cell := view.tables.cell(name)) else name) in mask.values
    return {"text": HIDDEN if is_masked else text, "name": name, "untaken": is_untaken}


def _offer_to_fill_blanks(view: View, value: Any, mask: Mask) -> Json | None:
    """There is one only if a blank in a column of numbers has made this value fail."""
    cause = next((failure.cause for failure in failure_in(value)), None)
    if not isinstance(cause, _BlankError):
        return None
    name, cells = cause.holder, view[cause.holder].value
    if not view[name].is_column or name in mask.values or not isinstance(cells, tuple):
        return None
    if not all(issubclass(kind, Number | NoneType | Failure) for kind in {*map(type, cells)}):
        return None
    count = sum(cell is None for cell in cells)
    blanks = "the blank" if count == 1 else f"the {count:,} blanks"
    # Where the table does not hold the data, the zeros will outlast the blanks.
    verb = "Fill" if view.tables.holds_data(name) else "Override"
    words = f"{verb} {blanks} in {own_label(view, name)} with 0"
    return {"words": words, "name": view.tables.table_of(name), "column": name}


def _show_cell(view: View, cell: Cell) -> ShownValue:
    if cell.value is None:
        return ["blank", "None", "blank"]
    return show_value(cell.value, view.description(cell.column.name).format)
