"""What a change did, as its journal tells it."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from definitive._engine.journal import NO_NODE, OtherState, State
from definitive._engine.node import Node
from definitive._workspace import Workspace, owner_of
from definitive.values._copies import copy_of
from definitive.values._kinds import same


@dataclass(frozen=True, slots=True)
class Recomputation:
    """One run of one definition."""

    name: str
    old: Any
    new: Any
    changed: bool


class Happening(NamedTuple):
    node: Node
    old: Any
    new: Any
    recomputed: bool


def happenings(graph: Workspace) -> list[Happening]:
    """What the change in progress, or else the last one, did, in order."""
    history, found = graph.changes.history, []
    with graph.changes.lock.held():
        journal = graph.journal if graph.journal.nodes else history.latest
        # An entry's new value is the old one of the node's next entry, or else is in the node.
        later: dict[Node, Any] = {}
        for node, entry in reversed(list(journal.entries())):
            if node is not NO_NODE:
                is_edit = type(entry) in (State, OtherState)
                old = entry.value if is_edit else entry
                found.append(Happening(node, old, later.get(node, node.value), not is_edit))
                later[node] = old
        is_undo = history.went_back and journal is history.latest
        return _causes_first(found) if is_undo else found[::-1]


def _causes_first(last_first: list[Happening]) -> list[Happening]:
    """An undo works from effects back to causes, and reads better the other way round.

    But the values that one observable passed through must stay in their order.
    """
    steps = defaultdict(list)
    for each in last_first:
        steps[each.node, each.recomputed].append(each)
    return [steps[each.node, each.recomputed].pop() for each in last_first]


def trace(graph: Workspace) -> tuple[Recomputation, ...]:
    return tuple(
        Recomputation(node.name, copy_of(old), copy_of(new), not same(old, new))
        for node, old, new, recomputed in happenings(graph)
        if recomputed and owner_of(node.name) == node.name
    )
