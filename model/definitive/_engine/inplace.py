"""Values that are changed in place, as by `model.items += [1]`.

The old value and the new are then one object. To see what changed, and to undo it, we keep a
shallow copy of each list, dict and set that is assigned.
"""

from __future__ import annotations

from typing import Any

from definitive._engine.journal import Mutated
from definitive._engine.node import Node
from definitive.values import _ATOMS, _same


class InPlace:
    def __init__(self) -> None:
        # The nodes whose values the current change may have altered in place, as an ordered set.
        self.touched: dict[Node, None] = {}
        # True if the current change may have altered something of which there is no copy.
        self.irreversible = False
        self._copies: dict[Node, Any] = {}

    def remember(self, node: Node) -> None:
        if type(node.value) in (list, dict, set) and node.definition is None:
            self._copies[node] = node.value.copy()
        elif self._copies:
            self._copies.pop(node, None)

    def notice(self, node: Node) -> list[Mutated]:
        """Note that a value may have changed. Returns the entry that reverses that, if any can."""
        if type(node.value) in _ATOMS:
            return []
        self.touched[node] = None
        before = self._copies.get(node, node.value)
        if _same(before, node.value):
            self.irreversible = True
            return []
        self.remember(node)
        return [Mutated(node, before)]

    def swap(self, entry: Mutated) -> Mutated:
        """Put the old contents back in the same object, which other nodes may hold too."""
        node, contents = entry
        inverse = Mutated(node, node.value.copy())
        node.value.clear()
        (node.value.extend if isinstance(contents, list) else node.value.update)(contents)
        self.remember(node)
        self.touched[node] = None
        return inverse

    def reset(self) -> None:
        self.touched.clear()
        self.irreversible = False
