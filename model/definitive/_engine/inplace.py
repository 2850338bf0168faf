"""Values that are changed in place, as by `model.items += [1]`.

The old value and the new are then one object. To see what changed, and to undo it, we hold a
shallow copy of each list, dict and set that is a node's value.
"""

from __future__ import annotations

from functools import partial
from typing import Any

from definitive._engine.journal import Aside
from definitive._engine.node import Node
from definitive.values._kinds import same

_COPIED = frozenset({list, dict, set})


class InPlace:
    def __init__(self) -> None:
        self._copies: dict[Node, Any] = {}
        # The rest is about the current change. These nodes' values may have been altered in place,
        self.touched: dict[Node, None] = {}
        # and these ran Python code whose result could be, or could hold, something that it altered.
        self.suspects: list[Node] = []
        # Whether something was altered of which there is no copy.
        self.irreversible = False

    def copy(self, node: Node) -> Any:
        """Take a new copy of the node's value, if it is of a kind that is copied, and return it."""
        self._copies.pop(node, None)
        if type(node.value) in _COPIED:
            return self._copies.setdefault(node, node.value.copy())
        return None

    def as_seen(self, node: Node) -> Any:
        """The value from which the node's dependents were computed, as far as is known."""
        return self._copies.get(node, node.value) if type(node.value) in _COPIED else node.value

    def has_strayed(self, node: Node) -> bool:
        return not same(self.as_seen(node), node.value)

    def entry(self, node: Node) -> Aside:
        """What puts the old contents back in the same object, which other nodes may hold too."""
        return Aside(self.as_seen(node), partial(self.as_seen, node), partial(self._refill, node))

    def _refill(self, node: Node, contents: Any) -> None:
        node.value.clear()
        (node.value.extend if isinstance(contents, list) else node.value.update)(contents)
        self.copy(node)
        self.touched[node] = None

    def reset(self) -> None:
        self.touched, self.suspects, self.irreversible = {}, [], False
