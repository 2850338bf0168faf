"""Tables and parts, which the graph draws as one box each, with a line for each member."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from definitive._model.view import Node, View


def groups_of(view: View, nodes: Iterable[Node]) -> dict[Node, list[Node]]:
    """The members of each outermost table or part. A table comes just before its columns."""
    groups: dict[Node, list[Node]] = {}
    for node in nodes:
        holders = view.holders(node.name) if "." in node.name else []
        if node.role == "table" or (holders and holders[-1].role == "part"):
            groups.setdefault([*holders, node][0], []).extend([node, *view.columns(node)])
    return groups


def depths_of(
    view: View,
    nodes: list[Node],
    groups: dict[Node, list[Node]],
    sources: Callable[[Node], list[Node]],
    resting: Callable[[Node], int],
) -> dict[str, int]:
    """How far to the right each node goes: beyond its sources, or else where it is `resting`."""
    box = {member: group for group, members in groups.items() for member in members}
    reads: dict[Node, dict[Node, None]] = {}
    for node in sorted(nodes, key=view.turn):
        own = box.get(node, node)
        others = (box.get(source, source) for source in sources(node))
        reads.setdefault(own, {}).update((other, None) for other in others if other is not own)
    depths: dict[Node, int] = {}
    for each in _untangled(reads) if groups else reads:
        depths[each] = 1 + max(depths[s] for s in reads[each]) if reads[each] else resting(each)
    return {node.name: depths[box.get(node, node)] for node in nodes}


def _untangled(reads: dict[Node, dict[Node, None]]) -> list[Node]:
    """Boxes may read each other, though no observable reads itself. The earliest goes first."""
    turns = {each: turn for turn, each in enumerate(reads)}
    while True:
        try:
            return list(TopologicalSorter(reads).static_order())
        except CycleError as cycle:
            source, reader = min(pairwise(cycle.args[1]), key=lambda pair: turns[pair[1]])
            del reads[reader][source]
