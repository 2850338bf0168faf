"""What the page says of the observable or the cell that is selected."""

from __future__ import annotations

from datetime import date, datetime
from itertools import pairwise
from numbers import Number
from types import NoneType
from typing import Any

from definitive import DefinitiveError, Failure
from definitive._model.view import (
    FUNCTIONS,
    BlankError,
    Mentions,
    Node,
    UnwritableError,
    View,
    as_operand,
    asks,
    failure_in,
    literal,
    weight,
)
from definitive_dashboards._display.labels import full_label, own_label, row_label
from definitive_dashboards._display.mask import HIDDEN, Mask
from definitive_dashboards._display.messages import Json
from definitive_dashboards._display.values import ValueFormatter, show_value
from definitive_dashboards._views.graph import kind_of

_LONGEST_EDITED = 10_000
_LONGEST_WORKED = 2_000
_MOST_LINKS = 60


def inspect(view: View, node: Node, mask: Mask) -> Json:
    masked = node.name in mask.values
    parameter = view.declared(node.name)
    is_changed = parameter is not None and not view.is_as_declared(node)
    # To set one of these to what it holds now would change nothing in sight, and yet freeze it.
    is_live = node.written is not None and (bool(node.role) or callable(node.value))
    mentions = node.written.mentions() if node.written else ()
    return _about(view, node, node.name, None if masked else node.value, mask) | {
        "restorable": (is_changed or view.has_overrides(node)) and node.name not in mask.origins,
        "renamable": parameter is None and not masked and not node.role,
        "forgettable": parameter is None and node.given and not view.comes_with_the_rows(node),
        "literal": "" if masked or is_live else editable(view.contents(node)),
        "calculation": []
        if node.name in mask.origins
        else _calculation(view, node, mentions, mask),
        "source": None if node.name in mask.origins else view.python_source(node),
        "remarks": ["This is hidden while the game is being played."]
        if masked
        else view.remarks(node),
    }


def inspect_cell(view: View, column: Node, row: int, mask: Mask, looks: ValueFormatter) -> Json:
    """Its column must not be masked. The page knows what an observable reads, but not a cell."""
    name, value = f"{column.name}[{row}]", column.value[row]
    try:
        sources, mentions = view.cell_sources(column, row)
    except DefinitiveError:  # To work it out again has passed a limit.
        sources, mentions = {}, ()

    def link(name: str) -> Json:
        cell = view.cell(name)
        look = _cell_look(view, *cell) if cell else looks.now(view.node(name), mask)
        is_hidden = cell is not None and cell[0].name in mask.values
        if is_hidden:
            return {"name": name, "label": name, "value": ["hidden", HIDDEN]}
        return {"name": name, "label": full_label(view, name), "value": look}

    is_overridden = row in view.overrides(column)
    return _about(view, column, name, value, mask) | {
        "cell": {"column": column.name, "row": row, "place": row_label(view, column, row)},
        "value": _cell_look(view, column, row),
        "restorable": is_overridden,
        "literal": value if isinstance(value, str) else editable(value),
        "calculation": [] if is_overridden else _calculation(view, column, mentions, mask),
        "remarks": view.cell_remarks(column, row),
        "reads": [link(source) for source in [*sources][:_MOST_LINKS]],
        "readers": [link(reader) for reader in view.cell_readers(column, row)[:_MOST_LINKS]],
    }


def _about(view: View, node: Node, name: str, value: Any, mask: Mask) -> Json:
    origin = value.origin if isinstance(value, Failure) else None
    return {
        "name": name,
        "label": full_label(view, name),
        "notation": node.written.notation if node.written else None,
        "doc": view.description(node.name).doc,
        "origin": None if origin == name else origin,
        "blanks": _blanks(view, value, mask),
    }


def _blanks(view: View, value: Any, mask: Mask) -> Json | None:
    """If a blank among numbers has made this fail: the offer to fill all in that column."""
    if not (failures := failure_in(value)) or not isinstance(
        cause := failures[0].cause, BlankError
    ):
        return None
    column = view.node(cause.holder)
    if column.role != "column" or column.name in mask.values or not isinstance(column.value, tuple):
        return None
    if not all(
        issubclass(kind, Number | NoneType | Failure) for kind in {*map(type, column.value)}
    ):
        return None
    count, table = sum(cell is None for cell in column.value), view.holders(column.name)[-1]
    blanks = "the blank" if count == 1 else f"the {count:,} blanks"
    # Where the table does not hold the data, the zeros will outlast the blanks.
    verb = "Fill" if view.is_held_data(column) else "Override"
    words = f"{verb} {blanks} in {own_label(view, column.name)} with 0"
    return {"words": words, "name": table.name, "column": column.name}


def _cell_look(view: View, column: Node, row: int) -> list[Any]:
    if column.value[row] is None:
        return ["blank", "None", "blank"]
    return show_value(column.value[row], view.description(column.name).format)


def editable(value: Any) -> str:
    """The value in full or not at all, so that an edit can never save a cut copy."""
    if isinstance(value, date):
        is_naive = isinstance(value, datetime) and value.tzinfo is None
        return str(value).removesuffix(" 00:00:00" if is_naive else "")
    if weight(value, _LONGEST_EDITED) > _LONGEST_EDITED:
        return ""
    try:
        text = literal(value)
    except (UnwritableError, RecursionError):
        return ""
    return text if len(text) <= _LONGEST_EDITED else ""


def _calculation(view: View, node: Node, mentions: Mentions, mask: Mask) -> list[Json]:
    """The formula in pieces, with values in place of names and the untaken branches marked."""
    formula = node.written
    if (
        formula is None
        or formula.is_statement
        or (node.tracked and not formula.names and not mentions)  # What it read is listed below.
        or not 0 < len(formula.text or "") <= _LONGEST_WORKED
        or asks(formula)
    ):
        return []
    text = formula.text or ""
    # The branch taken would say something about a hidden source.
    untaken = view.untaken(node) if mask.values.isdisjoint(s.name for s in node.sources) else []
    names, done = {}, 0
    for start, end, name in sorted(mentions):
        # A call reads best as it is written. And what is inside a `prev` may be covered already.
        if start >= done and not _is_function(view, view.node(name)):
            names[start], done = (end, name), end
    cuts = {0, len(text), *names, *(end for end, _ in names.values())}
    pieces = []
    for start, end in pairwise(sorted(cuts.union(*untaken))):
        piece: Json = {"text": text[start:end]}
        if start in names:
            piece = {"text": _operand(view, names[start][1], mask), "name": names[start][1]}
        pieces.append(piece | {"untaken": any(a <= start < b for a, b in untaken)})
    return pieces


def _operand(view: View, name: str, mask: Mask) -> str:
    node, row = view.cell(name) or (view.node(name), None)
    if node.name in mask.values:
        return HIDDEN
    value = node.value if row is None else node.value[row]
    return as_operand(value, view.in_format(name, value))


def _is_function(view: View, node: Node) -> bool:
    return kind_of(view, node) == "function" or isinstance(node.value, FUNCTIONS)
