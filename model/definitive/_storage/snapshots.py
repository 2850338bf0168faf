"""A model's whole state: copying it out, and putting another in its place."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from definitive._engine.journal import State
from definitive._engine.locks import Phases, block
from definitive._engine.node import Definition
from definitive._formula.functions import Lambda
from definitive._formula.methods import Method
from definitive._limits.limits import Limits
from definitive._observables import build, descriptions
from definitive._observables.core import Core
from definitive._observables.namespace import Face
from definitive._observables.restore import restore
from definitive._param import bridge, held_objects
from definitive._tables import places
from definitive._workspace import ABOUT, OfTable, owner_of
from definitive.errors import DefinitiveError
from definitive.values import UNDEFINED
from definitive.values._kinds import same

_VERSION = 1


@dataclass
class Snapshot:
    """The graph as a flat list, which pickle can walk without recursion. It has no history."""

    limits: Limits
    # Name, value, whether given, definition and the names of its sources. A definition of True
    # stands for the class's own method, which pickle could not find by its name.
    rows: Sequence[tuple[str, Any, bool, Definition | bool | None, tuple[str, ...]]]
    # For each scheduled definition, what the agenda knows of it.
    standings: dict[str, dict[str, Any]]
    # The objects that Python has for some inputs' values, with any edits not yet assigned.
    lent: dict[str, Any]
    # A pickle holds private classes, so no other release can trust it. Raise this when they change.
    version: int


def snapshot(core: Core) -> Snapshot:
    with core.graph.changes.lock.held():
        core.changes.settle()
        rows = [
            (
                node.name,
                node.value,
                node.given,
                (isinstance(node.definition, Method) and core.follows_own_rule(node))
                or node.definition,
                tuple(source.name for source in node.sources),
            )
            for node in core.graph.in_order(hidden=True)
        ]
        standings = {node.name: each for node, each in core.graph.agenda.standings().items()}
        inputs = (node for node in core.graph.nodes.values() if node.definition is None)
        lent = {
            n.name: copy for n in inputs if (copy := core.graph.loans.as_lent(n)) is not n.value
        }
        return Snapshot(replace(core.graph.meter.limits), rows, standings, lent, _VERSION)


def rebuild(core: Core, snapshot: Snapshot) -> None:
    """Put every node in its recorded state. No definition runs, so none can give a new answer."""
    if getattr(snapshot, "version", None) != _VERSION:
        raise DefinitiveError(
            "Another release of Definitive pickled this model. Unpickle it with that release, "
            "and use save, whose files every later release opens."
        )
    build.join(core)
    for name, part, _, rule, _ in snapshot.rows:
        if isinstance(rule, build.Belonging):
            vars(part)["_definitive"] = face = Face(core, part, name + ".")
            build.join(face)
    core.graph.meter.limits = snapshot.limits
    nodes = {row[0]: core.graph.node(row[0]) for row in snapshot.rows}
    for node in core.graph.in_order():
        if node.name not in nodes and node.name not in core.declared:  # A column that data lacks.
            core.graph.put(node, State(UNDEFINED, False, None, ()))
    for name, value, given, rule, sources in snapshot.rows:
        definition = core.own_rule(name) if isinstance(rule, bool) else rule
        core.graph.put(
            nodes[name], State(value, given, definition, tuple(map(nodes.__getitem__, sources)))
        )
        if definition is None:
            held_objects.follow(core.graph, nodes[name])
        if name in snapshot.lent:
            core.graph.loans.give_back(nodes[name], snapshot.lent[name], 0)
        if type(value) is Lambda:
            value.meter = core.graph.meter
    for name in _described(snapshot):
        if not places.locate(core.graph, name) and not nodes[name].role:
            descriptions.guard(core, name)
    for name, standing in snapshot.standings.items():
        core.graph.agenda.resume(nodes[name], nodes[name].value, standing)
    core.changes.restart()


def _described(snapshot: Snapshot) -> dict[str, Any]:
    rows = (row for row in snapshot.rows if row[2] and row[0].endswith(ABOUT))
    return {owner_of(name): details for name, details, *_ in rows}


@block
def replacing(core: Core, names: Collection[str], request: str) -> Phases:
    """One change, in which the caller gives these names, and those declared, their contents."""
    graph = core.graph
    with core.changes.block(request, complete=True), graph.agenda.suspension():
        for node in graph.in_order(hidden=True):
            if node.given and node.name.endswith(ABOUT):
                descriptions.put(core, owner_of(node.name), {})
        # Old definitions go first, or one of them and a new one might seem to make a cycle.
        for node in graph.in_order(hidden=True):
            if node.role == "part":
                continue
            if node.given and node.name not in names and node.name not in core.declared:
                graph.forget(node)
            elif node.definition is not None:
                graph.assign(node, node.value)
            bridge.unlink(core, node.name)
        try:
            core.is_replacing = True
            # Every name is given before any is defined, so that they can be put in their order.
            for name in names:
                if not graph.given(name):
                    core.assign(name, UNDEFINED)
            graph.arrange([graph.node(name) for name in names if name not in core.declared])
            yield
            graph.settle()
        finally:
            core.is_replacing = False


def revert(core: Core, snapshot: Snapshot, request: str) -> None:
    """Go back to a snapshot of a model of this class, as one change."""
    rows = {name: (value, rule) for name, value, given, rule, _ in snapshot.rows if given}
    shown = [name for name in rows if owner_of(name) == name]
    of_tables = [
        n for n, (_, rule) in rows.items() if isinstance(rule, OfTable) or owner_of(n) != n
    ]
    with replacing(core, shown, request):
        # A table's nodes were laid out together, and go back together.
        for name in of_tables:
            value, rule = rows.pop(name)
            if isinstance(rule, OfTable):
                core.graph.define(core.graph.node(name), rule, at_once=True)
            elif not name.endswith(ABOUT):
                core.graph.assign(core.graph.node(name), value)
        for name, (value, rule) in rows.items():
            if isinstance(rule, build.Belonging):
                continue
            if isinstance(rule, bool):
                restore(core, name)
            elif rule is not None:
                core.bind(name, rule)
                if rule.scheduled:
                    core.graph.agenda.resume(core.find(name), value, snapshot.standings[name])
            elif not same(value, core.find(name).value):
                core.assign(name, core.copy_for(name, value), checked=True)
        for name, details in _described(snapshot).items():
            descriptions.put(core, name, details)
