"""The graph: edit it, then settle it.

An edit only queues the definitions that it affects. Settling takes them lowest first, so each
runs after all of its sources and at most once. Everything that happens is written in a journal,
and reversing the journal is how a change is refused or undone.
"""

from __future__ import annotations

from collections.abc import Iterable
from heapq import heappop, heappush
from itertools import count
from operator import attrgetter
from threading import RLock
from typing import Any

from definitive._engine.agenda import Agenda
from definitive._engine.console import Console
from definitive._engine.fast.plans import Plans
from definitive._engine.inplace import COPIED, InPlace
from definitive._engine.journal import Aside, Edited, Journal, Mutated, Sweep, spelled_out
from definitive._engine.limits import Meter, shortened
from definitive._engine.node import Container, Definition, FaultRead, Node
from definitive._engine.order import Queue, find_cycle, place_above
from definitive._engine.tracking import Abandon, Tracker
from definitive.errors import CycleError, LimitError
from definitive.values import _FAULTS, UNDEFINED, Failure, _same


class Graph:
    """The observables of one model."""

    def __init__(self, owner: Any, editor: Any) -> None:
        # What definitions written in Python are given to read from.
        self.owner = owner
        # For a notation whose code changes the model as it runs: what to make changes through,
        # where to print, and a place to keep its own state.
        self.editor = editor
        self.console = Console()
        self.machines: dict[str, Any] = {}
        # A node is here exactly while it is given or has a dependent.
        self.nodes: dict[str, Node] = {}
        self.journal: Journal = []
        self.queue: Queue = []
        # Inputs whose dependents are not queued yet, as a plan may serve, with their old values.
        self.assigned: dict[Node, Any] = {}
        self.plans = Plans(self)
        # While this is False, a node's value may be read directly; otherwise use `read`.
        self.busy = False
        self.settling = False
        self.lock = RLock()
        self.meter = Meter(self)
        self.tracker = Tracker(self)
        self.in_place = InPlace(self.meter)
        self.agenda = Agenda(self)
        self._serials = count()

    # Reading

    def read(self, node: Node) -> Any:
        """The fresh value of a node, in a batch, in a running definition or on another thread."""
        with self.lock:
            self.tracker.note(node)
            if not self.settling:
                self.settle()
            return node.value

    def given(self, name: str) -> bool:
        return name in self.nodes and self.nodes[name].given

    def node(self, name: str) -> Node:
        """The node of that name. A new one joins the graph once it is given or read."""
        return self.nodes.get(name) or Node(name, next(self._serials))

    def in_order(self, *, hidden: bool = False) -> list[Node]:
        with self.lock:
            nodes = [node for node in self.nodes.values() if hidden or not node.hidden]
            return sorted(nodes, key=attrgetter("serial"))

    def resolve(self, name: str) -> str:
        """The true name of a path that leads through a link to another container."""
        if "." not in name or name in self.nodes:
            return name
        found, *keys = name.split(".")
        for key in keys:
            node = self.tracker.mention(found) or self.nodes.get(found)
            holder = None if node is None else self.read(node)
            found = holder.member(key) if isinstance(holder, Container) else f"{found}.{key}"
        return found

    # Editing

    def assign(self, node: Node, value: Any) -> None:
        """Give a node a value in place of its definition."""
        old, ordered = node.value, self.agenda.sample
        if ordered:
            self.queue_assigned()
        if not node.given or node.definition is not None:
            self._edit(Edited(node, value, True, None, ()))
        elif _same(old, value):
            if ordered and node.dependents:
                self.agenda.announce(node, changed=False)
        else:
            self.busy = True
            self.journal.append(tuple.__new__(Edited, (node, old, True, None, ())))
            node.value = value
            if type(old) in COPIED or type(value) in COPIED:
                self.in_place.remember(node)
            known = node in self.assigned
            self.assigned[node] = old
            if known or self.settling or self.tracker.cyclic or (ordered and not self.agenda.idle):
                self.queue_assigned()

    def define(self, node: Node, definition: Definition) -> None:
        """Give a node a definition, unless that would close a cycle."""
        self.queue_assigned()
        names = definition.names or ()
        sources = tuple(node if name == node.name else self.node(name) for name in names)
        for source in sources:
            if cycle := find_cycle(node, source):
                if self.queue and any(member.tracked for member in cycle):
                    self.settle()  # What that member reads may be about to change.
                    return self.define(self.node(node.name), definition)
                raise CycleError(tuple(member.name for member in cycle))
        self._edit(Edited(node, node.value, True, definition, sources))
        if not definition.ordered:
            self.enqueue((node,))

    def forget(self, node: Node) -> None:
        self._edit(Edited(node, UNDEFINED, False, None, ()))

    def touch(self, node: Node) -> None:
        """Propagate from a node whose value may have been changed in place."""
        self.settle()
        holders, entries = self.in_place.notice(node, self.nodes.values())
        self.journal.extend(entries)
        length = len(self.journal)
        for holder in holders:
            self._spread(holder, changed=True)
        if not entries and self.in_place.touched:
            # There is no copy to compare with, so only its effects tell whether it has changed.
            self.settle()
            runs = (entry for entry in self.journal[length:] if type(entry) is tuple)
            self.in_place.irreversible |= any(not _same(run[1], run[0].value) for run in runs)

    def relink(self, node: Node, sources: tuple[Node, ...]) -> None:
        """Change the sources of a tracked definition."""
        if sources != node.sources:
            self.journal.append(
                self._swap(Edited(node, node.value, True, node.definition, sources))
            )

    def _edit(self, edit: Edited) -> None:
        self.queue_assigned()
        self.busy = True
        before = self._swap(edit)
        self.journal.append(before)
        self.meter.require("observables", len(self.nodes))
        self._queue_edited(edit.node, changed=not _same(before.value, edit.node.value))

    def queue_assigned(self) -> None:
        """Leave the inputs that have been assigned to the plain loop."""
        while self.assigned:
            self._queue_edited(self.assigned.popitem()[0], changed=True)

    def _queue_edited(self, node: Node, *, changed: bool) -> None:
        if self.agenda.sample:
            self.agenda.edited(node)
        self._spread(node, changed=changed)
        self.enqueue(self.tracker.cyclic)

    def _spread(self, node: Node, *, changed: bool) -> None:
        if self.agenda.sample:
            self.agenda.announce(node, changed)
        elif changed:
            self.enqueue(node.dependents)

    def _swap(self, edit: Edited) -> Edited:
        """Put a node in the state given, and return the state that it was in."""
        node = edit.node
        before = Edited(node, node.value, node.given, node.definition, node.sources)
        _, node.value, node.given, node.definition, node.sources = edit
        ordered = node.ordered
        if node.tracked and node.definition is before.definition:
            self.plans.relinked(set(node.sources).symmetric_difference(before.sources))
        elif node.definition or before.definition or before.given != node.given:
            self.plans.clear()
        if ordered or before.sources != node.sources:
            for source in before.sources:
                del source.dependents[node]
                self._enrol(source)
            place_above(node, node.sources, self.queue)
            for source in node.sources:
                source.dependents[node] = None
                self._enrol(source)
        if ordered:
            self.agenda.linked(node)
        self._enrol(node)
        self.in_place.remember(node)
        return before

    def _enrol(self, node: Node) -> None:
        if node.given or node.dependents:
            self.nodes[node.name] = node
        else:
            self.nodes.pop(node.name, None)

    # Settling

    def enqueue(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            if not node.queued:
                node.queued = self.busy = True
                heappush(self.queue, (node.height, node.serial, node))

    def settle(self) -> None:
        """Bring every definition up to date, and then run the actions that are due."""
        if self.settling:
            return
        if self.assigned:
            self.journal += spelled_out(self.sweep())
        self.settling = True
        try:
            while self.queue or self.agenda.due:
                if self.agenda.due:
                    self.agenda.drain()
                else:
                    self._visit_lowest()
            self.busy = False
        finally:
            self.settling = False
            self.tracker.waiting.clear()
        if self.agenda.actions:
            self.agenda.act()

    def sweep(self) -> Sweep:
        """Follow the plan for the inputs assigned, if any. The caller must journal the result."""
        plan = None if self.queue else self.plans.find(self.assigned)
        sweep: Sweep = []
        if plan is None:
            self.queue_assigned()
            return sweep
        inputs, self.assigned, self.settling = self.assigned, {}, True
        try:
            plan.run(inputs.copy(), sweep)
        except BaseException:
            # They are all still owed their turn, should anyone carry on.
            self.reverse(spelled_out(sweep))
            self.assigned, self.busy = inputs, True
            self.queue_assigned()
            raise
        finally:
            self.settling = False
        return sweep

    def _visit_lowest(self) -> None:
        height, _, node = heappop(self.queue)
        if not node.queued:
            return
        node.queued = False
        try:
            if height != node.height:
                self.enqueue((node,))
            elif node.definition is None:
                return
            elif node.definition.ordered:
                self.agenda.visit(node)
            elif self.recompute(node, node.definition):
                self._spread(node, changed=True)
        except Abandon:
            self.enqueue((node,))
        except BaseException:
            self.enqueue((node,))  # It is still out of date, should anyone carry on.
            raise

    def recompute(self, node: Node, definition: Definition) -> bool:
        """Run a definition. Returns whether the value changed."""
        new = self.evaluate(node, definition)
        # In a notation with side effects, the run may have replaced its own definition.
        return node.definition is definition and self.store(node, new)

    def evaluate(self, node: Node, definition: Definition) -> Any:
        self.meter.tick()
        try:
            new = definition.evaluate(self, node)
            return new if node.admit is None or type(new) in _FAULTS else node.admit(new)
        except FaultRead as read:
            return read.fault
        except LimitError:
            raise
        except Exception as cause:
            return Failure(node.name, shortened(cause))

    def store(self, node: Node, new: Any) -> bool:
        self.journal.append((node, node.value))
        return self.keep(node, new)

    def keep(self, node: Node, new: Any) -> bool:
        """Keep a computed value. Returns whether it differs from the last."""
        if _same(node.value, new, wary=bool(self.in_place.touched)):
            return False
        if new is node.value:
            self.in_place.touched[node] = None
        copied = type(new) in COPIED or type(node.value) in COPIED
        node.value = new
        if copied:
            self.in_place.remember(node)
        return True

    # Going back

    def reverse(self, journal: Journal) -> Journal:
        """Undo the latest entries, running no definition. Reversing the result redoes them."""
        self.busy = True
        inverse: Journal = []
        for entry in reversed(journal):
            node = entry[0]
            if isinstance(entry, Edited):
                inverse.append(self._swap(entry))
            elif isinstance(entry, Mutated):
                inverse.append(self.in_place.swap(entry))
            elif isinstance(entry, Aside):
                inverse.append(entry._replace(value=entry.swap(entry.value)))
            else:
                inverse.append((node, node.value))
                node.value = entry[1]
                self.in_place.remember(node)
            self.tracker.review(node)
        self.busy = bool(self.queue)
        return inverse

    def roll_back(self, length: int, *, was_settled: bool) -> Journal:
        """Return to the moment when the journal had this length."""
        if not was_settled:
            self.queue_assigned()
        undone = self.journal[length:]
        del self.journal[length:]
        if was_settled:
            self.assigned.clear()
            while self.queue:
                self.queue.pop()[2].queued = False
        else:
            # Some of this work was owed to earlier edits in the batch, which still stand.
            self.enqueue(entry[0] for entry in undone)
        inverse = self.reverse(undone)
        self.busy = not was_settled
        return inverse
