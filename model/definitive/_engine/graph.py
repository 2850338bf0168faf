"""The graph: its nodes, the edges between them, and the edits that can be made to it.

An edit runs no definition. It only notes which are *due* to run, and `settle.py` runs them. All
that happens is written in a journal, and reversing the journal refuses or undoes a change.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from heapq import heappush
from itertools import count, islice
from math import inf
from typing import Any

from definitive._engine.altered import Altered
from definitive._engine.copies import Copies
from definitive._engine.journal import NO_NODE, Journal, OtherState, State
from definitive._engine.node import Definition, Node
from definitive._engine.order import cycle_through, new_heights, reachable, sources_of
from definitive._engine.plugins import Meter, Scheduler
from definitive.errors import CycleError
from definitive.values._faults import UNDEFINED, Failure
from definitive.values._kinds import SCALARS, same

_state = partial(tuple.__new__, State)  # In half the time that `State(...)` takes.
# `is_fresh` gives up on a node that depends on this many.
_MOST_LOOKED_AT = 32


class Graph:
    """The observables of one model."""

    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        self.scheduler: Scheduler | None = None
        # A node is here exactly while it is given or has a dependent.
        self.nodes: dict[str, Node] = {}
        self.journal = Journal()
        # A count that rises whenever a change opens or is rolled back. Others use it as a clock, to
        # tell whether something was done before the present change or during it.
        self.savepoints = 0
        # Edited nodes whose dependents are not yet marked as due, as an ordered set.
        self.edited: dict[Node, None] = {}
        # The due nodes, by height, and a heap of those heights. A list may also hold nodes that
        # have since run or moved.
        self._waiting: dict[int, list[Node]] = {}
        self._heights: list[int] = []
        # Every node that is lower than this is known to have settled.
        self.settled_below: float = -inf
        self.copies, self.altered = Copies(), Altered()
        # True while a change is being edited or settled, when a node's value may be out of date.
        # Only `Changes` sets it.
        self.busy = False
        # Tracked nodes that have failed because of a cycle. The edge that would close the cycle is
        # not in the graph, so they would not hear when it is broken. They run after every edit.
        self.cyclic: set[Node] = set()
        self._serials = count()

    def node(self, name: str, admit: Callable[[Any], Any] | None = None) -> Node:
        """The node of that name. A new one joins the graph once it is given or read."""
        return self.nodes.get(name) or Node(name, next(self._serials), admit)

    def replacement_for(self, node: Node, name: str) -> Node:
        """A new node that can take this one's place in the order."""
        other = Node(name, node.serial)
        other.height = node.height
        return other

    def twin(self, original: Node) -> Node:
        """For a what-if's fork: a copy of a node of the real graph, with no edges so far."""
        node = Node(original.name, original.serial, original.admit)
        node.value, node.given = original.value, original.given
        node.definition, node.height = original.definition, original.height
        self._update_membership(node)
        return node

    def connect(self, twin: Node, definition: Definition, sources: tuple[Node, ...]) -> None:
        """Give a twin its edges. That is no change to the model, so it is not journalled."""
        twin.definition, twin.sources = definition, sources
        for source in sources:
            if source.height >= twin.height:
                self.place_above(twin, source)
            source.dependents[twin], self.nodes[source.name] = None, source
        if _is_cyclic(twin):
            self.cyclic.add(twin)
            self.make_due((twin,))

    def given(self, name: str) -> bool:
        return name in self.nodes and self.nodes[name].given

    @property
    def is_settled(self) -> bool:
        return not (self.edited or self._heights or (self.scheduler and self.scheduler.due))

    def is_fresh(self, node: Node) -> bool:
        """Whether a quick look shows that settling would not change the node's value."""
        if self.is_settled:
            return True
        behind = [*islice(reachable([node], sources_of), _MOST_LOOKED_AT)]
        is_doubtful = self.scheduler or node.due or len(behind) == _MOST_LOOKED_AT
        return not (is_doubtful or any(each.due or each in self.edited for each in behind))

    # Editing

    def assign(self, node: Node, value: Any) -> None:
        """Give a node a value in place of its definition."""
        if not node.given or node.definition is not None:
            self._edit(node, State(value, True, None, ()))
        elif not same(node.value, value):
            self.journal.add(node, _state((node.value, True, None, ())))
            self._write(node, value)
            self._was_edited(node, changed=True)
        elif self.scheduler and node.dependents:
            self.scheduler.announce(node)

    def overwrite(self, node: Node, value: Any) -> None:
        """Assign again to a node that nothing reads, and whose old state is in the journal."""
        node.value = value

    def define(self, node: Node, definition: Definition) -> None:
        """Give a node a definition, unless that would close a cycle."""
        # If the new sources only add to the old, the old edges are kept. Otherwise a table that
        # gains its columns one by one would link them all again each time.
        had = node.definition.names if node.definition else ()
        is_extended = len(had) == len(node.sources) and definition.names[: len(had)] == had
        kept = node.sources if is_extended else ()
        added = [node if n == node.name else self.node(n) for n in definition.names[len(kept) :]]
        for source in added:
            if cycle := self.place_above(node, source):
                raise CycleError(self.path_of(cycle))
        self._edit(node, State(node.value, True, definition, (*kept, *added)))
        if not definition.scheduled:
            self.make_due((node,))

    def path_of(self, cycle: list[Node]) -> tuple[str, ...]:
        """The names by which to tell the user of a cycle."""
        return tuple(member.name for member in cycle)

    def rewired(self, node: Node) -> None:
        """The node has another definition, or other sources, though perhaps the same value."""

    def forget(self, node: Node) -> None:
        self._edit(node, State(UNDEFINED, False, None, ()))

    def set_check(self, node: Node, admit: Callable[[Any], Any] | None) -> None:
        """Give a node another check on the values that it computes."""
        put = partial(setattr, node, "admit")
        self.journal.add(NO_NODE, OtherState(node.admit, lambda: node.admit, put))
        put(admit)
        self.rewired(node)

    def touch(self, node: Node) -> None:
        """Treat the node's value as new, although it is the same object."""
        self.edited[node] = None
        if self.scheduler:
            self.scheduler.announce(node)

    def _edit(self, node: Node, state: State) -> None:
        changed = not same(node.value, state.value)
        self.put(node, state)
        self.meter.count(len(self.nodes))
        self.rewired(node)
        self._was_edited(node, changed=changed)

    def _was_edited(self, node: Node, *, changed: bool) -> None:
        if changed:
            self.edited[node] = None
        if self.cyclic:
            self.cyclic = set(filter(_is_cyclic, self.cyclic))
            self.make_due(self.cyclic)
        if self.scheduler:
            self.scheduler.edited(node)
            self.scheduler.announce(node)

    def put(self, node: Node, state: State) -> None:
        """Put a node in a state."""
        self.journal.add(node, State(node.value, node.given, node.definition, node.sources))
        kept = len(node.sources) if state.sources[: len(node.sources)] == node.sources else 0
        try:
            self._link(node, state, kept)
        except BaseException:  # An interrupt has stopped it half-way. To begin again finishes it.
            self._link(node, state, kept)
            raise

    def _link(self, node: Node, state: State, kept: int) -> None:
        """Give the node this state, and the edges to match. Its first `kept` sources stay."""
        for source in node.sources[kept:]:
            source.dependents.pop(node, None)
            self._update_membership(source)
        _, node.given, node.definition, node.sources = state
        node.due = node.due and node.definition is not None
        for source in node.sources[kept:]:
            self.place_above(node, source)
            source.dependents[node] = None
            self._update_membership(source)
        self._update_membership(node)
        self._write(node, state.value)

    def _update_membership(self, node: Node) -> None:
        if node.given or node.dependents:
            self.nodes[node.name] = node
        else:
            self.nodes.pop(node.name, None)

    def _write(self, node: Node, value: Any) -> None:
        old, node.value = node.value, value
        if type(old) not in SCALARS and old is not value:
            self.copies.end(node)
            self.meter.replaced(old)
        if type(value) is Failure and _is_cyclic(node):
            self.cyclic.add(node)

    def place_above(self, node: Node, source: Node) -> list[Node] | None:
        """Make `node` higher than `source`, or else return the cycle that forbids it."""
        moves = new_heights(node, source)
        if moves is None:
            return cycle_through(node, source)
        if moves:
            self.move(moves)
        return None

    def move(self, moves: dict[Node, int]) -> None:
        """Change heights, farthest first, so that they are in order at every instant."""
        upwards = any(height > node.height for node, height in moves.items())
        for node in sorted(moves, key=moves.__getitem__, reverse=upwards):
            if node.due and not upwards:
                self._enqueue(node, moves[node])
            node.height = moves[node]

    # The queue of nodes that are due

    def make_due(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            if not node.due and node.definition is not None:
                self._enqueue(node, node.height)
                node.due = True

    def _enqueue(self, node: Node, height: int) -> None:
        if height in self._waiting:
            self._waiting[height].append(node)
        else:
            heappush(self._heights, height)
            self._waiting[height] = [node]
            self.settled_below = min(self.settled_below, height)

    # Going back

    def reverse(self, journal: Journal, start: int = 0) -> None:
        """Undo entries, last first. This is journalled too, and reversing that redoes them."""
        nodes = journal.nodes[start:]
        for node, old in reversed(list(journal.entries(start))):
            if type(old) is State:
                self.put(node, old)
            elif type(old) is OtherState:
                self.journal.add(node, old._replace(value=old.get()))
                old.put(old.value)
            else:
                self.journal.add(node, node.value)
                self._write(node, old)
        self.make_due(self.altered.to_run_again(nodes))

    def roll_back(self, length: int, *, was_settled: bool) -> None:
        """Return to the state in which the journal had this length."""
        self.journal.truncate(len(self.journal.nodes))
        self.savepoints += 1
        if was_settled and (self.edited or self._heights or len(self.journal.nodes) > length):
            for node in (*self.nodes.values(), *self.journal.nodes[length:]):
                node.due = False
            self.edited, self._waiting, self._heights = {}, {}, []
        self.reverse(self.journal, length)
        if not was_settled:  # Some of that work was owed to earlier edits, which still stand.
            self.make_due(self.journal.nodes[length:])


def _is_cyclic(node: Node) -> bool:
    value = node.value
    return type(value) is Failure and isinstance(value.cause, CycleError) and node.tracked
