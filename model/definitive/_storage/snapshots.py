"""A model's whole state in memory: for a copy, for a pickle, and to go back to later."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from definitive._engine.journal import State
from definitive._engine.locks import Phases, block
from definitive._engine.node import Definition, Node
from definitive._formula.methods import Method
from definitive._formula.runtime.functions import Lambda
from definitive._limits.limits import Limits
from definitive._observables import build, descriptions
from definitive._observables.observables import Observables
from definitive._param import held_objects
from definitive._tables import places
from definitive._workspace import ABOUT, owner_of
from definitive.errors import DefinitiveError
from definitive.values import UNDEFINED

_VERSION = 2


class Entry(NamedTuple):
    """The state of one node, with names in place of other nodes."""

    value: Any
    given: bool
    # True stands for the class's own method, which pickle could not find by its name.
    definition: Definition | bool | None
    sources: tuple[str, ...]


@dataclass
class Snapshot:
    """The graph as a flat list, which pickle can walk without recursion. It has no history."""

    limits: Limits
    entries: dict[str, Entry]
    # For each scheduled definition, what the agenda knows of it.
    standings: dict[str, dict[str, Any]]
    # The objects that Python has for some inputs' values, with any edits not yet assigned.
    python_copies: dict[str, Any]
    # A pickle holds private classes, so no other release can trust it. Raise this when they change.
    version: int


def snapshot(observables: Observables) -> Snapshot:
    with observables.graph.changes.lock.held():
        observables.changes.settle()
        entries = {
            node.name: _entry(observables, node) for node in observables.graph.in_order(hidden=True)
        }
        standings = {node.name: each for node, each in observables.graph.agenda.standings().items()}
        inputs = (node for node in observables.graph.nodes.values() if node.definition is None)
        python_copies = {
            n.name: copy
            for n in inputs
            if (copy := observables.graph.copies.as_python_has_it(n)) is not n.value
        }
        return Snapshot(
            replace(observables.graph.meter.limits), entries, standings, python_copies, _VERSION
        )


def _entry(observables: Observables, node: Node) -> Entry:
    is_own_method = isinstance(node.definition, Method) and observables.follows_own_rule(node)
    sources = tuple(source.name for source in node.sources)
    return Entry(node.value, node.given, is_own_method or node.definition, sources)


def _put_back(
    observables: Observables, entries: dict[str, Entry], standings: dict[str, Any]
) -> None:
    """Put each of these nodes in its recorded state. No definition runs."""
    graph = observables.graph
    # The nodes are all made first, so that they come in the order in which they were recorded.
    nodes = {name: graph.node(name) for name in entries}
    for name, (value, given, rule, sources) in entries.items():
        node, definition = (
            nodes[name],
            observables.own_rule(name) if isinstance(rule, bool) else rule,
        )
        reads = tuple(nodes.get(source) or graph.node(source) for source in sources)
        graph.put(node, State(value, given, definition, reads))
        if definition is None:
            held_objects.follow(graph, node)
        if type(value) is Lambda:
            value.meter = value.meter or graph.meter
        if name in standings:
            graph.agenda.resume(node, value, standings[name])


def rebuild(observables: Observables, snapshot: Snapshot) -> None:
    """Make a new model a copy. Its values are kept, since a method might now give others."""
    if snapshot.version != _VERSION:
        raise DefinitiveError(
            "Another release of Definitive pickled this model. Unpickle it with that release, "
            "and use save, whose files every later release opens."
        )
    graph, entries = observables.graph, snapshot.entries
    for name, entry in entries.items():
        if isinstance(entry.definition, build.Belonging):
            build.attach(entry.value, observables, name + ".")
    graph.meter.limits = snapshot.limits
    for node in graph.in_order():
        if (
            node.name not in entries and node.name not in observables.declared
        ):  # A column that data lacks.
            graph.put(node, State(UNDEFINED, False, None, ()))
    _put_back(observables, entries, snapshot.standings)
    for name, python_copies in snapshot.python_copies.items():
        graph.copies.leave_with_python(graph.node(name), python_copies, 0)
    for name in _described(snapshot):
        if not places.locate(graph, name) and not graph.role_of(name):
            descriptions.guard(observables, name)
    observables.changes.restart()


def revert(observables: Observables, snapshot: Snapshot, request: str) -> None:
    """Go back to a snapshot of a model of this class, as one change that watchers hear of."""
    graph, entries = observables.graph, dict[str, Entry]()
    for name, entry in snapshot.entries.items():
        if entry.given and name not in graph.parts and not name.endswith(ABOUT):
            # A computed value may belong to the other model, or be out of date, so it is redone.
            is_redone = entry.definition is not None and name not in snapshot.standings
            entries[name] = entry._replace(value=UNDEFINED) if is_redone else entry
    with replacing(observables, [name for name in entries if owner_of(name) == name], request):
        _put_back(observables, entries, snapshot.standings)
        graph.make_due(graph.node(name) for name in entries if name not in snapshot.standings)
        for name, details in _described(snapshot).items():
            descriptions.put(observables, name, details)


def _described(snapshot: Snapshot) -> dict[str, Any]:
    entries = snapshot.entries.items()
    return {owner_of(n): entry.value for n, entry in entries if entry.given and n.endswith(ABOUT)}


@block
def replacing(observables: Observables, names: Collection[str], request: str) -> Phases:
    """One change, in which the caller gives these names, and those declared, their contents."""
    graph = observables.graph
    with observables.changes.block(request, restoring=True), graph.agenda.suspension():
        for node in graph.in_order(hidden=True):
            if node.given and node.name.endswith(ABOUT):
                descriptions.put(observables, owner_of(node.name), {})
        # Old definitions go first, or one of them and a new one might seem to make a cycle.
        for node in graph.in_order(hidden=True):
            if node.role == "part":
                continue
            if node.given and node.name not in names and node.name not in observables.declared:
                graph.forget(node)
            elif node.definition is not None:
                graph.assign(node, node.value)
            observables.unlink(node.name)
        try:
            observables.is_replacing = True
            # Every name is given before any is defined, so that they can be put in their order.
            for name in names:
                if not graph.given(name):
                    observables.assign(name, UNDEFINED)
            graph.arrange([graph.node(name) for name in names if name not in observables.declared])
            yield
            graph.settle()
        finally:
            observables.is_replacing = False
