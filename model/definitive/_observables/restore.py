"""Restoring what a class declares, and forgetting what it does not."""

from __future__ import annotations

import copy

from definitive._engine.node import Node
from definitive._notations.heads import write_path
from definitive._observables.names import spelled
from definitive._observables.observables import Observables
from definitive._param.structures import Table
from definitive._tables import edits, places
from definitive._tables.layout import dissolve
from definitive._tables.rules import WholeTable
from definitive.errors import DefinitiveError


def restore(observables: Observables, name: str) -> None:
    place = places.locate(observables.graph, spelled(name))
    name = place.name if place else observables.find(name).name
    if not (name in observables.declared or (place and place.key is not None)):
        raise DefinitiveError(
            f"{type(observables.model).__name__} does not declare {name}, so there is nothing to "
            "restore. Use undo to go back, or forget to remove it."
        )
    with observables.change(f"restore {write_path(observables.graph, name)}"):
        if place and place.key is not None:
            edits.clear(observables.graph, place)
        if name in observables.graph.parts:
            for member in [each for each in observables.declared if each.startswith(name + ".")]:
                restore(observables, member)
        elif name in observables.declared:
            _restore(observables, observables.find(name))


def _restore(observables: Observables, node: Node) -> None:
    name, rule = node.name, observables.rules.get(node.name)
    is_table = isinstance(observables.declared[name], Table) or observables.follows_own_rule(node)
    if isinstance(node.definition, WholeTable) and not is_table:
        dissolve(observables.graph, node.definition)
    if rule:
        if not observables.follows_own_rule(node):
            observables.define(name, rule)
    elif name in observables.default_rows:
        observables.assign(name, observables.default_rows[name])
    elif not observables.is_constant(name):
        default = observables.defaults[name]
        is_copied = observables.declared[name].instantiate
        observables.unlink(name)
        observables.assign(
            name, copy.deepcopy(default) if is_copied else observables.copy_for(name, default)
        )


def forget(observables: Observables, name: str) -> None:
    if (place := places.locate(observables.graph, spelled(name))) and place.row is not None:
        raise DefinitiveError(
            f"A cell cannot be forgotten. To take back its override, restore {name}."
        )
    node = observables.find(name)
    if node.role == "part":
        observables.refuse_part(node.name, "forgotten")
    if node.name in observables.declared:
        raise DefinitiveError(
            f"{type(observables.model).__name__} declares {name}, so it cannot be forgotten. "
            "Give it a value, or restore it."
        )
    with observables.change(f"forget {write_path(observables.graph, node.name)}"):
        observables.remove(node.name)
