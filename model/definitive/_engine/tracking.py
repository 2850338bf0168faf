"""Reading a node, and so finding the sources of the definition that reads it.

A *tracked* definition, such as a method, may read a node that is not settled yet. We do not settle
that node by recursion, which a long chain would overflow: we abandon the run, lift the definition
above the node, and run it again when its turn comes.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import Any, cast

from definitive._engine.blame import to_blame
from definitive._engine.copies import RunCopier
from definitive._engine.journal import State
from definitive._engine.node import FaultRead, Node, StandIn
from definitive._engine.order import lifting
from definitive._engine.settle import Abandon, SettlingGraph, settling_here
from definitive.errors import CycleError, LimitError, _warn
from definitive.values._copies import copy_of
from definitive.values._faults import (
    FAULTS,
    Failure,
    Flawed,
    Use,
    contagious,
    fault_in,
    faults_among,
)
from definitive.values._kinds import UNCHANGING

# How many faults, and how many uses of them, are remembered in one run.
_FEW = 32
_UNSOUND = FAULTS | {Flawed}
# A value of one of these types can be handed to a definition as it is.
_PLAIN = UNCHANGING - FAULTS


@dataclass(slots=True)
class _Notes:
    """What was unusual in a run. A run that reads only settled values and no fault needs none."""

    was_contagious: Any = field(default_factory=contagious.get)
    # The faults that it has read, and its latest uses of them.
    faults: list[Any] = field(default_factory=list)
    uses: deque[Use] = field(default_factory=lambda: deque(maxlen=_FEW))
    # Nodes for the names that it has mentioned, which are not in the graph yet.
    newcomers: dict[str, Node] = field(default_factory=dict)
    # How many calls of Python functions have had the use of its copies.
    calls: int = 0
    abandoned: bool = False
    cycle: Failure | None = None


class Tracker:
    def __init__(self, graph: SettlingGraph, refresh: Callable[[Node], Any]) -> None:
        """`refresh` gives the value of a node while the graph is busy."""
        self._graph, self._refresh = graph, refresh
        # While a tracked definition runs: what it has read so far, as an ordered set.
        self._reads: dict[Node, None] | None = None
        self._notes: _Notes | None = None
        self._copier: RunCopier | None = None
        self.kind_of_copier = RunCopier
        # The names of the definitions that have been seen to call a function that edits data.
        self._editors: set[str] = set()
        # How often each node has been abandoned since it last ran to its end, and in which change.
        self._abandoned: dict[Node, int] = {}
        self._savepoints = 0
        # A definition that makes a model of its own may read it freely.
        self._maker = running_here()

    def read(self, node: Node, copy: bool = True) -> Any:
        """The fresh value of a node. Every read from Python comes here.

        If the value could be edited, this gives a copy of it. Our own code edits nothing, and so
        passes `copy=False`.
        """
        graph, value, reader = self._graph, node.value, settling_here.get()
        if reader is None:
            if graph.busy:
                value = self._refresh(node)
        elif reader is not graph or self._reads is None:
            if fork := graph.fork_here():
                return fork.read(node.name, copy=copy)
            return self._read_untracked(node, copy)
        elif node.height < graph.settled_below and type(value) in _PLAIN:
            self._reads[node] = None
            return value
        else:
            return self._read_with_care(node, copy)
        if type(value) in UNCHANGING or not copy:
            return value
        return graph.copies.for_python(node, value, graph.savepoints)

    def _read_untracked(self, node: Node, copy: bool) -> Any:
        """For a definition that cannot follow what it reads, or a task that one once started."""
        if settling_here.get() is self._graph:
            self.warn(f"reads {node.name} through an object", "Make it a @definition.")
        else:
            link = f"model[{node.name!r}] = other.param[{node.name!r}]"
            self.warn(f"reads {node.name} of another model", f"Link an observable to it: {link}.")
        return copy_of(self._refresh(node)) if copy else self._refresh(node)

    def _read_with_care(self, node: Node, copy: bool) -> Any:
        graph, value = self._graph, node.value
        if node.definition and node.definition.is_lazy:
            self._noting()
            return node.definition.stand_in(graph, node)
        self.add_source(node)
        if type(value) in _UNSOUND:
            self.passed_on(value)
        if type(value) in UNCHANGING or not copy:
            return value
        self._copier = self._copier or self.kind_of_copier(graph.copies.guard)
        return graph.copies.for_a_run(node, value, self._copier)

    def copier(self) -> RunCopier:
        """What copies values for the running definition, each once however often it is read."""
        copier = self._copier if self.is_tracking else None
        copier = copier or self.kind_of_copier(self._graph.copies.guard)
        if self.is_tracking:
            self._copier = copier
        return copier

    def call(self, function: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        """Call a Python function for a formula. It gives a fault if it has made use of one.

        One call must not see what another has edited. But to copy a large value for each row of
        a table would be slow, so the calls share their copies until that proves to matter. Then
        the definition runs again, with none shared.
        """
        outer, notes, node = self._copier, self._notes, self._graph.running
        is_apart = node is not None and node.name in self._editors
        earlier = len(notes.faults) if notes else 0
        try:
            self._copier = None if is_apart else outer
            if options or not UNCHANGING.issuperset(map(type, arguments)):
                copy = self.copier()
                arguments = (*map(copy, arguments),)
                options = {key: copy(option) for key, option in options.items()}
            value = function(*arguments, **options)
            return self._with_faults(value, None, earlier) if self._notes else value
        except Exception as error:
            return self._with_faults(None, error, earlier)
        finally:
            if self._notes:
                del self._notes.faults[earlier:]
            if (copier := self._copier) and self._reads is not None:
                self._noting().calls += 1
            if is_apart:
                self._copier = outer
                if copier:
                    copier.end()

    def passed_on(self, value: Any) -> Any:
        """Hand a value to Python code, which may be a definition that takes on its faults."""
        if fork := self._graph.fork_here():
            return fork.tracker.passed_on(value)
        if type(value) in _UNSOUND and self.is_tracking:
            faults = faults_among(value) if type(value) is Flawed else [value]
            self._noting().faults += islice(faults, _FEW)
            contagious.set(self._noting().uses)
        return value

    def warn(self, deed: str, remedy: str) -> None:
        """The running definition, if there is one, does something that cannot be followed."""
        node = running_here()
        if node is not None and node is not self._maker and not node.scheduled:
            _warn(f"The definition of {node.name} {deed}, so it may go out of date. {remedy}")

    @property
    def is_tracking(self) -> bool:
        return self._reads is not None and settling_here.get() is self._graph

    def mention(self, name: str) -> Node | None:
        """The node by which a running, tracked definition can wait for a name not yet given."""
        if fork := self._graph.fork_here():
            return cast("Node | None", fork.tracker.mention(name))
        return self.node_for(name) if self.is_tracking else None

    def node_for(self, name: str) -> Node:
        node = self._graph.nodes.get(name)
        return node or self._noting().newcomers.setdefault(name, self._graph.node(name))

    @property
    def this_run(self) -> object:
        """An object that stands for the present run of the running definition."""
        return self._noting()

    def evaluate(self, node: Node, function: Any, argument: Any, known: int = 0) -> Any:
        """Call `function`. The node's first `known` sources stay; the rest are what it reads."""
        try:
            self._reads = reads = dict.fromkeys(node.sources[:known]) if known else {}
            try:
                value = function(argument)
                if tuple(reads) == node.sources and not (self._notes or self._abandoned):
                    return value
                value = value._in_full() if isinstance(value, StandIn) else value
            except LimitError:
                raise
            except (Abandon, Exception) as error:
                return self._outcome(node, reads, None, error)
            return self._outcome(node, reads, value, None)
        finally:
            notes, copier = self._notes, self._copier
            self._reads = self._notes = self._copier = None
            if notes:
                contagious.set(notes.was_contagious)
            if copier:
                copier.end()

    def _outcome(
        self, node: Node, reads: dict[Node, None], value: Any, error: BaseException | None
    ) -> Any:
        if tuple(reads) != node.sources:
            self.relink(node, tuple(reads))
        notes, copier = self._notes, self._copier
        is_shared = notes and notes.calls > 1 and node.name not in self._editors
        if notes and copier and is_shared and (copier.end() or copier.has_edits()):
            self._editors.add(node.name)
            notes.abandoned = True
        if notes and notes.abandoned and notes.cycle is None:
            raise Abandon
        self._abandoned.pop(node, None)
        if notes and notes.cycle is not None:
            return notes.cycle
        return self._with_faults(value, error)

    def _with_faults(self, value: Any, error: BaseException | None, earlier: int = 0) -> Any:
        """The outcome of some Python code. If it made use of a fault that it read, it is that."""
        if isinstance(value, StandIn):
            value = value._in_full()
        notes = self._notes
        faults = notes.faults[earlier:] if notes else []
        if error is None:
            return fault_in(value) if faults else value
        if not notes or not faults or isinstance(error, FaultRead | LimitError):
            raise error
        if (fault := to_blame(error, faults, [*reversed(notes.uses)])) is None:
            raise error
        return fault

    def add_source(self, source: Node) -> None:
        """Record that the running definition reads `source`, and stop it if it is too early."""
        graph, reads = self._graph, self._reads
        if self._notes and self._notes.abandoned:
            raise Abandon
        if (node := graph.running) is None or reads is None or source in reads:
            return
        if source.height < graph.settled_below:
            reads[source] = None
            return
        if node not in source.dependents and (cycle := self._true_cycle(node, source)) is not None:
            self._noting().cycle = cycle
        else:
            reads[source] = None
            # The scheduler has waited for the sources that its definitions had last time.
            if not graph.may_change(source) or (node.scheduled and node in source.dependents):
                return
            # A method that reads each node of a long chain would be stopped at every one of them.
            # So each stop lifts it twice as far as the last did.
            stops = self._stops()
            graph.move(lifting(node, source.height + 2 ** stops.get(node, 0)))
            stops[node] = stops.get(node, 0) + 1
        self._noting().abandoned = True
        raise Abandon

    def _stops(self) -> dict[Node, int]:
        if self._savepoints != self._graph.savepoints:
            self._abandoned, self._savepoints = {}, self._graph.savepoints
        return self._abandoned

    def _noting(self) -> _Notes:
        self._notes = self._notes or _Notes()
        return self._notes

    def relink(self, node: Node, sources: tuple[Node, ...]) -> None:
        self._graph.put(node, State(node.value, True, node.definition, sources))
        self._graph.rewired(node)

    def _true_cycle(self, node: Node, source: Node) -> Failure | None:
        while cycle := self._graph.place_above(node, source):
            # Another tracked definition in the cycle may no longer read what it did. Run it again.
            doubtful = [
                (member, len(member.definition.names))
                for member, read in pairwise(cycle[1:])
                if member.definition and read.name not in member.definition.names
                if member not in self._stops()
            ]
            if not doubtful:
                return _failure(self._graph.path_of(cycle))
            for member, known in doubtful:
                self.relink(member, member.sources[:known])
                self._graph.make_due([member])
        return None


def running_here() -> Node | None:
    graph = settling_here.get()
    return graph.running if graph else None


def _failure(path: tuple[str, ...]) -> Failure:
    """The same Failure whichever member of the cycle finds it, so that a retry is no change."""
    names = path[:-1]
    first = names.index(min(names))
    return Failure(names[first], CycleError((*names[first:], *names[: first + 1])))
