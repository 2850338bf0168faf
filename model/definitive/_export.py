"""`export`: a model for someone who has not got Definitive, or has not got its class."""

from __future__ import annotations

import math
from pathlib import Path

from definitive._engine.order import dependents_of, reachable, sources_of
from definitive._files import FilePath, write_atomically
from definitive._model.introduction import introduction_of
from definitive._model.model import Model
from definitive._observables.observables import Observables
from definitive._storage import standalone_script
from definitive._workspace import is_hidden
from definitive.errors import DefinitiveError

ENDINGS = (".xlsx", ".def")


def export(model: Model, path: FilePath) -> dict[str, str]:
    """Write a model as a workbook with live formulas (.xlsx), or as a script (.def).

    Returns the names that could not be kept live, each with the reason.
    """
    if not isinstance(model, Model):
        raise TypeError(f"export takes a model and then a path, not {type(model).__name__} first.")
    file = Path(path)
    if file.suffix.lower() not in ENDINGS:
        raise DefinitiveError(
            f"{file} must end in .xlsx, for a workbook, or .def, for a script. For JSON, use save."
        )
    data, reasons = exported(model, file.suffix.lower())
    write_atomically(file, data)
    return reasons


def exported(
    model: Model, ending: str, most_cells: float = math.inf
) -> tuple[bytes, dict[str, str]]:
    observables = model._definitive.require_whole("exported")
    with observables.graph.changes.lock.held():
        observables.changes.settle()
        origins, hidden = _secrets(observables)
        if ending == ".def":
            text, reasons = standalone_script.write(
                observables, Model(), introduction_of(observables), origins, hidden
            )
            data, hidden = text.encode(errors="backslashreplace"), origins
        else:
            data, reasons = _workbook(observables, hidden, most_cells)
    left_out = (name for name in sorted(hidden) if not is_hidden(name))
    return data, reasons | dict.fromkeys(left_out, "It is left out while the game has a secret.")


def _workbook(
    observables: Observables, hidden: set[str], most_cells: float
) -> tuple[bytes, dict[str, str]]:
    from definitive._workbooks import layout, live_cells, writer  # Few programs need XlsxWriter.

    laid_out = layout.lay_out(observables, hidden, most_cells)
    live_cells.LiveCells(observables, laid_out).decide()
    slots = (laid_out.slots.get(node.name) for node in observables.graph.in_order())
    return writer.write(laid_out, observables.graph.meter.limits.memory), {
        slot.name: slot.reason for slot in slots if slot and slot.reason
    }


def _secrets(observables: Observables) -> tuple[set[str], set[str]]:
    """The names of a game's secret and its sources; and those, with all that depends on them."""
    if not (name := getattr(observables.model, "_secret_name", None)):
        return set(), set()
    secret = observables.graph.node(name)
    origins = [secret, *reachable([secret], sources_of)]
    following = [*origins, *reachable(origins, dependents_of)]
    return {node.name for node in origins}, {node.name for node in following}
