"""A model's whole state: copying it out, and putting another in its place."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import param

from definitive._engine.changes import Change
from definitive._engine.journal import Edited
from definitive._engine.limits import Limits
from definitive._engine.node import Definition
from definitive._model import bridge
from definitive._model.core import Core
from definitive.values import UNDEFINED, _same


@dataclass
class Snapshot:
    """The graph as a flat list, which pickle can walk without recursion. It has no history."""

    limits: Limits
    # Name, value, whether given, definition and the names of its sources. A definition of True
    # stands for the class's own method, which pickle could not find by its name.
    rows: Sequence[tuple[str, Any, bool, Definition | bool | None, tuple[str, ...]]]
    # For each ordered definition, what the agenda knows of it.
    standings: dict[str, dict[str, Any]]


def snapshot(core: Core) -> Snapshot:
    with core.graph.lock:
        core.graph.settle()
        rows = [
            (
                node.name,
                node.value,
                node.given,
                (node.tracked and core.follows_own_rule(node)) or node.definition,
                tuple(source.name for source in node.sources),
            )
            for node in core.graph.in_order(hidden=True)
        ]
        standings = {node.name: each for node, each in core.graph.agenda.standings().items()}
        return Snapshot(replace(core.graph.meter.limits), rows, standings)


def rebuild(core: Core, snapshot: Snapshot) -> None:
    """Put every node in its recorded state. No definition runs, so none can give a new answer."""
    core.declare()
    core.graph.meter.limits = snapshot.limits
    nodes = {row[0]: core.graph.node(row[0]) for row in snapshot.rows}
    states = [
        Edited(
            nodes[name],
            value,
            given,
            core.own_rule(name) if isinstance(rule, bool) else rule,
            tuple(nodes[source] for source in sources),
        )
        for name, value, given, rule, sources in snapshot.rows
    ]
    core.graph.reverse(list(reversed(states)))
    for name, standing in snapshot.standings.items():
        core.graph.agenda.resume(nodes[name], nodes[name].value, standing)
    core.changes.close()


@contextmanager
def replacing(core: Core, names: Collection[str], request: str) -> Iterator[list[str]]:
    """One change, in which the caller gives each name yielded its value or definition."""
    graph = core.graph
    change = Change(core.changes, request, complete=True)
    with change, param.edit_constant(core.model), graph.agenda.suspension():
        # Old definitions go first, or one of them and a new one might seem to make a cycle.
        for node in graph.in_order(hidden=True):
            if node.given and node.name not in names and node.name not in core.declared:
                graph.forget(node)
            elif node.definition is not None:
                graph.assign(node, node.value)
            bridge.unlink(core.model, node.name)
        every = list(dict.fromkeys([*core.declared, *names]))
        # Every name is given before any is defined, which keeps them in their order.
        for name in every:
            if not graph.given(name):
                core.assign(name, UNDEFINED)
        yield every
        graph.settle()


def revert(core: Core, snapshot: Snapshot, request: str) -> None:
    """Go back to a snapshot of a model of this class, as one change."""
    rows = {name: (value, rule) for name, value, given, rule, _ in snapshot.rows if given}
    with replacing(core, rows, request):
        for name, (value, rule) in rows.items():
            if isinstance(rule, bool):
                core.restore(name)
            elif rule is not None:
                core.define(name, rule)
                if rule.ordered:
                    core.graph.agenda.resume(core.find(name), value, snapshot.standings[name])
            elif not _same(value, core.find(name).value):
                core.assign(name, value, checked=True)
