"""Plans: for inputs that are assigned often, what they affect, in order and ready to run."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Collection, Iterator
from heapq import heapify, heappop, heappush
from typing import TYPE_CHECKING, Any

from definitive._engine.agenda import Ordered
from definitive._engine.fast.terms import LARGEST, LARGEST_LIST, Term, kind_of
from definitive._engine.fast.writer import MOST_CHARACTERS, Writer
from definitive._engine.journal import NOT_RUN, Sweep
from definitive._engine.node import Node
from definitive._engine.order import reachable
from definitive.errors import ScriptError
from definitive.values import Failure

if TYPE_CHECKING:
    from definitive._engine.graph import Graph

# How many times the same inputs are assigned before they get a plan.
PATIENCE = 12
# Definitions in one generated function.
STRETCH = 200
# How often a function may meet what it was not written for, before it is written again.
_BEARABLE = 8
# Writing a definition costs about as much as running it plainly this many times.
_BREAK_EVEN = 64
# Bounds on the sets of inputs counted and the definitions planned, besides one for each node.
_MOST_COUNTED = 1_000
_ROOM = 200_000

Changed = dict[Node, Any]


class Stretch:
    """Some definitions that follow each other in a plan."""

    def __init__(self, graph: Graph, nodes: list[Node], edge: Collection[Node]) -> None:
        inside = set(nodes)
        self.nodes = nodes
        self.imports = {source for node in nodes for source in node.sources} - inside
        self._exports = {n for n in nodes if n in edge or not inside.issuperset(n.dependents)}
        self._graph = graph
        self._kinds: dict[Node, Term] = {}
        self._function: Callable[..., bool] | None = None
        self._surprises, self._bearable = 0, _BEARABLE

    def run(self, olds: list[Any], changed: Changed) -> None:
        if self._function is None:
            with self._graph.meter.paused():
                self._function = Writer(self.nodes, self._exports, changed, self._kinds).function()
        try:
            if self._function(olds, changed, self._run_plainly):
                return
        except ScriptError:
            raise  # A limit, or a failure in a script that stops at one.
        except Exception:
            pass  # The definition that raised is about to raise again, and hold a Failure.
        self._finish_plainly(olds, changed)

    def _finish_plainly(self, olds: list[Any], changed: Changed) -> None:
        for place, node in enumerate(self.nodes):
            if olds[place] is not NOT_RUN:
                if olds[place] is not node.value:
                    changed[node] = olds[place]
            elif _is_ordered(node) or not changed.keys().isdisjoint(node.sources):
                self._run_plainly(place, olds, changed)
        for node, kind in self._kinds.items():
            self._kinds[node] = kind_of([node.value], kind) or kind
        self._surprises += 1
        if self._surprises > self._bearable:  # Write it again, for the values as they now are.
            self._function, self._surprises, self._bearable = None, 0, self._bearable * 4

    def _run_plainly(self, place: int, olds: list[Any], changed: Changed) -> bool:
        graph, node = self._graph, self.nodes[place]
        assert node.definition is not None
        new = graph.evaluate(node, node.definition)
        olds[place] = node.value
        if differs := graph.keep(node, new):
            changed[node] = olds[place]
        if type(new) is Failure and _is_ordered(node):
            graph.console.failed(new)
        return differs


class Plan:
    def __init__(
        self, graph: Graph, inputs: Collection[Node], order: list[Node], actions: list[Node]
    ) -> None:
        self.size = len(order)
        self.runs = 0
        self._graph = graph
        self._actions = actions
        self._cuts_off = not (order and _is_ordered(order[0]))
        planned = {*order, *actions}
        # The dependents that are left to the plain loop.
        self._edge = {
            node: rest
            for node in (*inputs, *order)
            if (rest := [other for other in node.dependents if other not in planned])
        }
        self.has_sequel = bool(self._edge or actions)
        self._stretches = [Stretch(graph, nodes, self._edge) for nodes in _cut(order)]

    def run(self, changed: Changed, sweep: Sweep) -> None:
        self.runs += 1
        for stretch in self._stretches:
            if sweep:
                if self._cuts_off and changed.keys().isdisjoint(stretch.imports):
                    continue
                self._graph.meter.tick()
            olds = [NOT_RUN] * len(stretch.nodes)
            sweep.append((stretch.nodes, olds))
            stretch.run(olds, changed)
        if self._edge:
            for node in self._edge.keys() & changed.keys():
                self._graph.enqueue(self._edge[node])
        if self._actions:
            self._graph.agenda.call(self._actions)


class Plans:
    """The plans of one graph. They hold until any definition or edge changes."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._plans: dict[tuple[Node, ...], Plan | None] = {}
        self._counts: dict[tuple[Node, ...], int] = {}
        # Those of them that are for one input.
        self.single: dict[Node, Plan] = {}
        self._patience = PATIENCE
        self._room = _ROOM

    def allowed(self) -> bool:
        limits = self._graph.meter.limits
        return limits.digits >= LARGEST / 3 and limits.size >= LARGEST_LIST

    def find(self, assigned: Changed) -> Plan | None:
        """The plan for a change to these inputs, if it is time that they had one."""
        graph, inputs = self._graph, tuple(assigned)
        if graph.in_place.touched or not self.allowed():
            return None
        if inputs in self._plans:
            return self._plans[inputs]
        if len(self._counts) > _MOST_COUNTED + len(graph.nodes):
            self._counts.clear()
        self._counts[inputs] = self._counts.get(inputs, 0) + 1
        if self._counts[inputs] > self._patience and self._room + len(graph.nodes) > 0:
            with graph.meter.paused():
                plan = self._plans[inputs] = self._make(inputs)
            self._room -= len(inputs) + (plan.size if plan else 0)
            if plan and len(inputs) == 1:
                self.single[inputs[0]] = plan
        return self._plans.get(inputs)

    def clear(self) -> None:
        if self._plans:
            # A model that is redefined as often as this should not keep paying for new plans.
            paid = any(plan.runs > _BREAK_EVEN for plan in self._plans.values() if plan)
            self._patience = PATIENCE if paid else min(self._patience * 2, PATIENCE * _BREAK_EVEN)
            self._plans.clear()
            self.single.clear()
            self._room = _ROOM
        self._counts.clear()

    def _make(self, inputs: tuple[Node, ...]) -> Plan | None:
        graph = self._graph
        if graph.agenda.sample:
            affected = reachable(inputs[0], lambda node: node.dependents)
            if any(map(_is_ordered, affected)):
                turns = _by_turns(inputs[0], affected)
                return turns and Plan(graph, inputs, *turns)
        order = _by_height(inputs)
        return Plan(graph, inputs, order, []) if order else None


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


