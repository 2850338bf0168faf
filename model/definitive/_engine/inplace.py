"""Values that are changed in place, as by `model.items += [1]`.

The old value and the new are then one object. To see what changed, and to undo it, we keep a
shallow copy of each list, dict and set that a node holds.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from definitive._engine.journal import Mutated
from definitive._engine.limits import Meter
from definitive._engine.node import Node
from definitive.values import _ATOMS, _same

COPIED = frozenset({list, dict, set})


class InPlace:
    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        # The nodes whose values the current change may have altered in place, as an ordered set.
        self.touched: dict[Node, None] = {}
        # True if the current change has altered something of which there is no copy.
        self.irreversible = False
        self._copies: dict[Node, Any] = {}

    def remember(self, node: Node) -> None:
        if type(node.value) in COPIED:
            self._copies[node] = self._meter.note_copy(node.value.copy())
        elif self._copies:
            self._copies.pop(node, None)

    def has_strayed(self, node: Node) -> bool:
        """Whether the value is known to differ from what its dependents were computed from."""
        return node in self._copies and not _same(self._copies[node], node.value)

    def is_suspect(self, node: Node, assigned: Any) -> bool:
        """Whether Python code that assigns this may first have changed the old value in place."""
        old = node.value
        if type(old) in _ATOMS or type(old).__hash__ is not None:
            return False
        # As after editing a row and assigning the table, or a copy that shares that row.
        shares = _same(old, assigned) and not _same(
            self._copies.get(node, old), assigned, wary=True
        )
        return shares or self.has_strayed(node)

    def notice(self, node: Node, nodes: Iterable[Node]) -> tuple[list[Node], list[Mutated]]:
        """Note that a value may have changed.

        Returns those of `nodes` that hold the same object, and the entries that reverse the change.
        """
        if type(node.value) in _ATOMS:
            return [node], []
        holders = [other for other in nodes if other.value is node.value]
        entries = [Mutated(each, self._copies[each]) for each in holders if self.has_strayed(each)]
        for holder in holders:
            self.touched[holder] = None
            self.remember(holder)
        return holders, entries

    def swap(self, entry: Mutated) -> Mutated:
        """Put the old contents back in the same object, which other nodes may hold too."""
        node, contents = entry
        inverse = Mutated(node, self._copies[node])
        node.value.clear()
        (node.value.extend if isinstance(contents, list) else node.value.update)(contents)
        self.remember(node)
        self.touched[node] = None
        return inverse

    def reset(self) -> None:
        self.touched.clear()
        self.irreversible = False
