"""Restoring what a class declares, and forgetting what it does not."""

from __future__ import annotations

import copy

from definitive._engine.node import Node
from definitive._notations.heads import write_path
from definitive._observables.core import Core
from definitive._observables.names import spelled
from definitive._param.structures import Table
from definitive._tables import edits, places
from definitive._tables.layout import dissolve
from definitive._tables.rules import Whole
from definitive.errors import DefinitiveError


def restore(core: Core, name: str) -> None:
    place = places.locate(core.graph, spelled(name))
    name = place.name if place else core.find(name).name
    if not (name in core.declared or (place and place.key is not None)):
        raise DefinitiveError(
            f"{type(core.model).__name__} does not declare {name}, so there is nothing to "
            "restore. Use undo to go back, or forget to remove it."
        )
    with core.change(f"restore {write_path(core.graph, name)}"):
        if place and place.key is not None:
            edits.clear(core.graph, place)
        if name in core.graph.parts:
            for member in [each for each in core.declared if each.startswith(name + ".")]:
                restore(core, member)
        elif name in core.declared:
            _restore(core, core.find(name))


def _restore(core: Core, node: Node) -> None:
    name, rule = node.name, core.rules.get(node.name)
    is_table = isinstance(core.declared[name], Table) or core.follows_own_rule(node)
    if isinstance(node.definition, Whole) and not is_table:
        dissolve(core.graph, node.definition)
    if rule:
        if not core.follows_own_rule(node):
            core.define(name, rule)
    elif name in core.default_rows:
        core.assign(name, core.default_rows[name])
    elif not core.is_constant(name):
        default = core.defaults[name]
        is_copied = core.declared[name].instantiate
        core.unlink(name)
        core.assign(name, copy.deepcopy(default) if is_copied else core.copy_for(name, default))


def forget(core: Core, name: str) -> None:
    if (place := places.locate(core.graph, spelled(name))) and place.row is not None:
        raise DefinitiveError(
            f"A cell cannot be forgotten. To take back its override, restore {name}."
        )
    node = core.find(name)
    if node.role == "part":
        core.refuse_part(node.name, "forgotten")
    if node.name in core.declared:
        raise DefinitiveError(
            f"{type(core.model).__name__} declares {name}, so it cannot be forgotten. "
            "Give it a value, or restore it."
        )
    with core.change(f"forget {write_path(core.graph, node.name)}"):
        core.remove(node.name)
