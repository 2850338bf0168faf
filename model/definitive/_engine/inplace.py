"""Values that are changed in place, as by `model.items += [1]`.

The old value and the new are then one object. To see what changed, and to undo it, we hold a
shallow copy of each list, dict and set that is a node's value.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from definitive._engine.journal import NOWHERE, Aside, Journal
from definitive._engine.node import Node
from definitive._engine.order import reachable
from definitive.values._kinds import ATOMS, same

_COPIED = frozenset({list, dict, set})


class InPlace:
    def __init__(self, make_due: Callable[[Iterable[Node]], None]) -> None:
        self._make_due = make_due
        # Each such value, and its copy.
        self._copies: dict[Node, tuple[Any, Any]] = {}
        # The rest is about the current change. These nodes' values may have been altered in place,
        self.touched: dict[Node, None] = {}
        # and these ran Python code whose result could be, or could hold, something that it altered.
        self._suspects: set[Node] = set()
        # Whether something was altered of which there is no copy.
        self.irreversible = False

    def see(self, node: Node, *, again: bool = False) -> Any:
        """Copy the node's value, if it is of such a kind and is new to us. Returns the copy."""
        if type(node.value) not in _COPIED:
            self._copies.pop(node, None)
        elif again or self.as_seen(node) is node.value:
            self._copies[node] = node.value, node.value.copy()
            return self._copies[node][1]
        return None

    def as_seen(self, node: Node) -> Any:
        """The value from which the node's dependents were computed, as far as is known."""
        value, copy = self._copies.get(node, (None, None))
        return copy if value is node.value else node.value

    def has_strayed(self, node: Node) -> bool:
        return not same(self.as_seen(node), node.value)

    def take_result(self, node: Node, new: Any, journal: Journal) -> bool:
        """Whether a result is news to the node's dependents, as the very same object may be.

        If it is that, this also journals what going back will need.
        """
        if type(new) not in ATOMS and node.tracked:
            self._suspects.add(node)
        if type(new) in ATOMS or not (self._suspects or self.touched):
            return not same(node.value, new)
        if self.has_strayed(node):  # A list, say, that differs from our copy.
            self.record(node, journal)
        elif not same(node.value, new):
            return True
        elif same(self.as_seen(node), new, wary=True):  # No mutable part is beyond our copy.
            return False
        elif culprits := self._suspects.intersection([node, *reachable([node], self._carriers)]):
            self.doubt(list(culprits), journal)
        elif not self.touched:
            return False
        self.touched[node] = None
        return True

    def _carriers(self, node: Node) -> list[Node]:
        """The sources through which an edit in place might have come, and not been seen."""
        return [s for s in node.sources if type(s.value) not in ATOMS and s not in self.touched]

    def record(self, node: Node, journal: Journal) -> None:
        """Going back is to put the old contents in the same object, which others may hold too."""
        get, put = partial(self.as_seen, node), partial(self._refill, node)
        journal.add(node, Aside(get(), get, put))
        self.see(node, again=True)

    def doubt(self, nodes: list[Node], journal: Journal) -> None:
        """Going back cannot undo what was done in place, so it is to run these nodes again."""
        journal.add(NOWHERE, Aside(nodes, lambda: nodes, self._make_due))

    def _refill(self, node: Node, contents: Any) -> None:
        node.value.clear()
        (node.value.extend if isinstance(contents, list) else node.value.update)(contents)
        self.see(node, again=True)
        self.touched[node] = None

    def reset(self) -> None:
        if self.touched or self._suspects or self.irreversible:
            self.touched, self._suspects, self.irreversible = {}, set(), False
