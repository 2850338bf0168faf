"""Writing a model as versioned JSON. docs/files.md describes the format."""

from __future__ import annotations

import json
from dataclasses import asdict
from io import StringIO
from itertools import groupby
from typing import Any

from definitive._engine.node import Node
from definitive._limits.limits import Limits
from definitive._observables import descriptions
from definitive._observables.observables import Observables
from definitive._storage import checks
from definitive._tables import overrides
from definitive._tables.keys import ByRow
from definitive._tables.rules import Stored
from definitive._workspace import owner_of
from definitive.errors import DefinitiveError, LimitError
from definitive.values._kinds import (
    ATOMS,
    BATCH,
    UnwritableError,
    encode,
    weight,
)
from definitive.values._standard import each

FORMAT = "definitive"
VERSION = 3

Row = dict[str, Any]
_USUAL = Limits()
_UNWRITABLE = (UnwritableError, RecursionError, LimitError)
_ENCODER = json.JSONEncoder(ensure_ascii=False)


def write(
    observables: Observables, class_name: str | None, *, shipped: bool, measured: bool = False
) -> str:
    """The text of a saved model. If `measured`, it is one that a page can open again."""
    limits = observables.graph.meter.limits
    limit, most = ("script", limits.script) if measured else ("memory", limits.memory / 2)
    with observables.graph.changes.lock.held():
        observables.changes.settle()
        standings = observables.graph.agenda.standings()
        nodes = [node for node in observables.graph.in_order(hidden=True) if is_saved(node)]
        written, length = [], 0
        for node in nodes:
            written.append(line_of(observables, node, standings.get(node), most - length))
            # A value that many observables share is written out for each.
            if (length := length + len(written[-1]) + 2) > most:
                raise LimitError(
                    f"This model is too large to save: it needs more than {most:,.0f} characters. "
                    f"Forget some large values, or raise model.script.limits.{limit}."
                )
    lines = ",\n".join(written)
    heading = {"format": FORMAT, "version": VERSION, "class": class_name, "shipped": shipped}
    raised = {name: encode(n) for name, n in asdict(limits).items() if n > getattr(_USUAL, name)}
    if raised and not measured:
        heading["limits"] = raised
    return f'{json.dumps(heading)[:-1]}, "observables": [\n{lines}\n]}}\n'


def is_saved(node: Node) -> bool:
    """Whether it has a line of its own. Rows, overrides and descriptions go in their owner's."""
    return node.given and node.role != "part" and owner_of(node.name) == node.name


def line_of(observables: Observables, node: Node, standing: Row | None, room: float) -> str:
    """One observable to a line, so that the file reads, and compares, like a script.

    A line that is longer than `room` may be left unfinished.
    """
    own_checks = (
        checks.recorded(observables, node.name) if node.name in observables.defaults else {}
    )
    try:
        row = (
            _row(observables, node)
            | _standing(node, standing)
            | own_checks
            | _extras(observables, node.name)
        )
    except _UNWRITABLE as error:
        what = {
            UnwritableError: f"a value of type {error}",
            LimitError: "too many keys with equal hashes",
        }.get(type(error), "too deep a nesting")
        raise DefinitiveError(
            f"{node.name} cannot be saved, as it holds {what}. Give it a plainer value."
        ) from None
    if type(node.value) not in ATOMS and weight(node.value, BATCH) > BATCH:
        text = StringIO()
        for piece in _ENCODER.iterencode(row):  # Slower, but other threads can run.
            if (room := room - text.write(piece)) < 0:
                break
        return "  " + text.getvalue()
    return "  " + _ENCODER.encode(row)


def _extras(observables: Observables, name: str) -> Row:
    """A column's overrides, any observable's description, and what waits in a table."""
    extras: Row = {}
    if cells := overrides.kept_for(observables.graph, name):
        extras["overrides"] = _by_row(cells)
    if details := descriptions.said(observables, name):
        extras["about"] = {key: encode(value) for key, value in details.items()}
    absent = (
        overrides.absent_columns(observables.graph, name)
        if observables.graph.role_of(name) == "table"
        else []
    )
    if waiting := {c[len(name) + 1 :]: found for c in absent if (found := _extras(observables, c))}:
        extras["absent"] = waiting
    return extras


def _by_row(values: ByRow) -> list[Row]:
    runs = [(key, [*run]) for key, run in groupby(values.contents.items(), lambda pair: pair[0][0])]
    return [
        {
            "key": key or None,
            "rows": each(row[1] for row, _ in run),
            "values": each(v for _, v in run),
        }
        for key, run in runs
    ]


def _row(observables: Observables, node: Node) -> Row:
    row: Row = {"name": node.name}
    if (rule := node.written) is None:
        return row | _contents(observables, node)
    if observables.follows_own_rule(node):
        row["own"] = True
    elif rule.text is None:
        raise DefinitiveError(
            f"{node.name} cannot be saved, as it was defined by a Python function. "
            "Define it with text, or make it a @definition of the class."
        )
    if rule.text is not None:
        row |= {"notation": rule.notation, "formula": rule.text}
    if rule.context:
        row["context"] = encode(rule.context)
    return row | {"rows": True} if node.role == "table" else row


def _contents(observables: Observables, node: Node) -> Row:
    value = (
        node.sources[0].value
        if node.role == "table"
        else observables.graph.copies.as_python_has_it(node)
    )
    if isinstance(column := node.definition, Stored):
        return {"given": True} if column.content is None else {"values": _by_row(column.content)}
    try:
        data = encode(value)
    except _UNWRITABLE:
        if observables.holds_default(node):
            return {"own": True}
        if (choice := checks.choice_of(observables, node.name, value)) is not None:
            return {"choice": choice}
        raise
    # A class's own DataFrame may be large, and the class has it already.
    is_frame = (
        type(value) not in ATOMS and node.name in observables.defaults and "pandas" in tags_in(data)
    )
    return {"own": True} if is_frame and observables.holds_default(node) else {"value": data}


def _standing(node: Node, standing: Row | None) -> Row:
    """What to save of an EDEN definition's state. Loading must not run it, as it may roll dice."""
    if standing is None or (node.definition and node.definition.acts):
        return standing or {}
    try:
        return standing | {"value": encode(node.value)}
    except _UNWRITABLE:
        return standing | {"stale": True}  # It will be recomputed when it is next read.


def tags_in(data: Any) -> set[str]:
    """The kinds of tagged value in some JSON."""
    tags: set[str] = set()
    waiting = [data]
    for part in waiting:
        if isinstance(part, dict):
            tags.update(part)
            waiting += part.values()
        elif isinstance(part, list):
            waiting += part
    return tags
