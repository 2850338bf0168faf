"""Definitions whose sources are found as they run.

Such a definition may read a node that is not settled yet. We do not settle that node by
recursion, which a long chain would overflow: we abandon the run, lift the definition above the
node, and run it again when its turn comes.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from definitive._engine.node import Node
from definitive._engine.order import find_cycle, place_above
from definitive.errors import CycleError, LimitError
from definitive.values import _FAULTS, Failure, _contagious

if TYPE_CHECKING:
    from definitive._engine.graph import Graph


class Abandon(BaseException):
    """Stops a run. It is no `Exception`, so that it passes through the definition's handlers."""


@dataclass(slots=True)
class _Run:
    node: Node
    sources: dict[str, Node]
    faults: tuple[Any, ...] = ()
    abandoned: bool = False
    cycle: Failure | None = None


class Tracker:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._run: _Run | None = None
        # Abandoned in this settling. They are sure to read their present sources again.
        self.waiting: set[Node] = set()
        # Stopped by a cycle. The edge that would close it is not in the graph, so nothing would
        # tell them that it has opened: they are run again after every edit.
        self.cyclic: set[Node] = set()

    def mention(self, name: str) -> Node | None:
        """The node by which the running definition, if any, waits for a name not yet given."""
        with self._graph.lock:
            if self._run is None:
                return None
            return self._run.sources.get(name) or self._graph.node(name)

    def evaluate(self, node: Node, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call `function`, and make the nodes that it reads the sources of `node`."""
        run = self._run = _Run(node, {})
        token = _contagious.set(False)
        error = None
        try:
            value = function(*arguments)
        except Abandon:
            value = None
        except LimitError:
            raise
        except Exception as cause:
            value, error = None, cause
        finally:
            self._run = None
            _contagious.reset(token)
        if (sources := tuple(run.sources.values())) != node.sources:
            self._graph.relink(node, sources)
        if run.cycle is not None:
            self.cyclic.add(node)
            return run.cycle
        if run.abandoned:
            self.waiting.add(node)
            raise Abandon
        self.cyclic.discard(node)
        if run.faults and (error is not None or _holds_fault(value)):
            return run.faults[0]
        return value if error is None else Failure(node.name, error)

    def note(self, source: Node) -> None:
        """Record that the running definition, if any, reads `source`."""
        run = self._run
        if run is None:
            return
        if not run.abandoned and source.name not in run.sources:
            if run.node not in source.dependents:  # An edge that is there closes no cycle.
                run.cycle = self._true_cycle(run.node, source)
                if run.cycle is None:
                    place_above(run.node, (source,), self._graph.queue)
            if run.cycle is None:
                run.sources[source.name] = source
            run.abandoned = run.cycle is not None or self._may_change(source)
            if type(source.value) in _FAULTS:
                run.faults += (source.value,)
                _contagious.set(True)
        if run.abandoned:
            raise Abandon

    def review(self, node: Node) -> None:
        """Keep `cyclic` true of a node whose earlier state has been put back."""
        value = node.value
        if type(value) is Failure and isinstance(value.cause, CycleError) and node.tracked:
            self.cyclic.add(node)
        elif self.cyclic:
            self.cyclic.discard(node)

    def _may_change(self, source: Node) -> bool:
        queue = self._graph.queue
        if source.definition is None or not queue:
            return False
        return source.queued or (bool(source.sources) and queue[0][0] < source.height)

    def _true_cycle(self, node: Node, source: Node) -> Failure | None:
        while cycle := find_cycle(node, source):
            # The sources of another tracked definition are last time's. Ask it again.
            doubtful = [n for n in cycle[1:-1] if n.tracked and n not in self.waiting]
            if not doubtful:
                return _failure(cycle)
            for member in doubtful:
                self._graph.relink(member, ())
            self._graph.enqueue(doubtful)
        return None


def _failure(cycle: list[Node]) -> Failure:
    """The same Failure whichever member of the cycle finds it, so that a retry is no change."""
    names = [member.name for member in cycle[:-1]]
    first = names.index(min(names))
    return Failure(names[first], CycleError((*names[first:], *names[: first + 1])))


def _holds_fault(value: Any) -> bool:
    waiting, seen = [value], set()
    while waiting:
        item = waiting.pop()
        if type(item) in _FAULTS and item is not value:
            return True
        if isinstance(item, list | tuple | set | frozenset | dict) and id(item) not in seen:
            seen.add(id(item))
            waiting.extend([*item, *item.values()] if isinstance(item, dict) else item)
    return False
