"""Keeping each object's keys under a path that leads to it.

When an object is replaced, whatever still holds the old one must keep it. So after such a
statement the old object moves to another path that leads to it, or is forgotten if none does.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from typing import Any

from definitive._engine.node import Node
from definitive._notations.dasm.definitions import NEXT, STEP, Path, Step
from definitive._notations.dasm.values import EDEN, ROOT, Object, holder_of
from definitive._workspace import Subject, Workspace, is_hidden


def bare(name: str) -> str:
    """The observable that a node belongs to: itself, unless it is a part of a `:=`."""
    return name.removeprefix(NEXT).removeprefix(STEP)


def keys_by_holder(graph: Workspace) -> dict[Object, list[Node]]:
    keys = defaultdict(list)
    for node in graph.meter.paced(graph.in_order(hidden=True)):
        if node.given:
            keys[holder_of(bare(node.name))].append(node)
    return keys


def unused_home(graph: Workspace, taken: set[str]) -> str:
    """A home for an object that no path leads to."""
    homes = {holder.home for holder in keys_by_holder(graph)} | taken
    homes |= {node.value.home for node in graph.nodes.values() if isinstance(node.value, Object)}
    return next(home for n in range(1, len(homes) + 2) if (home := f"~{n}") not in homes)


def relocate(model: Subject, suspects: set[Object]) -> None:
    """Move or forget the `suspects`: objects that have lost their path, or not yet had one."""
    graph = model.graph
    graph.settle()
    keys = keys_by_holder(graph)
    homes = _new_homes(graph, keys)
    for holder in graph.meter.each(keys):
        lost = any(f"{holder.home}.".startswith(f"{each.home}.") for each in suspects)
        if lost and holder not in homes:
            homes[holder] = None
    moves = {holder: home for holder, home in homes.items() if home != holder.home}
    if not moves:
        return

    def moved(value: Any) -> Any:
        return (
            Object(moves[value] or value.home)
            if isinstance(value, Object) and value in moves
            else value
        )

    edits: list[tuple[str, Any, Any]] = []
    for holder, nodes in keys.items():
        home = moves.get(holder, holder.home)
        for node in nodes if home is not None else ():
            own = bare(node.name)
            name = Object(home or "").member(own.rpartition(".")[2])
            rule, value = node.definition, moved(node.value)
            if isinstance(rule, Step):
                rule = rule if name == own else Step(name)
            elif isinstance(rule, Path) and any(moved(v) is not v for v in rule.context.values()):
                rule = replace(rule, context={at: moved(v) for at, v in rule.context.items()})
            if name != own or rule is not node.definition or (not rule and value is not node.value):
                edits.append((node.name.removesuffix(own) + name, rule, value))
    for holder in moves:
        for node in keys.get(holder, ()):
            model.remove(node.name)
    for name, rule, value in graph.meter.each(edits):
        model.bind(name, rule) if rule else model.store(name, value)


def _new_homes(graph: Workspace, keys: dict[Object, list[Node]]) -> dict[Object, str | None]:
    """Where each object that can still be reached belongs: where it is, if that leads to it."""
    homes: dict[Object, str | None] = {ROOT: "", EDEN: EDEN.home}
    waiting = [ROOT, EDEN]
    links: list[tuple[Object, str | None]] = []
    while waiting or links:
        graph.meter.tick()
        if not waiting:
            links.sort(key=lambda link: link[1] is None)
            found, path = links.pop(0)
            if found not in homes and not found.home.startswith("@"):
                spare = found.home[:1] == "~" and "." not in found.home
                taken = {home for home in homes.values() if home}
                homes[found] = path or (found.home if spare else unused_home(graph, taken))
                waiting.append(found)
            continue
        holder = waiting.pop()
        for node in keys.get(holder, ()):
            path = Object(homes[holder] or "").member(node.name.rpartition(".")[2])
            if isinstance(node.definition, Path):
                links += [
                    (v, None) for v in node.definition.context.values() if isinstance(v, Object)
                ]
            elif isinstance(node.value, Object) and node.value.home == node.name:
                homes[node.value] = path
                waiting.append(node.value)
            elif isinstance(node.value, Object):
                links.append(
                    (node.value, None if is_hidden(node.name) or node.definition else path)
                )
    return homes
