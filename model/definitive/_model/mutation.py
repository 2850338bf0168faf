"""Finding out that the owner has changed a value in place, and following that up."""

from __future__ import annotations

from typing import Any

from definitive._engine.journal import Aside, State
from definitive._engine.node import Node
from definitive._workspace import Workspace
from definitive.values._kinds import KINDS, is_mutable, same


class Mutations:
    def __init__(self, graph: Workspace) -> None:
        self._graph = graph
        # For an input that holds an array or a DataFrame: that, and its fingerprint when last seen.
        self._prints: dict[Node, tuple[Any, object]] = {}

    def note(self, node: Node) -> None:
        """The node's dependents are being computed from its value as it is now."""
        self._prints.pop(node, None)
        if (fingerprint := KINDS[type(node.value)].fingerprint(node.value)) is not None:
            self._prints[node] = node.value, fingerprint

    def _has_changed(self, node: Node) -> bool | None:
        """None if there is no telling."""
        value, fingerprint = self._prints.get(node, (self, None))
        if value is node.value:
            return KINDS[type(value)].fingerprint(value) != fingerprint
        return self._graph.in_place.has_strayed(node) or None

    def before_assigning(self, node: Node, new: Any, *, is_echo: bool) -> None:
        """Whoever assigns `new` may first have edited the old value, which `new` may even be."""
        in_place, verdict = self._graph.in_place, self._has_changed(node)
        is_equal = verdict is None and same(node.value, new)
        if verdict:
            self.follow(node)
        elif is_equal and not same(in_place.as_seen(node), new, wary=True):
            # They share something mutable, which may or may not have changed.
            before = dict(in_place.touched), in_place.irreversible
            self.follow(node)
            # Tell no watcher if a two-way link would answer with another echo, nor if this is an
            # ordinary object, which is seldom edited when it is chosen again.
            if is_echo or type(new).__hash__ is not None:
                in_place.touched, in_place.irreversible = before

    def follow(self, node: Node) -> None:
        """Bring up to date all that depends on a value which may have been changed in place."""
        graph, in_place, value = self._graph, self._graph.in_place, node.value
        graph.settle()
        if not (is_mutable(value) or isinstance(value, tuple)):
            return graph.touch(node)
        holders = [other for other in graph.nodes.values() if other.value is value]
        is_lost = not any(map(in_place.has_strayed, holders)) and not self._is_new(holders)
        start = len(graph.journal.nodes)
        for holder in holders:
            if in_place.has_strayed(holder):
                in_place.record(holder, graph.journal)
            elif is_lost:
                in_place.doubt(list(holder.dependents), graph.journal)
            if holder in self._prints:
                self.note(holder)
            in_place.touched[holder] = None
            graph.touch(holder)
        graph.settle()
        if is_lost:  # There is no copy to compare with, so only its effects can tell.
            runs = (
                run for run in graph.journal.entries(start) if type(run[1]) not in (State, Aside)
            )
            in_place.irreversible |= any(not same(old, each.value) for each, old in runs)

    def _is_new(self, holders: list[Node]) -> bool:
        """Whether they all came by their value in this change, so that undo has no need of it."""
        firsts: dict[Node, Any] = {}
        for node, old in self._graph.journal.entries():
            firsts.setdefault(node, old.value if type(old) is State else old)
        return all(firsts.get(node, node.value) is not node.value for node in holders)
