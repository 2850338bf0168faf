"""A stretch of a plan: when to write its function, and what to do when that will not serve."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any

from definitive._engine.fast.terms import Term, kind_of
from definitive._engine.fast.writer import Writer
from definitive._engine.journal import NOT_RUN
from definitive._engine.node import Node
from definitive.errors import LimitError

if TYPE_CHECKING:
    from definitive._engine.graph import Graph

# How many runs may go wrong before the function is first written again.
_BEARABLE = 8

# The nodes that have changed so far, with their old values.
Changed = dict[Node, Any]


class Stretch:
    def __init__(self, graph: Graph, nodes: list[Node], edge: Collection[Node], wait: int) -> None:
        """It runs plainly `wait` times before it is written."""
        inside = set(nodes)
        self.nodes = nodes
        self.imports = {source for node in nodes for source in node.sources} - inside
        self._exports = {n for n in nodes if n in edge or not inside.issuperset(n.dependents)}
        self._graph = graph
        self._wait = wait
        self._kinds: dict[Node, Term] = {}
        self._misfits: set[Node] = set()
        self._function: Callable[..., bool] | None = None
        # The runs that went wrong since it was written, and the last of those in a row.
        self._surprises = self._streak = 0
        self._bearable = _BEARABLE

    def run(self, olds: list[Any], changed: Changed) -> None:
        if self._function is None:
            if self._wait:
                self._wait -= 1
                return self._finish_plainly(olds, changed)
            with self._graph.meter.paused():
                writer = Writer(self.nodes, self._exports, changed, self._kinds)
                self._function, self._misfits = writer.function(self._graph.meter), writer.misfits
        try:
            done = self._function(olds, changed, self._run_plainly)
        except LimitError:
            raise
        except Exception:
            done = False  # The definition that raised is about to raise again, and hold a Failure.
        if not done:
            self._finish_plainly(olds, changed)
            self._learn()
        elif self._misfits and any(kind_of([node.value], None) for node in self._misfits):
            self._learn()
        else:
            self._streak = 0

    def _learn(self) -> None:
        for node, kind in self._kinds.items():
            self._kinds[node] = kind_of([node.value], kind) or kind
        self._surprises += 1
        self._streak += 1
        if self._surprises > self._bearable:
            if self._streak > _BEARABLE:
                self._kinds.clear()  # The old kinds of value have not come back.
            self._function, self._bearable = None, self._bearable * 4
            self._surprises = self._streak = 0

    def _finish_plainly(self, olds: list[Any], changed: Changed) -> None:
        for place, node in enumerate(self.nodes):
            if olds[place] is not NOT_RUN:
                if olds[place] is not node.value:
                    changed[node] = olds[place]
            elif not changed.keys().isdisjoint(node.sources) or node.ordered:
                self._run_plainly(place, olds, changed)

    def _run_plainly(self, place: int, olds: list[Any], changed: Changed) -> bool:
        graph, node = self._graph, self.nodes[place]
        assert node.definition is not None
        new = graph.evaluate(node, node.definition)
        olds[place] = node.value
        if differs := graph.keep(node, new):
            changed[node] = olds[place]
        return differs
