"""Shared objects, such as a figure, which we cannot copy and which may be edited in place.

A value that holds one is the same as before, however it has been edited. So we note which nodes may
have been *altered*, and treat what follows from them as changed.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from definitive._engine.node import Node
from definitive.values._copies import Copier, shared_in
from definitive.values._kinds import UNCHANGING


class Altered:
    def __init__(self) -> None:
        # In the present change, and in any.
        self.now: dict[Node, None] = {}
        self.ever: set[Node] = set()
        # The shared objects that Python code has returned, and to which node's definition.
        self._returned: list[Any] = []
        self._receiver: Node | None = None

    def add(self, node: Node) -> None:
        self.ever.add(node)
        self.now[node] = None

    def own_copy(self, node: Node, result: Any) -> Any:
        """Our own copy of what Python code has returned, which it may still hold and later edit."""
        if type(result) in UNCHANGING:
            return result
        own = (copier := Copier())(result)
        if copier.has_shared:
            if node is not self._receiver:
                self._receiver, self._returned = node, []
            self._returned += shared_in(own)
        return own

    def is_change(self, node: Node, is_same: bool) -> bool:
        """Whether the result that a definition has just given counts as a change."""
        if not (self._returned or self.now):
            return not is_same
        returned = {*map(id, self._returned if node is self._receiver else ())}
        self._returned = []
        # The code may have edited an object and returned it again.
        is_altered = bool(returned) and not returned.isdisjoint(map(id, shared_in(node.value)))
        if self.now and is_same and type(node.value) not in UNCHANGING:
            # A formula may have passed on a part of what it read. A method's result is a copy.
            is_formula = node.definition is not None and node.definition.text is not None
            is_altered |= is_formula and any(source in self.now for source in node.sources)
        if is_altered:
            self.add(node)
        return is_altered or not is_same

    def to_run_again(self, nodes: Iterable[Node]) -> Iterator[Node]:
        """Going back gives these nodes their old values, but cannot reverse an edit in place.

        So those that such an edit bears on are to run again.
        """
        for node in nodes if self.ever else ():
            sources = [source for source in node.sources if source in self.ever]
            self.now.update(dict.fromkeys(sources))
            if sources or node in self.ever:
                yield node
