"""What the inspector says of one observable."""

from __future__ import annotations

from datetime import date, datetime
from itertools import pairwise
from typing import Any

from definitive import Failure
from definitive._model.view import Node, UnwritableError, View, as_operand, literal, weight
from definitive_dashboards._workbench.mask import HIDDEN, Mask
from definitive_dashboards._workbench.structure import kind_of

_LONGEST_EDITED = 10_000
_LONGEST_WORKED = 2_000


def inspect(view: View, node: Node, mask: Mask) -> dict[str, Any]:
    masked = node.name in mask.values
    origin = node.value.origin if isinstance(node.value, Failure) and not masked else None
    parameter = view.declared(node.name)
    is_changed = parameter is not None and not view.is_as_declared(node)
    # To set one of these to what it holds now would change nothing in sight, and yet freeze it.
    is_live = node.written is not None and (bool(node.role) or callable(node.value))
    return {
        "name": node.name,
        "notation": node.written.notation if node.written else None,
        "doc": view.description(node.name).doc,
        "restorable": (is_changed or view.has_overrides(node)) and node.name not in mask.origins,
        "renamable": parameter is None and not masked and not node.role,
        "forgettable": parameter is None and node.given and not view.comes_with_the_rows(node),
        "literal": "" if masked or is_live else editable(view.contents(node)),
        "working": [] if node.name in mask.origins else _working(view, node, mask),
        "remarks": ["This is hidden while the game is being played."]
        if masked
        else view.remarks(node),
        "origin": None if origin == node.name else origin,
    }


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


def _working(view: View, node: Node, mask: Mask) -> list[dict[str, Any]]:
    """The formula in pieces, with values in place of names and the untaken branches marked."""
    formula = node.written
    if (
        formula is None
        or formula.is_statement
        or (node.tracked and not formula.names)  # What it read is listed below it.
        or not 0 < len(formula.text or "") <= _LONGEST_WORKED
    ):
        return []
    text = formula.text or ""
    # The branch taken would say something about a hidden source.
    untaken = view.untaken(node) if mask.values.isdisjoint(s.name for s in node.sources) else []
    names = {
        start: (end, name)
        for start, end, name in formula.mentions()
        if not _is_function(view, view.node(name))  # A call reads best as it is written.
    }
    cuts = {0, len(text), *names, *(end for end, _ in names.values())}
    pieces = []
    for start, end in pairwise(sorted(cuts.union(*untaken))):
        piece: dict[str, Any] = {"text": text[start:end]}
        if start in names:
            name = names[start][1]
            value = HIDDEN if name in mask.values else as_operand(view.node(name).value)
            piece = {"text": value, "name": name}
        pieces.append(piece | {"untaken": any(a <= start < b for a, b in untaken)})
    return pieces


def _is_function(view: View, node: Node) -> bool:
    return kind_of(view, node) == "function" or callable(node.value)
