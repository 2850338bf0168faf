"""Plans: for inputs that are assigned often, what they affect, in order and ready to run."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterator
from operator import attrgetter
from typing import TYPE_CHECKING

from definitive._engine.agenda import Ordered
from definitive._engine.fast.stretch import Changed, Stretch
from definitive._engine.fast.terms import LARGEST, LARGEST_LIST
from definitive._engine.fast.writer import MOST_CHARACTERS
from definitive._engine.journal import NOT_RUN, Sweep
from definitive._engine.node import Node
from definitive._engine.order import reachable

if TYPE_CHECKING:
    from definitive._engine.graph import Graph

# How many times the same inputs are assigned before they get a plan.
PATIENCE = 12
# Definitions in one generated function.
STRETCH = 200
# Writing a definition costs about as much as running it plainly this many times.
_BREAK_EVEN = 32
# So only this many of a model's stretches are written at once. The rest wait their turn, so that
# they are likelier to pay, and no one change is held up by them all.
_WRITTEN_AT_ONCE, _TURNS = 8, range(8, 24)
# Bounds on the sets of inputs counted and the definitions planned, besides one for each node.
_MOST_COUNTED = 1_000
_ROOM = 200_000

Inputs = tuple[Node, ...]


class Plan:
    def __init__(self, graph: Graph, inputs: Inputs, affected: list[Node], written: int) -> None:
        """`written` is how many stretches the model's other plans have."""
        self.runs = 0
        self.reach = {*inputs, *affected}
        self._graph = graph
        self._is_ordered = any(node.ordered for node in affected)
        order, self._actions = (_by_turns if self._is_ordered else _by_height)(inputs, affected)
        planned = {*order, *self._actions}
        # The dependents that are left to the plain loop.
        self._edge = {
            node: rest
            for node in (*inputs, *order)
            if (rest := [other for other in node.dependents if other not in planned])
        }
        self.has_sequel = bool(self._edge or self._actions)
        self.stretches = [
            Stretch(graph, nodes, self._edge, _wait_of(n))
            for n, nodes in enumerate(_cut(order), start=written)
        ]
        # The agenda alone knows what to do while any of these is stale.
        involved = (n for each in self.stretches for n in (*each.nodes, *each.imports))
        self._ordered = {node for node in involved if node.ordered}

    def can_run(self) -> bool:
        limits, agenda = self._graph.meter.limits, self._graph.agenda
        if agenda.sample and not (agenda.idle and agenda.stale.isdisjoint(self._ordered)):
            return False
        return limits.digits >= LARGEST / 3 and limits.size >= LARGEST_LIST

    def run(self, changed: Changed, sweep: Sweep) -> None:
        self.runs += 1
        for stretch in self.stretches:
            if sweep:
                if not self._is_ordered and changed.keys().isdisjoint(stretch.imports):
                    continue
                self._graph.meter.tick()
            olds = [NOT_RUN] * len(stretch.nodes)
            sweep.append((stretch.nodes, olds))
            stretch.run(olds, changed)
        if self.has_sequel:
            for node in self._edge.keys() & changed.keys():
                self._graph.enqueue(self._edge[node])
            if self._actions:
                self._graph.agenda.call(self._actions)


class Plans:
    """The plans of one graph. They hold until any definition changes."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._plans: dict[Inputs, Plan] = {}
        # Those of them that are for one input, and have anything to run.
        self.single: dict[Node, Plan] = {}
        self._counts: dict[Inputs, int] = {}
        self._patience = PATIENCE
        self._planned = self._written = 0

    def find(self, assigned: Changed) -> Plan | None:
        """The plan for a change to these inputs, if it is time that they had one."""
        inputs = tuple(assigned)
        plan = self._plans.get(inputs) or self._count(inputs)
        is_fit = plan and plan.stretches and plan.can_run() and not self._graph.in_place.touched
        return plan if is_fit else None

    def _count(self, inputs: Inputs) -> Plan | None:
        graph = self._graph
        if len(self._counts) > _MOST_COUNTED + len(graph.nodes):
            self._counts.clear()
        self._counts[inputs] = self._counts.get(inputs, 0) + 1
        if self._counts[inputs] <= self._patience or self._planned > _ROOM + len(graph.nodes):
            return None
        with graph.meter.paused():
            affected = {node: None for each in inputs for node in reachable(each, _dependents)}
            plan = self._plans[inputs] = Plan(graph, inputs, list(affected), self._written)
        self._planned += len(plan.reach)
        self._written += len(plan.stretches)
        if plan.stretches and len(inputs) == 1:
            self.single[inputs[0]] = plan
        return plan

    def relinked(self, sources: set[Node]) -> None:
        """A tracked definition has begun or ceased to read these."""
        if any(not sources.isdisjoint(plan.reach) for plan in self._plans.values()):
            self.clear()

    def clear(self) -> None:
        if self._plans:
            # A model that is redefined as often as this should not keep paying for new plans.
            paid = any(plan.runs > _BREAK_EVEN for plan in self._plans.values())
            self._patience = PATIENCE if paid else min(self._patience * 2, PATIENCE * _BREAK_EVEN)
            self._plans.clear()
            self.single.clear()
            self._planned = self._written = 0
        self._counts.clear()


_dependents = attrgetter("dependents")


def _wait_of(stretch: int) -> int:
    return 0 if stretch < _WRITTEN_AT_ONCE else _TURNS[stretch % len(_TURNS)]


def _cut(order: list[Node]) -> Iterator[list[Node]]:
    start = characters = 0
    for place, node in enumerate(order):
        length = len((node.definition and node.definition.text) or "")
        if place > start and (place - start == STRETCH or characters + length > MOST_CHARACTERS):
            yield order[start:place]
            start, characters = place, 0
        characters += length
    if order:
        yield order[start:]


def _by_height(inputs: Inputs, affected: list[Node]) -> tuple[list[Node], list[Node]]:
    """The definitions, less those that are tracked or wait on one that is; and no actions."""
    order: list[Node] = []
    left_out: set[Node] = set()
    for node in sorted(affected, key=attrgetter("height", "serial")):
        if node.tracked or not left_out.isdisjoint(node.sources):
            left_out.add(node)
        else:
            order.append(node)
    return order, []


def _by_turns(inputs: Inputs, affected: list[Node]) -> tuple[list[Node], list[Node]]:
    """The definitions, and then the actions, in the order that an idle agenda would give them.

    That can be foreseen only if they are all ordered, none waits, and none has a side effect.
    """
    actions = {node for node in affected if node.definition and node.definition.acts}
    stale = set(affected) - actions
    if any(node.dependents for node in actions) or not all(map(_is_foreseeable, stale)):
        return [], []
    order: list[Node] = []
    turns, due = OrderedDict[Node, None](), OrderedDict[Node, None]()

    def announce(node: Node) -> None:
        for dependent in node.dependents:
            queue = due if dependent in actions else turns
            queue[dependent] = None
            queue.move_to_end(dependent)

    announce(inputs[0])
    while turns:
        node = turns.popitem(last=False)[0]
        if stale.isdisjoint(node.sources):
            order.append(node)
            stale.remove(node)
            announce(node)
    return order, list(due)


def _is_foreseeable(node: Node) -> bool:
    ready = all(s.given and (s.definition is None or s.ordered) for s in node.sources)
    return ready and isinstance(node.definition, Ordered) and node.definition.is_pure()