def _by_height(inputs: tuple[Node, ...]) -> list[Node]:
    """The definitions that the inputs affect, less those that wait on a tracked one."""
    seen = {dependent for node in inputs for dependent in node.dependents}
    waiting = [(node.height, node.serial, node) for node in seen]
    heapify(waiting)
    order: list[Node] = []
    left_out: set[Node] = set()
    while waiting:
        node = heappop(waiting)[2]
        if node.tracked or not left_out.isdisjoint(node.sources):
            left_out.add(node)
        else:
            order.append(node)
        for dependent in node.dependents:
            if dependent not in seen:
                seen.add(dependent)
                heappush(waiting, (dependent.height, dependent.serial, dependent))
    return order


def _by_turns(origin: Node, affected: list[Node]) -> tuple[list[Node], list[Node]] | None:
    """The definitions, and then the actions, in the order that an idle agenda would give them.

    That can be foreseen only if they are all ordered, none waits, and none has a side effect.
    """
    actions = {node for node in affected if node.definition and node.definition.acts}
    stale = set(affected) - actions
    if any(node.dependents for node in actions) or not all(map(_is_foreseeable, stale)):
        return None
    order: list[Node] = []
    turns, due = OrderedDict[Node, None](), OrderedDict[Node, None]()

    def announce(node: Node) -> None:
        for dependent in node.dependents:
            queue = due if dependent in actions else turns
            queue[dependent] = None
            queue.move_to_end(dependent)

    announce(origin)
    while turns:
        node = turns.popitem(last=False)[0]
        if stale.isdisjoint(node.sources):
            order.append(node)
            stale.remove(node)
            announce(node)
    return order, list(due)


def _is_foreseeable(node: Node) -> bool:
    ready = all(s.given and (s.definition is None or _is_ordered(s)) for s in node.sources)
    return ready and isinstance(node.definition, Ordered) and node.definition.is_pure()


def _is_ordered(node: Node) -> bool:
    return node.definition is not None and node.definition.ordered
