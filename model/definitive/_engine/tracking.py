"""Reading a node, and so finding the sources of the definition that reads it.

A *tracked* definition, such as a method, may read a node that is not settled yet. We do not settle
that node by recursion, which a long chain would overflow: we abandon the run, lift the definition
above the node, and run it again when its turn comes.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from definitive._engine.graph import Abandon, Graph, settling_here
from definitive._engine.journal import State
from definitive._engine.node import FaultRead, Node
from definitive._engine.order import lifting
from definitive.errors import CycleError, LimitError, _warn
from definitive.values._faults import FAULTS, Failure, blamed_for, contagious, fault_in


@dataclass(slots=True)
class _Surprises:
    """What a run has met besides the sound values of its usual sources."""

    was_contagious: bool = field(default_factory=contagious.get)
    faults: list[Any] = field(default_factory=list)
    # Nodes for the names that it has mentioned, which are not in the graph yet.
    newcomers: dict[str, Node] = field(default_factory=dict)
    abandoned: bool = False
    cycle: Failure | None = None


class Tracker:
    def __init__(self, graph: Graph, refresh: Callable[[Node], Any]) -> None:
        """`refresh` gives the value of a node while the graph is busy."""
        self._graph, self._refresh = graph, refresh
        # What the running definition has read, as an ordered set.
        self._reads: dict[Node, None] = {}
        self._surprises: _Surprises | None = None
        # How often each node has been abandoned since it last ran to its end, in which change.
        self._abandoned: Counter[Node] = Counter()
        self._savepoints = 0
        # A definition that makes a model of its own may read it freely.
        self._maker = running_here()

    def read(self, node: Node) -> Any:
        """The fresh value of a node. Every read from Python comes here."""
        graph, reader = self._graph, settling_here.get()
        if reader is None:
            return self._refresh(node) if graph.busy else node.value
        if reader is graph and graph.running in node.dependents and type(node.value) not in FAULTS:
            self._reads[node] = None  # It is a source already, so it is lower, so it has settled.
        elif self.is_tracking:
            self.follow(node)
            if type(node.value) in FAULTS:
                self._surprised().faults.append(node.value)
                contagious.set(True)
        elif reader is graph:
            self.warn(f"reads {node.name} through an object", "Make it a @definition.")
        else:
            remedy = f"Link an observable to it: model[{node.name!r}] = other.param[{node.name!r}]."
            self.warn(f"reads {node.name} of another model", remedy)
            return self._refresh(node)
        return node.value

    def warn(self, deed: str, remedy: str) -> None:
        """The running definition, if there is one, does something that cannot be followed."""
        node = running_here()
        if node is not None and node is not self._maker and not node.scheduled:
            _warn(f"The definition of {node.name} {deed}, so it may go out of date. {remedy}")

    @property
    def is_tracking(self) -> bool:
        graph = self._graph
        return settling_here.get() is graph and graph.running is not None and graph.running.tracked

    def mention(self, name: str) -> Node | None:
        """The node by which a running, tracked definition can wait for a name not yet given."""
        if not self.is_tracking:
            return None
        node = self._graph.nodes.get(name)
        return node or self._surprised().newcomers.setdefault(name, self._graph.node(name))

    def evaluate(self, node: Node, function: Any, argument: Any, known: Any = ()) -> Any:
        """Call `function`, and make the sources of `node` those `known` and those that it reads."""
        self._reads, self._surprises = dict.fromkeys(known) if known else {}, None
        try:
            value, error = function(argument), None
        except LimitError:
            raise
        except (Abandon, Exception) as cause:
            value, error = None, cause
        finally:
            if self._surprises:
                contagious.set(self._surprises.was_contagious)
        if (sources := tuple(self._reads)) != node.sources:
            self._relink(node, sources)
        if self._surprises or error or self._abandoned:
            return self._outcome(node, value, error, self._surprised())
        return value

    def _outcome(self, node: Node, value: Any, error: BaseException | None, met: _Surprises) -> Any:
        if met.abandoned and met.cycle is None:
            raise Abandon
        self._abandoned.pop(node, None)
        if met.cycle is not None:
            return met.cycle
        if error is None:
            return fault_in(value) if met.faults else value
        for fault in met.faults if not isinstance(error, FaultRead) else ():
            if blamed_for(fault, error):
                return fault
        raise error

    def follow(self, source: Node) -> None:
        """Record that the running definition reads `source`, and stop it if it is too early."""
        met, node = self._surprised(), self._graph.running
        if node and not met.abandoned and source not in self._reads:
            if node not in source.dependents:
                self._graph.disturb([source])
                met.cycle = self._true_cycle(node, source)
            if met.cycle is None:
                self._reads[source] = None
            met.abandoned = met.cycle is not None or self._may_change(source)
            if met.abandoned and met.cycle is None:
                # One that sums a chain would be stopped at every link, so it goes ever further.
                self._graph.move(lifting(node, source.height + 2 ** self._abandoned[node]))
                self._abandoned[node] += 1
        if met.abandoned:
            raise Abandon

    def _surprised(self) -> _Surprises:
        if self._savepoints != self._graph.savepoints:
            self._abandoned, self._savepoints = Counter(), self._graph.savepoints
        self._surprises = self._surprises or _Surprises()
        return self._surprises

    def _relink(self, node: Node, sources: tuple[Node, ...]) -> None:
        self._graph.put(node, State(node.value, True, node.definition, sources))

    def _may_change(self, source: Node) -> bool:
        queue = self._graph.queue
        return source.due or bool(source.sources and queue and queue[0][0] < source.height)

    def _true_cycle(self, node: Node, source: Node) -> Failure | None:
        while cycle := self._graph.place_above(node, source):
            # What another tracked definition reads is last time's news. Ask it again.
            doubtful = [
                (member, len(member.definition.names))
                for member, read in pairwise(cycle[1:])
                if member.definition and read.name not in member.definition.names
                if member not in self._abandoned
            ]
            if not doubtful:
                return _failure(cycle)
            for member, known in doubtful:
                self._relink(member, member.sources[:known])
                self._graph.make_due([member])
        return None


def running_here() -> Node | None:
    graph = settling_here.get()
    return graph.running if graph else None


def _failure(cycle: list[Node]) -> Failure:
    """The same Failure whichever member of the cycle finds it, so that a retry is no change."""
    names = [member.name for member in cycle[:-1]]
    first = names.index(min(names))
    return Failure(names[first], CycleError((*names[first:], *names[: first + 1])))
